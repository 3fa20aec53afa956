"""Minimise Σ cost·loss(m) + λ·‖w‖².

A smooth loss takes truncated Newton steps. The hinge takes the method of multipliers: its kink
is rounded off around the current pulls α, Newton's method minimises that, and the slopes there
are the next α. The rounding need not vanish for this to converge, and only the points on the
rounded part enter Newton's equations.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.solvers.sparse.newton import Newton, NewtonEquations
from marginviz.learn.solvers.sparse.problem import (
    AIM,
    ON_MARGIN,
    Certificate,
    SparseProblem,
    certify,
)

_MOST_STEPS = 100
_MOST_ROUNDS, _MOST_STEPS_PER_ROUND = 60, 30
_PATIENCE = 600
#: A gap of ε leaves the weights wrong by √ε, and Newton's last steps are cheap.
_SMOOTH_AIM = 1e-13
_STAGE, _STAGE_AIM = 0.1, 1e-2
_FORCING = 0.1
#: A sharper rounding takes fewer rounds but harder ones, so it is kept for when they are slow.
_SLOW, _SHARPEN = 0.3, 2.0
#: Up to this many rows, the digits that a gap cannot see are cheap, and are found too.
_MOST_FINISHED = 300


@dataclass(frozen=True, eq=False)
class Quadratic:
    """½·stiffness·θ², for each entry."""

    stiffness: Floats

    def slope(self, theta: Floats) -> Floats:
        return self.stiffness * theta

    def curvature(self, theta: Floats) -> Floats:
        return self.stiffness


@dataclass(frozen=True, eq=False)
class _RoundedHinge:
    """A hinge whose slope is −α at m = 1, and turns from −1 to 0 at the rate σ."""

    alpha: Floats
    sigma: Floats | float

    def slope(self, m: Floats) -> Floats:
        return -np.clip(self.alpha + self.sigma * (1 - m), 0.0, 1.0)

    def curvature(self, m: Floats) -> Floats:
        pull = self.alpha + self.sigma * (1 - m)
        return np.where((pull > 0) & (pull < 1), self.sigma, 0.0)


def solve_ridge(problem: SparseProblem, lam: float, guess: Floats | None = None) -> Certificate:
    """A `guess` at θ only saves time."""
    if isinstance(problem.loss, SmoothLoss):
        return _by_newton(problem, problem.loss, lam, guess)
    return _by_multipliers(problem, lam)


def start_newton(problem: SparseProblem, theta: Floats | None = None) -> Newton:
    points = problem.points
    equations = NewtonEquations(points, patience=_PATIENCE, wide=True)
    return Newton(problem, np.zeros(points.shape[1]) if theta is None else theta, equations)


def _by_newton(
    problem: SparseProblem, loss: SmoothLoss, lam: float, guess: Floats | None
) -> Certificate:
    """A small λ is reached by stages: from afar, Newton's steps trip over the squared hinge."""
    origin = certify(problem, lam, np.zeros(problem.points.shape[1]), 0 * problem.y)
    if guess is not None and certify(problem, lam, guess, origin.pull).objective < origin.objective:
        newton = start_newton(problem, guess)
        # At the optimum for a λ, 2λR = Σ pull·m. That tells which stage the guess has reached.
        pull = -problem.charged(loss.slope(newton.m))
        stage = float(pull @ newton.m / (2 * problem.penalty(guess) + EPSILON))
    else:
        newton, stage = start_newton(problem), np.inf
    while (stage := min(stage, problem.mean_cost) * _STAGE) > lam:
        _minimise(problem, newton, loss, stage, _STAGE_AIM)
    found = _minimise(problem, newton, loss, lam, _SMOOTH_AIM)
    if len(problem.y) > _MOST_FINISHED:
        return found
    return _minimise(problem, newton, loss, lam, _SMOOTH_AIM, forcing=1e-6)


