"""The fit at every C or λ: errors, weights, margin and support vectors, and the choice of one."""

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from marginviz.explain.choosing import describe_choice, has_unlike_spreads
from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.curves import Bundle, BundleChart, Series, StrengthChart, mirrored_log
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import BackgroundView, problem_name
from marginviz.gui.views.weight_curves import WeightCurves
from marginviz.gui.widgets.controls import ComboBox, ProgressRow, SegmentedButtons, button
from marginviz.gui.widgets.labels import describe, enable, tip
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import line_height, styled
from marginviz.learn.arrays import Floats
from marginviz.learn.cross_validation import CRITERIA
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.splits import FOLDS
from marginviz.learn.strength_path import FitSummary, StrengthPath
from marginviz.scene.display import CHARTS
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.scene import Scene
from marginviz.scene.searches import RANKING, as_searched, kind_for, optimum_of
from marginviz.scene.source import Source

_STEEP = 8
_CHOOSING = (
    f"Cut the training set into {FOLDS} folds. The test set takes no part. "
    "A tie goes to the stronger regulariser."
)
_JUDGING = "What the top chart shows, and cross-validation chooses by. The threshold is taken as 0."
_SEARCHING = "Open the Search view, which cross-validates other models on the same folds."
_ERRORS, _WEIGHTS, _MARGIN, _SUPPORT, _TABLE = CHARTS["Path"]
_PANES = (
    (_ERRORS, "Errors", "The errors, and the choice of cross-validation."),
    (_TABLE, "Table", "The figures at each decade of the strength."),
    (_WEIGHTS, "Weights", "The weights, against the strength."),
    (_MARGIN, "Margin", "The margin, against the strength."),
    (_SUPPORT, "SVs", "The number of support vectors, against the strength."),
)
#: In lines of type: what the controls and the note take, with some to spare, and a narrow view.
_BESIDE_CHARTS, _NARROW = 11, 24


