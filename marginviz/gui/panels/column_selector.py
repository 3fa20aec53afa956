"""Choosing a table's two axes, its label column and two classes."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Table
from marginviz.gui.widgets.controls import ComboBox, Option
from marginviz.gui.widgets.labels import label

#: A column with more distinct values than this is not offered as the label.
_MOST_CLASSES = 100


class ColumnSelector(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Table, ColumnSelection] | None = None
        self.across = ComboBox("Horizontal axis", "The column along the horizontal axis, x₁.")
        self.up = ComboBox("Vertical axis", "The column along the vertical axis, x₂.")
        self.label_column = ComboBox("Label column", "The column that holds the classes.")
        self.negative = ComboBox("Negative class", "The class with y = −1, drawn as circles.")
        self.positive = ComboBox("Positive class", "The class with y = +1, drawn as triangles.")
        self._label_caption = label("y", "note")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for line, (caption, box) in enumerate(
            [
                (label("x₁", "note"), self.across),
                (label("x₂", "note"), self.up),
                (self._label_caption, self.label_column),
                (label("−1", "note"), self.negative),
                (label("+1", "note"), self.positive),
            ]
        ):
            grid.addWidget(caption, line, 0)
            grid.addWidget(box, line, 1)
        self.across.chosen.connect(lambda value: self._pick("x", "y", value))
        self.up.chosen.connect(lambda value: self._pick("y", "x", value))
        self.negative.chosen.connect(lambda value: self._pick("negative", "positive", value))
        self.positive.chosen.connect(lambda value: self._pick("positive", "negative", value))
        self.label_column.chosen.connect(self._pick_label)

    def display(self, table: Table, choice: ColumnSelection) -> None:
        self._shown = table, choice
        columns = table.columns
        (x, y), (negative, positive) = (choice.columns * 2)[:2], choice.classes[:2]
        assert positive is not None
        axes = [(k, columns[k].name, "") for k in table.numeric if k != choice.label]
        labels: list[Option] = [
            (k, column.name, "")
            for k, column in enumerate(columns)
            if k == choice.label or (k not in (x, y) and _can_label(table, k))
        ]
        values = {*columns[choice.label].classes[:_MOST_CLASSES].tolist(), positive}
        values |= {negative} - {None}
        classes: list[Option] = [(v, columns[choice.label].text(v), "") for v in sorted(values)]
        rest = [(None, "all the rest", "")] if len(values) > 2 or negative is None else []
        for box, options, value in (
            (self.across, axes, x),
            (self.up, axes, y),
            (self.label_column, labels, choice.label),
            (self.negative, classes + rest, negative),
            (self.positive, classes, positive),
        ):
            box.set_options(options)
            box.display(value)
        for widget in (self._label_caption, self.label_column):
            widget.setVisible(len(labels) > 1)

    def _pick(self, field: str, partner: str, value: float | None) -> None:
        """Choosing what the partner already has swaps the two."""
        assert self._shown
        table, choice = self._shown
        changes: dict[str, Any] = dict(zip(("x", "y"), choice.columns, strict=False))
        changes |= zip(("negative", "positive"), choice.classes, strict=False)
        if value == changes[partner]:
            changes[partner] = changes[field]
        changes[field] = value
        if changes["positive"] is None:
            changes["positive"] = next(v for v in table.columns[choice.label].classes if v != value)
        self.chosen.emit(ColumnSelection.of_plane(label=choice.label, **changes))

    def _pick_label(self, index: int) -> None:
        assert self._shown
        table, choice = self._shown
        if index != choice.label:
            negative, positive = table.columns[index].classes[:2].tolist()
            self.chosen.emit(replace(choice, label=index, classes=(negative, positive)))


def _can_label(table: Table, index: int) -> bool:
    column = table.columns[index]
    most = 10 if column.is_numeric else _MOST_CLASSES
    # A glance at the top rules out most measurements without sorting them all.
    if column.is_numeric and len({v for v in column.values[:200].tolist() if v == v}) > most:
        return False
    return 2 <= len(column.classes) <= most
