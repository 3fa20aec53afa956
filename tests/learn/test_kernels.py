import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import marginviz
from marginviz.data.builtin import PLANE_CHOICE, Recipe, build_table
from marginviz.learn.dataset import Dataset
from marginviz.learn.kernels import Gaussian, Polynomial
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prepared_problem import prepare
from marginviz.learn.training import optimise
from tests.oracles import clouds, cvxpy_line, objective

KERNELS = [
    {"kernel": "poly", "degree": 1, "gamma": 2.0},
    {"kernel": "poly", "degree": 2, "gamma": 1.0},
    {"kernel": "poly", "degree": 4, "gamma": 0.3},
    {"kernel": "rbf", "gamma": 0.02},
    {"kernel": "rbf", "gamma": 1.0},
    {"kernel": "rbf", "gamma": 30.0},
]
every_kernel = pytest.mark.parametrize(
    "options", KERNELS, ids=lambda o: "-".join(map(str, o.values()))
)


def generated(name, size=80):
    points = PLANE_CHOICE.dataset(build_table(Recipe(name, size, 0.7)))
    return points.X, points.y


def gram(X, Z, options):
    options = {"coef0": 1, **options}
    return pairwise_kernels(X, Z, options.pop("kernel"), filter_params=True, **options)


def over_the_range_of(X):
    axes = np.linspace(X.min(axis=0), X.max(axis=0), 30).T
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)


@every_kernel
@pytest.mark.parametrize("features", [1, 2, 4])
def test_the_features_multiply_to_the_kernel(options, features):
    X, y = clouds(0, features=features)
    lifted = prepare(ModelSpec(**options), Dataset.of_signs(X, y)).problem.X
    np.testing.assert_allclose(lifted @ lifted.T, gram(X, X, options), rtol=1e-10, atol=1e-9)


@every_kernel
@pytest.mark.parametrize("name", ["moons", "circles", "xor"])
@pytest.mark.parametrize("C", [0.4, 20])
def test_the_hinge_agrees_with_svc(options, name, C):
    X, y = generated(name)
    fit = marginviz.fit(X, y, C=C, **options)
    peer, places = SVC(C=C / 2, coef0=1, tol=1e-10, **options).fit(X, y), over_the_range_of(X)
    assert fit.status == "optimal"
    np.testing.assert_allclose(
        fit.decision_function(places), peer.decision_function(places), atol=1e-3
    )
    expansion = gram(places, X, options) @ (fit.alpha * y) + fit.b
    np.testing.assert_allclose(fit.decision_function(places), expansion, atol=1e-3)
    assert set(np.flatnonzero(fit.alpha > 1e-9)) <= set(fit.support)


@every_kernel
@pytest.mark.parametrize("bias", ["free", "penalised"])
def test_squared_loss_has_its_closed_form(options, bias):
    X, y = generated("moons")
    count, places = len(y), over_the_range_of(X)
    # f = K·a + b, with (K + λ)·a + b = y, and Σa = 0 for a free b or Σa = b for a penalised one.
    system = np.block(
        [
            [gram(X, X, options) + 0.5 * np.eye(count), np.ones((count, 1))],
            [np.ones(count), -float(bias == "penalised")],
        ]
    )
    *a, b = np.linalg.solve(system, np.append(y, 0))
    fit = marginviz.fit(X, y, "squared", lam=0.5, bias=bias, **options)
    np.testing.assert_allclose(
        fit.decision_function(places), gram(places, X, options) @ a + b, atol=1e-4
    )


@pytest.mark.parametrize("loss", ["squared-hinge", "logistic", "exponential"])
@pytest.mark.parametrize("options", [KERNELS[1], KERNELS[4]])
def test_other_losses_reach_cvxpys_optimum(loss, options):
    X, y = generated("circles", 40)
    values, vectors = np.linalg.eigh(gram(X, X, options))
    root = vectors * np.sqrt(values.clip(0))
    least = objective(root, y, *cvxpy_line(root, y, loss, lam=0.3), loss, lam=0.3)
    assert marginviz.fit(X, y, loss, lam=0.3, **options).objective == pytest.approx(least, rel=1e-6)


def test_xor_by_hand():
    X, y = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [0, 0, 1, 1]
    fit = marginviz.fit(X, y, C=np.inf, kernel="poly")
    assert fit.decision_function([[2, 3], [-1, 5]]) == pytest.approx([-6, 5])
    assert [fit.margin, *fit.alpha] == pytest.approx([2**0.5, 1 / 8, 1 / 8, 1 / 8, 1 / 8])
    assert np.count_nonzero(marginviz.fit(X, y, "logistic", "l1", 5, kernel="poly").w) == 1


def test_a_hard_margin_is_impossible_only_where_points_clash():
    X, y = generated("overlapping", 40)
    assert marginviz.fit(X, y, C=np.inf, kernel="rbf", gamma=3).predict(X).tolist() == y.tolist()
    clashing = marginviz.fit([*X, X[0]], [*y, -y[0]], C=np.inf, kernel="rbf", gamma=3)
    assert clashing.status == "not_separable"
    assert "No boundary of this kernel" in clashing.message


