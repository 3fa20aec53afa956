"""Keeping unsaved work on disk, so that it outlives a killed process."""

import math
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from marginviz.gui.jobs.job import Job
from marginviz.gui.widgets.preferences import own_folder
from marginviz.io.recovery import AutosaveSlot
from marginviz.io.scene_file import SceneFile
from marginviz.io.unsaved_changes import SaveRecord, UnsavedChanges
from marginviz.learn.errors import InputError
from marginviz.scene.scene import Scene

_DELAY_MS = 1000
#: Writing holds the window up in proportion to the table, so a large one is written less often.
_MS_PER_ROW = 0.02

_Wanted = dict[AutosaveSlot, tuple[Scene | None, SceneFile | None]]


def recovery_folder() -> Path:
    return own_folder() / "unsaved"


class Autosave(QObject):
    written = Signal()
    failed = Signal(str)

    def __init__(self, unsaved_changes: UnsavedChanges, parent: QObject) -> None:
        super().__init__(parent)
        self._unsaved_changes = unsaved_changes
        self._slots: dict[SaveRecord, AutosaveSlot] = {}
        self._on_disk: dict[AutosaveSlot, Scene | None] = {}  # Only the job's thread uses it.
        self._job: Job[None] = Job("autosave", self)
        self._job.finished.connect(self._report)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.flush)

    def adopt(self, entry: SaveRecord, slot: AutosaveSlot) -> None:
        self._slots[entry] = slot

    def schedule(self, rows: int) -> None:
        """The timer is not put back, so that edits without a pause are saved too."""
        if not self._timer.isActive() and (self._slots or self._unsaved_changes.unsaved):
            self._timer.start(_DELAY_MS + int(_MS_PER_ROW * rows))

    def flush(self) -> None:
        for entry in self._unsaved_changes.unsaved:
            if entry not in self._slots:
                self._slots[entry] = AutosaveSlot(recovery_folder())
        wanted = {slot: (entry.unsaved, entry.file) for entry, slot in self._slots.items()}
        self._job.start(self._write, wanted, patience=math.inf)

    def stop(self, *, discard: bool) -> None:
        """Without `discard`, the work is brought up to date and left to be offered next time."""
        self._timer.stop()
        self._job.stop()
        self._job.join()
        for entry in [] if discard else self._unsaved_changes.unsaved:
            self._slots.setdefault(entry, AutosaveSlot(recovery_folder()))
        for entry, slot in self._slots.items():
            # On the way out there is nobody left to tell. At worst, old work is offered again.
            with suppress(InputError):
                self._write({slot: (None if discard else entry.unsaved, entry.file)})
            slot.abandon()
        self._slots.clear()
        self._unsaved_changes = UnsavedChanges()

    def _write(self, wanted: _Wanted) -> None:
        for slot, (scene, file) in wanted.items():
            if scene is None:
                slot.discard()
            elif scene is not self._on_disk.get(slot):
                slot.save(scene, file)
            self._on_disk[slot] = scene

    def _report(self) -> None:
        if cause := self._job.cause:
            self.failed.emit(f"Unsaved work is not being backed up, so save it yourself. {cause}")
        else:
            self.written.emit()
