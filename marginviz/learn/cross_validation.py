"""One model judged at a series of strengths, on folds that any number of models can share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats, Mask, frozen
from marginviz.learn.cancel import checkpoint
from marginviz.learn.dataset import Dataset
from marginviz.learn.metrics import Metrics
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.result import Result
from marginviz.learn.splits import FOLDS, stratified_folds
from marginviz.learn.training import train

ERROR = "error"
#: The fields of `Metrics`, in words.
CRITERIA = {ERROR: "error", "balanced_accuracy": "balanced accuracy", "roc_area": "ROC area"}
#: Shortfalls are compared to this many decimals, since beyond them they differ by rounding.
_DECIMALS = 12


class Folds(NamedTuple):
    """The training rows that each fold sets aside, and their weight.

    Scaling and balanced class weights are learnt inside each fold. `make` can do the same for a
    dictionary: given the rows to set aside, it makes the fold's features.
    """

    masks: list[Mask]
    sizes: Floats
    make: Callable[[Mask], Dataset]

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        count: int = FOLDS,
        seed: int = 0,
        make: Callable[[Mask], Dataset] | None = None,
    ) -> "Folds":
        """They are cut from the training rows, so no choice ever sees the test set."""
        training = dataset.training
        masks = stratified_folds(training, count, seed)
        weights = np.ones(len(training)) if training.weights is None else training.weights
        sizes = frozen(np.array([weights[mask].sum() for mask in masks]))
        return cls(masks, sizes, make or training.holding_out)


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`metrics` has a row per fold, a column per strength, and then the fields of `Metrics`.

    It is NaN for fits still to come. `sizes` is the weight of the rows that each fold sets aside.
    """

    model: ModelSpec
    strengths: tuple[float, ...]
    sizes: Floats
    metrics: Floats
    criterion: str = ERROR

    @classmethod
    def blank(cls, model: ModelSpec, strengths: Sequence[float], folds: Folds) -> "CrossValidation":
        metrics = np.full((len(folds.masks), len(strengths), len(CRITERIA)), np.nan)
        return cls(model, tuple(map(float, strengths)), folds.sizes, metrics)

    def filled(self, folds: Folds) -> Iterator["CrossValidation"]:
        """After each fit, fold by fold."""
        metrics = self.metrics.copy()
        for row, mask in enumerate(folds.masks):
            parts = folds.make(mask)
            for column, result in enumerate(fit_series(self.model, self.strengths, parts)):
                metrics[row, column] = Metrics.of(result.classifier, parts.test)
                yield replace(self, metrics=frozen(metrics.copy()))

    @property
    def progress(self) -> float:
        return float(self._done.mean())

    @property
    def folds(self) -> Floats:
        """The criterion, with a row per fold and a column per strength."""
        return self.metrics[..., Metrics._fields.index(self.criterion)]

    @cached_property
    def mean(self) -> Floats:
        """Over the folds so far, or NaN before the first. The error is that of all their rows."""
        shares = self.sizes if self.criterion == ERROR else np.ones(len(self.sizes))
        judged = shares @ self._done
        return np.asarray(shares @ np.nan_to_num(self.folds) / np.where(judged > 0, judged, np.nan))

    @cached_property
    def shortfall(self) -> Floats:
        """How far the mean is from perfect, so that less is better under every criterion."""
        return np.round(self.mean if self.criterion == ERROR else 1 - self.mean, _DECIMALS)

    @property
    def spread(self) -> Floats:
        """The sample standard deviation over the folds. NaN before the second."""
        enough = self._done.sum(axis=0) > 1
        spread = np.full(len(self.strengths), np.nan)
        spread[enough] = np.nanstd(self.folds[:, enough], axis=0, ddof=1)
        return spread

    @cached_property
    def standard_error(self) -> Floats:
        """That of the mean. The folds share training rows, so if anything it is too small."""
        return np.asarray(self.spread / np.sqrt(np.maximum(self._done.sum(axis=0), 1)))

    @cached_property
    def best(self) -> int | None:
        """The place of the best mean, once every fit is in. A tie goes to the smaller C."""
        if not self._done.all():
            return None
        # C falls as λ or ν rises.
        order = np.array(self.strengths) * (1 if self.model.form == "C" else -1)
        return int(np.lexsort((order, self.shortfall))[0])

    @property
    def choice(self) -> float | None:
        """The chosen strength, in the model's form."""
        return None if (best := self.best) is None else self.strengths[best]

    def within_noise_of(self, winner: "CrossValidation") -> Mask:
        """The strengths that are within one standard error of a finished model's best.

        The larger of the two errors counts, as the winner's is 0 if its folds happen to agree.
        """
        noise = np.maximum(self.standard_error, winner.standard_error[winner.best])
        return np.asarray(
            self.shortfall <= winner.shortfall[winner.best] + noise + 10.0**-_DECIMALS
        )

    @property
    def _done(self) -> Mask:
        return ~np.isnan(self.folds)


def fit_series(model: ModelSpec, strengths: Iterable[float], data: Dataset) -> Iterator[Result]:
    """Each fit starts from the one before."""
    warm = None
    for strength in strengths:
        checkpoint()
        result = train(model.at_strength(strength), data, warm)
        warm = result if result.has_line else None
        yield result
