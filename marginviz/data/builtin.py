"""The registry of built-in data sets."""

import csv
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from marginviz.data import generators
from marginviz.data.bundled import bundled
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.learn.arrays import Floats

#: The choice that goes with a `plane_table`.
PLANE_CHOICE = ColumnSelection.of_plane(x=0, y=1, label=2, positive=1.0, negative=0.0)


@dataclass(frozen=True)
class Recipe:
    """A built-in data set by name. Only generated sets use the size, noise and seed."""

    name: str
    size: int = 100
    noise: float = 0.5
    seed: int = 0


@dataclass(frozen=True)
class BuiltinSet:
    title: str
    description: str
    build: Callable[[str, Recipe], Table]
    choice: ColumnSelection = PLANE_CHOICE
    generated: bool = False


def plane_table(
    name: str, X: Floats, y: Floats, classes: tuple[str, str] = ("negative", "positive")
) -> Table:
    """A table of two coordinates and a class, for labels y = ±1."""
    return _labelled_points(name, X, y > 0, classes)


def _labelled_points(name: str, X: Floats, labels: ArrayLike, classes: tuple[str, ...]) -> Table:
    label = Column("class", np.asarray(labels, dtype=float), classes)
    return Table(name, (Column("x₁", X[:, 0].copy()), Column("x₂", X[:, 1].copy()), label))


def _measured(title: str, recipe: Recipe) -> Table:
    """A column of a bundled table holds words if its first cell begins with a letter."""
    with bundled(f"datasets/{recipe.name}.csv").open(encoding="utf-8", newline="") as file:
        columns = list(zip(*csv.reader(file), strict=True))
    parsed = (
        Column.of_words(name, cells)
        if cells[0][0].isalpha()
        else Column(name, np.array([float(cell or "nan") for cell in cells]))
        for name, *cells in columns
    )
    return Table(title, tuple(parsed))


def _whole(features: int, classes: int) -> ColumnSelection:
    """All of a table whose last column is the label."""
    return ColumnSelection((*range(features),), features, (*map(float, range(classes)),))


def _and_points(title: str, _: Recipe) -> Table:
    X = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    return plane_table(title, X, np.array([-1.0, -1.0, -1.0, 1.0]), ("false", "true"))


def _empty(title: str, _: Recipe) -> Table:
    return plane_table(title, np.empty((0, 2)), np.empty(0))


def _generated(
    title: str,
    description: str,
    cloud: Callable[[Floats, float, Generator], Floats],
    positive_share: float = 0.5,
) -> BuiltinSet:
    def build(title: str, recipe: Recipe) -> Table:
        positives = max(1, round(recipe.size * positive_share))
        y = np.repeat([-1.0, 1.0], [recipe.size - positives, positives])
        return plane_table(title, cloud(y, recipe.noise, np.random.default_rng(recipe.seed)), y)

    return BuiltinSet(title, description, build, generated=True)


def _clouds(title: str, description: str, centres: list[tuple[float, float]]) -> BuiltinSet:
    count = len(centres)

    def build(title: str, recipe: Recipe) -> Table:
        labels = np.arange(recipe.size) * count // recipe.size
        rng = np.random.default_rng(recipe.seed)
        X = generators.clouds(np.array(centres)[labels], recipe.noise, rng)
        return _labelled_points(title, X, labels, (*(f"class {k + 1}" for k in range(count)),))

    return BuiltinSet(title, description, build, _whole(2, count), generated=True)


DATA_SETS: dict[str, BuiltinSet] = {
    "iris": BuiltinSet(
        "Iris",
        "Four measurements of 150 flowers of three species (Anderson; Fisher, 1936).",
        _measured,
        ColumnSelection.of_plane(x=1, y=3, label=4, positive=1.0, negative=0.0),
    ),
    "penguins": BuiltinSet(
        "Palmer penguins",
        "Four measurements of 344 penguins of three species (Gorman and Palmer Station LTER).",
        _measured,
        ColumnSelection.of_plane(x=0, y=1, label=4, positive=1.0, negative=0.0),
    ),
    "breast-cancer": BuiltinSet(
        "Breast cancer",
        "Thirty measurements of cell nuclei in 569 breast masses (Wolberg, Street, Mangasarian).",
        _measured,
        _whole(features=30, classes=2),
    ),
    "wine": BuiltinSet(
        "Wine",
        "Thirteen chemical measurements of 178 wines of three cultivars (Forina; Aeberhard).",
        _measured,
        _whole(features=13, classes=3),
    ),
    "and": BuiltinSet("The AND points", "Four points, few enough to check by hand.", _and_points),
    "separable": _generated("Separable", "A line can part the classes.", generators.separable),
    "overlapping": _generated("Overlapping", "Two Gaussian clouds.", generators.overlapping),
    "outlier": _generated("One outlier", "Separable but for one far point.", generators.outlier),
    "imbalanced": _generated(
        "Imbalanced", "One point in ten is positive.", generators.overlapping, 0.1
    ),
    "badly-scaled": _generated(
        "Badly scaled", "One column is a thousand times the other.", generators.badly_scaled
    ),
    "xor": _generated("XOR", "Opposite corners share a class.", generators.xor),
    "circles": _generated("Circles", "One class surrounds the other.", generators.circles),
    "moons": _generated("Moons", "Two interlocking arcs.", generators.moons),
    "three-classes": _clouds(
        "Three classes", "A cloud at each corner of a triangle.", [(-1.7, -1), (1.7, -1), (0, 2)]
    ),
    "three-in-a-row": _clouds(
        "Three in a row",
        "No one line cuts the middle class off from the rest.",
        [(-2.8, -2.1), (0, 0), (2.8, 2.1)],
    ),
    "four-classes": _clouds(
        "Four classes",
        "A cloud at each corner of a square.",
        [(-2, -1.2), (1.2, -2), (2, 1.2), (-1.2, 2)],
    ),
    "empty": BuiltinSet("Empty plane", "Start from nothing and click your own points.", _empty),
}


def build_table(recipe: Recipe) -> Table:
    data_set = DATA_SETS[recipe.name]
    return data_set.build(data_set.title, recipe)
