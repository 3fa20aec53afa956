"""The problems at the end of the path: the hard margin, and no regulariser at all."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from marginviz.learn.objective.losses import HINGE, SmoothLoss
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.solvers.solution import Remark, Solution, Status
from marginviz.learn.solvers.sparse.certificate import CERTIFIED, Certificate
from marginviz.learn.solvers.sparse.problem import ON_MARGIN, SparseProblem
from marginviz.learn.solvers.sparse.ridge import Quadratic, solve_ridge, start_search

Solver = Callable[[SparseProblem, float], Certificate]

_FADING = (1e-3, 1e-5, 1e-7, 1e-9, 1e-11)
#: No loss is negative, so one this small bounds its own gap.
_NO_LOSS = 1e-9
_MOST_STEPS = 60


def solve_hard_margin(problem: SparseProblem, solve: Solver) -> Solution:
    """Minimise R subject to every m ≥ 1: a soft margin without slack is the hard margin."""
    if _has_clash(problem):
        return Solution(np.zeros(problem.points.shape[1]), Status.NOT_SEPARABLE)
    for lam in _FADING:
        found = solve(problem, lam)
        if not found.holds:
            break
        if (closest := found.m.min()) >= 1 - ON_MARGIN:
            return Solution(found.theta / closest, Status.OPTIMAL, found.pull / lam)
        # Separable classes have a least hinge loss of 0, and any others at least 1.
        if _has_faded(problem, lam, found) and found.objective >= 1:
            return Solution(0 * found.theta, Status.NOT_SEPARABLE)
    return _uncertified(found)


def solve_widest_margin(problem: SparseProblem) -> Solution:
    hinge = replace(problem, loss=HINGE, regulariser=L2, penalised_bias=False)
    return solve_hard_margin(hinge, solve_ridge)


def solve_unregularised(problem: SparseProblem) -> Solution:
    """The shortest minimiser, as the limit of a fading ℓ2 term."""
    held, loss = replace(problem, regulariser=L2, penalised_bias=False), problem.loss
    if isinstance(loss, SmoothLoss) and loss.falls_for_ever:
        return _solve_if_bounded(held, loss)
    if loss.has_support_vectors and (widest := solve_widest_margin(held)).status is Status.OPTIMAL:
        return Solution(widest.theta, Status.OPTIMAL, 0 * problem.y, Remark.ZERO_LOSS)
    theta = None
    for lam in _FADING:
        found = solve_ridge(held, lam, theta)
        theta = found.theta
        if loss.value(found.m).sum() <= _NO_LOSS or (found.holds and _has_faded(held, lam, found)):
            return Solution(
                theta, Status.OPTIMAL, None if isinstance(loss, SmoothLoss) else found.pull
            )
    return _uncertified(found)


def _solve_if_bounded(problem: SparseProblem, loss: SmoothLoss) -> Solution:
    """Newton's steps shrink to nothing at a minimum. Without one they keep raising some m by 1."""
    lightly_held = solve_ridge(problem, _FADING[0])
    separated = lightly_held.m.min() > 0
    endless = Solution(
        lightly_held.theta, Status.NO_MINIMUM, remark=None if separated else Remark.TIES_ON_LINE
    )
    if separated or _has_one_sided_feature(problem):
        return endless
    search, free = start_search(problem, lightly_held.theta), Quadratic(0 * problem.penalised)
    for _ in range(_MOST_STEPS):
        step = search.advance(loss, free, search.gradient(loss, free), 1e-4)
        if np.abs(step.dm).max() <= ON_MARGIN:
            return Solution(search.theta, Status.OPTIMAL)
        if step.dm.max() > 0.5 and step.dm.min() >= -ON_MARGIN:
            return endless
    return _uncertified(lightly_held)


def _has_faded(problem: SparseProblem, lam: float, found: Certificate) -> bool:
    """Whether the regulariser's pull, over the whole length of w, is within the tolerance."""
    return 2 * lam * float(problem.penalty(found.theta)) <= CERTIFIED * found.objective


def _has_one_sided_feature(problem: SparseProblem) -> bool:
    """Such as a word that only one class uses. Growing its weight helps some and harms none."""
    points = problem.points
    raised, lowered = (
        np.bincount(points.indices[side], minlength=points.shape[1]) > 0
        for side in (points.data > 0, points.data < 0)
    )
    return bool((raised != lowered).any())


def _has_clash(problem: SparseProblem) -> bool:
    """Whether both classes have the very same point."""
    marks, y = problem.fingerprints(), problem.y
    _, firsts, seconds = np.intersect1d(marks[y > 0], marks[y < 0], return_indices=True)
    pairs = problem.points[y > 0][firsts] + problem.points[y < 0][seconds]
    return bool((abs(pairs).sum(axis=1) == 0).any())


def _uncertified(found: Certificate) -> Solution:
    return Solution(found.theta, Status.STEP_LIMIT, remark=Remark.UNCERTIFIED)
