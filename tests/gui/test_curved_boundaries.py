from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import marginviz
from marginviz.gui.plane.layers import level_sets
from marginviz.scene import edits
from marginviz.scene.display import ViewRange
from tests.gui.user import built_in, framed, scene_of

RING = [(2, 0), (0, 2), (-2, 0), (0, -2)]


@pytest.fixture
def user(open_window):
    """With degree 2 and a large C, f = 1 − ‖x‖²/2: the boundary is a circle of radius √2."""
    return open_window(framed(scene_of(RING, [(0, 0)], strength=100.0)))


def choose_kernel(user, title):
    panel = user.window.sidebar.model
    panel.kernel.toggle.setChecked(True)
    user.choose(panel.choices["kernel"].editor, title)
    user.settle()
    return panel


def test_the_boundary_is_a_circle_that_follows_a_drag(user):
    theme = user.workspace.theme
    choose_kernel(user, "Polynomial")
    assert all(user.sees(theme.ink, (x1, x2)) for x1 in (-1, 1) for x2 in (-1, 1))
    inside, outside = user.colour_at((0.4, 0.3)), user.colour_at((2.4, 2.4))
    assert inside.red() > inside.blue()
    assert outside.red() < outside.blue()
    user.drag((2, 0), (1, 0), release=False)
    assert user.fit.classifier.scores(user.scene.training.X[:1]) == pytest.approx(-1)
    assert not user.sees(theme.ink, (1, 1))
    user.release((1, 0))


@pytest.mark.parametrize("reach", [3, 1e-4])
def test_the_contour_is_true_to_a_fraction_of_a_pixel_at_any_zoom(user, reach):
    choose_kernel(user, "Polynomial")
    user.workspace.document.set_display(view=ViewRange(1 - reach, 1 + reach, 1 - reach, 1 + reach))
    area = user.plane.area
    (path,) = level_sets(user.fit.classifier, area).paths()
    assert np.abs(np.hypot(*area.data(path).T) - 2**0.5).max() < 0.1 * area.per_pixel[0]


def test_the_sliders_set_gamma_and_the_degree(user):
    panel = choose_kernel(user, "Polynomial")
    QTest.keyClick(panel.numbers["degree"].slider, Qt.Key_Right)
    assert len(user.fit.w) == 10
    choose_kernel(user, "RBF")
    assert not panel.numbers["degree"].slider.isVisible()
    user.slide(panel.numbers["gamma"].slider, 0.6, 0.8)
    model, points = user.scene.model, user.scene.training
    expected = marginviz.fit(points.X, points.y, C=100, kernel="rbf", gamma=model.gamma)
    assert model.gamma > 10
    assert user.fit.objective == pytest.approx(expected.objective)
    assert user.undo_steps[-1] == "change γ"


def test_what_has_no_meaning_is_disabled_with_its_reason(user):
    window = user.window
    user.press(window.sidebar.model.choices["regulariser"].editor.buttons["l1"])
    user.keys("H")
    choose_kernel(user, "RBF")
    assert (user.scene.hand, user.scene.model.regulariser) == (None, "l2")
    zero_one = window.sidebar.model.choices["loss"].editor.model().item(0)
    for control, reason in (
        (window.sidebar.model.choices["regulariser"].editor.buttons["l1"], "no natural axes"),
        (zero_one, "straight line"),
        (window.menus.tools.by_hand, "straight line"),
        (window.menus.view.layers["arrow"], "among its features"),
    ):
        assert not control.isEnabled()
        assert reason in control.toolTip()
    assert "linear kernel" in user.open_view("Landscape").note.text()
    choose_kernel(user, "Linear")
    assert zero_one.isEnabled()


def test_a_descent_carries_on_through_a_moved_point(open_window):
    user = open_window(built_in("moons", 30, loss="logistic", kernel="rbf", solver="gd"))
    user.step(5)
    before, others = user.fit.classifier, user.scene.training.X[1:]
    user.drag(user.scene.training.X[0], (0, 2))
    assert (user.fit.steps, user.workspace.state.run.curves.changes) == (5, ((5, "points edited"),))
    assert user.fit.classifier.scores(others) == pytest.approx(before.scores(others), abs=1e-5)
    assert [each.name for each in user.open_view("Descent").weights.series] == ["‖w‖", "b"]
    user.keys(",")
    assert user.fit.steps == 4
    user.run_to_end()
    assert user.fit.status == "optimal"


def test_pins_test_sets_and_every_view_come_along(open_window):
    user = open_window(edits.with_holdout(built_in("circles", 40, kernel="rbf"), 0.25, 0))
    user.keys("K")
    user.keys("L")
    assert "test error 0.0%" in user.window.readouts.test_error.text()
    for title in user.scene.views:
        user.open_view(title)
    assert user.open_view("Path").job.latest.validation.mean.min() == 0
    choose_kernel(user, "Linear")
    user.wait_until(lambda: user.workspace.settled)
    (pin,) = user.scene.pins
    path = max(level_sets(pin.classifier, user.plane.area).paths(), key=len)
    assert "A: RBF, γ = 1" in [entry.text for entry in user.plane.legend_entries]
    assert (
        sum(
            user.sees(user.workspace.theme.pins[0], place)
            for place in user.plane.area.data(path[::60])
        )
        > 3
    )


def test_too_many_points_get_a_refusal_and_a_way_out(open_window):
    scene = built_in("moons", 20_001)
    user = open_window(replace(scene, model=replace(scene.model, kernel="rbf")))
    assert "at most 20,000 training points" in user.status
    user.press(user.plane.banner.button)
    assert user.fit.status == "optimal"
