"""A small read-only table of plain text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.theme import line_height, styled

_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class PlainTable(QTableWidget):
    """The `wide` column takes the spare room and reads from the left. With none, all share it."""

    #: A row was clicked, or Enter was pressed on it.
    chosen = Signal(int)

    def __init__(self, name: str, headings: Sequence[str], wide: int | None = None) -> None:
        super().__init__()
        self._wide = wide
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        styled(self, lambda: self.verticalHeader().setDefaultSectionSize(line_height() + 5))
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(50)
        self.name_columns(headings)
        self.cellClicked.connect(lambda line, _: self.chosen.emit(line))

    def name_columns(self, headings: Sequence[str]) -> None:
        self.setColumnCount(len(headings))
        mode = QHeaderView.ResizeMode
        for place, heading in enumerate(headings):
            self.setHorizontalHeaderItem(place, self._item(heading, place))
            stretches = self._wide in (None, place)
            self.horizontalHeader().setSectionResizeMode(
                place, mode.Stretch if stretches else mode.ResizeToContents
            )

    def display(self, rows: Sequence[Sequence[str]]) -> None:
        self.setRowCount(len(rows))
        # Each new cell would otherwise have its whole column measured.
        self.model().blockSignals(True)
        for line, cells in enumerate(rows):
            for place, text in enumerate(cells):
                self.setItem(line, place, self._item(text, place))
        self.model().blockSignals(False)
        self.model().layoutChanged.emit()

    def fit_height(self) -> None:
        """Be just as high as the rows, for a page that scrolls as a whole."""
        rows = self.rowCount() * self.verticalHeader().defaultSectionSize()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.chosen.emit(self.currentRow())
        else:
            super().keyPressEvent(event)

    def cell(self, line: int, place: int) -> QTableWidgetItem:
        item = self.item(line, place)
        assert item is not None
        return item

    def _item(self, text: str, place: int) -> QTableWidgetItem:
        item, is_prose = QTableWidgetItem(text), place == self._wide
        side = Qt.AlignmentFlag.AlignLeft if is_prose else Qt.AlignmentFlag.AlignRight
        item.setTextAlignment(side | _MIDDLE)
        if is_prose and len(text) > 12:
            item.setToolTip(tip(text[:1000]))
        return item
