"""The exact solver for a sparse problem: the regulariser picks the method."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.errors import InputError
from marginviz.learn.objective.losses import ConvexLoss, SmoothLoss
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.solvers.dense.ties import optimal_bias_interval
from marginviz.learn.solvers.solution import Remark, Solution, Status
from marginviz.learn.solvers.sparse.barrier import solve_lasso
from marginviz.learn.solvers.sparse.limits import (
    solve_hard_margin,
    solve_unregularised,
    solve_widest_margin,
)
from marginviz.learn.solvers.sparse.merging import merge_features
from marginviz.learn.solvers.sparse.problem import ON_MARGIN, SparseProblem
from marginviz.learn.solvers.sparse.ridge import solve_ridge


def solve_sparse(problem: BinaryProblem, guess: Floats | None = None) -> Solution:
    """Minimise the objective. A `guess` at θ only saves time."""
    assert isinstance(problem, SparseProblem)
    if not isinstance(problem.loss, ConvexLoss):
        raise InputError(
            "The fewest errors can be found for two features only, not for a bag of words. "
            "Use a convex loss, such as the hinge."
        )
    # Among many optima, rounding error would let the order of the rows decide.
    order = np.lexsort((problem.y, problem.fingerprints()))
    merged, spread = merge_features(replace(problem, X=problem.X[order], y=problem.y[order]))
    solution = _solve(merged, None if guess is None else np.asarray(spread.T @ guess))
    pull = None if solution.pull is None else solution.pull[np.argsort(order)]
    return replace(solution, theta=np.asarray(spread @ solution.theta), pull=pull)


def _solve(problem: SparseProblem, guess: Floats | None) -> Solution:
    if not problem.is_regularised:
        return solve_widest_margin(problem) if problem.is_hard else solve_unregularised(problem)
    has_kinks = problem.regulariser.has_kinks
    if problem.is_hard:
        return solve_hard_margin(problem, solve_lasso if has_kinks else solve_ridge)
    lam = problem.lam
    found = solve_lasso(problem, lam) if has_kinks else solve_ridge(problem, lam, guess)
    if not found.holds:
        return Solution(np.nan_to_num(found.theta), Status.STEP_LIMIT, remark=Remark.UNCERTIFIED)
    if isinstance(problem.loss, SmoothLoss):
        return Solution(found.theta, Status.OPTIMAL)
    return _with_central_bias(problem, Solution(found.theta, Status.OPTIMAL, found.pull))


def is_separable(problem: BinaryProblem) -> bool:
    """False only where that is proved."""
    assert isinstance(problem, SparseProblem)
    return solve_widest_margin(problem).status is not Status.NOT_SEPARABLE


def _with_central_bias(problem: SparseProblem, solution: Solution) -> Solution:
    w = solution.theta[:-1]
    low, high = optimal_bias_interval(problem, w)
    if problem.penalised_bias or high - low <= ON_MARGIN:
        return solution
    theta = np.append(w, (low + high) / 2)
    return Solution(theta, Status.OPTIMAL, solution.pull, Remark.BIAS_INTERVAL)
