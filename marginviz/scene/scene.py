"""A scene: everything needed to show the same picture again."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from marginviz.data.builtin import Recipe
from marginviz.data.column_selection import MOST_FEATURES, ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.learn.arrays import Floats, Sparse
from marginviz.learn.classifier import Classifier, LinearClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOGISTIC
from marginviz.learn.prose import subscript
from marginviz.learn.schemes import BINARY, ClassSplit
from marginviz.scene.display import TEXT_VIEWS, VIEWS, Display
from marginviz.scene.source import Source, TableSource, built_in_source

if TYPE_CHECKING:
    from marginviz.scene.corpus_source import CorpusSource

MOST_PINS = 8
#: Among fewer points, unequal classes are an accident of clicking.
_FEWEST_IMBALANCED = 30
#: A table is dense, so a sparse X is shown only if it has at most this many cells.
_MOST_FILLED_IN = 20_000_000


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
    #: Its place among the pins' colours, which it keeps when others are removed.
    colour: int = 0
    shows_margins: bool = False

    @property
    def line(self) -> Line | None:
        theta = self.classifier.line
        return Line.of(theta) if theta is not None and len(theta) == 3 else None


@dataclass(frozen=True, eq=False)
class Scene:
    """`hand` is a line set by hand, shown in place of the fit. A descent begins at `start`."""

    source: Source
    model: ModelSpec = field(default_factory=ModelSpec)
    hand: Line | None = None
    start: Line | None = None
    display: Display = field(default_factory=Display)
    pins: tuple[Pin, ...] = ()
    #: Of two classes, the score above which a row is called positive. It changes no fit.
    threshold: float = 0.0

    def __post_init__(self) -> None:
        self.source.model_to_train(self.model)  # It refuses a model that cannot suit the source.
        if not math.isfinite(self.threshold):
            raise InputError(f"The threshold must be a finite score, not {self.threshold}.")
        if self.threshold and not self.is_binary:
            raise InputError("A threshold needs two classes. Of more, the best score wins.")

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
    def is_binary(self) -> bool:
        return len(self.source.class_names) == 2

    @property
    def is_planar(self) -> bool:
        """Whether there are just two features, so that the plane shows the data whole."""
        return not self.is_text and len(self.source.feature_names) == 2

    @property
    def views(self) -> tuple[str, ...]:
        """The linked views that suit its data. Two weights need no chart of their own."""
        if self.is_text:
            return TEXT_VIEWS
        return tuple(title for title in VIEWS if title != "Weights" or not self.is_planar)

    @property
    def views_called_for(self) -> set[str]:
        """Beyond the first ones."""
        called = {"Weights": not self.is_planar, "Decisions": self.calls_for_decisions}
        called["Lift"] = self.is_planar and not self.model.is_linear
        called["Dual"] = self.model.solver_type.solves_dual
        return {title for title, is_called in called.items() if is_called}

    @property
    def has_weights(self) -> bool:
        return self.model.class_weight is not None or self.has_row_weights

    @property
    def has_row_weights(self) -> bool:
        return not self.is_text and self.table_source.columns.weight is not None

    @property
    def calls_for_decisions(self) -> bool:
        """Whether a count of the training errors would leave much unsaid."""
        sizes = self.dataset.class_sizes
        is_imbalanced = sum(sizes) >= _FEWEST_IMBALANCED and 0 < 2 * min(sizes) < max(sizes)
        return bool(is_imbalanced or self.source.holdout or self.has_weights or self.threshold)

    @property
    def line_obstacle(self) -> str | None:
        """Why no line can be set by hand, or to start from, if none can."""
        if not self.model.is_linear:
            return "Only a straight line can be set by hand. Use the linear kernel."
        if not (self.is_planar and self.is_binary):
            return "A line can be set by hand for two features and two classes. Choose those."
        return None

    @property
    def ambiguity_obstacle(self) -> str | None:
        """Why the plane cannot show where the binary problems disagree, if it cannot."""
        scheme = self.model.scheme_type
        if self.is_binary or not scheme.ambiguity_names:
            return "This needs three or more classes, fitted one against the rest or against one."
        if self.split:
            return "This shows among all the classes. Click the chosen one in the legend again."
        if not (self.is_planar or self.display.slice):
            return "That cannot be drawn exactly in the class view. Take a slice."
        return None

    @property
    def has_optional_margins(self) -> bool:
        """The logistic loss sets no store by f = ±1. By hand, those lines are handles."""
        return self.model.loss == LOGISTIC.name and self.hand is None

    @property
    def shows_margins(self) -> bool:
        display = self.display
        return display.logistic_margins if self.has_optional_margins else display.shows("margins")

    @property
    def split(self) -> ClassSplit | None:
        """The binary problem on show. It is None for the whole of several classes."""
        if self.is_binary:
            return BINARY
        scheme = self.model.scheme_type(len(self.source.class_names))
        return self.display.split if self.display.split in scheme.splits else None

    @property
    def is_descent(self) -> bool:
        return self.model.solver_type.takes_steps and self.hand is None


def opening_scene() -> Scene:
    """Iris at C = 2, which is scikit-learn's default."""
    return Scene(built_in_source(Recipe("iris")), ModelSpec(strength=2.0))


def scene_of_dataset(dataset: Dataset, names: list[str], model: ModelSpec) -> Scene:
    """A single feature is laid along the first axis. Weights become a column."""
    count, width = dataset.X.shape
    if dataset.is_sparse and (width > MOST_FEATURES or count * width > _MOST_FILLED_IN):
        raise InputError(
            f"This sparse X is {count:,} × {width:,}. In the window the limit is "
            f"{MOST_FEATURES:,} features, and {_MOST_FILLED_IN:,} values in all."
        )
    X = cast(Sparse, dataset.X).toarray() if dataset.is_sparse else dataset.X
    X = np.pad(X, ((0, 0), (0, max(0, 2 - width))))
    names = [*names, *(f"x{subscript(k + 1)}" for k in range(len(names), X.shape[1]))]
    columns = [Column(name, values.copy()) for name, values in zip(names, X.T, strict=True)]
    label = Column("class", dataset.labels.astype(float), dataset.class_names)
    choice = ColumnSelection((*range(len(columns)),), len(columns), (*label.classes.tolist(),))
    columns.append(label)
    if dataset.weights is not None:
        choice = replace(choice, weight=len(columns))
        columns.append(Column("row weight", dataset.weights.copy()))
    return Scene(TableSource(Table("Your points", tuple(columns)), choice), model)
