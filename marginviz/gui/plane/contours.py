"""A curved score as it lies on the screen. It is traced afresh for each view, so never blurs."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.strokes import is_vector, polygon
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import KernelClassifier

_CELL = 3
_SHADES, _VECTOR_SHADES = 64, 8


class Contours:
    def __init__(self, curve: KernelClassifier, frame: Frame) -> None:
        import contourpy

        # A cell beyond each edge lets the lines run out of the picture.
        across, up = (
            np.arange(-_CELL, side + 2 * _CELL, _CELL, dtype=float) for side in frame.size
        )
        self._area = QRectF(-1.5 * _CELL, -1.5 * _CELL, _CELL * len(across), _CELL * len(up))
        step = frame.per_pixel
        self._scores = curve.grid(frame.left + step[0] * across, frame.top + step[1] * up)
        self._tracer = contourpy.contour_generator(
            across, up, self._scores, fill_type="OuterOffset"
        )
        self._paths: dict[float, list[Floats]] = {}

    def paths(self, level: float) -> list[Floats]:
        """The curves f = level, in pixels."""
        if level not in self._paths:
            self._paths[level] = [np.asarray(path) for path in self._tracer.lines(level)]
        return self._paths[level]

    def shade(self, painter: QPainter, theme: Theme, strength: float) -> None:
        """Full colour beyond f = ±1, fading to none at the boundary."""
        if is_vector(painter):
            for k in range(1, _VECTOR_SHADES + 1):
                share, level = k / _VECTOR_SHADES, (k - 0.5) / _VECTOR_SHADES
                for sign, bounds in ((-1, (-np.inf, -level)), (1, (level, np.inf))):
                    colour = theme.tint(theme.of_class(sign), strength * share)
                    painter.fillPath(self._region(*bounds), colour)
            return
        shades = np.rint((np.clip(self._scores, -1, 1) + 1) * _SHADES).astype(np.intp)
        pixels = _palette(theme, strength)[shades]
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self._area, image)
        painter.restore()

    def _region(self, low: float, high: float) -> QPainterPath:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.OddEvenFill)
        for corners, offsets in zip(*self._tracer.filled(low, high), strict=True):
            for ring in np.split(np.asarray(corners), np.asarray(offsets)[1:-1]):
                path.addPolygon(polygon(ring))
        return path


@lru_cache(maxsize=48)
def contours_of(curve: KernelClassifier, frame: Frame) -> Contours:
    return Contours(curve, frame)


@lru_cache(maxsize=2)
def _palette(theme: Theme, strength: float) -> NDArray[np.uint32]:
    scores = np.linspace(-1, 1, 2 * _SHADES + 1).tolist()
    return np.array(
        [theme.tint(theme.of_class(f), strength * abs(f)).rgb() for f in scores], np.uint32
    )
