"""The names of lines, each as near the plane's edge as it can stand without covering anything."""

import math
from collections.abc import Iterator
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

    @property
    def is_straight(self) -> bool:
        return len(self.paths) == 1 and len(self.paths[0]) == 2


class _Mount(NamedTuple):
    """A place by a straight line: how far along it from the nearer end, and how far below it."""

    end: Floats
    along: float
    below: float

    @classmethod
    def of(cls, middle: Floats, way: Floats, line: Floats) -> "_Mount":
        end = min(line, key=lambda each: math.dist(each, middle))
        offset = middle - end
        return cls(end, abs(offset @ way), offset[1] * way[0] - offset[0] * way[1])

    def on(self, line: Floats) -> tuple[Floats, Floats]:
        """The middle and the direction there, now that the line has moved."""
        end, other = sorted(line, key=lambda each: math.dist(each, self.end))
        inwards = (other - end) / math.dist(end, other)
        way = -inwards if inwards[0] < -1e-9 else inwards
        return end + self.along * inwards + self.below * way[::-1] * (-1, 1), way


#: By name and colour, where each label of a straight line stood. None means nowhere.
LabelPlaces = dict[tuple[str, str], _Mount | None]


class LineLabels:
    """Names cover no point, no other line and no other name. Those beside a line choose first."""

    def __init__(self, painter: QPainter, scatter: Scatter) -> None:
        self._painter, self._scatter, self._size = painter, scatter, scatter.area.size
        self._lines: list[_Label] = []
        self._boxes: list[QRectF] = []
        # The outermost cells stand for all that is beyond the edge.
        self._shape = np.ceil(self._size / _CELL).astype(np.intp) + 2

    def add(
        self,
        paths: list[Floats],
        text: str = "",
        colour: str = "",
        placing: Placing = Placing.AT_EDGE,
    ) -> None:
        """A line that other names keep off, with a name of its own or none."""
        if paths:
            self._lines.append(_Label(text, colour, paths, placing))

    def keep_clear(self, box: QRectF) -> None:
        self._boxes.append(box)

    def draw(self, backing: QColor, places: LabelPlaces) -> None:
        """Names that have `places` stay in them, so that they do not hop about during a drag."""
        labels = [each for each in self._lines if each.text]
        if all(each.is_straight and each[:2] in places for each in labels):
            placed = [
                (each, *mount.on(each.paths[0])) for each in labels if (mount := places[each[:2]])
            ]
        else:
            placed = list(self._search(places))
        for label, middle, way in placed:
            behind = None if label.placing is Placing.BESIDE else backing
            draw_along(self._painter, label.text, middle, way, label.colour, behind)

    def _search(self, places: LabelPlaces) -> Iterator[tuple[_Label, Floats, Floats]]:
        lines = [
            (line, self._cells(np.vstack([evenly(path, _CELL / 2) for path in line.paths])))
            for line in sorted(self._lines, key=lambda each: each.placing.value)
        ]
        taken = self._taken_by_points_and_boxes().ravel()
        for _, cells in lines:
            taken[cells] += 1
        for label, own_cells in lines:
            if not label.text:
                continue
            taken[own_cells] -= 1
            places[label[:2]] = None
            if found := self._free_place(label, taken):
                middle, way, cells = found
                taken[cells] += 1
                if label.is_straight:
                    places[label[:2]] = _Mount.of(middle, way, label.paths[0])
                yield label, middle, way
            taken[own_cells] += 1

    def _taken_by_points_and_boxes(self) -> NDArray[np.int16]:
        """How many things lie in each cell."""
        scatter = self._scatter
        stride = math.ceil(max(scatter.shown, 1) / _MOST_POINTS)
        points = np.flatnonzero(scatter.in_view[::stride]) * stride
        covered = np.zeros(self._shape, dtype=bool)
        covered.ravel()[self._cells(scatter.pixels(points))] = True
        for _ in range(math.ceil((scatter.sizes(points).max(initial=0) / 2 + _HALO) / _CELL)):
            for side in (covered, covered.T):
                side[1:] |= side[:-1]
                side[:-1] |= side[1:]
        taken = np.ones(self._shape, dtype=np.int16)
        taken[1:-1, 1:-1] = covered[1:-1, 1:-1]
        for box in self._boxes:
            edges = box.left(), box.top(), box.right(), box.bottom()
            left, top, right, bottom = (max(0, int(edge / _CELL) + 1) for edge in edges)
            taken[left : right + 1, top : bottom + 1] += 1
        return taken

    def _free_place(
        self, label: _Label, taken: NDArray[np.int16]
    ) -> tuple[Floats, Floats, Indices] | None:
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
            if not taken[cells].any():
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
