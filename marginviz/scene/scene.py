"""A scene: everything needed to show the same picture again."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.data.builtin import DATA_SETS, PLANE_CHOICE, Recipe, build_table, plane_table
from marginviz.data.column_selection import ColumnSelection, Points, select_points
from marginviz.data.table import Table
from marginviz.learn.arrays import Floats, Indices, Mask, frozen
from marginviz.learn.classifier import Classifier, KernelClassifier
from marginviz.learn.errors import InputError
from marginviz.learn.far_rows import FarRows, outlying_rows
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.selection.splits import Examples, Split, hold_out
from marginviz.scene.display import Display

MOST_PINS = 8


class Line(NamedTuple):
    """f(x) = w1·x₁ + w2·x₂ + b, in the data's units."""

    w1: float
    w2: float
    b: float

    @classmethod
    def of(cls, theta: Floats) -> "Line":
        return cls(*map(float, theta))


@dataclass(frozen=True, eq=False)
class Holdout:
    """The test set. `rows` flags table rows, so that editing one point moves no other."""

    share: float
    seed: int
    rows: Mask


@dataclass(frozen=True, eq=False)
class TableSource:
    """A table and the part of it that is on the plane.

    `origin` is a token that edits pass on, so that moving a point can be told from loading
    other data. `recipe` is set for a built-in data set.
    """

    table: Table
    choice: ColumnSelection
    recipe: Recipe | None = None
    holdout: Holdout | None = None
    origin: object = field(default_factory=object)

    @cached_property
    def all_points(self) -> Points:
        """Everything on the plane."""
        return select_points(self.table, self.choice)

    @cached_property
    def held_out(self) -> Mask:
        """Which of `all_points` are in the test set."""
        rows = self.all_points.rows
        return self.holdout.rows[rows] if self.holdout else np.zeros(len(rows), dtype=bool)

    @cached_property
    def places(self) -> tuple[Indices, Indices]:
        """Where the training points, and the test points, stand among `all_points`."""
        return np.flatnonzero(~self.held_out), np.flatnonzero(self.held_out)

    @cached_property
    def points(self) -> Points:
        """The training points. A result has an entry for each."""
        return self.all_points.where(~self.held_out) if self.holdout else self.all_points

    @cached_property
    def test_points(self) -> Points:
        return self.all_points.where(self.held_out)

    @cached_property
    def far(self) -> FarRows:
        """Among `all_points`, those beside which the rest would look like one point."""
        return outlying_rows(self.all_points.X, self.all_points.y)

    @property
    def split(self) -> Split:
        return Split(*(Examples(part.X, part.y) for part in (self.points, self.test_points)))

    def shed(self) -> None:
        """Free what was worked out from the table. It is worked out again when it is needed."""
        for name in ("all_points", "held_out", "places", "points", "test_points"):
            vars(self).pop(name, None)

    def with_holdout(self, share: float, seed: int) -> "TableSource":
        """A fresh stratified test set, or none for a share of 0."""
        if not share:
            return replace(self, holdout=None) if self.holdout else self
        rows = np.zeros(len(self.table), dtype=bool)
        rows[self.all_points.rows] = hold_out(self.all_points.y, share, seed)
        return replace(self, holdout=Holdout(share, seed, frozen(rows)))

    @property
    def class_names(self) -> tuple[str, str]:
        return self.choice.class_names(self.table)

    @property
    def axis_names(self) -> tuple[str, str]:
        return self.choice.axis_names(self.table)

    def class_name(self, row: int) -> str:
        """The class that the table gives this row, also when it is one of 'the rest'."""
        column = self.table.columns[self.choice.label]
        return column.text(column.values[row])

    def continues(self, other: "TableSource") -> bool:
        """Whether this is the other one but for edits to its points."""
        return self.origin is other.origin and self.choice == other.choice

    def keeps_rows_of(self, other: "TableSource") -> bool:
        """Whether a row stands for the same point in both. A deletion renumbers the rows."""
        return self.continues(other) and len(self.table) == len(other.table)


@dataclass(frozen=True, eq=False)
class Pin:
    """A line kept for comparison, and what led to it. `by_hand` if the model alone would not."""

    label: str
    line: Line | KernelClassifier
    model: ModelSpec
    source: TableSource
    by_hand: bool = False

    @property
    def classifier(self) -> Classifier:
        return (
            self.line
            if isinstance(self.line, KernelClassifier)
            else Classifier(np.array(self.line))
        )


@dataclass(frozen=True, eq=False)
class Scene:
    """`hand` is a line set by hand, shown in place of the fit. A descent begins at `start`."""

    source: TableSource
    model: ModelSpec = field(default_factory=ModelSpec)
    hand: Line | None = None
    start: Line | None = None
    display: Display = field(default_factory=Display)
    pins: tuple[Pin, ...] = ()

    @property
    def points(self) -> Points:
        return self.source.points


def built_in_source(recipe: Recipe) -> TableSource:
    return TableSource(build_table(recipe), DATA_SETS[recipe.name].choice, recipe)


def opening_scene() -> Scene:
    """Iris at C = 2, which is scikit-learn's default."""
    return Scene(built_in_source(Recipe("iris")), ModelSpec(strength=2.0))


def scene_of_arrays(
    X: Floats, y: Floats, classes: tuple[str, str], axis_names: list[str], model: ModelSpec
) -> Scene:
    """A scene for labels y = ±1. A single feature is laid along the first axis."""
    if X.shape[1] > 2:
        raise InputError(f"The window shows two features, but X has {X.shape[1]}. Choose two.")
    table = plane_table("Your points", np.pad(X, ((0, 0), (0, 2 - X.shape[1]))), y, classes)
    named = [replace(c, name=name) for c, name in zip(table.columns, axis_names, strict=False)]
    table = replace(table, columns=(*named, *table.columns[len(named) :]))
    return Scene(TableSource(table, PLANE_CHOICE), model)
