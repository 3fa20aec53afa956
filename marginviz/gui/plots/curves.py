"""Curves that share one horizontal axis, and the same against C or λ with a cursor."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.drawing import DOTTED, draw_card, draw_curve, draw_segments, pen, polygon
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats

#: Of more curves than this, the stretches that fall on the same pixels are drawn only once.
_MOST_SMOOTH = 150
_PICK_RADIUS = 6


class Series(NamedTuple):
    """NaN is a value not yet known. `spread` is drawn as a band, and `dots` marks some values."""

    name: str
    values: Floats
    colour: str
    width: float = 1.6
    dashes: tuple[float, ...] = ()
    spread: Floats | None = None
    dots: Floats | None = None


class Bundle(NamedTuple):
    """Any number of thin curves, a column each, and the name of each by its number."""

    values: Floats
    name: Callable[[int], str]


_NO_BUNDLE = Bundle(np.empty((0, 0)), str)


def mirrored_log(values: Floats) -> Floats:
    """Linear between −10 and 10, and logarithmic beyond."""
    size = np.abs(values)
    return np.sign(values) * np.where(size < 10, size / 10, np.log10(np.maximum(size, 10)))


class CurveChart(Chart):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.places: Floats = np.empty(0)
        self.series: list[Series] = []
        #: Whether the vertical axis must, unless it is logarithmic.
        self.includes_zero = True
        self.setMinimumSize(220, 60)

    @property
    def _is_logarithmic(self) -> bool:
        return bool(self.up.logarithmic and not self.up.mirrored)

    def plot(
        self, places: Floats, series: list[Series], span: tuple[float, float] | None = None
    ) -> None:
        """The first series is on top."""
        self.places, self.series = places, series
        named = [each for each in series if each.name]
        self.set_legend(
            [LegendEntry(s.name, pen(s.colour, max(s.width, 1.5), s.dashes)) for s in named]
        )
        bands = [(s.values, np.nan_to_num(s.spread)) for s in series if s.spread is not None]
        edges = [middle + sign * spread for middle, spread in bands for sign in (1, -1)]
        values = np.concatenate([[], *(each.values for each in series), *edges])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
        if self._is_logarithmic:
            low, high = np.floor(low), np.ceil(high)
        elif self.includes_zero:
            low, high = min(low, 0), max(high, 0)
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

    def clear(self) -> None:
        self.set_caption("")
        self.plot(self.places, [])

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
            # Rounding must not carry it past an end, beyond which there may be no fit.
            low, high = (float(f"{10**x:.12g}") for x in (self.places.min(), self.places.max()))
            self.dragged.emit(min(max(float(f"{strength:.2g}"), low), high), self._drag)


class BundleChart(StrengthChart):
    """Behind its series lies a bundle that includes them. The curve under the mouse is named."""

    def __init__(self, theme: Theme) -> None:
        self._bundle = _NO_BUNDLE
        self._mouse: Floats | None = None
        self._stretches: tuple[PlotArea, Floats, Floats] | None = None
        super().__init__(theme)

    def clear(self) -> None:
        self._bundle = _NO_BUNDLE
        super().clear()

    def set_bundle(self, bundle: Bundle) -> None:
        """After `plot`, with a row for each of its places."""
        self._bundle, self._stretches = bundle, None
        known = bundle.values[np.isfinite(bundle.values[:, 0])]
        (left, right, bottom, top, _), room = self.view, 0.05 * float(np.ptp(known))
        self.set_limits(left, right, min(bottom, known.min() - room), max(top, known.max() + room))

    @property
    def card(self) -> str:
        """The name of the curve under the mouse."""
        return "" if (curve := self._hovered()) is None else self._bundle.name(curve)

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        values = self._bundle.values
        if values.shape[1] > len(self.series):
            if self._stretches is None or self._stretches[0] != area:
                self._stretches = area, *self._trace(area)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, values.shape[1] <= _MOST_SMOOTH)
            draw_segments(painter, pen(translucent(self.theme.faint, 0.7)), *self._stretches[1:])
            painter.restore()
        super().draw(painter, area)
        if self._mouse is not None and (curve := self._hovered()) is not None:
            draw_curve(
                painter, pen(self.theme.alert, 2.4), area.curve(self.places, values[:, curve])
            )
            draw_card(painter, area.rect, self.theme, self.card, self._mouse)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._mouse = None if event.buttons() else self.pixel_of(event)
        self.canvas.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.canvas.update()

    def _trace(self, area: PlotArea) -> tuple[Floats, Floats]:
        across = (self.places - area.left) / area.per_pixel[0]
        heights = (self._bundle.values - area.top) / area.per_pixel[1]
        stretches = [np.empty((0, 4))]
        for k in np.flatnonzero(np.isfinite(heights[1:, 0])):
            start, end = heights[k : k + 2]
            if len(start) > _MOST_SMOOTH:
                side = int(area.height) + 2
                first, last = np.rint(heights[k : k + 2]).clip(0, side - 1).astype(np.intp)
                start, end = np.divmod(np.flatnonzero(np.bincount(first * side + last)), side)
            ends = np.broadcast_arrays(across[k], start, across[k + 1], end)
            stretches.append(np.column_stack(ends))
        starts, finishes = np.hsplit(np.vstack(stretches), 2)
        return starts, finishes

    def _hovered(self) -> int | None:
        area, values = self.area, self._bundle.values
        if self._mouse is None or not values.size or not area.rect.contains(*self._mouse):
            return None
        (place, height), order = area.data(self._mouse), np.argsort(self.places)
        between = float(np.interp(place, self.places[order], order))
        before, after = values[int(between)], values[int(np.ceil(between))]
        misses = np.abs((before + between % 1 * (after - before) - height) / area.per_pixel[1])
        return int(misses.argmin()) if misses.min() <= _PICK_RADIUS else None
