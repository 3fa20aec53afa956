"""Scripts for weighted fits and thresholds, run and compared."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.io.script import python_script
from marginviz.learn.model_spec import JOINT_LOSSES
from marginviz.learn.solvers.solution import Remark
from marginviz.scene import edits
from marginviz.scene.scene import Line
from tests.io.test_script import EVERY_MODEL, run
from tests.io.test_script_of_many import DESCENTS, SEPARATE, TASKS, agreeing_script, at_step
from tests.io.wide_scenes import blobs

pytestmark = pytest.mark.filterwarnings("ignore:Solution may be inaccurate")


def weighted(scene, class_weight="balanced"):
    rows = scene.dataset.rows
    for weight, chosen in (2.7, rows[::3]), (0.31, rows[1::4]), (0, rows[2::11]):
        scene = edits.weigh_points(scene, chosen, weight)
    return edits.with_model(scene, class_weight=class_weight)


@pytest.mark.parametrize(
    ("task", "model"),
    [
        each
        for each in zip(itertools.cycle(SEPARATE[:1] * 2 + SEPARATE), EVERY_MODEL)
        if each[1][0] != "zero-one"
    ],
    ids=str,
)
def test_every_exact_fit_is_reproduced(task, model):
    options = dict(zip(("loss", "regulariser", "bias"), model, strict=True))
    scene = blobs(*task, strength=0.7, scale="standard", **options)
    agreeing_script(fit_state_of(weighted(scene, {scene.source.class_names[1]: 1.9})))


@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("loss", JOINT_LOSSES)
def test_joint_fits_are_reproduced(loss, regulariser):
    agreeing_script(fit_state_of(weighted(blobs(3, "joint", loss=loss, regulariser=regulariser))))


@pytest.mark.parametrize("options", [{"kernel": "rbf"}, {"kernel": "poly", "loss": "logistic"}])
@pytest.mark.parametrize("task", TASKS, ids=str)
def test_kernels_are_reproduced(task, options):
    agreeing_script(fit_state_of(weighted(blobs(*task, scale="range", **options))))


@pytest.mark.parametrize("solver", DESCENTS)
@pytest.mark.parametrize("task", TASKS, ids=str)
def test_descents_are_reproduced(task, solver):
    at_step(weighted(blobs(*task, solver=solver, scale="standard", gap=1)), 25)


@pytest.mark.parametrize("by_row", [False, True])
def test_either_kind_of_weight_alone(by_row):
    scene = blobs(2, "one-vs-rest", 2, class_weight={"class 1": 3})
    agreeing_script(fit_state_of(weighted(scene, None) if by_row else scene))


def test_a_hard_margin_uses_weights_only_for_scaling():
    scene = weighted(blobs(2, "one-vs-rest", gap=9, hard=True, scale="standard"))
    assert "sample_weight" not in agreeing_script(fit_state_of(scene))


def test_the_midpoint_of_an_interval_of_b_follows_the_weights():
    state = fit_state_of(weighted(blobs(2, "one-vs-rest", strength=1e-3)))
    assert state.fit.solution.remark is Remark.BIAS_INTERVAL
    agreeing_script(state)


def test_a_copied_line_is_measured_by_weight():
    scene = replace(weighted(blobs(2, "one-vs-rest", 2, loss="zero-one")), hand=Line(1, -1, 0.2))
    agreeing_script(fit_state_of(scene))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("features", [2, 3])
def test_errors_follow_the_threshold(features, kernel, capsys):
    state = fit_state_of(replace(blobs(2, "one-vs-rest", features, kernel=kernel), threshold=-0.95))
    script = python_script(state)
    assert np.array_equal(run(script)["wrong"], state.training.wrong)
    assert state.training.errors != state.fit.errors
    assert f"errors = {state.training.errors}\n" in capsys.readouterr().out
    assert f"(wrong))  # {state.training.errors}\n" in script
