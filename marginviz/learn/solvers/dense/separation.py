"""Whether a line separates the classes, and the widest one that does."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import L2, NONE
from marginviz.learn.solvers.dense.continuation import Continuation, minimise
from marginviz.learn.solvers.dense.program import hinge_program
from marginviz.learn.solvers.dense.working_set import solve_program
from marginviz.learn.solvers.solution import Remark, Solution, Status, uncertified

_MOST_ROUNDS = 3


def is_separable(problem: BinaryProblem) -> bool:
    """False only where that is proved."""
    with np.errstate(all="ignore"):
        if problem.is_sparse:
            from marginviz.learn.solvers.sparse import solve

            return solve.is_separable(problem)
        theta, proved = _separator(problem)
        return theta is not None or not proved


def is_separable_with_ties(problem: BinaryProblem) -> bool:
    """Whether some line has every m ≥ 0, and not every m = 0.

    That is so exactly when Σ max(0, −m) + max(0, 1 − mean m) can be brought to zero.
    """
    search = Continuation(_plain(problem))
    for basis in search.bases():
        program = hinge_program(basis, 0.0)
        mean = program.rows.mean(axis=1, keepdims=True)
        program = replace(program, target=np.zeros(program.points))
        found = solve_program(program.with_hinges(mean, np.ones(1), np.ones(1)), floor=1e-11)
        if not found.objective <= 1e-11:
            return False
        search.stress(basis, found.u, 0.0)
    return True


def solve_hard_margin(problem: BinaryProblem) -> Solution:
    """Minimise R subject to every m ≥ 1. With no regulariser, take the widest margin.

    The multipliers sum to at most 2R, and any separating line bounds R. So below a λ that
    can be computed, the soft margin has no slack and is the hard margin.
    """
    theta, proved = _separator(problem)
    if theta is None:
        nothing = np.zeros(problem.X.shape[1] + 1)
        return Solution(nothing, Status.NOT_SEPARABLE) if proved else uncertified(nothing)
    regularised = problem.is_regularised
    if not regularised:
        problem = replace(problem, regulariser=L2, penalised_bias=False)
    # A loose bound on R costs digits. If so, the line just found gives a tighter one.
    for _ in range(_MOST_ROUNDS):
        lam = 1 / (4 * problem.penalty(theta))
        if not 0 < lam < np.inf:
            return uncertified(theta)
        found = minimise(replace(problem, loss=HINGE, loss_weight=1.0, penalty_weight=float(lam)))
        if found.certified and found.closest > 0.999:
            break
        if found.closest > 0:
            theta = found.theta / found.closest
    else:
        return uncertified(theta)
    assert found.pull is not None
    if not regularised:
        return Solution(found.theta, Status.OPTIMAL, 0 * found.pull, Remark.ZERO_LOSS)
    remark = Remark.MANY_MINIMISERS if found.several else None
    return Solution(found.theta, Status.OPTIMAL, found.pull / lam, remark)


def _plain(problem: BinaryProblem) -> BinaryProblem:
    return replace(problem, loss=HINGE, regulariser=NONE, loss_weight=1.0)


def _separator(problem: BinaryProblem) -> tuple[Floats | None, bool]:
    """A θ with every m ≥ 1 if there is one, and whether that answer is proved.

    The least total hinge loss is 0 for separable classes, and otherwise at least 1.
    """
    found = minimise(_plain(problem), floor=0.5, canonical=False)
    return (found.theta / found.closest, True) if found.closest > 0.25 else (None, found.certified)
