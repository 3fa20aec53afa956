"""What a step talks about is in sight, and a learner who strays is told."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marginviz.lessons.lesson import unbroken
from marginviz.lessons.library import find_lesson
from tests.gui.user import scene_of


def go_to(user, name, number):
    lesson_controller = user.window.lesson_controller
    lesson_controller.begin(find_lesson(name))
    lesson_controller.go_to(number - 1)
    user.settle()


def in_sight(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_moving_a_point_that_the_task_needs_asks_for_reset(user):
    go_to(user, "slack", 2)
    panel, size = user.window.lesson_panel, user.plane.size()
    start = user.scene.training.X[np.argmax(user.scene.training.X[:, 0])]
    for mend in (lambda: user.keys("Ctrl+Z"), lambda: user.press(panel.reset)):
        user.drag(start, start - 0.3)
        user.settle()
        assert "Reset" in panel.progress.text()
        assert user.plane.size() == size
        mend()
        user.settle()
        assert "2 of 4" in panel.progress.text()


def test_a_task_that_allows_one_point_to_go_minds_only_the_second(user):
    go_to(user, "hard-margin", 3)
    for place, minded in (((4.4, 0.4), False), ((4.2, 0.2), True)):
        user.hover(place)
        user.keys("Del")
        user.settle()
        assert bool(user.window.lesson_controller.obstacle) == minded


def test_the_eraser_is_put_down_before_a_step_that_adds_a_point(user):
    go_to(user, "surrogates", 3)
    user.keys("E")
    assert not user.window.toolbox.tool.adds
    user.keys("PgDown")
    user.settle()
    user.click((12, 0))
    user.wait_until(lambda: user.window.lesson_controller.met)


def test_other_data_asks_for_reset(user):
    go_to(user, "slack", 2)
    user.workspace.document.edit(scene_of([(0, 0)], [(1, 1)]), "open")
    user.settle()
    assert "its own data" in user.window.lesson_panel.progress.text()


@pytest.mark.parametrize("size", [(1366, 768), (960, 540)])
def test_the_setting_that_a_step_names_is_in_sight(user, size):
    window, sidebar = user.window, user.window.sidebar
    window.resize(*size)
    go_to(user, "bias", 2)
    user.wait_until(lambda: in_sight(sidebar.model.choices["scale"].editor))
    go_to(user, "cross-validation", 4)
    user.wait_until(lambda: in_sight(sidebar.holdout.reshuffle))
    assert not sidebar.model.more.toggle.isChecked()


def test_the_tabs_make_way_for_the_test_error(user):
    window, readouts = user.window, user.window.readouts
    go_to(user, "cross-validation", 1)
    user.wait_until(lambda: in_sight(readouts.test_error))
    user.wait_until(
        lambda: readouts.mapTo(window, QPoint(0, readouts.height())).y() <= user.tab_bar.y()
    )
    assert readouts.height() == readouts.sizeHint().height()


def test_the_points_view_has_room_for_every_column_and_sorts_the_largest_first(user):
    user.window.resize(1366, 768)
    QApplication.processEvents()
    user.window.docks.fit_width()
    go_to(user, "hinge", 1)
    view = user.open_view("Points")
    header, last = view.table.horizontalHeader(), view.model.columnCount() - 1
    assert header.length() <= view.table.viewport().width()
    spot = QPoint(header.sectionViewportPosition(last) + 15, 5)
    QTest.mouseClick(header.viewport(), Qt.LeftButton, pos=spot)
    assert view.model.text(0, last) == "0.5"


def test_points_far_from_the_origin_keep_the_digits_that_tell_them_apart(open_window):
    user = open_window(scene_of([(100_000.25, 0)], [(100_000.75, 1)]))
    model = user.open_view("Points").model
    assert [model.text(line, 1) for line in (0, 1)] == ["100000.25", "100000.75"]


def test_a_presentation_keeps_the_dictionary_that_a_task_clears(user):
    window = user.window
    window.appearance.set_presenting(True)
    window.lesson_controller.begin(find_lesson("sentiment"))
    window.lesson_controller.go_to(1)
    user.wait_until(lambda: in_sight(window.pages.text.sidebar.typed))
    assert window.focusWidget() is window.pages.text
    window.appearance.set_presenting(False)


def test_the_status_has_a_tooltip_only_when_it_is_cut_short(user):
    status = user.window.status
    status.show_message("Short.")
    assert status.toolTip() == ""
    status.show_message("Long. " * 200 + "The end.")
    assert "The end." in status.toolTip()


def test_a_line_does_not_end_inside_a_formula():
    assert unbroken("So m ≥ 1 − ξ at (2, −1), 3 or 4.").split(" ") == [
        "So",
        "m\xa0≥\xa01\xa0−\xa0ξ",
        "at",
        "(2,\xa0−1),",
        "3",
        "or",
        "4.",
    ]
