"""Minimise Σ cost·loss(m) + λ·‖w‖₁ by a primal-dual barrier method.

A barrier of weight μ rounds off each kink: that of every |wₖ|, and the hinge's. Newton's method
follows the minimiser as μ falls. The weights that shrink along with μ are the true zeros.

Each rounding carries `expected`, the slope on which the last Newton step meant to end. Using it
in the curvature is what makes the method primal-dual: steps stay long just after μ has fallen.
"""

from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.losses import Loss, SmoothLoss
from marginviz.learn.solvers.sparse.newton import Newton, NewtonEquations, SmoothFunction
from marginviz.learn.solvers.sparse.problem import AIM, Certificate, SparseProblem, certify

_MOST_STEPS = 150
_PATIENCE = 100
#: How closely Newton's equations are solved: roughly, and if that leaves a gap, well.
_FORCING = 0.05, 1e-6
_FIRST_MU, _SHRINK = 0.3, 0.1
#: μ falls once a step promises less than this share of it for each kink.
_CLOSE = 0.1
#: Once the barriers add up to this share of the objective, a smaller μ only costs digits.
_FINEST = 1e-9


def solve_lasso(problem: SparseProblem, lam: float) -> Certificate:
    rough = _follow_barrier(problem, lam, _FORCING[0])
    if rough.holds:
        return rough
    return min(rough, _follow_barrier(problem, lam, _FORCING[1]), key=lambda found: found.gap)


def _follow_barrier(problem: SparseProblem, lam: float, forcing: float) -> Certificate:
    points = problem.points
    equations = NewtonEquations(points, patience=_PATIENCE, wide=False)
    newton = Newton(problem, np.zeros(points.shape[1]), equations)
    kinks = points.shape[1] + points.shape[0] * problem.loss.has_support_vectors
    mu = _FIRST_MU * problem.mean_cost
    loss_slope, lasso_slope = problem.loss.slope(newton.m) / 2, 0 * newton.theta
    best = certify(problem, lam, newton.theta, 0 * problem.y)
    for _ in range(_MOST_STEPS):
        # A small λ is reached by stages too, or the first steps would have no barrier to follow.
        height = max(lam, mu / _FIRST_MU)
        loss = _rounded_loss(problem.loss, problem.per_cost(mu), loss_slope)
        lasso = _RoundedKink(
            corner=0.0, tilt=0.0, height=height * problem.penalised, mu=mu, expected=lasso_slope
        )
        step = newton.advance(loss, lasso, newton.gradient(loss, lasso), forcing)
        loss_slope, lasso_slope = step.loss_slope, step.penalty_slope
        if step.fall > _CLOSE * mu * kinks:
            continue
        # A zero is held at about μ/λ and any other weight at about 1: cut midway.
        zero = np.abs(newton.theta) < np.sqrt(mu / height) * problem.penalised
        pull = -np.clip(loss_slope, *problem.loss.slope(np.array([-np.inf, np.inf])))
        found = certify(problem, lam, np.where(zero, 0.0, newton.theta), pull)
        best = found if found.gap <= best.gap else best
        # The zeros show only once the barriers are slight beside the regulariser term too.
        size = min(found.objective, lam * (1 + float(problem.penalty(found.theta))))
        if found.gap <= AIM and mu * kinks <= AIM * size:
            return found
        if mu * kinks > _FINEST * size:
            mu *= _SHRINK
        elif best.holds and found is not best:
            break  # Only rounding error is left to change the gap.
    return best


@dataclass(frozen=True, eq=False)
class _RoundedKink:
    """tilt·z + height·|z − corner|. Its slope is tilt + height·q, for a q between −1 and 1."""

    corner: float
    tilt: float
    height: Floats | float
    mu: Floats | float
    expected: Floats

    def slope(self, z: Floats) -> Floats:
        scaled = self.height * (z - self.corner) / self.mu
        return np.asarray(self.tilt + self.height * scaled / (1 + np.sqrt(1 + scaled**2)))

    def curvature(self, z: Floats) -> Floats:
        scaled = self.height * (z - self.corner) / self.mu
        root = np.sqrt(1 + scaled**2)
        q = np.clip((self.expected - self.tilt) / np.where(self.height, self.height, 1.0), -1, 1)
        # Below 1 it would bend less than the barrier itself does, and the step would overshoot.
        room = np.maximum(root - q * scaled, 1.0)
        return np.asarray(self.height**2 / self.mu * room / root / (1 + root))


@dataclass(frozen=True, eq=False)
class _RoundedSquaredHinge:
    """A smooth loss that ends at m = 1, where its curvature jumps to zero.

    1 − m is split into shortfall − surplus, whose product is μ, and the shortfall is charged.
    """

    loss: SmoothLoss
    mu: Floats | float
    expected: Floats

    def slope(self, m: Floats) -> Floats:
        return self.loss.slope(1 - self._positive_part(1 - m))

    def curvature(self, m: Floats) -> Floats:
        bend, surplus = self.loss.curvature(np.minimum(m, 0.0)), self._positive_part(m - 1)
        pull = np.maximum(-self.expected, -self.slope(m))
        return np.asarray(bend * pull / (pull + bend * surplus))

    def _positive_part(self, r: Floats) -> Floats:
        return np.asarray(
            np.maximum(r, 0.0) + 2 * self.mu / (np.abs(r) + np.sqrt(r**2 + 4 * self.mu))
        )


def _rounded_loss(loss: Loss, mu: Floats | float, expected: Floats) -> SmoothFunction:
    if not isinstance(loss, SmoothLoss):
        return _RoundedKink(corner=1.0, tilt=-0.5, height=0.5, mu=mu, expected=expected)
    return _RoundedSquaredHinge(loss, mu, expected) if loss.has_support_vectors else loss
