"""A primal-dual interior-point method with Mehrotra's corrector, for the joint hinge.

A point's loss is its cost times the largest of several values, one for each class. So is a term
of the ℓ1 norm, whose values are u and −u. Each value has a slack below the largest, and a dual
variable α. At the optimum, a term's α sum to its cost, α·slack = 0, and the forces on u cancel.
Eliminating everything that has one entry per value leaves a system of u's size.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.joint.curvature import Curvature, Solver, newton_solver
from marginviz.learn.solvers.joint.finish import FINISHED, certify, finish
from marginviz.learn.solvers.joint.program import Candidate, JointProgram, best_of

_MOST_ITERATIONS = 200
#: Relative gaps. From the first, ties that last for two steps are tried, and from the second any.
_SETTLING, _SETTLED = 1e-4, 1e-9
#: Past this, rounding error outweighs what another iteration gains.
_EXHAUSTED = 1e-17
_BOTH_WAYS = np.array([[1.0], [-1.0]])


def solve_interior(
    program: JointProgram, free: Mask, guess: Floats | None = None, *, floor: float = 0.0
) -> Candidate:
    """The optimum over the `free` entries of u, finished exactly where its ties can be told.

    The search ends early once the objective is down to `floor`.
    """
    path, candidates, ties = _CentralPath(program, free, guess), [], np.empty(0, dtype=bool)
    for barrier in path.follow():
        objective, alpha = path.objective(), path.points.alpha
        if objective <= floor:
            return certify(program, free, path.u, alpha)
        earlier, ties = ties, path.points.ties()
        if barrier > (_SETTLING if np.array_equal(earlier, ties) else _SETTLED) * objective:
            continue
        zeros = path.zeros()
        for found in finish(program, free, path.u, alpha, ties, zeros):
            if found.within(FINISHED):
                return found
            candidates.append(found)
        candidates.append(certify(program, free, np.where(zeros, 0.0, path.u), alpha))
        if candidates[-1].within(FINISHED) or barrier < _EXHAUSTED * objective:
            break
    return best_of(candidates[::-1] or [certify(program, free, path.u, path.points.alpha)])


def has_recession(program: JointProgram) -> bool:
    """Whether some u gives no rival a lead, and leaves some behind.

    With targets of 0 and no penalty, those are the hinge's optima other than u = 0. The central
    path ends in the midst of the optima, so it ends at one of them if there is any.
    """
    rows = program.rows / np.abs(program.rows).max(axis=0)  # A far point then counts as any other.
    level = replace(program, rows=rows, costs=np.ones(rows.shape[1]), target=0 * program.target)
    path = _CentralPath(level, np.ones(program.shape, dtype=bool), None)
    for barrier in path.follow():
        if path.values.max() < -1e-11 * path.values.min():
            return True
        if barrier < _EXHAUSTED:
            break
    return False


class _Maxima:
    """Terms cost·max(values), one in each column, with their α and slacks."""

    def __init__(self, values: Floats, slack: Floats, costs: Floats, product: float) -> None:
        """Each α·slack starts near the given product. The slack need not fit the values yet."""
        self.slack = slack + product * len(values) / costs
        self.alpha = costs / self.slack / (1 / self.slack).sum(axis=0)
        # The misfit is carried along: if worked out afresh, large weights would magnify rounding.
        self._misfit = values + slack - (values + slack).max(axis=0)
        self.linearise()

    def linearise(self) -> None:
        self.curvature = Curvature(self.alpha / self.slack)
        self.products = self.alpha * self.slack

    def aim_for(self, aim: Floats | float) -> None:
        """Plan a step that takes each product to this multiple of itself."""
        self._aim = aim
        self._drift = self.curvature.deviations(self._misfit + (aim - 1) * self.slack)

    def pulls(self) -> Floats:
        """The α that the step leads to, as planned so far."""
        return np.asarray(self.alpha + self.curvature.weights * self._drift)

    def respond(self, change: Floats) -> float:
        """Add a change of the values to the step. Gives the most that an α or slack falls by."""
        self._drift += self.curvature.deviations(change)
        self.alpha_change = self._drift / self.slack
        self.slack_change = self._aim - 1 - self.alpha_change
        return float(-min(self.alpha_change.min(), self.slack_change.min()))

    def move(self, length: float) -> None:
        self._misfit = self._misfit * (1 - length)
        self.alpha = self.alpha * (1 + length * self.alpha_change)
        self.slack = self.slack * (1 + length * self.slack_change)
        self.linearise()

    def ties(self) -> Mask:
        """The values that will be largest. Of α and slack, the faster to shrink will end at 0."""
        return self.alpha_change > self.slack_change


class _CentralPath:
    """u and the terms, on their way to the optimum with every α·slack about equal."""

    def __init__(self, program: JointProgram, free: Mask, guess: Floats | None) -> None:
        self.program, self.free = program, free
        self.u = np.zeros(program.shape) if guess is None else guess * free
        self._charged = free & ~program.shiftable
        self.values = values = program.values(self.u)
        # With no guess, no class is presumed to lead.
        slack = 0 * values if guess is None else values.max(axis=0) - values
        distance = 1.0 if guess is None else max(1e-3, float(np.median(leeway(values))))
        self._first_product = product = distance * float(program.costs.mean()) / len(values)
        self.points = _Maxima(values, slack, program.costs, product)
        self._terms = [self.points]
        if self._charged.any():
            charges = np.broadcast_to(program.lasso, free.shape)[self._charged]
            both = _BOTH_WAYS * self.u[self._charged]
            self._terms.append(_Maxima(both, both.max(axis=0) - both, charges, product))

    def follow(self) -> Iterator[float]:
        """Take steps, and give Σ α·slack after each."""
        barrier, cautious = self._barrier(), False
        for iteration in range(_MOST_ITERATIONS):
            checkpoint()
            if not self._advance(barrier, cautious):
                return
            previous, barrier = barrier, self._barrier()
            # Mehrotra's long steps can cycle. Once the barrier has risen, shorter ones are taken.
            cautious = cautious or (barrier > previous and iteration > 6)
            yield barrier

    def objective(self) -> float:
        losses = self.values.max(axis=0)
        return float(self.program.costs @ losses) + self.program.penalty(self.u)

    def zeros(self) -> Mask:
        """The entries of u that are held at 0, or are heading there."""
        zeros = ~self.free
        for norm in self._terms[1:]:
            zeros[self._charged] = norm.ties().all(axis=0)
        return zeros

    def _barrier(self) -> float:
        return sum(float(each.products.sum()) for each in self._terms)

    def _advance(self, barrier: float, cautious: bool) -> bool:
        """One predictor-corrector step. False if the numbers have broken down."""
        program, terms = self.program, self._terms
        diagonal = program.quadratic + np.zeros(program.shape)
        for norm in terms[1:]:
            diagonal[self._charged] += 4 * norm.curvature.diagonal[0]
        solve = newton_solver(program, self.points.curvature, diagonal, self.free)

        for each in terms:
            each.aim_for(0.0)
        length = 1 / max(1.0, self._plan(solve, 1)[1])
        crosses = [each.alpha_change * each.slack_change for each in terms]
        second = sum(map(np.vdot, crosses, (each.products for each in terms)))
        predicted = 1 - length + length**2 * second / barrier
        mean = barrier / sum(each.products.size for each in terms)
        for each, cross in zip(terms, crosses, strict=True):
            even = mean / each.products
            each.aim_for(max(predicted, 0.1) * even if cautious else predicted**3 * even - cross)

        # Near the end, large weights magnify the step's rounding into a force of its own.
        step, fall = self._plan(solve, 2 if mean < 1e-6 * self._first_product else 1)
        if not math.isfinite(fall):
            return False
        reach = 0.9 if cautious else 0.995
        length = reach / max(fall, reach)
        self.u = self.u + length * step
        self.values = program.values(self.u)
        for each in terms:
            each.move(length)
        return True

    def _plan(self, solve: Solver, rounds: int) -> tuple[Floats, float]:
        """The step that cancels the forces on u, and the most that an α or slack falls by."""
        program, norms, step = self.program, self._terms[1:], np.zeros(self.u.shape)
        for _ in range(rounds):
            force = program.force(self.points.pulls()) + program.quadratic * (self.u + step)
            for norm in norms:
                force[self._charged] += np.subtract(*norm.pulls())
            change = solve(-force)
            step += change
            falls = [self.points.respond(change @ program.rows)]
            falls += [norm.respond(_BOTH_WAYS * change[self._charged]) for norm in norms]
        return step, max(falls)


def leeway(values: Floats) -> Floats:
    """How far each point's largest value is above its next."""
    second, first = np.partition(values, -2, axis=0)[-2:]
    return np.asarray(first - second)
