"""The objective over (w₁, w₂). It is surveyed in the background, and never during a drag."""

import math
from dataclasses import replace

import numpy as np

from marginviz.gui.plots.chart import Chart
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.landscape_chart import (
    ContourMap,
    ContourRequest,
    LandscapeChart,
    make_contour_map,
)
from marginviz.gui.views.view import BackgroundView
from marginviz.gui.widgets.controls import ComboBox
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.theme import line_height, styled
from marginviz.learn.arrays import Floats
from marginviz.learn.landscape import MOST_POINTS, best_bias
from marginviz.learn.prose import number
from marginviz.learn.result import BinaryResult
from marginviz.scene import edits
from marginviz.scene.display import ViewRange
from marginviz.scene.scene import Line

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


class LandscapeView(BackgroundView[ContourMap]):
    caption = "Click to start a descent there."
    needs = "A kernel has many weights, and a landscape has room for two. Use the linear kernel."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart = LandscapeChart(workspace)
        self.surface = ComboBox("Surface", "What the contours show.", _SURFACES)
        self.bias = ComboBox("Treatment of b", "The third unknown has no axis here.", _BIASES)
        styled(self, lambda: self.note.setFixedHeight(2 * line_height() + 4))
        switches = row(self.surface, self.bias)
        switches.setContentsMargins(8, 4, 8, 0)
        self.note.setContentsMargins(8, 0, 8, 2)
        self.setLayout(column(switches, self.chart, self.note, spacing=0))
        self._zoom: ViewRange | None = None
        self._source = workspace.scene.source
        self.job.finished.connect(self._receive)
        workspace.document.changed.connect(self.postpone)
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
        has_two_weights = state.scene.line_obstacle is None
        fit = state.part if has_two_weights else None
        for control in (chart, self.surface, self.bias):
            control.setVisible(has_two_weights)
        chart.loss_only = self.surface.value
        if not state.scene.source.continues(self._source):
            self._source, self._zoom = state.scene.source, None
            chart.set_contour_map(None)
        if self.waiting or state.outdated is not None:
            chart.redraw()
            return
        chart.explain(fit, state.run is not None)
        if fit is None:
            self.job.clear()
            chart.set_contour_map(None)
            self.note.setText(self.needs if state.fit else "There is no fit, and so no landscape.")
            return
        chart.view = self._zoom or _view_for(fit, state.scene.start, chart.loss_only)
        self._survey(fit)
        chart.redraw()

    def show_surface(self, *, loss_alone: bool) -> None:
        self.surface.display(loss_alone)
        self.bias.display(False)
        self.invalidate()

    def postpone(self) -> None:
        super().postpone()
        self.chart.outdated = True

    def _survey(self, fit: BinaryResult) -> None:
        problem = fit.problem
        best = (fit.optimum or fit).solution.theta
        request = ContourRequest(
            problem,
            self.chart.area,
            float(fit.solution.theta[2]) if self.bias.value else None,
            self.surface.value,
            (best[0], best[1]) if self.surface.value and problem.is_regularised else None,
        )
        if self.chart.contour_map and self.chart.contour_map.request == request:
            self.job.clear()
            self.chart.outdated = False
        else:
            # A held b changes with every step of a descent.
            self.job.request(
                make_contour_map, request, patience=0 if request.b is None else math.inf
            )

    def _receive(self) -> None:
        contour_map = self.job.latest
        self.chart.set_contour_map(contour_map)
        failure = f"The landscape could not be computed ({self.job.cause})."
        self.note.setText(_describe(contour_map) if contour_map else failure)

    def _zoom_to(self, view: ViewRange) -> None:
        self._zoom = view
        self.invalidate()

    def _start_at(self, w: Floats) -> None:
        workspace, fit = self.workspace, self.workspace.state.part
        if fit is None or fit.classifier.line is None:
            return
        b = fit.solution.theta[2] if self.bias.value else best_bias(fit.problem, w[None])[0]
        line = Line.of(fit.setup.to_data_units(np.append(w, b)))
        if workspace.scene.hand:
            workspace.document.edit(replace(workspace.scene, hand=line), "set the line")
            return
        was_descending = workspace.state.run is not None
        workspace.document.edit(edits.descend_from(workspace.scene, line), "set the start")
        if not was_descending:
            workspace.player.resume()


def _view_for(fit: BinaryResult, start: Line | None, with_ball: bool) -> ViewRange:
    """The origin, the optimum and the start. Its size goes in jumps, so that it seldom changes."""
    best = fit.optimum if fit.optimum and fit.optimum.status == "optimal" else None
    places = [np.zeros(2), (best or fit).solution.theta[:2]]
    if with_ball and fit.problem.is_regularised:
        places.append(-0.6 * places[1])
    if start:
        places.append(fit.setup.to_solver_units(np.array(start))[:2])
    low, high = np.min(places, axis=0), np.max(places, axis=0)
    extent = np.ptp(fit.problem.X, axis=0)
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
