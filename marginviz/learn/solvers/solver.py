"""What every solver offers, and the one that goes straight to the optimum."""

from abc import ABC, abstractmethod
from typing import ClassVar

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.problem import Problem
from marginviz.learn.solvers.exact import solve_exact
from marginviz.learn.solvers.solution import Solution


class Solver(ABC):
    """One way of minimising one problem."""

    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    #: The model's options that it takes, as keywords after the problem.
    options: ClassVar[tuple[str, ...]] = ()
    #: Whether it is an `IterativeSolver`, whose steps can be played.
    takes_steps: ClassVar[bool] = False
    #: Whether each step looks at one row only.
    uses_one_point: ClassVar[bool] = False
    #: The loss that it minimises, with no regulariser, if that is not the user's choice.
    own_loss: ClassVar[str | None] = None
    #: Whether it works on α, in the dual of the hinge loss with ℓ₂ and a free bias.
    solves_dual: ClassVar[bool] = False

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def solve(self, warm: Floats | None = None) -> Solution:
        """A `warm` θ, such as the previous fit, may save time but never changes the answer."""

    @property
    def optimum(self) -> Solution | None:
        """The exact solution, if this solver only approaches it."""
        return None


class ExactSolver(Solver):
    name = "exact"
    title = "Exact"
    description = "The optimum itself, checked to be optimal."

    def solve(self, warm: Floats | None = None) -> Solution:
        return solve_exact(self.problem, warm)


EXACT = ExactSolver.name
