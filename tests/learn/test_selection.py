import threading
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import sem
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score, zero_one_loss
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import marginviz
from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.cross_validation import CRITERIA
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.splits import hold_out, stratified_folds
from marginviz.learn.strength_path import trace_path
from tests.oracles import clouds

STRENGTHS = [0.1, 1.0, 10.0]


def split_of(X, y, share=0.25, **fields):
    dataset = Dataset.of_signs(X, y, **fields)
    return dataset.holding_out(hold_out(dataset.labels, share, seed=0))


def finished(*arguments, **options):
    return list(trace_path(*arguments, **options))[-1]


def test_hold_out_is_stratified_seeded_and_grows_without_reshuffling():
    y = np.repeat([1, 0], [20, 80])
    held = hold_out(y, 0.25, seed=3)
    assert (held[:20].sum(), held[20:].sum()) == (5, 20)
    assert (held == hold_out(y, 0.25, seed=3)).all()
    assert (held != hold_out(y, 0.25, seed=4)).any()
    assert hold_out(y, 0.5, seed=3)[held].all()


def test_hold_out_leaves_each_class_a_training_point():
    assert not hold_out(np.array([1, 0]), 0.9, seed=0).any()
    assert hold_out(np.ones(3), 0.9, seed=0).sum() == 2
    assert hold_out(np.empty(0), 0.5, seed=0).shape == (0,)


def test_folds_share_out_every_point_and_each_class_evenly():
    y = np.repeat([1.0, -1.0], [7, 26])
    folds = np.array(stratified_folds(Dataset.of_signs(y[:, None], y), 5, seed=1))
    assert (folds.sum(axis=0) == 1).all()
    for members in (y > 0, y < 0, y != 0):
        assert np.ptp(folds[:, members].sum(axis=1)) <= 1


def test_a_class_too_small_for_the_folds_is_named_and_the_rest_of_the_path_goes_on():
    X, y = clouds(0)[0], np.repeat([1.0, -1.0], [3, 37])
    with pytest.raises(InputError, match=r"has 3\. Add points, or use 3 folds"):
        stratified_folds(Dataset.of_signs(y[:, None], y), 5)
    path = finished(ModelSpec(), split_of(X, y, 0, class_names=("ham", "spam")), STRENGTHS)
    assert "“spam” has 3" in path.obstacle
    assert (path.progress, path.choice) == (1, None)
    assert np.isfinite(path.curve("training_error")).all()
    assert np.isnan(path.curve("test_error")).all()


def test_warm_started_figures_are_those_of_separate_fits():
    split = split_of(*clouds(1, count=80))
    path = finished(ModelSpec(), split, STRENGTHS)
    for k, C in enumerate(STRENGTHS):
        fit = marginviz.fit(split.training.X, split.training.y, C=C)
        np.testing.assert_allclose(path.weights[k], [*fit.w, fit.b], rtol=1e-7)
        assert path.curve("margin")[k] == pytest.approx(fit.margin)
        assert path.curve("support_vectors")[k] == len(fit.support)
        assert path.curve("training_error")[k] == np.mean(
            fit.predict(split.training.X) != split.training.y
        )
        assert path.curve("test_error")[k] == np.mean(fit.predict(split.test.X) != split.test.y)


def test_cross_validation_agrees_with_a_pipeline_that_scales_inside_each_fold():
    X, y = clouds(2, count=60)
    X[0, 0] = 300  # An outlier makes the scaling of each fold its own.
    path = finished(ModelSpec(scale="standard"), split_of(X, y, 0), STRENGTHS, seed=5)
    folds = [
        (np.flatnonzero(~f), np.flatnonzero(f))
        for f in stratified_folds(Dataset.of_signs(y[:, None], y), 5, seed=5)
    ]
    for k, C in enumerate(STRENGTHS):
        pipeline = make_pipeline(StandardScaler(), SVC(kernel="linear", C=C / 2, tol=1e-8))
        errors = 1 - cross_val_score(pipeline, X, y, cv=folds)
        assert path.validation.mean[k] == pytest.approx(errors.mean())
        assert path.validation.spread[k] == pytest.approx(errors.std(ddof=1))
        assert path.validation.standard_error[k] == pytest.approx(sem(errors))


