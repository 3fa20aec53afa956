"""The sentence at the foot of the window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from marginviz.gui.controllers.pages import Pages
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.theme import line_height, styled

_EDGE = 8


class StatusLine(QWidget):
    """The status sentence. It has room for two lines, so that the plane never jumps."""

    def __init__(self, pages: Pages, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Status")
        self._pages, self._workspace = pages, workspace
        self.text = ""
        styled(self, lambda: self.setFixedHeight(2 * line_height()))
        pages.status_message.connect(self.show_message)
        workspace.live.changed.connect(self._refresh)
        self._refresh()

    def show_message(self, text: str) -> None:
        """Show this until the picture next changes."""
        self.text = text
        self._offer_the_rest()
        self.setAccessibleDescription(text)
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:
            painter.drawText(self.rect().adjusted(_EDGE, 0, -_EDGE, 0), flags, self._shown())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_the_rest()

    def _shown(self) -> str:
        room = int(1.85 * (self.width() - 2 * _EDGE))
        return self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, room)

    def _offer_the_rest(self) -> None:
        self.setToolTip("" if self._shown() == self.text else tip(self.text))

    def _refresh(self) -> None:
        if not self._pages.on_text:
            self.show_message(self._workspace.state.message)
