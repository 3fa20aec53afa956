"""A legend in a strip of its own, so that it never hides a point."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.strokes import draw_arrow, draw_label

_SYMBOL_WIDTH, _GAP, _LONGEST_TEXT = 18, 5, 170


class Entry(NamedTuple):
    """The symbol is a marker, a line, or the colour of an arrow."""

    text: str
    symbol: Glyph | QPen | str


class Legend:
    """Entries flowed into rows of the given width."""

    def __init__(self, entries: list[Entry], font: QFont, width: float) -> None:
        metrics = QFontMetrics(font)
        self._font, self._placed = font, []
        row_height, across, row = metrics.height() + 4, 0.0, 0
        for text, symbol in entries:
            # A class's sign comes after its name, and must not be cut off.
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, _LONGEST_TEXT)
            needed = _SYMBOL_WIDTH + metrics.horizontalAdvance(text) + 4
            if across and across + needed > width:
                across, row = 0.0, row + 1
            self._placed.append((text, symbol, QPointF(across, (row + 0.5) * row_height)))
            across += needed + _GAP
        self.height = (row + 1) * row_height + 2 if entries else 0

    def draw(self, painter: QPainter, colour: str) -> None:
        painter.setFont(self._font)
        for text, symbol, left in self._placed:
            right = left + QPointF(_SYMBOL_WIDTH - 2, 0)
            if isinstance(symbol, Glyph):
                symbol.draw(painter, (left + right) / 2)
            elif isinstance(symbol, QPen):
                painter.setPen(symbol)
                painter.drawLine(left, right)
            else:
                draw_arrow(
                    painter, symbol, np.array(left.toTuple()), np.array(right.toTuple()), 1.5
                )
            draw_label(painter, text, right, colour, (0, 0.5))
