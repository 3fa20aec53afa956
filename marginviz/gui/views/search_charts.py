"""A search as a heat map or as a ranking, in which a model is chosen by mouse or keyboard."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter

from marginviz.explain.choosing import describe_cell, describe_model, short_name
from marginviz.gui.plots.chart import Chart, LegendEntry
from marginviz.gui.plots.drawing import DOTTED, draw_label, pen
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.cross_validation import CRITERIA, ERROR
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.prose import number
from marginviz.learn.search import Cell, Search
from marginviz.scene.searches import GAMMA

_Key = Qt.Key
_MOVES = {
    _Key.Key_Up: (-1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_TAKING = _Key.Key_Return, _Key.Key_Enter, _Key.Key_Space
_WITHIN_NOISE = "within 1 se"
Place = tuple[int, int]


class SearchChart(Chart):
    """`cells` are laid out in lines of equal boxes, from the top down. A `Place` indexes them."""

    #: It carries a `ModelSpec`.
    chosen = Signal(object)

    def __init__(self, theme: Theme) -> None:
        self.search = Search(())
        self.cells: list[list[Cell]] = []
        #: The one that the mouse or the arrow keys point at.
        self.pointed: Place | None = None
        self.in_use: Place | None = None
        self._title = ""
        super().__init__(theme)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumWidth(220)

    def box(self, place: Place) -> QRectF:
        width, height = self.area.size / (len(self.cells[0]), len(self.cells))
        return QRectF(place[1] * width, place[0] * height, width, height)

    def describe(self, cell: Cell) -> str:
        """For the caption, while this one is pointed at."""
        raise NotImplementedError

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        """Subclasses paint the cells first."""
        for place, stroke in (
            (self.in_use, pen(self.theme.highlight, 2.5)),
            (self.pointed, pen(self.theme.ink, 1.2)),
        ):
            if place:
                painter.setPen(stroke)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.box(place).adjusted(1, 0.5, -1, -0.5))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        across, down = self.pixel_of(event) / self.area.size
        if self.cells and 0 <= across < 1 and 0 <= down < 1:
            self._point_at((int(down * len(self.cells)), int(across * len(self.cells[0]))))
        else:
            self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def event(self, event: QEvent) -> bool:
        """The arrows and Space are also shortcuts of the window."""
        is_ours = isinstance(event, QKeyEvent) and event.key() in (*_MOVES, *_TAKING)
        if is_ours and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if key in _TAKING:
            self._choose()
        elif key in _MOVES and self.cells:
            start = self.pointed or self.in_use
            last = len(self.cells) - 1, len(self.cells[0]) - 1
            line, across = np.clip(np.add(start, _MOVES[key]) if start else 0, 0, last).tolist()
            self._point_at((line, across))
        else:
            event.ignore()

    @property
    def _in_use_entry(self) -> LegendEntry:
        """It is always listed, since a legend that grew would move the cells under the mouse."""
        return LegendEntry("in use", pen(self.theme.highlight, 2.5))

    def _lay_out(
        self, search: Search, cells: list[list[Cell]], in_use: Place | None, title: str
    ) -> None:
        if np.shape(cells) != np.shape(self.cells):
            self.pointed = None
        self.search, self.cells, self.in_use = search, cells, in_use
        self._title = title
        self._point_at(self.pointed)

    def _judged(self, place: Place | None) -> Cell | None:
        """The cell there, if any fold has judged it yet."""
        cell = self.cells[place[0]][place[1]] if place else None
        return cell if cell and np.isfinite(self.search.shortfall(cell)) else None

    def _point_at(self, place: Place | None) -> None:
        self.pointed, cell = place, self._judged(place)
        self.set_caption(self.describe(cell) if cell else self._title)
        self.setAccessibleDescription(self.caption)
        self.canvas.update()

    def _choose(self) -> None:
        if cell := self._judged(self.pointed):
            self.chosen.emit(self.search.model(cell))


class HeatMap(SearchChart):
    """The strength runs across, and another option up. Stronger colour is better."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._option = ""

    def describe(self, cell: Cell) -> str:
        return describe_cell(self.search, cell, self._option)

    def display(self, search: Search, option: str, model: ModelSpec, row: int | None) -> None:
        """`model` is the one in use, and `row` is its own, if it has one."""
        rows = search.rows
        columns = np.argsort(rows[0].strengths).tolist() if rows else []
        cells = [[Cell(k, column) for column in columns] for k in reversed(range(len(rows)))]
        in_use = None
        if row is not None and not model.hard and model.strength:
            misses = np.abs(np.log(np.sort(rows[row].strengths) / model.strength))
            if min(rows[row].strengths) <= model.strength <= max(rows[row].strengths):
                in_use = len(rows) - 1 - row, int(misses.argmin())
        self.across.describe(rows[0].model.symbol if rows else "")
        self.up.describe(OPTIONS[option].title.lower())
        self.across.name_places([rows[0].strengths[column] for column in columns])
        self.up.name_places([getattr(each.model, option) for each in rows])
        self._option, first = option, rows[0].model if rows else model
        held = f", γ = {number(first.gamma)}" * (option != GAMMA)
        name = f"{first.loss} loss, {first.kernel_type.title.split()[0]} kernel{held}"
        self._lay_out(search, cells, in_use, name[0].upper() + name[1:] if rows else " ")
        self.set_limits(-0.5, max(len(columns), 1) - 0.5, -0.5, max(len(rows), 1) - 0.5)
        ends = [
            LegendEntry(
                f"{shortfall if search.criterion == ERROR else 1 - shortfall:.1%}"
                + f" {CRITERIA[search.criterion]}" * (shortfall == self._range[0]),
                pen(self._colour(shortfall), 10),
            )
            for shortfall in dict.fromkeys(self._range)
        ]
        marks = [LegendEntry("best", self._best), LegendEntry(_WITHIN_NOISE, self._dot)]
        self.set_legend([*ends, *marks, self._in_use_entry])

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        search, ends = self.search, self._range
        for line, cells in enumerate(self.cells):
            for across, cell in enumerate(cells):
                box, shortfall = self.box((line, across)), search.shortfall(cell)
                if np.isfinite(shortfall):
                    fill = self._colour(shortfall, ends)
                    painter.fillRect(box.adjusted(0.5, 0.5, -0.5, -0.5), fill)
                if cell in search.within_noise:
                    (self._best if cell == search.best else self._dot).draw(painter, box.center())
        super().draw(painter, area)

    @property
    def _best(self) -> Glyph:
        return Glyph("circle", 11, self.theme.paper, self.theme.ink)

    @property
    def _dot(self) -> Glyph:
        return Glyph("circle", 5, self.theme.paper, self.theme.ink)

    @property
    def _range(self) -> tuple[float, ...]:
        """The least and the greatest shortfall so far, if there are any."""
        known = np.array([row.shortfall for row in self.search.rows])
        known = known[np.isfinite(known)]
        return (float(known.min()), float(known.max())) if len(known) else ()

    def _colour(self, shortfall: float, ends: tuple[float, ...] = ()) -> QColor:
        """The root spends most of the shades near the best, where the choice is made."""
        low, high = ends or self._range
        behind = ((shortfall - low) / (high - low or 1)) ** 0.5
        return self.theme.tint(self.theme.target, 1 - 0.9 * behind)