@pytest.mark.parametrize("classes", [2, 3])
def test_each_criterion_counts_row_weights_and_balances_the_classes_inside_each_fold(classes):
    rng = np.random.default_rng(classes)
    labels = np.repeat(np.arange(classes), [61, 13, 22][:classes]).astype(np.uint8)
    X, weights = (
        rng.normal(size=(len(labels), 2)) + np.eye(3, 2)[labels],
        rng.uniform(0.2, 4, len(labels)),
    )
    dataset = Dataset(X, labels, tuple("abc"[:classes]), weights)
    model = ModelSpec(loss="logistic", class_weight="balanced", multiclass="joint")
    path, folds = finished(model, dataset, STRENGTHS), stratified_folds(dataset)
    expected = {name: np.empty((5, 3)) for name in CRITERIA}
    for (row, aside), (column, C) in product(enumerate(folds), enumerate(STRENGTHS)):
        y, s = labels[~aside], weights[~aside]
        costs = s * (s.sum() / (classes * np.bincount(y, s)))[y]
        theirs = LogisticRegression(C=C / (2 * np.log(2)), tol=1e-10).fit(X[~aside], y, costs)
        y, s, said = labels[aside], weights[aside], theirs.predict(X[aside])
        truth = y if classes == 2 else np.eye(3)[y]
        scores = theirs.decision_function(X[aside])
        if classes == 3:  # A joint fit's class is ranked by its lead.
            scores = scores - np.column_stack([np.delete(scores, k, 1).max(1) for k in range(3)])
        for name, figure in {
            "error": zero_one_loss(y, said, sample_weight=s),
            "balanced_accuracy": balanced_accuracy_score(y, said, sample_weight=s),
            "roc_area": roc_auc_score(truth, scores, sample_weight=s),
        }.items():
            expected[name][row, column] = figure
    for name, figures in expected.items():
        validation = path.judged_by(name).validation
        sizes = [weights[aside].sum() for aside in folds] if name == "error" else None
        mean = np.average(figures, axis=0, weights=sizes)
        np.testing.assert_allclose(validation.folds, figures)
        np.testing.assert_allclose(validation.mean, mean)
        assert validation.best == (mean if name == "error" else -mean).round(12).argmin()


def test_the_choice_never_sees_the_test_set():
    split = split_of(*clouds(3, count=80))
    flipped = replace(
        split, X=split.X * (1 + 8 * split.held_out[:, None]), labels=split.labels ^ split.held_out
    )
    first, second = (finished(ModelSpec(), each, STRENGTHS) for each in (split, flipped))
    assert (first.validation.folds == second.validation.folds).all()
    assert (first.curve("test_error") != second.curve("test_error")).all()


@pytest.mark.parametrize(("form", "choice"), [("C", 0.1), ("lambda", 10.0)])
def test_a_tie_goes_to_the_stronger_regulariser(form, choice):
    path = finished(ModelSpec(form=form), split_of(*clouds(4, gap=8.0)), STRENGTHS)
    assert not path.validation.mean.any()
    assert path.choice == choice


def test_the_path_fills_in_and_chooses_only_at_the_end():
    paths = list(trace_path(ModelSpec(), split_of(*clouds(5)), STRENGTHS))
    assert [path.progress for path in paths] == pytest.approx(np.arange(1, 19) / 18)
    assert list(np.isnan(paths[0].weights[:, 0])) == [False, True, True]
    assert list(np.isnan(paths[3].validation.mean)) == [False, True, True]
    assert np.isnan(paths[3].validation.spread).all()
    assert [path.choice is None for path in paths] == [True] * 17 + [False]


def test_a_path_can_be_cancelled():
    request = threading.Event()
    paths = trace_path(ModelSpec(), split_of(*clouds(6)))
    with cancelled_by(request):
        next(paths)
        request.set()
        with pytest.raises(Cancelled):
            next(paths)


@pytest.mark.parametrize("model", [ModelSpec(regulariser="none"), ModelSpec(loss="zero-one")])
def test_a_strength_that_changes_nothing_has_no_path(model):
    with pytest.raises(InputError, match="changes nothing"):
        finished(model, split_of(*clouds(7)))
