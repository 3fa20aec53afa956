"""Finding the window's actions, and reaching each by its key, its button or its menu."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QGraphicsScene,
    QMenu,
    QToolBar,
    QToolButton,
)

from tests.gui.random_use.controls import usable_in
from tests.gui.user import LEFT


def name_of(action):
    return action.text().replace("&", "")


def all_actions(window):
    """Every action that marginviz has made, wherever it has been put."""
    bars = [*window.findChildren(QDockWidget), *window.findChildren(QToolBar)]
    own_to_qt = {bar.toggleViewAction() for bar in bars}
    own_to_qt |= {menu.menuAction() for menu in window.findChildren(QMenu)}
    return [
        action
        for action in window.findChildren(QAction)
        if action.text()
        and action not in own_to_qt
        and not isinstance(action.parent(), QGraphicsScene)  # pyqtgraph's menu, which is off.
    ]


class Commands:
    def __init__(self, user):
        self._user, self._window = user, user.window

    def within_reach(self):
        """The ways to each action that can be used now. A way is called with no arguments."""
        window, ways = self._window, {}

        def offer(action, way):
            if action.isVisible() and action.isEnabled() and not self._would_quit(action):
                ways.setdefault(action, []).append(way)

        bar = window.menuBar()
        for title in bar.actions():
            for route in routes_from(title):
                if not window.appearance.presenting and all(each.isEnabled() for each in route):
                    offer(route[-1], partial(self._through_menu_bar, route))
                for keys in route[-1].shortcuts():
                    if keys[0].key() <= Qt.Key_F12:  # QTest has no Undo, Open or Paste key.
                        offer(route[-1], partial(self._press_keys, keys))
        # A tab that lies behind another is moved out of sight, but not hidden.
        for button in usable_in(window, QToolButton):
            if button.visibleRegion().isEmpty():
                continue
            if menu := button.menu():
                for _, *route in routes_from(menu.menuAction()):
                    offer(route[-1], partial(self._through_button, button, route))
            elif action := button.defaultAction():
                offer(action, partial(QTest.mouseClick, button, LEFT))
        return ways

    def follow(self, menu, route):
        """Click through an open menu."""
        first, *rest = route
        self._user.wait_until(menu.isVisible)
        if menu is self._window.menus.file.recent:
            first = menu.actions()[0]  # The entries are made afresh as it opens.
        if not first.isEnabled():  # The point that it was for is no longer under the mouse.
            close_popups()
            return
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(first).center())
        if rest:
            self.follow(first.menu(), rest)

    def _would_quit(self, action):
        """With unsaved work it asks first, and can be refused."""
        return (
            name_of(action) == "Quit" and not self._window.save_controller.unsaved_changes.unsaved
        )

    def _press_keys(self, keys):
        pages = self._window.pages
        target = pages.text.scores if pages.on_text else self._window.plane
        target.setFocus()
        QTest.keySequence(target, keys)

    def _through_menu_bar(self, route):
        bar, (title, *rest) = self._window.menuBar(), route
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(title).center())
        self.follow(title.menu(), rest)

    def _through_button(self, button, route):
        """The click returns only when the menu has closed."""

        def follow():
            try:
                self.follow(button.menu(), route)
            finally:
                close_popups()

        QTimer.singleShot(0, follow)
        QTest.mouseClick(button, LEFT)


def close_popups():
    while popup := QApplication.activePopupWidget():
        popup.close()


def routes_from(action):
    """From this entry to each action under it."""
    if (menu := action.menu()) is None:
        if not action.isSeparator():
            yield [action]
    elif action.isVisible() and action.isEnabled():
        for entry in menu.actions():
            for route in routes_from(entry):
                yield [action, *route]
