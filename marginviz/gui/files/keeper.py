"""Saving scenes, the window's title, and making sure that no work is lost."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from marginviz.gui import dialogs
from marginviz.gui.errand import errand
from marginviz.gui.files.autosave import Autosave, recovery_folder
from marginviz.gui.files.recent import remember
from marginviz.gui.workbench import Workbench
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated
from marginviz.scene.files import recovery
from marginviz.scene.files.scene_file import SUFFIX, save_scene
from marginviz.scene.ledger import Ledger
from marginviz.scene.scene import Scene

#: More would push the question's buttons off the screen.
_MOST_NAMED = 3


class Keeper(QObject):
    said = Signal(str)

    def __init__(self, bench: Workbench, window: QWidget, path: Path | None) -> None:
        super().__init__(window)
        self._bench, self._window = bench, window
        self.ledger = Ledger()
        self.autosave = Autosave(self.ledger, self)
        self.autosave.failed.connect(self.said)
        if path:
            self.ledger.note_saved(bench.scene, path)
            remember(path)
        bench.document.changed.connect(self._take_note)
        self._take_note()

    def save(self) -> bool:
        scene = self._bench.scene
        return self._save(scene, self.ledger.note(scene).path)

    def save_as(self) -> bool:
        return self._save(self._bench.scene, None)

    def may_close(self) -> bool:
        """Offer to save any work, including that on data sets which have since been left."""
        entries = self.ledger.unsaved
        if not entries:
            return True
        names = [f"“{entry.title}”" for entry in entries]
        if len(names) > _MOST_NAMED:
            names = [*names[1 - _MOST_NAMED :], f"{len(names) - _MOST_NAMED + 1:,} other data sets"]
        titles = " and ".join(names)
        text = f"Your work on {titles} is not saved. Save it as a scene before closing?"
        answer = dialogs.ask(self._window, text, "Save", "Discard", "Cancel")
        if answer == "Save":
            return all(self._save(e.unsaved, e.path) for e in entries if e.unsaved)
        return answer == "Discard"

    def offer_recovery(self, *, asked_for: bool = False) -> None:
        """Offer each piece of work that a dead process left. Undo leads from one to another."""
        try:
            found = recovery.abandoned(recovery_folder())
            for work in found:
                when = f"{work.saved_at:%d %B at %H:%M}".lstrip("0")
                text = f"Unsaved work on “{work.title}” was left behind on {when}. Recover it?"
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
            self.said.emit(str(error))
            return
        if asked_for and not found:
            self.said.emit("There is no unsaved work to recover.")

    def _recover(self, work: recovery.Abandoned) -> None:
        with errand(self._window, f"Recovering {work.title}…") as background:
            scene, path, slot = background.run(work.claim)
            self.autosave.adopt(self.ledger.note_only_copy(scene, path), slot)
            self._bench.document.edit(scene, "recover work")

    def _save(self, scene: Scene, path: Path | None) -> bool:
        name = scene.sample.table.name
        path = path or dialogs.choose_new(self._window, f"Save “{name}”", Path(name).stem, SUFFIX)
        if path is None:
            return False
        if scene.sample.origin is self._bench.scene.sample.origin:
            scene = replace(scene, display=self._bench.scene.display)
        with errand(self._window, f"Saving {path.name}…") as background:
            background.run(lambda: save_scene(scene, path))
            self.ledger.note_saved(scene, path)
            remember(path)
            self._take_note()
            self.autosave.flush()
            self.said.emit(f"Saved to {path}.")
            return True
        return False

    def _take_note(self) -> None:
        scene = self._bench.scene
        entry = self.ledger.note(scene)
        title = isolated(entry.path.name if entry.path else scene.sample.table.name)
        # Qt takes [*] for its own mark unless it is doubled.
        self._window.setWindowTitle(f"{title.replace('[*]', '[*][*]')}[*] – marginviz")
        if self._window.isWindowModified() != (entry.unsaved is not None):
            self._window.setWindowModified(entry.unsaved is not None)
        self.autosave.schedule(len(scene.sample.table))
