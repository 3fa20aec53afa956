"""The line whose errors cost least, by an angular sweep about each point: O(n² log n).

Any line can be slid until it touches one point, without another changing side. So it is enough
to turn a line about each point, and to count between the angles at which it meets others.
Points that coincide are merged, and collinear points share one such angle.
"""

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.solvers.dense.solve import solve_dense
from marginviz.learn.solvers.solution import Remark, Solution, Status, uncertified

MOST_POINTS = 2000
#: How many equally good ways to split the points are compared for their margin.
_FINALISTS = 6
_BLOCK_ENTRIES = 60_000


def solve_fewest_errors(problem: BinaryProblem) -> Solution:
    """Of the best lines, the one midway between the points that it gets right."""
    count, features = problem.X.shape
    if problem.is_sparse:
        raise InputError(
            "The 0-1 loss cannot be minimised for a sparse X. Use a convex loss, such as the hinge."
        )
    if features > 2:
        raise InputError(
            f"The 0-1 loss can be minimised for at most two features, not {features}. "
            "Choose two, or use the hinge loss."
        )
    if count > MOST_POINTS:
        raise InputError(
            f"The 0-1 loss can be minimised for at most {MOST_POINTS:,} points, and there are "
            f"{count:,}. Use fewer points, or the hinge loss."
        )
    places, place_of, noise = _distinct_places(problem)
    splits = _best_splits(problem, places, place_of, noise)
    lines = [_centred_line(problem, right) for right in splits]
    least = min(_cost(problem, ~right) for right in splits)
    bar = least * (1 + count * EPSILON)
    best = [theta for theta in lines if _cost(problem, problem.margins(theta) <= 0) <= bar]
    if not best:
        return uncertified(lines[0])
    widest = min(best, key=lambda theta: float(f"{np.linalg.norm(theta[:-1]) or np.inf:.9g}"))
    if least and _in_line(places[place_of[problem.far.rows]]):
        # The far rows can only add to the others' errors.
        near = problem.only(np.delete(np.arange(count), problem.far.rows))
        right = _best_splits(near, *_distinct_places(near))[0]
        if least > _cost(near, ~right) * (1 + count * EPSILON):
            return uncertified(widest)
    return Solution(widest, Status.OPTIMAL, remark=Remark.FEWEST_ERRORS)


def _cost(problem: BinaryProblem, wrong: Mask) -> float:
    return float(problem.charged(wrong.astype(float)).sum())


def _in_line(far: Floats) -> bool:
    """Whether two far points lie in so nearly one direction that a way between could be missed."""
    angles = np.sort(np.arctan2(*np.unique(far, axis=0).T) % np.pi)
    return bool((np.diff(angles, append=angles[:1] + np.pi) < 1e-7).any())


def _distinct_places(problem: BinaryProblem) -> tuple[Floats, Indices, float]:
    """The distinct points, with their bulk in a unit square; each row's place; and its rounding."""
    plane = np.pad(problem.X, ((0, 0), (0, 2 - problem.X.shape[1])))
    bulk = problem.far.without(plane)
    extent = np.where(np.ptp(bulk, axis=0) > 0, np.ptp(bulk, axis=0), np.ptp(plane, axis=0))
    unit = np.where(extent > 0, extent, np.inf)
    places, place_of = np.unique((plane - bulk.min(axis=0)) / unit, axis=0, return_inverse=True)
    noise = 8 * EPSILON * float((np.abs(bulk).max(axis=0) / unit).max())
    return places, place_of.ravel(), noise


def _best_splits(
    problem: BinaryProblem, places: Floats, place_of: Indices, noise: float
) -> list[Mask]:
    """The rows that each of a few best lines gets right, those with most room to turn first."""
    balance = np.asarray(np.bincount(place_of, problem.charged(problem.y)), dtype=float)
    if len(places) == 1:
        return [(balance[0] > 0) == (problem.y > 0)]
    # Gains that differ only by the rounding in their sums are equal.
    tie = len(places) * EPSILON * float(np.abs(balance).sum())
    best = -np.inf
    found: list[Floats] = []
    block = max(1, _BLOCK_ENTRIES // len(places))
    for first in range(0, len(places), block):
        checkpoint()
        pivots = np.arange(first, min(first + block, len(places)))
        gain, lines = _sweep(places, balance, pivots, noise, tie)
        if gain > best + tie:
            best, found = gain, []
        if gain >= best - tie:
            found.append(lines)
    splits: dict[bytes, Mask] = {}
    lines = np.concatenate(found)
    for _, pivot, angle in lines[np.argsort(-lines[:, 0], kind="stable")[: 50 * _FINALISTS]]:
        side = (places - places[int(pivot)]) @ [-np.sin(angle), np.cos(angle)] > 0
        side[int(pivot)] = balance[int(pivot)] > 0
        splits.setdefault(side.tobytes(), side)
    return [side[place_of] == (problem.y > 0) for side in list(splits.values())[:_FINALISTS]]


def _sweep(
    places: Floats, balance: Floats, pivots: Indices, noise: float, tie: float
) -> tuple[float, Floats]:
    """The most gain about these pivots, and rows of (room to turn, pivot, angle) that reach it.

    The gain is the cost saved over calling every point negative. The positive side is to the left
    of a line that points along the angle.
    """
    others = np.arange(len(places) - 1)
    others = others + (others >= pivots[:, None])
    dx, dy = (places[:, axis][others] - places[pivots, axis][:, None] for axis in (0, 1))
    angle = np.arctan2(dy, dx)
    above = (angle >= 0) & (angle < np.pi)
    angle = np.where(above, angle, angle - np.copysign(np.pi, angle))
    order = np.argsort(angle, axis=1)
    angle = np.take_along_axis(angle, order, axis=1)
    weight = balance[others]
    leaving = np.take_along_axis(np.where(above, weight, -weight), order, axis=1)
    left = (weight * above).sum(axis=1, keepdims=True) - leaving.cumsum(axis=1)
    right = weight.sum(axis=1, keepdims=True) - left
    room = np.diff(angle, axis=1, append=angle[:, :1] + np.pi)
    # Points that are collinear as decimals are not quite so in binary.
    blur = np.take_along_axis(noise / (np.abs(dx) + np.abs(dy)), order, axis=1)
    open_ = room > 1e-10 + np.minimum(blur + np.roll(blur, -1, axis=1), 1e-3)
    gain = np.where(open_, np.maximum(left, right), -np.inf)
    gain += np.maximum(balance[pivots], 0)[:, None]
    at = np.nonzero(gain >= gain.max() - tie)
    middle = angle[at] + room[at] / 2 + np.pi * (right[at] > left[at])
    return float(gain.max()), np.column_stack([room[at], pivots[at[0]], middle])


def _centred_line(problem: BinaryProblem, right: Mask) -> Floats:
    kept = problem.only(np.flatnonzero(right))
    if not np.ptp(kept.y):
        return np.append(np.zeros(kept.X.shape[1]), kept.y[0])
    return solve_dense(kept.widest_margin()).theta
