"""Icons, drawn rather than taken from a font that may lack them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.strokes import polygon

_SIZE, _SHARPNESS = 16, 4

_Corners = list[tuple[float, float]]


def _bar(left: float, width: float) -> _Corners:
    return [(left, 3), (left + width, 3), (left + width, 13), (left, 13)]


def _wedge(base: float, tip: float, half: float = 5) -> _Corners:
    return [(base, 8 - half), (tip, 8), (base, 8 + half)]


_SHAPES: dict[str, list[_Corners]] = {
    "play": [_wedge(4, 13.5, 5.5)],
    "pause": [_bar(4, 3), _bar(9, 3)],
    "restart": [_bar(1.5, 1.8), _wedge(9, 3), _wedge(14.5, 8.5)],
    "back": [_wedge(9.5, 2.5), _bar(11, 2)],
    "forward": [_bar(3, 2), _wedge(6.5, 13.5)],
}


def shape_icon(name: str, colour: str) -> QIcon:
    def draw(painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for corners in _SHAPES[name]:
            painter.drawPolygon(polygon(np.array(corners, dtype=float)))

    return _icon(draw)


def glyph_icon(glyph: Glyph) -> QIcon:
    lower = 1.2 if glyph.shape == "triangle" else 0
    return _icon(lambda painter: glyph.draw(painter, QPointF(_SIZE / 2, _SIZE / 2 + lower)))


def _icon(draw: Callable[[QPainter], None]) -> QIcon:
    pixmap = QPixmap(_SIZE * _SHARPNESS, _SIZE * _SHARPNESS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_SHARPNESS, _SHARPNESS)
        draw(painter)
    return QIcon(pixmap)
