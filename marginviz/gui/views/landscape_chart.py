"""Drawing the landscape, with the descent's trail on it."""

import math
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QWheelEvent

from marginviz.gui.plane import framing
from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.legend import Entry
from marginviz.gui.plots.strokes import (
    DOTTED,
    draw_arrow,
    draw_curve,
    draw_segments,
    is_vector,
    pen,
    polygon,
)
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.contour_map import ContourMap, Limits
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.result import Result
from marginviz.scene.display import View
from marginviz.scene.fit_state import Run

_ARROW_LENGTH = 42


class LandscapeChart(Chart):
    clicked = Signal(object)
    zoomed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        self.window_on_w = View(-1, 1, -1, 1)
        super().__init__(workspace.theme)
        self._workspace = workspace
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

    def limits_for(self, width: float, height: float) -> Limits:
        return framing.limits(self.window_on_w, width, height)

    def set_contour_map(self, contour_map: ContourMap | None) -> None:
        self.contour_map, self.outdated = contour_map, False
        if contour_map:
            self._image = self._shades(contour_map.depth)
            pairs = [np.stack([line[:-1], line[1:]]) for line in contour_map.contours]
            self._segments = np.concatenate([np.empty((2, 0, 2)), *pairs], axis=1)
        self.redraw()

    def explain(self, fit: Result | None, descending: bool) -> None:
        theme = self.theme
        units = "" if not fit or fit.model.scale == "none" else " (scaled features)"
        self.across.describe(f"w₁{units}")
        self.up.describe(f"w₂{units}")
        best = fit and (fit.optimum or fit)
        entries = [Entry("optimum", self._best)] if best and best.status == "optimal" else []
        if fit and (fit.optimum or descending or not entries):
            entries.append(Entry("now", self._here))
        if descending:
            entries += [Entry("trail", pen(theme.ink, 1.5)), Entry("−∇", theme.alert)]
        if self.loss_only and fit and fit.problem.is_regularised:
            entries += [
                Entry("same loss", pen(theme.negative, 2)),
                Entry("same R", pen(theme.positive, 2)),
            ]
        self.set_legend(entries)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        state, theme = self._workspace.state, self.theme
        if self.contour_map:
            self._draw_relief(painter, frame, self.contour_map)
        painter.setPen(pen(theme.muted, 1, DOTTED))
        painter.drawLine(frame.point(frame.left, 0), frame.point(frame.right, 0))
        painter.drawLine(frame.point(0, frame.bottom), frame.point(0, frame.top))
        fit = state.fit
        if fit is None or not fit.model.is_linear:
            return
        if self.loss_only and fit.problem.is_regularised:
            self._draw_ball(painter, frame, fit.optimum or fit)
        if state.run:
            self._draw_trail(painter, frame, fit, state.run)
        is_optimum = state.run is None and state.scene.hand is None
        best = fit if is_optimum else fit.optimum
        if best and best.status == "optimal":
            stamp(painter, self._best, frame.pixels(best.solution.theta[None, :2]))
        if not (is_optimum and fit.status == "optimal"):
            stamp(painter, self._here, frame.pixels(fit.solution.theta[None, :2]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        if event.button() == Qt.MouseButton.LeftButton and self.frame.rect.contains(*pixel):
            self.clicked.emit(self.frame.rounded(self.frame.data(pixel)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor, stretched = 1.25 ** (event.angleDelta().y() / 120), self.window_on_w.stretched
        self.zoomed.emit(framing.zoomed(self.frame, factor, self.pixel_of(event), stretched))

    def _draw_relief(self, painter: QPainter, frame: Frame, contour_map: ContourMap) -> None:
        left, right, bottom, top = contour_map.order.limits
        painter.save()
        painter.setOpacity(0.35 if self.outdated else 1.0)
        smooth = not contour_map.order.problem.loss.scale_free
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        area = QRectF(frame.point(left, top), frame.point(right, bottom))
        if is_vector(painter):
            _draw_as_runs(painter, area, self._image)
        else:
            painter.drawImage(area, self._image)
        starts, ends = frame.pixels(self._segments)
        draw_segments(painter, pen(translucent(self.theme.ink, 0.3)), starts, ends)
        for line in contour_map.touching:
            draw_curve(painter, pen(self.theme.negative, 2), frame.pixels(line))
        painter.restore()

    def _draw_ball(self, painter: QPainter, frame: Frame, best: Result) -> None:
        """The weights with the optimum's R: a circle for ℓ2, and a diamond for ℓ1."""
        regulariser, w = best.setup.problem.regulariser, best.solution.theta[:2]
        angles = np.linspace(0, 2 * np.pi, 121)
        rays = np.column_stack([np.cos(angles), np.sin(angles)])
        degree = math.log2(regulariser.value(2 * rays[0]) / regulariser.value(rays[0]))
        radii = (regulariser.value(w) / regulariser.value(rays)) ** (1 / degree)
        painter.setPen(pen(self.theme.positive, 2))
        painter.setBrush(translucent(self.theme.positive, 0.12))
        painter.drawPolygon(polygon(frame.pixels(rays * radii[:, None])))

    def _draw_trail(self, painter: QPainter, frame: Frame, fit: Result, run: Run) -> None:
        theta, problem = fit.solution.theta, fit.problem
        earlier = run.curves.weights[run.curves.step < run.step, :2] * fit.setup.scaling.unit
        trail = frame.pixels(np.vstack([earlier, theta[:2]]))
        draw_curve(painter, pen(self.theme.ink, 1.3), trail)
        stamp(painter, Glyph("circle", 4, self.theme.ink), trail[:40])
        with np.errstate(all="ignore"):
            downhill = -problem.gradient(theta, fit.m)[:2] / frame.per_pixel
        length = math.hypot(*downhill)
        if 0 < length < math.inf and fit.status != "optimal":
            tip = trail[-1] + _ARROW_LENGTH * downhill / length
            draw_arrow(painter, self.theme.alert, trail[-1], tip)

    def _shades(self, depth: Floats) -> QImage:
        """Lower is bluer. Weights that a hard margin forbids are grey."""
        theme = self.theme
        table = [theme.tint(theme.negative, 0.5 * (k / 254) ** 1.5).rgb() for k in range(255)]
        colours = np.array([*table, QColor(theme.border).rgb()], dtype=np.uint32)
        pixels = colours[np.nan_to_num(254 * depth[::-1], nan=255).astype(int)]
        height, width = pixels.shape
        return QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGB32).copy()


def _draw_as_runs(painter: QPainter, area: QRectF, image: QImage) -> None:
    """An image as rectangles of one colour, which overlap a little so that no seam shows."""
    width, height = area.width() / image.width(), area.height() / image.height()
    for line in range(image.height()):
        place = 0
        for colour, run in groupby(image.pixel(k, line) for k in range(image.width())):
            length = len(list(run))
            corner = area.topLeft() + QPointF(place * width, line * height)
            painter.fillRect(QRectF(corner, QSizeF(length * width + 1, height + 1)), QColor(colour))
            place += length
