"""The choice of features and classes from a table, and the rows that it selects."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from marginviz.data.table import Column, Table
from marginviz.learn.arrays import Floats, Indices, Mask, frozen
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted
from marginviz.learn.weights import faulty_weight

#: The most that a scene has.
MOST_FEATURES, MOST_CLASSES = 1000, 12


class Feature(NamedTuple):
    """A column of numbers, or an indicator that is 1 where a column of words has this `level`."""

    column: int
    level: int | None = None

    def name(self, table: Table) -> str:
        column = table.columns[self.column]
        return column.name if self.level is None else f"{column.name} = {column.levels[self.level]}"

    def values(self, table: Table, rows: Indices | slice) -> Floats:
        cells = table.columns[self.column].values[rows]
        return cells if self.level is None else 1.0 * (cells == self.level)


def indicated_levels(column: Column) -> range:
    """Those with a feature of their own. Of two words, the second says it all."""
    return range(len(column.levels) == 2, len(column.levels))


def complete_rows(table: Table, columns: tuple[int, ...]) -> Mask:
    complete = np.ones(len(table), dtype=bool)
    for k in columns:
        complete &= np.isfinite(table.columns[k].values)
    return complete


@dataclass(frozen=True)
class ColumnSelection:
    """Different column indices, and different values of the label column.

    Of two classes the second is +1. A class of None, which can only be the first, is all the rest.
    """

    columns: tuple[int, ...]
    label: int
    classes: tuple[float | None, ...]
    #: The column of the rows' weights. A row of weight 0 is left out.
    weight: int | None = None

    def __post_init__(self) -> None:
        if len({*self.columns, self.label}) <= len(self.columns):
            raise InputError(
                "One column is named twice. Give the features and the label different columns."
            )
        if self.weight in (*self.columns, self.label):
            raise InputError("The column of weights cannot be a feature or the label as well.")
        if len(set(self.classes)) < len(self.classes):
            raise InputError("One class is named twice. Give each class once.")
        if not self.columns or len(self.classes) < 2:
            raise InputError("A fit needs a feature and two classes. Choose more.")
        if len(self.classes) > MOST_CLASSES:
            raise InputError(
                f"That is {len(self.classes):,} classes, and the limit is {MOST_CLASSES}. "
                "Choose fewer. In Python, marginviz.fit takes more."
            )

    @classmethod
    def of_plane(
        cls, x: int, y: int, label: int, positive: float, negative: float | None
    ) -> "ColumnSelection":
        """Two axes and two classes."""
        return cls((x, y), label, (negative, positive))

    @property
    def named_classes(self) -> tuple[float, ...]:
        """All but “the rest”."""
        return tuple(cell for cell in self.classes if cell is not None)

    def has_axes(self, table: Table) -> bool:
        """Whether the features are two columns of numbers."""
        return len(self.columns) == 2 and all(table.columns[k].is_numeric for k in self.columns)

    def check_size(self, table: Table) -> None:
        sizes = {k: len(indicated_levels(table.columns[k])) or 1 for k in self.columns}
        if (count := sum(sizes.values())) > MOST_FEATURES:
            widest = max(sizes, key=sizes.__getitem__)
            cause = f" {quoted(table.columns[widest].name)} has {sizes[widest]:,} different words."
            raise InputError(
                f"That is {count:,} features, and the limit is {MOST_FEATURES:,}."
                f"{cause * (sizes[widest] > 20)} Choose fewer columns."
            )

    def check_weights(self, table: Table) -> None:
        if self.weight is None:
            return
        column, label = table.columns[self.weight], table.columns[self.label]
        if not column.is_numeric:
            raise InputError(f"{quoted(column.name)} holds words, so it cannot give weights.")
        rows = np.flatnonzero(self._wanted(label.values) & complete_rows(table, self.columns))
        if fault := faulty_weight(column.values[rows]):
            row = rows[fault[0]]
            line = 0 if table.lines is None else table.lines[row]
            place = f"line {line:,}" if line else f"row {table.numbers_of(row):,}"
            raise InputError(
                f"The weight on {place} of {quoted(column.name)} {fault[1]}. "
                "Mend it, or choose another column of weights."
            )

    def features(self, table: Table) -> list[Feature]:
        return [
            Feature(k, level)
            for k in self.columns
            for level in indicated_levels(table.columns[k]) or [None]
        ]

    def feature_names(self, table: Table) -> tuple[str, ...]:
        return tuple(feature.name(table) for feature in self.features(table))

    def class_names(self, table: Table) -> tuple[str, ...]:
        names = [table.columns[self.label].text(cell) for cell in self.named_classes]
        rest = f"not {names[0]}" if len(names) == 1 else "the rest"
        return (*[rest] * (self.classes[0] is None), *names)

    def class_sizes(self, table: Table) -> list[int]:
        """As in the dataset, without the cost of making that."""
        cells = table.columns[self.label].values[complete_rows(table, (*self.columns, self.label))]
        named = [int(np.count_nonzero(cells == cell)) for cell in self.named_classes]
        return [len(cells) - sum(named)] * (self.classes[0] is None) + named

    def dataset(self, table: Table) -> Dataset:
        """The complete rows of the chosen classes."""
        label, features = table.columns[self.label].values, self.features(table)
        wanted = self._wanted(label) & complete_rows(table, self.columns)
        weights = None if self.weight is None else table.columns[self.weight].values
        rows = np.flatnonzero(wanted if weights is None else wanted & (weights > 0))
        kept = rows if len(rows) < len(label) else slice(None)
        X = np.array([feature.values(table, kept) for feature in features]).T
        cells, labels = label[kept], np.zeros(len(rows), dtype=np.uint8)
        for k, cell in enumerate(self.classes[1:], 1):
            labels += (cells == cell).view(np.uint8) * np.uint8(k)
        return Dataset(
            frozen(X),
            frozen(labels),
            self.class_names(table),
            weights=None if weights is None else weights[kept],
            source_rows=frozen(rows),
            source_numbers=table.kept_numbers,
            feature_names=self.feature_names(table),
            indicator_groups=_indicator_groups(features),
        )

    def cells(self, table: Table, X: Floats) -> Iterator[tuple[int, Floats]]:
        """For each chosen column, the values that come nearest to these rows of features."""
        start = 0
        for k in self.columns:
            levels = indicated_levels(table.columns[k])
            block = X[:, start : (start := start + (len(levels) or 1))]
            if len(levels) == 1:
                yield k, np.where(block[:, 0] > 0.5, float(levels[0]), 0.0)
            else:
                yield k, block.argmax(axis=1).astype(float) if levels else block[:, 0]

    def check_indicators(self, table: Table, X: Floats) -> None:
        """Refuse typed rows of features that no cells would give."""
        cells = dict(self.cells(table, X))
        for values, (k, level) in zip(X.T, self.features(table), strict=True):
            if level is not None and (values != (cells[k] == level)).any():
                raise InputError(
                    f"{quoted(table.columns[k].name)} holds words. Give 1 for the point’s own "
                    "word, and 0 for any other."
                )

    def incomplete_rows(self, table: Table) -> Indices:
        """Those with no label, and those of the chosen classes that lack a feature."""
        label = table.columns[self.label].values
        return np.flatnonzero(
            np.isnan(label) | (self._wanted(label) & ~complete_rows(table, self.columns))
        )

    def _wanted(self, label: Floats) -> Mask:
        if self.classes[0] is None:
            return ~np.isnan(label)
        return np.asarray(np.logical_or.reduce([label == cell for cell in self.classes]))


def _indicator_groups(features: list[Feature]) -> tuple[tuple[int, ...], ...]:
    words = (k for k, feature in enumerate(features) if feature.level is not None)
    return tuple(tuple(group) for _, group in groupby(words, lambda k: features[k].column))
