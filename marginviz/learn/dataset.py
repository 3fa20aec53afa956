"""Labelled rows of features: what every fit is trained and tested on."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginviz.learn.arrays import Floats, Indices, Labels, Mask, Matrix, frozen, signs
from marginviz.learn.far_rows import NO_FAR_ROWS, FarRows, outlying_rows
from marginviz.learn.schemes import ClassSplit

#: The most that a fit takes. The window has a limit of its own.
MOST_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Dataset:
    """X has a row for each example, and `labels` index `class_names`.

    Where `is_sparse`, X is a SciPy array, of which only rows, @, .T and .shape may be used.
    """

    X: Floats
    labels: Labels
    class_names: tuple[str, ...] = ("−1", "+1")
    #: How many rows each counts for, above 0 unless it is held out. None stands for all 1.
    weights: Floats | None = None
    #: The rows that are never trained on. None stands for none.
    test_mask: Mask | None = None
    #: Each row's place in the table or corpus that it came from, if there is one.
    source_rows: Indices | None = None
    #: For each place in that table, its number, if rows have been deleted from it.
    source_numbers: Indices | None = None
    #: Empty where the features have no names.
    feature_names: tuple[str, ...] = ()
    #: For each column of words, the features that stand for them, and are only ever 0 or 1.
    indicator_groups: tuple[tuple[int, ...], ...] = ()
    #: Whether the rows are bags of words.
    is_text: bool = False

    @classmethod
    def of_signs(cls, X: Matrix, y: Floats, **fields: Any) -> "Dataset":
        """Two classes, of which the second has y > 0."""
        return cls(cast(Floats, X), (np.asarray(y) > 0).view(np.uint8), **fields)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.X, np.ndarray)

    @property
    def is_binary(self) -> bool:
        return len(self.class_names) == 2

    @property
    def indicators(self) -> list[int]:
        return [feature for group in self.indicator_groups for feature in group]

    @property
    def noun(self) -> str:
        """What a row is called."""
        return "text" if self.is_text else "point"

    @cached_property
    def y(self) -> Floats:
        """For two classes: −1 for the first, and +1 for the second."""
        return frozen(signs(self.labels == 1))

    @cached_property
    def rows(self) -> Indices:
        return np.arange(len(self)) if self.source_rows is None else self.source_rows

    @cached_property
    def numbers(self) -> Indices:
        """What the user knows the rows by, from 1."""
        return self.rows + 1 if self.source_numbers is None else self.source_numbers[self.rows]

    @cached_property
    def held_out(self) -> Mask:
        return np.zeros(len(self), dtype=bool) if self.test_mask is None else self.test_mask

    @cached_property
    def class_sizes(self) -> list[int]:
        return [int(np.count_nonzero(self.labels == k)) for k in range(len(self.class_names))]

    @cached_property
    def deviations(self) -> Floats:
        """Each dense feature's standard deviation."""
        return np.asarray(self.X.std(axis=0))

    @cached_property
    def class_totals(self) -> Floats:
        """The classes' sizes, with each row counted by its weight."""
        if self.weights is None:
            return np.array(self.class_sizes, dtype=float)
        return np.bincount(self.labels, self.weights, len(self.class_names)).astype(float)

    @property
    def can_be_fitted(self) -> bool:
        return min(self.class_sizes) > 0

    @property
    def training(self) -> "Dataset":
        return self if self.test_mask is None else self._training

    @cached_property
    def test(self) -> "Dataset":
        return self.take(np.flatnonzero(self.held_out))

    @cached_property
    def places(self) -> tuple[Indices, Indices]:
        """Where the training rows, and the test rows, stand among all."""
        return np.flatnonzero(~self.held_out), np.flatnonzero(self.held_out)

    @cached_property
    def far(self) -> FarRows:
        """The rows beside which the rest would look like one point."""
        return NO_FAR_ROWS if self.is_sparse else outlying_rows(self.X, self.labels.astype(float))

    def take(self, chosen: Indices) -> "Dataset":
        """These rows, with none of them held out."""
        # Every pass over dense features runs along a column.
        X = self.X[chosen] if self.is_sparse else frozen(self.X.T.take(chosen, axis=1).T)
        weights = None if self.weights is None else self.weights[chosen]
        labels, rows = self.labels[chosen], self.rows[chosen]
        return replace(self, X=X, labels=labels, weights=weights, test_mask=None, source_rows=rows)

    def of_split(self, split: ClassSplit) -> "Dataset":
        """The rows of the split's two sides, as two classes."""
        taking_part = split.signs(self.labels) != 0
        rows = self if split.negative is None else self.take(np.flatnonzero(taking_part))
        labels = (rows.labels == split.positive).view(np.uint8)
        return replace(rows, labels=labels, class_names=split.side_names(self.class_names))

    def holding_out(self, test_mask: Mask) -> "Dataset":
        return replace(self, test_mask=test_mask)

    def joined(self, of_training: NDArray[Any], of_test: ArrayLike) -> NDArray[Any]:
        """A value for every row, from those of the two parts."""
        if self.test_mask is None:
            return of_training
        values = np.empty((len(self), *of_training.shape[1:]), dtype=of_training.dtype)
        values[self.places[0]], values[self.places[1]] = of_training, of_test
        return values

    @cached_property
    def _training(self) -> "Dataset":
        return self.take(self.places[0])


def label_order(label: object) -> tuple[int, float, str, str]:
    """The order of classes: numbers by value (also as text), then words ignoring case."""
    text = str(label)
    try:
        number = float(label)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        number = math.nan
    if math.isfinite(number):
        return (0, number, "", text)
    return (1, 0.0, text.casefold(), text)
