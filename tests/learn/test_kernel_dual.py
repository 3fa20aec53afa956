"""The soft SVM on the RBF kernel's own matrix, which takes over where the features are too many."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import marginviz
from marginviz.learn.influence import influence_of
from marginviz.learn.inputs import as_dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.solvers.kernel import solve
from marginviz.learn.training import train
from tests.oracles import clouds
from tests.scenes import blobs, without_rbf_features


def problem(seed):
    """Some have twins, of either class, far points, or weights."""
    rng = np.random.default_rng(seed)
    X, y = clouds(seed, int(rng.integers(6, 150)), int(rng.choice([1, 2, 6])))
    if seed % 3 == 0:
        X = X.round()
    if seed % 5 == 0:
        X[0] += 1e6
    weights = rng.uniform(0.2, 5, len(y)) if seed % 2 else np.ones(len(y))
    return X, y, weights, 10 ** rng.uniform(-1.5, 1), 10 ** rng.uniform(-3, 3)


def fitted(X, y, weights, gamma, C):
    options = {"kernel": "rbf", "convention": "textbook"}
    return marginviz.fit(X, y, sample_weight=weights, gamma=gamma, C=C, **options)


def check_optimality(fit, X, y, weights, gamma, C):
    """The KKT conditions, with a kernel matrix that owes nothing to ours."""
    K = np.exp(-gamma * ((X[:, None] - X) ** 2).sum(axis=2))
    signed, shares = fit.alpha * y, fit.alpha / (C * weights)
    m = y * (K @ signed + fit.b)
    assert fit.status == "optimal"
    assert ((shares >= 0) & (shares <= 1 + 1e-12)).all()
    assert abs(signed.sum()) <= 1e-10 * fit.alpha.sum()
    assert (m[shares < 1 - 1e-9] >= 1 - 1e-8).all()
    assert (m[shares > 1e-9] <= 1 + 1e-8).all()
    np.testing.assert_allclose(y * fit.decision_function(X), m, atol=1e-9)
    np.testing.assert_allclose(fit.w, signed)


@pytest.mark.parametrize("seed", range(30))
def test_it_is_optimal_and_agrees_with_the_features(seed, monkeypatch):
    X, *_ = case = problem(seed)
    expected = fitted(*case)
    without_rbf_features(monkeypatch)
    check_optimality(fit := fitted(*case), *case)
    assert (fit.objective, fit.dual_objective) == pytest.approx([expected.objective] * 2, rel=1e-6)
    np.testing.assert_allclose(fit.decision_function(X), expected.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_rounds_too_small_for_the_support_vectors_still_arrive(seed, monkeypatch):
    without_rbf_features(monkeypatch)
    monkeypatch.setattr(solve, "_FEWEST", 10)
    monkeypatch.setattr(solve, "_MOST", 60)
    check_optimality(fitted(*(case := problem(seed))), *case)


def test_a_fit_that_is_cut_short_is_not_called_optimal(monkeypatch):
    without_rbf_features(monkeypatch)
    monkeypatch.setattr(solve, "_FEWEST", 10)
    monkeypatch.setattr(solve, "_MOST_ROUNDS", 2)
    assert marginviz.fit(*clouds(0, 100), kernel="rbf").status == "step_limit"


def test_thousands_of_points_in_many_columns_give_svcs_fit():
    X, y = clouds(0, 2600, 10)
    fit = marginviz.fit(X, y, kernel="rbf", gamma=0.1, C=2)
    peer = SVC(C=1, gamma=0.1, tol=1e-7).fit(X, y)
    assert fit.status == "optimal"
    np.testing.assert_allclose(fit.decision_function(X), peer.decision_function(X), atol=1e-5)
    signed = peer.dual_coef_[0]
    squared = signed @ rbf_kernel(peer.support_vectors_, gamma=0.1) @ signed
    assert fit.margin == pytest.approx(squared**-0.5, rel=1e-6)


def test_it_says_when_the_points_do_not_reach_each_other(monkeypatch):
    without_rbf_features(monkeypatch)
    X, y = clouds(0, 60, 6)
    assert "hardly reach" in marginviz.fit(X, y, kernel="rbf", gamma=50).message
    assert "hardly reach" not in marginviz.fit(X, y, kernel="rbf", gamma=0.1).message


@pytest.mark.parametrize("scheme", ["one-vs-rest", "one-vs-one"])
def test_several_classes_agree_with_the_features(scheme, monkeypatch):
    X, labels = blobs(0, features=3)
    expected = marginviz.fit(X, labels, kernel="rbf", multiclass=scheme)
    without_rbf_features(monkeypatch)
    fit = marginviz.fit(X, labels, kernel="rbf", multiclass=scheme)
    assert fit.w.shape[1] == len(X)
    np.testing.assert_allclose(fit.decision_function(X), expected.decision_function(X), atol=1e-6)
    assert fit.margin == pytest.approx(expected.margin)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("C", [0.1, 1.0, 30.0])
def test_influence_agrees_with_the_features(classes, C, monkeypatch):
    dataset = as_dataset(*blobs(1, classes, each=9, spread=2.0))[0]
    dataset = dataset.holding_out(np.arange(len(dataset)) < 3)
    model = ModelSpec(kernel="rbf", strength=C, multiclass="one-vs-one")
    expected = influence_of(train(model, dataset), dataset.test)
    without_rbf_features(monkeypatch)
    found = influence_of(train(model, dataset), dataset.test)
    np.testing.assert_allclose(found.values, expected.values, atol=1e-6)
    assert found.flips.tolist() == expected.flips.tolist()


def test_an_earlier_fit_of_any_kind_changes_nothing(monkeypatch):
    dataset, model = as_dataset(*clouds(0, 60))[0], ModelSpec(kernel="rbf")
    with_features = train(model, dataset)
    without_rbf_features(monkeypatch)
    scores = with_features.classifier.scores(dataset.X)
    earlier = [
        with_features,
        train(replace(model, strength=100.0), dataset),
        train(model, dataset.take(np.arange(5, 55))),
        train(model, replace(dataset, labels=1 - dataset.labels)),
    ]
    for warm in earlier:
        found = train(model, dataset, warm).classifier.scores(dataset.X)
        np.testing.assert_allclose(found, scores, atol=1e-7)
    assert train(replace(model, loss="logistic"), dataset, earlier[1]).status == "optimal"
