"""A loss that is added as docs/architecture.md says is solved like the built-in ones."""

import cvxpy as cp
import numpy as np
import pytest

import marginviz
from marginviz.learn.objective.losses import LOSSES, SmoothLoss
from tests.oracles import clouds

WIDTH = 0.5


class SmoothedHinge(SmoothLoss):
    """Straight below m = ½, so that at w = 0 it has no curvature at all."""

    name = title = description = tex = "smoothed-hinge"
    has_support_vectors = True

    def value(self, m):
        slack = np.maximum(0, 1 - m)
        return np.where(slack < WIDTH, slack**2 / (2 * WIDTH), slack - WIDTH / 2)

    def slope(self, m):
        return np.clip((m - 1) / WIDTH, -1, 0)

    def curvature(self, m):
        return ((m >= 1 - WIDTH) & (m < 1)) / WIDTH

    def dual(self, pull):
        return pull - WIDTH * pull**2 / 2


@pytest.mark.parametrize("regulariser", ["none", "l1", "l2"])
def test_it_reaches_cvxpys_optimum(regulariser, monkeypatch):
    monkeypatch.setitem(LOSSES, SmoothedHinge.name, SmoothedHinge())
    for seed in range(10):
        X, y = clouds(seed, positives=0.3, gap=0.6)
        w, b = cp.Variable(2), cp.Variable()
        loss = cp.sum(cp.huber(cp.pos(1 - cp.multiply(y, X @ w + b)), WIDTH)) / (2 * WIDTH)
        penalty = {"none": 0, "l1": cp.norm1(w), "l2": cp.sum_squares(w)}[regulariser]
        least = cp.Problem(cp.Minimize(loss + penalty)).solve(solver="CLARABEL")
        fit = marginviz.fit(X, y, SmoothedHinge.name, regulariser)
        assert (fit.status, fit.objective) == ("optimal", pytest.approx(least, rel=1e-6))
