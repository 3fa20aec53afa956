"""What the plane keeps from frame to frame while points are dragged."""

from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from marginviz.gui.plane.tools import MovePoints
from marginviz.gui.plots.drawing import image_for
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import DraggedScatter, Scatter, draw_selection

Drawing = Callable[[QPainter, Scatter], None]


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

    def draw(self, painter: QPainter, picture: Drawing) -> None:
        workspace, scatter = self._workspace, self._scatter
        scatter.move_to(workspace.projection.current.project(self._gesture.moved))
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

    def _backdrop_key(self) -> object:
        """What the picture depends on, or None if the points move more than their markers."""
        workspace, points = self._workspace, self._scatter.points
        state, display = workspace.state, workspace.scene.display
        if not (state.fit and state.marks and state.scene.model.is_linear) or state.run:
            return None
        if display.overlays or display.comparisons or workspace.influence.is_on:
            return None
        is_marked = any(flags[points].any() for flags in state.marks)
        if is_marked or state.scene.hand:
            return None
        return state.fit.theta.tobytes(), display, workspace.theme, len(state.scene.pins)
