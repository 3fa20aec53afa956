"""The optimum without each of many rows, all found together from the optimum with every row.

One refit of a small problem is mostly the overhead of NumPy's calls, so each call here serves a
whole batch. Every answer is certified. The rest are NaN, and are left to the exact solver.
"""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices
from marginviz.learn.cancel import checkpoint
from marginviz.learn.objective.losses import HINGE, SmoothLoss
from marginviz.learn.objective.problem import BinaryProblem, Problem
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.solvers.dense.basis import condition
from marginviz.learn.solvers.dense.decremental import Decrements
from marginviz.learn.solvers.dense.program import FINISHED, hinge_program
from marginviz.learn.solvers.solution import Remark, Solution, Status

#: How many of the rows nearest to the margin are followed at first, besides those on it.
_NEAREST = 64
_MOST_STEPS = 40
#: A step that is shorter than this, beside u, leaves only rounding error.
_STILL = 1e-11


class LeaveOneOut(ABC):
    def __init__(self, problem: BinaryProblem, solution: Solution) -> None:
        self._basis = condition(problem)
        self._u = self._basis.coordinates(solution.theta)

    @np.errstate(all="ignore")
    def without_each(self, rows: Indices) -> Floats:
        """A θ for each row."""
        thetas = self._solve(rows) @ self._basis.expand.T
        thetas[:, -1] -= thetas[:, :-1] @ self._basis.centre
        return thetas

    @abstractmethod
    def _solve(self, rows: Indices) -> Floats:
        """A u for each row."""


def leave_one_out(problem: Problem, solution: Solution) -> LeaveOneOut | None:
    """None unless the optimum is known to have only one w, with or without any row."""
    if not isinstance(problem, BinaryProblem):
        return None
    if problem.is_sparse or problem.is_implicit or problem.far:
        return None
    if solution.status is not Status.OPTIMAL or not solution.theta[:-1].any():
        return None
    if solution.remark not in (None, Remark.BIAS_INTERVAL):
        return None
    has_ridge = problem.is_regularised and problem.regulariser is L2
    if problem.loss is HINGE and has_ridge and solution.pull is not None:
        return _ByPivots(problem, solution)
    is_curved = has_ridge or not (problem.is_regularised or problem.loss.has_support_vectors)
    if isinstance(problem.loss, SmoothLoss) and is_curved:
        return _ByNewton(problem, solution)
    return None


