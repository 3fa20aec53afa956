"""Rows that lie far from the bulk of the data, such as those with 9999999999 for "unknown"."""

from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices, Mask, spread

#: Results are vouched for up to 1e12 times the spread of the rest, however that is measured.
FARTHEST = 1e13
#: The bulk is measured on the rows at these shares of the way through.
_SAMPLE = spread(256)
#: A row stands out once it is this many times as far from the rest as they are wide.
_CONSPICUOUS = 100
#: Up to this many typical deviations out, a row costs the others no digits that matter.
_UNWIELDY = 1e4
#: A feature that is mostly one value, with fewer than this many others, has a spread that may be
#: small by chance. Its far values must lie that many times further out.
_FEW_OTHERS, _DOUBT = 12, 1e3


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
    distances, columns = _distances(X, _UNWIELDY, *extremes)
    if not len(columns):
        return NO_FAR_ROWS
    ladder = np.sort(np.append(distances[distances > 1], 1.0))
    if ladder[-1] < longest_tail and (ladder[1:] < _CONSPICUOUS * ladder[:-1]).all():
        return NO_FAR_ROWS
    return _beyond(distances, _UNWIELDY)


def outlying_rows(X: Floats, y: Floats) -> FarRows:
    """The far rows that a user should hear of: beside them, the rest would look like one point.

    A long tail has none, and nor have two classes that are merely far from each other.
    """
    if not len(y):
        return NO_FAR_ROWS
    distances, columns = _distances(X, _CONSPICUOUS, X.min(axis=0), X.max(axis=0))
    if not len(columns):
        return NO_FAR_ROWS
    far, X = _beyond(distances, _CONSPICUOUS), X[:, columns]
    # A row that goes back widens the rest, which may then reach out to further rows.
    while far and len((apart := _apart(X, far)).rows) < len(far.rows):
        far = apart
    return apart if far and np.ptp(apart.without(y)) else NO_FAR_ROWS


def _apart(X: Floats, far: FarRows) -> FarRows:
    """Those that stand out from the range of the other rows, measured in that range."""
    rest = far.without(X)
    low, high = rest.min(axis=0), rest.max(axis=0)
    width = np.where(high > low, high - low, np.inf)
    with np.errstate(over="ignore"):
        distances = (np.maximum(X[far.rows] - high, low - X[far.rows]) / width).max(axis=1)
    return FarRows(far.rows[distances > _CONSPICUOUS], distances[distances > _CONSPICUOUS])


def _beyond(distances: Floats, limit: float) -> FarRows:
    rows = np.flatnonzero(distances > limit)
    return FarRows(rows, distances[rows]) if len(rows) < len(distances) else NO_FAR_ROWS


def _distances(X: Floats, limit: float, low: Floats, high: Floats) -> tuple[Floats, Indices]:
    """Each row's, in typical deviations from the median, and the features that pass the limit."""
    sample = X.T.take((_SAMPLE * len(X)).astype(np.intp), axis=1) if len(X) > len(_SAMPLE) else X.T
    ordered = np.sort(sample)
    columns = np.flatnonzero(_has_cluster(ordered, (high - low) * (2 / limit)) & (high > low))
    if not len(columns):
        return np.empty(0), columns
    ordered, low, high = ordered[columns], low[columns], high[columns]
    row_size = _median_of_finite(np.sort(np.abs(sample).max(axis=0))[None])
    centre, deviation = _typical(ordered, np.minimum(row_size, np.maximum(high, -low)))
    others = np.count_nonzero(ordered != ordered[:, [ordered.shape[1] // 2]], axis=1)
    limits = np.where(others < min(_FEW_OTHERS, ordered.shape[1] / 4), _DOUBT * limit, limit)
    passed = np.maximum(high - centre, centre - low) > limits * deviation
    with np.errstate(over="ignore"):
        distances = np.abs(X[:, columns[passed]] - centre[passed]) / deviation[passed]
    return np.asarray(distances.max(axis=1, initial=0.0)), columns[passed]


def _has_cluster(ordered: Floats, width: Floats) -> Mask:
    """Whether half of each feature's distinct values may lie within its width. A quick test."""
    steps = (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1)
    # Rounded down to a power of two, so that few passes serve all the features.
    halves = 1 << np.maximum(np.frexp(steps)[1] - 2, 0)
    found = np.zeros(len(ordered), dtype=bool)
    for half in set(halves.tolist()):
        spans = ordered[:, half:] - ordered[:, :-half]
        found |= (halves == half) & ((spans > 0) & (spans <= width[:, None])).any(axis=1)
    return found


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
