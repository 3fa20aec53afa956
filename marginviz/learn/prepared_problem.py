"""A model applied to data: its scaling and features, and the problem that results."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import (
    Classifier,
    KernelClassifier,
    LinearClassifier,
    MulticlassClassifier,
)
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.kernel_matrix import KernelMatrix, factor_or_matrix
from marginviz.learn.kernels import MOST_BUMPS, Gaussian, KernelFeatures
from marginviz.learn.model_spec import ModelSpec, reciprocal
from marginviz.learn.nu import Equivalent, check_nu, equivalent_of
from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.objective.kernel_problem import KernelProblem
from marginviz.learn.objective.problem import BinaryProblem, Problem
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.scaling import SCALERS, Scaling, constant_features
from marginviz.learn.schemes import ClassSplit, Scheme
from marginviz.learn.solvers.iterative.base import IterativeSolver
from marginviz.learn.solvers.separate import LockstepSolver, SeparateSolver
from marginviz.learn.solvers.solver import Solver
from marginviz.learn.weights import costs_of


@dataclass(frozen=True, eq=False)
class PreparedProblem(ABC):
    """The solver's θ weighs the scaled features. The user's is in the data's units."""

    model: ModelSpec
    dataset: Dataset
    scaling: Scaling
    features: KernelFeatures
    #: Each row's weight times its class's. None stands for all 1.
    costs: Floats | None

    @cached_property
    @abstractmethod
    def problem(self) -> Problem: ...

    def solver(self) -> Solver:
        kind = self.model.solver_type
        return kind(self.problem, **self.model.options_of(kind))

    @abstractmethod
    def classifier(self, theta: Floats) -> Classifier:
        """The score that a solver's θ stands for."""

    @abstractmethod
    def to_data_units(self, theta: Floats) -> Floats: ...

    @abstractmethod
    def to_solver_units(self, theta: Floats) -> Floats: ...

    def carry(self, source: "PreparedProblem", theta: Floats) -> Floats:
        """The θ of another problem of the same classes, as this one's."""
        return self.to_solver_units(source.to_data_units(theta))

    def progress(self, theta: Floats) -> Floats:
        """The objective's two terms, loss and penalty, and the share of rows that are wrong."""
        problem, m = self.problem, self.problem.descent_margins(theta)
        with np.errstate(all="ignore"):
            loss = problem.loss_weight * problem.total_loss(m)
        return np.array([loss, problem.penalty_weight * problem.penalty(theta), np.mean(m <= 0)])

    @property
    def _settings(self) -> dict[str, Any]:
        """What every kind of problem takes from the model."""
        model = self.model
        weights = (1.0, model.strength) if model.form == "lambda" else (model.strength, 1.0)
        loss_weight, penalty_weight = (math.inf, 1.0) if model.hard else weights
        return {
            "loss": model.loss_function,
            "regulariser": model.penalty_function,
            "loss_weight": loss_weight * model.loss_unit,
            "penalty_weight": penalty_weight * model.penalty_unit,
            "loss_unit": model.loss_unit,
            "penalty_unit": model.penalty_unit,
            "penalised_bias": model.bias == "penalised",
            "is_graded": self.features.triangle is not None,
            "costs": self.costs,
        }


class PreparedBinary(PreparedProblem):
    @cached_property
    def problem(self) -> BinaryProblem:
        """A ν poses that of its equivalent C, which is ∞ where the reduced hulls meet."""
        posed = self._as_given
        if self.equivalent is None:
            return posed
        return replace(posed, loss_weight=posed.penalty_weight * reciprocal(self.equivalent.lam))

    @cached_property
    def equivalent(self) -> Equivalent | None:
        """What a ν comes to on these points. Finding it takes several fits."""
        model = self.model
        return equivalent_of(self._as_given, model.strength) if model.form == "nu" else None

    @cached_property
    def _as_given(self) -> BinaryProblem:
        kind = _sparse_kind() if self.dataset.is_sparse else BinaryProblem
        return kind(self.features.values, self.dataset.y, **self._settings)

    def classifier(self, theta: Floats) -> Classifier:
        return LinearClassifier(self.to_data_units(theta))

    def to_data_units(self, theta: Floats) -> Floats:
        return self.scaling.to_data_units(theta)

    def to_solver_units(self, theta: Floats) -> Floats:
        return self.scaling.to_scaled_units(theta)


