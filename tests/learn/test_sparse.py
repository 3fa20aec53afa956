import subprocess
import sys
import threading

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from marginviz.explain.status import explain
from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOSSES, ConvexLoss
from marginviz.learn.prepared_problem import prepare
from marginviz.learn.solvers.solution import Remark
from marginviz.learn.solvers.sparse import lasso, newton, ridge
from marginviz.learn.training import optimise, train
from tests.oracles import CONVEX, cvxpy_line, objective


def bags(seed, count=60, words=90, clashes=0):
    """Counts by Zipf's law, with repeated and empty texts. `clashes` are in both classes."""
    rng = np.random.default_rng(seed)
    X = rng.poisson(2 / np.arange(1, words + 1), size=(count, words)).astype(float)
    X[1], X[2] = X[0], 0
    y = np.where(X @ rng.normal(size=words) > 0, 1.0, -1.0)
    return np.vstack([X, X[:clashes]]), np.append(y, -y[:clashes])


def fit(X, y, **options):
    return train(ModelSpec(**options), Dataset.of_signs(sparse.csr_array(X), y))


@pytest.mark.parametrize("bias", ["free", "penalised"])
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("loss", CONVEX)
def test_objective_is_within_a_millionth_of_cvxpys(loss, regulariser, bias):
    for seed, lam in enumerate([1e-3, 0.7, 40.0]):
        X, y = bags(seed, clashes=4 * seed)
        options = {"loss": loss, "regulariser": regulariser, "bias": bias}
        result = fit(X, y, form="lambda", strength=lam, **options)
        ours = objective(X, y, result.w, result.b, lam=lam, **options)
        theirs = objective(X, y, *cvxpy_line(X, y, lam=lam, **options), lam=lam, **options)
        assert result.status == "optimal"
        assert ours == pytest.approx(theirs, rel=1e-6, abs=1e-8)
        assert result.objective == pytest.approx(ours, rel=1e-6)


@pytest.mark.parametrize("loss", [each for each in LOSSES.values() if isinstance(each, ConvexLoss)])
def test_a_losss_dual_is_the_least_of_loss_plus_pull_times_margin(loss):
    m = np.linspace(-8, 8, 160_001)
    pulls = np.array([0.01, 0.3, 0.99])
    least = [(loss.value(m) + pull * m).min() for pull in pulls]
    np.testing.assert_allclose(loss.dual(pulls), least, atol=1e-7)


@pytest.mark.parametrize("C", [0.02, 2.0, 2000.0])
def test_the_soft_svm_is_scikit_learns_with_the_dense_solvers_support_vectors(C):
    X, y = bags(3, count=150, words=200, clashes=2)
    result = fit(X, y, strength=C)
    svc = SVC(kernel="linear", C=C / 2, tol=1e-8).fit(X, y)
    np.testing.assert_allclose(result.w, svc.coef_[0], atol=1e-4)
    np.testing.assert_allclose((result.alpha * y) @ X, result.w, atol=1e-5)
    assert (result.support == train(ModelSpec(strength=C), Dataset.of_signs(X, y)).support).all()
    assert not result.w[~X[result.support].any(axis=0)].any()


def test_l1_has_true_zeros_where_scikit_learn_has_them():
    X, y = bags(4, count=200)
    result = fit(X, y, loss="logistic", regulariser="l1", bias="penalised", strength=0.5)
    theirs = LogisticRegression(C=0.5 / np.log(2), l1_ratio=1, solver="liblinear", tol=1e-10)
    w = theirs.set_params(max_iter=1000, random_state=0).fit(X, y).coef_[0]
    assert 0 < np.count_nonzero(w) < len(w) / 2
    assert ((result.w == 0) == (w == 0)).all()
    np.testing.assert_allclose(result.w, w, atol=1e-4)


@pytest.mark.parametrize("regulariser", ["l1", "l2"])
def test_row_order_changes_nothing_and_twin_words_share_their_weight(regulariser):
    X, y = bags(5)
    X = np.hstack([X, X])
    result = fit(X, y, regulariser=regulariser)
    np.testing.assert_array_equal(*np.split(result.w, 2))
    backwards = fit(X[::-1], y[::-1], regulariser=regulariser)
    np.testing.assert_allclose(backwards.theta, result.theta, atol=1e-5)


@pytest.mark.parametrize("regulariser", ["l1", "l2"])
def test_hard_margin_agrees_with_cvxpy(regulariser):
    X, y = bags(6)
    result = fit(X, y, regulariser=regulariser, hard=True)
    w, _ = cvxpy_line(X, y, regulariser=regulariser, hard=True)
    assert result.status == "optimal"
    least = np.abs(w).sum() if regulariser == "l1" else w @ w
    assert result.objective == pytest.approx(least, rel=1e-6)
    assert fit(*bags(6, clashes=1), regulariser=regulariser, hard=True).status == "not_separable"
    exclusive_or = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([1.0, 1, -1, -1])
    assert fit(*exclusive_or, regulariser=regulariser, hard=True).status == "not_separable"


