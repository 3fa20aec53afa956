"""The commands that change how the plane is looked at."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from marginviz.gui.plane.plane import Plane
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.actions import make_action, make_toggle
from marginviz.scene.display import LAYERS

_ONLY_STRAIGHT = {
    "arrow": "With a kernel, w lies among its features and not on the plane.",
    "slack": "With a kernel, slack is not a distance on the plane.",
}


class ViewCommands(QObject):
    def __init__(self, workspace: Workspace, plane: Plane) -> None:
        super().__init__(plane)
        self._workspace, look = workspace, workspace.document.look
        self.fit = make_action(
            self, "&Fit view", plane.fit_view, ["0", "Ctrl+0"], "Show every point."
        )
        self.zoom_in = make_action(self, "Zoom &in", lambda: plane.zoom(1.4), ["+", "=", "Ctrl++"])
        self.zoom_out = make_action(self, "Zoom &out", lambda: plane.zoom(1 / 1.4), ["-", "Ctrl+-"])
        self.snap = make_toggle(
            self, "&Snap to a grid", lambda on: look(snap=on), "G", "Put points on round numbers."
        )
        self.snap.setIconText("Snap")
        self.by_alpha = make_toggle(self, "Size the rings by α", lambda on: look(rings_by_alpha=on))
        self.layers = {
            name: make_toggle(self, title, partial(self._show, name))
            for name, title in LAYERS.items()
        }
        workspace.document.display_changed.connect(self._refresh)
        workspace.document.changed.connect(self._refresh)
        self._refresh()

    def fill(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        menu.addActions([self.fit, self.zoom_in, self.zoom_out, self.snap])
        menu.addSeparator()
        menu.addActions([*self.layers.values(), self.by_alpha])

    def _show(self, layer: str, shown: bool) -> None:
        hidden = self._workspace.scene.display.hidden
        self._workspace.document.look(hidden=hidden - {layer} if shown else hidden | {layer})

    def _refresh(self) -> None:
        display = self._workspace.scene.display
        self.snap.setChecked(display.snap)
        self.by_alpha.setChecked(display.rings_by_alpha)
        for name, action in self.layers.items():
            action.setChecked(display.shows(name))
            reason = _ONLY_STRAIGHT.get(name, "") if self._workspace.model.is_curved else ""
            action.setEnabled(not reason)
            action.setToolTip(reason)
