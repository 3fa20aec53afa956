"""Placing, choosing and moving points without a mouse."""

import sys

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from marginviz.gui.plane.tools import Toolbox
from marginviz.gui.plots.drawing import draw_label, pen
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.state.selection import NO_ROWS, indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.prose import number
from marginviz.scene import edits

_CONTROL = "⌘" if sys.platform == "darwin" else "Ctrl+"
KEYS = {
    "Arrow keys": "Move the selected points, or else a crosshair. Shift goes further.",
    "Enter": "Add a point at the crosshair. With Shift, one of the other class.",
    "Space": "Select the point at the crosshair, or let it go.",
    "N, Shift+N": "Select the next or the previous point.",
    f"{_CONTROL}Arrow keys": "Pan.",
    "Escape": "Select nothing, or take back the drag under way.",
}
_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ARROWS: dict[int, Floats] = {
    _Key.Key_Left: np.array([-1, 0]),
    _Key.Key_Right: np.array([1, 0]),
    _Key.Key_Up: np.array([0, -1]),
    _Key.Key_Down: np.array([0, 1]),
}
_STRIDE, _LONG_STRIDE, _REACH = 6, 40, 16


class KeyboardEditor:
    """`crosshair` is in data units, and appears with the first key that needs it."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        self._workspace, self._toolbox = workspace, toolbox
        self.crosshair: Floats | None = None
        self._gesture = object()

    def press(self, event: QKeyEvent, area: PlotArea) -> bool:
        """Whether the key meant something here."""
        key, shift = event.key(), bool(event.modifiers() & _Modifier.ShiftModifier)
        selection = self._workspace.selection
        if not self._workspace.shows_its_data:
            return False
        if not event.isAutoRepeat():
            self._gesture = object()
        if key in _ARROWS and event.modifiers() & _Modifier.ControlModifier:
            self._workspace.document.set_display(view=area.panned(-_LONG_STRIDE * _ARROWS[key]))
        elif key in _ARROWS:
            self._move(area, _ARROWS[key], shift)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self._add(area, self._toolbox.label_to_add(self._workspace.scene, other=shift))
        elif key == _Key.Key_Space:
            self._pick(area)
        elif key == _Key.Key_N:
            self._select_next(-1 if shift else 1)
        elif key == _Key.Key_Escape and (self.hide_crosshair() or len(selection.selected)):
            selection.select(NO_ROWS)
            selection.hover(None)
        else:
            return False
        return True

    def hide_crosshair(self) -> bool:
        """Whether there was a crosshair to hide."""
        shown, self.crosshair = self.crosshair is not None, None
        return shown

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        if self.crosshair is None or len(self._workspace.selection.selected):
            return
        theme, place = self._workspace.theme, area.point(*self.crosshair)
        painter.setPen(pen(theme.ink, 1.6))
        for way in _ARROWS.values():
            painter.drawLine(place + QPointF(*way) * 5, place + QPointF(*way) * 14)
        text = "({}, {})  Enter adds a point".format(*(number(v, 12) for v in self.crosshair))
        corner, backing = QPointF(4, area.height - 4), translucent(theme.paper, 0.85)
        draw_label(painter, text, corner, theme.ink, (0, 1), backing)

    def _place(self, area: PlotArea) -> Floats:
        if self.crosshair is None or not area.rect.contains(area.point(*self.crosshair)):
            self.crosshair = area.snapped(area.data(area.middle))
        return self.crosshair

    def _stepped(self, area: PlotArea, place: Floats, way: Floats, far: bool) -> Floats:
        if self._workspace.scene.display.snap:
            return area.snapped(place + way * np.sign(area.per_pixel) * area.grid * (1 + far))
        moved = area.rounded(place + way * area.per_pixel * (_LONG_STRIDE if far else _STRIDE))
        return np.where(way != 0, moved, place)

    def _move(self, area: PlotArea, way: Floats, far: bool) -> None:
        workspace, points = self._workspace, self._workspace.scene.dataset
        chosen = indices_of(workspace.selection.selected, points)
        if len(chosen):
            projection, X = workspace.projection.current, points.X[chosen]
            places = projection.project(X)
            first = self._stepped(area, places[0], way, far)
            moved = projection.unproject(first + (places - places[0]), X)
            scene = edits.move_points(workspace.scene, points.rows[chosen], moved)
            workspace.document.edit(scene, "move points", self._gesture)
            return
        goal = self._stepped(area, self._place(area), way, far)
        if area.rect.contains(area.point(*goal)):
            self.crosshair = goal
        workspace.selection.hover(self._row_at_crosshair(area))

    def _add(self, area: PlotArea, label: int) -> None:
        X = self._workspace.projection.current.unproject(self._place(area)[None])
        scene = edits.add_points(self._workspace.scene, X, label)
        self._workspace.document.edit(scene, "add point")

    def _pick(self, area: PlotArea) -> None:
        selection, row = self._workspace.selection, self._row_at_crosshair(area)
        letting_go = row is None or len(selection.selected)
        selection.select(NO_ROWS if letting_go else np.array([row], dtype=np.intp))

    def _select_next(self, step: int) -> None:
        selection, points = self._workspace.selection, self._workspace.scene.dataset
        if len(points):
            chosen = indices_of(selection.selected, points)
            index = (chosen[0] + step if len(chosen) else min(step, 0)) % len(points)
            selection.select(points.rows[[index]])
            selection.hover(int(points.rows[index]))

    def _row_at_crosshair(self, area: PlotArea) -> int | None:
        scene = self._workspace.scene
        point = Scatter.being_edited(self._workspace, area).nearest(
            area.pixels(self._place(area)), _REACH
        )
        return None if point is None else int(scene.dataset.rows[point])
