"""Row and class weights, against repeated rows, CVXPY and scikit-learn."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_class_weight

import marginviz
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.schemes import SCHEMES
from tests import joint_problems, oracles
from tests.scenes import blobs

X, Y = oracles.clouds(3, 40, gap=0.6, positives=0.3)
X3, Y3 = blobs(5, classes=3, each=12, spread=2)
COUNTS = np.random.default_rng(0).integers(0, 4, 40)
WEIGHTS = np.random.default_rng(1).uniform(0.1, 5, 40)

MODELS = [
    *((X, Y, {"loss": loss}) for loss in LOSSES),
    *((X, Y, {"scale": scale, "regulariser": "l1"}) for scale in ("standard", "range")),
    *((X, Y, {"kernel": kernel, "scale": "standard"}) for kernel in ("poly", "rbf")),
    (X, Y, {"bias": "penalised"}),
    (X, Y, {"C": 0, "loss": "logistic"}),
    (X, Y, {"solver": "gd", "learning_rate": 1e-3, "steps": 30, "scale": "standard"}),
    *((X3, Y3, {"multiclass": scheme, "scale": "standard"}) for scheme in SCHEMES),
    *((X3, Y3, {"multiclass": scheme, "loss": "logistic", "kernel": "rbf"}) for scheme in SCHEMES),
]


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize(("points", "labels", "options"), MODELS)
def test_a_whole_weight_repeats_its_row_and_zero_deletes_it(points, labels, options, class_weight):
    counts, options = COUNTS[: len(labels)], options | {"class_weight": class_weight}
    weighted = marginviz.fit(points, labels, sample_weight=counts, **options)
    repeated = marginviz.fit(points.repeat(counts, axis=0), labels.repeat(counts), **options)
    assert weighted.status == repeated.status
    assert weighted.objective == pytest.approx(repeated.objective, rel=1e-8)
    scores = weighted.decision_function(points), repeated.decision_function(points)
    np.testing.assert_allclose(*scores, atol=1e-6)


@pytest.mark.parametrize("loss", oracles.FITTED)
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
def test_the_objective_is_cvxpys(loss, regulariser):
    fit = marginviz.fit(X, Y, loss, regulariser, lam=2, class_weight={1: 3}, sample_weight=WEIGHTS)
    settings = {"loss": loss, "regulariser": regulariser, "lam": 2}
    settings["costs"] = WEIGHTS * np.where(Y > 0, 3, 1)
    least = oracles.objective(X, Y, *oracles.cvxpy_line(X, Y, **settings), **settings)
    assert oracles.objective(X, Y, fit.w, fit.b, **settings) == pytest.approx(least, rel=1e-7)
    assert fit.objective == pytest.approx(least, rel=1e-7)


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_the_joint_objective_is_cvxpys(loss):
    weights = {"class_weight": {0: 4, 2: 0.5}, "sample_weight": WEIGHTS[:36]}
    fit = marginviz.fit(X3, Y3, loss, lam=1, multiclass="joint", **weights)
    problem = joint_problems.joint(X3, Y3, loss, costs=WEIGHTS[:36] * np.array([4, 1, 0.5])[Y3])
    least = joint_problems.objective(problem, joint_problems.cvxpy_theta(problem))
    assert fit.objective == pytest.approx(least, rel=1e-7)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(("points", "labels"), [(X, Y), (X3, Y3)])
def test_the_weighted_svm_is_scikit_learns(points, labels, kernel):
    weights = WEIGHTS[: len(labels)]
    options = {"kernel": kernel, "degree": 2, "gamma": 0.5, "class_weight": {1: 2.5}}
    fit = marginviz.fit(
        points,
        labels,
        C=2,
        scale="standard",
        multiclass="one-vs-one",
        sample_weight=weights,
        **options,
    )
    scaled = StandardScaler().fit_transform(points, sample_weight=weights)
    peer = SVC(coef0=1, tol=1e-9, decision_function_shape="ovo", **options)
    scores = peer.fit(scaled, labels, weights).decision_function(scaled)
    # Of several classes, LIBSVM calls the earlier of a pair positive.
    expected = scores if scores.ndim == 1 else -scores
    np.testing.assert_allclose(fit.decision_function(points), expected, atol=1e-4)


def test_balanced_is_scikit_learns_and_counts_row_weights():
    fit = marginviz.fit(X, Y, "logistic", class_weight="balanced", sample_weight=WEIGHTS)
    classes = compute_class_weight("balanced", classes=fit.classes, y=Y, sample_weight=WEIGHTS)
    peer = LogisticRegression(C=1 / (2 * math.log(2)), solver="newton-cholesky", tol=1e-12)
    peer.fit(X, Y, WEIGHTS * classes[1 * (Y > 0)])
    np.testing.assert_allclose(fit.decision_function(X), peer.decision_function(X), atol=1e-7)


@pytest.mark.parametrize(("solver", "tolerance"), [("gd", 1e-10), ("sgd", 1e-3)])
def test_descent_reaches_the_weighted_optimum(solver, tolerance):
    options = {"scale": "standard", "class_weight": "balanced", "sample_weight": COUNTS}
    exact = marginviz.fit(X, Y, "logistic", **options)
    descent = marginviz.fit(X, Y, "logistic", solver=solver, **options)
    assert descent.status == "optimal"
    assert descent.objective == pytest.approx(exact.objective, rel=tolerance)


def test_a_weight_multiplies_the_perceptrons_step():
    weights = {"sample_weight": [0, 3, 1], "class_weight": {0: 2}}
    fit = marginviz.fit([9, 1, 5], [1, 0, 1], solver="perceptron", steps=1, **weights)
    assert (fit.w.tolist(), fit.b) == ([-6], -6)


@pytest.mark.parametrize(
    ("points", "labels", "scheme"), [(X, Y, "joint"), *((X3, Y3, each) for each in SCHEMES)]
)
def test_figures_keep_to_the_callers_rows(points, labels, scheme):
    """Each row comes twice, first with no weight. Both have the same slack."""
    plain = marginviz.fit(points, labels, multiclass=scheme)
    twice = points.repeat(2, axis=0), labels.repeat(2)
    fit = marginviz.fit(*twice, multiclass=scheme, sample_weight=[0, 1] * len(labels))
    assert fit.support.tolist() == (2 * plain.support + 1).tolist()
    np.testing.assert_allclose(fit.slack, plain.slack.repeat(2, axis=0), atol=1e-9)
    np.testing.assert_allclose(fit.alpha[1::2], plain.alpha, atol=1e-9)
    assert not fit.alpha[::2].any()


def test_alpha_builds_w_and_is_bounded_by_the_weight():
    fit = marginviz.fit(X, Y, C=3, sample_weight=COUNTS)
    np.testing.assert_allclose((fit.alpha * Y) @ X, fit.w)
    np.testing.assert_allclose(fit.alpha[fit.slack > 0], COUNTS[fit.slack > 0] * 3 / 2)
    assert (fit.alpha <= COUNTS * 3 / 2 + 1e-12).all()


def test_a_far_row_is_named_by_the_callers_index():
    points = X.copy()
    points[30, 0] = 1e9
    assert "X[30] lies far" in marginviz.fit(points, Y, sample_weight=np.arange(40) > 4).message


@pytest.mark.parametrize("key", [1, 1.0, np.int64(1), np.float32(1), True])
@pytest.mark.parametrize("kind", [int, float, bool, object])
def test_keys_match_labels_by_equality(key, kind):
    fit = marginviz.fit(X, (1 * (Y > 0)).astype(kind), class_weight={key: 4})
    assert fit.w.tolist() == marginviz.fit(X, Y, sample_weight=1 + 3 * (Y > 0)).w.tolist()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sample_weight": [1, -2, 1]}, r"sample_weight\[1\] is negative"),
        ({"sample_weight": [1, 1, np.nan]}, r"sample_weight\[2\] is missing"),
        ({"sample_weight": [1, pd.NA, 1]}, r"sample_weight\[1\] is missing"),
        ({"sample_weight": pd.array([1, 1, None], "Int64")}, r"sample_weight\[2\] is missing"),
        (
            {"sample_weight": np.ma.array([1, 1, 1], mask=[0, 1, 0])},
            r"sample_weight\[1\] is masked",
        ),
        ({"sample_weight": [np.inf, 1, 1]}, r"sample_weight\[0\] is inf"),
        ({"sample_weight": [1, 1, 0]}, "of the class '1' is zero"),
        ({"sample_weight": [1, 1]}, "one weight for each of X's 3 rows"),
        ({"sample_weight": 2}, "one weight for each of X's 3 rows"),
        ({"sample_weight": ["a", "b", "c"]}, "real numbers"),
        ({"sample_weight": pd.Series(["a", "b", "c"])}, "real numbers"),
        ({"class_weight": {2: 1}}, r"class 2, which y does not hold. The classes are \[0, 1\]"),
        ({"class_weight": {"1": 1}}, "class '1', which y does not hold"),
        ({"class_weight": {1: 0}}, "class “1” must be a number from"),
        ({"class_weight": {1: -1}}, "not -1"),
        ({"class_weight": {1: np.nan}}, "not nan"),
        ({"class_weight": "auto"}, "'balanced'"),
        ({"class_weight": (1, 2)}, "a dict"),
    ],
)
@pytest.mark.parametrize("function", [marginviz.fit, marginviz.show])
def test_bad_weights_name_their_cause(function, options, cause):
    with pytest.raises(ValueError, match=cause):
        function([0, 1, 2], [0, 0, 1], **options)
