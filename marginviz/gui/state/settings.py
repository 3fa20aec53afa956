"""What the two pages' workspaces share: a model that controls can read and change."""

from PySide6.QtCore import QObject, QTimer, Signal

from marginviz.gui.jobs.job import Job
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.model_edits import with_option


class Settings(QObject):
    changed = Signal()

    def __init__(self, theme: Theme, parent: QObject | None) -> None:
        super().__init__(parent)
        self.theme = theme

    @property
    def model(self) -> ModelSpec:
        raise NotImplementedError

    @property
    def count(self) -> int:
        """How many examples the model is trained on."""
        raise NotImplementedError

    @property
    def settled(self) -> bool:
        """Whether all that is on show belongs to the latest change."""
        raise NotImplementedError

    def set_model(self, model: ModelSpec, name: str, gesture: object = None) -> None:
        """An undoable change. Changes that share a `gesture` token are undone together."""
        raise NotImplementedError

    def use_solver(self, solver: str) -> None:
        self.set_model(with_option(self.model, "solver", solver), "change the solver")

    def stop(self) -> None:
        """End all background work. Side work makes its `Job` a descendant of this object."""
        for job in self.findChildren(Job):
            job.stop()
        for timer in self.findChildren(QTimer):
            timer.stop()
