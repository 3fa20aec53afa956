import ast
import itertools
import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from marginviz.data.builtin import Recipe
from marginviz.explain.status import fit_state_of
from marginviz.io.script import descent, python_script
from marginviz.io.script.estimators import ESTIMATORS
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import BIASES, ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.scaling import SCALERS
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.learn.solvers.solution import Remark, Status
from marginviz.scene import edits
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.scene import Line, Scene, opening_scene
from marginviz.scene.source import built_in_source
from tests.oracles import clouds
from tests.scenes import scene_of_arrays

EVERY_MODEL = list(itertools.product(LOSSES, REGULARISERS, BIASES))


def scene_of(points=None, classes=("a", "b"), axes=("u", "v"), **options):
    X, y = points or clouds(0, count=61)
    return scene_of_arrays(
        np.array(X, float), np.array(y), classes, list(axes), ModelSpec(**options)
    )


def separable(**options):
    return scene_of(clouds(1, gap=4), **options)


def run(script):
    variables = {}
    exec(script, variables)
    return variables


def agreeing_script(state, tolerance=1e-4):
    """The script, once its w, b and objective have been found to be the picture's."""
    script = python_script(state)
    found, fit = run(script), state.result
    close = tolerance * max(1, np.abs(fit.theta).max())
    np.testing.assert_allclose([*found["w"], found["b"]], fit.theta, rtol=0, atol=close)
    assert found["objective"] == pytest.approx(fit.objective, rel=tolerance, abs=tolerance)
    return script


def assert_steps_agree(scene, step):
    state = Fitter().state(FitRequest(scene, step))
    assert state.run.step > 0
    return agreeing_script(state, 1e-9)


@pytest.mark.parametrize(("loss", "regulariser", "bias"), EVERY_MODEL)
def test_every_exact_fit_is_reproduced(loss, regulariser, bias):
    scene = scene_of(loss=loss, regulariser=regulariser, bias=bias, strength=0.7)
    script = agreeing_script(fit_state_of(scene))
    key = loss, regulariser, "free" if regulariser == "none" else bias
    assert ("from sklearn" in script) == (key in ESTIMATORS)


@pytest.mark.parametrize(("loss", "regulariser", "bias"), [*ESTIMATORS, ("hinge", "l1", "free")])
@pytest.mark.parametrize("scale", SCALERS)
def test_the_lambda_form_and_scaling_are_converted(loss, regulariser, bias, scale):
    options = {"loss": loss, "regulariser": regulariser, "bias": bias, "scale": scale}
    agreeing_script(fit_state_of(scene_of(form="lambda", strength=3, **options)))


@pytest.mark.parametrize("name", ["penguins", "badly-scaled"])
@pytest.mark.parametrize(("loss", "regulariser", "bias"), ESTIMATORS)
def test_points_far_from_the_origin_get_the_same_scores(name, loss, regulariser, bias):
    scene = Scene(
        built_in_source(Recipe(name)), ModelSpec(loss, regulariser, strength=10, bias=bias)
    )
    state = fit_state_of(scene)
    found = run(python_script(state))
    np.testing.assert_allclose(found["m"], state.fit.m, atol=1e-4 * np.abs(state.fit.m).max())


def test_the_opening_scene_is_svc_and_runs_as_a_program(tmp_path):
    state = fit_state_of(opening_scene())
    path = tmp_path / "fit.py"
    path.write_text(python_script(state), encoding="utf-8")
    assert "SVC(C=C / 2" in path.read_text(encoding="utf-8")
    done = subprocess.run([sys.executable, path], capture_output=True, text=True, check=True)
    printed = dict(line.split(" = ") for line in done.stdout.splitlines())
    theta = [*map(float, printed["w"].strip("[]").split()), float(printed["b"])]
    np.testing.assert_allclose(theta, state.fit.theta, atol=1e-4)


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize("regulariser", REGULARISERS)
def test_a_hard_margin_is_reproduced(regulariser, bias):
    script = agreeing_script(fit_state_of(separable(hard=True, regulariser=regulariser, bias=bias)))
    assert ("from sklearn" in script) == (regulariser == "l2")


