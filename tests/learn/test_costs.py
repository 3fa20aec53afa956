"""A cost per row, through the objective and every exact method."""

import numpy as np
import pytest

from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import L2


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_a_whole_cost_counts_in_the_objective_and_gradient_like_repeats(loss):
    rng = np.random.default_rng(0)
    X, y, theta = rng.normal(size=(9, 2)), rng.choice([-1.0, 1.0], 9), rng.normal(size=3)
    costs = rng.integers(1, 5, 9)
    costed = BinaryProblem(X, y, loss, L2, 0.7, costs=costs.astype(float))
    repeated = BinaryProblem(X.repeat(costs, axis=0), y.repeat(costs), loss, L2, 0.7)
    for figure in (BinaryProblem.objective, BinaryProblem.gradient):
        expected = figure(repeated, theta, repeated.margins(theta))
        assert figure(costed, theta, costed.margins(theta)) == pytest.approx(expected)
