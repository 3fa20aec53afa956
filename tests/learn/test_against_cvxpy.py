import numpy as np
import pytest

import marginviz
from marginviz.data.builtin import Recipe
from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.prepared_problem import prepare
from marginviz.learn.training import optimise
from marginviz.scene.source import built_in_source
from tests.oracles import CONVEX, clouds, cvxpy_line, objective
from tests.problems import problem, verdict

BIASES = ["free", "penalised"]


def data_sets():
    yield clouds(0)
    yield clouds(1, count=25, gap=3.5)
    yield clouds(2, count=60, positives=0.15)
    yield clouds(3, features=5)
    X, y = clouds(4)
    yield np.round(X), y
    yield X * [0.02, 50], y


def assert_as_good_as_cvxpy(X, y, w, b, **options):
    ours = objective(X, y, w, b, **options)
    theirs = objective(X, y, *cvxpy_line(X, y, **options), **options)
    assert ours == pytest.approx(theirs, rel=1e-6, abs=1e-8)
    return ours


def test_the_oracle_covers_every_convex_loss():
    assert set(CONVEX) == set(LOSSES) - {"zero-one"}


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize("regulariser", ["none", "l1", "l2"])
@pytest.mark.parametrize("loss", CONVEX)
def test_objective_is_within_a_millionth(loss, regulariser, bias):
    for X, y in data_sets():
        for lam in [1.0] if regulariser == "none" else [1e-3, 0.7, 40.0]:
            options = {"loss": loss, "regulariser": regulariser, "lam": lam, "bias": bias}
            fit = marginviz.fit(X, y, **options)
            if fit.status == "no_minimum":
                assert cvxpy_line(X, y, hard=True) is not None
                continue
            assert fit.status == "optimal"
            ours = assert_as_good_as_cvxpy(X, y, fit.w, fit.b, **options)
            assert fit.objective == pytest.approx(ours, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize("regulariser", ["l1", "l2"])
def test_hard_margin_agrees_on_feasibility_and_value(regulariser, bias):
    statuses = set()
    for seed in range(12):
        X, y = clouds(seed, count=20, gap=2.0)
        fit = marginviz.fit(X, y, C=np.inf, regulariser=regulariser, bias=bias)
        line = cvxpy_line(X, y, regulariser=regulariser, bias=bias, hard=True)
        statuses.add(fit.status)
        assert fit.status == ("not_separable" if line is None else "optimal")
        if line is not None:
            held = np.append(*line) if bias == "penalised" else line[0]
            least = np.abs(held).sum() if regulariser == "l1" else held @ held
            assert fit.objective == pytest.approx(least, rel=1e-6)
            assert (y * fit.decision_function(X)).min() >= 1 - 1e-12
    assert statuses == {"optimal", "not_separable"}


@pytest.mark.parametrize(
    ("loss", "regulariser"),
    [("hinge", "l2"), ("hinge", "l1"), ("hinge", "none"), ("squared-hinge", "l1")],
)
@pytest.mark.parametrize("shape", [{}, {"gap": 4.5}, {"positives": 0.02, "gap": 0.3}])
def test_large_sets_cold_and_from_any_guess(loss, regulariser, shape):
    X, y = clouds(7, count=6000, **shape)
    options = {"loss": loss, "regulariser": regulariser}
    setup = prepare(ModelSpec(**options), Dataset.of_signs(X, y))
    cold = optimise(setup.model, setup.dataset)
    assert cold.status == "optimal"
    assert_as_good_as_cvxpy(X, y, cold.w, cold.b, **options)
    for guess in (cold.theta * 1.01, -cold.theta, np.array([40.0, -3.0, 1e4])):
        warm = optimise(setup.model, setup.dataset, guess)
        assert warm.status == "optimal"
        np.testing.assert_allclose(warm.theta, cold.theta, rtol=1e-7, atol=1e-9)


def test_a_guess_from_before_a_large_edit_only_saves_time():
    points = built_in_source(Recipe("overlapping", 1_000_000)).dataset
    X, y, model = points.X, points.y, ModelSpec(strength=2.0)
    guess = optimise(model, Dataset.of_signs(X, y)).theta
    moved = (np.abs(X - (-1.3, -0.75)) < 0.95).all(axis=1)
    for share in (0.2, 1.0):
        setup = prepare(model, Dataset.of_signs(X + np.outer(moved, (-3.8, 4.27)) * share, y))
        warm, cold = (
            optimise(setup.model, setup.dataset, guess),
            optimise(setup.model, setup.dataset),
        )
        assert (warm.status, warm.objective) == ("optimal", pytest.approx(cold.objective, rel=1e-9))


NOT_SEPARABLE = {0, 5, 41, 59, 60, 67, 87, 113, 136, 139, 142, 143, 148, 149}
NO_MINIMUM = {32, 86, 108, 144}
#: On these, CVXPY's line has the higher objective. Another processor may round a few differently.
CVXPY_IS_WORSE = {2, 48, 56, 97, 99, 106, 124, 134, 137, 141}


def test_what_becomes_of_each_random_or_degenerate_problem():
    """14 are not separable and 4 have no minimum, as the judge confirms. 132 are optimal."""
    statuses = dict.fromkeys(NOT_SEPARABLE, "not_separable") | dict.fromkeys(
        NO_MINIMUM, "no_minimum"
    )
    worse = set()
    for seed in range(150):
        status, judged = verdict(seed)
        assert status == statuses.get(seed, "optimal"), seed
        assert judged == "agrees" or (status, judged) == ("optimal", "is worse"), seed
        worse |= {seed} if judged == "is worse" else set()
    assert len(worse - CVXPY_IS_WORSE) <= 3


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(810, id="more features than points, and an outlier"),
        pytest.param(1839, id="b beside an outlier"),
        pytest.param(4307, id="an l1 bias far from the origin"),
        pytest.param(23892, id="an exactly singular system"),
        pytest.param(26562, id="a zero weight beside an outlier"),
    ],
)
def test_rounding_is_not_magnified(seed):
    assert verdict(seed)[1] not in ("REFUTES", "is better", "fails")


def test_the_last_newton_step_pushes_no_point_back_over_its_margin_line():
    """Twins with opposite labels cost 2, and the other points can all cost nothing.

    The order of the points changes the rounding, which decides the step along the flat direction.
    """
    X, y, options = problem(4338)
    for seed in range(200):
        order = np.random.default_rng(seed).permutation(len(y))
        assert marginviz.fit(X[order], y[order], **options).objective == pytest.approx(2, rel=1e-9)


@pytest.mark.parametrize(
    "options", [{"C": np.inf}, {"regulariser": "none"}, {"loss": "squared", "regulariser": "none"}]
)
def test_constant_columns_change_nothing_among_a_few_points(options):
    for seed in range(30):
        X, y = clouds(seed, count=4, features=2)
        padded = np.insert(X, [0, 1, 1, 2], [1, 0, 2, 1], axis=1)
        plain, fit = marginviz.fit(X, y, **options), marginviz.fit(padded, y, **options)
        assert fit.status == plain.status
        assert fit.w == pytest.approx(np.insert(plain.w, [0, 1, 1, 2], 0), abs=1e-6)


def test_more_features_than_points():
    X, y = clouds(5, count=12, features=60)
    for loss in ["hinge", "logistic"]:
        for regulariser in ["l1", "l2"]:
            fit = marginviz.fit(X, y, loss, regulariser, lam=0.3)
            assert_as_good_as_cvxpy(X, y, fit.w, fit.b, loss=loss, regulariser=regulariser, lam=0.3)
