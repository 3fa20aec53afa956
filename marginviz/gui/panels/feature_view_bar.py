"""The bar under a plane of many features: which view it shows, and where a slice is taken."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QBoxLayout, QWidget

from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import ComboBox, SegmentedButtons, Slider, button
from marginviz.gui.widgets.labels import enable, label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import is_enlarged, styled, text_width
from marginviz.learn.arrays import Floats
from marginviz.learn.prose import number
from marginviz.scene.display import Slice
from marginviz.scene.feature_views import typical_row, weightiest_features

_TICKS = 100
_WHOLE = "All the features at once, from the direction that shows the fit best."
_SLICE = "Two features as the axes, with the others held at fixed values."
_MEDIANS = "Hold every other feature at its median."
_THROUGH = "Hold every other feature at the selected point’s value."


class FeatureViewBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: object = None
        self.kind = SegmentedButtons([(False, "Margin view", _WHOLE), (True, "Slice", _SLICE)])
        self.across = ComboBox("Slice across", "The feature along the horizontal axis.")
        self.up = ComboBox("Slice up", "The feature along the vertical axis.")
        self.held = ComboBox("Held feature", "The feature that the slider sets.")
        self.slider = Slider("Held value", "The value at which it is held.", 0, _TICKS)
        self.value = label("", "note")
        self.medians = button("Medians", _MEDIANS, lambda: self._hold(None))
        self.through = button("At the point", _THROUGH, self._hold_at_selection)
        self._axes = boxed(row(label("across", "note"), self.across, label("up", "note"), self.up))
        value = row(label("hold", "note"), self.held, self.slider, self.value)
        self._holding = boxed(holding := row(value, row(self.medians, self.through)))
        holding.setStretch(0, 1)
        top = row(self.kind, self._axes, None)
        top.setStretch(1, 100)
        self.setLayout(column(top, self._holding, spacing=3))
        styled(self, partial(self._restyle, top, holding))
        self.kind.chosen.connect(self._choose_kind)
        self.across.chosen.connect(lambda feature: self._choose_axis(0, feature))
        self.up.chosen.connect(lambda feature: self._choose_axis(1, feature))
        self.held.chosen.connect(self._show_held)
        self.slider.slid.connect(self._slide)
        workspace.throttle.scene_changed.connect(self._refresh)
        workspace.document.display_changed.connect(self._refresh)
        workspace.selection.selection_changed.connect(self._offer_selection)
        self._refresh()

    def _restyle(self, *rows: QBoxLayout) -> None:
        """The stage is narrow, so there each row is broken in two."""
        self.value.setFixedWidth(text_width("−0.0000"))
        ways = QBoxLayout.Direction
        for each in rows:
            each.setDirection(ways.TopToBottom if is_enlarged() else ways.LeftToRight)

    def _refresh(self) -> None:
        scene = self._workspace.scene
        cut, names = scene.display.slice, scene.source.feature_names
        shown = names, cut, scene.split is None
        if shown == self._shown:
            return
        self._shown = shown
        self.setVisible(len(names) > 2)
        self.kind.buttons[False].setText("Margin view" if scene.split else "Class view")
        self.kind.display(cut is not None)
        for widget in (self._axes, self._holding):
            widget.setVisible(cut is not None)
        if cut:
            options = [(k, name, name) for k, name in enumerate(names)]
            for box, feature in zip((self.across, self.up), cut.axes, strict=True):
                box.set_options(options)
                box.display(feature)
            self.held.set_options(each for each in options if each[0] not in cut.axes)
            enable(self.medians, None if cut.held else "They are at their medians.", _MEDIANS)
            self._show_held()
            self._offer_selection()

    def _offer_selection(self) -> None:
        chosen = len(self._workspace.selection.selected) == 1
        enable(self.through, None if chosen else "Click a point first, to select it.", _THROUGH)

    def _show_held(self) -> None:
        value, (low, high) = self._held_row()[self.held.value], self._range()
        self.value.setText(number(value, 4))
        self.slider.display(round(_TICKS * np.clip((value - low) / (high - low), 0, 1)))

    def _choose_kind(self, sliced: bool) -> None:
        workspace = self._workspace
        if sliced != (workspace.scene.display.slice is not None):
            fit = workspace.state.shown if workspace.shows_its_data else None
            workspace.show_slice(Slice(weightiest_features(fit)) if sliced else None)

    def _choose_axis(self, axis: int, feature: int) -> None:
        """Choosing what the other axis has swaps the two."""
        cut = self._workspace.scene.display.slice
        assert cut
        other = cut.axes[axis] if feature == cut.axes[1 - axis] else cut.axes[1 - axis]
        self._workspace.show_slice(
            cut._replace(axes=(other, feature) if axis else (feature, other))
        )

    def _slide(self, tick: int) -> None:
        held, (low, high) = self._held_row(), self._range()
        feature, value = self.held.value, low + (high - low) * tick / _TICKS
        for group in self._workspace.scene.dataset.indicator_groups:
            if feature in group:
                value = float(tick > _TICKS / 2)
                held[list(group)] *= 1 - value  # A row has only one of a column's words.
        held[feature] = value
        self._hold(held)

    def _hold_at_selection(self) -> None:
        dataset = self._workspace.scene.dataset
        self._hold(dataset.X[indices_of(self._workspace.selection.selected, dataset)[0]])

    def _hold(self, held: Floats | None) -> None:
        cut = self._workspace.scene.display.slice
        assert cut
        self._workspace.show_slice(Slice(cut.axes, None if held is None else (*held.tolist(),)))

    def _held_row(self) -> Floats:
        scene = self._workspace.scene
        held = scene.display.slice and scene.display.slice.held
        return np.array(held) if held else typical_row(scene.dataset)

    def _range(self) -> tuple[float, float]:
        dataset = self._workspace.scene.dataset
        values = dataset.far.without(dataset.X[:, self.held.value])
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        return (low, high) if low < high else (low - max(1, abs(low)), high + max(1, abs(low)))
