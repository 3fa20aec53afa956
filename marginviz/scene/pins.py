"""Pinning a fit to compare with later ones, and returning to it."""

from dataclasses import replace

from marginviz.learn.classifier import KernelClassifier
from marginviz.learn.kernels import KERNELS
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.prose import number
from marginviz.learn.selection.series import strength_obstacle
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import MOST_PINS, Line, Pin, Scene


def pin_obstacle(state: FitState) -> str | None:
    if not (state.fit and state.fit.has_line):
        return "There is no line to pin."
    if len(state.scene.pins) >= MOST_PINS:
        return f"There can be {MOST_PINS} pins. Remove one in the Compare view."
    return None


def with_pin(scene: Scene, state: FitState) -> Scene:
    """Pin the picture's line, labelled with the first free letter and with what made it."""
    shown = state.scene
    assert state.fit is not None
    if len(scene.pins) >= MOST_PINS or not shown.source.continues(scene.source):
        return scene  # The picture has not caught up with the last edit.
    letter = next(
        c for c in "ABCDEFGHI" if not any(p.label.startswith(f"{c}:") for p in scene.pins)
    )
    made_by = describe_model(shown.model)
    if shown.hand or state.run:
        made_by = f"step {state.run.step:,}" if state.run else "by hand"
    by_hand = bool(shown.hand or state.run)
    classifier = state.fit.classifier
    line = classifier if isinstance(classifier, KernelClassifier) else Line.of(classifier.theta)
    pin = Pin(f"{letter}: {made_by}", line, shown.model, shown.source, by_hand)
    return replace(scene, pins=(*scene.pins, pin))


def without_pin(scene: Scene, pin: Pin) -> Scene:
    return replace(scene, pins=tuple(each for each in scene.pins if each is not pin))


def back_to(scene: Scene, pin: Pin) -> Scene:
    """The points and the model as they were. The pins stay."""
    if isinstance(pin.line, KernelClassifier):
        return replace(scene, source=pin.source, model=pin.model, hand=None, start=None)
    return replace(
        scene, source=pin.source, model=pin.model, hand=pin.line if pin.by_hand else None
    )


def describe_model(model: ModelSpec) -> str:
    """Such as "hinge, C = 2". The usual ℓ₂, free bias and no scaling go unsaid."""
    unused = strength_obstacle(model)
    strength = "hard margin" if model.hard else f"{model.symbol} = {number(model.strength)}"
    regulariser = REGULARISERS[model.regulariser]
    parts = [
        model.loss,
        _describe_kernel(model),
        regulariser.title if regulariser.has_kinks and not unused else "",
        "" if unused else strength,
        "b penalised" if model.bias != "free" and not unused else "",
        "scaled" if model.scale != "none" else "",
    ]
    return ", ".join(filter(None, parts))


def _describe_kernel(model: ModelSpec) -> str:
    if not model.is_curved:
        return ""
    shape = f"degree {model.degree}" if KERNELS[model.kernel].has_degree else model.kernel.upper()
    return (
        shape
        if model.gamma == 1 and KERNELS[model.kernel].has_degree
        else f"{shape}, γ = {number(model.gamma)}"
    )
