"""The table of points, and the sum that builds w from them."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from marginviz.explain.arithmetic import sum_for_w
from marginviz.gui.plots.glyphs import glyph_icon, marker
from marginviz.gui.state.selection import NO_ROWS
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.points_model import CLASS, HEADERS, ROW, X1, X2, Index, PointsModel
from marginviz.gui.views.view import View
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column
from marginviz.gui.widgets.theme import line_height, resized, styled, translucent
from marginviz.scene import edits

#: Qt is slow on a selection in more pieces than this. The model's tint then shows it alone.
_MOST_RUNS = 1000
_Feature = QStyleOptionViewItem.ViewItemFeature
_TEXT = _Feature.HasDisplay
_TEXT_AND_ICON = _TEXT | _Feature.HasDecoration
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PointsView(View):
    caption = "Double-click a cell to edit it."
    rest_ms = 400  # Painting the cells takes several of the plane's frames.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = PointsModel(workspace)
        self.table = table = QTableView(wordWrap=False)
        table.setAccessibleName("Points")
        table.setMouseTracking(True)
        table.setModel(self.model)
        table.setItemDelegate(PointsDelegate(workspace, self.model))
        styled(self, lambda: table.setFont(resized(QApplication.font(), 0.92)))
        table.setIconSize(QSize(12, 12))
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        styled(self, lambda: table.verticalHeader().setDefaultSectionSize(line_height() + 5))
        header = table.horizontalHeader()
        # With the table's selection, each repaint of the header would ask after every row.
        header.setSelectionModel(QItemSelectionModel(self.model, header))
        header.setMinimumSectionSize(28)
        header.setResizeContentsPrecision(20)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(_RIGHT)
        header.setSortIndicator(ROW, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        # The columns are too narrow for Qt's arrow, so the model puts one in the heading.
        header.setSortIndicatorShown(False)
        self.sum = label("", wrap=True)
        self.sum.setContentsMargins(8, 2, 8, 4)
        self.sum.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(table, self.sum))
        styled(self, self._simplify)
        self._mirroring = False
        table.entered.connect(self._hover)
        table.verticalScrollBar().valueChanged.connect(self._widen_columns)
        table.doubleClicked.connect(self._flip)
        table.selectionModel().selectionChanged.connect(self._select)
        self.model.refused.connect(self.sum.setText)
        self.model.reordered.connect(self._mirror_selection)
        workspace.selection.selection_changed.connect(self._follow_selection)
        workspace.selection.hovered_changed.connect(table.viewport().update)

    def refresh(self) -> None:
        self.model.reload()
        self._mirror_selection()
        self._widen_columns()
        self.table.viewport().update()
        fit = self.workspace.state.fit
        self.sum.setText(sum_for_w(fit) if fit else "")

    def leaveEvent(self, event: QEvent) -> None:
        self.workspace.selection.hover(None)

    def _simplify(self) -> None:
        """A presentation leaves the coordinates to the plane."""
        for place in (X1, X2):
            self.table.setColumnHidden(place, self.workspace.theme.zoom != 1)

    def _widen_columns(self) -> None:
        metrics, model = self.table.fontMetrics(), self.model
        top = self.table.verticalScrollBar().value()
        in_sight = self.table.height() // self.table.verticalHeader().defaultSectionSize()
        lines = range(model.rowCount())[top : top + in_sight]
        for place in range(len(HEADERS)):
            texts = [model.text(line, place) for line in lines]
            typical = ["000", "0.00", "0.00", "−1000", "−0.000", "0.000", "0.000", "0.000"][place]
            width = max(metrics.horizontalAdvance(text) for text in [typical, *texts]) + 9
            self.table.setColumnWidth(place, width)

    def _hover(self, index: QModelIndex) -> None:
        rows = self.model.table_rows(np.array([index.row()]))
        self.workspace.selection.hover(int(rows[0]) if len(rows) else None)

    def _flip(self, index: QModelIndex) -> None:
        if index.column() == CLASS:
            rows = self.model.table_rows(np.array([index.row()]))
            self.workspace.document.edit(edits.flip_points(self.workspace.scene, rows), "flip")

    def _select(self) -> None:
        if not self._mirroring:
            selection = self.table.selectionModel().selection()
            spans = [selection.at(k) for k in range(selection.count())]
            lines = np.concatenate([NO_ROWS, *(np.arange(s.top(), s.bottom() + 1) for s in spans)])
            self._mirroring = True
            self.workspace.selection.select(
                self.model.table_rows(np.flatnonzero(np.bincount(lines)))
            )
            self._mirroring = False

    def _follow_selection(self) -> None:
        if self._mirroring:
            return
        self.invalidate()
        lines = self.model.lines_of(self.workspace.selection.selected) if self.active else NO_ROWS
        if len(lines):
            self.table.scrollTo(self.model.index(int(lines[0]), ROW))

    def _mirror_selection(self) -> None:
        lines, selection = self.model.lines_of(self.workspace.selection.selected), QItemSelection()
        breaks = np.flatnonzero(np.diff(lines) > 1) + 1
        for run in np.split(lines, breaks) if len(lines) and len(breaks) < _MOST_RUNS else []:
            last = self.model.index(int(run[-1]), len(HEADERS) - 1)
            selection.select(self.model.index(int(run[0]), ROW), last)
        self._mirroring = True
        self.table.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self._mirroring = False


class PointsDelegate(QStyledItemDelegate):
    """One call into Python for each cell. Qt's own delegate makes eight, which stalls a drag."""

    def __init__(self, workspace: Workspace, model: PointsModel) -> None:
        super().__init__(model)
        self._workspace, self._model = workspace, model
        styled(self, self._restyle)

    def _restyle(self) -> None:
        theme = self._workspace.theme
        self._tint = QBrush(translucent(theme.highlight, 0.35))
        self._icons = {
            (k, held_out): glyph_icon(marker(theme, k, 11, held_out))
            for k in range(len(theme.classes))
            for held_out in (False, True)
        }

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        line, column = index.row(), index.column()
        option.text, option.displayAlignment = self._model.text(line, column), _RIGHT
        option.features = _TEXT_AND_ICON if column == CLASS else _TEXT
        if column == CLASS:
            option.icon = self._icons[self._model.kind(line)]
        if self._model.is_marked(line):
            option.backgroundBrush = self._tint
