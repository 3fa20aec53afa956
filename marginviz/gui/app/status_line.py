"""The sentence at the foot of the window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from marginviz.gui.controllers.pages import Pages
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.theme import line_height, styled

_EDGE = 8


class StatusLine(QWidget):
    """The status sentence. Under the plane its height is fixed, so that the plane never jumps."""

    def __init__(self, pages: Pages) -> None:
        super().__init__()
        self.setAccessibleName("Status")
        self._pages = pages
        self.text = ""
        self.set_narrow(False)
        styled(self, self._fit_height)
        pages.fit_changed.connect(self._refresh)
        self._refresh()

    def show_message(self, text: str) -> None:
        """Show this until the picture next changes."""
        self.text = text
        self._fit_height()
        self._offer_the_rest()
        self.setAccessibleDescription(text)
        self.update()

    def set_narrow(self, narrow: bool) -> None:
        self._is_narrow = narrow
        self.setContentsMargins(*(0 if narrow else _EDGE, 0) * 2)
        self._fit_height()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), flags, self._shown())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()
        self._offer_the_rest()

    def _fit_height(self) -> None:
        height = 2 * line_height()
        if self._is_narrow:
            box = self.fontMetrics().boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, self.text)
            height = max(height, box.height())
        self.setFixedHeight(height)

    def _shown(self) -> str:
        if self._is_narrow:
            return self.text
        room = int(1.85 * self.contentsRect().width())
        return self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, room)

    def _offer_the_rest(self) -> None:
        self.setToolTip("" if self._shown() == self.text else tip(self.text))

    def _refresh(self) -> None:
        self.show_message(self._pages.workspace.state.message)
