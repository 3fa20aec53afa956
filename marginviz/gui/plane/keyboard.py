"""Placing, choosing and moving points without a mouse."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from marginviz.gui.plane.framing import panned
from marginviz.gui.plane.tools import Toolbox
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.plots.strokes import draw_label, pen
from marginviz.gui.state.selection import NO_ROWS, indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.prose import number
from marginviz.scene import edits

KEYS = {
    "Arrow keys": "Move the selected points, or else a crosshair. Shift goes further.",
    "Enter": "Add a point at the crosshair. With Shift, one of the other class.",
    "Space": "Select the point at the crosshair, or let it go.",
    "N, Shift+N": "Select the next or the previous point.",
    "Ctrl+Arrow keys": "Pan.",
    "Escape": "Select nothing, or take back the drag under way.",
}
_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}
_STRIDE, _LONG_STRIDE, _REACH = 6, 40, 16


class Keyboard:
    """`crosshair` is in data units, and appears with the first key that needs it."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        self._workspace, self._toolbox = workspace, toolbox
        self.crosshair: Floats | None = None
        self._gesture = object()

    def press(self, event: QKeyEvent, frame: Frame, stretched: bool) -> bool:
        """Whether the key meant something here."""
        key, shift = event.key(), bool(event.modifiers() & _Modifier.ShiftModifier)
        if not event.isAutoRepeat():
            self._gesture = object()
        if arrow := next((way for each, way in _ARROWS.items() if each == key), None):
            way = np.array(arrow, dtype=float)
            if event.modifiers() & _Modifier.ControlModifier:
                self._workspace.document.set_display(
                    view=panned(frame, -_LONG_STRIDE * way, stretched)
                )
            else:
                self._move(frame, way, shift)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self._add(frame, -self._toolbox.sign if shift else self._toolbox.sign)
        elif key == _Key.Key_Space:
            self._pick(frame)
        elif key == _Key.Key_N:
            self._select_next(-1 if shift else 1)
        elif key == _Key.Key_Escape and (
            self.put_away() | bool(len(self._workspace.selection.selected))
        ):
            self._workspace.selection.select(NO_ROWS)
            self._workspace.selection.hover(None)
        else:
            return False
        return True

    def put_away(self) -> bool:
        """Whether there was a crosshair to hide."""
        shown, self.crosshair = self.crosshair is not None, None
        return shown

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.crosshair is None or len(self._workspace.selection.selected):
            return
        theme, place = self._workspace.theme, frame.point(*self.crosshair)
        painter.setPen(pen(theme.ink, 1.6))
        for way in _ARROWS.values():
            painter.drawLine(place + QPointF(*way) * 5, place + QPointF(*way) * 14)
        text = "({}, {})  Enter adds a point".format(*(number(v, 12) for v in self.crosshair))
        draw_label(
            painter,
            text,
            QPointF(4, frame.height - 4),
            theme.ink,
            (0, 1),
            translucent(theme.paper, 0.85),
        )

    def _place(self, frame: Frame) -> Floats:
        if self.crosshair is None or not frame.rect.contains(frame.point(*self.crosshair)):
            self.crosshair = frame.snapped(frame.data(frame.size / 2))
        return self.crosshair

    def _stepped(self, frame: Frame, place: Floats, way: Floats, far: bool) -> Floats:
        if self._workspace.scene.display.snap:
            return frame.snapped(place + way * np.sign(frame.per_pixel) * frame.grid * (1 + far))
        moved = frame.rounded(place + way * frame.per_pixel * (_LONG_STRIDE if far else _STRIDE))
        return np.where(way != 0, moved, place)

    def _move(self, frame: Frame, way: Floats, far: bool) -> None:
        workspace, points = self._workspace, self._workspace.scene.dataset
        chosen = indices_of(workspace.selection.selected, points)
        if len(chosen):
            X = points.X[chosen]
            moved = self._stepped(frame, X[0], way, far) + (X - X[0])
            scene = edits.move_points(workspace.scene, points.rows[chosen], moved)
            workspace.document.edit(scene, "move points", self._gesture)
            return
        goal = self._stepped(frame, self._place(frame), way, far)
        if frame.rect.contains(frame.point(*goal)):
            self.crosshair = goal
        workspace.selection.hover(self._row_at_crosshair(frame))

    def _add(self, frame: Frame, sign: float) -> None:
        scene = edits.add_points(self._workspace.scene, self._place(frame)[None], sign)
        self._workspace.document.edit(scene, "add point")

    def _pick(self, frame: Frame) -> None:
        selection, row = self._workspace.selection, self._row_at_crosshair(frame)
        letting_go = row is None or len(selection.selected)
        selection.select(NO_ROWS if letting_go else np.array([row], dtype=np.intp))

    def _select_next(self, step: int) -> None:
        selection, points = self._workspace.selection, self._workspace.scene.dataset
        if len(points):
            chosen = indices_of(selection.selected, points)
            index = (chosen[0] + step if len(chosen) else min(step, 0)) % len(points)
            selection.select(points.rows[[index]])
            selection.hover(int(points.rows[index]))

    def _row_at_crosshair(self, frame: Frame) -> int | None:
        source = self._workspace.scene.source
        point = Scatter.of(source, frame).nearest(frame.pixels(self._place(frame)), _REACH)
        return None if point is None else int(source.dataset.rows[point])
