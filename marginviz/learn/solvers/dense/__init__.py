"""The exact solver: each loss names its method, and the special cases are settled here."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.objective.losses import Method, SmoothLoss
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.solvers.dense.continuation import Continuation, minimise
from marginviz.learn.solvers.dense.newton import solve_newton
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.dense.separation import is_separable_with_ties, solve_hard_margin
from marginviz.learn.solvers.dense.sweep import solve_fewest_errors
from marginviz.learn.solvers.dense.ties import optimal_bias_interval
from marginviz.learn.solvers.solution import Remark, Solution, Status, uncertified

#: Below this value of Σ loss + λR, a loss with support vectors has its hard margin's optimum:
#: exactly for the hinge, and to within this relative gap for its square.
_HARD_BELOW = CERTIFIED


def solve_exact(problem: BinaryProblem, guess: Floats | None = None) -> Solution:
    """Minimise the objective. A `guess` at θ, such as the previous fit, only saves time."""
    # Overflow in a trial step is expected, and is caught by the checks on each result.
    with np.errstate(all="ignore"):
        if problem.loss_weight == 0:
            return _solve_without_loss(problem)
        if problem.is_sparse and problem.loss.method != "origin":
            from marginviz.learn.solvers.sparse.solve import solve_sparse

            return solve_sparse(problem, guess)
        if problem.is_hard:
            return solve_hard_margin(problem)
        return _METHODS[problem.loss.method](problem, guess)


def _solve_without_loss(problem: BinaryProblem) -> Solution:
    """C = 0: w = 0, and a free b is the one that any small C would give."""
    theta = np.zeros(problem.X.shape[1] + 1)
    if not problem.penalised_bias:
        featureless = BinaryProblem(np.zeros((len(problem.y), 1)), problem.y, problem.loss, NONE)
        theta[-1] = solve_exact(featureless).theta[-1]
    return Solution(theta, Status.OPTIMAL)


def _solve_at_origin(problem: BinaryProblem, _: Floats | None) -> Solution:
    """A loss that is zero at m = 0 makes the objective zero at w = 0, b = 0."""
    return Solution(np.zeros(problem.X.shape[1] + 1), Status.OPTIMAL, remark=Remark.TRIVIAL)


def _solve_hinge(problem: BinaryProblem, guess: Floats | None) -> Solution:
    found = minimise(problem, guess, _HARD_BELOW)
    if found.objective <= _HARD_BELOW:
        return _as_hard_margin(problem)
    if not found.certified:
        return uncertified(found.theta)
    theta, remark = found.theta, Remark.MANY_MINIMISERS if found.several else None
    if not (problem.penalised_bias and problem.is_regularised):
        low, high = optimal_bias_interval(problem, theta[:-1])
        if high - low > 1e-9 + 64 * EPSILON * abs(high):
            theta[-1], remark = (low + high) / 2, Remark.BIAS_INTERVAL
    return Solution(theta, Status.OPTIMAL, found.pull, remark)


def _solve_smooth(problem: BinaryProblem, guess: Floats | None) -> Solution:
    loss = problem.loss
    assert isinstance(loss, SmoothLoss)
    if loss.falls_for_ever and not problem.is_regularised and is_separable_with_ties(problem):
        return _without_minimum(problem, loss)
    floor = _HARD_BELOW if loss.has_support_vectors else 0.0
    found = minimise(problem, guess, floor)
    if loss.has_support_vectors and found.objective <= floor:
        return _as_hard_margin(problem)
    return Solution(found.theta, Status.OPTIMAL) if found.certified else uncertified(found.theta)


def _as_hard_margin(problem: BinaryProblem) -> Solution:
    hard = solve_hard_margin(problem)
    if hard.pull is None:
        return uncertified(hard.theta)
    return replace(hard, pull=hard.pull * problem.lam)


def _without_minimum(problem: BinaryProblem, loss: SmoothLoss) -> Solution:
    """A finite line on the way to infinity: the widest margin, or else a lightly held fit."""
    hard = solve_hard_margin(problem)
    if hard.status is Status.OPTIMAL:
        return Solution(hard.theta, Status.NO_MINIMUM)
    search = Continuation(problem)
    for basis in search.bases():
        u = solve_newton(replace(basis, ridge=np.ones_like(basis.ridge)), loss, 1e-3).u
        theta = basis.weights(u)
        search.stress(basis, u, -1.0)
    return Solution(theta, Status.NO_MINIMUM, remark=Remark.TIES_ON_LINE)


_METHODS: dict[Method, Callable[[BinaryProblem, Floats | None], Solution]] = {
    "sweep": lambda problem, _: solve_fewest_errors(problem),
    "origin": _solve_at_origin,
    "interior-point": _solve_hinge,
    "newton": _solve_smooth,
}
