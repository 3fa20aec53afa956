"""The current scene and its history. Every change goes through here."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from marginviz.scene import edits
from marginviz.scene.history import History
from marginviz.scene.scene import Scene


class Document(QObject):
    #: The points, the model or a line changed.
    changed = Signal()
    #: Only the way of looking at them changed.
    display_changed = Signal()
    #: The mouse has let go of the plane.
    released = Signal()

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(scene)
        #: The gesture that the last edit belongs to. More edits may follow at once.
        self.gesture: object = None
        #: Whether a mouse button is down on the plane. Slow side work waits for `released`.
        self.mouse_down = False

    @property
    def scene(self) -> Scene:
        return self.history.scene

    def edit(self, scene: Scene, name: str, gesture: object = None) -> None:
        """Make an undoable change. Edits that share a `gesture` token are undone together."""
        if scene is not self.scene:
            self.history.record(scene, name, gesture)
            self._announce(gesture)

    def set_display(self, **changes: Any) -> None:
        """Change fields of the scene's display."""
        self.history.scene = edits.with_display(self.scene, **changes)
        self.display_changed.emit()

    def set_overlay(self, name: str, on: bool) -> None:
        others = self.scene.display.overlays - {name}
        self.set_display(overlays=others | {name} if on else others)

    def set_mouse_down(self, mouse_down: bool) -> None:
        was_down, self.mouse_down = self.mouse_down, mouse_down
        if was_down and not mouse_down:
            self.released.emit()

    def undo(self) -> None:
        self.history.undo()
        self._announce()

    def redo(self) -> None:
        self.history.redo()
        self._announce()

    def abandon(self, gesture: object) -> None:
        self.history.abandon(gesture)
        self._announce()

    def _announce(self, gesture: object = None) -> None:
        self.gesture = gesture
        self.changed.emit()
