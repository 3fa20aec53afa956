"""The objective over two weights. It is surveyed in the background, and never during a drag."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from marginviz.explain.units import is_scaled
from marginviz.gui.plots.chart import Chart
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.landscape_chart import (
    ContourMap,
    ContourRequest,
    LandscapeChart,
    make_contour_map,
)
from marginviz.gui.views.view import BackgroundView
from marginviz.gui.views.weight_curves import WeightCurves
from marginviz.gui.widgets.controls import ComboBox
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import hide_when_presenting, is_enlarged, line_height, styled
from marginviz.learn.arrays import Floats
from marginviz.learn.landscape import MOST_POINTS, Section, best_bias
from marginviz.learn.prose import isolated, number
from marginviz.learn.result import BinaryResult
from marginviz.learn.schemes import ClassSplit
from marginviz.scene import edits
from marginviz.scene.display import ViewRange
from marginviz.scene.feature_views import weightiest_features
from marginviz.scene.fit_state import FitState
from marginviz.scene.lifted_fit import split_or_first
from marginviz.scene.scene import Line, Scene

_SURFACES = [
    (False, "Objective", "The loss and the penalty together."),
    (True, "Loss alone", "At the optimum, the loss's contour just touches R's circle or diamond."),
]
_BIASES = [
    (False, "Best b", "For each w, the b that suits it best. The lowest place is the optimum."),
    (
        True,
        "Current b",
        "A slice at the b on show, in which the gradient crosses the contours squarely.",
    ),
]
_CLICK = "Click to start a descent there."
_KERNEL = "A kernel has many weights, and a landscape has room for two. Use the linear kernel."
_JOINT = (
    "A joint fit moves the weights of all the classes together, so no class or pair has an "
    "objective of its own. Choose one against the rest, or one against one."
)


class LandscapeView(BackgroundView[ContourMap]):
    caption = _CLICK

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart = LandscapeChart(workspace.theme)
        self.surface = ComboBox("Surface", "What the contours show.", _SURFACES)
        self.bias = ComboBox("Treatment of b", "The third unknown has no axis here.", _BIASES)
        self._note_lines = 2
        switches = boxed(row(self.surface, self.bias))
        switches.setContentsMargins(8, 4, 8, 0)
        self.note.setContentsMargins(8, 0, 8, 2)
        self.setLayout(column(switches, self.chart, self.note, spacing=0))
        hide_when_presenting(switches)
        styled(self, self._size_note)
        self._zoom: ViewRange | None = None
        self._source, self._split = workspace.scene.source, split_or_first(workspace.scene)
        self.job.finished.connect(self._receive)
        workspace.throttle.scene_changed.connect(self.postpone)
        self.surface.chosen.connect(self.invalidate)
        self.bias.chosen.connect(self.invalidate)
        self.chart.canvas.geometryChanged.connect(self.invalidate)
        self.chart.clicked.connect(self._start_at)
        self.chart.zoomed.connect(self._zoom_to)

    @property
    def charts(self) -> list[Chart]:
        return [self.chart]

    def refresh(self) -> None:
        state, chart = self.workspace.state, self.chart
        scene, split = state.scene, split_or_first(state.scene)
        is_joint = scene.model.scheme_type.is_joint and not scene.is_binary
        self.needs = _JOINT if is_joint else "" if scene.model.is_linear else _KERNEL
        fit = state.result.part(split) if state.result and not self.needs else None
        fit = fit if fit and fit.has_fit else None
        self._set_controls(scene)
        has_axes = max(chart.axes) < len(scene.source.feature_names)
        if not (has_axes and scene.source.continues(self._source)) or split != self._split:
            self._source, self._split = scene.source, split
            self._begin_afresh([0, 1])
        waits = self.waiting or state.outdated is not None
        if fit and not waits and (axes := _axes_for(state, fit)) != chart.axes:
            self._begin_afresh(axes)
        chart.loss_only, chart.is_solved = self.surface.value, not (state.run or scene.hand)
        chart.fit, chart.trail = fit, _trail(state, split, chart.axes) if fit else None
        if waits:
            chart.redraw()
            return
        chart.set_caption("" if scene.is_binary else split.title(scene.source.class_names))
        names = [f"w of {isolated(scene.source.feature_names[k])}" for k in chart.axes]
        chart.explain(["w₁", "w₂"] if scene.is_planar else names)
        if fit is None:
            self._begin_afresh(chart.axes)
            self.note.setText(self.needs or "There is no fit, and so no landscape.")
            return
        chart.view = self._zoom or _view_for(fit, chart.axes, scene.start, chart.loss_only)
        self._survey(fit, state.run is not None)
        chart.redraw()

    @property
    def shows_loss_alone(self) -> bool:
        return bool(self.surface.value)

    def show_surface(self, *, loss_alone: bool) -> None:
        self.surface.display(loss_alone)
        self.bias.display(False)
        self.invalidate()

    def postpone(self) -> None:
        super().postpone()
        self.chart.outdated = True

    def _set_controls(self, scene: Scene) -> None:
        for control in (self.chart, self.surface, self.bias):
            control.setVisible(not self.needs)
        can_start = scene.line_obstacle is None
        self.set_caption(_CLICK if can_start else "The objective over two weights")
        shape = Qt.CursorShape.CrossCursor if can_start else Qt.CursorShape.ArrowCursor
        self.chart.viewport().setCursor(shape)
        self._note_lines = 2 if can_start else 4
        self._size_note()

    def _size_note(self) -> None:
        """Its height is fixed, because a chart of another size would be surveyed again."""
        self.note.setFixedHeight(self._note_lines * line_height() + 4)
        self.note.setVisible(not (is_enlarged() and self.chart.isVisibleTo(self)))

    def _begin_afresh(self, axes: list[int]) -> None:
        self.job.clear()
        self.chart.axes, self._zoom = axes, None
        self.chart.set_contour_map(None)

    def _survey(self, fit: BinaryResult, descending: bool) -> None:
        problem, (across, up) = fit.problem, self.chart.axes
        best = (fit.optimum or fit).solution.theta
        held = fit.solution.theta if self.bias.value else best
        request = ContourRequest(
            problem,
            self.chart.area,
            float(held[-1]) if self.bias.value else None,
            self.surface.value,
            (best[across], best[up]) if self.surface.value and problem.is_regularised else None,
            Section.through(held[:-1], (across, up)),
        )
        if self.chart.contour_map and self.chart.contour_map.request == request:
            self.job.clear()
            self.chart.outdated = False
        else:
            # What is held where it is now changes with every step of a descent.
            moves = self.bias.value or (descending and not fit.optimum)
            self.job.request(make_contour_map, request, patience=math.inf if moves else 0)

    def _receive(self) -> None:
        contour_map = self.job.latest
        self.chart.set_contour_map(contour_map)
        failure = f"The landscape could not be computed ({self.job.cause})."
        self.note.setText(
            _describe(contour_map) + self._about_the_rest() if contour_map else failure
        )

    def _about_the_rest(self) -> str:
        """The weights that are held, and the problems that are not shown."""
        scene, fit = self.workspace.state.scene, self.chart.fit
        where = "at the optimum" if fit and fit.optimum and not self.bias.value else "as they are"
        held = f" The other weights are held {where}." * (not scene.is_planar)
        held += " All are scaled." * is_scaled(scene.model)
        has_others = scene.split is None and self.workspace.gives_hints
        return held + " Choose another problem in the plane’s legend." * has_others

    def _zoom_to(self, view: ViewRange) -> None:
        self._zoom = view
        self.invalidate()

    def _start_at(self, w: Floats) -> None:
        workspace, fit = self.workspace, self.workspace.state.part
        if fit is None or workspace.state.scene.line_obstacle or workspace.scene.line_obstacle:
            return
        scores = w[None] @ fit.problem.X.T
        b = fit.solution.theta[2] if self.bias.value else best_bias(fit.problem, scores)[0]
        line = Line.of(fit.setup.to_data_units(np.append(w, b)))
        if workspace.scene.hand:
            workspace.document.edit(replace(workspace.scene, hand=line), "set the line")
            return
        was_descending = workspace.state.run is not None
        workspace.document.edit(edits.descend_from(workspace.scene, line), "set the start")
        if not was_descending:
            workspace.player.resume()


def _axes_for(state: FitState, fit: BinaryResult) -> list[int]:
    """The slice's, or the weightiest. A descent with no optimum has none that stay so."""
    if state.scene.is_planar:
        return [0, 1]
    if (cut := state.scene.display.slice) and cut.suits(state.scene.dataset):
        return list(cut.axes)
    return list(weightiest_features(fit.optimum if state.run else fit))


