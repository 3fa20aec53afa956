"""Outside truth: the objective written out afresh, and CVXPY's minimum of it."""

import warnings

import cvxpy as cp
import numpy as np

_NUMPY_LOSS = {
    "perceptron": lambda m: np.maximum(0, -m),
    "hinge": lambda m: np.maximum(0, 1 - m),
    "squared-hinge": lambda m: np.maximum(0, 1 - m) ** 2,
    "logistic": lambda m: np.logaddexp(0, -m) / np.log(2),
    "exponential": lambda m: np.exp(-m),
    "squared": lambda m: (1 - m) ** 2,
}
_CVXPY_LOSS = {
    "perceptron": lambda m: cp.pos(-m),
    "hinge": lambda m: cp.pos(1 - m),
    "squared-hinge": lambda m: cp.square(cp.pos(1 - m)),
    "logistic": lambda m: cp.logistic(-m) / np.log(2),
    "exponential": lambda m: cp.exp(-m),
    "squared": lambda m: cp.square(1 - m),
}
CONVEX = list(_CVXPY_LOSS)
#: The perceptron loss is least at w = 0, whatever the points.
FITTED = [name for name in CONVEX if name != "perceptron"]


def objective(X, y, w, b, loss="hinge", regulariser="l2", lam=1.0, bias="free", costs=1.0):
    """The λ form."""
    held = np.append(w, b) if bias == "penalised" else np.asarray(w)
    penalty = {"none": 0, "l1": np.abs(held).sum(), "l2": held @ held}[regulariser]
    return (costs * _NUMPY_LOSS[loss](y * (X @ w + b))).sum() + lam * penalty


def cvxpy_line(X, y, loss="hinge", regulariser="l2", lam=1.0, bias="free", hard=False, costs=1.0):
    """CVXPY's w and b, or None where the hard margin is infeasible."""
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    m = cp.multiply(y, X @ w + b)
    held = cp.hstack([w, b]) if bias == "penalised" else w
    penalty = {"none": 0, "l1": cp.norm1(held), "l2": cp.sum_squares(held)}[regulariser]
    if hard:
        problem = cp.Problem(cp.Minimize(penalty), [m >= 1])
    else:
        losses = cp.multiply(costs, _CVXPY_LOSS[loss](m))
        problem = cp.Problem(cp.Minimize(cp.sum(losses) + lam * penalty))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        problem.solve(solver="CLARABEL", tol_gap_abs=1e-10, tol_gap_rel=1e-10, tol_feas=1e-10)
    return None if w.value is None else (w.value, float(b.value))


def clouds(seed, count=40, features=2, gap=1.0, positives=0.5):
    """Two Gaussian clouds off the origin, `gap` sd either side of their middle."""
    rng = np.random.default_rng(seed)
    y = np.where(rng.random(count) < positives, 1.0, -1.0)
    y[:2] = 1, -1
    direction = rng.normal(size=features)
    X = rng.normal(size=(count, features)) + np.outer(
        y, gap * direction / np.linalg.norm(direction)
    )
    return X + rng.normal(size=features) * 2, y
