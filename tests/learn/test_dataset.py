"""Row weights through every solver, and the counting of errors."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import confusion_matrix

from marginviz.learn.classifier import LinearClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.training import train
from tests.oracles import FITTED, clouds

X, Y = clouds(0, count=20)
COUNTS = np.random.default_rng(0).integers(1, 4, len(Y))


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize(
    ("store", "options"),
    [
        (np.asarray, {}),
        (np.asarray, {"kernel": "poly"}),
        (np.asarray, {"solver": "gd", "learning_rate": 1e-4, "steps": 20}),
        (sparse.csr_array, {}),
    ],
)
def test_a_whole_number_weight_equals_repeating_the_row(loss, store, options):
    model = ModelSpec(loss, **options)
    weighted = train(model, Dataset.of_signs(store(X), Y, weights=COUNTS.astype(float)))
    repeated = train(model, Dataset.of_signs(store(X.repeat(COUNTS, axis=0)), Y.repeat(COUNTS)))
    assert weighted.objective == pytest.approx(repeated.objective, rel=1e-6)
    assert weighted.theta == pytest.approx(repeated.theta, abs=1e-3)


def test_stochastic_descent_reaches_the_weighted_optimum():
    dataset = Dataset.of_signs(X - X.mean(axis=0), Y, weights=COUNTS.astype(float))
    descent = train(ModelSpec("logistic", solver="sgd"), dataset)
    assert descent.status == "optimal"
    assert descent.objective == pytest.approx(train(ModelSpec("logistic"), dataset).objective, 1e-3)


def test_the_parts_keep_their_rows_and_weights():
    dataset = Dataset.of_signs(X, Y, weights=1.0 * COUNTS).holding_out(np.arange(20) % 4 == 0)
    assert dataset.test.rows.tolist() == [0, 4, 8, 12, 16]
    assert (dataset.joined(dataset.training.weights, dataset.test.weights) == COUNTS).all()


@pytest.mark.parametrize("threshold", [0.0, 1.5])
def test_the_confusion_table_is_scikit_learns(threshold):
    classifier, dataset = LinearClassifier(np.array([1.0, -1.0, 0.5])), Dataset.of_signs(X, Y)
    expected = confusion_matrix(Y > 0, classifier.scores(X) > threshold)
    assert Evaluation.of(classifier, dataset, threshold).confusion.tolist() == expected.tolist()
