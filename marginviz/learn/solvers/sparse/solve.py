"""A convex loss on a sparse X. The regulariser picks the method.

The hard margin and the fit without a regulariser are the limits of those methods as λ fades.
"""

from dataclasses import replace
from typing import cast

import numpy as np
from scipy import sparse

from marginviz.learn.arrays import Floats, Indices, Sparse
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.solvers.solution import Remark, Solution, Status, uncertified
from marginviz.learn.solvers.sparse.lasso import solve_lasso
from marginviz.learn.solvers.sparse.newton import NewtonEquations
from marginviz.learn.solvers.sparse.problem import CERTIFIED, ON_MARGIN, Certificate, SparseProblem
from marginviz.learn.solvers.sparse.ridge import Quadratic, solve_ridge, start_newton

_FADING = (1e-3, 1e-5, 1e-7, 1e-9, 1e-11)
#: No loss is negative, so one this small bounds its own gap.
_NO_LOSS = 1e-9
_MOST_STEPS = 60
#: The classes' hulls meet if they would once each value had moved by this share of itself.
_TOUCHING = 1e-12
_MOST_PROJECTIONS = 12


def solve_sparse(problem: BinaryProblem, guess: Floats | None = None) -> Solution:
    assert isinstance(problem, SparseProblem)
    # Among many optima, rounding error would let the order of the rows decide.
    order = np.lexsort((problem.charged(problem.y), problem.fingerprints()))
    merged, spread = _merge_features(problem.only(order))
    solution = _solve(merged, None if guess is None else np.asarray(spread.T @ guess))
    pull = None if solution.pull is None else solution.pull[np.argsort(order)]
    return replace(solution, theta=np.asarray(spread @ solution.theta), pull=pull)


def _solve(problem: SparseProblem, guess: Floats | None) -> Solution:
    if problem.is_hard:
        return _solve_hard_margin(problem)
    if not problem.is_regularised:
        return _solve_unregularised(problem)
    found = _solve_regularised(problem, problem.lam, guess)
    return _optimal(problem, found) if found.holds else uncertified(found.theta)


def _solve_regularised(
    problem: SparseProblem, lam: float, guess: Floats | None = None
) -> Certificate:
    if problem.regulariser.has_kinks:
        return solve_lasso(problem, lam)
    return solve_ridge(problem, lam, guess)


def _optimal(problem: SparseProblem, found: Certificate) -> Solution:
    pull = None if isinstance(problem.loss, SmoothLoss) else found.pull
    return Solution(found.theta, Status.OPTIMAL, pull)


def _solve_hard_margin(problem: SparseProblem) -> Solution:
    """Minimise R subject to every m ≥ 1: a soft margin without slack is the hard margin."""
    not_separable = Solution(np.zeros(problem.points.shape[1]), Status.NOT_SEPARABLE)
    if _has_clash(problem):
        return not_separable
    soft = replace(problem, costs=None) if problem.is_regularised else problem.widest_margin()
    for lam in _FADING:
        found = _solve_regularised(soft, lam)
        if found.holds and (closest := found.m.min()) >= 1 - ON_MARGIN:
            if not problem.is_regularised:
                return Solution(
                    found.theta / closest, Status.OPTIMAL, 0 * found.pull, Remark.ZERO_LOSS
                )
            return Solution(found.theta / closest, Status.OPTIMAL, found.pull / lam)
        # Separable classes have a least hinge loss of 0, and any others at least 1.
        if soft.total_loss(found.m) >= 1 and _hulls_meet(soft, found.pull):
            return not_separable
        if not found.holds:
            break
    return uncertified(found.theta)


def _hulls_meet(problem: SparseProblem, pull: Floats) -> bool:
    """Whether these pulls lead to the proof: an α ≥ 0 with Σ αy·(x, 1) = 0, and not all 0.

    Each round projects α on to that equation, and drops the points that it all but lets go.
    """
    points, sizes = problem.points, abs(problem.points)
    equations = NewtonEquations(points, patience=100, wide=False)
    for _ in range(_MOST_PROJECTIONS):
        if not pull.max() > 0:
            break
        pull = pull / pull.max()
        force = np.asarray(points.T @ pull)
        if (np.abs(force) <= _TOUCHING * (sizes.T @ pull)).all():
            return True
        kept = 1 - np.asarray(points @ equations.solve(pull, 0 * force, force, 1e-6))
        pull = np.where(kept > 1e-3, pull * kept, 0.0)
    return False


