"""The window's style sheet, which is the same for every theme and size of type."""

import re

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from marginviz.data.bundled import bundled
from marginviz.gui.widgets.theme import PALETTE_ROLES

_OWN_CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly


class StyleSheet(QObject):
    """Setting a sheet again would polish every widget twice, and five in six are hidden."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def apply(self) -> None:
        """With the application's present palette and font. Hidden parts wait until shown."""
        if self._window.styleSheet():
            self._polish(self._window)
            for menu in self._window.findChildren(QMenu):  # One can open while its parent is shut.
                menu.installEventFilter(self)
            return
        sheet = bundled("assets/style.qss").read_text(encoding="utf-8")
        for name, roles in PALETTE_ROLES.items():
            role = re.sub(r"\B(?=[A-Z])", "-", roles[0].name).lower()  # Such as bright-text.
            sheet = sheet.replace(f"@{name}", f"palette({role})")
        self._window.setStyleSheet(sheet.replace("@assets", bundled("assets").as_posix()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and isinstance(watched, QWidget):
            self._polish(watched)
        return False

    def _polish(self, widget: QWidget) -> None:
        widget.removeEventFilter(self)
        widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
        for child in widget.findChildren(QWidget, options=_OWN_CHILDREN):
            if child.isHidden():
                child.installEventFilter(self)
            else:
                self._polish(child)
