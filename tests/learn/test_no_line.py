"""Many points on which no line, or hardly any, beats naming the larger class."""

import numpy as np
import pytest

import marginviz
from marginviz.learn.solvers.dense import working_set


def labelled(base, trend):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 2))
    return X, np.where(rng.random(len(X)) < base + trend * X[:, 0], 1, -1)


@pytest.mark.parametrize("options", [{}, {"regulariser": "l1"}, {"bias": "penalised"}])
@pytest.mark.parametrize(("base", "trend"), [(0.03, 0), (0.27, 0.05), (0.48, 0.01), (0.45, 0.05)])
def test_the_fit_is_that_of_one_solve_on_all_the_points(base, trend, options, monkeypatch):
    X, y = labelled(base, trend)
    quick = marginviz.fit(X, y, **options)
    monkeypatch.setattr(working_set, "_DIRECT_COLD", len(y))
    direct = marginviz.fit(X, y, **options)
    assert quick.status == "optimal"
    assert quick.objective == pytest.approx(direct.objective, rel=1e-9)
    np.testing.assert_allclose([*quick.w, quick.b], [*direct.w, direct.b], atol=1e-7)


def test_alpha_proves_that_w_is_zero():
    X, y = labelled(0.27, 0.05)
    fit = marginviz.fit(X, y, C=2)
    assert [*fit.w, fit.b] == [0, 0, -1]
    assert fit.objective == pytest.approx(2 * 2 * np.count_nonzero(y > 0))
    assert 0 <= fit.alpha.min() <= fit.alpha.max() <= 1
    np.testing.assert_allclose((fit.alpha * y) @ np.column_stack([X, 1 + 0 * y]), 0, atol=1e-8)
    assert 2 * fit.alpha.sum() == pytest.approx(fit.objective)
