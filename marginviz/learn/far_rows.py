"""Rows that lie far from the bulk of the data, such as those with 9999999999 for "unknown"."""

from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices, spread

#: Results are vouched for up to 1e12 times the spread of the rest, however that is measured.
FARTHEST = 1e13
#: The bulk is measured on the rows at these shares of the way through.
_SAMPLE = spread(256)
#: A row stands out once it is this many times as far from the rest as they are wide.
_CONSPICUOUS = 100
#: Up to this many typical deviations out, a row costs the others no digits that matter.
_UNWIELDY = 1e4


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


def unwieldy_rows(X: Floats, extremes: tuple[Floats, Floats], longest_tail: float) -> FarRows:
    """The far rows that would cost the others their digits. `extremes` are the features' own.

    A tail without a gap, such as high powers have, counts only if it reaches past `longest_tail`.
    """
    distances = _distances(X, _UNWIELDY, *extremes)
    if distances is None:
        return NO_FAR_ROWS
    ladder = np.sort(np.append(distances[distances > 1], 1.0))
    if ladder[-1] < longest_tail and (ladder[1:] < _CONSPICUOUS * ladder[:-1]).all():
        return NO_FAR_ROWS
    return _beyond(distances, _UNWIELDY)


def outlying_rows(X: Floats, y: Floats) -> FarRows:
    """The far rows that a user should hear of: beside them, the rest would look like one point.

    A long tail has none, and nor have two classes that are merely far from each other.
    """
    distances = _distances(X, _CONSPICUOUS, X.min(axis=0), X.max(axis=0)) if len(y) else None
    far = NO_FAR_ROWS if distances is None else _beyond(distances, _CONSPICUOUS)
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


def _beyond(distances: Floats, limit: float) -> FarRows:
    rows = np.flatnonzero(distances > limit)
    return FarRows(rows, distances[rows]) if len(rows) < len(distances) else NO_FAR_ROWS


def _distances(X: Floats, limit: float, low: Floats, high: Floats) -> Floats | None:
    """Each row's, in typical deviations from the median, of the features that pass the limit."""
    sample = X.T.take((_SAMPLE * len(X)).astype(np.intp), axis=1) if len(X) > len(_SAMPLE) else X.T
    ordered = np.sort(sample)
    if not _has_cluster(ordered, (high - low) * (2 / limit)):
        return None
    row_size = _median_of_finite(np.sort(np.abs(sample).max(axis=0))[None])
    centre, deviation = _typical(ordered, np.minimum(row_size, np.maximum(high, -low)))
    columns = np.flatnonzero(np.maximum(high - centre, centre - low) > limit * deviation)
    if not len(columns):
        return None
    with np.errstate(over="ignore"):
        distances = np.abs(X[:, columns] - centre[columns]) / deviation[columns]
    return np.asarray(distances.max(axis=1))


def _has_cluster(ordered: Floats, width: Floats) -> bool:
    """Whether half of some feature's distinct values may lie within the width. A quick test."""
    steps = (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1).tolist()
    half = max(min(filter(None, steps), default=0) // 2, 1)
    spans = ordered[:, half:] - ordered[:, :-half]
    return bool(spans[spans <= width[:, None]].any())


def _typical(ordered: Floats, size: Floats) -> tuple[Floats, Floats]:
    """Each sorted feature's median, and the median deviation from it of the values that differ.

    That is taken of all values and of the distinct ones, and the smaller counts. So the far values
    can be most of a column, if they are one code, or most of its distinct values, if they are few.
    """
    distinct = ordered.copy()
    distinct[:, 1:][ordered[:, 1:] == ordered[:, :-1]] = np.inf
    values = np.concatenate([ordered, np.sort(distinct)])
    centres = _median_of_finite(values)
    # What differs from zero only by rounding, as cos 90° does, has no spread to measure by.
    noise = 16 * EPSILON * np.maximum(np.tile(size, 2), np.abs(centres))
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
