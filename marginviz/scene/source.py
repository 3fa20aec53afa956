"""Where a scene's rows come from, and which of them are held out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Protocol, Self

import numpy as np

from marginviz.data.builtin import DATA_SETS, Recipe, build_table
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.column_traits import is_id
from marginviz.data.left_out import (
    count_weightless,
    describe_gaps,
    describe_skipped,
    describe_weightless,
)
from marginviz.data.table import Column, Table
from marginviz.learn.arrays import Indices, Mask, frozen
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.nu_range import path_nus
from marginviz.learn.prose import counted, isolated
from marginviz.learn.splits import hold_out
from marginviz.learn.strength_path import STRENGTHS, StrengthPath, trace_path
from marginviz.scene.changes import Changes, Originals


@dataclass(frozen=True, eq=False)
class Holdout:
    """The test set. `rows` flags the source's rows, so that editing one point moves no other."""

    share: float
    seed: int
    rows: Mask


class SourceData(Protocol):
    """A table or a corpus."""

    @property
    def name(self) -> str: ...

    def __len__(self) -> int: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(ABC):
    """`origin` is a token that edits pass on, so that they can be told from loading other data."""

    holdout: Holdout | None = None
    origin: object = field(default_factory=object)
    #: Whether a descent is played step by step. Otherwise each edit runs a new one to its end.
    plays_descent: ClassVar[bool] = True

    @property
    @abstractmethod
    def contents(self) -> SourceData: ...

    @property
    def name(self) -> str:
        return self.contents.name

    @property
    def seed(self) -> int:
        """That of the test set, which also cuts the folds."""
        return self.holdout.seed if self.holdout else 0

    @property
    @abstractmethod
    def class_names(self) -> tuple[str, ...]: ...

    @property
    def label_name(self) -> str:
        """The heading of the classes' column."""
        return "label"

    @property
    @abstractmethod
    def feature_names(self) -> tuple[str, ...]: ...

    @cached_property
    @abstractmethod
    def dataset(self) -> Dataset:
        """For a corpus this is slow, and can be refused. Leave the first call to a fit."""

    @property
    @abstractmethod
    def training_size(self) -> int: ...

    @property
    @abstractmethod
    def skipped_count(self) -> int:
        """How many rows are left out because something is missing, or for a weight of 0."""

    @property
    def skipped_note(self) -> str:
        """Which those are, unless that is said elsewhere."""
        return ""

    @property
    def test_rows_note(self) -> str:
        """What must be said beside a test error, such as "2 test rows were edited", if anything."""
        return ""

    @abstractmethod
    def training_row_name(self, place: int) -> str:
        """What the user knows the training row at this place by."""

    @abstractmethod
    def continues(self, other: "Source") -> bool:
        """Whether this is the other one but for edits to its rows."""

    @abstractmethod
    def _test_rows(self, share: float, seed: int) -> Mask: ...

    def keeps_rows_of(self, other: "Source") -> bool:
        """Whether a row stands for the same point in both. A deletion moves the later rows up."""
        return self.continues(other) and len(self.contents) == len(other.contents)

    def with_holdout(self, share: float, seed: int) -> Self:
        """A fresh stratified test set, or none for a share of 0."""
        if not share:
            return replace(self, holdout=None) if self.holdout else self
        return replace(self, holdout=Holdout(share, seed, frozen(self._test_rows(share, seed))))

    def free_dataset(self) -> None:
        """It is worked out again when it is needed."""
        vars(self).pop("dataset", None)

    def fold(self, aside: Mask) -> Dataset:
        """For cross-validation: the training rows, with these of them held out."""
        return self.dataset.training.holding_out(aside)

    def strengths(self, model: ModelSpec) -> tuple[float, ...]:
        """The values that a path tries, in the model's form. Those of ν take fits to find."""
        return path_nus(model, self.dataset, self.seed) if model.form == "nu" else STRENGTHS

    def path(self, model: ModelSpec) -> Iterator[StrengthPath]:
        strengths = self.strengths(model)
        return trace_path(model, self.dataset, strengths, seed=self.seed, fold=self.fold)

    def model_to_train(self, model: ModelSpec) -> ModelSpec:
        """With any limit that these rows call for. A model that cannot suit them is refused."""
        return model

    def weight_names(self, classifier: Classifier, chosen: Indices) -> list[str]:
        """What a chart calls these of a binary `Classifier.weights`."""
        if classifier.line is None or len(names := self.feature_names) == 2:
            return [classifier.weight_names[k] for k in chosen]
        return [isolated(names[k]) for k in chosen]


