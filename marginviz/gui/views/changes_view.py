"""What differs from the table as it was opened, and a way to take each change back."""

from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from marginviz.explain.changes import describe_change, summarise_changes
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import enable, label, tip
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.theme import line_height, styled
from marginviz.learn.arrays import Indices
from marginviz.learn.errors import InputError
from marginviz.scene import edits
from marginviz.scene.changes import Changes
from marginviz.scene.source import TableSource

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_HEADINGS = "row", "change"
_ONE = "Undo the changes that are selected in the list. All other edits stay."
_ALL = "Return to the rows as they were opened. The model and the pins stay."


class ChangesModel(QAbstractTableModel):
    """A change is put in words only when it comes into sight: there can be a million."""

    def __init__(self, source: TableSource, parent: View) -> None:
        super().__init__(parent)
        self.set_source(source)

    def set_source(self, source: TableSource) -> None:
        self.beginResetModel()
        self.source, self._count = source, len(source.changes)
        self._cells = lru_cache(maxsize=256)(self._described)
        self.endResetModel()

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return len(_HEADINGS)

    def headerData(self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        is_heading = side == Qt.Orientation.Horizontal and role == _Role.DisplayRole
        return _HEADINGS[section] if is_heading else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.ToolTipRole:
            return tip(": ".join(self._cells(index.row())))
        return self._cells(index.row())[index.column()] if role == _Role.DisplayRole else None

    def _described(self, line: int) -> tuple[str, str]:
        text = describe_change(self.source, self.source.changes[line])
        what = f"{'test row ' * text.is_test_row}{text.kind}: {text.detail}"
        return text.row.removeprefix("row "), what


class ChangesView(View):
    caption = "Select a change to find it, or to take it back."
    rest_ms = 400

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = ChangesModel(workspace.scene.table_source, self)
        self.table = table = QTableView(showGrid=False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName("Changes")
        table.setModel(self.model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setAlternatingRowColors(True)
        table.verticalHeader().hide()
        styled(self, lambda: table.verticalHeader().setDefaultSectionSize(2 * line_height() + 6))
        header = table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(20)
        self.summary = label("", wrap=True)
        self.take_back = button("Take back", _ONE, lambda: self._take_back(self._selected_lines))
        self.take_all_back = button(
            "Take all back", _ALL, lambda: self._take_back(np.arange(self.model.rowCount()))
        )
        layout = column(self.summary, table, row(self.take_back, self.take_all_back, None))
        layout.setContentsMargins(8, 4, 8, 6)
        self.setLayout(layout)
        table.selectionModel().selectionChanged.connect(self._follow_selection)
        workspace.throttle.scene_changed.connect(self.invalidate)

    @property
    def footnote(self) -> str:
        return self.summary.text()

    def refresh(self) -> None:
        source = self.workspace.scene.table_source
        if source is not self.model.source:
            self.model.set_source(source)
        self.summary.setText(summarise_changes(source))
        self.table.resizeColumnToContents(0)
        self.table.setColumnWidth(0, min(self.table.columnWidth(0), 7 * line_height()))
        self._enable_buttons()

    @property
    def _changes(self) -> Changes:
        return self.model.source.changes

    @property
    def _selected_lines(self) -> Indices:
        selection = self.table.selectionModel().selection()
        spans = (selection.at(k) for k in range(selection.count()))
        lines = [np.arange(span.top(), span.bottom() + 1) for span in spans]
        return np.unique(np.concatenate([np.empty(0, np.intp), *lines]))

    def _follow_selection(self) -> None:
        self._enable_buttons()
        rows = self.workspace.scene.table_source.table.find(
            np.unique(self._changes.listed[0][self._selected_lines])
        )
        self.workspace.selection.select(rows[rows >= 0])

    def _enable_buttons(self) -> None:
        nothing = None if self.model.rowCount() else "No row has been changed."
        unselected = None if len(self._selected_lines) else "Select a change in the list first."
        enable(self.take_back, nothing or unselected, _ONE)
        enable(self.take_all_back, nothing, _ALL)

    def _take_back(self, lines: Indices) -> None:
        """The list may be a moment behind the scene, in which case it only catches up."""
        scene = self.workspace.scene
        try:
            if scene.source is self.model.source:
                self.workspace.document.edit(edits.take_back(scene, lines), "take back")
        except InputError as refusal:
            self.summary.setText(str(refusal))
        else:
            self.refresh()
