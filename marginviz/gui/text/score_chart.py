"""Every text laid out by its score, between the margin lines."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.drawing import DASHED, draw_label, pen
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter, class_entries
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import translucent
from marginviz.learn.arrays import Floats, spread
from marginviz.learn.prose import isolated, number, quoted
from marginviz.scene.fit_state import FitState

_CARD_WIDTH, _MOST_CHARACTERS = 380, 300
#: A few extreme scores are drawn at the edge, rather than squeezing all the others.
_SHARE_IN_RANGE = 0.995


class ScoreChart(Chart):
    """`marked` is a text to point out, and `typed` the score of the sentence being typed."""

    def __init__(self, workspace: Workspace, *, interactive: bool = True) -> None:
        super().__init__(workspace.theme)
        self._state, self._interactive = workspace.state, interactive
        self.places = np.empty((0, 2))
        self.marked: int | None = None
        self.typed: float | None = None
        self.setAccessibleName("Texts by score")
        self.setMinimumSize(320, 150)
        self.across.describe("score f(x)" + ": point at a text to read it" * interactive)
        self.up.setStyle(showValues=False, maxTickLevel=-1)
        self.up.setWidth(8)
        self.up.hide()
        self.display(workspace.state)

    def display(self, state: FitState) -> None:
        self._state, self.marked = state, None
        if state.fit is None:
            self.places = np.empty((0, 2))
            self.set_limits(-2, 2, -1, 1.15)
            return
        y = state.scene.corpus_source.corpus.y
        scores = y * state.figures["m"]
        reach = max(2.0, float(np.ceil(np.quantile(np.abs(scores), _SHARE_IN_RANGE))))
        # Each class has a lane, and a text keeps its height in it from one fit to the next.
        heights = y * (0.1 + 0.8 * spread(len(y)))
        self.places = np.column_stack([np.clip(scores, -reach, reach), heights])
        self.set_limits(-1.04 * reach, 1.04 * reach, -1, 1.15)
        typed = [LegendEntry("your sentence", self._typed_glyph(12))] * self._interactive
        self.set_legend([*class_entries(state.scene.dataset, self.theme), *typed])

    def mark(self, index: int | None) -> None:
        if index != self.marked:
            self.marked = index
            self.redraw()

    def show_typed(self, score: float | None) -> None:
        self.typed = score
        self.redraw()

    def draw(self, painter: QPainter, frame: PlotArea) -> None:
        theme = self.theme
        low, middle, high = (frame.point(f, 0).x() for f in (-1, 0, 1))
        painter.fillRect(QRectF(0, 0, low, frame.height), theme.tint(theme.negative, 0.13))
        painter.fillRect(
            QRectF(high, 0, frame.width, frame.height), theme.tint(theme.positive, 0.13)
        )
        for across, stroke, text in (
            (low, pen(theme.negative, 1.4, DASHED), "f = −1"),
            (middle, pen(theme.ink, 2), "f = 0"),
            (high, pen(theme.positive, 1.4, DASHED), "f = +1"),
        ):
            painter.setPen(stroke)
            painter.drawLine(QPointF(across, 0), QPointF(across, frame.height))
            if high - middle > 50 or across == middle:
                draw_label(painter, text, QPointF(across + 1, 1), stroke.color().name(), (0, 0))
        if self._state.fit is None:
            return
        scatter = self._scatter()
        scatter.draw(painter, theme)
        if self.typed is not None:
            place = frame.pixels(np.array([[np.clip(self.typed, frame.left, frame.right), 0]]))
            stamp(painter, self._typed_glyph(18), place)
        if self.marked is not None:
            halo = Glyph("circle", scatter.size + 11, theme.highlight, theme.ink, opacity=0.7)
            place = scatter.pixels(np.array([self.marked]))
            stamp(painter, halo, place)
            self._draw_card(painter, frame, place[0])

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
        self.mark(self._scatter().nearest(self.pixel_of(event), 9) if self._state.fit else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.mark(None)

    def _scatter(self) -> Scatter:
        source = self._state.scene.corpus_source
        y, (across, up) = source.corpus.y, self.places.T
        # The strip is low, so it is crowded sooner than the plane.
        largest = 10 if len(y) <= 100 else 7 if len(y) <= 600 else 4
        return Scatter(self.area, across, up, (y > 0).view(np.uint8), source.held_out, largest)

    def _typed_glyph(self, size: float) -> Glyph:
        return Glyph("star", size, self.theme.highlight, self.theme.ink)

    def _draw_card(self, painter: QPainter, frame: PlotArea, place: Floats) -> None:
        flags = Qt.TextFlag.TextWordWrap
        room = QRectF(0, 0, min(_CARD_WIDTH, frame.width / 2 - 30), frame.height)
        box = painter.boundingRect(room, flags, self.card).adjusted(-7, -5, 7, 5)
        across = place[0] + 16 if place[0] < frame.width / 2 else place[0] - 16 - box.width()
        up = min(place[1] - box.height() / 2, frame.height - box.height() - 1)
        box.moveTopLeft(QPointF(across, max(up, 1)))
        painter.setPen(pen(self.theme.faint))
        painter.setBrush(translucent(self.theme.paper, 0.96))
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(self.theme.ink)
        painter.drawText(box.adjusted(7, 5, -6, 0), flags, self.card)
