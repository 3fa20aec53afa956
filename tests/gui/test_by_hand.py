import numpy as np
import pytest

from marginviz.gui.plane.line_handles import LineHandles
from marginviz.learn.model_spec import ModelSpec
from tests.gui.user import built_in, framed, two_points


@pytest.fixture
def user(open_window):
    user = open_window(framed(two_points()))
    user.keys("H")
    user.settle()
    return user


def test_it_takes_over_the_line_on_show_and_gives_it_back(user):
    assert user.scene.hand == pytest.approx((1, 0, 0))
    assert "found the optimum" in user.status
    user.press(user.window.plane_panel.hand.double)
    user.keys("H")
    assert user.fit.theta == pytest.approx([1, 0, 0])
    assert not user.window.plane_panel.hand.isVisible()


def test_dragging_the_boundary_slides_it(user):
    user.drag((0, -2), (0.5, -2))
    assert user.fit.theta == pytest.approx([1, 0, -0.5], abs=0.02)
    assert user.sees(user.workspace.theme.ink, (0.5, -1))
    assert user.undo_steps[1:] == ["slide the line"]


def test_the_knob_turns_the_line_and_keeps_the_length_of_w(user):
    area = user.plane.area
    user.drag(area.data(LineHandles(user.scene.hand, area, None).knob), (2, 2))
    assert user.fit.theta == pytest.approx([0.5**0.5, 0.5**0.5, 0], abs=0.02)
    assert np.hypot(*user.fit.w) == pytest.approx(1)


def test_dragging_a_margin_line_scales_w(user):
    user.drag((1, -2), (2, -2))
    assert user.fit.theta == pytest.approx([0.5, 0, 0], abs=0.01)


def test_doubling_moves_the_margin_lines_but_not_the_boundary(user):
    bar, theme = user.window.plane_panel.hand, user.workspace.theme
    user.press(bar.double)
    assert user.sees(theme.ink, (0, -1))
    assert user.sees_margin(1, (0.5, -1))
    assert not user.sees_margin(1, (1, -1))
    assert user.status == "Your objective is 4.000, 300% above the optimum of 1.000."
    user.press(bar.halve)
    user.press(bar.halve)
    assert user.fit.margin == pytest.approx(2)


def test_descent_starts_from_typed_weights(user):
    bar = user.window.plane_panel.hand
    for name, text in [("w1", "-1"), ("w2", "2"), ("b", "1/2")]:
        user.type(bar.fields[name], text)
    assert user.fit.theta.tolist() == [-1, 2, 0.5]
    user.press(bar.descend)
    user.settle()
    assert user.workspace.state.run.curves.weights[0].tolist() == [-1, 2, 0.5]


def test_a_line_that_breaks_the_hard_margin_is_told_so(user):
    user.press(user.window.sidebar.model.strength.hard)
    user.press(user.window.plane_panel.hand.halve)
    assert "breaks the hard margin: 2 points have m < 1" in user.status


def test_it_does_not_take_over_a_curve_that_is_still_on_show(open_window):
    user = open_window(built_in("moons", 30, kernel="rbf"))
    with user.slow_solver():
        user.workspace.live._overdue.setInterval(60_000)
        user.workspace.set_model(ModelSpec(), "change the kernel")
        user.keys("H")
    assert user.scene.hand.w1 == 0
