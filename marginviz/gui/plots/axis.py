"""pyqtgraph's axis, with ticks that stay readable at any offset and a title in plain text."""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from marginviz.gui.plots.drawing import draw_label, pen
from marginviz.gui.plots.plot_area import round_above
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.prose import isolated, number


class Axis(pg.AxisItem):  # type: ignore[misc]
    """On a `logarithmic` axis the positions are log₁₀ of the values."""

    def __init__(self, side: str, theme: Theme, font: QFont) -> None:
        super().__init__(side, maxTickLength=4)
        self._theme, self._font = theme, font
        self.title = ""
        #: The title keeps clear of this many pixels at the right end, where a control stands.
        self.reserved = 0.0
        self.logarithmic = self.whole = False
        #: Logarithmic on both sides of 0: position ±k stands for ±unit·10^k, and 0 for 0.
        self.mirrored, self.unit = False, 1.0
        self._named: tuple[float, ...] | None = None
        self.setStyle(tickFont=font, tickAlpha=255, maxTextLevel=0, tickTextOffset=3)
        self.setStyle(hideOverlappingLabels=False if side == "left" else 12)
        self.describe("")

    def set_theme(self, theme: Theme) -> None:
        self._theme, self.picture = theme, None
        self.update()

    def textPen(self) -> QPen:
        """Setting it would lay out pyqtgraph's own title, which is not used."""
        return pen(self._theme.muted)

    def describe(
        self,
        title: str,
        *,
        logarithmic: bool = False,
        whole: bool = False,
        mirrored: bool = False,
        unit: float = 1.0,
    ) -> None:
        described = title, logarithmic or mirrored, whole, mirrored, unit
        if described != (self.title, self.logarithmic, self.whole, self.mirrored, self.unit):
            self.title, self.logarithmic, self.whole, self.mirrored, self.unit = described
            self.picture = None
            self.update()
        metrics = QFontMetrics(self._font)
        room = metrics.height() + 2 if title else 0
        width, height = metrics.horizontalAdvance("−0.000") + 5 + room, metrics.height() + 9 + room
        if self.orientation == "left" and width != self.fixedWidth:
            self.setWidth(width)
        elif self.orientation == "bottom" and height != self.fixedHeight:
            self.setHeight(height)

    def name_places(self, values: Sequence[float]) -> None:
        """From now on, position k stands for the k-th of these, as in a heat map."""
        if tuple(values) != self._named:
            self._named, self.picture = tuple(values), None
            self.update()

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        if self._named is not None:
            room = QFontMetrics(self._font).height() if self.orientation == "left" else 38
            step = math.ceil(len(self._named) * room / max(pixels, 1)) or 1
            step += step > 1 and step % 2  # In a grid of half decades, those are the round values.
            return [(step, [*range(0, len(self._named), step)])]
        if self._is_narrow:
            decades = range(math.floor(low), math.ceil(high) + 1)
            places = (k + math.log10(digit) for k in decades for digit in (1, 2, 5))
            return [(1.0, [place for place in places if low <= place <= high])]
        ticks: list[tuple[float, list[float]]] = super().tickValues(low, high, pixels)
        return ticks

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        rough = abs(high - low) * self._room_per_tick(pixels) / max(pixels, 1)
        if not 0 < rough < math.inf:
            return []
        step = round_above(rough)
        return [(max(step, 1.0) if self.logarithmic or self.whole else step, 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._named is not None:
            return [_short(self._named[round(place)], 2) for place in values]
        if self.mirrored:
            return [
                _short(math.copysign(self.unit * 10.0 ** abs(k), k) if k else 0, 1)
                for k in map(round, values)
            ]
        if self.logarithmic:
            powers = [10.0 ** (k if self._is_narrow else round(k)) for k in values]
            # Of whole numbers, 0 stands a little before 1.
            return [_short(power * (power > 0.9 or not self.whole), 1) for power in powers]
        offsets = [round((value - self._offset) / spacing) * spacing for value in values]
        largest = max(map(abs, offsets), default=0)
        if 1e5 <= largest < 1e8:  # In full they would run into the title.
            unit, letter = (1e6, "M") if largest >= 1e6 else (1e3, "k")
            return [_short(value / unit, 5) + letter * bool(value) for value in offsets]
        return [_short(value, 5) for value in offsets]

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        super().paint(painter, *arguments)
        title = isolated(self.title)
        if self._offset:
            title += f"  {'−' if self._offset > 0 else '+'} {number(abs(self._offset), 15)}"
        size, upright = self.size(), self.orientation == "left"
        length = size.height() if upright else size.width()
        painter.save()
        painter.setFont(self._font)
        metrics, room = painter.fontMetrics(), length - self.reserved
        title = metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, int(room))
        middle = min(length / 2, room - metrics.horizontalAdvance(title) / 2)
        painter.translate(QPointF(0, middle) if upright else QPointF(middle, size.height()))
        painter.rotate(-90 if upright else 0)
        draw_label(painter, title, QPointF(), self._theme.muted, (0.5, 0 if upright else 1))
        painter.restore()

    def drawPicture(self, painter: QPainter, line: Any, ticks: Any, texts: Any) -> None:
        """pyqtgraph's pens are cosmetic, and other programs draw those in an SVG wrongly."""
        stroke = pen(self._theme.faint)
        super().drawPicture(painter, (stroke, *line[1:]), [(stroke, *t[1:]) for t in ticks], texts)

    def _room_per_tick(self, pixels: float) -> float:
        """A short upright axis packs them closer, or it would have only one."""
        return min(42, max(pixels / 5, 15)) if self.orientation == "left" else 62

    @property
    def _is_narrow(self) -> bool:
        """Whether whole decades could leave a logarithmic axis across with a single tick."""
        is_plain = self.logarithmic and not self.mirrored and self.orientation == "bottom"
        return bool(is_plain and self.range[1] - self.range[0] < 2)

    @property
    def _offset(self) -> float:
        """A round number that is taken off every tick, where they would differ only far down."""
        low, high = self.range
        if self.logarithmic or not 0 < high - low < 1e-3 * min(abs(low), abs(high)):
            return 0.0
        return float(round((low + high) / 2, -math.ceil(math.log10(high - low)) - 1))


def _short(value: float, digits: int) -> str:
    if value and not 1e-3 <= abs(value) < 1e6:
        mantissa, exponent = f"{value:.3e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}".replace("-", "−")
    return number(value, digits).replace(",", "")
