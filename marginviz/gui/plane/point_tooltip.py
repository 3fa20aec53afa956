"""The tooltip that describes a point."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from marginviz.explain.points import Figures
from marginviz.gui.plots.drawing import pen
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, resized, translucent
from marginviz.learn.arrays import Floats

_PADDING, _GUTTER, _DISTANCE, _WIDEST = 8, 14, 18, 190


def draw_tooltip(
    painter: QPainter,
    area: PlotArea,
    theme: Theme,
    heading: str,
    rows: Figures,
    place: Floats,
    avoided: Floats | None = None,
) -> None:
    """Beside this place, or else in the corner that hides fewest of the `avoided` pixels."""
    plain, bold = painter.font(), resized(painter.font(), 1, bold=True)
    metrics, elide = painter.fontMetrics(), Qt.TextElideMode.ElideRight
    rows = [
        (metrics.elidedText(name, elide, _WIDEST * (1 if value else 2)), value)
        for name, value in rows
    ]
    painter.setFont(bold)
    heading = painter.fontMetrics().elidedText(heading, elide, _WIDEST + 60)
    width = max(
        painter.fontMetrics().horizontalAdvance(heading),
        *(metrics.horizontalAdvance(name + value) + _GUTTER for name, value in rows),
    )
    line = metrics.height() + 1
    box = QRectF(0, 0, width + 2 * _PADDING, line * (len(rows) + 1) + 1.5 * _PADDING)
    size = np.array([box.width(), box.height()])
    after, before = place + _DISTANCE, place - _DISTANCE - size
    corner = np.where(after + size > area.size, before, after)
    if avoided is not None:
        # The notes stand along the bottom.
        corners = 6 + np.array([(1, 0), (0, 0), (1, 1), (0, 1)]) * (area.size - size - (12, 50))
        hidden = ((avoided > corners[:, None]) & (avoided < corners[:, None] + size)).all(axis=2)
        corner = corners[hidden.sum(axis=1).argmin()]
    box.moveTopLeft(QPointF(*np.maximum(corner, 1)))
    painter.setPen(pen(theme.faint))
    painter.setBrush(translucent(theme.paper, 0.95))
    painter.drawRoundedRect(box, 6, 6)
    row = QRectF(box.left() + _PADDING, box.top() + 0.75 * _PADDING, width, line)
    painter.setPen(theme.ink)
    painter.drawText(row, Qt.AlignmentFlag.AlignLeft, heading)
    painter.setFont(plain)
    for name, value in rows:
        row.translate(0, line)
        painter.setPen(theme.muted)
        painter.drawText(row, Qt.AlignmentFlag.AlignLeft, name)
        painter.setPen(theme.ink)
        painter.drawText(row, Qt.AlignmentFlag.AlignRight, value)
