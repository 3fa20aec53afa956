"""Drawing and naming the places where a score, straight or curved, has a given value."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from marginviz.gui.plane.contours import contours_of
from marginviz.gui.plane.lines import draw_along, draw_level
from marginviz.gui.plane.screen_line import ScreenLine
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.strokes import evenly, polygon
from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, KernelClassifier

_SPACING, _MOST_TRIED, _ENOUGH_ROOM = 6, 40, 22.0


def paths_of(classifier: Classifier, frame: Frame, level: float = 0) -> list[Floats]:
    if isinstance(classifier, KernelClassifier):
        return contours_of(classifier, frame).paths(level)
    ends = ScreenLine.of(classifier.theta, frame).ends(level)
    return [] if ends is None else [np.array(ends)]


def draw_classifier(
    painter: QPainter,
    frame: Frame,
    classifier: Classifier,
    stroke: QPen,
    level: float = 0,
    text: str = "",
) -> None:
    """A straight line carries the text. Curves leave that to `name_path`."""
    if not isinstance(classifier, KernelClassifier):
        draw_level(painter, ScreenLine.of(classifier.theta, frame), level, stroke, text)
        return
    painter.setPen(stroke)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for path in paths_of(classifier, frame, level):
        painter.drawPolyline(polygon(path))


def name_path(
    painter: QPainter,
    frame: Frame,
    paths: list[Floats],
    text: str,
    colour: str,
    backing: QColor,
    taken: Floats,
) -> Floats:
    """Write on the longest path, where it is straight and uncrowded. Returns the places taken."""
    span = int(painter.fontMetrics().horizontalAdvance(text) + 8) // _SPACING + 1
    path = evenly(max(paths, key=len), _SPACING) if paths else np.empty((0, 2))
    if len(path) < span + 6:
        return taken
    starts = np.unique(np.linspace(2, len(path) - span - 3, _MOST_TRIED).astype(int))
    covered = path[starts[:, None] + np.linspace(0, span, 7).astype(int)]
    room = np.linalg.norm(covered[:, :, None] - taken, axis=-1).min(
        axis=(1, 2), initial=_ENOUGH_ROOM
    )
    edge = np.minimum(covered, frame.size - covered).min(axis=(1, 2))
    bend = np.hypot(*((covered[:, 0] + covered[:, -1]) / 2 - covered[:, 3]).T)
    best = covered[np.round(np.minimum(room, 2 * edge) - bend, 1).argmax()]
    along = best[-1] - best[0]
    draw_along(
        painter, text, (best[0] + best[-1]) / 2, -along if along[0] < 0 else along, colour, backing
    )
    return np.vstack([taken, best])
