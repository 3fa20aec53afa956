"""The margin view of a corpus: every text is a point, at its distance from the boundary."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QMouseEvent, QPainter

from marginviz.explain.term_weights import ScoreBreakdown
from marginviz.gui.plane.level_sets import Shading, StraightLevels
from marginviz.gui.plane.point_marks import PointMarks, cross, ring
from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.drawing import DASHED, draw_card, draw_label, pen
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter, class_entries, draw_notes
from marginviz.gui.state.workspace import Workspace
from marginviz.learn.arrays import Floats
from marginviz.learn.prose import counted, isolated, number, quoted
from marginviz.scene.display import Display
from marginviz.scene.fit_state import FitState

_MOST_CHARACTERS = 300
#: A few very long texts are drawn at the edge, rather than flattening all the others.
_SHARE_AT_EDGE = 0.005
#: The projection's own names are too long for so low a chart.
_AXES = "distance f/‖w‖", "leading component"


class MarginChart(Chart):
    """`marked` is a text to point out, and `typed` the place of the sentence being typed."""

    def __init__(self, workspace: Workspace, *, interactive: bool = True) -> None:
        super().__init__(workspace.theme)
        self._state, self._interactive = workspace.state, interactive
        self._scatter: Scatter | None = None
        self.places: Floats = np.empty((0, 2))
        self._at_edge = 0
        self.marked: int | None = None
        self.typed: Floats | None = None
        self.setAccessibleName("Margin view of the texts")
        self.setMinimumSize(320, 150)
        self.display(workspace.state)

    def display(self, state: FitState) -> None:
        self._state, self._scatter, self.marked, self.typed = state, None, None, None
        if state.fit is None:
            self.redraw()
            return
        theme, projection = self.theme, state.projection
        self._frame(projection.places(state.scene.dataset), state.fit.margin)
        across, up = projection.axis_names if not state.fit.has_line else _AXES
        self.across.describe(across + ": point at a text to read it" * self._interactive)
        self.up.describe(up)
        has_support = state.fit.problem.loss.has_support_vectors
        marks = (
            (has_support, "on margin", ring(theme, 12, on_margin=True)),
            (has_support, "violates it", ring(theme, 12, on_margin=False)),
            (True, "mistake", cross(theme, 10)),
            (self._interactive, "your sentence", self._typed_glyph(12)),
        )
        entries = [LegendEntry(text, symbol) for wanted, text, symbol in marks if wanted]
        self.set_legend(class_entries(state.scene.dataset, theme) + entries)

    def mark(self, index: int | None) -> None:
        if index != self.marked:
            self.marked = index
            self.redraw()

    def show_typed(self, sentence: ScoreBreakdown | None) -> None:
        self.typed = None
        if sentence:
            x = np.zeros((1, sentence.features))
            for entry in sentence.entries:
                x[0, entry.feature] = entry.value
            self.typed = self._state.projection.project(x)[0]
        self.redraw()

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        state, theme = self._state, self.theme
        if state.fit is None:
            return
        scatter, on_plane = self._points(), state.projection.restrict_fit(state.fit.classifier)
        levels = StraightLevels.of(on_plane.theta, area) if on_plane else None
        # Hundreds of texts can lie on a margin line, and their rings would bury them.
        rings, crosses = (
            PointMarks(painter, scatter, theme, state, Display(hidden=frozenset({layer})))
            for layer in ("mistakes", "support")
        )
        if levels:
            levels.shade(painter, theme, Shading.about(0))
        rings.draw_violations(None)
        rings.draw_crosses_and_solid_rings()
        scatter.draw(painter, theme)
        crosses.draw_crosses_and_solid_rings()
        if levels:
            self._draw_lines(painter, levels)
        notes = ["texts drawn as a density"] * scatter.is_dense + ["w = 0: no line"] * (not levels)
        notes += [f"{counted(self._at_edge, 'text')} at the edge"] * bool(self._at_edge)
        draw_notes(painter, area, theme, rings.notes + crosses.notes + notes)
        if self.typed is not None:
            place = area.pixels(self.typed[None]).clip(0, area.size)
            stamp(painter, self._typed_glyph(18), place)
        if self.marked is not None:
            halo = Glyph("circle", scatter.size + 11, theme.highlight, theme.ink, opacity=0.7)
            place = scatter.pixels(np.array([self.marked]))
            stamp(painter, halo, place)
            draw_card(painter, area.rect, theme, self.card, place[0])

    @property
    def card(self) -> str:
        """What is said of the marked text."""
        state, index = self._state, self.marked
        if state.fit is None or index is None:
            return ""
        source = state.scene.corpus_source
        text, y = " ".join(source.corpus.texts[index].split()), source.corpus.y[index]
        facts = [
            f"labelled {quoted(source.class_names[int(y > 0)])}",
            f"f = {number(y * state.figures['m'][index])}",
            *["held out"] * bool(source.held_out[index]),
            *["support vector"] * bool(state.marks and state.marks.support[index]),
            *["a mistake"] * bool(state.wrong[index]),
        ]
        ending = "…" if len(text) > _MOST_CHARACTERS else ""
        return f"{isolated(text[:_MOST_CHARACTERS] + ending)}\n{', '.join(facts)}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mark(self._points().nearest(self.pixel_of(event), 9) if self._state.fit else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.mark(None)

    def _frame(self, places: Floats, margin: float) -> None:
        """Every distance is shown as it is, and the margin lines unless they are far off."""
        across, up = places.T
        reach = min(margin, 3 * np.abs(across).max())
        bottom, top = np.quantile(up, (_SHARE_AT_EDGE, 1 - _SHARE_AT_EDGE))
        if 1.5 * (top - bottom) >= np.ptp(up) or top == bottom:
            bottom, top = up.min(), up.max()
        self.places = np.column_stack([across, up.clip(bottom, top)])
        self._at_edge = int(np.count_nonzero(self.places[:, 1] != up))
        left, right = min(across.min(), -reach), max(across.max(), reach)
        side, room = (
            0.05 * (right - left) or 1.0,
            max(0.07 * (top - bottom), 1e-6 * (right - left)) or 1.0,
        )
        # The lines' names stand above the texts.
        self.set_limits(left - side, right + side, bottom - room, top + 2.5 * room)

    def _draw_lines(self, painter: QPainter, levels: StraightLevels) -> None:
        theme = self.theme
        for level, stroke, name in (
            (-1, pen(theme.negative, 1.4, DASHED), "f = −1"),
            (1, pen(theme.positive, 1.4, DASHED), "f = +1"),
            (0, pen(theme.ink, 2), "f = 0"),
        ):
            levels.draw(painter, stroke, level)
            for start, _ in levels.paths(level) if level or levels.steepness < 1 / 45 else ():
                place, side = QPointF(start[0], 0), (float(level < 0), 0.0)
                draw_label(painter, name, place, stroke.color().name(), side)

    def _points(self) -> Scatter:
        if self._scatter is None or self._scatter.area != self.area:
            dataset = self._state.scene.dataset
            # The chart is low, so it is crowded sooner than the plane.
            largest = 10 if len(dataset) <= 100 else 7 if len(dataset) <= 600 else 4
            across, up = self.places.T
            self._scatter = Scatter(
                self.area, across, up, dataset.labels, dataset.held_out, largest
            )
        return self._scatter

    def _typed_glyph(self, size: float) -> Glyph:
        return Glyph("star", size, self.theme.highlight, self.theme.ink)
