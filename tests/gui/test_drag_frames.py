"""What is kept or put off during a drag, for speed, changes nothing that is seen."""

import numpy as np
import pytest

from tests.gui.user import built_in, framed, scene_of


def differing(first, second):
    return np.mean(np.abs(first - second).max(axis=-1) > 24)


@pytest.mark.parametrize("count", [100, 3000, 12_000])
@pytest.mark.parametrize("goal", [(-5.0, -1.0), (2.0, 4.5)], ids=["idle", "across the line"])
def test_a_picture_in_mid_drag_is_the_one_drawn_afresh(open_window, count, goal):
    user = open_window(framed(built_in("overlapping", count), reach=6))
    start = user.scene.dataset.X[user.scene.dataset.X[:, 0].argmin()]
    user.drag(start, np.add(goal, 0.3), release=False)
    for offset in (0.2, 0.1, 0.0):
        user.move_to(np.add(goal, offset))
        during = user.screenshot()
    assert user.sees(user.workspace.theme.negative, goal)
    assert not user.sees(user.workspace.theme.negative, np.add(goal, (0.2, 0.2)), reach=0)
    user.plane._drag = None
    user.plane.redraw()
    assert differing(during, user.screenshot()) < 2e-3


def test_a_dragged_point_does_not_wait_for_a_slow_fit(open_window):
    user = open_window(framed(scene_of([(-1, 0), (-2, 1)], [(1, 0)])))
    with user.slow_solver():
        user.drag((-2, 1), (-2, -2), release=False)
        colour = user.plane.viewport().grab().toImage().pixelColor(user.spot((-2, -2)))
        assert colour.name() == user.workspace.theme.negative.lower()
    user.release((-2, -2))


def test_the_readouts_follow_a_drag_that_is_still_held(open_window):
    user = open_window(framed(scene_of([(-1, 0)], [(1, 0)], strength=10.0)))
    user.drag((1, 0), (1.5, 0), release=False)
    for across in np.linspace(1.5, 2, 6):
        user.move_to((across, 0))
        user.wait_until(lambda: user.workspace.live.settled)
    user.wait_until(lambda: abs(float(user.window.readouts.margin.text()) - 1.5) < 0.02)
    user.release((2, 0))


def test_a_gesture_tells_the_panels_its_first_and_last_edit_and_few_between(user):
    heard = []
    user.workspace.throttle.scene_changed.connect(lambda: heard.append(user.scene))
    user.drag(user.scene.dataset.X[0], (4.2, 0.8))
    assert len(heard) == 2
    assert heard[-1] is user.scene
