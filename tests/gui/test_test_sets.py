"""Holding out points, the Path view, and choosing a strength by cross-validation."""

import csv
import io
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.metrics import confusion_matrix
from sklearn.svm import SVC

import marginviz
from marginviz.io.csv_export import points_csv
from marginviz.learn.cancel import checkpoint
from marginviz.scene import edits
from marginviz.scene import source as sources
from tests.gui.user import LEFT, built_in, two_points


@pytest.fixture
def user(open_window):
    return open_window(edits.with_holdout(built_in("overlapping", 60), 0.3, 0))


def places(points):
    return set(map(tuple, points.X.tolist()))


def loneliest(points, among):
    distances = np.sort(np.linalg.norm(points.X[:, None] - among.X, axis=2), axis=1)
    return int(distances[:, 1].argmax())


def test_the_slider_holds_out_a_stratified_share_in_one_undo_step(open_window):
    user = open_window(built_in("imbalanced", 200))
    panel = user.window.sidebar.holdout
    user.press(panel.fold.toggle)
    user.wait_until(lambda: panel.share.width() > 50)
    user.slide(panel.share, 0.2, 0.5)
    source = user.scene.source
    assert source.holdout.share == 0.4
    assert np.bincount(source.dataset.test.y > 0).tolist() == [72, 8]
    assert user.undo_steps == ["change the test set"]
    user.press(panel.reshuffle)
    assert places(user.scene.dataset.test) != places(source.dataset.test)


def test_held_out_points_are_hollow_and_never_trained_on(user):
    source, theme = user.scene.source, user.workspace.theme
    training, test = source.dataset.training, source.dataset.test
    assert user.fit.w.tolist() == marginviz.fit(training.X, training.y).w.tolist()
    user.window.menus.view.layers["mistakes"].trigger()
    hollow, solid = (loneliest(part, source.dataset) for part in (test, training))
    assert user.colour_at(test.X[hollow]) == theme.paper
    assert user.colour_at(training.X[solid]) == theme.classes[training.labels[solid]]
    before = user.fit.theta
    user.drag(test.X[hollow], (0, 0))
    assert len(places(user.scene.dataset.test) - places(test)) == 1
    assert user.fit.theta.tolist() == before.tolist()


def test_editing_one_point_reshuffles_no_other(user):
    tested = places(user.scene.dataset.test)
    training = user.scene.training
    user.click((user.plane.area.left + 0.3, 0))
    user.workspace.selection.select(training.rows[:1])
    user.keys("F")
    user.keys("Del")
    assert places(user.scene.dataset.test) == tested
    assert len(user.scene.training) == len(training)


def test_the_confusion_matrix_and_test_error_are_scikit_learns(user):
    training, test = user.scene.training, user.scene.dataset.test
    verdicts = SVC(kernel="linear", C=0.5).fit(training.X, training.y).predict(test.X)
    shown = user.open_view("Decisions").table.confusion.table.tolist()
    assert shown == confusion_matrix(test.y, verdicts).tolist()
    assert f"test error {np.mean(verdicts != test.y):.1%}" in user.window.readouts.test_error.text()


def test_the_csv_says_which_points_are_held_out(user):
    rows = list(csv.DictReader(io.StringIO(points_csv(user.workspace.state))))
    tested = [row for row in rows if row["held_out"] == "1"]
    assert (len(rows), len(tested)) == (60, 18)
    assert {(row["alpha"], row["support_vector"]) for row in tested} == {("0.0", "0")}


def test_the_path_has_the_fit_at_each_strength_and_l1_reaches_zero(user):
    user.press(user.window.sidebar.model.choices["regulariser"].editor.buttons["l1"])
    view = user.open_view("Path")
    path, training = view.job.latest, user.scene.training
    first, second = (each.values for each in view.weights.series)
    assert first[0] == second[0] == 0
    for k in (10, 20):
        fit = marginviz.fit(training.X, training.y, regulariser="l1", C=path.strengths[k])
        assert [first[k], second[k]] == pytest.approx(fit.w)
        assert 10 ** view.margin.series[0].values[k] == pytest.approx(fit.margin)
        assert view.support.series[0].values[k] == len(fit.support)
    assert [each.name for each in view.errors.series] == ["cross-val. ± se", "training", "test"]
    assert user.sees(user.workspace.theme.negative, (2, first[20]), chart=view.weights)


def test_dragging_the_cursor_sets_the_strength_without_a_new_path(user):
    view = user.open_view("Path")
    path, chart = view.job.latest, view.errors
    QTest.mousePress(chart.viewport(), LEFT, Qt.NoModifier, user.spot((-1, 10), chart))
    QTest.mouseMove(chart.viewport(), user.spot((2, 10), chart))
    QTest.mouseRelease(chart.viewport(), LEFT, Qt.NoModifier, user.spot((2, 10), chart))
    user.wait_for_view(view)
    assert pytest.approx(100, rel=0.11) == user.scene.model.C
    assert user.undo_steps == ["change C"]
    assert view.job.latest is path


def test_an_axis_of_c_sets_no_nu(user):
    chart = user.open_view("Path").errors
    with user.slow_solver():
        user.workspace.document.edit(edits.with_model(user.scene, form="nu", strength=0.5), "ν")
        QTest.mouseClick(chart.viewport(), LEFT, Qt.NoModifier, user.spot((-0.5, 10), chart))
        assert user.scene.model.strength == 0.5


def test_the_button_chooses_without_seeing_the_test_set(user):
    view = user.open_view("Path")
    validation = view.job.latest.validation
    flipped = edits.flip_points(user.scene, user.scene.dataset.test.rows)
    user.workspace.document.edit(flipped, "flip")
    user.wait_for_view(view)
    assert view.job.latest.validation.folds.tolist() == validation.folds.tolist()
    user.press(view.progress.start)
    user.wait_until(lambda: validation.choice == user.scene.model.C)
    assert validation.mean[validation.best] == validation.mean.min()


def test_a_class_too_small_for_the_folds_gets_a_sentence(open_window):
    view = open_window(two_points()).open_view("Path")
    assert "needs 5 training points of each class" in view.note.text()
    assert not view.progress.start.isEnabled()


def test_the_path_shows_progress_holds_up_no_fit_and_can_be_cancelled(user, monkeypatch):
    trace = sources.trace_path

    def stuck(*arguments, **options):
        yield from (path for path, _ in zip(trace(*arguments, **options), range(30), strict=False))
        while True:
            checkpoint()
            threading.Event().wait(0.002)

    monkeypatch.setattr(sources, "trace_path", stuck)
    view = user.window.docks.show("Path")
    user.wait_until(lambda: view.progress.bar.value() == 20)
    user.type(user.window.sidebar.model.strength.field, "5")
    assert user.fit.model.C == 5
    user.press(view.progress.cancel)
    user.wait_for_view(view)
    assert "Cancelled" in view.note.text()
    monkeypatch.undo()
    user.press(view.progress.start)
    user.wait_until(lambda: view.job.complete)
