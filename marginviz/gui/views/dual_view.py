"""The dual: how many points are in each KKT case, and w built from them arrow by arrow."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout

from marginviz.explain.dual import DEMANDS, case_names, written_arrow
from marginviz.gui.plane.dual_marks import case_colour
from marginviz.gui.plots.arrow_chain import draw_chain
from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.drawing import DOTTED, pen
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.chart_chooser import ChartChooser
from marginviz.gui.views.view import View, problem_name
from marginviz.gui.widgets.controls import Slider, button
from marginviz.gui.widgets.labels import ShrinkToFitLabel, enable, label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import Theme, hide_when_presenting, is_enlarged, styled, text_width
from marginviz.learn.arrays import Floats
from marginviz.learn.objective.dual import Case
from marginviz.learn.prose import isolated, number
from marginviz.learn.solvers.iterative.smo import SequentialMinimal
from marginviz.scene.display import OVERLAYS, ViewRange
from marginviz.scene.dual_state import (
    ALPHA,
    W_SUM,
    DualState,
    alpha_obstacle,
    arrows_obstacle,
    dual_state,
    model_obstacle,
    plane_arrows_obstacle,
)
from marginviz.scene.feature_views import weightiest_features

_PLACES = {Case.ZERO: "clear of the lane", Case.FREE: "on its edge", Case.BOUND: "inside, or past"}


class DualView(View):
    caption = "Each point’s α, and w = Σαyx."
    rest_ms = 300  # Its charts take two of the plane's frames.
    needs = "Fit the hinge loss with ℓ₂ and the linear kernel."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.switches = {
            ALPHA: QCheckBox("α on the points"),
            W_SUM: QCheckBox("Arrows on the plane"),
        }
        for name, switch in self.switches.items():
            switch.clicked[bool].connect(partial(workspace.document.set_overlay, name))  # type: ignore[index]
        self._cells = [[ShrinkToFitLabel() for _ in range(4)] for _ in Case]
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (heading, stretch) in enumerate(
            (("case", 8), ("KKT asks", 13), ("points", 5), ("failing", 5))
        ):
            title = ShrinkToFitLabel("note")
            title.setText(heading)
            styled(title, partial(_stretch_column, grid, place, stretch))
            for line, cell in enumerate([title, *(cells[place] for cells in self._cells)]):
                side = Qt.AlignmentFlag.AlignRight if place > 1 else Qt.AlignmentFlag.AlignLeft
                cell.setAlignment(side)
                grid.addWidget(cell, line, place)
        self.values = ShrinkToFitLabel("note")
        self._figures = boxed(column(grid, self.values, spacing=2))
        self.chart = ArrowChart(workspace.theme)
        self.step = Slider("Arrows", "How many of the terms αyx are drawn.", 0, 0)
        self.step.setPageStep(1)
        self.step.slid.connect(self._show_arrows)
        self._count = label("", "note")
        self._count.setMinimumWidth(text_width("Arrow 00 of 00"))
        self.term, self.total = ShrinkToFitLabel(), ShrinkToFitLabel()
        sums = column(row(self._count, self.step), self.term, self.total, spacing=0)
        self._arrows = boxed(column(self.chart, sums, spacing=2))
        self.why_not = label("", "note", wrap=True)
        self.why_not.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.watch = button(
            "Watch SMO",
            "See α found from 0, a pair at a time, for the hinge loss with ℓ₂.",
            lambda: workspace.use_solver(SequentialMinimal.name),
        )
        switches = boxed(row(*self.switches.values(), None, spacing=12))
        charts = {"KKT cases": self._figures, "w = Σαyx": self._arrows}
        self.chooser = ChartChooser(self.title, charts)
        parts = switches, self.chooser, *charts.values(), self.why_not
        layout = column(*parts, row(None, self.watch, None), spacing=4)
        layout.addStretch(0)
        layout.setContentsMargins(8, 2, 8, 6)
        for stretchy in (self._arrows, self.why_not):
            layout.setStretchFactor(stretchy, 1)
        self.setLayout(layout)
        self.chooser.begin()
        hide_when_presenting(switches)
        workspace.document.display_changed.connect(self.invalidate)

    @property
    def charts(self) -> list[Chart]:
        return [self.chart] if self._arrows.isVisibleTo(self) else []

    @property
    def footnote(self) -> str:
        return self.total.text()

    @property
    def table(self) -> list[list[str]]:
        return [[cell.text() for cell in cells] for cells in self._cells if cells[0].text()]

    def imitate(self, other: View) -> None:
        self.workspace.arrows_shown = other.workspace.arrows_shown

    def show_chart(self, name: str | None) -> None:
        self.chooser.show_chart(name)

    def refresh(self) -> None:
        state, scene = self.workspace.state, self.workspace.scene
        for name, switch in self.switches.items():
            is_on = name in scene.display.overlays
            obstacle = model_obstacle(scene) or (
                plane_arrows_obstacle(scene) if name == W_SUM else None
            )
            switch.setChecked(is_on)
            enable(switch, None if is_on else obstacle, f"{OVERLAYS[name]}.")
        is_watched = scene.is_descent and scene.model.solver_type.solves_dual
        self.watch.setVisible(not (is_watched or is_enlarged()))
        if state.result is None and state.outdated is not None:
            return
        dual, obstacle = dual_state(state), alpha_obstacle(state) or arrows_obstacle(state.scene)
        self.why_not.setText(obstacle or "")
        self.why_not.setVisible(obstacle is not None)
        self.chooser.offer(["cases"] * (dual is not None) + ["arrows"] * (obstacle is None))
        self.set_caption(problem_name(state.scene) or DualView.caption)
        if dual:
            self._count_cases(dual)
        if dual and not obstacle:
            self._build_w(dual)

    def _count_cases(self, dual: DualState) -> None:
        fit, names = dual.fit, case_names(dual.fit.problem)
        counts = np.bincount(dual.cases, minlength=len(Case))
        failing = np.bincount(dual.cases[dual.breaches], minlength=len(Case))
        for case, cells in zip(Case, self._cells, strict=True):
            demand = DEMANDS[case] + f", {_PLACES[case]}" * (not is_enlarged())
            texts = names.get(case), demand, f"{counts[case]:,}", f"{failing[case]:,}"
            for cell, text in zip(cells, texts, strict=True):
                cell.setText((text or "") * (case in names))
            style = f"color: {case_colour(self.workspace.theme, case)}"
            if cells[0].styleSheet() != style:
                cells[0].setStyleSheet(style)
        values = number(fit.objective, 6), number(fit.dual_objective or 0.0, 6)
        weights = "; s is a point’s weight" * ("s" in names.get(Case.BOUND, ""))
        self.values.setText("primal {}, dual {}".format(*values) + weights)

    def _build_w(self, dual: DualState) -> None:
        scene, fit, arrows = self.workspace.state.scene, dual.fit, dual.arrows
        # A run's own w would change its weightiest features from step to step.
        axes = [0, 1] if scene.is_planar else [*weightiest_features(fit.optimum or fit)]
        total, wanted = len(arrows.terms), self.workspace.arrows_shown
        count = total if wanted is None else min(wanted, total)
        self.step.display(count, (0, total))
        self.step.setEnabled(total > 0)
        self._count.setText(f"Arrow {count} of {total}")
        term, _, running = written_arrow(dual, count, axes).partition("\n")
        self.term.setText(term)
        self.total.setText(running)
        for axis, k in zip((self.chart.across, self.chart.up), axes, strict=True):
            axis.describe(f"w for {isolated(scene.source.feature_names[k])}")
        notes = ["x is scaled"] * (scene.model.scale != "none")
        notes += [f"2 of {arrows.terms.shape[1]:,} features"] * (not scene.is_planar)
        self.chart.set_caption("; ".join(notes))
        sides = self.workspace.theme.for_split(scene.split)
        self.chart.show_chain(sides, arrows.corners[:, axes], fit.problem.y[arrows.rows], count)

    def _show_arrows(self, count: int) -> None:
        self.workspace.show_arrows(None if count == self.step.maximum() else count)


def _stretch_column(grid: QGridLayout, place: int, stretch: int) -> None:
    """In a presentation, what the conditions mean is left to the presenter."""
    grid.setColumnStretch(place, min(stretch, 8) if is_enlarged() else stretch)


class ArrowChart(Chart):
    """The space of w, with one scale for both axes so that the arrows keep their directions."""

    def __init__(self, theme: Theme) -> None:
        self._chain: tuple[Theme, Floats, Floats, int] | None = None
        super().__init__(theme)
        self.setMinimumSize(200, 150)

    def show_chain(self, sides: Theme, corners: Floats, y: Floats, count: int) -> None:
        self._chain = sides, corners, y, count
        low, high = corners.min(axis=0), corners.max(axis=0)
        half = 0.55 * (high - low) + 0.07 * ((high - low).max() or 10.0)
        self.view = ViewRange.around((low + high) / 2, half, stretched=False)
        entries = ("αx, of +1", sides.positive), ("−αx, of −1", sides.negative), ("w", sides.ink)
        self.set_legend([LegendEntry(*entry) for entry in entries])
        self.redraw()

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        painter.setPen(pen(self.theme.faint, 1, DOTTED))
        painter.drawLines([area.horizontal(0), area.vertical(0)])
        if self._chain and len(self._chain[1]) > 1:
            sides, corners, y, count = self._chain
            draw_chain(painter, sides, area.pixels(corners), y, count)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the view, where that is too short."""
        event.ignore()
