"""One model at a series of strengths."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.model_spec import EXACT, ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.result import Result
from marginviz.learn.selection.splits import Examples, Split
from marginviz.learn.solvers.solution import Status
from marginviz.learn.training import optimise, train
from marginviz.learn.training_setup import prepare


@dataclass(frozen=True, eq=False)
class Summary:
    """What a path or a table shows of one fit. θ and the margin are in the data's units.

    Errors are fractions. None stands for no test points, or a loss without support vectors.
    """

    model: ModelSpec
    status: Status
    theta: Floats
    margin: float
    support_vectors: int | None
    training_error: float
    test_error: float | None

    @classmethod
    def of(cls, result: Result, test: Examples) -> "Summary":
        has_support = result.setup.problem.loss.has_support_vectors
        return cls(
            result.setup.model,
            result.status,
            result.theta,
            result.margin,
            int(np.count_nonzero(result.support)) if has_support else None,
            result.errors / len(result.m),
            test.mistakes(result.classifier) / len(test.y) if len(test.y) else None,
        )


def at_strength(model: ModelSpec, strength: float) -> ModelSpec:
    """The soft-margin model with this C or λ, whichever its form has."""
    return replace(model, strength=float(strength), hard=False)


def strength_obstacle(model: ModelSpec) -> str | None:
    """Why every strength gives this model the same fit, if it does."""
    if LOSSES[model.loss].scale_free:
        return f"This loss ignores the length of w, so {model.symbol} changes nothing. Try another."
    if model.regulariser == NONE.name:
        return f"Without a regulariser {model.symbol} changes nothing. Choose ℓ₁ or ℓ₂."
    return None


def fit_series(
    model: ModelSpec, strengths: Iterable[float], training: Examples
) -> Iterator[Result]:
    """A fit per strength, by the model's solver. An exact one starts from the one before."""
    guess = None
    for strength in strengths:
        checkpoint()
        setup = prepare(at_strength(model, strength), *training)
        result = optimise(setup, guess) if model.solver == EXACT else train(setup)
        guess = result.theta if result.has_line else None
        yield result


def summarise_series(
    model: ModelSpec, strengths: Iterable[float], split: Split
) -> Iterator[Summary]:
    return (Summary.of(fit, split.test) for fit in fit_series(model, strengths, split.training))
