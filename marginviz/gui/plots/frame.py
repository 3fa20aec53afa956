"""The mapping between a chart's data and its pixels."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from marginviz.learn.arrays import Floats

#: Qt's rasteriser overflows on coordinates far beyond this.
_FAR = 1e5


@dataclass(frozen=True)
class Frame:
    """Pixels count from the top left corner of the plotting area."""

    width: float
    height: float
    left: float
    right: float
    bottom: float
    top: float

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @property
    def size(self) -> Floats:
        return np.array([self.width, self.height])

    @property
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
        return np.array([_round_above(20 * abs(unit)) for unit in self.per_pixel])


def _round_above(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= value)


def _to_multiples(data: Floats, steps: Floats) -> Floats:
    # Dividing by a whole number gives the float nearest to 0.3. Multiplying by 0.1 does not.
    counts, per_unit = np.round(data / steps), np.maximum(np.round(1 / steps), 1.0)
    return np.where(steps < 1, counts / per_unit, counts * steps) + 0.0
