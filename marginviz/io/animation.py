"""The frames of an animation: a descent from start to end, or a sweep of the strength."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marginviz.explain.status import explained
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prose import number, steady
from marginviz.learn.solvers.solver import EXACT
from marginviz.scene import edits
from marginviz.scene.fit_state import FitState
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.scene import Scene

_DESCENT_FRAMES = 60
_SWEEP_FRAMES = 41


class Still(NamedTuple):
    """`done` is the share of the animation up to and including this frame."""

    state: FitState
    caption: str
    done: float


def descent_frames(scene: Scene) -> Iterator[Still]:
    """Every one of the first steps, and then ever longer strides to the last."""
    fitter = Fitter()
    end = explained(fitter.state(FitRequest(edits.descend_from(scene, scene.hand or scene.start))))
    if end.run is None:
        raise InputError(f"There is no descent to animate. {end.message}")
    last = end.run.last
    strides = np.geomspace(1, max(last, 1), _DESCENT_FRAMES).round()
    steps = np.unique([0, *range(12), *strides]) if last > _DESCENT_FRAMES else np.arange(last + 1)
    for count, step in enumerate(steps, 1):
        state = fitter.state(FitRequest(end.scene, int(step)))
        assert state.result is not None
        caption = f"step {int(step):,}    objective {steady(state.result.objective, 4)}"
        yield Still(state, caption, count / len(steps))


def swept_models(model: ModelSpec, count: int) -> list[ModelSpec]:
    """The exact, soft-margin model at each C from 0.01 to 1,000, in the model's own form."""
    exponents = np.linspace(-2, 3, count) * (1 if model.form == "C" else -1)
    exact = replace(model, solver=EXACT)
    return [exact.at_strength(float(f"{10**exponent:.2g}")) for exponent in exponents]


def sweep_frames(scene: Scene) -> Iterator[Still]:
    if obstacle := scene.model.strength_obstacle:
        raise InputError(f"There is nothing to sweep. {obstacle}")
    fitter = Fitter()
    for count, model in enumerate(swept_models(scene.model, _SWEEP_FRAMES), 1):
        state = explained(fitter.state(FitRequest(replace(scene, model=model, hand=None))))
        if state.result is None:
            raise InputError(f"There is no fit to animate. {state.message}")
        caption = (
            f"{model.symbol} = {number(model.strength)}    margin {steady(state.result.margin)}"
        )
        yield Still(state, caption, count / _SWEEP_FRAMES)
