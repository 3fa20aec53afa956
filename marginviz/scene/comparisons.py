"""Other fits to set beside the one on show: pins, other losses, resamples, and one point fewer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from marginviz.learn.cancel import checkpoint
from marginviz.learn.classifier import Classifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import JOINT_LOSSES, ModelSpec
from marginviz.learn.nu import largest_nu
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.training import optimise
from marginviz.scene.fit_state import FitState
from marginviz.scene.model_edits import with_option, without_nu
from marginviz.scene.pin_names import new_label
from marginviz.scene.scene import MOST_PINS, Pin, Scene
from marginviz.scene.source import Source

PIN_EXPLANATION = "Keep this line on the plane, to compare with later ones."
RESAMPLES = 24
#: Past this the 0-1 loss would hold up all the others, so it is left out.
MOST_SWEPT = 500


def pin_obstacle(state: FitState) -> str | None:
    if not (state.fit and state.fit.has_line):
        return "There is no line to pin."
    if len(state.scene.pins) >= MOST_PINS:
        return f"There can be {MOST_PINS} pins. Remove one in the Compare view."
    return None


def with_pin(scene: Scene, state: FitState) -> Scene:
    """Pin the fit, with the first free letter and colour."""
    shown = state.scene
    assert state.fit is not None
    if len(scene.pins) >= MOST_PINS or not shown.source.continues(scene.source):
        return scene  # The fit has not caught up with the last edit.
    label = new_label(scene.pins, state.run.step if state.run else None)
    colour = min({*range(MOST_PINS)} - {pin.colour for pin in scene.pins})
    by_hand = bool(shown.hand or state.run)
    pin = Pin(label, state.fit.classifier, shown.model, shown.source, by_hand, colour)
    return replace(scene, pins=(*scene.pins, pin))


def without_pin(scene: Scene, pin: Pin) -> Scene:
    return replace(scene, pins=tuple(each for each in scene.pins if each is not pin))


def with_changed_pin(scene: Scene, pin: Pin, changed: Pin) -> Scene:
    return replace(scene, pins=tuple(changed if each is pin else each for each in scene.pins))


def back_to(scene: Scene, pin: Pin) -> Scene:
    """The points and the model as they were. The pins and the convention stay."""
    hand, start = pin.line if pin.by_hand else None, pin.line and scene.start
    threshold = scene.threshold if len(pin.source.class_names) == 2 else 0.0
    model = pin.model.with_convention(scene.model.convention)
    restored = replace(scene, source=pin.source, model=model, threshold=threshold)
    return replace(restored, hand=hand, start=start)


def all_losses(source: Source, model: ModelSpec) -> dict[str, Classifier]:
    """The optimum of each loss that has a line here, under the same regulariser and strength."""
    if model.form == "nu":
        model = without_nu(model, optimise(model, source.dataset))
    soft, training, found = replace(model, hard=False), source.dataset.training, {}
    for name, loss in LOSSES.items():
        too_slow = loss.scale_free and (len(training) > MOST_SWEPT or training.X.shape[1] > 2)
        is_joint = model.scheme_type.is_joint and not training.is_binary
        if not (
            too_slow or model.obstacle("loss", name) or (is_joint and name not in JOINT_LOSSES)
        ):
            with suppress(InputError):  # Only the hinge takes the largest RBF problems.
                found[name] = _optimum(with_option(soft, "loss", name), training)
    return {name: classifier for name, classifier in found.items() if classifier}


def bootstrap(source: Source, model: ModelSpec) -> list[Classifier]:
    """Fits to samples drawn with replacement, each class keeping its size."""
    rng, training = np.random.default_rng(model.seed), source.dataset.training
    classes = [np.flatnonzero(training.labels == k) for k in range(len(training.class_names))]
    draws = (
        np.concatenate([rng.choice(rows, len(rows)) for rows in classes]) for _ in range(RESAMPLES)
    )
    return [found for rows in draws if (found := _optimum(model, training.take(rows)))]


def without(source: Source, model: ModelSpec, rows: Sequence[int]) -> Classifier | None:
    """The optimum if these table rows were not there, or None if that leaves no line."""
    training = source.dataset.training
    return _optimum(model, training.take(np.flatnonzero(~np.isin(training.rows, rows))))


def _optimum(model: ModelSpec, dataset: Dataset) -> Classifier | None:
    checkpoint()
    if model.form == "nu" and dataset.can_be_fitted and model.strength > largest_nu(model, dataset):
        return None
    result = optimise(model, dataset) if dataset.can_be_fitted else None
    return result.classifier if result and result.has_line else None
