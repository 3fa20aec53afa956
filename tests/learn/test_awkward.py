"""Degenerate data and extreme settings give a true status and a sentence."""

import numpy as np
import pytest

import marginviz
from tests.oracles import FITTED, clouds, cvxpy_line, objective

XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
@pytest.mark.parametrize("gap", [0.7, 4.0])
def test_every_scale_and_strength_is_solved(loss, regulariser, gap):
    X, y = clouds(3, gap=gap)
    for scale in (1e-6, 1.0, 1e6, [1e-6, 1e6]):
        for C in (1e-6, 1.0, 1e10):
            fit = marginviz.fit(X * scale, y, loss, regulariser, C)
            assert fit.status == "optimal", (scale, C)
            assert np.isfinite([*fit.w, fit.b, fit.objective, *fit.alpha]).all()
            assert "nan" not in fit.message


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize(("scale", "C"), [(1e-6, 1e10), (1e3, 1e-6)])
def test_extreme_units_match_the_same_problem_in_plain_ones(loss, scale, C):
    X, y = clouds(3)
    fit, lam = marginviz.fit(X * scale, y, loss, C=C), 1 / (C * scale**2)
    least = objective(X, y, *cvxpy_line(X, y, loss, lam=lam), loss, lam=lam)
    assert objective(X, y, fit.w * scale, fit.b, loss, lam=lam) == pytest.approx(least, rel=1e-6)


@pytest.mark.parametrize("loss", ["hinge", "squared-hinge"])
def test_a_huge_c_is_the_hard_margin_with_no_slack_from_rounding(loss):
    X, y = clouds(1, gap=4)
    fit, hard = marginviz.fit(X, y, loss, C=1e10), marginviz.fit(X, y, C=np.inf)
    ours = 1e10 * objective(X, y, fit.w, fit.b, loss, lam=1e-10)
    assert ours == pytest.approx(hard.objective, rel=1e-8)
    assert fit.support.tolist() == hard.support.tolist()


@pytest.mark.parametrize("loss", FITTED)
@pytest.mark.parametrize("C", [1e-3, 1.0, 1e10])
def test_symmetric_xor_has_no_line(loss, C):
    fit = marginviz.fit(*XOR, loss, C=C)
    assert (fit.w.tolist(), fit.margin) == ([0, 0], np.inf)
    assert "no line" in fit.message


@pytest.mark.parametrize("loss", FITTED)
def test_l1_gives_true_zeros(loss):
    X, y = clouds(0, count=80, gap=0)
    X[:, 0] += y
    fit = marginviz.fit(X, y, loss, "l1", lam=20)
    assert fit.w[0] > 0
    assert fit.w[1] == 0
    assert "lower λ" in marginviz.fit(X, y, loss, "l1", lam=1e4).message


@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_no_minimum_also_with_ties_on_the_line(loss):
    X, y = [[-1, 0], [0, 0], [0, 1], [0, 2], [1, 1]], [0, 1, 0, 1, 1]
    for options in ({"regulariser": "none"}, {"lam": 0}):
        fit = marginviz.fit(X, y, loss, **options)
        assert fit.status == "no_minimum"
        assert fit.w[0] > 0
    X[2][0] = 1e-6
    assert marginviz.fit(X, y, loss, "none").status == "optimal"


def test_a_hair_of_a_gap_is_still_separable():
    X, y = [[0, 0], [2, 0], [1, 1e-7], [1, 1]], [0, 0, 1, 1]
    assert marginviz.fit(X, y, C=np.inf).margin == pytest.approx(5e-8)
    X[2][1] = 0
    assert marginviz.fit(X, y, C=np.inf).status == "not_separable"


def test_c_of_zero_gives_no_weights():
    fit = marginviz.fit([[0], [1], [2]], [0, 1, 1], "logistic", C=0)
    assert (fit.w.tolist(), fit.objective) == ([0], 0)
    assert fit.b == pytest.approx(np.log(2))
    assert "Raise C" in fit.message


