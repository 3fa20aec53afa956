"""The objective, the error rate and the weights, against the step."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QCheckBox

from marginviz.explain.units import is_scaled
from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.curves import CurveChart, Series, mirrored_log
from marginviz.gui.plots.drawing import DASHED, DOTTED, draw_label, pen
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.chart_chooser import ChartChooser
from marginviz.gui.views.view import View, problem_name
from marginviz.gui.views.weight_curves import WeightCurves
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import enable, label, tip
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import hide_when_presenting, translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.solvers.iterative.gradient import GradientDescent
from marginviz.scene.fit_state import DescentPosition, NoFitReason

_DISTANCE = "Plot objective − optimum on a log scale, where steady progress is a straight line."
_GAP = "Plot primal − dual on a log scale. It bounds the distance to the optimum."
_NO_RUN = "No descent is running, so there are no steps to plot."
#: Where step 0 stands on a logarithmic axis.
_STEP_ZERO = 0.5
#: A curve that grows by this factor would flatten its own beginning on a linear axis.
_BLOW_UP = 300
_LEAP = 10


class DescentView(View):
    caption = "The run so far. Click to go to a step."
    needs = "Choose a solver that takes steps."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.objective, self.errors, self.weights = (StepChart(workspace) for _ in range(3))
        self.log_distance = QCheckBox("Log distance")
        self.log_steps = QCheckBox("Log steps")
        self.log_steps.setChecked(True)
        self.log_steps.setToolTip(tip("Give the first ten steps as much room as the next ninety."))
        self._switches = boxed(switches := row(self.log_distance, self.log_steps, None, spacing=12))
        switches.setContentsMargins(8, 2, 8, 0)
        titles = "Objective", "Errors", "Weights"
        self.chooser = ChartChooser(self.title, dict(zip(titles, self.charts, strict=True)))
        layout = column(self._switches, self.chooser, *self.charts, spacing=0)
        for place, stretch in enumerate((0, 0, 8, 4, 7)):
            layout.setStretch(place, stretch)
        self._running = boxed(layout)
        self._invitation = invitation = label("", "note", wrap=True)
        invitation.setMargin(12)
        invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.watch = button(
            "Watch gradient descent", "", lambda: workspace.use_solver(GradientDescent.name)
        )
        self._idle = boxed(column(None, invitation, row(None, self.watch, None), None, spacing=10))
        self.setLayout(column(self._running, self._idle))
        self._running.hide()
        for switch in (self.log_distance, self.log_steps):
            switch.toggled.connect(self.invalidate)
        for chart, height in zip(self.charts, (140, 95, 130), strict=True):
            chart.setMinimumSize(200, height)
        self.chooser.begin()
        hide_when_presenting(self._switches)

    @property
    def charts(self) -> list[Chart]:
        return [self.objective, self.errors, self.weights]

    def show_chart(self, name: str | None) -> None:
        self.chooser.show_chart(name)

    def refresh(self) -> None:
        run, theme = self.workspace.state.run, self.workspace.theme
        if run is None and self.workspace.state.outdated is not None:
            return
        self._idle.setVisible(run is None)
        self._running.setVisible(run is not None)
        if run is None:
            obstacle = self.workspace.state.obstacle not in (None, NoFitReason.PENDING)
            self._invitation.setText(self.workspace.state.message if obstacle else _NO_RUN)
            self.watch.setVisible(not obstacle)
            return
        curves, log_steps = run.curves, self.log_steps.isChecked()
        is_dual = run.latest.setup.model.solver_type.solves_dual
        blown_up = not is_dual and curves.objective.max() > _BLOW_UP * max(curves.objective[0], 1.0)
        has_optimum = not np.isnan(curves.least).all()
        enable(
            self.log_distance,
            None if has_optimum else "This run has no optimum to near.",
            _GAP if is_dual else _DISTANCE,
        )
        if is_dual:
            self._plot_bounds(run, log_steps, has_optimum and self.log_distance.isChecked())
        elif has_optimum and self.log_distance.isChecked():
            floor = 1e-16 * np.maximum(curves.least, 1.0)
            distance = np.log10(np.maximum(curves.objective - curves.least, floor))
            series = [Series("objective − optimum", distance, theme.ink)]
            self.objective.plot_run(
                run, "distance", series, log_steps, logarithmic=True, marked=True
            )
        else:
            series = [Series("objective", curves.objective, theme.ink, 2)]
            if curves.penalty.any():
                series += [
                    Series("loss", curves.loss, theme.positive, 1),
                    Series("penalty", curves.penalty, theme.negative, 1),
                ]
            if has_optimum:
                series.append(Series("optimum", curves.least, theme.target, 1.4, DASHED))
            self.objective.plot_run(
                run, "objective", series, log_steps, mirrored=blown_up, marked=True
            )
        self.errors.plot_run(
            run, "errors, %", [Series("", 100 * curves.error_rate, theme.alert)], log_steps
        )
        self._plot_weights(run, log_steps, blown_up)

    def _plot_bounds(self, run: DescentPosition, log_steps: bool, as_gap: bool) -> None:
        """The primal from above and the dual from below. An infinite primal is left out."""
        curves, theme = run.curves, self.workspace.theme
        primal = np.where(np.isfinite(curves.primal), curves.primal, np.nan)
        name = "primal, rescaled" if run.latest.setup.problem.is_hard else "primal"
        if as_gap:
            gap = np.log10(np.maximum(primal - curves.dual, 1e-16 * np.maximum(primal, 1.0)))
            series = [Series(f"{name} − dual", gap, theme.ink)]
        else:
            series = [
                Series(name, primal, theme.ink, 2),
                Series("dual", curves.dual, theme.third, 2),
                Series("optimum", curves.least, theme.target, 1.4, DASHED),
            ]
        # The primal can leap so high that its meeting with the dual would be lost.
        highest = np.nanmax(primal, initial=0.0)
        is_steep = not as_gap and highest > _LEAP * np.nanmax(curves.least, initial=1.0)
        title = "gap" if as_gap else "objective"
        self.objective.plot_run(
            run, title, series, log_steps, logarithmic=as_gap, mirrored=is_steep, marked=True
        )

    def _plot_weights(self, run: DescentPosition, log_steps: bool, blown_up: bool) -> None:
        """They follow the problem that is chosen. The other charts are of the whole."""
        scene, theme = self.workspace.state.scene, self.workspace.theme
        curves = WeightCurves(scene.source, run.snapshot.classifier, run.curves.weights)
        curves = curves.of_split(scene.split)
        series, count = curves.leading(theme), curves.values.shape[1]
        is_whole = len(curves.like.each_row) > 1
        name = "All classes" if is_whole else problem_name(scene)
        if scene.model.is_linear and not curves.is_standardised and is_scaled(scene.model):
            name = ". ".join(filter(None, (name, "In the data’s units")))
        largest = f"The {len(series)} largest of {count:,}" * (count > len(series))
        self.weights.set_caption(". ".join(filter(None, (name, largest))))
        summed = (
            "fitted jointly" if scene.model.scheme_type.is_joint else "summed over the problems"
        )
        whose = "" if scene.is_binary else f"All classes, {summed}"
        units = "Of the scaled features" * is_scaled(scene.model)
        self.objective.set_caption(". ".join(filter(None, (whose, units))))
        if not (is_whole or curves.is_standardised):
            series.append(Series("b", curves.table[:, -1], theme.third))
        self.weights.setMinimumHeight(130 if len(series) <= 3 else 190)
        title = "w × sd" if curves.is_standardised else "weights"
        self.weights.plot_run(run, title, series, log_steps, mirrored=blown_up, last=True)


class StepChart(CurveChart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.theme)
        self._workspace = workspace
        self._run: DescentPosition | None = None
        self._marked = False
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def plot_run(
        self,
        run: DescentPosition,
        title: str,
        series: list[Series],
        log_steps: bool,
        *,
        logarithmic: bool = False,
        mirrored: bool = False,
        marked: bool = False,
        last: bool = False,
    ) -> None:
        """A `marked` chart names the changes, and the `last` one names the step axis.

        `logarithmic` values are logarithms already. A `mirrored` axis takes them, keeping signs.
        """
        if mirrored:
            series = [each._replace(values=mirrored_log(each.values)) for each in series]
        self._run, self._marked = run, marked
        self.up.describe(title, logarithmic=logarithmic, mirrored=mirrored)
        self.across.describe(
            "step" * (last or self.theme.zoom != 1), logarithmic=log_steps, whole=True
        )
        first, final = self._place(np.array([run.first, max(run.last, run.first + 10)]))
        self.plot(self._place(run.curves.step), series, (first, final))

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        run, theme = self._run, self.theme
        if run is None:
            return
        free_from = np.inf
        for step, change in reversed(run.curves.changes):
            across = area.point(float(self._place(np.array(step))), 0).x()
            painter.setPen(pen(theme.muted, 1, DOTTED))
            painter.drawLine(QPointF(across, 0), QPointF(across, area.height))
            if self._marked and across < free_from:
                painter.save()
                painter.translate(across, 0)
                painter.rotate(-90)
                draw_label(
                    painter, change, QPointF(), theme.muted, (1, 1), translucent(theme.paper, 0.8)
                )
                painter.restore()
                free_from = across - painter.fontMetrics().height()
        super().draw(painter, area)
        across = area.point(float(self._place(np.array(run.step))), 0).x()
        painter.setPen(pen(translucent(theme.highlight, 0.7), 3))
        painter.drawLine(QPointF(across, 0), QPointF(across, area.height))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._run and event.buttons() & Qt.MouseButton.LeftButton:
            place = min(self.area.data(self.pixel_of(event))[0], self.area.right)
            step = round(10**place - 0.01 if self.across.logarithmic else place)
            self._workspace.player.go_to(min(max(step, self._run.first), self._run.last))

    mouseMoveEvent = mousePressEvent

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the view, where that is too short for all its charts."""
        event.ignore()

    def _place(self, steps: Floats) -> Floats:
        return np.log10(np.maximum(steps, _STEP_ZERO)) if self.across.logarithmic else steps
