import pytest
from PySide6.QtGui import QColor


def test_it_opens_on_iris_already_fitted(user):
    assert user.window.readouts.margin.text() == "0.446"
    assert user.window.readouts.errors.text() == "0 / 100"
    assert user.colour_at((4.4, 0.4)) == QColor(user.workspace.theme.negative)
    assert user.colour_at((3.2, 1.8)) == QColor(user.workspace.theme.positive)


def test_a_click_adds_a_point_and_undo_takes_it_back(user):
    user.choose(user.window.sidebar.model.choices["loss"].editor, "Logistic")
    before = user.fit.theta.tolist()
    user.click((4.0, 0.8))
    assert len(user.fit.m) == 101
    user.keys("Ctrl+Z")
    assert user.fit.theta.tolist() == pytest.approx(before)