def test_an_impossible_hard_margin_is_found_infeasible(capsys):
    run(python_script(fit_state_of(scene_of(hard=True))))
    assert capsys.readouterr().out == "infeasible\n"


@pytest.mark.parametrize("loss", ["hinge", "squared-hinge", "logistic", "exponential"])
@pytest.mark.parametrize("off", [{"regulariser": "none"}, {"form": "lambda", "strength": 0}])
def test_separable_points_without_a_regulariser_get_the_widest_margin(loss, off):
    assert "widest margin" in agreeing_script(fit_state_of(separable(loss=loss, **off)))


@pytest.mark.parametrize("regulariser", ["l1", "l2"])
def test_an_interval_of_biases_gives_its_midpoint(regulariser):
    points = [[0, 0], [1, 0.5], [3, 1], [7, 0]], [-1, -1, 1, 1]
    state = fit_state_of(scene_of(points, regulariser=regulariser, strength=0.02))
    assert state.result.solution.remark is Remark.BIAS_INTERVAL
    assert "midpoint" in agreeing_script(state)


def test_the_bias_is_found_where_l1_leaves_no_line():
    state = fit_state_of(scene_of(loss="logistic", regulariser="l1", strength=0.001))
    assert not state.fit.has_line
    assert "LogisticRegression with C = 0.0014427" in agreeing_script(state)


def test_one_optimum_of_many_is_said_to_be_so():
    state = fit_state_of(scene_of(([[0, 0], [1, 1]], [-1, 1]), regulariser="l1", strength=10))
    script = python_script(state)
    assert "not unique" in script
    assert run(script)["objective"] == pytest.approx(state.fit.objective)


@pytest.mark.parametrize(
    "scene",
    [
        scene_of(strength=0),
        scene_of(loss="zero-one", scale="standard"),
        scene_of(
            ([[0, 0], [1, 0], [1, 0], [2, 1]], [-1, -1, 1, 1]), loss="logistic", regulariser="none"
        ),
        replace(scene_of(scale="range", bias="penalised"), hand=Line(1, -2, 0.5)),
    ],
    ids=["C = 0", "0-1 loss", "ties on the line", "by hand"],
)
def test_a_line_that_is_only_measured_says_so(scene):
    assert "copied from marginviz" in agreeing_script(fit_state_of(scene), 1e-12)


def test_a_line_that_breaks_the_hard_margin_prints_its_least_m(capsys):
    state = fit_state_of(replace(separable(hard=True), hand=Line(0, 0, 0.5)))
    run(python_script(state))
    assert state.fit.objective == math.inf
    assert "least m = -0.5" in capsys.readouterr().out


@pytest.mark.parametrize("scale", ["standard", "range"])
def test_a_constant_column_can_be_scaled(scale):
    X, y = clouds(0, count=61)
    X[:, 1] = 0.1
    agreeing_script(fit_state_of(scene_of((X, y), scale=scale)))


@pytest.mark.parametrize("rate", [None, 0.001])
@pytest.mark.parametrize("solver", ["gd", "sgd"])
@pytest.mark.parametrize(
    ("loss", "regulariser", "bias"), [each for each in EVERY_MODEL if each[0] != "zero-one"]
)
def test_every_descent_is_reproduced_at_the_step_on_show(loss, regulariser, bias, solver, rate):
    options = {"loss": loss, "regulariser": regulariser, "bias": bias, "seed": 5}
    scene = scene_of(solver=solver, learning_rate=rate, strength=0.7, **options)
    assert_steps_agree(scene, 150 if solver == "sgd" else 20)


@pytest.mark.parametrize("solver", ["gd", "sgd", "perceptron"])
def test_a_descent_keeps_its_start_scaling_and_form(solver):
    scene = scene_of(solver=solver, scale="standard", form="lambda", strength=0.3)
    assert "taken up" not in assert_steps_agree(replace(scene, start=Line(1, -2, 0.5)), 200)


