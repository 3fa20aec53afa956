"""A row of large numbers, each above its name."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from marginviz.gui.widgets.fitted_label import FittedLabel
from marginviz.gui.widgets.labels import describe
from marginviz.gui.widgets.restyling import line_height, styled

NOTHING = "–"


class Figures(QWidget):
    def __init__(self, explanations: dict[str, str]) -> None:
        super().__init__()
        self.values = [FittedLabel("figure", 1.75) for _ in explanations]
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 6, 8, 4)
        grid.setVerticalSpacing(0)
        styled(self, lambda: grid.setHorizontalSpacing(max(10, line_height() - 10)))
        for place, (name, explanation) in enumerate(explanations.items()):
            caption = FittedLabel("note", 0.92)
            caption.setText(name)
            for line, widget in enumerate((self.values[place], caption)):
                describe(widget, name, explanation)
                grid.addWidget(widget, line, place)
            grid.setColumnStretch(place, len(name) + 8)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.display(None)

    def display(self, texts: Sequence[str | None] | None) -> None:
        for value, text in zip(self.values, texts or [None] * len(self.values), strict=True):
            value.setText(text or NOTHING)
