"""The Points table lags behind the scene, and its old rows must not act on the new points."""

import pytest
from PySide6.QtTest import QTest

from tests.gui.user import LEFT

X1, CLASS = 1, 3


@pytest.fixture
def outdated(user):
    """The table lists iris, and the scene holds the four AND points."""
    view = user.open_view("Points")
    view.set_active(False)  # As between two refreshes.
    user.choose(user.window.sidebar.data.data_set, "The AND points")
    user.settle()
    assert view.model.rowCount() == 100
    return view


def test_a_double_click_flips_nothing(user, outdated):
    scene = user.scene
    outdated.table.doubleClicked.emit(outdated.model.index(2, CLASS))
    assert user.scene is scene


def test_a_typed_coordinate_moves_nothing(user, outdated):
    scene = user.scene
    assert not outdated.model.setData(outdated.model.index(2, X1), "7")
    assert user.scene is scene


def test_a_click_selects_nothing(user, outdated):
    cell = outdated.table.visualRect(outdated.model.index(7, X1))
    QTest.mouseClick(outdated.table.viewport(), LEFT, pos=cell.center())
    assert len(user.workspace.selection.subject) == 0
