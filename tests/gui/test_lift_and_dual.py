"""The Lift and Dual views, in the window and exported."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from marginviz.cli import main
from marginviz.gui.views.lift_view import LiftView
from marginviz.scene import edits
from tests.gui.user import LEFT, built_in, pixels_of, scene_of
from tests.scenes import without_rbf_features


def lift_of(user):
    view = user.open_view("Lift")
    user.wait_until(lambda: view.chart.lifted)
    user.slide(view.slider, 0.5, 1)
    return view


def test_the_lift_offers_a_kernel_and_turns_with_the_mouse(open_window):
    user = open_window(built_in("circles", 60))
    view = user.open_view("Lift")
    assert isinstance(view, LiftView)
    user.press(view.remedy)
    assert user.fit.model.kernel == "rbf"
    chart = lift_of(user).chart
    camera, before = chart.camera, pixels_of(chart)
    QTest.mousePress(chart.viewport(), LEFT, pos=QPoint(100, 150))
    QTest.mouseMove(chart.viewport(), QPoint(160, 150))
    QTest.mouseRelease(chart.viewport(), LEFT, pos=QPoint(160, 150))
    assert chart.camera == camera.moved(-30, 0)
    assert (pixels_of(chart) != before).any()
    QTest.keyClick(chart, Qt.Key_Home)
    assert chart.camera == camera


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_edge_on_the_plane_is_a_line_that_parts_the_predictions(open_window, kernel):
    user = open_window(built_in("moons", 60, kernel=kernel, degree=3, scale="standard"))
    view = lift_of(user)
    user.press(view.edge_on)
    picture, lifted = view.chart.picture, view.chart.lifted
    across, down = picture.pixels(lifted.sheet).T
    line = np.polyfit(across, down, 1)
    assert np.polyval(line, across) == pytest.approx(down, abs=1e-6)
    across, down = picture.pixels(lifted.points).T
    scores = user.fit.classifier.scores(user.scene.dataset.X)
    assert ((down < np.polyval(line, across)) == (scores > 0)).all()


def test_a_support_vector_shows_its_bump(open_window):
    user = open_window(built_in("moons", 60, kernel="rbf"))
    view, fit = lift_of(user), user.fit
    row = int((fit.alpha * fit.dataset.y).argmax())
    user.hover(user.scene.dataset.X[row])
    pixels_of(view.chart)
    assert view.chart.notes[0].startswith(f"its bump has height {fit.alpha[row]:.3g}")


def test_the_lift_is_exported_as_an_animation(qapp, tmp_path):
    path = tmp_path / "lift.gif"
    options = "--kernel", "poly", "--view", "lift", "--size", "240x200"
    assert main(["render", "xor", *options, "-o", str(path)]) == 0
    with Image.open(path) as animation:
        assert (animation.size, animation.n_frames > 60) == ((240, 200), True)


def test_the_dual_counts_the_cases_and_builds_w(open_window):
    user = open_window(scene_of([(2, 2), (0, 0)], [(4, 4), (4, 0)], hard=True))
    view = user.open_view("Dual")
    assert [(row[0], row[2:]) for row in view.table] == [
        ("α = 0", ["1", "0"]),
        ("α > 0", ["3", "0"]),
    ]
    assert view.total.text().endswith("w = (1, 0)")
    assert view.values.text() == "primal 1, dual 1"
    before = user.screenshot()
    user.press(view.switches["alpha"])
    assert (user.screenshot()[-300:] != before[-300:]).any()


def test_smo_is_stepped_by_key_and_ends_at_the_optimum(open_window):
    user = open_window(scene_of([(0, 0), (2, 2), (0, 2)], [(4, 4), (4, 0), (5, 2)], hard=True))
    user.press(user.open_view("Dual").watch)
    user.step(1)
    assert user.fit.w == pytest.approx([0.25, 0.25])
    assert "0.0625" in user.window.plane_panel.timeline.arithmetic.text()
    user.run_to_end()
    assert (user.fit.status, *user.fit.theta) == pytest.approx(("optimal", 1, 0, -3))


def test_every_view_takes_a_fit_on_the_kernels_own_matrix(open_window, monkeypatch):
    without_rbf_features(monkeypatch)
    user = open_window(built_in("moons", 30, kernel="rbf"))
    place = user.scene.dataset.X[row := int(user.fit.alpha.argmax())]
    user.drag(place, place + 0.2)
    assert user.scene.dataset.X[row, 0] > place[0]
    assert (user.fit.problem.is_implicit, user.fit.status) == (True, "optimal")
    for title in user.scene.views:
        user.wait_for_view(view := user.open_view(title))
        view.grab()
    view, row = lift_of(user), int((user.fit.alpha * user.fit.dataset.y).argmax())
    user.hover(user.scene.dataset.X[row])
    pixels_of(view.chart)
    assert view.chart.notes[0].startswith(f"its bump has height {user.fit.alpha[row]:.3g}")


def test_all_losses_on_a_large_rbf_fit_says_that_there_is_only_the_hinge(open_window):
    scene = built_in("moons", 2050, kernel="rbf", gamma=3000.0)
    user = open_window(edits.with_display(scene, comparisons=frozenset({"losses"})))
    user.wait_until(lambda: user.workspace.settled)
    user.screenshot()
    assert list(user.workspace.comparison_fits.losses) == ["hinge"]
    assert "only the hinge can be fitted to so many points at this γ" in user.plane.notes
