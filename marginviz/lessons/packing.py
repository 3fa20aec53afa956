"""From a lesson to one file, which holds its data too."""

import json
from collections.abc import Iterator
from pathlib import Path

from marginviz.io.atomic import cannot_write, write_atomically
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prose import printable
from marginviz.lessons import schema
from marginviz.lessons.embedding import EmbeddedScenes
from marginviz.lessons.lesson import Lesson, LessonStep
from marginviz.lessons.library import LONG_KEY, lesson_from_bytes
from marginviz.scene.concealment import Concealment


def save_lesson(lesson: Lesson, path: Path) -> None:
    """The bytes are read back first, so that a good file never gives way to one that won't open."""
    try:
        data = lesson_to_bytes(lesson)
        lesson_from_bytes(data, path)
    except InputError as error:
        raise cannot_write(path, error) from error
    write_atomically(path, data)


def lesson_to_bytes(lesson: Lesson) -> bytes:
    scenes = EmbeddedScenes()
    heading = {"format": schema.FORMAT, "version": schema.VERSION}
    lines = [*_assignments({**heading, "title": lesson.title, "summary": lesson.summary})]
    for step in lesson.steps:
        checkpoint()
        lines += ["", "[[step]]", *_assignments(_keys(step, scenes))]
    lines += ["", "# The steps' scenes, compressed. To change them, edit the lesson in marginviz."]
    lines += ["[embedded]", *(f"{name} = '''\n{part}'''" for name, part in scenes.parts.items())]
    return "\n".join([*lines, ""]).encode()


def _keys(step: LessonStep, scenes: EmbeddedScenes) -> dict[str, object]:
    return {
        **{key: getattr(step, key) for key in ("title", "text", "prompt", "answer")},
        "task": step.conditions,
        **{key: getattr(step, key) for key in ("view", "chart", "loss_alone", "playing")},
        "conceal": step.conceal is not Concealment.NOTHING and step.conceal.value,
        "controls": step.controls,
        "embedded": scenes.add(step.subject),
    }


def _assignments(keys: dict[str, object]) -> Iterator[str]:
    """JSON spells these values as TOML does. An empty `text` or `controls` must be there too."""
    for key, value in keys.items():
        if value or (key in ("text", "controls") and value is not None):
            plain = printable(value) if isinstance(value, str) else value
            spelt = json.dumps(plain, ensure_ascii=False)
            if LONG_KEY.search(spelt):  # The reader would take it for a key of many parts.
                spelt = spelt.replace(".", r"\u002e")
            yield f"{key} = {spelt}"
