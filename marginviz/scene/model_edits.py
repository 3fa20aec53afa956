"""Changing one option of a model as the window does: those that cannot go with it give way."""

from dataclasses import replace
from typing import Any

from marginviz.learn.model_spec import NU_NEEDS, OPTIONS, STRONGEST, WEAKEST, ModelSpec
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.result import Result
from marginviz.learn.smo_needs import SMO_NEEDS
from marginviz.learn.solvers.iterative.gradient import GradientDescent
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.learn.solvers.solver import EXACT

#: The only choice of each of these options that goes with a hard margin, or else the only not to.
_HARD_NEEDS, _HARD_FORBIDS = {"loss": HINGE.name, "solver": EXACT}, {"regulariser": NONE.name}


def without_nu(model: ModelSpec, fit: Result | None) -> ModelSpec:
    """With the C that the fit's first problem found for its ν, or for want of one, C = 1."""
    if model.form != "nu":
        return model
    found = fit.first_part.C if fit and fit.first_part.has_fit else 1.0
    return model.with_options(C=min(max(float(f"{found:.6g}"), WEAKEST), STRONGEST))


def with_option(model: ModelSpec, name: str, value: Any, fit: Result | None = None) -> ModelSpec:
    """The model's `fit` lets a ν give way to its equivalent C."""
    value = OPTIONS[name].checked(name, value)
    if name == "convention":
        return model.with_convention(value)
    if name in NU_NEEDS and value not in NU_NEEDS[name][0]:
        model = without_nu(model, fit)
    changes = {name: value}
    if _HARD_NEEDS.get(name, value) != value or _HARD_FORBIDS.get(name, "") == value:
        changes["hard"] = False
    if name in ("loss", "regulariser") and model.solver_type.own_loss:
        changes["solver"] = model.solver if value == getattr(model, name) else GradientDescent.name
    if name == "solver" and SOLVERS[value].solves_dual:
        changes |= {other: need.value for other, need in SMO_NEEDS.items()}
        changes |= {"hard": model.hard, "strength": model.strength if model.lam else 1.0}
    elif model.solver_type.solves_dual and name in SMO_NEEDS and value != SMO_NEEDS[name].value:
        changes["solver"] = EXACT
    if name == "kernel":
        plain = ModelSpec(kernel=value)
        for other in ("loss", "regulariser"):
            if plain.obstacle(other, getattr(model, other)):
                changes[other] = getattr(plain, other)
    model = replace(model, **changes)
    if model.scheme_type.is_joint and model.joint_obstacle and name != "multiclass":
        return replace(model, multiclass=OPTIONS["multiclass"].default)
    return model
