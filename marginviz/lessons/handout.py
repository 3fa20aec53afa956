"""What a lesson's handout shows for each step. Without answers, no picture may give one away."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from marginviz.explain.status import explained, fit_state_of
from marginviz.io.export_options import subjects_of
from marginviz.learn.prose import counted
from marginviz.learn.solvers.solver import EXACT
from marginviz.lessons.lesson import Lesson, LessonStep
from marginviz.scene.display import LAYERS
from marginviz.scene.fit_state import FitState
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.scene import Scene

#: A line that is given in the question is drawn with these alone.
_GIVEN_LAYERS = {"boundary", "margins", "counts", "legend"}


class StepPictures(NamedTuple):
    """`subjects` are those of exported pictures. Texts without a fit have none."""

    step: LessonStep
    state: FitState
    subjects: tuple[str, ...]
    caption: str


def step_pictures(lesson: Lesson, *, answers: bool) -> Iterator[StepPictures]:
    """A step often opens on the answer to an earlier one, so a question hides later fits too."""
    asked_about: set[str] = set()
    for step in lesson.steps:
        name = step.subject.source.name
        if step.prompt and not answers:
            asked_about.add(name)
        yield _unfitted(step) if name in asked_about else _fitted(step)


def _fitted(step: LessonStep) -> StepPictures:
    state = fit_state_of(step.subject)
    main, *views = subjects_of(step.subject)
    shown = [view for view in views if view == (step.view or "").lower()]
    caption = "The step as it begins." if step.task else ""
    if state.run:
        caption = f"The descent after {counted(state.run.step, 'step')}."
        caption += " The settings are those that the step begins with." * bool(step.task)
    return StepPictures(step, state, (main, *shown), caption)


def _unfitted(step: LessonStep) -> StepPictures:
    scene = step.subject
    if scene.is_text:
        return StepPictures(step, FitState(scene), (), "Some of the texts.")
    main, given = subjects_of(scene)[:1], _as_given(scene)
    if given.hand or (given.is_descent and given.start):
        state = explained(Fitter().state(FitRequest(given, step=0)))
        return StepPictures(step, state, main, "The line to begin from.")
    points = replace(given.display, hidden=frozenset(LAYERS) - {"counts", "legend"})
    model = replace(scene.model, solver=EXACT)  # Or the legend would list a descent's marks.
    state = FitState(replace(given, model=model, display=points))
    return StepPictures(step, state, main, "The fit is left out, so that you can sketch your own.")


def _as_given(scene: Scene) -> Scene:
    """Without all that has been fitted. A view of many features was framed for the fit."""
    display = scene.display
    display = replace(
        display,
        hidden=display.hidden | (frozenset(LAYERS) - _GIVEN_LAYERS),
        comparisons=frozenset(),
        overlays=frozenset(),
        ambiguities=False,
        case=None,
        view=display.view if scene.is_planar or display.slice else None,
    )
    return replace(scene, display=display, pins=tuple(pin for pin in scene.pins if pin.by_hand))
