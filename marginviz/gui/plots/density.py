"""Too many points for markers, as an image: the colour is their mix, its strength their number."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage

from marginviz.gui.plots.frame import Frame
from marginviz.learn.arrays import Floats, blocks

#: A lone point must still be seen.
_FAINTEST = 0.4
_LEVELS = 256


def density_image(
    frame: Frame, across: Floats, up: Floats, y: Floats, colours: tuple[str, str]
) -> QImage:
    """A pixel for each of the frame's. `colours` are the negative and the positive class's."""
    counts = _dots(_counts(frame, across, up, y))
    peak = int(counts.max())
    if peak >= _LEVELS:
        # Rounding up keeps the lone points.
        divisor = math.ceil(peak / (_LEVELS - 1))
        counts += divisor - 1
        counts //= divisor
    palette = _palette(colours, 2 ** min(peak, _LEVELS - 1).bit_length() // 2)
    pixels = palette.take(counts[0] * _LEVELS + counts[1])
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()


def _counts(frame: Frame, across: Floats, up: Floats, y: Floats) -> NDArray[np.int32]:
    """Points by class, row and column, with a border of one pixel all round."""
    width, height = math.ceil(frame.width), math.ceil(frame.height)
    (step_across, step_up), rim = frame.per_pixel, 2
    # A second border takes all that is out of view.
    counts = np.zeros((2, height + 2 * rim, width + 2 * rim), dtype=np.int32)
    _, rows, columns = counts.shape
    for part in blocks(y):
        column = ((across[part] - frame.left) / step_across + rim).clip(0, columns - 1)
        row = ((up[part] - frame.top) / step_up + rim).clip(0, rows - 1)
        cell = (row.astype(np.intp) + rows * (y[part] > 0)) * columns + column.astype(np.intp)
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
def _palette(colours: tuple[str, str], full: int) -> NDArray[np.uint32]:
    """A premultiplied colour for each pair of counts. A total of `full` or more is opaque."""
    negative, positive = np.divmod(np.arange(_LEVELS**2), _LEVELS)
    total = np.maximum(negative + positive, 1)
    opacity = _FAINTEST + (1 - _FAINTEST) * np.minimum(np.log(total) / math.log(max(full, 2)), 1)
    opacity[0] = 0
    channels = [[QColor(colour).rgb() >> shift & 255 for colour in colours] for shift in (0, 8, 16)]
    mixed = np.array([*channels, [255, 255]]) @ np.array([negative, positive]) / total
    shifts = np.array([[0], [8], [16], [24]], dtype=np.uint32)
    return np.asarray((np.rint(mixed * opacity).astype(np.uint32) << shifts).sum(0, np.uint32))
