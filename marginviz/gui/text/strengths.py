"""The table over C, and the cross-validation that chooses one."""

import math
from dataclasses import replace
from itertools import accumulate

import numpy as np
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from marginviz.gui.jobs.job import Job
from marginviz.gui.plots.curves import Series, StrengthChart
from marginviz.gui.text.bench import TextBench
from marginviz.gui.widgets.controls import ProgressRow
from marginviz.gui.widgets.labels import enable, label
from marginviz.gui.widgets.layouts import column, on_paper
from marginviz.gui.widgets.plain_table import PlainTable
from marginviz.gui.widgets.theme import line_height, styled, text_width, translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.prose import number
from marginviz.learn.solvers.solution import Status
from marginviz.learn.splits import FOLDS
from marginviz.learn.strength_path import TIE_RULE, CrossValidation
from marginviz.scene.text.experiment import Experiment
from marginviz.scene.text.strengths import TABLE_C, TableRow, table_rows, validate

_CHOOSING = f"Cut the training texts into {FOLDS} folds. The test texts take no part. {TIE_RULE}"


class Strengths(QWidget):
    """The table fills in by itself while it is on show. Cross-validation waits to be asked."""

    def __init__(self, workspace: TextBench) -> None:
        super().__init__()
        on_paper(self)
        self._workspace = workspace
        self._choosing = False
        self.rows: Job[list[TableRow]] = Job("text table", workspace)
        self.validation: Job[CrossValidation] = Job("text folds", workspace)
        self.table = PlainTable("Results over C", [""] * 5)
        styled(
            self, lambda: self.table.setFixedHeight((len(TABLE_C) + 2) * (line_height() + 5) + 4)
        )
        self.chart = StrengthChart(workspace.theme)
        styled(self, lambda: self.chart.setMinimumHeight(9 * line_height()))
        self.progress = ProgressRow(self._choose, self.validation.cancel, _CHOOSING)
        self.note = label("", "note", wrap=True)
        layout = column(self.table, self.progress, self.chart, self.note)
        layout.setContentsMargins(8, 4, 8, 6)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.table.chosen.connect(self._use_row)
        self.chart.dragged.connect(self._set_strength)
        for signal in (workspace.changed, workspace.fitted):
            signal.connect(self._follow)
        self.rows.changed.connect(self._refresh)
        self.validation.changed.connect(self._take_choice)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow table scikit-learn's C gives way, as it is also under Strength."""
        self.table.setColumnHidden(1, self.table.width() < 5 * text_width("learn's C "))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.rows.running:
            self.rows.clear()

    def _follow(self) -> None:
        subject = self._subject
        for job in (self.rows, self.validation):
            if job.arguments != (subject,):
                job.clear()
        # The fit on show comes first.
        if self.isVisible() and self._workspace.settled:
            self.rows.request(lambda each: accumulate([row] for row in table_rows(each)), subject)
        self._refresh()

    @property
    def _subject(self) -> Experiment:
        """What the table and the folds depend on."""
        return replace(self._workspace.experiment, model=self._workspace.model.at_strength(1.0))

    def _choose(self) -> None:
        experiment, self._choosing = self._workspace.experiment, True
        if self.validation.complete:
            self._take_choice()
        else:
            self.validation.start(lambda _: validate(experiment), self._subject)

    def _take_choice(self) -> None:
        validation = self.validation.latest
        if self._choosing and self.validation.complete and validation and validation.choice:
            self._choosing = False
            self._set_strength(validation.choice)
        self._refresh()

    def _use_row(self, line: int) -> None:
        if line < len(rows := self.rows.latest or []):
            self._set_strength(rows[line].fit.model.strength)

    def _set_strength(self, strength: float, gesture: object = None) -> None:
        self._workspace.set_model(self._workspace.model.at_strength(strength), "", gesture)

    def _refresh(self) -> None:
        model, rows = self._workspace.model, self.rows.latest or []
        theirs = rows[0].scikit.parameter if rows and rows[0].scikit else "C"
        headings = [model.symbol, f"scikit-\nlearn's {theirs}", "training\nerror", "test\nerror"]
        self.table.name_columns([*headings, "support\nvectors"])
        self.table.display([*map(_cells, rows), *[["…"] * 5] * self.rows.running])
        for line, row in enumerate(rows):
            for place in range(5 * (row.fit.model.strength == model.strength and not model.hard)):
                self.table.cell(line, place).setBackground(
                    translucent(self._workspace.theme.highlight, 0.3)
                )
        validation = self.validation.latest
        self.progress.start.setText(f"Choose {model.symbol} by cross-validation")
        running = "It is under way." if self.validation.running else None
        enable(self.progress.start, model.strength_obstacle or running, _CHOOSING)
        self.progress.display((validation.progress if validation else 0) if running else None)
        self._plot(rows, validation)
        failure = self.rows.error_message or self.validation.error_message
        self.note.setText(failure or self._outcome(rows, validation))

    def _plot(self, rows: list[TableRow], validation: CrossValidation | None) -> None:
        model, theme = self._workspace.model, self._workspace.theme
        fits = {_place(row.fit.model.strength): row.fit for row in rows}
        places: Floats = np.array(
            [_place(s) for s in validation.strengths] if validation else [*fits]
        )

        def curve(name: str) -> Floats:
            known = [getattr(fits[p], name) if p in fits else None for p in places.tolist()]
            return np.array([np.nan if error is None else 100 * error for error in known])

        series = [Series("training", curve("training_error"), theme.muted, 1.3)]
        if self._workspace.experiment.held_out:
            series.append(Series("test", curve("test_error"), theme.alert, 1.3))
        if validation:
            error, spread = 100 * validation.error, 100 * validation.spread
            series.insert(
                0, Series("cross-validation ± sd", error, theme.target, 2, (), spread, error)
            )
        self.chart.across.describe(model.symbol, logarithmic=True)
        self.chart.up.describe("error, %")
        self.chart.plot(places, series)
        self.chart.mark(
            None if model.hard else model.strength, validation.choice if validation else None
        )
        self.chart.setVisible(len(places) > 0 or not self.rows.error_message)

    def _outcome(self, rows: list[TableRow], validation: CrossValidation | None) -> str:
        symbol = self._workspace.model.symbol
        if validation and validation.choice and validation.best is not None:
            error = validation.error[validation.best]
            chosen = f"{symbol} = {number(validation.choice)}"
            return f"Cross-validation chose {chosen} (dotted), with {error:.1%} error."
        if validation and not self.validation.running:
            return "Cross-validation was cancelled before it could choose."
        if any(row.fit.status is not Status.OPTIMAL for row in rows):
            return "* These fits stopped short of a proved optimum."
        return f"Click a row, or drag in the chart, to set {symbol}."


def _place(strength: float) -> float:
    return round(math.log10(strength), 9)


def _cells(row: TableRow) -> list[str]:
    fit = row.fit
    return [
        number(fit.model.strength) + ("" if fit.status is Status.OPTIMAL else "*"),
        number(row.scikit.value) if row.scikit else "–",
        f"{fit.training_error:.2%}",
        "–" if fit.test_error is None else f"{fit.test_error:.1%}",
        "–" if fit.support_vectors is None else f"{fit.support_vectors:,}",
    ]
