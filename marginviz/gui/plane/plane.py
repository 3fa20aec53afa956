"""The plane's widget: it paints the picture, and turns the mouse into gestures."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from marginviz.gui.plane import framing, symbols
from marginviz.gui.plane.card import draw_card
from marginviz.gui.plane.gestures import Gesture, MovePoints, Pan, Press, SelectBox
from marginviz.gui.plane.hand import Handles
from marginviz.gui.plane.keyboard import Keyboard
from marginviz.gui.plane.layers import Layers
from marginviz.gui.plane.lines import draw_grid
from marginviz.gui.plane.notice import Notice
from marginviz.gui.plane.tools import ADD, Toolbox
from marginviz.gui.plane.what_if import draw_what_if
from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.overlays import draw_notes, draw_selection
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.learn.arrays import Floats
from marginviz.scene.display import View
from marginviz.scene.source import Source

_PICK_RADIUS, _MOST_TOLD_APART = 9, 12
_Button = Qt.MouseButton


class Plane(Chart):
    #: A right-click on a point, which is now selected, at this place on the screen.
    menu_requested = Signal(QPoint)

    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        self._workspace, self._toolbox = workspace, toolbox
        self._source = workspace.state.scene.source
        self._view = workspace.scene.display.view or framing.fitted_view(self._source)
        self._gesture: Gesture | None = None
        self._button = _Button.NoButton
        self._mouse: Floats | None = None
        self._pivot: Floats | None = None
        self._drawn: tuple[Source, Scatter] | None = None
        #: What the last picture said of itself.
        self.notes: list[str] = []
        self.keyboard = Keyboard(workspace, toolbox)
        super().__init__(workspace.theme)
        self.setAccessibleName("The plane")
        self.setMinimumSize(320, 200)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.notice = Notice(workspace, toolbox, self.viewport())
        self.canvas.geometryChanged.connect(lambda: self.notice.place_in(self.plotting_area))
        for signal in (workspace.live.changed, workspace.document.display_changed):
            signal.connect(self._refresh)
        workspace.comparison_fits.changed.connect(self.redraw)
        for signal in (
            workspace.selection.hovered_changed,
            workspace.selection.selection_changed,
            toolbox.changed,
        ):
            signal.connect(self.redraw)
        workspace.document.changed.connect(self._drop_overtaken_gesture)
        self._refresh()

    def limits_for(self, width: float, height: float) -> tuple[float, float, float, float]:
        return framing.limits(self._view, width, height)

    @property
    def view(self) -> View:
        return self._view

    def fit_view(self) -> None:
        self._workspace.document.set_display(view=framing.fitted_view(self._workspace.scene.source))

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        frame = self.frame
        about = frame.size / 2 if about is None else about
        self._workspace.document.set_display(
            view=framing.zoomed(frame, factor, about, self._view.stretched)
        )

    def draw(self, painter: QPainter, frame: Frame) -> None:
        workspace, theme = self._workspace, self.theme
        state, display = workspace.state, workspace.scene.display
        scatter = self._scatter_of(state.scene.source, frame)
        layers = Layers(painter, scatter, theme, state, display)
        layers.draw()
        layers.notes += draw_what_if(painter, frame, workspace)
        if display.snap:
            draw_grid(painter, frame, theme)
        draw_selection(painter, scatter, workspace)
        if state.scene.hand:
            Handles(state.scene.hand, frame, self._pivot).draw(painter, theme)
        stretched = ["axes stretched: distances and angles are not true"] * self._view.stretched
        self.notes = stretched + layers.notes
        left = layers.fills_bottom_right and self.keyboard.crosshair is None
        draw_notes(painter, frame, theme, self.notes, left=left)
        self._draw_pointer(painter, scatter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, button = self.pixel_of(event), event.button()
        if self._gesture or not self.frame.rect.contains(QPointF(*pixel)):
            return
        sign = self._toolbox.sign * (-1 if button == _Button.RightButton else 1)
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        press = Press(self._workspace, self.frame, self._view.stretched, pixel, sign, shift)
        row, selection = self._row_at(pixel), self._workspace.selection
        if row is not None and button == _Button.RightButton:
            if row not in selection.selected:
                selection.select(np.array([row], dtype=np.intp))
            self.menu_requested.emit(event.globalPosition().toPoint())
        elif button in (_Button.LeftButton, _Button.RightButton, _Button.MiddleButton):
            self._button, self._gesture = button, self._gesture_for(press, button, row)
            self._workspace.document.set_mouse_down(True)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = pixel = self.pixel_of(event)
        if self.keyboard.put_away():
            self.redraw()
        if self._gesture:
            self._gesture.move(pixel)
        else:
            self._point_at(pixel)
        if self._toolbox.tool.radius or isinstance(self._gesture, SelectBox):
            self.redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._button:
            self._end_gesture().release()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._gesture:
            self.zoom(1.2 ** (event.angleDelta().y() / 120), self.pixel_of(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._workspace.selection.hover(None)
        self.redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gesture:
            if event.key() == Qt.Key.Key_Escape:
                self._end_gesture().cancel()
        elif self.keyboard.press(event, self.frame, self._view.stretched):
            self.redraw()
        else:
            event.ignore()

    def _end_gesture(self) -> Gesture:
        assert self._gesture
        gesture, self._gesture = self._gesture, None
        self._workspace.document.set_mouse_down(False)
        self.redraw()
        return gesture

    def _gesture_for(self, press: Press, button: Qt.MouseButton, row: int | None) -> Gesture:
        if button == _Button.MiddleButton:
            return Pan(press)
        handles = self._handles()
        grip = handles.grip(press.pixel) if handles and button == _Button.LeftButton else None
        if handles and grip and (row is None or handles.on_knob(press.pixel)):
            self._pivot = press.frame.data(handles.line.anchor)
            return grip(press, handles)
        if row is not None:
            return MovePoints(press, row)
        tool = self._toolbox.tool
        return SelectBox(press) if press.extend and tool is ADD else tool.gesture(press)

    def _handles(self) -> Handles | None:
        hand = self._workspace.scene.hand
        return Handles(hand, self.frame, self._pivot) if hand else None

    def _row_at(self, pixel: Floats) -> int | None:
        if self._toolbox.tool.radius:
            return None
        source = self._workspace.scene.source
        scatter = self._scatter_of(source, self.frame)
        point = scatter.nearest(pixel, _PICK_RADIUS)
        if point is None:
            return None
        row = int(source.dataset.rows[point])
        # In the thick of a density image no point can be seen, so a drag there pans or selects.
        buried = scatter.is_dense and len(scatter.near(pixel, _PICK_RADIUS)) > _MOST_TOLD_APART
        return None if buried and not self._workspace.selection.is_selected(row) else row

    def _scatter_of(self, source: Source, frame: Frame) -> Scatter:
        if self._drawn is None or self._drawn[0] is not source or self._drawn[1].frame != frame:
            self._drawn = source, Scatter.of(source, frame)
        return self._drawn[1]

    def _point_at(self, pixel: Floats) -> None:
        inside = self.frame.rect.contains(QPointF(*pixel))
        row, handles = self._row_at(pixel) if inside else None, self._handles()
        self._workspace.selection.hover(row)
        shape = Qt.CursorShape.CrossCursor if inside else Qt.CursorShape.ArrowCursor
        if row is not None or (handles and handles.grip(pixel)):
            shape = Qt.CursorShape.OpenHandCursor
        self.viewport().setCursor(shape)

    def _draw_pointer(self, painter: QPainter, scatter: Scatter) -> None:
        state, radius, frame = self._workspace.state, self._toolbox.tool.radius, scatter.frame
        self.keyboard.draw(painter, frame)
        if self._gesture:
            self._gesture.draw(painter)
        if radius and self._mouse is not None:
            Glyph("circle", 2 * radius, stroke=self.theme.muted).draw(
                painter, QPointF(*self._mouse)
            )
        if not (self._gesture and self._gesture.dragging):
            hovered = indices_of(self._workspace.selection.hovered, state.scene.dataset)
            for index, place in zip(hovered, scatter.pixels(hovered), strict=True):
                draw_card(painter, frame, self.theme, state, index, place)

    def _refresh(self) -> None:
        scene, source = self._workspace.scene, self._workspace.state.scene.source
        # The view changes when the picture does, so that no frame pairs new axes with old points.
        if source.continues(scene.source):
            self._view = scene.display.view or self._view_for(source)
            self._source = source
            self.set_legend(symbols.legend(scene, self.theme))
        for axis, name in zip((self.across, self.up), source.feature_names, strict=True):
            axis.describe(name)
        self.redraw()

    def _view_for(self, source: Source) -> View:
        """Fitted once for each data set, and then left alone while its points are edited."""
        return self._view if source.continues(self._source) else framing.fitted_view(source)

    def _drop_overtaken_gesture(self) -> None:
        """An undo or a deletion in mid-drag may have taken the dragged points away."""
        if self._gesture and self._workspace.document.gesture is not self._gesture:
            self._end_gesture()
