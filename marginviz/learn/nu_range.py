"""The values of ν that a path or a sweep goes through."""

from dataclasses import replace

import numpy as np

from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.nu import largest_nu, least_nu, rounded_down
from marginviz.learn.prepared_problem import PreparedBinary, PreparedMulticlass, prepare
from marginviz.learn.splits import FOLDS, folds_obstacle, stratified_folds

_PATH_LENGTH = 25
#: A series begins at this share of the largest ν.
_LOWEST = 0.02


def swept_nus(model: ModelSpec, training: Dataset, count: int) -> list[float]:
    """Evenly up to the largest, so that the reduced hulls are seen to shrink and part."""
    largest = largest_nu(model, training) if training.can_be_fitted else 1.0
    return [rounded_down(nu, 3) for nu in np.linspace(_LOWEST * largest, largest, count)]


def path_nus(model: ModelSpec, dataset: Dataset, seed: int) -> tuple[float, ...]:
    """Those that have a fit, on the training rows and in each fold of a cross-validation."""
    training = dataset.training
    masks = [] if folds_obstacle(training, FOLDS) else stratified_folds(training, FOLDS, seed)
    sets = [training, *(training.holding_out(mask).training for mask in masks)]
    largest = rounded_down(min(largest_nu(model, each) for each in sets), 2)
    least = max(_least(model, each) for each in sets)
    lowest = least + _LOWEST * (largest - least) if least < largest else _LOWEST * largest
    nus = (rounded_down(nu, 3) for nu in np.geomspace(lowest, largest, _PATH_LENGTH))
    return tuple(dict.fromkeys(nus))


def _least(model: ModelSpec, training: Dataset) -> float:
    """Words and bumps part almost any classes, and it would take long to prove that."""
    if training.is_sparse or not model.kernel_type.has_own_axes:
        return 0.0
    setup = prepare(replace(model, form="C"), training)
    parts = setup.parts if isinstance(setup, PreparedMulticlass) else [setup]
    return max(least_nu(each.problem) or 0.0 for each in parts if isinstance(each, PreparedBinary))
