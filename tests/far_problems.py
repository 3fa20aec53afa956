"""Problems with a few far points, and judges of our answers that work in exact arithmetic.

Outside solvers fail on these. So the judges are other lines: whichever way a
line was come by, it refutes an "optimal" if its objective is lower.
"""

import itertools
import math

import cvxpy as cp
import numpy as np

import marginviz
from tests.oracles import FITTED, clouds, cvxpy_line
from tests.problems import TOLERANCE, exact_margins, exact_objective, hard_objective


def _any_way(rows, distance, rng):
    return rng.normal(size=rows.shape) * distance


def _one_column(rows, distance, rng):
    """An ID or a typing error."""
    for row in rows:
        row[rng.integers(len(row))] = rng.choice([-1, 1]) * rng.uniform(0.1, 1) * distance
    return rows


def _one_code(rows, distance, rng):
    """The same code for "unknown" in each."""
    rows[:, 0] = round(distance)
    return rows


def _graded(rows, distance, rng):
    return rng.normal(size=rows.shape) * distance ** rng.uniform(0.3, 1, (len(rows), 1))


PLACEMENTS = [_any_way, _one_column, _one_code, _graded]


def far_problem(seed):
    """X, y, the options of `fit`, and the number of far points, which come last."""
    rng = np.random.default_rng([seed, 2])

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    count = 3000 if rng.random() < 0.01 else pick(6, 10, 30, 60)
    X, y = clouds(seed, count, pick(1, 2, 2, 2, 5), pick(0.5, 1, 4))
    X = pick(X, X, np.round(X, 1), X + 100)
    far = pick(1, 1, 2, 3)
    distance = 10.0 ** pick(12, 12, 10, rng.uniform(4, 12))
    X = np.vstack([X, pick(*PLACEMENTS)(X[:far] + 0.25, distance, rng)])
    y = np.append(y, rng.choice([-1.0, 1.0], far))
    options = {"regulariser": pick("none", "l1", "l2", "l2"), "bias": pick("free", "penalised")}
    if rng.random() < 0.12:
        return X, y, options | {"regulariser": pick("l1", "l2"), "C": math.inf}, far
    return X, y, options | {"loss": pick("hinge", *FITTED), "lam": 10 ** rng.uniform(-6, 3)}, far


def rival_lines(X, y, options, far):
    """Our own fits without some far points, and with them nearer. Also CVXPY's, rescaled."""
    bulk = len(y) - far
    for size in range(far):
        for kept in itertools.combinations(range(bulk, len(y)), size):
            rows = [*range(bulk), *kept]
            fit = marginviz.fit(X[rows], y[rows], **options)
            yield fit.w, fit.b
    for distance in (1e4, 1e7):
        nearer = X.copy()
        nearer[bulk:] *= np.minimum(1, distance / np.abs(X[bulk:]).max(axis=1, keepdims=True))
        fit = marginviz.fit(nearer, y, **options)
        yield fit.w, fit.b
    for loss in {"hinge", "logistic"} - {options.get("loss")}:
        fit = marginviz.fit(X, y, loss, options["regulariser"], 1e3, bias=options["bias"])
        yield fit.w, fit.b
    yield from _outside_lines(X, y, options)


def _outside_lines(X, y, options):
    hard = "C" in options
    options = {name: value for name, value in options.items() if name != "C"}
    sizes = np.abs(X).max(axis=0)
    units = np.where(sizes > 1e4, sizes, 1.0)
    try:
        if line := cvxpy_line(X / units, y, hard=hard, **options):
            yield line[0] / units, line[1]
    except cp.SolverError:
        pass


def far_verdict(seed):
    """Our status, and whether it stands or a rival line REFUTES it."""
    X, y, options, far = far_problem(seed)
    fit = marginviz.fit(X, y, **options)
    assert np.isfinite([*fit.w, fit.b]).all()
    rest = {name: value for name, value in options.items() if name != "C"}
    judge = hard_objective if "C" in options else exact_objective
    with np.errstate(over="ignore"):
        ours = judge(X, y, fit.w, fit.b, rest)
        best = min(judge(X, y, w, b, rest) for w, b in rival_lines(X, y, options, far))
        if "C" not in options:
            best = min(best, judge(X, y, 2 * fit.w, 2 * fit.b, rest))
    if fit.status == "not_separable":
        return fit.status, "stands" if best == math.inf else "REFUTES"
    if fit.status == "no_minimum":
        return fit.status, "stands" if exact_margins(X, y, fit.w, fit.b).min() > -1 else "REFUTES"
    beaten = ours > best * (1 + TOLERANCE) + 1e-12 or ours == math.inf
    return fit.status, "REFUTES" if beaten and fit.status == "optimal" else "stands"
