"""What happens between a press and a release: one class per gesture, and one undo step."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from marginviz.gui.plane.framing import panned
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.plots.strokes import DASHED, pen
from marginviz.gui.state.selection import NO_ROWS, indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import translucent
from marginviz.learn.arrays import Floats
from marginviz.scene import edits
from marginviz.scene.scene import Scene

BRUSH_RADIUS, ERASER_RADIUS = 26, 18
#: A hand that moves less than this many pixels meant to click.
_SLIP = 4


class Press(NamedTuple):
    """`sign` is the class that this button adds, and `extend` says that Shift is held."""

    workspace: Workspace
    frame: Frame
    stretched: bool
    pixel: Floats
    sign: float
    extend: bool

    def place(self, data: Floats) -> Floats:
        """Where a point that is put here ends up."""
        snap = self.workspace.scene.display.snap
        return self.frame.snapped(data) if snap else self.frame.rounded(data)


class Gesture:
    def __init__(self, press: Press) -> None:
        self.press, self.workspace = press, press.workspace
        self.dragging = False

    def move(self, pixel: Floats) -> None:
        self.dragging = self.dragging or math.dist(pixel, self.press.pixel) >= _SLIP
        if self.dragging:
            self.drag(pixel)

    def release(self) -> None:
        if not self.dragging:
            self.click()

    def cancel(self) -> None:
        self.workspace.document.abandon(self)

    def drag(self, pixel: Floats) -> None:
        raise NotImplementedError

    def click(self) -> None:
        """The button came up where it went down."""

    def draw(self, painter: QPainter) -> None:
        """Anything that the gesture shows while it lasts."""

    def edit(self, scene: Scene, name: str) -> None:
        self.workspace.document.edit(scene, name, self)


class Pan(Gesture):
    def drag(self, pixel: Floats) -> None:
        press = self.press
        self.workspace.document.set_display(
            view=panned(press.frame, pixel - press.pixel, press.stretched)
        )


class AddOrPan(Pan):
    def click(self) -> None:
        press = self.press
        X = press.place(press.frame.data(press.pixel))[None]
        self.workspace.document.edit(
            edits.add_points(self.workspace.scene, X, press.sign), "add point"
        )


class MovePoints(Gesture):
    """Dragging a selected point moves the whole selection. A click selects."""

    def __init__(self, press: Press, row: int) -> None:
        super().__init__(press)
        points, selected = self.workspace.scene.dataset, self.workspace.selection.selected
        self._grabbed = np.array([row], dtype=np.intp)
        self._rows = selected if row in selected else self._grabbed
        # A far point is taken from where it is drawn, so that it can be dragged back in.
        scatter = Scatter.of(self.workspace.scene.source, press.frame)
        self._from = scatter.places(indices_of(self._rows, points))
        self._handle = scatter.places(indices_of(self._grabbed, points))[0]

    def drag(self, pixel: Floats) -> None:
        press = self.press
        goal = press.place(self._handle + (pixel - press.pixel) * press.frame.per_pixel)
        moved = goal + (self._from - self._handle)
        name = "move point" if len(self._rows) == 1 else "move points"
        self.edit(edits.move_points(self.workspace.scene, self._rows, moved), name)

    def click(self) -> None:
        selection = self.workspace.selection
        toggled = np.setxor1d(selection.selected, self._grabbed)
        selection.select(toggled if self.press.extend or not len(toggled) else self._grabbed)


class SelectBox(Gesture):
    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._before = self.workspace.selection.selected
        self._kept = self.workspace.selection.selected if press.extend else NO_ROWS
        self._corner = press.pixel

    def drag(self, pixel: Floats) -> None:
        self._corner = pixel
        source = self.workspace.scene.source
        inside = Scatter.of(source, self.press.frame).within(self.press.pixel, pixel)
        inside[indices_of(self._kept, source.dataset)] = True
        self.workspace.selection.select(source.dataset.rows.compress(inside))

    def click(self) -> None:
        self.workspace.selection.select(self._kept)

    def cancel(self) -> None:
        self.workspace.selection.select(self._before)

    def draw(self, painter: QPainter) -> None:
        painter.setPen(pen(self.workspace.theme.muted, 1, DASHED))
        painter.setBrush(translucent(self.workspace.theme.highlight, 0.12))
        painter.drawRect(QRectF(QPointF(*self.press.pixel), QPointF(*self._corner)).normalized())


class Stroke(Gesture):
    """Acts at even spacing along the mouse's path, however fast it moves."""

    spacing = 8.0

    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._last = press.pixel
        self.touch(press.pixel[None])

    def drag(self, pixel: Floats) -> None:
        distance = math.dist(pixel, self._last)
        shares = np.arange(1, distance // self.spacing + 1) * self.spacing / max(distance, 1)
        if len(shares):
            path = self._last + np.outer(shares, pixel - self._last)
            self._last = path[-1]
            self.touch(path)

    def touch(self, path: Floats) -> None:
        raise NotImplementedError


class Brush(Stroke):
    spacing = 10.0

    def touch(self, path: Floats) -> None:
        scene, press = self.workspace.scene, self.press
        rng = np.random.default_rng([scene.model.seed, len(scene.source.contents)])
        offsets = BRUSH_RADIUS * np.sqrt(rng.random(len(path)))
        angles = rng.uniform(0, 2 * np.pi, len(path))
        pixels = path + offsets[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        self.edit(
            edits.add_points(scene, press.place(press.frame.data(pixels)), press.sign), "brush"
        )


class Erase(Stroke):
    spacing = 4.0

    def touch(self, path: Floats) -> None:
        scene = self.workspace.scene
        scatter, reach = Scatter.of(scene.source, self.press.frame), ERASER_RADIUS
        close = np.flatnonzero(scatter.within(path.min(axis=0) - reach, path.max(axis=0) + reach))
        nearby, hit = scatter.only(close), np.zeros(len(close), dtype=bool)
        for pixel in path:
            hit[nearby.near(pixel, reach)] = True
        self.edit(edits.delete_points(scene, scene.dataset.rows[close[hit]]), "erase")
