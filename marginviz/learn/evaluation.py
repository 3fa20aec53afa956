"""Which rows a classifier gets wrong, and how many."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Labels, Mask
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Evaluation:
    """m is how far each row's own class is ahead: of two, on its side of the threshold.

    A row on the boundary is wrong, and so is one that only `rounding` keeps off it. Of several
    classes that tie for the lead, the first is the prediction.
    """

    labels: Labels
    m: Floats
    rounding: Floats | float = 0.0
    #: Of more than two classes, the best of each row's wrong ones.
    rivals: Indices | None = None
    class_count: int = 2

    @classmethod
    def of(cls, classifier: Classifier, dataset: Dataset, threshold: float = 0.0) -> "Evaluation":
        scores = classifier.scores(dataset.X)
        if isinstance(classifier, MulticlassClassifier):
            return cls.of_standings(dataset.labels, classifier.scheme.standings(scores))
        return cls(dataset.labels, dataset.y * (scores - threshold))

    @classmethod
    def of_standings(cls, labels: Labels, standings: Floats) -> "Evaluation":
        """From a column for each class, of which the largest wins."""
        rows, others = np.arange(len(labels)), standings.copy()
        others[rows, labels] = -np.inf
        rivals = others.argmax(axis=1)
        lead = standings[rows, labels] - others[rows, rivals]
        return cls(labels, lead, 0.0, rivals, standings.shape[1])

    @cached_property
    def wrong(self) -> Mask:
        if self.rivals is None:
            return self.m <= self.rounding
        return np.asarray(~(self.m > 0) & ((self.m != 0) | (self.rivals < self.labels)))

    @cached_property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @property
    def error_rate(self) -> float | None:
        """None where there are no rows."""
        return self.errors / len(self.m) if len(self.m) else None

    @cached_property
    def predicted(self) -> Indices:
        """Each row's own class, unless it is wrong."""
        if self.rivals is None:
            return (self.labels ^ self.wrong).astype(np.intp)
        return np.where(self.wrong, self.rivals, self.labels)

    @cached_property
    def confusion(self) -> Indices:
        """Counts, with the true classes down and the predicted ones across."""
        count = self.class_count
        cells = np.intp(count) * self.labels + self.predicted
        return np.bincount(cells, minlength=count**2).reshape(count, count)
