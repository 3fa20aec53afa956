"""Sweeping C, λ or ν on the plane, as one edit that is taken back at the end."""

from PySide6.QtCore import QObject, QTimer, Signal

from marginviz.gui.state.workspace import Workspace
from marginviz.io.animation import swept_models
from marginviz.learn.model_spec import ModelSpec

_FRAME_MS, _FRAMES = 50, 121
#: The last frame is shown for this many ticks.
_LINGER = 20


class Sweep(QObject):
    """Stopping it early, by its command or by any other edit, keeps the C that it had reached."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._ahead: list[ModelSpec] = []
        self._gesture = object()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)
        workspace.document.changed.connect(self._give_way)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def set_running(self, running: bool) -> None:
        if running:
            models = swept_models(self._workspace.scene, _FRAMES)
            self._ahead, self._gesture = [*models, *[models[-1]] * _LINGER], object()
            self._timer.start()
        else:
            self._timer.stop()
        self.changed.emit()

    def _tick(self) -> None:
        if not self._workspace.live.settled:
            return
        if self._ahead:
            self._workspace.set_model(self._ahead.pop(0), "sweep", self._gesture)
        else:
            self._workspace.document.abandon(self._gesture)

    def _give_way(self) -> None:
        if self.running and self._workspace.document.gesture is not self._gesture:
            self.set_running(False)