def _trail(state: FitState, split: ClassSplit, axes: list[int]) -> Floats | None:
    if (run := state.run) is None:
        return None
    curves = WeightCurves(state.scene.source, run.snapshot.classifier, run.curves.weights)
    earlier = curves.of_split(split).table[:, axes][run.curves.step < run.step]
    return np.asarray(earlier * run.latest.setup.scaling.unit[axes])


def _view_for(fit: BinaryResult, axes: list[int], start: Line | None, with_ball: bool) -> ViewRange:
    """The origin, the optimum and the start. Its size goes in jumps, so that it seldom changes."""
    best = fit.optimum if fit.optimum and fit.optimum.status == "optimal" else None
    places = [np.zeros(2), (best or fit).solution.theta[axes]]
    if with_ball and fit.problem.is_regularised:
        places.append(-0.6 * places[1])
    if start:
        places.append(fit.setup.to_solver_units(np.array(start))[:2])
    low, high = np.min(places, axis=0), np.max(places, axis=0)
    extent = np.ptp(fit.problem.X[:, axes], axis=0)
    # A weight of 1/extent moves f by 1 across the data, which is the scale on which it matters.
    natural = 1 / np.where(extent > 0, extent, extent.max() or 1.0)
    problem = fit.problem
    if problem.is_regularised and problem.loss_weight and not problem.is_hard:
        # Beyond about this length, a weight's penalty alone outweighs the loss of w = 0.
        natural = np.minimum(natural, math.sqrt(len(problem.y) / problem.lam))
    stretched = bool(natural.max() > 8 * natural.min())
    unit = natural if stretched else np.full(2, natural.max())
    size = 1.3 ** math.ceil(math.log(float(((high - low) / unit).max()) or 1.0, 1.3))
    half = 1.05 * size * unit
    centre = np.round((low + high) / 2 / (half / 4)) * (half / 4)
    return ViewRange.around(centre, half, stretched)


def _describe(contour_map: ContourMap) -> str:
    request, problem = contour_map.request, contour_map.request.problem
    bias = "b is the best for each w" if request.b is None else f"b is held at {number(request.b)}"
    source = f" Estimated from {MOST_POINTS} points." if len(problem.y) > MOST_POINTS else ""
    if problem.is_hard and not request.loss_only:
        return f"{bias}. Grey weights break the hard margin.{source}"
    low, high = contour_map.lowest, contour_map.highest
    if request.loss_only and low < 1e-7 * high:
        low = 0.0  # The rest is the error of the search for b.
    digits = next((k for k in range(3, 16) if number(low, k) != number(high, k)), 3)
    heights = f"Bluest: {number(low, digits)}, palest: {number(high, digits)}."
    return f"{bias}. {heights}{source}"
