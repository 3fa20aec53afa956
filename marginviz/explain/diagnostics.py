"""Things about the data that shape a fit, and that a user may not have noticed."""

import numpy as np

from marginviz.explain.units import is_scaled
from marginviz.learn.arrays import EPSILON, Floats, Indices, Labels
from marginviz.learn.kernel_matrix import KernelMatrix
from marginviz.learn.prepared_problem import PreparedProblem
from marginviz.learn.prose import counted, number, quoted, subscript
from marginviz.learn.scaling import constant_features

#: Looking for coinciding points takes a sort, which a set of more values is spared.
_MOST_SORTED = 40_000
_LOPSIDED = 50
_FAR = 1e5
_MOST_NAMED = 5
#: `fixes` has a button for each of these, which is offered while the status says it.
TRY_SCALING, TRY_SMALLER_GAMMA = "try feature scaling", "try a smaller γ"
TRY_FREE_BIAS = "try a free one"


def diagnose(setup: PreparedProblem) -> list[str]:
    if setup.dataset.is_sparse:
        return []
    X, y = setup.dataset.X, setup.dataset.labels
    low, high = X.min(axis=0), X.max(axis=0)
    extent = high - low
    varying = ~constant_features(low, high)
    found = [_about_far_rows(setup)] if setup.dataset.far else []
    if X.size <= _MOST_SORTED and (clashes := _clashes(X, y)):
        both = "Both" if setup.dataset.is_binary else "Different"
        found.append(f"{both} classes share {counted(clashes, 'place')}, where one must be wrong.")
    if setup.dataset.far or not varying.any():
        return found
    if not setup.model.is_linear:
        return found + _about_kernel(setup)
    if not varying.all():
        subject = _features(np.flatnonzero(~varying), setup.dataset.feature_names)
        nearly = " but for rounding" * bool(extent[~varying].any())
        found.append(f"{subject} constant{nearly}, and cannot part the classes.")
    elif X.shape[1] == 2 and len(y) > 2 and _collinear(X, low, high):
        found.append("The points are collinear, so they do not fix the boundary's slant.")
    if not is_scaled(setup.model):
        found += _about_units(setup, np.maximum(high, -low)[varying], extent[varying])
    return found


def _about_far_rows(setup: PreparedProblem) -> str:
    far = setup.dataset.far
    listed = far.rows[:_MOST_NAMED]
    if not setup.dataset.feature_names:  # They are a caller's array, and not a table.
        names = [f"X[{row}]" for row in setup.dataset.rows[listed]]
    else:
        names = [f"{each:,}" for each in setup.dataset.numbers[listed]]
        names[0] = f"{'Row' if len(names) == 1 else 'Rows'} {names[0]}"
    if more := len(far.rows) - len(listed):
        names.append(f"{more:,} more")
    distance = number(float(far.distances.max()), 1)
    if len(names) == 1:
        where = f"{names[0]} lies far from the rest, at {distance} times their spread"
    else:
        subject = f"{', '.join(names[:-1])} and {names[-1]}"
        where = f"{subject} lie far from the rest, at up to {distance} times their spread"
    return f"{where}: check for a typing error, or a code that means “unknown”."


def _about_kernel(setup: PreparedProblem) -> list[str]:
    features = setup.features.values
    remedy = TRY_SMALLER_GAMMA if is_scaled(setup.model) else f"{TRY_SCALING}, or a smaller γ"
    if isinstance(features, KernelMatrix):
        row_sum = features.typical_row_sum
    else:
        sizes = np.einsum("ij,ij->i", features, features)
        if sizes.max() > 1e8:
            return [f"The monomials are huge in these units: {remedy}."]
        if len(sizes) <= 10 or not np.allclose(sizes, 1):
            return []
        row_sum = (features.sum(axis=0) ** 2).sum() / len(sizes)
    # Each point resembles itself by 1. If that is most of the kernel matrix, no two are alike.
    return [f"At this γ the points hardly reach each other: {remedy}."] * bool(row_sum < 1.2)


def _about_units(setup: PreparedProblem, magnitude: Floats, extent: Floats) -> list[str]:
    problem, distance = setup.problem, float((magnitude / extent).max())
    if distance > 1e12:
        return ["The points differ only in their last digits: subtract their common offset."]
    if distance > _FAR:
        if problem.penalised_bias and problem.is_regularised:
            return [f"So far from the origin a penalised bias costs too much: {TRY_FREE_BIAS}."]
        return ["The points are far from the origin, so b is large and needs all its digits."]
    if not problem.is_regularised:
        return []
    # Two or three clicks can lie in a row by chance.
    if (ratio := float(extent.max() / extent.min())) > _LOPSIDED and len(setup.dataset) > 3:
        return [
            f"One feature spans {number(ratio, 2)} times another, so the regulariser treats "
            f"them unequally: {TRY_SCALING}."
        ]
    if extent.max() < 1e-3 and not problem.is_hard:
        return [f"In such small units any useful w is costly: {TRY_SCALING}."]
    return []


def _clashes(X: Floats, y: Labels) -> int:
    # Sorting one feature is far quicker than sorting by all, and leaves few rows in doubt.
    order = X[:, 0].argsort()
    is_tied = np.diff(X[order, 0]) == 0
    rows = order[np.append(is_tied, False) | np.append(False, is_tied)]
    X, y = X[rows], y[rows]
    order = np.lexsort((y, *X.T))
    X, y = X[order], y[order]
    return int(np.count_nonzero((X[1:] == X[:-1]).all(axis=1) & (y[1:] != y[:-1])))


def _collinear(X: Floats, low: Floats, high: Floats) -> bool:
    """Points on a slanted line fill one diagonal of their bounding box."""
    tolerance = 16 * EPSILON * (1 + np.abs(high / (high - low)).max())
    for points in (X[:100], X):  # The first few nearly always settle it.
        across, up = ((points - low) / (high - low)).T
        if min(np.abs(across - up).max(), np.abs(across + up - 1).max()) > tolerance:
            return False
    return True


def _features(indices: Indices, names: tuple[str, ...]) -> str:
    if len(indices) > 1:
        return f"{len(indices):,} features are"
    name = quoted(names[indices[0]]) if names else f"x{subscript(indices[0] + 1)}"
    return f"The feature {name} is"
