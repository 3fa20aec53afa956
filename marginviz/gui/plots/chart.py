"""The base of the plane and of every plot: pyqtgraph's axes around a canvas painted in pixels.

Painting in pixels keeps lines exact at any offset or zoom, and gives true vector output.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QPen,
    QResizeEvent,
    QSinglePointEvent,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsWidget, QWidget

from marginviz.gui.plots.axis import Axis
from marginviz.gui.plots.drawing import draw_arrow, draw_label, pen, wrapped
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, plain_font, resized
from marginviz.learn.arrays import Floats
from marginviz.scene.display import ViewRange

_SYMBOL_WIDTH, _LONG_SYMBOL_WIDTH, _GAP, _LONGEST_TEXT = 18, 30, 5, 170


@dataclass(frozen=True)
class LegendEntry:
    """The symbol is a marker, a line, or the colour of an arrow. A heading has none.

    One with a `key` is a button. A blank one only keeps its place.
    """

    text: str
    symbol: Glyph | QPen | str | None
    key: int | None = None
    is_chosen: bool = False
    is_blank: bool = False

    @property
    def symbol_width(self) -> int:
        """A line has room for its whole pattern, and the start of the next."""
        if not isinstance(self.symbol, QPen):
            return _SYMBOL_WIDTH * (self.symbol is not None)
        period = sum(self.symbol.dashPattern()) * self.symbol.widthF()
        return _LONG_SYMBOL_WIDTH if period > _SYMBOL_WIDTH - 2 else _SYMBOL_WIDTH


class Legend:
    """Entries flowed into rows, in a strip of their own so that they never hide a point."""

    def __init__(self, entries: list[LegendEntry], font: QFont, width: float) -> None:
        metrics = QFontMetrics(font)
        self._font = font
        self._placed: list[tuple[LegendEntry, QRectF]] = []
        row_height, across, row = metrics.height() + 4, 0.0, 0
        for entry in entries:
            # A class's sign comes after its name, and must not be cut off.
            room = int(width) - entry.symbol_width - 4 if isinstance(entry.symbol, QPen) else 0
            text = metrics.elidedText(
                entry.text, Qt.TextElideMode.ElideMiddle, max(room, _LONGEST_TEXT)
            )
            needed = entry.symbol_width + metrics.horizontalAdvance(text) + 4
            needed += 4 * (entry.key is not None)
            if across and across + needed > width:
                across, row = 0.0, row + 1
            box = QRectF(across, row * row_height, needed, row_height)
            self._placed.append((replace(entry, text=text), box))
            across += needed + _GAP
        self.height = (row + 1) * row_height + 2 if entries else 0

    @property
    def buttons(self) -> dict[int, QRectF]:
        return {entry.key: box for entry, box in self._placed if entry.key is not None}

    def draw(self, painter: QPainter, theme: Theme) -> None:
        painter.setFont(self._font)
        for entry, box in self._placed:
            if entry.is_blank:
                continue
            text, symbol, left = entry.text, entry.symbol, QPointF(box.left(), box.center().y())
            colour = theme.ink if entry.is_chosen or symbol is None else theme.muted
            if entry.key is not None:
                painter.setPen(pen(theme.accent if entry.is_chosen else theme.border))
                painter.setBrush(theme.tint(theme.accent, 0.14 * entry.is_chosen))
                painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -1.5), 5, 5)
                left += QPointF(2, -0.5)
            right = left + QPointF(entry.symbol_width - 2, 0)
            if isinstance(symbol, Glyph):
                symbol.draw(painter, (left + right) / 2)
            elif isinstance(symbol, QPen):
                painter.setPen(symbol)
                painter.drawLine(left, right)
            elif symbol is not None:
                tail, tip = np.array([left.toTuple(), right.toTuple()])
                draw_arrow(painter, symbol, tail, tip, 1.5)
            draw_label(painter, text, right, colour, (0, 0.5))


#: An item in this mode is painted again only after its `update`.
CACHED = QGraphicsWidget.CacheMode.DeviceCoordinateCache
_WIDTH_HINT = 320


class Canvas(QGraphicsWidget):
    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw
        self.setMinimumSize(1, 0)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.rect(), Qt.ClipOperation.IntersectClip)
        self._draw(painter)
        painter.restore()


class Chart(pg.GraphicsView):  # type: ignore[misc]
    """Subclasses set the `view` or the limits and the legend, and implement `draw`."""

    def __init__(self, theme: Theme, parent: QWidget | None = None) -> None:
        self._entries: list[LegendEntry] | None = None
        self.theme = theme
        super().__init__(parent, background=QColor(theme.paper))
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # A plain colour is quicker filled.
        self.view = ViewRange(0.0, 1.0, 0.0, 1.0, stretched=True)
        self.small_font = resized(plain_font(), 0.92)
        self.across = Axis("bottom", theme, self.small_font)
        self.up = Axis("left", theme, self.small_font)
        self.canvas = Canvas(self._draw)
        self._legend = Legend([], self.small_font, 0)
        self.caption = ""
        self._caption_lines: list[str] = []
        self._legend_strip = Canvas(self._draw_legend)
        self._grid = pg.GraphicsLayout()
        self._grid.setContentsMargins(4, 6, 12, 3)
        self._grid.setSpacing(0)
        for item, row, column in (
            (self._legend_strip, 0, 1),
            (self.up, 1, 0),
            (self.canvas, 1, 1),
            (self.across, 2, 1),
        ):
            self._grid.layout.addItem(item, row, column)
        # Any repaint of the canvas touches its neighbours, which seldom change.
        for item in (self._legend_strip, self.up, self.across):
            item.setCacheMode(CACHED)
        self._grid.layout.setRowStretchFactor(1, 1)
        self._grid.layout.setColumnStretchFactor(1, 1)
        self.setCentralItem(self._grid)
        self.canvas.geometryChanged.connect(self.redraw)
        self.set_legend([])
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        """Paint the plotting area. An empty chart has only its axes."""

    @property
    def area(self) -> PlotArea:
        size = self.canvas.size()
        return PlotArea.showing(self.view, max(size.width(), 1.0), max(size.height(), 1.0))

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(QColor(theme.paper))
        for axis in (self.across, self.up):
            axis.set_theme(theme)
        self.resizeEvent(None)
        self.redraw()

    def set_limits(self, left: float, right: float, bottom: float, top: float) -> None:
        self.view = ViewRange(float(left), float(right), float(bottom), float(top), stretched=True)
        self.redraw()

    def set_legend(self, entries: list[LegendEntry]) -> None:
        if entries != self._entries:
            self._entries = entries
            self._flow_legend()

    @property
    def legend_entries(self) -> list[LegendEntry]:
        return self._entries or []

    def set_caption(self, caption: str) -> None:
        """One line under the legend, that says what the chart shows."""
        if caption != self.caption:
            self.caption = caption
            self._flow_legend()

    def redraw(self) -> None:
        area = self.area
        for axis, ends in (
            (self.across, [area.left, area.right]),
            (self.up, [area.bottom, area.top]),
        ):
            if list(axis.range) != ends:
                axis.setRange(*ends)
        self.canvas.update()

    def pixel_of(self, event: QSinglePointEvent) -> Floats:
        return np.array((event.position() / self.theme.zoom - self.canvas.pos()).toTuple())

    @property
    def legend_buttons(self) -> dict[int, QRectF]:
        """By their keys, in the canvas's pixels."""
        offset = self._legend_strip.pos() - self.canvas.pos()
        return {key: box.translated(offset) for key, box in self._legend.buttons.items()}

    @property
    def canvas_rect(self) -> QRectF:
        """In this widget's coordinates."""
        return QRectF(self.transform().mapRect(self.canvas.geometry()))

    def sizeHint(self) -> QSize:
        """Qt's own hint is the present size, so a chart that had once grown would never shrink."""
        return QSize(_WIDTH_HINT, self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """Everything is laid out smaller and then magnified, so that type and lines grow alike."""
        if self._entries is not None:
            zoom = self.theme.zoom
            rect = QRectF(QPointF(), QSizeF(self.size()) / zoom)
            self._grid.setGeometry(rect)
            self.setSceneRect(rect)
            self.setTransform(QTransform.fromScale(zoom, zoom))
            self._flow_legend()

    def _flow_legend(self) -> None:
        width = self.width() / self.theme.zoom - self.up.fixedWidth - 16
        self._legend = Legend(self._entries or [], self.small_font, width)
        # In a presentation it must stay large. Elsewhere it shrinks, to keep the chart's height.
        room = math.inf if self.theme.zoom == 1 else width - 6
        self._caption_lines = wrapped(self.caption, self.small_font, room, 3)
        line = QFontMetrics(self.small_font).height()
        height = self._legend.height + len(self._caption_lines) * line + 3 * bool(self.caption)
        self._legend_strip.setMinimumHeight(height)
        self._legend_strip.setMaximumHeight(height)
        self._legend_strip.update()

    def lay_out(self) -> None:
        """At once, for a chart that is painted before Qt would get round to it."""
        self._grid.layout.activate()

    def _draw_legend(self, painter: QPainter) -> None:
        self._legend.draw(painter, self.theme)
        if lines := self._caption_lines:
            metrics = painter.fontMetrics()
            needed = max(map(metrics.horizontalAdvance, lines)) + 6
            shrink = min(1.0, self._legend_strip.size().width() / needed)
            painter.translate(-3, self._legend.height)
            painter.scale(shrink, shrink)
            for k, line in enumerate(lines):
                draw_label(painter, line, QPointF(0, k * metrics.height()), self.theme.ink, (0, 0))

    def _draw(self, painter: QPainter) -> None:
        painter.setFont(self.small_font)
        self.draw(painter, self.area)
