"""The base of the plane and of every plot: pyqtgraph's axes around a canvas painted in pixels.

Painting in pixels keeps lines exact at any offset or zoom, and gives true vector output.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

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
from marginviz.gui.plots.drawing import draw_arrow, draw_label
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, plain_font, resized
from marginviz.learn.arrays import Floats
from marginviz.scene.display import ViewRange

_SYMBOL_WIDTH, _GAP, _LONGEST_TEXT = 18, 5, 170


class LegendEntry(NamedTuple):
    """The symbol is a marker, a line, or the colour of an arrow."""

    text: str
    symbol: Glyph | QPen | str


class Legend:
    """Entries flowed into rows, in a strip of their own so that they never hide a point."""

    def __init__(self, entries: list[LegendEntry], font: QFont, width: float) -> None:
        metrics = QFontMetrics(font)
        self._font, self._placed = font, []
        row_height, across, row = metrics.height() + 4, 0.0, 0
        for text, symbol in entries:
            # A class's sign comes after its name, and must not be cut off.
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, _LONGEST_TEXT)
            needed = _SYMBOL_WIDTH + metrics.horizontalAdvance(text) + 4
            if across and across + needed > width:
                across, row = 0.0, row + 1
            self._placed.append((text, symbol, QPointF(across, (row + 0.5) * row_height)))
            across += needed + _GAP
        self.height = (row + 1) * row_height + 2 if entries else 0

    def draw(self, painter: QPainter, colour: str) -> None:
        painter.setFont(self._font)
        for text, symbol, left in self._placed:
            right = left + QPointF(_SYMBOL_WIDTH - 2, 0)
            if isinstance(symbol, Glyph):
                symbol.draw(painter, (left + right) / 2)
            elif isinstance(symbol, QPen):
                painter.setPen(symbol)
                painter.drawLine(left, right)
            else:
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
        self.view = ViewRange(0.0, 1.0, 0.0, 1.0, stretched=True)
        self.small_font = resized(plain_font(), 0.92)
        self.across = Axis("bottom", theme, self.small_font)
        self.up = Axis("left", theme, self.small_font)
        self.canvas = Canvas(self._draw)
        self._legend = Legend([], self.small_font, 0)
        self._legend_strip = Canvas(lambda painter: self._legend.draw(painter, self.theme.muted))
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
        self._legend_strip.setMinimumHeight(self._legend.height)
        self._legend_strip.setMaximumHeight(self._legend.height)
        self._legend_strip.update()

    def _draw(self, painter: QPainter) -> None:
        painter.setFont(self.small_font)
        self.draw(painter, self.area)
