"""The weights over the steps of a descent."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from marginviz.gui.jobs.job import Job
from marginviz.gui.plots.curves import CurveChart, Series
from marginviz.gui.plots.strokes import DASHED, DOTTED
from marginviz.gui.text.bench import TextBench
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column, on_paper
from marginviz.learn.solvers.solver import EXACT
from marginviz.scene.text.descent import WeightCurves, weight_curves


class Steps(QWidget):
    """It runs a descent only while it is on show."""

    def __init__(self, workspace: TextBench) -> None:
        super().__init__()
        on_paper(self)
        self._workspace = workspace
        self.curves: Job[WeightCurves] = Job("text descent", workspace)
        self.chart = CurveChart(workspace.theme)
        self.chart.across.describe("step", whole=True)
        self.chart.up.describe("weight")
        self.note = label("", "note", wrap=True)
        layout = column(self.chart, self.note)
        layout.setContentsMargins(8, 4, 8, 6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        workspace.fitted.connect(self._follow)
        self.curves.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.curves.running:
            self.curves.clear()

    def _follow(self) -> None:
        if self.isVisible() and self._workspace.settled:
            self.curves.request(weight_curves, self._workspace.experiment)

    def _refresh(self) -> None:
        curves, theme = self.curves.latest, self._workspace.theme
        if curves is None:
            self.chart.plot(self.chart.places, [])
            self.note.setText(self.curves.error_message or "Descending…")
            return
        colours = theme.negative, theme.positive, theme.ink, theme.third
        # Neighbours differ in dashes too, so that two equal weights can both be seen.
        series = [
            Series(term, values, colours[k % 4], 2, () if (k + k // 4) % 2 else DASHED)
            for k, (term, values) in enumerate(zip(curves.terms, curves.weights.T, strict=True))
        ]
        self.chart.plot(curves.steps, [*series, Series("b", curves.bias, theme.muted, 1.4, DOTTED)])
        stand_in = "The exact solver takes no steps, so this is gradient descent. "
        self.note.setText(stand_in * (self._workspace.model.solver == EXACT) + curves.message)
