"""What a task can ask about. The names are part of the lesson format, and never change meaning.

A quantity is None where it does not apply, such as the margin when there is no line.
"""

import math
from collections.abc import Callable, Collection, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.solvers.solution import Status
from marginviz.learn.solvers.solver import EXACT
from marginviz.scene.fit_state import FitState

Value = float | str | None


class Quantity(NamedTuple):
    """`words` are its possible values, unless it is a number."""

    read: Callable[[Any], Value]
    words: Collection[str] = ()


def _through(
    part: Callable[[Any], object], quantities: Mapping[str, Quantity]
) -> dict[str, Quantity]:
    """These quantities of a part, as quantities of the whole."""

    def of_whole(quantity: Quantity) -> Quantity:
        def read(whole: object) -> Value:
            found = part(whole)
            return None if found is None else quantity.read(found)

        return Quantity(read, quantity.words)

    return {name: of_whole(quantity) for name, quantity in quantities.items()}


def _c(model: ModelSpec) -> float | None:
    if model.hard:
        return math.inf
    return None if model.strength_obstacle or model.form == "nu" else model.C


def _lambda(model: ModelSpec) -> float | None:
    return None if model.hard or model.strength_obstacle or model.form == "nu" else model.lam


def _gap(fit: Result) -> float | None:
    if fit.optimum is None:
        return 0.0 if fit.status is Status.OPTIMAL else None
    if not fit.gap:
        return fit.gap
    return fit.gap / fit.optimum.objective if fit.optimum.objective else math.inf


def _line(state: FitState) -> Result | None:
    return state.fit if isinstance(state.fit, BinaryResult) and state.fit.has_line else None


def _w(fit: Result) -> Floats:
    """A row for each score."""
    return fit.coefficients[:, :-1]


def _weight(fit: Result, feature: int) -> float | None:
    line = fit.classifier.line
    return None if line is None or feature >= len(line) - 1 else float(line[feature])


def _support_vectors(fit: Result) -> int | None:
    if fit.dataset.is_sparse and not fit.problem.loss.has_support_vectors:
        return None
    return int(np.count_nonzero(fit.support))


def _columns(state: FitState) -> int | None:
    return None if state.scene.is_text else len(state.scene.table_source.columns.columns)


def _class_weight(model: ModelSpec) -> str:
    given = model.class_weight or "none"
    return given if isinstance(given, str) else "by_hand"


def _found(evaluation: Evaluation, among: int) -> float | None:
    """Of two classes, the true positives' share of their row (1) or column (0) of the confusion."""
    confusion = evaluation.confusion
    total = confusion.sum(axis=among)[1]
    return float(confusion[1, 1] / total) if len(confusion) == 2 and total else None


def _balanced_accuracy(evaluation: Evaluation) -> float | None:
    sizes = evaluation.confusion.sum(axis=1)
    return float(np.mean(evaluation.confusion.diagonal() / sizes)) if sizes.all() else None


_STATUSES = tuple(map(str, Status))
_OF_MODEL = {
    **{
        name: Quantity(attrgetter(name), option.choices)
        for name, option in OPTIONS.items()
        if name not in ("steps", "seed")
    },
    "class_weight": Quantity(_class_weight, ("none", "balanced", "by_hand")),
    "C": Quantity(_c),
    "lambda": Quantity(_lambda),
    "nu": Quantity(lambda model: model.strength if model.form == "nu" else None),
    "learning_rate": Quantity(lambda model: None if model.solver == EXACT else model.learning_rate),
}
_OF_FIT = {
    "b": Quantity(lambda fit: fit.b if isinstance(fit, BinaryResult) else None),
    "length": Quantity(lambda fit: math.hypot(*_w(fit).ravel())),
    "nonzero_weights": Quantity(lambda fit: int(np.count_nonzero(_w(fit)))),
    "features": Quantity(lambda fit: _w(fit).shape[1]),
    "w1": Quantity(lambda fit: _weight(fit, 0)),
    "w2": Quantity(lambda fit: _weight(fit, 1)),
    "support_vectors": Quantity(_support_vectors),
    "least_m": Quantity(lambda fit: float(fit.m.min())),
    "total_loss": Quantity(lambda fit: fit.loss_sum),
    "objective": Quantity(lambda fit: fit.objective),
    "gap": Quantity(_gap),
}
_RATES = {
    "recall": Quantity(lambda evaluation: _found(evaluation, among=1)),
    "precision": Quantity(lambda evaluation: _found(evaluation, among=0)),
    "balanced_accuracy": Quantity(_balanced_accuracy),
}
_OF_TRAINING = {
    "errors": Quantity(lambda training: training.errors),
    "training_error": Quantity(lambda training: training.error_rate),
    **_RATES,
}
_OF_TEST = {
    **{f"test_{name}": rate for name, rate in _RATES.items()},
    "test_errors": Quantity(lambda test: test.errors),
    "test_error": Quantity(lambda test: test.error_rate),
}
_OF_LINE = {
    "margin": Quantity(lambda fit: fit.margin),
    "closest": Quantity(lambda fit: fit.closest),
}

#: A step about texts cannot ask for these.
PLANE_ONLY = ("w1", "w2", "by_hand", "pins", "columns", "classes")
QUANTITIES: dict[str, Quantity] = {
    **_through(lambda state: state.scene.model, _OF_MODEL),
    **_through(lambda state: state.fit, _OF_FIT),
    **_through(lambda state: state.training, _OF_TRAINING),
    **_through(_line, _OF_LINE),
    "threshold": Quantity(lambda state: state.scene.threshold if state.scene.is_binary else None),
    "status": Quantity(lambda state: state.result and state.result.status, _STATUSES),
    "by_hand": Quantity(lambda state: "yes" if state.scene.hand else "no", ("yes", "no")),
    "step": Quantity(lambda state: state.run and state.run.step),
    "points": Quantity(lambda state: state.scene.source.training_size),
    "columns": Quantity(_columns),
    "classes": Quantity(lambda state: len(state.scene.source.class_names)),
    "pins": Quantity(lambda state: len(state.scene.pins)),
    **_through(lambda state: state.test if state.test and len(state.test.m) else None, _OF_TEST),
}
