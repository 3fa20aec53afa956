"""Seeded, stratified ways to set points aside: a test share, and folds."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask, Matrix
from marginviz.learn.classifier import Classifier
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

FOLDS = 5
#: Separate streams, so that one seed's folds owe nothing to its test set.
_TEST_STREAM, _FOLD_STREAM = 1, 2


class Examples(NamedTuple):
    """Features in the data's units, and labels y = ±1."""

    X: Matrix
    y: Floats

    def take(self, rows: Mask) -> "Examples":
        return Examples(self.X[rows], self.y[rows])

    def mistakes(self, classifier: Classifier) -> int:
        """How many have m ≤ 0."""
        return int(np.count_nonzero(self.y * self.scores(classifier) <= 0))

    def scores(self, classifier: Classifier) -> Floats:
        return classifier.scores(cast(Floats, self.X))


class Split(NamedTuple):
    """`test` may be empty."""

    training: Examples
    test: Examples

    @classmethod
    def of(cls, examples: Examples, held_out: Mask) -> "Split":
        return cls(examples.take(~held_out), examples.take(held_out))


def hold_out(y: Floats, share: float, seed: int) -> Mask:
    """The test points: this share of each class, but never a class's last point.

    With the same seed, a larger share keeps every point of a smaller one.
    """
    if not 0 <= share < 1:
        raise InputError(f"The share held out must be at least 0 and below 1, not {share!r}.")
    held_out = np.zeros(len(y), dtype=bool)
    for rows in _shuffled_classes(y, seed, _TEST_STREAM):
        held_out[rows[: min(int(share * len(rows) + 0.5), len(rows) - 1)]] = True
    return held_out


def stratified_folds(y: Floats, count: int = FOLDS, seed: int = 0) -> list[Mask]:
    """The points that each fold sets aside. Sizes differ by at most one, also within a class."""
    if obstacle := folds_obstacle(y, count):
        raise InputError(obstacle)
    fold = np.empty(len(y), dtype=np.intp)
    fold[np.concatenate(list(_shuffled_classes(y, seed, _FOLD_STREAM)))] = np.arange(len(y)) % count
    return [fold == k for k in range(count)]


def folds_obstacle(
    y: Floats,
    count: int = FOLDS,
    class_names: tuple[str, str] = ("−1", "+1"),
    noun: str = "point",
) -> str | None:
    """Why these training labels cannot fill the folds, if they cannot."""
    if count < 2:
        return f"Cross-validation needs at least 2 folds, not {count}."
    sizes = np.count_nonzero(y < 0), np.count_nonzero(y > 0)
    size, name = min(zip(sizes, class_names, strict=True))
    if size >= count:
        return None
    fewer = f", or use {size} folds" if size >= 2 else ""
    return (
        f"Cross-validation with {count} folds needs {count} training {noun}s of each class, "
        f"but {quoted(name)} has {size}. Add {noun}s{fewer}."
    )


def _shuffled_classes(y: Floats, seed: int, stream: int) -> Iterator[Indices]:
    for place, members in enumerate((y < 0, y > 0)):
        yield np.random.default_rng([seed, stream, place]).permutation(np.flatnonzero(members))
