"""The frames of an animation: a descent from start to end, or a sweep of the strength."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marginviz.explain.status import explained
from marginviz.explain.units import maximised_margin, scaled
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.nu_range import swept_nus
from marginviz.learn.prose import counted, number, steady
from marginviz.learn.solvers.solver import EXACT
from marginviz.scene import edits
from marginviz.scene.fit_state import FitState
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.projection import Projection, ScoreProjection
from marginviz.scene.scene import Scene

_DESCENT_FRAMES = 60
_SWEEP_FRAMES = 41
_CUT = "Other fits are drawn where they cut this plane, so only the crosses show what is wrong."


class Still(NamedTuple):
    """`done` is the share of the animation up to and including this frame.

    Every frame shows the range that suits the points under `framing`.
    """

    state: FitState
    caption: str
    done: float
    framing: Projection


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
        objective = scaled(f"objective {steady(state.result.objective, 4)}", scene.model)
        caption = f"step {int(step):,}    {objective}"
        state = _on_axes_of(end, "the last step", state)
        yield Still(state, caption, count / len(steps), end.projection)


def swept_models(scene: Scene, count: int) -> list[ModelSpec]:
    """The exact, soft-margin model at each C from 0.01 to 1,000, in the model's own form."""
    exact = replace(scene.model, solver=EXACT)
    if exact.form == "nu":
        return [*map(exact.at_strength, swept_nus(exact, scene.training, count))]
    exponents = np.linspace(-2, 3, count) * (1 if exact.form == "C" else -1)
    return [exact.at_strength(float(f"{10**exponent:.2g}")) for exponent in exponents]


def sweep_frames(scene: Scene) -> Iterator[Still]:
    if obstacle := scene.model.strength_obstacle:
        raise InputError(f"There is nothing to sweep. {obstacle}")
    fitter, models = Fitter(), swept_models(scene, _SWEEP_FRAMES)

    def fitted(model: ModelSpec) -> FitState:
        return explained(fitter.state(FitRequest(replace(scene, model=model, hand=None))))

    # The middle line is nearest to all the others. A kernel's scores need most room at the end.
    main = fitted(models[len(models) // 2 if scene.model.is_linear or scene.is_planar else -1])
    if not (main.shown and main.shown.has_line):
        main = fitted(models[-1])
    for count, model in enumerate(models, 1):
        state = fitted(model)
        if state.result is None:
            raise InputError(f"There is no fit to animate. {state.message}")
        part = state.result.part(scene.split)
        figure = counted(state.result.errors, "error")
        if part:
            figure = scaled(f"margin {steady(maximised_margin(part))}", model)
        state = _on_axes_of(main, _strength(main.scene.model), state)
        yield Still(state, f"{_strength(model)}    {figure}", count / len(models), main.projection)


def _strength(model: ModelSpec) -> str:
    return f"{model.symbol} = {number(model.strength)}"


def _on_axes_of(main: FitState, name: str, state: FitState) -> FitState:
    """A view of many features would turn with each fit, so all the frames take that of one."""
    projection, scene = main.projection, state.scene
    if not (projection.follows_fit and state.shown):
        return state
    if isinstance(projection, ScoreProjection):
        # Its axes are scores, so the points move along them, and every frame is exact.
        return replace(
            state, shared_projection=replace(projection, classifier=state.shown.classifier)
        )
    view = projection.caption.partition(":")[0]
    caption = f"{view}, for {name}. {_CUT}" if projection.draws_fit else projection.caption
    # Neither a point's slack nor w lies in the plane of another fit.
    scene = edits.with_display(scene, hidden=scene.display.hidden | {"slack", "arrow"})
    return replace(state, scene=scene, shared_projection=replace(projection, caption=caption))
