"""The strength at which scikit-learn solves the same problem."""

import math
from dataclasses import dataclass

from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.conventions import LECTURE

#: scikit-learn's C over the lecture's. Its ℓ2 term has a ½, and its logistic loss is in base e.
_C_FACTORS = {
    ("hinge", "l2"): 1 / 2,
    ("squared-hinge", "l2"): 1 / 2,
    ("squared-hinge", "l1"): 1.0,
    ("logistic", "l2"): 1 / (2 * math.log(2)),
    ("logistic", "l1"): 1 / math.log(2),
}


@dataclass(frozen=True)
class ScikitStrength:
    parameter: str
    value: float


def scikit_strength(model: ModelSpec, count: int) -> ScikitStrength | None:
    """For this many points, or None where scikit-learn has no such model."""
    if model.form == "nu":
        return ScikitStrength("nu", model.strength)
    model = model.with_convention(LECTURE.name)
    if model.hard or not 0 < model.C < math.inf:
        return None
    pair = model.loss, model.regulariser
    if not model.is_linear and pair != ("hinge", "l2"):
        return None
    if pair in _C_FACTORS:
        return ScikitStrength("C", model.C * _C_FACTORS[pair])
    # Ridge sums its squared errors. Lasso takes half their mean.
    alpha_factors = {("squared", "l2"): 1.0, ("squared", "l1"): 1 / (2 * max(count, 1))}
    if pair in alpha_factors:
        return ScikitStrength("alpha", model.lam * alpha_factors[pair])
    return None
