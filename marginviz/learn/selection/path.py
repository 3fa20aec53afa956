"""The path over C or λ: every fit's figures, and the cross-validation beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.selection.series import Summary, strength_obstacle, summarise_series
from marginviz.learn.selection.splits import FOLDS, Split, folds_obstacle, stratified_folds
from marginviz.learn.selection.validation import Validation, cross_validate

#: Four to a decade from 0.001 to 1000, which serves C and λ alike.
STRENGTHS = tuple(float(f"{10 ** (k / 4):.2g}") for k in range(-12, 13))


@dataclass(frozen=True, eq=False)
class Path:
    """A path so far. Each curve has an entry per strength, NaN where there is no figure (yet).

    `obstacle` says why there will be no cross-validation, if there will be none.
    """

    strengths: tuple[float, ...]
    fits: tuple[Summary, ...] = ()
    validation: Validation | None = None
    obstacle: str | None = None
    progress: float = 0.0

    @property
    def training_error(self) -> Floats:
        return self._curve([fit.training_error for fit in self.fits])

    @property
    def test_error(self) -> Floats:
        return self._curve([fit.test_error for fit in self.fits])

    @property
    def validation_error(self) -> Floats:
        return self.validation.error if self.validation else self._curve([])

    @property
    def validation_spread(self) -> Floats:
        return self.validation.spread if self.validation else self._curve([])

    @property
    def margin(self) -> Floats:
        """Infinite where w = 0."""
        return self._curve([fit.margin for fit in self.fits])

    @property
    def support_vectors(self) -> Floats:
        return self._curve([fit.support_vectors for fit in self.fits])

    @property
    def theta(self) -> Floats:
        """A row (w, b) per strength."""
        known = np.array([fit.theta for fit in self.fits])
        missing = len(self.strengths) - len(known)
        return np.pad(known, ((0, missing), (0, 0)), constant_values=np.nan)

    @property
    def choice(self) -> float | None:
        """The strength that cross-validation chooses, once it has finished."""
        return self.validation.choice if self.validation else None

    def _curve(self, known: Sequence[float | None]) -> Floats:
        return np.array([*known, *[None] * (len(self.strengths) - len(known))], dtype=float)


def trace_path(
    model: ModelSpec,
    split: Split,
    strengths: Sequence[float] = STRENGTHS,
    *,
    folds: int = FOLDS,
    seed: int = 0,
    class_names: tuple[str, str] = ("−1", "+1"),
) -> Iterator[Path]:
    """The whole path after each fit: first on all training points, then fold by fold.

    The folds are cut from the training points, so the choice never sees the test set.
    """
    if refusal := strength_obstacle(model):
        raise InputError(refusal)
    training = split.training
    obstacle = folds_obstacle(training.y, folds, class_names)
    rounds = 1 if obstacle else 1 + folds
    path = Path(tuple(map(float, strengths)), obstacle=obstacle)
    for done, fit in enumerate(summarise_series(model, strengths, split), 1):
        path = replace(path, fits=(*path.fits, fit), progress=done / len(strengths) / rounds)
        yield path
    if obstacle:
        return
    masks = stratified_folds(training.y, folds, seed)
    for validation in cross_validate(model, strengths, masks, partial(Split.of, training)):
        progress = (1 + folds * validation.progress) / rounds
        yield replace(path, validation=validation, progress=progress)
