"""λ, C or ν: one setting with three names, on a slider and as a typed value."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from marginviz.explain.nu import nu_figures
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import SegmentedButtons, Slider
from marginviz.gui.widgets.labels import enable, label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.number_field import NumberField
from marginviz.gui.widgets.theme import is_enlarged, line_height, styled
from marginviz.learn.model_spec import LEAST_NU, Form, ModelSpec
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.prose import number
from marginviz.learn.scikit import scikit_strength
from marginviz.scene.strength_edits import NU_EXPLANATION, in_form, nu_limit, nu_obstacle

_TICKS_PER_DECADE, _DECADES = 20, 4
_REACH = _TICKS_PER_DECADE * _DECADES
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
                ("nu", "ν", NU_EXPLANATION),
            ]
        )
        #: ν has no button until it is used, or the hulls that it reduces are shown.
        self._offers_nu = False
        self.field = NumberField("Strength", _EXPLANATION, self._type)
        self.slider = Slider("Strength", _EXPLANATION, -_REACH, _REACH)
        self.slider.setPageStep(_TICKS_PER_DECADE // 2)
        self.equivalents = label("", "note", wrap=True)
        styled(self, self._set_sizes)
        self.hard = QCheckBox("Hard margin (C → ∞)")
        heading = label("Strength", "heading")
        self.setLayout(
            column(heading, row(self.form, self.field), self.slider, self.equivalents, self.hard)
        )
        self.form.chosen.connect(self._choose_form)
        self.slider.slid.connect(self._slide)
        self.hard.clicked.connect(self._harden)
        workspace.changed.connect(self._refresh)
        workspace.throttle.fit_changed.connect(self._show_nu)
        workspace.document.display_changed.connect(self._offer_nu)
        workspace.throttle.scene_changed.connect(self._offer_nu)
        styled(self, self._refresh)

    def _refresh(self) -> None:
        model = self._workspace.model
        unused = _why_unused(model)
        self.form.display(model.form)
        self.form.setEnabled(not (unused or model.hard))
        hard_value = math.inf if model.form == "C" else None
        self.field.display(hard_value if model.hard else model.strength, 6)
        explanation = NU_EXPLANATION if model.form == "nu" else _EXPLANATION
        enable(self.field, unused, explanation)
        enable(
            self.slider, unused or ("A hard margin has no C." if model.hard else None), explanation
        )
        self.hard.setChecked(model.hard)
        enable(self.hard, None if model.hard else model.hard_margin_obstacle or unused, _HARD)
        enable(self.form.buttons["nu"], nu_obstacle(self._workspace.scene), NU_EXPLANATION)
        self._offer_nu()
        self._show_nu()
        if model.form != "nu":
            exponent = math.log10(model.strength) if model.strength else -_DECADES
            self.slider.display(round(_TICKS_PER_DECADE * exponent), (-_REACH, _REACH))
            self.equivalents.setText(unused or _equivalents(model, self._workspace.count))

    def _show_nu(self) -> None:
        """Its limit and its equivalent C depend on the points."""
        scene, state = self._workspace.scene, self._workspace.state
        if scene.model.form == "nu":
            step, ticks = _nu_ticks(nu_limit(scene))
            self.slider.display(min(round(scene.model.strength / step), ticks), (1, ticks))
            fit = (state.part or state.fit) if state.scene.model.form == "nu" else None
            self.equivalents.setText(nu_figures(fit))

    def _offer_nu(self) -> None:
        scene = self._workspace.scene
        if not self._offers_nu and (scene.model.form == "nu" or "hulls" in scene.display.overlays):
            self._offers_nu = True
            self._set_sizes()

    def _set_sizes(self) -> None:
        # It keeps all its lines, or ticking the box below would move that from under the mouse.
        self.equivalents.setMinimumHeight(
            (3 if self._offers_nu else 2 - is_enlarged()) * line_height()
        )
        self.form.buttons["nu"].setVisible(self._offers_nu)
        self.form.setFixedWidth((2 + self._offers_nu) * (2 * line_height() + 4) - 4)

    def _choose_form(self, form: Form) -> None:
        workspace = self._workspace
        model = in_form(workspace.scene, workspace.state, form)
        workspace.set_model(model, f"switch to {model.symbol}")

    def _type(self, value: float) -> None:
        model = self._workspace.model
        typed = model.with_options(**{"lam" if model.form == "lambda" else model.form: value})
        self._workspace.set_model(typed, f"change {model.symbol}")

    def _slide(self, tick: int, gesture: object) -> None:
        if self._workspace.model.form == "nu":
            step, _ = _nu_ticks(nu_limit(self._workspace.scene))
            self._set(gesture, strength=max(float(f"{tick * step:.3g}"), LEAST_NU))
        else:
            self._set(gesture, strength=float(f"{10 ** (tick / _TICKS_PER_DECADE):.2g}"))

    def _harden(self, hard: bool) -> None:
        model = replace(in_form(self._workspace.scene, self._workspace.state, "C"), hard=hard)
        self._workspace.set_model(model, "hard margin" if hard else "soft margin")

    def _set(self, gesture: object, **changes: Any) -> None:
        model = replace(self._workspace.model, **changes)
        self._workspace.set_model(model, f"change {model.symbol}", gesture)


def _nu_ticks(limit: float) -> tuple[float, int]:
    """A round step, and how many of them reach the limit: from 30 to 300."""
    step = 10.0 ** math.floor(math.log10(limit / 30))
    return step, math.floor(limit / step * (1 + 1e-12))


def _why_unused(model: ModelSpec) -> str | None:
    if model.loss_function.scale_free:
        return "Not used: this loss ignores ‖w‖."
    return "Not used without a regulariser." if model.regulariser == NONE.name else None


def _equivalents(model: ModelSpec, count: int) -> str:
    if model.hard:
        return "No slack is allowed."
    other = f"λ = {number(model.lam)}" if model.form == "C" else f"C = {number(model.C)}"
    scikit = scikit_strength(model, count)
    theirs = f"'s {scikit.parameter} = {number(scikit.value)}" if scikit else " has no such model"
    return other + (", " if is_enlarged() else "\n") + f"scikit-learn{theirs}"
