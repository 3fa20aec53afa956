"""The report's slow work: cross-validation and influence, or why either was left out.

Its limits are sizes and not times, so that the same scene always gives the same report.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from marginviz.explain.choosing import describe_choice
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.cancel import checkpoint
from marginviz.learn.cross_validation import CrossValidation, Folds
from marginviz.learn.errors import InputError
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.influence import Influence, measure_influence
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.result import Result
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.training import train
from marginviz.scene.fit_state import FitState

#: The most work for each finding, as the number of fits times the numbers that one fit reads.
MOST_FOR_FOLDS, MOST_FOR_CHOICE, MOST_FOR_INFLUENCE = 20_000_000, 20_000_000, 50_000_000
#: A sparse solver passes over its numbers about this many times as often.
_SPARSE_COST = 10

Progress = Callable[[float], object]
_Finding = TypeVar("_Finding")


class FoldResults(NamedTuple):
    """Each row counts once, and is judged at the scene's threshold."""

    confusion: Indices
    error_rates: Floats

    @property
    def standard_error(self) -> float:
        return float(self.error_rates.std(ddof=1) / np.sqrt(len(self.error_rates)))


class Findings(NamedTuple):
    """A string in place of a finding says why there is none."""

    folds: FoldResults | str
    #: Which strength cross-validation favours, in words.
    choice: str
    influence: Influence | str


def find(state: FitState, progress: Progress) -> Findings:
    folds, choice = _or_why_not(lambda: _fold_results(state)), ""
    if isinstance(folds, FoldResults):
        choice = _or_why_not(lambda: _choice(state, lambda share: progress(0.1 + 0.4 * share)))
    influence = _or_why_not(lambda: _influence(state, lambda share: progress(0.5 + 0.5 * share)))
    return Findings(folds, choice, influence)


def _or_why_not(work: Callable[[], _Finding]) -> _Finding | str:
    try:
        return work()
    except InputError as obstacle:
        return str(obstacle)


def _fit(state: FitState) -> Result:
    assert state.fit
    return state.fit


def _model(state: FitState) -> ModelSpec:
    """Where a descent or a hand stopped cannot be repeated on other rows. Its optimum can."""
    model = state.scene.model
    model = replace(model, solver=EXACT) if _fit(state).optimum else model
    return state.scene.source.model_to_train(model)


def _work(state: FitState) -> int:
    """How many numbers one fit reads. The 0-1 loss reads each row once for every other."""
    fit = _fit(state)
    features = fit.setup.features.values
    size = (features.size + len(fit.m)) * (_SPARSE_COST if fit.dataset.is_sparse else 1)
    return int(size * (len(fit.m) if fit.model.loss_function.scale_free else len(fit.coefficients)))


def _folds(state: FitState) -> Folds:
    source = state.scene.source
    return Folds.of(source.dataset, seed=source.seed, make=source.fold)


def _fold_results(state: FitState) -> FoldResults:
    folds, judged = _folds(state), []
    if len(folds.masks) * _work(state) > MOST_FOR_FOLDS:
        raise InputError(
            "Cross-validation is left out, because refitting so much data would take too long. "
            "The Path view runs it, with progress."
        )
    for parts in map(folds.make, folds.masks):
        checkpoint()
        result = train(_model(state), parts)
        if not result.has_fit:
            lack = "hard margin" if result.model.hard else "fit at this ν"
            raise InputError(f"Cross-validation is left out, because a fold has no {lack}.")
        judged.append(Evaluation.of(result.classifier, parts.test, state.scene.threshold))
    confusion = np.sum([each.confusion for each in judged], axis=0)
    return FoldResults(confusion, np.array([each.error_rate for each in judged]))


def _choice(state: FitState, progress: Progress) -> str:
    model, folds, scene = _model(state), _folds(state), state.scene
    if model.strength_obstacle:
        return ""
    strengths = scene.source.strengths(model)
    if len(folds.masks) * len(strengths) * _work(state) > MOST_FOR_CHOICE:
        return (
            f"Other values of {model.symbol} were not tried, because with so much data that would "
            "take too long. The Path view tries them."
        )
    for validation in CrossValidation.blank(model, strengths, folds).filled(folds):
        progress(validation.progress)
    terms = ["counts rows by their weights"] * scene.has_row_weights
    terms += ["uses a threshold of 0"] * bool(scene.threshold)
    return describe_choice(validation) + f" That search {' and '.join(terms)}." * bool(terms)


def _influence(state: FitState, progress: Progress) -> Influence:
    scene = state.scene
    for found in measure_influence(_fit(state), scene.dataset.test, scene.threshold):
        if found.needed * _work(state) > MOST_FOR_INFLUENCE:
            raise InputError(
                f"Influence is left out, because it needs {found.needed:,} refits, which would "
                "take too long. The window’s Points view measures it, with progress."
            )
        progress(found.done / max(found.needed, 1))
    return found
