"""Stochastic gradient descent: a step on one point's loss plus 1/n of the regulariser term."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.solvers.iterative.base import (
    CONVERGED,
    DIVERGED,
    FLAT,
    Ending,
    Iterate,
    IterativeSolver,
)

#: Boldness of the automatic rate. Less is slow along a valley, and more only jitters.
_BOLDNESS = 7.0
_AT_KINKS = 4


@lru_cache(maxsize=2)
def _shuffled(seed: int, epoch: int, count: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(count)


class StochasticDescent(IterativeSolver):
    name = "sgd"
    title = "Stochastic gradient descent"
    description = "Step downhill on one point at a time, in an order shuffled each epoch."
    options = "learning_rate", "steps", "seed"
    uses_one_point = True

    def iterates(self, start: Iterate) -> Iterator[Iterate | Ending]:
        problem, count = self.problem, self.problem.X.shape[0]
        if problem.loss.scale_free:
            yield FLAT
            return
        step, theta, rate = start.step, start.theta, start.rate
        while True:
            epoch, visited = divmod(step, count)
            # Judging costs a pass over all points, so it is done once an epoch.
            if visited == 0 or math.isnan(rate):
                m = problem.descent_margins(theta)
                objective = problem.objective(theta, m)
                if not objective < self.ceiling:
                    yield DIVERGED
                    return
                clean = objective == 0 and m.min() > 0 and not problem.loss.falls_for_ever
                if clean or self.has_converged(objective, self.tolerance):
                    yield CONVERGED
                    return
                rate = self.rate or self._epoch_rate(theta, m, objective)
            for row in map(int, _shuffled(self.seed, epoch, count)[visited:]):
                margin, point = problem.tangent(theta, row)
                cost = 1.0 if problem.costs is None else problem.costs[row]
                pull = problem.loss_weight * cost * problem.loss.slope(margin)
                direction = pull * point + problem.penalty_gradient(theta) / count
                before, theta = theta, theta - rate * direction
                if not theta @ theta < 1e200:
                    yield DIVERGED
                    return
                step += 1
                yield Iterate(step, theta, rate, direction, before, row)

    @property
    def tolerance(self) -> float:
        return 1e-6 if self.rate else 1e-3

    @property
    def schedule(self) -> str:
        if self.rate:
            return "η is constant."
        if self.least_objective is None:
            return "η is constant, and small enough for the farthest point."
        return "η is set each epoch, and shrinks with the distance to the optimal objective."

    def _epoch_rate(self, theta: Floats, m: Floats, objective: float) -> float:
        """Polyak's rate for the points' own gradients, but no more than any one point bears."""
        problem, count, sizes = self.problem, len(m), self.problem.point_sizes
        slopes = problem.loss.slope(m)
        steepest = max(1.0, float(np.abs(slopes).max()) / 2)
        stiffness = problem.loss_weight * problem.charged(sizes).max() * steepest
        safe = 0.5 / float(stiffness + problem.penalty_weight / count)
        if self.least_objective is None:
            return safe
        holding = problem.penalty_gradient(theta)
        # Points at a kink jolt the line on some visits, even if none of them pulls just now.
        jolts = 0.0 if isinstance(problem.loss, SmoothLoss) else _AT_KINKS * float(sizes.mean())
        pulls = max(float(problem.charged(slopes) ** 2 @ sizes), jolts)
        noise = problem.loss_weight**2 * pulls + holding @ holding / count
        return min(safe, float(_BOLDNESS * (objective - self.least_objective) / noise))
