"""The choice of two axes and two classes from a table, and the rows that it selects."""

from dataclasses import dataclass

import numpy as np

from marginviz.data.table import Table
from marginviz.learn.arrays import Floats, Indices, Mask, frozen
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError


@dataclass(frozen=True)
class ColumnSelection:
    """Three different column indices, and two different values of the label column.

    A `negative` of None sets the positive class against all the rest.
    """

    x: int
    y: int
    label: int
    positive: float
    negative: float | None

    def __post_init__(self) -> None:
        if len({self.x, self.y, self.label}) < 3:
            raise InputError(
                "One column is named twice. Give x, y and label three different columns."
            )
        if self.positive == self.negative:
            raise InputError("One class is named twice. Give positive and negative different ones.")

    def class_names(self, table: Table) -> tuple[str, str]:
        """The names of the negative and the positive class."""
        column = table.columns[self.label]
        positive = column.text(self.positive)
        return f"not {positive}" if self.negative is None else column.text(self.negative), positive

    def axis_names(self, table: Table) -> tuple[str, str]:
        return table.columns[self.x].name, table.columns[self.y].name

    def dataset(self, table: Table) -> Dataset:
        """The complete rows of the chosen classes."""
        across, up, label = (table.columns[k].values for k in (self.x, self.y, self.label))
        positive = label == self.positive
        rows = np.flatnonzero(self._wanted(label) & np.isfinite(across) & np.isfinite(up))
        if len(rows) < len(label):
            across, up, positive = across[rows], up[rows], positive[rows]
        X, labels = frozen(np.array([across, up]).T), frozen(positive.view(np.uint8))
        classes, axes = self.class_names(table), self.axis_names(table)
        return Dataset(X, labels, classes, source_rows=frozen(rows), feature_names=axes)

    def incomplete_rows(self, table: Table) -> Indices:
        """Those with no label, and those of the chosen classes that lack a feature."""
        across, up, label = (table.columns[k].values for k in (self.x, self.y, self.label))
        complete = np.isfinite(across) & np.isfinite(up)
        return np.flatnonzero(np.isnan(label) | (self._wanted(label) & ~complete))

    def _wanted(self, label: Floats) -> Mask:
        if self.negative is None:
            return ~np.isnan(label)
        return np.asarray((label == self.positive) | (label == self.negative))
