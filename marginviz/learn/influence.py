"""Which rows matter: how the fit changes when a training row is left out.

A refit keeps C or λ, the other rows' costs and the feature scaling. Of a ν it keeps the equivalent
C. A row's influence is the root mean square change of the scores, over all the training rows.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.refits import Refits
from marginviz.learn.result import Result

#: Scores that differ by less than this differ only by rounding.
_DECIMALS = 10
_ROUNDING = 10.0**-_DECIMALS
#: A batch of refits holds about this many scores, and has at most this many rows.
_BATCH_SCORES, _BATCH_ROWS = 400_000, 64


@dataclass(frozen=True, eq=False)
class Influence:
    """Each array has an entry for every training row."""

    #: NaN for a row that is not yet measured, and for the last of a class, which no fit can lack.
    values: Floats
    #: How many predictions change without the row, on the training and the test rows together.
    flips: Indices
    #: Whether the fit without the row gets it wrong. The last of a class is wrong.
    wrong: Mask
    #: How many of the `needed` refits are done. The other rows provably cannot matter.
    done: int
    needed: int
    #: How many refits could not be proved optimal.
    uncertified: int = 0

    @property
    def is_complete(self) -> bool:
        return self.done == self.needed

    @property
    def errors(self) -> int:
        """The leave-one-out errors, once it is complete."""
        return int(np.count_nonzero(self.wrong))

    @property
    def error_rate(self) -> float:
        return self.errors / len(self.wrong)

    def strongest(self, count: int) -> Indices:
        """Up to this many rows that have some influence, the greatest first."""
        rows = np.flatnonzero(self.values > 0)
        return rows[np.argsort(-self.values[rows], kind="stable")[:count]]


@dataclass(frozen=True, eq=False)
class Omission:
    """The fit without some rows, beside the fit with them."""

    #: None where no line is left.
    classifier: Classifier | None
    influence: float
    #: For each training row and then each test row, whether its prediction changes.
    flipped: Mask


def influence_obstacle(result: Result) -> str | None:
    """Why this result's rows have no influence to measure, if they have none."""
    if result.optimum is None and result.model.solver_type.takes_steps:
        return "Influence compares optima, and this solver aims for none. Use the exact solver."
    if (result.optimum or result).has_fit:
        return None
    if result.model.form == "nu":
        return "Influence needs a fit, and the reduced hulls still meet. Raise ν."
    return "Influence needs a fit, and no line separates these classes. Use a finite C."


def measure_influence(
    result: Result, test: Dataset | None = None, threshold: float = 0.0
) -> Iterator[Influence]:
    """Ever more complete, with the rows that pull hardest first. The last one is complete.

    Of a descent or a line set by hand, it is the optimum that is measured.
    """
    result = _optimum_of(result)
    refits, scores = Refits(result), _Scores(result, test, threshold)
    rows = np.flatnonzero(refits.can_matter & ~refits.last_of_class)
    rows = rows[np.lexsort((result.m[rows], -result.alpha[rows]))]
    values, flips = np.where(refits.can_matter, np.nan, 0.0), np.zeros(len(result.m), np.intp)
    wrong = scores.are_wrong(np.arange(len(values)), scores.base[0, : len(values)])
    found = Influence(values, flips, wrong | refits.last_of_class, 0, len(rows))
    yield found
    size = min(_BATCH_ROWS, math.ceil(_BATCH_SCORES / scores.base.size))
    for start in range(0, len(rows), size):
        batch = rows[start : start + size]
        after = scores.of(refits.without_each(batch))
        values, flips, wrong = found.values.copy(), found.flips.copy(), found.wrong.copy()
        values[batch], flips[batch] = scores.change(after), scores.flipped(after).sum(axis=1)
        wrong[batch] = scores.are_wrong(batch, after[np.arange(len(batch)), batch])
        found = replace(found, values=values, flips=flips, wrong=wrong, done=start + len(batch))
        yield replace(found, uncertified=refits.uncertified)


def influence_of(result: Result, test: Dataset | None = None, threshold: float = 0.0) -> Influence:
    """The last of `measure_influence`."""
    for found in measure_influence(result, test, threshold):
        last = found
    return last


def omit(
    result: Result, rows: Indices, test: Dataset | None = None, threshold: float = 0.0
) -> Omission | None:
    """Leave these training rows out together. None if that empties a class."""
    result = _optimum_of(result)
    if (theta := Refits(result).without_all(rows)) is None:
        return None
    scores, classifier = _Scores(result, test, threshold), result.setup.classifier(theta)
    after, line = scores.of(theta[None]), classifier if classifier.length else None
    return Omission(line, float(scores.change(after)[0]), scores.flipped(after)[0])


def _optimum_of(result: Result) -> Result:
    if obstacle := influence_obstacle(result):
        raise InputError(obstacle)
    return result.optimum or result


class _Scores:
    """Of many θ at once: an axis for the θ, one for the rows, and one for the rows of w.

    The test rows come after the training rows.
    """

    def __init__(self, result: Result, test: Dataset | None, threshold: float) -> None:
        setup, self._threshold, self._labels = result.setup, threshold, result.dataset.labels
        self._scheme = result.scheme if isinstance(result, MulticlassResult) else None
        self._features = setup.features
        self._test = setup.scaling.apply(test.X) if test is not None and len(test) else None
        self.base = self.of(result.solution.theta[None])
        self._predicted = self._predict(self.base)

    @np.errstate(all="ignore")
    def of(self, thetas: Floats) -> Floats:
        lines = thetas.reshape(-1, self._features.values.shape[1] + 1)
        scores = (self._features.values @ lines[:, :-1].T).T
        if self._test is not None:
            weights = self._features.coefficients(lines[:, :-1])
            scores = np.hstack([scores, self._features.kernel.sums(self._test, weights.T).T])
        scores += lines[:, -1:]
        return np.asarray(scores.reshape(len(thetas), -1, scores.shape[1]).swapaxes(1, 2))

    @np.errstate(all="ignore")
    def change(self, scores: Floats) -> Floats:
        moves = (scores - self.base)[:, : len(self._labels)]
        change = np.sqrt(np.einsum("tij,tij->t", moves, moves) / moves[0].size)
        return np.where(change > _ROUNDING, change, 0.0)

    def flipped(self, scores: Floats) -> Mask:
        return np.asarray(self._predict(scores) != self._predicted)

    def are_wrong(self, rows: Indices, scores: Floats) -> Mask:
        """From a line of scores for each of these training rows. On the boundary is wrong."""
        wrong = self._predict(scores) != self._labels[rows]
        on_boundary = not self._scheme and np.abs(scores[:, 0] - self._threshold) <= _ROUNDING
        return np.asarray(wrong | on_boundary)

    @np.errstate(all="ignore")
    def _predict(self, scores: Floats) -> Indices | Mask:
        if self._scheme is None:
            return scores[..., 0] > self._threshold + _ROUNDING
        standings = self._scheme.standings(scores.round(_DECIMALS).reshape(-1, scores.shape[-1]))
        return np.asarray(standings.argmax(axis=1).reshape(scores.shape[:-1]))
