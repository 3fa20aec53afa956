"""A list in which any entries can be ticked."""

from collections.abc import Collection
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import describe, label, tip
from marginviz.gui.widgets.layouts import column, row
from marginviz.learn.prose import isolated

_MOST_UNFILTERED = 12
_STATES = Qt.CheckState.Unchecked, Qt.CheckState.Checked


class Entry(NamedTuple):
    """`note` follows the name. One that is `optional` is not ticked by All."""

    value: Any
    name: str
    note: str = ""
    optional: bool = False


class TickList(QWidget):
    changed = Signal()

    def __init__(self, title: str, entries: list[Entry], ticked: Collection[Any]) -> None:
        super().__init__()
        self._entries, self.items = entries, _Items()
        self.items.setAccessibleName(title)
        for value, name, note, _ in entries:
            item = QListWidgetItem(isolated(name) + f"   ({note})" * bool(note), self.items)
            item.setToolTip(tip(item.text()))
            item.setCheckState(_STATES[value in ticked])
        self.filter = QLineEdit(placeholderText="Filter by name")
        describe(self.filter, f"Filter {title.lower()}", "List only the names that contain this.")
        self.all = button("All", "Tick those that are listed.", lambda: self._tick_listed(True))
        self.none = button("None", "Untick those listed.", lambda: self._tick_listed(False))
        top = row(label(title, "heading"), None, self.all, self.none)
        self.setLayout(column(top, self.filter, self.items))
        self.filter.setVisible(len(entries) > _MOST_UNFILTERED)
        self.filter.textChanged.connect(self._filter)
        self.items.itemChanged.connect(self.changed)

    @property
    def ticked(self) -> list[Any]:
        each = enumerate(self._entries)
        return [entry.value for k, entry in each if self.items.item(k).checkState() == _STATES[1]]

    def _filter(self, text: str) -> None:
        for k, entry in enumerate(self._entries):
            self.items.setRowHidden(k, text.strip().casefold() not in entry.name.casefold())

    def _tick_listed(self, ticked: bool) -> None:
        self.items.blockSignals(True)
        for k, entry in enumerate(self._entries):
            if not (self.items.isRowHidden(k) or (ticked and entry.optional)):
                self.items.item(k).setCheckState(_STATES[ticked])
        self.items.blockSignals(False)
        self.changed.emit()


class _Items(QListWidget):
    """A click anywhere on an entry ticks it, as on a check box's text."""

    def __init__(self) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        if item and event.button() == Qt.MouseButton.LeftButton:
            self.setCurrentItem(item)
            item.setCheckState(_STATES[item.checkState() == _STATES[0]])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Qt would toggle the box a second time."""
