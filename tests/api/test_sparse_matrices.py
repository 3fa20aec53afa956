import re
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import marginviz
from tests.oracles import FITTED
from tests.scenes import blobs

X, LABELS = blobs(3, classes=3, features=6, each=12, spread=3)
X[np.random.default_rng(0).random(X.shape) < 0.5] = 0
Y, SPARSE = LABELS == 1, sparse.csr_array(X)
FORMATS = "csr", "csc", "coo", "lil", "dok", "bsr", "dia"


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csr_matrix])
@pytest.mark.parametrize("form", FORMATS)
def test_every_format_is_fitted_and_scored(form, kind):
    matrix, dense = kind(X).asformat(form), marginviz.fit(X, Y, "logistic")
    fit = marginviz.fit(matrix, Y, "logistic")
    np.testing.assert_allclose(fit.predict_proba(matrix), dense.predict_proba(X), atol=1e-9)
    np.testing.assert_allclose(dense.decision_function(matrix), fit.decision_function(X), atol=1e-9)


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize("bias", ["free", "penalised"])
@pytest.mark.parametrize(
    ("labels", "scheme"), [(Y, "joint"), (LABELS, "one-vs-rest"), (LABELS, "one-vs-one")]
)
def test_a_weighted_fit_is_the_dense_one(labels, scheme, loss, bias):
    options = {"multiclass": scheme, "class_weight": "balanced", "sample_weight": np.arange(36) % 4}
    fit, dense = (marginviz.fit(each, labels, loss, bias=bias, **options) for each in (SPARSE, X))
    assert (fit.status, fit.support.tolist()) == ("optimal", dense.support.tolist())
    for figure in ("w", "b", "alpha", "slack"):
        np.testing.assert_allclose(getattr(fit, figure), getattr(dense, figure), atol=1e-7)


@pytest.mark.parametrize("solver", ["gd", "sgd", "perceptron"])
def test_a_descent_takes_the_dense_steps(solver):
    options = {"solver": solver, "steps": 20, "learning_rate": 1e-3, "class_weight": {0: 2}}
    fit, dense = (marginviz.fit(each, LABELS, **options) for each in (SPARSE, X))
    np.testing.assert_allclose(fit.w, dense.w, atol=1e-12)


def test_repeated_entries_add_up_and_the_callers_matrix_is_left_alone():
    matrix = sparse.csr_array(([1.0, 1.0, 0.0], [0, 0, 0], [0, 2, 3]), shape=(2, 1))
    assert marginviz.fit(matrix, [1, 0], C=100).w == pytest.approx([1])
    assert matrix.data.tolist() == [1, 1, 0]
    assert marginviz.fit(sparse.coo_array([2, 0]), [1, 0], C=100).w == pytest.approx([1])


@pytest.mark.parametrize("scheme", ["one-vs-rest", "one-vs-one"])
def test_it_is_never_made_dense(scheme):
    wide = sparse.random_array((1000, 50_000), density=1e-4, rng=0)
    tracemalloc.start()
    try:
        fit = marginviz.fit(wide, np.arange(1000) % 3, "logistic", multiclass=scheme)
        assert (len(fit.predict(wide)), fit.message[:7]) == (1000, "Optimal")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 1000 * 50_000 / 10


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (Y, {"scale": "standard"}),
        (Y, {"kernel": "rbf"}),
        (Y, {"loss": "zero-one"}),
        (LABELS, {"multiclass": "joint"}),
    ],
)
def test_what_cannot_be_done_is_refused(labels, options):
    with pytest.raises(ValueError, match="sparse X"):
        marginviz.fit(SPARSE, labels, **options)


def test_a_kernel_refuses_to_score_it():
    with pytest.raises(ValueError, match="sparse X"):
        marginviz.fit(X, Y, kernel="rbf").predict(SPARSE)


def test_a_bad_entry_is_named():
    with pytest.raises(ValueError, match=r"X\[2, 1\] is nan"):
        marginviz.fit(sparse.csc_array([[1, 0], [0, 0], [0, np.nan]]), [0, 1, 1])


@pytest.mark.parametrize(
    ("rows", "options", "gist"),
    [
        ([[1, 0], [0, 1]], {}, "0 training points wrong"),
        ([[1, 0], [1, 0]], {"C": np.inf}, "No weights separate these points"),
        ([[1, 0], [0, 1]], {"loss": "logistic", "lam": 0}, "A feature that only one class uses"),
        ([[0, 0], [0, 0]], {}, "Use other features"),
    ],
)
def test_messages_do_not_speak_of_texts(rows, options, gist):
    message = marginviz.fit(sparse.csr_array(rows), [0, 1], **options).message
    assert gist in message
    assert not re.search("text|word|bag", message)
