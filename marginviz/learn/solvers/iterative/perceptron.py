"""The perceptron algorithm: visit the points in turn, and add y·(x, 1) for each with m ≤ 0.

On a joint problem it adds (x, 1) to the true class's row, and takes it from the best wrong one's.
A row's cost multiplies its step.
"""

import itertools
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.solvers.exact import is_separable
from marginviz.learn.solvers.iterative.base import Ending, Iterate, IterativeSolver
from marginviz.learn.solvers.solution import Remark, Solution, Status

#: Mistakes are usually close together, so the points are searched a stretch at a time.
_STRETCH = 512


class PerceptronAlgorithm(IterativeSolver):
    name = "perceptron"
    title = "Perceptron algorithm"
    description = "Visit the points in turn, and move towards each one that is wrong."
    options = ("steps",)
    uses_one_point = True
    own_loss = "perceptron"

    def iterates(self, start: Iterate) -> Iterator[Iterate | Ending]:
        theta = start.theta
        row = -1 if start.row is None else start.row
        for step in itertools.count(start.step + 1):
            mistake = self._next_mistake(theta, row + 1)
            if mistake is None:
                yield Ending(Status.OPTIMAL, Remark.CLEAN_PASS)
                return
            row, (_, point) = mistake, self.problem.tangent(theta, mistake)
            point = point if self.problem.costs is None else self.problem.costs[row] * point
            before, theta = theta, theta + point
            yield Iterate(step, theta, 1.0, -point, before, row)

    @property
    def schedule(self) -> str:
        return "The perceptron has no learning rate."

    @cached_property
    def optimum(self) -> Solution | None:
        """Any separating line will do, so there is no one line to aim for."""
        return None

    @cached_property
    def can_converge(self) -> bool:
        return is_separable(self.problem)

    def out_of_steps(self) -> Ending:
        return Ending(Status.STEP_LIMIT, None if self.can_converge else Remark.NEVER_CLEAN)

    def _next_mistake(self, theta: Floats, first: int) -> int | None:
        count = self.problem.X.shape[0]
        for begin in itertools.chain(range(first, count, _STRETCH), range(0, first, _STRETCH)):
            m = self.problem.descent_margins(theta, slice(begin, begin + _STRETCH))
            wrong = np.flatnonzero(m <= 0)
            if len(wrong):
                return begin + int(wrong[0])
        return None
