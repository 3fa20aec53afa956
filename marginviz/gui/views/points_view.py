"""The table of points, and the sum that builds w from them."""

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QBrush, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from marginviz.explain.arithmetic import sum_for_w
from marginviz.gui.plane.graph_paper import GRAPH_PAPER, set_graph_paper
from marginviz.gui.plots.glyphs import glyph_icon, marker
from marginviz.gui.state.selection import NO_ROWS
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.influence_bar import INFLUENCE_SWITCH, InfluenceBar
from marginviz.gui.views.point_entry import PointEntry
from marginviz.gui.views.points_columns import about_the_whole
from marginviz.gui.views.points_model import Index, PointsModel
from marginviz.gui.views.view import View, problem_name
from marginviz.gui.widgets.labels import describe, label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import line_height, resized, styled, translucent
from marginviz.learn.prose import counted
from marginviz.scene import edits

#: Qt is slow on a selection in more pieces than this. The model's tint then shows it alone.
_MOST_RUNS = 1000
#: A column is no wider than this for the sake of a name, which is then cut short.
_LONGEST_NAME = "mean concave points"
_MOST_COPIED = 200_000
_PADDING, _ICON = 9, 18
_Feature = QStyleOptionViewItem.ViewItemFeature
_TEXT = _Feature.HasDisplay
_TEXT_AND_ICON = _TEXT | _Feature.HasDecoration
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Table(QTableView):
    """Qt's own copies only the current cell."""

    copy_requested = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            super().keyPressEvent(event)


