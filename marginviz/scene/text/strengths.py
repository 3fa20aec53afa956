"""The experiment over many strengths: the table, and cross-validation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec, reciprocal
from marginviz.learn.scikit import ScikitStrength, scikit_strength
from marginviz.learn.splits import FOLDS, folds_obstacle
from marginviz.learn.strength_path import CrossValidation, FitSummary, trace_path
from marginviz.scene.text.bags import bags_of
from marginviz.scene.text.experiment import Experiment

#: For the soft SVM these are scikit-learn's 0.01 to 1000, by decades and by half decades.
TABLE_C = (0.02, 0.2, 2.0, 20.0, 200.0, 2000.0)
VALIDATION_C = (0.02, 0.064, 0.2, 0.64, 2.0, 6.4, 20.0, 64.0, 200.0, 640.0, 2000.0)


@dataclass(frozen=True)
class TableRow:
    fit: FitSummary
    scikit: ScikitStrength | None


def table_rows(
    experiment: Experiment, strengths: Sequence[float] | None = None
) -> Iterator[TableRow]:
    """A row as each fit ends. Strengths are in the model's form, and by default `TABLE_C`."""
    model = experiment.trained_model
    strengths = _checked(model, strengths, TABLE_C)
    dataset = bags_of(experiment).dataset
    for path in trace_path(model, dataset, strengths, folds=None):
        yield TableRow(path.fits[-1], scikit_strength(path.fits[-1].model, len(dataset.training)))


def validate(
    experiment: Experiment, strengths: Sequence[float] | None = None, folds: int = FOLDS
) -> Iterator[CrossValidation]:
    """The curve after each fit. Each fold learns its own dictionary, and none sees a test text."""
    model, bags = experiment.trained_model, bags_of(experiment)
    strengths = _checked(model, strengths, VALIDATION_C)
    if obstacle := folds_obstacle(bags.dataset.training, folds):
        raise InputError(obstacle)
    for path in trace_path(
        model, bags.dataset, strengths, folds=folds, seed=experiment.seed, fold=bags.fold
    ):
        if path.validation:
            yield path.validation


def _checked(
    model: ModelSpec, strengths: Sequence[float] | None, default_C: Sequence[float]
) -> Sequence[float]:
    if obstacle := model.strength_obstacle:
        raise InputError(obstacle)
    return strengths or [C if model.form == "C" else reciprocal(C) for C in default_C]
