"""Grids, and the look of a textbook's exercise: axes through the origin, and numbered points."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from marginviz.gui.plots.drawing import draw_arrow, draw_label, draw_segments, pen
from marginviz.gui.plots.plot_area import PlotArea, fitted_view
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Indices

GRAPH_PAPER = "As in a textbook: axes through the origin, a grid, and numbered points."
_MOST_NUMBERED = 60


def set_graph_paper(workspace: Workspace, on: bool) -> None:
    """The view is fitted again, to take in the origin or to let it go."""
    workspace.document.set_overlay("graph-paper", on)
    if workspace.scene.is_planar and workspace.shows_its_data:
        view = fitted_view(workspace.scene, workspace.projection.current)
        workspace.document.set_display(view=view)


def draw_grid(painter: QPainter, area: PlotArea, theme: Theme) -> None:
    """It is the one that points snap to."""
    corner = area.pixels(area.snapped(np.array([area.left, area.top])))
    spacing = area.grid / np.abs(area.per_pixel)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for axis in (0, 1):
        places = np.arange(corner[axis], area.size[axis], spacing[axis])
        starts, ends = np.zeros((len(places), 2)), np.tile(area.size, (len(places), 1))
        starts[:, axis] = ends[:, axis] = places
        draw_segments(painter, pen(translucent(theme.muted, 0.16)), starts, ends)
    painter.restore()


def draw_axes(painter: QPainter, area: PlotArea, theme: Theme) -> None:
    (across, up), (width, height) = area.pixels(np.zeros(2)), area.size
    if 0 <= up <= height:
        draw_arrow(painter, theme.muted, np.array([0, up]), np.array([width, up]), 1.4)
    if 0 <= across <= width:
        draw_arrow(painter, theme.muted, np.array([across, height]), np.array([across, 0]), 1.4)


def draw_numbers(painter: QPainter, scatter: Scatter, theme: Theme, numbers: Indices) -> list[str]:
    """Each is below and left of its point, where no count or α stands. Returns any note."""
    if scatter.shown > _MOST_NUMBERED:
        return [f"zoom in to {_MOST_NUMBERED} points for their numbers"]
    points, sharing = np.flatnonzero(scatter.in_view), dict[tuple[float, float], list[str]]()
    places = scatter.pixels(points) + np.outer(0.5 * scatter.sizes(points) + 2, (-1, 1))
    for (across, up), number in zip(places.tolist(), numbers[points], strict=True):
        sharing.setdefault((across, up), []).append(f"#{number}")
    for place, names in sharing.items():
        draw_label(painter, " ".join(names), QPointF(*place), theme.ink, (1, 0))
    return []
