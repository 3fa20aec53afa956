import numpy as np
import pytest

import marginviz
from tests.gui.user import built_in, framed, scene_of, two_points


def slow_descent():
    return framed(two_points(solver="gd", strength=1.0, learning_rate=0.01))


def after(user, steps, **options):
    points = user.scene.training
    fit = marginviz.fit(points.X, points.y, steps=steps, **options)
    return [*fit.w, fit.b]


def test_one_button_plays_descent_to_the_optimum_and_then_all_is_idle(user):
    best = user.fit.objective
    user.press(user.window.plane_panel.timeline.watch)
    user.wait_until(lambda: user.workspace.state.run and user.workspace.state.run.step > 1)
    user.run_to_end()
    assert user.status.startswith("Converged after")
    assert user.fit.objective == pytest.approx(best, rel=1e-3)
    user.wait_until(lambda: not user.active_timers)


def test_pausing_stops_every_timer_and_playing_carries_on(open_window):
    user = open_window(built_in("overlapping", solver="sgd", learning_rate=1e-4))
    play = user.window.plane_panel.timeline.buttons["play"]
    user.press(play)
    user.wait_until(lambda: user.workspace.live.settled and not user.active_timers)
    paused = user.fit.steps
    assert not user.workspace.state.run.at_end
    user.press(play)
    user.wait_until(lambda: user.workspace.state.run.step > paused)
    assert user.workspace.player.moving


def test_each_step_is_written_out_and_can_be_taken_back(open_window):
    user = open_window(slow_descent())
    bar = user.window.plane_panel.timeline
    user.step(0)
    assert "before any update" in bar.heading.text()
    assert not bar.back.isEnabled()
    for _ in range(2):
        user.press(bar.buttons["forward"])
        user.settle()
    assert "after update 2" in bar.heading.text()
    assert bar.arithmetic.text() == "(0.02, 0, 0) − 0.01 × (−1.96, 0, 0) = (0.0396, 0, 0)"
    user.press(bar.buttons["back"])
    assert user.fit.theta == pytest.approx([0.02, 0, 0])
    assert bar.position.text() == "1 of 2 steps"


@pytest.mark.parametrize("solver", ["gd", "sgd", "perceptron"])
def test_scrubbing_to_a_step_shows_what_running_that_many_does(open_window, solver):
    options = {"solver": solver} | (
        {"loss": "perceptron", "regulariser": "none"}
        if solver == "perceptron"
        else {"learning_rate": 1e-4}
    )
    user = open_window(built_in("overlapping", **options))
    user.choose(user.window.plane_panel.timeline.speed, "3,000")
    user.wait_until(lambda: user.workspace.state.run.step > 700)
    user.keys("P")
    user.settle()
    last = user.fit.steps
    for share in (0.3, 0.9):
        user.slide(user.window.plane_panel.timeline.scrubber, share)
        assert user.fit.steps == pytest.approx(share * last, abs=0.1 * last)
        assert user.fit.theta.tolist() == after(user, user.fit.steps, **options)


def test_changes_in_mid_run_carry_on_from_the_weights_and_are_marked(open_window):
    user = open_window(slow_descent())
    sidebar = user.window.sidebar
    user.step(1)
    for change in (
        lambda: user.type(sidebar.model.strength.field, "3"),
        lambda: user.type(sidebar.model.numbers["learning_rate"].field, "0.02"),
        lambda: user.choose(sidebar.model.choices["loss"].editor, "Logistic"),
        lambda: user.drag((1, 0), (2, 1)),
    ):
        before = user.fit
        change()
        assert (user.fit.steps, user.fit.theta.tolist()) == (before.steps, before.theta.tolist())
        user.press(user.window.plane_panel.timeline.buttons["forward"])
        assert user.fit.steps == before.steps + 1
    marks = ("C = 3", "η = 0.02", "logistic loss", "points edited")
    assert user.workspace.state.run.curves.changes == tuple(enumerate(marks, 1))


def test_too_large_a_rate_shows_its_oscillation_and_then_advice(open_window):
    user = open_window(two_points(solver="gd", learning_rate=3.0))
    view = user.open_view("Descent")
    user.run_to_end()
    user.wait_for_view(view)
    assert user.status.startswith("Diverged")
    assert np.isfinite(user.fit.theta).all()
    heights = view.weights.area.curve(np.zeros(6), view.weights.series[0].values[1:7])[:, 1]
    swings = np.diff(heights)
    assert np.all(swings[1:] * swings[:-1] < 0)
    assert np.abs(swings).min() > 3
    user.press(user.plane.banner.button)
    user.wait_until(lambda: user.fit.status == "optimal")
    assert user.fit.theta == pytest.approx([1, 0, 0], abs=0.01)


def test_the_perceptron_marks_its_point_and_ends_on_a_clean_pass(open_window):
    user = open_window(framed(scene_of([(-1, 0)], [(1, 2)])))
    user.choose(user.window.sidebar.model.choices["solver"].editor, "Perceptron")
    user.settle()
    user.step(1)
    assert (
        user.window.plane_panel.timeline.arithmetic.text() == "(0, 0, 0) − (−1, 0, 1) = (1, 0, −1)"
    )
    assert user.sees(user.workspace.theme.third, (-1, 0), reach=14)
    assert not user.sees(user.workspace.theme.third, (1, 2), reach=14)
    user.run_to_end()
    assert "a whole pass found no mistake" in user.status


def test_the_perceptron_is_said_not_to_converge_on_inseparable_points(open_window):
    user = open_window(built_in("xor", solver="perceptron", loss="perceptron", regulariser="none"))
    user.step(1)
    assert "cannot converge" in user.status


def test_a_slow_descent_on_badly_scaled_points_names_the_cure(open_window):
    user = open_window(built_in("badly-scaled", solver="gd"))
    user.step(1)
    assert "try feature scaling" in user.status


def test_the_scrubber_stays_usable_in_a_narrow_window(open_window):
    user = open_window(slow_descent())
    bar = user.window.plane_panel.timeline
    assert bar.position.isVisible()
    user.window.resize(1000, 600)
    user.wait_until(lambda: not bar.position.isVisible() and bar.scrubber.width() > 100)


def test_another_seed_starts_another_run(open_window):
    user = open_window(built_in("overlapping", solver="sgd"))
    user.step(2)
    first = user.fit.theta.tolist()
    user.type(user.window.sidebar.model.numbers["seed"].field, "7")
    assert user.fit.steps == 0
    for _ in range(2):
        user.press(user.window.plane_panel.timeline.buttons["forward"])
        user.settle()
    assert user.fit.theta.tolist() == after(user, 2, solver="sgd", seed=7) != first
