"""What the fit decides: the confusion table, the curves over every threshold, and its choice."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from marginviz.gui.plots.chart import Chart
from marginviz.gui.state.selection import NO_ROWS
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.chart_chooser import ChartChooser
from marginviz.gui.views.confusion_chart import ConfusionChart, rate
from marginviz.gui.views.threshold_charts import Curve, PrecisionRecallChart, RocChart
from marginviz.gui.views.threshold_controls import ThresholdControls
from marginviz.gui.views.view import BackgroundView, View
from marginviz.gui.widgets.controls import ComboBox
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import is_enlarged, line_height, styled
from marginviz.learn.arrays import Indices
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.metrics import Confusion, Ranking, rankings
from marginviz.learn.prose import isolated, number, quoted
from marginviz.scene.fit_state import FitState, NoFitReason

#: Up to this many rows the curves follow a drag. Of more, they wait until it ends.
_MOST_LIVE = 20_000
_TRAINING, _TEST = "training", "test"
_CLICK, _DRAG = "Click a cell to select its points.", "Click a cell, or drag the threshold’s dot."


class Ranked(NamedTuple):
    dataset: Dataset
    #: For the training rows and any test rows, by class.
    parts: dict[str, dict[int, Ranking]]


def rank(classifier: Classifier, dataset: Dataset) -> Ranked:
    parts = {_TRAINING: dataset.training, _TEST: dataset.test}
    return Ranked(
        dataset,
        {
            name: {k: each.precomputed() for k, each in rankings(classifier, rows).items()}
            for name, rows in parts.items()
            if len(rows)
        },
    )


class DecisionsView(BackgroundView[Ranked]):
    caption = _DRAG
    rest_ms = 300  # Its charts take two of the plane's frames.
    needs = "It needs a fit."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        theme, is_text = workspace.theme, workspace.scene.is_text
        self._noun = "texts" if is_text else "points"
        parts = [(name, f"{name.capitalize()} {self._noun}", "") for name in (_TEST, _TRAINING)]
        self.part = ComboBox("Rows judged", "The rows of the table and of the bold curves.", parts)
        self.positive = ComboBox("Class", "The class of the bold curves, against all the others.")
        self.table = ConfusionChart(theme, interactive=not is_text)
        self.roc, self.precision_recall = RocChart(theme), PrecisionRecallChart(theme)
        self.controls = ThresholdControls(workspace)
        self._lay_out()
        self._drawn = workspace.state
        self._scored: tuple[Classifier, Dataset] | None = None
        self._ranked: Ranked | None = None
        self._lit = NO_ROWS
        self._offer_choices(workspace.state)
        for chart in (self.roc, self.precision_recall):
            chart.moved.connect(self.controls.set_threshold)
        for signal in (self.part.chosen, self.positive.chosen, self.controls.costs_changed):
            signal.connect(self.invalidate)
        self.job.finished.connect(self.invalidate)
        self.table.clicked.connect(self._light_up)
        workspace.selection.selection_changed.connect(self._follow_selection)

    @property
    def charts(self) -> list[Chart]:
        return [self.table, self.roc, self.precision_recall]

    @property
    def footnote(self) -> str:
        threshold = self.workspace.state.scene.threshold
        dot = f"The dot is the threshold, {number(threshold, 12)}. " * self._has_threshold
        return dot + self.note.text()

    def imitate(self, other: View) -> None:
        assert isinstance(other, DecisionsView)
        self.controls.costs = [*other.controls.costs]

    def show_chart(self, name: str | None) -> None:
        self.chooser.show_chart(name)

    def refresh(self) -> None:
        state = self.workspace.state
        if state.outdated is not None:
            return
        self._offer_choices(state)
        self.set_caption(_DRAG if state.scene.is_binary else _CLICK)
        self._body.setVisible(state.fit is not None)
        if state.fit is None:
            self._scored = self._ranked = None
            self.job.clear()
            is_awaited = state.obstacle is NoFitReason.PENDING
            self.note.setText("Updating…" if is_awaited else f"Nothing is decided. {state.message}")
            return
        self._request_curves(state.fit.classifier, state.scene.dataset)
        before, self._drawn = self._drawn.scene.source, state
        source = state.scene.source
        if not (source.continues(before) and source.class_names == before.class_names):
            self._ranked = None
        if (latest := self.job.latest) and latest.dataset.class_names == source.class_names:
            self._ranked = latest if self._ranked or self.job.complete else None
        self._show_table()
        self._show_curves()

    def _lay_out(self) -> None:
        choices = row(self.part, self.positive)
        curves = row(self.roc, self.precision_recall, spacing=0)
        for part in (choices, self.controls, self.note):
            part.setContentsMargins(8, 0, 8, 2)
        # In a narrow view the controls are squeezed, rather than the charts being cut off.
        self.controls.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        charts = {"Precision": self.precision_recall, "ROC": self.roc, "Table": self.table}
        self.chooser = ChartChooser(self.title, {**charts})
        parts = choices, self.chooser, self.table, curves, self.controls
        self._body = boxed(body := column(*parts, spacing=0))
        body.setStretch(2, 2)
        body.setStretch(3, 5)
        self.setLayout(layout := column(self._body, self.note, spacing=2))
        layout.setStretch(0, 1)
        styled(self, self._size_parts)
        self.chooser.begin()

    def _size_parts(self) -> None:
        self.table.fit_height()
        self.roc.setMinimumHeight(9 * line_height())
        self.precision_recall.setMinimumHeight(9 * line_height())
        self.note.setMinimumHeight((2 - is_enlarged()) * line_height() + 4)

    @property
    def _has_threshold(self) -> bool:
        return self._drawn.scene.is_binary and not self._drawn.scene.is_text

    @property
    def _judged(self) -> tuple[str, Dataset, Evaluation]:
        state = self._drawn
        if state.test and len(state.test.m) and self.part.value == _TEST:
            return _TEST, state.scene.dataset.test, state.test
        assert state.training
        return _TRAINING, state.scene.training, state.training

    def _offer_choices(self, state: FitState) -> None:
        names = map(isolated, state.scene.source.class_names)
        self.positive.set_options(
            (k, f"{name} against the rest", "") for k, name in enumerate(names)
        )
        self.positive.setVisible(not state.scene.is_binary)
        self.part.setVisible(bool(state.test and len(state.test.m)))

    def _request_curves(self, classifier: Classifier, dataset: Dataset) -> None:
        """Another threshold leaves the scores as they are, and so the curves."""
        is_live, old = len(dataset) <= _MOST_LIVE, self._scored
        if not (old and old[1] is dataset and _same_scores(old[0], classifier)):
            self._scored = classifier, dataset
            if not is_live:
                self.postpone()
        if self._scored and (is_live or not self.waiting):
            self.job.request(rank, *self._scored, patience=math.inf if is_live else 0)

    def _show_table(self) -> None:
        part, rows, evaluation = self._judged
        confusion = Confusion.of(evaluation, rows.weights)
        whose = f"{part.capitalize()} {self._noun}{', by weight' * (rows.weights is not None)}"
        figures = f"balanced accuracy {rate(confusion.balanced_accuracy)}"
        caption = f"{whose}: error {rate(confusion.error)}, {figures}"
        self.table.display(confusion, rows.class_names, caption)
        if (cell := self.table.chosen) and not np.array_equal(self._rows_in(*cell), self._lit):
            self.table.chosen = None

    def _show_curves(self) -> None:
        scene, theme = self._drawn.scene, self.workspace.theme
        parts, part = self._ranked.parts if self._ranked else {}, self._judged[0]
        k = 1 if scene.is_binary else self.positive.value
        curves = []
        if part in parts and scene.is_binary:
            colours = {_TRAINING: theme.ink, _TEST: theme.alert}
            order = sorted(parts, key=lambda name: name != part)
            curves = [Curve(parts[name][1], colours[name]) for name in order]
        elif part in parts:
            order_of_classes = sorted(parts[part], key=lambda j: j != k)
            curves = [Curve(parts[part][j], theme.classes[j]) for j in order_of_classes]
        is_complete = self.job.complete and self.job.arguments == self._scored
        is_current = is_complete or len(scene.dataset) <= _MOST_LIVE
        training = parts[_TRAINING][1] if parts and self._has_threshold else None
        self.controls.display(training if is_current else None)
        self.controls.setVisible(self._has_threshold)
        cheapest = self.controls.cheapest[0] if self.controls.cheapest else None
        threshold = self.workspace.scene.threshold if self._has_threshold else None
        for chart in (self.roc, self.precision_recall):
            chart.display(curves, threshold, cheapest)
        remark = self._remark(curves, k, part) if curves and is_current else "Updating the curves…"
        if (edited := scene.source.test_rows_note) and _TEST in parts:
            remark = f"{remark} Note that {edited}."
        self.note.setText(self.job.error_message or remark)

    def _remark(self, curves: list[Curve], k: int, part: str) -> str:
        scene, ranking = self._drawn.scene, curves[0].ranking
        name = quoted(scene.source.class_names[k])
        if math.isnan(ranking.roc_area):
            side = "of the class" if not ranking.true_positives[-1] else "outside the class"
            return f"There are no {part} {self._noun} {side} {name}. Hold out a larger share."
        if len(ranking.clear_cuts) == 2:
            return (
                f"All these {self._noun} have one score, so no threshold can tell them apart. "
                "Try balanced class weights, or a weaker regulariser."
            )
        if not scene.is_binary:
            return f"The bold curves are {name} against the rest. The thin ones are the others."
        other = _TRAINING if part == _TEST else _TEST
        thin = f" The thin ones are the {other} {self._noun}’." * (len(curves) > 1)
        return self.controls.verdict or f"The curves are for finding {name}.{thin}"

    def _rows_in(self, truth: int, verdict: int) -> Indices:
        _, rows, evaluation = self._judged
        return rows.rows.compress((evaluation.labels == truth) & (evaluation.predicted == verdict))

    def _light_up(self, truth: int, verdict: int) -> None:
        """A second click lets the points go."""
        if not self.workspace.scene.source.keeps_rows_of(self._drawn.scene.source):
            return
        cell = None if self.table.chosen == (truth, verdict) else (truth, verdict)
        self.workspace.selection.select(self._rows_in(*cell) if cell else NO_ROWS)
        self.table.chosen, self._lit = cell, self.workspace.selection.selected
        self.table.canvas.update()

    def _follow_selection(self) -> None:
        self.table.chosen = None
        self.table.canvas.update()


def _same_scores(first: Classifier, second: Classifier) -> bool:
    """A line set by hand, or a descent's, is made anew for each threshold."""
    return first is second or (first.line is not None and np.array_equal(first.theta, second.theta))
