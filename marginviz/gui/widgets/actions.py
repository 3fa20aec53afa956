"""Making a QAction in one line."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from marginviz.gui.widgets.labels import tip

Keys = str | QKeySequence.StandardKey | list[str] | None


def make_action(
    parent: QObject, text: str, run: Callable[[], object], keys: Keys = None, explanation: str = ""
) -> QAction:
    action = _described(parent, text, keys, explanation)
    action.triggered.connect(lambda: run())
    return action


def make_toggle(
    parent: QObject,
    text: str,
    run: Callable[[bool], object],
    keys: Keys = None,
    explanation: str = "",
) -> QAction:
    """`run` is called when the user toggles it, but not when the program sets it."""
    action = _described(parent, text, keys, explanation)
    action.setCheckable(True)
    action.triggered.connect(lambda: run(action.isChecked()))
    return action


def literal(text: str) -> str:
    """Users' text for a menu or button, where & would mark a shortcut and a tab start one."""
    return " ".join(text.replace("&", "&&").split())


def _described(parent: QObject, text: str, keys: Keys, explanation: str) -> QAction:
    action = QAction(text, parent)
    if isinstance(keys, QKeySequence.StandardKey):
        action.setShortcuts(keys)
    elif keys:
        action.setShortcuts([QKeySequence(k) for k in ([keys] if isinstance(keys, str) else keys)])
    if explanation:
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tip(f"{explanation} Key: {key}" if key else explanation))
    return action