@pytest.mark.parametrize("loss", CONVEX)
def test_without_a_regulariser_the_dense_solver_agrees(loss):
    few_words = bags(7, count=80, words=3)[0], np.tile([1.0, -1.0], 40)
    # Only the difference of the two words is one-sided.
    tied = np.array([[1.0, 1], [1, 1], [2, 1], [0, 0], [0, 0]]), np.array([1.0, -1, 1, 1, -1])
    for X, y in (bags(7), bags(8, clashes=5), few_words, tied):
        result = fit(X, y, loss=loss, regulariser="none")
        dense = train(ModelSpec(loss=loss, regulariser="none"), Dataset.of_signs(X, y))
        assert result.status == dense.status
        assert np.isfinite(result.theta).all()
        if dense.status == "optimal":
            assert result.objective == pytest.approx(dense.objective, rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("C", [0.0, 1e-9, 1e6])
def test_extreme_strengths_and_a_matrix_of_zeros(C, regulariser):
    X, y = bags(9, clashes=2)
    for features in (X, 0 * X):
        result = fit(features, y, strength=C, regulariser=regulariser)
        dense = train(ModelSpec(strength=C, regulariser=regulariser), Dataset.of_signs(features, y))
        assert result.status == "optimal"
        assert result.objective == pytest.approx(dense.objective, rel=1e-6)
        assert explain(result)


def test_an_interval_of_optimal_b_gives_its_midpoint():
    result = fit(np.array([[3.0], [0.0]]), np.array([1.0, -1.0]), strength=0.1)
    assert result.solution.remark is Remark.BIAS_INTERVAL
    np.testing.assert_allclose(result.theta, [0.15, -0.225], atol=1e-7)


def test_any_guess_gives_the_same_fit():
    X, y = bags(10)
    setup = prepare(
        ModelSpec(loss="squared-hinge", strength=50.0), Dataset.of_signs(sparse.csr_array(X), y)
    )
    cold = optimise(setup.model, setup.dataset)
    for guess in (cold.theta, 0.9 * cold.theta, -1e3 * cold.theta):
        np.testing.assert_allclose(
            optimise(setup.model, setup.dataset, guess).theta, cold.theta, atol=1e-5
        )


@pytest.mark.parametrize("solver", ["gd", "sgd", "perceptron"])
def test_descent_takes_the_same_steps_as_on_a_dense_matrix(solver):
    X, y = bags(11, clashes=1)
    options = {"loss": "logistic", "solver": solver, "learning_rate": 0.01, "steps": 150}
    result, dense = fit(X, y, **options), train(ModelSpec(**options), Dataset.of_signs(X, y))
    assert (result.status, result.solution.remark) == (dense.status, dense.solution.remark)
    np.testing.assert_allclose(result.theta, dense.theta, atol=1e-10)


@pytest.mark.parametrize("regulariser", ["l1", "l2"])
def test_an_unfinished_solve_is_not_called_optimal(regulariser, monkeypatch):
    monkeypatch.setattr(ridge, "_MOST_ROUNDS", 2)
    monkeypatch.setattr(lasso, "_MOST_STEPS", 4)
    result = fit(*bags(12), regulariser=regulariser)
    assert (result.status, result.solution.remark) == ("step_limit", Remark.UNCERTIFIED)


def test_a_block_too_large_to_factor_is_left_to_conjugate_gradients(monkeypatch):
    X, y = bags(13)
    expected = fit(X, y, regulariser="l1").objective
    monkeypatch.setattr(newton, "MOST_FACTORED", 0)
    result = fit(X, y, regulariser="l1")
    assert result.status == "optimal"
    assert result.objective == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("regulariser", ["none", "l1", "l2"])
def test_a_solve_can_be_cancelled(regulariser):
    request = threading.Event()
    request.set()
    with cancelled_by(request), pytest.raises(Cancelled):
        fit(*bags(14), regulariser=regulariser)


@pytest.mark.parametrize(
    ("options", "cause"), [({"loss": "zero-one"}, "convex loss"), ({"scale": "range"}, "scaling")]
)
def test_what_a_bag_of_words_cannot_have_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        fit(*bags(15), **options)


def test_a_dense_fit_and_its_path_import_no_scipy():
    script = (
        "import sys, marginviz, marginviz.learn.strength_path;"
        "marginviz.fit([[0, 0], [1, 1]], [0, 1]).message;"
        "assert not {'scipy', 'requests'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
