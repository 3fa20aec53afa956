"""The results of three or more classes, each of which can show any one of its binary problems."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marginviz.learn.arrays import Floats, Labels, Mask
from marginviz.learn.classifier import MulticlassClassifier
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.objective.dual import dual_value
from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.prepared_problem import PreparedMulticlass
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.schemes import ClassSplit, Scheme
from marginviz.learn.solvers.solution import Solution


@dataclass(frozen=True, eq=False)
class MulticlassResult(Result):
    setup: PreparedMulticlass

    @property
    def scheme(self) -> Scheme:
        return self.setup.scheme

    @cached_property
    def classifier(self) -> MulticlassClassifier:
        return self.setup.classifier(self.solution.theta)

    @property
    def coefficients(self) -> Floats:
        return self.theta.reshape(self.scheme.row_count, -1)

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.setup.evaluation(self.solution.theta)

    def part(self, split: ClassSplit | None) -> BinaryResult | None:
        return self.parts[self.scheme.splits.index(split)] if split in self.scheme.splits else None

    @property
    def first_part(self) -> BinaryResult:
        return self.parts[0]

    @cached_property
    @abstractmethod
    def parts(self) -> list[BinaryResult]:
        """One for each of the scheme's splits."""

    @cached_property
    @abstractmethod
    def alphas(self) -> Floats:
        """α for each row, and for each row of w."""

    @abstractmethod
    def margins_and_losses(self, scores: Floats, labels: Labels) -> tuple[Floats, Floats]:
        """As `m` and `losses`, for other rows."""

    @cached_property
    def alpha(self) -> Floats:
        return np.asarray(self.alphas.sum(axis=1))


class SeparateResult(MulticlassResult):
    """A row's m is its least in any problem, and its loss the sum over them."""

    @cached_property
    def parts(self) -> list[BinaryResult]:
        count = len(self.setup.parts)
        optima = self.optimum.parts if isinstance(self.optimum, SeparateResult) else [None] * count
        each = zip(self.setup.parts, self.solution.parts, optima, strict=True)
        return [BinaryResult(*part) for part in each]

    def by_problem(self, figure: str, outside: float = 0.0) -> Floats:
        """A figure of the parts for each row, with a column for each problem."""
        table = np.full((len(self.dataset), len(self.parts)), outside)
        for column, split, part in zip(table.T, self.scheme.splits, self.parts, strict=True):
            column[split.signs(self.dataset.labels) != 0] = getattr(part, figure)
        return table

    @cached_property
    def m(self) -> Floats:
        return np.asarray(self.by_problem("m", np.inf).min(axis=1))

    @cached_property
    def losses(self) -> Floats:
        return np.asarray(self.by_problem("losses").sum(axis=1))

    @cached_property
    def loss_sum(self) -> float:
        return sum(part.loss_sum for part in self.parts)

    @cached_property
    def penalty(self) -> float:
        return sum(part.penalty for part in self.parts)

    @property
    def objective(self) -> float:
        return sum(part.objective for part in self.parts)

    @cached_property
    def dual_objective(self) -> float | None:
        values = [each for part in self.parts if (each := part.dual_objective) is not None]
        return sum(values) if len(values) == len(self.parts) else None

    @cached_property
    def support(self) -> Mask:
        return np.asarray(self.by_problem("support").any(axis=1))

    @cached_property
    def on_margin(self) -> Mask:
        return np.asarray(self.by_problem("on_margin").any(axis=1) & (self.m >= 1 - 0.02))

    @cached_property
    def alphas(self) -> Floats:
        return self.by_problem("alpha")

    def margins_and_losses(self, scores: Floats, labels: Labels) -> tuple[Floats, Floats]:
        y = np.column_stack([split.signs(labels) for split in self.scheme.splits])
        losses = self.problem.shown_losses(y * scores).sum(axis=1, where=y != 0)
        return (y * scores).min(axis=1, where=y != 0, initial=np.inf), losses


class JointResult(MulticlassResult):
    """A part is a pair of classes, with the difference of their scores."""

    @cached_property
    def parts(self) -> list[BinaryResult]:
        return [self._pair(k) for k in range(len(self.scheme.splits))]

    @cached_property
    def dual_objective(self) -> float | None:
        return dual_value(self.problem, self.alphas) if self.has_dual else None

    @cached_property
    def alphas(self) -> Floats:
        """How hard each row pushes each rival's score down. Its own class's column is 0."""
        labels, problem = self.dataset.labels, self.problem
        pull = (self._reached or self).solution.pull
        if pull is None:
            leads = self.setup.scores(self.solution.theta)
            leads[np.arange(len(labels)), labels] = -np.inf
            leads -= leads.max(axis=1, keepdims=True)
            shares = np.exp(leads) if problem.loss.falls_for_ever else 1.0 * (leads == 0)
            sizes = problem.charged(np.abs(problem.loss.slope(self.m)))
            pull = shares * (sizes / shares.sum(axis=1))[:, None]
        elif problem.loss.has_support_vectors:
            pull = pull * self.support[:, None]
        return self._as_alpha(pull * self.has_fit)

    def margins_and_losses(self, scores: Floats, labels: Labels) -> tuple[Floats, Floats]:
        count, problem = self.scheme.class_count, self.problem
        of_scores = JointProblem(scores, labels, count, problem.loss, problem.regulariser)
        m = of_scores.margins(np.eye(count, count + 1).ravel())
        return m, problem.shown_losses(m)

    def _pair(self, index: int) -> BinaryResult:
        split, labels = self.scheme.splits[index], self.dataset.labels
        (negative, positive), y = split, split.signs(labels)
        rows = self.solution.theta.reshape(self.scheme.row_count, -1)
        pull = np.where(y > 0, self.alphas[:, negative], self.alphas[:, positive])[y != 0]
        solution = Solution(rows[positive] - rows[negative], self.status, pull, steps=self.steps)
        return _PairOfJoint(self.setup.parts[index], solution)


class _PairOfJoint(BinaryResult):
    """Its α is the joint problem's, and its line minimises no objective of its own."""

    is_own_problem = False

    @property
    def alpha_builds_w(self) -> bool:
        return False

    def _as_alpha(self, pull: Floats) -> Floats:
        return pull
