"""SMO and the dual objective, against a hand calculation, CVXPY, SVC and their own invariants."""

import json
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC

import marginviz
from marginviz.cli import main
from marginviz.explain.fixes import advise
from marginviz.explain.status import explained, fit_state_of
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.dual import ceilings
from marginviz.learn.solvers.iterative.smo import MOST_ROWS
from marginviz.scene import edits
from marginviz.scene.dual_state import alpha_obstacle, dual_state, working_pair
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.model_edits import with_option
from marginviz.scene.scene import Line
from tests.oracles import clouds
from tests.scenes import blobs, scene_of_labels

X, Y = clouds(3, count=24)
WEIGHTS = np.random.default_rng(0).uniform(0.5, 3, len(Y))
SIX = [[0, 0], [2, 2], [0, 2], [4, 4], [4, 0], [5, 2]], [0, 0, 0, 1, 1, 1]


def two_clouds(**model):
    return scene_of_labels(X, (Y > 0).astype(int), solver="smo", **model)


def assert_feasible(result):
    for part in getattr(result, "parts", [result]):
        alpha, problem = part.alpha, part.problem
        assert (alpha >= 0).all()
        assert (alpha <= ceilings(problem)).all()
        assert alpha @ problem.y == pytest.approx(0, abs=1e-11)
        assert part.solution.theta[:-1] == pytest.approx((alpha * problem.y) @ problem.X, abs=1e-10)


@pytest.mark.parametrize(
    ("steps", "sixteenths", "w", "dual"),
    [
        (0, [0, 0, 0, 0, 0, 0], [0, 0], 0),
        (1, [1, 0, 0, 1, 0, 0], [0.25, 0.25], 0.125),
        (2, [1, 4, 0, 1, 4, 0], [0.75, -0.25], 0.625),
        (3, [0, 5, 0, 1, 4, 0], [0.625, -0.375], 0.71875),
        (4, [0, 8, 0, 4, 4, 0], [1, 0], 1),
    ],
)
def test_each_step_is_the_one_worked_by_hand(steps, sixteenths, w, dual):
    fit = marginviz.fit(*SIX, C=np.inf, solver="smo", steps=steps)
    assert ((16 * fit.alpha).tolist(), fit.w.tolist(), fit.dual_objective) == (sixteenths, w, dual)
    assert fit.status == ("optimal" if steps == 4 else "step_limit")


def test_it_solves_the_dual_that_cvxpy_solves():
    fit = marginviz.fit(X, Y, C=3, sample_weight=WEIGHTS, solver="smo")
    alpha = cp.Variable(len(Y))
    value = 2 * cp.sum(alpha) - cp.sum_squares((X.T * Y) @ alpha)
    best = cp.Problem(cp.Maximize(value), [alpha >= 0, alpha <= 1.5 * WEIGHTS, Y @ alpha == 0])
    assert fit.dual_objective == pytest.approx(best.solve(cp.CLARABEL), rel=1e-7)
    assert fit.alpha == pytest.approx(alpha.value, abs=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_it_finds_the_alpha_of_svc(kernel):
    shared = {"kernel": kernel, "gamma": 0.5, "degree": 2, "class_weight": {1.0: 2}}
    fit = marginviz.fit(X, Y, C=1, solver="smo", sample_weight=WEIGHTS, **shared)
    svc = SVC(C=0.5, coef0=1, tol=1e-7, max_iter=100_000, **shared).fit(X, Y, WEIGHTS)
    assert (fit.alpha * Y)[svc.support_] == pytest.approx(svc.dual_coef_[0], abs=1e-4)
    assert fit.decision_function(X) == pytest.approx(svc.decision_function(X), abs=1e-4)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ((X, Y), {"lam": 0.3, "scale": "standard"}),
        ((X, Y), {"C": 0}),
        ((X, Y), {"C": 1e-3}),
        ((X, Y), {"C": np.inf, "kernel": "rbf", "gamma": 3}),
        ((X + 1e4, Y), {"class_weight": "balanced"}),
        ((np.vstack([X, X[:5]]), np.append(Y, -Y[:5])), {}),
        (([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]), {}),
        (blobs(1, classes=3, each=6), {"multiclass": "one-vs-rest"}),
        (blobs(1, classes=3, each=6), {"multiclass": "one-vs-one"}),
    ],
)
def test_it_ends_at_the_exact_optimum(data, options):
    fit, exact = (marginviz.fit(*data, solver=name, **options) for name in ("smo", "exact"))
    assert fit.status == "optimal"
    assert fit.decision_function(data[0]) == pytest.approx(exact.decision_function(data[0]))
    assert fit.support.tolist() == exact.support.tolist()
    assert [fit.dual_objective, exact.dual_objective] == pytest.approx([exact.objective] * 2)


def test_it_takes_a_sparse_matrix():
    fit = marginviz.fit(sparse.csr_array(X), Y, solver="smo")
    assert fit.w == pytest.approx(marginviz.fit(X, Y).w, abs=1e-5)


def test_an_impossible_hard_margin_is_said_to_be():
    fit = marginviz.fit(X, Y, C=np.inf, solver="smo")
    assert (fit.status, fit.dual_objective) == ("not_separable", None)


