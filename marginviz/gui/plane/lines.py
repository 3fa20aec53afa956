"""Straight things on the plane: a level line with its name, the arrow w, and the grid."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPen

from marginviz.gui.plane.screen_line import ScreenLine
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.strokes import draw_arrow, draw_label, draw_segments, pen
from marginviz.gui.widgets.theme import Theme, resized, translucent
from marginviz.learn.arrays import Floats

ARROW_LENGTH = 62


def draw_level(
    painter: QPainter, line: ScreenLine, level: float, stroke: QPen, text: str = ""
) -> None:
    """The line f = level, named near its right end."""
    ends = line.ends(level)
    if ends is None:
        return
    start, end = ends
    length = math.dist(start, end)
    along = (end - start) / length
    painter.setPen(stroke)
    painter.drawLine(QPointF(*(start - 9 * along)), QPointF(*(end + 9 * along)))
    # The margin lines' names would pile up on a narrow margin.
    crowded = level != 0 and line.steepness * 1.5 * painter.fontMetrics().height() > 1
    if text and length > 140 and not crowded:
        draw_along(painter, text, end - 64 * along, along, stroke.color().name())


def draw_along(
    painter: QPainter,
    text: str,
    place: Floats,
    along: Floats,
    colour: str,
    backing: QColor | None = None,
) -> None:
    """Text just above a line, or with a `backing`, right on it."""
    painter.save()
    painter.translate(QPointF(*place))
    painter.rotate(math.degrees(math.atan2(along[1], along[0])))
    if backing is None:
        draw_label(painter, text, QPointF(0, -3), colour, (0.5, 1))
    else:
        draw_label(painter, text, QPointF(), colour, backing=backing)
    painter.restore()


def draw_w(painter: QPainter, theme: Theme, line: ScreenLine, foot: Floats) -> None:
    """w's direction. Its length is in inverse units, so it has none on the plane."""
    draw_arrow(painter, theme.ink, foot, foot + ARROW_LENGTH * line.normal, 1.8)
    painter.save()
    painter.setFont(resized(painter.font(), 1.15, bold=True))
    place = (
        foot + 0.7 * ARROW_LENGTH * line.normal + 13 * np.array([-line.normal[1], line.normal[0]])
    )
    draw_label(painter, "w", QPointF(*place), theme.ink)
    painter.restore()


def draw_grid(painter: QPainter, frame: Frame, theme: Theme) -> None:
    """The grid that points snap to."""
    corner = frame.pixels(frame.snapped(np.array([frame.left, frame.top])))
    spacing = frame.grid / np.abs(frame.per_pixel)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for axis in (0, 1):
        places = np.arange(corner[axis], frame.size[axis], spacing[axis])
        starts, ends = np.zeros((len(places), 2)), np.tile(frame.size, (len(places), 1))
        starts[:, axis] = ends[:, axis] = places
        draw_segments(painter, pen(translucent(theme.muted, 0.16)), starts, ends)
    painter.restore()
