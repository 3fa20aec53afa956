"""The numbers of the line on show."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from marginviz.explain.units import is_scaled, maximised_margin, scaled
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.labels import NOTHING, NumberRow, ShrinkToFitLabel, describe
from marginviz.gui.widgets.layouts import column
from marginviz.gui.widgets.theme import styled
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prose import number, steady
from marginviz.learn.result import BinaryResult, Result
from marginviz.scene.fit_state import FitState

_MARGIN = "margin 1/‖w‖"
_FIGURES = {
    _MARGIN: "The distance from the boundary to the lines f = ±1.",
    "support vectors": "The points with m ≤ 1. Only the two hinge losses have them.",
    "training errors": "The points with m ≤ 0.",
}
_BRIEF = "margin", "SVs", "errors"
_EDITED = "The test error is no longer that of the rows as they were opened."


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
        self.scaled_weights = _line(
            "note", "Scaled w and b", "Those of the scaled features, as in the objective."
        )
        self.closest = _line(
            "note", "Closest distance", "It equals the margin only for a hard margin."
        )
        self.test_error = _line(
            "equation", "Test error", "Each point counts once. Decisions has more."
        )
        self.test_note = _line("problem", "Edited test rows", _EDITED)
        self._lines = self.equation, self.weights, self.scaled_weights, self.closest
        lines = column(*self._lines, self.test_error, self.test_note, spacing=0)
        lines.setContentsMargins(8, 4, 8, 4)
        self.setLayout(column(self._figures, lines, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        styled(self, self._refresh)
        workspace.throttle.fit_changed.connect(self._refresh)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.reshaped.emit()
        return handled

    def _refresh(self) -> None:
        state = self._workspace.state
        fit, model = state.shown, state.scene.model
        brief = self._workspace.theme.zoom != 1
        names = [*(_BRIEF if brief else _FIGURES)]
        self._figures.rename(0, scaled(names[0], model), _about_margin(model, fit))
        for place, explanation in [*enumerate(_FIGURES.values())][1:]:
            self._figures.rename(place, names[place], explanation)
        self._figures.display(_figures(state, fit) if fit else None)
        texts = _lines(fit, brief=brief) if fit else [f"f(x) = {NOTHING}", "", "", ""]
        for widget, text in zip(self._lines, texts, strict=True):
            widget.setText(text)
        self.weights.setVisible(not brief or (model.is_linear and state.scene.is_planar))
        self.closest.setVisible(not brief or state.scene.hand is not None)
        self.equation.setVisible(not brief)
        has_both = is_scaled(model) and model.is_linear and state.scene.split is not None
        self.scaled_weights.setVisible(has_both and not brief)
        self.test_note.setText(state.scene.source.test_rows_note)
        self.test_note.setVisible(bool(self.test_note.text()))
        self.test_error.setVisible(state.scene.source.holdout is not None)
        self.test_error.setText(_test_error(state, brief=brief))


def _line(role: str, name: str, explanation: str) -> QLabel:
    widget = ShrinkToFitLabel(role)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    describe(widget, name, explanation)
    return widget


def _figures(state: FitState, fit: Result) -> list[str | None]:
    has_support = fit.problem.loss.has_support_vectors
    errors = state.training.errors if state.training and fit is state.fit else fit.errors
    count = len(fit.m)
    return [
        steady(maximised_margin(fit)) if _has_margin(fit) else None,
        f"{np.count_nonzero(fit.support):,}" if has_support else None,
        f"{errors:,} / {count:,}" if count < 10_000 else f"{number(100 * errors / count, 3)}%",
    ]


def _has_margin(fit: Result) -> bool:
    return fit.has_line and isinstance(fit, BinaryResult)


def _about_margin(model: ModelSpec, fit: Result | None) -> str:
    if not is_scaled(model):
        return _FIGURES[_MARGIN]
    text = f"{_FIGURES[_MARGIN]} It is that of the scaled features, which the fit maximises."
    if fit and _has_margin(fit) and fit.model.is_linear:
        return f"{text} In the data’s units it is {steady(fit.margin)}."
    return text


def _lines(fit: Result, *, brief: bool) -> list[str]:
    """The equation, the weights in both units, and the closest point."""
    classifier, model = fit.classifier, fit.model
    equation, weights = classifier.equation, classifier.description
    if not isinstance(fit, BinaryResult):
        return [equation, weights, "", "Each line has a margin of its own."]
    if classifier.line is None:
        where = "among φ(x), with x scaled" if is_scaled(model) else "among features φ(x)"
        return [equation, weights, "", f"The margin is measured {where}."]
    closest = ""
    if fit.has_line:
        distance = steady(fit.closest * (maximised_margin(fit) / fit.margin))
        closest = f"closest point: {scaled(distance, model)} from the boundary"
    if brief:
        *w, b = map(number, classifier.line)
        weights = f"w = ({', '.join(w)}), b = {b}"
    if not is_scaled(model):
        return [equation, weights, "", closest]
    return [
        equation,
        f"data’s units: {weights}",
        f"scaled: {classifier.scaled(fit.setup.scaling).description}",
        closest,
    ]


def _test_error(state: FitState, *, brief: bool) -> str:
    training, test = state.training, state.test
    if training is None or test is None or not len(test.m):
        return f"test error {NOTHING}"
    text = f"test error {test.error_rate:.1%} ({test.errors:,} / {len(test.m):,})"
    return text if brief else f"training error {training.error_rate:.1%}, {text}"
