"""A model applied to data: its scaling and features, and the problem that results."""

import math
from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, KernelClassifier, LinearClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.kernels import KernelFeatures
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.scaling import SCALERS, Scaling, constant_features
from marginviz.learn.solvers.solver import Solver


@dataclass(frozen=True, eq=False)
class PreparedProblem:
    """The solver's θ weighs the scaled features. The user's is in the data's units."""

    model: ModelSpec
    dataset: Dataset
    scaling: Scaling
    features: KernelFeatures
    problem: BinaryProblem

    def solver(self) -> Solver:
        kind = self.model.solver_type
        return kind(self.problem, **self.model.options_of(kind))

    def classifier(self, theta: Floats) -> Classifier:
        """The score that a solver's θ stands for."""
        return LinearClassifier(self.to_data_units(theta))

    def to_data_units(self, theta: Floats) -> Floats:
        return self.scaling.to_data_units(theta)

    def to_solver_units(self, theta: Floats) -> Floats:
        return self.scaling.to_scaled_units(theta)

    def carry(self, source: "PreparedProblem", theta: Floats) -> Floats:
        """Another problem's θ as this one's."""
        return self.to_solver_units(source.to_data_units(theta))


class _PreparedKernelProblem(PreparedProblem):
    """w weighs the kernel's features, which have no other units."""

    def classifier(self, theta: Floats) -> Classifier:
        terms = np.append(self.features.coefficients(theta[:-1]), theta[-1])
        return KernelClassifier(terms, self.features.kernel, self.scaling, math.hypot(*theta[:-1]))

    def to_data_units(self, theta: Floats) -> Floats:
        return theta.copy()

    to_solver_units = to_data_units

    def carry(self, source: PreparedProblem, theta: Floats) -> Floats:
        """It keeps b, and its scores at the points."""
        if np.array_equal(source.problem.X, self.problem.X):
            return theta
        scores = source.classifier(theta).scores(self.dataset.X) - theta[-1]
        return np.append(np.linalg.lstsq(self.problem.X, scores, rcond=1e-7)[0], theta[-1])


def prepare(model: ModelSpec, dataset: Dataset) -> PreparedProblem:
    """For the training rows, which must be finite and hold both classes."""
    dataset, kernel = dataset.training, model.kernel_type
    kind = _sparse_kind(model) if dataset.is_sparse else BinaryProblem
    # Every pass runs along a column.
    X = dataset.X if dataset.is_sparse else np.asfortranarray(dataset.X)
    if (
        model.scale != "none"
        and (constant := constant_features(X.min(axis=0), X.max(axis=0))).any()
    ):
        X = np.where(constant, X.min(axis=0), X)  # Or scaling would magnify the rounding.
    scaling = SCALERS[model.scale].learn(X)
    if model.scale != "none" and _may_shift(model) and dataset.far:
        # A far row drags the mean along, and subtracting that would cost the others their digits.
        scaling = Scaling(dataset.far.without(X).mean(axis=0), scaling.unit)
    features = kernel.features(scaling.apply(X), **model.options_of(kernel))
    weights = (model.strength, 1.0) if model.form == "C" else (1.0, model.strength)
    problem = kind(
        features.values,
        dataset.y,
        model.loss_function,
        model.penalty_function,
        *((math.inf, 1.0) if model.hard else weights),
        penalised_bias=model.bias == "penalised",
        is_graded=features.triangle is not None,
        costs=dataset.weights,
    )
    setup = PreparedProblem if kernel.is_linear else _PreparedKernelProblem
    return setup(model, dataset, scaling, features, problem)


def _may_shift(model: ModelSpec) -> bool:
    """Whether the place of the origin makes no difference to the line."""
    free = model.bias == "free" or model.regulariser == NONE.name
    return free and model.is_linear and not model.solver_type.takes_steps


def _sparse_kind(model: ModelSpec) -> type[BinaryProblem]:
    from marginviz.learn.solvers.sparse.problem import SparseProblem

    check_sparse_model(model)
    return SparseProblem


def check_sparse_model(model: ModelSpec) -> None:
    if not model.is_linear:
        raise InputError("A bag of words has features enough. Use the linear kernel.")
    if model.scale != "none":
        raise InputError(
            "Feature scaling would fill in every zero of a bag of words. "
            "Switch it off; tf-idf features are scaled already."
        )
