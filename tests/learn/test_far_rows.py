"""A few points far from the rest: the optimum is still reached, and nothing else is called one."""

import numpy as np
import pytest

import marginviz
from marginviz.learn.far_rows import outlying_rows
from tests.far_problems import far_problem, far_verdict
from tests.oracles import FITTED, clouds, cvxpy_line, objective
from tests.problems import exact_margins, exact_objective

SQUARE, SIDES = [[0, 0], [0, 1], [2, 0], [2, 1]], [0, 0, 1, 1]
UNKNOWN = 9999999999


def test_a_far_point_on_its_right_side_leaves_the_hand_calculation_alone():
    fit = marginviz.fit([*SQUARE, [1e12, 1e12]], [*SIDES, 1])
    assert (fit.status, fit.w.tolist(), fit.b, fit.objective) == ("optimal", [1, 0], -1, 1)
    assert fit.support.tolist() == [0, 1, 2, 3]
    assert "X[4] lies far from the rest" in fit.message


def test_a_far_point_on_its_wrong_side_is_a_wall():
    """It forces w₁ + w₂ = 0, and then 2w₁² + slack is least at w₁ = 2/3."""
    X, y = np.array([*SQUARE, [1e12, 1e12]]), np.array([-1, -1, 1, 1, -1])
    fit = marginviz.fit(X, y)
    assert fit.status == "optimal"
    assert fit.w == pytest.approx([2 / 3, -2 / 3])
    assert exact_objective(X, y, fit.w, fit.b, {"loss": "hinge"}) == pytest.approx(20 / 9, 1e-10)
    assert 4 in fit.support
    assert (fit.alpha * y) @ X == pytest.approx(fit.w)


@pytest.mark.parametrize("count", [60, 6000])
@pytest.mark.parametrize("loss", [name for name in FITTED if name != "squared"])
@pytest.mark.parametrize("regulariser", ["none", "l1", "l2"])
def test_a_point_far_beyond_the_margin_leaves_the_optimum_where_it_was(loss, regulariser, count):
    X, y = clouds(1, count)
    plain = marginviz.fit(X, y, loss, regulariser)
    for distance in (1e8, UNKNOWN, 1e12):
        for far in ([distance, 0.5], [-distance, distance / 3]):
            side = np.sign(plain.decision_function([far]))
            fit = marginviz.fit([*X, far], [*y, *side], loss, regulariser)
            assert fit.status == "optimal"
            assert fit.objective == pytest.approx(plain.objective, rel=1e-9)
            assert [*fit.w, fit.b] == pytest.approx([*plain.w, plain.b], abs=1e-6)


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize("share", [0.1, 0.7])
def test_a_code_for_unknown_in_both_classes_acts_as_a_bias_of_its_own(loss, share):
    """w₁ is then all but zero, and w₁ times the code is free. CVXPY can solve that problem."""
    X, y = clouds(2, 60, gap=0.7)
    coded = np.arange(60) < share * 60
    same = np.column_stack([1e3 * coded, X[:, 1]])
    X[coded, 0] = UNKNOWN
    fit = marginviz.fit(X, y, loss)
    (w1, w2), b = cvxpy_line(same, y, loss)
    assert fit.status == "optimal"
    assert fit.objective == pytest.approx(
        objective(X, y, np.array([w1 * 1e3 / UNKNOWN, w2]), b, loss)
    )


@pytest.mark.parametrize("scale", ["standard", "range"])
@pytest.mark.parametrize("loss", FITTED)
def test_feature_scaling_costs_the_rest_no_digits(loss, scale):
    X, y = clouds(3)
    for side in (-1, 1):
        far = np.array([*X, [1e12, -3e11]]), np.array([*y, side])
        plain, scaled = (marginviz.fit(*far, loss, "none", scale=s) for s in ("none", scale))
        assert scaled.status == "optimal"
        assert scaled.objective == pytest.approx(plain.objective, rel=1e-7)
        assert scaled.decision_function(X) == pytest.approx(plain.decision_function(X), abs=1e-6)


