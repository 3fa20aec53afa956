"""Other fits to set beside the one on show: other losses, resamples, and one point fewer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Indices, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.classifier import Classifier
from marginviz.learn.model_spec import EXACT, ModelSpec, loss_obstacle
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.training import optimise
from marginviz.learn.training_setup import prepare
from marginviz.scene import tuning
from marginviz.scene.scene import TableSource

RESAMPLES = 24
#: Past this the 0-1 loss would hold up all the others, so it is left out.
MOST_SWEPT = 500


class Standing(NamedTuple):
    """How a line does on a sample. `test_errors` is None without a test set."""

    margin: float
    errors: int
    test_errors: int | None

    @classmethod
    def of(cls, classifier: Classifier, source: TableSource) -> "Standing":
        training, test = source.split
        length = classifier.length
        tested = test.mistakes(classifier) if source.holdout else None
        return cls(1 / length if length else np.inf, training.mistakes(classifier), tested)


def all_losses(source: TableSource, model: ModelSpec) -> dict[str, Classifier]:
    """The optimum of each loss that has a line here, under the same regulariser and strength."""
    soft, found = replace(model, hard=False), {}
    everything = np.ones(len(source.points), dtype=bool)
    for name, loss in LOSSES.items():
        too_slow = loss.scale_free and len(source.points) > MOST_SWEPT
        if not (too_slow or loss_obstacle(model.kernel, name)):
            found[name] = _line(source, tuning.with_loss(soft, name), everything)
    return {name: classifier for name, classifier in found.items() if classifier is not None}


def bootstrap(source: TableSource, model: ModelSpec) -> list[Classifier]:
    """Fits to samples drawn with replacement, each class keeping its size."""
    rng, y = np.random.default_rng(model.seed), source.points.y
    classes = [np.flatnonzero(y == sign) for sign in (-1, 1)]
    draws = (
        np.concatenate([rng.choice(rows, len(rows)) for rows in classes]) for _ in range(RESAMPLES)
    )
    return [classifier for rows in draws if (classifier := _line(source, model, rows)) is not None]


def without(source: TableSource, model: ModelSpec, rows: Sequence[int]) -> Classifier | None:
    """The optimum if these table rows were not there, or None if that leaves no line."""
    return _line(source, model, ~np.isin(source.points.rows, rows))


def _line(source: TableSource, model: ModelSpec, kept: Mask | Indices) -> Classifier | None:
    checkpoint()
    X, y = source.points.X[kept], source.points.y[kept]
    if abs(y.sum()) == len(y):
        return None
    result = optimise(prepare(replace(model, solver=EXACT), X, y))
    return result.classifier if result.has_line else None
