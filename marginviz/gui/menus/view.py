"""The commands that change how the plane is looked at."""

from functools import partial

from marginviz.gui.panels.docks import Docks
from marginviz.gui.plane.graph_paper import GRAPH_PAPER, set_graph_paper
from marginviz.gui.plane.plane import Plane
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.menu import Menu
from marginviz.scene.display import LAYERS, OVERLAYS

_ONLY_STRAIGHT = {
    "arrow": "With a kernel, w lies among its features and not on the plane.",
    "slack": "With a kernel, slack is not a distance on the plane.",
}
_HULLS = "The SVM joins their closest points. A soft margin first reduces them."
_TWO_CLASSES = "Two classes have only one line. Press 3 and click, to add a third."


class ViewMenu(Menu):
    def __init__(self, workspace: Workspace, plane: Plane, docks: Docks) -> None:
        super().__init__("&View", plane.window(), toolTipsVisible=True)
        self._workspace, set_display = workspace, workspace.document.set_display
        self.fit = self.add("&Fit view", plane.fit_view, ["0", "Ctrl+0"], "Show every point.")
        self.zoom_in = self.add("Zoom &in", lambda: plane.zoom(1.4), ["+", "=", "Ctrl++"])
        self.zoom_out = self.add("Zoom &out", lambda: plane.zoom(1 / 1.4), ["-", "Ctrl+-"])
        self.snap = self.add_toggle(
            "&Snap to a grid", lambda on: set_display(snap=on), "G", "Put points on round numbers."
        )
        self.snap.setIconText("Snap")
        self.addSeparator()
        self.layer_menu = self.add_menu("&Layers")
        self.layer_menu.setToolTipsVisible(True)
        self.layers = {
            name: self.layer_menu.add_toggle(title, partial(self._show, name))
            for name, title in LAYERS.items()
        }
        self.by_alpha = self.add_toggle(
            "Size the rings by α", lambda on: set_display(rings_by_alpha=on)
        )
        self.hulls = self.add_toggle(
            OVERLAYS["hulls"], partial(workspace.document.set_overlay, "hulls"), None, _HULLS
        )
        self.graph_paper = self.add_toggle(
            "Graph &paper", partial(set_graph_paper, workspace), "Shift+G", GRAPH_PAPER
        )
        self.addSeparator()
        # Many keyboards have the brackets behind AltGr.
        self.next_split = self.add("&Next pair or class", partial(self._step, 1), ["J", "]"])
        self.previous_split = self.add(
            "Pre&vious pair or class", partial(self._step, -1), ["Shift+J", "["]
        )
        self.ambiguities = self.add_toggle(
            "Where the lines &disagree", lambda on: set_display(ambiguities=on), "D"
        )
        self.addSeparator()
        self.views = {
            title: self.add(title, partial(docks.show, title), f"Ctrl+{number}" * (number < 10))
            for number, title in enumerate(docks.by_title, 1)
        }
        self.add("Put the views back in tabs", docks.arrange)
        workspace.document.display_changed.connect(self._refresh)
        workspace.throttle.scene_changed.connect(self._refresh)
        self._refresh()

    def _show(self, layer: str, shown: bool) -> None:
        if layer == "margins" and self._workspace.scene.has_optional_margins:
            self._workspace.document.set_display(logistic_margins=shown)
            return
        hidden = self._workspace.scene.display.hidden
        self._workspace.document.set_display(hidden=hidden - {layer} if shown else hidden | {layer})

    def _step(self, step: int) -> None:
        """Through the binary problems, and the whole."""
        scene = self._workspace.scene
        splits = [None, *scene.model.scheme_type(len(scene.source.class_names)).splits]
        self._workspace.show_split(splits[(splits.index(scene.split) + step) % len(splits)])

    def _refresh(self) -> None:
        scene = self._workspace.scene
        display, lone = scene.display, _TWO_CLASSES * scene.is_binary
        for action, reason in (
            (self.next_split, lone),
            (self.previous_split, lone),
            (self.ambiguities, scene.ambiguity_obstacle or ""),
        ):
            action.setEnabled(not reason)
            action.setToolTip(reason)
        self.ambiguities.setChecked(display.ambiguities)
        for title, action in self.views.items():
            action.setVisible(title in scene.views)
        self.hulls.setChecked("hulls" in display.overlays)
        self.graph_paper.setChecked("graph-paper" in display.overlays)
        self.snap.setChecked(display.snap)
        self.by_alpha.setChecked(display.rings_by_alpha)
        for name, action in self.layers.items():
            action.setChecked(scene.shows_margins if name == "margins" else display.shows(name))
            reason = _ONLY_STRAIGHT.get(name, "") if not self._workspace.model.is_linear else ""
            action.setEnabled(not reason)
            action.setToolTip(reason)
