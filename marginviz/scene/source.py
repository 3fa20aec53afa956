"""Where a scene's rows come from, and which of them are held out."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from marginviz.data.builtin import DATA_SETS, Recipe, build_table
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Table
from marginviz.learn.arrays import Indices, Mask, frozen
from marginviz.learn.dataset import Dataset
from marginviz.learn.splits import hold_out


@dataclass(frozen=True, eq=False)
class Holdout:
    """The test set. `rows` flags the source's rows, so that editing one point moves no other."""

    share: float
    seed: int
    rows: Mask


@dataclass(frozen=True, eq=False)
class TableSource:
    """A table, and the columns and classes that are taken from it.

    `origin` is a token that edits pass on, so that moving a point can be told from loading
    other data. `recipe` is set for a built-in data set.
    """

    table: Table
    columns: ColumnSelection
    recipe: Recipe | None = None
    holdout: Holdout | None = None
    origin: object = field(default_factory=object)

    @cached_property
    def dataset(self) -> Dataset:
        dataset = self.columns.dataset(self.table)
        return dataset.holding_out(self.holdout.rows[dataset.rows]) if self.holdout else dataset

    @cached_property
    def skipped(self) -> Indices:
        """The rows that are left out because a feature or the label is missing."""
        return self.columns.incomplete_rows(self.table)

    def free_dataset(self) -> None:
        """It is worked out again when it is needed."""
        vars(self).pop("dataset", None)

    def with_holdout(self, share: float, seed: int) -> "TableSource":
        """A fresh stratified test set, or none for a share of 0."""
        if not share:
            return replace(self, holdout=None) if self.holdout else self
        rows = np.zeros(len(self.table), dtype=bool)
        rows[self.dataset.rows] = hold_out(self.dataset.labels, share, seed)
        return replace(self, holdout=Holdout(share, seed, frozen(rows)))

    @property
    def class_names(self) -> tuple[str, str]:
        return self.columns.class_names(self.table)

    @property
    def axis_names(self) -> tuple[str, str]:
        return self.columns.axis_names(self.table)

    def class_name(self, row: int) -> str:
        """The class that the table gives this row, also when it is one of 'the rest'."""
        column = self.table.columns[self.columns.label]
        return column.text(column.values[row])

    def continues(self, other: "TableSource") -> bool:
        """Whether this is the other one but for edits to its points."""
        return self.origin is other.origin and self.columns == other.columns

    def keeps_rows_of(self, other: "TableSource") -> bool:
        """Whether a row stands for the same point in both. A deletion renumbers the rows."""
        return self.continues(other) and len(self.table) == len(other.table)


def built_in_source(recipe: Recipe) -> TableSource:
    return TableSource(build_table(recipe), DATA_SETS[recipe.name].choice, recipe)
