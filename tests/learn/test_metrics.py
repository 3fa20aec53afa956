import numpy as np
import pytest
from sklearn import metrics
from sklearn.metrics import roc_auc_score

from marginviz.explain.status import fit_state_of
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.metrics import Confusion, Ranking, rankings
from tests.scenes import iris


@pytest.fixture(params=[(0, False), (0, True), (1, True), (9, False), (9, True)], ids=str)
def case(request):
    """Scores with many ties, some or none, and with or without weights."""
    decimals, weighted = request.param
    rng = np.random.default_rng(decimals)
    positive = rng.random(200) < 0.2
    scores = (rng.normal(size=200) + positive).round(decimals)
    return scores, positive, rng.uniform(0.1, 5, 200) if weighted else None


def test_the_curves_and_their_areas_are_scikit_learns(case):
    scores, positive, weights = case
    ranking, given = Ranking.of(*case), {"y_true": positive, "sample_weight": weights}
    false, true, thresholds = metrics.roc_curve(**given, y_score=scores, drop_intermediate=False)
    np.testing.assert_allclose([ranking.false_positive_rate, ranking.recall], [false, true])
    assert ranking.scores.tolist() == thresholds[1:].tolist()
    precision, recall, _ = metrics.precision_recall_curve(positive, scores, sample_weight=weights)
    np.testing.assert_allclose([ranking.precision[::-1], ranking.recall[::-1]], [precision, recall])
    assert ranking.roc_area == pytest.approx(metrics.roc_auc_score(**given, y_score=scores))
    average = metrics.average_precision_score(**given, y_score=scores)
    assert ranking.average_precision == pytest.approx(average)


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_table_and_its_rates_are_scikit_learns(count, weighted):
    rng = np.random.default_rng(count)
    labels, standings = rng.integers(count, size=90), rng.integers(3, size=(90, count)) * 1.0
    weights = rng.uniform(0.1, 5, 90) if weighted else None
    confusion = Confusion.of(Evaluation.of_standings(labels.astype(np.uint8), standings), weights)
    given = {"y_true": labels, "y_pred": standings.argmax(axis=1), "sample_weight": weights}
    np.testing.assert_allclose(confusion.table, metrics.confusion_matrix(**given))
    np.testing.assert_allclose(confusion.precision, metrics.precision_score(**given, average=None))
    np.testing.assert_allclose(confusion.recall, metrics.recall_score(**given, average=None))
    assert confusion.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(**given))
    assert confusion.error == pytest.approx(metrics.zero_one_loss(**given))


def test_each_cut_has_a_threshold_that_makes_it_and_touches_no_score(case):
    ranking = Ranking.of(*case)
    for cut in ranking.clear_cuts:
        threshold = ranking.threshold(cut)
        assert ranking.cut_at(threshold) == np.count_nonzero(ranking.scores > threshold) == cut
        assert threshold not in case[0]


@pytest.mark.parametrize("costs", [(1, 1), (1, 7), (1000, 1), (1, 1000)])
def test_no_threshold_is_cheaper_than_the_cheapest(case, costs):
    scores, positive, weights = case
    prices = np.where(positive, costs[1], costs[0]) * (1 if weights is None else weights)
    threshold, total = Ranking.of(*case).cheapest(*costs)
    totals = [prices[(scores > each) != positive].sum() for each in (threshold, -np.inf, *scores)]
    assert total == pytest.approx(totals[0]) == pytest.approx(min(totals))


def test_scores_that_only_rounding_parts_get_no_threshold_between_them():
    ranking = Ranking.of(np.array([2, 1 + 2e-16, 1, -3]), np.array([True, True, False, False]))
    assert ranking.stops.tolist() == [0, 1, 3, 4]
    assert ranking.cheapest(1, 1) == (0, 1)


def test_a_rate_of_nothing_is_undefined_without_a_warning():
    confusion = Confusion(np.array([[5.0, 0], [0, 0]]))
    assert np.isnan([confusion.precision[1], confusion.recall[1]]).all()
    assert confusion.balanced_accuracy == 1
    for count in (0, 3):
        ranking = Ranking.of(np.arange(count) * 1.0, np.zeros(count, dtype=bool))
        assert np.isnan([ranking.roc_area, ranking.average_precision]).all()


def test_a_long_curve_has_a_short_outline():
    rng = np.random.default_rng(0)
    positive = rng.random(200_000) < 0.03
    ranking = Ranking.of(rng.normal(size=200_000) + positive, positive)
    assert len(ranking.outline) < 4000
    assert np.diff(ranking.recall[ranking.outline]).max() < 0.004


def test_a_joint_fits_class_is_ranked_by_its_lead():
    state = fit_state_of(iris(multiclass="joint"))
    dataset, classifier = state.scene.dataset, state.fit.classifier
    scores = classifier.scores(dataset.X)
    lead = scores[:, 1] - scores[:, [0, 2]].max(axis=1)
    area = rankings(classifier, dataset)[1].roc_area
    assert area == pytest.approx(roc_auc_score(dataset.labels == 1, lead))
    assert area > 0.99
