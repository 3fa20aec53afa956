"""Setting the window up for each step of a lesson, and noticing when its task is met."""

from PySide6.QtCore import QObject, Signal

from marginviz.gui.controllers.lesson_draft import LessonDraft
from marginviz.gui.controllers.pages import Pages
from marginviz.gui.state.workspace import Workspace
from marginviz.io.unsaved_changes import UnsavedChanges
from marginviz.lessons.lesson import Lesson, LessonStep
from marginviz.scene.concealment import Concealment
from marginviz.scene.scene import Scene

_DISTURBED = "The task needs its points back: press Reset."
_OTHER_DATA = "The task needs its own data: press Reset."


class LessonController(QObject):
    """What was on show before the lesson comes back when it is left."""

    changed = Signal()
    #: A step has been set up afresh.
    step_started = Signal()
    obstacle_changed = Signal()
    left = Signal()

    def __init__(self, pages: Pages, unsaved_changes: UnsavedChanges) -> None:
        super().__init__(pages)
        self._pages, self._unsaved_changes = pages, unsaved_changes
        self.lesson: Lesson | None = None
        self.index, self.met = 0, False
        self.draft = LessonDraft(pages)
        #: Why no setting can meet the task now, if that is so.
        self.obstacle = ""
        self._before: dict[Workspace, Scene] = {}
        self._text_before = False
        #: The page's workspace and the source's origin, once a step is set up.
        self._subject: tuple[Workspace, object] | None = None
        pages.fit_changed.connect(self._check)

    @property
    def step(self) -> LessonStep | None:
        return self.lesson.steps[self.index] if self.lesson else None

    @property
    def is_building(self) -> bool:
        """Whether the builder is on show. It gives way to a lesson, and to a presentation."""
        is_presenting = self._pages.workspace.theme.zoom != 1
        return self.draft.lesson is not None and self.lesson is None and not is_presenting

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        if self.lesson is None:
            self._text_before = self._pages.on_text
        self.lesson = lesson
        self.go_to(index)

    def rehearse(self) -> None:
        """Run the lesson that is being built, from its chosen step."""
        if self.draft.lesson:
            self.begin(self.draft.lesson, self.draft.index)

    def go_to(self, index: int) -> None:
        if self.lesson is None:
            return
        self.index, self.met, self._subject = index, False, None
        self.obstacle = ""
        step = self.lesson.steps[index]
        self._set_up(step)
        self.step_started.emit()
        self.changed.emit()

    def leave(self) -> None:
        self.lesson = None
        self._pages.turn_to(self._text_before)
        for workspace, scene in self._before.items():
            if self._unsaved_changes.is_scratch(workspace.scene):
                workspace.document.edit(scene, "leave the lesson")
        self._before.clear()
        self._conceal(None, Concealment.NOTHING)
        self.left.emit()
        self.changed.emit()

    def reveal(self) -> None:
        """Show whatever the step has concealed."""
        if self._subject:
            self._subject[0].reveal()

    def _conceal(self, subject: Workspace | None, concealment: Concealment) -> None:
        for workspace in self._pages.workspaces:
            workspace.live.conceal(concealment if workspace is subject else Concealment.NOTHING)

    def _set_up(self, step: LessonStep) -> None:
        scene = step.scene()
        self._pages.turn_to(scene.is_text)
        workspace = self._pages.workspace
        if not self._unsaved_changes.is_scratch(workspace.scene):
            self._before[workspace] = workspace.scene
        self._unsaved_changes.note_scratch(scene)
        self._subject = workspace, scene.source.origin
        self._conceal(workspace, step.conceal)
        workspace.document.edit(scene, "lesson step")
        if step.playing:
            workspace.player.resume()
        else:
            workspace.player.pause()
        if view := self._pages.view(step.view or ""):
            view.show_chart(step.chart)
            view.show_surface(loss_alone=step.loss_alone)

    def _check(self) -> None:
        step = self.step
        if self.met or step is None or step.task is None or self._subject is None:
            return
        workspace, origin = self._subject
        state = workspace.state
        ours = state.scene.source.origin is origin
        self.met = ours and step.task.is_met(state)
        obstacle = _DISTURBED if ours and step.task.is_spoilt(state) else ""
        if workspace.scene.source.origin is not origin:
            obstacle = _OTHER_DATA
        if obstacle != self.obstacle:
            self.obstacle = obstacle
            self.obstacle_changed.emit()
        if self.met:
            self.reveal()
            self.changed.emit()
