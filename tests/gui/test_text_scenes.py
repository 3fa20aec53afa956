"""A corpus goes through the same commands as a table."""

import csv
import subprocess
import sys
import threading

from marginviz.data.text.dictionary import Dictionary
from marginviz.io.scene_file import load_scene, open_scene
from marginviz.lessons.library import find_lesson
from tests.gui.dialogs import answering, choosing, pressing, reading
from tests.gui.test_text_page import pick_source, settled
from tests.io.test_corpus_scenes import VERSION_2


def type_sentences(user):
    def reply(dialog):
        dialog.editor.setPlainText("ja gutes Essen\nnein schlechtes Essen\n")
        pressing("OK")(dialog)

    user.keys("Ctrl+T")
    with answering(user, reply):
        return pick_source(user, settled(user), "Type sen")


def exported_weights(user, path):
    with answering(user, choosing(path)):
        user.window.menus.export.weights.trigger()
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_the_title_and_save_follow_the_page(user, tmp_path):
    window, page = user.window, type_sentences(user)
    assert (window.windowTitle(), window.isWindowModified()) == (
        "Typed sentences[*] – marginviz",
        True,
    )
    user.keys("Ctrl+Shift+P")
    assert (window.windowTitle(), window.isWindowModified()) == ("Iris[*] – marginviz", False)
    user.keys("Ctrl+T")
    with answering(user, choosing(path := tmp_path / "mine.marginviz")):
        user.keys("Ctrl+S")
    assert (window.windowTitle(), window.isWindowModified()) == (
        "mine.marginviz[*] – marginviz",
        False,
    )
    user.type(page.sidebar.model.strength.field, "5")
    assert window.isWindowModified()
    user.keys("Ctrl+S")
    saved = load_scene(path)
    assert (saved.model.C, saved.source.corpus.texts) == (5, ("gutes Essen", "schlechtes Essen"))


def test_opening_a_scene_of_texts_turns_the_page_and_can_be_undone(user):
    on_the_plane, pages = user.scene, user.window.pages
    with answering(user, choosing(VERSION_2)):
        user.keys("Ctrl+O")
    assert (pages.on_text, pages.workspace.scene.source.name) == (True, "films.csv")
    assert settled(user).sidebar.typed.text() == "clever dull warm"
    user.keys("Ctrl+Z")
    assert (pages.workspace.scene.source.name, user.scene) == ("reviews", on_the_plane)


def test_typed_sentences_outlive_the_window(open_window):
    first = open_window()
    type_sentences(first)
    first.window.stop()
    first.window.hide()
    second = open_window()
    with answering(second, reading("“Typed sentences”", "Recover")):
        second.window.save_controller.offer_recovery()
    assert second.window.pages.workspace.scene.source.class_names == ("ja", "nein")
    assert second.window.isWindowModified()


def test_a_window_opens_on_texts_and_exports_their_weights(open_window, tmp_path):
    user = open_window(*open_scene(VERSION_2))
    fit, export = settled(user).workspace.state.fit, user.window.menus.export
    assert user.window.windowTitle().startswith("version-2.marginviz")
    heading, *rows = exported_weights(user, tmp_path / "a.csv")
    assert heading == ["term", "weight", "occurrences"]
    assert [(term, count) for term, _, count in rows] == [
        *(("clever", "1"), ("dull", "3"), ("warm", "1"), ("(bias b)", ""))
    ]
    assert [float(row[1]) for row in rows] == fit.theta.tolist()
    for action in (export.script, export.descent, export.sweep):
        assert not action.isEnabled()
        assert "For texts" in action.toolTip()


def test_a_table_has_weights_too(user, tmp_path):
    _, *rows = exported_weights(user, tmp_path / "a.csv")
    assert [name for name, _ in rows] == [*user.scene.source.feature_names, "(bias b)"]
    assert [float(weight) for _, weight in rows] == user.workspace.state.fit.theta.tolist()


def test_leaving_a_lesson_brings_back_the_work_on_both_pages(user):
    page, lessons = type_sentences(user), user.window.lesson_controller
    before = user.scene.source, page.workspace.scene.source
    lessons.begin(find_lesson("regularisation"))
    lessons.go_to(4)
    user.press(settled(user).sidebar.model.choices["regulariser"].editor.buttons["l2"])
    user.wait_until(lambda: lessons.met)
    lessons.leave()
    assert (user.scene.source, page.workspace.scene.source) == before


def test_the_window_never_counts_words_itself(user, monkeypatch):
    learn, threads = Dictionary.learn, set()

    def watched(*arguments):
        threads.add(threading.current_thread())
        return learn(*arguments)

    monkeypatch.setattr(Dictionary, "learn", watched)
    user.keys("Ctrl+T")
    page = user.window.pages.text
    for view, size in (("Path", "50"), ("Mistakes", "60"), ("Descent", "70")):
        page.show_view(view)
        user.type(page.sidebar.words, size)
        settled(user)
    for _ in range(3):
        page.workspace.document.undo()
        settled(user)
    assert threads
    assert threading.main_thread() not in threads


def test_a_launch_imports_nothing_for_texts():
    program = (
        "import sys, marginviz.cli.window, marginviz.gui.app.window\n"
        "print([m for m in sys.modules if m == 'scipy' or '.text.' in m or 'corpus' in m])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout.strip() == b"[]"
