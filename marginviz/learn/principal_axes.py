"""The directions in which rows spread most, for dense or sparse features."""

import numpy as np

from marginviz.learn.arrays import Floats, spread
from marginviz.learn.cancel import checkpoint

#: Beyond this many features the covariance matrix is only multiplied by, and never formed.
_MOST_FORMED = 200


def leading_axes(X: Floats, count: int, across: Floats | None = None) -> Floats:
    """Unit rows, at right angles to each other and to the unit vector `across`.

    Where there are too few features for that, the last are 0.
    """
    rows, width = X.shape
    away = np.zeros(width) if across is None else across
    mean = np.asarray(X.sum(axis=0)).ravel() / max(rows, 1)
    if isinstance(X, np.ndarray):
        X, mean = X - mean, np.zeros(width)  # Centring afterwards would lose digits.
        X /= np.abs(X).max(initial=0.0) or 1.0

    def covariance_times(V: Floats) -> Floats:
        """`away` gets the least eigenvalue of all, also among directions with no spread."""
        checkpoint()
        along = np.multiply.outer(away, away @ V)
        product = X.T @ (X @ (V - along) - mean @ (V - along))
        return np.asarray(product - np.multiply.outer(away, away @ product) - along + V / 2)

    if width <= _MOST_FORMED:
        vectors = np.linalg.eigh(covariance_times(np.eye(width)))[1]
    else:
        from scipy.sparse.linalg import LinearOperator, eigsh

        operator = LinearOperator((width, width), covariance_times, dtype=float)
        vectors = eigsh(operator, count, which="LA", v0=spread(width), tol=1e-6)[1]
    found = vectors.T[::-1][: min(count, width - (across is not None))]
    return np.pad(oriented(found), ((0, count - len(found)), (0, 0)))


def oriented(directions: Floats) -> Floats:
    """Each row or its opposite, chosen so that a small change seldom turns it round."""
    leaning = directions @ (1 + spread(directions.shape[1]))
    return np.asarray(directions * np.where(leaning < 0, -1.0, 1.0)[:, None])
