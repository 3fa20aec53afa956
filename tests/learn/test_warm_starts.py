"""Refitting from the previous optimum, as a drag does."""

import numpy as np
import pytest

from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.solvers.dense import working_set
from marginviz.learn.training import train
from tests.oracles import clouds
from tests.weighted_problems import weighted_verdict

MODELS = [{}, {"regulariser": "l1"}, {"bias": "penalised"}, {"regulariser": "none"}, {"C": np.inf}]


def drag(X, y, model, step):
    """Each place of a support vector on its way, with the fit from just before."""
    result = train(model, Dataset.of_signs(X, y))
    row = np.flatnonzero(result.on_margin)[0]
    for _ in range(8):
        X = X.copy()
        X[row, 0] += step
        yield Dataset.of_signs(X, y), result.theta
        result = train(model, Dataset.of_signs(X, y))


@pytest.mark.parametrize("options", MODELS)
@pytest.mark.parametrize(("features", "grid"), [(2, 9), (2, 0), (4, 1), (50, 9)])
def test_a_drag_gives_the_cold_fit_even_among_ties(options, features, grid):
    X, y = clouds(3, count=80, features=features, gap=4 if "C" in options else 0.7)
    model = ModelSpec().with_options(**options)
    for dataset, previous in drag(X.round(grid), y, model, 0.25):
        warm, cold = train(model, dataset, previous), train(model, dataset)
        assert (warm.status, warm.solution.remark) == (cold.status, cold.solution.remark)
        np.testing.assert_allclose(warm.theta, cold.theta, atol=1e-8)
        np.testing.assert_allclose(warm.alpha, cold.alpha, atol=1e-7)
        np.testing.assert_array_equal(warm.theta == 0, cold.theta == 0)


def test_a_refit_knows_of_other_optima_when_only_a_clash_pulls():
    """The pair costs 2 wherever |f| ≤ 1, and the rest nothing, so the line has room to move."""
    model = ModelSpec().with_options(regulariser="none")
    for seed in range(60):
        X, y = clouds(seed, count=8, gap=8)
        dataset = Dataset.of_signs(np.vstack([X, [[0.1, 0.2]] * 2]), np.append(y, [1, -1]))
        cold = train(model, dataset)
        warm = train(model, dataset, cold.theta)
        assert np.maximum(0, 1 - warm.m).sum() == pytest.approx(2)
        assert warm.solution.remark is cold.solution.remark is not None


@pytest.mark.parametrize("options", MODELS[:-1])
def test_a_small_move_needs_only_pivots(options, monkeypatch):
    X, y = clouds(0, count=150, features=4)
    model = ModelSpec().with_options(**options)
    moves = list(drag(X, y, model, 0.02))
    monkeypatch.delattr(working_set, "solve_interior")
    assert all(train(model, *move).status == "optimal" for move in moves)


@pytest.mark.parametrize("seed", range(25))
def test_a_weighted_refit_of_several_classes_is_not_beaten_by_cvxpy(seed):
    assert weighted_verdict(seed) in (("optimal", "agrees"), ("optimal", "fails"))


@pytest.mark.parametrize("options", [*MODELS, {"loss": "squared-hinge"}, {"loss": "logistic"}])
@pytest.mark.parametrize("more", [{}, {"scale": "standard"}, {"kernel": "poly"}])
def test_any_run_of_edits_gives_the_cold_fits(options, more):
    rng, model = np.random.default_rng(0), ModelSpec().with_options(**options, **more)
    X, y = clouds(1, count=30, gap=6 if "C" in options else 1.5)
    weights = np.ones(len(y))
    result = train(model, Dataset.of_signs(X, y, weights=weights))
    for step in range(25):
        X, y, weights, row = X.copy(), y.copy(), weights.copy(), rng.integers(len(y))
        X[row] += rng.normal(size=2) * rng.choice([0.1, 1])
        y[row] *= -1 if step % 9 == 8 and "C" not in options else 1
        weights[rng.integers(len(y))] *= 3 if step % 5 == 4 else 1
        dataset = Dataset.of_signs(X, y, weights=weights)
        result, cold = train(model, dataset, result), train(model, dataset)
        assert (result.status, result.solution.remark) == (cold.status, cold.solution.remark)
        assert result.objective == pytest.approx(cold.objective, rel=1e-8)
        np.testing.assert_array_equal(result.support, cold.support)


def test_a_move_beyond_the_margin_needs_no_solver(monkeypatch):
    X, y = clouds(0)
    before = train(ModelSpec(), Dataset.of_signs(X, y))
    moved, row = X.copy(), before.m.argmax()
    moved[row] += y[row] * before.w
    monkeypatch.delattr("marginviz.learn.solvers.exact.solve_dense")
    after = train(ModelSpec(), Dataset.of_signs(moved, y), before)
    assert after.m[row] == pytest.approx(before.m[row] + before.w @ before.w)
    assert after.objective == pytest.approx(after.dual_objective, rel=1e-10)


@pytest.mark.parametrize("regulariser", ["l1", "l2"])
def test_among_several_alphas_a_refit_chooses_as_a_cold_fit_does(regulariser):
    """On a grid, more points often lie on the margin than it needs."""
    model, y = ModelSpec(strength=10.0, regulariser=regulariser), np.array([-1.0, 1.0] * 5)
    for seed in range(40):
        X = (np.random.default_rng(seed).normal(size=(10, 2)) + y[:, None]).round()
        before, moved = train(model, Dataset.of_signs(X, y)), X.copy()
        moved[before.m.argmax()] += 1, -2
        after = Dataset.of_signs(moved, y)
        assert train(model, after, before).alpha == pytest.approx(
            train(model, after).alpha, abs=1e-6
        )
