"""The fit at every C or λ: errors, weights, margin and support vectors, and the choice of one."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from marginviz.explain.choosing import describe_choice
from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.curves import Bundle, BundleChart, Series, StrengthChart, mirrored_log
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import BackgroundView, problem_name
from marginviz.gui.views.weight_curves import WeightCurves
from marginviz.gui.widgets.controls import ComboBox, ProgressRow
from marginviz.gui.widgets.labels import describe, enable, label, tip
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.theme import line_height, styled
from marginviz.learn.arrays import Floats
from marginviz.learn.cross_validation import CRITERIA
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.splits import FOLDS
from marginviz.learn.strength_path import StrengthPath
from marginviz.scene import edits
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.scene import Scene
from marginviz.scene.source import Source

_STEEP = 8
_CHOOSING = (
    f"Cut the training set into {FOLDS} folds. The test set takes no part. "
    "A tie goes to the stronger regulariser."
)
_JUDGING = "What the top chart shows, and cross-validation chooses by. The threshold is taken as 0."


class PathView(BackgroundView[StrengthPath]):
    caption = "Drag in a chart to set the strength."
    needs = "It needs points of every class, and a regulariser."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.errors, self.margin, self.support = (StrengthChart(workspace.theme) for _ in range(3))
        self.weights = BundleChart(workspace.theme)
        self._charts = [self.errors, self.weights, self.margin, self.support]
        names = "Errors", "Weights (dots mark exact zeros)", "Margin", "Number of support vectors"
        for chart, name in zip(self._charts, names, strict=True):
            describe(chart, name, f"{name}, against the strength.")
        styled(self, self._size_charts)
        self.progress = ProgressRow(self._choose, self._cancel, _CHOOSING)
        self.progress.setContentsMargins(8, 4, 8, 0)
        criteria = [(name, words, "") for name, words in CRITERIA.items()]
        self.criterion = ComboBox("Criterion", _JUDGING, criteria)
        self.criterion.chosen.connect(self.invalidate)
        judging = row(label("Judge by", "note"), self.criterion)
        judging.setContentsMargins(8, 4, 8, 0)
        # In a narrow view its buttons are squeezed, rather than the charts being cut off.
        self.progress.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.note.setContentsMargins(8, 4, 8, 0)
        styled(self, lambda: self.note.setMinimumHeight(2 * line_height() + 4))
        self._column = layout = column(judging, self.progress, self.note, *self._charts, spacing=0)
        for place, stretch in enumerate((0, 0, 0, 9, 7, 5, 6)):
            layout.setStretch(place, stretch)
        self.setLayout(layout)
        self._choosing = self._has_table = False
        self._plotted = workspace.scene.source
        for chart in self._charts:
            chart.dragged.connect(self.set_strength)
        self.job.changed.connect(self.invalidate)
        workspace.document.changed.connect(self._follow_edit)

    @property
    def charts(self) -> list[Chart]:
        return [chart for chart in self._charts if not chart.isHidden()]

    def show_table(self, table: QWidget) -> None:
        """On top, with the room of the charts of the margin and the support vectors."""
        self._column.insertLayout(0, holder := column(table))
        holder.setContentsMargins(8, 4, 8, 0)
        self._has_table = True

    def postpone(self) -> None:
        self._choosing = False
        super().postpone()

    def refresh(self) -> None:
        (source, exact), state = self._current(), self.workspace.state
        model = self.workspace.scene.model
        obstacle = model.strength_obstacle
        if state.obstacle in (NoFitReason.NO_POINTS, NoFitReason.ONE_CLASS):
            obstacle = "A path needs training points of every class."
        # The fit on show comes first.
        is_fitted = state.scene.source is source and state.obstacle is not NoFitReason.PENDING
        if is_fitted and not (obstacle or self.waiting):
            self.job.request(Source.path, source, exact)
        path = self.job.latest and self.job.latest.judged_by(self.criterion.value)
        for chart in self._charts:
            chart.mark(None if model.hard else model.strength, path.choice if path else None)
        for chart in (self.errors, self.weights):
            chart.setVisible(not obstacle)
        self.margin.setVisible(not (obstacle or self._has_table))
        self.support.setHidden(
            self.margin.isHidden() or not model.loss_function.has_support_vectors
        )
        if path:
            self._plot(path, model)
        elif not source.continues(self._plotted):
            for chart in self._charts:
                chart.clear()
        self.progress.start.setText(f"Choose {model.symbol} by cross-validation")
        enable(self.progress.start, obstacle or (path.obstacle if path else None), _CHOOSING)
        self.progress.display((path.progress if path else 0) if self.job.running else None)
        self.note.setText(obstacle or self.job.error_message or self._outcome(path))
        if self._choosing and path and path.choice:
            self._choosing = False
            self.set_strength(path.choice)

    def _size_charts(self) -> None:
        """Any shorter and they could not be read, so the view scrolls instead."""
        scene = self.workspace.scene
        # A legend of names takes several lines, and each chart of several classes has a caption.
        weights = 6 if scene.is_planar and scene.is_binary else 12 if scene.is_text else 16
        for chart, lines in zip(self._charts, (8.5, weights, 5.5, 5.5), strict=True):
            chart.setMinimumHeight(round((lines + 1.5 * (not scene.is_binary)) * line_height()))

    def _current(self) -> tuple[Source, ModelSpec]:
        """What the path depends on. It is always of the optimum, whatever the solver."""
        scene = self.workspace.scene
        model = replace(scene.model.at_strength(1.0), solver=EXACT, learning_rate=None, seed=0)
        return scene.source, model

    def _follow_edit(self) -> None:
        if self.job.arguments != self._current():
            self.postpone()

    def _cancel(self) -> None:
        self._choosing = False
        self.job.cancel()

    def _choose(self) -> None:
        if not (self.job.running or self.job.complete):
            self.job.clear()
        self._choosing = True
        self.invalidate()

    def set_strength(self, strength: float, gesture: object = None) -> None:
        scene = edits.with_model(self.workspace.scene, strength=strength, hard=False)
        self.workspace.document.edit(scene, f"change {scene.model.symbol}", gesture)

    def _plot(self, path: StrengthPath, model: ModelSpec) -> None:
        theme, places = self.workspace.theme, np.log10(path.strengths)
        criterion = self.criterion.value
        errors = [Series("training", 100 * path.curve("training", criterion), theme.muted, 1.3)]
        if not path.obstacle:
            mean = band = np.full(len(places), np.nan)
            if validation := path.validation:
                mean, band = 100 * validation.mean, 100 * validation.standard_error
            errors.insert(0, Series("cross-val. ± se", mean, theme.target, 2, spread=band))
        if np.isfinite(test := path.curve("test", criterion)).any():
            errors.append(Series("test", 100 * test, theme.alert, 1.3))
        scene = self.workspace.scene
        part, self._plotted = path.of_split(scene.split), scene.source
        margin = np.log10(np.nan_to_num(part.curve("margin"), nan=np.nan, posinf=np.nan))
        for chart, title, series in (
            (
                self.errors,
                f"{CRITERIA[criterion]}, %".replace("balanced accuracy", "bal. acc."),
                errors,
            ),
            (self.margin, "margin", [Series("", margin, theme.ink)]),
            (self.support, "SVs", [Series("", part.curve("support_vectors"), theme.ink)]),
        ):
            chart.up.describe(title, logarithmic=chart is self.margin)
            chart.plot(places, series)
        self._plot_weights(part, scene)
        for chart in self._charts:
            chart.across.describe(model.symbol * (chart is self.charts[-1]), logarithmic=True)
        name = problem_name(scene)
        self.errors.set_caption("All classes, by the whole classifier" * bool(name))
        self.margin.set_caption(name if scene.split else "The narrowest of all the problems")
        self.support.set_caption(name if scene.split else "Support vectors of any problem")
        self._size_charts()

    def _plot_weights(self, path: StrengthPath, scene: Scene) -> None:
        """Of many features, those are named that lead at the strength in use."""
        chart, places = self.weights, np.log10(path.strengths)
        curves = WeightCurves(scene.source, path.fits[0].classifier, path.weights)
        strength = np.clip(scene.model.strength, min(path.strengths), max(path.strengths))
        in_use = int(np.abs(places - np.log10(strength)).argmin())
        leading = curves.leading(self.workspace.theme, in_use if curves.is_standardised else None)
        # Under a weak regulariser they can grow so large that the rest of the path would lie flat.
        is_steep = curves.is_standardised and bool(np.nanmax(np.abs(curves.values)) > _STEEP)

        def heights(values: Floats) -> Floats:
            return mirrored_log(10 * values) if is_steep else values

        series = [
            each._replace(values=heights(each.values), dots=np.where(each.values == 0, 0.0, np.nan))
            for each in leading
        ]
        chart.up.describe("w × sd" if curves.is_standardised else "w", mirrored=is_steep, unit=0.1)
        chart.plot(places, series)
        chart.set_bundle(Bundle(heights(curves.values), curves.name))
        unnamed = curves.values.shape[1] - len(series)
        hint = ": point at one" * self.workspace.gives_hints
        others = f"{unnamed:,} more in grey{hint}" * bool(unnamed)
        chart.set_caption(". ".join(filter(None, (problem_name(scene), others))))
        chart.setToolTip("" if unnamed else tip(f"{chart.accessibleName()}, against the strength."))

    def _outcome(self, path: StrengthPath | None) -> str:
        if path and path.obstacle:
            return path.obstacle
        if path and path.validation and path.choice:
            return describe_choice(path.validation)
        cancelled = self.job.arguments is not None and not self.job.running
        return "Cancelled. The button starts it again." if cancelled else "Updating…"