class _ByPivots(LeaveOneOut):
    """The hinge under ℓ2. Only rows near the margin are followed, but all vouch for the answer."""

    def __init__(self, problem: BinaryProblem, solution: Solution) -> None:
        assert solution.pull is not None
        alpha, self._has_free_bias = solution.pull, not problem.penalised_bias
        if problem.is_hard:
            # The multipliers sum to at most 2R, and no omission raises R. So this has no slack.
            lam = 1 / (4 * float(problem.penalty(solution.theta)))
            problem = replace(problem, loss_weight=1.0, penalty_weight=lam, costs=None)
            alpha = alpha * lam
        super().__init__(problem, solution)
        self._program = program = hinge_program(self._basis, problem.lam)
        r = program.residuals(self._u)
        self._alpha = np.where(
            np.abs(r) < 1e-9, alpha.clip(0, program.high), (r > 0) * program.high
        )
        self._by_nearness = np.abs(r).argsort()
        self._followed = _NEAREST + np.count_nonzero(np.abs(r) < 1e-9)

    def _solve(self, rows: Indices) -> Floats:
        found, count = np.full((len(rows), len(self._u)), np.nan), self._followed
        while len(left := np.flatnonzero(np.isnan(found[:, 0]))):
            with suppress(np.linalg.LinAlgError):
                found[left] = self._following(self._by_nearness[:count], rows[left])
            if count >= len(self._alpha):
                break
            count *= 8
        return found

    def _following(self, near: Indices, rows: Indices) -> Floats:
        program, own = self._program, (np.arange(len(rows)), rows)
        u, near_alpha = Decrements(program, self._u, self._alpha, near, rows).solve()
        alpha, high = (np.tile(each, (len(rows), 1)) for each in (self._alpha, program.high))
        alpha[:, near] = near_alpha
        alpha[own] = high[own] = 0.0
        r = 1 - u @ program.rows
        is_certified = self._are_certified(u, r, alpha, high)
        if self._has_free_bias:
            self._centre_bias(u, r, alpha, high)
        return np.where(is_certified[:, None], u, np.nan)

    def _are_certified(self, u: Floats, r: Floats, alpha: Floats, high: Floats) -> Floats:
        """By the duality gap, as in `Program.certify`."""
        program = self._program
        rounding = 32 * EPSILON * (np.abs(u) @ program.row_sizes + 1)
        r = r * (np.abs(r) > rounding)
        loss = np.einsum("ij,ij->i", high, np.maximum(r, 0))
        slackness = np.maximum(-alpha * r, (high - alpha) * r).sum(axis=1)
        force = np.abs(program.quadratic * u - alpha @ program.rows.T)
        distance = 1 + np.abs(u).max(axis=1, keepdims=True)
        travel = np.minimum(distance, force / np.maximum(2 * program.quadratic, 1e-200))
        gap = slackness + (force * travel).sum(axis=1)
        return np.asarray(gap <= FINISHED * (u**2 @ program.quadratic / 2 + loss))

    def _centre_bias(self, u: Floats, r: Floats, alpha: Floats, high: Floats) -> None:
        """Where there is an interval of optimal b, take its midpoint, as the exact solver does."""
        y, pulling = self._program.rows[-1], alpha > high / 2
        balanced = np.abs((high * pulling) @ y) <= 64 * EPSILON * alpha.sum(axis=1)
        for k in np.flatnonzero(balanced & pulling.any(axis=1)):
            kinks, below, kept = r[k] * y, pulling[k] != (y > 0), high[k] > 0
            low, top = kinks[below & kept].max(), kinks[~below & kept].min()
            u[k, -1] += (low + top) / 2 if top - low > 1e-9 else 0.0


class _ByNewton(LeaveOneOut):
    """A smooth loss. Every step uses the optimum's Hessian, less the one row's share of it."""

    def __init__(self, problem: BinaryProblem, solution: Solution) -> None:
        super().__init__(problem, solution)
        assert isinstance(problem.loss, SmoothLoss)
        rows, self._problem = self._basis.rows, problem
        self._quadratic = 2 * problem.lam * self._basis.ridge
        self._curvature = problem.charged(problem.loss.curvature(self._u @ rows))
        hessian = (rows * self._curvature) @ rows.T + np.diag(self._quadratic)
        sizes, axes = np.linalg.eigh(hessian)
        is_sound = sizes[0] > 1e-10 * sizes[-1]
        self._inverse = (axes / sizes) @ axes.T if is_sound else np.full_like(hessian, np.nan)

    def _solve(self, rows: Indices) -> Floats:
        points, problem = self._basis.rows, self._problem
        found, u = np.full((len(rows), len(self._u)), np.nan), np.tile(self._u, (len(rows), 1))
        # By the Sherman–Morrison formula, each inverse gains gain·lever·leverᵀ.
        levers = points[:, rows].T @ self._inverse
        rest = 1 - self._curvature[rows] * (levers * points[:, rows].T).sum(axis=1)
        gains, going = self._curvature[rows] / rest, np.flatnonzero(rest > 1e-6)
        last = np.full(len(rows), np.inf)
        for _ in range(_MOST_STEPS):
            if not len(going):
                break
            checkpoint()
            slopes = problem.charged(problem.loss.slope(u[going] @ points))
            slopes[np.arange(len(going)), rows[going]] = 0.0
            gradient = slopes @ points.T + self._quadratic * u[going]
            along = gains[going] * (levers[going] * gradient).sum(axis=1)
            step = gradient @ self._inverse + along[:, None] * levers[going]
            u[going] -= step
            length = np.abs(step).max(axis=1)
            still = length <= _STILL * (1 + np.abs(u[going]).max(axis=1))
            found[going[still]] = u[going[still]]
            # Steps that shrink this fast sum to little more than the last, which bounds the error.
            shrinking, last[going] = length <= 0.6 * last[going], length
            going = going[shrinking & ~still]
        return found
