"""How good a classifier's decisions are. Rows count by their weights, and 0/0 is NaN."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.evaluation import Evaluation

#: Scores that differ by less than this share of their size may differ only by rounding.
_ROUNDING = 1e-9
#: An outline follows its curve to one part in this many.
_RESOLUTION = 300
_LARGEST_SCORE = 1e300


@dataclass(frozen=True, eq=False)
class Confusion:
    """`table` has the true classes down and the predicted ones across."""

    table: Floats

    @classmethod
    def of(cls, evaluation: Evaluation, weights: Floats | None) -> "Confusion":
        if weights is None:
            return cls(evaluation.confusion.astype(float))
        count = evaluation.class_count
        cells = np.intp(count) * evaluation.labels + evaluation.predicted
        return cls(np.bincount(cells, weights, count**2).astype(float).reshape(count, count))

    @property
    def mistakes(self) -> float:
        return float(self.table[~np.eye(len(self.table), dtype=bool)].sum())

    @property
    def error(self) -> float:
        return float(_ratio(self.mistakes, self.table.sum()))

    @property
    def precision(self) -> Floats:
        return _ratio(self.table.diagonal(), self.table.sum(axis=0))

    @property
    def recall(self) -> Floats:
        return _ratio(self.table.diagonal(), self.table.sum(axis=1))

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that have rows."""
        return _mean_of_known(self.recall)


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class against the rest, at every threshold. Rows of equal score cross it together.

    `scores` are distinct, and fall. Cut k calls the first k of them positive, so there is one more
    cut than there are scores. The rates have an entry for each cut.
    """

    scores: Floats
    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, scores: Floats, positive: Mask, weights: Floats | None = None) -> "Ranking":
        checkpoint()
        scores = np.clip(np.nan_to_num(scores), -_LARGEST_SCORE, _LARGEST_SCORE)
        order = np.argsort(-scores)
        scores, positive = scores[order], positive[order]
        weights = np.ones(len(order)) if weights is None else weights[order]
        last_of_ties = np.flatnonzero(np.diff(scores, append=-np.inf))
        true, false = (np.cumsum(weights * side)[last_of_ties] for side in (positive, ~positive))
        return cls(scores[last_of_ties], np.append(0.0, true), np.append(0.0, false))

    @cached_property
    def recall(self) -> Floats:
        return _ratio(self.true_positives, self.true_positives[-1])

    @cached_property
    def false_positive_rate(self) -> Floats:
        return _ratio(self.false_positives, self.false_positives[-1])

    @cached_property
    def precision(self) -> Floats:
        """Where nothing is called positive, the curve begins at 1."""
        called = self.true_positives + self.false_positives
        return np.append(1.0, _ratio(self.true_positives, called)[1:])

    @cached_property
    def roc_area(self) -> float:
        if not len(self.scores):
            return math.nan
        heights = (self.recall[1:] + self.recall[:-1]) / 2
        return float(np.diff(self.false_positive_rate) @ heights)

    @cached_property
    def average_precision(self) -> float:
        """The area under the steps, with no interpolation."""
        return float(np.diff(self.recall) @ self.precision[1:]) if len(self.scores) else math.nan

    @cached_property
    def clear_cuts(self) -> Indices:
        """Those that leave room for a threshold. Points on one margin line stay together."""
        sizes = np.abs(self.scores)
        clear = -np.diff(self.scores) > _ROUNDING * np.maximum(sizes[1:], sizes[:-1])
        return np.flatnonzero(np.r_[True, clear, True][: len(self.scores) + 1])

    @cached_property
    def outline(self) -> Indices:
        """As many of the cuts as it takes to draw both curves."""
        rates = np.array([self.recall, self.false_positive_rate, self.precision])
        moves = np.diff(np.floor(_RESOLUTION * np.nan_to_num(rates))).any(axis=0)
        return np.flatnonzero(np.r_[True, moves] | np.r_[moves, True])

    @cached_property
    def stops(self) -> Indices:
        """The clear cuts that can be told apart on the outline."""
        return np.unique(self.clear_cuts[self.clear_cuts.searchsorted(self.outline)])

    def cut_at(self, threshold: float) -> int:
        return len(self.scores) - int(self.scores[::-1].searchsorted(threshold, "right"))

    def threshold(self, cut: int) -> float:
        """0 if that makes this clear cut, or else a round number near the middle of its gap."""
        scores = self.scores
        above = float(scores[cut - 1]) if cut else math.inf
        below = float(scores[cut]) if cut < len(scores) else -math.inf
        if below < 0 < above:
            return 0.0
        room = 0.1 * float(max(scores[0] - scores[-1], abs(scores[0]))) or 1.0
        above, below = (above if cut else below + room), max(below, float(scores[-1]) - room)
        return round((above + below) / 2, -math.floor(math.log10((above - below) / 2))) + 0.0

    def cheapest(self, false_positive: float, false_negative: float) -> tuple[float, float]:
        """The threshold at which errors of these costs add up to least, and that total.

        Of equals, it is the one that the fewest scores keep from 0.
        """
        cuts = self.clear_cuts
        missed = self.true_positives[-1] - self.true_positives[cuts]
        totals = false_positive * self.false_positives[cuts] + false_negative * missed
        best = cuts[totals <= totals.min() * (1 + 1e-12)]
        return self.threshold(int(best[np.abs(best - self.cut_at(0)).argmin()])), totals.min()

    def precomputed(self) -> "Ranking":
        _ = self.roc_area, self.average_precision, self.stops
        return self


def rankings(classifier: Classifier, dataset: Dataset) -> dict[int, Ranking]:
    """By class. Of two, only the second has one. Of more, each is ranked by its standing.

    A joint fit's scores mean something only beside each other, so there it is the class's lead.
    """
    scores = classifier.scores(dataset.X)
    columns = {1: scores}
    if isinstance(classifier, MulticlassClassifier):
        standings = classifier.scheme.standings(scores)
        if classifier.scheme.is_joint:
            second, first = np.sort(standings, axis=1)[:, -2:, None].transpose(1, 0, 2)
            standings = standings - np.where(standings == first, second, first)
        columns = dict(enumerate(standings.T))
    return {k: Ranking.of(f, dataset.labels == k, dataset.weights) for k, f in columns.items()}


class Metrics(NamedTuple):
    """What a model can be chosen by. Of several classes, the area is the mean of theirs."""

    error: float
    balanced_accuracy: float
    roc_area: float

    @classmethod
    def of(
        cls, classifier: Classifier, dataset: Dataset, evaluation: Evaluation | None = None
    ) -> "Metrics":
        confusion = Confusion.of(evaluation or Evaluation.of(classifier, dataset), dataset.weights)
        areas = np.array([each.roc_area for each in rankings(classifier, dataset).values()])
        return cls(confusion.error, confusion.balanced_accuracy, _mean_of_known(areas))


def _ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.divide(part, whole))


def _mean_of_known(values: Floats) -> float:
    return float(_ratio(np.nansum(values), np.count_nonzero(~np.isnan(values))))
