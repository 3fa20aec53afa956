"""One-vs-rest and one-vs-one, against scikit-learn, CVXPY and their own binary problems."""

import itertools

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import marginviz
from marginviz.learn.inputs import as_dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prepared_problem import prepare
from marginviz.learn.schemes import OneVsOne, OneVsRest
from marginviz.learn.timeline import Timeline
from marginviz.learn.training import train
from tests import oracles
from tests.scenes import blobs

IRIS = load_iris(return_X_y=True)
PEERS = {"one-vs-rest": OneVsRestClassifier, "one-vs-one": OneVsOneClassifier}


def problems(scheme, X, labels):
    """Each one's rows, and their signs."""
    classes = range(labels.max() + 1)
    if scheme == "one-vs-rest":
        return [(X, np.where(labels == k, 1.0, -1.0)) for k in classes]
    pairs = (((labels == j) | (labels == k), k) for j, k in itertools.combinations(classes, 2))
    return [(X[rows], np.where(labels[rows] == k, 1.0, -1.0)) for rows, k in pairs]


@pytest.mark.parametrize("scheme", PEERS)
@pytest.mark.parametrize(
    "kernel", [{"kernel": "linear"}, {"kernel": "rbf"}, {"kernel": "poly", "degree": 2}]
)
def test_the_svm_is_scikit_learns(scheme, kernel):
    X, labels = blobs(7, features=5, spread=1.5)
    fit = marginviz.fit(X, labels, C=2, multiclass=scheme, scale="standard", gamma=0.5, **kernel)
    svc = SVC(C=1, gamma=0.5, coef0=1, tol=1e-7, max_iter=10**6, **kernel)
    peer = make_pipeline(StandardScaler(), PEERS[scheme](svc)).fit(X, labels)
    probes = np.random.default_rng(0).normal(X.mean(axis=0), X.std(axis=0), (300, 5))
    scores = [each.decision_function(peer[0].transform(probes)) for each in peer[1].estimators_]
    assert fit.status == "optimal"
    np.testing.assert_allclose(fit.decision_function(probes), np.transpose(scores), atol=1e-4)
    assert (fit.predict(probes) == peer.predict(probes)).all()


@pytest.mark.parametrize("scheme", PEERS)
@pytest.mark.parametrize("loss", oracles.FITTED)
def test_the_objective_is_the_sum_of_cvxpys(scheme, loss):
    X, labels = blobs(2, classes=3)
    fit = marginviz.fit(X, labels, loss, "l1", lam=0.5, multiclass=scheme)
    settings = loss, "l1", 0.5
    least = sum(
        oracles.objective(rows, y, *oracles.cvxpy_line(rows, y, *settings), *settings)
        for rows, y in problems(scheme, X, labels)
    )
    assert fit.status == "optimal"
    assert fit.objective == pytest.approx(least, rel=1e-7)


def test_the_softmax_is_scikit_learns():
    fit = marginviz.fit(*IRIS, "logistic", C=2 * np.log(2), multiclass="joint")
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(*IRIS)
    np.testing.assert_allclose(fit.w, peer.coef_, atol=1e-5)
    np.testing.assert_allclose(fit.b, peer.intercept_ - peer.intercept_.mean(), atol=1e-4)


@pytest.mark.parametrize("scheme", PEERS)
@pytest.mark.parametrize("solver", ["exact", "gd", "sgd", "perceptron"])
def test_each_row_is_the_fit_of_its_binary_problem(scheme, solver):
    X, labels = blobs(3)
    options = {"solver": solver, "steps": 60}
    fit = marginviz.fit(X, labels, multiclass=scheme, **options)
    parts = [marginviz.fit(rows, y, **options) for rows, y in problems(scheme, X, labels)]
    np.testing.assert_allclose(fit.w, [part.w for part in parts], atol=1e-9)
    np.testing.assert_allclose(fit.b, [part.b for part in parts], atol=1e-9)
    np.testing.assert_allclose(fit.margin, [part.margin for part in parts])
    assert fit.objective == pytest.approx(sum(part.objective for part in parts))
    assert fit.alpha.shape == fit.slack.shape == (len(X), len(parts))
    assert fit.alpha.sum(axis=0) == pytest.approx([part.alpha.sum() for part in parts])


@pytest.mark.parametrize("scheme", [*PEERS, "joint"])
@pytest.mark.parametrize("solver", ["gd", "sgd", "perceptron"])
def test_a_played_descent_can_be_scrubbed_and_ends_where_fit_does(scheme, solver):
    dataset, _ = as_dataset(*blobs(4, classes=3, spread=0.4))
    model = ModelSpec(solver=solver, steps=150, multiclass=scheme)
    timeline = Timeline(prepare(model, dataset))
    timeline.seek(3)
    early = timeline.cursor.iterate.theta
    timeline.seek(10**6)
    (segment, last), result = timeline.head, train(model, dataset)
    solution = segment.solver.solution_at(last, timeline.ending)
    assert (solution.theta == result.solution.theta).all()
    assert (solution.status, solution.steps) == (result.status, result.steps)
    assert timeline.curves().objective[-1] == pytest.approx(result.objective)
    assert timeline.curves().error_rate[-1] == result.errors / len(dataset)
    timeline.seek(3)
    assert (timeline.cursor.iterate.theta == early).all()


