"""Keeping the fit in step with the scene: every edit is fitted in the background."""

import math
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from marginviz.explain.status import explained
from marginviz.gui.jobs.job import Job
from marginviz.gui.state.document import Document
from marginviz.learn.solvers.solution import Status
from marginviz.scene.concealment import Concealment, concealed
from marginviz.scene.fit_state import FitState, NoFitReason
from marginviz.scene.fitter import FitRequest, Fitter, begins_afresh
from marginviz.scene.scene import Scene

#: A fit that is quicker than this is shown together with its points, in one repaint.
_OVERDUE_MS = 150
#: A drag lets a running fit finish, so that the line keeps up, unless it has taken this long.
_LONGEST_IN_DRAG = 1.0
#: How long a descent may run before the window is given a frame.
_SECONDS_PER_FRAME = 0.025
_SOLVING = "Solving…"


class LiveFit(QObject):
    """`state` is what every view draws. At rest it belongs to the document's scene."""

    changed = Signal()
    #: A descent has begun afresh at step 0.
    restarted = Signal()

    def __init__(self, document: Document, still: FitState | None = None) -> None:
        super().__init__(document)
        self._document = document
        self.fitter = Fitter()
        self.concealment = Concealment.NOTHING
        self._request = _first_request(document.scene, 0)
        self.state = FitState(document.scene, _SOLVING, obstacle=NoFitReason.PENDING)
        self._job: Job[tuple[FitRequest, FitState]] = Job("fit", self)
        self._job.finished.connect(self._show)
        self._overdue = QTimer(self, singleShot=True, interval=_OVERDUE_MS)
        self._overdue.timeout.connect(self._show_pending)
        if still:
            self.state = still
        else:
            document.changed.connect(self._follow)
            document.display_changed.connect(self._follow_display)
            self._submit(self._request)

    @property
    def settled(self) -> bool:
        """Whether `state` answers the latest request."""
        return not self._job.running

    @property
    def step(self) -> int:
        """The descent's step that is on show, or on its way."""
        return self._request.step

    def seek(self, step: int) -> None:
        self._submit(replace(self._request, step=step), patience=math.inf)

    def conceal(self, concealment: Concealment) -> None:
        if concealment is not self.concealment:
            self.concealment = concealment
            self._submit(self._request)

    def restart(self) -> None:
        self._submit(_first_request(self._request.scene, self._request.attempt + 1))
        self.restarted.emit()

    def _follow(self) -> None:
        old, scene = self._request.scene, self._document.scene
        request = replace(self._request, scene=scene)
        result = self.state.result
        diverged = result is not None and result.status is Status.DIVERGED
        afresh = scene.is_descent and begins_afresh(old, scene, diverged)
        shown = self._job.latest
        if afresh:
            request = _first_request(scene, request.attempt + 1)
        elif self.state.run and shown and shown[0].attempt == request.attempt:
            request = replace(request, step=self.state.run.step)
        self._submit(request, patience=0 if self._document.gesture is None else _LONGEST_IN_DRAG)
        if self.state.obstacle is NoFitReason.PENDING:
            self._show_pending()
        elif not self._overdue.isActive():
            self._overdue.start()
        if afresh:
            self.restarted.emit()

    def _follow_display(self) -> None:
        """The fit stays, but another problem or slice of it has figures of its own."""
        old, scene = self._request.scene, self._document.scene
        if (old.split, old.display.slice) != (scene.split, scene.display.slice):
            self._submit(replace(self._request, scene=scene), patience=math.inf)

    def _submit(self, request: FitRequest, patience: float = 0) -> None:
        self._request, concealment = request, self.concealment

        def fit() -> tuple[FitRequest, FitState]:
            return request, concealed(explained(self.fitter.state(request)), concealment)

        self._job.start(fit, patience=patience)

    def _show(self) -> None:
        request, state = self._job.latest or (self._request, self._failure())
        if self.settled and state.run:
            self._request = replace(request, step=state.run.step)
        if request.scene is self._request.scene:
            self._overdue.stop()
        elif self.state.obstacle is NoFitReason.PENDING:
            # The points on show are already newer than this fit's. Only its line is news.
            self._show_pending(state)
            return
        else:
            self._overdue.start()
        self.publish(state)

    def _show_pending(self, latest: FitState | None = None) -> None:
        """Show the scene as it is now, with the last line marked as out of date."""
        scene, latest = self._document.scene, latest or self.state
        line = latest.fit.classifier if latest.fit else latest.outdated
        outdated = line if scene.source.continues(latest.scene.source) else None
        self.publish(FitState(scene, _SOLVING, obstacle=NoFitReason.PENDING, outdated=outdated))

    def _failure(self) -> FitState:
        message = (
            f"The fit failed unexpectedly ({self._job.cause}). "
            "Your work is safe: undo the last change, or choose another model."
        )
        return FitState(self._request.scene, message, obstacle=NoFitReason.FAILED)

    def publish(self, state: FitState) -> None:
        self.state = state
        self.changed.emit()


def _first_request(scene: Scene, attempt: int) -> FitRequest:
    if scene.source.plays_descent:
        return FitRequest(scene, 0, attempt, _SECONDS_PER_FRAME)
    return FitRequest(scene, attempt=attempt)
