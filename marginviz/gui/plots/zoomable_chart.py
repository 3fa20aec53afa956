"""A chart that a wheel or a pinch zooms, and that two fingers pan."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QNativeGestureEvent, QSinglePointEvent, QWheelEvent

from marginviz.gui.plots.chart import Chart
from marginviz.scene.display import ViewRange

_ZOOM_PER_NOTCH, _NOTCH = 1.2, 120


class ZoomableChart(Chart):
    def move_view(self, view: ViewRange) -> None:
        """The user asks to see this."""
        raise NotImplementedError

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Only fingers scroll in phases. Windows reports them as a wheel, and a pinch with Ctrl."""
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.phase() == Qt.ScrollPhase.NoScrollPhase or has_control:
            self._zoom_at(event, _ZOOM_PER_NOTCH ** (event.angleDelta().y() / _NOTCH))
        elif not event.pixelDelta().isNull():
            pixels = np.array(event.pixelDelta().toTuple()) / self.theme.zoom
            self.move_view(self.area.panned(pixels))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent):
            return bool(super().event(event))
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom_at(event, 1 + event.value())
        event.accept()
        return True

    def _zoom_at(self, event: QSinglePointEvent, factor: float) -> None:
        """Qt leaves a gesture's own position in the window's coordinates."""
        if 0 < factor != 1:
            place = self.viewport().mapFromGlobal(event.globalPosition())
            pixel = np.array((place / self.theme.zoom - self.canvas.pos()).toTuple())
            self.move_view(self.area.zoomed(factor, pixel))