class PointsView(View):
    caption = "Double-click a cell to edit it."
    rest_ms = 400  # Painting the cells takes several of the plane's frames.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = PointsModel(workspace)
        self.table = table = _Table(wordWrap=False)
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
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setHighlightSections(False)
        header.setDefaultAlignment(_RIGHT)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        # The columns are too narrow for Qt's arrow, so the model puts one in the heading.
        header.setSortIndicatorShown(False)
        self.sum = label("", wrap=True)
        self.sum.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.entry, self.influence_bar = PointEntry(workspace), InfluenceBar(workspace)
        self.influence, self.graph_paper = QCheckBox("Influence"), QCheckBox("Graph paper")
        self._lay_out()
        self._widths: list[int] = []
        styled(self, self._lay_out_columns)
        self._mirroring = False
        table.entered.connect(self._hover)
        table.verticalScrollBar().valueChanged.connect(self._widen_columns)
        table.horizontalScrollBar().valueChanged.connect(self._widen_columns)
        self.model.modelReset.connect(self._lay_out_columns)
        table.doubleClicked.connect(self._flip)
        table.selectionModel().selectionChanged.connect(self._select)
        self.model.refused.connect(self._say)
        self.model.reordered.connect(self._mirror_selection)
        self.entry.refused.connect(self._say)
        table.copy_requested.connect(self._copy)
        workspace.influence.changed.connect(self.invalidate)
        workspace.document.display_changed.connect(self._follow_switches)
        workspace.selection.selection_changed.connect(self._follow_selection)
        workspace.selection.hovered_changed.connect(table.viewport().update)

    @property
    def footnote(self) -> str:
        return self.influence_bar.summary.text() * self.workspace.influence.is_on

    def refresh(self) -> None:
        self.model.reload()
        with QSignalBlocker(header := self.table.horizontalHeader()):
            header.setSortIndicator(*self.model.sorting)
        self.entry.refresh()
        self.influence_bar.refresh()
        self._show_switches()
        self._mirror_selection()
        self._widen_columns()
        self.table.viewport().update()
        state = self.workspace.state
        text = sum_for_w(state.part) if state.part else about_the_whole(state) * bool(state.shown)
        text = ": ".join(filter(None, (problem_name(state.scene), text)))
        self._say("" if self.workspace.influence.is_on else text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._widen_columns()

    def leaveEvent(self, event: QEvent) -> None:
        self.workspace.selection.hover(None)

    def _lay_out(self) -> None:
        workspace = self.workspace
        describe(self.influence, "Influence", f"{INFLUENCE_SWITCH} Key: I")
        describe(self.graph_paper, "Graph paper", f"{GRAPH_PAPER} Key: Shift+G")
        self.influence.clicked.connect(lambda on: workspace.document.set_overlay("influence", on))
        self.graph_paper.clicked.connect(lambda on: set_graph_paper(workspace, on))
        self._switches = boxed(switches := row(self.influence, self.graph_paper, None, spacing=12))
        switches.setContentsMargins(8, 2, 8, 0)
        below = column(self.entry, self.influence_bar, self.sum, spacing=3)
        below.setContentsMargins(8, 0, 8, 4)
        self.setLayout(column(self._switches, self.table, below, spacing=3))

    def _show_switches(self) -> None:
        self._switches.setVisible(self.workspace.theme.zoom == 1)
        self.influence.setChecked(self.workspace.influence.is_on)
        self.graph_paper.setChecked("graph-paper" in self.workspace.scene.display.overlays)

    def _follow_switches(self) -> None:
        self._show_switches()
        if self.workspace.influence.is_on == self.influence_bar.isHidden():
            self.invalidate()

    def _say(self, text: str) -> None:
        self.sum.setText(text)
        self.sum.setVisible(bool(text))

    def _copy(self) -> None:
        lines = self.model.lines_of(self.workspace.selection.selected)
        if len(lines) * len(self.model.columns) > _MOST_COPIED:
            self._say("That is too many cells to copy. Export the results as CSV instead.")
        elif len(lines):
            QApplication.clipboard().setText(self.model.as_cells(lines))
            self._say(f"Copied {counted(len(lines), 'row')}, with the headings.")

    def _lay_out_columns(self) -> None:
        """A presentation leaves two coordinates to the plane."""
        width, workspace = self.table.fontMetrics().horizontalAdvance, self.workspace
        hides = workspace.theme.zoom != 1 and workspace.state.scene.is_planar
        self._widths = []
        for place, each in enumerate(self.model.columns):
            widest = max(map(width, (each.typical, *each.words)))
            self._widths.append(
                min(widest, width(_LONGEST_NAME)) + _PADDING + _ICON * each.is_class
            )
            self.table.setColumnWidth(place, self._widths[place])
            self.table.setColumnHidden(place, hides and each.feature is not None)

    def _widen_columns(self) -> None:
        """For the numbers in sight."""
        table, model, width = self.table, self.model, self.table.fontMetrics().horizontalAdvance
        top = table.verticalScrollBar().value()
        in_sight = table.height() // table.verticalHeader().defaultSectionSize()
        lines, room = range(model.rowCount())[top : top + in_sight], self.width()
        # A reset moves the scroll bars before the new columns have their widths.
        for place in range(max(table.columnAt(0), 0), min(len(self._widths), len(model.columns))):
            if room < 0:
                break
            if not model.columns[place].words:
                needed = (width(model.text(line, place)) + _PADDING for line in lines)
                table.setColumnWidth(place, max([self._widths[place], *needed]))
            room -= table.columnWidth(place)

    def _hover(self, index: QModelIndex) -> None:
        rows = self.model.table_rows(np.array([index.row()]))
        self.workspace.selection.hover(int(rows[0]) if len(rows) else None)

    def _flip(self, index: QModelIndex) -> None:
        if self.model.columns[index.column()].is_class:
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
            self.table.scrollTo(self.model.index(int(lines[0]), max(self.table.columnAt(0), 0)))

    def _mirror_selection(self) -> None:
        lines, selection = self.model.lines_of(self.workspace.selection.selected), QItemSelection()
        breaks = np.flatnonzero(np.diff(lines) > 1) + 1
        for run in np.split(lines, breaks) if len(lines) and len(breaks) < _MOST_RUNS else []:
            last = self.model.index(int(run[-1]), self.model.columnCount() - 1)
            selection.select(self.model.index(int(run[0]), 0), last)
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
        option.features = _TEXT
        if self._model.columns[column].is_class:
            option.features = _TEXT_AND_ICON
            option.icon = self._icons[self._model.kind(line)]
        if self._model.is_marked(line):
            option.backgroundBrush = self._tint
