"""Every text laid out by its score, between the margin lines."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.glyphs import Glyph, marker, stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.plots.strokes import DASHED, draw_label, pen
from marginviz.gui.text.bench import TextBench
from marginviz.gui.widgets.theme import translucent
from marginviz.learn.arrays import Floats, spread
from marginviz.learn.prose import isolated, number, quoted
from marginviz.scene.text.fit import TextFit

_CARD_WIDTH, _MOST_CHARACTERS = 380, 300
#: A few extreme scores are drawn at the edge, rather than squeezing all the others.
_SHARE_IN_RANGE = 0.995


class ScoreChart(Chart):
    """`marked` is a text to point out, and `typed` the score of the sentence being typed."""

    def __init__(self, workspace: TextBench, *, interactive: bool = True) -> None:
        super().__init__(workspace.theme)
        self._workspace, self._interactive = workspace, interactive
        self.places = np.empty((0, 2))
        self.marked: int | None = None
        self.typed: float | None = None
        self.setAccessibleName("Texts by score")
        self.setMinimumSize(320, 150)
        self.across.describe("score f(x)" + ": point at a text to read it" * interactive)
        self.up.setStyle(showValues=False, maxTickLevel=-1)
        self.up.setWidth(8)
        self.up.hide()
        workspace.fitted.connect(self._refresh)

    def mark(self, index: int | None) -> None:
        if index != self.marked:
            self.marked = index
            self.redraw()

    def show_typed(self, score: float | None) -> None:
        self.typed = score
        self.redraw()

    def draw(self, painter: QPainter, frame: PlotArea) -> None:
        fit, theme = self._workspace.fit, self.theme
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
        if fit is None:
            return
        scatter = self._scatter(fit)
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
        fit, index = self._workspace.fit, self.marked
        if fit is None or index is None:
            return ""
        corpus = fit.experiment.corpus
        text = " ".join(corpus.texts[index].split())
        facts = [
            f"labelled {quoted(corpus.class_names[int(corpus.y[index] > 0)])}",
            f"f = {number(fit.scores[index])}",
            *["held out"] * bool(fit.held_out[index]),
            *["support vector"] * bool(fit.support[index]),
            *["a mistake"] * bool(fit.wrong[index]),
        ]
        ending = "…" if len(text) > _MOST_CHARACTERS else ""
        return f"{isolated(text[:_MOST_CHARACTERS] + ending)}\n{', '.join(facts)}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        fit = self._workspace.fit
        self.mark(self._scatter(fit).nearest(self.pixel_of(event), 9) if fit else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.mark(None)

    def _scatter(self, fit: TextFit) -> Scatter:
        y, (across, up) = fit.experiment.corpus.y, self.places.T
        # The strip is low, so it is crowded sooner than the plane.
        largest = 10 if len(y) <= 100 else 7 if len(y) <= 600 else 4
        return Scatter(self.area, across, up, (y > 0).view(np.uint8), fit.held_out, largest)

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

    def _refresh(self) -> None:
        fit, theme = self._workspace.fit, self.theme
        self.marked = None
        if fit is None:
            self.places = np.empty((0, 2))
            self.set_limits(-2, 2, -1, 1.15)
            return
        corpus = fit.experiment.corpus
        reach = max(2.0, float(np.ceil(np.quantile(np.abs(fit.scores), _SHARE_IN_RANGE))))
        # Each class has a lane, and a text keeps its height in it from one fit to the next.
        heights = corpus.y * (0.1 + 0.8 * spread(len(corpus)))
        self.places = np.column_stack([np.clip(fit.scores, -reach, reach), heights])
        self.set_limits(-1.04 * reach, 1.04 * reach, -1, 1.15)
        classes = zip(map(isolated, corpus.class_names), (0, 1), ("−1", "+1"), strict=True)
        entries = [LegendEntry(f"{name} ({y})", marker(theme, k, 10)) for name, k, y in classes]
        hollow = [
            LegendEntry("hollow: held out", Glyph("circle", 8.5, theme.paper, theme.muted, 1.6))
        ] * bool(fit.held_out.any())
        typed = [LegendEntry("your sentence", self._typed_glyph(12))] * self._interactive
        self.set_legend([*entries, *hollow, *typed])