@pytest.mark.parametrize("model", [{"strength": 4.0}, {"hard": True, "kernel": "rbf", "gamma": 3}])
def test_the_dual_rises_below_the_optimum_and_alpha_stays_feasible(model):
    fitter, scene = Fitter(), two_clouds(**model)
    curves = fitter.state(FitRequest(scene)).run.curves
    assert (np.diff(curves.dual) > -1e-12).all()
    assert (curves.dual <= curves.least + 1e-9).all()
    assert (curves.primal >= curves.least - 1e-9).all()
    assert curves.primal[-1] == pytest.approx(curves.dual[-1])
    for step in (20, 3, 11):
        scrubbed = fitter.state(FitRequest(scene, step)).result
        assert_feasible(scrubbed)
        assert np.array_equal(scrubbed.alpha, Fitter().state(FitRequest(scene, step)).result.alpha)


EDITS = {
    "lower C": lambda scene: edits.with_model(scene, strength=0.05),
    "scale": lambda scene: edits.with_model(scene, scale="standard", class_weight="balanced"),
    "delete": lambda scene: edits.delete_points(scene, np.array([0, 1, 7])),
    "move": lambda scene: edits.move_points(scene, np.array([0]), np.array([[5.0, -4.0]])),
    "hold out": lambda scene: edits.with_holdout(scene, 0.3, 0),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("scheme", [None, "one-vs-one"])
def test_a_run_survives_an_edit(edit, scheme):
    several = scheme and scene_of_labels(*blobs(1, 3, each=6), solver="smo", multiclass=scheme)
    fitter, scene = Fitter(), several or two_clouds()
    fitter.state(FitRequest(scene, 6))
    scene = EDITS[edit](scene)
    carried = explained(fitter.state(FitRequest(scene, 6))).result
    assert_feasible(carried)
    assert carried.alpha.any()
    end = fitter.state(FitRequest(scene)).result
    assert end.theta == pytest.approx(end.optimum.theta, abs=1e-8)
    assert explained(fitter.state(FitRequest(scene, 1))).message.startswith("Step 1, from before")


def test_deleting_a_point_without_alpha_leaves_the_optimum_alone():
    fitter, scene = Fitter(), two_clouds()
    end = fitter.state(FitRequest(scene))
    idle = np.flatnonzero(end.result.alpha == 0)[:1]
    edited = fitter.state(FitRequest(edits.delete_points(scene, idle)))
    assert edited.run.step == end.run.step
    assert np.array_equal(edited.result.alpha, np.delete(end.result.alpha, idle))


def test_the_working_pair_is_found_among_held_out_rows():
    state = Fitter().state(FitRequest(edits.with_holdout(two_clouds(), 0.4, 0), 1))
    assert sorted(working_pair(state)) == np.flatnonzero(state.figures["alpha"]).tolist()


@pytest.mark.parametrize(
    "options",
    [{"bias": "penalised"}, {"lam": 2}, {"kernel": "rbf"}, {"class_weight": "balanced"}],
)
@pytest.mark.parametrize("multiclass", ["one-vs-rest", "joint"])
def test_an_exact_fit_has_no_duality_gap(options, multiclass):
    fit = marginviz.fit(*blobs(2, classes=3, each=6), multiclass=multiclass, **options)
    assert fit.dual_objective == pytest.approx(fit.objective, rel=1e-8)


@pytest.mark.parametrize(
    "options",
    [{"loss": "logistic"}, {"regulariser": "l1"}, {"lam": 0}, {"solver": "gd", "steps": 2}],
)
def test_without_a_dual_there_is_no_value(options):
    assert marginviz.fit(X, Y, **options).dual_objective is None


def test_the_json_has_the_dual_objective(capsys):
    assert main(["fit", "iris", "--solver", "smo", "--steps", "5", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert 0 < found["dual_objective"] < found["objective"]
    assert "learning rate" not in found["message"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"loss": "logistic"}, "hinge"),
        ({"regulariser": "l1"}, "ℓ₂"),
        ({"bias": "penalised"}, "free bias"),
        ({"lam": 0}, "λ = 0"),
        ({"multiclass": "joint"}, "binary problems"),
    ],
)
def test_what_it_cannot_take_is_refused(options, reason):
    with pytest.raises(ValueError, match=reason):
        marginviz.fit(*blobs(0), solver="smo", **options)


def test_too_many_rows_lead_to_the_exact_solver():
    many, y = clouds(0, count=MOST_ROWS + 1)
    state = fit_state_of(scene_of_labels(many, (y > 0).astype(int), solver="smo"))
    assert f"{MOST_ROWS:,}" in state.message
    assert advise(state).remedy(state.scene).model.solver == "exact"


def test_other_options_give_way_to_it_and_it_to_them():
    awkward = ModelSpec("logistic", "l1", "lambda", 0.0, bias="penalised", multiclass="joint")
    model = with_option(awkward, "solver", "smo")
    assert model == ModelSpec(form="lambda", solver="smo")
    assert with_option(ModelSpec(hard=True), "solver", "smo").hard
    for name in ("loss", "regulariser", "bias"):
        assert with_option(model, name, getattr(awkward, name)).solver == "exact"
    started = edits.descend_from(two_clouds(), Line(1, 1, 0))
    assert started.model.solver == "gd"
    assert edits.with_option(started, "solver", "smo").start is None
    assert "α = 0" in fit_state_of(replace(two_clouds(), start=Line(1, 1, 0))).message


def test_many_arrows_end_in_one_for_the_rest():
    many, y = clouds(0, count=300, features=3)
    state = fit_state_of(scene_of_labels(many, (y > 0).astype(int), strength=0.1))
    dual = dual_state(state)
    assert alpha_obstacle(state) is None
    assert not dual.breaches.any()
    for arrows in (dual.arrows, dual.centred_arrows):
        assert len(arrows.rows) + arrows.others == len(dual.support) > len(arrows.terms)
        assert arrows.corners[-1] == pytest.approx(state.fit.w)
