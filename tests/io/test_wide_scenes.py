"""Scene files of more than two features or classes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from marginviz.data.builtin import Recipe
from marginviz.data.column_selection import ColumnSelection
from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import load_scene, scene_from_bytes, scene_to_bytes
from marginviz.learn.schemes import ClassSplit
from marginviz.scene import edits
from marginviz.scene.comparisons import back_to, with_pin
from marginviz.scene.display import Slice
from marginviz.scene.scene import Scene, opening_scene
from marginviz.scene.source import built_in_source
from tests.io.as_json import encode_scene

#: Never edit it: every release must open it.
VERSION_3 = Path(__file__).parents[1] / "compatibility/version-3.marginviz"


def iris(columns, classes, **model):
    scene = edits.with_choice(opening_scene(), ColumnSelection(columns, 4, classes))
    return edits.with_model(scene, **model)


def test_the_version_3_file_means_what_it_always_did():
    scene = load_scene(VERSION_3)
    soils = "soil = clay", "soil = loam", "soil = sand"
    assert scene.source.feature_names == ("length", "width", *soils)
    assert scene.source.class_names == ("ash", "elm", "oak", "class 4")
    assert (scene.model.multiclass, scene.split) == ("one-vs-one", ClassSplit(0, 2))
    assert (scene.display.slice, scene.display.ambiguities) == (Slice((1, 0), (2, 3, 1, 0, 0)), 1)
    assert [len(pin.source.class_names) for pin in scene.pins] == [3, 4]
    for pin in scene.pins:
        again, X = fit_state_of(back_to(scene, pin)).fit.classifier, scene.dataset.X
        np.testing.assert_allclose(pin.classifier.scores(X), again.scores(X), atol=1e-6)
    assert scene_to_bytes(scene) == VERSION_3.read_bytes()


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("columns", [(3,), (2, 3), (0, 1, 2, 3)])
@pytest.mark.parametrize("classes", [(1.0, 2.0), (None, 1.0, 2.0)])
def test_a_pin_scores_as_it_did(kernel, columns, classes):
    scene = iris(columns, classes, kernel=kernel, scale="standard")
    scene = with_pin(scene, fit_state_of(scene))
    before, after = (each.pins[0] for each in (scene, scene_from_bytes(scene_to_bytes(scene))))
    X = scene.dataset.X
    np.testing.assert_allclose(after.classifier.scores(X), before.classifier.scores(X), atol=1e-9)
    assert after.classifier.description == before.classifier.description


@pytest.mark.parametrize(
    ("scene", "version"),
    [
        (opening_scene(), 1),
        (edits.with_display(opening_scene(), split=ClassSplit(None, 2), ambiguities=True), 1),
        (edits.with_model(opening_scene(), multiclass="joint"), 3),
        (iris((0, 1, 2), (0.0, 1.0)), 3),
        (iris((0, 1), (0.0, 1.0, 2.0)), 3),
        (Scene(replace(opening_scene().source, recipe=Recipe("wine"))), 3),
        (Scene(built_in_source(Recipe("moons"))), 1),
    ],
)
def test_a_scene_takes_the_first_version_that_holds_it(scene, version):
    assert encode_scene(scene)["version"] == version


def test_a_pin_from_before_a_class_was_added_leads_back_to_two():
    scene = opening_scene()
    scene = with_pin(scene, fit_state_of(scene))
    opened = scene_from_bytes(scene_to_bytes(edits.add_points(scene, np.ones((1, 2)), 2)))
    earlier = back_to(opened, opened.pins[0])
    assert (len(opened.source.class_names), earlier.is_binary) == (3, True)
    assert scene_to_bytes(earlier) == scene_to_bytes(scene)
