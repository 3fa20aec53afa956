"""The stage, and keeping a fit from the class until it has guessed."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QWidget

from marginviz.gui.widgets.theme import LIGHT
from marginviz.lessons.library import built_in, find_lesson
from tests.gui.user import like, two_points


@pytest.fixture
def presenter(user, monkeypatch):
    """On a screen of the given size."""

    def present(width, height):
        window = user.window
        window.resize(width, height)
        monkeypatch.setattr(type(window.screen()), "size", lambda _: window.size())
        monkeypatch.setattr(window, "setWindowState", lambda _: None)
        user.keys("F5")
        return user

    yield present
    user.window.appearance.set_presenting(False)


def begin(user, lesson, number):
    window = user.window
    window.lesson_controller.begin(find_lesson(lesson), number - 1)
    user.wait_until(lambda: window.pages.workspace.live.settled)
    user.qtbot.wait(10)


def on_stage(user):
    return {name for name, slot in user.window.stage.slots.items() if slot.isVisible()}


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_every_step_fits_in_large_type_beside_a_large_plane(presenter, size):
    user = presenter(*size)
    window = user.window
    for lesson in built_in():
        for number in range(1, len(lesson.steps) + 1):
            begin(user, lesson.name, number)
            where = f"{lesson.name} {number}"
            assert window.size().toTuple() == size, where
            page = window.pages.text if window.pages.on_text else window.plane
            assert page.width() * page.height() >= 2 / 3 * size[0] * size[1], where
            for widget in window.stage.findChildren(QWidget):
                if isinstance(widget, QLabel | QAbstractButton | QComboBox) and widget.isVisible():
                    assert widget.visibleRegion().boundingRect().size() == widget.size(), where
                    assert widget.fontInfo().pixelSize() >= 20 * size[1] // 1080, where


def test_a_step_brings_its_own_controls_and_the_presenter_any_other(presenter):
    user = presenter(1920, 1080)
    stage, sidebar = user.window.stage, user.window.sidebar
    begin(user, "kernels", 2)
    assert "kernel" in on_stage(user)
    assert not {"loss", "strength", "data"} & on_stage(user)
    user.pick(stage.menu, stage.switches["loss"])
    user.choose(sidebar.model.choices["loss"].editor, "Logistic")
    assert user.fit.model.loss == "logistic"
    begin(user, "regularisation", 5)
    text = user.window.pages.text
    assert stage.view is text.descent
    assert [chart.isVisible() for chart in text.descent.charts] == [False, False, True]
    assert stage.isAncestorOf(text.sidebar.model.choices["regulariser"])
    user.keys("Escape")
    assert not stage.isVisible()
    assert all(chart.isVisible() for chart in text.descent.charts)
    assert sidebar.isAncestorOf(sidebar.model.choices["loss"])


@pytest.mark.parametrize(
    ("lesson", "number"),
    [("perceptron", 4), ("zero-one", 2), ("regularisation", 1), ("cross-validation", 3)],
)
def test_the_status_waits_for_the_answer(user, lesson, number):
    begin(user, lesson, number)
    assert user.status.startswith("Predict first.")
    user.keys("PgDown")
    assert user.window.lesson_controller.index == number - 1
    assert not user.status.startswith("Predict first.")


def test_the_path_does_not_give_away_its_choice(user):
    begin(user, "cross-validation", 3)
    view = user.window.pages.view("Path")
    user.wait_until(lambda: view.job.complete and view.settled)
    assert (view.errors.chosen, "0.18" in view.note.text()) == (None, False)
    user.press(view.progress.start)
    user.wait_until(lambda: "C = 0.18" in view.note.text())
    assert view.errors.chosen == 0.18


def test_a_hidden_fit_comes_back_beside_the_guess(open_window):
    user = open_window(two_points())
    user.keys("Shift+H")
    assert user.fit is None
    assert not like(user.patch((0, 1.2), 3), LIGHT.ink).any()
    user.keys("H")
    guess = user.scene.hand
    assert user.fit.optimum is None
    assert guess != (1, 0, 0)
    user.keys("Shift+H")
    assert user.fit.theta == pytest.approx([1, 0, 0])
    assert [(pin.label, pin.line) for pin in user.scene.pins] == [("the guess", guess)]
