import numpy as np
import pytest
from PySide6.QtTest import QTest

import marginviz
from marginviz.gui.plane.other_lines import loss_colour
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from tests.gui.user import LEFT, built_in, framed, scene_of
from tests.oracles import FITTED


@pytest.fixture
def user(open_window):
    """The boundary is x₁ = 0. Without the point at 1 it would be x₁ = 0.75."""
    return open_window(framed(scene_of([(-1, 0)], [(1, 0), (2.5, 0)], strength=10.0)))


def comparison_fits(user):
    user.wait_until(lambda: user.workspace.live.settled and user.workspace.comparison_fits.settled)
    return user.workspace.comparison_fits


def click_row(user, view, line):
    user.wait_for_view(view)
    table = view.table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(table.cell(line, 0)).center())


def test_a_pin_stays_as_a_ghost_and_can_be_returned_to(user):
    user.keys("K")
    view, pinned = user.window.docks.by_title["Compare"].view, user.fit.theta
    user.drag((1, 0), (2, 0))
    user.type(user.window.sidebar.model.strength.field, "20")
    user.wait_for_view(view)
    assert user.sees(user.workspace.theme.pins[0], (0, 2.5), reach=4)
    rows = [[view.table.cell(line, k).text() for k in range(3)] for line in range(2)]
    assert rows[1] == ["A: C = 10, with row 2 at (1, 0)", "1.00", "0"]
    assert (rows[0][0], float(rows[0][1])) == ("now: hinge, C = 20", pytest.approx(1.5, abs=0.02))
    click_row(user, view, 1)
    user.press(view.go)
    assert (user.scene.model.C, user.fit.theta.tolist()) == (10, pinned.tolist())
    user.press(view.remove)
    assert user.scene.pins == ()


def test_pins_and_their_points_survive_saving(user):
    user.keys("K")
    user.drag((1, 0), (2, 0))
    user.settle()
    user.keys("K")
    opened = scene_from_bytes(data := scene_to_bytes(user.scene))
    assert [pin.label[0] for pin in opened.pins] == ["A", "B"]
    assert opened.pins[0].source.dataset.training.X[1].tolist() == [1, 0]
    assert opened.pins[1].source is opened.source
    assert scene_to_bytes(opened) == data


def test_all_the_losses_follow_a_drag(open_window):
    user = open_window(built_in("outlier", 30))
    user.keys("L")
    before = comparison_fits(user).losses["squared"].theta
    user.drag(user.scene.training.X[0], (3, 2), release=False)
    points = user.scene.training
    lines = {loss: classifier.theta for loss, classifier in comparison_fits(user).losses.items()}
    assert set(lines) == {"zero-one", *FITTED}
    for loss, theta in lines.items():
        assert theta[:2] == pytest.approx(marginviz.fit(points.X, points.y, loss).w)
    assert lines["squared"].tolist() != before.tolist()
    user.release((3, 2))
    w1, w2, b = lines["exponential"]
    colour = loss_colour(user.workspace.theme, "exponential")
    assert any(user.sees(colour, (-(w2 * up + b) / w1, up)) for up in (-2, -1, 0, 1, 2))
    user.keys("L")
    assert not comparison_fits(user).losses


def test_without_this_point_is_only_a_preview(user):
    user.keys("W")
    user.hover((1, 0))
    left_out = comparison_fits(user).without
    w1, _, b = left_out.classifier.theta
    assert (len(left_out.rows), -b / w1) == (1, pytest.approx(0.75))
    assert user.sees(user.workspace.theme.alert, (0.75, 2.5), reach=6)
    user.hover((-1, 0))
    assert comparison_fits(user).without.classifier is None
    assert user.undo_steps == []


def test_keeping_only_the_support_vectors_moves_nothing(open_window):
    user = open_window()
    before = user.fit.theta
    user.pick(user.window.menus.what_if, user.window.menus.what_if.keep)
    assert len(user.fit.m) == 9
    assert user.fit.theta == pytest.approx(before)


def test_the_bootstrap_fan_narrows_with_more_points(open_window):
    def spread(count):
        user = open_window(built_in("overlapping", count))
        user.keys("Shift+B")
        fan = np.array([line.theta for line in comparison_fits(user).fan])
        assert len(fan) == 24
        return np.arctan2(fan[:, 1], fan[:, 0]).std()

    assert spread(1000) < spread(30) / 2


def test_a_sweep_goes_through_c_and_leaves_no_trace(user):
    seen, sweeper = [], user.window.menus.what_if.sweeper
    user.workspace.live.changed.connect(lambda: seen.append(user.workspace.state.scene.model.C))
    sweeper._timer.setInterval(0)
    user.keys("C")
    user.wait_until(lambda: not sweeper.running)
    assert (min(seen), max(seen)) == (0.01, 1000)
    assert (user.fit.model.C, user.undo_steps) == (10, [])


def test_an_edit_stops_a_sweep_where_it_is(user):
    user.keys("C")
    user.wait_until(lambda: user.scene.model.C < 1)
    user.click((-2, 2))
    assert not user.window.menus.what_if.sweep.isChecked()
    assert user.undo_steps == ["sweep", "add point"]
