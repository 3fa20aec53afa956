"""A view's table as a picture: its headings, and as many rows and columns as fit."""

from itertools import accumulate

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QTableView

from marginviz.gui.plots.chart import Chart
from marginviz.gui.plots.drawing import draw_label, pen
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.views.compare_view import CompareView
from marginviz.gui.views.view import View
from marginviz.learn.prose import counted

_GUTTER, _LARGEST_ZOOM, _SMALLEST_ZOOM = 18, 1.8, 0.8
#: So many are drawn however small that makes them, and no more than so many could ever fit.
_FEWEST_COLUMNS, _MOST_COLUMNS = 8, 60


class TableChart(Chart):
    fewest_columns = _FEWEST_COLUMNS

    def __init__(self, view: View, like: QTableView | None) -> None:
        """The rows are sorted as in the table that it is `like`."""
        super().__init__(view.workspace.theme)
        self.table_view, table = view, view.findChild(QTableView)
        assert table is not None
        self._model = table.model()
        view.setParent(self)
        view.hide()
        if like and like.isSortingEnabled():
            header = like.horizontalHeader()
            table.sortByColumn(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.across.hide()
        self.up.setWidth(8)
        self.up.hide()

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        metrics = painter.fontMetrics()
        line = metrics.height() + 5
        rows, count, column_count = self._cells(int(area.height // line) - 2)
        widths = [
            max(map(metrics.horizontalAdvance, cells)) + _GUTTER
            for cells in zip(*rows, strict=True)
        ]
        fitting = sum(right * _SMALLEST_ZOOM <= area.width for right in accumulate(widths))
        widths = widths[: max(fitting, self.fewest_columns)]
        left_out = (
            (count + 1 - len(rows), "row"),
            (column_count - len(widths), "column"),
        )
        more = [counted(number, f"more {noun}") for number, noun in left_out if number]
        height = line * (len(rows) + bool(more))
        zoom = min(_LARGEST_ZOOM, area.width / sum(widths), area.height / height)
        painter.translate((area.width - zoom * sum(widths)) / 2, 0)
        painter.scale(zoom, zoom)
        for place, cells in enumerate(rows):
            colour = self.theme.ink if place else self.theme.muted
            for right, text in zip(accumulate(widths), cells, strict=False):
                draw_label(painter, text, QPointF(right, (place + 0.5) * line), colour, (1, 0.5))
        painter.setPen(pen(self.theme.faint))
        painter.drawLine(QPointF(0, line), QPointF(sum(widths), line))
        if more:
            corner = QPointF(sum(widths), (len(rows) + 0.5) * line)
            draw_label(painter, "and " + " and ".join(more), corner, self.theme.muted, (1, 0.5))

    def _cells(self, room: int) -> tuple[list[list[str]], int, int]:
        """The headings and the first rows, and how many rows and columns there are in all."""
        self.table_view.refresh()
        model, places = self._model, range(self._model.columnCount())[:_MOST_COLUMNS]
        headings = [str(model.headerData(k, Qt.Orientation.Horizontal)) for k in places]
        lines = range(min(model.rowCount(), room))
        rows = [[str(model.index(line, k).data()) for k in places] for line in lines]
        return [headings, *rows], model.rowCount(), model.columnCount()


class ComparisonChart(TableChart):
    """Every fit with all its figures and their changes, where the view has those of one."""

    fewest_columns = 11

    def __init__(self, view: CompareView) -> None:
        super().__init__(view, None)
        self._compare = view

    def _cells(self, room: int) -> tuple[list[list[str]], int, int]:
        rows = self._compare.comparison.rows()
        return rows, len(rows) - 1, len(rows[0])
