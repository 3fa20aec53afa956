"""Exact joint fits: against hand calculations, other solvers, and what must hold of any optimum."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.errors import InputError
from marginviz.learn.solvers.exact import is_separable, solve_exact
from marginviz.learn.solvers.solution import Remark, Status
from tests.joint_problems import awkward, blobs, joint, objective, verdict

IRIS, WINE = load_iris(return_X_y=True), load_wine(return_X_y=True)
ON_A_LINE = [[-2], [0], [2]], [0, 1, 2]
LOSSES, BIASES = ("hinge", "logistic"), ("free", "penalised")


def optimum(problem, guess=None):
    """The rows (w, b)."""
    found = solve_exact(problem, guess)
    assert found.status is Status.OPTIMAL
    return found.theta.reshape(problem.class_count, -1)


def test_hard_margin_of_three_points_on_a_line():
    """Neighbours' scores must part at a slope of 1, and tie halfway between them."""
    found = solve_exact(joint(*ON_A_LINE, C=math.inf))
    rows = found.theta.reshape(3, 2)
    assert_array_equal(rows[:, 0], [-1, 0, 1])
    assert_allclose(rows[:, 1], [-1 / 3, 2 / 3, -1 / 3], atol=1e-14)
    assert_allclose(found.pull, [[0, 1, 0], [1, 0, 1], [0, 1, 0]], atol=1e-13)


def test_softmax_of_one_point_for_each_axis():
    """By symmetry w = a·(I − 1/3). The objective 3·log₂(1 + 2e^−a) + 2λa² is least at a = ln 2."""
    lam = 3 / (8 * math.log(2) ** 2)
    rows = optimum(joint(np.eye(3), [0, 1, 2], "logistic", lam=lam))
    assert_allclose(rows[:, :3], math.log(2) * (np.eye(3) - 1 / 3), atol=1e-9)


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("loss", LOSSES)
def test_unscaled_wine_agrees_with_cvxpy(loss, regulariser, bias):
    status, said = verdict(joint(*WINE, loss, regulariser, 0.5, bias))
    assert (status, said) in {("optimal", "agrees"), ("optimal", "is worse")}


@pytest.mark.parametrize("seed", range(60))
def test_awkward_tables_are_certified_and_not_refuted(seed):
    status, said = verdict(awkward(seed))
    assert status != "step_limit"
    assert said != "REFUTES"


@pytest.mark.parametrize("seed", [*range(20), 167, 319, 986, 1184])
def test_extreme_tables_are_not_refuted(seed):
    assert verdict(awkward(seed, extreme=True))[1] != "REFUTES"


@pytest.mark.parametrize("size", [(150, 4, 3), (1500, 20, 4), (30, 200, 5)])
def test_softmax_is_scikit_learns(size):
    X, labels = blobs(1, *size)
    theirs = LogisticRegression(C=0.5 / math.log(2), solver="newton-cg", tol=1e-12).fit(X, labels)
    rows = optimum(joint(X, labels, "logistic"))
    assert_allclose(rows, np.column_stack([theirs.coef_, theirs.intercept_]), atol=1e-6)


@pytest.mark.parametrize("size", [(150, 4, 3), (1500, 5, 4), (30, 200, 5)])
def test_hinge_is_scikit_learns(size):
    X, labels = blobs(1, *size, gap=4)
    theirs = LinearSVC(
        C=0.01, multi_class="crammer_singer", tol=1e-8, max_iter=10**6, random_state=0
    )
    theirs.fit(X, labels)
    rows = optimum(joint(X, labels, lam=50, bias="penalised"))
    assert_allclose(rows, np.column_stack([theirs.coef_, theirs.intercept_]), atol=1e-8)


@pytest.mark.parametrize("size", [(60, 3, 4), (1500, 3, 4), (200, 150, 3), (300, 2, 30)])
def test_pulls_build_the_weights_and_close_the_duality_gap(size):
    X, labels = blobs(2, *size, gap=6)
    costs = np.random.default_rng(0).uniform(0.5, 2, len(X))
    problem = joint(X, labels, lam=3, costs=costs)
    found, own = solve_exact(problem), np.eye(size[2])[labels]
    assert found.pull.min() >= 0
    assert not (found.pull * own).any()
    assert (found.pull.sum(axis=1) <= costs * (1 + 1e-12)).all()
    assert found.pull[problem.settled_margins(found.theta) > 1].max() <= 1e-9
    net = own * found.pull.sum(axis=1, keepdims=True) - found.pull
    w = found.theta.reshape(size[2], -1)[:, :-1]
    assert_allclose(net.T @ X / 6, w, atol=1e-9)
    assert_allclose(net.sum(axis=0), 0, atol=1e-9)
    assert found.pull.sum() - 3 * (w**2).sum() == pytest.approx(objective(problem, found.theta))


@pytest.mark.parametrize("loss", LOSSES)
def test_l1_on_a_wide_table_leaves_true_zeros(loss):
    problem = joint(*blobs(3, 24, 100, 3, gap=4), loss, "l1", 2.0)
    w = optimum(problem)[:, :-1]
    assert 0 < np.count_nonzero(w) <= 48
    assert np.abs(w[w != 0]).min() > 1e-6
    assert verdict(problem) == ("optimal", "agrees")


