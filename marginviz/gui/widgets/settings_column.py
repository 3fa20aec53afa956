"""The scrolling column at the left of each page."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from marginviz.gui.widgets.controls import CollapsibleSection
from marginviz.gui.widgets.layouts import boxed, column, settle_layouts
from marginviz.gui.widgets.theme import styled, text_width


class SettingsColumn(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        styled(self, lambda: self.setFixedWidth(text_width("Stochastic gradient descent") + 66))
        self._wanted: QWidget | None = None
        self._scrolling = QTimer(self, singleShot=True)
        self._scrolling.timeout.connect(self._scroll)

    def fill(self, *sections: QWidget | QLayout) -> None:
        layout = column(*sections, None, spacing=10)
        layout.setContentsMargins(10, 10, 10, 8)
        self.setWidget(boxed(layout))
        for fold in self.findChildren(CollapsibleSection):
            fold.toggle.clicked.connect(partial(self._follow_section, fold))

    def scroll_to(self, part: QWidget) -> None:
        """Scroll no further from the top than is needed to show this, once it is laid out."""
        self._wanted = part
        self._scrolling.start()

    def _follow_section(self, fold: CollapsibleSection, _: bool = False) -> None:
        if fold.toggle.isChecked():
            self.scroll_to(fold)

    def _scroll(self) -> None:
        settle_layouts()
        if (content := self.widget()) and (part := self._wanted) and content.isAncestorOf(part):
            foot = part.mapTo(content, part.rect().bottomLeft()).y()
            self.verticalScrollBar().setValue(foot + 8 - self.viewport().height())
