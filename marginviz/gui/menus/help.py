"""The Help menu: the manual, every shortcut, and what marginviz is."""

import html
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QMenu,
    QMenuBar,
    QMessageBox,
    QTextBrowser,
)

from marginviz.gui.plane.keyboard import KEYS
from marginviz.gui.widgets.layouts import column
from marginviz.gui.widgets.manual import Manual
from marginviz.gui.widgets.menu import Menu

_MOUSE = {
    "Click": "Add a point of the chosen class, or select the point there.",
    "Right-click": "Add a point of the other class, or open a point's menu.",
    "Drag a point": "Move it, along with any others that are selected.",
    "Drag the background": "Pan. With Shift, select a box.",
    "Wheel, or pinch": "Zoom. Two fingers on a trackpad pan.",
}
_PRESENTING = {"X": "Enlarge the side, for a view or a long text.", "Esc": "Stop presenting."}
_ABOUT = (
    "<h3>marginviz {}</h3><p>See how linear classifiers learn.</p>"
    "<p>Iris: Edgar Anderson's measurements, as published by R. A. Fisher in 1936.<br>"
    "Palmer penguins: Kristen Gorman and the Palmer Station LTER; "
    "packaged by Allison Horst, Alison Hill and Kristen Gorman (CC0).<br>"
    "The built-in review sentences are model-written and model-labelled.</p>"
    "<p>Built on Qt (PySide6), pyqtgraph, NumPy and SciPy.</p>"
)


class HelpMenu(Menu):
    def __init__(self, menu_bar: QMenuBar) -> None:
        super().__init__("&Help", menu_bar)
        self._menu_bar, self._window = menu_bar, menu_bar.window()
        self.manual = self.add("&Manual", self._show_manual, "Shift+F1")
        self.shortcuts = self.add("&Shortcuts", self._show_shortcuts, "F1")
        self.about = self.add("&About marginviz", self._show_about)

    def sections(self) -> dict[str, dict[str, str]]:
        """The keys come from the menus themselves, so the list cannot fall behind."""
        menus = [action.menu() for action in self._menu_bar.actions()]
        found = {
            _plain(menu.title()): dict(_keys_in(menu)) for menu in menus if isinstance(menu, QMenu)
        }
        return {
            "On the plane": _MOUSE | KEYS,
            **{title: keys for title, keys in found.items() if keys},
            "In a presentation": _PRESENTING,
        }

    def _show_manual(self) -> None:
        manual = self._window.findChild(Manual) or Manual(self._window)
        manual.show()
        manual.activateWindow()

    def _show_shortcuts(self) -> None:
        rows = []
        for title, keys in self.sections().items():
            rows.append(f"<tr><td colspan=2><h3 style='margin-top: 10px'>{title}</h3></td></tr>")
            for key, what in keys.items():
                rows.append(
                    f"<tr><td nowrap><b>{html.escape(key)}</b></td>"
                    f"<td>{html.escape(what)}</td></tr>"
                )
        dialog, page = QDialog(self._window), QTextBrowser()
        page.setAccessibleName("Shortcuts")
        page.setHtml(f"<table cellpadding=2 cellspacing=2>{''.join(rows)}</table>")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(dialog.reject)
        layout = column(page, buttons, spacing=8)
        layout.setContentsMargins(10, 10, 10, 10)
        dialog.setLayout(layout)
        dialog.setWindowTitle("Shortcuts")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.resize(620, 600)
        dialog.open()

    def _show_about(self) -> None:
        from importlib.metadata import version  # Slow to import.

        text = _ABOUT.format(version("marginviz"))
        box = QMessageBox(QMessageBox.Icon.NoIcon, "About marginviz", text, parent=self._window)
        box.setIconPixmap(self._window.windowIcon().pixmap(64, 64))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()


def _keys_in(menu: QMenu, within: str = "") -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        if isinstance(inner := action.menu(), QMenu):
            yield from _keys_in(inner, f"{_plain(inner.title())}: ")
        elif not action.shortcut().isEmpty():
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield key, within + action.iconText()


def _plain(text: str) -> str:
    return text.replace("&", "")