@dataclass(frozen=True, eq=False)
class TableSource(Source):
    """A table, and the columns and classes taken from it. A built-in data set has a `recipe`."""

    table: Table
    columns: ColumnSelection
    recipe: Recipe | None = None
    #: The columns as the user chose them, if edits have since changed the classes or weights.
    as_chosen: ColumnSelection | None = None
    #: None until a row is edited.
    originals: Originals | None = None

    def __post_init__(self) -> None:
        self.columns.check_size(self.table)
        self.columns.check_weights(self.table)

    @property
    def contents(self) -> Table:
        return self.table

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return self.columns.class_names(self.table)

    @property
    def label_name(self) -> str:
        return self.table.columns[self.columns.label].name

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        return self.columns.feature_names(self.table)

    @cached_property
    def dataset(self) -> Dataset:
        dataset = self.columns.dataset(self.table)
        return dataset.holding_out(self.holdout.rows[dataset.rows]) if self.holdout else dataset

    @property
    def training_size(self) -> int:
        held_out = self.dataset.test_mask
        return len(self.dataset) - (0 if held_out is None else int(np.count_nonzero(held_out)))

    @cached_property
    def skipped(self) -> Indices:
        """The rows that are left out because a feature or the label is missing."""
        return self.columns.incomplete_rows(self.table)

    @property
    def skipped_count(self) -> int:
        return len(self.skipped) + sum(count_weightless(self.table, self.columns))

    @property
    def skipped_note(self) -> str:
        missing = f"{describe_skipped(self.table, self.skipped)} {self.gaps_note}"
        if self.columns.weight is None:
            return missing.strip()
        weightless = describe_weightless(count_weightless(self.table, self.columns), self.dataset)
        return f"{missing.strip()} {weightless}".strip()

    @property
    def gaps_note(self) -> str:
        return describe_gaps(self.table, self.columns, self.skipped)

    @cached_property
    def changes(self) -> Changes:
        originals = self.originals or Originals.none_of(self.table)
        held_out = self.holdout.rows if self.holdout else None
        return Changes(self.table, self.columns, originals, held_out)

    @property
    def test_rows_note(self) -> str:
        count = len(self.changes.test_numbers) if self.holdout and self.originals else 0
        verb = "was" if count == 1 else "were"
        return f"{counted(count, 'test row')} {verb} edited" if count else ""

    @property
    def id_column(self) -> Column | None:
        """The first column that identifies the rows, and has no part in the fit."""
        return None if self._id_place is None else self.table.columns[self._id_place]

    def row_name(self, row: int, table: Table | None = None) -> str:
        """Such as "row 17", or "row 17 (User ID 15624510)". `table` is for a row that has gone."""
        table = self.table if table is None else table
        name = f"row {table.numbers_of(row):,}"
        column = None if self._id_place is None else table.columns[self._id_place]
        cell = column.cell(row) if column else ""
        return f"{name} ({isolated(f'{column.name} {cell}'.strip())})" if column and cell else name

    def training_row_name(self, place: int) -> str:
        return self.row_name(int(self.dataset.training.rows[place]))

    def class_name(self, row: int) -> str:
        """The class that the table gives this row, also when it is one of 'the rest'."""
        column = self.table.columns[self.columns.label]
        return column.text(column.values[row])

    def continues(self, other: Source) -> bool:
        if not (self.origin is other.origin and isinstance(other, TableSource)):
            return False
        return (self.as_chosen or self.columns) == (other.as_chosen or other.columns)

    def keeps_rows_of(self, other: Source) -> bool:
        if not (super().keeps_rows_of(other) and isinstance(other, TableSource)):
            return False
        own, theirs = self.table, other.table
        return own.kept_numbers is theirs.kept_numbers or np.array_equal(
            own.numbers, theirs.numbers
        )

    def with_holdout(self, share: float, seed: int) -> Self:
        source = super().with_holdout(share, seed)
        if source is self or self.originals is None:
            return source
        return replace(source, originals=self.originals.of_another_test_set())

    @cached_property
    def _id_place(self) -> int | None:
        used = {*self.columns.columns, self.columns.label, self.columns.weight}
        columns = enumerate(self.table.columns)
        return next((k for k, each in columns if k not in used and is_id(each)), None)

    def _test_rows(self, share: float, seed: int) -> Mask:
        rows = np.zeros(len(self.table), dtype=bool)
        rows[self.dataset.rows] = hold_out(self.dataset.labels, share, seed)
        return rows


def built_in_source(recipe: Recipe) -> TableSource:
    return TableSource(build_table(recipe), DATA_SETS[recipe.name].choice, recipe)
