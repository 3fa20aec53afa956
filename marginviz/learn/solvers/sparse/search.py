"""Newton's method with a line search, for Σ loss(m) + Σ penalty(θ) with both parts smooth."""

from typing import NamedTuple, Protocol

import numpy as np

from marginviz.learn.arrays import Floats, Sparse
from marginviz.learn.solvers.dense.line_search import line_search
from marginviz.learn.solvers.sparse.system import NewtonSystem


class Curve(Protocol):
    """A convex function with a continuous slope, applied to each entry of a vector."""

    def slope(self, z: Floats, /) -> Floats: ...

    def curvature(self, z: Floats, /) -> Floats: ...


class Step(NamedTuple):
    """A full Newton step, and the slopes that it expects to end on.

    `fall` is the Newton decrement: twice the fall in the objective that the step promises.
    """

    dm: Floats
    loss_slope: Floats
    penalty_slope: Floats
    fall: float


class Search:
    """θ and its margins m, on their way downhill. The curves may change between steps."""

    def __init__(self, points: Sparse, theta: Floats, system: NewtonSystem) -> None:
        self._points, self._system = points, system
        self.theta, self.m = theta, np.asarray(points @ theta)

    def gradient(self, loss: Curve, penalty: Curve) -> Floats:
        return np.asarray(self._points.T @ loss.slope(self.m) + penalty.slope(self.theta))

    def advance(
        self, loss: Curve, penalty: Curve, gradient: Floats, tolerance: float, longest: float = 1.0
    ) -> Step:
        """One step of up to `longest` times Newton's, whose equations are solved to `tolerance`."""
        theta, m = self.theta, self.m
        D, E = loss.curvature(m), penalty.curvature(theta)
        step = self._system.solve(D, E, -gradient, tolerance)
        dm, fall = np.asarray(self._points @ step), -float(gradient @ step)

        def slope_at(t: float) -> float:
            return float(loss.slope(m + t * dm) @ dm + penalty.slope(theta + t * step) @ step)

        if fall > 0:
            t = line_search(slope_at, fall, longest)
            self.theta, self.m = theta + t * step, m + t * dm
        return Step(dm, loss.slope(m) + D * dm, penalty.slope(theta) + E * step, fall)
