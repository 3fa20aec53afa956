"""What each view of many features claims to be exact, is."""

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.decomposition import PCA

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.explain.points import describe_point
from marginviz.explain.status import fit_state_of
from marginviz.learn.principal_axes import leading_axes
from marginviz.learn.schemes import ClassSplit
from marginviz.scene import edits
from marginviz.scene.display import Slice
from marginviz.scene.feature_views import typical_row
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.projection import ScoreProjection
from marginviz.scene.scene import Scene
from marginviz.scene.source import TableSource
from tests.scenes import blobs, iris, scene_of_labels

KERNELS = [{}, {"kernel": "rbf", "gamma": 0.3}, {"kernel": "poly", "gamma": 0.3}]


def drawn_scores(state, places):
    on_plane = state.projection.restrict_fit(state.shown.classifier)
    return np.array([on_plane.grid(place[:1], place[1:])[0, 0] for place in places])


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_margin_view_gives_each_points_distance_and_the_spread_that_is_left(scale):
    state = fit_state_of(iris(classes=(1, 2), scale=scale))
    Z, w = state.fit.problem.X, state.fit.solution.theta[:-1]
    across, up = state.projection.places(state.scene.dataset).T
    np.testing.assert_allclose(across, state.fit.dataset.y * state.fit.m / np.linalg.norm(w))
    component = PCA(1).fit_transform(Z - np.outer(Z @ w, w) / (w @ w))[:, 0]
    assert abs(np.corrcoef(up, component)[0, 1]) == pytest.approx(1)
    assert up.std() == pytest.approx(component.std())


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("split", [ClassSplit(0, 2), ClassSplit(1, 2)])
@pytest.mark.parametrize("scheme", ["one-vs-one", "joint"])
def test_a_chosen_pair_has_an_exact_margin_view(kernel, split, scheme):
    scene = iris(multiclass=scheme, scale="standard", **kernel)
    state = fit_state_of(edits.with_display(scene, split=split))
    X, scores = scene.dataset.X, state.fit.classifier.part(split).scores(scene.dataset.X)
    np.testing.assert_allclose(drawn_scores(state, state.projection.project(X)), scores, atol=1e-6)
    taking_part = state.signs != 0
    np.testing.assert_allclose(
        state.figures["m"][taking_part], (state.signs * scores)[taking_part], atol=1e-6
    )
    assert np.isnan(state.figures["m"][~taking_part]).all()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("scheme", ["one-vs-rest", "joint"])
def test_three_classes_lie_in_the_regions_that_the_fit_predicts(kernel, scheme):
    state = fit_state_of(iris(multiclass=scheme, scale="standard", **kernel))
    X = np.random.default_rng(0).normal(state.scene.dataset.X.mean(axis=0), 1.5, (200, 4))
    regions = drawn_scores(state, state.projection.project(X)).argmax(axis=1)
    assert (regions == state.fit.classifier.predict(X)).all()


@pytest.mark.parametrize(("classes", "scheme"), [(4, "one-vs-rest"), (3, "one-vs-one")])
def test_regions_that_would_mislead_are_not_drawn(classes, scheme):
    state = fit_state_of(scene_of_labels(*blobs(0, classes, 5), multiclass=scheme))
    assert state.projection.restrict_fit(state.fit.classifier) is None
    assert "only the crosses" in state.projection.caption


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("held", [None, (5.0, 3.0, 4.0, 1.0)])
def test_a_slice_has_the_fits_scores_at_the_held_values(kernel, held):
    scene = iris(multiclass="one-vs-one", scale="range", **kernel)
    state = fit_state_of(edits.with_display(scene, slice=Slice((3, 1), held)))
    places = np.random.default_rng(0).uniform(0, 4, (20, 2))
    rows = np.tile(held or np.median(scene.dataset.X, axis=0), (20, 1))
    rows[:, [3, 1]] = places
    np.testing.assert_allclose(
        drawn_scores(state, places), state.fit.classifier.scores(rows), atol=1e-8
    )
    assert (state.projection.opacity(rows) == 1).all()
    assert (state.projection.opacity(rows + np.array([2, 0, 0, 0])) < 0.5).all()


@pytest.mark.parametrize("classes", [(1, 2), (0, 1, 2)])
def test_a_dragged_point_moves_in_the_plane_and_keeps_its_other_coordinates(classes):
    state = fit_state_of(iris(classes=classes, scale="standard"))
    projection, x = state.projection, state.scene.dataset.X[[7]]
    goal = projection.project(x) + np.array([0.7, -0.4])
    moved = projection.unproject(goal, x)
    np.testing.assert_allclose(projection.project(moved), goal)
    step = (moved - x) / state.fit.setup.scaling.unit
    assert np.linalg.norm(step) == pytest.approx(np.hypot(0.7, 0.4))


