"""What the stepping solvers share: the iterate, and the tests for stopping."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.objective.problem import Problem
from marginviz.learn.solvers.exact import solve_exact
from marginviz.learn.solvers.solution import Remark, Solution, Status
from marginviz.learn.solvers.solver import Solver

DEFAULT_STEPS = 100_000
#: A run has diverged once its objective is this many times that of θ = 0.
_BLOWN_UP = 1e30


class Ending(NamedTuple):
    status: Status
    remark: Remark | None = None


CONVERGED = Ending(Status.OPTIMAL, Remark.CONVERGED)
DIVERGED = Ending(Status.DIVERGED)
FLAT = Ending(Status.STEP_LIMIT, Remark.FLAT)


class Iterate(NamedTuple):
    """θ after `step` steps, the last of which was θ = before − rate·direction.

    It is a run's whole state: carrying on from any iterate gives the same later ones.
    `direction` is None at a start, and `row` is the point that a one-point step used.
    """

    step: int
    theta: Floats
    rate: float = math.nan
    direction: Floats | None = None
    before: Floats | None = None
    row: int | None = None
    #: Those of several binary problems that run side by side.
    parts: tuple[Any, ...] = ()

    def solution(self, ending: Ending | None = None) -> Solution:
        """Without an ending, the run has only been stopped here."""
        status, remark = ending or Ending(Status.STEP_LIMIT)
        return Solution(self.theta, status, remark=remark, steps=self.step)


class IterativeSolver(Solver):
    """A `learning_rate` of None is chosen automatically."""

    takes_steps = True

    def __init__(
        self,
        problem: Problem,
        learning_rate: float | None = None,
        steps: int | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(problem)
        self.rate, self.seed = learning_rate, seed
        self.most_steps = DEFAULT_STEPS if steps is None else steps

    def solve(self, warm: Floats | None = None) -> Solution:
        last, ending = self.run(self.origin(), self.most_steps)
        return last.solution(ending or self.out_of_steps())

    @abstractmethod
    def iterates(self, start: Iterate) -> Iterator[Iterate | Ending]:
        """The iterates after `start`, and last of all, if the run stops by itself, why."""

    @property
    @abstractmethod
    def schedule(self) -> str:
        """How η is chosen, in a sentence."""

    def origin(self) -> Iterate:
        return Iterate(0, np.zeros(self.problem.unknowns))

    def run(self, start: Iterate, steps: int) -> tuple[Iterate, Ending | None]:
        """Take up to this many steps. The ending is None if there is more to do."""
        last = start
        with np.errstate(all="ignore"):
            for following in self.iterates(start):
                if isinstance(following, Ending):
                    return last, following
                if following.step > start.step + steps:
                    break
                checkpoint()
                last = following
        return last, None

    def solution_at(self, iterate: Iterate, ending: Ending | None) -> Solution:
        return iterate.solution(ending)

    def out_of_steps(self) -> Ending:
        if self.optimum and self.optimum.status is Status.NO_MINIMUM:
            return Ending(Status.NO_MINIMUM, self.optimum.remark)
        return Ending(Status.STEP_LIMIT)

    @cached_property
    def optimum(self) -> Solution | None:
        """The exact solution. It is not sought for a loss that descent cannot follow."""
        return None if self.problem.loss.scale_free else solve_exact(self.problem)

    @cached_property
    def least_objective(self) -> float | None:
        """The objective to aim for, if there is one that a useful line attains."""
        optimum = self.optimum
        if not optimum or optimum.status is not Status.OPTIMAL or optimum.remark is Remark.TRIVIAL:
            return None
        return self.problem.objective(optimum.theta, self.problem.settled_margins(optimum.theta))

    def has_converged(self, objective: float, tolerance: float) -> bool:
        least = self.least_objective
        if least is None:
            return False
        floor = 0.0 if self.problem.is_regularised else 1e-12 * self.problem.loss_weight
        return objective - least <= tolerance * least + floor

    @cached_property
    def ceiling(self) -> float:
        return _BLOWN_UP * max(1.0, self.problem.loss_weight * self.problem.X.shape[0])
