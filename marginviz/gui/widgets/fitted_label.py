"""A label for live numbers."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy

from marginviz.gui.plots.strokes import resized
from marginviz.gui.widgets.restyling import styled

_BOLD_ROLES = ("equation", "figure")


class FittedLabel(QLabel):
    """One line of constant height, whose type shrinks rather than being cut off."""

    def __init__(self, role: str = "", size: float = 1.0) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._role, self._size = role, size
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        styled(self, self._restyle)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _font(self, share: float) -> QFont:
        return resized(QApplication.font(), share * self._size, bold=self._role in _BOLD_ROLES)

    def _restyle(self) -> None:
        self.setFixedHeight(QFontMetrics(self._font(1)).height() + 2)
        self._fit()

    def _fit(self) -> None:
        share = 1.0
        # Hinting keeps small type from shrinking in proportion, so each size is measured.
        while (
            share > 0.56
            and QFontMetrics(self._font(share)).horizontalAdvance(self.text()) > self.width() - 3
        ):
            share -= 1 / 12
        if self.font() != self._font(share):
            self.setFont(self._font(share))
