"""Ticking any of a table's columns as features, and any of its classes."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.left_out import describe_gaps, unfit_columns
from marginviz.data.table import Table
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.theme import line_height
from marginviz.gui.widgets.tick_list import Entry, TickList
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted, quoted

#: A label column with more values than this has only its first ones listed.
_MOST_LISTED = 1000
_Button = QDialogButtonBox.StandardButton


class SelectionDialog(QDialog):
    """`choice` is what is ticked, or None while that cannot be fitted."""

    def __init__(self, table: Table, choice: ColumnSelection, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Features and classes")
        self._table, self._before = table, choice
        self.choice: ColumnSelection | None = choice
        self.features = TickList("Features", _columns(table, choice.label), {*choice.columns})
        self.classes = TickList("Classes", _classes(table, choice), choice.classes)
        self.summary, self.problem = label("", wrap=True), label("", "problem", wrap=True)
        for each in (self.summary, self.problem):
            each.setFixedHeight(3 * line_height())  # So that the lists stand still.
            each.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel, self)
        self.buttons.button(_Button.Ok).setText("Use these")
        lists = row(self.features, self.classes, spacing=14)
        lists.setStretch(0, 3)
        lists.setStretch(1, 2)
        layout = column(lists, self.summary, self.problem, self.buttons, spacing=8)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(660, 520 if len(table.columns) > 10 else 400)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        for ticks in (self.features, self.classes):
            ticks.changed.connect(self._review)
        self._review()
        (
            self.features.items if self.features.filter.isHidden() else self.features.filter
        ).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a filter does not close the dialog."""
        filtering = self.features.filter.hasFocus() or self.classes.filter.hasFocus()
        if event.key() == Qt.Key.Key_Escape or not filtering:
            super().keyPressEvent(event)

    def _review(self) -> None:
        before, problem = self._before, ""
        columns = _in_order(self.features.ticked, before.columns)
        classes = _in_order(
            sorted(self.classes.ticked, key=lambda c: c is not None), before.classes
        )
        try:
            self.choice = ColumnSelection(columns, before.label, classes)
            self.summary.setText(_summary(self._table, self.choice))
        except InputError as error:
            self.choice, problem = None, str(error)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.summary.setVisible(not problem)
        self.buttons.button(_Button.Ok).setEnabled(not problem)


def _in_order(ticked: list[Any], before: tuple[Any, ...]) -> tuple[Any, ...]:
    """Axes and signs are not swapped by a list that was left alone."""
    return before if {*ticked} == {*before} else tuple(ticked)


def _columns(table: Table, label_index: int) -> list[Entry]:
    unfit, entries = unfit_columns(table, label_index), []
    for k, each in enumerate(table.columns):
        gaps = np.count_nonzero(~np.isfinite(each.values))
        counts = (len(each.levels), "word"), (int(gaps), "gap")
        note = unfit.get(k) or ", ".join(counted(*count) for count in counts if count[0])
        entries += [Entry(k, each.name, note, optional=k in unfit)] * (k != label_index)
    return entries


def _classes(table: Table, choice: ColumnSelection) -> list[Entry]:
    labels = table.columns[choice.label]
    cells = sorted({*labels.classes[:_MOST_LISTED].tolist(), *choice.named_classes})
    sizes = dict(zip(*np.unique(labels.values, return_counts=True), strict=True))
    entries = [
        Entry(cell, labels.text(cell), counted(sizes.get(cell, 0), "row"), cell not in sizes)
        for cell in cells
    ]
    has_rest = len(cells) > 2 or choice.classes[0] is None
    return entries + [Entry(None, "all the rest", "as one class", optional=True)] * has_rest


def _summary(table: Table, choice: ColumnSelection) -> str:
    """It refuses a choice that is too large, or leaves a class with no points."""
    choice.check_size(table)
    sizes, skipped = choice.class_sizes(table), choice.incomplete_rows(table)
    gaps = describe_gaps(table, choice, skipped)
    if 0 in sizes:
        name = quoted(choice.class_names(table)[sizes.index(0)])
        advice = "Untick that class, or those columns." if gaps else "Untick that class."
        raise InputError(f"No {'complete ' * bool(gaps)}row is left for {name}. {gaps} {advice}")
    features = counted(len(choice.features(table)), "feature")
    words = any(table.columns[k].levels for k in choice.columns)
    lines = [
        f"{counted(sum(sizes), 'point')}, {features} and {len(sizes)} classes."
        + " Words become features of 0 or 1." * words,
        f"{counted(len(skipped), 'incomplete row')} left out. {gaps}" * bool(gaps),
    ]
    return "\n".join(lines)
