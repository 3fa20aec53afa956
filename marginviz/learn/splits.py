"""Seeded, stratified ways to set rows aside: a test share, and folds."""

from collections.abc import Iterator

import numpy as np

from marginviz.learn.arrays import Indices, Labels, Mask
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

FOLDS = 5
#: Separate streams, so that one seed's folds owe nothing to its test set.
_TEST_STREAM, _FOLD_STREAM = 1, 2


def hold_out(labels: Labels, share: float, seed: int) -> Mask:
    """The test rows: this share of each class, but never a class's last row.

    With the same seed, a larger share keeps every row of a smaller one.
    """
    if not 0 <= share < 1:
        raise InputError(f"The share held out must be at least 0 and below 1, not {share!r}.")
    held_out = np.zeros(len(labels), dtype=bool)
    for rows in _shuffled_classes(labels, seed, _TEST_STREAM):
        held_out[rows[: min(int(share * len(rows) + 0.5), len(rows) - 1)]] = True
    return held_out


def stratified_folds(training: Dataset, count: int = FOLDS, seed: int = 0) -> list[Mask]:
    """The rows that each fold sets aside. Sizes differ by at most one, also within a class."""
    if obstacle := folds_obstacle(training, count):
        raise InputError(obstacle)
    order = np.concatenate(list(_shuffled_classes(training.labels, seed, _FOLD_STREAM)))
    fold = np.empty(len(training), dtype=np.intp)
    fold[order] = np.arange(len(training)) % count
    return [fold == k for k in range(count)]


def folds_obstacle(training: Dataset, count: int = FOLDS) -> str | None:
    """Why these rows cannot fill the folds, if they cannot."""
    if count < 2:
        return f"Cross-validation needs at least 2 folds, not {count}."
    size, name = min(zip(training.class_sizes, training.class_names, strict=True))
    if size >= count:
        return None
    fewer = f", or use {size} folds" if size >= 2 else ""
    return (
        f"Cross-validation with {count} folds needs {count} training {training.noun}s of each "
        f"class, but {quoted(name)} has {size}. Add {training.noun}s{fewer}."
    )


def _shuffled_classes(labels: Labels, seed: int, stream: int) -> Iterator[Indices]:
    for label in range(int(labels.max(initial=0)) + 1):
        yield np.random.default_rng([seed, stream, label]).permutation(
            np.flatnonzero(labels == label)
        )
