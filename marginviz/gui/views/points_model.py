"""The points and their numbers, as a table that Qt can show, sort and edit."""

import csv
import io
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from marginviz.data.readers.exported import defused
from marginviz.gui.state.selection import NO_ROWS, indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.points_columns import INFLUENCE_TITLE, Column, columns_of
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.number_field import parse_coordinate
from marginviz.learn.arrays import Indices
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated, number
from marginviz.scene import edits

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_DESCENDING = Qt.SortOrder.DescendingOrder.value

_MOST_IN_ROW_ORDER = 100_000


class PointsModel(QAbstractTableModel):
    refused = Signal(str)
    reordered = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._state = workspace, workspace.state
        self.columns: list[Column] = []
        self._order = NO_ROWS
        self.sorting = 0, Qt.SortOrder.AscendingOrder

    def reload(self) -> None:
        self._state = state = self._workspace.state
        columns = columns_of(state, self._workspace.influence)
        self.sorting = column, direction = self._sorting_among([each.title for each in columns])
        descending = direction == Qt.SortOrder.DescendingOrder
        keys = columns[column].values * (-1.0 if descending else 1.0)
        # Keeping equal values in row order takes several times longer, unless they are in order.
        order = np.argsort(keys, stable=not column or len(keys) <= _MOST_IN_ROW_ORDER)
        same_order = np.array_equal(order, self._order)
        old, new = ([(c.title, c.words) for c in each] for each in (self.columns, columns))
        if len(order) != len(self._order) or old != new:
            self.beginResetModel()
            self.columns, self._order = columns, order
            self.endResetModel()
        elif len(order):
            self.columns, self._order = columns, order
            # The coordinates are left out when they stand, or an open editor would be overwritten.
            places = [k for k, c in enumerate(columns) if not same_order or c.feature is None]
            first = places[1] if same_order else 0
            self.dataChanged.emit(self.index(0, first), self.index(len(order) - 1, places[-1]))
        if not same_order:
            self.reordered.emit()

    def _sorting_among(self, titles: list[str]) -> tuple[int, Qt.SortOrder]:
        """It stays with its column as others come and go. Influence is asked for to sort by."""
        (place, direction), before = self.sorting, [each.title for each in self.columns]
        if titles == before or (not before and 0 < place < len(titles)):
            return self.sorting
        if INFLUENCE_TITLE in titles and INFLUENCE_TITLE not in before:
            return titles.index(INFLUENCE_TITLE), Qt.SortOrder.DescendingOrder
        if place < len(before) and before[place] in titles:
            return titles.index(before[place]), direction
        return 0, Qt.SortOrder.AscendingOrder

    def as_cells(self, lines: Indices) -> str:
        """With their headings and all their digits, for a spreadsheet."""
        rows = [[defused(each.title) for each in self.columns]]
        rows += [[each.cell(point) for each in self.columns] for point in self._order[lines]]
        csv.writer(text := io.StringIO(), csv.excel_tab, lineterminator="\n").writerows(rows)
        return text.getvalue()

    def table_rows(self, lines: Indices) -> Indices:
        """The scene's rows for these lines. None of them while the table lags behind an edit."""
        source = self._state.scene.source
        if not self._workspace.scene.source.keeps_rows_of(source):
            return NO_ROWS
        return source.dataset.rows[self._order[lines]]

    def lines_of(self, rows: Indices) -> Indices:
        """Where these rows of the scene's table are shown."""
        if not len(rows):
            return NO_ROWS
        chosen = np.zeros(len(self._order), dtype=bool)
        chosen[indices_of(rows, self._state.scene.dataset)] = True
        return np.flatnonzero(chosen[self._order])

    def text(self, line: int, column: int) -> str:
        return self.columns[column].text(self._order[line])

    def kind(self, line: int) -> tuple[int, bool]:
        """The point's class, and whether it is held out."""
        point, dataset = self._order[line], self._state.scene.dataset
        return int(dataset.labels[point]), bool(dataset.held_out[point])

    def is_marked(self, line: int) -> bool:
        row = self._state.scene.dataset.rows[self._order[line]]
        selection = self._workspace.selection
        return row in selection.hovered.tolist() or selection.is_selected(row)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._order)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == _Role.InitialSortOrderRole:
            # Most points have no loss, slack or α, and it is the others that are looked for.
            return _DESCENDING if self.columns[section].largest_first else None
        name, explanation = self.columns[section].title, self.columns[section].explanation
        column, direction = self.sorting
        arrow = "▾" if direction == Qt.SortOrder.DescendingOrder else "▴"
        title = arrow + name if section == column else name
        return {int(_Role.DisplayRole): title, int(_Role.ToolTipRole): tip(explanation)}.get(role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        point, column = self._order[index.row()], self.columns[index.column()]
        value, source = float(column.values[point]), self._state.scene.table_source
        if role == _Role.DisplayRole:
            return column.text(point)
        if role == _Role.EditRole:
            return repr(value).removesuffix(".0")
        if role == _Role.ToolTipRole and column.is_class:
            name = isolated(source.class_name(source.dataset.rows[point]))
            return tip(name + ", held out" * bool(source.dataset.held_out[point]))
        if role == _Role.ToolTipRole:
            return tip(column.text(point) if column.words or column.written else number(value, 15))
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FIXED if self.columns[index.column()].feature is None else _EDITABLE

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        scene, rows = self._workspace.scene, self.table_rows(np.array([index.row()]))
        if not len(rows) or (feature := self.columns[index.column()].feature) is None:
            return False
        places = scene.dataset.X[indices_of(rows, scene.dataset)]
        try:
            typed, source = parse_coordinate(str(value)), scene.table_source
            features = source.columns.features(source.table)
            if typed == 1:  # An indicator takes over from the others of its column.
                places[:, [each.column == features[feature].column for each in features]] = 0
            places[:, feature] = typed
            source.columns.check_indicators(source.table, places)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        self._workspace.document.edit(edits.move_points(scene, rows, places), "edit point")
        return True

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.sorting = column, order
        self.reload()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.columns) - 1)


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
