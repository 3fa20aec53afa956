"""The text experiment on show, its history, and its fit."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from marginviz.gui.jobs.job import Job
from marginviz.gui.state.settings import Settings
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.text.experiment import Experiment
from marginviz.scene.text.fit import TextFit, fit_text


class TextBench(Settings):
    """`fit` is the latest to have arrived. It belongs to `experiment` once `settled`."""

    fitted = Signal()

    def __init__(
        self, theme: Theme, parent: QObject | None, experiment: Experiment | None = None
    ) -> None:
        super().__init__(theme, parent)
        self.experiment = experiment or Experiment()
        self.fit: TextFit | None = None
        self.message = ""
        self.past: list[Experiment] = []
        self.future: list[Experiment] = []
        self._gesture: object = None
        self._job: Job[TextFit] = Job("text fit", self)
        self._job.finished.connect(self._show)
        self._refit()

    @property
    def model(self) -> ModelSpec:
        return self.experiment.model

    @property
    def count(self) -> int:
        return round(len(self.experiment.corpus) * (1 - self.experiment.held_out))

    @property
    def settled(self) -> bool:
        return not self._job.running

    def set_model(self, model: ModelSpec, name: str, gesture: object = None) -> None:
        self.edit(replace(self.experiment, model=model), gesture)

    def set_options(self, **changes: Any) -> None:
        self.edit(replace(self.experiment, options=replace(self.experiment.options, **changes)))

    def edit(self, experiment: Experiment, gesture: object = None) -> None:
        if experiment == self.experiment:
            self.changed.emit()  # The control that was used may show something else.
            return
        if gesture is None or gesture is not self._gesture:
            self.past.append(self.experiment)
        self.future.clear()
        self.experiment, self._gesture = experiment, gesture
        self._refit()

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[Experiment], destination: list[Experiment]) -> None:
        if source:
            destination.append(self.experiment)
            self.experiment, self._gesture = source.pop(), None
            self._refit()

    def _refit(self) -> None:
        self.message = "Fitting…"
        patience = 0 if self._gesture is None else math.inf
        self._job.start(fit_text, self.experiment, patience=patience)
        if self.fit and self.fit.experiment.corpus is not self.experiment.corpus:
            self.fit = None
            self.fitted.emit()
        self.changed.emit()

    def _show(self) -> None:
        self.fit = self._job.latest
        if self.settled:
            self.message = self.fit.message if self.fit else self._job.error_message
        self.fitted.emit()