class _PreparedKernelBinary(PreparedBinary):
    """w weighs the kernel's features, which have no other units."""

    def classifier(self, theta: Floats) -> Classifier:
        terms = np.append(self.features.coefficients(theta[:-1]), theta[-1])
        return KernelClassifier(terms, self.features.kernel, self.scaling, self._length(theta))

    def _length(self, theta: Floats) -> float:
        return math.hypot(*theta[:-1])

    def to_data_units(self, theta: Floats) -> Floats:
        return theta.copy()

    to_solver_units = to_data_units

    def carry(self, source: PreparedProblem, theta: Floats) -> Floats:
        """It keeps b, and its scores at the points."""
        features, before = self.features, source.features.values
        if before.shape == features.values.shape and np.array_equal(before, features.values):
            return theta
        score = source.classifier(theta).scores
        if features.triangle is None:
            w = np.linalg.lstsq(features.values, score(self.dataset.X) - theta[-1], rcond=1e-7)[0]
        else:
            centres = features.kernel.centres * self.scaling.unit + self.scaling.shift
            w = features.interpolating(score(centres) - theta[-1])
        return np.append(w, theta[-1])


class _PreparedDual(_PreparedKernelBinary):
    """The kernel's matrix stands in for its features, so w has a weight for each point's bump."""

    @cached_property
    def _as_given(self) -> BinaryProblem:
        assert isinstance(self.features.values, KernelMatrix)
        return KernelProblem(self.features.values, self.dataset.y, **self._settings)

    def _length(self, theta: Floats) -> float:
        return math.sqrt(self.problem.penalty(theta))

    def carry(self, source: PreparedProblem, theta: Floats) -> Floats:
        """Each row that is still there keeps its weight."""
        carried = np.zeros(self.problem.unknowns)
        if isinstance(source, _PreparedDual):
            numbers = self.dataset.numbers, source.dataset.numbers
            _, own, theirs = np.intersect1d(*numbers, return_indices=True)
            carried[own] = theta[theirs]
        return carried


class PreparedMulticlass(PreparedProblem):
    """θ is the rows (w, b), end to end. The scaling and the features are learnt from all points."""

    @cached_property
    def scheme(self) -> Scheme:
        return self.model.scheme_type(len(self.dataset.class_names))

    @cached_property
    def parts(self) -> list[PreparedBinary]:
        """One for each of the scheme's splits."""
        return [self._part(split) for split in self.scheme.splits]

    def classifier(self, theta: Floats) -> MulticlassClassifier:
        rows = [self._any_row.classifier(row) for row in self._rows(theta)]
        return MulticlassClassifier.of(rows, self.scheme)

    def to_data_units(self, theta: Floats) -> Floats:
        return np.concatenate([self._any_row.to_data_units(row) for row in self._rows(theta)])

    def to_solver_units(self, theta: Floats) -> Floats:
        return np.concatenate([self._any_row.to_solver_units(row) for row in self._rows(theta)])

    def carry(self, source: PreparedProblem, theta: Floats) -> Floats:
        assert isinstance(source, PreparedMulticlass)
        return np.concatenate([self._any_row.carry(source._any_row, r) for r in self._rows(theta)])

    def scores(self, theta: Floats) -> Floats:
        """Of the training rows, with a column for each row of w."""
        rows = self._rows(theta)
        with np.errstate(all="ignore"):
            return np.asarray(self.features.values @ rows[:, :-1].T + rows[:, -1])

    def evaluation(self, theta: Floats) -> Evaluation:
        standings = self.scheme.standings(self.scores(theta))
        return Evaluation.of_standings(self.dataset.labels, standings)

    def progress(self, theta: Floats) -> Floats:
        return np.append(self._terms(theta), self.evaluation(theta).error_rate or 0.0)

    def _terms(self, theta: Floats) -> Floats:
        return super().progress(theta)[:2]

    def _rows(self, theta: Floats) -> Floats:
        return theta.reshape(self.scheme.row_count, -1)

    @cached_property
    def _any_row(self) -> PreparedBinary:
        """It converts a row of θ, for which the classes make no difference."""
        return self._part(ClassSplit(None, 0))

    def _part(self, split: ClassSplit) -> PreparedBinary:
        features, costs = self.features, self.costs
        if split.negative is not None:
            taking_part = split.signs(self.dataset.labels) != 0
            features = features.of_rows(taking_part)
            costs = None if costs is None else costs[taking_part]
        dataset = self.dataset.of_split(split)
        return _binary_kind(features)(self.model, dataset, self.scaling, features, costs)


