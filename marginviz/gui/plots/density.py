"""Too many points for markers, as an image: the colour is their mix, its strength their number."""

import math
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage

from marginviz.gui.plots.drawing import image_of
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.learn.arrays import Floats, Labels, blocks

#: A lone point must still be seen.
_FAINTEST = 0.4
#: The palette has an entry for each combination of the classes' counts, and this many at most.
_PALETTE_BITS = 16
#: With more classes than leave this many counts for each, every pixel is mixed by itself.
_FEWEST_LEVELS = 256


def density_image(
    area: PlotArea, across: Floats, up: Floats, labels: Labels, colours: tuple[str, ...]
) -> QImage:
    """A pixel for each of the area's. There is a colour for each class."""
    counts = _dots(_counts(area, across, up, labels, len(colours)))
    peak, levels = int(counts.max()), 2 ** (_PALETTE_BITS // len(colours))
    if levels < _FEWEST_LEVELS:
        pixels, occupied = np.zeros(counts.shape[1:], dtype=np.uint32), counts.any(axis=0)
        pixels[occupied] = _mixed(colours, counts[:, occupied], 2 ** peak.bit_length() // 2)
        return image_of(pixels)
    if peak >= levels:
        # Rounding up keeps the lone points.
        divisor = math.ceil(peak / (levels - 1))
        counts += divisor - 1
        counts //= divisor
    palette = _palette(colours, levels, 2 ** min(peak, levels - 1).bit_length() // 2)
    return image_of(palette.take(reduce(lambda entry, count: entry * levels + count, counts)))


def _counts(
    area: PlotArea, across: Floats, up: Floats, labels: Labels, classes: int
) -> NDArray[np.int32]:
    """Points by class, row and column, with a border of one pixel all round."""
    (step_across, step_up), rim = area.per_pixel, 2
    # A second border takes all that is out of view.
    rows, columns = math.ceil(area.height) + 2 * rim, math.ceil(area.width) + 2 * rim
    counts = np.zeros((classes, rows, columns), dtype=np.int32)
    for part in blocks(across):
        column = ((across[part] - area.left) / step_across + rim).clip(0, columns - 1)
        row = ((up[part] - area.top) / step_up + rim).clip(0, rows - 1)
        cell = (row.astype(np.intp) + np.intp(rows) * labels[part]) * columns + column.astype(
            np.intp
        )
        np.add.at(counts.reshape(-1), cell, np.int32(1))
    return counts[:, 1:-1, 1:-1]


def _dots(counts: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each point also counts in the eight pixels around its own."""
    tall = counts[:, :-2] + counts[:, 1:-1]
    tall += counts[:, 2:]
    dots = tall[:, :, :-2] + tall[:, :, 1:-1]
    dots += tall[:, :, 2:]
    return dots


@lru_cache(maxsize=16)
def _palette(colours: tuple[str, ...], levels: int, full: int) -> NDArray[np.uint32]:
    return _mixed(colours, np.indices([levels] * len(colours)).reshape(len(colours), -1), full)


def _mixed(colours: tuple[str, ...], counts: NDArray[Any], full: int) -> NDArray[np.uint32]:
    """A premultiplied colour for each column of counts. A total of `full` is opaque."""
    total = np.maximum(counts.sum(axis=0), 1)
    opacity = _FAINTEST + (1 - _FAINTEST) * np.minimum(np.log(total) / math.log(max(full, 2)), 1)
    opacity[~counts.any(axis=0)] = 0
    channels = [[QColor(colour).rgb() >> shift & 255 for colour in colours] for shift in (0, 8, 16)]
    mixed = np.array([*channels, [255] * len(colours)]) @ counts / total
    shifts = np.array([[0], [8], [16], [24]], dtype=np.uint32)
    return np.asarray((np.rint(mixed * opacity).astype(np.uint32) << shifts).sum(0, np.uint32))
