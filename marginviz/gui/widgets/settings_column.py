"""The scrolling column at the left of each page. Its controls stay where the hand left them."""

from functools import partial

from PySide6.QtCore import QEasingCurve, QPropertyAnimation, Qt, QTimer
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from marginviz.gui.widgets.controls import CollapsibleSection
from marginviz.gui.widgets.layouts import boxed, column, row, settle_layouts
from marginviz.gui.widgets.theme import styled, text_width

_GLIDE_MS = 250


class SettingsColumn(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._wanted: QWidget | None = None
        self._scrolling = QTimer(self, singleShot=True)
        self._scrolling.timeout.connect(self._scroll)
        self._glide = QPropertyAnimation(self.verticalScrollBar(), b"value", self)
        self._glide.setDuration(_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutQuad)
        #: It reaches the foot of what is in view, so that shutting a section scrolls nothing.
        self._strut = QWidget(self)
        self._strut.setFixedSize(0, 0)
        self.verticalScrollBar().valueChanged.connect(self._prop_up)

    def fill(self, *sections: QWidget | QLayout) -> None:
        layout = column(*sections, None, spacing=10)
        layout.setContentsMargins(10, 10, 0, 8)
        self.setWidget(content := boxed(row(layout, self._strut, spacing=0)))
        styled(self, partial(self._set_width, content))
        for fold in self.findChildren(CollapsibleSection):
            fold.toggle.clicked.connect(partial(self._follow_section, fold))

    def scroll_to(self, part: QWidget) -> None:
        """Scroll no further from the top than is needed to show this, once it is laid out."""
        self._wanted = part
        self._scrolling.start()

    def _set_width(self, content: QWidget) -> None:
        """The right margin is the scroll bar's place, so no control narrows when that appears."""
        self.setFixedWidth(text_width("Stochastic gradient descent") + 66)
        bar = self.verticalScrollBar()
        bar.ensurePolished()
        content.setFixedWidth(self.width() - 2 * self.frameWidth() - bar.sizeHint().width())

    def _prop_up(self, top: int) -> None:
        self._strut.setFixedHeight(top + self.viewport().height() if top else 0)

    def _follow_section(self, fold: CollapsibleSection, _: bool = False) -> None:
        """A section that opens out of sight glides into view, as far as its heading allows."""
        self._glide.stop()
        top, content = self.verticalScrollBar().value(), self.widget()
        if fold.toggle.isChecked() and content and self.isAncestorOf(fold):
            goal = min(self._top_to_show(fold), fold.mapTo(content, fold.rect().topLeft()).y())
            if goal > top:
                self._glide.setStartValue(top)
                self._glide.setEndValue(goal)
                self._glide.start()

    def _scroll(self) -> None:
        # A presentation can have borrowed it.
        if self._wanted and self.isAncestorOf(self._wanted):
            self._glide.stop()
            self.verticalScrollBar().setValue(self._top_to_show(self._wanted))

    def _top_to_show(self, part: QWidget) -> int:
        settle_layouts()
        foot = part.mapTo(self.widget() or self, part.rect().bottomLeft()).y()
        return foot + 8 - self.viewport().height()
