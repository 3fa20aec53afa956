"""The plane's widget: it paints the picture, and turns the mouse into gestures."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QCheckBox

from marginviz.explain.points import describe_point, describe_probabilities
from marginviz.gui.plane.advice_banner import AdviceBanner
from marginviz.gui.plane.drag_cache import DragCache
from marginviz.gui.plane.framing import Framing
from marginviz.gui.plane.keyboard import KeyboardEditor
from marginviz.gui.plane.layers import Layers
from marginviz.gui.plane.legend import PlaneLegend
from marginviz.gui.plane.line_handles import LineHandles
from marginviz.gui.plane.line_labels import LabelPlaces
from marginviz.gui.plane.new_case import draw_new_case
from marginviz.gui.plane.point_tooltip import draw_tooltip
from marginviz.gui.plane.scatter_cache import ScatterCache
from marginviz.gui.plane.tools import ADD, Gesture, MousePress, MovePoints, Pan, SelectBox, Toolbox
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.plot_area import PlotArea, fitted_view
from marginviz.gui.plots.scatter import Scatter, draw_notes
from marginviz.gui.plots.zoomable_chart import ZoomableChart
from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import tip
from marginviz.learn.arrays import Floats
from marginviz.learn.probabilities import probability_obstacle
from marginviz.scene.display import ViewRange

_PICK_RADIUS, _MOST_TOLD_APART = 9, 12
#: A slider that has not moved for this long is taken to be at rest.
_SLIDER_REST_MS = 250
#: Up to this many points, one that is dragged along the grid is counted with those it meets.
_MOST_RECOUNTED = 500
_Button = Qt.MouseButton
_STRETCHED = "unequal scales: right angles are not drawn as right angles"
_HELD = "the axes stand still until the drag ends: only the marks are exact meanwhile"
_EQUAL_SCALES = (
    "One scale for both axes keeps angles and distances true. Off, each fits its column."
)


class Plane(ZoomableChart):
    #: A right-click on a point, which is now selected, at this place on the screen.
    menu_requested = Signal(QPoint)

    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        self._workspace, self._toolbox = workspace, toolbox
        self._gesture: Gesture | None = None
        self._button = _Button.NoButton
        self._mouse: Floats | None = None
        self._pivot: Floats | None = None
        self._scatters, self._framing = ScatterCache(workspace), Framing()
        self._drag: DragCache | None = None
        self._label_places: LabelPlaces = {}
        #: What the last picture said of itself.
        self.notes: list[str] = []
        self.legend = PlaneLegend(workspace)
        self.keyboard = KeyboardEditor(workspace, toolbox)
        super().__init__(workspace.theme)
        self._sliding = QTimer(self, singleShot=True, interval=_SLIDER_REST_MS)
        self._sliding.timeout.connect(self.redraw)
        self.setAccessibleName("The plane")
        self.setMinimumSize(320, 200)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.banner = AdviceBanner(workspace, toolbox, self.viewport())
        self.equal_scales = QCheckBox("Equal scales", self.viewport())
        self.equal_scales.setToolTip(tip(_EQUAL_SCALES))
        self.equal_scales.setCursor(Qt.CursorShape.ArrowCursor)
        self.equal_scales.clicked.connect(lambda equal: self._fit(stretched=not equal))
        self.equal_scales.hide()
        self.canvas.geometryChanged.connect(self._place_controls)
        workspace.projection.changed.connect(self._follow_fit)
        for signal in (
            workspace.document.display_changed,
            workspace.document.released,
            workspace.comparison_fits.changed,
        ):
            signal.connect(self._refresh)
        for signal in (
            workspace.selection.hovered_changed,
            workspace.selection.selection_changed,
            workspace.influence.changed,
            toolbox.changed,
        ):
            signal.connect(self.redraw)
        workspace.document.changed.connect(self._follow_edit)
        self._refresh()

    def fit_view(self) -> None:
        """Where there is a choice of scales, it is kept."""
        self._fit(None if self.equal_scales.isHidden() else self.view.stretched)

    def zoom(self, factor: float) -> None:
        self._workspace.document.set_display(view=self.area.zoomed(factor, self.area.middle))

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        if self._drag and self._drag.suits(area):
            self._drag.draw(painter, self._draw_picture)
        else:
            self._draw_picture(
                painter, scatter := self._scatters.of(self._workspace.state.scene, area)
            )
            self._draw_pointer(painter, scatter)

    def _draw_picture(self, painter: QPainter, scatter: Scatter) -> None:
        workspace, scene, area = self._workspace, self._workspace.state.scene, scatter.area
        layers = Layers(painter, scatter, workspace)
        layers.draw()
        if scene.hand:
            LineHandles(scene.hand, area, self._pivot).draw(painter, self.theme)
        projection = workspace.projection
        stretched = [_STRETCHED] * (area.stretched and not projection.current.caption)
        held = [_HELD] * (projection.is_held and projection.current.follows_fit)
        is_heeded = workspace.gives_hints and self.isActiveWindow()
        hint = [self.legend.hint] if self.legend.hint and is_heeded else []
        self.notes = stretched + held + layers.notes + hint + self._under_pointer(area)
        self.notes += draw_new_case(painter, area, workspace)
        left = layers.fills_bottom_right and self.keyboard.crosshair is None
        if not (self._is_dragging or self._sliding.isActive()):
            self._label_places.clear()
        layers.draw_labels(self.notes, self._label_places, left=left)
        draw_notes(painter, area, self.theme, self.notes, left=left)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, button = self.pixel_of(event), event.button()
        if self._gesture or not self._workspace.shows_its_data:
            return
        if (chosen := self._legend_button_at(pixel)) is not None:
            self.legend.choose(chosen)
        if not self.area.rect.contains(*pixel):
            return
        self._workspace.projection.arrive()
        label = self._toolbox.label_to_add(
            self._workspace.scene, other=button == _Button.RightButton
        )
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        press = MousePress(self._workspace, self.area, pixel, label, shift)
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
        if self.keyboard.hide_crosshair():
            self.redraw()
        if self._gesture:
            is_slow = self._drag and not self._workspace.live.settled
            self._drag = self._drag or self._drag_cache()
            self._gesture.move(pixel)
            if not self._redraw_markers() and is_slow:
                self.redraw()  # The points do not wait for a slow fit.
        else:
            self._point_at(pixel)
        has_readout = not probability_obstacle(self._workspace.model)
        if self._toolbox.tool.radius or isinstance(self._gesture, SelectBox) or has_readout:
            self.redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._button:
            self._end_gesture().release()

    def move_view(self, view: ViewRange) -> None:
        if not self._gesture:
            self._workspace.document.set_display(view=view)

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._workspace.selection.hover(None)
        self.redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gesture:
            if event.key() == Qt.Key.Key_Escape:
                self._end_gesture().cancel()
        elif self.keyboard.press(event, self.area):
            self.redraw()
        else:
            event.ignore()

    def _fit(self, stretched: bool | None) -> None:
        workspace = self._workspace
        if workspace.shows_its_data:
            projection = workspace.projection.current
            view = fitted_view(workspace.scene, projection, stretched)
            # A view that turns with the fit must go on being fitted.
            follows = projection.follows_fit and view.stretched
            workspace.document.set_display(view=None if follows else view)

    def _legend_button_at(self, pixel: Floats) -> int | None:
        return next((k for k, box in self.legend_buttons.items() if box.contains(*pixel)), None)

    def _offer_scales(self, offered: bool) -> None:
        self.equal_scales.setChecked(not self.view.stretched)
        if offered == self.equal_scales.isHidden():
            self.equal_scales.setVisible(offered)
            self._place_controls()

    def _place_controls(self) -> None:
        self.banner.place_in(self.canvas_rect)
        switch = self.equal_scales
        switch.adjustSize()
        switch.move(int(self.canvas_rect.right()) - switch.width(), self.height() - switch.height())
        self.across.reserved = 0 if switch.isHidden() else switch.width() / self.theme.zoom + 8
        self.across.update()

    @property
    def _is_dragging(self) -> bool:
        return self._gesture is not None and self._gesture.dragging

    def _drag_cache(self) -> DragCache | None:
        scene = self._workspace.scene
        may_stack = scene.display.snap and len(scene.dataset) <= _MOST_RECOUNTED
        if may_stack or not isinstance(self._gesture, MovePoints):
            return None
        return DragCache(self._gesture, self._scatters.of(scene, self.area))

    def _end_gesture(self) -> Gesture:
        assert self._gesture
        gesture, self._gesture, self._drag = self._gesture, None, None
        self._workspace.document.set_mouse_down(False)
        self.redraw()
        return gesture

    def _gesture_for(self, press: MousePress, button: Qt.MouseButton, row: int | None) -> Gesture:
        if button == _Button.MiddleButton:
            return Pan(press)
        handles = self._handles()
        gesture = (
            handles.gesture_at(press.pixel) if handles and button == _Button.LeftButton else None
        )
        if handles and gesture and (row is None or handles.on_knob(press.pixel)):
            self._pivot = press.area.data(handles.line.anchor)
            return gesture(press, handles)
        if row is not None:
            return MovePoints(press, row)
        tool = self._toolbox.tool
        return SelectBox(press) if press.extend and tool is ADD else tool.gesture(press)

    def _handles(self) -> LineHandles | None:
        hand = self._workspace.scene.hand
        return LineHandles(hand, self.area, self._pivot) if hand else None

    def _row_at(self, pixel: Floats) -> int | None:
        if not (self._toolbox.tool.picks_up and self._workspace.shows_its_data):
            return None
        scene = self._workspace.scene
        scatter = self._scatters.of(scene, self.area)
        point = scatter.nearest(pixel, _PICK_RADIUS)
        if point is None:
            return None
        row = int(scene.dataset.rows[point])
        # In the thick of a density image no point can be seen, so a drag there pans or selects.
        buried = scatter.is_dense and len(scatter.near(pixel, _PICK_RADIUS)) > _MOST_TOLD_APART
        return None if buried and not self._workspace.selection.is_selected(row) else row

    def _point_at(self, pixel: Floats) -> None:
        inside = self.area.rect.contains(*pixel)
        row, handles = self._row_at(pixel) if inside else None, self._handles()
        self._workspace.selection.hover(row)
        shape = Qt.CursorShape.CrossCursor if inside else Qt.CursorShape.ArrowCursor
        if row is not None or (handles and handles.gesture_at(pixel)):
            shape = Qt.CursorShape.OpenHandCursor
        if self._legend_button_at(pixel) is not None:
            shape = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)

    def _under_pointer(self, area: PlotArea) -> list[str]:
        workspace, mouse = self._workspace, self._mouse
        projection = workspace.projection.current
        if mouse is None or probability_obstacle(workspace.model) or not area.rect.contains(*mouse):
            return []
        if not projection.draws_fit or workspace.projection.is_gliding:
            return []
        x = projection.unproject(area.data(mouse)[None])[0]
        return [text] if (text := describe_probabilities(workspace.state, x)) else []

    def _draw_pointer(self, painter: QPainter, scatter: Scatter) -> None:
        state, radius, area = self._workspace.state, self._toolbox.tool.radius, scatter.area
        self.keyboard.draw(painter, area)
        if self._gesture:
            self._gesture.draw(painter)
        if radius and self._mouse is not None:
            reach = Glyph("circle", 2 * radius, stroke=self.theme.muted)
            reach.draw(painter, QPointF(*self._mouse))
        if not self._is_dragging:
            hovered = indices_of(self._workspace.selection.hovered, state.scene.dataset)
            for index, place in zip(hovered, scatter.pixels(hovered), strict=True):
                described = describe_point(state, index, self._workspace.influence.current)
                draw_tooltip(painter, area, self.theme, *described, place)

    def _follow_fit(self) -> None:
        """Moving points changes neither the axes nor the legend."""
        if not (self._is_dragging and isinstance(self._gesture, MovePoints)):
            self._refresh()
        elif not self._redraw_markers():
            self.redraw()

    def _redraw_markers(self) -> bool:
        """Whether all but the dragged markers stands still, so that only they are painted again."""
        rect = self._drag.stale_rect() if self._drag and self._drag.suits(self.area) else None
        if rect is not None and not rect.isEmpty():
            self.canvas.update(rect)
        return rect is not None

    def _refresh(self) -> None:
        scene, shown = self._workspace.scene, self._workspace.state.scene
        projection = self._workspace.projection.current
        # The view changes when the picture does, so that no frame pairs new axes with old points.
        if shown.source.continues(scene.source):
            has_choice = not self.equal_scales.isHidden()
            if self._framing.follow(shown, projection):
                has_choice = self._framing.view.stretched
            self.view = scene.display.view or self._framing.view
            self._offer_scales(has_choice or self.view.stretched)
            self.set_legend(self.legend.entries())
        for axis, name in zip((self.across, self.up), projection.axis_names, strict=True):
            axis.describe(name)
        self.set_caption(projection.caption)
        self.redraw()

    def _follow_edit(self) -> None:
        gesture = self._workspace.document.gesture
        # An undo or a deletion in mid-drag may have taken the dragged points away.
        if self._gesture and gesture is not self._gesture:
            self._end_gesture()
        if gesture is None or isinstance(gesture, Gesture):
            self._sliding.stop()
        else:
            self._sliding.start()
