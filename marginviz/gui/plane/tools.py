"""The mouse tools. A gesture lasts from a press to a release, and is one undo step."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QPainter

from marginviz.gui.plots.drawing import DASHED, pen
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.state.selection import NO_ROWS, indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import translucent
from marginviz.learn.arrays import Floats
from marginviz.scene import edits
from marginviz.scene.scene import Scene

_BRUSH_RADIUS, _ERASER_RADIUS = 26, 18
#: A mouse that moves less than this many pixels meant to click.
_SLIP = 4


class MousePress(NamedTuple):
    """`label` is the class that this button adds, and `extend` says that Shift is held."""

    workspace: Workspace
    area: PlotArea
    pixel: Floats
    label: int
    extend: bool


class Gesture:
    def __init__(self, press: MousePress) -> None:
        self.press, self.workspace, self.area = press, press.workspace, press.area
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

    def rounded(self, places: Floats) -> Floats:
        """Where points that are put here end up."""
        snap = self.workspace.scene.display.snap
        return self.area.snapped(places) if snap else self.area.rounded(places)

    def add_points(self, pixels: Floats, name: str) -> None:
        X = self.workspace.projection.current.unproject(self.rounded(self.area.data(pixels)))
        self.edit(edits.add_points(self.workspace.scene, X, self.press.label), name)


class Pan(Gesture):
    def drag(self, pixel: Floats) -> None:
        self.workspace.document.set_display(view=self.area.panned(pixel - self.press.pixel))


class AddOrPan(Pan):
    def click(self) -> None:
        count = len(self.workspace.scene.dataset)
        self.add_points(self.press.pixel[None], "add point")
        # The new point is under the mouse, so keys such as F and Delete are meant for it.
        if len(rows := self.workspace.scene.dataset.rows) > count:
            self.workspace.selection.select(NO_ROWS)
            self.workspace.selection.hover(int(rows[-1]))


class MovePoints(Gesture):
    """Dragging a selected point moves the whole selection. A click selects."""

    def __init__(self, press: MousePress, row: int) -> None:
        super().__init__(press)
        points, selected = self.workspace.scene.dataset, self.workspace.selection.selected
        self._grabbed = np.array([row], dtype=np.intp)
        self._rows = selected if row in selected else self._grabbed
        # A far point is taken from where it is drawn, so that it can be dragged back in.
        scatter = Scatter.being_edited(self.workspace, self.area)
        self.points = indices_of(self._rows, points)
        self._from = scatter.places(self.points)
        #: Their features, at the press and now.
        self._X = self.moved = points.X[self.points]
        self._handle = scatter.places(indices_of(self._grabbed, points))[0]

    def drag(self, pixel: Floats) -> None:
        goal = self.rounded(self._handle + (pixel - self.press.pixel) * self.area.per_pixel)
        places = goal + (self._from - self._handle)
        self.moved = moved = self.workspace.projection.current.unproject(places, self._X)
        name = "move point" if len(self._rows) == 1 else "move points"
        self.edit(edits.move_points(self.workspace.scene, self._rows, moved), name)

    def click(self) -> None:
        selection = self.workspace.selection
        toggled = np.setxor1d(selection.selected, self._grabbed)
        selection.select(toggled if self.press.extend or not len(toggled) else self._grabbed)
        selection.hover(int(self._grabbed[0]))


class SelectBox(Gesture):
    def __init__(self, press: MousePress) -> None:
        super().__init__(press)
        self._before = self.workspace.selection.selected
        self._kept = self._before if press.extend else NO_ROWS
        self._corner = press.pixel

    def drag(self, pixel: Floats) -> None:
        self._corner = pixel
        scene = self.workspace.scene
        inside = Scatter.being_edited(self.workspace, self.area).within(self.press.pixel, pixel)
        inside[indices_of(self._kept, scene.dataset)] = True
        self.workspace.selection.select(scene.dataset.rows.compress(inside))

    def click(self) -> None:
        self.workspace.selection.select(self._kept)

    def cancel(self) -> None:
        self.workspace.selection.select(self._before)

    def draw(self, painter: QPainter) -> None:
        painter.setPen(pen(self.workspace.theme.muted, 1, DASHED))
        painter.setBrush(translucent(self.workspace.theme.highlight, 0.12))
        painter.drawRect(QRectF(QPointF(*self.press.pixel), QPointF(*self._corner)).normalized())


class PlaceCase(Gesture):
    """The new case goes to the mouse, and keeps the features that the plane does not show."""

    def __init__(self, press: MousePress) -> None:
        super().__init__(press)
        self._before = self.workspace.scene.display.case
        self.drag(press.pixel)

    def drag(self, pixel: Floats) -> None:
        before = np.array([self._before]) if self._before else None
        place = self.rounded(self.area.data(pixel[None]))
        self.workspace.ask_about(self.workspace.projection.current.unproject(place, before)[0])

    def cancel(self) -> None:
        self.workspace.document.set_display(case=self._before)


class Stroke(Gesture):
    """Acts at even spacing along the mouse's path, however fast it moves."""

    spacing = 8.0

    def __init__(self, press: MousePress) -> None:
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
        scene = self.workspace.scene
        rng = np.random.default_rng([scene.model.seed, len(scene.source.contents)])
        offsets = _BRUSH_RADIUS * np.sqrt(rng.random(len(path)))
        angles = rng.uniform(0, 2 * np.pi, len(path))
        ways = np.column_stack([np.cos(angles), np.sin(angles)])
        self.add_points(path + offsets[:, None] * ways, "brush")


