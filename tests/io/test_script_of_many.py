"""Scripts for other than two features, and for three or more classes."""

import ast
import itertools
from dataclasses import replace

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.io.script import descent, python_script
from marginviz.learn.model_spec import BIASES, JOINT_LOSSES
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.schemes import SCHEMES
from marginviz.learn.solvers.solution import Remark, Status
from marginviz.scene import edits
from marginviz.scene.fitter import FitRequest, Fitter
from tests.io.test_script import EVERY_MODEL, run
from tests.io.wide_scenes import all_of_iris, blobs
from tests.scenes import without_rbf_features

pytestmark = pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
#: The number of classes, and their scheme.
TASKS = [(2, "one-vs-rest"), *((3, scheme) for scheme in SCHEMES)]
SEPARATE = TASKS[:-1]
DESCENTS = ["gd", "sgd", "perceptron"]


def agreeing_script(state, tolerance=1e-4):
    """The script, once its w (or f), b, objective and errors have been found to be the fit's."""
    script = python_script(state)
    found, fit = run(script), state.result
    if fit.model.is_linear:
        theirs = np.column_stack([np.atleast_2d(found["w"]), np.ravel(found["b"])])
        ours = fit.coefficients
    else:
        theirs, ours = found["f"], fit.classifier.scores(fit.dataset.X)
    np.testing.assert_allclose(theirs, ours, rtol=0, atol=tolerance * max(1, np.abs(ours).max()))
    assert found["objective"] == pytest.approx(fit.objective, rel=tolerance, abs=tolerance)
    assert np.array_equal(found["wrong"], fit.evaluation.wrong)
    return script


def at_step(scene, step):
    return agreeing_script(Fitter().state(FitRequest(scene, step)), 1e-9)


@pytest.mark.parametrize(
    ("task", "model"),
    [
        (task, model)
        for task, model in zip(itertools.cycle(SEPARATE[::-1] + SEPARATE[1:2]), EVERY_MODEL)
        if model[0] != "zero-one"
    ],
    ids=str,
)
def test_every_exact_fit_is_reproduced(task, model):
    options = dict(zip(("loss", "regulariser", "bias"), model, strict=True))
    agreeing_script(fit_state_of(blobs(*task, strength=0.7, **options)))


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize("regulariser", REGULARISERS)
@pytest.mark.parametrize("loss", JOINT_LOSSES)
def test_every_joint_fit_is_reproduced(loss, regulariser, bias):
    scene = blobs(3, "joint", loss=loss, regulariser=regulariser, bias=bias, strength=0.7)
    script = agreeing_script(fit_state_of(scene))
    assert ("LogisticRegression(" in script) == (loss == "logistic")


@pytest.mark.parametrize("features", [1, 2, 70])
@pytest.mark.parametrize(("classes", "scheme"), [*TASKS[:1], *((5, each) for each in SCHEMES)])
def test_any_width_is_scaled_once_for_all_the_problems(classes, scheme, features):
    options = {"loss": "logistic", "scale": "standard", "form": "lambda", "strength": 3}
    scene = blobs(classes, scheme, features + (features == classes), **options)
    agreeing_script(fit_state_of(edits.with_holdout(scene, 0.2, seed=1)))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_all_of_iris_prints_its_figures(scheme, capsys):
    state = fit_state_of(all_of_iris(multiclass=scheme))
    script = agreeing_script(state)
    assert f"errors = {state.fit.errors}\n" in capsys.readouterr().out
    assert script.count("SVC(") == (scheme != "joint")


def test_only_the_problem_without_a_minimum_gets_the_widest_margin():
    script = agreeing_script(fit_state_of(all_of_iris(loss="logistic", regulariser="none")))
    assert "widest_margin(*problems[0]),\n    fit(*problems[1])," in script


@pytest.mark.parametrize("options", [{"hard": True}, {"loss": "logistic", "regulariser": "none"}])
@pytest.mark.parametrize(("classes", "scheme"), TASKS)
def test_separable_classes_get_the_widest_margin(classes, scheme, options):
    agreeing_script(fit_state_of(blobs(classes, scheme, gap=9, **options)))


@pytest.mark.parametrize(
    ("scheme", "printed"),
    [("one-vs-rest", ["optimal", "infeasible", "infeasible"]), ("joint", ["infeasible"])],
)
def test_an_impossible_hard_margin_says_which_problems_are_infeasible(scheme, printed, capsys):
    run(python_script(fit_state_of(all_of_iris(hard=True, multiclass=scheme))))
    assert capsys.readouterr().out.split() == printed


def test_a_midpoint_is_taken_where_only_some_problems_have_an_interval():
    state = fit_state_of(all_of_iris(multiclass="one-vs-one", strength=0.1))
    assert {part.solution.remark for part in state.fit.parts} == {None, Remark.BIAS_INTERVAL}
    assert "midpoint" in agreeing_script(state)


@pytest.mark.parametrize(("classes", "scheme"), TASKS)
def test_features_that_repeat_one_another_are_said_to_leave_w_open(classes, scheme):
    scene = blobs(classes, scheme, gap=0.3, loss="logistic", regulariser="none")
    first, second, _, label = (table := scene.source.table).columns
    table = replace(table, columns=(first, second, replace(first, name="again"), label))
    state = fit_state_of(replace(scene, source=replace(scene.source, table=table)))
    script = python_script(state)
    assert "not unique" in script
    assert run(script)["objective"] == pytest.approx(state.fit.objective)


