"""Markers, stamped by the thousand, and icons, drawn because a font may lack them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap

from marginviz.gui.plots.drawing import as_array_of, is_vector, polygon
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats, Indices

#: The corners of each, clockwise from the top or from a turn past it, in units of half its size.
_POLYGONS: dict[str, tuple[list[float], float]] = {
    "triangle": ([1.34] * 3, 0),
    "diamond": ([1.34, 1.0] * 2, 0),
    "triangle down": ([1.34] * 3, 1 / 2),
    "star": ([1.3, 0.55] * 5, 0),
    "plus": ([1.25, 1.25, 0.58] * 4, -1 / 24),
    "triangle left": ([1.34] * 3, 3 / 4),
    "triangle right": ([1.34] * 3, 1 / 4),
    "four-pointed star": ([1.36, 0.52] * 4, 0),
    "bow tie": ([1.3, 1.3, 0.3] * 2, 1 / 6),
    "hourglass": ([1.3, 1.3, 0.3] * 2, -1 / 12),
}
_CLASS_SHAPES = ("circle", "triangle", "square", *list(_POLYGONS)[1:])
#: An icon is 16 units square, and is drawn four times as large to stay sharp.
_ICON = 64, 64, 4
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
    shape: str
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
    stamp_mixed(painter, (glyph,), 0, pixels, opacity)


def stamp_mixed(
    painter: QPainter,
    glyphs: tuple[Glyph, ...],
    kinds: Indices | int,
    pixels: Floats,
    opacity: Floats | float = 1.0,
) -> None:
    """`kinds` says which of the glyphs goes to each place."""
    if not len(pixels):
        return
    rows = np.empty((len(pixels), 4))
    rows[:, :2], rows[:, 2], rows[:, 3] = pixels, kinds, opacity
    rows = rows.compress(np.isfinite(pixels[:, 0] + pixels[:, 1]), axis=0)  # NaN crashes Qt.
    if not len(rows) or is_vector(painter):
        for across, up, kind, share in rows.tolist():
            glyph = glyphs[int(kind)]
            replace(glyph, opacity=share * glyph.opacity).draw(painter, QPointF(across, up))
        return
    zoom = abs(painter.deviceTransform().m11())
    side = (sprites := _sprites(glyphs, zoom)).height()
    table = np.empty((len(rows), 10))
    table[:, :2] = np.floor(rows[:, :2] * zoom + 0.5) / zoom
    table[:, 2], table[:, 9] = side * rows[:, 2], rows[:, 3]
    table[:, 3:9] = (0, side, side, 1 / zoom, 1 / zoom, 0)
    painter.save()
    # Unsmoothed sprites on whole pixels are copied, which is many times faster.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(*as_array_of(QPainter.PixmapFragment, table), sprites)
    painter.restore()


@lru_cache(maxsize=256)
def _sprites(glyphs: tuple[Glyph, ...], zoom: float) -> QPixmap:
    """A row of squares, with a glyph in the middle of each."""
    half = max(math.ceil(zoom * (0.68 * glyph.size + glyph.width)) for glyph in glyphs)
    with _painting(2 * half * len(glyphs), 2 * half, zoom) as (painter, pixmap):
        for k, glyph in enumerate(glyphs):
            glyph.draw(painter, QPointF(2 * k + 1, 1) * (half / zoom))
    return pixmap


def _outline(shape: str, size: float) -> QPainterPath:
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
        case "falling hatch" | "rising hatch":
            way = 1 if shape == "falling hatch" else -1
            for start in (-radius, 0, radius):
                low, high = max(-radius, start - radius), min(radius, start + radius)
                path.moveTo(low, way * (low - start))
                path.lineTo(high, way * (high - start))
        case _:
            radii, turn = _POLYGONS[shape]
            angles = 2 * np.pi * (turn + np.arange(len(radii)) / len(radii))
            ways = np.column_stack([np.sin(angles), -np.cos(angles)])
            path.addPolygon(polygon(radius * np.array(radii)[:, None] * ways))
            path.closeSubpath()
    return path


def shape_icon(name: str, colour: str) -> QIcon:
    top, bottom = (2.5, 13.5) if name == "play" else (3, 13)
    with _painting(*_ICON) as (painter, pixmap):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for part, start, end in _ICONS[name]:
            far_side = [(end, 8)] if part == "wedge" else [(end, top), (end, bottom)]
            painter.drawPolygon(polygon(np.array([(start, top), *far_side, (start, bottom)])))
    return QIcon(pixmap)


@lru_cache(maxsize=128)
def glyph_icon(glyph: Glyph) -> QIcon:
    with _painting(*_ICON) as (painter, pixmap):
        glyph.draw(painter, QPointF(8, 9.2 if glyph.shape == "triangle" else 8))
    return QIcon(pixmap)


@contextmanager
def _painting(width: int, height: int, zoom: float) -> Iterator[tuple[QPainter, QPixmap]]:
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(zoom, zoom)
        yield painter, pixmap
