"""The objective over a grid of two weights, in the scaled problem's units."""

from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.objective.problem import BinaryProblem

#: A larger set is stood in for by this many of its points.
MOST_POINTS = 500
_HALVINGS = 22
_BLOCK_ENTRIES = 30_000


@dataclass(frozen=True)
class Section:
    """The two weights that vary, and a value for every weight, at which the others are held."""

    axes: tuple[int, int] = (0, 1)
    held: tuple[float, ...] = (0.0, 0.0)

    @classmethod
    def through(cls, w: Floats, axes: tuple[int, int]) -> "Section":
        """Equal for any two w that differ only along the axes."""
        return cls(axes, tuple(0.0 if k in axes else each for k, each in enumerate(w.tolist())))


_WHOLE = Section()


@dataclass(frozen=True, eq=False)
class Landscape:
    """Each grid has a row for every w₂ and a column for every w₁."""

    w1: Floats
    w2: Floats
    loss: Floats
    objective: Floats


def survey(
    problem: BinaryProblem, w1: Floats, w2: Floats, b: float | None, section: Section = _WHOLE
) -> Landscape:
    """With b held at a value, or if that is None, at its best for each w."""
    problem = _sampled(problem)
    held = np.array(section.held)
    X, offsets = problem.X[:, list(section.axes)], problem.X @ held
    held_penalty = problem.regulariser.value(held)
    weights = np.stack(np.meshgrid(w1, w2), axis=-1).reshape(-1, 2)
    loss, objective = np.empty((2, len(weights)))
    block = max(1, _BLOCK_ENTRIES // len(problem.y))
    for first in range(0, len(weights), block):
        checkpoint()
        part = slice(first, first + block)
        w = weights[part]
        scores = w @ X.T + offsets
        bias = best_bias(problem, scores) if b is None else np.full(len(w), b)
        m = problem.y * (scores + bias[:, None])
        with np.errstate(over="ignore"):
            loss[part] = problem.charged(problem.loss.value(m)).sum(axis=1)
        penalty = problem.penalty(np.column_stack([w, bias])) + held_penalty
        penalty = problem.penalty_weight * penalty
        if problem.is_hard:
            objective[part] = np.where(m.min(axis=1) >= 1 - 1e-9, penalty, np.inf)
        else:
            loss[part] = problem.loss_weight * np.minimum(loss[part], 1e200)
            objective[part] = loss[part] + penalty
    return Landscape(w1, w2, *(grid.reshape(len(w2), len(w1)) for grid in (loss, objective)))


def best_bias(problem: BinaryProblem, scores: Floats) -> Floats:
    """For each row of the points' w·x, the b with the least objective."""
    y, signed_costs = problem.y, problem.charged(problem.y)
    if problem.loss.scale_free:
        return _fewest_errors(scores, signed_costs)
    if problem.is_hard:
        low, high = 1 - scores[:, y > 0].min(axis=1), -1 - scores[:, y < 0].max(axis=1)
        nearest_zero = np.where(low < high, np.clip(0.0, low, high), (low + high) / 2)
        return np.asarray(nearest_zero if problem.penalised_bias else (low + high) / 2)
    # The slope in b rises with b, and changes sign within this bracket.
    reach = 2 + np.log(len(y) * problem.mean_cost / problem.least_cost)
    low, high = -scores.max(axis=1) - reach, -scores.min(axis=1) + reach
    if problem.penalised_bias:
        low, high = np.minimum(low, 0), np.maximum(high, 0)
    signed = scores * y
    for _ in range(_HALVINGS):
        b = (low + high) / 2
        slope = problem.loss.slope(np.maximum(signed + b[:, None] * y, -600)) @ signed_costs
        slope *= problem.loss_weight
        if problem.penalised_bias:
            slope += problem.penalty_weight * problem.regulariser.gradient(b)
        low, high = np.where(slope < 0, b, low), np.where(slope < 0, high, b)
    return np.asarray((low + high) / 2)


def _fewest_errors(scores: Floats, signed_costs: Floats) -> Floats:
    """Try a threshold in every gap between the sorted scores."""
    order = np.argsort(scores, axis=1)
    ranked = np.take_along_axis(scores, order, axis=1)
    edges = np.column_stack([ranked[:, 0] - 2, ranked, ranked[:, -1] + 2])
    errors = np.pad(signed_costs[order].cumsum(axis=1), ((0, 0), (1, 0)))
    errors[np.diff(edges, axis=1) <= 0] = np.inf
    best, each = errors.argmin(axis=1), np.arange(len(scores))
    return np.asarray(-(edges[each, best] + edges[each, best + 1]) / 2)


def _sampled(problem: BinaryProblem) -> BinaryProblem:
    count = len(problem.y)
    if count <= MOST_POINTS:
        return problem
    # Evenly through the costs of the rows sorted by class, so that both classes keep their share.
    order = np.argsort(problem.y, kind="stable")
    costs = np.ones(count) if problem.costs is None or problem.is_hard else problem.costs[order]
    starts = np.append(0.0, costs[:-1].cumsum())
    kept = order[starts.searchsorted(np.linspace(0, starts[-1], MOST_POINTS), side="right") - 1]
    weight = problem.loss_weight * float(costs.sum()) / MOST_POINTS
    return replace(problem.only(kept), costs=None, loss_weight=weight)
