"""A lesson and its steps."""

import re
from dataclasses import dataclass, replace

from marginviz.lessons.task import Task
from marginviz.scene.concealment import Concealment
from marginviz.scene.display import CONTROLS
from marginviz.scene.scene import Scene

_WITHIN_A_FORMULA = re.compile(r" (?=[=≥≤<>+−] )|(?<= [=≥≤<>+−]) |(?<=\d,) (?=−?[\d.]+\))")
_CONTROL_OF = {
    **dict.fromkeys(("C", "lambda", "nu"), "strength"),
    **dict.fromkeys(("degree", "gamma"), "kernel"),
    **dict.fromkeys(("classes", "features"), "columns"),
    **dict.fromkeys(("margin", "closest", "errors", "support_vectors", "test_errors"), "figures"),
}


def flowed(text: str) -> str:
    """The author's line breaks are for the editor. The window makes its own."""
    return " ".join(text.split())


def unbroken(text: str) -> str:
    """With no place for a line to end inside “m ≥ 1 − ξ” or “(2, −1)”."""
    return _WITHIN_A_FORMULA.sub("\N{NO-BREAK SPACE}", text)


@dataclass(frozen=True, eq=False)
class LessonStep:
    """A step without a `task` asks for a prediction. `view` is the one to bring forward."""

    title: str
    text: str
    prompt: str
    answer: str
    subject: Scene
    task: Task | None = None
    view: str | None = None
    loss_alone: bool = False
    playing: bool = False
    conceal: Concealment = Concealment.NOTHING
    #: What a presentation shows beside the plane, by the names in `CONTROLS`.
    #: None stands for those that the task names.
    controls: tuple[str, ...] | None = None
    #: The view's, by its name in `CHARTS`.
    chart: str | None = None

    @property
    def staged_controls(self) -> tuple[str, ...]:
        if self.controls is not None or self.task is None:
            return self.controls or ()
        names = {_CONTROL_OF.get(each.name, each.name) for each in self.task.conditions}
        return tuple(name for name in CONTROLS if name in names)

    @property
    def conditions(self) -> list[str]:
        """Those of the task, as a file spells them."""
        return [" ".join(map(str, each)) for each in self.task.conditions] if self.task else []

    def scene(self) -> Scene:
        """The scene as newly loaded data, so that the view is framed and a descent begins anew."""
        scene, origin = self.subject, object()
        sources = {scene.source, *(pin.source for pin in scene.pins)}
        fresh = {source: replace(source, origin=origin) for source in sources}
        pins = tuple(replace(pin, source=fresh[pin.source]) for pin in scene.pins)
        return replace(scene, source=fresh[scene.source], pins=pins)


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: str
    summary: str
    steps: tuple[LessonStep, ...]
