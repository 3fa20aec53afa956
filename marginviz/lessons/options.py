"""A model, changed by a lesson's options."""

from msgspec.structs import asdict

from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.lessons.schema import StoredOptions
from marginviz.scene.model_edits import with_option

#: What a step has where it says nothing. It is part of the format, whatever the app opens with.
PLAIN = ModelSpec("hinge", "l2", "C", 1.0, hard=False, bias="free", scale="none", solver="exact")


def with_options(model: ModelSpec, stored: StoredOptions) -> ModelSpec:
    """As in the window, a hard margin gives way to another loss or solver."""
    given = {key: value for key, value in asdict(stored).items() if value is not None}
    C, lam = given.pop("C", None), given.pop("lam", None)
    if C is not None and lam is not None:
        raise InputError("Give C or lambda, not both: they are one setting, with C = 1/λ.")
    for name in ("loss", "regulariser", "solver"):
        if name in given:
            model = with_option(model, name, given[name])
    if model.solver_type.own_loss and given.get("loss", model.loss) != model.loss:
        raise InputError(f"The {model.solver} solver has a loss of its own. Leave out the loss.")
    model = model.with_options(C, lam, **given)
    # With nothing to weigh against, the λ form's objective is plain Σ loss.
    return model.with_form("lambda") if model.strength_obstacle else model
