"""Which rows a classifier gets wrong, and how many."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Labels, Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Evaluation:
    """m is how far each row's score is on its own class's side of the threshold.

    A row on the boundary is wrong, and so is one that only `rounding` keeps off it.
    """

    labels: Labels
    m: Floats
    rounding: Floats | float = 0.0

    @classmethod
    def of(cls, classifier: Classifier, dataset: Dataset, threshold: float = 0.0) -> "Evaluation":
        return cls(dataset.labels, dataset.y * (classifier.scores(dataset.X) - threshold))

    @cached_property
    def wrong(self) -> Mask:
        return self.m <= self.rounding

    @cached_property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @property
    def error_rate(self) -> float | None:
        """None where there are no rows."""
        return self.errors / len(self.m) if len(self.m) else None

    @cached_property
    def confusion(self) -> Indices:
        """Counts, with the true classes down and the predicted ones across."""
        predicted = self.labels ^ self.wrong
        return np.bincount(2 * self.labels + predicted, minlength=4).reshape(2, 2)
