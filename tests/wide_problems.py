"""Random tables of many features, with the flaws that real ones have."""

import math

import numpy as np

from tests.oracles import FITTED, clouds

SHAPES = [(20, 12), (150, 12), (60, 40), (300, 30), (400, 80), (15, 150), (40, 300), (100, 130)]


def _some(X, rng):
    return rng.choice(X.shape[1], rng.integers(2, X.shape[1] // 2), replace=False)


def _indicators(X, rng):
    """Each run of columns becomes the levels of a word, some of them rare."""
    columns = _some(X, rng)
    for run in np.array_split(columns, len(columns) // 8 + 1):
        X[:, run] = np.eye(len(run))[X[:, run].argmax(axis=1)]
    return X


def _constant(X, rng):
    columns = _some(X, rng)
    X[:, columns] = rng.integers(-2, 3, len(columns))
    return X


def _duplicated(X, rng):
    columns = _some(X, rng)
    X[:, columns] = X[:, rng.integers(X.shape[1], size=len(columns))]
    return X


def _heavy_tails(X, rng):
    columns = _some(X, rng)
    X[:, columns] *= np.exp(rng.uniform(1, 3) * rng.normal(size=(len(X), len(columns))))
    return X


def _coded(X, rng):
    X[rng.integers(len(X), size=3), rng.integers(X.shape[1], size=3)] = 9_999_999
    return X


FLAWS = {
    "none": lambda X, rng: X,
    "indicators": _indicators,
    "constant columns": _constant,
    "duplicated columns": _duplicated,
    "heavy tails": _heavy_tails,
    "mostly zeros": lambda X, rng: X * (rng.random(X.shape) < 0.1),
    "whole numbers": lambda X, rng: np.round(X),
    "correlated": lambda X, rng: X[:, :3] @ rng.normal(size=(3, X.shape[1])) + X / 100,
    "units": lambda X, rng: X * 10 ** rng.uniform(-3, 4, X.shape[1]),
    "offsets": lambda X, rng: X + 10 ** rng.uniform(0, 4, X.shape[1]),
    "codes for unknown": _coded,
}


def flawed(flaw, count, features, seed=0):
    X, y = clouds(seed, count, features)
    return FLAWS[flaw](X, np.random.default_rng([seed, 3])), y


def wide_problem(seed):
    """X, y and the options of `fit`."""
    rng = np.random.default_rng([seed, 2])

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    X, y = clouds(seed, *pick(*SHAPES), pick(0, 1, 3), pick(0.5, 0.5, 0.1))
    for _ in range(pick(1, 2, 3)):
        X = pick(*FLAWS.values())(X, rng)
    options = {"regulariser": pick("none", "l1", "l1", "l2"), "bias": pick("free", "penalised")}
    if rng.random() < 0.12:
        return X, y, options | {"regulariser": pick("l1", "l2"), "C": math.inf}
    return X, y, options | {"loss": pick("hinge", *FITTED), "lam": 10 ** rng.uniform(-4, 2)}
