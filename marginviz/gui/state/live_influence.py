"""Measuring every row's influence in the background, while that is switched on."""

from PySide6.QtCore import QObject, Signal

from marginviz.gui.jobs.job import Job
from marginviz.gui.state.document import Document
from marginviz.gui.state.live_fit import LiveFit
from marginviz.learn.influence import influence_obstacle
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.row_influence import InfluenceRequest, RowInfluence

#: In seconds. A measurement that is this quick may finish, so that the markers follow a drag.
_PATIENCE = 0.3


class LiveInfluence(QObject):
    changed = Signal()

    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document)
        self._document, self._live = document, live
        self._complete: RowInfluence | None = None
        self._job: Job[RowInfluence] = Job("measurement of influence", self)
        self._job.changed.connect(self._receive)
        live.changed.connect(self._follow)
        document.display_changed.connect(self._follow)
        self._follow()

    @property
    def is_on(self) -> bool:
        return "influence" in self._document.scene.display.overlays

    @property
    def settled(self) -> bool:
        return not self._job.running

    @property
    def obstacle(self) -> str | None:
        state = self._live.state
        if state.result is None:
            return None if state.obstacle is NoFitReason.PENDING else "Influence needs a fit."
        return influence_obstacle(state.result) or self._job.error_message or None

    @property
    def current(self) -> RowInfluence | None:
        """What is known so far for the fit on show."""
        latest, state = self._job.latest, self._live.state
        is_current = latest and state.result and latest.request == InfluenceRequest.of(state)
        return latest if is_current else None

    @property
    def drawn(self) -> RowInfluence | None:
        """Until the current one is complete, the last that was, or the markers would flicker."""
        last, source = self._complete, self._live.state.scene.source
        if last and not self.settled and source.keeps_rows_of(old := last.request.source):
            return last if len(old.dataset) == len(source.dataset) else self.current
        return self.current

    @property
    def progress(self) -> float | None:
        """None means that nothing is running."""
        if self.settled:
            return None
        found = self.current.found if self.current else None
        return found.done / max(found.needed, 1) if found else 0.0

    def cancel(self) -> None:
        """What has been measured stays, until the next edit begins again."""
        self._job.cancel()

    def start_again(self) -> None:
        self._job.clear()
        self._follow()

    def _follow(self) -> None:
        state = self._live.state
        if self.is_on and state.result and not influence_obstacle(state.result):
            request = InfluenceRequest.of(state)
            self._job.request(InfluenceRequest.measure, request, patience=_PATIENCE)
            return
        if not self.is_on or state.obstacle is not NoFitReason.PENDING:
            self._complete = None
        self._job.clear()

    def _receive(self) -> None:
        if (latest := self._job.latest) and latest.found.is_complete:
            self._complete = latest
        self.changed.emit()