def test_points_on_a_boundary_are_said_to_be_left_to_rounding():
    assert "Rounding decides" in python_script(fit_state_of(blobs(3, "joint", strength=0)))
    assert "Rounding decides" not in python_script(fit_state_of(all_of_iris()))


def test_the_softmax_falls_back_on_cvxpy():
    scene = all_of_iris(loss="logistic", regulariser="l1", multiclass="joint", strength=300)
    assert "log_sum_exp" in agreeing_script(fit_state_of(scene))


@pytest.mark.parametrize("scheme", ["one-vs-rest", "one-vs-one"])
def test_lines_that_are_only_measured_say_so(scheme):
    state = fit_state_of(blobs(3, scheme, 2, loss="zero-one", scale="range"))
    assert "copied from marginviz" in agreeing_script(state, 1e-12)


@pytest.mark.parametrize("kernel", [{"kernel": "poly", "gamma": 0.2}, {"kernel": "rbf"}], ids=str)
@pytest.mark.parametrize("options", [{}, {"solver": "gd", "steps": 9}], ids=str)
@pytest.mark.parametrize(("classes", "scheme"), TASKS)
def test_a_kernel_gives_the_same_scores(classes, scheme, options, kernel):
    scene = blobs(classes, scheme, scale="standard", **kernel, **options)
    script = agreeing_script(fit_state_of(scene))
    assert ("SVC(" in script) == (scheme != "joint" and not options)


def test_the_monomials_are_in_the_order_of_the_weights():
    state = fit_state_of(blobs(2, "one-vs-rest", kernel="poly", degree=3, strength=0))
    np.testing.assert_allclose(run(python_script(state))["Z"], state.fit.problem.X)


@pytest.mark.parametrize("solver", ["gd", "sgd"])
@pytest.mark.parametrize(
    ("model", "rate"), [(("hinge", "l1", "free"), None), (("logistic", "l2", "penalised"), 0.001)]
)
@pytest.mark.parametrize(("classes", "scheme"), TASKS)
def test_a_descent_is_reproduced_at_the_step_on_show(classes, scheme, model, solver, rate):
    options = dict(zip(("loss", "regulariser", "bias"), model, strict=True))
    scene = blobs(classes, scheme, solver=solver, learning_rate=rate, seed=5, **options)
    assert "taken up" not in at_step(scene, 150 if solver == "sgd" else 20)


@pytest.mark.parametrize("step", [0, 100])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_perceptrons_may_end_before_one_another(scheme, step):
    state = Fitter().state(FitRequest(all_of_iris(solver="perceptron", multiclass=scheme), step))
    assert state.result.status is Status.STEP_LIMIT
    assert ("steps=range(" in agreeing_script(state, 1e-9)) == (scheme != "joint" and step > 0)


@pytest.mark.parametrize("solver", DESCENTS)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_descent_is_followed_on_both_sides_of_an_edit(scheme, solver):
    fitter, scene = Fitter(), blobs(3, scheme, solver=solver, scale="standard")
    earlier = fitter.state(FitRequest(scene, 4))
    fitter.state(FitRequest(scene, 9))
    edited = edits.delete_points(scene, np.arange(3))
    for step in (9, 14):
        assert "edited" in agreeing_script(fitter.state(FitRequest(edited, step)), 1e-9)
    assert python_script(fitter.state(FitRequest(edited, 4))) == python_script(earlier)


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_each_long_list_of_rates_is_cut_to_the_last(solver, monkeypatch):
    monkeypatch.setattr(descent, "MOST_RATES", 2)
    scene = blobs(3, "one-vs-one", solver=solver, loss="logistic", strength=0.01)
    assert "too many values" in at_step(scene, 400)


def test_many_numbers_go_in_as_text(monkeypatch):
    monkeypatch.setattr("marginviz.io.script.MOST_LITERAL_NUMBERS", 100)
    assert "loadtxt" in agreeing_script(fit_state_of(all_of_iris()))


@pytest.mark.parametrize("name", ['"); import os', "'''\"\"\"\\", "a\nimport os\r\0\u2028", "a, "])
def test_names_stay_text(name):
    plain, script = (
        python_script(fit_state_of(blobs(3, "one-vs-one", name=each))) for each in ("a", name)
    )
    found = run(script.encode())
    assert (found["features"][0], found["classes"][0]) == (name, name)
    shape = [[type(node) for node in ast.walk(ast.parse(text))] for text in (script, plain)]
    assert shape[0] == shape[1]


@pytest.mark.parametrize(("classes", "scheme"), SEPARATE)
def test_an_rbf_fit_without_features_is_repeated_by_svc(classes, scheme, monkeypatch):
    without_rbf_features(monkeypatch)
    script = agreeing_script(Fitter().state(FitRequest(blobs(classes, scheme, kernel="rbf"))))
    assert "SVC(" in script
    assert "stop short" not in script


def test_where_only_svc_can_repeat_a_fit_and_not_exactly_the_script_says_so(monkeypatch):
    without_rbf_features(monkeypatch)
    state = Fitter().state(FitRequest(blobs(2, "one-vs-rest", kernel="rbf", strength=1e5)))
    found = run(script := python_script(state))
    assert "stop short" in script
    assert found["objective"] >= state.result.objective
    assert np.array_equal(found["wrong"], state.result.evaluation.wrong)
