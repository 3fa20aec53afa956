"""Keeping the what-if lines up to date, in the background and behind the fit."""

import math

from PySide6.QtCore import QObject, Signal

from marginviz.gui.jobs.job import Job
from marginviz.gui.state.document import Document
from marginviz.gui.state.live_fit import LiveFit
from marginviz.gui.state.selection import Selection
from marginviz.learn.classifier import Classifier
from marginviz.scene import comparisons
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.row_influence import InfluenceRequest, LeftOut


class ComparisonFits(QObject):
    """Each comparison has a job of its own, so that a slow one holds up no other."""

    changed = Signal()

    def __init__(self, document: Document, live: LiveFit, selection: Selection) -> None:
        super().__init__(document)
        self._document, self._live, self._selection = document, live, selection
        self._source = live.state.scene.source
        self._losses: Job[dict[str, Classifier]] = Job("comparison of losses", self)
        self._fan: Job[list[Classifier]] = Job("bootstrap", self)
        self._without: Job[LeftOut] = Job("fit without some points", self)
        self._jobs = self._losses, self._fan, self._without
        for job in self._jobs:
            job.changed.connect(self.changed)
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
        return self._losses.latest or {}

    @property
    def fan(self) -> list[Classifier]:
        return self._fan.latest or []

    @property
    def without(self) -> LeftOut | None:
        """In a drag it can be a little behind."""
        return self._without.latest

    @property
    def left_out(self) -> LeftOut | None:
        """The same, if it has a line and is for the rows on show."""
        job, source = self._without, self._live.state.scene.source
        is_current = job.arguments and job.arguments[0].source is source and job.complete
        return job.latest if is_current and job.latest and job.latest.classifier else None

    @property
    def cause(self) -> str:
        """The error that stopped a comparison, if one has failed."""
        return next((job.cause for job in self._jobs if job.error), "")

    @property
    def settled(self) -> bool:
        return not any(job.running for job in self._jobs)

    def _follow(self) -> None:
        state, wanted = self._live.state, self._document.scene.display.comparisons
        source, model = state.scene.source, state.scene.model
        continues, self._source = source.continues(self._source), source
        if state.obstacle is NoFitReason.PENDING and continues:
            return
        if not continues or state.result is None:
            for job in self._jobs:
                job.clear()
        if state.result is None:
            return
        rows = self._selection.hovered if len(self._selection.hovered) else self._selection.selected
        has_rows = self._document.scene.source.keeps_rows_of(source)  # The fit may be behind.
        left_out = tuple(rows.tolist()) if "without" in wanted and has_rows else ()
        if "losses" in wanted:
            self._losses.request(comparisons.all_losses, source, model, patience=math.inf)
        else:
            self._losses.clear()
        if "bootstrap" in wanted:
            self._fan.request(comparisons.bootstrap, source, model, patience=math.inf)
        else:
            self._fan.clear()
        if left_out:
            request = InfluenceRequest.of(state)
            self._without.request(InfluenceRequest.leave_out, request, left_out, patience=math.inf)
        else:
            self._without.clear()
