"""A model applied to data: the scaling that it learns, and the problem that results."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Matrix
from marginviz.learn.classifier import Classifier, KernelClassifier
from marginviz.learn.errors import InputError
from marginviz.learn.far_rows import NO_FAR_ROWS, FarRows, outlying_rows
from marginviz.learn.kernels import KERNELS, Lifted
from marginviz.learn.model_spec import EXACT, ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import NONE, REGULARISERS
from marginviz.learn.scaling import SCALERS, Scaling
from marginviz.learn.solvers.iterative import ITERATIVE_SOLVERS
from marginviz.learn.solvers.iterative.base import IterativeSolver


class Lift(NamedTuple):
    """With a kernel: the scaling of x, and the features that are made from the result."""

    scaling: Scaling
    lifted: Lifted


@dataclass(frozen=True, eq=False)
class TrainingSetup:
    """X is in the data's units. `problem` holds the scaled features.

    Where `problem.is_sparse`, X is a SciPy array, of which only @, .T and .shape may be used.
    """

    model: ModelSpec
    X: Floats
    scaling: Scaling
    problem: BinaryProblem
    #: With a kernel, θ stays in the features' space, and `scaling` does nothing.
    lift: Lift | None = None
    #: The table row that each point came from, if there is a table.
    rows: Indices | None = None

    @cached_property
    def far(self) -> FarRows:
        return NO_FAR_ROWS if self.problem.is_sparse else outlying_rows(self.X, self.problem.y)

    def classifier(self, theta: Floats) -> Classifier:
        """The score that a solver's θ stands for."""
        if self.lift is None:
            return Classifier(self.scaling.to_data_units(theta))
        scaling, lifted = self.lift
        coefficients = np.append(lifted.coefficients(theta[:-1]), theta[-1])
        return KernelClassifier(coefficients, lifted.kernel, scaling, math.hypot(*theta[:-1]))

    def carry(self, source: "TrainingSetup", theta: Floats) -> Floats:
        """Another task's θ in this one's units. A curve keeps b, and its scores at the points."""
        if self.lift is None:
            return self.scaling.to_scaled_units(source.scaling.to_data_units(theta))
        if np.array_equal(source.problem.X, self.problem.X):
            return theta
        scores = source.classifier(theta).scores(self.X) - theta[-1]
        return np.append(np.linalg.lstsq(self.problem.X, scores, rcond=1e-7)[0], theta[-1])

    def rule(self) -> IterativeSolver:
        """The stepping solver that the model names."""
        model = self.model
        return ITERATIVE_SOLVERS[model.solver](self.problem, model.learning_rate, model.seed)


def prepare(model: ModelSpec, X: Matrix, y: Floats, rows: Indices | None = None) -> TrainingSetup:
    """For finite X and labels y = ±1, with both classes present. X may be a CSR array."""
    if isinstance(X, np.ndarray):
        kind, X = BinaryProblem, np.asfortranarray(X)  # Every pass runs along a column.
    else:
        kind, X = _sparse_kind(model), cast(Floats, X)
    loss = LOSSES[model.loss]
    scaling = SCALERS[model.scale].learn(X)
    if model.scale != "none" and _may_shift(model) and (far := outlying_rows(X, y)):
        # A far row drags the mean along, and subtracting that would cost the others their digits.
        scaling = Scaling(far.without(X).mean(axis=0), scaling.unit)
    Z, lift = scaling.apply(X), None
    if model.is_curved:
        lift = Lift(scaling, KERNELS[model.kernel].lift(Z, model.degree, model.gamma))
        Z = lift.lifted.features
        scaling = SCALERS["none"].learn(Z)
    if model.hard:
        weights = math.inf, 1.0
    else:
        weights = (model.strength, 1.0) if model.form == "C" else (1.0, model.strength)
    problem = kind(
        Z,
        y,
        loss,
        NONE if loss.scale_free else REGULARISERS[model.regulariser],
        loss_weight=float(weights[0]),
        penalty_weight=float(weights[1]),
        penalised_bias=model.bias == "penalised",
        is_graded=lift is not None and lift.lifted.triangle is not None,
    )
    return TrainingSetup(model, X, scaling, problem, lift, rows)


def _may_shift(model: ModelSpec) -> bool:
    """Whether the place of the origin makes no difference to the line."""
    free = model.bias == "free" or model.regulariser == NONE.name
    return free and model.solver == EXACT and not model.is_curved


def _sparse_kind(model: ModelSpec) -> type[BinaryProblem]:
    from marginviz.learn.solvers.sparse.problem import SparseProblem

    if model.is_curved:
        raise InputError("A bag of words has features enough. Use the linear kernel.")
    if model.scale != "none":
        raise InputError(
            "Feature scaling would fill in every zero of a bag of words. "
            "Switch it off; tf-idf features are scaled already."
        )
    return SparseProblem
