"""Holding out a share of the points."""

import numpy as np
from PySide6.QtWidgets import QWidget

from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import CollapsibleSection, Slider, button
from marginviz.gui.widgets.labels import ShrinkToFitLabel, enable, label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.theme import styled, text_width
from marginviz.learn.prose import counted
from marginviz.scene import edits

_PERCENT_PER_TICK = 5
_RESHUFFLE = "Hold out other points, in the same share of each class."


class HoldoutPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        explanation = "The share of each class that is drawn hollow and never trained on."
        self.share = Slider("Share held out", explanation, 0, 80 // _PERCENT_PER_TICK)
        self.share.setPageStep(2)
        self._percent, self._count = label("", "note"), ShrinkToFitLabel("note")
        styled(self, lambda: self._percent.setFixedWidth(text_width("Hold out 00% ")))
        self.reshuffle = button("New split", _RESHUFFLE, self._reshuffle)
        last = row(self._count, self.reshuffle)
        last.setStretch(0, 1)
        content = column(row(self._percent, self.share), last)
        self.fold = CollapsibleSection("Test set", content)
        self.setLayout(column(self.fold))
        self.share.slid.connect(self._slide)
        workspace.throttle.scene_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        source = self._workspace.scene.source
        holdout = source.holdout
        share = holdout.share if holdout else 0
        self.share.display(round(100 * share / _PERCENT_PER_TICK))
        self._percent.setText(f"Hold out {share:.0%}")
        count = counted(int(np.count_nonzero(source.dataset.held_out)), "point") if holdout else ""
        self._count.setText(f"{count}, seed {holdout.seed}" if holdout else "")
        enable(self.reshuffle, None if holdout else "Hold out some points first.", _RESHUFFLE)
        self.fold.set_in_use(holdout is not None)

    def _slide(self, tick: int, gesture: object) -> None:
        holdout = self._workspace.scene.source.holdout
        self._hold_out(tick * _PERCENT_PER_TICK / 100, holdout.seed if holdout else 0, gesture)

    def _reshuffle(self) -> None:
        if holdout := self._workspace.scene.source.holdout:
            self._hold_out(holdout.share, holdout.seed + 1, None)

    def _hold_out(self, share: float, seed: int, gesture: object) -> None:
        scene = edits.with_holdout(self._workspace.scene, share, seed)
        self._workspace.document.edit(scene, "change the test set", gesture)
