"""The lesson that is being built: its edits, its file, and making sure that none of it is lost."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from marginviz.gui.controllers.pages import Pages
from marginviz.gui.jobs.job import Job
from marginviz.gui.jobs.modal_job import modal_job
from marginviz.gui.widgets import dialogs
from marginviz.gui.widgets.preferences import own_folder
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted, quoted
from marginviz.lessons import schema
from marginviz.lessons.backup import LessonBackup
from marginviz.lessons.lesson import Lesson, LessonStep
from marginviz.lessons.library import SUFFIX, load_lesson
from marginviz.lessons.packing import save_lesson
from marginviz.lessons.task import Task

UNTITLED = "My lesson"
_BACKUP_DELAY_MS = 1500


def backup_folder() -> Path:
    return own_folder() / "unsaved lessons"


class LessonDraft(QObject):
    """`lesson` is None while none is being built. Commands act on the step at `index`."""

    changed = Signal()
    step_added = Signal()
    status_message = Signal(str)

    def __init__(self, pages: Pages) -> None:
        super().__init__(pages)
        self._pages = pages
        self.lesson: Lesson | None = None
        self.index = 0
        #: Removed and replaced steps with their places, the latest last.
        self.removed: list[tuple[int, LessonStep]] = []
        self._saved: Lesson | None = None
        #: Where this window last saved it, and when the file was then modified.
        self._file: tuple[Path, int] | None = None
        self._backup: LessonBackup | None = None
        self._job: Job[None] = Job("lesson backup", self)
        self._job.finished.connect(self._report_backup)
        self._timer = QTimer(self, singleShot=True, interval=_BACKUP_DELAY_MS)
        self._timer.timeout.connect(self._back_up)

    @property
    def steps(self) -> tuple[LessonStep, ...]:
        return self.lesson.steps if self.lesson else ()

    @property
    def step(self) -> LessonStep | None:
        return self.steps[self.index] if self.steps else None

    @property
    def unsaved(self) -> Lesson | None:
        return self.lesson if self.steps and self.lesson is not self._saved else None

    def begin(self, lesson: Lesson | None = None) -> bool:
        """A new lesson, or this one to edit. False if the user keeps the present one."""
        if not self.may_close():
            return False
        self._reset(lesson or Lesson(UNTITLED, UNTITLED, "", ()))
        return True

    def close(self) -> None:
        if self.may_close():
            self._reset(None)

    def choose(self, index: int) -> None:
        self.index = index
        self.changed.emit()

    def edit(self, **changes: Any) -> None:
        if self.lesson:
            self.lesson = replace(self.lesson, **changes)
            self._announce()

    def edit_step(self, **changes: Any) -> None:
        steps = list(self.steps)
        steps[self.index] = replace(steps[self.index], **changes)
        self._set_steps(steps, self.index)

    def add_step(self) -> None:
        """The scene on show, after the chosen step."""
        if self.lesson is None:
            self.begin()
        step = LessonStep(f"Step {len(self.steps) + 1}", "", "", "", **self._on_show())
        if self._insert(self.index + 1, step):
            self.status_message.emit(f"The scene on show is now step {self.index + 1}.")
            self.step_added.emit()

    def replace_scene(self) -> None:
        assert self.step
        step, shown = self.step, self._on_show()
        try:
            task = step.task and Task(step.conditions, shown["subject"])
        except InputError as error:
            text = f"The step's task does not suit this scene, so drop it first. {error}"
            dialogs.show_warning(self._pages.window(), text)
            return
        self.removed.append((self.index, step))
        self.edit_step(task=task, **shown)
        self.status_message.emit(f"Step {self.index + 1} now has the scene on show.")

    def show_scene(self) -> None:
        assert self.step
        step, pages = self.step, self._pages
        pages.open(step.scene(), "show a step")
        pages.workspace.player.pause()
        if step.view:
            (pages.text.show_view if pages.on_text else pages.workspace.view_requested.emit)(
                step.view
            )
        if view := pages.views.get(step.view or ""):
            view.show_surface(loss_alone=step.loss_alone)

    def move_step(self, by: int) -> None:
        steps = list(self.steps)
        steps.insert(self.index + by, steps.pop(self.index))
        self._set_steps(steps, self.index + by)

    def remove_step(self) -> None:
        steps = list(self.steps)
        self.removed.append((self.index, steps.pop(self.index)))
        self._set_steps(steps, self.index)

    def put_back(self) -> None:
        if self._insert(*self.removed[-1]):
            self.removed.pop()
            self.changed.emit()

    def save(self) -> bool:
        """It asks for a name unless the file is as this window wrote it."""
        if self._file is None or self._file != _stamped(self._file[0]):
            return self.save_as()
        return self._write(self._file[0])

    def save_as(self) -> bool:
        assert self.lesson
        name = self.lesson.title if self.lesson.name == UNTITLED else self.lesson.name
        path = dialogs.choose_new(self._pages.window(), "Save the lesson", name, SUFFIX)
        return path is not None and self._write(path)

    def may_close(self) -> bool:
        if (lesson := self.unsaved) is None:
            return True
        text = f"The lesson {_described(lesson)} is not saved. Save it before closing it?"
        answer = dialogs.ask(self._pages.window(), text, "Save", "Discard", "Cancel")
        return self.save() if answer == "Save" else answer == "Discard"

    def offer_recovery(self) -> None:
        """Offer the lessons that dead processes left, until one is taken up."""
        window = self._pages.window()
        for backup in LessonBackup.abandoned(backup_folder()) if self.lesson is None else ():
            lesson = None
            with modal_job(window, "Reading an unsaved lesson…") as background:
                lesson = background.run(partial(load_lesson, backup.path))
            what = f"The lesson {_described(lesson)}" if lesson else "A lesson that did not open"
            text = f"{what} was left unsaved. Recover it?"
            answer = dialogs.ask(window, text, "Recover", "Discard", "Not now")
            if lesson and answer == "Recover":
                self._reset(replace(lesson, name=UNTITLED))
                self._backup, self._saved = backup, None
                self.changed.emit()
                return
            (backup.discard if answer == "Discard" else backup.release)()

    def stop(self, *, discard: bool) -> None:
        """Without `discard`, what is unsaved is left to be offered next time."""
        self._timer.stop()
        self._job.stop()
        self._job.join()
        lesson = None if discard else self.unsaved
        if backup := self._backup_for(lesson):
            with suppress(InputError):  # On the way out there is nobody left to tell.
                backup.write(lesson)
            backup.release()
        self._saved, self._backup = self.lesson, None

    def _on_show(self) -> dict[str, Any]:
        """The fields of a step that the window fills in."""
        view = next((each for each in self._pages.views.values() if each.active), None)
        return {
            "subject": self._pages.workspace.scene,
            "view": view and view.title,
            "loss_alone": view is not None and view.shows_loss_alone,
            "playing": False,
            "chart": None,
        }

    def _insert(self, index: int, step: LessonStep) -> bool:
        if len(self.steps) == schema.MOST_STEPS:
            text = f"A lesson has at most {schema.MOST_STEPS} steps. Remove one, or begin another."
            dialogs.show_warning(self._pages.window(), text)
            return False
        self._set_steps([*self.steps[:index], step, *self.steps[index:]], index)
        return True

    def _set_steps(self, steps: Sequence[LessonStep], index: int) -> None:
        self.index = max(0, min(index, len(steps) - 1))
        self.edit(steps=tuple(steps))

    def _reset(self, lesson: Lesson | None) -> None:
        self.lesson = self._saved = lesson
        self.index, self.removed, self._file = 0, [], None
        self._announce()

    def _write(self, path: Path) -> bool:
        assert self.lesson
        lesson = replace(self.lesson, name=path.stem)
        with modal_job(self._pages.window(), f"Saving {path.name}…") as background:
            background.run(partial(save_lesson, lesson, path))
            self.lesson, self._saved, self._file = lesson, lesson, _stamped(path)
            self._announce()
            self.status_message.emit(f"Saved the lesson, with its data, to {path}.")
        return self._saved is lesson

    def _announce(self) -> None:
        if not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def _backup_for(self, lesson: Lesson | None) -> LessonBackup | None:
        if lesson and self._backup is None:
            self._backup = LessonBackup(backup_folder())
        return self._backup

    def _back_up(self) -> None:
        if backup := self._backup_for(self.unsaved):
            self._job.start(backup.write, self.unsaved, patience=math.inf)

    def _report_backup(self) -> None:
        if cause := self._job.cause:
            self.status_message.emit(f"The lesson is not being backed up, so save it. {cause}")


def _described(lesson: Lesson) -> str:
    return f"{quoted(lesson.title)}, of {counted(len(lesson.steps), 'step')},"


def _stamped(path: Path) -> tuple[Path, int] | None:
    try:
        return path, path.stat().st_mtime_ns
    except OSError:
        return None
