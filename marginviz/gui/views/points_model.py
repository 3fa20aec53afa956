"""The points and their numbers, as a table that Qt can show, sort and edit."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from marginviz.gui.plots.scatter import SIGNS
from marginviz.gui.state.selection import NO_ROWS, indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.number_field import parse_coordinate
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated, number
from marginviz.scene import edits

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_DESCENDING = Qt.SortOrder.DescendingOrder.value

HEADERS = {
    "#": "The point's number: its row in the table, from 1.",
    "x₁": "Double-click to type another value.",
    "x₂": "Double-click to type another value.",
    "y": "The class. Double-click to flip it.",
    "m": "y·f(x): positive on the right side, and 1 on the margin line.",
    "loss": "What this point costs, before any weighting by C.",
    "slack": "ξ = max(0, 1 − m).",
    "α": "For ℓ₂ hinge, the α of w = Σαyx. Otherwise the point's pull, |loss′(m)|.",
}
ROW, X1, X2, CLASS, M = range(5)
_DIGITS, _MOST_DIGITS = 3, 12
_MOST_IN_ROW_ORDER = 100_000


class PointsModel(QAbstractTableModel):
    refused = Signal(str)
    reordered = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._state = workspace, workspace.state
        self._columns: list[Floats] = []
        self._order = NO_ROWS
        self._digits: dict[int, int] = {}
        self._sorting = ROW, Qt.SortOrder.AscendingOrder

    def reload(self) -> None:
        self._state = state = self._workspace.state
        points = state.scene.dataset
        numbers = list(state.figures.values()) or [np.full(len(points), np.nan)] * 4
        rows, labels = points.rows.astype(float) + 1, points.labels.astype(float)
        columns: list[Floats] = [rows, *points.X.T[:2], labels, *numbers]
        self._digits = {place: _digits_for(columns[place]) for place in (X1, X2)}
        column, direction = self._sorting
        descending = direction == Qt.SortOrder.DescendingOrder
        keys = -columns[column] if descending else columns[column]
        # Keeping equal values in row order takes several times longer, unless they are in order.
        order = np.argsort(keys, stable=column == ROW or len(keys) <= _MOST_IN_ROW_ORDER)
        same_order = np.array_equal(order, self._order)
        if len(order) != len(self._order):
            self.beginResetModel()
            self._columns, self._order = columns, order
            self.endResetModel()
        elif len(order):
            self._columns, self._order = columns, order
            # The coordinates are left out when they stand, or an open editor would be overwritten.
            first = CLASS if same_order else ROW
            self.dataChanged.emit(
                self.index(0, first), self.index(len(order) - 1, len(HEADERS) - 1)
            )
        if not same_order:
            self.reordered.emit()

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
        value = float(self._columns[column][self._order[line]])
        if column in (ROW, CLASS):
            return f"{value:.0f}" if column == ROW else SIGNS[int(value)]
        return number(value, self._digits.get(column, _DIGITS))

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
        return 0 if parent.isValid() else len(HEADERS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.InitialSortOrderRole:
            # Most points have no loss, slack or α, and it is the others that are looked for.
            return _DESCENDING if section > M else None
        name = list(HEADERS)[section]
        column, direction = self._sorting
        arrow = "▾" if direction == Qt.SortOrder.DescendingOrder else "▴"
        title = arrow + name if section == column else name
        return {int(_Role.DisplayRole): title, int(_Role.ToolTipRole): tip(HEADERS[name])}.get(role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        point, column = self._order[index.row()], index.column()
        value, source = float(self._columns[column][point]), self._state.scene.table_source
        if role == _Role.DisplayRole:
            return self.text(index.row(), column)
        if role == _Role.EditRole:
            return repr(value).removesuffix(".0")
        if role == _Role.ToolTipRole:
            name = isolated(source.class_name(source.dataset.rows[point]))
            name += ", held out" if source.dataset.held_out[point] else ""
            return tip(name if column == CLASS else number(value, 15))
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() in (X1, X2) else _FIXED

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        scene, rows = self._workspace.scene, self.table_rows(np.array([index.row()]))
        if not len(rows):
            return False
        places = scene.dataset.X[indices_of(rows, scene.dataset)]
        try:
            places[:, index.column() - X1] = parse_coordinate(str(value))
        except InputError as error:
            self.refused.emit(str(error))
            return False
        self._workspace.document.edit(edits.move_points(scene, rows, places), "edit point")
        return True

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(HEADERS) - 1)
        self.reload()


def _digits_for(values: Floats) -> int:
    """More for values that lie close together far from 0. A cell's tooltip has them all."""
    spread = float(np.ptp(values)) if len(values) else 0.0
    if not spread:
        return _DIGITS
    shared = int(np.log10(max(1.0, max(values.max(), -values.min()) / spread)))
    return min(_DIGITS + shared, _MOST_DIGITS)


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
