"""Typing numbers."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QToolTip

from marginviz.gui.widgets.labels import describe, tip
from marginviz.learn.arrays import LARGEST_VALUE
from marginviz.learn.errors import InputError

#: Of a line that is typed or set by hand.
LARGEST_WEIGHT = 1e30


def parse_number(text: str) -> float:
    """A number as people type it: also with a decimal comma or a real minus, or as 1/3 or ∞."""
    top, slash, bottom = text.replace("−", "-").replace("∞", "inf").partition("/")
    before, comma, after = top.strip().partition(",")
    if comma and len(after) == 3 and after.isdigit() and before.strip("-+0"):
        raise InputError(f"“{text}” could be read two ways. Leave out the comma, or use a point.")
    try:
        value = float(top.replace(",", ".")) / (float(bottom) if slash else 1.0)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if math.isnan(value):
        raise InputError(f"“{text}” is not a number. Type one such as 0.5, 1e-3 or 1/3.")
    return value


def whole(value: float) -> int:
    if not (value.is_integer() and 0 <= value < 2**53):
        raise InputError(f"That must be a whole number from 0 up, not {value:g}.")
    return int(value)


def parse_coordinate(text: str) -> float:
    value = parse_number(text)
    if abs(value) > LARGEST_VALUE:
        raise InputError(f"A coordinate can be at most {LARGEST_VALUE:g} in size.")
    return value


def checked_weight(value: float) -> float:
    if not abs(value) <= LARGEST_WEIGHT:
        raise InputError(f"A weight can be at most {LARGEST_WEIGHT:g} in size.")
    return value


class NumberField(QLineEdit):
    """`accept` is given the number, or None for an empty field with a placeholder.

    If it raises an InputError, the text stays to be mended and the message appears beside it.
    """

    def __init__(self, name: str, explanation: str, accept: Callable[[Any], object]) -> None:
        super().__init__()
        describe(self, name, explanation)
        self._accept, self._shown = accept, ""
        self.error = ""
        self.setMinimumWidth(50)
        self.editingFinished.connect(self._commit)

    def display(self, value: float | None, digits: int = 12) -> None:
        text = "" if value is None else f"{value:.{digits}g}".replace("inf", "∞")
        if text != self._shown or not (self.isModified() and self.hasFocus()):
            self._shown = text
            self._revert()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self._revert()
            return
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.error:
            self._let_go()

    def _let_go(self) -> None:
        """So that the one-letter keys are commands again. A dialog has none.

        The plane is not given the keyboard, because there a second Enter would add a point.
        """
        panel = self.parentWidget()
        if panel and self.hasFocus() and not isinstance(self.window(), QDialog):
            panel.setFocus()

    def _commit(self) -> None:
        text = self.text().strip()
        try:
            if text != self._shown:
                self._accept(None if not text and self.placeholderText() else parse_number(text))
        except InputError as error:
            self._set_error(str(error))
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tip(str(error)), self)
        else:
            self._revert()

    def _revert(self) -> None:
        if self.text() != self._shown or self.isModified():
            self.setText(self._shown)
            self.setCursorPosition(len(self._shown) if self.hasFocus() else 0)
        self._set_error("")

    def _set_error(self, message: str) -> None:
        if message != self.error:
            self.error = message
            self.setProperty("invalid", bool(message))
            self.style().polish(self)
