"""The classes' convex hulls, their reduced hulls, and the shortest segment between them."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from marginviz.gui.plots.drawing import DOTTED, pen, polygon
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats

#: Qt cannot draw, let alone dash, an edge that runs this many pixels out of sight.
_FARTHEST = 1e5


def draw_hulls(painter: QPainter, area: PlotArea, workspace: Workspace) -> list[str]:
    """If they are asked for, or show why there is no fit. Returns notes for the viewer."""
    state, asked = workspace.state, "hulls" in workspace.scene.display.overlays
    if not (state.result and (asked or state.hulls_meet)):
        return []
    hulls = state.hulls_on(workspace.projection.current)
    theme = workspace.theme.for_split(state.scene.split)
    colours = theme.negative, theme.positive
    painter.save()
    for corners, colour in zip(hulls.whole if hulls.reduced else (), colours, strict=False):
        pixels = area.pixels(corners)
        painter.setPen(pen(colour, 1.2, DOTTED if abs(pixels).max() < _FARTHEST else ()))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(polygon(pixels))
    for corners, colour in zip(hulls.reduced or hulls.whole, colours, strict=False):
        _fill(painter, area.pixels(corners), colour, 0.2 if hulls.reduced else 0.12)
    if hulls.overlap is not None:
        _fill(painter, area.pixels(hulls.overlap), theme.alert, 0.25)
    notes = list(hulls.notes) if asked or hulls.reduced else []
    if hulls.segment is not None:
        ends = area.pixels(hulls.segment)
        _draw_segment(painter, ends, theme)
        joining = "the bar joins the hulls’ closest points"
        notes.append("the hulls barely part" if math.dist(*ends) < 3 else joining)
    painter.restore()
    return notes


def _fill(painter: QPainter, pixels: Floats, colour: str, opacity: float) -> None:
    painter.setPen(pen(colour, 1.5))
    painter.setBrush(translucent(colour, opacity))
    painter.drawPolygon(polygon(pixels))


def _draw_segment(painter: QPainter, ends: Floats, theme: Theme) -> None:
    painter.setPen(pen(theme.target, 3))
    painter.drawPolyline(polygon(ends))
    painter.setPen(pen(theme.paper))
    painter.setBrush(QColor(theme.target))
    for end in ends:
        painter.drawEllipse(QPointF(*end), 4.5, 4.5)
