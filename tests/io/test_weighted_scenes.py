from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import load_scene, scene_from_bytes, scene_to_bytes
from marginviz.scene import edits
from marginviz.scene.comparisons import back_to, with_pin
from marginviz.scene.scene import opening_scene
from tests.io.as_json import encode_scene
from tests.io.test_corpus_scenes import VERSION_2

#: Never edit it: every release must open it.
VERSION_4 = Path(__file__).parents[1] / "compatibility/version-4.marginviz"


def test_the_version_4_file_means_what_it_always_did():
    scene = load_scene(VERSION_4)
    assert (scene.model.class_weight, scene.threshold) == ((("bad", 2.5),), -0.5)
    assert scene.dataset.weights.tolist() == [1, 2, 1, 3, 0.5, 1, 1]
    assert (scene.display.case, scene.display.logistic_margins) == ((3.5, 2), True)
    assert [pin.source.columns.weight for pin in scene.pins] == [None, 3]
    assert scene.pins[0].model.class_weight == "balanced"
    for pin in scene.pins:
        again = fit_state_of(back_to(scene, pin)).fit.classifier
        np.testing.assert_allclose(pin.classifier.theta, again.theta, atol=1e-6)
    assert scene_to_bytes(scene) == VERSION_4.read_bytes()


@pytest.mark.parametrize(
    "edit",
    [
        lambda scene: edits.with_model(scene, class_weight="balanced"),
        lambda scene: edits.with_weight_column(scene, 0),
    ],
)
def test_weights_in_a_pin_alone_need_version_4(edit):
    plain = opening_scene()
    scene = with_pin(plain, fit_state_of(edit(plain)))
    assert (len(scene.pins), encode_scene(scene)["version"]) == (1, 4)


def test_a_scene_of_texts_keeps_class_weights_and_a_threshold():
    scene = load_scene(VERSION_2)
    scene = edits.with_model(scene, class_weight={scene.source.class_names[0]: 2})
    opened = scene_from_bytes(scene_to_bytes(replace(scene, threshold=0.25)))
    assert (opened.model, opened.threshold) == (scene.model, 0.25)
    assert encode_scene(opened)["version"] == 4
