"""The figures of the live fit, the pins and the previews, and how they differ from one another."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prose import counted, isolated, number, steady, subscript
from marginviz.learn.scaling import SCALERS
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.fit_state import FitState
from marginviz.scene.model_edits import with_option
from marginviz.scene.pin_names import pin_names
from marginviz.scene.row_influence import LeftOut
from marginviz.scene.scene import Pin, Scene

COUNT, SUPPORT, ERRORS, TEST_ERRORS = "n", "support vectors", "training errors", "test errors"
_MARGIN, _SCALED_MARGIN, _DATA_MARGIN = "margin", "margin, scaled", "margin, data’s units"
_KERNEL_MARGIN, _LENGTH = "margin, kernel’s space", "‖w‖"
_MOST_WEIGHTS = 12
#: Scores that are worked out again from a classifier put m this near to 1 on a margin line.
_ON_MARGIN = 1e-6


@dataclass(frozen=True, eq=False)
class ComparedFit:
    """`origin` is a pin, the name of a loss, the rows left out, or None for the live fit."""

    name: str
    origin: Pin | str | LeftOut | None
    #: By heading. Counts are ints. A figure that the fit does not have is missing.
    figures: dict[str, float] = field(repr=False)

    def text(self, heading: str) -> str:
        value = self.figures.get(heading, math.nan)
        return f"{value:,}" if isinstance(value, int) else steady(value)


@dataclass(frozen=True, eq=False)
class ComparisonTable:
    """`headings` are the figures that any of the `fits` has, in the order for reading."""

    fits: list[ComparedFit]
    headings: list[str]
    #: Whole sentences on how to read it.
    notes: list[str]

    @property
    def live(self) -> ComparedFit | None:
        return next((fit for fit in self.fits if fit.origin is None), None)

    @property
    def margin(self) -> str:
        """The heading of the margin that was maximised."""
        return next((each for each in self.headings if each.startswith(_MARGIN)), _MARGIN)

    def before_and_after(self, fit: ComparedFit) -> tuple[ComparedFit, ComparedFit] | None:
        """A pin came before the live fit, and a preview would come after it."""
        if self.live is None or fit is self.live:
            return None
        return (fit, self.live) if isinstance(fit.origin, Pin) else (self.live, fit)

    def change(self, fit: ComparedFit, heading: str) -> str:
        """After minus before, or "" if either lacks the figure."""
        pair = self.before_and_after(fit)
        if pair is None or any(heading not in each.figures for each in pair):
            return ""
        before, after = (each.figures[heading] for each in pair)
        if math.isclose(before, after, rel_tol=1e-9, abs_tol=0):
            return "0"
        size = abs(after - before)
        return "−+"[after > before] + (f"{size:,}" if isinstance(size, int) else steady(size))

    def rows(self) -> list[list[str]]:
        """All of it as text: the headings, and a row for each fit with its changes under it."""
        rows = [["fit", *self.headings]]
        for fit in self.fits:
            rows.append([fit.name, *map(fit.text, self.headings)])
            if self.before_and_after(fit):
                way = "change since" if isinstance(fit.origin, Pin) else "change from now"
                rows.append([way, *(self.change(fit, each) for each in self.headings)])
        return rows


def comparison_table(
    state: FitState, losses: Mapping[str, Classifier] | None = None, left_out: LeftOut | None = None
) -> ComparisonTable:
    """It scores every row once or twice for each fit, so a window leaves it to a job."""
    scene, training, fits = state.scene, state.scene.training, []
    columns = _Columns(state)
    if state.fit and state.training:
        figures = columns.of(state.fit.classifier, scene.model, training)
        figures[ERRORS] = state.training.errors
        if state.test:
            figures[TEST_ERRORS] = state.test.errors
        fits.append(ComparedFit(f"now: {model_name(scene)}", None, figures))
    for pin, name in zip(scene.pins, pin_names(scene), strict=True):
        figures = columns.of(pin.classifier, pin.model, pin.source.dataset.training)
        fits.append(ComparedFit(name, pin, figures))
    for loss, classifier in (losses or {}).items():
        count = classifier.scheme.class_count if isinstance(classifier, MulticlassClassifier) else 2
        if count != len(training.class_names):
            continue  # It is from before a class was added or emptied, and is being fitted again.
        model = with_option(replace(scene.model, hard=False), "loss", loss)
        fits.append(ComparedFit(loss, loss, columns.of(classifier, model, training)))
    if left_out and left_out.classifier:
        rest = training.take(np.flatnonzero(~np.isin(training.rows, left_out.rows)))
        rows = left_out.rows
        what = scene.table_source.row_name(rows[0]) if len(rows) == 1 else ""
        name = f"without {what or counted(len(rows), 'point')}"
        fits.append(ComparedFit(name, left_out, columns.of(left_out.classifier, scene.model, rest)))
    headings = [each for each in columns.headings if any(each in fit.figures for fit in fits)]
    return ComparisonTable(fits, headings, _notes(scene, len(fits) > 1, headings))


def model_name(scene: Scene) -> str:
    made_by = "by hand" if scene.hand else scene.model.description
    return made_by + f", {scene.model.multiclass}" * (not scene.is_binary)


class _Columns:
    """Which figures the fits of one scene are compared by."""

    def __init__(self, state: FitState) -> None:
        self._state, self._scene = state, state.scene
        scene, names = state.scene, state.scene.source.feature_names
        models = [scene.model, *(pin.model for pin in scene.pins)]
        is_plain = all(model.is_linear and model.scale == "none" for model in models)
        self._data_margin = _MARGIN if is_plain else _DATA_MARGIN
        margins = [self._data_margin, _SCALED_MARGIN, _KERNEL_MARGIN]
        margins.insert(
            0, margins.pop(2 if not scene.model.is_linear else scene.model.scale != "none")
        )
        shown = np.arange(len(names))
        if len(names) > _MOST_WEIGHTS:
            line = state.part.classifier.line if state.part else None
            sizes = np.zeros(len(names)) if line is None else np.abs(line[:-1])
            shown = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_WEIGHTS])
        self._weights = {
            f"w{subscript(int(k) + 1)}" + f" {isolated(names[k])}" * (len(names) > 2): k
            for k in shown
        }
        self.headings = [COUNT, *margins, SUPPORT, ERRORS, TEST_ERRORS, *self._weights]
        self.headings += [_LENGTH, "b"]

    def of(self, classifier: Classifier, model: ModelSpec, own: Dataset) -> dict[str, float]:
        """`own` holds the rows that it was fitted to."""
        checkpoint()
        scene, figures = self._scene, dict[str, float]({COUNT: len(own)})
        figures[ERRORS] = _errors(classifier, own.class_names, scene.training)
        if scene.source.holdout:
            figures[TEST_ERRORS] = _errors(classifier, own.class_names, scene.dataset.test)
        is_whole = scene.is_binary or scene.split is None
        splits = classifier.scheme.splits if isinstance(classifier, MulticlassClassifier) else ()
        if not is_whole and (
            own.class_names != scene.source.class_names or scene.split not in splits
        ):
            return figures
        split = None if is_whole else scene.split
        parts = [classifier.part(each) for each in splits if is_whole or each == split]
        parts = parts or [classifier]
        figures |= self._margins(parts, model, own)
        if model.loss_function.has_support_vectors:
            figures[SUPPORT] = self._support(classifier, split, own)
        line = parts[0].line if len(parts) == 1 else None
        if line is not None:
            figures |= {name: float(line[k]) for name, k in self._weights.items()}
        if line is None or len(line) - 1 > _MOST_WEIGHTS:
            figures[_LENGTH] = (parts[0] if len(parts) == 1 else classifier).length
        if len(parts) == 1:
            figures["b"] = parts[0].b
        # A pair's ‖w‖ cannot be told from a joint fit with a kernel.
        return {heading: value for heading, value in figures.items() if not math.isnan(value)}

    def _margins(self, parts: list[Classifier], model: ModelSpec, own: Dataset) -> dict[str, float]:
        """The narrowest of these lines'."""
        lines = [part.line for part in parts if part.line is not None]
        lengths = {self._data_margin if lines else _KERNEL_MARGIN: max(p.length for p in parts)}
        if lines and model.scale != "none" and len(own):
            unit = SCALERS[model.scale].learn(own.X, own.weights).unit
            lengths[_SCALED_MARGIN] = max(math.hypot(*line[:-1] * unit) for line in lines)
        return {heading: 1 / length for heading, length in lengths.items() if length > 0}

    def _support(self, classifier: Classifier, split: ClassSplit | None, own: Dataset) -> int:
        fit, shown = self._state.fit, self._state.shown
        if fit and shown and classifier is fit.classifier:
            return int(np.count_nonzero(shown.support))
        if isinstance(classifier, MulticlassClassifier) and (
            split or not classifier.scheme.is_joint
        ):
            m: Floats = np.full(len(own), np.inf)
            for each in [split] if split else classifier.scheme.splits:
                y = each.signs(own.labels)
                np.minimum(m, y * classifier.part(each).scores(own.X), out=m, where=y != 0)
        else:
            m = Evaluation.of(classifier, own).m
        return int(np.count_nonzero(m <= 1 + _ON_MARGIN))