class Erase(Stroke):
    spacing = 4.0

    def touch(self, path: Floats) -> None:
        scene = self.workspace.scene
        scatter, reach = Scatter.being_edited(self.workspace, self.area), _ERASER_RADIUS
        close = np.flatnonzero(scatter.within(path.min(axis=0) - reach, path.max(axis=0) + reach))
        nearby, hit = scatter.only(close), np.zeros(len(close), dtype=bool)
        for pixel in path:
            hit[nearby.near(pixel, reach)] = True
        self.edit(edits.delete_points(scene, scene.dataset.rows[close[hit]]), "erase")


@dataclass(frozen=True)
class Tool:
    """A tool with a `radius` works on an area. The others pick up a point that they hit."""

    title: str
    key: str
    hint: str
    gesture: type[Gesture]
    radius: float = 0
    adds: bool = False

    @property
    def picks_up(self) -> bool:
        return not self.radius and self.gesture is not PlaceCase


ADD = Tool(
    "Add",
    "A",
    "Click to add a point, and right-click for the other class. "
    "Drag a point to move it, or the background to pan.",
    AddOrPan,
    adds=True,
)
SELECT = Tool(
    "Select",
    "S",
    "Drag a box round points, then drag, flip or delete them together. Shift adds more.",
    SelectBox,
)
BRUSH = Tool(
    "Brush",
    "B",
    "Drag to spray points. The right button sprays the other class.",
    Brush,
    _BRUSH_RADIUS,
    adds=True,
)
ERASE = Tool("Erase", "E", "Drag over points to delete them.", Erase, _ERASER_RADIUS)
ASK = Tool(
    "Ask",
    "Q",
    "Place an unlabelled point, to see its class and the least change that would flip it.",
    PlaceCase,
)
#: Those with a button. The What if menu has the other.
TOOLS = (ADD, SELECT, BRUSH, ERASE)


class Toolbox(QObject):
    """The current tool, and the class (`label`) that the left button adds."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tool, self.label = ADD, 1

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.changed.emit()

    def label_to_add(self, scene: Scene, *, other: bool) -> int:
        """The other class is the next one. That past the last begins a new class."""
        count = len(scene.source.class_names)
        return (self.label + 1) % count if other else min(self.label, count)

    def set_class(self, label: int) -> None:
        self.label = label
        self.set_tool(self.tool if self.tool.adds else ADD)
