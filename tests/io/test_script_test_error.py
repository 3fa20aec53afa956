from dataclasses import replace

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.io.script import python_script
from marginviz.scene import edits
from tests.scenes import blobs, scene_of_labels

MODELS = [
    {},
    {"scale": "standard", "class_weight": "balanced"},
    {"solver": "gd", "steps": 5, "scale": "range"},
    {"kernel": "rbf", "scale": "standard"},
    {"kernel": "rbf", "loss": "squared", "gamma": 0.3},
    {"kernel": "rbf", "loss": "logistic", "scale": "standard", "multiclass": "joint"},
    {"kernel": "poly", "loss": "squared", "scale": "range", "multiclass": "one-vs-one"},
    {"kernel": "poly", "solver": "sgd", "steps": 50, "scale": "standard"},
]


def assert_reproduced(scene, capsys):
    state, found = fit_state_of(edits.with_holdout(scene, 0.5, 0)), {}
    exec(python_script(state), found)
    assert 0 < state.test.errors < len(state.test.m)
    np.testing.assert_array_equal(found["test_wrong"], state.test.wrong)
    assert f"test errors = {state.test.errors}\n" in capsys.readouterr().out


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize(("classes", "features"), [(2, 2), (3, 3)])
def test_the_script_gets_the_same_test_rows_wrong(model, classes, features, capsys):
    assert_reproduced(scene_of_labels(*blobs(1, classes, features, 20, 3.0), **model), capsys)


def test_it_decides_at_the_threshold_far_from_the_origin(capsys):
    X, labels = blobs(1, 2, 2, 20, 3.0)
    assert_reproduced(replace(scene_of_labels(X + 1e4, labels), threshold=0.8), capsys)
