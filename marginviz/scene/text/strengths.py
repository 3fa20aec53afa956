"""The experiment over many strengths: the table, and cross-validation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec, reciprocal
from marginviz.learn.scikit import ScikitStrength, scikit_strength
from marginviz.learn.selection.series import Summary, strength_obstacle, summarise_series
from marginviz.learn.selection.splits import FOLDS, folds_obstacle, stratified_folds
from marginviz.learn.selection.validation import Validation, cross_validate
from marginviz.scene.text.bags import bags_of
from marginviz.scene.text.experiment import Experiment

#: For the soft SVM these are scikit-learn's 0.01 to 1000, by decades and by half decades.
TABLE_C = (0.02, 0.2, 2.0, 20.0, 200.0, 2000.0)
VALIDATION_C = (0.02, 0.064, 0.2, 0.64, 2.0, 6.4, 20.0, 64.0, 200.0, 640.0, 2000.0)


@dataclass(frozen=True)
class TableRow:
    fit: Summary
    scikit: ScikitStrength | None


def table_rows(
    experiment: Experiment, strengths: Sequence[float] | None = None
) -> Iterator[TableRow]:
    """A row as each fit ends. Strengths are in the model's form, and by default `TABLE_C`."""
    model = experiment.trained_model
    strengths = _checked(model, strengths, TABLE_C)
    split = bags_of(experiment).split
    for fit in summarise_series(model, strengths, split):
        yield TableRow(fit, scikit_strength(fit.model, len(split.training.y)))


def validate(
    experiment: Experiment, strengths: Sequence[float] | None = None, folds: int = FOLDS
) -> Iterator[Validation]:
    """The curve after each fit. Each fold learns its own dictionary, and none sees a test text."""
    model, corpus, bags = experiment.trained_model, experiment.corpus, bags_of(experiment)
    strengths = _checked(model, strengths, VALIDATION_C)
    y = corpus.y[bags.training]
    if obstacle := folds_obstacle(y, folds, corpus.class_names, "text"):
        raise InputError(obstacle)
    masks = stratified_folds(y, folds, experiment.seed)
    yield from cross_validate(model, strengths, masks, bags.fold)


def _checked(
    model: ModelSpec, strengths: Sequence[float] | None, default_C: Sequence[float]
) -> Sequence[float]:
    if obstacle := strength_obstacle(model):
        raise InputError(obstacle)
    return strengths or [C if model.form == "C" else reciprocal(C) for C in default_C]
