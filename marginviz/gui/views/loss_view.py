"""The chosen loss against m, with every point on it, and the other losses for comparison."""

import math

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from marginviz.gui.plots.chart import CACHED, Canvas, Chart
from marginviz.gui.plots.drawing import DOTTED, draw_along, draw_curve, evenly, pen
from marginviz.gui.plots.glyphs import stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter, draw_notes, draw_selection, in_use_glyph
from marginviz.gui.state.selection import NO_ROWS
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View, problem_name
from marginviz.gui.widgets.layouts import column
from marginviz.learn.arrays import Floats
from marginviz.learn.multiclass_result import SeparateResult
from marginviz.learn.objective.conventions import CONVENTIONS, Convention
from marginviz.learn.objective.losses import LOGISTIC, LOSSES
from marginviz.scene.fit_state import FitState, NoFitReason
from marginviz.scene.scene import Scene

_LARGEST = 1e30
#: Most losses are nothing beyond this m. Points there stand at it, or the rest would be a sliver.
_FLAT = 9.5
_M = "m = y·f(x)"


class LossView(View):
    caption = "What each point costs"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart = LossChart(workspace)
        self.setLayout(column(self.chart))
        self._make_room(np.zeros(1), np.zeros(1))

    @property
    def charts(self) -> list[Chart]:
        return [self.chart]

    def refresh(self) -> None:
        state = self.workspace.state
        if state.obstacle is NoFitReason.PENDING:
            self.chart.redraw()  # The axes keep still while a slow fit is awaited.
            return
        figures = _m_and_losses(state) if state.shown else ()
        self._make_room(*[*map(state.scene.dataset.far.without, figures)] or np.zeros((2, 1)))
        caption, m = _caption_and_m(state.scene)
        self.chart.set_caption(caption)
        self.chart.across.describe(m)

    def _make_room(self, m: Floats, losses: Floats) -> None:
        """A row that takes no part in the problem on show has NaN."""
        left, right, top = (np.fmax.reduce(each, initial=0.0) for each in (-m, m, losses))
        top = _roomy(top, 3)
        if not (losses[m > _FLAT] > 1e-3).any():
            right = min(right, _FLAT)
        self.chart.set_limits(-_roomy(left, 2), _roomy(right, 3), -0.06 * top, top)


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
        self.across.describe(_M)
        self.up.describe("loss")
        self.setMinimumSize(220, 140)
        workspace.selection.hovered_changed.connect(self.redraw)
        workspace.selection.selection_changed.connect(self.redraw)

    def redraw(self) -> None:
        super().redraw()
        model = self._workspace.state.scene.model
        behind = self.area, self.theme, model.loss, model.convention
        if behind != self._behind:
            self._behind = behind
            self._backdrop.resize(self.canvas.size())
            self._backdrop.update()

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        state, theme = self._workspace.state, self.theme
        if state.shown:
            scatter = self._scatter()
            scatter.draw(painter, theme)
            if state.point_in_use is not None:
                used = scatter.pixels(state.point_in_use)
                stamp(painter, in_use_glyph(theme, scatter.size), used)
            draw_selection(painter, scatter, self._workspace)
            notes = ["points drawn as a density"] * scatter.is_dense
            if area.right > _FLAT and (state.figures["m"] > area.right).any():
                notes.append(f"m over {area.right:.0f} is drawn at the edge")
            draw_notes(painter, area, theme, notes + scatter.notes)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        state = self._workspace.state
        current = state.shown and self._workspace.scene.source.keeps_rows_of(state.scene.source)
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
        area, theme, chosen = self.area, self.theme, self._workspace.state.scene.model.loss
        painter.setFont(self.small_font)
        for m in (0, 1):
            painter.setPen(pen(theme.faint, 1, DOTTED))
            painter.drawLine(area.vertical(m))
        curves = _curves(area, CONVENTIONS[self._workspace.state.scene.model.convention])
        for name in sorted(curves, key=lambda name: name == chosen):
            stroke = pen(theme.ink, 2.2) if name == chosen else pen(theme.faint)
            draw_curve(painter, stroke, curves[name])
        for name, (place, way) in _name_places(curves, area).items():
            draw_along(painter, name, place, way, theme.ink if name == chosen else theme.muted)

    def _scatter(self) -> Scatter:
        state, area = self._workspace.state, self.area
        m, dataset, last = state.figures["m"], state.scene.dataset, self._last
        if last is None or last[0] is not m or last[1].area != area:
            losses = np.minimum(_m_and_losses(state)[1], 1e200)
            across = np.where(m > area.right, _FLAT, m) if area.right > _FLAT else m
            scatter = Scatter(area, across, losses, dataset.labels, dataset.held_out, largest=9)
            self._last = last = m, scatter.clamped(dataset.far.rows)
        return last[1]


