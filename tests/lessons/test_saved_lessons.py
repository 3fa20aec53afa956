"""Lessons that hold their own data, and what their handouts may show."""

from dataclasses import replace
from pathlib import Path

import pytest

from marginviz.explain.status import fit_state_of
from marginviz.io import scene_file
from marginviz.learn.errors import InputError
from marginviz.lessons.backup import LessonBackup
from marginviz.lessons.handout import step_pictures
from marginviz.lessons.lesson import Lesson, LessonStep
from marginviz.lessons.library import built_in, find_lesson, grouped, lesson_from_bytes, load_lesson
from marginviz.lessons.packing import lesson_to_bytes, save_lesson
from marginviz.scene import edits
from marginviz.scene.scene import opening_scene

VERSION_2 = Path(__file__).parents[1] / "compatibility/version-2.toml"


def lesson_of(*prompts, text=""):
    scenes = (edits.with_model(opening_scene(), strength=k + 1) for k in range(len(prompts)))
    steps = (LessonStep("A step", text, p, "", s) for p, s in zip(prompts, scenes, strict=True))
    return Lesson("mine", "Mine", "", tuple(steps))


def test_version_2_keeps_its_meaning():
    first, second, third = load_lesson(VERSION_2).steps
    fit = fit_state_of(first.subject).fit
    assert fit.theta == pytest.approx([1, 0, -1])
    assert (first.prompt, first.view) == ("Predict w and b.", "Points")
    assert second.conditions[0] == "margin > 2.0"
    assert [pin.line for pin in second.subject.pins] == [pytest.approx((1, 0, -1))]
    assert (third.subject.model.solver, third.playing) == ("gd", True)


@pytest.mark.parametrize("name", ["perceptron", "l1-l2", "three-classes"])
def test_a_saved_lesson_opens_as_it_was(name, tmp_path):
    def essence(step):
        words = {k: v for k, v in vars(step).items() if k not in ("subject", "task")}
        return words, step.conditions, scene_file.scene_to_bytes(step.subject)

    save_lesson(lesson := find_lesson(name), tmp_path / "a.toml")
    opened = load_lesson(tmp_path / "a.toml")
    assert (opened.title, opened.summary) == (lesson.title, lesson.summary)
    assert [*map(essence, opened.steps)] == [*map(essence, lesson.steps)]


@pytest.mark.parametrize("text", ["\"\"\"\\ ''' [[step]] # שלום 🙂", "a." * 30 + "a", ""])
def test_any_words_can_be_saved(text):
    data = lesson_to_bytes(lesson_of("", text=text))
    assert lesson_from_bytes(data, Path("a.toml")).steps[0].text == text


def test_steps_share_their_rows_whose_total_is_limited(monkeypatch):
    data = lesson_to_bytes(lesson_of("", "", ""))
    assert (data.count(b"\nscene-"), data.count(b"\nrows-")) == (3, 1)
    monkeypatch.setattr(scene_file, "MOST_BYTES", 2 * len(scene_file.pack(opening_scene())) + 100)
    with pytest.raises(InputError, match="In step 3, at embedded: The steps' scenes come to more"):
        lesson_from_bytes(data, Path("a.toml"))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (b"rows-1 = '''\n", b"rows-1 = '''\nAAAA", "Its data is damaged"),
        (b"rows-1 = ", b"other = ", "There is no 'rows-1'"),
        (b', "rows-1"]', b"]", "table"),
    ],
)
def test_damaged_data_is_refused_with_its_step(old, new, fault):
    with pytest.raises(InputError, match=f"In step 1, at embedded: .*{fault}"):
        lesson_from_bytes(VERSION_2.read_bytes().replace(old, new), VERSION_2)


def test_a_lesson_that_would_not_open_never_replaces_a_file(tmp_path):
    save_lesson(lesson := lesson_of(""), path := tmp_path / "a.toml")
    with pytest.raises(InputError, match="Cannot write"):
        save_lesson(replace(lesson, title="x" * 101), path)
    assert load_lesson(path).title == "Mine"


def test_a_backup_is_offered_only_once_its_window_has_gone(tmp_path):
    (backup := LessonBackup(tmp_path)).write(lesson_of(""))
    assert not [*LessonBackup.abandoned(tmp_path)]
    backup.release()
    (found,) = LessonBackup.abandoned(tmp_path)
    assert load_lesson(found.path).title == "Mine"
    found.discard()
    assert not [*tmp_path.iterdir()]


def test_without_answers_a_question_hides_its_fit_and_later_ones():
    lesson = lesson_of("", "Where is the line?", "")
    for answers, fitted in ((False, [True, False, False]), (True, [True] * 3)):
        assert [bool(each.state.fit) for each in step_pictures(lesson, answers=answers)] == fitted


def test_no_built_in_handout_shows_anything_that_was_fitted():
    for lesson in built_in():
        for step, state, subjects, _ in step_pictures(lesson, answers=False):
            scene = state.scene
            assert subjects == (() if scene.is_text else ("plane",)), step.title
            assert state.fit is None or scene.hand or state.run.step == 0
            assert all(pin.by_hand for pin in scene.pins)
            assert scene.is_text or not (scene.display.shows("target") or scene.display.comparisons)


def test_the_groups_keep_the_lessons_numbers():
    listed = [each for group in grouped().values() for each in group.items()]
    assert listed == [*enumerate(built_in(), 1)]
    assert max(map(len, grouped().values())) <= 8