class _PreparedSeparate(PreparedMulticlass):
    @cached_property
    def problem(self) -> Problem:
        """The first, which has the loss and regulariser of them all, and but for ν the strength."""
        return self.parts[0].problem

    def solver(self) -> Solver:
        solvers = [part.solver() for part in self.parts]
        stepping = [each for each in solvers if isinstance(each, IterativeSolver)]
        return LockstepSolver(stepping) if stepping else SeparateSolver(solvers)

    def _terms(self, theta: Floats) -> Floats:
        each = zip(self.parts, self._rows(theta), strict=True)
        return np.asarray(np.sum([part.progress(row)[:2] for part, row in each], axis=0))


class _PreparedJoint(PreparedMulticlass):
    @cached_property
    def problem(self) -> JointProblem:
        labels, count = self.dataset.labels, self.scheme.class_count
        return JointProblem(self.features.values, labels, count, **self._settings)


def prepare(model: ModelSpec, dataset: Dataset) -> PreparedProblem:
    """For the training rows, which must be finite and hold every class."""
    dataset, kernel = dataset.training, model.kernel_type
    is_joint = model.scheme_type.is_joint and not dataset.is_binary
    if is_joint and (obstacle := model.joint_obstacle):
        raise InputError(obstacle)
    if model.form == "nu":
        check_nu(model, dataset)
    if dataset.is_sparse:
        _check_sparse(model, is_joint)
    # Every pass runs along a column.
    X = dataset.X if dataset.is_sparse else np.asfortranarray(dataset.X)
    if (
        model.scale != "none"
        and (constant := constant_features(X.min(axis=0), X.max(axis=0))).any()
    ):
        X = np.where(constant, X.min(axis=0), X)  # Or scaling would magnify the rounding.
    scaling = SCALERS[model.scale].learn(X, dataset.weights)
    if model.scale != "none" and _may_shift(model) and dataset.far:
        # A far row drags the mean along, and subtracting that would cost the others their digits.
        scaling = Scaling(dataset.far.without(X).mean(axis=0), scaling.unit)
    if kernel is Gaussian and len(dataset) > MOST_BUMPS and _is_soft_svm(model) and not is_joint:
        features = factor_or_matrix(scaling.apply(X), model.gamma)
    else:
        features = kernel.features(scaling.apply(X), **model.options_of(kernel))
    of_several = _PreparedJoint if is_joint else _PreparedSeparate
    kind: type[PreparedProblem] = _binary_kind(features) if dataset.is_binary else of_several
    return kind(model, dataset, scaling, features, costs_of(model.class_weight, dataset))


def _binary_kind(features: KernelFeatures) -> type[PreparedBinary]:
    if isinstance(features.values, KernelMatrix):
        return _PreparedDual
    return PreparedBinary if features.kernel.is_linear else _PreparedKernelBinary


def _is_soft_svm(model: ModelSpec) -> bool:
    """With a free bias, to be solved exactly."""
    if model.nu_obstacle or model.form == "nu" or model.hard or model.solver_type.takes_steps:
        return False
    return 0 < model.lam < math.inf


def _may_shift(model: ModelSpec) -> bool:
    """Whether the place of the origin makes no difference to the line."""
    free = model.bias == "free" or model.regulariser == NONE.name
    return free and model.is_linear and not model.solver_type.takes_steps


def _sparse_kind() -> type[BinaryProblem]:
    from marginviz.learn.solvers.sparse.problem import SparseProblem

    return SparseProblem


def _check_sparse(model: ModelSpec, is_joint: bool) -> None:
    if not model.is_linear:
        raise InputError("A sparse X takes only the linear kernel. For another, pass X.toarray().")
    if model.scale != "none":
        raise InputError(
            "Feature scaling would fill in every zero of a sparse X. "
            "Scale its columns beforehand, or pass X.toarray()."
        )
    if is_joint:
        raise InputError(
            "The classes of a sparse X cannot be fitted jointly. "
            "Use one-vs-rest or one-vs-one, or pass X.toarray()."
        )
