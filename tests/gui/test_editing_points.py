import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from marginviz.explain.status import fit_state_of
from marginviz.gui.plane.point_dialog import PointDialog
from tests.gui.user import LEFT, RIGHT, framed, scene_of, two_points

#: A pixel of the framed plane is about 0.011 wide.
PIXEL = 0.02


@pytest.fixture
def user(open_window):
    return open_window(framed(two_points()))


@pytest.fixture
def four(open_window):
    return open_window(framed(scene_of([(-1, -1), (-1, 1)], [(1, -1), (1, 1)], strength=10.0)))


def near(*places):
    return pytest.approx(np.array(places, dtype=float), abs=PIXEL)


def places(user):
    return user.scene.training.X


def test_a_click_adds_the_current_class_and_a_right_click_the_other(user):
    user.click((2, 2))
    user.click((-2, 2), RIGHT)
    user.keys("1")
    user.click((-2, -2))
    assert places(user)[2:] == near((2, 2), (-2, 2), (-2, -2))
    assert user.scene.training.y[2:].tolist() == [1, -1, -1]
    assert user.colour_at((2, 2)) == user.workspace.theme.positive
    assert user.colour_at((-2, 2)) == user.workspace.theme.negative


def test_the_line_follows_while_the_button_is_still_down(user):
    ink = user.workspace.theme.ink
    assert user.sees(ink, (0, 1))
    user.drag((1, 0), (2, 0), release=False)
    assert user.fit.theta == pytest.approx([2 / 3, 0, -1 / 3], abs=PIXEL)
    assert user.sees(ink, (0.5, 1))
    assert not user.sees(ink, (0, 1))
    user.move_to((3, 0))
    assert user.sees(ink, (1, 1))
    user.release((3, 0))
    assert user.fit.theta == pytest.approx(fit_state_of(user.scene).result.theta)


def test_each_drag_is_one_step_of_undo_and_redo(user):
    user.drag((1, 0), (2, 0))
    user.drag((2, 0), (2, 2))
    assert user.undo_steps == ["move point", "move point"]
    user.keys("Ctrl+Z")
    assert places(user)[1:] == near((2, 0))
    user.keys("Ctrl+Z")
    assert user.fit.theta == pytest.approx([1, 0, 0])
    assert not user.window.menus.edit.undo.isEnabled()
    user.keys("Ctrl+Shift+Z")
    user.keys("Ctrl+Y")
    assert places(user)[1:] == near((2, 2))


def test_escape_abandons_a_drag(user):
    user.drag((1, 0), (2, 2), release=False)
    QTest.keyClick(user.plane, Qt.Key_Escape)
    user.move_to((2, 1))
    user.release((2, 1))
    assert places(user).tolist() == [[-1, 0], [1, 0]]
    assert user.undo_steps == []


def test_undoing_a_point_in_mid_drag_ends_the_drag(user):
    user.click((2, 2))
    user.drag((2, 2), (2, 1), release=False)
    user.keys("Ctrl+Z")
    user.keys("Ctrl+Z")
    user.move_to((2, -1))
    user.release((2, -1))
    assert places(user).tolist() == [[-1, 0], [1, 0]]
    assert not user.workspace.document.mouse_down


def test_keys_flip_and_delete_the_point_under_the_mouse(four):
    four.hover((1, 1))
    four.keys("F")
    assert four.scene.training.y.tolist() == [-1, -1, 1, -1]
    four.keys("Del")
    assert places(four).tolist() == [[-1, -1], [-1, 1], [1, -1]]
    assert four.colour_at((1, 1)) != four.workspace.theme.negative


def test_a_right_click_on_a_point_offers_its_commands(four):
    edit_menu = four.window.menus.edit
    four.click((1, 1), RIGHT)
    assert edit_menu.point_menu.isVisible()
    four.pick(edit_menu.point_menu, edit_menu.oppose)
    assert places(four)[-1].tolist() == [1, 1]
    assert "Both classes share 1 place" in four.status


def test_a_box_selects_points_that_then_move_together(four):
    four.keys("S")
    four.drag((0.5, -2), (2, 2))
    assert four.workspace.selection.selected.tolist() == [2, 3]
    four.drag((1, 1), (2, 1.5))
    assert places(four) == near((-1, -1), (-1, 1), (2, -0.5), (2, 1.5))
    assert four.undo_steps == ["move points"]


def test_shift_adds_to_the_selection_and_escape_takes_a_box_back(four):
    four.click((1, 1))
    four.click((-1, 1), modifier=Qt.ShiftModifier)
    four.drag((0.5, -2), (2, -0.5), modifier=Qt.ShiftModifier, release=False)
    assert four.workspace.selection.selected.tolist() == [1, 2, 3]
    QTest.keyClick(four.plane, Qt.Key_Escape)
    four.release((2, -0.5))
    assert four.workspace.selection.selected.tolist() == [1, 3]


@pytest.mark.parametrize(("button", "sign"), [(LEFT, 1), (RIGHT, -1)])
def test_the_brush_sprays_along_its_path_in_one_step(user, button, sign):
    user.keys("B")
    user.drag((-2, 2), (2, 2), button)
    sprayed = places(user)[2:]
    assert len(sprayed) > 20
    assert np.ptp(sprayed[:, 0]) > 3
    assert np.abs(sprayed[:, 1] - 2).max() < 0.4
    assert set(user.scene.training.y[2:]) == {sign}
    assert user.undo_steps == ["brush"]


def test_the_eraser_takes_what_a_fast_stroke_passes_over(four):
    four.press(four.window.menus.toolbar.buttons[list(four.window.menus.tools.tools.values())[-1]])
    four.drag((-3, 1), (2.9, 1))
    assert places(four).tolist() == [[-1, -1], [1, -1]]
    assert four.undo_steps == ["erase"]


def test_clearing_can_be_undone(four):
    four.keys("Ctrl+L")
    assert "no points" in four.status
    four.keys("Ctrl+Z")
    assert len(four.fit.m) == 4


def test_snapping_puts_points_on_round_numbers(user):
    user.keys("G")
    user.click((2.07, 1.44))
    assert places(user)[-1].tolist() == [2, 1.5]


def test_coordinates_can_be_typed_exactly(user):
    user.keys("T")
    dialog = user.window.findChild(PointDialog)
    QTest.keyClicks(dialog.fields[0], "1/3")
    user.type(dialog.fields[1], "two")
    assert "not a number" in dialog.feedback.text()
    assert len(places(user)) == 2
    user.type(dialog.fields[1], "-2,5")
    assert places(user)[-1].tolist() == [1 / 3, -2.5]
    dialog.close()


def test_a_points_coordinates_can_be_retyped(user):
    user.click((1, 0))
    user.keys("F2")
    user.type(user.window.findChild(PointDialog).fields[0], "3")
    assert user.fit.theta == pytest.approx([0.5, 0, -0.5])


def test_panning_and_zooming_move_the_view_but_no_point(user):
    before = user.spot((1, 0))
    user.drag((2, 2), (1, 2))
    assert user.spot((2, 0)).x() == pytest.approx(before.x(), abs=2)
    anchor, unit = user.spot((1, 0)), user.plane.area.per_pixel[0]
    user.wheel((1, 0), 8)
    assert user.plane.area.per_pixel[0] < unit / 4
    assert (user.spot((1, 0)) - anchor).manhattanLength() <= 5
    assert user.plane.area.left > -1
    user.keys("0")
    assert user.colour_at((-1, 0)) == user.workspace.theme.negative
    assert user.undo_steps == []
