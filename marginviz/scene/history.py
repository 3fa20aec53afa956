"""Unlimited undo and redo over scenes, one step per gesture."""

from dataclasses import replace
from typing import NamedTuple

from marginviz.scene.scene import Scene


class UndoStep(NamedTuple):
    """The scene on the other side of an edit."""

    name: str
    scene: Scene


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.past: list[UndoStep] = []
        self.future: list[UndoStep] = []
        self._gesture: object = None

    def record(self, scene: Scene, name: str, gesture: object = None) -> None:
        """Edits in a row that share a `gesture` token become one step."""
        if gesture is None or gesture is not self._gesture:
            # A long history of a large table would be mostly its points, selected over and over.
            if self.past and self.past[-1].scene.source is not self.scene.source:
                self.past[-1].scene.source.free_dataset()
            self.past.append(UndoStep(name, self.scene))
        self.future.clear()
        self.scene, self._gesture = scene, gesture

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def abandon(self, gesture: object) -> None:
        """Take back a gesture that is still going on, as if it had never begun."""
        if gesture is self._gesture:
            self._travel(self.past, [])

    def _travel(self, source: list[UndoStep], destination: list[UndoStep]) -> None:
        if not source:
            return
        name, scene = source.pop()
        destination.append(UndoStep(name, self.scene))
        display = self.scene.display
        if not scene.source.continues(self.scene.source):
            display = display.with_view_of(scene.display)
        self.scene, self._gesture = replace(scene, display=display), None
