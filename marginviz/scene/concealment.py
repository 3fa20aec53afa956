"""Keeping a fit from a class until it has guessed."""

from dataclasses import replace
from enum import StrEnum

from marginviz.scene.comparisons import pin_obstacle, with_pin
from marginviz.scene.fit_state import FitState, NoFitReason
from marginviz.scene.scene import Scene


class Concealment(StrEnum):
    NOTHING = "nothing"
    #: What is said about the fit: the status, and the choice of cross-validation.
    VERDICT = "verdict"
    #: That, and the fit itself. A line set by hand shows, as the guess.
    FIT = "fit"


_PREDICT = "Predict first. The verdict comes with the answer."
_HIDDEN = "The fit is hidden. Guess where it lies{}. Shift+H reveals it."
_GUESSING = "This is your guess. Drag the line and turn its knob. Shift+H reveals the fit."


def concealed(state: FitState, concealment: Concealment) -> FitState:
    """A state with no result has nothing to give away, and its message is needed."""
    scene, result = state.scene, state.result
    if concealment is Concealment.NOTHING or result is None:
        return state
    if concealment is Concealment.VERDICT:
        return replace(state, message=_PREDICT, is_concealed=True)
    if scene.hand:
        return FitState(scene, _GUESSING, replace(result, optimum=None), is_concealed=True)
    message = _HIDDEN.format("" if scene.line_obstacle else ", or press H and draw it")
    return FitState(scene, message, obstacle=NoFitReason.CONCEALED, is_concealed=True)


def with_guess(scene: Scene, state: FitState) -> Scene:
    """If it cannot become a pin, the line stays set by hand, which shows the optimum too."""
    pinned = scene if pin_obstacle(state) or not state.scene.hand else with_pin(scene, state)
    if pinned is scene:
        return scene
    return replace(
        pinned, hand=None, pins=(*scene.pins, replace(pinned.pins[-1], label="the guess"))
    )
