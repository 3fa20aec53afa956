"""Keeping the what-if lines up to date, in the background and behind the fit."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from marginviz.gui.jobs.failures import record_failure
from marginviz.gui.jobs.worker import Worker
from marginviz.gui.state.document import Document
from marginviz.gui.state.live_fit import LiveFit
from marginviz.gui.state.selection import Selection
from marginviz.learn.classifier import Classifier
from marginviz.scene import comparisons
from marginviz.scene.fit_state import Obstacle


class ComparisonFits(QObject):
    """Each comparison has a worker of its own, so that a slow one holds up no other."""

    changed = Signal()

    def __init__(self, document: Document, live: LiveFit, selection: Selection) -> None:
        super().__init__(document)
        self._document, self._live, self._selection = document, live, selection
        self._source = live.state.scene.source
        self._losses, self._fan, self._without = self._tracks = [_Track(self) for _ in range(3)]
        for signal in (
            live.changed,
            document.display_changed,
            selection.hovered_changed,
            selection.selection_changed,
        ):
            signal.connect(self._follow)
        self._follow()

    @property
    def losses(self) -> dict[str, Classifier]:
        return self._losses.outcome or {}

    @property
    def fan(self) -> list[Classifier]:
        return self._fan.outcome or []

    @property
    def without(self) -> tuple[int, Classifier | None] | None:
        """How many points are left out, and the line without them if there is one."""
        track = self._without
        known = track.subject and track.settled and not track.trouble
        return (len(track.subject[-1]), track.outcome) if known else None

    @property
    def trouble(self) -> str:
        """The error that stopped a comparison, if one has failed."""
        return next((track.trouble for track in self._tracks if track.trouble), "")

    @property
    def settled(self) -> bool:
        return all(track.settled for track in self._tracks)

    def _follow(self) -> None:
        state, wanted = self._live.state, self._document.scene.display.comparisons
        source, model = state.scene.source, state.scene.model
        continues, self._source = source.continues(self._source), source
        if state.obstacle is Obstacle.PENDING and continues:
            return
        if not continues or state.result is None:
            for track in self._tracks:
                track.clear()
        if state.result is None:
            return
        rows = self._selection.hovered if len(self._selection.hovered) else self._selection.selected
        left_out = tuple(rows.tolist()) if "without" in wanted else ()
        for track, on, work, extra in (
            (self._losses, "losses" in wanted, comparisons.all_losses, ()),
            (self._fan, "bootstrap" in wanted, comparisons.bootstrap, ()),
            (self._without, bool(left_out), comparisons.without, (left_out,)),
        ):
            if on:
                track.ask(work, source, model, *extra)
            else:
                track.clear()


class _Track(QObject):
    def __init__(self, owner: ComparisonFits) -> None:
        super().__init__(owner)
        self._changed = owner.changed
        self.subject: tuple[Any, ...] = ()
        self.outcome: Any = None
        self.settled, self.trouble = True, ""
        self._worker = Worker(lambda job: job(), "what if", self)
        self._worker.finished.connect(self._receive)
        self._worker.failed.connect(self._fail)

    def ask(self, work: Callable[..., object], *subject: Any) -> None:
        if subject != self.subject:
            self.subject, self.settled = subject, False
            self._worker.submit(partial(work, *subject))

    def clear(self) -> None:
        if self.subject:
            self._worker.cancel()
            self.subject, self.outcome, self.settled = (), None, True
            self.trouble = ""
            self._changed.emit()

    def _receive(self, job: "partial[object]", outcome: object, trouble: str = "") -> None:
        if self.subject and job.args[0].continues(self.subject[0]):
            self.outcome, self.settled = outcome, job.args == self.subject
            self.trouble = trouble
            self._changed.emit()

    def _fail(self, job: "partial[object]", error: Exception) -> None:
        self._receive(job, None, record_failure(error))
