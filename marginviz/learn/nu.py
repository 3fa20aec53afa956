"""The ν-SVM, as the soft SVM with the λ at which the points pull with a share ν of their costs.

    Σ pull = ν·Σ cost,    where 0 ≤ pull ≤ cost is the hinge's dual variable

Σ pull is continuous, piecewise linear and rising in λ. As λ → 0 it falls to the least total hinge
loss, and at or below that the reduced hulls meet. The exact solver certifies the fit at that λ.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.solvers.exact import solve_exact
from marginviz.learn.solvers.solution import Solution, Status
from marginviz.learn.weights import class_weights

#: Relative differences in ν below this are rounding.
_ROUNDING = 1e-11
#: A ν that is within this share of the least counts as not above it.
_TOUCHING = 1e-9
_MOST_WIDENINGS = 12


class Equivalent(NamedTuple):
    """λ is 0 where the reduced hulls meet, as they then do up to ν = `least`."""

    lam: float
    least: float | None = None


def largest_nu(model: ModelSpec, training: Dataset) -> float:
    """2·min(n₊, n₋)/n by cost, in the least balanced of the problems. Every class needs a row."""
    totals = training.class_totals * class_weights(model.class_weight, training)
    sides = [totals]
    if not training.is_binary:
        classes = np.arange(len(totals), dtype=np.uint8)
        signs = (split.signs(classes) for split in model.scheme_type(len(totals)).splits)
        sides = [np.array([totals[y < 0].sum(), totals[y > 0].sum()]) for y in signs]
    return min(float(2 * each.min() / each.sum()) for each in sides)


def rounded_down(nu: float, digits: int = 4) -> float:
    """A bound as it is shown, which must itself be allowed."""
    places = digits - 1 - math.floor(math.log10(nu))
    return round(math.floor(nu * (1 + _ROUNDING / 10) * 10.0**places) / 10.0**places, places)


def check_nu(model: ModelSpec, training: Dataset) -> None:
    if model.strength > (largest := largest_nu(model, training)) * (1 + _ROUNDING):
        where = "" if training.is_binary else " in the least balanced problem"
        raise InputError(
            f"ν = {model.strength:.10g} is too large for these classes. It can be at most "
            f"2·min(n₊, n₋)/n{where}, which is {rounded_down(largest):g}. "
            "Lower ν, or give the smaller class more weight."
        )


def total_cost(problem: BinaryProblem) -> float:
    return problem.mean_cost * len(problem.y)


def nu_of(problem: BinaryProblem, solution: Solution) -> float:
    """The ν of a soft SVM's optimum."""
    if solution.pull is not None:
        return float(solution.pull.sum()) / total_cost(problem)
    # The primal and dual values are equal there: loss + λR = Σ pull − λR.
    loss = problem.total_loss(problem.margins(solution.theta))
    return (loss + 2 * problem.lam * float(problem.penalty(solution.theta))) / total_cost(problem)


def attains(problem: BinaryProblem, solution: Solution, nu: float) -> bool:
    return math.isclose(nu_of(problem, solution), nu, rel_tol=1e3 * problem.margin_tolerance)


def least_nu(problem: BinaryProblem) -> float | None:
    """The ν above which the reduced hulls are apart, if it can be proved."""
    plain = replace(problem, regulariser=NONE, loss_weight=1.0)
    found = solve_exact(plain)
    loss = plain.total_loss(plain.settled_margins(found.theta))
    return loss / total_cost(problem) if found.status is Status.OPTIMAL else None


def equivalent_of(problem: BinaryProblem, nu: float) -> Equivalent:
    """For a hinge problem with ℓ2 and a free bias, whose own weights are ignored."""
    return _Search(replace(problem, loss_weight=1.0), nu).run()


class _Search:
    def __init__(self, problem: BinaryProblem, nu: float) -> None:
        self._problem, self._nu = problem, nu
        self._tried: dict[float, tuple[float, Floats]] = {}
        #: Whether the reduced hulls are known to be apart, as by a line with a mean loss below ν.
        self._apart = False

    def run(self) -> Equivalent:
        from scipy.optimize import brentq  # The import would slow every launch.

        lam = other = self._first_guess()
        side = np.sign(self._excess(lam))
        for widening in range(1, _MOST_WIDENINGS):
            if side * self._excess(lam) <= 0:
                break
            if side > 0 and widening == 3 and (meeting := self._meeting()):
                return meeting
            lam, other = lam * 4.0 ** (-side * widening), lam
        if self._excess(lam) * self._excess(other) < 0:
            lam = brentq(self._excess, lam, other, xtol=1e-300, rtol=1e-14, disp=False)
            self._excess(lam)
        return self._meeting() or Equivalent(float(lam) * self._central_margin(self._tried[lam][1]))

    def _first_guess(self) -> float:
        """Σ pull is about 2λ‖w‖², and the margin a fraction of the points' spread."""
        problem = self._problem
        if problem.is_sparse:
            spread = float(problem.point_sizes.mean()) / 100
        else:
            spread = float(problem.far.without(problem.X).var(axis=0).sum())
        return self._nu**2 * total_cost(problem) * (spread or 1.0) / 2

    def _excess(self, lam: float) -> float:
        """Of this λ's ν over the one that is sought, as a share of it."""
        if lam not in self._tried:
            checkpoint()
            problem = replace(self._problem, penalty_weight=lam)
            nearest = min(self._tried, key=lambda each: abs(math.log(each / lam)), default=None)
            found = solve_exact(problem, None if nearest is None else self._tried[nearest][1])
            loss = problem.total_loss(problem.margins(found.theta)) / total_cost(problem)
            self._apart |= loss < self._nu * (1 - _TOUCHING)
            excess = nu_of(problem, found) / self._nu - 1
            self._tried[lam] = excess * (abs(excess) > problem.margin_tolerance), found.theta
        return self._tried[lam][0]

    def _meeting(self) -> Equivalent | None:
        least = None if self._apart else least_nu(self._problem)
        self._apart = least is None or least < self._nu * (1 - _TOUCHING)
        return None if self._apart else Equivalent(0.0, least)

    def _central_margin(self, theta: Floats) -> float:
        """What to divide θ by, and so to multiply λ by, for the margin lines that LIBSVM takes.

        A class with no point on its margin line leaves that line a range, and a range of λ then
        has this ν. The line goes midway.
        """
        problem, middles = self._problem, []
        m = problem.margins(np.append(theta[:-1], 0.0))
        costs, half = problem.charged(np.ones(len(m))), self._nu * total_cost(problem) / 2
        for own in (problem.y < 0, problem.y > 0):
            order = np.argsort(m[own])
            reached = costs[own][order].cumsum() / half
            ends = reached.searchsorted([1 - _ROUNDING, 1 + _ROUNDING])
            middles.append(m[own][order].take(ends, mode="clip").mean())
        margin = float(np.mean(middles))
        return margin if margin > 0 else 1.0
