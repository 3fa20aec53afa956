"""The lift's chart, which the mouse and the arrow keys turn."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter

from marginviz.explain.lift import describe_bump
from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.drawing import image_for, is_vector
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import class_entries, draw_notes
from marginviz.gui.state.selection import NO_ROWS, indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.lift_painter import LiftPicture, cut_pen, plane_pen, shadow_pen
from marginviz.learn.arrays import Floats, Indices
from marginviz.scene.camera import Camera
from marginviz.scene.lifted_fit import MOST_POINTS, LiftedFit

_DEGREES_PER_PIXEL, _STRIDE, _LONG_STRIDE = 0.5, 5, 30
_PICK_RADIUS, _SLIP = 8, 4
#: Each key moves the near side of the box as a drag that way would.
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class LiftChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.lifted: LiftedFit | None = None
        self.camera, self.rise = Camera(), 1.0
        #: What the last picture said of itself.
        self.notes: list[str] = []
        self._grabbed: tuple[Floats, Camera] | None = None
        self._turning = False
        self._kept: tuple[object, QImage] | None = None
        super().__init__(workspace.theme)
        self.across.hide()
        self.up.setWidth(4)
        self.up.hide()
        self.setAccessibleName("The lift")
        self.setMinimumSize(200, 200)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        workspace.selection.hovered_changed.connect(self.redraw)
        workspace.selection.selection_changed.connect(self.redraw)

    @property
    def picture(self) -> LiftPicture:
        assert self.lifted
        return LiftPicture(self.lifted, self.camera, self.rise, self.area, self.theme)

    def display(self, lifted: LiftedFit | None) -> None:
        self.lifted = lifted
        if lifted:
            scene, theme = lifted.state.scene, self.theme
            entries = class_entries(scene.dataset, theme, lifted.split)
            if lifted.split.negative is not None:  # The other classes take no part.
                count = len(scene.source.class_names)
                entries = [*(entries[k or 0] for k in lifted.split), *entries[count:]]
            entries += [
                LegendEntry("plane", plane_pen(theme)),
                LegendEntry("threshold" if scene.threshold else "f = 0", cut_pen(theme)),
                LegendEntry("its shadow", shadow_pen(theme)),
            ]
            self.set_legend(entries)
            self.set_caption(
                "" if scene.is_binary else lifted.split.title(scene.source.class_names)
            )
        self.redraw()

    def look(self, camera: Camera) -> None:
        self.camera = camera
        self.redraw()

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        if (lifted := self.lifted) is None:
            return
        picture, selection = self.picture, self._workspace.selection
        self._draw_kept(painter, picture, area)
        hovered, selected = self._indices(selection.hovered), self._indices(selection.selected)
        subject, self.notes = hovered if len(hovered) else selected, []
        if lifted.has_bumps and len(subject) == 1:
            bump = lifted.bump(int(subject[0]))
            if bump and bump.height:
                picture.draw_bump(painter, bump)
            self.notes.append(describe_bump(bump))
        elif lifted.has_bumps and self._workspace.gives_hints:
            self.notes.append("point at a support vector to see its bump")
        if len(selected) > 1:
            selected = np.intersect1d(selected, lifted.indices, assume_unique=True)
        if len(marked := np.append(selected[:MOST_POINTS], hovered)):
            picture.draw_marked(painter, marked)
        draw_notes(painter, area, self.theme, self.notes)

    def _draw_kept(self, painter: QPainter, picture: LiftPicture, area: PlotArea) -> None:
        """Pointing and selecting leave its thousands of facets as they are."""
        if is_vector(painter):
            picture.draw(painter)
            return
        key = self.lifted, self.camera, self.rise, area, self.theme, painter.deviceTransform().m11()
        if self._kept is None or self._kept[0] != key:
            with image_for(painter, area.rect, self.theme.paper) as (image, on_image):
                picture.draw(on_image)
            self._kept = key, image
        painter.drawImage(QPointF(), self._kept[1])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grabbed, self._turning = (self.pixel_of(event), self.camera), False

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        if self._grabbed is None:
            rows = self._rows_at(pixel)
            self._workspace.selection.hover(int(rows[0]) if len(rows) else None)
            return
        start, camera = self._grabbed
        self._turning = self._turning or math.dist(pixel, start) >= _SLIP
        if self._turning:
            across, down = (_DEGREES_PER_PIXEL * (pixel - start)).tolist()
            self.look(camera.moved(-across, down))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grabbed and event.button() == Qt.MouseButton.LeftButton:
            self._grabbed = None
            if not self._turning:
                self._workspace.selection.select(self._rows_at(self.pixel_of(event)))

    def leaveEvent(self, event: QEvent) -> None:
        self._workspace.selection.hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := _ARROWS.get(event.key()):
            far = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            stride = _LONG_STRIDE if far else _STRIDE
            self.look(self.camera.moved(stride * way[0], stride * way[1]))
        elif event.key() == Qt.Key.Key_Home:
            self.look(Camera())
        else:
            event.ignore()

    @property
    def _shows_todays_rows(self) -> bool:
        source = self._workspace.scene.source
        return self.lifted is not None and source.keeps_rows_of(self.lifted.state.scene.source)

    def _indices(self, rows: Indices) -> Indices:
        """Those of these rows that take part in the problem on show."""
        if not (self.lifted and self._shows_todays_rows):
            return NO_ROWS
        dataset = self.lifted.state.scene.dataset
        indices = indices_of(rows, dataset)
        return indices.compress(self.lifted.split.signs(dataset.labels[indices]) != 0)

    def _rows_at(self, pixel: Floats) -> Indices:
        """That of the nearest point, if one is within reach."""
        if not (self.lifted and self._shows_todays_rows):
            return NO_ROWS
        distances = np.hypot(*(self.picture.pixels(self.lifted.points) - pixel).T)
        nearest = self.lifted.indices[[distances.argmin()]]
        rows = self.lifted.state.scene.dataset.rows[nearest]
        return rows if distances.min() <= _PICK_RADIUS else NO_ROWS
