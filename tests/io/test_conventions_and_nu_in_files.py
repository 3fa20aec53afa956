import json
from dataclasses import replace

import pytest

from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from marginviz.io.script import python_script
from marginviz.scene import edits
from marginviz.scene.scene import Line, opening_scene
from tests.io.test_script import agreeing_script, assert_steps_agree, run, scene_of, separable
from tests.scenes import blobs, scene_of_labels

TEXTBOOK, NU = {"convention": "textbook"}, {"form": "nu", "strength": 0.63}


@pytest.mark.parametrize("options", [TEXTBOOK, NU])
def test_a_scene_keeps_them_in_version_5(options):
    scene = edits.with_model(opening_scene(), **options)
    saved = scene_to_bytes(scene)
    assert json.loads(saved)["version"] == 5
    assert scene_from_bytes(saved).model == scene.model
    assert b"convention" not in scene_to_bytes(opening_scene())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "SVC(C=C,"),
        ({"loss": "logistic"}, "LogisticRegression(C=C,"),
        ({"loss": "logistic", "regulariser": "l1", "bias": "penalised"}, "C=C,"),
        ({"loss": "squared", "form": "lambda"}, "alpha=lam / 2"),
        ({"loss": "squared", "regulariser": "l1"}, "Lasso"),
        ({"loss": "exponential"}, "cp.sum_squares(w) / 2"),
        (NU, "NuSVC(nu=nu"),
    ],
)
def test_a_script_reaches_the_textbooks_optimum(options, words):
    assert words in agreeing_script(fit_state_of(scene_of(**TEXTBOOK, **options)))


def test_a_script_has_half_the_hard_margins_objective():
    agreeing_script(fit_state_of(separable(hard=True, **TEXTBOOK)))


@pytest.mark.parametrize("solver", ["gd", "sgd"])
@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_a_script_takes_the_textbooks_steps(loss, solver):
    assert_steps_agree(scene_of(loss=loss, solver=solver, **TEXTBOOK), 12)


def test_where_nusvc_might_differ_a_script_uses_the_equivalent_c():
    scene = edits.with_model(opening_scene(), form="nu", strength=1.0)
    assert "cvxpy" in agreeing_script(fit_state_of(scene))
    agreeing_script(fit_state_of(replace(scene, hand=Line(0, 2, -1))))


def test_a_script_finds_that_the_reduced_hulls_meet():
    script = python_script(fit_state_of(scene_of(form="nu", strength=0.02)))
    assert run(script)["problem"].value == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize(
    "options",
    [
        {"loss": "logistic", "multiclass": "joint"},
        {"kernel": "rbf"},
        NU,
        {**NU, "kernel": "rbf", "multiclass": "one-vs-one"},
        {**NU, "strength": 0.5, "multiclass": "one-vs-one"},
        {**NU, "strength": 0.45, "class_weight": {"0": 1.5}},
    ],
)
def test_a_script_of_several_classes_has_their_objective(options):
    state = fit_state_of(scene_of_labels(*blobs(1, classes=3), **TEXTBOOK, **options))
    found = run(python_script(state))
    assert found["objective"] == pytest.approx(state.fit.objective, rel=1e-4)
    assert found["b"] == pytest.approx(state.fit.coefficients[:, -1], abs=1e-3)
