"""The control for one of the model's options, made from the table of options."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from marginviz.gui.widgets.controls import ComboBox, SegmentedButtons, Slider
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.number_field import NumberField, whole
from marginviz.gui.widgets.theme import styled, text_width
from marginviz.learn.model_spec import OPTIONS, ModelSpec

#: Called with the option's name, its new value, and a token for the drag that it is part of.
Change = Callable[[str, Any, object], None]

#: Choices whose titles have no more letters than this between them fit side by side.
_SHORT = 16
_TICKS_PER_DECADE, _DECADES = 10, 3


class ChoiceControl(QWidget):
    def __init__(self, name: str, change: Change, caption: str = "note") -> None:
        super().__init__()
        self._name, option = name, OPTIONS[name]
        entries = [(key, each.title, each.description) for key, each in option.choices.items()]
        self.editor: SegmentedButtons | ComboBox = (
            SegmentedButtons(entries)
            if sum(len(title) for _, title, _ in entries) <= _SHORT
            else ComboBox(option.title, option.description, entries)
        )
        self.editor.chosen.connect(lambda value: change(name, value, None))
        self.caption = label(option.title, caption)
        self.setLayout(column(self.caption, self.editor))

    def display(self, model: ModelSpec, obstacle: Callable[[str], str | None]) -> None:
        self.editor.display(getattr(model, self._name))
        self.editor.disable_options(obstacle)


class NumberControl(QWidget):
    """A field to type in. A bounded number has a slider, which for a whole one is enough."""

    def __init__(self, name: str, change: Change) -> None:
        super().__init__()
        self._name, self._change, self._option = name, change, (option := OPTIONS[name])
        self._is_whole, bounded = option.kind is int, option.high < math.inf
        self._caption = label(option.title, "note")
        empty = f" Leave it empty for “{option.unset}”." if option.unset else ""
        self.field = NumberField(option.title, option.description + empty, self._type)
        self.field.setPlaceholderText(option.unset)
        reach = _TICKS_PER_DECADE * _DECADES
        limits = (
            (int(option.low), int(option.high)) if bounded and self._is_whole else (-reach, reach)
        )
        self.slider = Slider(option.title, option.description, *limits)
        self.slider.setPageStep(1 if self._is_whole else _TICKS_PER_DECADE)
        self.slider.slid.connect(self._slide)
        self.setLayout(row(self._caption, self.field, self.slider))
        self.slider.setVisible(bounded)
        self.field.setVisible(not (bounded and self._is_whole))
        if bounded and not self._is_whole:
            styled(self, lambda: self.field.setFixedWidth(text_width("0.000000")))
        else:
            widest = f"{option.title} {option.high:g} " if bounded else "Rate η "
            styled(self, lambda: self._caption.setMinimumWidth(text_width(widest)))

    def display(self, model: ModelSpec) -> None:
        value = getattr(model, self._name)
        self.field.display(value, 12 if self.slider.isHidden() else 6)
        if self.field.isHidden():
            self._caption.setText(f"{self._option.title} {value}")
            self.slider.display(value)
        elif not self.slider.isHidden():
            self.slider.display(round(_TICKS_PER_DECADE * math.log10(value)))

    def _type(self, value: float | None) -> None:
        self._change(
            self._name, whole(value) if self._is_whole and value is not None else value, None
        )

    def _slide(self, tick: int, gesture: object) -> None:
        value = tick if self._is_whole else float(f"{10 ** (tick / _TICKS_PER_DECADE):.2g}")
        self._change(self._name, value, gesture)