def test_a_far_point_does_not_put_others_on_the_margin_or_the_boundary():
    X, y = [*SQUARE, [2.0005, 0.5], [1.0005, 0.5], [1e12, 1e12]], [*SIDES, 1, 1, 1]
    fit = marginviz.fit(X, y, C=1)
    m = exact_margins(np.array(X), 2 * np.array(y) - 1, fit.w, fit.b)
    assert fit.support.tolist() == np.flatnonzero(m <= 1 + 1e-9).tolist()
    assert 4 not in fit.support
    assert "misclassified" not in fit.message


def test_the_fewest_errors_are_found_beside_a_far_point():
    X, y = clouds(1, 30, gap=4)
    side = np.sign(marginviz.fit(X, y).decision_function([[1e12, 1e12]]))
    fit = marginviz.fit([*X, [1e12, 1e12]], [*y, *side], "zero-one")
    assert (fit.status, fit.objective) == ("optimal", 0)


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize("distance", [1e15, 1e100])
def test_further_out_nothing_is_certified(loss, distance):
    for side in (0, 1):
        fit = marginviz.fit([*SQUARE, [distance, distance]], [*SIDES, side], loss)
        assert fit.status == "step_limit"
        assert np.isfinite([*fit.w, fit.b]).all()
        assert "not certified" in fit.message
        assert "X[4]" in fit.message


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_no_optimum_is_beaten_in_exact_arithmetic_by_another_line(first):
    for seed in range(first, first + 30):
        status, judged = far_verdict(seed)
        assert (seed, judged) == (seed, "stands")
        assert status != "step_limit", seed


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(378, id="separable only by way of two coded rows"),
        pytest.param(952, id="a wall whose pull is below rounding"),
        pytest.param(3242, id="two walls within rounding of each other"),
    ],
)
def test_the_hard_cases_are_certified(seed):
    assert far_verdict(seed) in (("optimal", "stands"), ("no_minimum", "stands"))


@pytest.mark.parametrize("seed", [502, 2390, 3381])
def test_a_line_with_some_loss_is_not_optimal_where_a_longer_one_has_none(seed):
    X, y, options, _ = far_problem(seed)
    fit = marginviz.fit(X, y, **options)
    assert fit.status != "optimal" or exact_objective(X, y, fit.w, fit.b, options) == 0


def test_long_tails_and_distant_classes_are_not_called_far():
    rng = np.random.default_rng(0)
    y = np.tile([-1.0, 1.0], 500)
    assert not outlying_rows(rng.lognormal(sigma=2, size=(1000, 2)), y)
    assert not outlying_rows(rng.normal(size=(999, 2)) + 1e6 * y[1:, None], y[1:])
    turn = np.pi / 2 * np.arange(9)
    assert not outlying_rows(np.column_stack([np.cos(turn), np.sin(turn)]), y[:9])


def test_many_far_rows_are_counted():
    X, y = clouds(0, 40)
    X[:8, 1] = UNKNOWN
    assert "X[0], X[1], X[2], X[3], X[4] and 3 more lie far" in marginviz.fit(X, y).message


@pytest.mark.parametrize("scale", ["none", "standard", "range"])
@pytest.mark.parametrize("size", [1e-310, 1e-299, 1e-200])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"C": np.inf},
        {"regulariser": "none"},
        {"loss": "zero-one"},
        {"loss": "squared", "solver": "gd", "learning_rate": 1e9},
    ],
)
def test_tiny_coordinates_give_finite_weights_or_a_refusal(scale, size, options):
    try:
        fit = marginviz.fit(np.array(SQUARE) * size, SIDES, scale=scale, **options)
    except ValueError as refusal:
        assert "Multiply that feature" in str(refusal)  # noqa: PT017
        assert size < 1e-200
    else:
        assert np.isfinite([*fit.w, fit.b]).all()
        if scale != "none" and not options:
            assert fit.w[0] * size == pytest.approx(1)
