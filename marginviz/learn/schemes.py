"""The ways to tell three or more classes apart: which scores are fitted, and who then wins."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations
from typing import ClassVar, NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats, Labels
from marginviz.learn.prose import isolated

#: Scores that differ by less than this share differ only by rounding.
_TIE = 1e-11


class ClassSplit(NamedTuple):
    """The two sides of a binary problem. A `negative` of None is all the other classes."""

    negative: int | None
    positive: int

    def signs(self, labels: Labels) -> Floats:
        """y for each row, or 0 for a row that takes no part."""
        positive = labels == self.positive
        negative = ~positive if self.negative is None else labels == self.negative
        return np.asarray(np.subtract(positive, negative, dtype=float))

    def side_names(self, class_names: tuple[str, ...]) -> tuple[str, str]:
        negative = "the rest" if self.negative is None else class_names[self.negative]
        return negative, class_names[self.positive]

    def title(self, class_names: tuple[str, ...]) -> str:
        negative, positive = map(isolated, self.side_names(class_names))
        return f"{positive} against {negative}"


#: The one problem of two classes.
BINARY = ClassSplit(0, 1)


@dataclass(frozen=True)
class Scheme:
    """`scores` always have a row for each point, and a column for each row of w."""

    class_count: int

    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    #: Whether the rows of w are fitted together, and not as a binary problem each.
    is_joint: ClassVar[bool] = False
    #: Whether the largest score wins, so that each class has a row of w.
    largest_wins: ClassVar[bool] = True
    #: The ways in which its binary problems can disagree.
    ambiguity_names: ClassVar[tuple[str, ...]] = ()

    @cached_property
    def splits(self) -> tuple[ClassSplit, ...]:
        """Those that have a line of their own. Unless joint, one for each row of w."""
        return tuple(ClassSplit(*pair) for pair in combinations(range(self.class_count), 2))

    @property
    def row_count(self) -> int:
        return self.class_count if self.largest_wins else len(self.splits)

    def row_names(self, class_names: tuple[str, ...]) -> list[str]:
        """What each row of w stands for."""
        if self.largest_wins:
            return [isolated(name) for name in class_names]
        return [split.title(class_names) for split in self.splits]

    def standings(self, scores: Floats) -> Floats:
        """A column for each class. The largest is the prediction."""
        return scores

    def clearance(self, scores: Floats) -> Floats:
        """A continuous function of the scores that is 0 wherever the prediction changes."""
        second, first = np.sort(scores, axis=1)[:, -2:].T
        return np.asarray(first - second)

    def ambiguities(self, scores: Floats) -> list[Floats]:
        """For each of `ambiguity_names`, a continuous function that is positive there."""
        return []


class OneVsRest(Scheme):
    name = "one-vs-rest"
    title = "One against the rest"
    description = "A line for each class, against all the others. The largest score wins."
    ambiguity_names = "no claimant", "several claimants"

    @cached_property
    def splits(self) -> tuple[ClassSplit, ...]:
        return tuple(ClassSplit(None, k) for k in range(self.class_count))

    def standings(self, scores: Floats) -> Floats:
        """Ties are made exact. A class with w = 0 scores −1, as does a point on a margin line."""
        lead = reduce(np.maximum, scores.T)[:, None]
        return np.where(scores >= lead * (1 - _TIE * np.sign(lead)), lead, scores)

    def ambiguities(self, scores: Floats) -> list[Floats]:
        second, first = np.sort(scores, axis=1)[:, -2:].T
        return [-first, second]


class OneVsOne(Scheme):
    name = "one-vs-one"
    title = "One against one"
    description = "A line for each pair of classes. Most votes win, then the largest summed score."
    largest_wins = False
    ambiguity_names = ("votes tie",)

    def standings(self, scores: Floats) -> Floats:
        """The summed score is squeezed to less than half a vote, so that it only breaks ties."""
        sums = scores @ self._sides
        return np.asarray(self._votes(scores) + sums / (3 * (np.abs(sums) + 1)))

    def clearance(self, scores: Floats) -> Floats:
        votes = self._votes(scores)
        leaders = np.where(votes == votes.max(axis=1, keepdims=True), scores @ self._sides, -np.inf)
        return np.asarray(np.minimum(np.abs(scores).min(axis=1), super().clearance(leaders)))

    def ambiguities(self, scores: Floats) -> list[Floats]:
        tied = super().clearance(self._votes(scores)) == 0
        return [np.where(tied, 1.0, -1.0) * np.abs(scores).min(axis=1)]

    def _votes(self, scores: Floats) -> Floats:
        """Class k begins with the votes of the pairs in which it is −1, and loses those it must."""
        return np.asarray((scores > 0) @ self._sides + np.arange(self.class_count)[::-1])

    @cached_property
    def _sides(self) -> Floats:
        """The y of each class, across, in each pair, down."""
        classes = np.arange(self.class_count, dtype=np.uint8)
        return np.array([split.signs(classes) for split in self.splits])


class Joint(Scheme):
    name = "joint"
    title = "Joint"
    description = (
        "A score for each class, all fitted together: the softmax for the logistic loss, "
        "and Crammer and Singer's SVM for the hinge."
    )
    is_joint = True


SCHEMES: dict[str, type[Scheme]] = {each.name: each for each in (OneVsRest, OneVsOne, Joint)}
