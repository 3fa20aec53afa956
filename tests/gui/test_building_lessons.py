import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from marginviz.cli import main
from marginviz.gui.controllers.lesson_draft import backup_folder
from marginviz.lessons.library import load_lesson
from marginviz.lessons.schema import LONGEST_PROSE
from tests.gui.dialogs import answering, choosing, pressing, reading


def titles(builder):
    return [builder.steps.item(k).text() for k in range(builder.steps.count())]


def pages_of(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.fixture
def builder(user):
    """With two steps, between which a point was added."""
    menu, builder = user.window.menus.lessons, user.window.lesson_panel.builder
    assert not builder.isVisible()
    user.pick(menu, menu.add_step)
    user.type(builder.step_title, "Before")
    for field, text in ((builder.prompt, "Which  way?"), (builder.answer, "<b>Down</b>")):
        QTest.keyClicks(field, text)
    user.settle()
    user.click((4.0, 0.8))
    user.open_view("Points")
    user.press(builder.add)
    QTest.keyClicks(builder.step_title, "After")
    return builder


def test_a_lesson_is_built_tried_saved_and_edited_again(user, builder, tmp_path):
    window, path = user.window, tmp_path / "mine.toml"
    panel, menu, work = window.lesson_panel, window.menus.lessons, user.scene
    user.press(builder.up)
    user.press(builder.remove)
    assert titles(builder) == ["1. Before"]
    user.press(builder.put_back)
    assert titles(builder) == ["1. After", "2. Before"]
    user.press(builder.rehearse)
    assert (panel.isVisible(), builder.isVisible(), panel.answer.isVisible()) == (1, 0, 0)
    user.keys("PgDown")
    assert (panel.task.text(), len(user.scene.dataset)) == ("Which way?", 100)
    user.press(panel.leave)
    assert user.scene is work
    with answering(user, choosing(path)):
        user.press(builder.save)
    after, before = load_lesson(path).steps
    np.testing.assert_array_equal(after.subject.dataset.X, work.dataset.X)
    assert (after.view, before.view, before.answer) == ("Points", "Loss", "<b>Down</b>")
    user.press(builder.finish)
    assert not builder.isVisible()
    menu.open_path(path)
    user.pick(menu, menu.edit)
    assert builder.isVisible()
    user.type(window.sidebar.model.strength.field, "7")
    user.press(builder.replace_scene)
    assert window.lesson_controller.draft.step.subject.model.C == 7
    with answering(user, choosing(tmp_path / "mine.pdf")):
        menu.answers.trigger()
    assert pages_of(tmp_path / "mine.pdf") == 1


def test_unsaved_steps_are_never_lost_silently(user, builder, open_window):
    window, draft = user.window, user.window.lesson_controller.draft
    for close in (builder.finish.click, window.menus.lessons.build.trigger, window.close):
        with answering(user, reading("of 2 steps, is not saved", then="Cancel")):
            close()
        assert len(draft.steps) == 2
    builder.text.setPlainText("x" * (LONGEST_PROSE + 1))
    QTest.keyClick(builder.text, Qt.Key_Tab)
    window.stop()
    later = open_window()
    with answering(later, reading("was left unsaved", then="Recover")):
        later.window.lesson_controller.draft.offer_recovery()
    recovered = later.window.lesson_panel.builder
    assert titles(recovered) == ["1. Before", "2. After"]
    assert later.window.lesson_controller.draft.steps[1].text == "x" * LONGEST_PROSE
    with answering(later, pressing("Discard")):
        later.window.close()
    assert not [*backup_folder().iterdir()]


def test_the_menu_and_the_command_write_the_same_report(user, tmp_path, monkeypatch):
    monkeypatch.setattr("marginviz.scene.source.STRENGTHS", (1.0,))

    def titling(dialog):
        dialog.setTextValue("A & B")
        dialog.accept()

    with answering(user, titling, choosing(tmp_path / "a.html")):
        user.window.menus.export.report.trigger()
    assert main(["render", "--title", "A & B", "-o", str(tmp_path / "b.html")]) == 0
    first, second = (
        re.sub(r'src="[^"]*"', "", (tmp_path / name).read_text(encoding="utf-8"))
        for name in ("a.html", "b.html")
    )
    assert ">A &amp; B</h1>" in first
    assert first == second


def test_render_writes_a_handout_only_when_asked(qapp, tmp_path, capsys):
    command = ["render", "--lesson", "slack", "-o", str(path := tmp_path / "a.pdf")]
    for flags, pages in (([], 1), (["--handout"], 2)):
        assert main([*command, *flags]) == 0
        assert pages_of(path) == pages
    assert main([*command, "--handout", "--C", "3"]) == 2
    assert "Give only --lesson" in capsys.readouterr().err
