"""Choosing a table's features, its label column and its classes."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from marginviz.data.column_lookup import carried_choice, listing
from marginviz.data.column_selection import MOST_CLASSES, ColumnSelection
from marginviz.data.guess import guess_axes
from marginviz.data.left_out import all_features, classes_with_points, describe_unfit
from marginviz.data.table import Table
from marginviz.gui.panels.selection_dialog import SelectionDialog
from marginviz.gui.widgets.controls import ComboBox, Option, button, link
from marginviz.gui.widgets.labels import describe, label
from marginviz.gui.widgets.layouts import column
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted

#: A column with more distinct values than this is not offered as the label.
_MOST_VALUES = 100
#: The entry of a list that opens the dialog.
_MORE = "more"


class ColumnSelector(QWidget):
    """Two features or two classes have a list each. More give way to a button that counts them."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Table, ColumnSelection] | None = None
        self._last_plane: tuple[list[str], ColumnSelection] | None = None
        self.across = ComboBox("Horizontal axis", "The column along the horizontal axis, x₁.")
        self.up = ComboBox("Vertical axis", "The column along the vertical axis, x₂.")
        self.label_column = ComboBox("Label column", "The column that holds the classes.")
        self.negative = ComboBox("Negative class", "The class with y = −1, drawn as circles.")
        self.positive = ComboBox("Positive class", "The class with y = +1, drawn as triangles.")
        self.features = button("Features", "Tick the features.", self._tick)
        self.classes = button("Classes", "Tick the classes.", self._tick)
        self.widen, self.narrow = link("", "", self._widen), link("", "", self._narrow)
        self._captions: dict[QWidget, QWidget] = {}
        self._lay_out()
        self.across.chosen.connect(lambda value: self._pick("columns", 0, value))
        self.up.chosen.connect(lambda value: self._pick("columns", 1, value))
        self.negative.chosen.connect(lambda value: self._pick("classes", 0, value))
        self.positive.chosen.connect(lambda value: self._pick("classes", 1, value))
        self.label_column.chosen.connect(self._pick_label)

    def remember(self, table: Table, choice: ColumnSelection) -> None:
        """If this has two axes and two classes, the way back from more leads to it."""
        if choice.has_axes(table) and len(choice.classes) == 2:
            self._last_plane = [each.name for each in table.columns], choice

    def display(self, table: Table, choice: ColumnSelection, *, with_axes: bool = True) -> None:
        self._shown = table, choice
        self.remember(table, choice)
        labels = _labels(table, choice)
        self.label_column.set_options(labels)
        self.label_column.display(choice.label)
        planar, binary = choice.has_axes(table), len(choice.classes) == 2
        self._show_features(table, choice)
        self._show_classes(table, choice)
        self._show_links(table, choice)
        visible: dict[QWidget, bool] = {
            **dict.fromkeys([self.across, self.up], planar and with_axes),
            **dict.fromkeys([self.negative, self.positive], binary),
            self.features: not planar,
            self.classes: not binary,
            self.label_column: len(labels) > 1,
        }
        for control, shown in visible.items():
            control.setVisible(shown)
            self._captions.get(control, control).setVisible(shown)

    def follow(self, table: Table) -> None:
        """Take in edits to the rows, without the cost of looking over every column again."""
        assert self._shown
        self._shown = table, self._shown[1]

    def _lay_out(self) -> None:
        grid = QGridLayout()
        grid.setSpacing(4)
        grid.setColumnStretch(1, 1)
        controls: list[tuple[str, QWidget]] = [
            *[("x₁", self.across), ("x₂", self.up), ("", self.features)],
            *[("y", self.label_column), ("−1", self.negative), ("+1", self.positive)],
            ("", self.classes),
        ]
        for line, (caption, control) in enumerate(controls):
            if caption:
                self._captions[control] = label(caption, "note")
                grid.addWidget(self._captions[control], line, 0)
                grid.addWidget(control, line, 1)
            else:
                grid.addWidget(control, line, 0, 1, 2)
        self.setLayout(column(grid, self.widen, self.narrow, spacing=2))

    def _show_features(self, table: Table, choice: ColumnSelection) -> None:
        if not choice.has_axes(table):
            names = [*choice.feature_names(table)]
            self.features.setText(f"{counted(len(names), 'feature')}…")
            describe(self.features, "Features", f"{listing(names, 12)}. Click to tick others.")
            return
        axes: list[Option] = [
            (k, table.columns[k].name, "")
            for k in table.numeric
            if k not in (choice.label, choice.weight)
        ]
        if len(table.columns) - (choice.weight is not None) > 3:
            more = _MORE, "More features…", "Tick any columns, of numbers or of words."
            axes.insert(len(axes) if len(axes) < self.across.maxVisibleItems() else 0, more)
        for box, index in zip((self.across, self.up), choice.columns, strict=True):
            box.set_options(axes)
            box.display(index)

    def _show_classes(self, table: Table, choice: ColumnSelection) -> None:
        if len(choice.classes) > 2:
            names = [*choice.class_names(table)]
            self.classes.setText(f"{len(names)} classes…")
            describe(self.classes, "Classes", f"{listing(names)}. Click to tick others.")
            return
        labels, (negative, positive) = table.columns[choice.label], choice.classes
        cells = sorted({*labels.classes[:_MOST_VALUES].tolist(), *choice.named_classes})
        classes: list[Option] = [(cell, labels.text(cell), "") for cell in cells]
        rest = [(None, "all the rest", "")] * (len(cells) > 2 or negative is None)
        more = [(_MORE, "More classes…", "Tick any of the classes.")] * (len(cells) > 2)
        self.negative.set_options([*classes, *rest, *more])
        self.negative.display(negative)
        self.positive.set_options([*classes, *more])
        self.positive.display(positive)

    def _show_links(self, table: Table, choice: ColumnSelection) -> None:
        columns, classes = _widest(table, choice)
        count = len(replace(choice, columns=columns).features(table))
        gains = [counted(count, "feature")] * (columns != choice.columns)
        gains += [f"{len(classes):,} classes"] * (classes != choice.classes)
        self.widen.setText(f"All {', '.join(gains)}")
        unfit = describe_unfit(table, choice.label) if len(columns) + 1 < len(table.columns) else ""
        describe(self.widen, self.widen.text(), f"Fit the whole table. {unfit}".strip())
        self.widen.setVisible(bool(gains))
        plane = self._plane()
        cuts = ["2 features"] * (plane.columns != choice.columns)
        cuts += ["2 classes"] * (plane.classes != choice.classes)
        self.narrow.setText(f"Only {', '.join(cuts)}")
        describe(self.narrow, self.narrow.text(), "Fit a part that one line on the plane can show.")
        self.narrow.setVisible(bool(cuts))

    def _plane(self) -> ColumnSelection:
        """The choice, cut down as far as it can be to two axes and two classes."""
        assert self._shown
        table, choice = self._shown
        plane = replace(choice, classes=choice.classes[:2])
        if not choice.has_axes(table):
            with suppress(InputError):
                plane = replace(plane, columns=guess_axes(table, choice.label))
        names, last = self._last_plane or ([], choice)
        if names == [each.name for each in table.columns] and last.label == choice.label:
            if (
                not choice.has_axes(table)
                and last.has_axes(table)
                and choice.weight not in last.columns
            ):
                plane = replace(plane, columns=last.columns)
            if {*last.classes} <= {*choice.classes} and len(choice.classes) > 2:
                plane = replace(plane, classes=last.classes)
        return plane

    def _narrow(self) -> None:
        self.chosen.emit(self._plane())

    def _widen(self) -> None:
        assert self._shown
        table, choice = self._shown
        columns, classes = _widest(table, choice)
        try:
            widest = replace(choice, columns=columns, classes=classes)
            widest.check_size(table)
        except InputError:
            self._tick(everything=True)  # The dialog names the limit, and the user can untick.
        else:
            self.chosen.emit(widest)

    def _tick(self, *, everything: bool = False) -> None:
        assert self._shown
        table, choice = self._shown
        dialog = SelectionDialog(table, choice, self)
        if everything:
            dialog.features.all.click()
            dialog.classes.all.click()
        if dialog.exec() and (ticked := dialog.choice):
            now = self._shown[0]  # A preview may have read the rest of its file meanwhile.
            if ticked := ticked if now is table else carried_choice(table, ticked, now):
                self.chosen.emit(ticked)
        dialog.deleteLater()

    def _pick(self, field: str, place: int, value: Any) -> None:
        """Choosing what the other of the pair already has swaps the two."""
        assert self._shown
        table, choice = self._shown
        if value == _MORE:
            self._show_features(table, choice)
            self._show_classes(table, choice)
            self._tick()
            return
        pair = [*getattr(choice, field)]
        if value == pair[1 - place]:
            pair.reverse()
        pair[place] = value
        if pair[1] is None:
            pair[1] = next(v for v in table.columns[choice.label].classes if v != value)
        changes: dict[str, Any] = {field: tuple(pair)}
        self.chosen.emit(replace(choice, **changes))

    def _pick_label(self, index: int) -> None:
        """Of several classes, the new column's are all taken, if they can be."""
        assert self._shown
        table, choice = self._shown
        if index != choice.label:
            cells = table.columns[index].classes.tolist()
            several = len(choice.classes) > 2 and len(cells) <= MOST_CLASSES
            columns = tuple(k for k in choice.columns if k != index)
            classes = (*(cells if several else cells[:2]),)
            self.chosen.emit(ColumnSelection(columns, index, classes, choice.weight))


def _widest(
    table: Table, choice: ColumnSelection
) -> tuple[tuple[int, ...], tuple[float | None, ...]]:
    """All the columns and all the classes. Either is the choice's own where it lacks none."""
    columns = tuple(k for k in all_features(table, choice.label) if k != choice.weight)
    columns = choice.columns if {*columns} <= {*choice.columns} else columns
    classes = classes_with_points(table, columns, choice.label)
    gains = len(classes) > 2 and not {*classes} <= {*choice.classes}
    return columns, classes if gains else choice.classes


def _labels(table: Table, choice: ColumnSelection) -> list[Option]:
    """A feature can become the label, unless it is one of only two."""
    kept = (*(choice.columns if len(choice.columns) <= 2 else ()), choice.weight)
    return [
        (k, each.name, "")
        for k, each in enumerate(table.columns)
        if k == choice.label or (k not in kept and _can_label(table, k))
    ]


def _can_label(table: Table, index: int) -> bool:
    column = table.columns[index]
    most = 10 if column.is_numeric else _MOST_VALUES
    # A glance at the top rules out most measurements without sorting them all.
    if column.is_numeric and len({v for v in column.values[:200].tolist() if v == v}) > most:
        return False
    return 2 <= len(column.classes) <= most