class RankingChart(SearchChart):
    """A line for each model: its name, a bar of one standard error either way, and the figures."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.up.setWidth(0)
        self.across.setHeight(0)
        for axis in (self.up, self.across):
            axis.hide()

    def display(self, search: Search, row: int | None) -> None:
        """`row` is that of the model in use, if it has one. Unfinished models come last."""
        ranked = {cell.row for cell in search.ranking}
        waiting = [Cell(k, 0) for k in range(len(search.rows)) if k not in ranked]
        cells, theme = [*search.ranking, *waiting], self.theme
        in_use = next(((line, 0) for line, cell in enumerate(cells) if cell.row == row), None)
        title = f"Each one's best {CRITERIA[search.criterion]} ± se, in %"
        self._lay_out(search, [[cell] for cell in cells], in_use, title)
        close = LegendEntry(f"{_WITHIN_NOISE} of the best", pen(theme.target, 2.5))
        self.set_legend([close, self._in_use_entry])

    def describe(self, cell: Cell) -> str:
        return describe_model(self.search, cell)

    @property
    def needed_height(self) -> int:
        line = QFontMetrics(self.small_font).height()
        return round(self.theme.zoom * ((line - 2) * len(self.cells) + 2 * line + 18))

    def draw(self, painter: QPainter, area: PlotArea) -> None:
        search, theme, width = self.search, self.theme, painter.fontMetrics().horizontalAdvance
        names = [short_name(search.rows[cell.row].model) for (cell,) in self.cells]
        left, right = max(map(width, names), default=0) + 12, area.width - width("100.0 ± 0.0") - 8
        figures = [
            (search.rows[k].mean[c], search.rows[k].standard_error[c]) for k, c in search.ranking
        ]
        ends = [mean + sign * error for mean, error in figures for sign in (-1, 1)] or [0.0]

        def across(value: float) -> float:
            return float(np.interp(value, (min(ends), max(ends) + 1e-9), (left, max(right, left))))

        if search.best:
            low, high = map(across, ends[:2])
            band = QRectF(low, 0, max(high - low, 1), area.height)
            painter.fillRect(band, translucent(theme.target, 0.14))
        for line, ((cell,), name) in enumerate(zip(self.cells, names, strict=True)):
            middle, is_ranked = self.box((line, 0)).center().y(), line < len(figures)
            is_close = cell in search.within_noise
            ink = theme.ink if is_close else theme.muted if is_ranked else theme.faint
            label = draw_label(painter, name, QPointF(1, middle), ink, (0, 0.5))
            if is_ranked:
                (mean, error), colour = figures[line], theme.target if is_close else theme.muted
                start, end = (QPointF(across(mean + s * error), middle) for s in (-1, 1))
                painter.setPen(pen(theme.border, 1, DOTTED))
                painter.drawLine(QPointF(label.right(), middle), start)
                painter.setPen(pen(colour, 1.6))
                painter.drawLine(start, end)
                Glyph("circle", 6, colour).draw(painter, (start + end) / 2)
                text = f"{100 * mean:.1f} ± {100 * error:.1f}"
                draw_label(painter, text, QPointF(area.width - 1, middle), ink, (1, 0.5))
        super().draw(painter, area)

    def _judged(self, place: Place | None) -> Cell | None:
        """A model has no best strength until it is finished."""
        return super()._judged(place) if place and place[0] < len(self.search.ranking) else None
