"""Typing a sentence: its vector, each word's contribution, and the verdict."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from marginviz.explain.term_weights import ScoreBreakdown, TermWeights
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import ShrinkToFitLabel, describe, label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.theme import line_height, styled, translucent
from marginviz.learn.prose import isolated, number

_MOST_COLUMNS, _MOST_UNKNOWN = 40, 6
_EXAMPLE = "A slow start, but I loved the wonderful ending."


class SentencePanel(QWidget):
    #: The sentence's `ScoreBreakdown`, or None if there is none.
    scored = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._weights: TermWeights | None = None
        self.sentence = QLineEdit(
            _EXAMPLE, placeholderText="Type a sentence, and see how it is judged"
        )
        self.sentence.setMaxLength(2000)
        describe(
            self.sentence, "Your sentence", "Its score is the sum of x·w over its words, plus b."
        )
        self.verdict, self.vector = label("", "title", wrap=True), ShrinkToFitLabel("note")
        self.table = table = QTableWidget(3, 0)
        table.setAccessibleName("Each word's contribution")
        table.setVerticalHeaderLabels(["x", "w", "x·w"])
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        table.setTabKeyNavigation(False)
        table.verticalHeader().setMinimumSectionSize(1)
        styled(self, self._size_table)
        heading = label("Try it", "heading")
        self.setLayout(
            column(
                row(heading, self.sentence, spacing=8), self.verdict, self.vector, table, spacing=2
            )
        )
        self.sentence.textChanged.connect(self._refresh)

    def display(self, weights: TermWeights | None) -> None:
        self._weights = weights
        self._refresh()

    def _size_table(self) -> None:
        line, table = line_height() + 4, self.table
        table.verticalHeader().setDefaultSectionSize(line)
        table.setFixedHeight(4 * line + 6 + table.horizontalScrollBar().sizeHint().height())

    def _refresh(self) -> None:
        weights, text = self._weights, self.sentence.text().strip()
        judgement = weights.judge(text) if weights and text else None
        self.verdict.setText(judgement.verdict if judgement else "")
        self.vector.setText(_about_vector(judgement) if judgement else "")
        self._fill(_columns(judgement) if judgement else [])
        self.scored.emit(judgement)

    def _fill(self, columns: list[tuple[str, str, str, float]]) -> None:
        self.table.setColumnCount(len(columns))
        self.table.setHorizontalHeaderLabels([name for name, *_ in columns])
        self.table.verticalHeader().setVisible(bool(columns))
        largest = max((abs(column[3]) for column in columns), default=0.0) or 1.0
        for place, (_, value, weight, contribution) in enumerate(columns):
            for line, text in enumerate((value, weight, number(contribution))):
                item = QTableWidgetItem(text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.table.setItem(line, place, item)
            colour = self._workspace.theme.of_score(contribution)
            item.setBackground(translucent(colour, 0.45 * abs(contribution) / largest))
        self.table.resizeColumnsToContents()


def _columns(judgement: ScoreBreakdown) -> list[tuple[str, str, str, float]]:
    """A name, x, w and x·w. Of a long vector, the weakest entries share one column."""
    many = len(judgement.entries) > _MOST_COLUMNS
    entries = judgement.strongest if many else list(judgement.entries)
    shown, rest = entries[:_MOST_COLUMNS], entries[_MOST_COLUMNS:]
    columns = [(e.term, number(e.value), number(e.weight), e.contribution) for e in shown]
    if rest:
        columns.append((f"{len(rest):,} more", "", "", sum(entry.contribution for entry in rest)))
    return [*columns, ("+ b", "", "", judgement.bias), ("= f", "", "", judgement.score)]


def _about_vector(judgement: ScoreBreakdown) -> str:
    unknown = [isolated(word) for word in judgement.unknown]
    listed = ", ".join(unknown[:_MOST_UNKNOWN]) + (", …" if len(unknown) > _MOST_UNKNOWN else "")
    return f"x: {judgement.vector}." + (f" Not in the dictionary: {listed}." if unknown else "")
