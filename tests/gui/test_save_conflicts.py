"""Save never replaces, unasked, what the work on show was not made from."""

import json
import os

import pytest

from marginviz.cli import main
from marginviz.gui.controllers.autosave import recovery_folder
from marginviz.io.recovery import abandoned
from marginviz.io.scene_file import load_scene, open_scene, save_scene
from marginviz.scene import edits
from marginviz.scene.scene import opening_scene
from tests.gui.dialogs import answering, choosing, pressing, reading

CHANGED = "“work.marginviz” has changed since"


@pytest.fixture
def path(tmp_path):
    return save_scene(opening_scene(), tmp_path / "work.marginviz").path


def add_points(user, count):
    for place in range(count):
        user.click((4.0, 0.8 + 0.2 * place))
        user.settle()


def points_in(path):
    return len(load_scene(path).training)


def save_elsewhere(path):
    save_scene(edits.with_model(opening_scene(), strength=7.0), path)


def left_behind(user):
    add_points(user, 1)
    user.window.stop()
    (work,) = abandoned(recovery_folder())
    return work.place / "autosave"


def test_the_second_window_to_save_can_cancel_or_keep_both(open_window, path):
    opened, first = open_scene(path), open_window(*open_scene(path))
    add_points(first, 1)
    first.keys("Ctrl+S")
    second, copy = open_window(*opened), path.with_stem("work copy")
    add_points(second, 2)
    with answering(second, reading(CHANGED, then="Cancel")):
        second.keys("Ctrl+S")
    with answering(second, pressing("Save"), reading(CHANGED, then="Cancel")):
        assert not second.window.close()
    with answering(second, pressing("Save a copy…"), pressing("Save")):
        second.keys("Ctrl+S")
    assert (points_in(path), points_in(copy)) == (101, 102)
    assert second.window.windowTitle().startswith(copy.name)
    assert not second.window.isWindowModified()


def test_the_command_line_hands_over_the_file_as_it_was_read(open_window, path, monkeypatch):
    opened = []
    monkeypatch.setattr("marginviz.cli.window.open_window", lambda *a, **_: opened.extend(a[:2]))
    assert main([str(path)]) == 0
    before = path.stat()
    save_elsewhere(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    user = open_window(*opened)
    add_points(user, 1)
    with answering(user, reading(CHANGED, then="Overwrite")):
        user.keys("Ctrl+S")
    assert points_in(path) == 101


def test_a_file_that_was_saved_here_touched_or_deleted_needs_no_question(open_window, path):
    user = open_window(*open_scene(path))
    for strength, meddle in ((3, path.touch), (4, path.touch), (5, path.unlink)):
        meddle()
        user.type(user.window.sidebar.model.strength.field, str(strength))
        user.keys("Ctrl+S")
        assert load_scene(path).model.strength == strength


def test_two_openings_in_one_window_are_both_kept_on_closing(open_window, path):
    user, copy = open_window(*open_scene(path)), path.with_stem("other")
    add_points(user, 1)
    with answering(user, choosing(path)):
        user.keys("Ctrl+O")
    user.settle()
    add_points(user, 2)
    with answering(user, pressing("Save"), reading(CHANGED, then="Save a copy…"), choosing(copy)):
        assert user.window.close()
    assert (points_in(path), points_in(copy)) == (101, 102)


@pytest.mark.parametrize("has_digest", [True, False])
def test_a_recovery_says_that_its_file_is_newer_and_spares_it(open_window, path, has_digest):
    autosave = left_behind(open_window(*open_scene(path)))
    if not has_digest:
        note = json.dumps({"title": path.name, "path": str(path)}).encode()
        autosave.write_bytes(note + b"\n" + autosave.read_bytes().partition(b"\n")[2])
    os.utime(autosave, (1e9, 1e9))
    save_elsewhere(path)
    user = open_window()
    with answering(user, reading("It is older than that file", then="Recover")):
        user.window.save_controller.offer_recovery()
    with answering(user, reading(CHANGED if has_digest else "may have changed", then="Cancel")):
        user.keys("Ctrl+S")
    assert (len(user.scene.training), load_scene(path).model.strength) == (101, 7)


def test_a_recovery_of_an_unchanged_file_is_saved_without_a_question(open_window, path):
    left_behind(open_window(*open_scene(path)))
    assert abandoned(recovery_folder())[0].superseded_at is None
    user = open_window()
    with answering(user, pressing("Recover")):
        user.window.save_controller.offer_recovery()
    user.keys("Ctrl+S")
    assert points_in(path) == 101