def _minimise(
    problem: SparseProblem,
    newton: Newton,
    loss: SmoothLoss,
    lam: float,
    aim: float,
    forcing: float = _FORCING,
) -> Certificate:
    ridge = Quadratic(2 * lam * problem.penalised)
    for _ in range(_MOST_STEPS):
        step = newton.advance(loss, ridge, newton.gradient(loss, ridge), forcing, longest=64)
        found = certify(problem, lam, newton.theta, -loss.slope(newton.m))
        if found.gap <= aim or step.fall <= EPSILON * found.objective:
            break
    return found


def _by_multipliers(problem: SparseProblem, lam: float) -> Certificate:
    ridge, newton = Quadratic(2 * lam * problem.penalised), start_newton(problem)
    alpha = np.zeros(len(problem.y))
    # At first, the α that would move a typical point's own margin by 1.
    sigma = min(2 * lam / float(problem.point_sizes.mean()), problem.mean_cost)
    miss = np.inf
    for _ in range(_MOST_ROUNDS):
        hinge = _RoundedHinge(alpha, problem.per_cost(sigma))
        settled = _minimise_roughly(problem, newton, hinge, ridge, sigma)
        alpha = -hinge.slope(newton.m)
        # How far the points that hold the line still are from where their α says they are.
        previous, miss = miss, float(np.abs(problem.charged(alpha - hinge.alpha)).max()) / sigma
        if miss <= ON_MARGIN / 10:
            found = certify(
                problem, lam, _without_idle_weights(problem, newton.theta, alpha), alpha
            )
            if found.gap <= AIM:
                return _finished(problem, lam, found, alpha)
        if settled and miss > _SLOW * previous:
            sigma *= _SHARPEN
    return certify(problem, lam, newton.theta, alpha)


def _finished(problem: SparseProblem, lam: float, found: Certificate, alpha: Floats) -> Certificate:
    """Solve for the α and b that put the points at their kink exactly on m = 1."""
    kinked = np.flatnonzero((alpha > 0) & (alpha < 1))
    if len(alpha) > _MOST_FINISHED or not len(kinked):
        return found
    points, reach = problem.points, problem.penalised / (2 * lam)
    rows, free = points[kinked], 1 - problem.penalised
    side, pull = np.asarray(rows @ free), problem.charged(alpha).copy()
    force = np.asarray(points.T @ pull)
    gram = sparse.csr_array(rows.multiply(reach) @ rows.T).toarray()
    misses = np.append(1 - rows @ (reach * force + free * found.theta), -force @ free)
    change = np.linalg.lstsq(np.block([[gram, side[:, None]], [side, 0]]), misses)[0]
    pull[kinked] += change[:-1]
    theta = reach * (points.T @ pull) + free * (found.theta + change[-1])
    exact = certify(problem, lam, theta, np.clip(pull * problem.per_cost(1.0), 0, 1))
    return exact if exact.gap <= found.gap else found


def _minimise_roughly(
    problem: SparseProblem, newton: Newton, hinge: _RoundedHinge, ridge: Quadratic, sigma: float
) -> bool:
    """Step until less is left to gain than the next change of α will bring. False if cut short."""
    for steps in range(_MOST_STEPS_PER_ROUND):
        gradient = newton.gradient(hinge, ridge)
        change = problem.charged(hinge.slope(newton.m) + hinge.alpha)
        bias_stiffness = (
            ridge.stiffness[-1] + problem.charged(hinge.curvature(newton.m)).sum() + sigma
        )
        left = (
            gradient[:-1] @ (gradient[:-1] / ridge.stiffness[:-1])
            + gradient[-1] ** 2 / bias_stiffness
        )
        if steps and left <= change @ change / sigma:
            return True
        newton.advance(hinge, ridge, gradient, _FORCING, longest=64)
    return False


def _without_idle_weights(problem: SparseProblem, theta: Floats, alpha: Floats) -> Floats:
    """w = Σ αyx/2λ, so a feature that no support vector has gets a true zero."""
    idle = (problem.points.T @ problem.charged(alpha) == 0) & (problem.penalised > 0)
    return np.where(idle, 0.0, theta)
