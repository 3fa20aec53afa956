"""Which data sets in a window's history hold work that is not saved, and where each belongs.

Loading other data can be undone, so work may lie behind the scene on show. It is tracked by
the source's origin, which also keeps Save from writing other data over a scene's file.
"""

import weakref
from collections.abc import Callable
from dataclasses import dataclass

from marginviz.io.scene_file import SceneFile
from marginviz.scene.scene import Scene
from marginviz.scene.source import SourceData


@dataclass(eq=False)
class SaveRecord:
    """`as_loaded` is a weak reference to the table or corpus, if that can be had again."""

    as_loaded: Callable[[], SourceData | None]
    file: SceneFile | None = None
    saved: Scene | None = None
    unsaved: Scene | None = None
    #: A lesson's points are there to be played with, and are not work unless they are saved.
    scratch: bool = False

    @property
    def title(self) -> str:
        scene = self.unsaved or self.saved
        return self.file.path.name if self.file else scene.source.name if scene else ""


class UnsavedChanges:
    def __init__(self) -> None:
        self._entries: dict[object, SaveRecord] = {}

    @property
    def unsaved(self) -> list[SaveRecord]:
        return [entry for entry in self._entries.values() if entry.unsaved]

    def note(self, scene: Scene) -> SaveRecord:
        """Take in the scene on show. Trying settings on untouched data does not count as work."""
        source = scene.source
        entry = self._entries.setdefault(source.origin, SaveRecord(weakref.ref(source.contents)))
        if entry.saved:
            safe = source is entry.saved.source and _settings(scene) == _settings(entry.saved)
        else:
            safe = entry.scratch or source.contents is entry.as_loaded()
        entry.unsaved = None if safe else scene
        return entry

    def note_saved(self, scene: Scene, file: SceneFile) -> None:
        entry = self.note(scene)
        entry.file, entry.saved, entry.unsaved = file, scene, None

    def note_scratch(self, scene: Scene) -> None:
        self.note(scene).scratch = True

    def is_scratch(self, scene: Scene) -> bool:
        entry = self._entries.get(scene.source.origin)
        return entry is not None and entry.scratch

    def note_only_copy(self, scene: Scene, file: SceneFile | None = None) -> SaveRecord:
        """For data that is nowhere else, because it was pasted or recovered."""
        entry = self._entries[scene.source.origin] = SaveRecord(lambda: None, file, unsaved=scene)
        return entry


def _settings(scene: Scene) -> dict[str, object]:
    return {name: value for name, value in vars(scene).items() if name not in ("source", "display")}
