"""Changes to a model in which one setting makes others give way."""

import math
from dataclasses import replace

from marginviz.learn.model_spec import (
    EXACT,
    Form,
    ModelSpec,
    loss_obstacle,
    reciprocal,
    regulariser_obstacle,
)
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.regularisers import L2, NONE
from marginviz.learn.solvers.iterative import ITERATIVE_SOLVERS
from marginviz.learn.solvers.iterative.gradient import GradientDescent


def with_form(model: ModelSpec, form: Form) -> ModelSpec:
    """The same strength, said the other way."""
    if form == model.form:
        return model
    strength = reciprocal(model.strength) if model.strength else 1.0
    # Rounding alone can keep 1/(1/49) from coming back to 49.
    short = float(f"{strength:.12g}")
    strength = short if math.isclose(short, strength, rel_tol=1e-15) else strength
    return replace(model, form=form, strength=strength)


def with_loss(model: ModelSpec, loss: str) -> ModelSpec:
    """A hard margin, or a solver with a loss of its own, gives way."""
    rule = ITERATIVE_SOLVERS.get(model.solver)
    solver = GradientDescent.name if rule and rule.own_loss not in (None, loss) else model.solver
    return replace(model, loss=loss, hard=model.hard and loss == HINGE.name, solver=solver)


def with_regulariser(model: ModelSpec, regulariser: str) -> ModelSpec:
    return replace(model, regulariser=regulariser, hard=model.hard and regulariser != NONE.name)


def with_kernel(model: ModelSpec, kernel: str) -> ModelSpec:
    """A loss or a regulariser that means nothing with this kernel gives way."""
    return replace(
        model,
        kernel=kernel,
        loss=HINGE.name if loss_obstacle(kernel, model.loss) else model.loss,
        regulariser=L2.name
        if regulariser_obstacle(kernel, model.regulariser)
        else model.regulariser,
    )


def with_solver(model: ModelSpec, solver: str) -> ModelSpec:
    """A hard margin gives way. A solver with a loss of its own brings it."""
    model = replace(model, solver=solver, hard=model.hard and solver == EXACT)
    if solver in ITERATIVE_SOLVERS and (loss := ITERATIVE_SOLVERS[solver].own_loss):
        return replace(with_form(model, "lambda"), loss=loss, regulariser=NONE.name)
    return model
