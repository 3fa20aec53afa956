"""Sequential minimal optimisation of the dual in `objective.dual`, by the most violating pair.

A point would lie on its margin line if b were its wish, y − w·x. The KKT conditions say that b is
at least the wish of each point whose αy can still rise, and at most that of each whose αy can fall.
A step takes the greatest of the former, i, and the least of the latter, j. It moves t from αy of j
to αy of i, which keeps Σαy = 0, and is best at t = (wish i − wish j) / ‖xᵢ − xⱼ‖², within the box.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.errors import InputError
from marginviz.learn.objective.dual import ceilings, dual_value, made_feasible, primal_value
from marginviz.learn.objective.problem import BinaryProblem, Problem
from marginviz.learn.solvers.iterative.base import (
    CONVERGED,
    Ending,
    Iterate,
    IterativeSolver,
    PairStep,
)
from marginviz.learn.solvers.solution import Remark, Solution, Status

#: A step reads every row and changes two α, and each record of a run holds them all.
MOST_ROWS = 20_000
#: Wishes within this share of the violation tie, and the first wins. A step leaves its pair with
#: equal wishes, so rounding would otherwise choose the way.
TIE = 1e-6
#: An α that stops short of a bound by this share of itself is there but for rounding.
_SLIVER = 1e-12


class _Violation(NamedTuple):
    """The pair, and the least and the most that b may be. At the optimum, least ≤ most."""

    i: int
    j: int
    least: float
    most: float
    wishes: tuple[float, float]

    @property
    def bias(self) -> float:
        return (self.least + self.most) / 2


class SequentialMinimal(IterativeSolver):
    name = "smo"
    title = "SMO, on the dual"
    description = "Start at α = 0, and solve for the two α that most violate the KKT conditions."
    options = ("steps",)
    solves_dual = True
    schedule = "SMO has no learning rate: each step is the best one for its pair."

    problem: BinaryProblem

    def __init__(self, problem: Problem, steps: int | None = None) -> None:
        if (count := problem.X.shape[0]) > MOST_ROWS:
            raise InputError(
                f"SMO changes two α in a step, so it takes at most {MOST_ROWS:,} training rows, "
                f"and there are {count:,}. Use the exact solver, which also gives α."
            )
        super().__init__(problem, steps=steps)

    def origin(self) -> Iterate:
        return self.resumed(0, np.zeros(len(self.problem.y)))

    def resumed(self, step: int, alpha: Floats) -> Iterate:
        """From any α ≥ 0, which is first made feasible."""
        alpha = made_feasible(self.problem, alpha)
        w = self.problem.X.T @ (alpha * self.problem.y)
        b = self._violation(alpha, w).bias if self.problem.loss_weight else 0.0
        return Iterate(step, np.append(w, b), alpha=alpha)

    def iterates(self, start: Iterate) -> Iterator[Iterate | Ending]:
        if self._is_unbounded or not self.problem.loss_weight:
            yield Ending(Status.NOT_SEPARABLE) if self._is_unbounded else CONVERGED
            return
        start = self.origin()._replace(step=start.step) if start.alpha is None else start
        assert start.alpha is not None
        alpha, theta, y = start.alpha, start.theta, self.problem.y
        worst = self._violation(alpha, theta[:-1])
        for step in itertools.count(start.step + 1):
            if worst.least - worst.most <= self._tolerance(theta):
                yield CONVERGED
                return
            i, j = worst.i, worst.j
            apart = (y[i] * self.problem.signed_point(i) - y[j] * self.problem.signed_point(j))[:-1]
            distance = float(apart @ apart)
            best = (worst.wishes[0] - worst.wishes[1]) / distance if distance else math.inf
            t = min(best, self._room(alpha, i, y[i]), self._room(alpha, j, -y[j]))
            if not 0 < t < math.inf:
                yield Ending(Status.STEP_LIMIT, Remark.UNCERTIFIED)
                return
            pair = PairStep((i, j), (alpha[i], alpha[j]), worst.wishes, distance, t, t < best)
            alpha, w = alpha.copy(), theta[:-1] + t * apart
            self._move(alpha, i, y[i] * t)
            self._move(alpha, j, -y[j] * t)
            worst = self._violation(alpha, w)
            before, theta = theta, np.append(w, worst.bias)
            yield Iterate(step, theta, 1.0, before - theta, before, alpha=alpha, pair=pair)

    def solution_at(self, iterate: Iterate, ending: Ending | None) -> Solution:
        optimum = self.optimum
        assert optimum is not None
        if self._is_unbounded:
            return replace(optimum, steps=iterate.step)
        if ending == CONVERGED and not optimum.theta[:-1].any():
            # What the steps have left of w is rounding, which would draw a line at random.
            iterate = iterate._replace(theta=optimum.theta)
        return iterate.solution(ending)

    def bounds(self, iterate: Iterate) -> tuple[float, float]:
        assert iterate.alpha is not None
        return primal_value(self.problem, iterate.theta), dual_value(self.problem, iterate.alpha)

    @cached_property
    def _is_unbounded(self) -> bool:
        """The dual of an impossible hard margin rises for ever, so no run is begun."""
        optimum = self.optimum if self.problem.is_hard else None
        return optimum is not None and optimum.status is Status.NOT_SEPARABLE

    @cached_property
    def _ceilings(self) -> Floats:
        return ceilings(self.problem)

    def _violation(self, alpha: Floats, w: Floats) -> _Violation:
        y, can_grow, can_shrink = self.problem.y, alpha < self._ceilings, alpha > 0
        wishes = y - self.problem.X @ w
        rising = np.where(np.where(y > 0, can_grow, can_shrink), wishes, -np.inf)
        falling = np.where(np.where(y > 0, can_shrink, can_grow), wishes, np.inf)
        least, most = float(rising.max()), float(falling.min())
        tie = TIE * abs(least - most)
        i, j = int((rising >= least - tie).argmax()), int((falling <= most + tie).argmax())
        return _Violation(i, j, least, most, (float(wishes[i]), float(wishes[j])))

    def _tolerance(self, theta: Floats) -> float:
        """As near to their margin lines as the exact solver leaves its points."""
        return self.problem.margin_tolerance + float(np.min(self.problem.rounding(theta)))

    def _room(self, alpha: Floats, row: int, way: float) -> float:
        return float(self._ceilings[row] - alpha[row] if way > 0 else alpha[row])

    def _move(self, alpha: Floats, row: int, change: float) -> None:
        if self._room(alpha, row, change) - abs(change) <= _SLIVER * max(alpha[row], abs(change)):
            alpha[row] = self._ceilings[row] if change > 0 else 0.0
        else:
            alpha[row] += change
