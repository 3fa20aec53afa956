"""A score f as it lies on the screen: the lines f = level, and the shading between them."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPen

from marginviz.gui.plots.drawing import (
    draw_arrow,
    draw_contour,
    draw_label,
    image_of,
    is_vector,
    polygon,
)
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, resized
from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier
from marginviz.scene.scene import Line

if TYPE_CHECKING:
    from contourpy import ContourGenerator

ARROW_LENGTH = 62
_FULL_SHADE = 0.15
_MOST_SHARE = 2
_CELL = 3
_SHADES, _VECTOR_SHADES = 64, 8


class Shading(NamedTuple):
    """At these rising scores, how much of the positive colour, or below 0 of the negative one."""

    scores: tuple[float, ...]
    shares: tuple[float, ...]

    @classmethod
    def about(cls, threshold: float) -> "Shading":
        """Full colour beyond the margin lines, fading to none at the boundary."""
        return cls((threshold - 1, threshold, threshold + 1), (-1, 0, 1))

    def share(self, f: Floats | float) -> Floats:
        return np.asarray(np.interp(f, self.scores, self.shares))


#: The share is 2p − 1, in a stronger colour so that the steps between probabilities can be seen.
BY_PROBABILITY = Shading(
    tuple(np.linspace(-6, 6, 25).tolist()),
    tuple((_MOST_SHARE * np.tanh(np.linspace(-3, 3, 25))).tolist()),
)


class LevelSets(ABC):
    def paths(self, level: float = 0) -> list[Floats]:
        """The lines f = level, in pixels."""
        if level not in self._traced:
            self._traced[level] = self._trace(level)
        return self._traced[level]

    @cached_property
    def _traced(self) -> dict[float, list[Floats]]:
        return {}

    @abstractmethod
    def _trace(self, level: float) -> list[Floats]: ...

    @abstractmethod
    def draw(self, painter: QPainter, stroke: QPen, level: float = 0) -> None: ...

    @abstractmethod
    def shade(self, painter: QPainter, theme: Theme, shading: Shading) -> None: ...


@dataclass(frozen=True, eq=False)
class StraightLevels(LevelSets):
    """f(pixel) = value + slope·(pixel − anchor). Nothing here divides by one weight."""

    area: PlotArea
    anchor: Floats
    value: float
    slope: Floats

    @classmethod
    def of(cls, theta: Floats, area: PlotArea) -> "StraightLevels":
        value = float(theta[:2] @ area.data(area.middle) + theta[2])
        return cls(area, area.middle, value, theta[:2] * area.per_pixel)

    def to_line(self) -> Line:
        w = self.slope / self.area.per_pixel
        return Line.of(np.append(w, self.value - w @ self.area.data(self.anchor)))

    @cached_property
    def steepness(self) -> float:
        return math.hypot(*self.slope)

    @cached_property
    def normal(self) -> Floats:
        """The unit vector towards the positive side. The line must have some steepness."""
        return self.slope / self.steepness

    def at(self, pixels: Floats) -> Floats:
        return np.asarray(self.value + (pixels - self.anchor) @ self.slope)

    def foot(self, pixels: Floats, level: float | Floats = 0.0) -> Floats:
        """The nearest places on the line f = level, or a way towards it if it is far off."""
        distance = np.clip((level - self.at(pixels)) / self.steepness, -2e4, 2e4)
        return np.asarray(pixels + np.multiply.outer(distance, self.normal))

    def _trace(self, level: float) -> list[Floats]:
        """Where the line enters and leaves the area, left end first."""
        if not self.steepness:
            return []
        # In plain floats, which for two numbers are many times quicker than arrays.
        (across, down), through = self.normal.tolist(), self.foot(self.area.middle, level).tolist()
        along = (-down, across) if (round(-down, 9), -across) >= (0, 0) else (down, -across)
        first, last = -math.inf, math.inf
        for start, step, size in zip(through, along, self.area.size.tolist(), strict=True):
            if abs(step) >= 1e-12:
                enter, leave = sorted([-start / step, (size - start) / step])
                first, last = max(first, enter), min(last, leave)
            elif not 0 <= start <= size:
                return []
        ends = [[through[k] + end * along[k] for k in (0, 1)] for end in (first, last)]
        return [np.array(ends)] if first < last else []

    def draw(self, painter: QPainter, stroke: QPen, level: float = 0) -> None:
        for start, end in self.paths(level):
            along = (end - start) / math.dist(start, end)
            painter.setPen(stroke)
            painter.drawLine(QPointF(*(start - 9 * along)), QPointF(*(end + 9 * along)))

    def shade(self, painter: QPainter, theme: Theme, shading: Shading) -> None:
        normal, middle = self.normal if self.steepness else np.array([1.0, 0.0]), self.area.middle
        reach = normal * (np.abs(normal) @ middle)
        start, end = middle - reach, middle + reach
        low, high = float(self.at(start)), float(self.at(end))
        gradient = QLinearGradient(QPointF(*start), QPointF(*end))
        stops = [((f - low) / (high - low), f) for f in shading.scores if low < f < high]
        for place, f in [(0.0, low), *stops, (1.0, high)]:
            gradient.setColorAt(place, _shade_of(theme, float(shading.share(f))))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(self.area.rect, gradient)
        painter.restore()

    def draw_w(self, painter: QPainter, theme: Theme, foot: Floats, name: str = "w") -> None:
        """w's direction. Its length is in inverse units, so it has none on the plane.

        On stretched axes w can lie almost along the line, so the arrow only shows the side.
        """
        way, stretched = self.normal, self.area.stretched
        draw_arrow(painter, theme.ink, foot, foot + ARROW_LENGTH * way, 1.8)
        painter.save()
        painter.setFont(resized(painter.font(), 1.15, bold=True))
        place = foot + 0.7 * ARROW_LENGTH * way + 13 * np.array([-way[1], way[0]])
        name = "+" if stretched else name
        # A long name runs away from the arrow.
        across = 0.5 if len(name) == 1 else 0.05 if way[1] < 0 else 0.95
        draw_label(painter, name, QPointF(*place), theme.ink, (across, 0.5))
        painter.restore()


class ContourLevels(LevelSets):
    """Traced afresh for each view, so that it never blurs."""

    def __init__(self, classifier: Classifier, area: PlotArea) -> None:
        across, up, self._scores = score_grid(classifier, area)
        self._rect = QRectF(-1.5 * _CELL, -1.5 * _CELL, _CELL * len(across), _CELL * len(up))
        self._tracer = tracer_of(across, up, self._scores)

    def _trace(self, level: float) -> list[Floats]:
        return [np.asarray(path) for path in self._tracer.lines(level)]

    def draw(self, painter: QPainter, stroke: QPen, level: float = 0) -> None:
        for path in self.paths(level):
            draw_contour(painter, stroke, path)

    def shade(self, painter: QPainter, theme: Theme, shading: Shading) -> None:
        if is_vector(painter):
            for k in range(1, _VECTOR_SHADES + 1):
                share, edge = np.array([k, k - 0.5]) * shading.shares[-1] / _VECTOR_SHADES
                low, high = np.interp([-edge, edge], shading.shares, shading.scores)
                painter.fillPath(filled_path(self._tracer, -np.inf, low), _shade_of(theme, -share))
                painter.fillPath(filled_path(self._tracer, high, np.inf), _shade_of(theme, share))
            return
        shades = np.rint((shading.share(self._scores) + _MOST_SHARE) * _SHADES).astype(np.intp)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self._rect, image_of(_palette(theme)[shades]))
        painter.restore()


def score_grid(classifier: Classifier, area: PlotArea) -> tuple[Floats, Floats, Floats]:
    """Pixels across and down, and the scores there."""
    # A cell beyond each edge lets the lines run out of the picture.
    across, up = (np.arange(-_CELL, side + 2 * _CELL, _CELL, dtype=float) for side in area.size)
    step = area.per_pixel
    return across, up, classifier.grid(area.left + step[0] * across, area.top + step[1] * up)


def tracer_of(across: Floats, up: Floats, values: Floats) -> "ContourGenerator":
    import contourpy

    return contourpy.contour_generator(across, up, values, fill_type="OuterOffset")


def filled_path(tracer: "ContourGenerator", low: float, high: float) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.OddEvenFill)
    for corners, offsets in zip(*tracer.filled(low, high), strict=True):
        for ring in np.split(np.asarray(corners), np.asarray(offsets)[1:-1]):
            path.addPolygon(polygon(ring))
    return path


def _shade_of(theme: Theme, share: float) -> QColor:
    return theme.tint(theme.of_score(share), _FULL_SHADE * abs(share))


@lru_cache(maxsize=4)
def _palette(theme: Theme) -> NDArray[np.uint32]:
    shares = np.linspace(-_MOST_SHARE, _MOST_SHARE, 2 * _MOST_SHARE * _SHADES + 1).tolist()
    return np.array([_shade_of(theme, share).rgb() for share in shares], np.uint32)
