"""Sizes and colours that are set in code, and must be set again when the look changes."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QObject
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QApplication


class _Restyler(QObject):
    def __init__(self, owner: QObject, apply: Callable[[], object]) -> None:
        super().__init__(owner)
        self.apply = apply


def styled(owner: QObject, apply: Callable[[], object]) -> None:
    """Call this now, and again whenever the window's theme or type size changes."""
    _Restyler(owner, apply)
    apply()


def restyle(window: QObject) -> None:
    for each in window.findChildren(_Restyler):
        each.apply()


@cache
def plain_font() -> QFont:
    """The system's font, from before any presentation enlarged it."""
    return QApplication.font()


def line_height() -> int:
    return QFontMetrics(QApplication.font()).height()


def text_width(text: str) -> int:
    return QFontMetrics(QApplication.font()).horizontalAdvance(text)
