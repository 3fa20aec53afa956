"""Newton's method for the softmax, proximal for ℓ1, and the duality gap that its step proves."""

import math
from functools import cache, cached_property

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.joint.conjugate_gradients import InexactSteps
from marginviz.learn.solvers.joint.curvature import (
    Curvature,
    hessian,
    newton_solver,
    without_shifts,
)
from marginviz.learn.solvers.joint.lasso_step import hardest_pulled, lasso_step
from marginviz.learn.solvers.joint.program import Candidate, JointProgram, best_of
from marginviz.learn.solvers.newton_step import line_search

_LN2 = math.log(2)
_MOST_ITERATIONS = 300
#: The step after a relative decrement this small lands within rounding of the optimum.
_CONVERGED = 1e-10
#: A guess needs no smaller gap than this.
_ROUGH = 1e-3
#: Iterations that may pass without a fall in the objective that rounding could not explain.
_PATIENCE = 4
#: No step needs to be this many times longer than u.
_BOUNDLESS = 1e3
#: The fewest zeros that one step may free.
_FEWEST_FREED = 100


class _Expansion:
    """The objective at u, and the derivatives of its smooth part."""

    def __init__(self, program: JointProgram, u: Floats, values: Floats) -> None:
        self.program, self.u, self.values = program, u, values
        top = values.max(axis=0)
        odds = np.exp(values - top)
        # The sum without its largest term keeps the digits of a loss that is nearly 0.
        own = odds.take(program.own)
        odds.put(program.own, 0.0)
        rivals = odds.sum(axis=0)
        odds.put(program.own, own)
        losses = top + np.log1p(rivals + (own - 1))
        self.objective = float(program.costs @ losses) / _LN2 + program.penalty(u)
        #: The probabilities, on the scale of the objective.
        self.pulls = odds * (program.costs / _LN2 / (rivals + own))

    @cached_property
    def gradient(self) -> Floats:
        return self.program.force(self.pulls) + self.program.quadratic * self.u

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature(self.pulls)


def solve_softmax(
    program: JointProgram, guess: Floats | None = None, floor: float = 0.0, *, rough: bool = False
) -> Candidate:
    """The optimum, or if `rough` a guess at it. The search ends at an objective of `floor`."""
    here, inexact = _start(program, guess), InexactSteps(program)
    candidates: list[Candidate] = []
    idle = 0
    for _ in range(_MOST_ITERATIONS):
        checkpoint()
        if here.objective <= floor:
            candidates.clear()
            break
        step = _step(here, inexact)
        change = program.leads(step)
        of_lasso = float((program.lasso * _growth(here.u, step)).sum())
        fall = -float(np.vdot(here.gradient, step)) - of_lasso
        if not math.isfinite(fall) or (rough and fall <= _ROUGH * here.objective):
            break
        if fall <= _CONVERGED * here.objective:
            candidates.append(_certify(here, step, change))
            # A class that is all but cut off may have far to go, for little gain.
            if candidates[-1].within(CERTIFIED / 10) and np.abs(step).max() < 1e-3:
                return candidates[-1]
        before, here = here, _advance(here, step, change, of_lasso, fall)
        idle = 0 if here.objective < before.objective * (1 - 16 * EPSILON) else idle + 1
        if idle > _PATIENCE:
            break
    unproved = Candidate(here.u, here.objective, np.inf, here.pulls)
    return best_of(candidates[::-1] or [unproved])


