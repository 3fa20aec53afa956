"""The what-if commands: pins, comparisons, thinning to the support vectors, and a sweep."""

from functools import partial

from PySide6.QtWidgets import QWidget

from marginviz.gui.plane.point_dialog import CaseDialog
from marginviz.gui.plane.tools import ADD, ASK, Toolbox
from marginviz.gui.state.sweep import Sweep
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.influence_bar import INFLUENCE_SWITCH
from marginviz.gui.widgets.labels import tip
from marginviz.gui.widgets.menu import Menu
from marginviz.scene import edits
from marginviz.scene.comparisons import PIN_EXPLANATION, pin_obstacle
from marginviz.scene.display import COMPARISONS
from marginviz.scene.feature_views import typical_row

_COMPARING = {
    "losses": ("L", "Fit every loss to the same points, with the same regulariser."),
    "bootstrap": (
        "Shift+B",
        "Refit to resamples of the points. A wide fan means an uncertain line.",
    ),
    "without": ("W", "Show where the line would be without the point under the mouse."),
}
_KEEP = "Delete every other training point. The line does not move."
_TYPE = "Type the features of an unlabelled point, to see what the fit says of it."
_SWEEP_NU = "Watch the reduced hulls shrink and part as ν rises to its limit."
_SWEEP = "Watch the line as C goes from 0.01 to 1,000."


class WhatIfMenu(Menu):
    def __init__(self, workspace: Workspace, toolbox: Toolbox, window: QWidget) -> None:
        super().__init__("&What if", window, toolTipsVisible=True)
        self._workspace, self.sweeper = workspace, Sweep(workspace)
        self._toolbox = toolbox
        self.pin = self.add("&Pin this fit", self._pin, "K")
        self.comparisons = {
            name: self.add_toggle(title, partial(self._compare, name), *_COMPARING[name])
            for name, title in COMPARISONS.items()
        }
        self.influence = self.add_toggle(
            "&Influence: which rows matter?", self._measure_influence, "I", INFLUENCE_SWITCH
        )
        self.addSeparator()
        self.keep = self.add("&Keep only the support vectors", self._keep_support, "Shift+K")
        self.sweep = self.add_toggle("&Sweep C", self.sweeper.set_running, "C")
        self.addSeparator()
        self.ask = self.add_toggle("&Ask about a new case", self._ask, ASK.key, ASK.hint)
        self.type_case = self.add("&Type a new case…", self._type_case, "Shift+Q", _TYPE)
        for signal in (
            toolbox.changed,
            workspace.throttle.fit_changed,
            workspace.document.display_changed,
            self.sweeper.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state, scene = self._workspace.state, self._workspace.scene
        fit = state.fit
        supported = fit and fit.support.any() and state.scene.source is scene.source
        unsweepable = (
            "A line set by hand ignores C." if scene.hand else scene.model.strength_obstacle
        )
        for action, obstacle, explanation in (
            (self.pin, pin_obstacle(state), PIN_EXPLANATION),
            (
                self.keep,
                None if supported else "Only the hinge losses have support vectors.",
                _KEEP,
            ),
            (self.sweep, unsweepable, _SWEEP_NU if scene.model.form == "nu" else _SWEEP),
        ):
            action.setEnabled(obstacle is None)
            action.setToolTip(tip(obstacle or explanation))
        self.influence.setChecked(self._workspace.influence.is_on)
        self.ask.setChecked(self._toolbox.tool is ASK)
        self.sweep.setText("&Sweep ν" if scene.model.form == "nu" else "&Sweep C")
        self.sweep.setChecked(self.sweeper.running)
        for name, action in self.comparisons.items():
            action.setChecked(name in scene.display.comparisons)

    def _ask(self, asking: bool) -> None:
        """Another tool leaves the case where it is, to be watched while the points are edited."""
        workspace = self._workspace
        self._toolbox.set_tool(ASK if asking else ADD)
        if not asking:
            workspace.document.set_display(case=None)
        elif workspace.scene.display.case is None:
            workspace.ask_about(typical_row(workspace.scene.dataset))

    def _type_case(self) -> None:
        dialog = CaseDialog(self._workspace, self.parentWidget())
        dialog.accepted.connect(lambda: self._toolbox.set_tool(ASK))
        dialog.open()

    def _pin(self) -> None:
        self._workspace.pin_fit()
        self._workspace.view_requested.emit("Compare")

    def _measure_influence(self, on: bool) -> None:
        self._workspace.document.set_overlay("influence", on)
        if on:
            self._workspace.view_requested.emit("Points")

    def _compare(self, name: str, on: bool) -> None:
        shown = self._workspace.scene.display.comparisons
        self._workspace.document.set_display(comparisons=shown | {name} if on else shown - {name})

    def _keep_support(self) -> None:
        workspace, fit = self._workspace, self._workspace.state.fit
        if fit and workspace.state.scene.source is workspace.scene.source:
            others = workspace.scene.training.rows[~fit.support]
            workspace.document.edit(
                edits.delete_points(workspace.scene, others), "keep support vectors"
            )
