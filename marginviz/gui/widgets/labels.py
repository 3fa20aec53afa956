"""Labels, tooltips and accessible names, in which markup stays text."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget


def label(text: str, role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text, because it may hold a user's column or class name."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def tip(text: str) -> str:
    """A tooltip that wraps, and shows any markup in the text as it is written."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def describe(widget: QWidget, name: str, explanation: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(explanation))


def enable(widget: QWidget, obstacle: str | None, explanation: str) -> None:
    """Disable a control that does not apply, with the reason as its tooltip."""
    widget.setEnabled(obstacle is None)
    widget.setToolTip(tip(obstacle or explanation))