def test_the_status_is_the_worst_and_names_its_problem():
    fit = marginviz.fit(*IRIS, C=np.inf, multiclass="one-vs-one")
    assert fit.status == "not_separable"
    assert fit.message.startswith("2 against 1: No line separates")
    assert marginviz.fit(*IRIS, "logistic", "none").status == "no_minimum"


def test_the_support_is_the_union():
    X, labels = blobs(5)
    parts = [marginviz.fit(rows, y) for rows, y in problems("one-vs-rest", X, labels)]
    assert set(marginviz.fit(X, labels).support) == {k for part in parts for k in part.support}


def test_a_class_between_two_others_is_explained_only_where_it_is_masked():
    names = load_iris().target_names[IRIS[1]]
    assert (
        "“versicolor” lies between “setosa” and “virginica”"
        in marginviz.fit(IRIS[0], names).message
    )
    assert "between" not in marginviz.fit(IRIS[0], names, multiclass="one-vs-one").message
    assert "between" not in marginviz.fit(*blobs(0, classes=3, spread=0.05), C=1e3).message


def test_votes_are_counted_and_a_tie_goes_to_the_summed_score():
    # The pairs are (0, 1), (0, 2) and (1, 2). In the last two rows each class wins once.
    scores = np.array([[-1, -1, 9], [1, 1, 0.1], [1, -5, 1], [1, -1, 5.0]])
    assert OneVsOne(3).standings(scores).argmax(axis=1).tolist() == [0, 2, 0, 2]
    assert (OneVsOne(3).ambiguities(scores)[0] > 0).tolist() == [False, False, True, True]


@pytest.mark.parametrize("seed", range(20))
def test_a_tie_with_a_class_that_has_no_line_goes_to_the_first_in_any_order_of_rows(seed):
    rng, labels = np.random.default_rng(seed), np.repeat([0, 1, 2], 14)
    X = np.outer(labels - 1, [3, 2]) + rng.normal(10, 0.7, size=(42, 2))
    X[1] = 60, 7
    order = rng.permutation(42)
    for rows in (slice(None), order):
        fit = marginviz.fit(X[rows], labels[rows], C=1)
        expected = (X @ fit.w.T + fit.b).round(8).argmax(axis=1)
        np.testing.assert_array_equal(fit.predict(X), expected)


def test_one_vs_rest_can_have_no_claimant_or_several():
    none, several = OneVsRest(3).ambiguities(np.array([[-1, -2, -3], [1, -2, -3], [1, 2, -3.0]]))
    assert [(none > 0).tolist(), (several > 0).tolist()] == [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("scheme", [*PEERS, "joint"])
def test_the_confusion_counts_are_scikit_learns(scheme):
    X, labels = blobs(6, spread=2)
    result = train(ModelSpec(multiclass=scheme), as_dataset(X, labels)[0])
    predicted = marginviz.fit(X, labels, multiclass=scheme).predict(X)
    assert result.errors == np.count_nonzero(predicted != labels) > 0
    assert (result.evaluation.confusion == confusion_matrix(labels, predicted)).all()


def test_classes_are_sorted_and_given_back_as_they_came():
    fit = marginviz.fit(
        [0, 1, 5, 6, 10, 11], ["10", "10", "9", "9", "a", "a"], C=99, multiclass="one-vs-one"
    )
    assert fit.classes.tolist() == ["9", "10", "a"]
    assert fit.predict([0, 5, 12]).tolist() == ["10", "9", "a"]
    assert repr(fit) == "Fit(3 classes, one-vs-one, w of 3 × 1, optimal)"


def test_two_classes_ignore_the_scheme():
    X, y = oracles.clouds(0)
    plain = marginviz.fit(X, y, "squared")
    assert (marginviz.fit(X, y, "squared", multiclass="joint").w == plain.w).all()
    assert isinstance(plain.b, float)


def test_a_loss_without_a_joint_form_names_the_two_that_have_one():
    with pytest.raises(ValueError, match=r"hinge loss.*logistic loss"):
        marginviz.fit(*IRIS, "squared", multiclass="joint")


def test_a_hundred_classes_are_the_limit():
    X = np.eye(101)
    assert marginviz.fit(X[:100], range(100), "squared").predict(X[:100]).tolist() == [*range(100)]
    with pytest.raises(ValueError, match=r"101 classes.*at most 100"):
        marginviz.fit(X, range(101))
