"""Minimising Σ cost·loss + λ·R, also where a few rows are up to 1e12 times larger than the rest.

No one set of coordinates suits such a problem. A far row on its right side is best ignored. One
on its wrong side is a wall, which a slight pull holds. Far rows that oppose each other pull as
hard as any, and fix the scale of the direction that they lie in.

So the far rows start at a discount, in coordinates that suit the rest. Those that fall short then
count for more, in the loss and in the choice of coordinates, round by round. No loss is negative,
so each round's minimum is a lower bound, and a line is certified by its true objective alone.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.solvers.dense.basis import ConditionedBasis, condition
from marginviz.learn.solvers.dense.newton import solve_newton
from marginviz.learn.solvers.dense.program import CERTIFIED, hinge_program
from marginviz.learn.solvers.dense.working_set import shortest_optimum, solve_program

#: How much more a far row that falls short counts in the next round.
_GROWTH = 1e3
_MOST_ROUNDS = 14
#: The search ends at this gap. Rounding w to floats may leave one of up to the second.
_AIM, _ROUNDED = 1e-10, 1e-6


@dataclass(frozen=True, eq=False)
class Minimum:
    """θ in the problem's units, its Σ cost·loss + λ·R, and a way to find its least m."""

    theta: Floats
    objective: float
    closest: Callable[[], float]
    certified: bool
    #: A way to find each point's pull in the dual point that the certificate rests on.
    dual_point: Callable[[], Floats]
    #: For the hinge, each point's dual variable, and whether other lines are as good.
    pull: Floats | None = None
    several: bool = False


def minimise(
    problem: BinaryProblem,
    guess: Floats | None = None,
    floor: float = 0.0,
    *,
    canonical: bool = True,
) -> Minimum:
    """For the hinge or a smooth loss. The search ends once the objective is down to `floor`."""
    if not problem.far:
        return _solve_in(condition(problem), problem, guess, floor, canonical)[0]
    search, least, best = FarRowContinuation(problem), 0.0, None
    round_floor = min(floor, CERTIFIED * problem.least_cost) / 1e4
    for basis in search.bases():
        found, u, bound = _solve_in(basis, problem, guess, round_floor, canonical)
        if best is None or bound > least:
            least, dual_point = max(least, bound), found.dual_point
        guess = basis.raw_weights(u)
        tidy, raw = (
            _judged(problem, found, search.clear_of_walls(theta, basis, u))
            for theta in (found.theta, guess)
        )
        # Of lines that are as good, a later round's is the more exact.
        for found in (raw, tidy):
            if best is None or not best.objective < found.objective * (1 - _AIM):
                best = found
        assert best
        if best.objective <= max(least * (1 + _AIM), floor):
            break
        if not search.stress(basis, u, _harmless_margin(problem)):
            search.stress(basis, u, 1.0, doubtful=True)
    assert best
    # A line well below a bound disproves it, and so does one that is a little below and was still
    # falling. The optimum then needs more digits than there are.
    below, noise = _ROUNDED if best.certified else CERTIFIED, _noise(problem)
    excess = best.objective - least
    certified = -least * below - noise <= excess <= least * _ROUNDED + noise
    return replace(best, certified=certified, dual_point=dual_point)


def _solve_in(
    basis: ConditionedBasis,
    problem: BinaryProblem,
    guess: Floats | None,
    floor: float,
    canonical: bool,
) -> tuple[Minimum, Floats, float]:
    """The minimum at this basis's costs, its coordinates, and a lower bound on its objective."""
    start = None if guess is None else basis.coordinates(guess)
    if isinstance(problem.loss, SmoothLoss):
        u, objective, gap = solve_newton(basis, problem.loss, problem.lam, start, floor=floor)
        pull, several = None, False
    else:
        program = hinge_program(basis, problem.lam)
        found, several = solve_program(program, start, floor=floor), False
        if canonical and found.objective > floor:
            found, several = shortest_optimum(program, found)
        u, objective, gap = found.u, found.objective, found.gap
        pull = found.alpha[: len(problem.y)]
        if basis.lengths is not None:
            pull = pull / basis.lengths
    certified = gap <= CERTIFIED * objective + _noise(problem) and math.isfinite(objective)

    def closest() -> float:
        return float((u @ basis.rows).min())

    def dual_point() -> Floats:
        if pull is not None:
            return pull
        return -problem.loss.slope(u @ basis.rows) * (1.0 if basis.costs is None else basis.costs)

    minimum = Minimum(basis.weights(u), objective, closest, certified, dual_point, pull, several)
    return minimum, u, objective - gap if certified else 0.0


def _judged(problem: BinaryProblem, found: Minimum, theta: Floats) -> Minimum:
    """This θ, with its true objective."""
    m = _exact_margins(problem, theta)
    objective = problem.total_loss(m) + problem.lam * float(problem.penalty(theta))
    objective = float(np.nan_to_num(objective, nan=np.inf, posinf=np.inf))
    return replace(found, theta=theta, objective=objective, closest=m.min)


