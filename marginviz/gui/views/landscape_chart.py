"""The landscape as shades and contours, traced on a worker, with the descent's trail on it."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter

from marginviz.gui.plots.chart import LegendEntry
from marginviz.gui.plots.drawing import (
    DOTTED,
    draw_arrow,
    draw_curve,
    draw_segments,
    image_of,
    is_vector,
    pen,
    polygon,
)
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.zoomable_chart import ZoomableChart
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.landscape import Section, survey
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.result import BinaryResult, Result
from marginviz.scene.display import ViewRange

_CELLS, _CELLS_FOR_PLATEAUS = 72, 200
_LEVELS, _ARROW_LENGTH = 13, 42


@dataclass(frozen=True)
class ContourRequest:
    """`b` is held at a value, or is the best for each w if None.

    With `loss_only`, the contour through the weights `through` is wanted as well.
    """

    problem: BinaryProblem
    area: PlotArea
    b: float | None
    loss_only: bool
    through: tuple[float, float] | None
    section: Section


@dataclass(frozen=True, eq=False)
class ContourMap:
    """`depth` is 1 at the lowest place, 0 at the highest, and NaN where w is not allowed."""

    request: ContourRequest
    depth: Floats
    contours: list[Floats]
    touching: list[Floats]
    lowest: float
    highest: float


def make_contour_map(request: ContourRequest) -> ContourMap:
    import contourpy

    problem, area = request.problem, request.area
    stepped = problem.loss.scale_free
    centres = (np.arange(cells := _CELLS_FOR_PLATEAUS if stepped else _CELLS) + 0.5) / cells
    across = area.left + centres * (area.right - area.left)
    up = area.bottom + centres * (area.top - area.bottom)
    land = survey(problem, across, up, request.b, request.section)
    height = land.loss if request.loss_only else land.objective
    finite = np.isfinite(height)
    if not finite.any():
        return ContourMap(request, np.full_like(height, np.nan), [], [], np.nan, np.nan)
    lowest, highest = float(height[finite].min()), float(height[finite].max())
    # Heights spread over orders of magnitude, so shades and levels follow their logarithm.
    # A flat floor is left out, or the levels would crowd along its rim.
    above = height[finite] - lowest
    above = above[above > 1e-9 * (highest - lowest)]
    softness = float(np.quantile(above, 0.02)) if len(above) else 0.0
    softness = max(softness, problem.loss_weight) if stepped else softness or 1.0
    rise = np.log1p(np.where(finite, height - lowest, np.nan) / softness)
    depth = 1 - rise / (np.nanmax(rise) or 1.0)
    if stepped:
        return ContourMap(request, depth, [], [], lowest, highest)
    tracer = contourpy.contour_generator(land.w1, land.w2, np.ma.masked_invalid(height))

    def lines(level: float) -> list[Floats]:
        return [np.asarray(line) for line in tracer.lines(level)]

    levels = lowest + softness * np.expm1(np.linspace(0.03, 0.97, _LEVELS) * np.nanmax(rise))
    touching = []
    if request.through:
        w1, w2 = np.array(request.through)[:, None]
        there = survey(problem, w1, w2, request.b, request.section).loss[0, 0]
        touching = lines(float(there) + 1e-9 * softness)
    contours = [line for level in levels for line in lines(level)]
    return ContourMap(request, depth, contours, touching, lowest, highest)


class LandscapeChart(ZoomableChart):
    """It shows the weights `axes` of `fit`. In a descent, `trail` has their earlier values."""

    clicked = Signal(object)
    zoomed = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.view = ViewRange(-1, 1, -1, 1)
        self.fit: BinaryResult | None = None
        self.axes = [0, 1]
        self.trail: Floats | None = None
        self.is_solved = False
        self.contour_map: ContourMap | None = None
        self.outdated = self.loss_only = False
        self._image = QImage()
        self._segments = np.empty((2, 0, 2))
        self.setMinimumSize(220, 160)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    @property
    def _here(self) -> Glyph:
        return Glyph("circle", 10, self.theme.ink, self.theme.paper, 1.5)

    @property
    def _best(self) -> Glyph:
        return Glyph("star", 14, self.theme.target, self.theme.paper)

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.set_contour_map(self.contour_map)

    def set_contour_map(self, contour_map: ContourMap | None) -> None:
        self.contour_map, self.outdated = contour_map, False
        if contour_map:
            self._image = self._shades(contour_map.depth)
            pairs = [np.stack([line[:-1], line[1:]]) for line in contour_map.contours]
            self._segments = np.concatenate([np.empty((2, 0, 2)), *pairs], axis=1)
        self.redraw()

    def explain(self, names: list[str]) -> None:
        theme, fit, descending = self.theme, self.fit, self.trail is not None
        units = "" if not fit or fit.model.scale == "none" else " (scaled features)"
        for axis, name in zip((self.across, self.up), names, strict=True):
            axis.describe(name + units)
        best = fit and (fit.optimum or fit)
        entries = [LegendEntry("optimum", self._best)] if best and best.status == "optimal" else []
        if fit and (fit.optimum or descending or not entries):
            entries.append(LegendEntry("now", self._here))
        if descending:
            entries += [LegendEntry("trail", pen(theme.ink, 1.5)), LegendEntry("−∇", theme.alert)]
        if self.loss_only and fit and fit.problem.is_regularised:
            entries += [
                LegendEntry("same loss", pen(theme.negative, 2)),
                LegendEntry("same R", pen(theme.positive, 2)),
            ]
        self.set_legend(entries)

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        fit, theme = self.fit, self.theme
        if self.contour_map:
            self._draw_contours(painter, area, self.contour_map)
        painter.setPen(pen(theme.muted, 1, DOTTED))
        painter.drawLine(area.horizontal(0))
        painter.drawLine(area.vertical(0))
        if fit is None:
            return
        if self.loss_only and fit.problem.is_regularised:
            self._draw_ball(painter, area, fit.optimum or fit)
        if self.trail is not None:
            self._draw_trail(painter, area, fit, self.trail)
        best = fit if self.is_solved else fit.optimum
        if best and best.status == "optimal":
            stamp(painter, self._best, area.pixels(best.solution.theta[None, self.axes]))
        if not (self.is_solved and fit.status == "optimal"):
            stamp(painter, self._here, area.pixels(fit.solution.theta[None, self.axes]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        if event.button() == Qt.MouseButton.LeftButton and self.area.rect.contains(*pixel):
            self.clicked.emit(self.area.rounded(self.area.data(pixel)))

    def move_view(self, view: ViewRange) -> None:
        self.zoomed.emit(view)

    def _draw_contours(self, painter: QPainter, area: PlotArea, contour_map: ContourMap) -> None:
        mapped = contour_map.request.area
        painter.save()
        painter.setOpacity(0.35 if self.outdated else 1.0)
        smooth = not contour_map.request.problem.loss.scale_free
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        rect = QRectF(area.point(mapped.left, mapped.top), area.point(mapped.right, mapped.bottom))
        if is_vector(painter):
            _draw_as_runs(painter, rect, self._image)
        else:
            painter.drawImage(rect, self._image)
        starts, ends = area.pixels(self._segments)
        draw_segments(painter, pen(translucent(self.theme.ink, 0.3)), starts, ends)
        for line in contour_map.touching:
            draw_curve(painter, pen(self.theme.negative, 2), area.pixels(line))
        painter.restore()

    def _draw_ball(self, painter: QPainter, area: PlotArea, best: Result) -> None:
        """The weights with the optimum's R: a circle for ℓ2, and a diamond for ℓ1."""
        regulariser, w = best.setup.problem.regulariser, best.solution.theta[self.axes]
        angles = np.linspace(0, 2 * np.pi, 121)
        rays = np.column_stack([np.cos(angles), np.sin(angles)])
        degree = math.log2(regulariser.value(2 * rays[0]) / regulariser.value(rays[0]))
        radii = (regulariser.value(w) / regulariser.value(rays)) ** (1 / degree)
        painter.setPen(pen(self.theme.positive, 2))
        painter.setBrush(translucent(self.theme.positive, 0.12))
        painter.drawPolygon(polygon(area.pixels(rays * radii[:, None])))

    def _draw_trail(self, painter: QPainter, area: PlotArea, fit: Result, earlier: Floats) -> None:
        theta, problem = fit.solution.theta, fit.problem
        trail = area.pixels(np.vstack([earlier, theta[self.axes]]))
        draw_curve(painter, pen(self.theme.ink, 1.3), trail)
        stamp(painter, Glyph("circle", 4, self.theme.ink), trail[:40])
        with np.errstate(all="ignore"):
            downhill = -problem.gradient(theta, fit.m)[self.axes] / area.per_pixel
        length = math.hypot(*downhill)
        if 0 < length < math.inf and fit.status != "optimal":
            tip = trail[-1] + _ARROW_LENGTH * downhill / length
            draw_arrow(painter, self.theme.alert, trail[-1], tip)

    def _shades(self, depth: Floats) -> QImage:
        """Lower is bluer. Weights that a hard margin forbids are grey."""
        theme = self.theme
        table = [theme.tint(theme.negative, 0.5 * (k / 254) ** 1.5).rgb() for k in range(255)]
        colours = np.array([*table, QColor(theme.border).rgb()], dtype=np.uint32)
        return image_of(colours[np.nan_to_num(254 * depth[::-1], nan=255).astype(int)])


def _draw_as_runs(painter: QPainter, rect: QRectF, image: QImage) -> None:
    """An image as rectangles of one colour, which overlap a little so that no seam shows."""
    width, height = rect.width() / image.width(), rect.height() / image.height()
    for line in range(image.height()):
        place = 0
        for colour, run in groupby(image.pixel(k, line) for k in range(image.width())):
            length = len(list(run))
            corner = rect.topLeft() + QPointF(place * width, line * height)
            painter.fillRect(QRectF(corner, QSizeF(length * width + 1, height + 1)), QColor(colour))
            place += length
