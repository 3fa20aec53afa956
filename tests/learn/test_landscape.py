import numpy as np
import pytest

from marginviz.learn.dataset import Dataset
from marginviz.learn.landscape import MOST_POINTS, Section, survey
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.prepared_problem import prepare

W1, W2 = np.array([-1.3, 0.0, 0.7, 2.1]), np.array([-0.9, 0.0, 1.1])


def problem_of(count=12, apart=0.6, **model):
    y = np.where(np.arange(count) % 3, -1.0, 1.0)
    X = np.random.default_rng(1).normal(size=(count, 2)) + apart * y[:, None]
    return prepare(ModelSpec(**{"strength": 0.7, **model}), Dataset.of_signs(X, y)).problem


def brute_force(problem, biases):
    """The least objective among these biases, for each cell of the grid."""

    def least(w1, w2):
        thetas = np.column_stack([np.tile([w1, w2], (len(biases), 1)), biases])
        m = problem.y * (problem.X @ (w1, w2) + biases[:, None])
        penalty = problem.penalty_weight * problem.penalty(thetas)
        if problem.is_hard:
            return np.where(m.min(axis=1) >= 1, penalty, np.inf).min()
        return (problem.loss_weight * problem.loss.value(m).sum(axis=1) + penalty).min()

    return np.array([[least(w1, w2) for w1 in W1] for w2 in W2])


@pytest.mark.parametrize("bias", ["free", "penalised"])
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("loss", LOSSES)
def test_the_heights_are_those_of_brute_force(loss, regulariser, bias):
    problem = problem_of(loss=loss, regulariser=regulariser, bias=bias)
    held = survey(problem, W1, W2, 0.4).objective
    assert held == pytest.approx(brute_force(problem, np.array([0.4])))
    # Biases a thousandth apart miss a kink by at most half that, times a slope below ten.
    best, tried = (
        survey(problem, W1, W2, None).objective,
        brute_force(problem, np.arange(-8000, 8001) / 1000),
    )
    assert np.all(best <= tried + 1e-4)
    assert best == pytest.approx(tried, abs=5e-3)


def test_a_section_of_many_weights_counts_the_loss_and_penalty_of_those_held():
    X, y = np.random.default_rng(2).normal(size=(12, 4)), np.resize([-1.0, 1.0], 12)
    problem = prepare(ModelSpec(strength=0.7, regulariser="l1"), Dataset.of_signs(X, y)).problem
    section = Section.through(np.array([0.3, 9.0, -0.8, 9.0]), (3, 1))
    w = np.array([[(0.3, up, -0.8, across) for across in W1] for up in W2])
    expected = np.abs(w).sum(axis=2) + 0.7 * np.maximum(0, 1 - y * (w @ X.T + 0.4)).sum(axis=2)
    assert survey(problem, W1, W2, 0.4, section).objective == pytest.approx(expected)


def test_weights_that_break_a_hard_margin_are_infinitely_high():
    problem = problem_of(apart=2.0, hard=True)
    heights = survey(problem, W1, W2, None).objective
    assert 0 < np.isinf(heights).sum() < heights.size
    assert heights == pytest.approx(brute_force(problem, np.arange(-8000, 8001) / 1000))


def test_a_sample_stands_in_for_many_points_at_their_full_weight():
    problem = problem_of(8 * MOST_POINTS)
    exact = brute_force(problem, np.array([0.0]))
    assert survey(problem, W1, W2, 0.0).objective == pytest.approx(exact, rel=0.15)
