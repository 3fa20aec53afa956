"""The chosen loss against m, with every point on it, and the other losses for comparison."""

import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from marginviz.gui.plots.chart import CACHED, Canvas, Chart
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.glyphs import stamp
from marginviz.gui.plots.overlays import draw_notes, draw_selection, in_use_glyph
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.plots.strokes import DOTTED, draw_curve, draw_label, pen
from marginviz.gui.state.selection import NO_ROWS
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.curve_names import name_places
from marginviz.gui.views.view import View
from marginviz.gui.widgets.layouts import column
from marginviz.learn.arrays import Floats
from marginviz.learn.objective.losses import LOSSES
from marginviz.scene.fit_state import Obstacle

_LARGEST = 1e30


class LossView(View):
    caption = "What each point costs"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart = LossChart(workspace)
        self.setLayout(column(self.chart))
        self._make_room({})

    @property
    def charts(self) -> list[Chart]:
        return [self.chart]

    def refresh(self) -> None:
        state = self.workspace.state
        if state.obstacle is Obstacle.PENDING:
            self.chart.redraw()  # The axes keep still while a slow fit is awaited.
        else:
            far = state.scene.dataset.far
            self._make_room({name: far.without(each) for name, each in state.figures.items()})

    def _make_room(self, figures: Mapping[str, Floats]) -> None:
        m, losses = (figures.get(name, np.zeros(1)) for name in ("m", "loss"))
        top = _roomy(losses.max(), 3)
        self.chart.set_limits(-_roomy(-m.min(), 2), _roomy(m.max(), 3), -0.06 * top, top)


class LossChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last: tuple[Floats, Scatter] | None = None
        self._backdrop = Canvas(self._draw_losses)
        self._behind: object = None
        super().__init__(workspace.theme)
        self._backdrop.setParentItem(self.canvas)
        self._backdrop.setFlag(Canvas.GraphicsItemFlag.ItemStacksBehindParent)
        self._backdrop.setCacheMode(CACHED)
        self.across.describe("m = y·f(x)")
        self.up.describe("loss")
        self.setMinimumSize(220, 140)
        workspace.selection.hovered_changed.connect(self.redraw)
        workspace.selection.selection_changed.connect(self.redraw)

    def redraw(self) -> None:
        super().redraw()
        behind = self.frame, self.theme, self._workspace.state.scene.model.loss
        if behind != self._behind:
            self._behind = behind
            self._backdrop.resize(self.canvas.size())
            self._backdrop.update()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        state, theme = self._workspace.state, self.theme
        if state.fit:
            scatter = self._scatter()
            scatter.draw(painter, theme)
            if state.point_in_use is not None:
                used = scatter.pixels(state.point_in_use)
                stamp(painter, in_use_glyph(theme, scatter.size), used)
            draw_selection(painter, scatter, self._workspace)
            notes = ["points drawn as a density"] * scatter.is_dense
            draw_notes(painter, frame, theme, notes + scatter.notes)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        state = self._workspace.state
        current = state.fit and self._workspace.scene.source.keeps_rows_of(state.scene.source)
        point = self._scatter().nearest(self.pixel_of(event), 9) if current else None
        rows = state.scene.dataset.rows
        self._workspace.selection.hover(None if point is None else int(rows[point]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        selection = self._workspace.selection
        extend = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        selection.select(np.setxor1d(selection.selected if extend else NO_ROWS, selection.hovered))

    def leaveEvent(self, event: QEvent) -> None:
        self._workspace.selection.hover(None)

    def _draw_losses(self, painter: QPainter) -> None:
        frame, theme, chosen = self.frame, self.theme, self._workspace.state.scene.model.loss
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
        state, frame = self._workspace.state, self.frame
        m, source, last = state.figures["m"], state.scene.source, self._last
        if last is None or last[0] is not m or last[1].frame != frame:
            losses, y = np.minimum(state.figures["loss"], 1e200), source.dataset.y
            scatter = Scatter(frame, m, losses, y, source.dataset.held_out, largest=9)
            self._last = last = m, scatter.drawing_in(source.dataset.far.rows)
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
