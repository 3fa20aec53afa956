"""Which part of the data a chart shows, and the mapping between that and its pixels."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from marginviz.learn.arrays import LARGEST_VALUE, Floats, Indices
from marginviz.scene.display import ViewRange
from marginviz.scene.projection import Projection
from marginviz.scene.scene import Scene

#: Qt's rasteriser overflows on coordinates far beyond this.
_FAR = 1e5
#: One axis may span this many times the other, before equal scales would make a streak of a table.
_MOST_UNEQUAL = 3
#: Built-in, clicked and very few points are there to show the geometry, and so bear more.
_MOST_UNEQUAL_IN_EXAMPLES, _HANDFUL = 8, 12
_EMPTY = ViewRange(-5.0, 5.0, -4.0, 4.0)


@dataclass(frozen=True)
class PlotArea:
    """Pixels count from the top left corner of the plotting area."""

    width: float
    height: float
    left: float
    right: float
    bottom: float
    top: float
    stretched: bool = False

    @classmethod
    def showing(cls, view: ViewRange, width: float, height: float) -> "PlotArea":
        """Unless it is stretched, the view is widened one way until both axes have one scale."""
        if not view.stretched:
            centre = np.array([view.left + view.right, view.bottom + view.top]) / 2
            unit = max((view.right - view.left) / width, (view.top - view.bottom) / height)
            view = ViewRange.around(centre, unit * np.array([width, height]) / 2, False)
        return cls(width, height, *view)

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @cached_property
    def size(self) -> Floats:
        return np.array([self.width, self.height])

    @cached_property
    def middle(self) -> Floats:
        return self.size / 2

    @cached_property
    def per_pixel(self) -> Floats:
        """Data units per pixel. The second is negative, because pixels count downwards."""
        extent = self.right - self.left, self.bottom - self.top
        return np.array([extent[0] / self.width, extent[1] / self.height])

    def pixels(self, data: Floats) -> Floats:
        return np.asarray(np.clip((data - (self.left, self.top)) / self.per_pixel, -_FAR, _FAR))

    def curve(self, across: Floats, up: Floats) -> Floats:
        return self.pixels(np.array([across, up]).T)

    def point(self, across: float, up: float) -> QPointF:
        return QPointF(*self.pixels(np.array([across, up])))

    def vertical(self, across: float) -> QLineF:
        return QLineF(self.point(across, self.bottom), self.point(across, self.top))

    def horizontal(self, up: float) -> QLineF:
        return QLineF(self.point(self.left, up), self.point(self.right, up))

    def data(self, pixels: Floats) -> Floats:
        return pixels * self.per_pixel + (self.left, self.top)

    def rounded(self, data: Floats) -> Floats:
        """Without the decimals that a pixel cannot tell apart, so that people can retype it."""
        return _to_multiples(data, 10 ** np.floor(np.log10(np.abs(self.per_pixel))))

    def snapped(self, data: Floats) -> Floats:
        return _to_multiples(data, self.grid)

    @property
    def grid(self) -> Floats:
        """The spacing of a grid of round numbers, at least 20 pixels apart."""
        return np.array([round_above(20 * abs(unit)) for unit in self.per_pixel])

    def crowding(self, pixels: Floats, reach: float) -> Indices:
        """About how many of the pixels lie within reach of each. For one out of view it is 1."""
        (across, up), side = pixels.T, 2 * reach / 3
        inside = (across >= 0) & (across < self.width) & (up >= 0) & (up < self.height)
        columns, rows = int(self.width / side) + 3, int(self.height / side) + 3
        column, row = (pixels.compress(inside, axis=0) / side + 1).astype(np.intp).T
        cells = row * columns + column
        counts = np.bincount(cells, minlength=rows * columns)
        threes, result = counts[:-2] + counts[1:-1] + counts[2:], np.ones(len(pixels), np.intp)
        result[inside] = sum(threes[cells - 1 + step] for step in (-columns, 0, columns))
        return result

    def panned(self, pixels: Floats) -> ViewRange:
        half = np.abs(self.per_pixel) * self.middle
        return ViewRange.around(self.data(self.middle - pixels), half, self.stretched)

    def zoomed(self, factor: float, about: Floats) -> ViewRange:
        """Magnified about a pixel, as far as floats can tell neighbouring pixels apart."""
        half = np.abs(self.per_pixel) * self.middle
        least = float((half / (LARGEST_VALUE / 100)).max())
        most = float((half / _narrowest(self.data(about))).min())
        factor = min(max(factor, min(least, 1.0)), max(most, 1.0))
        centre = self.data(about + (self.middle - about) / factor)
        return ViewRange.around(centre, half / factor, self.stretched)


def round_above(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= value)


def _to_multiples(data: Floats, steps: Floats) -> Floats:
    # Dividing by a whole number gives the float nearest to 0.3. Multiplying by 0.1 does not.
    counts, per_unit = np.round(data / steps), np.maximum(np.round(1 / steps), 1.0)
    return np.where(steps < 1, counts / per_unit, counts * steps) + 0.0


def fitted_view(scene: Scene, projection: Projection, stretched: bool | None = None) -> ViewRange:
    """Unless told, it is stretched where the spreads differ much. Far points are left out.

    A view of many features is stretched at first, or it would jump between the two as it turns.
    """
    places = scene.dataset.far.without(projection.places(scene.dataset))
    if stretched is None and projection.follows_fit:
        stretched = True
    if not len(places):
        return _EMPTY._replace(stretched=bool(stretched))
    low, high, few = places.min(axis=0), places.max(axis=0), len(places) <= _HANDFUL
    if "graph-paper" in scene.display.overlays and scene.is_planar:
        low, high = np.minimum(low, 0), np.maximum(high, 0)
    centre, extent = (low + high) / 2, high - low
    if stretched is None:
        most = _MOST_UNEQUAL_IN_EXAMPLES if few or scene.table_source.recipe else _MOST_UNEQUAL
        stretched = bool(0 < most * extent.min() < extent.max())
    if not (stretched and extent.all()):
        extent = np.maximum(extent, 0.4 * extent.max() or 4.0)
    # A handful of points is something to add to, so it gets more room.
    half = np.maximum(extent * (1.1 if few else 0.6), _narrowest(centre))
    return ViewRange.around(centre, half, stretched)


def _narrowest(centre: Floats) -> Floats:
    return np.maximum(1e-13 * np.abs(centre), 1e-100)
