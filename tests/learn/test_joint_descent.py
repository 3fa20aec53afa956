"""The joint problem's margins and gradient, and the stepping solvers on it."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from marginviz.learn.solvers.iterative.gradient import GradientDescent
from marginviz.learn.solvers.iterative.perceptron import PerceptronAlgorithm
from marginviz.learn.solvers.iterative.stochastic import StochasticDescent
from marginviz.learn.solvers.solution import Remark, Status
from tests.joint_problems import blobs, joint, objective

X, LABELS = blobs(0, 30, gap=2)
X -= X.mean(axis=0)
THETA = np.random.default_rng(0).normal(size=9)


@pytest.mark.parametrize("bias", ["free", "penalised"])
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_objective_and_gradient_follow_the_formula(loss, regulariser, bias):
    problem = joint(X, LABELS, loss, regulariser, 0.7, bias, np.linspace(0.5, 2, 30))
    m = problem.margins(THETA)
    assert problem.objective(THETA, m) == pytest.approx(objective(problem, THETA), rel=1e-13)
    rises = [
        objective(problem, THETA + h) - objective(problem, THETA - h) for h in 1e-6 * np.eye(9)
    ]
    assert_allclose(problem.gradient(THETA, m), np.array(rises) / 2e-6, atol=1e-6)


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_the_points_own_gradients_sum_to_the_whole(loss):
    problem = joint(X, LABELS, loss, "none")
    tangents = (problem.tangent(THETA, row) for row in range(30))
    total = sum(problem.loss.slope(m) * slope for m, slope in tangents)
    assert_allclose(total, problem.gradient(THETA, problem.margins(THETA)), atol=1e-12)


def test_the_softmax_margin_does_not_overflow():
    problem = joint([[1.0], [1.0], [1.0]], [0, 1, 2], "logistic")
    assert_allclose(problem.margins(np.array([1e5, 0, 0, 0, -1e5, 0])), [1e5, -1e5, -2e5])


@pytest.mark.parametrize("kind", [GradientDescent, StochasticDescent])
@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_descent_reaches_the_optimum(kind, loss):
    problem = joint(X, LABELS, loss)
    solver = kind(problem)
    found = solver.solve()
    assert found.remark is Remark.CONVERGED
    least = objective(problem, solver.optimum.theta)
    assert objective(problem, found.theta) <= least * (1 + solver.tolerance)
    assert found.theta[2::3].sum() == pytest.approx(0, abs=1e-10)


@pytest.mark.parametrize(
    ("kind", "loss"),
    [
        (GradientDescent, "hinge"),
        (StochasticDescent, "logistic"),
        (PerceptronAlgorithm, "perceptron"),
    ],
)
def test_a_run_replays_exactly_from_any_iterate(kind, loss):
    solver = kind(joint(X, LABELS, loss))
    run = list(islice(solver.iterates(solver.origin()), 45))
    for start in (0, 17, 29):
        assert_array_equal(solver.run(run[start], 44 - start)[0].theta, run[-1].theta)


def test_the_perceptron_moves_the_true_class_and_the_best_wrong_one():
    solver = PerceptronAlgorithm(joint([[1], [3], [-2]], [0, 1, 2], "perceptron", "none"))
    first, second = islice(solver.iterates(solver.origin()), 2)
    assert_array_equal(first.theta, [1, 1, -1, -1, 0, 0])
    assert_array_equal(second.theta, [-2, 0, 2, 0, 0, 0])
    found = solver.solve()
    assert (found.status, found.remark) == (Status.OPTIMAL, Remark.CLEAN_PASS)
    assert solver.problem.margins(found.theta).min() > 0


def test_the_perceptron_knows_when_it_cannot_converge():
    solver = PerceptronAlgorithm(joint(X, LABELS, "perceptron", "none"), steps=50)
    assert solver.solve().remark is Remark.NEVER_CLEAN