def _errors(classifier: Classifier, its_names: tuple[str, ...], rows: Dataset) -> int:
    """A pin may be from before a class was added or emptied."""
    names = rows.class_names
    if its_names == names:
        return Evaluation.of(classifier, rows).errors
    labels = np.array([names.index(name) if name in names else -1 for name in its_names])
    return int(np.count_nonzero(labels[classifier.predict(rows.X)] != rows.labels))


def _notes(scene: Scene, has_others: bool, headings: list[str]) -> list[str]:
    notes = ["Errors are counted on the points as they are now."] * has_others
    if scene.threshold and has_others:
        notes.append(f"Only the live fit has the threshold f = {number(scene.threshold)}.")
    if not scene.is_binary and scene.split:
        problem = scene.split.title(scene.source.class_names)
        notes.append(f"n and errors are over all classes. The rest is for {problem}.")
    elif not scene.is_binary:
        notes.append("The margin is the narrowest of a fit’s lines. Each has its own w and b.")
    if _SCALED_MARGIN in headings and "b" in headings:
        notes.append("w and b are in the data’s units.")
    if len(scene.source.feature_names) > _MOST_WEIGHTS and scene.split and scene.model.is_linear:
        notes.append(f"Only the {_MOST_WEIGHTS} largest weights are listed.")
    if TEST_ERRORS in headings and (edited := scene.source.test_rows_note):
        notes.append(f"Test errors: {edited}.")
    return notes
