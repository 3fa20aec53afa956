import threading
from itertools import islice

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from marginviz.learn.cancel import checkpoint
from marginviz.scene import edits, searches
from marginviz.scene.source import Source
from tests.gui.user import LEFT, built_in, two_points
from tests.scenes import blobs, iris, scene_of_labels


@pytest.fixture(autouse=True)
def few_strengths(monkeypatch):
    monkeypatch.setattr(Source, "strengths", lambda self, model: (0.1, 10.0))


def searching(user, kind):
    tools = user.window.menus.tools
    user.pick(tools, tools.searches[kind])
    return user.window.docks.by_title["Search"].view


def click(user, chart, place):
    middle = chart.box(place).center() + chart.canvas_rect.topLeft()
    QTest.mouseClick(chart.viewport(), LEFT, pos=middle.toPoint())
    user.settle()


def test_the_path_leads_to_the_ranking_where_a_click_takes_a_model_in_one_step(open_window):
    user = open_window(built_in("circles", 20, solver="gd", loss="logistic"))
    before = user.scene.model
    user.press(user.open_view("Path").search)
    user.wait_for_view(view := user.window.docks.by_title["Search"].view)
    found = view.job.latest
    assert "but not yours" in view.note.text()
    click(user, view.ranking, (0, 0))
    user.wait_for_view(view)
    assert user.fit.model == found.model(found.best)
    assert not user.fit.model.is_linear
    assert (view.job.latest, view.ranking.in_use) == (found, (0, 0))
    assert user.undo_steps == ["choose a model"]
    user.keys("Ctrl+Z")
    assert user.scene.model == before


def test_the_heat_map_is_used_by_mouse_and_keyboard_and_is_kept(open_window):
    user = open_window(built_in("circles", 20, loss="squared"))
    user.wait_for_view(view := searching(user, "gamma"))
    chart, found = view.heat_map, view.job.latest
    gammas = [row.model.gamma for row in found.rows]
    assert user.sees(
        user.workspace.theme.target, (found.best.column + 0.3, found.best.row), chart=chart
    )
    click(user, chart, (7, 0))
    assert (user.scene.model.kernel, user.scene.model.gamma) == ("rbf", gammas[0])
    for key in (Qt.Key_Up, Qt.Key_Right, Qt.Key_Right):
        QTest.keyClick(chart, key)
    assert chart.caption.startswith("C = 10, γ = ")
    QTest.keyClick(chart, Qt.Key_Return)
    assert (user.scene.model.C, user.scene.model.gamma) == (10, gammas[1])
    user.choose(view.kind, "C and degree")
    user.wait_for_view(view)
    user.choose(view.kind, "C and γ (RBF)")
    user.press(view.progress.start)
    user.wait_for_view(view)
    assert user.scene.model == found.model(found.best)
    assert view.job.arguments is None


def test_a_search_fills_in_can_be_cancelled_and_is_dropped_by_an_edit(open_window, monkeypatch):
    user, search = open_window(built_in("circles", 20, loss="squared")), searches.search

    def stuck(*arguments):
        yield from islice(search(*arguments), 21)
        while True:
            checkpoint()
            threading.Event().wait(0.002)

    monkeypatch.setattr(searches, "search", stuck)
    view = searching(user, "gamma")
    user.wait_until(lambda: view.progress.bar.value() == 25)
    user.press(view.progress.cancel)
    user.wait_for_view(view)
    assert "Cancelled" in view.note.text()
    click(user, view.heat_map, (0, 0))
    assert not user.undo_steps
    click(user, view.heat_map, (7, 1))
    assert user.scene.model.C == 10
    monkeypatch.setattr(searches, "search", search)
    user.press(view.progress.start)
    user.wait_until(lambda: view.job.complete)
    found = view.job.latest
    user.workspace.document.edit(edits.flip_points(user.scene, np.array([0])), "flip")
    user.wait_for_view(view)
    assert view.job.latest.shortfall(found.best) != found.shortfall(found.best)


def test_too_few_points_get_a_sentence(open_window):
    user = open_window(two_points())
    user.wait_for_view(view := searching(user, "loss"))
    assert "needs 5 training points of each class" in view.note.text()
    assert not view.charts
    assert not view.progress.start.isEnabled()


def test_the_path_draws_weights_that_compare_and_owns_up_to_edited_test_rows(open_window):
    X, labels = blobs(0, classes=2, spread=3)
    scene = edits.with_holdout(scene_of_labels(X * (1, 1e4), labels, scale="range"), 0.25, 0)
    user = open_window(edits.delete_points(scene, scene.dataset.test.rows[:1]))
    view, training = user.open_view("Path"), user.scene.training
    scaled = MinMaxScaler((-1, 1)).fit_transform(training.X)
    (w,) = SVC(kernel="linear", C=5, tol=1e-9, max_iter=10**6).fit(scaled, training.y).coef_
    assert view.weights.up.title == "scaled w"
    assert [each.values[1] for each in view.weights.series] == pytest.approx(w, abs=1e-5)
    assert 10 ** view.margin.series[0].values[1] == pytest.approx(1 / np.hypot(*w), rel=1e-5)
    assert view.errors.series[-1].name == "test (1 test row was edited)"
    user.workspace.document.edit(edits.with_option(user.scene, "scale", "none"), "unscale")
    user.wait_for_view(view)
    assert view.weights.up.title == "w × sd"


def test_the_path_needs_no_scrolling_on_a_small_screen(open_window):
    user = open_window(iris())
    user.window.resize(1024, 740)
    user.window.docks.arrange()
    view = user.open_view("Path")
    user.wait_until(lambda: view.size() == view.parentWidget().size())
    assert view.charts == [view.errors, view.weights]
    user.press(view.pane.buttons["margin"])
    assert view.charts == [view.errors, view.margin]
    user.window.resize(1024, 1200)
    user.wait_until(lambda: len(view.charts) == 4 and not view.pane.isVisible())
