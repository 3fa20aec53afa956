import csv
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QProgressDialog

from marginviz.gui.views.path_view import PathView
from marginviz.scene import edits
from tests.gui.dialogs import answering, choosing, pressing, reading
from tests.gui.user import built_in


def test_a_picture_of_any_size(user, tmp_path):
    def set_up(dialog):
        for box, side in zip(dialog.sides, (1000, 1000), strict=True):
            box.setValue(side)
        assert not dialog.preview.pixmap().isNull()
        pressing("Export…")(dialog)

    with answering(user, set_up, choosing(tmp_path / "slide")):
        user.keys("Ctrl+E")
    with Image.open(tmp_path / "slide.png") as image:
        assert image.size == (1000, 1000)
    assert "slide.png" in user.window.status.text


def test_a_view_is_exported_as_it_is_set_up(user, tmp_path):
    view = user.window.docks.show("Landscape")
    user.choose(view.bias, "Current b")

    def set_up(dialog):
        for title, possible in (("Descent", False), ("Landscape", True)):
            dialog.what.setCurrentText(title)
            dialog.what.activated.emit(dialog.what.currentIndex())
            assert dialog.buttons.buttons()[0].isEnabled() == possible
        pressing("SVG")(dialog)
        pressing("Export…")(dialog)

    with answering(user, set_up, choosing(tmp_path / "a.svg")):
        user.keys("Ctrl+E")
    assert "b is held at 1.35" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_the_clipboard_gets_the_plane_with_its_layers(user):
    def copied_colour():
        user.keys("Ctrl+Shift+C")
        return QApplication.clipboard().image().pixelColor(300, 120)

    assert copied_colour() != QColor("white")
    user.window.menus.view.layers["shading"].trigger()
    assert copied_colour() == QColor("white")


def test_an_animation_leaves_the_window_as_it_was(open_window, tmp_path):
    user = open_window(built_in("and", steps=5))
    state = user.workspace.state
    with answering(user, pressing("Export…"), choosing(tmp_path / "a.gif")):
        user.window.menus.export.descent.trigger()
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 6
    assert user.workspace.state is state


def test_points_and_script(user, tmp_path):
    export_menu = user.window.menus.export
    for action, name in ((export_menu.results, "a.csv"), (export_menu.script, "a.py")):
        with answering(user, choosing(tmp_path / name)):
            action.trigger()
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert sum(int(row["support_vector"]) for row in csv.DictReader(file)) == 9
    assert "SVC(" in (tmp_path / "a.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["penguins", "empty"])
def test_exported_points_open_again_with_their_test_set(open_window, tmp_path, name):
    user = open_window(edits.with_holdout(built_in(name), 0.3, seed=7))
    before = user.scene.source
    with answering(user, choosing(tmp_path / "a.csv")):
        user.window.menus.export.results.trigger()
    with answering(user, choosing(tmp_path / "a.csv"), pressing("Use these points")):
        user.keys("Ctrl+O")
    user.settle()
    after = user.scene.source
    assert (after.table.name, after.class_names) == ("a.csv", before.class_names)
    assert after.dataset.training.X.tolist() == before.dataset.training.X.tolist()


def test_without_a_fit_there_is_no_script_or_animation(open_window):
    export_menu = open_window(built_in("empty")).window.menus.export
    assert not any(
        a.isEnabled() for a in (export_menu.script, export_menu.descent, export_menu.sweep)
    )
    assert export_menu.picture.isEnabled()


def test_the_name_offered_says_what_is_exported(user):
    offered = []

    def note(dialog):
        offered.append(Path(dialog.selectedFiles()[0]).name)
        dialog.reject()

    with answering(user, pressing("Export…"), note):
        user.keys("Ctrl+E")
    for action in (user.window.menus.export.sweep, user.window.menus.export.descent):
        with answering(user, pressing("Export…"), note):
            action.trigger()
    assert offered == ["Iris-plane.png", "Iris-sweep.gif", "Iris-descent.gif"]


def test_a_slow_view_can_be_cancelled_in_the_preview_and_the_export(user, tmp_path, monkeypatch):
    monkeypatch.setattr(PathView, "settled", False)
    cancelled, timer = [], QTimer(interval=5)

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog):
            cancelled.append(dialog.labelText())
            pressing("Cancel")(dialog)

    def choose_path(dialog):
        user.choose(dialog.what, "Path")
        assert dialog.preview.pixmap().isNull()
        pressing("Export…")(dialog)

    timer.timeout.connect(cancel)
    timer.start()
    with answering(user, choose_path, choosing(tmp_path / "path.png")):
        user.keys("Ctrl+E")
    timer.stop()
    assert cancelled == ["Working out the picture…", "Writing path.png…"]
    assert not (tmp_path / "path.png").exists()


def test_predictions_for_another_table(user, tmp_path):
    (table := tmp_path / "new.csv").write_text("id,petal width,sepal width\n01,0.2,4\n02,1,\n")
    summary = reading("No prediction for 1 row: 1 with a gap in “sepal width”.")
    with answering(user, choosing(table), choosing(tmp_path / "out.csv"), summary):
        user.window.menus.export.predictions.trigger()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        found = [(row["id"], row["predicted"]) for row in csv.DictReader(file)]
    assert found == [("01", "setosa"), ("02", "")]
