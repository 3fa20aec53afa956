"""Stochastic gradient descent: a step on one point's loss plus 1/n of the regulariser term.

A step on a batch takes the mean of its points' losses. An epoch's last batch may be smaller.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.objective.problem import Problem
from marginviz.learn.solvers.iterative.base import (
    CONVERGED,
    DIVERGED,
    FLAT,
    Descent,
    Ending,
    Iterate,
)
from marginviz.learn.solvers.iterative.decay import NO_DECAY

#: Boldness of the automatic rate. Less is slow along a valley, and more only jitters.
_BOLDNESS = 7.0
_AT_KINKS = 4


@lru_cache(maxsize=2)
def _shuffled(seed: int, epoch: int, count: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(count)


class StochasticDescent(Descent):
    name = "sgd"
    title = "Stochastic gradient descent"
    description = "Step downhill on one point at a time, in an order shuffled each epoch."
    options = "learning_rate", "decay", "batch_size", "steps", "seed"
    uses_one_point = True

    def __init__(
        self,
        problem: Problem,
        learning_rate: float | None = None,
        steps: int | None = None,
        seed: int = 0,
        decay: str = NO_DECAY,
        batch_size: int = 1,
    ) -> None:
        super().__init__(problem, learning_rate, steps, seed, decay)
        self.batch_size = min(batch_size, problem.X.shape[0])

    def iterates(self, start: Iterate) -> Iterator[Iterate | Ending]:
        problem, count = self.problem, self.problem.X.shape[0]
        if problem.loss.scale_free:
            yield FLAT
            return
        step, theta, rate = start.step, start.theta, start.rate
        size, is_planned = self.batch_size, self.is_planned
        while True:
            epoch, visited = divmod(step, math.ceil(count / size))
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
                rate = rate if is_planned else self._epoch_rate(theta, m, objective)
            order = _shuffled(self.seed, epoch, count)
            for first in range(visited * size, count, size):
                if size == 1:
                    row, batch = int(order[first]), None
                    pull = self._pull_of_point(theta, int(order[first]))
                else:
                    row, batch = None, order[first : first + size].copy()
                    pull = self._pull_of_batch(theta, batch)
                direction = pull + problem.penalty_gradient(theta) / count
                rate = self.planned_rate(step + 1) if is_planned else rate
                before, theta = theta, theta - rate * direction
                if not theta @ theta < 1e200:
                    yield DIVERGED
                    return
                step += 1
                yield Iterate(step, theta, rate, direction, before, row, batch=batch)

    def _pull_of_point(self, theta: Floats, row: int) -> Floats:
        problem = self.problem
        margin, point = problem.tangent(theta, row)
        cost = 1.0 if problem.costs is None else problem.costs[row]
        return problem.loss_weight * cost * problem.loss.slope(margin) * point

    def _pull_of_batch(self, theta: Floats, rows: Indices) -> Floats:
        losses = self._losses.only(rows)
        return losses.gradient(theta, losses.descent_margins(theta)) / len(rows)

    @cached_property
    def _losses(self) -> Problem:
        return replace(self.problem, penalty_weight=0.0)  # type: ignore[type-var]

    @property
    def tolerance(self) -> float:
        return 1e-6 if self.rate else 1e-3

    @property
    def schedule(self) -> str:
        if self.is_planned:
            return self.plan
        if self.least_objective is None:
            return "η is constant, and small enough for the farthest point."
        return (
            "η is set each epoch, and shrinks with the distance to the optimal objective. "
            "So it uses the optimum, which no real run knows."
        )

    @property
    def rate_uses_optimum(self) -> bool:
        return not self.is_planned and self.least_objective is not None

    @cached_property
    def safe_rate(self) -> float:
        return self._bearable_rate(self.problem.loss.slope(np.zeros(1)))

    def _bearable_rate(self, slopes: Floats) -> float:
        problem, sizes = self.problem, self.problem.point_sizes
        steepest = max(1.0, float(np.abs(slopes).max()) / 2)
        stiffness = problem.loss_weight * problem.charged(sizes).max() * steepest
        return 0.5 / float(stiffness + problem.penalty_weight / len(sizes))

    def _epoch_rate(self, theta: Floats, m: Floats, objective: float) -> float:
        """Polyak's rate for the points' own gradients, but no more than any one point bears."""
        problem, count, sizes = self.problem, len(m), self.problem.point_sizes
        slopes = problem.loss.slope(m)
        safe = self._bearable_rate(slopes)
        if self.least_objective is None:
            return safe
        holding = problem.penalty_gradient(theta)
        # Points at a kink jolt the line on some visits, even if none of them pulls just now.
        jolts = 0.0 if isinstance(problem.loss, SmoothLoss) else _AT_KINKS * float(sizes.mean())
        pulls = max(float(problem.charged(slopes) ** 2 @ sizes), jolts)
        noise = problem.loss_weight**2 * pulls + holding @ holding / count
        noise /= self.batch_size
        return min(safe, float(_BOLDNESS * (objective - self.least_objective) / noise))
