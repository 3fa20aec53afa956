"""Markers, stamped by the thousand."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from marginviz.gui.plots.strokes import is_vector
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats

Shape = Literal["circle", "triangle", "square", "cross", "star"]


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


def class_glyph(theme: Theme, sign: float, size: float = 11) -> Glyph:
    """Negatives are circles and positives triangles, so that colour is never needed."""
    rim = theme.paper if size > 5 else None
    return Glyph("triangle" if sign > 0 else "circle", size, theme.of_class(sign), rim, 0.9)


def held_out_glyph(theme: Theme, sign: float, size: float) -> Glyph:
    """Hollow. A sign of 0 stands for both classes in a legend."""
    colour = theme.of_class(sign) if sign else theme.muted
    return Glyph(
        "triangle" if sign > 0 else "circle",
        size - 1.5,
        theme.paper,
        colour,
        1.6 if size > 6 else 1,
    )


def stamp(painter: QPainter, glyph: Glyph, pixels: Floats) -> None:
    """Draw the glyph at each of these places."""
    pixels = pixels.compress(np.isfinite(pixels[:, 0] + pixels[:, 1]), axis=0)  # NaN crashes Qt.
    if not len(pixels):
        return
    if is_vector(painter):
        for place in pixels.tolist():
            glyph.draw(painter, QPointF(*place))
        return
    zoom = abs(painter.deviceTransform().m11())
    sprite = _sprite(glyph, zoom)
    places = np.floor(pixels * zoom + 0.5)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(places))
    table = fragments.ndarray()
    table[:, :2] = places / zoom
    table[:, 2:] = (0, 0, sprite.width(), sprite.height(), 1 / zoom, 1 / zoom, 0, 1)
    painter.save()
    # Unsmoothed sprites on whole pixels are copied, which is many times faster.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]
    painter.restore()


@lru_cache(maxsize=256)
def _sprite(glyph: Glyph, zoom: float) -> QPixmap:
    half = math.ceil(zoom * (0.68 * glyph.size + glyph.width))
    pixmap = QPixmap(2 * half, 2 * half)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        painter.scale(zoom, zoom)
        glyph.draw(painter, QPointF())
    return pixmap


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
