"""The live fit beside the pins and the other losses, all judged on today's points."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from marginviz.gui.plane.layers import loss_colour
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View, problem_name
from marginviz.gui.widgets.controls import button
from marginviz.gui.widgets.labels import NOTHING, enable, label
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.plain_table import PlainTable
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.prose import steady
from marginviz.scene import edits
from marginviz.scene.comparisons import MOST_SWEPT, back_to, pin_obstacle, without_pin
from marginviz.scene.scene import Pin, Scene

PIN_EXPLANATION = "Keep this line on the plane, to compare with later ones."
_REMOVE = "Remove the pin that you last clicked, or else the newest."


class ComparedFit(NamedTuple):
    """`source` is a pin, the name of a loss, or None for the live fit."""

    label: str
    classifier: Classifier
    colour: str
    source: Pin | str | None = None


class CompareView(View):
    caption = "Click a row to go to it."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._fits: list[ComparedFit] = []
        self._clicked: Pin | None = None
        self.table = PlainTable("Fits to compare", ["fit"], wide=0)
        self.pin = button("Pin this fit", PIN_EXPLANATION, workspace.pin_fit)
        self.remove = button("Remove pin", _REMOVE, self._remove)
        self.note = label("", "note", wrap=True)
        layout = column(row(self.pin, self.remove, None), self.table, self.note)
        layout.setContentsMargins(8, 4, 8, 6)
        self.setLayout(layout)
        self.table.chosen.connect(self._go_to)
        workspace.comparison_fits.changed.connect(self.invalidate)

    def refresh(self) -> None:
        state, theme = self.workspace.state, self.workspace.theme
        losses = self.workspace.comparison_fits.losses
        scene, fit = state.scene, state.fit
        made_by = "by hand" if scene.hand else scene.model.description
        made_by += f", {scene.model.multiclass}" * (not scene.is_binary)
        self._fits = [ComparedFit(f"now: {made_by}", fit.classifier, theme.ink)] if fit else []
        self._fits += [
            ComparedFit(pin.label, pin.classifier, theme.target, pin) for pin in scene.pins
        ]
        self._fits += [ComparedFit(k, each, loss_colour(theme, k), k) for k, each in losses.items()]
        headings = ["fit", "margin", "errors", *["test"] * (scene.source.holdout is not None)]
        self.table.name_columns(headings)
        parts = (scene.training, scene.dataset.test)[: len(headings) - 2]
        self.table.display([_cells(each, scene, parts) for each in self._fits])
        for line, each in enumerate(self._fits):
            self.table.cell(line, 0).setForeground(QColor(each.colour))
        enable(self.pin, pin_obstacle(state), PIN_EXPLANATION)
        enable(self.remove, None if scene.pins else "There are no pins.", _REMOVE)
        self.note.setText(f"{_about_classes(scene)} {self._hint()}".strip())

    def _hint(self) -> str:
        scene = self.workspace.state.scene
        if self.workspace.comparison_fits.losses:
            if scene.model.scheme_type.is_joint and not scene.is_binary:
                return "Only the hinge and the logistic loss can be fitted jointly."
            if not scene.is_planar:
                return "The perceptron loss has no line, and the 0-1 loss needs two features."
            limit = f", and the 0-1 loss is left out above {MOST_SWEPT} points"
            return f"The perceptron loss has no line{limit * (len(scene.training) > MOST_SWEPT)}."
        if scene.pins:
            return "Errors are counted on the points as they are now."
        return "Pin the fit, then change something. The What if menu has more comparisons."

    def _go_to(self, line: int) -> None:
        source, document = self._fits[line].source, self.workspace.document
        if isinstance(source, Pin) and source in document.scene.pins:
            self._clicked = source
            document.edit(back_to(document.scene, source), "return to the pin")
        elif isinstance(source, str):
            document.edit(edits.with_option(document.scene, "loss", source), "change the loss")

    def _remove(self) -> None:
        scene = self.workspace.scene
        if scene.pins:
            pin = self._clicked if self._clicked and self._clicked in scene.pins else scene.pins[-1]
            self.workspace.document.edit(without_pin(scene, pin), "remove the pin")


def _about_classes(scene: Scene) -> str:
    if scene.is_binary:
        return ""
    margin = f"that of {problem_name(scene)}" if scene.split else "the narrowest of a fit’s lines"
    return f"Errors are over all classes, but the margin is {margin}."


def _cells(fit: ComparedFit, scene: Scene, parts: tuple[Dataset, ...]) -> list[str]:
    """A pin may be from before a class was added or emptied."""
    classifier, names = fit.classifier, scene.source.class_names
    its_names = fit.source.source.class_names if isinstance(fit.source, Pin) else names
    if its_names == names:
        errors = [Evaluation.of(classifier, part).errors for part in parts]
    else:
        labels = np.array([names.index(name) if name in names else -1 for name in its_names])
        errors = [np.sum(labels[classifier.predict(part.X)] != part.labels) for part in parts]
    splits = classifier.scheme.splits if isinstance(classifier, MulticlassClassifier) else (None,)
    if scene.split and not scene.is_binary:
        splits = (scene.split,) * (its_names == names and scene.split in splits)
    margin = min((classifier.part(split).margin for split in splits), default=np.inf)
    return [fit.label, steady(margin) if margin < np.inf else NOTHING, *map("{:,}".format, errors)]
