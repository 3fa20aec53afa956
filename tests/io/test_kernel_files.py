"""Curved fits in scripts and in scene files."""

from pathlib import Path

import numpy as np
import pytest

from marginviz.data.builtin import Recipe
from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import load_scene, scene_to_bytes
from marginviz.io.script import python_script
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.scene import Scene
from marginviz.scene.source import built_in_source
from tests.io.as_json import decode_scene, encode_scene

#: Never edit it: every release must open it.
VERSION_1 = Path(__file__).parents[1] / "compatibility/8e263d2/saved/version-1-kernels.marginviz"


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize(
    "kernel", [{"kernel": "poly", "degree": 3}, {"kernel": "rbf", "gamma": 0.7}]
)
@pytest.mark.parametrize(
    ("options", "uses"),
    [
        ({"scale": "standard", "form": "lambda"}, "SVC("),
        ({"hard": True}, "cvxpy"),
        ({"bias": "penalised"}, "cvxpy"),
        ({"loss": "logistic", "scale": "range"}, "cvxpy"),
        ({"loss": "squared"}, "cvxpy"),
        ({"solver": "gd", "steps": 12, "scale": "standard"}, "for step in"),
        ({"solver": "sgd", "steps": 50, "learning_rate": 0.001}, "for step in"),
        ({"solver": "perceptron", "steps": 4}, "for step in"),
    ],
)
def test_the_script_gives_the_same_scores(kernel, options, uses):
    state = fit_state_of(
        Scene(built_in_source(Recipe("circles", 30)), ModelSpec(**kernel, **options))
    )
    script, names = python_script(state), {}
    exec(script, names)
    assert uses in script
    np.testing.assert_allclose(
        names["f"], state.fit.classifier.scores(state.scene.training.X), atol=1e-3
    )


def test_the_version_1_file_with_curves_opens_whole():
    scene = load_scene(VERSION_1)
    assert (scene.model.kernel, scene.model.gamma) == ("rbf", 0.5)
    polynomial, gaussian = (pin.classifier for pin in scene.pins)
    assert polynomial.scores(np.array([[2.0, 3.0]])) == pytest.approx([-6])
    assert gaussian.scores(scene.training.X) == pytest.approx(scene.training.y)
    assert scene_to_bytes(scene).decode() == VERSION_1.read_text("utf-8")


def test_a_curve_with_the_wrong_number_of_weights_is_damage():
    stored = encode_scene(load_scene(VERSION_1))
    stored["pins"][0]["curve"]["weights"].pop()
    with pytest.raises(InputError, match="needs 6 weights, not 5"):
        decode_scene(stored)
