"""Rates that decay, and stochastic steps on several points."""

import numpy as np
import pytest
from scipy import sparse

import marginviz
from marginviz.explain.arithmetic import written_step
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from marginviz.learn.solvers.iterative import base
from marginviz.scene.fitter import FitRequest, Fitter
from tests.oracles import clouds
from tests.scenes import blobs, scene_of_labels

X, Y = clouds(0, count=10)


def state_at(step, **model):
    return Fitter().state(FitRequest(scene_of_labels(X, (Y > 0).astype(int), **model), step))


@pytest.mark.parametrize(("decay", "second"), [("inverse", 0.05), ("inverse-sqrt", 0.1 / 2**0.5)])
def test_the_second_step_has_the_decayed_rate(decay, second):
    fit = marginviz.fit([[-1], [1]], [0, 1], solver="gd", learning_rate=0.1, decay=decay, steps=2)
    # The gradient is 2w − 2, so the first step reaches w = 0.2.
    assert fit.w == pytest.approx([0.2 + second * 1.6])


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_a_decaying_rate_settles_where_a_constant_one_cannot(solver):
    def worst_late_gap(decay):
        curves = state_at(400, solver=solver, learning_rate=0.2, decay=decay).run.curves
        return (curves.objective - curves.least)[-100:].max()

    assert worst_late_gap("inverse-sqrt") < worst_late_gap("none") / 3


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_a_decaying_rate_owes_nothing_to_the_optimum(solver, monkeypatch):
    knowing = marginviz.fit(X, Y, solver=solver, decay="inverse", steps=15)
    assert state_at(1, solver=solver).run.latest.solver.rate_uses_optimum
    assert not state_at(1, solver=solver, decay="inverse").run.latest.solver.rate_uses_optimum
    monkeypatch.setattr(base, "solve_exact", lambda problem: None)
    assert np.array_equal(
        marginviz.fit(X, Y, solver=solver, decay="inverse", steps=15).w, knowing.w
    )


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ((X, Y), {"sample_weight": np.arange(1, 11)}),
        ((sparse.csr_array(X), Y), {}),
        (blobs(0, classes=3, each=4), {"multiclass": "joint"}),
    ],
)
def test_a_batch_of_all_the_points_is_gradient_descent(data, options):
    options, count = {"loss": "logistic", "steps": 8, **options}, len(data[1])
    batched = marginviz.fit(*data, solver="sgd", batch_size=99, learning_rate=0.01, **options)
    whole = marginviz.fit(*data, solver="gd", learning_rate=0.01 / count, **options)
    assert batched.w == pytest.approx(whole.w)


def test_an_epoch_uses_each_point_once():
    used = [state_at(step, solver="sgd", batch_size=4).point_in_use for step in (1, 2, 3)]
    assert [*map(len, used)] == [4, 4, 2]
    assert sorted(np.concatenate(used)) == [*range(10)]


def test_the_arithmetic_shows_the_batch_and_the_rate():
    model = {"solver": "sgd", "batch_size": 4, "learning_rate": 0.1, "decay": "inverse-sqrt"}
    heading, arithmetic = written_step(state_at(3, **model))
    assert "a batch of 2" in heading
    assert "η/√t·∇(their mean loss + 1/10 of the penalty)" in heading
    assert "− 0.1/√3 ×" in arithmetic


def test_a_scene_has_the_keys_only_when_it_uses_them():
    plain, scene = state_at(0).scene, state_at(0, decay="inverse", batch_size=3).scene
    assert scene_from_bytes(scene_to_bytes(scene)).model == scene.model
    assert b"decay" not in scene_to_bytes(plain)
    assert b"batch_size" not in scene_to_bytes(plain)
