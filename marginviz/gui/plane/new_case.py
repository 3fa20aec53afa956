"""The unlabelled point that the fit is asked about, with the way to its nearest boundary."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from marginviz.explain.new_case import answer
from marginviz.gui.plane.point_tooltip import draw_tooltip
from marginviz.gui.plots.drawing import draw_arrow, draw_label
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import resized


def draw_new_case(painter: QPainter, area: PlotArea, workspace: Workspace) -> list[str]:
    """Returns what the viewer should be told."""
    case, state, theme = workspace.scene.display.case, workspace.state, workspace.theme
    if case is None or len(case) != state.scene.dataset.X.shape[1]:
        return []
    x, project = np.array(case), workspace.projection.current.project
    found, place = answer(state, x), area.pixels(project(x[None])[0])
    tip = place if found.flipped is None else area.pixels(project(found.flipped[None])[0])
    draw_arrow(painter, theme.target, place, tip, 1.8)
    Glyph("circle", 20, theme.paper, theme.target, 2.2).draw(painter, QPointF(*place))
    painter.save()
    painter.setFont(resized(painter.font(), 1.1, bold=True))
    draw_label(painter, "?", QPointF(*place), theme.target)
    painter.restore()
    points = area.pixels(workspace.projection.current.places(state.scene.dataset)[:500])
    avoided = np.vstack([points, np.linspace(place, tip, 100), np.tile(place, (500, 1))])
    draw_tooltip(painter, area, theme, found.heading, found.rows, place, avoided)
    return [] if area.rect.contains(*place) else ["the new case is out of view"]
