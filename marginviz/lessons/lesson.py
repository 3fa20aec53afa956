"""A lesson and its steps."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from marginviz.lessons.task import Task
from marginviz.scene.scene import Scene

if TYPE_CHECKING:
    from marginviz.scene.text.experiment import Experiment

TEXT_VIEWS = ("Choosing C", "Mistakes", "Steps")


@dataclass(frozen=True, eq=False)
class Step:
    """A step without a `task` asks for a prediction. `view` is the one to bring forward.

    `subject` is the scene, or what makes the experiment: texts are read only when they are shown.
    """

    title: str
    text: str
    prompt: str
    answer: str
    subject: "Scene | Callable[[], Experiment]"
    task: Task | None = None
    view: str | None = None
    loss_alone: bool = False
    playing: bool = False

    @property
    def is_text(self) -> bool:
        return not isinstance(self.subject, Scene)

    def scene(self) -> Scene:
        """The scene as newly loaded data, so that the view is framed and a descent begins anew."""
        scene, origin = self.subject, object()
        assert isinstance(scene, Scene), "A step about texts has no scene."
        samples = {scene.source, *(pin.source for pin in scene.pins)}
        fresh = {source: replace(source, origin=origin) for source in samples}
        pins = tuple(replace(pin, source=fresh[pin.source]) for pin in scene.pins)
        return replace(scene, source=fresh[scene.source], pins=pins)

    def experiment(self) -> "Experiment":
        assert not isinstance(self.subject, Scene), "A step on the plane has no experiment."
        return self.subject()


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: str
    summary: str
    steps: tuple[Step, ...]
