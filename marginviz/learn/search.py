"""Several models cross-validated on the same folds, each at a series of strengths."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.learn.cross_validation import ERROR, CrossValidation, Folds
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import STRONGEST, WEAKEST, ModelSpec
from marginviz.learn.prepared_problem import prepare
from marginviz.learn.scaling import SCALERS

#: About this many rows are enough to tell the data's spread.
_SAMPLE = 10_000


class Cell(NamedTuple):
    """One model of a search, at one of its strengths."""

    row: int
    column: int


@dataclass(frozen=True, eq=False)
class Search:
    """`rows` run from the simplest model up. One that cannot be fitted moves to `refused`."""

    rows: tuple[CrossValidation, ...]
    refused: tuple[tuple[ModelSpec, str], ...] = ()
    criterion: str = ERROR

    def judged_by(self, criterion: str) -> "Search":
        rows = tuple(replace(row, criterion=criterion) for row in self.rows)
        return replace(self, rows=rows, criterion=criterion)

    @property
    def progress(self) -> float:
        done = sum(row.progress for row in self.rows) + len(self.refused)
        return done / (len(self.rows) + len(self.refused))

    @cached_property
    def ranking(self) -> list[Cell]:
        """Each finished model at its own best strength, the best first. The simpler wins a tie."""
        cells = [Cell(k, best) for k, row in enumerate(self.rows) if (best := row.best) is not None]
        return sorted(cells, key=self.shortfall)

    @property
    def best(self) -> Cell | None:
        """Once every fit is in."""
        return self.ranking[0] if self.rows and len(self.ranking) == len(self.rows) else None

    @cached_property
    def within_noise(self) -> set[Cell]:
        """Those within one standard error of the best, once that is known."""
        if self.best is None:
            return set()
        winner = self.rows[self.best.row]
        return {
            Cell(k, int(column))
            for k, row in enumerate(self.rows)
            for column in np.flatnonzero(row.within_noise_of(winner))
        }

    def shortfall(self, cell: Cell) -> float:
        return float(self.rows[cell.row].shortfall[cell.column])

    def model(self, cell: Cell) -> ModelSpec:
        row = self.rows[cell.row]
        return row.model.at_strength(row.strengths[cell.column])


def search(
    models: Sequence[ModelSpec],
    strengths: Callable[[ModelSpec], Sequence[float]],
    dataset: Dataset,
    folds: Folds,
) -> Iterator[Search]:
    """The whole search after each fit."""
    blanks = [CrossValidation.blank(model, strengths(model), folds) for model in models]
    finished: tuple[CrossValidation, ...] = ()
    refused: tuple[tuple[ModelSpec, str], ...] = ()
    yield Search(tuple(blanks))
    while blanks:
        row = blank = blanks.pop(0)
        try:
            # A model that suits the folds is no use if all the training rows are too many for it.
            prepare(blank.model, dataset)
            for row in blank.filled(folds):
                yield Search((*finished, row, *blanks), refused)
            finished += (row,)
        except InputError as refusal:
            refused += ((blank.model, str(refusal)),)
            yield Search((*finished, *blanks), refused)


def suited_gammas(model: ModelSpec, training: Dataset, steps: Sequence[int] = (0,)) -> list[float]:
    """Round values of γ, these many half decades from 1/r².

    r is a typical row's distance, after scaling, from the middle of the rows. A kernel of x·z
    measures from the origin instead. Medians keep a far row from setting the scale.
    """
    X = training.X[:: len(training) // _SAMPLE + 1]
    Z = SCALERS[model.scale].learn(X, None).apply(X)
    is_of_products = "degree" in model.kernel_type.options
    with np.errstate(over="ignore"):
        squares = ((Z if is_of_products else Z - np.median(Z, axis=0)) ** 2).sum(axis=1)
    typical = float(np.median(squares[squares > 0])) if squares.any() else 1.0
    middle = round(-2 * math.log10(min(max(typical, 1e3 * WEAKEST), 1e-3 * STRONGEST)))
    return [float(f"{10 ** ((middle + step) / 2):.2g}") for step in steps]
