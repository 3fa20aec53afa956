"""λ or C: one setting with two names, on a logarithmic slider and as a typed value."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import SegmentedButtons, Slider
from marginviz.gui.widgets.labels import enable, label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.number_field import NumberField
from marginviz.gui.widgets.theme import line_height, styled
from marginviz.learn.model_spec import Form, ModelSpec
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.prose import number
from marginviz.learn.scikit import scikit_strength

_TICKS_PER_DECADE, _DECADES = 20, 4
_EXPLANATION = (
    "A large C, which is a small λ, fits the points closely. "
    "A small C keeps w short, and the margin wide."
)
_HARD = "Allow no point inside the margin. That works only if a line separates the classes."


class StrengthPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.form = SegmentedButtons(
            [
                ("lambda", "λ", "Write the objective as Σ loss + λ·R."),
                ("C", "C", "Write the objective as R + C·Σ loss, where C = 1/λ."),
            ]
        )
        styled(self, lambda: self.form.setFixedWidth(4 * line_height() + 4))
        self.field = NumberField("Strength", _EXPLANATION, self._type)
        reach = _TICKS_PER_DECADE * _DECADES
        self.slider = Slider("Strength", _EXPLANATION, -reach, reach)
        self.slider.setPageStep(_TICKS_PER_DECADE // 2)
        self.equivalents = label("", "note", wrap=True)
        # It keeps its two lines, or ticking the box below would move that from under the mouse.
        styled(self, lambda: self.equivalents.setMinimumHeight(2 * line_height()))
        self.hard = QCheckBox("Hard margin (C → ∞)")
        heading = label("Strength", "heading")
        self.setLayout(
            column(heading, row(self.form, self.field), self.slider, self.equivalents, self.hard)
        )
        self.form.chosen.connect(self._choose_form)
        self.slider.slid.connect(self._slide)
        self.hard.clicked.connect(self._harden)
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model = self._workspace.model
        unused = _why_unused(model)
        self.form.display(model.form)
        self.form.setEnabled(not (unused or model.hard))
        hard_value = math.inf if model.form == "C" else None
        self.field.display(hard_value if model.hard else model.strength, 6)
        exponent = math.log10(model.strength) if model.strength else -_DECADES
        self.slider.display(round(_TICKS_PER_DECADE * exponent))
        enable(self.field, unused, _EXPLANATION)
        enable(
            self.slider, unused or ("A hard margin has no C." if model.hard else None), _EXPLANATION
        )
        self.hard.setChecked(model.hard)
        enable(self.hard, None if model.hard else model.hard_margin_obstacle or unused, _HARD)
        self.equivalents.setText(unused or _equivalents(model, self._workspace.count))

    def _choose_form(self, form: Form) -> None:
        self._workspace.set_model(self._workspace.model.with_form(form), "switch λ and C")

    def _type(self, value: float) -> None:
        model = self._workspace.model
        typed = model.with_options(C=value) if model.form == "C" else model.with_options(lam=value)
        self._workspace.set_model(typed, f"change {model.symbol}")

    def _slide(self, tick: int, gesture: object) -> None:
        self._set(gesture, strength=float(f"{10 ** (tick / _TICKS_PER_DECADE):.2g}"))

    def _harden(self, hard: bool) -> None:
        model = replace(self._workspace.model.with_form("C"), hard=hard)
        self._workspace.set_model(model, "hard margin" if hard else "soft margin")

    def _set(self, gesture: object, **changes: Any) -> None:
        model = replace(self._workspace.model, **changes)
        self._workspace.set_model(model, f"change {model.symbol}", gesture)


def _why_unused(model: ModelSpec) -> str | None:
    if model.loss_function.scale_free:
        return "Not used: this loss ignores ‖w‖."
    return "Not used without a regulariser." if model.regulariser == NONE.name else None


def _equivalents(model: ModelSpec, count: int) -> str:
    if model.hard:
        return "No slack is allowed."
    other = f"λ = {number(model.lam)}" if model.form == "C" else f"C = {number(model.C)}"
    scikit = scikit_strength(model, count)
    if scikit is None:
        return f"{other}\nscikit-learn has no such model"
    return f"{other}\nscikit-learn's {scikit.parameter} = {number(scikit.value)}"
