from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from marginviz.explain.choosing import describe_grid, describe_ranking
from marginviz.learn import kernels
from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.search import suited_gammas
from marginviz.learn.splits import stratified_folds
from marginviz.scene import edits
from marginviz.scene.searches import DEGREE, GAMMA, RANKING, SearchRequest, row_in_use
from marginviz.scene.source import Source
from tests.scenes import blobs, scene_of_labels

STRENGTHS = (0.2, 6.0)


@pytest.fixture(autouse=True)
def few_strengths(monkeypatch):
    monkeypatch.setattr(Source, "strengths", lambda self, model: STRENGTHS)


def rings(**model):
    """Forty training rows, so that the folds are of one size, in very unlike units."""
    X = np.random.default_rng(0).normal(size=(50, 2))
    radii = np.hypot(*X.T)
    scene = scene_of_labels(X * (1, 500), (radii > np.median(radii)).astype(int), **model)
    return edits.with_holdout(scene, 0.2, 3)


def finished(scene, kind):
    *_, found = SearchRequest.of(scene, kind).run()
    return found


def grid_search(scene, estimator, grid, scoring="accuracy"):
    training = scene.training
    masks = stratified_folds(training, seed=3)
    folds = [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]
    pipeline = make_pipeline(StandardScaler(), estimator)
    grid = {f"{pipeline.steps[1][0]}__{name}": values for name, values in grid.items()}
    peer = GridSearchCV(pipeline, grid, scoring=scoring, cv=folds, refit=False)
    return peer.fit(training.X, training.labels).cv_results_


@pytest.mark.parametrize(
    ("kind", "criterion", "scoring"),
    [(GAMMA, "roc_area", "roc_auc"), (DEGREE, "error", "accuracy")],
)
def test_a_grid_is_that_of_scikit_learn_on_the_same_folds(kind, criterion, scoring):
    scene = rings(scale="standard")
    found = finished(scene, kind).judged_by(criterion)
    first, values = found.rows[0].model, [getattr(row.model, kind) for row in found.rows]
    svc = SVC(kernel=first.kernel, gamma=first.gamma, coef0=1, tol=1e-9, max_iter=10**6)
    theirs = grid_search(scene, svc, {"C": [C / 2 for C in STRENGTHS], kind: values}, scoring)
    shortfall = 1 - theirs["mean_test_score"].reshape(2, -1).T
    np.testing.assert_allclose([row.shortfall for row in found.rows], shortfall, atol=1e-9)
    errors = theirs["std_test_score"].reshape(2, -1).T / 2  # Theirs divides by 5, and not by 4.
    np.testing.assert_allclose([row.standard_error for row in found.rows], errors, atol=1e-9)
    assert shortfall[found.best] == pytest.approx(shortfall.min())
    close = np.argwhere(shortfall <= shortfall.min() + errors.clip(errors[found.best]) + 1e-9)
    assert found.within_noise == {tuple(cell) for cell in close}


def test_the_ranking_finds_that_rings_need_a_kernel():
    scene = rings(scale="standard")
    found = finished(scene, RANKING)
    models = [found.model(cell) for cell in found.ranking]
    assert [model.is_linear for model in models] == [False] * 15 + [True] * 5
    assert "but not yours" in describe_ranking(found, row_in_use(scene, found))
    (cell,) = (
        c
        for c, m in zip(found.ranking, models, strict=True)
        if m.is_linear and m.loss == "logistic"
    )
    grid = {"C": [C / (2 * np.log(2)) for C in STRENGTHS]}
    scores = grid_search(scene, LogisticRegression(tol=1e-10), grid)["mean_test_score"]
    assert (cell.column, found.shortfall(cell)) == (
        scores.argmax(),
        pytest.approx(1 - scores.max()),
    )


def test_test_rows_take_no_part_not_even_in_the_grid():
    scene = rings(loss="squared")
    test = scene.dataset.test
    other = edits.flip_points(edits.move_points(scene, test.rows, 1e4 * test.X), test.rows)
    for ours, theirs in zip(*(finished(each, GAMMA).rows for each in (scene, other)), strict=True):
        assert ours.model == theirs.model
        assert (ours.metrics == theirs.metrics).all()


def test_gamma_follows_the_spread_but_not_the_origin_or_a_far_row():
    X = np.random.default_rng(0).normal(size=(99, 2))

    def gamma(X, **model):
        rows = Dataset.of_signs(X, np.ones(len(X)))
        return suited_gammas(ModelSpec(kernel="rbf", **model), rows)[0]

    assert gamma(X) == gamma(X + 50) == gamma(np.vstack([X, [1e9, 0]])) == gamma(0 * X) == 1
    assert (gamma(100 * X), gamma(100 * X, scale="standard")) == (1e-4, 1)
    assert ModelSpec(gamma=gamma(1e100 * X) / 100)


def test_a_model_that_suits_the_folds_but_not_all_rows_is_left_out_with_its_reason(monkeypatch):
    monkeypatch.setattr(kernels, "MOST_RBF_POINTS", 35)
    found = finished(rings(), GAMMA)
    assert (found.rows, found.best, found.progress) == ((), None, 1)
    assert describe_grid(found, GAMMA).count("at most 35 training points") == 1


def test_options_give_way_as_in_the_window():
    scene = scene_of_labels(*blobs(0, 3, each=5), multiclass="joint", regulariser="l1")
    models = [row.model for row in next(SearchRequest.of(scene, RANKING).run()).rows]
    assert {m.loss for m in models if m.multiclass == "joint"} == {"hinge", "logistic"}
    assert {m.kernel for m in models if m.regulariser == "l2"} == {"rbf"}


def test_a_request_ignores_what_is_searched_and_how_the_model_is_solved():
    scene = rings()
    model = replace(scene.model, loss="logistic", kernel="rbf", gamma=7, strength=9, solver="gd")
    other = edits.with_whole_model(scene, model)
    assert SearchRequest.of(scene, RANKING) == SearchRequest.of(other, RANKING)
    assert SearchRequest.of(scene, GAMMA) != SearchRequest.of(other, GAMMA)
