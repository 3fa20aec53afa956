"""The terms αyx laid head to tail, and the w that they add up to."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from marginviz.gui.plots.drawing import draw_arrow, draw_label
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.widgets.theme import Theme, resized, translucent
from marginviz.learn.arrays import Floats


def draw_chain(
    painter: QPainter, theme: Theme, corners: Floats, y: Floats, count: int | None
) -> None:
    """The first `count` arrows, or all. Each has its class's colour, or with no y is grey."""
    total = len(corners) - 1
    count = total if count is None else min(count, total)
    painter.save()
    painter.setOpacity(1.0 if count == total else 0.3)
    draw_arrow(painter, theme.ink, corners[0], corners[-1], 2.8)
    painter.setOpacity(1.0)
    for k in range(count):
        colour = theme.of_score(y[k]) if k < len(y) else theme.muted
        width = 2.6 if k + 1 == count < total else 1.7 if total <= 20 else 1.2
        draw_arrow(painter, colour, corners[k], corners[k + 1], width)
    stamp(painter, Glyph("circle", 6, theme.ink), corners[:1])
    way = corners[-1] - corners[0]
    place = QPointF(*corners[-1] + 13 * way / (np.hypot(*way) or 1.0))
    painter.setFont(resized(painter.font(), 1.15, bold=True))
    draw_label(painter, "w", place, theme.ink, backing=translucent(theme.paper, 0.7))
    painter.restore()
