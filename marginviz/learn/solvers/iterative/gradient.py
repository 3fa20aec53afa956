"""Gradient descent: θ ← θ − η·∇objective."""

import itertools
from collections.abc import Iterator
from functools import cached_property

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.solvers.iterative.base import (
    CONVERGED,
    DIVERGED,
    FLAT,
    Descent,
    Ending,
    Iterate,
)
from marginviz.learn.solvers.solution import Status

#: Overshooting Polyak's step by half gets along a narrow valley several times faster.
_OVERSHOOT = 1.5
#: With no minimum to reach, a bounded η keeps the growth of w slow enough to watch.
_MOST_WITHOUT_MINIMUM = 20


class GradientDescent(Descent):
    name = "gd"
    title = "Gradient descent"
    description = "Step downhill on the whole objective."
    options = "learning_rate", "decay", "steps"

    def iterates(self, start: Iterate) -> Iterator[Iterate | Ending]:
        problem, current = self.problem, start
        m = problem.descent_margins(start.theta)
        objective = problem.objective(start.theta, m)
        for step in itertools.count(start.step + 1):
            if self.has_converged(objective, self.tolerance):
                yield CONVERGED
                return
            gradient = problem.gradient(current.theta, m)
            if not gradient.any():
                yield self._at_rest()
                return
            if self.is_planned:
                rate = self.planned_rate(step)
            else:
                rate = self._propose(current, gradient, objective)
            allowed = objective if self._is_smooth else 2 * objective + problem.loss_weight
            for _ in range(100):
                theta = current.theta - rate * gradient
                m = problem.descent_margins(theta)
                reached = problem.objective(theta, m)
                if self.is_planned or reached <= allowed:
                    break
                rate /= 2
            if not reached < self.ceiling:
                yield DIVERGED
                return
            current, objective = Iterate(step, theta, rate, gradient, current.theta), reached
            yield current

    @cached_property
    def tolerance(self) -> float:
        """At a kink the gap closes only as 1/steps, so an automatic run settles for less."""
        if self._is_smooth:
            return 1e-10
        return 1e-6 if self.rate else 1e-4

    @property
    def schedule(self) -> str:
        if self.is_planned:
            return self.plan
        if self._is_smooth:
            return (
                "η follows the curvature seen on the last step (Barzilai and Borwein's rule), "
                "and is halved until the objective falls."
            )
        if self.least_objective is None:
            return "η is constant, and small enough for these points."
        return (
            "η = 1.5 × (objective − optimum) / ‖∇‖² (Polyak's rule), "
            "because a constant η never settles on a kink. "
            "It uses the optimum, which no real run knows."
        )

    @property
    def rate_uses_optimum(self) -> bool:
        return not (self.is_planned or self._is_smooth or self.least_objective is None)

    @cached_property
    def _is_smooth(self) -> bool:
        problem = self.problem
        kinked = problem.is_regularised and problem.regulariser.has_kinks
        return isinstance(problem.loss, SmoothLoss) and not kinked

    @cached_property
    def safe_rate(self) -> float:
        """One over a bound on the curvature at θ = 0."""
        problem = self.problem
        return 0.5 / (problem.loss_weight * problem.total_size + problem.penalty_weight)

    def _propose(self, last: Iterate, gradient: Floats, objective: float) -> float:
        least = self.least_objective
        if not self._is_smooth:
            if least is None:
                return self.safe_rate
            return _OVERSHOOT * (objective - least) / float(gradient @ gradient)
        if last.direction is None:
            return self.safe_rate
        length = float(last.direction @ last.direction)
        bend = length - float(last.direction @ gradient)
        rate = last.rate * length / bend if bend > 0 else 2 * last.rate
        if least is None:
            return min(rate, _MOST_WITHOUT_MINIMUM * self.safe_rate)
        return max(rate, self.safe_rate)

    def _at_rest(self) -> Ending:
        if self.problem.loss.scale_free:
            return FLAT
        # With no minimum, the slope has only sunk below the smallest float.
        if self.optimum and self.optimum.status is Status.NO_MINIMUM:
            return self.out_of_steps()
        return CONVERGED
