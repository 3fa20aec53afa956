"""Wide and many-featured tables, and the flaws that real ones have."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.svm import SVC

import marginviz
from marginviz.learn.solvers.dense import column_generation, solve
from tests.oracles import FITTED, clouds, cvxpy_line, objective
from tests.problems import verdict
from tests.wide_problems import FLAWS, flawed, wide_problem


def assert_as_good_as_cvxpy(X, y, **options):
    fit = marginviz.fit(X, y, **options)
    assert fit.status == "optimal"
    least = objective(X, y, *cvxpy_line(X, y, **options), **options)
    assert objective(X, y, fit.w, fit.b, **options) <= least * (1 + 1e-8)
    return fit


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
def test_breast_cancer_in_its_own_units(loss, regulariser):
    X, y = load_breast_cancer(return_X_y=True)
    assert_as_good_as_cvxpy(X[::2], 2.0 * y[::2] - 1, loss=loss, regulariser=regulariser, lam=1)


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize("bias", ["free", "penalised"])
def test_the_lasso_on_a_wide_table_keeps_fewer_features_than_points(loss, bias):
    X, y = clouds(1, count=20, features=250)
    fit = assert_as_good_as_cvxpy(X, y, loss=loss, regulariser="l1", lam=0.1, bias=bias)
    assert 0 < np.count_nonzero(fit.w) <= len(y)


@pytest.mark.parametrize("options", [{"loss": "hinge"}, {"loss": "logistic"}, {"C": np.inf}])
def test_leaving_features_out_changes_nothing(options, monkeypatch):
    X, y = flawed("offsets", 30, 160)
    X[:, 150:] = X[:, :10]
    by_columns = marginviz.fit(X, y, regulariser="l1", **options)
    monkeypatch.setattr(column_generation, "_BATCH", 1000)
    whole = marginviz.fit(X, y, regulariser="l1", **options)
    assert by_columns.status == whole.status == "optimal"
    np.testing.assert_allclose(by_columns.w, whole.w, atol=1e-7)
    np.testing.assert_array_equal(by_columns.w == 0, whole.w == 0)


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_does_not_cost_the_optimum(flaw):
    assert_as_good_as_cvxpy(*flawed(flaw, 60, 20), lam=1)
    assert_as_good_as_cvxpy(*flawed(flaw, 15, 120), loss="logistic", regulariser="l1", lam=1)


@pytest.mark.parametrize("loss", ["logistic", "squared-hinge", "squared"])
def test_a_start_in_single_precision_leaves_no_trace_in_the_gradient(loss):
    X, y = flawed("indicators", 1500, 40)
    fit = marginviz.fit(X, y, loss)
    pull = (
        fit.alpha * y * np.where(y * fit.decision_function(X) > 1, (-1) ** (loss == "squared"), 1)
    )
    np.testing.assert_allclose(pull @ X, 2 * fit.w, atol=1e-5)


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
@pytest.mark.parametrize("regulariser", ["none", "l1", "l2"])
@pytest.mark.parametrize("flaw", ["duplicated columns", "indicators"])
def test_the_order_of_the_rows_does_not_choose_among_equal_features(loss, regulariser, flaw):
    X, y = flawed(flaw, 200, 24)
    fit, backwards = (marginviz.fit(X[::k], y[::k], loss, regulariser) for k in (1, -1))
    np.testing.assert_allclose(fit.w, backwards.w, atol=1e-6)


@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_a_rare_level_of_one_class_leaves_no_minimum(loss, monkeypatch):
    X, y = clouds(0, count=300, features=15)
    X[:, 3] = 0
    X[np.flatnonzero(y > 0)[:2], 3] = 1
    assert marginviz.fit(X, y, loss, "none").status == "no_minimum"
    X[np.flatnonzero(y < 0)[0], 3] = 1
    monkeypatch.delattr(solve, "_is_separable_with_ties")
    assert_as_good_as_cvxpy(X, y, loss=loss, regulariser="none")


def test_no_random_wide_problem_is_refuted_or_left_uncertified():
    for seed in range(16):
        if wide_problem(seed)[0].size < 3000:
            status, judged = verdict(seed, wide_problem)
            assert status != "step_limit", seed
            assert judged != "REFUTES", seed


def test_rbf_on_many_features_is_scikit_learns():
    X, y = clouds(2, count=300, features=20)
    fit = marginviz.fit(X + 1e6, y, C=2, kernel="rbf", gamma=0.05)
    scores = SVC(gamma=0.05, tol=1e-9).fit(X, y).decision_function(X + 0.1)
    np.testing.assert_allclose(fit.decision_function(X + 1e6 + 0.1), scores, atol=1e-5)


def test_the_zero_one_loss_names_its_limit():
    with pytest.raises(ValueError, match="at most two features, not 30"):
        marginviz.fit(*clouds(0, count=50, features=30), "zero-one")
