"""A fit, and everything that can be read off it. Each figure is computed when first asked for."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from marginviz.learn.arrays import Floats, Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.nu import nu_of
from marginviz.learn.objective.dual import dual_value
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.problem import BinaryProblem, Problem
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.prepared_problem import PreparedBinary, PreparedProblem
from marginviz.learn.schemes import ClassSplit
from marginviz.learn.solvers.solution import Remark, Solution, Status


@dataclass(frozen=True, eq=False)
class Result(ABC):
    """w, b and distances are in the data's units. The objective is the scaled problem's.

    With a kernel, w and distances are in the features' space.
    A descent, or a line set by hand, also knows the `optimum` that it aims for.
    """

    setup: PreparedProblem
    solution: Solution
    optimum: "Result | None" = None

    @property
    def model(self) -> ModelSpec:
        return self.setup.model

    @property
    def dataset(self) -> Dataset:
        """The training rows."""
        return self.setup.dataset

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def steps(self) -> int | None:
        return self.solution.steps

    @property
    def status(self) -> Status:
        return self.solution.status

    @cached_property
    def theta(self) -> Floats:
        return self.setup.to_data_units(self.solution.theta)

    @cached_property
    def classifier(self) -> Classifier:
        return self.setup.classifier(self.solution.theta)

    @property
    def coefficients(self) -> Floats:
        """A row (w, b) for each score."""
        return self.theta[None]

    @property
    def has_line(self) -> bool:
        return bool(self.coefficients[:, :-1].any())

    @property
    def has_fit(self) -> bool:
        """False where w and b are mere placeholders."""
        return self.status is not Status.NOT_SEPARABLE

    @cached_property
    def m(self) -> Floats:
        return self.problem.settled_margins(self.solution.theta)

    @cached_property
    def losses(self) -> Floats:
        with np.errstate(over="ignore"):
            return self.problem.shown_losses(self.m)

    @cached_property
    def loss_sum(self) -> float:
        with np.errstate(over="ignore"):
            return float(self.problem.charged(self.losses).sum())

    @cached_property
    def penalty(self) -> float:
        with np.errstate(over="ignore"):
            return self.problem.penalty_unit * float(self.problem.penalty(self.solution.theta))

    @property
    def objective(self) -> float:
        problem = self.problem
        if problem.is_hard:
            return self.penalty if self.m.min() >= 1 - 1e-9 else math.inf
        loss = problem.loss_weight / problem.loss_unit * self.loss_sum if problem.loss_weight else 0
        return problem.penalty_weight / problem.penalty_unit * self.penalty + loss

    @cached_property
    def slack(self) -> Floats:
        return np.maximum(0.0, 1 - self.m)

    @cached_property
    @abstractmethod
    def evaluation(self) -> Evaluation:
        """On the training rows."""

    @property
    def errors(self) -> int:
        return self.evaluation.errors

    @property
    def margin(self) -> float:
        """1/‖w‖, which is infinite for w = 0."""
        return self.classifier.margin

    @abstractmethod
    def part(self, split: ClassSplit | None) -> "BinaryResult | None":
        """The binary problem of this split, if there is one. Two classes have only their own."""

    @property
    @abstractmethod
    def first_part(self) -> "BinaryResult": ...

    @cached_property
    def on_margin(self) -> Mask:
        if not (self.problem.loss.has_support_vectors and self.has_fit):
            return np.zeros(len(self.m), dtype=bool)
        tolerance = 1e-9
        if self._reached is not None:
            # A descent ends only near the optimum, and so only near its margin lines.
            misses = np.abs(self.m - 1)[self._reached.on_margin]
            tolerance += float(misses.max(initial=0.0, where=misses < 0.02))
        return np.abs(self.m - 1) <= tolerance

    @cached_property
    def support(self) -> Mask:
        if not (self.problem.loss.has_support_vectors and self.has_fit):
            return self.on_margin
        return self.on_margin | (self.m < 1)

    @property
    def alpha_builds_w(self) -> bool:
        """Whether α is the SVM's dual variable, rather than each point's pull |loss′(m)|."""
        problem = self.problem
        return problem.loss is HINGE and problem.regulariser is L2 and problem.is_regularised

    @cached_property
    @abstractmethod
    def alpha(self) -> Floats: ...

    @property
    def has_dual(self) -> bool:
        """Whether α is a feasible point of the SVM's dual: SMO's own, or the optimum's."""
        is_known = self.solution.alpha is not None or self.status is Status.OPTIMAL
        return self.alpha_builds_w and is_known

    @cached_property
    def dual_objective(self) -> float | None:
        """On the scale of `objective`, which it never exceeds, and equals at the optimum."""
        return dual_value(self.problem, self.alpha) if self.has_dual else None

    def _as_alpha(self, pull: Floats) -> Floats:
        if not self.alpha_builds_w:
            return self.problem.loss_unit * pull
        return pull / 2 if self.problem.is_hard else pull / (2 * self.problem.lam)

    @property
    def gap(self) -> float | None:
        """How far the objective is above the optimum's, if there is one."""
        if self.optimum is None or self.optimum.status is not Status.OPTIMAL:
            return None
        return max(0.0, self.objective - self.optimum.objective)

    @property
    def _reached(self) -> "Result | None":
        """The optimum, if a descent has arrived at it."""
        arrived = self.solution.remark is Remark.CONVERGED and self.optimum is not None
        return self.optimum if arrived and self.optimum and self.optimum.has_line else None


