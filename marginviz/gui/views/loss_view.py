"""The chosen loss against m, with every point on it, and the other losses for comparison."""

import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from marginviz.gui.charts.chart import CACHED, Canvas, Chart
from marginviz.gui.charts.frame import Frame
from marginviz.gui.charts.glyphs import stamp
from marginviz.gui.charts.overlays import draw_focus, draw_notes, in_use_glyph
from marginviz.gui.charts.scatter import Scatter
from marginviz.gui.charts.strokes import DOTTED, draw_curve, draw_label, pen
from marginviz.gui.focus import NO_ROWS
from marginviz.gui.panels.layouts import column
from marginviz.gui.views.curve_names import name_places
from marginviz.gui.views.view import View
from marginviz.gui.workbench import Workbench
from marginviz.learn.arrays import Floats
from marginviz.learn.losses import LOSSES
from marginviz.scene.picture import Obstacle

_LARGEST = 1e30


class LossView(View):
    title = "Loss"
    caption = "What each point costs"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.chart = LossChart(bench)
        self.setLayout(column(self.chart))
        self._make_room({})

    @property
    def charts(self) -> list[Chart]:
        return [self.chart]

    def refresh(self) -> None:
        picture = self.bench.picture
        if picture.obstacle is Obstacle.PENDING:
            self.chart.redraw()  # The axes keep still while a slow fit is awaited.
        else:
            far = picture.scene.sample.far
            self._make_room({name: far.without(each) for name, each in picture.figures.items()})

    def _make_room(self, figures: Mapping[str, Floats]) -> None:
        m, losses = (figures.get(name, np.zeros(1)) for name in ("m", "loss"))
        top = _roomy(losses.max(), 3)
        self.chart.set_limits(-_roomy(-m.min(), 2), _roomy(m.max(), 3), -0.06 * top, top)


class LossChart(Chart):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._last: tuple[Floats, Scatter] | None = None
        self._backdrop = Canvas(self._draw_losses)
        self._behind: object = None
        super().__init__(bench.theme)
        self._backdrop.setParentItem(self.canvas)
        self._backdrop.setFlag(Canvas.GraphicsItemFlag.ItemStacksBehindParent)
        self._backdrop.setCacheMode(CACHED)
        self.across.describe("m = y·f(x)")
        self.up.describe("loss")
        self.setMinimumSize(220, 140)
        bench.focus.hovered_changed.connect(self.redraw)
        bench.focus.selection_changed.connect(self.redraw)

    def redraw(self) -> None:
        super().redraw()
        behind = self.frame, self.theme, self._bench.picture.scene.model.loss
        if behind != self._behind:
            self._behind = behind
            self._backdrop.resize(self.canvas.size())
            self._backdrop.update()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        picture, theme = self._bench.picture, self.theme
        if picture.fit:
            scatter = self._scatter()
            scatter.draw(painter, theme)
            if picture.point_in_use is not None:
                used = scatter.pixels(picture.point_in_use)
                stamp(painter, in_use_glyph(theme, scatter.size), used)
            draw_focus(painter, scatter, self._bench)
            notes = ["points drawn as a density"] * scatter.is_dense
            draw_notes(painter, frame, theme, notes + scatter.notes)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        picture = self._bench.picture
        current = picture.fit and self._bench.scene.sample.keeps_rows_of(picture.scene.sample)
        point = self._scatter().nearest(self.pixel_of(event), 9) if current else None
        rows = picture.scene.sample.all_points.rows
        self._bench.focus.hover(None if point is None else int(rows[point]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        focus = self._bench.focus
        extend = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        focus.select(np.setxor1d(focus.selected if extend else NO_ROWS, focus.hovered))

    def leaveEvent(self, event: QEvent) -> None:
        self._bench.focus.hover(None)

    def _draw_losses(self, painter: QPainter) -> None:
        frame, theme, chosen = self.frame, self.theme, self._bench.picture.scene.model.loss
        painter.setFont(self.small_font)
        for m in (0, 1):
            painter.setPen(pen(theme.faint, 1, DOTTED))
            painter.drawLine(frame.point(m, frame.bottom), frame.point(m, frame.top))
        curves = _curves(frame)
        for name in sorted(curves, key=lambda name: name == chosen):
            stroke = pen(theme.ink, 2.2) if name == chosen else pen(theme.faint)
            draw_curve(painter, stroke, curves[name])
        for name, (place, angle) in name_places(curves, frame).items():
            painter.save()
            painter.translate(place)
            painter.rotate(angle)
            draw_label(
                painter,
                name,
                QPointF(0, -2),
                theme.ink if name == chosen else theme.muted,
                (0.5, 1),
            )
            painter.restore()

    def _scatter(self) -> Scatter:
        picture, frame = self._bench.picture, self.frame
        m, sample, last = picture.figures["m"], picture.scene.sample, self._last
        if last is None or last[0] is not m or last[1].frame != frame:
            losses, y = np.minimum(picture.figures["loss"], 1e200), sample.all_points.y
            scatter = Scatter(frame, m, losses, y, sample.held_out, largest=9)
            self._last = last = m, scatter.drawing_in(sample.far.rows)
        return last[1]


def _roomy(value: float, least: float) -> float:
    """A limit beyond the value. It grows in jumps, so that the axes keep still in a drag."""
    needed = min(1.04 * float(value), _LARGEST)
    return least if needed <= least else least * 1.5 ** math.ceil(math.log(needed / least, 1.5))


def _curves(frame: Frame) -> dict[str, Floats]:
    m = np.sort([*np.linspace(frame.left, frame.right, 110), 0, 1e-9, 1])
    with np.errstate(over="ignore"):
        return {
            name: frame.curve(m, np.minimum(loss.value(m), 3 * frame.top))
            for name, loss in LOSSES.items()
        }
