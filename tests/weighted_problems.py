"""Weighted problems of several classes, fitted warm after an edit, and a verdict from CVXPY."""

import cvxpy as cp
import numpy as np

from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.schemes import BINARY
from marginviz.learn.training import optimise
from tests.oracles import FITTED, cvxpy_line, objective
from tests.problems import FLAWS, TOLERANCE, exact_margins


def refit(seed):
    """The fit after one point has moved, its data and weights, and the options of `objective`."""
    rng = np.random.default_rng([seed, 2])

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    classes, features = pick(2, 3, 3, 4), pick(1, 2, 2, 4, 12)
    count = 2000 if rng.random() < 0.02 else pick(8, 15, 40, 120)
    labels = np.append(np.arange(classes), rng.integers(classes, size=count - classes))
    X = rng.normal(size=(count, features)) + pick(0, 1, 3) * rng.normal(size=(4, features))[labels]
    X = pick(*FLAWS.values())(X, np.where(labels == 0, 1.0, -1.0), rng)
    weights = pick(1.0 * rng.integers(1, 5, count), 10 ** rng.uniform(-2, 2, count))
    options = {"loss": pick("hinge", "hinge", *FITTED), "regulariser": pick("l1", "l2", "l2")}
    options |= {"bias": pick("free", "free", "penalised"), "lam": 10 ** rng.uniform(-4, 3)}
    model = ModelSpec(multiclass=pick("one-vs-rest", "one-vs-one")).with_options(None, **options)
    result, names = None, tuple("abcd"[:classes])
    for _ in range(2):
        X = X.copy()
        X[rng.integers(count)] += pick(0.01, 0.5) * X.std(axis=0) * rng.normal(size=features)
        dataset = Dataset(X, labels.astype(np.uint8), names, weights=weights)
        result = optimise(model, dataset, result)
    return result, dataset, options


def weighted_verdict(seed):
    """Our status, and what CVXPY makes of the worst of the binary problems."""
    result, dataset, options = refit(seed)
    splits = [BINARY] if dataset.is_binary else result.setup.scheme.splits
    said = {_judge(result.part(split), dataset, split, options) for split in splits}
    return result.status.value, next(
        k for k in ("REFUTES", "is better", "fails", "agrees") if k in said
    )


def _judge(part, dataset, split, options):
    signs = split.signs(dataset.labels)
    X, y, costs = (each[signs != 0] for each in (dataset.X, 1.0 * signs, dataset.weights))
    try:
        line = cvxpy_line(X, y, costs=costs, **options)
    except cp.SolverError:
        line = None
    if line is None:
        return "fails"

    def value(w, b, rounding=0.0):
        m = exact_margins(X, y, w, b)
        m[np.abs(m - 1) <= rounding] = 1
        loss = objective(m[:, None], 1, np.ones(1), 0, options["loss"], "none", costs=costs)
        return loss + objective(X[:0], y[:0], w, b, **options)

    # Far from the origin, w and b as floats cannot put a point exactly on its margin line.
    rounding = 8 * np.finfo(float).eps * (np.abs(X).max(axis=0) @ np.abs(part.w) + abs(part.b))
    with np.errstate(over="ignore"):
        ours, theirs = value(part.w, part.b, min(rounding + 1e-11, 1e-6)), value(*line)
    if ours <= theirs * (1 + TOLERANCE) + 1e-12:
        return "agrees"
    return "REFUTES" if part.status.value == "optimal" else "is better"
