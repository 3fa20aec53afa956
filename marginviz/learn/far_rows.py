"""Rows that lie far from the bulk of the data, such as those with 9999999999 for "unknown"."""

from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices, spread

#: Results are vouched for up to 1e12 times the spread of the rest, however that is measured.
FARTHEST = 1e13
#: The bulk is measured on this many rows.
_SAMPLE = 256
#: A row stands out once it is this many times as far from the rest as they are wide.
_CONSPICUOUS = 100


class FarRows(NamedTuple):
    """`distances` are in multiples of the bulk's spread, along the feature where that is most."""

    rows: Indices
    distances: Floats

    def __bool__(self) -> bool:
        return bool(len(self.rows))

    @property
    def out_of_reach(self) -> bool:
        return bool(self.distances.max(initial=0.0) > FARTHEST)

    def without(self, X: Floats) -> Floats:
        return np.delete(X, self.rows, axis=0) if self else X


NO_FAR_ROWS = FarRows(np.empty(0, dtype=np.intp), np.empty(0))


def far_rows(X: Floats, limit: float, extremes: tuple[Floats, Floats] | None = None) -> FarRows:
    """The rows that are over `limit` typical deviations from a feature's median.

    `extremes` are the features' least and greatest values, if those are at hand.
    """
    low, high = extremes or (X.min(axis=0), X.max(axis=0))
    sample = X[(spread(_SAMPLE) * len(X)).astype(np.intp)] if len(X) > _SAMPLE else X
    centre, deviation = _typical(sample, np.maximum(high, -low))
    columns = np.flatnonzero(np.maximum(high - centre, centre - low) > limit * deviation)
    if not len(columns):
        return NO_FAR_ROWS
    with np.errstate(over="ignore"):
        distances = (np.abs(X[:, columns] - centre[columns]) / deviation[columns]).max(axis=1)
    rows = np.flatnonzero(distances > limit)
    return FarRows(rows, distances[rows]) if len(rows) < len(X) else NO_FAR_ROWS


def outlying_rows(X: Floats, y: Floats) -> FarRows:
    """The far rows that a user should hear of: beside them, the rest would look like one point.

    A long tail has none, and nor have two classes that are merely far from each other.
    """
    far = far_rows(X, _CONSPICUOUS) if len(y) else NO_FAR_ROWS
    if not far:
        return far
    rest = far.without(X)
    low, high = rest.min(axis=0), rest.max(axis=0)
    width = np.where(high > low, high - low, np.inf)
    with np.errstate(over="ignore"):
        distances = (np.maximum(X[far.rows] - high, low - X[far.rows]) / width).max(axis=1)
    apart = distances > _CONSPICUOUS
    found = FarRows(far.rows[apart], distances[apart])
    return found if np.ptp(found.without(y)) else NO_FAR_ROWS


def _typical(sample: Floats, magnitude: Floats) -> tuple[Floats, Floats]:
    """Each column's median, and the median deviation from it of the values that differ.

    That is taken of all values and of the distinct ones, and the smaller counts. So the far values
    can be most of a column, if they are one code, or most of its distinct values, if they are few.
    """
    ordered = np.sort(sample.T)
    distinct = ordered.copy()
    distinct[:, 1:][ordered[:, 1:] == ordered[:, :-1]] = np.inf
    values = np.concatenate([ordered, np.sort(distinct)])
    centres = _median_of_finite(values)
    # What differs from zero only by rounding, as cos 90° does, has no spread to measure by.
    row_size = _median_of_finite(np.sort(np.abs(sample).max(axis=1))[None])
    noise = 16 * EPSILON * np.maximum(np.tile(np.minimum(row_size, magnitude), 2), np.abs(centres))
    differences = np.abs(values - centres[:, None])
    differences[differences <= noise[:, None]] = np.inf
    deviations = _median_of_finite(np.sort(differences)).reshape(2, -1)
    smaller, each = deviations.argmin(axis=0), np.arange(len(ordered))
    return centres.reshape(2, -1)[smaller, each], deviations[smaller, each]


def _median_of_finite(ordered: Floats) -> Floats:
    """Of each sorted row. Between two middle values it is the one nearer to zero."""
    count, each = np.count_nonzero(ordered < np.inf, axis=1), np.arange(len(ordered))
    lower, upper = ordered[each, (count - 1) // 2], ordered[each, count // 2]
    return np.asarray(np.where(np.abs(lower) <= np.abs(upper), lower, upper))
