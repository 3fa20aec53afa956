"""A cost per row, through the objective and every exact method."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from marginviz.learn.landscape import MOST_POINTS, survey
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.solvers.exact import solve_exact
from marginviz.learn.solvers.solution import Remark
from marginviz.learn.solvers.sparse.problem import SparseProblem
from tests.oracles import FITTED, clouds, cvxpy_line, objective

dense_and_sparse = pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])


def problem_of(X, y, costs, loss="hinge", regulariser="l2", lam=1.0, bias="free"):
    kind = SparseProblem if sparse.issparse(X) else BinaryProblem
    weights = 1.0, lam, bias == "penalised"
    return kind(X, y, LOSSES[loss], REGULARISERS[regulariser], *weights, costs=costs)


def repeated(problem):
    rows = np.arange(len(problem.y)).repeat(problem.costs.astype(int))
    return replace(problem.only(rows), costs=None)


def whole_costs(seed, count):
    return np.random.default_rng(seed).integers(1, 6, count).astype(float)


def wide_costs(seed, count):
    return 10 ** np.random.default_rng(seed).uniform(-6, 6, count)


def solved_like_repeats(problem, tolerance=1e-6):
    ours, theirs = solve_exact(problem), solve_exact(repeated(problem))
    assert (ours.status, ours.remark) == (theirs.status, theirs.remark)
    np.testing.assert_allclose(ours.theta, theirs.theta, rtol=tolerance, atol=tolerance)
    return ours


@pytest.mark.parametrize("loss", LOSSES)
def test_a_whole_cost_counts_in_the_objective_and_gradient_like_repeats(loss):
    costed, theta = problem_of(*clouds(0, 9), whole_costs(0, 9), loss), np.array([0.3, -1, 0.5])
    plain = repeated(costed)
    for figure in (BinaryProblem.objective, BinaryProblem.gradient):
        expected = figure(plain, theta, plain.margins(theta))
        assert figure(costed, theta, costed.margins(theta)) == pytest.approx(expected)


@dense_and_sparse
@pytest.mark.parametrize("regulariser", REGULARISERS)
@pytest.mark.parametrize("loss", FITTED)
def test_cvxpy_finds_no_better_line(loss, regulariser, form):
    X, y = clouds(1, 60, 3, gap=0.3)
    for costs, lam, bias in (
        (whole_costs(1, 60) / 7, 0.5, "penalised"),
        (wide_costs(2, 60), 1e4, "free"),
    ):
        options = {"loss": loss, "regulariser": regulariser, "bias": bias}
        solution = solve_exact(problem_of(form(X), y, costs, lam=lam, **options))
        options |= {"lam": lam / costs.mean(), "costs": costs / costs.mean()}
        ours = objective(X, y, solution.theta[:-1], solution.theta[-1], **options)
        assert solution.status == "optimal"
        assert ours <= objective(X, y, *cvxpy_line(X, y, **options), **options) * (1 + 1e-6)


@pytest.mark.parametrize("regulariser", REGULARISERS)
@pytest.mark.parametrize("loss", LOSSES)
def test_whole_costs_give_the_line_of_repeated_rows(loss, regulariser):
    for seed in range(6):
        X, y = clouds(seed, 12, gap=seed / 2)
        bias = "penalised" if seed % 3 == 2 else "free"
        costs = whole_costs(seed, 12)
        solved_like_repeats(problem_of(np.round(X), y, costs, loss, regulariser, 0.5, bias))


def test_costs_choose_among_equal_optima_as_repeats_do():
    remarks = set()
    for seed in range(30):
        X, y = clouds(seed, 6, gap=seed % 3)
        twin_columns = np.round(X[:, [0, 1, 1]])
        problem = problem_of(twin_columns, y, whole_costs(seed, 6), regulariser="l1")
        for each in (replace(problem, loss_weight=C) for C in (0.01, 1.0, math.inf)):
            remarks.add(solved_like_repeats(each).remark)
    assert {Remark.MANY_MINIMISERS, Remark.BIAS_INTERVAL} <= remarks


@dense_and_sparse
def test_classes_of_equal_cost_leave_an_interval_of_b_despite_rounding(form):
    X, y = np.array([[3.0], [2.0], [0.0]]), np.array([1.0, 1, -1])
    solution = solve_exact(problem_of(form(X), y, np.array([0.1, 0.2, 0.3]), lam=3.5))
    assert solution.remark is Remark.BIAS_INTERVAL
    np.testing.assert_allclose(solution.theta, [0.1, -0.15], atol=1e-6)


@dense_and_sparse
def test_the_hinges_pulls_lie_within_the_costs_and_build_w(form):
    (X, y), costs = clouds(3), whole_costs(3, 40) / 3
    solution = solve_exact(problem_of(form(X), y, costs, lam=0.8))
    assert ((solution.pull >= 0) & (solution.pull <= costs)).all()
    np.testing.assert_allclose((solution.pull * y) @ X / 1.6, solution.theta[:-1], atol=1e-5)


@dense_and_sparse
def test_costs_do_not_move_the_hard_margin(form):
    X, y = clouds(4, gap=4)
    hard = replace(problem_of(form(X), y, None), loss_weight=math.inf)
    plain, costed = solve_exact(hard), solve_exact(replace(hard, costs=wide_costs(4, 40)))
    assert costed.status == "optimal"
    np.testing.assert_allclose(costed.theta, plain.theta, atol=1e-6)
    np.testing.assert_allclose(costed.pull, plain.pull, atol=1e-5)


def test_tiny_costs_are_not_mistaken_for_a_hard_margin():
    X, y = clouds(5)
    tiny = solve_exact(problem_of(X, y, np.full(40, 1e-12), lam=1e-12))
    np.testing.assert_allclose(tiny.theta, solve_exact(problem_of(X, y, None)).theta)


def test_at_c_zero_b_is_the_best_constant_for_the_costs():
    (X, y), costs = clouds(6), wide_costs(6, 40)
    solution = solve_exact(replace(problem_of(X, y, costs, "logistic"), loss_weight=0.0))
    odds = costs[y > 0].sum() / costs[y < 0].sum()
    np.testing.assert_allclose(solution.theta, [0, 0, np.log(odds)])


@pytest.mark.parametrize("seed", range(5))
def test_the_zero_one_loss_minimises_the_summed_cost(seed):
    (X, y), costs = clouds(seed, 14, gap=0.2), wide_costs(seed, 14)
    least = math.inf
    for pair in map(list, combinations(range(14), 2)):
        dx, dy = X[pair[1]] - X[pair[0]]
        m = y * ((X - X[pair[0]]) @ [-dy, dx])
        m[pair] = 0  # A slight turn puts both on their right sides.
        least = min(least, costs[m < 0].sum(), costs[m > 0].sum())
    problem = problem_of(X, y, costs, "zero-one")
    assert problem.total_loss(problem.margins(solve_exact(problem).theta)) == pytest.approx(least)


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_a_large_set_is_solved_from_a_sample_that_misses_its_costly_rows(loss):
    (X, y), costs = clouds(7, 8000), whole_costs(7, 8000)
    costs[1:9] = 2000
    solved_like_repeats(problem_of(X, y, costs, loss))


@pytest.mark.parametrize("label", [-1.0, 1.0])
@pytest.mark.parametrize("loss", FITTED)
def test_far_rows_keep_their_costs(loss, label):
    X, y = clouds(8, 20)
    X[-2:, 0], y[-2:] = 9999999999, (1, label)
    problem = problem_of(X, y, whole_costs(8, 20), loss)
    ours, theirs = solve_exact(problem), solve_exact(repeated(problem))
    assert ours.status == "optimal"
    np.testing.assert_allclose(*(problem.margins(k.theta)[:-2] for k in (ours, theirs)), atol=1e-4)


@pytest.mark.parametrize("b", [None, 0.4])
@pytest.mark.parametrize("loss", LOSSES)
def test_the_landscape_is_that_of_repeated_rows(loss, b):
    problem, axis = problem_of(*clouds(9, 12), whole_costs(9, 12), loss), np.array([-1, 0.3, 2])
    ours, theirs = (survey(each, axis, axis, b).objective for each in (problem, repeated(problem)))
    assert ours == pytest.approx(theirs, rel=1e-4)


def test_a_landscapes_sample_holds_the_costly_rows():
    count, w = 8 * MOST_POINTS, np.array([0.5])
    costs = np.ones(count)
    costs[5:8] = count
    problem, theta = problem_of(*clouds(10, count), costs, "squared"), np.array([0.5, 0.5, 0])
    exact = problem.objective(theta, problem.margins(theta))
    assert survey(problem, w, w, 0.0).objective.item() == pytest.approx(exact, rel=0.05)
