"""The window's two pages, the plane and the text. The second is built when first wanted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from marginviz.gui.state.workspace import Workspace

if TYPE_CHECKING:
    from marginviz.gui.text.page import TextPage


class Pages(QStackedWidget):
    status_message = Signal(str)
    leaving_plane = Signal()
    turned = Signal()
    text_fitted = Signal()
    #: The Text page has been built, or its history has changed.
    text_changed = Signal()

    def __init__(self, workspace: Workspace, plane_page: QWidget) -> None:
        super().__init__()
        self._workspace, self._plane_page = workspace, plane_page
        self.built_text: TextPage | None = None
        self.addWidget(plane_page)

    @property
    def on_text(self) -> bool:
        return self.currentWidget() is not self._plane_page

    @property
    def text(self) -> "TextPage":
        if self.built_text is None:
            # It brings SciPy with it, which would slow every launch.
            from marginviz.gui.text.page import TextPage

            self.built_text = page = TextPage(self._workspace.theme)
            self.addWidget(page)
            page.status_message.connect(self._relay)
            page.workspace.changed.connect(self.text_changed)
            page.workspace.fitted.connect(self.text_fitted)
            self.text_changed.emit()
        return self.built_text

    def turn_to(self, text: bool) -> None:
        if text:
            self.leaving_plane.emit()
        self.setCurrentWidget(self.text if text else self._plane_page)
        for page in filter(None, (self._plane_page, self.built_text)):
            # A hidden page must not make the window as large as it would need.
            policy = (
                QSizePolicy.Policy.Preferred
                if page is self.currentWidget()
                else QSizePolicy.Policy.Ignored
            )
            page.setSizePolicy(policy, policy)
        self.updateGeometry()
        self.turned.emit()
        if text:
            self.text.refresh()
        else:
            self.status_message.emit(self._workspace.state.message)

    def _relay(self, message: str) -> None:
        if self.on_text:
            self.status_message.emit(message)
