"""A place that shows widgets from other layouts for a while."""

import shiboken6
from PySide6.QtWidgets import QWidget

from marginviz.gui.widgets.layouts import column


class Slot(QWidget):
    """A widget that is borrowed goes on hiding and showing itself, and the slot has its own say."""

    def __init__(self) -> None:
        super().__init__()
        self._column = column(spacing=4)
        self.setLayout(self._column)
        #: Each with what holds its place at home.
        self._borrowed: list[tuple[QWidget, QWidget]] = []

    def borrow(self, *widgets: QWidget) -> None:
        for widget in widgets:
            placeholder = QWidget()
            _replace(widget, placeholder)
            placeholder.hide()
            self._column.addWidget(widget)
            self._borrowed.append((widget, placeholder))

    def height_needed(self, width: int) -> int:
        """To show everything, with its text wrapped to this width."""
        layout = self._column
        return (
            layout.heightForWidth(width)
            if layout.hasHeightForWidth()
            else layout.sizeHint().height()
        )

    def give_back(self) -> None:
        for widget, placeholder in self._borrowed:
            self._column.removeWidget(widget)
            _replace(placeholder, widget)
            placeholder.deleteLater()
        self._borrowed.clear()


def _replace(old: QWidget, new: QWidget) -> None:
    parent = old.parentWidget()
    layout = parent.layout() if parent else None
    assert layout is not None
    # While its old item lives, a widget keeps any new one from learning that its height changed.
    if item := layout.replaceWidget(old, new):
        shiboken6.delete(item)
