"""Labels, tooltips and accessible names, in which markup stays text."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QLabel, QSizePolicy, QWidget

from marginviz.gui.widgets.theme import is_enlarged, line_height, resized, styled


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


_BOLD_ROLES = ("equation", "figure")
_WRAP = Qt.TextFlag.TextWordWrap


class ShrinkToFitLabel(QLabel):
    """One line of constant height, whose type shrinks rather than being cut off.

    In a presentation it must stay large, so there it takes more lines.
    """

    def __init__(self, role: str = "", size: float = 1.0) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._role, self._size = role, size
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        styled(self, self._fit)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _font(self, share: float) -> QFont:
        return resized(QApplication.font(), share * self._size, bold=self._role in _BOLD_ROLES)

    def _fit(self) -> None:
        share, wraps = 1.0, is_enlarged()
        least = 1 / self._size if wraps else 0.56
        # Hinting keeps small type from shrinking in proportion, so each size is measured.
        while (
            share > least
            and QFontMetrics(self._font(share)).horizontalAdvance(self.text()) > self.width() - 3
        ):
            share -= 1 / 12
        if self.font() != self._font(share):
            self.setFont(self._font(share))
        self.setWordWrap(wraps)
        line = QFontMetrics(self._font(1)).height()
        lines = self.fontMetrics().boundingRect(self.rect(), _WRAP, self.text()).height() * wraps
        self.setFixedHeight(min(max(line, lines), 4 * line) + 2)

    def hasHeightForWidth(self) -> bool:
        return False


NOTHING = "–"


class NumberRow(QWidget):
    def __init__(self, explanations: dict[str, str]) -> None:
        super().__init__()
        self.values = [ShrinkToFitLabel("figure", 1.75) for _ in explanations]
        self.captions = [ShrinkToFitLabel("note", 0.92) for _ in explanations]
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(8, 6, 8, 4)
        grid.setVerticalSpacing(0)
        styled(self, lambda: grid.setHorizontalSpacing(max(10, line_height() - 10)))
        for place, (name, explanation) in enumerate(explanations.items()):
            grid.addWidget(self.values[place], 0, place)
            grid.addWidget(self.captions[place], 1, place)
            self.rename(place, name, explanation)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.display(None)

    def rename(self, place: int, name: str, explanation: str) -> None:
        for widget in (self.values[place], self.captions[place]):
            if (widget.accessibleName(), widget.toolTip()) != (name, tip(explanation)):
                describe(widget, name, explanation)
        if name != self.captions[place].text():
            self.captions[place].setText(name)
            self._grid.setColumnStretch(place, len(name) + 8)

    def display(self, texts: Sequence[str | None] | None) -> None:
        for value, text in zip(self.values, texts or [None] * len(self.values), strict=True):
            value.setText(text or NOTHING)
