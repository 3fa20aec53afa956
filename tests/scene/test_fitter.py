from dataclasses import replace

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.scene import edits
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.fitter import FitRequest, Fitter, begins_afresh
from marginviz.scene.scene import Line, opening_scene


def iris(**model):
    return edits.with_model(opening_scene(), **model)


@pytest.mark.parametrize("loss", ["hinge", "squared-hinge", "logistic"])
def test_a_fit_does_not_depend_on_the_fits_before_it(loss):
    fitter, scene, rng = Fitter(), iris(loss=loss), np.random.default_rng(0)
    for row in rng.integers(100, size=8):
        scene = edits.move_points(scene, np.array([row]), rng.uniform(0, 4, (1, 2)))
        warm, cold = fitter.state(FitRequest(scene)).result, fit_state_of(scene).result
        assert warm.objective == pytest.approx(cold.objective, rel=1e-9)


@pytest.mark.parametrize(
    ("kept", "obstacle"), [(0, NoFitReason.NO_POINTS), (50, NoFitReason.ONE_CLASS)]
)
def test_too_few_classes_give_a_sentence_and_no_result(kept, obstacle):
    state = fit_state_of(edits.delete_points(iris(), np.arange(kept, 100)))
    assert (state.obstacle, state.result) == (obstacle, None)
    assert state.message


def test_a_line_set_by_hand_stays_in_the_datas_units_under_scaling():
    scene = iris(scale="standard")
    state = fit_state_of(replace(scene, hand=Line(-1, 2, 1)))
    assert state.result.theta == pytest.approx([-1, 2, 1])
    assert state.target.theta == pytest.approx(fit_state_of(scene).result.theta)


def test_a_change_takes_effect_at_the_step_on_show_though_the_run_is_ahead():
    fitter, scene = Fitter(), iris(solver="gd", learning_rate=1e-3)
    shown = fitter.state(FitRequest(scene, 5))
    fitter.state(FitRequest(scene, 40))
    changed = fitter.state(FitRequest(edits.with_model(scene, strength=9.0), 5))
    assert (changed.run.last, changed.run.curves.changes) == (5, ((5, "C = 9"),))
    assert changed.result.theta.tolist() == shown.result.theta.tolist()


def test_a_descent_carries_on_unless_its_run_is_another_or_has_diverged():
    scene = iris(solver="sgd")
    stronger = edits.with_model(scene, strength=9.0)
    assert not begins_afresh(scene, stronger, diverged=False)
    assert begins_afresh(scene, stronger, diverged=True)
    for other in (
        edits.with_model(scene, seed=1),
        edits.with_option(scene, "solver", "gd"),
        replace(scene, start=Line(1, 1, 1)),
        iris(solver="sgd"),
    ):
        assert begins_afresh(scene, other, diverged=False)
