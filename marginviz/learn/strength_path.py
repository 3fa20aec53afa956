"""One model at a series of strengths: each fit's figures, and cross-validation to choose one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats, Mask, frozen
from marginviz.learn.cancel import checkpoint
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.evaluation import Evaluation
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


@dataclass(frozen=True, eq=False)
class FitSummary:
    """What a path or a table shows of one fit.

    Errors are fractions. None stands for no test rows, or a loss without support vectors.
    Several classes have `parts`, which are not tested, and the narrowest of their margins.
    """

    model: ModelSpec
    status: Status
    classifier: Classifier
    margin: float
    support_vectors: int | None
    training_error: float
    test_error: float | None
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
            result.errors / len(result.m),
            None if test is None else Evaluation.of(result.classifier, test).error_rate,
            parts,
        )


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`mistakes` has a row per fold and a column per strength, with NaN for fits still to come.

    `sizes` counts the rows that each fold sets aside.
    """

    model: ModelSpec
    strengths: tuple[float, ...]
    sizes: Floats
    mistakes: Floats

    @property
    def progress(self) -> float:
        return float(self._done.mean())

    @property
    def error(self) -> Floats:
        """For each strength, mistakes over rows in the folds so far. NaN before the first."""
        judged = self.sizes @ self._done
        return np.asarray(np.nansum(self.mistakes, axis=0) / np.where(judged > 0, judged, np.nan))

    @property
    def spread(self) -> Floats:
        """The sample standard deviation of the folds' errors. NaN before the second fold."""
        errors, enough = self.mistakes / self.sizes[:, None], self._done.sum(axis=0) > 1
        spread = np.full(len(self.strengths), np.nan)
        spread[enough] = np.nanstd(errors[:, enough], axis=0, ddof=1)
        return spread

    @property
    def best(self) -> int | None:
        """The place in `strengths` that `TIE_RULE` picks, once every fit is in."""
        if not self._done.all():
            return None
        C = [self.model.at_strength(strength).C for strength in self.strengths]
        return int(np.lexsort((C, self.mistakes.sum(axis=0)))[0])

    @property
    def choice(self) -> float | None:
        """The chosen C or λ, in the model's form."""
        return None if self.best is None else self.strengths[self.best]

    @property
    def _done(self) -> Mask:
        return ~np.isnan(self.mistakes)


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

    def curve(self, figure: str) -> Floats:
        """A field of `FitSummary` at each strength, or NaN where there is none (yet)."""
        known = [getattr(fit, figure) for fit in self.fits]
        return np.array([*known, *[None] * (len(self.strengths) - len(known))], dtype=float)

    @property
    def validation_error(self) -> Floats:
        return self.validation.error if self.validation else np.full(len(self.strengths), np.nan)

    @property
    def validation_spread(self) -> Floats:
        return self.validation.spread if self.validation else self.validation_error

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

    The folds are cut from the training rows, so the choice never sees the test set. Scaling is
    learnt inside each. `fold` can do the same for a dictionary: given the training rows to set
    aside, it makes the fold's features.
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
    sizes = frozen(np.array([np.count_nonzero(mask) for mask in masks], dtype=float))
    mistakes = np.full((len(masks), len(strengths)), np.nan)
    for row, mask in enumerate(masks):
        parts = (fold or training.holding_out)(mask)
        for column, result in enumerate(_fit_series(model, strengths, parts)):
            mistakes[row, column] = Evaluation.of(result.classifier, parts.test).errors
            validation = CrossValidation(model, path.strengths, sizes, frozen(mistakes.copy()))
            progress = (1 + len(masks) * validation.progress) / (1 + len(masks))
            yield replace(path, validation=validation, progress=progress)


def _fit_series(model: ModelSpec, strengths: Iterable[float], data: Dataset) -> Iterator[Result]:
    warm = None
    for strength in strengths:
        checkpoint()
        result = train(model.at_strength(strength), data, warm)
        warm = result.theta if result.has_line else None
        yield result