@pytest.mark.parametrize("solver", ["gd", "sgd", "perceptron"])
@pytest.mark.parametrize("loss", ["zero-one", "hinge"])
def test_a_descent_that_has_not_moved_is_its_start(solver, loss):
    scene = replace(scene_of(solver=solver, loss=loss), start=Line(1, -2, 0.5))
    found = run(python_script(Fitter().state(FitRequest(scene, 0))))
    assert [*found["w"], found["b"]] == [1, -2, 0.5]


def test_the_perceptron_ends_on_the_same_whole_numbers():
    scene = edits.with_option(Scene(built_in_source(Recipe("and"))), "solver", "perceptron")
    agreeing_script(fit_state_of(scene), 0)


def test_a_diverged_descent_ends_on_its_last_finite_step():
    state = fit_state_of(scene_of(loss="squared", solver="gd", learning_rate=1))
    assert state.result.status is Status.DIVERGED
    agreeing_script(state, 1e-9)


@pytest.mark.parametrize("solver", [name for name, kind in SOLVERS.items() if kind.takes_steps])
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_descent_is_followed_on_both_sides_of_an_edit(solver, scale):
    fitter, scene = Fitter(), scene_of(solver=solver, scale=scale)
    earlier = fitter.state(FitRequest(scene, 4))
    fitter.state(FitRequest(scene, 9))
    edited = edits.with_model(edits.delete_points(scene, np.arange(3)), strength=2)
    for step in (9, 14):
        assert "edited" in agreeing_script(fitter.state(FitRequest(edited, step)), 1e-9)
    assert python_script(fitter.state(FitRequest(edited, 4))) == python_script(earlier)


def test_a_long_list_of_rates_is_cut_to_the_last(monkeypatch):
    monkeypatch.setattr(descent, "MOST_RATES", 5)
    assert "after step 15" in assert_steps_agree(scene_of(solver="gd"), 20)


def test_many_points_go_in_as_text(monkeypatch):
    monkeypatch.setattr("marginviz.io.script.MOST_LITERAL_NUMBERS", 60)
    scene = scene_of()
    script = agreeing_script(fit_state_of(scene))
    assert "loadtxt" in script
    assert np.array_equal(run(script)["X"], scene.training.X)


@pytest.mark.parametrize(
    "name", ["<b>x</b>", "=1+1", '"); import os', "'''\"\"\"\\", "a\nimport os\r\0\u2028", "\udce9"]
)
def test_names_stay_text(name):
    plain = python_script(fit_state_of(scene_of()))
    script = python_script(fit_state_of(scene_of(classes=(name, "b"), axes=("u", name))))
    found = run(script.encode())
    assert (found["axes"][1], found["classes"][-1]) == (name, name)
    shape = [[type(node) for node in ast.walk(ast.parse(text))] for text in (script, plain)]
    assert shape[0] == shape[1]


def test_without_a_fit_there_is_no_script():
    with pytest.raises(InputError, match=r"no fit.*no points yet"):
        python_script(fit_state_of(Scene(built_in_source(Recipe("empty")))))


@pytest.mark.parametrize(
    ("options", "module", "too_old", "enough"),
    [
        ({"loss": "logistic", "regulariser": "l1"}, "sklearn", "1.7.2", "1.8"),
        ({"loss": "logistic", "regulariser": "l1", "bias": "penalised"}, "sklearn", "1.7.2", "1.8"),
        ({"loss": "logistic"}, "sklearn", "1.1.3", "1.2"),
        ({"loss": "logistic", "regulariser": "none"}, "sklearn", "0.24.2", "1.2"),
        ({"loss": "exponential"}, "cvxpy", "1.3.2", "1.4"),
    ],
)
def test_a_script_stops_on_a_version_that_is_too_old(options, module, too_old, enough, monkeypatch):
    state = fit_state_of(scene_of(**options))
    for version in (f"{enough}.0rc1", "1.10.dev0"):
        monkeypatch.setattr(f"{module}.__version__", version)
        script = agreeing_script(state)
    monkeypatch.setattr(f"{module}.__version__", too_old)
    with pytest.raises(SystemExit, match=f"{enough} or later, but this is {too_old}. Run: pip"):
        run(script)
