import cvxpy as cp
import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import NuSVC

import marginviz
from marginviz.learn.inputs import as_dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.nu import Equivalent
from marginviz.learn.nu_range import path_nus
from marginviz.learn.strength_path import trace_path
from marginviz.learn.training import train
from tests.scenes import blobs


def overlapping(seed=0, count=60, features=2, gap=1.2):
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(count) < 0.4 * count, 1, -1)
    return rng.normal(size=(count, features)) + 3 + gap * y[:, None] / np.sqrt(features), y


def result_of(X, y, weights=None, **options):
    return train(ModelSpec().with_options(**options), as_dataset(X, y, weights)[0])


def hull_distance(X, y, nu, weights=None):
    """Between the reduced hulls, by CVXPY."""
    weights = np.ones(len(y)) if weights is None else weights
    share = cp.Variable(len(y), nonneg=True)
    limits = [share <= 2 * weights / (nu * weights.sum()), share @ y == 0, cp.sum(share) == 2]
    return cp.Problem(cp.Minimize(cp.norm(cp.multiply(share, y) @ X)), limits).solve("CLARABEL")


def libsvm(nu, **options):
    return NuSVC(nu=nu, coef0=1, tol=1e-9, max_iter=10**6, **options)


# At 0.625 a whole number of points pull, and a margin line has a range. With 64 points LIBSVM's sums
# are exact: otherwise its rounding can leave an α of 1e-15, and so take an end of that range.
@pytest.mark.parametrize("nu", [0.43, 0.625, 0.77])
@pytest.mark.parametrize(
    "kernel", [{"kernel": "linear"}, {"kernel": "poly", "degree": 2}, {"kernel": "rbf"}]
)
def test_scores_are_nusvcs(nu, kernel):
    X, y = overlapping(count=64)
    X -= 3
    fit = marginviz.fit(X, y, nu=nu, gamma=0.5, **kernel)
    theirs = libsvm(nu, gamma=0.5, **kernel).fit(X, y)
    assert fit.status == "optimal"
    assert fit.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-4)
    assert fit.alpha[theirs.support_] == pytest.approx(abs(theirs.dual_coef_[0]), rel=2e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_weighted_fit_joins_the_reduced_hulls_and_nu_lies_between_its_fractions(seed):
    X, y = overlapping(seed, features=2 + seed)
    weights = np.random.default_rng(seed).uniform(0.3, 3, len(y))
    fit = result_of(X, y, weights, nu=0.55)
    # w = Σαyx, and each class has half of Σα.
    distance = 2 * np.linalg.norm(fit.w) / fit.alpha.sum()
    assert distance == pytest.approx(hull_distance(X, y, 0.55, weights), rel=1e-6)
    assert fit.nu_fractions[0] <= 0.55 <= fit.nu_fractions[1]
    theirs = libsvm(0.55, kernel="linear").fit(X, y, sample_weight=weights)
    assert fit.w == pytest.approx(theirs.coef_[0], abs=1e-4)


@pytest.mark.parametrize("convention", ["lecture", "textbook"])
def test_the_equivalent_c_gives_the_same_fit_and_leads_back_to_nu(convention):
    X, y = overlapping()
    by_nu = result_of(X, y, nu=0.5, convention=convention)
    by_c = result_of(X, y, C=by_nu.C, convention=convention)
    assert by_c.theta == pytest.approx(by_nu.theta)
    assert (by_c.objective, by_c.nu) == pytest.approx((by_nu.objective, 0.5))


def test_nu_is_refused_above_its_bound_and_fitted_at_it():
    X, y = overlapping()
    with pytest.raises(ValueError, match=r"at most 2·min\(n₊, n₋\)/n, which is 0\.8\."):
        marginviz.fit(X, y, nu=0.801)
    fit = result_of(X, y, nu=0.8)
    assert fit.status == "optimal"
    assert fit.alpha[y > 0] == pytest.approx(fit.C / 2)
    assert marginviz.fit(X, y, nu=1, class_weight="balanced").status == "optimal"


def test_there_is_no_fit_until_the_reduced_hulls_part():
    X, y = overlapping()
    fit = result_of(X, y, nu=0.05)
    least = fit.setup.equivalent.least
    assert (fit.status, fit.theta.any()) == ("not_separable", False)
    assert hull_distance(X, y, 0.999 * least) < 1e-7 < 1e-5 < hull_distance(X, y, 1.001 * least)
    assert result_of(X, y, nu=least).status == "not_separable"
    assert result_of(X, y, nu=1.001 * least).status == "optimal"


def test_classes_with_one_centre_never_part():
    fit = marginviz.fit([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1], nu=1)
    assert fit.status == "not_separable"


@pytest.mark.parametrize("nu", [1e-9, 0.01])
def test_a_small_nu_on_separable_classes_is_the_hard_margin(nu):
    X, y = overlapping(gap=5)
    fit = marginviz.fit(X, y, nu=nu)
    assert fit.status == "optimal"
    assert fit.w == pytest.approx(marginviz.fit(X, y, C=np.inf).w)


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_nu_does_not_depend_on_the_units(unit):
    X, y = overlapping()
    fit = marginviz.fit(X * unit, y, nu=0.5)
    assert fit.status == "optimal"
    assert fit.w * unit == pytest.approx(marginviz.fit(X, y, nu=0.5).w)


def test_a_sparse_matrix_gives_the_dense_fit():
    X, y = overlapping(features=8)
    fit = marginviz.fit(csr_array(X), y, nu=0.5)
    assert fit.status == "optimal"
    assert fit.w == pytest.approx(marginviz.fit(X, y, nu=0.5).w, abs=1e-5)


def test_each_pair_of_classes_has_its_own_c():
    X, labels = blobs(1, classes=3)
    fit = result_of(X, labels, nu=0.7, multiclass="one-vs-one")
    theirs = libsvm(0.7, kernel="linear").fit(X, labels)
    assert fit.coefficients[:, :-1] == pytest.approx(-theirs.coef_, abs=1e-4)
    assert fit.objective == pytest.approx(sum(p.penalty + p.C * p.loss_sum for p in fit.parts))
    with pytest.raises(ValueError, match=r"least balanced problem, which is 0\.6666\."):
        marginviz.fit(X, labels, nu=0.7)
    with pytest.raises(ValueError, match="no joint form"):
        marginviz.fit(X, labels, nu=0.5, multiclass="joint")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"nu": 0}, "ν must be"),
        ({"nu": float("nan")}, "ν must be"),
        ({"nu": 0.5, "C": 1}, "in place of C"),
        ({"nu": 0.5, "loss": "logistic"}, "needs the hinge"),
        ({"nu": 0.5, "bias": "penalised", "solver": "gd"}, "free bias and the exact solver"),
    ],
)
def test_what_cannot_go_with_nu_is_named(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        marginviz.fit(*overlapping(), **options)


def test_a_c_that_misses_nu_is_not_called_optimal(monkeypatch):
    monkeypatch.setattr("marginviz.learn.prepared_problem.equivalent_of", lambda *_: Equivalent(1))
    assert marginviz.fit(*overlapping(), nu=0.6).status == "step_limit"


def test_every_nu_of_a_path_has_a_fit_in_every_fold():
    dataset, model = as_dataset(*overlapping(count=43))[0], ModelSpec(form="nu", strength=0.5)
    nus = path_nus(model, dataset, 0)
    *_, path = trace_path(model, dataset, [nus[0], nus[-1]])
    assert {fit.status for fit in path.fits} == {"optimal"}
    assert path.validation.folds.max() < 1
