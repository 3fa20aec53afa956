"""The optimum without some rows, under the same strength, costs, scaling and features."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.multiclass_result import SeparateResult
from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.result import Result
from marginviz.learn.solvers.dense.leave_one_out import LeaveOneOut, leave_one_out
from marginviz.learn.solvers.exact import solve_exact
from marginviz.learn.solvers.solution import Remark, Solution, Status


class Refits:
    """Of an exact result. Rows are places among its training rows, and θ is the solver's."""

    def __init__(self, result: Result) -> None:
        self._result, dataset = result, result.dataset
        self._problems = [(_ProblemRefits(result), np.ones(len(dataset), dtype=bool))]
        if isinstance(result, SeparateResult):
            each = zip(result.parts, result.scheme.splits, strict=True)
            self._problems = [
                (_ProblemRefits(part), split.signs(dataset.labels) != 0) for part, split in each
            ]
        #: The rows without which a class would be empty, so that there is no fit.
        self.last_of_class: Mask = (np.array(dataset.class_sizes) == 1)[dataset.labels]

    @property
    def uncertified(self) -> int:
        """How many of the refits so far could not be proved optimal."""
        return sum(problem.uncertified for problem, _ in self._problems)

    @cached_property
    def can_matter(self) -> Mask:
        """Without any other row, the fit is provably the same."""
        found = self.last_of_class.copy()
        for problem, taking_part in self._problems:
            found[taking_part] |= problem.can_matter
        return found

    def without_each(self, rows: Indices) -> Floats:
        """A θ for each of these rows, of which none is the last of its class."""
        thetas = []
        for problem, taking_part in self._problems:
            inside, theta = taking_part[rows], np.tile(problem.theta, (len(rows), 1))
            theta[inside] = problem.without_each(np.cumsum(taking_part)[rows[inside]] - 1)
            thetas.append(theta)
        return np.hstack(thetas)

    def without_all(self, rows: Indices) -> Floats | None:
        """None if that empties a class."""
        dataset = self._result.dataset
        kept = np.ones(len(dataset), dtype=bool)
        kept[rows] = False
        if len(np.unique(dataset.labels[kept])) < len(dataset.class_names):
            return None
        return np.hstack([each.keeping(kept[taking_part]) for each, taking_part in self._problems])


class _ProblemRefits:
    """Of one problem, binary or joint."""

    def __init__(self, result: Result) -> None:
        self._result, self._problem = result, result.problem
        self.theta, self.uncertified = result.solution.theta, 0

    @cached_property
    def can_matter(self) -> Mask:
        """A row beyond its margin adds nothing to the objective near θ, so θ stays optimal.

        But where there are many optima, such a row can bound them, and so move the one chosen.
        """
        result, problem, remark = self._result, self._problem, self._result.solution.remark
        if remark is Remark.TRIVIAL:
            return np.zeros(len(result.m), dtype=bool)
        is_optimal = result.status is Status.OPTIMAL and problem.loss_weight > 0
        if problem.loss.has_support_vectors and is_optimal:
            if remark in (None, Remark.ZERO_LOSS):
                return result.support
            if remark is Remark.BIAS_INTERVAL and isinstance(problem, BinaryProblem):
                return self._with_ends_of_interval(problem)
        return np.ones(len(result.m), dtype=bool)

    def without_each(self, rows: Indices) -> Floats:
        thetas = np.tile(self.theta, (len(rows), 1))
        thetas[needed := self.can_matter[rows]] = np.nan
        if needed.any() and self._together:
            thetas[needed] = self._together.without_each(rows[needed])
        for k in np.flatnonzero(np.isnan(thetas).any(axis=1)):
            thetas[k] = self.keeping(np.arange(len(self.can_matter)) != rows[k])
        return thetas

    def keeping(self, kept: Mask) -> Floats:
        checkpoint()
        if not self.can_matter[~kept].any():
            return self.theta
        solution = self._solve(np.flatnonzero(kept))
        self.uncertified += solution.remark is Remark.UNCERTIFIED
        return solution.theta

    @cached_property
    def _together(self) -> LeaveOneOut | None:
        return leave_one_out(self._problem, self._result.solution)

    def _solve(self, rows: Indices) -> Solution:
        problem = self._problem
        if isinstance(problem, BinaryProblem):
            return solve_exact(problem.only(rows), self.theta)
        assert isinstance(problem, JointProblem)
        costs = None if problem.costs is None else problem.costs[rows]
        fewer = replace(problem, X=problem.X[rows], labels=problem.labels[rows], costs=costs)
        return solve_exact(fewer, self.theta)

    def _with_ends_of_interval(self, problem: BinaryProblem) -> Mask:
        """b is midway along an interval, which a side's first row beyond the margin can end."""
        found, m = self._result.support.copy(), self._result.m
        for side in (problem.y > 0, problem.y < 0):
            found[np.where(side & ~found, m, np.inf).argmin()] = True
        return found
