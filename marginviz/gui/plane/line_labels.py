"""The names of lines, each as near the plane's edge as it can stand without covering anything."""

import math
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from marginviz.gui.plots.drawing import draw_along, evenly
from marginviz.gui.plots.scatter import Scatter
from marginviz.learn.arrays import Floats, Indices

#: In pixels: the side of a cell of the map of what is taken, and the way between places tried.
_CELL, _STEP = 2, 8
#: In pixels: how far a name at the edge starts from it, at least and at most.
_INSET, _REACH = 16, 130
#: In pixels: the room round a marker for its ring and count, and how far a name's line may bend.
_HALO, _MOST_BEND = 6, 2.5
_MOST_POINTS, _MOST_TRIED = 20_000, 60


class Placing(Enum):
    #: At an end of the line, clear of it. For a line that must be seen whole.
    BESIDE = auto()
    #: At an end of the line, in a gap in it. Where there is no room, the legend must do.
    AT_EDGE = auto()
    #: In a gap in the line, and further in if the ends are crowded.
    ANYWHERE = auto()


class _Label(NamedTuple):
    text: str
    colour: str
    paths: list[Floats]
    placing: Placing
    cells: Indices


class LineLabels:
    """Names cover no point, no other line and no other name. Those beside a line choose first."""

    def __init__(self, painter: QPainter, scatter: Scatter) -> None:
        self._painter, self._scatter, self._size = painter, scatter, scatter.area.size
        self._labels: list[_Label] = []
        # The outermost cells stand for all that is beyond the edge.
        self._shape = np.ceil(self._size / _CELL).astype(np.intp) + 2
        #: How many things lie in each cell.
        self._taken: NDArray[np.int16] = np.ones(self._shape, dtype=np.int16)
        self._taken[1:-1, 1:-1] = 0

    def add(
        self,
        paths: list[Floats],
        text: str = "",
        colour: str = "",
        placing: Placing = Placing.AT_EDGE,
    ) -> None:
        """A line that other names keep off, with a name of its own or none."""
        if not paths:
            return
        cells = self._cells(np.vstack([evenly(path, _CELL / 2) for path in paths]))
        self._taken.ravel()[cells] += 1
        if text:
            self._labels.append(_Label(text, colour, paths, placing, cells))

    def keep_clear(self, box: QRectF) -> None:
        left, top, right, bottom = (max(0, int(edge / _CELL) + 1) for edge in box.getCoords())  # type: ignore[attr-defined]
        self._taken[left : right + 1, top : bottom + 1] += 1

    def draw(self, backing: QColor) -> None:
        if self._labels:
            self._take_points()
        taken = self._taken.ravel()
        for label in sorted(self._labels, key=lambda each: each.placing.value):
            taken[label.cells] -= 1
            if found := self._free_place(label):
                middle, way, cells = found
                taken[cells] += 1
                behind = None if label.placing is Placing.BESIDE else backing
                draw_along(self._painter, label.text, middle, way, label.colour, behind)
            taken[label.cells] += 1

    def _take_points(self) -> None:
        scatter = self._scatter
        stride = math.ceil(max(scatter.shown, 1) / _MOST_POINTS)
        points = np.flatnonzero(scatter.in_view[::stride]) * stride
        covered = np.zeros(self._shape, dtype=bool)
        covered.ravel()[self._cells(scatter.pixels(points))] = True
        for _ in range(math.ceil((scatter.sizes(points).max(initial=0) / 2 + _HALO) / _CELL)):
            for side in (covered, covered.T):
                side[1:] |= side[:-1]
                side[:-1] |= side[1:]
        self._taken += covered

    def _free_place(self, label: _Label) -> tuple[Floats, Floats, Indices] | None:
        """Where to write it, which way, and the cells that it then covers."""
        metrics = self._painter.fontMetrics()
        width, height = metrics.horizontalAdvance(label.text) + 8, metrics.height()
        middles, ways = self._places(label, width)
        downs = ways[:, ::-1] * (-1, 1)
        # A name beside its line is written above the place given, so one below is moved down.
        lift = (height / 2 + 3) * (label.placing is Placing.BESIDE)
        if lift:
            middles = np.vstack([middles, middles + 2 * lift * downs])
            ways, downs = np.tile(ways, (2, 1)), np.tile(downs, (2, 1))
        along, down = (np.linspace(-s / 2, s / 2, int(s / _CELL * 1.5)) for s in (width, height))
        box = np.stack(np.meshgrid(along, down - lift), axis=-1).reshape(-1, 2)
        for middle, way, below in zip(middles, ways, downs, strict=True):
            cells = self._cells(middle + box @ np.array([way, below]))
            if not self._taken.ravel()[cells].any():
                return middle, way, cells
        return None

    def _places(self, label: _Label, width: float) -> tuple[Floats, Floats]:
        """The middles of straight stretches, the best first, and their directions to the right."""
        span = 2 * math.ceil(width / 2 / _STEP)
        found = [np.empty((0, 5))]
        for path in (evenly(each, _STEP) for each in label.paths):
            if len(path) <= span + 1:
                continue
            starts, middles, ends = path[:-span], path[span // 2 : -span // 2], path[span:]
            chords = (ends - starts) * np.where(ends[:, :1] < starts[:, :1] - 1e-9, -1, 1)
            lengths = np.hypot(*chords.T)
            ranks = np.minimum(middles, self._size - middles).min(axis=1)
            if np.minimum(path[-1], self._size - path[-1]).min() <= _STEP:  # It leaves the plane.
                onward = _STEP * np.arange(len(middles), dtype=float)
                ranks = np.minimum(onward, onward[::-1])
                if label.placing is not Placing.ANYWHERE:
                    ranks[ranks > _REACH] = 0
                # The last end is tried first, so that the names of parallel lines stand together.
                ranks = np.where(ranks < _INSET, np.inf, ranks + _REACH * (onward < onward[::-1]))
            elif label.placing is not Placing.ANYWHERE:
                ranks[ranks > _REACH] = np.inf
            bends = np.hypot(*((starts + ends) / 2 - middles).T)
            usable = (bends <= _MOST_BEND) & (lengths > width / 2) & (ranks < np.inf)
            ways = chords[usable] / lengths[usable, None]
            found.append(np.column_stack([ranks[usable], middles[usable], ways]))
        places = np.vstack(found)
        places = places[places[:, 0].argsort(kind="stable")]
        places = places[:: math.ceil(max(len(places), 1) / _MOST_TRIED)]
        return places[:, 1:3], places[:, 3:]

    def _cells(self, pixels: Floats) -> Indices:
        across, down = (pixels / _CELL + 1).clip(0, self._shape - 1).astype(np.intp).T
        return np.asarray(across * self._shape[1] + down)
