"""How much each class and each row counts in the loss."""

import math
from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from marginviz.data.column_traits import is_id
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import ComboBox, Option, Slider
from marginviz.gui.widgets.labels import ShrinkToFitLabel, describe, enable, label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.number_field import NumberField
from marginviz.gui.widgets.theme import styled, text_width
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted, isolated, quoted
from marginviz.learn.weights import BALANCED, HEAVIEST, LIGHTEST, class_weights, faulty_weight
from marginviz.scene import edits
from marginviz.scene.scene import Scene

_BY_HAND = "by hand"
_KINDS: list[Option] = [
    (None, "None", "Every class has the weight 1."),
    (BALANCED, "Balanced", "Each class weighs the same in all, so a rare one’s rows count more."),
    (_BY_HAND, "By hand", "Type a weight for each class."),
]
_TICKS_PER_DECADE, _DECADES, _LONGEST_NAME = 20, 2, 18
_OF_POINTS = "A weight of 3 counts as three copies of a point, and 0 leaves it out. Keys: < and >"


class ClassWeightsPanel(QWidget):
    """The fields show the weights in force. Typing in one sets them all by hand."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.kind = ComboBox("Class weights", "What each class’s losses are multiplied by.", _KINDS)
        self.fields: list[NumberField] = []
        self._captions: list[ShrinkToFitLabel] = []
        self._names: tuple[str, ...] = ()
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._grid.setColumnStretch(0, 1)
        self._each = boxed(self._grid)
        self.setLayout(column(label("Class weights", "note"), self.kind, self._each))
        self.kind.chosen.connect(self._choose)
        workspace.throttle.scene_changed.connect(self._refresh)
        workspace.throttle.fit_changed.connect(self._refresh)
        self._refresh()

    @property
    def _in_force(self) -> dict[str, float]:
        """Balanced weights are the last fit's, as a corpus is slow to count. They may be none."""
        scene, result = self._workspace.scene, self._workspace.state.result
        names, given = scene.source.class_names, scene.model.class_weight
        if not isinstance(given, str):
            return dict.fromkeys(names, 1.0) | dict(given or ())
        if result is None or result.dataset.class_names != names:
            return {}
        return dict(zip(names, class_weights(given, result.dataset).tolist(), strict=True))

    def _refresh(self) -> None:
        scene = self._workspace.scene
        given = scene.model.class_weight
        self.kind.display(_BY_HAND if isinstance(given, tuple) else given)
        self._each.setVisible(given is not None)
        if given is None:
            return
        if scene.source.class_names != self._names:
            self._name_fields(scene.source.class_names)
        elif self._workspace.state.outdated is not None and given == BALANCED:
            return
        in_force = self._in_force
        for name, field in zip(self._names, self.fields, strict=False):
            field.display(in_force.get(name), 4 if given == BALANCED else 6)

    def _name_fields(self, names: tuple[str, ...]) -> None:
        self._names = names
        for k in range(len(self.fields), len(names)):
            self._captions.append(ShrinkToFitLabel("note"))
            self.fields.append(field := NumberField("", "", partial(self._type, k)))
            styled(field, partial(_narrow, field))
            self._grid.addWidget(self._captions[k], k, 0)
            self._grid.addWidget(field, k, 1)
            QWidget.setTabOrder(self.fields[k - 1] if k else self.kind, field)
        for k, (caption, field) in enumerate(zip(self._captions, self.fields, strict=True)):
            name = names[k] if k < len(names) else ""
            cut = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
            caption.setText(isolated(cut))
            describe(field, f"Weight of {isolated(name)}", f"The weight of {quoted(name)}.")
            for widget in (caption, field):
                widget.setVisible(k < len(names))

    def _choose(self, kind: str | None) -> None:
        self._set(self._by_hand() if kind == _BY_HAND else kind)

    def _type(self, k: int, weight: float) -> None:
        if k < len(names := self._workspace.scene.source.class_names):
            self._set(self._by_hand() | {names[k]: weight})

    def _by_hand(self) -> dict[str, float]:
        """The weights in force, as their fields show them."""
        weights = dict.fromkeys(self._workspace.scene.source.class_names, 1.0) | self._in_force
        if self._workspace.model.class_weight != BALANCED:
            return weights
        return {k: min(max(float(f"{w:.4g}"), LIGHTEST), HEAVIEST) for k, w in weights.items()}

    def _set(self, class_weight: object) -> None:
        scene = edits.with_model(self._workspace.scene, class_weight=class_weight)
        self._workspace.document.edit(scene, "change the class weights")