@pytest.mark.parametrize(
    ("X", "y", "options", "words"),
    [
        (*XOR, {"loss": "perceptron"}, "Use the perceptron algorithm"),
        (*XOR, {"C": np.inf}, "use a soft one"),
        ([[0, 0], [0, 0], [1, 2], [3, 1]], [0, 1, 1, 1], {}, "Both classes share 1 place"),
        ([[0.1, 0.3], [0.2, 0.5], [0.4, 0.9]], [0, 0, 1], {}, "collinear"),
        ([[0, 7], [1, 7], [3, 7]], [0, 0, 1], {}, "x₂ is constant"),
        ([[1e9, 1e9], [1e9 + 1, 1e9 + 2]], [0, 1], {}, "far from the origin"),
        ([[0, 0], [1e-6, 2e-6]], [0, 1], {}, "small units"),
        ([[0, 0], [1, 2000], [0.2, 500], [0.9, 1200]], [0, 1, 0, 1], {}, "try feature scaling"),
        ([[0, 0], [1, 1]], [0, 1], {"C": 0.1}, "midpoint"),
        ([[0, 0], [1, 1]], [0, 1], {"regulariser": "none"}, "widest margin"),
        ([[0, 0], [1, 1]], [0, 1], {"regulariser": "l1", "C": 9}, "just as good"),
    ],
)
def test_the_message_names_what_is_going_on(X, y, options, words):
    assert words in marginviz.fit(X, y, **options).message


def test_a_strong_lasso_leaves_true_zeros_in_a_penalised_bias_too():
    rng = np.random.default_rng(0)
    for _ in range(10):
        X, y = rng.normal(size=(30, 2)) + 3, np.tile([1, -1], 15)
        fit = marginviz.fit(X, y, regulariser="l1", bias="penalised", lam=1e4)
        assert [*fit.w, fit.b] == [0, 0, 0]


@pytest.mark.parametrize("loss", ["hinge", "squared"])
def test_a_lasso_with_a_far_row_and_more_features_than_points(loss):
    X, y = clouds(0, count=4, features=8)
    X[3] *= 1e5
    fit, options = marginviz.fit(X, y, loss, "l1"), {"loss": loss, "regulariser": "l1"}
    assert fit.status == "optimal"
    assert fit.objective <= objective(X, y, *cvxpy_line(X, y, **options), **options) * (1 + 1e-6)


@pytest.mark.parametrize("scale", ["standard", "range"])
@pytest.mark.parametrize("regulariser", ["none", "l1", "l2"])
def test_scaling_leaves_a_feature_that_is_constant_but_for_rounding(scale, regulariser):
    dose, y = np.arange(1.0, 7.0), [0, 0, 0, 1, 1, 1]
    X = np.column_stack([dose, np.where(y, 0.1 + 0.2, 0.3)])
    fit, plain = (marginviz.fit(Z, y, regulariser=regulariser, scale=scale) for Z in (X, dose))
    assert [*fit.w, fit.b] == pytest.approx([*plain.w, 0, plain.b])
    assert "x₂ is constant but for rounding" in fit.message


def test_twins_of_both_classes_beside_one_class_leave_a_weight_of_exactly_zero():
    others = [[-3, 4], [-4, 4], [-5, 3], [-3, 3], [-3, 3], [-2, 5], [-4, 3], [-4, 5]]
    for lam in (1e3, 1.5e5):
        fit = marginviz.fit([[0, 0], [0, 0], *others], [1] + [-1] * 9, lam=lam)
        assert [*fit.w, fit.b] == [0, 0, -1]


@pytest.mark.parametrize("loss", ["hinge", "squared-hinge", "logistic", "exponential", "squared"])
@pytest.mark.parametrize("wobble", [2e-16, 1e-14, 1e-12])
def test_an_all_but_constant_feature_spares_a_penalised_bias_as_a_constant_one_does(loss, wobble):
    y, options = [0, 1, 1, 1, 1, 0, 1], {"regulariser": "l1", "bias": "penalised", "lam": 0.5}
    constant = marginviz.fit(np.full(7, 4.0), y, loss=loss, **options)
    fit = marginviz.fit(
        4 * (1 + wobble * np.array([0, 1, -1, 2, 0, 1, -2])), y, loss=loss, **options
    )
    assert (fit.status, fit.b) == ("optimal", 0)
    assert fit.objective == pytest.approx(constant.objective, rel=1e-9)
