"""The kernel, with its γ and degree."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from marginviz.gui.state.settings import Settings
from marginviz.gui.widgets.controls import CollapsibleSection, ComboBox, Slider
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.number_field import NumberField
from marginviz.gui.widgets.theme import styled, text_width
from marginviz.learn.kernels import KERNELS, MOST_DEGREE
from marginviz.scene.model_edits import with_option

_TICKS_PER_DECADE, _DECADES = 10, 3
_GAMMA = "A larger γ lets the boundary bend more sharply. It depends on the data's units."


class KernelPanel(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        options = [(name, kernel.title, kernel.description) for name, kernel in KERNELS.items()]
        self.kernel = ComboBox(
            "Kernel",
            "For when no line will do.",
            options,
        )
        self.gamma = NumberField("γ", _GAMMA, lambda gamma: self._set("γ", None, gamma=gamma))
        styled(self, lambda: self.gamma.setFixedWidth(text_width("0.000000")))
        reach = _TICKS_PER_DECADE * _DECADES
        self.gamma_slider = Slider("γ", _GAMMA, -reach, reach)
        self.degree = Slider("Degree", "The highest power of x₁ and x₂.", 1, MOST_DEGREE)
        self.degree.setPageStep(1)
        self._degree_name = label("", "note")
        styled(self, lambda: self._degree_name.setFixedWidth(text_width("Degree 10 ")))
        self._gamma_row = boxed(row(label("γ", "note"), self.gamma, self.gamma_slider))
        self._degree_row = boxed(row(self._degree_name, self.degree))
        self.fold = CollapsibleSection(
            "Kernel", column(self.kernel, self._gamma_row, self._degree_row)
        )
        self.setLayout(column(self.fold))
        self.kernel.chosen.connect(self._choose)
        self.gamma_slider.slid.connect(self._slide_gamma)
        self.degree.slid.connect(lambda degree, drag: self._set("the degree", drag, degree=degree))
        settings.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model = self._settings.model
        self.kernel.display(model.kernel)
        self.gamma.display(model.gamma, 6)
        self.gamma_slider.display(round(_TICKS_PER_DECADE * math.log10(model.gamma)))
        self.degree.display(model.degree)
        self._degree_name.setText(f"Degree {model.degree}")
        self._gamma_row.setVisible("gamma" in model.kernel_type.options)
        self._degree_row.setVisible("degree" in model.kernel_type.options)
        self.fold.set_in_use(not model.is_linear)

    def _choose(self, kernel: str) -> None:
        self._settings.set_model(
            with_option(self._settings.model, "kernel", kernel), "change the kernel"
        )

    def _slide_gamma(self, tick: int, gesture: object) -> None:
        self._set("γ", gesture, gamma=float(f"{10 ** (tick / _TICKS_PER_DECADE):.2g}"))

    def _set(self, what: str, gesture: object, **changes: Any) -> None:
        self._settings.set_model(
            replace(self._settings.model, **changes), f"change {what}", gesture
        )
