"""Influence equals brute force: a fresh fit to the other rows, for every row."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.influence import influence_of, measure_influence, omit
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.training import train
from marginviz.learn.weights import costs_of


def blobs(count=18, classes=2, features=2, apart=1.2, seed=0):
    rng = np.random.default_rng(seed)
    labels = (np.arange(count) % classes).astype(np.uint8)
    centres = apart * np.eye(max(classes, features))[:classes, :features]
    X = rng.normal(size=(count, features)) + centres[labels]
    return Dataset(X, labels, tuple("abc"[:classes]))


def brute_force(model, dataset, threshold=0.0):
    """The scaling and the class weights are applied beforehand, so that no refit can move them."""
    setup, training = train(model, dataset).setup, dataset.training
    weights = costs_of(model.class_weight, training)
    weights = None if weights is None else dataset.joined(weights, 1.0)
    dataset = replace(dataset, X=setup.scaling.apply(dataset.X), weights=weights)
    model, training = replace(model, scale="none", class_weight=None), dataset.training

    def predicted(classifier):
        if dataset.is_binary:
            return classifier.scores(dataset.X) > threshold + 1e-9
        return classifier.predict(dataset.X)

    whole, found = train(model, training).classifier, []
    for row in range(len(training)):
        rest = train(model, training.take(np.delete(np.arange(len(training)), row))).classifier
        moves = rest.scores(training.X) - whole.scores(training.X)
        wrong = Evaluation.of(rest, training, threshold).wrong[row]
        found.append((np.sqrt(np.mean(moves**2)), sum(predicted(rest) != predicted(whole)), wrong))
    return [np.array(each) for each in zip(*found, strict=True)]


def check(model, dataset, threshold=0.0, tolerance=1e-6):
    found = influence_of(train(model, dataset), dataset.test, threshold)
    values, flips, wrong = brute_force(model, dataset, threshold)
    np.testing.assert_allclose(found.values, values, rtol=tolerance, atol=tolerance)
    assert (found.flips.tolist(), found.wrong.tolist()) == (flips.tolist(), wrong.tolist())
    assert found.is_complete
    assert not found.uncertified
    return found


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"strength": 0.01},
        {"strength": 0.0, "loss": "logistic"},
        {"strength": 100.0, "bias": "penalised"},
        {"form": "lambda", "strength": 3.0, "scale": "standard"},
        {"regulariser": "l1"},
        {"regulariser": "none"},
        {"loss": "squared-hinge"},
        {"loss": "logistic"},
        {"loss": "logistic", "regulariser": "l1"},
        {"loss": "logistic", "regulariser": "none"},
        {"loss": "exponential", "bias": "penalised"},
        {"loss": "squared"},
        {"kernel": "rbf"},
        {"kernel": "rbf", "hard": True},
        {"kernel": "poly", "loss": "logistic"},
    ],
    ids=str,
)
def test_it_equals_brute_force(options):
    check(ModelSpec(**options), blobs().holding_out(np.arange(18) >= 14))


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_the_other_rows_keep_their_costs(loss):
    dataset = replace(blobs(15), weights=np.random.default_rng(1).uniform(0.3, 3, 15))
    check(ModelSpec(loss=loss, class_weight="balanced", scale="standard"), dataset, threshold=0.3)


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
@pytest.mark.parametrize("scheme", ["one-vs-rest", "one-vs-one", "joint"])
def test_several_classes(scheme, loss):
    check(ModelSpec(loss=loss, multiclass=scheme), blobs(12, classes=3, apart=3))


def test_a_sparse_matrix():
    dataset = blobs(12, features=4).holding_out(np.arange(12) >= 10)
    check(ModelSpec(), replace(dataset, X=sparse.csr_array(dataset.X)), tolerance=1e-3)


def test_the_0_1_loss():
    check(ModelSpec(loss="zero-one"), blobs(8))


def test_a_hard_margin_is_refitted_only_for_its_support_vectors():
    dataset = blobs(apart=5)
    result = train(model := ModelSpec(hard=True), dataset)
    assert check(model, dataset).needed == result.support.sum() <= 3


def test_a_worked_case():
    """Without x = 1 the line f = x becomes (x − 1)/2, so the scores move by −(x + 1)/2."""
    dataset = Dataset.of_signs(np.array([[-3.0], [-1], [1], [3]]), np.array([-1, -1, 1, 1]))
    found = influence_of(train(ModelSpec(hard=True), dataset))
    assert found.values == pytest.approx([0, 1.5**0.5, 1.5**0.5, 0])
    assert found.wrong.tolist() == [False, True, True, False]
    assert found.error_rate == 0.5


def test_a_row_beyond_the_margin_matters_if_it_ends_the_interval_of_best_b():
    X, y = np.array([[-9.0], [-6], [-1], [1], [8]]), np.array([-1, -1, -1, 1, 1])
    found = check(ModelSpec(strength=0.25), Dataset.of_signs(X, y))
    assert found.values[0] == 0 < found.values[1]


def test_the_last_row_of_a_class_has_no_figure_and_is_wrong():
    result = train(ModelSpec(), Dataset.of_signs(np.array([[0.0], [1], [5]]), np.array([0, 0, 1])))
    found = influence_of(result)
    assert np.isnan(found.values).tolist() == [False, False, True]
    assert found.wrong[2]
    assert omit(result, np.array([0, 1])) is None


def test_omitting_one_row_agrees_with_the_table():
    result = train(ModelSpec(), blobs())
    found = influence_of(result)
    omission = omit(result, rows := found.strongest(1))
    assert omission.influence == pytest.approx(found.values.max())
    assert omission.flipped.sum() == found.flips[rows[0]]


def test_progress_never_changes_what_was_handed_out():
    stages = list(measure_influence(train(ModelSpec(loss="logistic"), blobs(150))))
    assert len(stages) > 2
    assert [np.isfinite(each.values).sum() for each in stages] == [each.done for each in stages]


def test_a_descent_is_measured_at_its_optimum():
    exact, descent = (ModelSpec(solver=name, steps=3) for name in ("exact", "gd"))
    expected = influence_of(train(exact, blobs())).values
    assert influence_of(train(descent, blobs())).values == pytest.approx(expected)


@pytest.mark.parametrize("options", [{"hard": True}, {"solver": "perceptron", "steps": 5}])
def test_it_says_why_there_is_nothing_to_measure(options):
    with pytest.raises(InputError, match="Influence"):
        influence_of(train(ModelSpec(**options), blobs(apart=0)))