class RowWeightsPanel(QWidget):
    """For a table: the column that weighs its rows, and the weight of the selected points."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.column = ComboBox("Row weights", "A column that says how many rows each counts for.")
        self.problem = label("", "problem", wrap=True)
        self._columns = boxed(column(label("Row weights", "note"), self.column, self.problem))
        self._caption = ShrinkToFitLabel("note")
        self.field = NumberField("Point weight", _OF_POINTS, self._weigh)
        reach = _TICKS_PER_DECADE * _DECADES
        self.slider = Slider("Point weight", _OF_POINTS, -reach, reach)
        self.slider.setPageStep(_TICKS_PER_DECADE // 2)
        styled(self, partial(_narrow, self.field))
        # The list may appear in mid-drag, and must not push the slider from under the mouse.
        self.setLayout(column(self._caption, row(self.slider, self.field), self._columns))
        self.column.chosen.connect(self._choose)
        self.slider.slid.connect(self._slide)
        workspace.throttle.scene_changed.connect(self._refresh)
        workspace.selection.selection_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        source = self._workspace.scene.table_source
        table, choice = source.table, source.columns
        free = [k for k in table.numeric if k not in {*choice.columns, choice.label}]
        free = [k for k in free if k == choice.weight or not is_id(table.columns[k])]
        names: list[Option] = [(k, table.columns[k].name, "") for k in free]
        self.column.set_options([(None, "None", "Every row counts once."), *names])
        self.column.display(choice.weight)
        self._columns.setVisible(bool(free))
        self.problem.hide()
        weights = edits.weights_of(self._workspace.scene, self._workspace.selection.selected)
        count = len(weights)
        self._caption.setText(
            f"Weight of {counted(count, 'selected point')}" if count else "Select points to weigh"
        )
        is_one = count and weights.min() == weights.max()
        self.field.display(weights[0] if is_one else None, 6)
        typical = max(float(weights.mean()), LIGHTEST) if count else 1.0
        self.slider.display(round(_TICKS_PER_DECADE * math.log10(typical)))
        for control in (self.field, self.slider):
            enable(control, None if count else "Select some points first.", _OF_POINTS)

    def _choose(self, index: int | None) -> None:
        try:
            self._edit(edits.with_weight_column(self._workspace.scene, index), "change row weights")
        except InputError as error:
            self._refresh()
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self._refresh()

    def _slide(self, tick: int, gesture: object) -> None:
        self._weigh(float(f"{10 ** (tick / _TICKS_PER_DECADE):.2g}"), gesture)

    def _weigh(self, weight: float, gesture: object = None) -> None:
        if fault := faulty_weight(np.array([weight])):
            raise InputError(f"That weight {fault[1]}. Type one such as 3, or 0 to leave it out.")
        if len(rows := self._workspace.selection.selected):
            scene = edits.weigh_points(self._workspace.scene, rows, weight)
            self._edit(scene, "weigh points", gesture)

    def _edit(self, scene: Scene, name: str, gesture: object = None) -> None:
        before, after = self._workspace.scene.dataset, scene.dataset
        for label_name, had, has in zip(
            after.class_names, before.class_sizes, after.class_sizes, strict=True
        ):
            if had and not has:
                raise InputError(
                    f"Every point of {quoted(label_name)} would have the weight 0. "
                    "Give at least one a weight above 0."
                )
        self._workspace.document.edit(scene, name, gesture)


def _narrow(field: NumberField) -> None:
    field.setFixedWidth(text_width("0.000000"))
