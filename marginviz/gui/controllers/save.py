"""Saving scenes, the window's title, and making sure that no work is lost."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marginviz.gui.controllers.autosave import Autosave, recovery_folder
from marginviz.gui.controllers.pages import Pages
from marginviz.gui.jobs.modal_job import modal_job
from marginviz.gui.widgets import dialogs
from marginviz.gui.widgets.preferences import add_recent_file
from marginviz.io import recovery
from marginviz.io.scene_file import SUFFIX, FileChanged, SceneFile, save_scene
from marginviz.io.unsaved_changes import UnsavedChanges
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated
from marginviz.scene.scene import Scene

#: More would push the question's buttons off the screen.
_MOST_NAMED = 3


class SaveController(QObject):
    status_message = Signal(str)

    def __init__(self, pages: Pages, file: SceneFile | None) -> None:
        super().__init__(window := pages.window())
        self._pages, self._window = pages, window
        self.unsaved_changes = UnsavedChanges()
        self.autosave = Autosave(self.unsaved_changes, self)
        self.autosave.failed.connect(self.status_message)
        if file:
            self.unsaved_changes.note_saved(pages.workspace.scene, file)
            add_recent_file(file.path)
        pages.scene_changed.connect(self._take_note)
        pages.typed.connect(self._keep_typed)
        self._take_note()

    def save(self) -> bool:
        scene = self._pages.workspace.scene
        return self._save(scene, self.unsaved_changes.note(scene).file)

    def save_as(self) -> bool:
        return self._save(self._pages.workspace.scene, None)

    def may_close(self) -> bool:
        """Offer to save any work, including that on data sets which have since been left."""
        entries = self.unsaved_changes.unsaved
        if not entries:
            return True
        names = [f"“{entry.title}”" for entry in entries]
        if len(names) > _MOST_NAMED:
            names = [*names[1 - _MOST_NAMED :], f"{len(names) - _MOST_NAMED + 1:,} other data sets"]
        titles = " and ".join(names)
        text = f"Your work on {titles} is not saved. Save it as a scene before closing?"
        answer = dialogs.ask(self._window, text, "Save", "Discard", "Cancel")
        if answer == "Save":
            return all(self._save(e.unsaved, e.file) for e in entries if e.unsaved)
        return answer == "Discard"

    def offer_recovery(self, *, asked_for: bool = False) -> None:
        """Offer each piece of work that a dead process left. Undo leads from one to another."""
        try:
            found = recovery.abandoned(recovery_folder())
            for work in found:
                text = f"Unsaved work on “{work.title}” was left behind on {_date(work.saved_at)}."
                if later := work.superseded_at:
                    text += f" It is older than that file, which was saved on {_date(later)}."
                text += " Recover it?"
                if work is not found[0]:
                    text += " Undo will lead back to what is on show now."
                answer = dialogs.ask(self._window, text, "Recover", "Discard", "Not now")
                if answer == "Discard":
                    work.discard()
                elif answer == "Recover":
                    self._recover(work)
                else:
                    return
        except InputError as error:
            self.status_message.emit(str(error))
            return
        if asked_for and not found:
            self.status_message.emit("There is no unsaved work to recover.")

    def _recover(self, work: recovery.AbandonedAutosave) -> None:
        with modal_job(self._window, f"Recovering {work.title}…") as background:
            scene, file, slot = background.run(work.claim)
            self.autosave.adopt(self.unsaved_changes.note_only_copy(scene, file), slot)
            self._pages.open(scene, "recover work")

    def _save(self, scene: Scene, file: SceneFile | None) -> bool:
        if file:
            return self._write(scene, file.path, file)
        name = scene.source.name
        path = dialogs.choose_new(self._window, f"Save “{name}”", Path(name).stem, SUFFIX)
        return self._write(scene, path)

    def _write(self, scene: Scene, path: Path | None, expected: SceneFile | None = None) -> bool:
        if path is None:
            return False
        shown = self._pages.workspaces[0].scene  # Only the plane has a display.
        if scene.source.origin is shown.source.origin:
            scene = replace(scene, display=shown.display)
        file, conflict = None, ""
        with modal_job(self._window, f"Saving {path.name}…") as background:
            try:
                file = background.run(lambda: save_scene(scene, path, expected))
            except FileChanged as error:
                conflict = str(error)
        if conflict:
            return self._write(scene, self._resolve(conflict, path))
        if file:
            self.unsaved_changes.note_saved(scene, file)
            add_recent_file(path)
            self._take_note()
            self.autosave.flush()
            self.status_message.emit(f"Saved to {path}.")
        return file is not None

    def _resolve(self, conflict: str, path: Path) -> Path | None:
        """Where to save, now that the file may hold other work."""
        text = f"{conflict}\n\nSave a copy to keep both. Overwriting loses what the file holds now."
        answer = dialogs.ask(self._window, text, "Save a copy…", "Overwrite", "Cancel")
        if answer == "Save a copy…":
            stem = f"{path.stem} copy"
            return dialogs.choose_new(self._window, "Save a copy", stem, SUFFIX, path.parent)
        return path if answer == "Overwrite" else None

    def _keep_typed(self, scene: Scene) -> None:
        self.unsaved_changes.note_only_copy(scene)
        self._take_note()

    def _take_note(self) -> None:
        for workspace in self._pages.workspaces:
            self.unsaved_changes.note(workspace.scene)
        scene = self._pages.workspace.scene
        entry = self.unsaved_changes.note(scene)
        title = isolated(entry.file.path.name if entry.file else scene.source.name)
        # Qt takes [*] for its own mark unless it is doubled.
        self._window.setWindowTitle(f"{title.replace('[*]', '[*][*]')}[*] – marginviz")
        if self._window.isWindowModified() != (entry.unsaved is not None):
            self._window.setWindowModified(entry.unsaved is not None)
        self.autosave.schedule(len(scene.source.contents))


def _date(when: datetime) -> str:
    return f"{when:%d %B at %H:%M}".lstrip("0")
