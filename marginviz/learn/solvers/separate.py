"""One solver on each of several binary problems, as a solver of their θ laid end to end."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.iterative.base import Ending, Iterate, IterativeSolver
from marginviz.learn.solvers.solution import Solution, Status
from marginviz.learn.solvers.solver import Solver


class SeparateSolver(Solver):
    def __init__(self, parts: Sequence[Solver]) -> None:
        self.problem, self.parts = parts[0].problem, parts

    def solve(self, warm: Floats | None = None) -> Solution:
        solutions = []
        for k, part in enumerate(self.parts):
            checkpoint()
            guess = None if warm is None else warm.reshape(len(self.parts), -1)[k]
            solutions.append(part.solve(guess if guess is not None and guess[:-1].any() else None))
        return Solution.of_parts(solutions)

    @cached_property
    def optimum(self) -> Solution | None:
        optima = [optimum for part in self.parts if (optimum := part.optimum)]
        return Solution.of_parts(optima) if optima else None


class LockstepSolver(SeparateSolver, IterativeSolver):
    """A step is one of each run that has not yet ended."""

    parts: Sequence[IterativeSolver]

    def __init__(self, parts: Sequence[IterativeSolver]) -> None:
        super().__init__(parts)
        self.rate, self.seed, self.most_steps = parts[0].rate, parts[0].seed, parts[0].most_steps

    def origin(self) -> Iterate:
        return self.joined([part.origin() for part in self.parts])

    def joined(self, starts: Sequence[Iterate]) -> Iterate:
        """One start, from one for each problem."""
        theta = np.concatenate([start.theta for start in starts])
        return Iterate(starts[0].step, theta, parts=(*starts,))

    def iterates(self, start: Iterate) -> Iterator[Iterate | Ending]:
        current, last = self.parts_of(start), start
        runs = {k: part.iterates(current[k]) for k, part in enumerate(self.parts)}
        while True:
            for k, run in list(runs.items()):
                if isinstance(following := next(run), Ending):
                    del runs[k]
                else:
                    current[k] = following
            if not runs:
                break
            theta, first = np.concatenate([each.theta for each in current]), current[min(runs)]
            direction = (last.theta - theta) / first.rate
            last = Iterate(
                last.step + 1, theta, first.rate, direction, last.theta, None, (*current,)
            )
            yield last
        whole = self.solution_at(last, None)
        yield Ending(whole.status, whole.remark)

    def solution_at(self, iterate: Iterate, ending: Ending | None) -> Solution:
        """A run may have ended before the others. Given an `ending`, all have."""
        solutions = []
        for part, own in zip(self.parts, self.parts_of(iterate), strict=True):
            own_ending = part.run(own, 0)[1] or (ending and part.out_of_steps())
            solutions.append(part.solution_at(own, own_ending))
        return Solution.of_parts(solutions)

    def out_of_steps(self) -> Ending:
        endings = [part.out_of_steps() for part in self.parts]
        return max(endings, key=lambda each: (each.status is Status.NO_MINIMUM, bool(each.remark)))

    @cached_property
    def least_objective(self) -> float | None:
        least = [each for part in self.parts if (each := part.least_objective) is not None]
        return sum(least) if len(least) == len(self.parts) else None

    @property
    def schedule(self) -> str:
        return f"Each problem has a run of its own. {self.parts[0].schedule}"

    @property
    def rate_uses_optimum(self) -> bool:
        return any(part.rate_uses_optimum for part in self.parts)

    def bounds(self, iterate: Iterate) -> tuple[float, float]:
        each = zip(self.parts, self.parts_of(iterate), strict=True)
        primal, dual = np.sum([part.bounds(own) for part, own in each], axis=0)
        return primal, dual

    def parts_of(self, iterate: Iterate) -> list[Iterate]:
        thetas = iterate.theta.reshape(len(self.parts), -1)
        return list(iterate.parts) or [Iterate(iterate.step, theta) for theta in thetas]
