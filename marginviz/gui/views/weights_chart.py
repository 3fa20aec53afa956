"""A bar for each feature and each row of w. Only the features in sight are painted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.drawing import draw_card, draw_label, pen
from marginviz.gui.plots.glyphs import Glyph, marker, stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import draw_notes
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.prose import isolated, number
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.display import ViewRange

#: In pixels: the least room for a bar that carries its classes' markers, and for one without.
_MARKED, _THINNEST = 7, 2
_MOST_MARKED, _GAP, _TALLEST, _NAMES_SHARE = 12, 8, 36, 0.42


@dataclass(frozen=True, eq=False)
class Bars:
    """`w` has a row for each of `splits`, in the data's units. A lone row needs no name."""

    w: Floats
    deviations: Floats
    feature_names: tuple[str, ...]
    splits: tuple[ClassSplit, ...]
    row_names: list[str]

    @cached_property
    def lengths(self) -> Floats:
        return self.w * self.deviations

    @cached_property
    def order(self) -> Indices:
        """The features by their longest bars. Those with only true zeros come last."""
        return np.lexsort((~self.w.any(axis=0), -np.abs(self.lengths).max(axis=0)))

    def describe(self, row: int, feature: int) -> str:
        w, name = self.w[row, feature], isolated(self.feature_names[feature])
        heading = f"{name}, for {self.row_names[row]}" if len(self.w) > 1 else name
        if not w:
            return f"{heading}\nw is exactly 0"
        product = f"{number(self.deviations[feature], 4)} = {number(self.lengths[row, feature], 4)}"
        return f"{heading}\nw = {number(w, 6)}, in the data’s units\n× sd {product}"


