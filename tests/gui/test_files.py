"""Opening, saving and recovering, from the window."""

import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, Qt, QTimer, QUrl
from PySide6.QtWidgets import QApplication, QLabel, QProgressDialog

from marginviz.gui.controllers.autosave import recovery_folder
from marginviz.gui.menus import file
from marginviz.io.recovery import abandoned
from marginviz.io.scene_file import load_scene
from marginviz.learn.cancel import checkpoint
from tests.gui.dialogs import answering, choosing, pressing, reading

MARKS = "id,hours,sleep,age,passed\n1,1.5,7,19,no\n2,,6,22,no\n3,3.5,7,20,yes\n4,4.5,8,25,yes\n"
USE = pressing("Use these points")


@pytest.fixture
def marks(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_text(MARKS)
    return path


def add_a_point(user):
    user.click((4.0, 0.8))
    user.settle()


def test_the_preview_guesses_reports_gaps_and_can_be_changed(user, marks):
    def review(preview):
        assert "id" not in preview.source.feature_names
        for box, name in ((preview.picker.across, "hours"), (preview.picker.up, "age")):
            box.activated.emit(box.findText(name))
        assert "line 3" in preview.summary.text()
        USE(preview)

    with answering(user, choosing(marks), review):
        user.keys("Ctrl+O")
    assert user.scene.training.X.tolist() == [[1.5, 19], [3.5, 20], [4.5, 25]]
    assert user.window.windowTitle().startswith("marks.csv")
    user.choose(user.window.sidebar.data.picker.up, "sleep")
    assert user.scene.training.X[:, 1].tolist() == [7, 7, 8]
    assert user.fit.status == "optimal"


def test_a_recent_file_opens_again_in_another_window(open_window, marks):
    first = open_window()
    with answering(first, USE):
        first.window.menus.file.open_path(marks)
    second = open_window()
    second.window.menus.file.recent.aboutToShow.emit()
    with answering(second, USE):
        second.window.menus.file.recent.actions()[0].trigger()
    assert second.scene.source.table.name == "marks.csv"


def test_dropping_a_file(user, marks):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(marks))])
    place = user.plane.mapTo(user.window, user.plane.rect().center())
    with answering(user, USE):
        user.drop(data, place, Qt.CopyAction | Qt.MoveAction)
    assert user.scene.source.class_names == ("no", "yes")


def test_pasted_cells_are_unsaved_work_and_their_names_stay_text(user):
    QApplication.clipboard().setText("<b>x</b>\t=1+1\tclass\n0\t0\t<i>a\n1\t2\tb&c\n2\t3\tb&c\n")
    with answering(user, USE):
        user.keys("Ctrl+V")
    user.settle()
    assert user.window.isWindowModified()
    assert user.plane.across.title == "<b>x</b>"
    offered = [each.text() for each in user.window.menus.tools.classes if each.isVisible()]
    assert offered == ["<i>a", "b&&c", "New class: class 3"]
    labels = [each for each in user.window.findChildren(QLabel) if "<" in each.text()]
    assert all(each.textFormat() == Qt.PlainText for each in labels)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.xlsx", "PK\3\4", "cut.xlsx"),
        ("cut.marginviz", '{"format": "marginviz", "vers', "damaged"),
    ],
)
def test_a_failed_load_leaves_the_scene_alone(user, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    scene = user.scene
    with answering(user, choosing(tmp_path / name), reading(cause)):
        user.keys("Ctrl+O")
    assert user.scene is scene


def test_a_file_that_is_no_table_is_refused_in_the_preview(user, tmp_path):
    def review(preview):
        assert "poem.txt" in preview.problem.text()
        pressing("Cancel")(preview)

    (tmp_path / "poem.txt").write_text("Once upon a time\n")
    scene = user.scene
    with answering(user, choosing(tmp_path / "poem.txt"), review):
        user.keys("Ctrl+O")
    assert user.scene is scene


def test_a_long_load_shows_progress_and_can_be_cancelled(user, marks, monkeypatch):
    def endless(path, progress, options, start_only):
        while True:
            progress(0.4)
            checkpoint()
            threading.Event().wait(0.001)

    def cancel_at_forty():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QProgressDialog) and dialog.value() == 40:
            pressing("Cancel")(dialog)

    monkeypatch.setattr(file, "read_table", endless)
    scene, watcher = user.scene, QTimer(interval=5)
    watcher.timeout.connect(cancel_at_forty)
    watcher.start()
    user.window.menus.file.open_path(marks)
    watcher.stop()
    assert user.scene is scene


