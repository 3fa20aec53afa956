"""Checking the arrays, frames and weights that a caller hands in."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginviz.learn.arrays import LARGEST_VALUE, Floats, Labels
from marginviz.learn.dataset import MOST_CLASSES, Dataset, label_order
from marginviz.learn.errors import InputError
from marginviz.learn.frames import Columns, columns_of, matched
from marginviz.learn.weights import BALANCED, faulty_weight

#: A key by which to sort the labels.
LabelOrder = Callable[[Any], Any]


def as_dataset(
    X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, order: LabelOrder = label_order
) -> tuple[Dataset, NDArray[Any]]:
    """Also the classes as the caller has them, in order. Rows of weight 0 are held out."""
    features = as_features(X)
    labels, classes = _as_labels(y, features.shape[0], order)
    names = tuple(map(str, classes))
    if sample_weight is None:
        return Dataset(features, labels, names), classes
    weights = _as_weights(sample_weight, len(labels))
    dataset = Dataset(features, labels, names, weights, None if weights.all() else weights == 0)
    if not dataset.class_totals.all():
        raise InputError(
            f"Every sample_weight of the class {names[dataset.class_totals.argmin()]!r} is zero. "
            "Give some of its rows a weight, or drop the class."
        )
    return dataset, classes


def as_features(X: Any, columns: Columns = ()) -> Floats:
    """A private n × d copy, sparse if X is. A flat list is one feature.

    Of a frame, it holds these `columns`.
    """
    scipy_sparse = sys.modules.get("scipy.sparse")
    if scipy_sparse and scipy_sparse.issparse(X):
        return _as_sparse(X)
    refuse_masked("X", X)
    chosen = matched(X, columns)
    try:
        given = np.asarray(chosen)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be a table of real numbers, a row per point ({error}).") from None
    given = _as_table(given)
    try:
        features = np.array(given, dtype=float, order="F")
    except (TypeError, ValueError, OverflowError):
        row, column = next(place for place, cell in np.ndenumerate(given) if not _is_real(cell))
    else:
        if not features.size or max(features.max(), -features.min()) <= LARGEST_VALUE:
            return features
        row, column = np.argwhere(~(np.abs(features) <= LARGEST_VALUE))[0]
    cell = given.item(row, column)
    if not (names := columns_of(chosen)):
        raise _bad_cell(f"X[{row}, {column}] is {cell!r:.40}")
    place = column if chosen is X else columns_of(X).index(names[column])
    what = "missing" if _is_missing(cell) and not isinstance(cell, np.ndarray) else f"{cell!r:.40}"
    raise _bad_cell(f"X[{row}, {place}], in the column {names[column]!r}, is {what}")


def named_class_weight(given: Any, classes: NDArray[Any]) -> Any:
    """With each key replaced by the name of the class that it equals."""
    if given is None or isinstance(given, str):
        return given
    if not isinstance(given, Mapping):
        raise InputError(f"class_weight must be None, {BALANCED!r} or a dict, not {given!r}.")
    named = {}
    for key, weight in given.items():
        equal = [label for label in classes if _is_true(label == key)]
        if not equal:
            raise InputError(
                f"class_weight names the class {key!r}, which y does not hold. "
                f"The classes are {classes.tolist()}."
            )
        named[str(equal[0])] = weight
    return named


def as_start(start: Any, rows: int, width: int) -> Floats:
    """From (w, b), shaped as a fit with this many rows of w gives them."""
    shapes = f"w of {width} numbers and one b"
    shapes = shapes if rows == 1 else f"w of {rows} × {width} numbers and b of {rows}"
    try:
        w, b = (np.asarray(each, dtype=float) for each in start)
    except (TypeError, ValueError):
        raise InputError(f"start must be a pair (w, b), with {shapes}.") from None
    if np.atleast_2d(w).shape != (rows, width) or np.atleast_1d(b).shape != (rows,):
        raise InputError(f"start must have {shapes}, but their shapes are {w.shape} and {b.shape}.")
    theta = np.column_stack([np.atleast_2d(w), b.reshape(rows)]).ravel()
    if not (np.abs(theta) <= LARGEST_VALUE).all():
        raise InputError(f"start must hold finite numbers, at most {LARGEST_VALUE:g} in size.")
    return theta


def refuse_masked(name: str, values: Any) -> None:
    """NumPy would drop the mask without a word, and use what lies under it."""
    masked = sys.modules.get("numpy.ma")
    if masked is None:
        return
    is_list = isinstance(values, list | tuple)
    for k, part in enumerate(values if is_list else [values]):
        if isinstance(part, masked.MaskedArray) and masked.is_masked(part):
            place = [k] * is_list + np.argwhere(masked.getmaskarray(part))[0].tolist()
            raise InputError(f"{name}{place} is masked. Fill it in, or drop that row.")


def _as_table(given: Any) -> Any:
    if given.dtype.kind in "cMm":
        raise InputError(f"X must be a table of real numbers, but its type is {given.dtype}.")
    if given.ndim not in (1, 2) or 0 in given.shape[1:]:
        raise InputError(f"X must have n rows and at least one column, not shape {given.shape}.")
    return given.reshape((given.shape[0], 1)) if given.ndim == 1 else given


def _as_sparse(X: Any) -> Floats:
    from scipy.sparse import csr_array

    features = csr_array(_as_table(X).astype(float, copy=True))
    features.sum_duplicates()
    features.eliminate_zeros()
    if not (usable := np.abs(features.data) <= LARGEST_VALUE).all():
        entry = usable.argmin()
        row = np.searchsorted(features.indptr, entry, side="right") - 1
        raise _bad_cell(f"X[{row}, {features.indices[entry]}] is {features.data[entry]}")
    return cast(Floats, features)


def _bad_cell(fault: str) -> InputError:
    return InputError(
        f"{fault}. X must be a table of real numbers, each finite (not missing, NaN or infinite) "
        f"and at most {LARGEST_VALUE:g} in size: mend it, or drop that row or column."
    )


def _as_column(name: str, values: Any, count: int, noun: str) -> NDArray[Any]:
    """One value for each row, none of which is missing."""
    refuse_masked(name, values)
    try:
        column = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be a flat list of {noun}s ({error}).") from None
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.shape != (count,):
        raise InputError(
            f"{name} must have one {noun} for each of X's {count} rows, "
            f"but its shape is {column.shape}."
        )
    # In a list of words, NumPy has turned a NaN into the word "nan".
    is_words = column.dtype.kind == "U" and isinstance(values, list | tuple)
    if is_words or column.dtype.kind == "O":
        missing = np.array([*map(_is_missing, values if is_words else column)])
    else:
        missing = column != column
    if missing.any():
        raise InputError(
            f"{name}[{missing.argmax()}] is missing (NaN, NA or None). "
            f"Give that row a {noun}, or drop it."
        )
    return column


def _as_weights(sample_weight: ArrayLike, count: int) -> Floats:
    column = _as_column("sample_weight", sample_weight, count, "weight")
    if column.dtype.kind not in "biufO" or (
        column.dtype == object and not all(map(_is_real, column))
    ):
        raise InputError(f"sample_weight must hold real numbers, but its type is {column.dtype}.")
    weights = column.astype(float)
    if fault := faulty_weight(weights):
        raise InputError(f"sample_weight[{fault[0]}] {fault[1]}. Give 0 to leave a row out.")
    return weights


def _as_labels(y: ArrayLike, count: int, order: LabelOrder) -> tuple[Labels, NDArray[Any]]:
    labels = _as_column("y", y, count, "label")
    if not count:
        raise InputError("There are no points. A fit needs two classes, with a point of each.")
    like_first = labels == labels[0]
    other = int(like_first.argmin())
    if like_first[other]:
        raise InputError(f"y holds only one class, {str(labels[0])!r}. A fit needs two classes.")
    if not (like_first | (labels == labels[other])).all():
        return _many_labels(labels, order)
    if order(labels[0]) < order(labels[other]):
        return (~like_first).view(np.uint8), labels[[0, other]]
    return like_first.view(np.uint8), labels[[other, 0]]


def _many_labels(labels: NDArray[Any], order: LabelOrder) -> tuple[Labels, NDArray[Any]]:
    values = labels.tolist()
    places = dict(zip(values, range(len(values)), strict=True))
    if len(places) > MOST_CLASSES:
        raise InputError(
            f"y holds {len(places):,} classes, and a fit takes at most {MOST_CLASSES}. "
            "If y is a measurement, cut it into classes first."
        )
    indices = {label: k for k, label in enumerate(sorted(places, key=order))}
    classes = labels[[places[label] for label in indices]]
    return np.array([indices[label] for label in values], dtype=np.uint8), classes


def _is_real(cell: Any) -> bool:
    try:
        float(cell)
    except (TypeError, ValueError, OverflowError):
        return False
    return True


def _is_missing(cell: Any) -> bool:
    """NaN is not equal to itself, and pandas' NA does not even answer with a truth value."""
    return cell is None or not _is_true(cell == cell)


def _is_true(answer: object) -> bool:
    return answer is True or answer is np.True_
