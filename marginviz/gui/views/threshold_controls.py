"""Typing the threshold, and finding the cheapest from the costs of the two errors."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.confusion_chart import amount
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import enable, label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.number_field import NumberField
from marginviz.gui.widgets.theme import hide_when_presenting
from marginviz.learn.errors import InputError
from marginviz.learn.metrics import Ranking
from marginviz.learn.prose import number
from marginviz.learn.weights import HEAVIEST, LIGHTEST
from marginviz.scene import edits

_THRESHOLD = "A point is called positive where f(x) is above this. The fit stays as it is."
_RESET = "Decide by the sign of f(x) again."
_TAKE = "Take the threshold at which the training points’ errors cost least."
_ERRORS = {
    "false alarm": "What it costs to call a negative point positive.",
    "miss": "What it costs to call a positive point negative.",
}


class ThresholdControls(QWidget):
    """A cost that is left empty is 1, once the other has been typed."""

    costs_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.costs: list[float | None] = [None, None]
        #: The cheapest threshold and its total cost, if there are costs.
        self.cheapest: tuple[float, float] | None = None
        self._priced: tuple[object, ...] = ()
        self.field = NumberField("Threshold", _THRESHOLD, self.set_threshold)
        self.reset = button("Back to 0", _RESET, partial(self.set_threshold, 0.0))
        self.take = button("Cheapest", _TAKE, self._take)
        self.cost_fields: list[NumberField] = []
        costs = row(label("Cost of a", "note"))
        for k, (name, explanation) in enumerate(_ERRORS.items()):
            field = NumberField(f"Cost of a {name}", explanation, partial(self._set_cost, k))
            field.setPlaceholderText("1")
            self.cost_fields.append(field)
            costs.addWidget(label(name, "note"))
            costs.addWidget(field)
        first = row(label("Threshold", "note"), self.field, self.reset, self.take)
        self.setLayout(column(first, costs, spacing=4))
        hide_when_presenting(self.reset)

    @property
    def verdict(self) -> str:
        if self.cheapest is None:
            return ""
        threshold, total = self.cheapest
        return (
            f"◇ The cheapest threshold is {number(threshold, 12)}, at a cost of {amount(total)}. "
            "It is chosen on the training points, never the test points."
        )

    def display(self, training: Ranking | None) -> None:
        threshold = self._workspace.scene.threshold
        self.field.display(threshold)
        for field, cost in zip(self.cost_fields, self.costs, strict=True):
            field.display(cost)
        if self._priced != (priced := (training, *self.costs)):
            self._priced, self.cheapest = priced, None
            if training and any(self.costs):
                self.cheapest = training.cheapest(*(cost or 1.0 for cost in self.costs))
        enable(self.reset, None if threshold else "The threshold is 0.", _RESET)
        obstacle = "Wait for the curves." if any(self.costs) else "Type a cost below first."
        if self.cheapest:
            obstacle = "That is the threshold in use." * (self.cheapest[0] == threshold)
        enable(self.take, obstacle or None, _TAKE)

    def set_threshold(self, threshold: float, gesture: object = None) -> None:
        scene = self._workspace.scene
        if scene.is_binary:  # The view may still be showing the last data.
            scene = edits.with_threshold(scene, threshold)
            self._workspace.document.edit(scene, "move the threshold", gesture)
            self.field.display(threshold)

    def _take(self) -> None:
        if self.cheapest:
            self.set_threshold(self.cheapest[0])

    def _set_cost(self, k: int, cost: float | None) -> None:
        if cost is not None and not LIGHTEST <= cost <= HEAVIEST:
            raise InputError(
                f"A cost must be a number from {LIGHTEST:g} to {HEAVIEST:g}, not {number(cost)}."
            )
        self.costs[k] = cost
        self.cost_fields[k].display(cost)
        self.costs_changed.emit()