def _m_and_losses(state: FitState) -> tuple[Floats, Floats]:
    """Of several problems at once, a row has its least m and the loss of that one alone."""
    m, shown = state.figures["m"], state.shown
    if isinstance(shown, SeparateResult):
        with np.errstate(over="ignore"):
            return m, shown.problem.shown_losses(m)
    return m, state.figures["loss"]


def _caption_and_m(scene: Scene) -> tuple[str, str]:
    name, model = problem_name(scene), scene.model
    if scene.is_binary or not model.scheme_type.is_joint:
        return (name, _M) if scene.split else (f"{name}: each point in its worst problem", _M)
    if scene.split:
        return f"{name}, as if there were no other class", "m = own score − the other’s"
    rivals = "log Σ exp(the others)" if model.loss_function is LOGISTIC else "the best other"
    return f"{name}, fitted jointly", f"m = own score − {rivals}"


def _roomy(value: float, least: float) -> float:
    """A limit beyond the value. It grows in jumps, so that the axes keep still in a drag."""
    needed = min(1.04 * float(value), _LARGEST)
    return least if needed <= least else least * 1.5 ** math.ceil(math.log(needed / least, 1.5))


def _curves(area: PlotArea, convention: Convention) -> dict[str, Floats]:
    m = np.sort([*np.linspace(area.left, area.right, 110), 0, 1e-9, 1])
    with np.errstate(over="ignore"):
        return {
            name: area.curve(
                m, np.minimum(convention.loss_unit(name) * loss.value(m), 3 * area.top)
            )
            for name, loss in LOSSES.items()
        }


def _name_places(curves: dict[str, Floats], area: PlotArea) -> dict[str, tuple[Floats, Floats]]:
    """For each curve, the stretch whose name would have most room, and its direction."""
    paths = {name: evenly(curve, 6) for name, curve in curves.items()}
    paths = {name: path[path[:, 1] > 0] for name, path in paths.items()}
    taken, places = np.empty((0, 2)), {}
    for name, path in paths.items():
        half = min(len(name) * 7 // 12 + 1, (len(path) - 1) // 2)
        if half < 1:
            continue
        starts, ends, middles = path[: -2 * half], path[2 * half :], path[half:-half]
        along = (ends - starts) / np.hypot(*(ends - starts).T).clip(1e-9)[:, None]
        above = 8 * np.column_stack([along[:, 1], -along[:, 0]])
        probes = np.linspace(starts, ends, 7) + above
        others = np.vstack([p for other, p in paths.items() if other != name])
        room = _clearance(probes, others)
        edge = np.minimum(probes, area.size - probes).min(axis=(0, 2))
        bend = np.hypot(*((starts + ends) / 2 - middles).T)
        # A name may have to cross a curve, but never another name.
        apart = _clearance(probes, taken)
        usable = (apart > 14) & (edge > 5)
        # Most points lie along the floor, and would cover a name there.
        on_floor = middles[:, 1] > area.point(0, 0).y() - 8
        merit = np.minimum(room, 2 * edge) - 2 * bend - 30 * on_floor
        best = int(np.where(usable, merit, -np.inf).argmax())
        if usable[best]:
            places[name] = middles[best], along[best]
            taken = np.vstack([taken, probes[:, best]])
    return places


def _clearance(probes: Floats, obstacles: Floats) -> Floats:
    """For each stretch, the distance from its probes to the nearest obstacle, up to 30 pixels."""
    # ‖p − q‖² = ‖p‖² + (p, 1)·(−2q, ‖q‖²), which is one matrix product.
    lifted = np.vstack([-2 * obstacles.T, (obstacles**2).sum(axis=1)])
    squares = [
        (np.column_stack([probe, np.ones(len(probe))]) @ lifted).min(axis=1, initial=np.inf)
        + (probe**2).sum(axis=1)
        for probe in probes
    ]
    return np.asarray(np.sqrt(np.min(squares, axis=0).clip(0, 30**2)))
