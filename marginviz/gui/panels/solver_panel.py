"""The solver, and the learning rate, step limit and seed of those that take steps."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from marginviz.gui.state.settings import Settings
from marginviz.gui.widgets.controls import ComboBox
from marginviz.gui.widgets.labels import label, tip
from marginviz.gui.widgets.layouts import column
from marginviz.gui.widgets.number_field import NumberField, whole
from marginviz.learn.prose import number
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.learn.timeline import Moment

_RATE = "The learning rate η. Leave it empty for an automatic one."


class SolverPanel(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        options = [(name, rule.title, rule.description) for name, rule in SOLVERS.items()]
        self.solver = ComboBox("Solver", "Jump to the optimum, or watch the steps.", options)
        self.rate = NumberField("Rate η", _RATE, lambda rate: self._set("η", learning_rate=rate))
        self.steps = NumberField(
            "Steps",
            "Stop after this many steps. Leave it empty for a generous limit.",
            lambda steps: self._set("the steps", steps=None if steps is None else whole(steps)),
        )
        self.seed = NumberField(
            "Seed",
            "Another seed shuffles the points differently.",
            lambda seed: self._set("the seed", seed=whole(seed)),
        )
        self.rate.setPlaceholderText("automatic")
        self.steps.setPlaceholderText("as needed")
        self._form = QFormLayout(horizontalSpacing=5, verticalSpacing=4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in (self.rate, self.steps, self.seed):
            self._form.addRow(label(field.accessibleName(), "note"), field)
        self.setLayout(column(label("Solver", "heading"), self.solver, self._form))
        self.solver.chosen.connect(settings.use_solver)
        settings.changed.connect(self._refresh)
        self._refresh()

    def show_automatic_rate(self, moment: Moment) -> None:
        leg, iterate = moment
        if leg.solver.rate is None:
            moved = iterate.direction is not None
            self.rate.setPlaceholderText(f"auto: {number(iterate.rate)}" if moved else "automatic")
            self.rate.setToolTip(tip(f"{_RATE} Now: {leg.solver.schedule}"))

    def _refresh(self) -> None:
        model = self._settings.model
        used = model.solver_type.options
        self.solver.display(model.solver)
        for field, value, applies in (
            (self.rate, model.learning_rate, "learning_rate" in used),
            (self.steps, model.steps, "steps" in used),
            (self.seed, model.seed, "seed" in used),
        ):
            field.display(value)
            if self._form.isRowVisible(field) != bool(applies):
                self._form.setRowVisible(field, bool(applies))

    def _set(self, what: str, **changes: Any) -> None:
        self._settings.set_model(replace(self._settings.model, **changes), f"change {what}")
