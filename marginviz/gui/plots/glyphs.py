"""Markers, stamped by the thousand, and icons, drawn because a font may lack them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from marginviz.gui.plots.strokes import is_vector, polygon
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats

Shape = Literal["circle", "triangle", "square", "cross", "star"]
_CLASS_SHAPES: tuple[Shape, ...] = ("circle", "triangle")
_ICON_SIZE, _SHARPNESS = 16, 4
#: Each part of an icon runs across from a first to a second place. A wedge points at the second.
_ICONS: dict[str, list[tuple[str, float, float]]] = {
    "play": [("wedge", 4, 13.5)],
    "pause": [("bar", 4, 7), ("bar", 9, 12)],
    "restart": [("bar", 1.5, 3.3), ("wedge", 9, 3), ("wedge", 14.5, 8.5)],
    "back": [("wedge", 9.5, 2.5), ("bar", 11, 13)],
    "forward": [("bar", 3, 5), ("wedge", 6.5, 13.5)],
}


@dataclass(frozen=True)
class Glyph:
    shape: Shape
    size: float
    fill: str | None = None
    stroke: str | None = None
    width: float = 1.0
    dashed: bool = False
    opacity: float = 1.0

    def draw(self, painter: QPainter, centre: QPointF) -> None:
        painter.save()
        painter.setOpacity(self.opacity * painter.opacity())
        pen = QPen(QColor(self.stroke), self.width) if self.stroke else QPen(Qt.PenStyle.NoPen)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if self.dashed:
            # A whole number of dashes closes the ring evenly.
            period = math.pi * self.size / max(5, round(self.size / 2.6)) / self.width
            pen.setDashPattern([0.6 * period, 0.4 * period])
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(pen)
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(_outline(self.shape, self.size).translated(centre))
        painter.restore()


def marker(theme: Theme, label: int, size: float = 11, held_out: bool = False) -> Glyph:
    """Each class has a shape, so that colour is never needed. A held-out point is hollow."""
    shape, colour = _CLASS_SHAPES[label], theme.classes[label]
    if held_out:
        return Glyph(shape, size - 1.5, theme.paper, colour, 1.6 if size > 6 else 1)
    return Glyph(shape, size, colour, theme.paper if size > 5 else None, 0.9)


def stamp(painter: QPainter, glyph: Glyph, pixels: Floats, opacity: Floats | float = 1.0) -> None:
    """Draw the glyph at each of these places. Each can have its own opacity."""
    finite = np.isfinite(pixels[:, 0] + pixels[:, 1])  # NaN crashes Qt.
    pixels, opacities = pixels.compress(finite, axis=0), (opacity * finite).compress(finite)
    if not len(pixels):
        return
    if is_vector(painter):
        for place, share in zip(pixels.tolist(), opacities.tolist(), strict=True):
            replace(glyph, opacity=share * glyph.opacity).draw(painter, QPointF(*place))
        return
    zoom = abs(painter.deviceTransform().m11())
    sprite = _sprite(glyph, zoom)
    places = np.floor(pixels * zoom + 0.5)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(places))
    table = fragments.ndarray()
    table[:, :2], table[:, 9] = places / zoom, opacities
    table[:, 2:9] = (0, 0, sprite.width(), sprite.height(), 1 / zoom, 1 / zoom, 0)
    painter.save()
    # Unsmoothed sprites on whole pixels are copied, which is many times faster.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]
    painter.restore()


@lru_cache(maxsize=256)
def _sprite(glyph: Glyph, zoom: float) -> QPixmap:
    half = math.ceil(zoom * (0.68 * glyph.size + glyph.width))
    return _pixmap(2 * half, zoom, half, lambda painter: glyph.draw(painter, QPointF()))


def _outline(shape: Shape, size: float) -> QPainterPath:
    path, radius = QPainterPath(), size / 2
    match shape:
        case "circle":
            path.addEllipse(QPointF(), radius, radius)
        case "square":
            path.addRect(QRectF(-radius, -radius, size, size))
        case "cross":
            for slant in (radius, -radius):
                path.moveTo(-radius, slant)
                path.lineTo(radius, -slant)
        case "triangle":
            path.addPolygon(_spokes([1.34 * radius] * 3))
            path.closeSubpath()
        case "star":
            path.addPolygon(_spokes([1.3 * radius, 0.55 * radius] * 5))
            path.closeSubpath()
    return path


def _spokes(radii: list[float]) -> QPolygonF:
    turn = 2 * math.pi / len(radii)
    return QPolygonF(
        [QPointF(r * math.sin(k * turn), -r * math.cos(k * turn)) for k, r in enumerate(radii)]
    )


def shape_icon(name: str, colour: str) -> QIcon:
    def draw(painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        top, bottom = (2.5, 13.5) if name == "play" else (3, 13)
        for part, start, end in _ICONS[name]:
            far_side = [(end, 8)] if part == "wedge" else [(end, top), (end, bottom)]
            painter.drawPolygon(polygon(np.array([(start, top), *far_side, (start, bottom)])))

    return QIcon(_pixmap(_ICON_SIZE * _SHARPNESS, _SHARPNESS, 0, draw))


def glyph_icon(glyph: Glyph) -> QIcon:
    centre = QPointF(_ICON_SIZE / 2, _ICON_SIZE / 2 + 1.2 * (glyph.shape == "triangle"))
    return QIcon(_pixmap(_ICON_SIZE * _SHARPNESS, _SHARPNESS, 0, lambda p: glyph.draw(p, centre)))


def _pixmap(side: int, zoom: float, origin: int, draw: Callable[[QPainter], None]) -> QPixmap:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(origin, origin)
        painter.scale(zoom, zoom)
        draw(painter)
    return pixmap
