"""From a lesson file's parsed contents to a lesson."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from marginviz.io.damage import DamagedSceneError, at, check_names
from marginviz.lessons import schema
from marginviz.lessons.embedding import EmbeddedScenes
from marginviz.lessons.lesson import Lesson, LessonStep, flowed
from marginviz.lessons.step_scene import scene_of
from marginviz.lessons.task import Task
from marginviz.scene.display import CHARTS, CONTROLS, TEXT_VIEWS, VIEWS

#: Other names that a lesson may give to views of the Text page.
_TEXT_VIEWS = {"Choosing C": "Path", "Steps": "Descent"}


def unpack(contents: dict[str, object], name: str, folder: Path) -> Lesson:
    """`folder` holds any scene files that the steps name."""
    try:
        stored = msgspec.convert(contents, schema.StoredLesson)
    except msgspec.ValidationError as error:
        raise DamagedSceneError.of(error) from error
    steps, last, scenes = [], None, EmbeddedScenes(stored.embedded)
    for number, each in enumerate(stored.step, 1):
        try:
            last = _with_source(msgspec.convert(each, schema.StoredStep), last)
            steps.append(_step(last, folder, scenes))
        except (DamagedSceneError, msgspec.ValidationError) as error:
            fault = str(
                error if isinstance(error, DamagedSceneError) else DamagedSceneError.of(error)
            )
            raise DamagedSceneError(f"In step {number}, at {fault.removeprefix('At ')}") from error
    return Lesson(name, flowed(stored.title), flowed(stored.summary), tuple(steps))


def _with_source(step: schema.StoredStep, last: schema.StoredStep | None) -> schema.StoredStep:
    given = [key for key in schema.SOURCES if getattr(step, key) is not None]
    if len(given) > 1:
        raise DamagedSceneError(
            f"At {given[1]}: The step has {given[0]} already. Give only one of them."
        )
    if given:
        return step
    if last is None:
        raise DamagedSceneError(
            f"At the top level: The first step needs one of {', '.join(schema.SOURCES)}."
        )
    return replace(step, **{key: getattr(last, key) for key in schema.SOURCES})


def _step(stored: schema.StoredStep, folder: Path, scenes: EmbeddedScenes) -> LessonStep:
    with at("embedded"):
        embedded = scenes.scene(stored.embedded) if stored.embedded else None
    scene, view = scene_of(stored, folder, embedded), stored.view
    if view is not None:
        check_names("view", [view], [*TEXT_VIEWS, *_TEXT_VIEWS] if scene.is_text else VIEWS)
        view = _TEXT_VIEWS.get(view, view)
    task: Task | None = None
    if stored.task is not None:
        conditions = [stored.task] if isinstance(stored.task, str) else stored.task
        with at("task"):
            task = Task(conditions, scene)
    title, text, prompt, answer = map(
        flowed, (stored.title, stored.text, stored.prompt, stored.answer)
    )
    check_names("controls", stored.controls or (), CONTROLS)
    if stored.chart is not None:
        if view not in CHARTS:
            raise DamagedSceneError(f"At chart: It needs one of the views {', '.join(CHARTS)}.")
        check_names("chart", [stored.chart], CHARTS[view])
    staging = stored.loss_alone, stored.playing, stored.conceal, stored.controls, stored.chart
    return LessonStep(title, text, prompt, answer, scene, task, view, *staging)
