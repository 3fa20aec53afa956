import math

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import marginviz
from marginviz.learn.classifier import LinearClassifier, MulticlassClassifier
from marginviz.learn.probabilities import probabilities
from marginviz.learn.schemes import SCHEMES, OneVsOne
from tests.scenes import blobs

X, LABELS = blobs(1, classes=4, spread=2)


@pytest.mark.parametrize(
    ("labels", "scheme"), [(LABELS > 1, "joint"), (LABELS, "joint"), (LABELS, "one-vs-rest")]
)
def test_they_are_scikit_learns(labels, scheme):
    fit = marginviz.fit(X, labels, "logistic", C=2 * math.log(2), multiclass=scheme)
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    peer = (peer if scheme == "joint" else OneVsRestClassifier(peer)).fit(X, labels)
    np.testing.assert_allclose(fit.predict_proba(X), peer.predict_proba(X), atol=1e-7)


def test_pairs_that_agree_give_the_softmax():
    rows, scheme = np.random.default_rng(0).normal(size=(4, X.shape[1] + 1)), OneVsOne(4)
    pairs = [LinearClassifier(rows[later] - rows[earlier]) for earlier, later in scheme.splits]
    found = probabilities(MulticlassClassifier.of(pairs, scheme), X)
    np.testing.assert_allclose(found, softmax(X @ rows[:, :-1].T + rows[:, -1], axis=1))


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("labels", [LABELS > 1, LABELS])
def test_they_sum_to_one_however_far_out(labels, scheme):
    fit = marginviz.fit(X, labels, "logistic", multiclass=scheme)
    np.testing.assert_allclose(fit.predict_proba(np.vstack([X, 1e90 * X])).sum(axis=1), 1)
    assert fit.predict_proba(X[:0]).shape == (0, len(fit.classes))


def test_other_losses_say_that_they_give_scores():
    with pytest.raises(ValueError, match="hinge loss gives scores, not probabilities"):
        marginviz.fit(X, LABELS).predict_proba(X)
