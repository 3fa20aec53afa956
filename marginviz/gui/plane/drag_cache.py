"""What the plane keeps from frame to frame while points are dragged."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from marginviz.gui.plane.tools import MovePoints
from marginviz.gui.plots.drawing import image_for, polygon
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import DraggedScatter, Scatter, draw_selection
from marginviz.learn.arrays import Floats
from marginviz.learn.probabilities import probability_obstacle

Drawing = Callable[[QPainter, Scatter], None]
#: In pixels: that of the heaviest point's marker, with its halo.
_REACH = 32


class DragCache:
    """Always the image of the other points. While the line stands still, the whole picture."""

    def __init__(self, gesture: MovePoints, before: Scatter) -> None:
        self._gesture, self._workspace = gesture, gesture.workspace
        self._scatter = DraggedScatter(before, gesture.points)
        self._key: object = None
        self._backdrop: QImage | None = None

    def suits(self, area: PlotArea) -> bool:
        """Whether it can draw in this area, and the fit on show is of these same rows."""
        scene, shown = self._workspace.scene, self._workspace.state.scene
        is_in_step = scene.source.keeps_rows_of(shown.source)
        return self._gesture.dragging and is_in_step and area == self._scatter.area

    def stale_rect(self) -> QRectF | None:
        """Round the markers, if nothing else has changed. It is empty if they have not moved."""
        if self._backdrop is None or self._backdrop_key() != self._key:
            return None
        drawn, due = (
            self._scatter.pixels(self._scatter.points),
            self._scatter.area.pixels(self._places),
        )
        if np.array_equal(drawn, due):
            return QRectF()
        return polygon(np.vstack([drawn, due])).boundingRect() + QMarginsF(*[_REACH] * 4)

    def draw(self, painter: QPainter, picture: Drawing) -> None:
        workspace, scatter = self._workspace, self._scatter
        scatter.move_to(self._places)
        last, self._key = self._key, self._backdrop_key()
        if last is None or last != self._key:
            self._backdrop = None
            picture(painter, scatter)
            return
        if self._backdrop is None:
            with image_for(painter, scatter.area.rect, workspace.theme.paper) as (image, on_image):
                picture(on_image, scatter.rest)
            self._backdrop = image
        painter.drawImage(QPointF(), self._backdrop)
        scatter.only(scatter.points).draw(painter, workspace.theme)
        draw_selection(painter, scatter, workspace, among=scatter.points)

    @property
    def _places(self) -> Floats:
        return self._workspace.projection.current.project(self._gesture.moved)

    def _backdrop_key(self) -> object:
        """What the picture depends on, or None if the points move more than their markers."""
        workspace, points = self._workspace, self._scatter.points
        state, display = workspace.state, workspace.scene.display
        if not (state.fit and state.marks and state.scene.model.is_linear) or state.run:
            return None
        if display.overlays or display.comparisons or workspace.influence.is_on:
            return None
        if not probability_obstacle(state.scene.model):  # A note follows the pointer.
            return None
        is_marked = any(flags[points].any() for flags in state.marks)
        if is_marked or state.scene.hand:
            return None
        return state.fit.theta.tobytes(), display, workspace.theme, len(state.scene.pins)
