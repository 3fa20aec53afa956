"""k-fold cross-validation over a series of strengths, and the strength that it chooses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats, Mask, frozen
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.selection.series import at_strength, fit_series
from marginviz.learn.selection.splits import Split

TIE_RULE = "The fewest mistakes over all folds win. A tie goes to the stronger regulariser."


@dataclass(frozen=True, eq=False)
class Validation:
    """Cross-validation so far.

    `mistakes` has a row per fold and a column per strength, with NaN for fits still to come.
    `sizes` counts the points that each fold sets aside.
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
        """For each strength, mistakes over points in the folds so far. NaN before the first."""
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
        C = [at_strength(self.model, strength).C for strength in self.strengths]
        return int(np.lexsort((C, self.mistakes.sum(axis=0)))[0])

    @property
    def choice(self) -> float | None:
        """The chosen C or λ, in the model's form."""
        return None if self.best is None else self.strengths[self.best]

    @property
    def _done(self) -> Mask:
        return ~np.isnan(self.mistakes)


def cross_validate(
    model: ModelSpec,
    strengths: Sequence[float],
    folds: Sequence[Mask],
    split: Callable[[Mask], Split],
) -> Iterator[Validation]:
    """The state after each fit, a fold at a time.

    `split` turns the points that a fold sets aside into its features, so that anything learnt
    from data, such as a dictionary, can be learnt inside the fold. Scaling always is.
    """
    sizes = frozen(np.array([np.count_nonzero(fold) for fold in folds], dtype=float))
    mistakes = np.full((len(folds), len(strengths)), np.nan)
    blank = Validation(model, tuple(map(float, strengths)), sizes, mistakes)
    for row, fold in enumerate(folds):
        training, aside = split(fold)
        for column, result in enumerate(fit_series(model, strengths, training)):
            mistakes[row, column] = aside.mistakes(result.classifier)
            yield replace(blank, mistakes=frozen(mistakes.copy()))
