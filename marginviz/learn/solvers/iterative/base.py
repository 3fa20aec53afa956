"""What the stepping solvers share: the iterate, and the tests for stopping."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.cancel import checkpoint
from marginviz.learn.objective.problem import Problem
from marginviz.learn.solvers.exact import solve_exact
from marginviz.learn.solvers.iterative.decay import DECAYS, NO_DECAY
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


class PairStep(NamedTuple):
    """A step of SMO: its rows i and j, and each one's α and y − w·x beforehand."""

    rows: tuple[int, int]
    alphas: tuple[float, float]
    wishes: tuple[float, float]
    #: ‖xᵢ − xⱼ‖².
    distance: float
    t: float
    #: Whether an α met its bound, and so cut t short.
    is_clipped: bool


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
    #: The points of a step that used several, in place of `row`.
    batch: Indices | None = None
    #: In a run on the dual, α, and how the last step changed it.
    alpha: Floats | None = None
    pair: PairStep | None = None

    def solution(self, ending: Ending | None = None) -> Solution:
        """Without an ending, the run has only been stopped here."""
        status, remark = ending or Ending(Status.STEP_LIMIT)
        return Solution(self.theta, status, remark=remark, steps=self.step, alpha=self.alpha)


class IterativeSolver(Solver):
    """A `learning_rate` of None is chosen automatically."""

    takes_steps = True
    decay = NO_DECAY

    def __init__(
        self,
        problem: Problem,
        learning_rate: float | None = None,
        steps: int | None = None,
        seed: int = 0,
        decay: str = NO_DECAY,
    ) -> None:
        super().__init__(problem)
        self.rate, self.seed, self.decay = learning_rate, seed, decay
        self.most_steps = DEFAULT_STEPS if steps is None else steps

    def solve(self, warm: Floats | None = None) -> Solution:
        return self.solve_from(self.origin())

    def solve_from(self, start: Iterate) -> Solution:
        last, ending = self.run(start, self.most_steps)
        return self.solution_at(last, ending or self.out_of_steps())

    @abstractmethod
    def iterates(self, start: Iterate) -> Iterator[Iterate | Ending]:
        """The iterates after `start`, and last of all, if the run stops by itself, why."""

    @property
    @abstractmethod
    def schedule(self) -> str:
        """How η is chosen, in a sentence."""

    @property
    def rate_uses_optimum(self) -> bool:
        """Whether η is worked out from the optimal objective, which no real run knows."""
        return False

    def bounds(self, iterate: Iterate) -> tuple[float, float]:
        """In a run on the dual, the primal and the dual value, between which the optimum lies."""
        return math.nan, math.nan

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


class Descent(IterativeSolver):
    """It steps against a gradient. Its rates are planned beforehand, or else follow the run."""

    @cached_property
    @abstractmethod
    def safe_rate(self) -> float:
        """An η that these points bear at θ = 0."""

    @property
    def is_planned(self) -> bool:
        return bool(self.rate) or self.decay != NO_DECAY

    @property
    def first_rate(self) -> float:
        """The η of a plan."""
        return self.rate or self.safe_rate

    def planned_rate(self, step: int) -> float:
        return self.first_rate / DECAYS[self.decay].divisor(step)

    @property
    def plan(self) -> str:
        """As `schedule`."""
        if self.decay == NO_DECAY:
            return "η is constant."
        chosen = "" if self.rate else ", with an η that is small enough for these points"
        return f"Step t has the rate {DECAYS[self.decay].title}{chosen}."
