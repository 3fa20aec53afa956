"""The controls for the weights of classes, rows and points."""

from dataclasses import replace

import numpy as np
import pytest

from marginviz.data.table import Column
from marginviz.explain.arithmetic import written_step
from marginviz.explain.formulas import objective_tex
from marginviz.scene.scene import opening_scene
from tests.gui.user import built_in, two_points


def opened(user):
    model = user.window.sidebar.model
    user.press(model.more.toggle)
    return model


def iris_with(**columns):
    scene = opening_scene()
    table = scene.source.table
    table = replace(table, columns=(*table.columns, *(Column(*each) for each in columns.items())))
    return replace(scene, source=replace(scene.source, table=table, recipe=None))


def test_class_weights_are_balanced_shown_and_typed(open_window):
    user = open_window(built_in("imbalanced"))
    panel = opened(user).class_weights
    user.choose(panel.kind, "Balanced")
    user.settle()
    assert [field.text() for field in panel.fields] == ["0.5556", "5"]
    user.type(panel.fields[1], "-2")
    assert "“positive” must be a number from" in panel.fields[1].error
    assert user.scene.model.class_weight == "balanced"
    user.type(panel.fields[1], "8")
    assert panel.kind.currentText() == "By hand"
    assert set(user.fit.setup.costs) == {0.5556, 8}
    (weights,) = (each for each in user.open_view("Points").model.columns if each.title == "s")
    assert (weights.values == user.fit.setup.costs).all()
    assert "sᵢ" in user.window.plane_panel.formula.toolTip()
    assert "s_i" in objective_tex(user.scene.model, weighted=True)
    user.choose(panel.kind, "None")
    assert user.fit.setup.costs is None


def test_selected_points_are_weighed_by_slider_field_and_keys(open_window):
    user = open_window(built_in("imbalanced"))
    panel, rows = opened(user).row_weights, user.scene.dataset.rows
    assert not panel.slider.isEnabled()
    user.workspace.selection.select(rare := rows[user.scene.dataset.labels == 1])
    user.slide(panel.slider, 0.6, 0.7, 0.8)
    assert user.undo_steps == ["weigh points"]
    assert user.fit.setup.costs[rare[0]] == float(panel.field.text()) > 1
    for text, cause in (
        ("-1", "negative"),
        ("inf", "not from"),
        ("0", "Every point of “positive”"),
    ):
        user.type(panel.field, text)
        assert cause in panel.field.error
    user.type(panel.field, "3")
    user.plane.setFocus()
    for key in ">><":
        user.keys(key)
    assert set(user.fit.setup.costs[rare]) == {6}
    user.workspace.selection.select(rare[:1])
    user.type(panel.field, "0")
    assert user.window.sidebar.data.skipped.text() == "1 row left out"


def test_a_column_of_weights_is_checked_and_outlives_other_features(open_window):
    good = 1.0 + np.arange(150) % 3
    user = open_window(iris_with(good=good, bad=-good))
    panel, picker = opened(user).row_weights, user.window.sidebar.data.picker
    user.choose(panel.column, "bad")
    assert "“bad” is negative" in panel.problem.text()
    assert (panel.column.currentText(), user.undo_steps) == ("None", [])
    user.choose(panel.column, "good")
    user.choose(picker.across, "sepal width")
    user.press(picker.widen)
    assert "good" not in user.scene.source.feature_names
    assert user.fit.setup.costs == pytest.approx(good)
    user.press(picker.narrow)
    assert panel.column.currentText() == "good"


def test_weights_that_fail_a_new_class_are_dropped_with_the_reason(open_window):
    weights = np.full(150, np.nan)
    weights[opening_scene().dataset.rows] = 2
    user = open_window(iris_with(some=weights))
    user.choose(opened(user).row_weights.column, "some")
    user.press(user.window.sidebar.data.picker.widen)
    assert user.fit.setup.costs is None
    assert "“some” is missing" in user.window.sidebar.data.problem.text()


def test_the_perceptrons_written_step_shows_the_weight(open_window):
    user = open_window(two_points(solver="perceptron", class_weight={"no": 2.5}))
    user.step(1)
    heading, arithmetic = written_step(user.workspace.state)
    assert heading.endswith("weight s = 2.5.  (w, b) ← (w, b) + s·y·(x, 1)")
    assert arithmetic == "(0, 0, 0) − 2.5 × (−1, 0, 1) = (2.5, 0, −2.5)"
