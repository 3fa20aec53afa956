import numpy as np
import pytest

import marginviz
from marginviz.data.builtin import DATA_SETS, Recipe, build_table
from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prepared_problem import prepare
from tests.oracles import FITTED, clouds

PAIR = [[0, 1], [2, 1]], [-1, 1]
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]
AND = [[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 0, 1]


def line(*data, **options):
    fit = marginviz.fit(*data, **options)
    return pytest.approx([*fit.w, fit.b])


def built_in(name):
    points = DATA_SETS[name].choice.dataset(build_table(Recipe(name)))
    return points.X, points.y


def test_gradient_steps_by_hand():
    # Both points pull: Σ y·(x, 1) = (2, 0, 0). In the C form that is weighted by C.
    options = {"solver": "gd", "learning_rate": 0.1}
    assert line(*PAIR, C=2, steps=1, **options) == [0.4, 0, 0]
    assert line(*PAIR, C=2, steps=2, **options) == [0.4 - 0.1 * (0.8 - 4), 0, 0]
    assert line(*PAIR, lam=1, regulariser="l1", steps=2, **options) == [0.2 - 0.1 * (1 - 2), 0, 0]
    assert line(*PAIR, loss="logistic", steps=1, **options) == [0.1 / np.log(2), 0, 0]
    assert line(*PAIR, loss="perceptron", regulariser="none", steps=1, **options) == [0.2, 0, 0]
    assert line(*PAIR, steps=0, **options) == [0, 0, 0]


def test_stochastic_steps_by_hand():
    # The regulariser's share is 2λw/n = w. Each seed takes the two points in one of two orders.
    negative_first = [0.2, -0.1 + 0.1 * (1 + 0.1), 0]
    positive_first = [0.2 - 0.1 * 0.2, 0.1 - 0.1 * (1 + 0.1), 0]
    options = {"solver": "sgd", "learning_rate": 0.1, "lam": 1, "steps": 2}
    lines = [line(*PAIR, seed=seed, **options) for seed in range(8)]
    assert all(found in (negative_first, positive_first) for found in lines)
    assert negative_first in lines
    assert positive_first in lines


def test_each_epoch_visits_every_point_in_a_new_order():
    rule = prepare(
        ModelSpec(solver="sgd", learning_rate=1e-3), Dataset.of_signs(*clouds(0, count=9))
    ).solver()
    rows = [rule.run(rule.origin(), steps)[0].row for steps in range(1, 19)]
    assert sorted(rows[:9]) == sorted(rows[9:]) == list(range(9))
    assert rows[:9] != rows[9:]


def test_perceptron_updates_by_hand():
    # Row 1 is wrong at m = 0. Rows 2 and 3 are then right, row 4 is not, and row 1 is at 0 again.
    updates = [[0, 0, -1], [1, 1, 0], [1, 1, -1], [0, 1, -2]]
    for steps, expected in enumerate(updates, 1):
        assert line(*AND, solver="perceptron", steps=steps) == expected
    fit = marginviz.fit(*AND, loss="perceptron", solver="perceptron")
    assert fit.status == "optimal"
    assert fit.predict(AND[0]).tolist() == AND[1]


@pytest.mark.parametrize("solver", ["gd", "sgd", "perceptron"])
@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_carrying_on_from_an_iterate_is_the_same_run(solver, loss):
    rule = prepare(ModelSpec(loss, solver=solver), Dataset.of_signs(*clouds(2, count=7))).solver()
    whole = rule.run(rule.origin(), 20)[0]
    for first in (1, 7, 10):
        resumed = rule.run(rule.run(rule.origin(), first)[0], 20 - first)[0]
        assert (resumed.step, resumed.theta.tolist()) == (whole.step, whole.theta.tolist())


@pytest.mark.parametrize("name", ["iris", "separable", "overlapping", "outlier", "moons", "xor"])
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("loss", FITTED)
def test_the_automatic_rate_reaches_the_optimum(name, loss, regulariser):
    X, y = built_in(name)
    fit = marginviz.fit(X, y, loss, regulariser, C=2, solver="gd")
    assert fit.status == "optimal"
    assert fit.objective == pytest.approx(marginviz.fit(X, y, loss, regulariser, 2).objective, 1e-4)


@pytest.mark.parametrize("name", ["overlapping", "separable", "moons"])
@pytest.mark.parametrize("loss", FITTED)
def test_automatic_sgd_reaches_the_optimum(loss, name):
    X, y = built_in(name)
    fit = marginviz.fit(X, y, loss, C=2, solver="sgd")
    assert fit.status == "optimal"
    assert fit.objective == pytest.approx(marginviz.fit(X, y, loss, C=2).objective, 1e-3)


def test_a_converged_descent_has_the_optimums_support_vectors():
    X, y = built_in("iris")
    descended, exact = marginviz.fit(X, y, C=2, solver="gd"), marginviz.fit(X, y, C=2)
    assert descended.support.tolist() == exact.support.tolist()


@pytest.mark.parametrize("solver", ["gd", "sgd"])
@pytest.mark.parametrize("loss", ["squared", "exponential", "hinge"])
def test_too_large_a_rate_diverges_to_a_finite_line(solver, loss):
    fit = marginviz.fit(*clouds(0), loss, solver=solver, learning_rate=100)
    assert fit.status == "diverged"
    assert np.isfinite([*fit.w, fit.b]).all()
    assert "Lower the learning rate" in fit.message


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_descent_on_zero_one_loss_stands_still(solver):
    fit = marginviz.fit(*AND, "zero-one", solver=solver)
    assert (fit.w.tolist(), fit.status) == ([0, 0], "step_limit")
    assert "flat" in fit.message


def test_the_perceptron_says_when_it_cannot_converge():
    hopeless, early = (marginviz.fit(*data, solver="perceptron", steps=5) for data in (XOR, AND))
    assert hopeless.status == early.status == "step_limit"
    assert "cannot converge" in hopeless.message
    assert "Allow more steps" in early.message


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_without_a_minimum_the_weights_keep_growing(solver):
    short, long = (
        marginviz.fit(*AND, "exponential", "none", solver=solver, steps=steps)
        for steps in (100, 1000)
    )
    assert long.status == "no_minimum"
    assert long.margin < short.margin
