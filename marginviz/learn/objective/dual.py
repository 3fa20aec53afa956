"""The dual of the hinge loss with ℓ₂, on the scale of the primal objective:

    maximise κ·(Σα − ½‖w‖²), where w = Σαyx, subject to 0 ≤ α ≤ ceiling and Σαy = 0

κ is the curvature of the primal's penalty term. A penalised bias is one more weight, b = Σαy, and
then the last constraint goes.
"""

from enum import IntEnum

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.objective.problem import BinaryProblem, Problem

#: The exact solvers leave an α that belongs on a bound within this share of it.
_ON_BOUND = 1e-7


class Case(IntEnum):
    """Where α stands in its box, and so what the KKT conditions ask of the point's m."""

    ZERO = 0  # m ≥ 1
    FREE = 1  # m = 1
    BOUND = 2  # m ≤ 1


def curvature(problem: Problem) -> float:
    """κ: the penalty term is ½κ‖w‖²."""
    return problem.penalty_weight * float(problem.regulariser.gradient(np.ones(1))[0])


def ceiling(problem: Problem) -> float:
    """The most that α can be, for a row of cost 1. A hard margin sets no limit."""
    return problem.loss_weight / curvature(problem)


def ceilings(problem: Problem) -> Floats:
    """The same for each row."""
    return problem.charged(np.full(problem.X.shape[0], ceiling(problem)))


def dual_value(problem: Problem, alpha: Floats) -> float:
    """Of a joint problem, α has a column for each rival class."""
    if isinstance(problem, JointProblem):
        signed = -alpha
        signed[np.arange(len(alpha)), problem.labels] = alpha.sum(axis=1)
    else:
        assert isinstance(problem, BinaryProblem)
        signed = alpha * problem.y
    with np.errstate(all="ignore"):
        squares = problem.squared_length(problem.combined(signed))
        if problem.penalised_bias:
            squares += np.sum(signed.sum(axis=0) ** 2)
        return curvature(problem) * float(alpha.sum() - squares / 2)


def primal_value(problem: Problem, theta: Floats) -> float:
    """A value that the optimum cannot exceed.

    For a hard margin it is that of θ scaled to clear the margin, or ∞ unless θ parts the classes.
    """
    m = problem.settled_margins(theta)
    if not problem.is_hard:
        return problem.objective(theta, m)
    return problem.objective(theta / m.min(), m) if m.min() > 0 else np.inf


def cases_of(problem: Problem, alpha: Floats) -> Indices:
    """Each row's `Case`."""
    cases = np.where(alpha <= _ON_BOUND * alpha.max(), Case.ZERO, Case.FREE)
    is_bound = alpha >= (1 - _ON_BOUND) * ceilings(problem)
    return np.where(is_bound, Case.BOUND, cases)


def breaches(cases: Indices, m: Floats) -> Mask:
    """The rows whose m is not what their case asks for."""
    too_low, too_high = m < 1 - _ON_BOUND, m > 1 + _ON_BOUND
    return np.asarray((too_low & (cases != Case.BOUND)) | (too_high & (cases != Case.ZERO)))


def made_feasible(problem: BinaryProblem, alpha: Floats) -> Floats:
    """Cut down to the box, and then on the heavier side until Σαy = 0."""
    alpha = np.minimum(alpha, ceilings(problem))
    surplus = float(alpha @ problem.y)
    if abs(surplus) > 1e-13 * alpha.sum():
        # The smallest give way first, so that those at their ceilings can stay there.
        heavier = np.flatnonzero(problem.y * surplus > 0)
        heavier = heavier[np.argsort(-alpha[heavier], kind="stable")]
        allowed = alpha[problem.y * surplus < 0].sum() - (alpha[heavier].cumsum() - alpha[heavier])
        alpha[heavier] = np.clip(allowed, 0.0, alpha[heavier])
    if dual_value(problem, alpha) < 0:  # That is worse than α = 0, so take its best multiple.
        alpha *= alpha.sum() / problem.squared_length(problem.combined(alpha * problem.y))
    return alpha