def has_minimum_near(program: JointProgram, u: Floats) -> bool:
    """True proves that the unregularised softmax attains its infimum.

    Over a distance t its curvature falls by at most e^(Rt), if no point's scores move apart
    faster than R. So a slope g turns upwards in every direction whose curvature exceeds R·‖g‖.
    """
    here = _Expansion(program, u, program.values(u))
    free = without_shifts(program, here.curvature, np.ones(u.shape, dtype=bool))
    speed = math.sqrt(2 * np.einsum("ji,ji->i", program.rows, program.rows).max())
    slope = np.linalg.norm(here.gradient) + 1e-13 * program.costs.sum()
    # A sample has less curvature than the whole, and usually enough.
    for stride in sorted({max(1, len(program.costs) // (2 * u.size)), 1}, reverse=True):
        matrix = hessian(program.rows[:, ::stride], Curvature(here.pulls[:, ::stride]), free)
        try:
            np.linalg.cholesky(matrix - 2 * speed * slope * np.eye(len(matrix)))
        except np.linalg.LinAlgError:
            continue
        return bool(np.isfinite(slope))
    return False


def _start(program: JointProgram, guess: Floats | None) -> _Expansion:
    origin = _Expansion(program, np.zeros(program.shape), program.target)
    guessed = origin if guess is None else _Expansion(program, guess, program.values(guess))
    return guessed if guessed.objective < origin.objective else origin


def _step(here: _Expansion, inexact: InexactSteps) -> Floats:
    program, u, gradient = here.program, here.u, here.gradient
    if program.lasso.any():
        return _proximal_step(here)
    step = inexact.solve(u, here.objective, gradient, here.curvature)
    if step is None:
        diagonal, free = program.quadratic + np.zeros(u.shape), np.ones(u.shape, dtype=bool)
        step = newton_solver(program, here.curvature, diagonal, free)(-gradient)
        # On the straight part of the loss there is slope but no curvature to stop the step.
        if np.abs(step).max() > (longest := _BOUNDLESS * (1 + np.abs(u).max())):
            diagonal += np.abs(gradient).max() / longest
            step = newton_solver(program, here.curvature, diagonal, free)(-gradient)
    return step


def _proximal_step(here: _Expansion) -> Floats:
    """Only the weights in use, and the zeros that are pulled hardest, take part."""
    program, u = here.program, here.u
    free = (u != 0) | program.shiftable
    free |= hardest_pulled(here.gradient, program.lasso, ~free, max(_FEWEST_FREED, free.sum() // 2))
    free = without_shifts(program, here.curvature, free)
    step, lasso = np.zeros(u.shape), np.broadcast_to(program.lasso, u.shape)[free]
    matrix = hessian(program.rows, here.curvature, free)
    # Damping that fades with the residual bounds the step where the matrix is singular.
    residual = np.where(u != 0, here.gradient + program.lasso * np.sign(u), 0.0)
    loose = max(np.abs(residual).max(), (np.abs(here.gradient) - program.lasso).max())
    longest = _BOUNDLESS * program.stretch**2 * (1 + np.abs(u).max())
    matrix.flat[:: len(matrix) + 1] += loose / longest
    step[free] = lasso_step(matrix, here.gradient[free], lasso, u[free])
    return step


def _growth(u: Floats, step: Floats) -> Floats:
    """|u + step| − |u|. Where the sign is kept, that is known to more digits than either."""
    return np.where(u * (u + step) > 0, np.sign(u) * step, np.abs(u + step) - np.abs(u))


def _advance(
    here: _Expansion, step: Floats, change: Floats, of_lasso: float, fall: float
) -> _Expansion:
    program = here.program

    @cache
    def at(length: float) -> _Expansion:
        return _Expansion(program, here.u + length * step, here.values + length * change)

    def slope_at(length: float) -> float:
        there = at(length)
        of_ridge = np.vdot(program.quadratic * there.u, step)
        return float(np.vdot(there.pulls, change) + of_ridge) + of_lasso

    if not program.lasso.any():
        # Claiming a larger fall loosens the search, whose trials cost nearly as much as a step.
        return at(line_search(slope_at, 3 * fall, 64.0)) if fall > 0 else here
    # Only a whole step leaves true zeros.
    if at(1.0).objective <= here.objective * (1 + 4 * EPSILON) - fall / 100:
        return at(1.0)
    return at(line_search(slope_at, fall, 1.0)) if fall > 0 else here


def _certify(here: _Expansion, step: Floats, change: Floats) -> Candidate:
    """The better end of the step, with the gap to the probabilities that the step predicts.

    Those balance the forces on u, as dual variables must. The loss's part of the gap is their
    divergence from the present ones, which Σ (predicted − present)²/present bounds.
    """
    program = here.program
    ratio = np.maximum(1 + here.curvature.deviations(change), 0.0)
    ratio /= np.einsum("ki,ki->i", here.curvature.shares, ratio)
    alpha = here.pulls * ratio
    gap = float(np.vdot(here.pulls, (ratio - 1) ** 2))
    gap += program.penalty_gap(here.u, program.force(alpha), here.objective)
    u = here.u + step
    there = _Expansion(program, u, program.values(u))
    if not there.objective <= here.objective * (1 + 1e-13):
        there = here
    gap += max(there.objective - here.objective, 0.0)
    return Candidate(there.u, there.objective, gap, alpha)
