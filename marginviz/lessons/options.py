"""A model, changed by a lesson's options."""

from dataclasses import replace

from msgspec.structs import asdict

from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec, strength_options
from marginviz.learn.selection.series import strength_obstacle
from marginviz.learn.solvers.iterative import ITERATIVE_SOLVERS
from marginviz.lessons.schema import StoredOptions
from marginviz.scene import tuning

#: What a step has where it says nothing. It is part of the format, whatever the app opens with.
PLAIN = ModelSpec("hinge", "l2", "C", 1.0, hard=False, bias="free", scale="none", solver="exact")


def with_options(model: ModelSpec, stored: StoredOptions) -> ModelSpec:
    """As in the window, a hard margin gives way to another loss or solver."""
    given = {key: value for key, value in asdict(stored).items() if value is not None}
    C, lam = given.pop("C", None), given.pop("lam", None)
    if C is not None and lam is not None:
        raise InputError("Give C or lambda, not both: they are one setting, with C = 1/λ.")
    if stored.loss is not None:
        model = tuning.with_loss(model, stored.loss)
    if stored.regulariser is not None:
        model = tuning.with_regulariser(model, stored.regulariser)
    if stored.solver is not None:
        model = tuning.with_solver(model, stored.solver)
    model = replace(model, **given, **strength_options(C, lam))
    rule = ITERATIVE_SOLVERS.get(model.solver)
    if rule and rule.own_loss not in (None, model.loss):
        raise InputError(f"The {model.solver} solver has a loss of its own. Leave out the loss.")
    # With nothing to weigh against, the λ form's objective is plain Σ loss.
    return tuning.with_form(model, "lambda") if strength_obstacle(model) else model
