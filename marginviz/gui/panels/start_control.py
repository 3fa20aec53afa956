"""Typing the line that a descent starts from."""

from functools import partial

from PySide6.QtWidgets import QWidget

from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.number_field import NumberField, checked_weight
from marginviz.scene import edits
from marginviz.scene.scene import Line

_ORIGIN = Line(0.0, 0.0, 0.0)
_OTHER_WAYS = "in the data's units. Or click the Landscape, or descend from a line set by hand."


class StartControl(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.fields = [
            NumberField(f"Start {name}", f"The first {name}, {_OTHER_WAYS}", partial(self._type, k))
            for k, name in zip(Line._fields, ("w₁", "w₂", "b"), strict=True)
        ]
        self.setLayout(column(label("Start at w₁, w₂, b", "note"), row(*self.fields)))
        self._shown: object = None
        workspace.throttle.scene_changed.connect(self.refresh)

    def refresh(self) -> None:
        scene = self._workspace.scene
        applies = scene.is_descent and not (scene.model.start_obstacle or scene.line_obstacle)
        shown = applies, scene.start or _ORIGIN
        if shown != self._shown:
            self._shown = shown
            self.setVisible(shown[0])
            for field, value in zip(self.fields, shown[1], strict=True):
                field.display(value, 5)

    def _type(self, name: str, value: float) -> None:
        scene = self._workspace.scene
        start = (scene.start or _ORIGIN)._replace(**{name: checked_weight(value)})
        started = edits.descend_from(scene, None if start == _ORIGIN else start)
        self._workspace.document.edit(started, "type a start")
