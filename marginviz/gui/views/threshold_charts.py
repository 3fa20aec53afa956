"""The ROC and precision–recall curves, along which the threshold can be dragged."""

from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter

from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.drawing import DOTTED, draw_curve, pen
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.labels import NOTHING, describe
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.metrics import Ranking

_ROOM = 0.06
_Key = Qt.Key
#: By how many stops. Further along a curve, the threshold is lower.
_STEPS: dict[int, int] = {
    **{_Key.Key_Right: 1, _Key.Key_Up: 1, _Key.Key_PageUp: 10},
    **{_Key.Key_Left: -1, _Key.Key_Down: -1, _Key.Key_PageDown: -10},
}
_HOW = "Drag the dot, or click here and use the arrow keys, to move the threshold."


class Curve(NamedTuple):
    ranking: Ranking
    colour: str


class ThresholdChart(Chart):
    """The first curve is the one on show, and the others lie thinly behind it."""

    #: A threshold, and a token for the drag that it is part of.
    moved = Signal(float, object)

    title: ClassVar[str]
    axis_titles: ClassVar[tuple[str, str]]
    explanation: ClassVar[str]

    def __init__(self, theme: Theme) -> None:
        self.curves: list[Curve] = []
        #: None where there is no threshold to move.
        self.threshold: float | None = None
        self.cheapest: float | None = None
        self._drag = object()
        super().__init__(theme)
        self.across.describe(self.axis_titles[0])
        self.up.describe(self.axis_titles[1])
        metrics = QFontMetrics(self.small_font)
        self.up.setWidth(metrics.height() + metrics.horizontalAdvance("0.5") + 10)
        self.set_limits(-_ROOM, 1 + _ROOM, -_ROOM, 1 + _ROOM)
        self.setMinimumWidth(110)

    def places(self, ranking: Ranking, cuts: Indices) -> Floats:
        raise NotImplementedError

    def path(self, ranking: Ranking) -> Floats:
        return self.places(ranking, ranking.outline)

    def chance(self, ranking: Ranking) -> Floats:
        """The ends of the line that random scores would give."""
        raise NotImplementedError

    def area_under(self, ranking: Ranking) -> float:
        raise NotImplementedError

    def display(self, curves: list[Curve], threshold: float | None, cheapest: float | None) -> None:
        is_movable = bool(curves) and threshold is not None
        self.curves, self.cheapest = curves, cheapest
        self.threshold = threshold if is_movable else None
        area = self.area_under(curves[0].ranking) if curves else np.nan
        self.set_caption(f"{self.title} {NOTHING if np.isnan(area) else f'{area:.3f}'}")
        describe(self, self.caption, self.explanation + f" {_HOW}" * is_movable)
        policy, shape = Qt.FocusPolicy, Qt.CursorShape
        self.setFocusPolicy(policy.StrongFocus if is_movable else policy.NoFocus)
        self.viewport().setCursor(shape.PointingHandCursor if is_movable else shape.ArrowCursor)
        self.canvas.update()

    def place_of(self, threshold: float) -> Floats:
        ranking = self.curves[0].ranking
        return np.asarray(self.places(ranking, np.array([ranking.cut_at(threshold)]))[0])

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        if not self.curves:
            return
        theme, (shown, *others) = self.theme, self.curves
        draw_curve(painter, pen(theme.faint, 1, DOTTED), area.pixels(self.chance(shown.ranking)))
        for ranking, colour in others:
            draw_curve(painter, pen(translucent(colour, 0.75)), area.pixels(self.path(ranking)))
        draw_curve(painter, pen(shown.colour, 2), area.pixels(self.path(shown.ranking)))
        for threshold, glyph in (
            (self.cheapest, Glyph("diamond", 16, None, theme.target, 2)),
            (self.threshold, Glyph("circle", 11, theme.highlight, theme.ink, 1 + self.hasFocus())),
        ):
            if threshold is not None and np.isfinite(place := self.place_of(threshold)).all():
                glyph.draw(painter, area.point(*place))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self.threshold is not None:
            ranking = self.curves[0].ranking
            misses = self.area.pixels(self.places(ranking, ranking.stops)) - self.pixel_of(event)
            nearest = np.hypot(*np.nan_to_num(misses).T).argmin()
            self._move_to(int(ranking.stops[nearest]), self._drag)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.threshold is None or not (step := _STEPS.get(event.key())):
            event.ignore()
            return
        ranking = self.curves[0].ranking
        stops, cut = ranking.stops, ranking.cut_at(self.threshold)
        start = stops.searchsorted(cut, "right") - 1 if step > 0 else stops.searchsorted(cut)
        if (stop := int(stops[np.clip(start + step, 0, len(stops) - 1)])) != cut:
            self._move_to(stop, None)

    def _move_to(self, cut: int, gesture: object) -> None:
        """The dot does not wait for the plane."""
        self.threshold = self.curves[0].ranking.threshold(cut)
        self.canvas.update()
        self.moved.emit(self.threshold, gesture)


class RocChart(ThresholdChart):
    title = "ROC area"
    axis_titles = "false positive rate", "recall"
    explanation = "The area is the chance that a positive scores above a negative. Ties count half."

    def places(self, ranking: Ranking, cuts: Indices) -> Floats:
        return np.column_stack([ranking.false_positive_rate[cuts], ranking.recall[cuts]])

    def chance(self, ranking: Ranking) -> Floats:
        return np.array([[0.0, 0.0], [1.0, 1.0]])

    def area_under(self, ranking: Ranking) -> float:
        return ranking.roc_area


class PrecisionRecallChart(ThresholdChart):
    title = "Average precision"
    axis_titles = "recall", "precision"
    explanation = "Average precision is the area under the steps. Chance gives the dotted line."

    def places(self, ranking: Ranking, cuts: Indices) -> Floats:
        return np.column_stack([ranking.recall[cuts], ranking.precision[cuts]])

    def path(self, ranking: Ranking) -> Floats:
        recall, precision = super().path(ranking).repeat(2, axis=0).T
        return np.column_stack([recall[:-1], precision[1:]])

    def chance(self, ranking: Ranking) -> Floats:
        return np.array([[0.0, ranking.precision[-1]], [1.0, ranking.precision[-1]]])

    def area_under(self, ranking: Ranking) -> float:
        return ranking.average_precision
