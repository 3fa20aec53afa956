import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC

import marginviz
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.scikit import scikit_strength
from tests.oracles import clouds

TIGHT = {"tol": 1e-10, "max_iter": 1_000_000}
PEERS = [
    ("hinge", "l2", "free", SVC(kernel="linear", tol=1e-10)),
    ("hinge", "l2", "penalised", LinearSVC(loss="hinge", **TIGHT)),
    ("squared-hinge", "l2", "penalised", LinearSVC(**TIGHT)),
    ("squared-hinge", "l1", "penalised", LinearSVC(penalty="l1", tol=1e-8, max_iter=10**6)),
    ("logistic", "l2", "free", LogisticRegression(solver="newton-cholesky", **TIGHT)),
    ("logistic", "l1", "free", LogisticRegression(l1_ratio=1, solver="saga", **TIGHT)),
    ("squared", "l2", "free", Ridge()),
    ("squared", "l1", "free", Lasso(**TIGHT)),
]


@pytest.mark.parametrize(("loss", "regulariser", "bias", "peer"), PEERS)
def test_the_converted_strength_gives_the_same_line(loss, regulariser, bias, peer):
    X, y = clouds(0, count=61)
    strength = scikit_strength(ModelSpec(loss, regulariser, strength=0.7), len(y))
    peer.set_params(**{strength.parameter: strength.value}, random_state=0).fit(X, y)
    fit = marginviz.fit(X, y, loss, regulariser, C=0.7, bias=bias)
    np.testing.assert_allclose([*fit.w, fit.b], np.append(peer.coef_, peer.intercept_), atol=1e-4)


def test_alpha_is_the_dual_variable():
    X, y = clouds(0, count=61)
    fit, peer = marginviz.fit(X, y, C=3), SVC(kernel="linear", C=1.5, tol=1e-10).fit(X, y)
    assert fit.support.tolist() == sorted(peer.support_)
    np.testing.assert_allclose(fit.alpha[peer.support_], np.abs(peer.dual_coef_[0]), atol=1e-4)
    np.testing.assert_allclose((fit.alpha * y) @ X, fit.w, atol=1e-12)


@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler()), ("range", MinMaxScaler((-1, 1)))]
)
def test_scaling_is_the_fit_of_scaled_features(scale, scaler):
    X, y = clouds(0)
    Z = scaler.fit_transform(X)
    ours, theirs = marginviz.fit(X, y, scale=scale), marginviz.fit(Z, y)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(Z), atol=1e-9)
    assert ours.objective == pytest.approx(theirs.objective)
