"""A menu that takes each action in one line."""

from collections.abc import Callable, Iterator

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from marginviz.gui.widgets.labels import tip

Keys = str | QKeySequence.StandardKey | list[str] | None


class Menu(QMenu):
    def add(
        self, text: str, run: Callable[[], object], keys: Keys = None, explanation: str = ""
    ) -> QAction:
        action = self.addAction(text)
        action.triggered.connect(lambda: run())
        if isinstance(keys, QKeySequence.StandardKey):
            action.setShortcuts(keys)
        elif keys:
            names = [keys] if isinstance(keys, str) else keys
            action.setShortcuts([QKeySequence(name) for name in names])
        if explanation:
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(tip(f"{explanation} Key: {key}" if key else explanation))
        return action

    def add_toggle(
        self, text: str, run: Callable[[bool], object], keys: Keys = None, explanation: str = ""
    ) -> QAction:
        """`run` is called when the user toggles it, but not when the program sets it."""
        action: QAction = self.add(text, lambda: run(action.isChecked()), keys, explanation)
        action.setCheckable(True)
        return action

    def add_choice(
        self, text: str, run: Callable[[], object], keys: Keys = None, explanation: str = ""
    ) -> QAction:
        """One of several, of which the caller checks the one that applies."""
        return self.add_toggle(text, lambda _: run(), keys, explanation)

    def add_menu(self, title: str) -> "Menu":
        self.addMenu(menu := Menu(title, self))
        return menu


def all_actions(menu: QMenu) -> Iterator[QAction]:
    """Those of its submenus too."""
    for action in menu.actions():
        yield action
        if isinstance(inner := action.menu(), QMenu):
            yield from all_actions(inner)


def literal(text: str) -> str:
    """Users' text for a menu or button, where & would mark a shortcut and a tab start one."""
    return " ".join(text.replace("&", "&&").split())
