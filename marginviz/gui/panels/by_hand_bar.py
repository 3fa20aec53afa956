"""The controls for a line that is set by hand."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import ShrinkToFitLabel, label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.number_field import LARGEST_WEIGHT, NumberField, checked_weight
from marginviz.gui.widgets.theme import hide_when_presenting
from marginviz.scene import edits
from marginviz.scene.scene import Line


def set_by_hand(workspace: Workspace, by_hand: bool) -> None:
    """Take over the line on show, or if there is none, a level one through the points."""
    scene, fit, hand = workspace.scene, workspace.state.fit, None
    # For a moment after a change, the fit on show may be a curve, or of other features.
    if by_hand and fit and fit.has_line and not workspace.state.scene.line_obstacle:
        hand = Line.of(fit.theta)
    elif by_hand:
        up = scene.training.X[:, 1]
        middle, spread = (up.mean(), up.std() or 1.0) if len(up) else (0.0, 1.0)
        hand = Line.of(np.array([0.0, 1.0, -middle]) / spread)
    workspace.document.edit(replace(scene, hand=hand), "set the line by hand" if hand else "fit")


class ByHandBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.fields = {
            field: NumberField(
                name, f"Type {name}, in the data's units.", partial(self._type, field)
            )
            for field, name in zip(Line._fields, ("w₁", "w₂", "b"), strict=True)
        }
        stays = "The boundary stays, and the margin lines move"
        self.double = button("×2", f"Double w and b. {stays} in.", lambda: self._scale(2))
        self.halve = button("×½", f"Halve w and b. {stays} out.", lambda: self._scale(0.5))
        self.descend = button("Descend from here", "Start a descent at this line.", self._descend)
        hint = ShrinkToFitLabel("note")
        hint.setText("Drag the boundary, the knob, or a dashed line.")
        named = [w for f in self.fields.values() for w in (label(f.accessibleName(), "note"), f)]
        below = row(hint, self.descend)
        below.setStretch(0, 1)
        self.setLayout(column(row(*named, self.double, self.halve), details := boxed(below)))
        hide_when_presenting(details)
        workspace.throttle.scene_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        hand = self._workspace.scene.hand
        if hand is None or self.parent():
            self.setHidden(hand is None)
        if hand:
            for field, value in zip(self.fields.values(), hand, strict=True):
                field.display(value, 5)

    def _type(self, field: str, value: float) -> None:
        hand = self._workspace.scene.hand
        if hand:
            self._set(hand._replace(**{field: checked_weight(value)}), "type a weight")

    def _scale(self, factor: float) -> None:
        hand = self._workspace.scene.hand
        if hand and factor * max(map(abs, hand)) <= LARGEST_WEIGHT:
            self._set(Line.of(factor * np.array(hand)), "scale w")

    def _set(self, hand: Line, name: str) -> None:
        self._workspace.document.edit(replace(self._workspace.scene, hand=hand), name)

    def _descend(self) -> None:
        scene = self._workspace.scene
        self._workspace.document.edit(edits.descend_from(scene, scene.hand), "descend from here")
        self._workspace.player.resume()
