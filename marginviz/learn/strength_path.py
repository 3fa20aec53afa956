"""One model at a series of strengths: each fit's figures, and cross-validation to choose one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats, Mask, frozen
from marginviz.learn.cancel import checkpoint
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.metrics import Metrics
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.result import Result
from marginviz.learn.schemes import ClassSplit
from marginviz.learn.solvers.solution import Status
from marginviz.learn.splits import FOLDS, folds_obstacle, stratified_folds
from marginviz.learn.training import train

#: Four to a decade from 0.001 to 1000, which serves C and λ alike.
STRENGTHS = tuple(float(f"{10 ** (k / 4):.2g}") for k in range(-12, 13))
TIE_RULE = "The fewest mistakes over all folds win. A tie goes to the stronger regulariser."
_ROUNDING = 1e-13
ERROR = "error"
#: The fields of `Metrics`, in words.
CRITERIA = {ERROR: "error", "balanced_accuracy": "balanced accuracy", "roc_area": "ROC area"}


@dataclass(frozen=True, eq=False)
class FitSummary:
    """What a path or a table shows of one fit.

    None stands for no test rows, or a loss without support vectors.
    Several classes have `parts`, which are not tested, and the narrowest of their margins.
    """

    model: ModelSpec
    status: Status
    classifier: Classifier
    margin: float
    support_vectors: int | None
    training: Metrics
    test: Metrics | None
    parts: dict[ClassSplit, "FitSummary"]

    @classmethod
    def of(cls, result: Result, test: Dataset | None = None) -> "FitSummary":
        parts = {}
        if isinstance(result, MulticlassResult):
            parts = dict(zip(result.scheme.splits, map(cls.of, result.parts), strict=True))
        has_support = result.problem.loss.has_support_vectors
        return cls(
            result.model,
            result.status,
            result.classifier,
            min((part.margin for part in parts.values()), default=result.margin),
            int(np.count_nonzero(result.support)) if has_support else None,
            Metrics.of(result.classifier, result.dataset, result.evaluation),
            Metrics.of(result.classifier, test) if test else None,
            parts,
        )

    @property
    def training_error(self) -> float:
        return self.training.error

    @property
    def test_error(self) -> float | None:
        return self.test.error if self.test else None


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

    @property
    def progress(self) -> float:
        return float(self._done.mean())

    @property
    def folds(self) -> Floats:
        """The criterion, with a row per fold and a column per strength."""
        return self.metrics[..., Metrics._fields.index(self.criterion)]

    @property
    def mean(self) -> Floats:
        """Over the folds so far, or NaN before the first. The error is that of all their rows."""
        shares = self.sizes if self.criterion == ERROR else np.ones(len(self.sizes))
        judged = shares @ self._done
        return np.asarray(shares @ np.nan_to_num(self.folds) / np.where(judged > 0, judged, np.nan))

    @property
    def spread(self) -> Floats:
        """The sample standard deviation over the folds. NaN before the second."""
        enough = self._done.sum(axis=0) > 1
        spread = np.full(len(self.strengths), np.nan)
        spread[enough] = np.nanstd(self.folds[:, enough], axis=0, ddof=1)
        return spread

    @property
    def best(self) -> int | None:
        """The place of the best mean, once every fit is in. A tie goes to the smaller C."""
        if not self._done.all():
            return None
        # C falls as λ or ν rises.
        order = np.array(self.strengths) * (1 if self.model.form == "C" else -1)
        shortfall = self.mean if self.criterion == ERROR else 1 - self.mean
        tied = np.flatnonzero(shortfall <= shortfall.min() + _ROUNDING)
        return int(tied[order[tied].argmin()])

    @property
    def choice(self) -> float | None:
        """The chosen C or λ, in the model's form."""
        return None if self.best is None else self.strengths[self.best]

    @property
    def _done(self) -> Mask:
        return ~np.isnan(self.folds)


