"""The base of the linked views."""

from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from marginviz.gui.jobs.job import Job
from marginviz.gui.plots.chart import Chart
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import on_paper
from marginviz.scene.scene import Scene

#: How long the scene must have kept still before slow side work starts.
_QUIET_MS = 150
_ROWS_PER_MS = 1000
_Result = TypeVar("_Result")


class View(QWidget):
    """`refresh` is called when the fit has changed, but only while the view can be seen."""

    caption_changed = Signal()

    caption: str
    #: What it takes for there to be anything to export.
    needs = ""
    #: The plane gets every frame of a drag or a descent. A view rests this long between two.
    rest_ms: ClassVar[int] = 50

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.title = type(self).__name__.removesuffix("View")
        self.setAccessibleName(f"{self.title} view")
        on_paper(self)
        self.workspace = workspace
        self.active, self._outdated = False, True
        self._resting = QTimer(self, singleShot=True)
        self._resting.timeout.connect(self._catch_up)
        workspace.throttle.fit_changed.connect(self.invalidate)

    @property
    def charts(self) -> list[Chart]:
        """What an exported picture of this view holds, from the top down."""
        return []

    @property
    def footnote(self) -> str:
        """A line to go under an exported picture."""
        return ""

    @property
    def settled(self) -> bool:
        return not self._outdated

    def refresh(self) -> None:
        raise NotImplementedError

    def imitate(self, other: "View") -> None:
        """For an export: take on what is typed in a view of the same kind."""

    def show_chart(self, name: str | None) -> None:
        """Where only one has room: that of this name in `CHARTS`, or with None the usual one."""

    @property
    def shows_loss_alone(self) -> bool:
        return False

    def show_surface(self, *, loss_alone: bool) -> None:
        """Where the objective is drawn over the weights: with or without its regulariser."""

    def set_caption(self, caption: str) -> None:
        if caption != self.caption:
            self.caption = caption
            self.caption_changed.emit()

    def set_active(self, active: bool) -> None:
        self.active = active
        self._catch_up()

    def invalidate(self) -> None:
        self._outdated = True
        if not self._resting.isActive():
            self._catch_up()

    @property
    def _rest_in_gesture(self) -> int:
        """A view of a million points costs many of the plane's frames."""
        if self.workspace.document.gesture is None:
            return 0
        return len(self.workspace.state.scene.source.contents) // _ROWS_PER_MS

    def _catch_up(self) -> None:
        if self.active and self._outdated:
            self._outdated = False
            self._resting.start(self.rest_ms + self._rest_in_gesture)
            self.refresh()


class BackgroundView(View, Generic[_Result]):
    """A view with slow work. `refresh` gives that to `job`, unless the view is `waiting`."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.job: Job[_Result] = Job(self.title.lower(), workspace)
        self.note = label("", "note", wrap=True)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self.invalidate)
        workspace.document.released.connect(self.invalidate)

    @property
    def waiting(self) -> bool:
        """For the scene to keep still, and for the mouse to let go of it."""
        return self._quiet.isActive() or self.workspace.document.mouse_down

    @property
    def footnote(self) -> str:
        return self.note.text()

    @property
    def settled(self) -> bool:
        return super().settled and not (self.waiting or self.job.running)

    def set_active(self, active: bool) -> None:
        super().set_active(active)
        if not active and self.job.running:
            self.postpone()

    def postpone(self) -> None:
        """Drop the work, and leave the processor to the fit until the edits stop."""
        if self.active:
            self._quiet.start()
        self._outdated = True
        self.job.clear()


def problem_name(scene: Scene) -> str:
    """What a view of several classes is showing. Two classes have only the one problem."""
    if scene.is_binary:
        return ""
    return scene.split.title(scene.source.class_names) if scene.split else "All classes"
