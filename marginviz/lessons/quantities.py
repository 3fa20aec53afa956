"""What a task can ask about. The names are part of the lesson format, and never change meaning.

A quantity is None where it does not apply, such as the margin when there is no line.
"""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from marginviz.learn.kernels import KERNELS, LINEAR
from marginviz.learn.model_spec import BIASES, EXACT, SOLVERS, ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.result import Result
from marginviz.learn.scaling import SCALERS
from marginviz.learn.selection.series import strength_obstacle
from marginviz.learn.solvers.solution import Status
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
    return None if strength_obstacle(model) else model.C


def _lambda(model: ModelSpec) -> float | None:
    return None if model.hard or strength_obstacle(model) else model.lam


def _gap(fit: Result) -> float | None:
    if fit.optimum is None:
        return 0.0 if fit.status is Status.OPTIMAL else None
    if not fit.gap:
        return fit.gap
    return fit.gap / fit.optimum.objective if fit.optimum.objective else math.inf


def _line(state: FitState) -> Result | None:
    return state.fit if state.fit and state.fit.has_line else None


def _test_errors(state: FitState) -> int | None:
    counts = state.confusion
    return None if counts is None or not counts.any() else int(counts[0, 1] + counts[1, 0])


def _test_error(state: FitState) -> float | None:
    errors = _test_errors(state)
    return None if errors is None else errors / len(state.scene.source.test_points)


_STATUSES = tuple(map(str, Status))
_OF_MODEL = {
    "loss": Quantity(lambda model: model.loss, LOSSES),
    "regulariser": Quantity(lambda model: model.regulariser, REGULARISERS),
    "bias": Quantity(lambda model: model.bias, BIASES),
    "scale": Quantity(lambda model: model.scale, SCALERS),
    "solver": Quantity(lambda model: model.solver, SOLVERS),
    "kernel": Quantity(lambda model: model.kernel, (LINEAR, *KERNELS)),
    "degree": Quantity(lambda model: model.degree),
    "gamma": Quantity(lambda model: model.gamma),
    "C": Quantity(_c),
    "lambda": Quantity(_lambda),
    "learning_rate": Quantity(lambda model: None if model.solver == EXACT else model.learning_rate),
}
_OF_WEIGHTS = {
    "b": Quantity(lambda fit: fit.b),
    "length": Quantity(lambda fit: math.hypot(*fit.w)),
    "nonzero_weights": Quantity(lambda fit: int(np.count_nonzero(fit.w))),
}
_OF_FIT = {
    **_OF_WEIGHTS,
    "w1": Quantity(lambda fit: None if fit.setup.lift else float(fit.w[0])),
    "w2": Quantity(lambda fit: None if fit.setup.lift else float(fit.w[1])),
    "errors": Quantity(lambda fit: fit.errors),
    "training_error": Quantity(lambda fit: fit.errors / len(fit.m)),
    "support_vectors": Quantity(lambda fit: int(np.count_nonzero(fit.support))),
    "least_m": Quantity(lambda fit: float(fit.m.min())),
    "total_loss": Quantity(lambda fit: fit.loss_sum),
    "objective": Quantity(lambda fit: fit.objective),
    "gap": Quantity(_gap),
}
_OF_LINE = {
    "margin": Quantity(lambda fit: fit.margin),
    "closest": Quantity(lambda fit: fit.closest),
}

ON_THE_PLANE: dict[str, Quantity] = {
    **_through(lambda state: state.scene.model, _OF_MODEL),
    **_through(lambda state: state.fit, _OF_FIT),
    **_through(_line, _OF_LINE),
    "status": Quantity(lambda state: state.result and state.result.status, _STATUSES),
    "by_hand": Quantity(lambda state: "yes" if state.scene.hand else "no", ("yes", "no")),
    "step": Quantity(lambda state: state.run and state.run.step),
    "points": Quantity(lambda state: len(state.scene.points)),
    "pins": Quantity(lambda state: len(state.scene.pins)),
    "test_errors": Quantity(_test_errors),
    "test_error": Quantity(_test_error),
}

ON_TEXTS: dict[str, Quantity] = {
    **_through(lambda fit: fit.experiment.model, _OF_MODEL),
    **_OF_WEIGHTS,
    "status": Quantity(lambda fit: fit.summary.status, _STATUSES),
    "errors": Quantity(lambda fit: int(np.count_nonzero(fit.wrong & ~fit.held_out))),
    "training_error": Quantity(lambda fit: fit.summary.training_error),
    "test_error": Quantity(lambda fit: fit.summary.test_error),
    "support_vectors": Quantity(lambda fit: fit.summary.support_vectors),
    "features": Quantity(lambda fit: len(fit.w)),
}