def _harmless_margin(problem: BinaryProblem) -> float:
    """From this m on, a row's loss is nothing. A stiffer squared hinge would lose its 1 − m."""
    if problem.loss.has_support_vectors:
        return 1 - 3e-8
    return 80.0 if problem.loss.falls_for_ever else math.inf


def _noise(problem: BinaryProblem) -> float:
    """What rounding leaves of a squared loss that should be zero."""
    return len(problem.y) * problem.mean_cost * (64 * EPSILON) ** 2


class FarRowContinuation:
    """The emphasis of each far row: the factor by which it is shrunk to choose the coordinates."""

    def __init__(self, problem: BinaryProblem) -> None:
        self._problem, self._far = problem, problem.far.rows
        self._least = self._emphasis = 1 / problem.far.distances
        self._changed = True

    def bases(self) -> Iterator[ConditionedBasis]:
        """A basis for each round, for as long as `stress` finds something to change."""
        problem, far = self._problem, self._far
        for _ in range(_MOST_ROUNDS):
            if not self._changed:
                return
            self._changed = False
            basis = condition(problem, self._emphasis)
            if not len(far):
                yield basis
                return
            lengths, discounts = np.ones((2, len(problem.y)))
            lengths[far] = np.maximum(np.abs(basis.rows[:, far]).max(axis=0), 1.0)
            # A smooth loss stiffens with the square of a row's length.
            power = 2 if isinstance(problem.loss, SmoothLoss) else 1
            discounts[far] = np.minimum((_GROWTH / lengths[far]) ** power, 1.0)
            yield replace(basis, costs=problem.charged(discounts), lengths=lengths)

    def stress(
        self, basis: ConditionedBasis, u: Floats, target: float, *, doubtful: bool = False
    ) -> bool:
        """Emphasise the far rows whose m is below the target, or with `doubtful`, may be.

        Returns whether that changes anything.
        """
        if basis.lengths is None:
            return False
        m, rounding = self._margins(basis, u)
        lengths = basis.lengths[self._far]
        short = (m < target + (rounding if doubtful else -rounding)) & (lengths > 10)
        # A row that has been let go would squeeze the others into its last digits.
        idle = ~short & (self._emphasis * m > _GROWTH) & (self._emphasis > self._least)
        raised = np.maximum(self._emphasis, np.minimum(_GROWTH / lengths, 1.0))
        self._emphasis = np.where(short, raised, np.where(idle, self._least, self._emphasis))
        self._changed = bool(short.any() or idle.any())
        return self._changed

    def clear_of_walls(self, theta: Floats, basis: ConditionedBasis, u: Floats) -> Floats:
        """Put the far rows that act as walls just beyond m = 1, where rounding costs nothing."""
        problem, (m, rounding) = self._problem, self._margins(basis, u)
        assert basis.lengths is not None
        long = basis.lengths[self._far] > _GROWTH
        walls = self._far[(m <= 1 + rounding) & (long | (m >= 1 - 1e-9))]
        if not (problem.loss.has_support_vectors and len(walls)):
            return theta
        rows = problem.signed_rows[:, walls]
        movable = (theta != 0) if theta[:-1].any() else np.ones(len(theta), dtype=bool)
        unit = movable / np.append(np.where(basis.reach > 0, basis.reach, np.inf), 1.0)
        scaled = rows.T * unit
        sizes = np.abs(scaled).max(axis=1) + 1e-300
        for _ in range(2):
            missing = 1 + 3 * EPSILON * (np.abs(theta) @ np.abs(rows)) - theta @ rows
            change = np.linalg.lstsq(scaled / sizes[:, None], missing / sizes, rcond=1e-9)[0]
            theta = theta + unit * change
        return theta

    def _margins(self, basis: ConditionedBasis, u: Floats) -> tuple[Floats, Floats]:
        """The far rows' m as the solver sees it, and how far off that may be."""
        assert basis.lengths is not None
        rounding = 32 * EPSILON * (1 + np.abs(u).max()) * basis.lengths[self._far]
        return u @ basis.rows[:, self._far], rounding


def _exact_margins(problem: BinaryProblem, theta: Floats) -> Floats:
    """m, without the cancellation in a far row's w·x wherever that could reach its loss."""
    m, far = problem.settled_margins(theta), problem.far.rows
    rows = problem.signed_rows[:, far]
    m[far], rounding = theta @ rows, EPSILON * (np.abs(theta) @ np.abs(rows))
    doubtful: Mask = (rounding > 1e-12) & (np.abs(m[far]) < 1e10 * rounding)
    if np.isfinite(theta).all():
        weights = [Fraction(k) for k in theta]
        m[far[doubtful]] = [
            float(sum(k * Fraction(x) for k, x in zip(weights, row, strict=True)))
            for row in rows.T[doubtful]
        ]
    return m