@pytest.mark.parametrize("kernel", KERNELS[1:])
def test_with_a_kernel_a_point_is_dragged_to_the_score_under_the_mouse(kernel):
    state = fit_state_of(iris(classes=(1, 2), scale="standard", **kernel))
    # At the rim of the points, an RBF score can go no further than b.
    heights = state.projection.places(state.scene.dataset)[:, 1]
    x = state.scene.dataset.X[[np.abs(heights).argmin()]]
    goal = state.projection.project(x) * (-0.5, 1)
    reached = state.projection.project(state.projection.unproject(goal, x))
    np.testing.assert_allclose(reached, goal, atol=1e-5)


def with_words():
    X, labels = blobs(0, classes=2)
    words = Column.of_words("port", ["C", "Q", "S", ""] * 6), Column.of_words("sex", "fm" * 12)
    columns = Column("age", X[:, 0].copy()), Column("fare", X[:, 1].copy()), *words
    table = Table("t", (*columns, Column("y", labels * 1.0)))
    return Scene(TableSource(table, ColumnSelection((0, 1, 2, 3), 4, (0.0, 1.0))))


def test_words_become_named_indicators_and_rows_with_gaps_are_left_out():
    dataset = with_words().dataset
    assert dataset.feature_names == ("age", "fare", "port = C", "port = Q", "port = S", "sex = m")
    assert dataset.X[:4, 2:].tolist() == [[1, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0], [1, 0, 0, 0]]
    assert with_words().source.skipped.tolist() == [3, 7, 11, 15, 19, 23]


def test_a_step_up_the_margin_view_is_as_long_among_the_numbers():
    state = fit_state_of(scene := with_words())
    x = scene.dataset.X[[1]]
    moved = state.projection.unproject(state.projection.project(x) + np.array([0, 1]), x)
    assert np.linalg.norm(moved - x) == pytest.approx(1)
    assert state.fit.classifier.scores(moved) == pytest.approx(state.fit.classifier.scores(x))


def test_a_typical_row_has_one_word_of_each_column():
    assert typical_row(with_words().dataset)[2:].tolist() == [1, 0, 0, 0]


def test_a_dragged_point_keeps_its_words_and_still_follows_the_mouse():
    state = fit_state_of(scene := with_words())
    x = scene.dataset.X[[1]]
    goal = state.projection.project(x) + np.array([2, 1])
    moved = edits.move_points(scene, np.array([1]), state.projection.unproject(goal, x)).dataset.X
    assert (moved[:, 2:] == scene.dataset.X[:, 2:]).all()
    np.testing.assert_allclose(state.projection.project(moved[[1]]), goal)


def test_what_the_features_add_makes_up_the_score():
    state = fit_state_of(scene_of_labels(*blobs(0, classes=2, features=12)))
    rows = dict(describe_point(state, 0)[1])
    parts = [
        v.split("→")[-1]
        for k, v in rows.items()
        if (v and k[0] == "x") or k in ("5 other features", "b")
    ]
    total = sum(float(part.replace("−", "-")) for part in parts)
    assert len(parts) == 9
    assert total == pytest.approx(state.fit.classifier.scores(state.scene.dataset.X[0]), abs=2e-3)


@pytest.mark.parametrize("X", [np.ones((6, 3)), np.arange(6.0)[:, None], np.eye(6)[:, :3] * 1e-30])
@pytest.mark.parametrize("classes", [2, 3])
def test_degenerate_features_still_have_finite_places(X, classes):
    scene = scene_of_labels(X, np.arange(6) % classes)
    scene = edits.with_choice(
        scene,
        ColumnSelection((*range(X.shape[1]),), max(X.shape[1], 2), scene.source.columns.classes),
    )
    projection = fit_state_of(scene).projection
    assert np.isfinite(projection.places(scene.dataset)).all()
    assert np.isfinite(projection.unproject(np.ones((1, 2)))).all()


def test_wide_and_sparse_features_have_the_same_leading_axes_as_pca():
    X = random_array((60, 400), density=0.05, rng=0).tocsr()
    expected = PCA(2, svd_solver="full").fit(X.toarray()).components_
    for given in (X, X.toarray()):
        np.testing.assert_allclose(
            np.abs(leading_axes(given, 2) @ expected.T), np.eye(2), atol=1e-4
        )


def test_a_kernels_view_scores_only_the_rows_that_an_edit_changes(monkeypatch):
    scene = iris(classes=(1, 2), kernel="rbf")
    projection, scored = Fitter().state(FitRequest(scene)).projection, []
    projection.places(scene.dataset)
    project = ScoreProjection.project
    monkeypatch.setattr(
        ScoreProjection, "project", lambda self, X: scored.append(len(X)) or project(self, X)
    )
    rows, X = scene.dataset.rows, scene.dataset.X
    moved = edits.move_points(scene, rows[[7]], X[[7]] + 0.3)
    fewer = edits.delete_points(moved, rows[[3, 50]])
    for each in (moved, fewer, edits.add_points(fewer, X[:2] - 0.1, 0), scene):
        expected = project(projection, each.dataset.X)
        np.testing.assert_allclose(projection.places(each.dataset), expected, atol=1e-9)
    assert scored == [1, 0, 2, 3]
