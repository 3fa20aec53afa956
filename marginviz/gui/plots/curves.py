"""Curves that share one horizontal axis, and the same against C or λ with a cursor."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.drawing import DOTTED, draw_curve, pen, polygon
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats


class Series(NamedTuple):
    """NaN is a value not yet known. `spread` is drawn as a band, and `dots` marks some values."""

    name: str
    values: Floats
    colour: str
    width: float = 1.6
    dashes: tuple[float, ...] = ()
    spread: Floats | None = None
    dots: Floats | None = None


class CurveChart(Chart):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.places: Floats = np.empty(0)
        self.series: list[Series] = []
        self.setMinimumSize(220, 60)

    @property
    def _is_logarithmic(self) -> bool:
        return bool(self.up.logarithmic and not self.up.mirrored)

    def plot(
        self, places: Floats, series: list[Series], span: tuple[float, float] | None = None
    ) -> None:
        """The vertical axis includes 0, unless it is logarithmic. The first series is on top."""
        self.places, self.series = places, series
        named = [each for each in series if each.name]
        self.set_legend(
            [LegendEntry(s.name, pen(s.colour, max(s.width, 1.5), s.dashes)) for s in named]
        )
        tops = [s.values + np.nan_to_num(s.spread) for s in series if s.spread is not None]
        values = np.concatenate([[], *(each.values for each in series), *tops])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
        low, high = (
            (np.floor(low), np.ceil(high)) if self._is_logarithmic else (min(low, 0), max(high, 0))
        )
        room = 0.06 * (high - low) or 1.0
        first, last = span or ((places.min(), places.max()) if len(places) else (0.0, 0.0))
        side = 0.02 * (last - first) or 1.0
        self.set_limits(first - side, last + side, low - room, high + room)

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        if area.bottom < 0 < area.top and not self._is_logarithmic:
            painter.setPen(pen(self.theme.faint, 1, DOTTED))
            painter.drawLine(area.horizontal(0))
        for each in reversed(self.series):
            if each.spread is not None:
                known = np.isfinite(each.spread)
                upper, lower = (
                    area.curve(self.places[known], (each.values + sign * each.spread)[known])
                    for sign in (1, -1)
                )
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(translucent(each.colour, 0.16))
                painter.drawPolygon(polygon(np.vstack([upper, lower[::-1]])))
            stroke = pen(each.colour, each.width, each.dashes)
            draw_curve(painter, stroke, area.curve(self.places, each.values))
            marked = each.values if len(self.places) == 1 else each.dots
            if marked is not None:
                dots = area.curve(self.places, marked)
                stamp(painter, Glyph("circle", 5, each.colour), dots)


class StrengthChart(CurveChart):
    """The places are log₁₀ of C or λ. `dragged` carries a strength, and a token for the drag."""

    dragged = Signal(float, object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.current: float | None = None
        self.chosen: float | None = None
        self._drag = object()
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def mark(self, current: float | None, chosen: float | None) -> None:
        """The strength in use, and the one that cross-validation chose."""
        self.current, self.chosen = current, chosen
        self.redraw()

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        for strength, stroke in (
            (self.current, pen(translucent(self.theme.highlight, 0.8), 4)),
            (self.chosen, pen(self.theme.target, 1.6, DOTTED)),
        ):
            if strength:
                painter.setPen(stroke)
                painter.drawLine(area.vertical(np.log10(strength)))
        super().draw(painter, area)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and len(self.places):
            place = self.area.data(self.pixel_of(event))[0]
            strength = 10 ** np.clip(place, self.places.min(), self.places.max())
            self.dragged.emit(float(f"{strength:.2g}"), self._drag)
