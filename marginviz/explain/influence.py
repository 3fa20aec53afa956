"""Influence in words."""

import numpy as np

from marginviz.explain.units import is_scaled
from marginviz.learn.influence import Influence
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prose import counted, number, points_that
from marginviz.scene.row_influence import LeftOut

INFLUENCE = "How far the training scores move, as a root mean square, when this row is left out."
FLIPS = "How many predictions change when this row is left out, test rows included."


def summarise_influence(found: Influence, noun: str = "row") -> str:
    """Of a complete measurement."""
    idle, count = int(np.count_nonzero(found.values == 0)), len(found.values)
    sentences = [
        f"The leave-one-out error is {found.error_rate:.1%} ({found.errors:,} of {count:,}).",
        f"{counted(idle, noun)} could each go and change nothing." * bool(idle),
        f"{counted(found.uncertified, 'refit')} could not be proved optimal."
        * bool(found.uncertified),
    ]
    return " ".join(filter(None, sentences))


def describe_left_out(left_out: LeftOut, model: ModelSpec) -> str:
    """A note for the plane. It is empty if the line says all that is known."""
    count = len(left_out.rows)
    without = "without this point" if count == 1 else f"without these {count:,} points"
    if left_out.classifier is None:
        return f"{without} there is no line"
    if left_out.influence is None or left_out.flipped is None:
        return ""
    if not left_out.influence:
        return f"{without} nothing changes"
    flips = points_that(len(left_out.flipped), "flips", "flip", "prediction")
    kept = ", scaled as now," * is_scaled(model)
    return f"{without}{kept} f moves by {number(left_out.influence)} and {flips}"