def test_save_then_open_shows_the_same(open_window, tmp_path):
    first, path = open_window(), tmp_path / "work.marginviz"
    add_a_point(first)
    first.keys("+")
    assert first.window.isWindowModified()
    with answering(first, choosing(tmp_path / "work")):
        first.keys("Ctrl+S")
    assert not first.window.isWindowModified()
    second = open_window()
    second.window.menus.file.open_path(path)
    assert second.fit.theta.tolist() == first.fit.theta.tolist()
    assert second.plane.area == first.plane.area
    second.type(second.window.sidebar.model.strength.field, "7")
    second.keys("Ctrl+S")
    assert load_scene(path).model.strength == 7


def test_save_does_not_write_other_data_over_a_scenes_file(user, tmp_path):
    with answering(user, choosing(tmp_path / "iris.marginviz")):
        user.keys("Ctrl+S")
    user.choose(user.window.sidebar.data.data_set, "Moons")
    with answering(user, pressing("Cancel")):
        user.keys("Ctrl+S")
    assert load_scene(tmp_path / "iris.marginviz").source.table.name == "Iris"


def test_a_failed_save_keeps_the_work_unsaved(user, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    with answering(user, choosing(folder / "a.marginviz")):
        user.keys("Ctrl+S")
    add_a_point(user)
    folder.rename(tmp_path / "unplugged")
    with answering(user, reading("a.marginviz")):
        user.keys("Ctrl+S")
    assert user.window.isWindowModified()


def test_trying_settings_is_not_worth_a_question(user):
    user.type(user.window.sidebar.model.strength.field, "7")
    assert user.window.close()


def test_closing_asks_about_points_even_on_a_data_set_since_left(user, tmp_path):
    add_a_point(user)
    user.choose(user.window.sidebar.data.data_set, "Moons")
    with answering(user, reading("“Iris”", then="Cancel")):
        assert not user.window.close()
    with answering(user, reading("“Iris”", then="Save"), choosing(tmp_path / "a.marginviz")):
        assert user.window.close()
    assert len(load_scene(tmp_path / "a.marginviz").training) == 101
    assert not abandoned(recovery_folder())


KILLED = """
import numpy as np
from marginviz.gui.app.application import application
from marginviz.gui.app.window import MainWindow
from marginviz.scene import edits
from marginviz.scene.scene import opening_scene

app = application()
windows = [MainWindow(opening_scene()) for _ in range(2)]
for count, window in enumerate(windows, 1):
    window.save_controller.autosave.written.connect(lambda: print("written", flush=True))
    scene = edits.add_points(window.workspace.scene, np.ones((count, 2)), 1)
    window.workspace.document.edit(scene, "add")
app.exec()
"""


def test_the_work_of_two_killed_windows_is_offered_but_not_while_they_run(user):
    with subprocess.Popen([sys.executable, "-c", KILLED], stdout=subprocess.PIPE) as process:
        try:
            assert [process.stdout.readline().strip() for _ in range(2)] == [b"written"] * 2
            user.window.menus.file.recover.trigger()
            assert "no unsaved work" in user.window.status.text
        finally:
            process.kill()
    with answering(user, reading("“Iris”", then="Not now")):
        user.window.save_controller.offer_recovery()
    with answering(user, pressing("Recover"), reading("Undo will lead back", then="Recover")):
        user.window.save_controller.offer_recovery()
    assert sorted(
        len(entry.unsaved.training) for entry in user.window.save_controller.unsaved_changes.unsaved
    ) == [
        101,
        102,
    ]
    assert user.window.isWindowModified()
    with answering(user, pressing("Discard")):
        user.window.close()
    assert not abandoned(recovery_folder())


def test_quitting_without_the_question_leaves_the_latest_work_to_be_offered(user):
    add_a_point(user)
    user.window.stop()
    (work,) = abandoned(recovery_folder())
    recovered = work.claim()
    recovered.slot.discard()
    assert len(recovered.scene.training) == 101


def test_the_question_on_closing_stays_short_after_work_on_many_data_sets(user):
    for _ in range(5):
        user.choose(user.window.sidebar.data.data_set, "Moons")
        user.settle()
        user.keys("N")
        user.keys("F")
    question = "Your work on “Moons” and “Moons” and 3 other data sets is not saved."
    with answering(user, reading(question, then="Cancel")):
        user.keys("Ctrl+Q")
    assert user.window.isVisible()
