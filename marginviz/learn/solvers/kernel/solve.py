"""The soft SVM by its dual, in β = αy, where the kernel matrix is too large to hold.

    maximise Σ yβ − ½βᵀKβ, subject to 0 ≤ yβ ≤ ceiling and Σβ = 0

Each round frees some thousands of the β, and forms their part of K. The duality gap certifies the
end, from a gradient that is worked out afresh.
"""

import numpy as np

from marginviz.learn.arrays import Floats, Indices, spread
from marginviz.learn.objective.dual import ceilings, dual_value, made_feasible, primal_value
from marginviz.learn.objective.kernel_problem import KernelProblem
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.kernel.box_program import Iterate, maximise
from marginviz.learn.solvers.solution import Solution, Status, uncertified

#: How many β a round frees, at least and at most. The larger part of K takes 200 MB.
_FEWEST, _MOST = 1500, 5000
#: Above this violation, the next round would undo an exact solution of this one.
_NEAR = 0.1
#: While a round may leave out some β that must move, it only cuts the violation to this share.
_SHARE = 0.03
_MOST_ROUNDS = 300


def solve_in_dual(problem: KernelProblem, guess: Floats | None = None) -> Solution:
    K, y, ends = problem.X, problem.y, problem.y * ceilings(problem)
    beta = np.zeros(len(y))
    if guess is not None:
        beta = y * made_feasible(problem, np.maximum(y * guess[K.rows], 0.0))
    at = Iterate(beta, y - K @ problem.combined(beta), np.minimum(ends, 0), np.maximum(ends, 0))
    for turn in range(_MOST_ROUNDS):
        rounding = float(np.max(problem.rounding(_theta(problem, at))))
        tolerance = problem.margin_tolerance + rounding / 4
        if at.violation <= tolerance:
            break
        chosen, is_whole = _working_set(at, turn)
        part, step = at.only(chosen), np.zeros(len(y))
        goal = tolerance / 2 if is_whole else max(tolerance / 2, _SHARE * at.violation)
        maximise(K.among(chosen), part, goal)
        step[chosen], beta[chosen] = part.beta - beta[chosen], part.beta
        if not step.any():
            break
        at.gradient -= K @ problem.combined(step)
    return _certified(problem, at)


def _working_set(at: Iterate, turn: int) -> tuple[Indices, bool]:
    """The β that are most eager to move, and whether every free or eager one is among them."""
    free = at.free
    b = float(np.median(at.gradient[free]) if free.any() else np.mean(at.bias_bounds))
    rising = np.where(at.beta < at.high, at.gradient - b, -np.inf)
    falling = np.where(at.beta > at.low, b - at.gradient, -np.inf)
    eagerness = np.maximum(rising, falling)
    eagerness[free] = np.maximum(eagerness[free], 0.0)
    size = min(_FEWEST + 2 * int(np.count_nonzero(free)), _MOST)
    is_whole = int(np.count_nonzero(eagerness >= 0)) <= size and at.violation < _NEAR
    # The most eager lie close together, and moving one would content the others. So they are drawn.
    draw = np.roll(spread(len(free)), turn * size)
    claims = np.where(eagerness > 0, np.sqrt(np.abs(eagerness)) / draw, eagerness)
    if np.count_nonzero(free) < 0.75 * size:
        claims[free] = np.inf
    # There is progress only if the worst pair is in the set.
    claims[[rising.argmax(), falling.argmax()]] = np.inf
    return np.sort(np.argsort(-claims, kind="stable")[:size]), is_whole


def _theta(problem: KernelProblem, at: Iterate) -> Floats:
    return np.append(problem.combined(at.beta), np.mean(at.bias_bounds))


def _certified(problem: KernelProblem, at: Iterate) -> Solution:
    theta, alpha = _theta(problem, at), np.abs(at.beta)
    objective = primal_value(problem, theta)
    if not objective - dual_value(problem, alpha) <= CERTIFIED * objective:
        return uncertified(theta)
    return Solution(theta, Status.OPTIMAL, 2 * problem.lam * alpha, alpha=alpha)
