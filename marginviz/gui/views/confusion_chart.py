"""The confusion table, with recall beside it and precision below. Its cells can be clicked."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter

from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.drawing import draw_card, draw_label, pen
from marginviz.gui.plots.glyphs import marker
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.labels import NOTHING
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats
from marginviz.learn.metrics import Confusion
from marginviz.learn.prose import isolated, number, quoted

#: The true class and the predicted one.
Cell = tuple[int, int]
_MARKER, _PADDING = 14, 5
_ARROWS: dict[int, Cell] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


def rate(share: float, decimals: int = 1) -> str:
    return NOTHING if math.isnan(share) else f"{share:.{decimals}%}"


def amount(total: float) -> str:
    """A count in full, or a sum of weights."""
    return f"{total:,.0f}" if total == round(total) and total < 1e7 else number(total)


class ConfusionChart(Chart):
    clicked = Signal(int, int)

    def __init__(self, theme: Theme, *, interactive: bool) -> None:
        self.confusion = Confusion(np.zeros((2, 2)))
        self.names: tuple[str, ...] = ("", "")
        #: The cell whose points are selected.
        self.chosen: Cell | None = None
        self._mouse: Floats | None = None
        self._interactive = interactive
        super().__init__(theme)
        self.setAccessibleName("Confusion table")
        self.across.hide()
        self.up.setWidth(4)
        self.up.hide()
        if interactive:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def display(self, confusion: Confusion, names: tuple[str, ...], caption: str) -> None:
        self.confusion, self.names = confusion, names
        self.set_caption(caption)
        self.setAccessibleDescription(f"{caption}. {' '.join(map(self._told, self._cells))}")
        self.fit_height()
        self.canvas.update()

    def fit_height(self) -> None:
        line = QFontMetrics(self.small_font).height() + 3
        self.setMinimumHeight(round(((len(self.names) + 3) * line + 10) * self.theme.zoom))

    def box(self, line: int, place: int) -> QRectF:
        """−1 is a heading, and one past the last class is a rate."""
        area, count, width = self.area, len(self.names), QFontMetrics(self.small_font).size
        longest = max(width(0, f"is {name}").width() for name in self.names) + _MARKER
        last = width(0, "100.0%").width() + _PADDING
        spare = min(0.28 * area.width, area.width - last - count * width(0, "0000").width())
        first = max(min(longest + _PADDING, spare), width(0, "precision").width() + _PADDING)
        edges = np.r_[0, np.linspace(first, area.width - last, count + 1), area.width]
        left, right, height = edges[place + 1], edges[place + 2], area.height / (count + 2)
        return QRectF(left, (line + 1) * height, right - left, height).adjusted(1, 1, -1, -1)

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        theme, confusion, count = self.theme, self.confusion, len(self.names)
        totals = confusion.table.sum(axis=1)
        has_room = self.box(0, 0).width() > painter.fontMetrics().horizontalAdvance("100.0%")
        for cell in self._cells:
            value, is_right = confusion.table[cell], cell[0] == cell[1]
            share = (0.1 + 0.3 * value / totals[cell[0]]) if value else 0
            text = amount(value) if has_room or value < 1000 else f"{number(value / 1000, 2)}k"
            is_marked = cell in (self.chosen, self._hovered)
            painter.setPen(
                pen(theme.highlight, 3)
                if cell == self.chosen
                else pen(theme.accent if is_marked else theme.border)
            )
            painter.setBrush(theme.tint(theme.third if is_right else theme.alert, share))
            painter.drawRoundedRect(self.box(*cell), 3, 3)
            self._write(painter, text, self.box(*cell), theme.ink if value else theme.muted)
        longest = max(painter.fontMetrics().horizontalAdvance(f"says {n}") for n in self.names)
        says = "says " * (longest + _MARKER < self.box(0, 0).width())
        if not says:
            self._write(painter, "says →", self.box(-1, -1), theme.muted)
        for k in range(count):
            self._head(painter, "is " * has_room, k, self.box(k, -1), centred=False)
            self._head(painter, says, k, self.box(-1, k), centred=True)
            self._write(painter, rate(confusion.recall[k]), self.box(k, count), theme.ink)
            precision = rate(confusion.precision[k], int(has_room))
            self._write(painter, precision, self.box(count, k), theme.ink)
        self._write(painter, "recall", self.box(-1, count), theme.muted)
        corner = QPointF(-2, self.box(count, -1).center().y())
        draw_label(painter, "precision", corner, theme.muted, (0, 0.5))
        if count > 2 and self._mouse is not None and (pointed := self._hovered):
            draw_card(painter, area.rect, theme, self._told(pointed), self._mouse)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._interactive and event.button() == Qt.MouseButton.LeftButton and self._hovered:
            self.clicked.emit(*self._hovered)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse, shape = self.pixel_of(event), Qt.CursorShape
        is_button = self._interactive and self._hovered
        self.viewport().setCursor(shape.PointingHandCursor if is_button else shape.ArrowCursor)
        self.canvas.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.canvas.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(event.key()):
            cell = np.add(self.chosen, step) % len(self.names) if self.chosen else (0, 0)
            self.clicked.emit(*map(int, cell))
        else:
            event.ignore()

    @property
    def _cells(self) -> list[Cell]:
        return [(line, place) for line, place in np.ndindex(self.confusion.table.shape)]

    @property
    def _hovered(self) -> Cell | None:
        if self._mouse is None:
            return None
        first, count = self.box(0, 0).adjusted(-1, -1, 1, 1), len(self.names)
        place, line = (self._mouse - first.topLeft().toTuple()) // first.size().toTuple()
        return (int(line), int(place)) if 0 <= line < count and 0 <= place < count else None

    def _told(self, cell: Cell) -> str:
        truth, verdict = (quoted(self.names[k]) for k in cell)
        return f"Is {truth}, says {verdict}: {amount(self.confusion.table[cell])}."

    def _head(self, painter: QPainter, verb: str, k: int, box: QRectF, *, centred: bool) -> None:
        """A class's marker, and as much of its name as fits."""
        metrics, room = painter.fontMetrics(), int(box.width()) - _MARKER
        text = verb + isolated(self.names[k])
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room).removeprefix("…")
        left = box.left() + centred * (room - metrics.horizontalAdvance(text)) / 2
        marker(self.theme, k, 8).draw(painter, QPointF(left + 6, box.center().y()))
        draw_label(painter, text, QPointF(left + 10, box.center().y()), self.theme.muted, (0, 0.5))

    def _write(self, painter: QPainter, text: str, box: QRectF, colour: str) -> None:
        shrink = min(1.0, max(box.width() - 2, 1) / painter.fontMetrics().horizontalAdvance(text))
        painter.save()
        painter.translate(box.center())
        painter.scale(shrink, shrink)
        draw_label(painter, text, QPointF(), colour)
        painter.restore()
