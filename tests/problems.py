"""Random and degenerate problems, and a verdict on our answer from CVXPY's."""

import math
from fractions import Fraction

import cvxpy as cp
import numpy as np
from scipy.optimize import linprog

import marginviz
from tests.oracles import FITTED, clouds, cvxpy_line, objective

TOLERANCE = 1e-6


def _twins(X, y, rng):
    X[1::2] = X[: len(X) // 2 * 2 : 2]
    return X


def _constant_column(X, y, rng):
    X[:, 0] = rng.integers(-3, 4)
    return X


def _outlier(X, y, rng):
    X[0] *= 10 ** rng.uniform(1, 4)
    return X


def _touching(X, y, rng):
    """Separable, but for one point of each class on the line."""
    X[:, 0] = y * np.abs(X[:, 0])
    X[:2] = 0
    return X


FLAWS = {
    "none": lambda X, y, rng: X,
    "on a grid": lambda X, y, rng: np.round(X),
    "twins": _twins,
    "collinear": lambda X, y, rng: np.outer(np.round(X[:, 0], 1), rng.integers(1, 4, X.shape[1])),
    "all in one place": lambda X, y, rng: 0 * X + X[0],
    "constant column": _constant_column,
    "outlier": _outlier,
    "touching": _touching,
    "offset": lambda X, y, rng: X + 10 ** rng.uniform(2, 6),
    "scales": lambda X, y, rng: X * 10 ** rng.uniform(-6, 6, X.shape[1]),
}


def problem(seed):
    """X, y and the options of `fit`."""
    rng = np.random.default_rng([seed, 1])

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    count = 3000 if rng.random() < 0.01 else pick(2, 3, 4, 6, 10, 30, 100)
    X, y = clouds(seed, count, pick(1, 2, 2, 2, 5), pick(0, 1, 4), pick(0.5, 0.5, 0.05))
    for _ in range(pick(1, 1, 2)):
        X = pick(*FLAWS.values())(X, y, rng)
    options = {"regulariser": pick("none", "l1", "l2", "l2"), "bias": pick("free", "penalised")}
    if rng.random() < 0.12:
        return X, y, options | {"regulariser": pick("l1", "l2"), "C": math.inf}
    loss = pick("hinge", "hinge", *FITTED)
    return X, y, options | {"loss": loss, "lam": 10 ** rng.uniform(-10, 6)}


def verdict(seed, problem=problem):
    """Our status, and whether CVXPY agrees, is worse or better, fails, or REFUTES it.

    CVXPY's line is judged by its objective, so a poor answer of its own refutes nothing.
    """
    X, y, options = problem(seed)
    fit, hard = marginviz.fit(X, y, **options), options.pop("C", None) is not None
    assert np.isfinite([*fit.w, fit.b]).all()
    try:
        line = cvxpy_line(X, y, hard=hard, **options)
    except cp.SolverError:
        return fit.status, "fails"
    if hard:
        return fit.status, _judge_hard(X, y, fit, line, options)
    if line is None:
        return fit.status, "fails"
    if fit.status == "no_minimum":
        return fit.status, "agrees" if _separable_with_ties(X, y) else "REFUTES"
    with np.errstate(over="ignore"):
        ours, theirs = (exact_objective(X, y, *each, options) for each in ((fit.w, fit.b), line))
        # Far from the origin, w and b as floats cannot put a point exactly on its margin line.
        rounding = 8 * np.finfo(float).eps * (np.abs(X).max(axis=0) @ np.abs(fit.w) + abs(fit.b))
        unrounded = exact_objective(X, y, fit.w, fit.b, options, min(rounding + 1e-11, 1e-6))
    judged = _compare(fit.status, ours, theirs)
    if judged == "REFUTES" and _compare(fit.status, unrounded, theirs) != "REFUTES":
        judged = "is better by the rounding of m"
    return fit.status, judged


def exact_margins(X, y, w, b):
    """Without rounding error, which a large offset would magnify."""
    w, b = [Fraction(k) for k in w], Fraction(b)
    scores = (sum(Fraction(x) * k for x, k in zip(row, w, strict=True)) + b for row in X.tolist())
    return y * np.array([float(score) for score in scores])


def exact_objective(X, y, w, b, options, rounding=0.0):
    m = exact_margins(X, y, w, b)
    m[np.abs(m - 1) <= rounding] = 1
    loss = objective(m[:, None], 1, np.ones(1), 0, options["loss"], "none")
    return loss + objective(X[:0], y[:0], w, b, **options)


def _compare(status, ours, theirs):
    if ours > theirs * (1 + TOLERANCE) + 1e-12:
        return "REFUTES" if status == "optimal" else "is better"
    return "agrees" if theirs <= ours * (1 + TOLERANCE) + 1e-12 else "is worse"


def hard_objective(X, y, w, b, options):
    """R, once the line is lengthened until it is feasible."""
    closest = exact_margins(X, y, w, b).min()
    if not closest > 0:
        return math.inf
    return objective(X[:0], y[:0], np.asarray(w) / closest, b / closest, **options)


def _judge_hard(X, y, fit, line, options):
    theirs = hard_objective(X, y, *line, options) if line else math.inf
    if fit.status == "not_separable":
        return "agrees" if theirs == math.inf else "REFUTES"
    ours = hard_objective(X, y, fit.w, fit.b, options)
    if fit.status == "optimal" and ours == math.inf:
        return "REFUTES"
    return _compare(fit.status, ours, theirs)


def _separable_with_ties(X, y):
    """Whether some line has every m ≥ 0 and not all 0, by SciPy's linear programming."""
    centred = X - X[0]
    sizes = np.abs(centred).max(axis=0)
    rows = y[:, None] * np.column_stack([centred / np.where(sizes > 0, sizes, 1), np.ones(len(y))])
    return linprog(-rows.sum(axis=0), -rows, 0 * y, bounds=(-1, 1)).fun < -1e-12
