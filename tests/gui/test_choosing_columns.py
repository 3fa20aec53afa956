"""Taking more than two features or classes from a table, and going back."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.io.scene_file import load_scene, save_scene
from marginviz.scene.scene import Scene
from marginviz.scene.source import TableSource
from tests.gui.dialogs import answering, pressing
from tests.gui.user import LEFT, built_in

USE = pressing("Use these")


def tick(ticks, *names):
    for name in names:
        item = ticks.items.findItems(name, Qt.MatchStartsWith)[0]
        ticks.items.scrollToItem(item)
        QTest.mouseClick(
            ticks.items.viewport(), LEFT, pos=ticks.items.visualItemRect(item).center()
        )


def shape(user):
    user.settle()
    source = user.workspace.state.scene.source
    return len(source.feature_names), len(source.class_names)


def wide(features, classes):
    X, labels = np.random.default_rng(0).normal(size=(features, 26)), np.arange(26.0) % classes
    columns = [Column(f"pixel {k}", values) for k, values in enumerate(X)]
    table = Table("Wide", (*columns, Column("digit", labels)))
    return Scene(TableSource(table, ColumnSelection((0, 1), features, (0.0, 1.0))))


def test_all_of_iris_is_one_click_away_and_so_is_the_way_back(user):
    picker = user.window.sidebar.data.picker
    user.choose(picker.across, "petal length")
    before = user.scene.source.columns
    assert (picker.widen.text(), picker.narrow.isVisible()) == ("All 4 features, 3 classes", False)
    user.press(picker.widen)
    assert (shape(user), len(user.fit.m)) == ((4, 3), 150)
    assert not any(each.isVisible() for each in (picker.across, picker.positive, picker.widen))
    assert (picker.features.text(), picker.classes.text()) == ("4 features…", "3 classes…")
    user.press(picker.narrow)
    assert user.scene.source.columns == before
    user.keys("Ctrl+Z")
    assert (shape(user), picker.features.isVisible()) == ((4, 3), True)


def test_a_set_that_opens_whole_can_be_cut_down_to_a_plane(open_window):
    user = open_window(built_in("wine"))
    user.press(user.window.sidebar.data.picker.narrow)
    assert shape(user) == (2, 2)


def test_words_can_be_ticked_and_their_gaps_are_blamed(open_window):
    user = open_window(built_in("penguins"))
    data = user.window.sidebar.data

    def reply(dialog):
        tick(dialog.features, "sex", "bill depth", "island")
        tick(dialog.classes, "Gentoo")
        assert "333 points, 5 features and 3 classes" in dialog.summary.text()
        USE(dialog)

    with answering(user, reply):
        user.choose(data.picker.up, "More features")
    assert user.scene.source.feature_names[-2:] == ("island = Torgersen", "sex = male")
    assert data.skipped.text().startswith("11 incomplete rows left out. The gaps are in “sex” (11)")
    user.choose(data.picker.label_column, "island")
    assert (shape(user), user.scene.source.label_name) == ((2, 3), "island")


def test_a_choice_that_cannot_be_fitted_is_refused_and_cancel_changes_nothing(user):
    picker, scene = user.window.sidebar.data.picker, user.scene

    def reply(dialog):
        user.press(dialog.classes.all)
        tick(dialog.classes, "all the rest")
        assert "No row is left for “the rest”" in dialog.problem.text()
        user.press(dialog.features.none)
        assert "needs a feature" in dialog.problem.text()
        assert not dialog.buttons.button(QDialogButtonBox.Ok).isEnabled()
        pressing("Cancel")(dialog)

    with answering(user, reply):
        user.choose(picker.positive, "More classes")
    assert (user.scene.source, picker.positive.currentText()) == (scene.source, "versicolor")


def test_past_the_limits_each_is_named_and_a_filter_cuts_the_choice_down(open_window):
    user = open_window(wide(1001, 13))

    def reply(dialog):
        assert "13 classes, and the limit is 12" in dialog.problem.text()
        tick(dialog.classes, "12")
        assert "1,001 features, and the limit is 1,000" in dialog.problem.text()
        user.press(dialog.features.none)
        user.type(dialog.features.filter, "PIXEL 99")
        user.press(dialog.features.all)
        USE(dialog)

    with answering(user, reply):
        user.press(user.window.sidebar.data.picker.widen)
    assert shape(user) == (11, 12)


def test_a_class_added_by_clicking_is_listed_and_saved(open_window, tmp_path):
    user = open_window(built_in("separable", 20))
    picker = user.window.sidebar.data.picker
    assert not picker.isVisible()
    user.keys("3")
    user.click((0, 0))
    assert (shape(user), picker.classes.text()) == ((2, 3), "3 classes…")
    assert (picker.classes.isVisible(), picker.across.isVisible()) == (True, False)
    (record,) = user.window.save_controller.unsaved_changes.unsaved
    save_scene(record.unsaved, tmp_path / "work")
    assert load_scene(tmp_path / "work").source.class_names[-1] == "class 3"
    user.press(picker.narrow)
    assert (shape(user), picker.widen.text()) == ((2, 2), "All 3 classes")


def test_the_preview_takes_a_whole_table_and_says_what_it_leaves(user, tmp_path):
    rows = (f"{k},{k * k % 7}.5,{k % 5}.5,{'xy'[k % 2]},{'abc'[k % 3]}" for k in range(12))
    (path := tmp_path / "t.csv").write_text("\n".join(["id,u,v,side,class", *rows, "12,1,2,,a"]))

    def reply(preview):
        user.press(preview.picker.widen)
        for fact in ("12 points: 4 “a”, 4 “b” and 4 “c”.", "“id” (an ID)", "in “side” (1)"):
            assert fact in preview.summary.text()
        pressing("Use these points")(preview)

    with answering(user, reply):
        user.window.menus.file.open_path(path)
    assert shape(user) == (3, 3)


def test_a_table_with_one_column_of_numbers_opens_with_its_words(user, tmp_path):
    rows = (f"{k * k % 7}.5,{'xyz'[k % 3]},{'ab'[k % 2]}" for k in range(12))
    (path := tmp_path / "t.csv").write_text("\n".join(["age,town,class", *rows]))
    with answering(user, pressing("Use these points")):
        user.window.menus.file.open_path(path)
    assert shape(user) == (4, 2)


def test_the_keyboard_ticks_and_one_feature_is_enough(user):
    def reply(dialog):
        for key in (Qt.Key_Home, Qt.Key_Down, Qt.Key_Space, Qt.Key_Return):
            QTest.keyClick(dialog.features.items, key)

    with answering(user, reply):
        user.choose(user.window.sidebar.data.picker.up, "More features")
    assert (shape(user), user.fit.errors) == ((1, 2), 0)
