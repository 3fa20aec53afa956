"""What each feature counts for, comparable across units, and the way to a slice on two of them."""

import numpy as np

from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.drawing import pen
from marginviz.gui.plots.glyphs import marker
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View, problem_name
from marginviz.gui.views.weights_chart import Bars, WeightsChart
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import is_enlarged, line_height, styled
from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.prose import isolated, quoted
from marginviz.learn.result import Result
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.display import Slice
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.scene import Scene

_KERNEL = (
    "A kernel’s weights belong to its own features φ(x), and none to a column. "
    "Use the linear kernel to see a bar for each."
)
_CLICK = "Click two bars to slice on them."
_MEANING = "A bar is what one standard deviation of its feature adds to the score."


class WeightsView(View):
    caption = _CLICK
    needs = "It needs a fit with the linear kernel."
    rest_ms = 150  # The standard deviations take a pass over all the data.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart = WeightsChart(workspace.theme)
        self.note = label("", "note", wrap=True)
        self.note.setContentsMargins(8, 2, 8, 4)
        styled(
            self, lambda: self.note.setMinimumHeight((3 - 2 * is_enlarged()) * line_height() + 6)
        )
        self._plot = boxed(row(self.chart, self.chart.scroll_bar, spacing=0))
        layout = column(self._plot, self.note, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._source = workspace.scene.source
        self._first: int | None = None
        self.chart.clicked.connect(self._choose)
        scroll_bar = self.chart.scroll_bar
        scroll_bar.rangeChanged.connect(lambda _, last: scroll_bar.setVisible(last > 0))

    @property
    def charts(self) -> list[Chart]:
        return [self.chart]

    @property
    def footnote(self) -> str:
        return self.note.text()

    def refresh(self) -> None:
        state, chart = self.workspace.state, self.chart
        scene, fit = state.scene, state.shown
        if not scene.source.continues(self._source):
            self._source, self._first = scene.source, None
        if state.outdated is not None:
            return
        has_bars = fit is not None and scene.model.is_linear
        self._plot.setVisible(has_bars)
        self.set_caption(_CLICK if has_bars else "What each feature counts for")
        if fit is None or not has_bars:
            is_awaited = state.obstacle is NoFitReason.PENDING
            reason = "Updating…" if is_awaited else f"There are no weights. {state.message}"
            self.note.setText(reason if scene.model.is_linear else _KERNEL)
            return
        bars, cut = _bars(scene, fit), scene.display.slice
        chart.marked = (self._first,) if self._first is not None else cut.axes if cut else ()
        chart.set_caption(problem_name(scene))
        chart.set_legend(self._legend(scene))
        chart.display(bars)
        self.note.setText(_zeros(bars) + f" {self._prompt(bars)}" * (not is_enlarged()))

    def _legend(self, scene: Scene) -> list[LegendEntry]:
        theme, names = self.workspace.theme, scene.source.class_names
        if scene.split is None:
            return [LegendEntry(isolated(n), marker(theme, k, 10)) for k, n in enumerate(names)]
        sides = zip(
            scene.split.side_names(names), theme.for_split(scene.split).classes, strict=True
        )
        return [LegendEntry(f"for {isolated(name)}", pen(colour, 8)) for name, colour in sides]

    def _prompt(self, bars: Bars) -> str:
        if self._first is None:
            return _MEANING
        return (
            f"Now click another bar, to slice on it and {quoted(bars.feature_names[self._first])}."
        )

    def _choose(self, feature: int) -> None:
        workspace, first = self.workspace, self._first
        if not workspace.scene.source.continues(self._source):
            return  # These are still the bars of other data.
        self._first = feature if first is None else None
        if first is not None and first != feature:
            cut = workspace.scene.display.slice
            workspace.show_slice(Slice((first, feature), cut.held if cut else None))
        self.invalidate()


def _bars(scene: Scene, fit: Result) -> Bars:
    """The standard deviations are those of all the training rows, whichever problem is shown."""
    dataset, names = scene.training, [""]
    splits: tuple[ClassSplit, ...] = (scene.split,) if scene.split else ()
    if isinstance(fit, MulticlassResult):
        scheme, names = fit.scheme, fit.scheme.row_names(dataset.class_names)
        each_class = tuple(ClassSplit(None, k) for k in range(scheme.class_count))
        splits = each_class if scheme.largest_wins else scheme.splits
    return Bars(fit.coefficients[:, :-1], dataset.deviations, dataset.feature_names, splits, names)


def _zeros(bars: Bars) -> str:
    count, total = bars.w.size - np.count_nonzero(bars.w), bars.w.size
    if not count:
        return f"None of the {total:,} weights is 0."
    zeros = f"{count:,} of the {total:,} weights {'is' if count == 1 else 'are'} exactly 0"
    unused = np.count_nonzero(~bars.w.any(axis=0))
    if len(bars.w) == 1 or not unused:
        return f"{zeros}."
    return f"{zeros}, which leaves {unused:,} of the {len(bars.feature_names):,} features unused."
