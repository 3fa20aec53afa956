"""The theme and the presentation mode."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFontInfo, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow

from marginviz.gui.controllers.pages import Pages
from marginviz.gui.plots.chart import Chart
from marginviz.gui.widgets.preferences import preferences
from marginviz.gui.widgets.style_sheet import StyleSheet
from marginviz.gui.widgets.theme import DARK, LIGHT, Theme, plain_font, resized, restyle

_KEY = "look/theme"
SCHEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}
#: In a presentation, ordinary type is this share of the screen's height: 23 pixels at 1080 lines,
#: and the smallest 21. On a screen that is not wide, the width limits it.
_TYPE_TO_HEIGHT, _TYPE_TO_WIDTH = 23 / 1080, 1 / 68
_LEAST_ZOOM = 1.1


class Appearance(QObject):
    #: The window has its new look, and is about to enter or leave the full screen.
    presenting_changed = Signal(bool)

    def __init__(self, pages: Pages, window: QMainWindow) -> None:
        super().__init__(window)
        self._pages, self._window = pages, window
        self._plain_font, self._state_before = plain_font(), window.windowState()
        self._scheme = str(preferences().value(_KEY, "system"))
        self._style_sheet = StyleSheet(window)
        self.presenting = False
        self._applied: Theme | None = None
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)

    @property
    def scheme(self) -> str:
        return self._scheme if self._scheme in SCHEMES else "system"

    def set_presenting(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting, window = presenting, self._window
        if presenting:
            self._state_before = window.windowState()
        self.apply()
        self.presenting_changed.emit(presenting)
        window.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._state_before)

    def apply(self) -> None:
        """Give the window the theme and the size that apply now."""
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self._scheme == "dark" or (self._scheme != "light" and system_is_dark)
        theme = replace(DARK if dark else LIGHT, zoom=self._zoom())
        if theme == self._applied:
            return
        self._applied = theme
        for workspace in self._pages.workspaces:
            workspace.theme = theme
        QApplication.setFont(resized(self._plain_font, theme.zoom))
        QApplication.setPalette(theme.palette())
        self._style_sheet.apply()
        for chart in self._window.findChildren(Chart):
            chart.set_theme(theme)
        restyle(self._window)
        for workspace in self._pages.workspaces:
            workspace.live.changed.emit()

    def _zoom(self) -> float:
        if not self.presenting:
            return 1.0
        screen = self._window.screen().size()
        wanted = min(_TYPE_TO_HEIGHT * screen.height(), _TYPE_TO_WIDTH * screen.width())
        return max(_LEAST_ZOOM, wanted / QFontInfo(self._plain_font).pixelSize())

    def set_scheme(self, scheme: str) -> None:
        self._scheme = scheme
        preferences().setValue(_KEY, scheme)
        self.apply()
