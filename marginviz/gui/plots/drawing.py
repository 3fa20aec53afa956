"""Lines, arrows and labels, in pixels."""

import html
import math
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QPaintEngine,
    QPainter,
    QPen,
    QPolygonF,
)
from shiboken6 import VoidPtr, wrapInstance

from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.prose import printable

DASHED = (4.0, 2.5)
DOTTED = (1.0, 2.5)
_NARROWEST_CARD, _WIDEST_CARD = 180, 380
#: In pixels: about how far a drawn contour is from the traced one, and its longest straight piece.
_SAG, _LONGEST_CHORD = 0.1, 40
#: In radians, a turn that is always drawn where it is.
_CORNER, _FEW_STEPS = 0.15, 8
_MARK = secrets.token_hex(16)


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def pen(colour: str | QColor, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    result = QPen(QColor(colour), width)
    result.setCapStyle(Qt.PenCapStyle.FlatCap)
    result.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashes:
        result.setDashPattern(list(dashes))
    return result


def polygon(pixels: Floats) -> QPolygonF:
    corners = QPolygonF()
    corners.resize(len(pixels))
    if len(pixels):
        memory: Any = VoidPtr(corners.data(), 16 * len(pixels), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory).reshape(-1, 2)[:] = pixels
    return corners


def image_of(pixels: NDArray[np.uint32]) -> QImage:
    """From rows of premultiplied ARGB."""
    height, width = pixels.shape
    rows = np.ascontiguousarray(pixels)
    return QImage(rows.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()


@contextmanager
def image_for(
    painter: QPainter, rect: QRectF, paper: str | None = None
) -> Iterator[tuple[QImage, QPainter]]:
    """An image to keep and draw again, as sharp as this painter's device, and a painter on it."""
    zoom, formats = abs(painter.deviceTransform().m11()), QImage.Format
    kind = formats.Format_RGB32 if paper else formats.Format_ARGB32_Premultiplied
    image = QImage(math.ceil(zoom * rect.width()), math.ceil(zoom * rect.height()), kind)
    image.fill(QColor(paper or Qt.GlobalColor.transparent))
    image.setDevicePixelRatio(zoom)
    with QPainter(image) as on_image:
        on_image.setRenderHints(painter.renderHints())
        on_image.setFont(painter.font())
        yield image, on_image


def as_array_of(kind: type, rows: Floats) -> tuple[Any, int]:
    """For Qt's calls that take a C array of plain structures: its first element, and its length.

    Each row has the fields of one. The caller must keep the rows alive until Qt has read them.
    """
    assert rows.flags.c_contiguous
    return wrapInstance(rows.ctypes.data, kind), len(rows)


def draw_segments(painter: QPainter, stroke: QPen, starts: Floats, ends: Floats) -> None:
    if len(starts):
        lines = np.empty((len(starts), 4))
        lines[:, :2], lines[:, 2:] = starts, ends
        painter.setPen(stroke)
        painter.drawLines(*as_array_of(QLineF, lines))


def draw_curve(painter: QPainter, stroke: QPen, pixels: Floats) -> None:
    """Qt is slow to outline a wide, jagged path, so a long one is drawn as two thin passes."""
    pixels = _thinned(pixels[np.isfinite(pixels[:, 0] + pixels[:, 1])])
    if len(pixels) <= 200 or is_vector(painter) or stroke.style() != Qt.PenStyle.SolidLine:
        painter.setPen(stroke)
        painter.drawPolyline(polygon(pixels))
        return
    for shift in (-0.3, 0.3) if stroke.widthF() > 1 else (0.0,):
        draw_segments(painter, pen(stroke.color()), pixels[:-1] + shift, pixels[1:] + shift)


def draw_contour(painter: QPainter, stroke: QPen, path: Floats) -> None:
    painter.setPen(stroke)
    painter.drawPolyline(polygon(simplified(path)))


def simplified(path: Floats) -> Floats:
    """A path of short steps, with only the corners that its bends need. Qt's time goes by those.

    A chord of length s that turns by θ is s·θ/8 from its arc.
    """
    steps = np.diff(path[:, 0] + 1j * path[:, 1])
    if len(steps) <= _FEW_STEPS:
        return path
    turns, lengths = np.abs(np.angle(steps[1:] * steps[:-1].conj())), np.abs(steps[1:])
    bend = np.sqrt(turns * lengths / (8 * _SAG)) + lengths / _LONGEST_CHORD
    is_needed = (np.diff(np.floor(bend.cumsum()), prepend=0) > 0) | (turns > _CORNER)
    # A step of no length hides the turn across it.
    return path[np.r_[True, is_needed | (lengths < 1e-9), True]]


def draw_arrow(painter: QPainter, colour: str, tail: Floats, tip: Floats, width: float = 2) -> None:
    length = math.dist(tail, tip)
    if length < 1:
        return
    head = (tip - tail) / length * min(5 * width, 0.6 * length)
    side = 0.42 * np.array([-head[1], head[0]])
    painter.setPen(pen(colour, width))
    painter.drawLine(QPointF(*tail), QPointF(*(tip - 0.9 * head)))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(polygon(np.array([tip, tip - head + side, tip - head - side])))


def draw_label(
    painter: QPainter,
    text: str,
    place: QPointF,
    colour: str,
    anchor: tuple[float, float] = (0.5, 0.5),
    backing: QColor | None = None,
) -> QRectF:
    """One line of plain text. `anchor` is the share of its width and height left of and above."""
    text, metrics = printable(text), painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
    box.moveTopLeft(place - QPointF(anchor[0] * box.width(), anchor[1] * box.height()))
    if backing is not None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(backing)
        painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor(colour))
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:
        text = _in_one_run(text)
    painter.drawText(QPointF(box.left() + 3, box.top() + metrics.ascent()), text)
    return box


def wrapped(text: str, font: QFont, width: float, most: int) -> list[str]:
    """The last of the `most` lines takes all that is left."""
    metrics, lines = QFontMetrics(font), list[str]()
    for word in text.split(" ") if text else ():
        is_last = len(lines) == most
        if lines and (is_last or metrics.horizontalAdvance(f"{lines[-1]} {word}") <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def draw_card(painter: QPainter, within: QRectF, theme: Theme, text: str, place: Floats) -> None:
    """Plain text in a box beside a place, or where there is no room there, above or below it."""
    flags, (across, up) = Qt.TextFlag.TextWordWrap, place
    half = within.width() / 2 - 30
    width = min(half, _WIDEST_CARD) if half > _NARROWEST_CARD else within.width() - 16
    box = painter.boundingRect(QRectF(0, 0, width, within.height()), flags, text)
    box.adjust(-7, -5, 7, 5)
    left = across + 16 if across < within.width() / 2 else across - 16 - box.width()
    top = up - box.height() / 2
    if not 0 <= left <= within.width() - box.width():
        top = up + 16 if up < within.height() / 2 else up - 12 - box.height()
    left, top = np.minimum((left, top), np.array((within.size() - box.size()).toTuple()) - 1)
    box.moveTopLeft(QPointF(max(left, 1), max(top, 1)))
    painter.setPen(pen(theme.faint))
    painter.setBrush(translucent(theme.paper, 0.96))
    painter.drawRoundedRect(box, 6, 6)
    painter.setPen(theme.ink)
    painter.drawText(box.adjusted(7, 5, -6, 0), flags, text)


def draw_along(
    painter: QPainter,
    text: str,
    place: Floats,
    way: Floats,
    ink: str,
    backing: QColor | None = None,
) -> None:
    """Text just above a line that runs this way, or with a `backing`, right on it."""
    way = -way if way[0] < -1e-9 else way
    painter.save()
    painter.translate(QPointF(*place))
    painter.rotate(math.degrees(math.atan2(way[1], way[0])))
    if backing is None:
        draw_label(painter, text, QPointF(0, -3), ink, (0.5, 1))
    else:
        draw_label(painter, text, QPointF(), ink, backing=backing)
    painter.restore()


def evenly(path: Floats, spacing: float) -> Floats:
    """Places along a path, this many pixels apart."""
    travelled = np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum())
    steps = np.arange(0, travelled[-1], spacing)
    return np.column_stack([np.interp(steps, travelled, path[:, axis]) for axis in (0, 1)])


def _thinned(pixels: Floats) -> Floats:
    """Without the corners that fall on the same half pixel as the one before."""
    if len(pixels) < 3:
        return pixels
    cells = np.round(2 * pixels)
    moved = (cells[1:, 0] != cells[:-1, 0]) | (cells[1:, 1] != cells[:-1, 1])
    return pixels.compress(np.append(True, moved), axis=0)


def _in_one_run(text: str) -> str:
    """Qt's SVG has an element for each run of a label that mixes directions, and so turns brackets
    round. Such a label is painted in hexadecimal, which is one run, and `spelt_out` in the file.
    """
    return _MARK + text.encode().hex() if "\N{FIRST STRONG ISOLATE}" in text else text


def spelt_out(svg: str) -> str:
    return re.sub(f"{_MARK}(\\w+)", lambda run: html.escape(bytes.fromhex(run[1]).decode()), svg)
