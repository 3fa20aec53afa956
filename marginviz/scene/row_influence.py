"""The influence of a scene's rows: of each alone, and of some that are left out together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.classifier import Classifier
from marginviz.learn.influence import Influence, influence_obstacle, measure_influence, omit
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.result import Result
from marginviz.scene.comparisons import without
from marginviz.scene.fit_state import FitState
from marginviz.scene.source import Source


class LeftOut(NamedTuple):
    """Some rows of the table, and the optimum without them if that has a line."""

    rows: tuple[int, ...]
    classifier: Classifier | None
    #: These two are None where there is no fit, with the rows or without them.
    influence: float | None = None
    #: The places in the dataset of the rows whose prediction changes.
    flipped: Indices | None = None


@dataclass(frozen=True)
class InfluenceRequest:
    """Two are equal if their answers are, so that the steps of a descent share one."""

    source: Source
    model: ModelSpec
    threshold: float
    result: Result = field(compare=False)

    @classmethod
    def of(cls, state: FitState) -> "InfluenceRequest":
        assert state.result
        return cls(state.scene.source, state.scene.model, state.scene.threshold, state.result)

    def measure(self) -> Iterator["RowInfluence"]:
        for found in measure_influence(self.result, self.source.dataset.test, self.threshold):
            yield RowInfluence(self, found)

    def leave_out(self, rows: Sequence[int]) -> LeftOut:
        """With no fit to keep the scaling of, the rest are fitted afresh: they may have one."""
        dataset, rows = self.source.dataset, (*rows,)
        if influence_obstacle(self.result):
            return LeftOut(rows, without(self.source, self.model, rows))
        places = np.flatnonzero(np.isin(dataset.training.rows, rows))
        if (found := omit(self.result, places, dataset.test, self.threshold)) is None:
            return LeftOut(rows, None)
        flipped = np.concatenate(dataset.places)[found.flipped]
        return LeftOut(rows, found.classifier, found.influence, flipped)


@dataclass(frozen=True, eq=False)
class RowInfluence:
    """For every row of the dataset. A held-out row has NaN, as does one not yet measured."""

    request: InfluenceRequest
    found: Influence

    @cached_property
    def values(self) -> Floats:
        return self.request.source.dataset.joined(self.found.values, np.nan)

    @cached_property
    def flips(self) -> Floats:
        flips = np.where(np.isnan(self.found.values), np.nan, self.found.flips)
        return self.request.source.dataset.joined(flips, np.nan)

    @cached_property
    def largest(self) -> float:
        return float(np.fmax.reduce(self.found.values, initial=0.0))
