"""Points as they lie in a frame: which are in view or under the mouse, and how they are drawn."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from marginviz.gui.plots.density import density_image
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.glyphs import class_glyph, held_out_glyph, stamp
from marginviz.gui.plots.strokes import draw_arrow
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.prose import counted
from marginviz.scene.source import Source

#: More points in view than this are drawn as a density image.
_MOST_MARKERS = 10_000
_FEW, _CROWD, _TURNS = 2500, 1000, 5
#: A marker can reach in from this many pixels beyond the edge.
_OVERHANG = 8
#: A far point stands this many pixels inside the edge, which leaves room for its arrow.
_INSET = 28
_MOST_AT_EDGE = 200


@dataclass(frozen=True, eq=False)
class Scatter:
    """Nothing here sorts or maps all the points, so a million cost a few milliseconds.

    A chart keeps its scatter for as long as it can, and with it the density image.
    """

    frame: Frame
    across: Floats
    up: Floats
    y: Floats
    held_out: Mask
    largest: float = 11
    #: The far points that stand at the edge of the frame, and the way to each true place.
    at_edge: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    headings: Floats = field(default_factory=lambda: np.empty((0, 2)))
    _images: dict[tuple[str, str], QImage] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, source: Source, frame: Frame, largest: float = 11) -> "Scatter":
        X, y = source.dataset.X, source.dataset.y
        return cls(frame, X[:, 0], X[:, 1], y, source.dataset.held_out, largest).drawing_in(
            source.dataset.far.rows
        )

    def drawing_in(self, far: Indices) -> "Scatter":
        """With those of these points that are out of view moved to the edge."""
        if not len(far):
            return self
        frame, middle = self.frame, self.frame.size / 2
        offsets = (self.places(far) - frame.data(middle)) / frame.per_pixel
        beyond = np.abs(offsets) > middle
        outside = beyond.any(axis=1)
        far, headings, beyond = far[outside], (offsets * beyond)[outside], beyond[outside]
        headings /= (np.abs(headings) / np.maximum(middle - _INSET, 1)).max(axis=1, keepdims=True)
        # A coordinate that is in view stays true.
        places = np.where(beyond, frame.data(middle + headings), self.places(far))
        across, up = self.across.copy(), self.up.copy()
        across[far], up[far] = places.T
        return replace(self, across=across, up=up, at_edge=far, headings=headings)

    def only(self, points: Indices) -> "Scatter":
        """These points, with markers no larger than they have among the rest."""
        names = "across", "up", "y", "held_out"
        kept = {name: getattr(self, name)[points] for name in names}
        return replace(self, **kept, largest=self.size, at_edge=self.at_edge[:0])

    def places(self, points: Indices) -> Floats:
        return np.array([self.across[points], self.up[points]]).T

    def pixels(self, points: Indices) -> Floats:
        return self.frame.pixels(self.places(points))

    def within(self, corner: Floats, opposite: Floats) -> Mask:
        """The points in the box between two pixels."""
        (left, bottom), (right, top) = np.sort(self.frame.data(np.array([corner, opposite])), 0)
        across, up = self.across, self.up
        return np.asarray((across >= left) & (across <= right) & (up >= bottom) & (up <= top))

    def near(self, pixel: Floats, radius: float) -> Indices:
        points = np.flatnonzero(self.within(pixel - radius, pixel + radius))
        return points[self._distances(points, pixel) <= radius]

    def nearest(self, pixel: Floats, radius: float) -> int | None:
        """Of points that coincide it is the last, which is drawn on top."""
        points = self.near(pixel, radius)[::-1]
        return int(points[self._distances(points, pixel).argmin()]) if len(points) else None

    @cached_property
    def in_view(self) -> Mask:
        return self.within(np.full(2, -_OVERHANG), self.frame.size + _OVERHANG)

    @cached_property
    def shown(self) -> int:
        return int(np.count_nonzero(self.in_view))

    @property
    def is_dense(self) -> bool:
        return self.shown > _MOST_MARKERS

    @property
    def size(self) -> float:
        """Smaller markers for a more crowded chart. A crowd's grow again on zooming in."""
        count = len(self.y) if len(self.y) <= _FEW else self.shown
        return min(self.largest, 11 if count <= 400 else 8 if count <= _FEW else 5)

    @cached_property
    def stacks(self) -> tuple[Indices, Indices]:
        """For each place in view that several markers share, one of them and their number."""
        points = np.flatnonzero(self.in_view[: 0 if self.is_dense else None])
        # Sorting one coordinate is far quicker than sorting both, and mostly settles it.
        if np.diff(np.sort(self.across[points])).all():
            return points[:0], points[:0]
        places = self.across[points] + 1j * self.up[points]
        _, first, count = np.unique(places, return_index=True, return_counts=True)
        return points[first[count > 1]], count[count > 1]

    def draw(self, painter: QPainter, theme: Theme) -> None:
        self._draw_arrows(painter, theme)
        if self.is_dense:
            self.draw_density(painter, (theme.negative, theme.positive))
            if len(self.at_edge):
                self.only(self.at_edge[:_MOST_AT_EDGE]).draw(painter, theme)
            return
        points = np.flatnonzero(self.in_view)
        # A crowd is laid down in turns, or the class drawn last would seem to own the overlap.
        turns = _TURNS if len(points) > _CROWD else 1
        kinds = [(True, held_out_glyph)] * bool(self.held_out.any()) + [(False, class_glyph)]
        layer = (points % turns * 2 + (self.y[points] > 0)) * 2 + self.held_out[points]
        pixels = self.pixels(points)
        for turn, positive, (hollow, glyph) in product(range(turns), (0, 1), kinds):
            places = pixels.compress(layer == (turn * 2 + positive) * 2 + hollow, axis=0)
            stamp(painter, glyph(theme, 2 * positive - 1, self.size), places)

    def draw_density(self, painter: QPainter, colours: tuple[str, str]) -> None:
        if colours not in self._images:
            self._images[colours] = density_image(self.frame, self.across, self.up, self.y, colours)
        painter.drawImage(QPointF(), self._images[colours])

    @property
    def notes(self) -> list[str]:
        count = len(self.at_edge)
        return [f"{counted(count, 'far point')} drawn at the edge"] * bool(count)

    def _draw_arrows(self, painter: QPainter, theme: Theme) -> None:
        for place, heading in zip(
            self.pixels(self.at_edge[:_MOST_AT_EDGE]), self.headings, strict=False
        ):
            outwards = heading / np.hypot(*heading)
            draw_arrow(painter, theme.ink, place + 8 * outwards, place + (_INSET - 2) * outwards)

    def _distances(self, points: Indices, pixel: Floats) -> Floats:
        return np.asarray(np.hypot(*(self.pixels(points) - pixel).T))
