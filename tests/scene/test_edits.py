from dataclasses import replace

import numpy as np
import pytest

from marginviz.data.builtin import Recipe
from marginviz.scene import edits
from marginviz.scene.display import Display, ViewRange
from marginviz.scene.scene import Line, opening_scene
from marginviz.scene.source import built_in_source

ROWS = np.array([0, 60])


@pytest.fixture
def scene():
    return opening_scene()


def test_an_added_point_has_no_values_in_the_columns_not_shown(scene):
    added = edits.add_points(scene, np.array([[9.0, 8.0]]), 0)
    assert (added.training.X[-1].tolist(), added.training.y[-1]) == ([9, 8], -1)
    elsewhere = edits.with_choice(added, replace(added.source.columns, columns=(0, 3)))
    assert (len(elsewhere.training), elsewhere.source.skipped.tolist()) == (100, [150])


def test_edits_touch_only_their_rows_and_leave_the_old_scene_alone(scene):
    X, y = scene.training.X.copy(), scene.training.y.copy()
    moved = edits.move_points(scene, ROWS, np.full((2, 2), 7.0))
    assert np.flatnonzero((moved.training.X - X).any(axis=1)).tolist() == [0, 60]
    assert np.flatnonzero(edits.flip_points(scene, ROWS).training.y != y).tolist() == [0, 60]
    assert np.array_equal(edits.delete_points(scene, ROWS).training.X, np.delete(X, ROWS, axis=0))
    assert moved.source.continues(scene.source)
    assert np.array_equal(replace(scene.source).dataset.X, X)


def test_an_edit_that_changes_nothing_returns_the_same_scene(scene):
    assert edits.move_points(scene, ROWS, scene.training.X[ROWS]) is scene
    assert edits.delete_points(scene, ROWS[:0]) is scene
    assert edits.with_model(scene, loss="hinge") is scene
    assert edits.with_choice(scene, scene.source.columns) is scene


def test_points_can_join_the_rest_even_when_none_of_it_is_left(scene):
    scene = edits.with_choice(scene, replace(scene.source.columns, classes=(None, 1.0)))
    scene = edits.delete_points(scene, scene.training.rows[scene.training.y < 0])
    assert edits.add_points(scene, np.zeros((1, 2)), 0).training.y[-1] == -1
    assert edits.flip_points(scene, np.array([0])).training.y[0] == -1


def test_other_data_drops_lines_and_view_but_keeps_the_settings(scene):
    display = Display(snap=True, view=ViewRange(0, 1, 0, 1))
    scene = replace(scene, hand=Line(1, 2, 3), start=Line(1, 2, 3), display=display)
    other = edits.with_source(scene, built_in_source(Recipe("xor")))
    assert (other.hand, other.start, other.display) == (None, None, Display(snap=True))
    assert other.model == scene.model


def test_switching_between_c_and_lambda_comes_back_to_the_same_number(scene):
    scene = edits.with_model(scene, strength=4.0)
    assert scene.model.with_form("lambda").strength == 0.25
    for strength in (3.0, 7.0, 0.03, 1300.0):
        scene = edits.with_model(scene, strength=strength)
        assert scene.model.with_form("lambda").with_form("C") == scene.model


def test_settings_that_cannot_go_together_give_way(scene):
    hard = edits.with_model(scene, hard=True)
    assert not edits.with_option(hard, "loss", "logistic").model.hard
    assert not edits.with_option(hard, "solver", "gd").model.hard
    perceptron = edits.with_option(scene, "solver", "perceptron")
    assert (perceptron.model.loss, perceptron.model.regulariser) == ("perceptron", "none")
    assert edits.with_option(perceptron, "loss", "hinge").model.solver == "gd"
