"""Which rows matter, and the Points table's own tools."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.gui.widgets.theme import LIGHT
from marginviz.learn.cancel import checkpoint
from marginviz.learn.refits import Refits
from marginviz.scene import edits
from marginviz.scene.scene import Scene
from marginviz.scene.source import TableSource
from tests.gui.user import LEFT, built_in, framed, like, scene_of


def three_points():
    """f = x₁. Without the point at 1 it is (x₁ − 0.75) / 1.75, and that point changes sides."""
    return framed(scene_of([(-1, 0)], [(0.5, 0), (2.5, 0)], hard=True), 4)


def cells(user, view, title):
    user.wait_until(lambda: user.workspace.settled and view.settled)
    place = [column.title for column in view.model.columns].index(title)
    return [view.model.text(line, place) for line in range(view.model.rowCount())]


def test_one_key_sorts_the_rows_by_what_refitting_svc_finds(open_window):
    user = open_window(edits.with_holdout(built_in("overlapping", 50, strength=2.0), 0.4, 0))
    dataset, training = user.scene.dataset, user.scene.training

    def refit(kept):
        return SVC(kernel="linear", tol=1e-9).fit(training.X[kept], training.y[kept])

    whole = refit(np.ones(len(training), dtype=bool))
    fits = [refit(np.arange(len(training)) != k) for k in range(len(training))]
    moves = [
        fit.decision_function(training.X) - whole.decision_function(training.X) for fit in fits
    ]
    influence = np.sqrt(np.mean(np.square(moves), axis=1))
    errors = sum(fit.predict(training.X[[k]])[0] != training.y[k] for k, fit in enumerate(fits))
    user.keys("I")
    view = user.window.docks.by_title["Points"].view
    shown = cells(user, view, "influence")
    assert view.active
    assert [*map(float, shown[:30])] == pytest.approx(np.sort(influence)[::-1], rel=0.01, abs=1e-4)
    assert set(shown[30:]) == {"–"}
    top = training.numbers.searchsorted(int(cells(user, view, "#")[0]))
    assert influence[top] == pytest.approx(influence.max(), rel=1e-4)
    flips = np.count_nonzero(fits[top].predict(dataset.X) != whole.predict(dataset.X))
    assert cells(user, view, "flips")[0] == str(flips)
    assert f"({errors} of 30)" in view.influence_bar.summary.text()
    user.press(view.influence)
    assert cells(user, view, "#")[:2] == ["1", "2"]
    assert "influence" not in [column.title for column in view.model.columns]


def test_markers_grow_with_influence_and_follow_a_drag(open_window):
    user = open_window(three_points())

    def inked(*places):
        user.wait_until(lambda: user.workspace.settled)
        return [like(user.patch(place, 14), LIGHT.positive, 12).sum() for place in places]

    (plain,) = inked((2.5, 0))
    user.keys("I")
    near, far = inked((0.5, 0), (2.5, 0))
    assert near > 3 * plain > 4 * far > 0
    user.drag((0.5, 0), (3.5, 2))
    moved, now_nearest = inked((3.5, 2), (2.5, 0))
    assert now_nearest > 3 * plain > 4 * moved


def test_without_the_point_gives_its_influence_and_marks_what_flips(open_window):
    user = open_window(three_points())
    X = np.array([-1, 0.5, 2.5])
    influence = np.sqrt(np.mean(((X + 0.25) / 0.75 - (X - 0.75) / 1.75) ** 2))
    user.keys("W")
    user.workspace.selection.select(np.array([1]))
    user.wait_until(lambda: user.workspace.settled)
    user.screenshot()
    assert (
        f"without this point f moves by {influence:.3g} and 1 prediction flips" in user.plane.notes
    )
    assert like(user.patch((0.35, 0), 8), LIGHT.alert).any()


def test_a_long_measurement_shows_progress_and_can_be_cancelled(open_window, monkeypatch):
    user, gate, refit = (
        open_window(built_in("overlapping", 200, loss="logistic")),
        threading.Event(),
        Refits.without_each,
    )
    batches = []

    def held(refits, rows):
        batches.append(rows)
        while len(batches) > 1 and not gate.wait(0.002):
            checkpoint()
        return refit(refits, rows)

    monkeypatch.setattr(Refits, "without_each", held)
    user.keys("I")
    view = user.window.docks.by_title["Points"].view
    bar = view.influence_bar
    user.wait_until(lambda: "64 of 200 refits" in bar.summary.text())
    assert bar.progress.bar.value() == 32
    user.press(bar.progress.cancel)
    assert 200 - cells(user, view, "influence").count("–") == 64
    assert bar.summary.text().startswith("Stopped.")
    gate.set()
    user.press(bar.progress.start)
    assert "–" not in cells(user, view, "influence")
    assert not bar.progress.isVisible()


def test_without_a_fit_it_says_what_to_try(open_window):
    user = open_window(built_in("xor", hard=True))
    user.keys("I")
    view = user.window.docks.by_title["Points"].view
    assert set(cells(user, view, "influence")) == {"–"}
    assert view.influence_bar.summary.text().endswith("Use a finite C.")


def test_rows_keep_their_numbers_and_ids_and_are_copied_whole(open_window):
    ids = "=A1", "b-7", "c-8", "d-9"
    columns = (
        Column("ID", np.arange(4.0), ids),
        Column("u", np.array([-1.0, -3, 1, 1 / 3])),
        Column("v", np.zeros(4)),
        Column("kind", np.array([0.0, 0, 1, 1]), ("no", "yes")),
    )
    scene = Scene(TableSource(Table("t", columns), ColumnSelection((1, 2), 3, (0.0, 1.0))))
    user = open_window(edits.delete_points(scene, np.array([1])))
    view = user.open_view("Points")
    assert cells(user, view, "#") == ["1", "3", "4"]
    assert cells(user, view, "ID") == ["=A1", "c-8", "d-9"]
    for line in (0, 2):
        spot = view.table.visualRect(view.model.index(line, 0)).center()
        QTest.mouseClick(view.table.viewport(), LEFT, Qt.ControlModifier, spot)
    QTest.keyClick(view.table, Qt.Key_C, Qt.ControlModifier)
    assert [line.split("\t")[:5] for line in QApplication.clipboard().text().splitlines()] == [
        ["#", "ID", "x₁", "x₂", "y"],
        ["1", "'=A1", "-1", "0", "-1"],
        ["4", "d-9", repr(1 / 3), "0", "+1"],
    ]


def test_a_textbook_exercise_is_typed_onto_graph_paper(open_window):
    user = open_window(built_in("empty", hard=True))
    view = user.open_view("Points")
    entry = view.entry

    def type_in(text):
        for letter in text:
            key = {"\t": Qt.Key_Tab, "\n": Qt.Key_Return}.get(letter, letter)
            QTest.keyClick(QApplication.focusWidget(), key)

    user.press(view.graph_paper)
    user.press(entry.fields[0])
    type_in("11\t11\n10\t1/2\n")
    user.choose(entry.classes, entry.classes.itemText(1))
    user.press(entry.fields[0])
    type_in("13\t11\n14\tx\n")
    assert "“x” is not a number" in view.sum.text()
    assert user.scene.dataset.X.tolist() == [[11, 11], [10, 0.5], [13, 11]]
    assert user.fit.theta == pytest.approx([1, 0, -12])
    assert all(user.plane.area.rect.contains(user.plane.area.point(*x)) for x in [(0, 0), (13, 11)])
    assert like(user.patch((5, 0), 1), LIGHT.muted, 60).any()
    assert like(user.patch((0, 5), 1), LIGHT.muted, 60).any()


def test_a_start_is_typed(open_window):
    user = open_window(built_in("iris", solver="gd", steps=0))
    start = user.window.sidebar.model.start
    for field, text in zip(start.fields, ("1", "-1/2", "2"), strict=True):
        user.type(field, text)
    assert user.fit.theta.tolist() == [1, -0.5, 2]
    user.workspace.use_solver("smo")
    assert not start.isVisible()
