"""The choice of two axes and two classes from a table, and the points that it selects."""

from dataclasses import dataclass

import numpy as np

from marginviz.data.table import Table
from marginviz.learn.arrays import Floats, Indices, Mask, frozen, signs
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


@dataclass(frozen=True, eq=False)
class Points:
    """What is on the plane: coordinates X, labels y = ±1, and the table rows they come from.

    `skipped` lists the rows that are left out because a coordinate or the label is missing.
    """

    X: Floats
    y: Floats
    rows: Indices
    skipped: Indices

    def __len__(self) -> int:
        return len(self.y)

    def where(self, kept: Mask) -> "Points":
        chosen = np.flatnonzero(kept)
        X, y, rows = self.X.T.take(chosen, axis=1).T, self.y[chosen], self.rows[chosen]
        return Points(frozen(X), frozen(y), frozen(rows), self.skipped)


def select_points(table: Table, choice: ColumnSelection) -> Points:
    across, up, label = (table.columns[k].values for k in (choice.x, choice.y, choice.label))
    positive, unlabelled = label == choice.positive, np.isnan(label)
    wanted = ~unlabelled if choice.negative is None else positive | (label == choice.negative)
    complete = np.isfinite(across) & np.isfinite(up)
    rows = np.flatnonzero(wanted & complete)
    if len(rows) < len(label):
        across, up, positive = across[rows], up[rows], positive[rows]
    return Points(
        X=frozen(np.array([across, up]).T),
        y=frozen(signs(positive)),
        rows=frozen(rows),
        skipped=frozen(np.flatnonzero(unlabelled | (wanted & ~complete))),
    )