class WeightsChart(Chart):
    """The nth feature in order lies between the heights −n and −n − 1. `marked` ones are tinted."""

    clicked = Signal(int)

    def __init__(self, theme: Theme) -> None:
        self.bars: Bars | None = None
        self.marked: tuple[int, ...] = ()
        self._mouse: Floats | None = None
        self._widest_name = 0
        self.scroll_bar = QScrollBar()
        super().__init__(theme)
        self.setAccessibleName("Weights")
        self.setMinimumSize(220, 140)
        self.across.describe("w × standard deviation")
        self.up.setStyle(tickLength=0)
        self.scroll_bar.setAccessibleName("Features in sight")
        self.scroll_bar.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scroll_bar.valueChanged.connect(self.redraw)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def display(self, bars: Bars) -> None:
        if self.bars is None or self.bars.feature_names != bars.feature_names:
            metrics = QFontMetrics(self.small_font)
            self._widest_name = max(map(metrics.horizontalAdvance, bars.feature_names))
            self.scroll_bar.setValue(0)
        self.bars = bars
        self.resizeEvent(None)
        self.redraw()

    @property
    def card(self) -> str:
        """What is said of the bar under the mouse."""
        bar = self._bar_at(self._mouse)
        return self.bars.describe(*bar) if self.bars and bar else ""

    def redraw(self) -> None:
        if self.bars:
            self._frame(self.bars)
        super().redraw()

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        bars, theme = self.bars, self.theme
        if bars is None:
            return
        hovered, lines = self._bar_at(self._mouse), self._lines(bars)
        for line in lines:
            feature = int(bars.order[line])
            band = QRectF(area.point(area.left, -line), area.point(area.right, -line - 1))
            if feature in self.marked or (hovered and feature == hovered[1]):
                share = 0.35 if feature in self.marked else 0.15
                painter.fillRect(band, translucent(theme.highlight, share))
            elif line % 2:
                painter.fillRect(band, QColor(theme.panel))
            painter.setPen(pen(theme.faint))
            zero = area.point(0, 0).x()
            painter.drawLine(QPointF(zero, band.top()), QPointF(zero, band.bottom()))
            self._draw_feature(painter, area, bars, feature, band)
        if len(lines) < len(bars.order):
            note = f"{lines.start + 1:,}–{lines.stop:,} of {len(bars.order):,}"
            draw_notes(painter, area, theme, [note], left=-area.left > area.right)
        if self._mouse is not None and hovered:
            draw_card(painter, area.rect, theme, self.card, self._mouse)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = self.pixel_of(event)
        self.canvas.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        bar = self._bar_at(self.pixel_of(event))
        if bar and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(bar[1])

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.canvas.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroll_bar, event)

    def _frame(self, bars: Bars) -> None:
        """Fit whole features into the height, and name them on the upright axis."""
        metrics, (rows, count) = QFontMetrics(self.small_font), bars.w.shape
        height = max(self.canvas.size().height(), 1.0)
        thickness = _MARKED if rows <= _MOST_MARKED else _THINNEST
        least = max(metrics.height() + 1, rows * thickness + _GAP)
        fitting = max(1, int(height // least))
        room = min(fitting, max(count, height / max(least, _TALLEST * min(rows, 2.5))))
        self.scroll_bar.setPageStep(fitting)
        self.scroll_bar.setMaximum(max(0, count - fitting))
        low, high = min(bars.lengths.min(), 0.0), max(bars.lengths.max(), 0.0)
        side, top = 0.06 * (high - low) or 1.0, -self.scroll_bar.value()
        self.view = ViewRange(low - side, high + side, top - room, top, stretched=True)
        width = min(self._widest_name + 2, int(_NAMES_SHARE * self.width() / self.theme.zoom))
        ticks = [
            (-n - 0.5, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width))
            for n in self._lines(bars)
            for name in [isolated(bars.feature_names[bars.order[n]])]
        ]
        self.up.setTicks([ticks])
        if self.up.fixedWidth != width + 8:
            self.up.setWidth(width + 8)

    def _lines(self, bars: Bars) -> range:
        first = self.scroll_bar.value()
        return range(len(bars.order))[first : first + self.scroll_bar.pageStep()]

    def _draw_feature(
        self, painter: QPainter, area: PlotArea, bars: Bars, feature: int, band: QRectF
    ) -> None:
        theme, rows, zero = self.theme, len(bars.w), area.point(0, 0).x()
        ring = Glyph("circle", 6, theme.paper, theme.ink)
        if not bars.w[:, feature].any():
            middle, on_right = band.center().y(), area.right >= -area.left
            stamp(painter, ring, np.array([[zero, middle]]))
            place = QPointF(zero + (4 if on_right else -4), middle)
            draw_label(painter, "exactly 0", place, theme.muted, (not on_right, 0.5))
            return
        gap = _GAP if rows > 1 else 0.3 * band.height()
        pitch = (band.height() - gap) / rows
        for row, split in enumerate(bars.splits):
            middle = band.top() + gap / 2 + (row + 0.5) * pitch
            length = bars.lengths[row, feature]
            tip = area.point(length, 0).x()
            # A bar has the colour of the side that it speaks for, or of the class that owns it.
            other, own = split if length > 0 or split.negative is None else split[::-1]
            assert own is not None
            colour = theme.classes[own] if rows > 1 else theme.for_split(split).of_score(length)
            if not bars.w[row, feature]:
                dot = Glyph("circle", min(6, pitch), theme.paper, theme.ink)
                stamp(painter, dot, np.array([[zero, middle]]))
                continue
            thickness = pitch if rows == 1 else min(0.3 * pitch + 1, 5)
            bar = QRectF(min(zero, tip), middle - thickness / 2, max(abs(tip - zero), 1), thickness)
            painter.fillRect(bar, QColor(colour))
            for label, across in ((other, zero), (own, tip)) if 1 < rows <= _MOST_MARKED else ():
                if label is not None:
                    size = min(11, round(pitch) + 1)
                    stamp(painter, marker(theme, label, size), np.array([[across, middle]]))

    def _bar_at(self, pixel: Floats | None) -> tuple[int, int] | None:
        """Its row of w and its feature. A feature's name counts as part of its bars."""
        if self.bars is None or pixel is None:
            return None
        area, rows = self.area, len(self.bars.w)
        line, within = divmod(-float(area.data(pixel)[1]), 1)
        if int(line) not in self._lines(self.bars):
            return None
        gap = _GAP * abs(area.per_pixel[1])
        row = int(np.clip((within - gap / 2) / (1 - gap) * rows, 0, rows - 1)) if gap < 1 else 0
        return row, int(self.bars.order[int(line)])
