"""The preview of a table: its first rows, the guessed columns and classes, and the points."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTableWidget, QTableWidgetItem, QWidget

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.guess import describe_skipped
from marginviz.data.table import Table
from marginviz.gui.panels.choice_picker import ChoicePicker
from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.plot_area import PlotArea, fitted_view
from marginviz.gui.plots.scatter import Scatter, class_entries
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.io.points_csv import source_of
from marginviz.learn.prose import counted, isolated, quoted
from marginviz.scene.scene import Scene
from marginviz.scene.source import TableSource

_ROWS_SHOWN, _COLUMNS_SHOWN = 30, 60
_Button = QDialogButtonBox.StandardButton


class TablePreview(QDialog):
    """`sample` is what the user has chosen."""

    def __init__(self, table: Table, guess: ColumnSelection, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Open {table.name}")
        self._theme, self.source = theme, TableSource(table, guess)
        self.picker = ChoicePicker()
        self.picker.setFixedWidth(250)
        self.summary = label("", wrap=True)
        self.summary.setFixedWidth(250)
        self.cells = QTableWidget()
        self.cells.setAccessibleName("The first rows")
        self.cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.cells.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.cells.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.cells.horizontalHeader().setMaximumSectionSize(200)
        self.cells.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._scatter = _Plot(theme)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.buttons.button(_Button.Ok).setText("Use these points")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        size = f"{counted(len(table), 'row')} and {counted(len(table.columns), 'column')}"
        choices = column(
            label("Axes and classes", "heading"), self.picker, self.summary, None, spacing=8
        )
        layout = column(
            row(choices, self._scatter, spacing=14),
            label(f"{isolated(table.name)}: {size}", "heading", wrap=True),
            self.cells,
            row(label("You can change all of this later.", "note"), self.buttons),
            spacing=8,
        )
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setStretch(0, 3)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        self.resize(800, 600)
        self.picker.chosen.connect(self._choose)
        self._choose(guess)

    def _choose(self, choice: ColumnSelection) -> None:
        table = self.source.table
        self.source = source = source_of(table, choice)
        self.picker.display(table, choice)
        self._scatter.display(source)
        points = source.dataset
        negative, positive = (
            f"{np.count_nonzero(points.y == sign):,} {quoted(name)}"
            for sign, name in zip((-1, 1), source.class_names, strict=True)
        )
        others = len(table) - len(points) - len(source.skipped)
        sentences = [
            f"{counted(len(points), 'point')}: {negative} and {positive}.",
            f"Other classes have {counted(others, 'more row')}." if others else "",
            describe_skipped(table, source.skipped),
        ]
        self.summary.setText("\n\n".join(filter(None, sentences)))
        self._fill_cells(table, {choice.x: "x₁", choice.y: "x₂", choice.label: "y"})

    def _fill_cells(self, table: Table, roles: dict[int, str]) -> None:
        shown = sorted({*range(min(len(table.columns), _COLUMNS_SHOWN)), *roles})
        lines = min(len(table), _ROWS_SHOWN)
        self.cells.setRowCount(lines)
        self.cells.setColumnCount(len(shown))
        names = [
            isolated(table.columns[k].name) + (f"  →  {roles[k]}" if k in roles else "")
            for k in shown
        ]
        self.cells.setHorizontalHeaderLabels(names)
        if table.lines is not None:
            self.cells.setVerticalHeaderLabels([f"line {line}" for line in table.lines[:lines]])
        for place, index in enumerate(shown):
            source = table.columns[index]
            for line in range(lines):
                item = QTableWidgetItem(source.text(source.values[line]))
                if index in roles:
                    item.setBackground(translucent(self._theme.highlight, 0.18))
                self.cells.setItem(line, place, item)
        self.cells.resizeColumnsToContents()


class _Plot(Chart):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._scene: Scene | None = None
        self.setMinimumSize(320, 220)

    def display(self, source: TableSource) -> None:
        self._scene = scene = Scene(source)
        for axis, name in zip((self.across, self.up), scene.projection.axis_names, strict=True):
            axis.describe(name)
        self.set_legend(class_entries(scene.dataset, self.theme))
        self.set_limits(*fitted_view(scene)[:4])

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        if self._scene:
            Scatter.of(self._scene, area, largest=8).draw(painter, self.theme)
