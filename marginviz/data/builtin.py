"""The registry of built-in data sets."""

import csv
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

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
    label = Column("class", (y > 0).astype(float), classes)
    return Table(name, (Column("x₁", X[:, 0].copy()), Column("x₂", X[:, 1].copy()), label))


def _measured(title: str, recipe: Recipe) -> Table:
    """Both bundled tables hold four measurements, and then words."""
    with bundled(f"datasets/{recipe.name}.csv").open(encoding="utf-8", newline="") as file:
        columns = list(zip(*csv.reader(file), strict=True))
    numbers = [
        Column(name, np.array([float(cell or "nan") for cell in cells]))
        for name, *cells in columns[:4]
    ]
    words = [Column.of_words(name, cells) for name, *cells in columns[4:]]
    return Table(title, (*numbers, *words))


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
    "empty": BuiltinSet("Empty plane", "Start from nothing and click your own points.", _empty),
}


def build_table(recipe: Recipe) -> Table:
    data_set = DATA_SETS[recipe.name]
    return data_set.build(data_set.title, recipe)
