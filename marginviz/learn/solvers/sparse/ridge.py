"""Minimise Σ loss(m) + λ·‖w‖².

A smooth loss takes truncated Newton steps. The hinge takes the method of multipliers: its kink
is rounded off around the current pulls α, Newton's method minimises that, and the slopes there
are the next α. The rounding need not vanish for this to converge, and only the points on the
rounded part enter Newton's equations.
"""

from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.solvers.sparse.certificate import AIM, Certificate, certify
from marginviz.learn.solvers.sparse.problem import ON_MARGIN, SparseProblem
from marginviz.learn.solvers.sparse.search import Search
from marginviz.learn.solvers.sparse.system import NewtonSystem

_MOST_STEPS = 100
_MOST_ROUNDS, _MOST_STEPS_PER_ROUND = 60, 30
_PATIENCE = 600
#: A gap of ε leaves the weights wrong by √ε, and Newton's last steps are cheap.
_SMOOTH_AIM = 1e-13
_STAGE, _STAGE_AIM = 0.1, 1e-2
_FORCING = 0.1
#: A sharper rounding takes fewer rounds but harder ones, so it is kept for when they are slow.
_SLOW, _SHARPEN = 0.3, 2.0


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
    sigma: float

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


def start_search(problem: SparseProblem, theta: Floats | None = None) -> Search:
    points = problem.points
    system = NewtonSystem(points, patience=_PATIENCE, wide=True)
    return Search(points, np.zeros(points.shape[1]) if theta is None else theta, system)


def _by_newton(
    problem: SparseProblem, loss: SmoothLoss, lam: float, guess: Floats | None
) -> Certificate:
    """A small λ is reached by stages: from afar, Newton's steps trip over the squared hinge."""
    origin = certify(problem, lam, np.zeros(problem.points.shape[1]), 0 * problem.y)
    if guess is not None and certify(problem, lam, guess, origin.pull).objective < origin.objective:
        search = start_search(problem, guess)
        # At the optimum for a λ, 2λR = Σ pull·m. That tells which stage the guess has reached.
        plane_panel = -loss.slope(search.m) @ search.m / (2 * problem.penalty(guess) + EPSILON)
    else:
        search, plane_panel = start_search(problem), 1.0
    while (plane_panel := min(plane_panel, 1.0) * _STAGE) > lam:
        _minimise(problem, search, loss, plane_panel, _STAGE_AIM)
    return _minimise(problem, search, loss, lam, _SMOOTH_AIM)


def _minimise(
    problem: SparseProblem, search: Search, loss: SmoothLoss, lam: float, aim: float
) -> Certificate:
    ridge = Quadratic(2 * lam * problem.penalised)
    for _ in range(_MOST_STEPS):
        step = search.advance(loss, ridge, search.gradient(loss, ridge), _FORCING, longest=64)
        found = certify(problem, lam, search.theta, -loss.slope(search.m))
        if found.gap <= aim or step.fall <= EPSILON * found.objective:
            break
    return found


def _by_multipliers(problem: SparseProblem, lam: float) -> Certificate:
    ridge, search = Quadratic(2 * lam * problem.penalised), start_search(problem)
    alpha = np.zeros(len(problem.y))
    # At first, the α that would move a typical point's own margin by 1.
    sigma = min(2 * lam / float(problem.point_sizes.mean()), 1.0)
    miss = np.inf
    for _ in range(_MOST_ROUNDS):
        hinge = _RoundedHinge(alpha, sigma)
        settled = _minimise_roughly(search, hinge, ridge, lam)
        alpha = -hinge.slope(search.m)
        # How far the points that hold the line still are from where their α says they are.
        previous, miss = miss, float(np.abs(alpha - hinge.alpha).max()) / sigma
        if miss <= ON_MARGIN / 10:
            found = certify(
                problem, lam, _without_idle_weights(problem, search.theta, alpha), alpha
            )
            if found.gap <= AIM:
                return found
        if settled and miss > _SLOW * previous:
            sigma *= _SHARPEN
    return certify(problem, lam, search.theta, alpha)


def _minimise_roughly(search: Search, hinge: _RoundedHinge, ridge: Quadratic, lam: float) -> bool:
    """Step until less is left to gain than the next change of α will bring. False if cut short."""
    for steps in range(_MOST_STEPS_PER_ROUND):
        gradient = search.gradient(hinge, ridge)
        change = hinge.slope(search.m) + hinge.alpha
        bias_stiffness = ridge.stiffness[-1] + hinge.curvature(search.m).sum() + hinge.sigma
        left = gradient[:-1] @ gradient[:-1] / (2 * lam) + gradient[-1] ** 2 / bias_stiffness
        if steps and left <= change @ change / hinge.sigma:
            return True
        search.advance(hinge, ridge, gradient, _FORCING, longest=64)
    return False


def _without_idle_weights(problem: SparseProblem, theta: Floats, alpha: Floats) -> Floats:
    """w = Σ αyx/2λ, so a feature that no support vector has gets a true zero."""
    idle = (problem.points.T @ alpha == 0) & (problem.penalised > 0)
    return np.where(idle, 0.0, theta)