@dataclass(frozen=True, eq=False)
class BinaryResult(Result):
    setup: PreparedBinary
    #: Whether the line was fitted to these two classes alone, and not jointly with others.
    is_own_problem: ClassVar[bool] = True

    @property
    def problem(self) -> BinaryProblem:
        return self.setup.problem

    @property
    def w(self) -> Floats:
        return self.theta[:-1]

    @property
    def b(self) -> float:
        return float(self.theta[-1])

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.dataset.labels, self.m, self.problem.rounding(self.solution.theta))

    @property
    def C(self) -> float:
        """The model's, or the one that is equivalent to its ν."""
        return self.problem.loss_weight if self.model.form == "nu" else self.model.C

    @property
    def nu(self) -> float | None:
        """The model's, or for a soft SVM at its optimum, the one that is equivalent to its C."""
        if self.model.form == "nu":
            return self.model.strength
        is_soft = not (self.model.nu_obstacle or self.model.hard) and self.is_own_problem
        if not (is_soft and self.status is Status.OPTIMAL and self.solution.pull is not None):
            return None
        return nu_of(self.problem, self.solution)

    @cached_property
    def nu_fractions(self) -> tuple[float, float]:
        """By cost, the shares of the points with m < 1 and with m ≤ 1. ν lies between them."""
        costs = self.problem.costs
        inside, support = self.support & ~self.on_margin, self.support
        return float(np.average(inside, weights=costs)), float(np.average(support, weights=costs))

    @cached_property
    def closest(self) -> float:
        """The distance from the boundary to the nearest point."""
        return float(np.abs(self.m).min()) * self.margin if self.has_line else math.inf

    @cached_property
    def alpha(self) -> Floats:
        problem = self.problem
        pull = (self._reached or self).solution.pull
        if not self.has_fit:
            return np.zeros(len(self.m))
        if self.solution.alpha is not None:
            return self.solution.alpha
        if pull is None:
            with np.errstate(over="ignore"):
                pull = problem.charged(np.abs(problem.loss.slope(self.m)))
        elif problem.loss.has_support_vectors:
            pull = pull * self.support
        return self._as_alpha(pull)

    def part(self, split: ClassSplit | None) -> "BinaryResult":
        return self

    @property
    def first_part(self) -> "BinaryResult":
        return self
