"""A convex loss on a dense X: the hard margin, and the cases that end in it or have no minimum."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.losses import HINGE, SmoothLoss
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.solvers.dense.basis import MANY_FEATURES, condition, row_weights
from marginviz.learn.solvers.dense.column_generation import minimise_by_columns
from marginviz.learn.solvers.dense.continuation import FarRowContinuation, minimise
from marginviz.learn.solvers.dense.newton import evident_minimum, solve_newton
from marginviz.learn.solvers.dense.program import CERTIFIED, hinge_program
from marginviz.learn.solvers.dense.shortcut import solve_by_pivots
from marginviz.learn.solvers.dense.working_set import solve_program
from marginviz.learn.solvers.solution import Remark, Solution, Status, uncertified

_MOST_ROUNDS = 3


def solve_dense(problem: BinaryProblem, guess: Floats | None = None) -> Solution:
    loss = problem.loss
    if loss is HINGE and (solution := solve_by_pivots(problem, guess)):
        return solution
    if problem.is_hard:
        return _solve_hard_margin(problem, guess)
    if loss.falls_for_ever and not problem.is_regularised:
        if (near := _near_minimum(problem)) is not None:
            guess = near
        elif _is_separable_with_ties(problem):
            return _without_minimum(problem)
    # Below this value of Σ cost·loss + λR, a loss with support vectors has its hard margin's
    # optimum: exactly for the hinge, and to within the certified gap for its square.
    floor = CERTIFIED * problem.least_cost if loss.has_support_vectors else 0.0
    found = minimise_by_columns(problem, guess, floor)
    if loss.has_support_vectors and found.objective <= floor:
        hard = _solve_hard_margin(problem)
        if hard.pull is None:
            return uncertified(hard.theta)
        return replace(hard, pull=hard.pull * problem.lam)
    if not found.certified or _may_yet_reach_zero(problem):
        return uncertified(found.theta)
    remark = Remark.MANY_MINIMISERS if found.several else None
    return Solution(found.theta, Status.OPTIMAL, found.pull, remark)


def _may_yet_reach_zero(problem: BinaryProblem) -> bool:
    """Far rows can leave classes separable by a hair, along a way too flat for Newton's method."""
    has_flat_part = isinstance(problem.loss, SmoothLoss) and problem.loss.has_support_vectors
    if problem.is_regularised or not (has_flat_part and problem.far):
        return False
    return solve_separation(problem).status is not Status.NOT_SEPARABLE


def solve_separation(problem: BinaryProblem) -> Solution:
    """Any θ with every m ≥ 1.

    The least total hinge loss is 0 for separable classes, and otherwise at least 1.
    """
    found = minimise(_plain(problem), floor=0.5, canonical=False)
    if (closest := found.closest()) > 0.25:
        return Solution(found.theta / closest, Status.OPTIMAL)
    nothing = np.zeros(len(found.theta))
    return Solution(nothing, Status.NOT_SEPARABLE) if found.certified else uncertified(nothing)


def _solve_hard_margin(problem: BinaryProblem, guess: Floats | None = None) -> Solution:
    """Minimise R subject to every m ≥ 1. With no regulariser, take the widest margin.

    The multipliers sum to at most 2R, and any separating line bounds R. So below a λ that
    can be computed, the soft margin has no slack and is the hard margin.
    """
    separation = solve_separation(problem)
    if separation.status is not Status.OPTIMAL:
        return separation
    theta, regularised = separation.theta, problem.is_regularised
    if not regularised:
        problem = problem.widest_margin()
    # Any costs from 1 up give the same optima. They only choose among the many that ℓ1 can have.
    weights = row_weights(problem) if problem.regulariser.has_kinks else None
    costs = None if weights is None else weights / weights.min()
    soft = replace(problem, loss=HINGE, loss_weight=1.0, costs=costs)
    # A loose bound on R costs digits. If so, the line just found gives a tighter one.
    for _ in range(_MOST_ROUNDS):
        lam = 1 / (4 * problem.penalty(theta))
        if not 0 < lam < np.inf:
            return uncertified(theta)
        found = minimise_by_columns(replace(soft, penalty_weight=float(lam)), guess)
        closest = found.closest()
        if found.certified and closest > 0.999:
            break
        if closest > 0:
            theta = found.theta / closest
    else:
        return uncertified(theta)
    assert found.pull is not None
    if not regularised:
        return Solution(found.theta, Status.OPTIMAL, 0 * found.pull, Remark.ZERO_LOSS)
    remark = Remark.MANY_MINIMISERS if found.several else None
    return Solution(found.theta, Status.OPTIMAL, found.pull / lam, remark)


def _near_minimum(problem: BinaryProblem) -> Floats | None:
    """With many features, a θ that shows there to be a minimum is quicker to find than an LP."""
    count, features = problem.X.shape
    if problem.far or not MANY_FEATURES <= features < count:
        return None
    assert isinstance(problem.loss, SmoothLoss)
    basis = condition(problem)
    u = evident_minimum(basis, problem.loss, floor=problem.least_cost / 2)
    return None if u is None else basis.raw_weights(u)


def _is_separable_with_ties(problem: BinaryProblem) -> bool:
    """Whether some line has every m ≥ 0, and not every m = 0.

    That is so exactly when Σ max(0, −m) + max(0, 1 − mean m) can be brought to zero.
    """
    search = FarRowContinuation(_plain(problem))
    for basis in search.bases():
        program = hinge_program(basis, 0.0)
        mean = program.rows.mean(axis=1, keepdims=True)
        program = replace(program, target=np.zeros(program.points))
        found = solve_program(program.with_hinges(mean, np.ones(1), np.ones(1)), floor=1e-11)
        if not found.objective <= 1e-11:
            return False
        search.stress(basis, found.u, 0.0)
    return True


def _without_minimum(problem: BinaryProblem) -> Solution:
    """A finite line on the way to infinity: the widest margin, or else a lightly held fit."""
    hard = _solve_hard_margin(problem)
    if hard.status is Status.OPTIMAL:
        return Solution(hard.theta, Status.NO_MINIMUM)
    assert isinstance(problem.loss, SmoothLoss)
    search, lam = FarRowContinuation(problem), 1e-3 * min(problem.mean_cost, 1.0)
    for basis in search.bases():
        u = solve_newton(replace(basis, ridge=np.ones_like(basis.ridge)), problem.loss, lam).u
        theta = basis.weights(u)
        search.stress(basis, u, -1.0)
    return Solution(theta, Status.NO_MINIMUM, remark=Remark.TIES_ON_LINE)


def _plain(problem: BinaryProblem) -> BinaryProblem:
    return replace(problem, loss=HINGE, regulariser=NONE, loss_weight=1.0, costs=None)
