"""The tooltip that describes the point under the mouse."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from marginviz.explain.points import describe_point
from marginviz.gui.plots.drawing import pen
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, resized, translucent
from marginviz.learn.arrays import Floats
from marginviz.scene.fit_state import FitState

_PADDING, _GUTTER, _DISTANCE, _WIDEST = 8, 14, 18, 190


def draw_tooltip(
    painter: QPainter, area: PlotArea, theme: Theme, state: FitState, index: int, place: Floats
) -> None:
    heading, rows = describe_point(state, index)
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
    across, up = place + _DISTANCE
    if across + box.width() > area.width:
        across -= box.width() + 2 * _DISTANCE
    if up + box.height() > area.height:
        up -= box.height() + 2 * _DISTANCE
    box.moveTopLeft(QPointF(max(across, 1), max(up, 1)))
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
