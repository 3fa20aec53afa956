import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.svm import SVC, LinearSVC

import marginviz
from marginviz.learn.inputs import as_dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.scikit import scikit_strength
from marginviz.learn.training import train
from tests.scenes import blobs

X, Y = blobs(3, classes=2, each=20, spread=3)
C = 0.7


def textbook(X=X, y=Y, **options):
    return marginviz.fit(X, y, convention="textbook", **options)


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ({}, SVC(kernel="linear", C=C, tol=1e-9, max_iter=10**6)),
        ({"loss": "logistic"}, LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)),
        ({"loss": "squared-hinge", "bias": "penalised"}, LinearSVC(C=C, dual=False, tol=1e-12)),
        (
            {"loss": "squared-hinge", "bias": "penalised", "regulariser": "l1"},
            LinearSVC(C=C, penalty="l1", dual=False, tol=1e-10, max_iter=10**5, random_state=0),
        ),
    ],
)
@pytest.mark.parametrize("as_given", [np.asarray, csr_array])
def test_the_textbooks_c_is_scikit_learns(options, peer, as_given):
    fit = textbook(as_given(X), C=C, **options)
    peer.fit(X, Y)
    assert [*fit.w, fit.b] == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=2e-5)
    model = ModelSpec(strength=C, convention="textbook", **options)
    assert scikit_strength(model, len(X)).value == pytest.approx(C)


def test_alpha_is_libsvms_and_reaches_c():
    fit, peer = textbook(C=C), SVC(kernel="linear", C=C, tol=1e-9, max_iter=10**6).fit(X, Y)
    assert fit.alpha[peer.support_] == pytest.approx(abs(peer.dual_coef_[0]), abs=1e-4)
    assert fit.alpha.max() == pytest.approx(C)
    assert fit.objective == pytest.approx(fit.w @ fit.w / 2 + C * fit.slack.sum())


def test_the_hard_margin_on_and_by_hand():
    fit = textbook([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 0, 1], C=math.inf)
    assert [*fit.w, fit.objective, *fit.alpha] == pytest.approx([2, 2, 4, 0, 2, 2, 4])


def test_the_softmax_is_in_natural_logarithms():
    X, y = blobs(0, classes=3)
    fit = textbook(X, y, loss="logistic", multiclass="joint", lam=2)
    chances = (
        LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(X, y).predict_proba(X)
    )
    assert fit.objective == pytest.approx(log_loss(y, chances, normalize=False) + (fit.w**2).sum())
    assert fit.alpha == pytest.approx(chances * (1 - np.eye(3)[y]), abs=1e-7)


def test_a_step_of_descent_by_hand():
    """At 0 each point pulls with σ(0) = ½. The second step adds w, the gradient of ½‖w‖²."""
    options = {"loss": "logistic", "solver": "gd", "learning_rate": 0.1, "C": 1}
    first, second = (textbook([1, -1], [1, 0], steps=steps, **options) for steps in (1, 2))
    assert first.w == pytest.approx([0.1])
    assert second.w == pytest.approx([0.1 - 0.1 * (0.1 - 2 / (1 + math.exp(0.1)))])


@pytest.mark.parametrize("form", ["C", "lambda"])
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("loss", ["hinge", "logistic", "squared"])
def test_converting_keeps_the_line_and_comes_back(loss, regulariser, form):
    model, dataset = ModelSpec(loss, regulariser, form, 0.3), as_dataset(X, Y)[0]
    converted = model.with_convention("textbook")
    assert train(converted, dataset).theta == pytest.approx(train(model, dataset).theta)
    assert converted.with_convention("lecture") == model
