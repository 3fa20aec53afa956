"""The controls of the model. A new option appears here by itself."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from marginviz.gui.panels.option_control import ChoiceControl, NumberControl
from marginviz.gui.panels.start_control import StartControl
from marginviz.gui.panels.strength_panel import StrengthPanel
from marginviz.gui.panels.weights_panel import ClassWeightsPanel, RowWeightsPanel
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import CollapsibleSection
from marginviz.gui.widgets.labels import enable, label, tip
from marginviz.gui.widgets.layouts import boxed, column
from marginviz.gui.widgets.theme import is_enlarged, styled
from marginviz.learn.kernels import KERNELS
from marginviz.learn.model_spec import OPTIONS, Form
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.prose import number
from marginviz.learn.schemes import SCHEMES
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.learn.timeline import Snapshot
from marginviz.scene.display import CONTROLS
from marginviz.scene.model_edits import with_option

_HEADED = "multiclass", "loss", "regulariser", "solver"
#: The options that stand under the choice of a solver or a kernel, while that one asks for them.
_OF_SOLVERS = [name for name in OPTIONS if any(name in each.options for each in SOLVERS.values())]
_OF_KERNELS = [*dict.fromkeys(name for each in KERNELS.values() for name in each.options)]
#: The convention is in the Edit menu.
_PLACED = *_HEADED, "kernel", "convention", *_OF_SOLVERS, *_OF_KERNELS
_RARE = [name for name in OPTIONS if name not in _PLACED]
_USES_OPTIMUM = "This automatic η uses the optimum, which no real run knows."
_AMBIGUITIES = "Hatch where no class or several claim a point, or where the votes tie. Key: D"


class ModelPanel(QWidget):
    """Sparse features can be neither scaled nor given a kernel."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._sparse = sparse = workspace.scene.is_text
        self._weighed_form: Form = workspace.model.form
        captions = dict.fromkeys((*_HEADED, "kernel"), "heading")
        self.choices = {
            name: ChoiceControl(name, self._change, captions.get(name, "note"))
            for name, option in OPTIONS.items()
            if option.choices and name != "convention"
        }
        self.numbers = {
            k: NumberControl(k, self._change) for k, each in OPTIONS.items() if not each.choices
        }
        self.controls: dict[str, QWidget] = {**self.choices, **self.numbers}
        self.strength = StrengthPanel(workspace)
        self.class_weights = ClassWeightsPanel(workspace)
        rare = column(self._group(*_RARE), self.class_weights)
        if not sparse:
            self.row_weights = RowWeightsPanel(workspace)
            rare.addWidget(self.row_weights)
        self.more = CollapsibleSection(
            "Bias, weights" if sparse else "Bias, scaling, weights", rare
        )
        self.kernel = CollapsibleSection("Kernel", self._group("kernel", *_OF_KERNELS))
        # The section has the same title, except on the stage, which shows the control alone.
        styled(self, lambda: self.choices["kernel"].caption.setVisible(is_enlarged()))
        loss, regulariser = self._group("loss"), self._group("regulariser")
        solver = self._group("solver", *_OF_SOLVERS)
        self.rate_note = label(_USES_OPTIMUM, "note", wrap=True)
        solver.insertWidget(solver.indexOf(self.numbers["learning_rate"]) + 1, self.rate_note)
        self.start = StartControl(workspace)
        solver.addWidget(self.start)
        self.ambiguities = QCheckBox("Show where they disagree")
        self.ambiguities.clicked.connect(lambda on: workspace.document.set_display(ambiguities=on))
        self._classes = boxed(column(self.controls["multiclass"], self.ambiguities))
        groups = self._classes, loss, regulariser, self.strength, solver, self.more, self.kernel
        self.setLayout(column(*groups, spacing=10))
        workspace.document.display_changed.connect(self._show_ambiguities)
        workspace.throttle.scene_changed.connect(self._show_ambiguities)
        for dense_only in (self.choices["scale"], self.kernel):
            dense_only.setVisible(not sparse)
        workspace.changed.connect(self._refresh)
        self._refresh()

    @property
    def parts(self) -> dict[str, list[QWidget]]:
        """By their names in `CONTROLS`."""
        parts = {name: [self.controls[name]] for name in CONTROLS if name in self.controls}
        parts |= {"strength": [self.strength], "class_weight": [self.class_weights]}
        parts["kernel"] += [self.controls[name] for name in _OF_KERNELS]
        if self._sparse:
            return {k: each for k, each in parts.items() if k not in ("kernel", "scale")}
        return parts | {"start": [self.start]}

    def show_automatic_rate(self, snapshot: Snapshot) -> None:
        (segment, iterate), field = snapshot, self.numbers["learning_rate"].field
        self.rate_note.setVisible(segment.solver.rate_uses_optimum)
        if segment.solver.rate is None:
            moved = iterate.direction is not None
            field.setPlaceholderText(f"auto: {number(iterate.rate)}" if moved else "automatic")
            field.setToolTip(
                tip(f"Leave it empty for an automatic rate. Now: {segment.solver.schedule}")
            )

    def _group(self, *names: str) -> QVBoxLayout:
        return column(*(self.controls[name] for name in names))

    def _refresh(self) -> None:
        model = self._workspace.model
        for name, choice in self.choices.items():
            choice.display(model, partial(self._obstacle, name))
        for control in self.numbers.values():
            control.display(model)
        asked_for = model.solver_type.options + model.kernel_type.options
        for name in (*_OF_SOLVERS, *_OF_KERNELS):
            self.controls[name].setVisible(name in asked_for)
        if "learning_rate" not in asked_for:
            self.rate_note.hide()
        if not model.strength_obstacle:
            self._weighed_form = "C" if model.form == "nu" else model.form
        is_rare = any(getattr(model, name) != OPTIONS[name].default for name in _RARE)
        self.more.set_in_use(is_rare or self._workspace.scene.has_weights)
        self.kernel.set_in_use(not model.is_linear)
        self._classes.setVisible(not self._workspace.scene.is_binary)
        self._show_ambiguities()
        self.start.refresh()

    def _show_ambiguities(self) -> None:
        scene = self._workspace.scene
        self.ambiguities.setChecked(scene.display.ambiguities)
        enable(self.ambiguities, scene.ambiguity_obstacle, _AMBIGUITIES)

    def _obstacle(self, name: str, value: str) -> str | None:
        model = self._workspace.model
        if name == "multiclass" and SCHEMES[value].is_joint:
            return model.joint_obstacle
        if name == "loss" and LOSSES[value].scale_free and not self._workspace.scene.is_planar:
            return "The fewest errors can be found for two features only."
        if name == "bias" and model.regulariser == NONE.name:
            return "Without a regulariser nothing is penalised."
        if name in ("regulariser", "bias") and model.loss_function.scale_free:
            return "Shrinking w changes no error, so a regulariser does nothing."
        return model.obstacle(name, value)

    def _change(self, name: str, value: Any, gesture: object) -> None:
        if name == "solver":
            self._workspace.use_solver(value)
            return
        model = with_option(self._workspace.model, name, value, self._workspace.state.shown)
        if name in ("loss", "regulariser") and model.form != "nu":
            # With nothing to weigh against, the λ form applies: its objective is plain Σ loss.
            model = model.with_form("lambda" if model.strength_obstacle else self._weighed_form)
        title = OPTIONS[name].title
        what = title if len(title) == 1 else f"the {name.replace('_', ' ')}"
        what += " scheme" * (name == "multiclass")
        self._workspace.set_model(model, f"change {what}", gesture)
