"""Losses and kernels ranked, or a kernel's option searched with the strength, on the same folds."""

from PySide6.QtWidgets import QSizePolicy

from marginviz.explain.choosing import describe_grid, describe_ranking, scaling_advice
from marginviz.gui.plots.chart import Chart
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.search_charts import HeatMap, RankingChart
from marginviz.gui.views.view import BackgroundView
from marginviz.gui.widgets.controls import ComboBox, ProgressRow
from marginviz.gui.widgets.labels import enable
from marginviz.gui.widgets.layouts import column, row
from marginviz.gui.widgets.theme import line_height, styled
from marginviz.learn.cross_validation import CRITERIA
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.search import Search
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.model_edits import without_nu
from marginviz.scene.searches import (
    RANKING,
    SearchRequest,
    kind_for,
    row_in_use,
    search_options,
    with_found_model,
)

_JUDGING = "What the models are judged by. The threshold is taken as 0."
_TAKING = (
    "Take the best model once every fit is in. The test set takes no part. "
    "The best of many flatters itself, so expect it to do a little worse on new rows."
)


class SearchView(BackgroundView[Search]):
    caption = "Click a model to use it."
    needs = "It needs five training points of every class, and a regulariser."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.kind = ComboBox("Search", "What to search.", search_options(workspace.model))
        self.kind.display(kind_for(workspace.model))
        criteria = [(name, f"by {words}", "") for name, words in CRITERIA.items()]
        self.criterion = ComboBox("Criterion", _JUDGING, criteria)
        self.progress = ProgressRow(self._take_best, self._cancel, _TAKING)
        self.progress.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.ranking, self.heat_map = RankingChart(workspace.theme), HeatMap(workspace.theme)
        for chart, name in ((self.ranking, "Ranking of models"), (self.heat_map, "Heat map")):
            chart.setAccessibleName(name)
            chart.chosen.connect(self._take)
        styled(self, lambda: self.heat_map.setMinimumHeight(14 * line_height()))
        choices = row(self.kind, self.criterion)
        choices.setStretch(0, 3)
        choices.setStretch(1, 2)
        above, below = column(choices, self.progress, spacing=4), column(self.note)
        above.setContentsMargins(8, 4, 8, 0)
        below.setContentsMargins(8, 0, 8, 4)
        # Below the charts, the note moves nothing from under the mouse when its length changes.
        layout = column(above, self.ranking, self.heat_map, below, None, spacing=0)
        for place in (1, 2):
            layout.setStretch(place, 1000)
        self.setLayout(layout)
        #: Those of the present source, so that going back to one costs nothing.
        self._finished: dict[SearchRequest, Search] = {}
        self._request: SearchRequest | None = None
        self._taking = False
        self.kind.chosen.connect(self.show_search)
        self.criterion.chosen.connect(self.invalidate)
        self.job.finished.connect(self._keep)
        self.job.changed.connect(self.invalidate)
        workspace.throttle.scene_changed.connect(self._follow_edit)
        workspace.view_requested.connect(self._follow_request)

    @property
    def charts(self) -> list[Chart]:
        return [chart for chart in (self.ranking, self.heat_map) if not chart.isHidden()]

    @property
    def footnote(self) -> str:
        """The chart shows the rest."""
        return self.note.text().partition(". ")[0]

    def show_search(self, kind: str) -> None:
        self.kind.display(kind)
        self._follow_edit()
        self.invalidate()

    def postpone(self) -> None:
        self._taking = False
        super().postpone()

    def refresh(self) -> None:
        scene, state, job = self.workspace.scene, self.workspace.state, self.job
        self._request = request = self._current()
        obstacle = request.obstacle
        # The fit on show comes first.
        is_fitted = state.scene.source is scene.source and state.obstacle is not NoFitReason.PENDING
        if is_fitted and not (obstacle or self.waiting or request in self._finished):
            job.request(SearchRequest.run, request)
        found = (self._found or Search(())).judged_by(self.criterion.value)
        if found.refused and not found.rows:
            obstacle = describe_ranking(found)
        in_use, is_ranking = row_in_use(scene, found), request.kind == RANKING
        self.ranking.setVisible(is_ranking and not obstacle)
        self.heat_map.setVisible(not (is_ranking or obstacle))
        if is_ranking:
            self.ranking.display(found, in_use)
            self.ranking.setMinimumHeight(self.ranking.needed_height)
        else:
            self.heat_map.display(found, request.kind, without_nu(scene.model, state.shown), in_use)
        self.kind.set_options(search_options(scene.model))
        self.kind.display(request.kind)
        self.progress.start.setText("Start again" if self._is_stopped else "Use the best")
        enable(self.progress.start, obstacle, _TAKING)
        self.progress.display((found.progress if found.rows else 0) if job.running else None)
        self.note.setText(obstacle or job.error_message or self._outcome(request, found, in_use))
        if self._taking and found.best:
            self._take(found.model(found.best))

    @property
    def _found(self) -> Search | None:
        return self._finished.get(self._request, self.job.latest) if self._request else None

    @property
    def _is_stopped(self) -> bool:
        return self.job.arguments is not None and not (self.job.running or self.job.complete)

    def _current(self) -> SearchRequest:
        """Taking a model can change what a search starts from, but must not begin it again."""
        scene, last, found = self.workspace.scene, self._request, self._found
        request = SearchRequest.of(scene, self.kind.value)
        is_alike = last and (last.source, last.kind) == (request.source, request.kind)
        return (
            last
            if last and is_alike and found and row_in_use(scene, found) is not None
            else request
        )

    def _follow_request(self, title: str) -> None:
        """It opens on the search that suits the kernel."""
        if title == self.title:
            self.show_search(kind_for(self.workspace.model))

    def _follow_edit(self) -> None:
        if self._request is None:
            return
        if self._request.source is not self.workspace.scene.source:
            self._finished.clear()
        if self._request != self._current():
            self._request = None
            self.postpone()

    def _keep(self) -> None:
        if self.job.complete and self.job.latest and self._request:
            self._finished[self._request] = self.job.latest

    def _cancel(self) -> None:
        self._taking = False
        self.job.cancel()

    def _take_best(self) -> None:
        self._taking = not self._is_stopped
        if self._is_stopped:
            self.job.clear()
        self.invalidate()

    def _take(self, model: ModelSpec) -> None:
        self._taking = False
        scene = with_found_model(self.workspace.scene, model)
        self.workspace.document.edit(scene, "choose a model")

    def _outcome(self, request: SearchRequest, found: Search, in_use: int | None) -> str:
        if self._is_stopped:
            return "Cancelled. What was judged so far can still be clicked."
        if request.kind == RANKING:
            outcome = describe_ranking(found, in_use)
        else:
            outcome = describe_grid(found, request.kind)
        if not found.best:
            waiting = "The best will be used at the end." if self._taking else ""
            outcome = f"Cross-validating… {waiting or outcome}"
        return f"{outcome} {scaling_advice(request.model, request.source.dataset.training)}".strip()