class PathView(BackgroundView[StrengthPath]):
    """Where there is no room for all that goes under the errors, buttons choose one pane.

    In a presentation they choose among the errors too.
    """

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
        self.errors.includes_zero = False
        self.progress = ProgressRow(self._choose, self._cancel, _CHOOSING)
        criteria = [(name, words, "") for name, words in CRITERIA.items()]
        self.criterion = ComboBox("Criterion", _JUDGING, criteria)
        self.criterion.chosen.connect(self.invalidate)
        self.search = button("", _SEARCHING, lambda: workspace.view_requested.emit("Search"))
        self.search.setProperty("role", "link")
        self.search.setMinimumWidth(100)
        self.search.hide()
        self.pane = SegmentedButtons(_PANES)
        self.pane.setContentsMargins(8, 2, 8, 0)
        self.pane.chosen.connect(self.show_chart)
        self._panes: dict[str, QWidget]
        self._panes = {_WEIGHTS: self.weights, _MARGIN: self.margin, _SUPPORT: self.support}
        self._chosen_pane: str | None = None
        self._controls = boxed(controls := row(self.progress.start, self.criterion))
        # In a narrow view the button is squeezed, rather than the charts being cut off.
        self.progress.start.setMinimumWidth(100)
        controls.setContentsMargins(8, 4, 8, 0)
        # Below the errors, the note cannot move that chart from under the mouse.
        self._verdict = boxed(outcome := column(self.note, self.progress, self.search, spacing=0))
        outcome.setContentsMargins(8, 0, 8, 2)
        styled(self, lambda: self.note.setMinimumHeight(2 * line_height()))
        self._column = column(
            self._controls, self.errors, self._verdict, self.pane, *self._charts[1:], spacing=0
        )
        for chart, stretch in zip(self._charts, (14, 8, 5, 5), strict=True):
            self._column.setStretchFactor(chart, stretch)
        self.setLayout(self._column)
        self._choosing = self._has_path = False
        styled(self, self._arrange)
        self._plotted = workspace.scene
        for chart in self._charts:
            chart.dragged.connect(self._drag_to)
        self.job.changed.connect(self.invalidate)
        workspace.throttle.scene_changed.connect(self._follow_edit)

    @property
    def charts(self) -> list[Chart]:
        return [chart for chart in self._charts if not chart.isHidden()]

    @property
    def footnote(self) -> str:
        """One line has room for the choice and the first doubt."""
        return ". ".join(self.note.text().split(". ")[:2])

    def show_table(self, table: QWidget) -> None:
        """In place of the charts of the margin and the support vectors."""
        self._panes = {_TABLE: boxed(holder := column(table)), _WEIGHTS: self.weights}
        holder.setContentsMargins(8, 4, 8, 4)
        self._column.insertWidget(self._column.indexOf(self.weights), self._panes[_TABLE])
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self.invalidate()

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
        # An edit can bring this view to the front before the view has heard of that edit.
        latest = self.job.latest if self.job.arguments and self.job.arguments[0] is source else None
        path = latest and latest.judged_by(self.criterion.value)
        choice = path.choice if path and not state.is_concealed else None
        for chart in self._charts:
            chart.mark(None if model.hard else model.strength, choice)
        self._has_path = not obstacle
        if path:
            self._plot(path, model)
        elif not (source.continues(self._plotted.source) and self._has_the_models_axis):
            for chart in self._charts:
                chart.clear()
        self._arrange()
        self._suggest_search(bool(choice and not obstacle))
        self.progress.start.setText(f"Choose {model.symbol} by cross-validation")
        enable(self.progress.start, obstacle or (path.obstacle if path else None), _CHOOSING)
        self.progress.display((path.progress if path else 0) if self.job.running else None)
        self.note.setText(obstacle or self.job.error_message or self._outcome(path))
        if self._choosing and path and path.choice:
            self._choosing = False
            self.set_strength(path.choice)

    def show_chart(self, name: str | None) -> None:
        self._chosen_pane = name
        self._arrange()

    def _arrange(self) -> None:
        scene, line, room = self.workspace.scene, line_height(), self.parentWidget()
        is_presenting = self.workspace.theme.zoom != 1
        # A legend of names takes several lines, and each chart of several classes has a caption.
        weights = 6 if scene.is_planar and scene.is_binary else 10
        for chart, lines in zip(self._charts, (10, weights, 5, 6), strict=True):
            chart.setMinimumHeight(
                ((10 if is_presenting else lines) + (not scene.is_binary)) * line
            )
        has_support = scene.model.loss_function.has_support_vectors
        panes = {k: pane for k, pane in self._panes.items() if k != _SUPPORT or has_support}
        needed = sum(pane.sizeHint().height() for pane in panes.values())
        needed += self.errors.sizeHint().height()
        is_cramped = bool(room and room.height() < needed + _BESIDE_CHARTS * line)
        is_cramped &= self.workspace.gives_hints  # An exported picture has no buttons.
        panes = {_ERRORS: self.errors, **panes} if is_presenting else panes
        chosen = self._chosen_pane if self._chosen_pane in panes else next(iter(panes))
        assert chosen
        shown = [panes[chosen]] if is_cramped or is_presenting else [*panes.values()]
        shown += [self.errors] * (not is_presenting)
        widgets: set[QWidget] = {*self._charts, *self._panes.values()}
        for widget in widgets:
            widget.setVisible(self._has_path and widget in shown)
        for widget in (self._controls, self._verdict):
            widget.setVisible(self.errors in shown or not self._has_path)
        self.criterion.setVisible(not is_presenting)
        self.pane.setVisible(self._has_path and (is_cramped or is_presenting))
        self.pane.display(chosen)
        for name, each in self.pane.buttons.items():
            each.setVisible(name in panes)
        for chart in self._charts:
            is_last = not is_cramped and [chart] == self.charts[-1:]
            is_titled = chart is self.errors or is_last or is_presenting
            chart.across.describe(scene.model.symbol * is_titled, logarithmic=True)

    def _suggest_search(self, is_due: bool) -> None:
        """A bag of words has no kernels to try."""
        scene = self.workspace.scene
        kind, symbol = kind_for(scene.model), as_searched(scene.model).symbol
        together = f"Search {symbol} and {OPTIONS[kind].title.lower()} together"
        self.search.setText(
            "Would a kernel or another loss do better?" if kind == RANKING else together
        )
        is_heeded = self.workspace.gives_hints and self.workspace.theme.zoom == 1
        self.search.setVisible(is_due and is_heeded and not scene.is_text)

    def _current(self) -> tuple[Source, ModelSpec]:
        """What the path depends on. It is always of the optimum, whatever the solver."""
        scene = self.workspace.scene
        return scene.source, optimum_of(scene.model)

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

    @property
    def _has_the_models_axis(self) -> bool:
        """After a change between C, λ and ν, the old axis stays until the new path has begun."""
        return self._plotted.model.form == self.workspace.model.form

    def _drag_to(self, strength: float, gesture: object) -> None:
        if self._has_the_models_axis:
            self.set_strength(strength, gesture)

    def set_strength(self, strength: float, gesture: object = None) -> None:
        model = self.workspace.model.at_strength(strength)
        self.workspace.set_model(model, f"change {model.symbol}", gesture)

    def _plot(self, path: StrengthPath, model: ModelSpec) -> None:
        theme, places = self.workspace.theme, np.log10(path.strengths)
        criterion, scene = self.criterion.value, self.workspace.scene
        errors = [Series("training", 100 * path.curve("training", criterion), theme.muted, 1.3)]
        if not path.obstacle:
            mean = band = np.full(len(places), np.nan)
            if validation := path.validation:
                mean, band = 100 * validation.mean, 100 * validation.standard_error
            errors.insert(0, Series("cross-val. ± se", mean, theme.target, 2, spread=band))
        if np.isfinite(test := path.curve("test", criterion)).any():
            name = f"test ({note})" if (note := scene.source.test_rows_note) else "test"
            errors.append(Series(name, 100 * test, theme.alert, 1.3))
        part, self._plotted = path.of_split(scene.split), scene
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
        name = problem_name(scene)
        self.errors.set_caption("All classes, by the whole classifier" * bool(name))
        narrowest = name if scene.split else "The narrowest of all the problems" * bool(name)
        scaled = "Of the scaled features" * (model.scale != "none")
        self.margin.set_caption(". ".join(filter(None, (narrowest, scaled))))
        self.support.set_caption(name if scene.split else "Those of any problem" * bool(name))

    def _plot_weights(self, path: StrengthPath, scene: Scene) -> None:
        """Of many features, those are named that lead at the strength in use."""
        chart, places = self.weights, np.log10(path.strengths)
        units, title = _comparable(path.fits[0], scene)
        curves = WeightCurves(scene.source, path.fits[0].classifier, path.weights, units)
        strength = np.clip(scene.model.strength, min(path.strengths), max(path.strengths))
        in_use = int(np.abs(places - np.log10(strength)).argmin())
        # There, a full legend would leave the curves of several lines or many features no room.
        is_narrow = self.width() < _NARROW * line_height() and len(curves.values.T) > 4
        leading = curves.leading(
            self.workspace.theme, in_use if curves.is_standardised else None, few=is_narrow
        )
        # Under a weak regulariser they can grow so large that the rest of the path would lie flat.
        is_steep = curves.is_standardised and bool(np.nanmax(np.abs(curves.values)) > _STEEP)

        def heights(values: Floats) -> Floats:
            return mirrored_log(10 * values) if is_steep else values

        series = [
            each._replace(values=heights(each.values), dots=np.where(each.values == 0, 0.0, np.nan))
            for each in leading
        ]
        chart.up.describe(
            "w × sd" if curves.is_standardised and units is None else title,
            mirrored=is_steep,
            unit=0.1,
        )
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
            if self.workspace.state.is_concealed:
                return "Its choice is hidden for now. Where is the curve lowest?"
            words = describe_choice(path.validation)
            return (
                words if self.workspace.theme.zoom == 1 else words.split(". ")[0].rstrip(".") + "."
            )
        cancelled = self.job.arguments is not None and not self.job.running
        return "Cancelled. The button starts it again." if cancelled else "Updating…"


def _comparable(fit: FitSummary, scene: Scene) -> tuple[Floats | None, str]:
    """What to multiply the weights by so that one axis serves them all, and that axis's title."""
    if fit.model.is_linear and fit.model.scale != "none":
        return fit.units, "scaled w"
    if fit.model.is_linear and has_unlike_spreads(scene.training):
        return scene.training.deviations, "w × sd"
    return None, "w"