def _solve_unregularised(problem: SparseProblem) -> Solution:
    """The shortest minimiser, as the limit of a fading ℓ2 term."""
    held, loss = replace(problem, regulariser=L2, penalised_bias=False), problem.loss
    if isinstance(loss, SmoothLoss) and loss.falls_for_ever:
        return _solve_if_bounded(held, loss)
    if loss.has_support_vectors and (hard := _solve_hard_margin(problem)).status is Status.OPTIMAL:
        return hard
    theta, lam = None, _FADING[0] * problem.mean_cost
    while lam > _FADING[-1] * problem.least_cost / 2:
        found = solve_ridge(held, lam, theta)
        theta = found.theta
        no_loss = problem.total_loss(found.m) <= _NO_LOSS * problem.least_cost
        if no_loss or (found.holds and _has_faded(held, lam, found)):
            return _optimal(problem, found)
        lam /= 100
    return uncertified(found.theta)


def _solve_if_bounded(problem: SparseProblem, loss: SmoothLoss) -> Solution:
    """Newton's steps shrink to nothing at a minimum. Without one they keep raising some m by 1."""
    lightly_held = solve_ridge(problem, _FADING[0] * min(problem.mean_cost, 1.0))
    separated = lightly_held.m.min() > 0
    endless = Solution(
        lightly_held.theta, Status.NO_MINIMUM, remark=None if separated else Remark.TIES_ON_LINE
    )
    if separated or _has_one_sided_feature(problem):
        return endless
    newton, free = start_newton(problem, lightly_held.theta), Quadratic(0 * problem.penalised)
    for _ in range(_MOST_STEPS):
        step = newton.advance(loss, free, newton.gradient(loss, free), 1e-4)
        if np.abs(step.dm).max() <= ON_MARGIN:
            return Solution(newton.theta, Status.OPTIMAL)
        if step.dm.max() > 0.5 and step.dm.min() >= -ON_MARGIN:
            return endless
    return uncertified(lightly_held.theta)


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


def _merge_features(problem: SparseProblem) -> tuple[SparseProblem, Sparse]:
    """The smaller problem, and the matrix that turns its θ into this one's, keeping m and R.

    It has one feature for each group of proportional columns, such as the words that only one text
    has. ℓ2 shares a group's weight out in proportion to the columns' lengths. ℓ1 gives it all to
    the longest, in equal parts if there are several, so that no word is favoured by its place.
    """
    X = cast(Sparse, problem.X)
    count = X.shape[1]
    lengths = np.sqrt(np.bincount(X.indices, X.data**2, minlength=count), dtype=float)
    group = _groups(X, lengths)
    if problem.is_regularised and problem.regulariser.has_kinks:
        longest = np.zeros(count)
        np.maximum.at(longest, group, lengths)
        share = (lengths >= (1 - 1e-12) * longest[group]).astype(float)
        total = np.bincount(group, share)[group]
    else:
        share, total = lengths, np.sqrt(np.bincount(group, lengths**2))[group]
    shares = np.append(share / np.where(total > 0, total, 1.0), 1.0)
    columns = np.append(group, group.max(initial=-1) + 1).astype(np.int32)
    spread = sparse.csr_array((shares, (np.arange(count + 1, dtype=np.int32), columns)))
    return replace(problem, X=cast(Floats, X @ spread[:-1, :-1])), spread


def _groups(X: Sparse, lengths: Floats) -> Indices:
    """Columns that point the same way agree on two random projections, and no others do."""
    directions = np.random.default_rng(0).random((X.shape[0], 2))
    marks = (X.T @ directions) / np.where(lengths > 0, lengths, 1.0)[:, None]
    return np.unique(marks.round(12) @ np.array([1, 1j]), return_inverse=True)[1]
