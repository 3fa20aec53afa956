"""The numbers of the line on show."""

import math

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import NOTHING, NumberRow, ShrinkToFitLabel, describe
from marginviz.gui.widgets.layouts import column
from marginviz.gui.widgets.theme import styled
from marginviz.learn.prose import number, steady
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
        self.test_error = _line(
            "equation", "Test error", "Each point counts once. Decisions has more."
        )
        lines = column(self.equation, self.weights, self.closest, self.test_error, spacing=0)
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
        """In a presentation the equation does for w and b."""
        self.weights.setVisible(self._workspace.theme.zoom == 1)

    def _refresh(self) -> None:
        state = self._workspace.state
        fit = state.shown
        unit = _unit_of_plane(fit) if fit and not state.scene.is_planar else 1.0
        self._figures.display(_figures(state, fit, unit) if fit else None)
        texts = _lines(fit, unit) if fit else [f"f(x) = {NOTHING}", "", ""]
        for widget, text in zip((self.equation, self.weights, self.closest), texts, strict=True):
            widget.setText(text)
        self.test_error.setVisible(state.scene.source.holdout is not None)
        self.test_error.setText(_test_error(state))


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


def _figures(state: FitState, fit: Result, unit: float) -> list[str | None]:
    has_support = fit.problem.loss.has_support_vectors
    errors = state.training.errors if state.training and fit is state.fit else fit.errors
    count = len(fit.m)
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


def _test_error(state: FitState) -> str:
    training, test = state.training, state.test
    if training is None or test is None or not len(test.m):
        return f"test error {NOTHING}"
    return (
        f"training error {training.error_rate:.1%}, "
        f"test error {test.error_rate:.1%} ({test.errors:,} / {len(test.m):,})"
    )
