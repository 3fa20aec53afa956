"""The list of edits, and the tabs that come and go."""

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marginviz.gui.widgets.theme import LIGHT
from marginviz.scene import edits
from marginviz.scene.display import FIRST_VIEWS, VIEWS
from tests.gui.user import LEFT, like, pixels_of


def lines(view):
    model = view.model
    return [tuple(model.index(k, j).data() for j in (0, 1)) for k in range(model.rowCount())]


def tabs(user):
    return {title for title, dock in user.window.docks.by_title.items() if not dock.isHidden()}


def test_a_change_is_listed_and_taken_back_alone(user):
    link, before = user.window.sidebar.data.changes, user.scene.dataset.X
    assert not link.isVisible()
    user.workspace.document.edit(edits.delete_points(user.scene, np.array([0])), "delete")
    user.settle()
    user.click((before[:, 0].mean(), before[:, 1].max()))
    assert link.text() == "2 changes"
    user.press(link)
    user.wait_for_view(view := user.window.docks.by_title["Changes"].view)
    assert [(row, what.split(":")[0]) for row, what in lines(view)] == [
        ("1", "removed"),
        ("151", "added"),
    ]
    assert not view.take_back.isEnabled()
    cell = view.table.visualRect(view.model.index(1, 1))
    assert like(pixels_of(view.table.viewport())[cell.bottom() - 1, -2], LIGHT.panel, 0)
    QTest.mouseClick(view.table.viewport(), LEFT, pos=cell.center())
    assert user.workspace.selection.selected.tolist() == [149]
    user.press(view.take_back)
    assert [row for row, _ in lines(view)] == ["1"]
    user.press(view.take_all_back)
    assert np.array_equal(user.scene.dataset.X, before)
    assert not link.isVisible()
    user.keys("Ctrl+Z")
    assert link.text() == "1 change"


def test_tabs_that_were_not_looked_at_give_way_and_are_listed_under_more(user):
    docks = user.window.docks
    assert tabs(user) == {*FIRST_VIEWS}
    user.open_view("Landscape")
    user.open_view("Decisions")
    assert not docks.by_title["Decisions"].more.isVisible()
    user.open_view("Changes")
    assert tabs(user) == {*FIRST_VIEWS, "Decisions", "Changes"} - {"Descent"}
    assert docks.by_title["Changes"].more.isVisible()
    others = {action.text(): action for action in docks.others.actions() if action.isVisible()}
    assert {*others} == {*VIEWS} - tabs(user) - {"Weights"}
    user.pick(docks.others, others["Descent"])
    assert docks.by_title["Descent"].view.active
    assert len(tabs(user)) == 7


def test_seven_tabs_keep_their_whole_names_after_the_text_page(user):
    user.open_view("Decisions")
    before = user.tab_bar.sizeHint().width()
    for keys in ("Ctrl+T", "Ctrl+Shift+P"):
        user.keys(keys)
        user.settle()
    bar = user.tab_bar
    assert bar.sizeHint().width() == before <= bar.width()


def test_a_remembered_arrangement_has_tabs_of_the_usual_size(open_window):
    open_window().window.close()
    assert open_window().tab_bar.font().pointSizeF() == QApplication.font().pointSizeF()
