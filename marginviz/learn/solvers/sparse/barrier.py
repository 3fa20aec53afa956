"""Minimise Σ loss(m) + λ·‖w‖₁ by a primal-dual barrier method.

A barrier of weight μ rounds off each kink: that of every |wₖ|, and the hinge's. Newton's method
follows the minimiser as μ falls. The weights that shrink along with μ are the true zeros.
"""

import numpy as np

from marginviz.learn.solvers.sparse.certificate import AIM, Certificate, certify
from marginviz.learn.solvers.sparse.problem import SparseProblem
from marginviz.learn.solvers.sparse.rounding import rounded_lasso, rounded_loss
from marginviz.learn.solvers.sparse.search import Search
from marginviz.learn.solvers.sparse.system import NewtonSystem

_MOST_STEPS = 150
_PATIENCE = 100
_FORCING = 0.05
_FIRST_MU, _SHRINK = 0.3, 0.1
#: μ falls once a step promises less than this share of it for each kink.
_CLOSE = 0.3
#: Once the barriers add up to this share of the objective, a smaller μ only costs digits.
_FINEST = 1e-9


def solve_lasso(problem: SparseProblem, lam: float) -> Certificate:
    points = problem.points
    system = NewtonSystem(points, patience=_PATIENCE, wide=False)
    search = Search(points, np.zeros(points.shape[1]), system)
    kinks = points.shape[1] + points.shape[0] * problem.loss.has_support_vectors
    mu, loss_slope, lasso_slope = _FIRST_MU, problem.loss.slope(search.m) / 2, 0 * search.theta
    best = certify(problem, lam, search.theta, 0 * problem.y)
    for _ in range(_MOST_STEPS):
        # A small λ is reached by stages too, or the first steps would have no barrier to follow.
        height = max(lam, mu / _FIRST_MU)
        loss = rounded_loss(problem.loss, mu, loss_slope)
        lasso = rounded_lasso(height * problem.penalised, mu, lasso_slope)
        step = search.advance(loss, lasso, search.gradient(loss, lasso), _FORCING)
        loss_slope, lasso_slope = step.loss_slope, step.penalty_slope
        if step.fall > _CLOSE * mu * kinks:
            continue
        # A zero is held at about μ/λ and any other weight at about 1: cut midway.
        zero = np.abs(search.theta) < np.sqrt(mu / height) * problem.penalised
        pull = -np.clip(loss_slope, *problem.loss.slope(np.array([-np.inf, np.inf])))
        found = certify(problem, lam, np.where(zero, 0.0, search.theta), pull)
        best = found if found.gap <= best.gap else best
        # The zeros show only once the barriers are slight beside the regulariser term too.
        size = min(found.objective, lam * (1 + float(problem.penalty(found.theta))))
        if found.gap <= AIM and mu * kinks <= AIM * size:
            return found
        if mu * kinks > _FINEST * size:
            mu *= _SHRINK
    return best
