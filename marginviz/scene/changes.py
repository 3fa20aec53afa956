"""How a table's rows differ from those that it was opened with."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Table
from marginviz.learn.arrays import Indices, Mask


class Kind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"
    RELABELLED = "relabelled"
    REWEIGHTED = "reweighted"


class Change(NamedTuple):
    """One row can be moved, relabelled and reweighted. Each of those is a change of its own."""

    number: int
    kind: Kind


@dataclass(frozen=True, eq=False)
class Originals:
    """Of the `count` rows that a table had when it was opened, those that edits have touched."""

    count: int
    rows: Table
    #: Which of them were in the test set when they were removed.
    held_out: Mask

    @classmethod
    def none_of(cls, table: Table) -> "Originals":
        return cls(table.last_number, table.take(np.empty(0, np.intp)), np.empty(0, bool))

    def noting(self, table: Table, rows: Indices) -> "Originals":
        """Before these rows of the table are changed."""
        numbers = table.numbers_of(rows := np.unique(rows))
        is_new = (numbers <= self.count) & (self.rows.find(numbers) < 0)
        if not is_new.any():
            return self
        places = self.rows.numbers.searchsorted(numbers[is_new])
        kept = self.rows.merged(table.take(rows[is_new]))
        return Originals(self.count, kept, np.insert(self.held_out, places, False))

    def noting_test_rows(self, numbers: Indices) -> "Originals":
        """Before these test rows are removed."""
        return replace(self, held_out=self.held_out | np.isin(self.rows.numbers, numbers))

    def of_another_test_set(self) -> "Originals":
        return replace(self, held_out=np.zeros_like(self.held_out))


@dataclass(frozen=True, eq=False)
class Changes:
    """In the order of the rows' numbers. A row that is back as it was is not among them."""

    table: Table
    choice: ColumnSelection
    originals: Originals
    #: The table's test rows, if it has any.
    held_out: Mask | None

    def __len__(self) -> int:
        return sum(map(len, self.numbers.values()))

    def __getitem__(self, place: int) -> Change:
        numbers, kinds = self.listed
        return Change(int(numbers[place]), [*Kind][kinds[place]])

    @cached_property
    def numbers(self) -> dict[Kind, Indices]:
        """The rows that have each kind of change."""
        table, before = self.table, self.originals.rows
        rows = table.find(before.numbers)
        kept = np.flatnonzero(rows >= 0)
        found = {
            Kind.ADDED: table.numbers_of(table.rows_after(self.originals.count)),
            Kind.REMOVED: before.numbers[rows < 0],
        }
        for kind in (Kind.MOVED, Kind.RELABELLED, Kind.REWEIGHTED):
            differs = np.zeros(len(kept), dtype=bool)
            for k in self.columns_of(kind):
                old, new = before.columns[k].values[kept], table.columns[k].values[rows[kept]]
                differs |= (old != new) & ~(np.isnan(old) & np.isnan(new))
            found[kind] = before.numbers[kept[differs]]
        return found

    @cached_property
    def test_numbers(self) -> Indices:
        """The test rows that have changed, with those that have been removed."""
        if self.held_out is None:
            return np.empty(0, np.intp)
        present = np.concatenate([k for kind, k in self.numbers.items() if kind != Kind.REMOVED])
        removed, originals = self.numbers[Kind.REMOVED], self.originals
        return np.union1d(
            present[self.held_out[self.table.find(present)]],
            np.intersect1d(removed, originals.rows.numbers[originals.held_out], assume_unique=True),
        )

    def columns_of(self, kind: Kind) -> list[int]:
        """Those in which a row that stays can differ for this kind of change."""
        kinds = {self.choice.weight: Kind.REWEIGHTED, self.choice.label: Kind.RELABELLED}
        return [k for k in range(len(self.table.columns)) if kinds.get(k, Kind.MOVED) == kind]

    @cached_property
    def listed(self) -> tuple[Indices, Indices]:
        """For each change, its row's number and its place in `Kind`."""
        each = [self.numbers[kind] for kind in Kind]
        numbers, kinds = np.concatenate(each), np.repeat(range(len(each)), [*map(len, each)])
        order = np.argsort(numbers, kind="stable")
        return numbers[order], kinds[order]
