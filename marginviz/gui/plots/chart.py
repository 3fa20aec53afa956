"""The base of the plane and of every plot: pyqtgraph's axes around a canvas painted in pixels.

Painting in pixels keeps lines exact at any offset or zoom, and gives true vector output.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QSinglePointEvent, QTransform
from PySide6.QtWidgets import QGraphicsWidget, QWidget

from marginviz.gui.plots.axis import Axis
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.legend import Entry, Legend
from marginviz.gui.widgets.theme import Theme, plain_font, resized
from marginviz.learn.arrays import Floats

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
    """Subclasses say what to show with `set_limits` and `set_legend`, and implement `draw`."""

    def __init__(self, theme: Theme, parent: QWidget | None = None) -> None:
        self._entries: list[Entry] | None = None
        self.theme = theme
        super().__init__(parent, background=QColor(theme.paper))
        self._limits = (0.0, 1.0, 0.0, 1.0)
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
        self.canvas.geometryChanged.connect(self._area_changed)
        self.set_legend([])
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        """Paint the plotting area. An empty chart has only its axes."""

    @property
    def frame(self) -> Frame:
        size = self.canvas.size()
        width, height = max(size.width(), 1.0), max(size.height(), 1.0)
        return Frame(width, height, *self.limits_for(width, height))

    def limits_for(self, width: float, height: float) -> tuple[float, float, float, float]:
        return self._limits

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(QColor(theme.paper))
        for axis in (self.across, self.up):
            axis.set_theme(theme)
        self.resizeEvent(None)
        self.redraw()

    def set_limits(self, left: float, right: float, bottom: float, top: float) -> None:
        self._limits = float(left), float(right), float(bottom), float(top)
        self.redraw()

    def set_legend(self, entries: list[Entry]) -> None:
        if entries != self._entries:
            self._entries = entries
            self._flow_legend()

    def redraw(self) -> None:
        frame = self.frame
        for axis, ends in (
            (self.across, [frame.left, frame.right]),
            (self.up, [frame.bottom, frame.top]),
        ):
            if list(axis.range) != ends:
                axis.setRange(*ends)
        self.canvas.update()

    def pixel_of(self, event: QSinglePointEvent) -> Floats:
        return np.array((event.position() / self.theme.zoom - self.canvas.pos()).toTuple())

    @property
    def plotting_area(self) -> QRectF:
        """In this widget's coordinates."""
        return QTransform.fromScale(self.theme.zoom, self.theme.zoom).mapRect(
            self.canvas.geometry()
        )

    def sizeHint(self) -> QSize:
        """Qt's own hint is the present size, so a chart that had once grown would never shrink."""
        return QSize(_WIDTH_HINT, self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """Everything is laid out smaller and then magnified, so that type and lines grow alike."""
        if self._entries is not None:
            zoom = self.theme.zoom
            area = QRectF(QPointF(), QSizeF(self.size()) / zoom)
            self._grid.setGeometry(area)
            self.setSceneRect(area)
            self.setTransform(QTransform.fromScale(zoom, zoom))
            self._flow_legend()

    def _area_changed(self) -> None:
        self.redraw()

    def _flow_legend(self) -> None:
        width = self.width() / self.theme.zoom - self.up.fixedWidth - 16
        self._legend = Legend(self._entries or [], self.small_font, width)
        self._legend_strip.setMinimumHeight(self._legend.height)
        self._legend_strip.setMaximumHeight(self._legend.height)
        self._legend_strip.update()

    def _draw(self, painter: QPainter) -> None:
        painter.setFont(self.small_font)
        self.draw(painter, self.frame)
