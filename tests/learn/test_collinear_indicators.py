"""Indicators add up to the 1 that b weighs, and so leave a direction with no data."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import marginviz


def table(seed):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(300, 3))
    y = np.where(rng.normal(size=300) + numbers[:, 0] > 0, 1.0, -1.0)
    words = [np.eye(k)[rng.integers(k, size=300)] for k in rng.integers(2, 7, size=2)]
    X = np.hstack([(numbers + rng.normal(size=3) * 5) * 10.0 ** rng.integers(-2, 4, 3), *words])
    return X, y, np.hstack([numbers, *(each[:, 1:] for each in words)])


@pytest.mark.parametrize("scale", ["none", "standard", "range"])
def test_without_a_regulariser_they_change_no_optimum(scale):
    for seed in range(12):
        X, y, independent = table(seed)
        design = np.column_stack([independent, np.ones(len(y))])
        least = np.linalg.lstsq(design, y)[1][0]
        assert marginviz.fit(X, y, "squared", "none", scale=scale).objective == pytest.approx(least)
        peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(independent, y)
        fit = marginviz.fit(X, y, "logistic", "none", scale=scale)
        assert fit.status == "optimal"
        assert fit.decision_function(X) == pytest.approx(
            peer.decision_function(independent), abs=1e-5
        )
