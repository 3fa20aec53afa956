"""One contract for every registered loss and regulariser."""

import numpy as np
import pytest

from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOSSES, SmoothLoss
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.prepared_problem import prepare
from tests.oracles import clouds

AWAY_FROM_KINKS = np.array([-6.3, -1.2, -0.4, 0.3, 0.9, 1.4, 5.0])
AT_MINUS_ONE_TO_TWO = {
    "zero-one": [1, 1, 0, 0],
    "perceptron": [1, 0, 0, 0],
    "hinge": [2, 1, 0, 0],
    "squared-hinge": [4, 1, 0, 0],
    "logistic": [1.894636, 1, 0.451941, 0.183118],
    "exponential": [2.718282, 1, 0.367879, 0.135335],
    "squared": [4, 1, 0, 1],
}
every_loss = pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)


def difference(function, at, step):
    return (function(at + step) - function(at - step)) / (2 * np.linalg.norm(step))


@every_loss
def test_known_values(loss):
    expected = AT_MINUS_ONE_TO_TWO[loss.name]
    np.testing.assert_allclose(loss.value(np.arange(-1.0, 3)), expected, atol=1e-6)


@every_loss
def test_derivatives_match_finite_differences(loss):
    m = AWAY_FROM_KINKS
    np.testing.assert_allclose(loss.slope(m), difference(loss.value, m, 1e-6), atol=1e-6)
    if isinstance(loss, SmoothLoss):
        np.testing.assert_allclose(loss.curvature(m), difference(loss.slope, m, 1e-6), atol=1e-6)


@pytest.mark.parametrize("loss", [k for k, loss in LOSSES.items() if isinstance(loss, SmoothLoss)])
def test_an_expansion_is_the_value_and_its_two_derivatives(loss):
    loss, m = LOSSES[loss], np.append(AWAY_FROM_KINKS, [-700, 0, 1, 700])
    apart = loss.value(m), loss.slope(m), loss.curvature(m)
    np.testing.assert_allclose(loss.expansion(m), apart, rtol=1e-14)


@every_loss
def test_extremes_are_never_nan(loss):
    with np.errstate(over="ignore"):
        values = [f(np.array([-1e9, -800, 800, 1e9])) for f in (loss.value, loss.slope)]
    assert not np.isnan(values).any()


def test_slopes_at_the_kinks():
    assert LOSSES["perceptron"].slope(np.zeros(1)) == -1
    assert LOSSES["hinge"].slope(np.ones(1)) == 0
    assert REGULARISERS["l1"].gradient(np.zeros(1)) == 0


@every_loss
@pytest.mark.parametrize("regulariser", REGULARISERS)
@pytest.mark.parametrize("bias", ["free", "penalised"])
@pytest.mark.parametrize("form", ["C", "lambda"])
def test_the_gradient_is_that_of_the_objective(loss, regulariser, bias, form):
    model = ModelSpec(loss.name, regulariser, form, 3.0, bias=bias)
    problem = prepare(model, Dataset.of_signs(*clouds(0, count=12))).problem
    theta = np.array([0.3, -0.7, 0.2])

    def objective(theta):
        return problem.objective(theta, problem.margins(theta))

    numeric = [difference(objective, theta, step) for step in 1e-6 * np.eye(3)]
    np.testing.assert_allclose(problem.gradient(theta, problem.margins(theta)), numeric, atol=1e-5)