@pytest.mark.parametrize("loss", LOSSES)
def test_a_strong_l1_leaves_nothing(loss):
    assert not optimum(joint(*blobs(3, 24, 100, 3), loss, "l1", 1e4, "penalised")).any()


@pytest.mark.parametrize("regulariser", ["none", "l1", "l2"])
@pytest.mark.parametrize("loss", LOSSES)
class TestInvariants:
    X, labels = blobs(4, 50, 3, 4)

    def test_rows_are_centred_where_that_is_free(self, loss, regulariser):
        rows = optimum(joint(self.X, self.labels, loss, regulariser))
        assert_allclose(rows[:, -1 if regulariser == "l1" else 0 :].sum(axis=0), 0, atol=1e-12)

    def test_the_order_of_points_and_classes_is_nothing(self, loss, regulariser):
        rows = optimum(joint(self.X, self.labels, loss, regulariser))
        turned = optimum(joint(self.X[::-1], 3 - self.labels[::-1], loss, regulariser))
        assert_allclose(turned[::-1], rows, atol=1e-8)

    def test_a_whole_cost_is_a_repeated_point(self, loss, regulariser):
        times = np.arange(50) % 3 + 1
        repeated = joint(self.X.repeat(times, 0), self.labels.repeat(times), loss, regulariser)
        costly = joint(self.X, self.labels, loss, regulariser, costs=1.0 * times)
        assert_allclose(optimum(costly), optimum(repeated), atol=1e-8)

    def test_a_guess_changes_nothing(self, loss, regulariser):
        problem = joint(self.X, self.labels, loss, regulariser)
        rows, moved = optimum(problem), self.X + 0.05 * (np.arange(50) == 7)[:, None]
        near = optimum(replace(problem, X=moved)).ravel()
        for guess in (rows.ravel(), near, 1e9 * np.arange(16.0), np.full(16, np.nan)):
            assert_allclose(optimum(problem, guess), rows, atol=1e-8)


def test_the_shortest_of_many_biases_is_returned():
    """Raising the bias of a class with half the points gains on them what it loses on the rest."""
    found = solve_exact(joint(np.zeros((4, 1)), [0, 0, 1, 2]))
    assert found.remark is Remark.MANY_MINIMISERS
    assert not found.theta.any()


def test_c_of_zero_leaves_the_log_frequencies():
    rows = optimum(joint(np.arange(7)[:, None], [0, 1, 1, 2, 2, 2, 2], "logistic", C=0))
    assert_allclose(rows, [[0, -math.log(2)], [0, 0], [0, math.log(2)]], atol=1e-9)


def test_the_perceptron_loss_is_least_at_zero():
    assert solve_exact(joint(*IRIS, "perceptron")).remark is Remark.TRIVIAL


def test_iris_has_no_hard_margin():
    found = solve_exact(joint(*IRIS, C=math.inf))
    assert found.status is Status.NOT_SEPARABLE
    assert not found.theta.any()


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-8])
def test_a_hairline_is_told_from_an_overlap(gap):
    assert is_separable(joint([[-1], [0], [gap], [1], [5]], [0, 0, 1, 1, 2]))
    assert not is_separable(joint([[-1], [0], [-gap], [1], [5]], [0, 0, 1, 1, 2]))


def test_separable_classes_end_in_the_widest_margin():
    widest = optimum(joint(*WINE, C=math.inf)).ravel()
    hinge, softmax = (solve_exact(joint(*WINE, loss, "none")) for loss in LOSSES)
    assert (hinge.remark, softmax.status) == (Remark.ZERO_LOSS, Status.NO_MINIMUM)
    for found in (hinge, softmax, solve_exact(joint(*WINE, lam=1e-12))):
        assert_allclose(found.theta, widest, atol=1e-9)


def test_cutting_off_setosa_leaves_the_softmax_no_minimum():
    found = solve_exact(joint(*IRIS, "logistic", "none"))
    assert (found.status, found.remark) == (Status.NO_MINIMUM, Remark.TIES_ON_LINE)


def test_a_column_that_marks_one_point_leaves_no_minimum_among_many():
    X, labels = blobs(5, 1500, 5)
    optimum(joint(X, labels, "logistic", "none"))
    marked = np.column_stack([X, np.arange(1500) == 9])
    assert solve_exact(joint(marked, labels, "logistic", "none")).status is Status.NO_MINIMUM


def test_past_the_limit_only_the_regularised_softmax_is_fitted():
    X, labels = blobs(6, 200, 70, 100)
    optimum(joint(X, labels, "logistic", lam=10))
    for loss, regulariser in (("hinge", "l2"), ("logistic", "none")):
        with pytest.raises(InputError, match=r"7,100 weights.*6,000.*one-vs-rest"):
            solve_exact(joint(X, labels, loss, regulariser))
    assert is_separable(joint(X, labels))  # It is not proved otherwise.


@pytest.mark.parametrize("loss", LOSSES)
def test_a_fit_can_be_cancelled(loss):
    request = threading.Event()
    request.set()
    with cancelled_by(request), pytest.raises(Cancelled):
        solve_exact(joint(*IRIS, loss))