@dataclass(frozen=True, eq=False)
class StrengthPath:
    """The path so far. `obstacle` says why there will be no cross-validation, if there won't."""

    strengths: tuple[float, ...]
    fits: tuple[FitSummary, ...] = ()
    validation: CrossValidation | None = None
    obstacle: str | None = None
    progress: float = 0.0

    def of_split(self, split: ClassSplit | None) -> "StrengthPath":
        """With the fits of one binary problem. Cross-validation stays that of the whole."""
        fits = (fit.parts.get(split, fit) if split else fit for fit in self.fits)
        return replace(self, fits=tuple(fits))

    def judged_by(self, criterion: str) -> "StrengthPath":
        validation = self.validation and replace(self.validation, criterion=criterion)
        return replace(self, validation=validation)

    def curve(self, figure: str, criterion: str = ERROR) -> Floats:
        """A field of `FitSummary`, or its `criterion`, at each strength. NaN for none (yet)."""
        known = [getattr(fit, figure) for fit in self.fits]
        known = [getattr(each, criterion, each) for each in known]
        return np.array([*known, *[None] * (len(self.strengths) - len(known))], dtype=float)

    @property
    def validation_mean(self) -> Floats:
        return self.validation.mean if self.validation else np.full(len(self.strengths), np.nan)

    @property
    def validation_spread(self) -> Floats:
        return self.validation.spread if self.validation else self.validation_mean

    @property
    def weights(self) -> Floats:
        """A row of `Classifier.weights` for each strength."""
        known = np.array([fit.classifier.weights for fit in self.fits])
        missing = len(self.strengths) - len(known)
        return np.pad(known, ((0, missing), (0, 0)), constant_values=np.nan)

    @property
    def choice(self) -> float | None:
        """The C or λ that cross-validation chooses, once it has finished."""
        return self.validation.choice if self.validation else None


def trace_path(
    model: ModelSpec,
    dataset: Dataset,
    strengths: Sequence[float] = STRENGTHS,
    *,
    folds: int | None = FOLDS,
    seed: int = 0,
    fold: Callable[[Mask], Dataset] | None = None,
) -> Iterator[StrengthPath]:
    """The whole path after each fit: first on all training rows, then fold by fold.

    The folds are cut from the training rows, so the choice never sees the test set. Scaling and
    balanced class weights are learnt inside each. `fold` can do the same for a dictionary: given
    the training rows to set aside, it makes the fold's features.
    """
    if refusal := model.strength_obstacle:
        raise InputError(refusal)
    training = dataset.training
    obstacle = None if folds is None else folds_obstacle(training, folds)
    masks = [] if folds is None or obstacle else stratified_folds(training, folds, seed)
    path = StrengthPath(tuple(map(float, strengths)), obstacle=obstacle)
    for done, result in enumerate(_fit_series(model, strengths, training), 1):
        fits = *path.fits, FitSummary.of(result, dataset.test)
        yield (path := replace(path, fits=fits, progress=done / len(strengths) / (1 + len(masks))))
    weights = np.ones(len(training)) if training.weights is None else training.weights
    sizes = frozen(np.array([weights[mask].sum() for mask in masks]))
    metrics = np.full((len(masks), len(strengths), len(CRITERIA)), np.nan)
    for row, mask in enumerate(masks):
        parts = (fold or training.holding_out)(mask)
        for column, result in enumerate(_fit_series(model, strengths, parts)):
            metrics[row, column] = Metrics.of(result.classifier, parts.test)
            validation = CrossValidation(model, path.strengths, sizes, frozen(metrics.copy()))
            progress = (1 + len(masks) * validation.progress) / (1 + len(masks))
            yield replace(path, validation=validation, progress=progress)


def _fit_series(model: ModelSpec, strengths: Iterable[float], data: Dataset) -> Iterator[Result]:
    warm = None
    for strength in strengths:
        checkpoint()
        result = train(model.at_strength(strength), data, warm)
        warm = result.theta if result.has_line else None
        yield result
