"""How much each row's loss counts: its own weight times its class's."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

BALANCED = "balanced"
#: A weight is 0, or lies between these, so that no cost can overflow or vanish.
LIGHTEST, HEAVIEST = 1e-15, 1e15
#: None, `BALANCED`, or pairs of a class's name and its weight. A class that is not named has 1.
ClassWeight: TypeAlias = str | tuple[tuple[str, float], ...] | None


def checked_class_weight(given: Any) -> ClassWeight:
    """From a mapping too, whose keys are taken as names."""
    if given is None or (isinstance(given, str) and given == BALANCED):
        return None if given is None else BALANCED
    if not isinstance(given, Mapping | tuple):
        raise InputError(
            f"The class weight must be {BALANCED!r} or a weight for each class, not {given!r}."
        )
    for name, weight in (weights := dict(given)).items():
        if isinstance(weight, bool) or not (
            isinstance(weight, Real) and LIGHTEST <= float(weight) <= HEAVIEST
        ):
            raise InputError(
                f"The weight of the class {quoted(str(name))} must be a number from "
                f"{LIGHTEST:g} to {HEAVIEST:g}, not {weight!r}."
            )
    return tuple(sorted((str(name), float(weight)) for name, weight in weights.items()))


def faulty_weight(weights: Floats) -> tuple[int, str] | None:
    """The first row whose weight cannot be used, and what is wrong with it."""
    usable = (weights == 0) | ((weights >= LIGHTEST) & (weights <= HEAVIEST))
    if usable.all():
        return None
    row = int(usable.argmin())
    if math.isnan(weight := weights[row]):
        return row, "is missing"
    if weight < 0:
        return row, f"is negative ({weight:g})"
    return row, f"is {weight:g}, which is not from {LIGHTEST:g} to {HEAVIEST:g}"


def class_weights(class_weight: ClassWeight, dataset: Dataset) -> Floats:
    """One for each class. `BALANCED` gives each class the same total, and keeps the sum."""
    names = dataset.class_names
    if isinstance(class_weight, str):
        totals = dataset.class_totals
        return np.asarray(totals.sum() / (len(names) * np.where(totals > 0, totals, np.nan)))
    given = dict(class_weight or ())
    if unknown := [name for name in given if name not in names]:
        raise InputError(
            f"There is no class {quoted(unknown[0])} to give a weight to. "
            f"The classes are {', '.join(map(quoted, names))}."
        )
    return np.array([given.get(name, 1.0) for name in names])


def costs_of(class_weight: ClassWeight, dataset: Dataset) -> Floats | None:
    """None stands for all 1."""
    if class_weight is None:
        return dataset.weights
    costs = class_weights(class_weight, dataset)[dataset.labels]
    return costs if dataset.weights is None else costs * dataset.weights