def test_scaling_comes_before_the_kernel_and_row_order_does_not_matter():
    X, y = generated("badly-scaled")
    Z, order = StandardScaler().fit_transform(X), np.random.default_rng(0).permutation(len(y))
    ours = marginviz.fit(X[order], y[order], scale="standard", kernel="rbf")
    np.testing.assert_allclose(
        ours.decision_function(X), marginviz.fit(Z, y, kernel="rbf").decision_function(Z), atol=1e-7
    )
    assert "hardly reach each other" in marginviz.fit(X, y, kernel="rbf").message


@every_kernel
def test_a_grid_is_the_score_at_its_nodes(options):
    X, y = generated("moons")
    curve = optimise(ModelSpec(scale="range", **options), Dataset.of_signs(X, y)).classifier
    across, up = np.linspace(-3, 3, 7), np.linspace(-2, 2, 5)
    nodes = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    np.testing.assert_allclose(curve.grid(across, up).ravel(), curve.scores(nodes), atol=1e-8)


@pytest.mark.parametrize("options", [KERNELS[1], KERNELS[4]])
def test_descent_reaches_the_optimum(options):
    X, y = generated("circles", 40)
    fit = marginviz.fit(X, y, "logistic", solver="gd", **options)
    assert fit.status == "optimal"
    assert fit.objective == pytest.approx(marginviz.fit(X, y, "logistic", **options).objective)


def test_two_thousand_points_are_solved_and_more_refused():
    X, y = generated("moons", 20_001)
    assert marginviz.fit(X[1:], y[1:], kernel="rbf", gamma=0.2).status == "optimal"
    with pytest.raises(ValueError, match="at most 20,000 training points, and there are 20,001"):
        marginviz.fit(X, y, kernel="rbf")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kernel": "sigmoid"}, "no kernel"),
        ({"kernel": "poly", "degree": 0}, "degree must be"),
        ({"kernel": "poly", "degree": 2.5}, "degree must be"),
        ({"kernel": "rbf", "gamma": 0}, "gamma must be"),
        ({"kernel": "rbf", "gamma": "scale"}, "gamma must be"),
        ({"kernel": "rbf", "regulariser": "l1"}, "Use ℓ₂"),
        ({"kernel": "poly", "loss": "zero-one"}, "straight line"),
        ({"kernel": "poly", "degree": 10, "gamma": 1e30}, "too large"),
    ],
)
def test_what_has_no_meaning_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        marginviz.fit(*generated("moons"), **options)


def test_bumps_keep_their_digits_in_clusters_far_from_each_other_and_the_origin():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(300, 10)) + 1e9 + 1e7 * rng.integers(3, size=(300, 1))
    exact = np.exp(-0.1 * ((Z[:, None] - Z) ** 2).sum(axis=2))
    np.testing.assert_allclose(Gaussian(Z, 0.1).terms(Z), exact, rtol=0, atol=1e-14)
    features = Gaussian.features(Z, gamma=0.1).values
    np.testing.assert_allclose(features @ features.T, exact, rtol=0, atol=1e-10)


def test_the_monomials_of_many_features_multiply_to_the_kernel():
    Z = np.random.default_rng(0).normal(size=(20, 12))
    features = Polynomial.features(Z, gamma=0.3, degree=3).values
    np.testing.assert_allclose(features @ features.T, (0.3 * Z @ Z.T + 1) ** 3, atol=1e-11)


def test_twins_of_both_classes_defeat_any_rbf():
    for seed in range(8):
        X, y = clouds(seed)
        fit = marginviz.fit([*X, X[0]], [*y, -y[0]], C=np.inf, kernel="rbf", gamma=3)
        assert fit.status == "not_separable"


def test_a_factor_of_many_points_gives_their_kernel_matrix():
    X, _ = generated("moons", 3000)
    features = Gaussian.features(X, gamma=1.0).values[::7]
    expected = gram(X[::7], X[::7], {"kernel": "rbf", "gamma": 1.0})
    np.testing.assert_allclose(features @ features.T, expected, rtol=0, atol=2e-10)


def test_an_rbf_fit_of_thousands_of_points_is_svcs():
    X, y = generated("moons", 5300)
    fit = marginviz.fit(X, y, kernel="rbf", gamma=0.5, C=2)
    peer = SVC(C=1, gamma=0.5, tol=1e-7).fit(X, y)
    assert fit.status == "optimal"
    np.testing.assert_allclose(fit.decision_function(X), peer.decision_function(X), atol=1e-3)


def test_bumps_too_narrow_for_so_many_points_are_refused(monkeypatch):
    monkeypatch.setattr("marginviz.learn.kernels.MOST_BUMPS", 50)
    with pytest.raises(ValueError, match=r"need more than 50 .* hinge loss.*lower γ"):
        marginviz.fit(*generated("moons", 90), kernel="rbf", gamma=29.0, loss="logistic")


@every_kernel
@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_a_fit_from_before_an_edit_saves_time_and_changes_nothing(options, loss):
    X, y = generated("moons")
    model, labels, rng = (
        ModelSpec(loss=loss, **options),
        (y > 0).astype(np.uint8),
        np.random.default_rng(0),
    )
    warm = optimise(model, Dataset(X, labels, ("a", "b")))
    for _ in range(4):
        X = X.copy()
        X[np.abs(warm.m - 1).argmin()] += rng.normal(size=2) / 5
        dataset = Dataset(X, labels, ("a", "b"))
        warm, cold = optimise(model, dataset, warm), optimise(model, dataset)
        assert warm.status == "optimal"
        np.testing.assert_allclose(warm.m, cold.m, atol=1e-6)
