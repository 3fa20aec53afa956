"""One model at a series of strengths: each fit's figures, and cross-validation to choose one."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats, Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.cross_validation import ERROR, CrossValidation, Folds, fit_series
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.metrics import Metrics
from marginviz.learn.model_spec import ModelSpec, reciprocal
from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.result import Result
from marginviz.learn.schemes import ClassSplit
from marginviz.learn.solvers.solution import Status
from marginviz.learn.splits import FOLDS, folds_obstacle

#: Four to a decade from 0.001 to 1000, which serves C and λ alike.
STRENGTHS = tuple(float(f"{10 ** (k / 4):.2g}") for k in range(-12, 13))


@dataclass(frozen=True, eq=False)
class FitSummary:
    """What a path or a table shows of one fit.

    None stands for no test rows, or a loss without support vectors.
    Several classes have `parts`, which are not tested, and the narrowest of their margins.
    `margin` is the one that was maximised: that of the features divided by their `units`.
    """

    model: ModelSpec
    status: Status
    classifier: Classifier
    units: Floats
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
        units, margin = result.setup.scaling.unit, result.margin
        if (
            not parts
            and result.model.scale != "none"
            and (line := result.classifier.line) is not None
        ):
            margin = reciprocal(math.hypot(*line[:-1] * units))
        return cls(
            result.model,
            result.status,
            result.classifier,
            units,
            min((part.margin for part in parts.values()), default=margin),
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

    `fold` makes a fold's features, as in `Folds`.
    """
    if refusal := model.strength_obstacle:
        raise InputError(refusal)
    training = dataset.training
    obstacle = None if folds is None else folds_obstacle(training, folds)
    count = 0 if folds is None or obstacle else folds
    path = StrengthPath(tuple(map(float, strengths)), obstacle=obstacle)
    for done, result in enumerate(fit_series(model, strengths, training), 1):
        fits = *path.fits, FitSummary.of(result, dataset.test)
        yield (path := replace(path, fits=fits, progress=done / len(strengths) / (1 + count)))
    if count:
        cut = Folds.of(dataset, count, seed, fold)
        for validation in CrossValidation.blank(model, strengths, cut).filled(cut):
            progress = (1 + count * validation.progress) / (1 + count)
            yield replace(path, validation=validation, progress=progress)
