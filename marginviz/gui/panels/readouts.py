"""The numbers of the line on show."""

import math

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import NOTHING, NumberRow, ShrinkToFitLabel, describe
from marginviz.gui.widgets.layouts import column
from marginviz.gui.widgets.theme import styled
from marginviz.learn.prose import isolated, number, steady
from marginviz.learn.result import BinaryResult, Result
from marginviz.scene.fit_state import FitState

_FIGURES = {
    "margin 1/‖w‖": "The distance from the boundary to the lines f = ±1.",
    "support vectors": "The points with m ≤ 1. Only the two hinge losses have them.",
    "training errors": "The points with m ≤ 0.",
}


class Readouts(QWidget):
    #: It has another width, or wants another height.
    reshaped = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._figures = NumberRow(_FIGURES)
        self.margin, self.support, self.errors = self._figures.values
        self.equation = _line("equation", "The line", "The boundary is where f(x) = 0.")
        self.weights = _line("note", "w and b", "In the data's units. Select them to copy.")
        self.closest = _line(
            "note", "Closest distance", "It equals the margin only for a hard margin."
        )
        self.confusion = ConfusionTable()
        lines = column(self.equation, self.weights, self.closest, self.confusion, spacing=0)
        lines.setContentsMargins(8, 4, 8, 4)
        self.setLayout(column(self._figures, lines, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        styled(self, self._simplify)
        workspace.live.changed.connect(self._refresh)
        self._refresh()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.reshaped.emit()
        return handled

    def _simplify(self) -> None:
        """In a presentation the equation does for w and b, and the test error for its matrix."""
        self.confusion.show_matrix(self._workspace.theme.zoom == 1)
        self.weights.setVisible(self._workspace.theme.zoom == 1)

    def _refresh(self) -> None:
        state = self._workspace.state
        fit = state.shown
        unit = _unit_of_plane(fit) if fit and not state.scene.is_planar else 1.0
        self._figures.display(_figures(fit, unit) if fit else None)
        texts = _lines(fit, unit) if fit else [f"f(x) = {NOTHING}", "", ""]
        for widget, text in zip((self.equation, self.weights, self.closest), texts, strict=True):
            widget.setText(text)
        self.confusion.display(state)


def _line(role: str, name: str, explanation: str) -> QLabel:
    widget = ShrinkToFitLabel(role)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    describe(widget, name, explanation)
    return widget


def _unit_of_plane(fit: Result) -> float:
    """What turns distances in the data's units into the margin view's, which are the solver's."""
    if fit.model.scale == "none" or not (isinstance(fit, BinaryResult) and fit.has_line):
        return 1.0
    return fit.classifier.length / math.hypot(*fit.solution.theta[:-1])


def _figures(fit: Result, unit: float) -> list[str | None]:
    has_support = fit.problem.loss.has_support_vectors
    errors, count = fit.errors, len(fit.m)
    return [
        steady(fit.margin * unit) if fit.has_line and isinstance(fit, BinaryResult) else None,
        f"{np.count_nonzero(fit.support):,}" if has_support else None,
        f"{errors:,} / {count:,}" if count < 10_000 else f"{number(100 * errors / count, 3)}%",
    ]


def _lines(fit: Result, unit: float) -> list[str]:
    classifier = fit.classifier
    if not isinstance(fit, BinaryResult):
        return [classifier.equation, classifier.description, "Each line has a margin of its own."]
    distance = steady(fit.closest * unit)
    closest = f"closest point: {distance} from the boundary"
    if unit != 1:
        closest = f"closest point: {distance}. It and the margin are scaled."
    if classifier.line is None:
        return [
            classifier.equation,
            classifier.description,
            "The margin is measured among features φ(x).",
        ]
    return [classifier.equation, classifier.description, closest if fit.has_line else ""]


_LONGEST_NAME = 12
#: More classes than this would crowd out the views, and get only their test error.
_MOST_TABULATED = 4


class ConfusionTable(QWidget):
    """A row for each true class, and a column for each class that the line says."""

    def __init__(self) -> None:
        super().__init__()
        self.errors = ShrinkToFitLabel("equation")
        describe(self, "Confusion matrix", "The held-out points, by true class and by verdict.")
        self._matrix = QWidget()
        self._wanted = True
        self.cells: list[list[QLabel]] = []
        self.setLayout(layout := column(self.errors, self._matrix, spacing=2))
        layout.setContentsMargins(0, 6, 0, 0)
        self._lay_out(2)
        self.hide()

    def show_matrix(self, shown: bool) -> None:
        self._wanted = shown
        self._matrix.setVisible(shown and bool(self.cells))

    def _lay_out(self, count: int) -> None:
        for child in self._matrix.findChildren(QLabel):
            child.setParent(None)
        self.cells = [[ShrinkToFitLabel("cell") for _ in range(count)] for _ in range(count)]
        self._truths = [ShrinkToFitLabel("note") for _ in range(count)]
        self._verdicts = [ShrinkToFitLabel("note") for _ in range(count)]
        grid = self._matrix.findChild(QGridLayout) or QGridLayout(self._matrix)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for k in range(count):
            grid.addWidget(self._verdicts[k], 0, k + 1)
            grid.addWidget(self._truths[k], k + 1, 0)
            for place, cell in enumerate(self.cells[k]):
                grid.addWidget(cell, k + 1, place + 1)
            for centred in (self._verdicts[k], *self.cells[k]):
                centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for place in range(_MOST_TABULATED + 1):
            grid.setColumnStretch(place, place <= count)
        self.show_matrix(self._wanted)

    def display(self, state: FitState) -> None:
        source, fit = state.scene.source, state.fit
        matrix = state.test.confusion if state.test else None
        self.setVisible(source.holdout is not None)
        if source.holdout is None:
            return
        names = source.class_names if len(source.class_names) <= _MOST_TABULATED else ()
        if len(names) != len(self.cells):
            self._lay_out(len(names))
        longest = _LONGEST_NAME - 2 * (len(names) - 2)
        for k, full in enumerate(names):
            name = isolated(full if len(full) <= longest else full[: longest - 1] + "…")
            self._truths[k].setText(f"is {name}")
            self._verdicts[k].setText(f"says {name}")
            for place, cell in enumerate(self.cells[k]):
                cell.setText(NOTHING if matrix is None else f"{matrix[k, place]:,}")
        if fit is None or matrix is None or not matrix.any():
            self.errors.setText(f"test error {NOTHING}")
            return
        count, wrong = matrix.sum(), matrix.sum() - matrix.trace()
        self.errors.setText(
            f"training error {fit.errors / len(fit.m):.1%}, "
            f"test error {wrong / count:.1%} ({wrong:,} / {count:,})"
        )
