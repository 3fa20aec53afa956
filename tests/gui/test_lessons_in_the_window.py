import pytest
from PySide6.QtCore import Qt

from marginviz.lessons.lesson import unbroken
from marginviz.lessons.library import built_in, find_lesson
from tests.gui.dialogs import answering, choosing, reading

OWN_LESSON = """
format = "marginviz-lesson"
version = 1
title = "<b>Mine</b>"

[[step]]
title = "Two points"
text = "<i>Two points</i> and a soft margin."
prompt = "Make the margin narrower than 1.1."
answer = "A large C pulls the margin lines in to the points."
points.negative = [[-1, 0]]
points.positive = [[1, 0]]
model = { C = 0.1 }
task = ["margin < 1.1"]
"""


@pytest.fixture
def own_lesson(user, tmp_path):
    (tmp_path / "mine.toml").write_text(OWN_LESSON)
    with answering(user, choosing(tmp_path / "mine.toml")):
        user.window.menus.lessons.open.trigger()
    user.settle()
    return user.window.lesson_panel


def wait_for_step(user):
    step = user.window.lesson_controller.step
    user.wait_until(lambda: user.window.pages.workspace.live.settled)
    return step


@pytest.mark.parametrize("lesson", built_in(), ids=lambda lesson: lesson.name)
def test_a_clicker_goes_through_every_step_and_all_its_words_fit(user, lesson):
    window, panel = user.window, user.window.lesson_panel
    window.resize(1024, 768)
    window.menus.lessons.aboutToShow.emit()
    action = window.menus.lessons.lessons[lesson.name]
    user.pick(action.parent(), action)
    for step in lesson.steps:
        assert wait_for_step(user) is step
        assert (window.pages.on_text, window.lesson_controller.met) == (step.subject.is_text, False)
        if step.view:
            user.wait_until(lambda: window.pages.view(step.view).active)  # noqa: B023
        assert panel.text.text() == unbroken(step.text)
        assert panel.task.text() == unbroken(step.prompt)
        if step.task is None or step.conceal != "nothing":
            user.keys("PgDown")
            assert panel.task.text() == unbroken(step.answer)
        user.qtbot.wait(1)
        for words in (panel.text, panel.task):
            assert words.isVisible()
            assert words.heightForWidth(words.width()) <= words.height()
        assert window.size().toTuple() == (1024, 768)
        user.keys("PgDown")
    assert window.lesson_controller.lesson is not lesson or lesson is built_in()[-1]


def test_a_teachers_own_lesson_notices_when_its_task_is_met(user, own_lesson):
    assert own_lesson.text.textFormat() == Qt.PlainText
    assert not user.window.lesson_controller.met
    size = user.plane.size()
    user.type(user.window.sidebar.model.strength.field, "10")
    user.settle()
    assert own_lesson.task.text().startswith("✓ A large C")
    assert user.plane.size() == size
    user.press(own_lesson.reset)
    assert (user.fit.model.C, user.window.lesson_controller.met) == (0.1, False)


def test_a_lesson_keeps_the_users_work_and_gives_it_back(user):
    user.click((4.0, 0.8))
    work = user.scene
    user.window.lesson_controller.begin(find_lesson("slack"))
    user.keys("PgDown")
    user.keys("PgDown")
    user.keys("PgUp")
    user.click((user.plane.area.left + 0.2, user.plane.area.top - 0.2))
    assert [entry.unsaved for entry in user.window.save_controller.unsaved_changes.unsaved] == [
        work
    ]
    user.press(user.window.lesson_panel.leave)
    assert user.scene is work
    assert not user.window.lesson_panel.isVisible()


def test_a_damaged_lesson_gets_a_message(user, tmp_path):
    (tmp_path / "bad.toml").write_text(OWN_LESSON.replace("margin < 1.1", "width < 1"))
    with answering(user, reading("bad.toml")):
        user.window.menus.file.open_path(tmp_path / "bad.toml")
    assert user.window.lesson_controller.lesson is None
