"""A scene: everything needed to show the same picture again."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from marginviz.data.builtin import PLANE_CHOICE, Recipe, plane_table
from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, LinearClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.display import Display
from marginviz.scene.projection import ColumnProjection, Projection
from marginviz.scene.source import Source, TableSource, built_in_source

if TYPE_CHECKING:
    from marginviz.scene.corpus_source import CorpusSource

MOST_PINS = 8


class Line(NamedTuple):
    """f(x) = w1·x₁ + w2·x₂ + b, in the data's units."""

    w1: float
    w2: float
    b: float

    @classmethod
    def of(cls, theta: Floats) -> "Line":
        return cls(*map(float, theta))

    @property
    def classifier(self) -> LinearClassifier:
        return LinearClassifier(np.array(self, dtype=float))


@dataclass(frozen=True, eq=False)
class Pin:
    """A fit kept for comparison, and what led to it. `by_hand` if the model alone would not."""

    label: str
    classifier: Classifier
    model: ModelSpec
    source: Source
    by_hand: bool = False

    @property
    def line(self) -> Line | None:
        theta = self.classifier.line
        return None if theta is None else Line.of(theta)


@dataclass(frozen=True, eq=False)
class Scene:
    """`hand` is a line set by hand, shown in place of the fit. A descent begins at `start`."""

    source: Source
    model: ModelSpec = field(default_factory=ModelSpec)
    hand: Line | None = None
    start: Line | None = None
    display: Display = field(default_factory=Display)
    pins: tuple[Pin, ...] = ()

    def __post_init__(self) -> None:
        self.source.model_to_train(self.model)  # It refuses a model that cannot suit the source.

    @property
    def is_text(self) -> bool:
        return not isinstance(self.source, TableSource)

    @property
    def table_source(self) -> TableSource:
        """For code that is given only scenes on the plane."""
        assert isinstance(self.source, TableSource)
        return self.source

    @property
    def corpus_source(self) -> "CorpusSource":
        """For code that is given only scenes of texts."""
        assert self.is_text
        return cast("CorpusSource", self.source)

    @property
    def dataset(self) -> Dataset:
        return self.source.dataset

    @property
    def training(self) -> Dataset:
        """A result has an entry for each of these rows."""
        return self.source.dataset.training

    @property
    def projection(self) -> Projection:
        return ColumnProjection(self.table_source.feature_names)

    @property
    def places(self) -> Floats:
        """Where each row of the dataset lies on the plane."""
        return self.projection.project(self.dataset.X)

    @property
    def is_descent(self) -> bool:
        return self.model.solver_type.takes_steps and self.hand is None


def opening_scene() -> Scene:
    """Iris at C = 2, which is scikit-learn's default."""
    return Scene(built_in_source(Recipe("iris")), ModelSpec(strength=2.0))


def scene_of_dataset(dataset: Dataset, axis_names: list[str], model: ModelSpec) -> Scene:
    """A single feature is laid along the first axis."""
    X, (negative, positive) = dataset.X, dataset.class_names
    if X.shape[1] > 2:
        raise InputError(f"The window shows two features, but X has {X.shape[1]}. Choose two.")
    plane = np.pad(X, ((0, 0), (0, 2 - X.shape[1])))
    table = plane_table("Your points", plane, dataset.y, (negative, positive))
    named = [replace(c, name=name) for c, name in zip(table.columns, axis_names, strict=False)]
    table = replace(table, columns=(*named, *table.columns[len(named) :]))
    return Scene(TableSource(table, PLANE_CHOICE), model)
