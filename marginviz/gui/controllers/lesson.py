"""Setting the window up for each step of a lesson, and noticing when its task is met."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from marginviz.gui.controllers.pages import Pages
from marginviz.gui.panels.docks import Docks
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.landscape_view import LandscapeView
from marginviz.io.unsaved_changes import UnsavedChanges
from marginviz.lessons.lesson import Lesson, Step
from marginviz.scene.scene import Scene

if TYPE_CHECKING:
    from marginviz.scene.text.experiment import Experiment

_DISTURBED = "The task needs its points back: press Reset."
_OTHER_DATA = "The task needs its own data: press Reset."


class LessonController(QObject):
    """What was on show before the lesson comes back when it is left."""

    changed = Signal()
    #: A step has been set up afresh.
    step_started = Signal()
    obstacle_changed = Signal()

    def __init__(
        self, workspace: Workspace, pages: Pages, docks: Docks, unsaved_changes: UnsavedChanges
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._pages, self._docks, self._unsaved_changes = (
            workspace,
            pages,
            docks,
            unsaved_changes,
        )
        self.lesson: Lesson | None = None
        self.index, self.met = 0, False
        #: Why no setting can meet the task now, if that is so.
        self.obstacle = ""
        self._scene_before: Scene | None = None
        self._experiment_before: Experiment | None = None
        self._text_before = False
        self._subject: object = None
        workspace.live.changed.connect(self._check)
        pages.text_fitted.connect(self._check)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.index] if self.lesson else None

    def begin(self, lesson: Lesson) -> None:
        if self.lesson is None:
            self._text_before = self._pages.on_text
        self.lesson = lesson
        self.go_to(0)

    def go_to(self, index: int) -> None:
        if self.lesson is None:
            return
        self.index, self.met, self._subject = index, False, None
        self.obstacle = ""
        step = self.lesson.steps[index]
        self._pages.turn_to(step.is_text)
        if step.is_text:
            self._set_up_text(step)
        else:
            self._set_up_plane(step)
        self.step_started.emit()
        self.changed.emit()

    def leave(self) -> None:
        self.lesson = None
        self._pages.turn_to(self._text_before)
        if self._scene_before and self._unsaved_changes.is_scratch(self._workspace.scene):
            self._workspace.document.edit(self._scene_before, "leave the lesson")
        if self._experiment_before:
            self._pages.text.workspace.edit(self._experiment_before)
        self._scene_before = self._experiment_before = None
        self.changed.emit()

    def _set_up_plane(self, step: Step) -> None:
        workspace, scene = self._workspace, step.scene()
        if not self._unsaved_changes.is_scratch(workspace.scene):
            self._scene_before = workspace.scene
        self._unsaved_changes.note_scratch(scene)
        self._subject = scene.source.origin
        workspace.document.edit(scene, "lesson step")
        if step.playing:
            workspace.player.resume()
        else:
            workspace.player.pause()
        if step.view and isinstance(view := self._docks.show(step.view), LandscapeView):
            view.show_surface(loss_alone=step.loss_alone)

    def _set_up_text(self, step: Step) -> None:
        page, experiment = self._pages.text, step.experiment()
        self._experiment_before = self._experiment_before or page.workspace.experiment
        self._subject = experiment.corpus
        page.workspace.edit(experiment)
        if step.view:
            page.show_tab(step.view)

    def _check(self) -> None:
        step = self.step
        if self.met or step is None or step.task is None or self._subject is None:
            return
        if step.is_text:
            workspace = self._pages.text.workspace
            fit = workspace.fit if workspace.settled else None
            self.met = bool(
                fit and fit.experiment.corpus is self._subject and step.task.is_met(fit)
            )
            obstacle = "" if workspace.experiment.corpus is self._subject else _OTHER_DATA
        else:
            state = self._workspace.state
            ours = state.scene.source.origin is self._subject
            self.met = ours and step.task.is_met(state)
            obstacle = _DISTURBED if ours and step.task.is_spoilt(state) else ""
            if self._workspace.scene.source.origin is not self._subject:
                obstacle = _OTHER_DATA
        if obstacle != self.obstacle:
            self.obstacle = obstacle
            self.obstacle_changed.emit()
        if self.met:
            self.changed.emit()
