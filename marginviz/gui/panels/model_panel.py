"""The loss, the regulariser, the strength, the solver, and the rarer settings."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from marginviz.gui.panels.solver_panel import SolverPanel
from marginviz.gui.panels.strength_panel import StrengthPanel
from marginviz.gui.state.settings import Settings
from marginviz.gui.widgets.controls import CollapsibleSection, ComboBox, SegmentedButtons
from marginviz.gui.widgets.labels import enable, label
from marginviz.gui.widgets.layouts import column
from marginviz.learn.model_spec import Form, ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.regularisers import NONE, REGULARISERS
from marginviz.learn.scaling import SCALERS
from marginviz.scene.model_edits import with_option

_BIASES = [
    ("free", "Free", "b costs nothing. Only this gives the true maximum margin."),
    ("penalised", "Penalised", "b counts inside R like any weight, as in LinearSVC."),
]
_SCALING = "Scale the features before fitting. w and b are still shown in the data's units."


class ModelPanel(QWidget):
    def __init__(self, settings: Settings, losses: Iterable[str], *, scalable: bool) -> None:
        super().__init__()
        self._settings = settings
        self._weighed_form: Form = settings.model.form
        options = [(name, LOSSES[name].title, LOSSES[name].description) for name in losses]
        self.loss = ComboBox("Loss", "What each point costs, given its m = y·f(x).", options)
        self.regulariser = SegmentedButtons(
            (k, r.title, r.description) for k, r in REGULARISERS.items()
        )
        self.strength = StrengthPanel(settings)
        self.solver = SolverPanel(settings)
        self.bias = SegmentedButtons(_BIASES)
        self.scale = ComboBox(
            "Feature scaling", _SCALING, [(k, s.title, "") for k, s in SCALERS.items()]
        )
        scaling = [label("Feature scaling", "note"), self.scale] if scalable else []
        self.more = CollapsibleSection(
            "Bias and scaling" if scalable else "Bias",
            column(label("Bias b", "note"), self.bias, *scaling),
        )
        self.setLayout(
            column(
                column(label("Loss", "heading"), self.loss),
                column(label("Regulariser", "heading"), self.regulariser),
                self.strength,
                self.solver,
                self.more,
                spacing=10,
            )
        )
        self.loss.chosen.connect(self._choose_loss)
        self.regulariser.chosen.connect(self._choose_regulariser)
        self.bias.chosen.connect(lambda bias: self._set("change the bias", bias=bias))
        self.scale.chosen.connect(lambda scale: self._set("change the scaling", scale=scale))
        settings.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model = self._settings.model
        self.loss.display(model.loss)
        self.loss.disable_options(lambda loss: model.obstacle("loss", loss))
        self.regulariser.display(model.regulariser)
        self.bias.display(model.bias)
        self.scale.display(model.scale)
        useless = None
        if model.loss_function.scale_free:
            useless = "Shrinking w changes no error, so a regulariser does nothing."
        for name, each in self.regulariser.buttons.items():
            enable(
                each,
                useless or model.obstacle("regulariser", name),
                REGULARISERS[name].description,
            )
        if model.regulariser == NONE.name:
            useless = "Without a regulariser nothing is penalised."
        for name, _, explanation in _BIASES:
            enable(self.bias.buttons[name], useless, explanation)
        if not model.strength_obstacle:
            self._weighed_form = model.form
        self.more.set_in_use(model.bias != "free" or model.scale != "none")

    def _choose_loss(self, loss: str) -> None:
        self._change(with_option(self._settings.model, "loss", loss), "change the loss")

    def _choose_regulariser(self, name: str) -> None:
        self._change(
            with_option(self._settings.model, "regulariser", name), "change the regulariser"
        )

    def _change(self, model: ModelSpec, name: str) -> None:
        """With nothing to weigh against, the λ form applies: its objective is plain Σ loss."""
        form = "lambda" if model.strength_obstacle else self._weighed_form
        self._settings.set_model(model.with_form(form), name)

    def _set(self, name: str, **changes: Any) -> None:
        self._settings.set_model(replace(self._settings.model, **changes), name)
