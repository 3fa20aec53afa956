"""Checking the arrays that a caller hands in."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginviz.learn.arrays import LARGEST_VALUE, Floats, Labels
from marginviz.learn.dataset import MOST_CLASSES, Dataset, label_order
from marginviz.learn.errors import InputError


def as_dataset(X: ArrayLike, y: ArrayLike) -> tuple[Dataset, NDArray[Any]]:
    """Also the classes as the caller has them, in order."""
    features = as_features(X)
    labels, classes = _as_labels(y, len(features))
    return Dataset(features, labels, tuple(map(str, classes))), classes


def as_features(X: ArrayLike) -> Floats:
    """A private n × d copy. A flat list is one feature."""
    try:
        given = np.asarray(X)
        if given.dtype.kind in "cMm":
            raise TypeError(f"its type is {given.dtype}")
        features = np.array(given, dtype=float, order="F")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"X must be a table of real numbers, a row per point ({error}).") from None
    if features.ndim == 1:
        features = features[:, None]
    if features.ndim != 2 or not features.shape[1]:
        raise InputError(f"X must have n rows and at least one column, not shape {given.shape}.")
    if features.size and not max(features.max(), -features.min()) <= LARGEST_VALUE:
        row, column = np.argwhere(~(np.abs(features) <= LARGEST_VALUE))[0]
        raise InputError(
            f"X[{row}, {column}] is {features[row, column]}. Every value must be finite (not NaN "
            f"or infinite) and at most {LARGEST_VALUE:g} in size: mend or drop that row."
        )
    return features


def _as_labels(y: ArrayLike, count: int) -> tuple[Labels, NDArray[Any]]:
    try:
        labels = np.asarray(y)
    except ValueError as error:
        raise InputError(f"y must be a flat list of labels ({error}).") from None
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.shape != (count,):
        raise InputError(
            f"y must have one label for each of X's {count} rows, but its shape is {labels.shape}."
        )
    if not count:
        raise InputError("There are no points. A fit needs two classes, with a point of each.")
    if labels.dtype.kind in "fO" and len(missing := _missing(labels)):
        raise InputError(f"y[{missing[0]}] is missing (NaN or None). Label that row, or drop it.")
    like_first = labels == labels[0]
    other = int(like_first.argmin())
    if like_first[other]:
        raise InputError(f"y holds only one class, {str(labels[0])!r}. A fit needs two classes.")
    if not (like_first | (labels == labels[other])).all():
        return _many_labels(labels)
    if label_order(labels[0]) < label_order(labels[other]):
        return (~like_first).view(np.uint8), labels[[0, other]]
    return like_first.view(np.uint8), labels[[other, 0]]


def _many_labels(labels: NDArray[Any]) -> tuple[Labels, NDArray[Any]]:
    values = labels.tolist()
    places = dict(zip(values, range(len(values)), strict=True))
    if len(places) > MOST_CLASSES:
        raise InputError(
            f"y holds {len(places):,} classes, and a fit takes at most {MOST_CLASSES}. "
            "If y is a measurement, cut it into classes first."
        )
    indices = {label: k for k, label in enumerate(sorted(places, key=label_order))}
    classes = labels[[places[label] for label in indices]]
    return np.array([indices[label] for label in values], dtype=np.uint8), classes


def _missing(labels: NDArray[Any]) -> list[int]:
    if labels.dtype.kind == "f":
        return list(np.flatnonzero(np.isnan(labels)))
    # NaN is not equal to itself, and pandas' NA does not even answer with a truth value.
    equal = (None if label is None else label == label for label in labels)
    return [k for k, same in enumerate(equal) if same is not True and same is not np.True_]
