"""What the plane adds to single points: slack lines, rings, crosses and counts."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPen

from marginviz.gui.plane.level_sets import StraightLevels
from marginviz.gui.plots.drawing import draw_segments, pen
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.widgets.theme import Theme, resized, translucent
from marginviz.learn.arrays import Indices, Mask, spread
from marginviz.scene.display import Display
from marginviz.scene.fit_state import FitState

#: More marks of one kind than this would hide the markers, or a density image, and are thinned.
_MOST, _MOST_ON_DENSITY = 1200, 150
_MOST_COUNTS = 200
_NEVER_FADED, _FAINTEST = 20, 0.12


def ring(theme: Theme, diameter: float, *, on_margin: bool) -> Glyph:
    if on_margin:
        return Glyph("circle", diameter, stroke=theme.ink, width=2.0)
    return Glyph("circle", diameter, stroke=theme.ink, width=1.1, dashed=True, opacity=0.85)


def cross(theme: Theme, size: float) -> Glyph:
    return Glyph("cross", 1.05 * size, stroke=theme.ink, width=1.4 if size > 8 else 1.0)


def slack_pen(theme: Theme, count: int = 1, overlap: float = 1) -> QPen:
    """`overlap` is how many of the lines end within a few pixels of a typical one."""
    opacity = 0.75 if count < 25 else min(0.4 if count < 200 else 0.15, 0.5 / overlap)
    return pen(translucent(theme.ink, max(opacity, 0.02)))


class PointMarks:
    """Each method draws nothing if its layer is switched off, or has nothing to show."""

    def __init__(
        self, painter: QPainter, scatter: Scatter, theme: Theme, state: FitState, display: Display
    ) -> None:
        self._painter, self._scatter, self._theme = painter, scatter, theme
        self._state, self._display = state, display
        self._flags = state.marks
        #: The support vectors of all the problems of several classes would be most of the points.
        self._has_rings = display.shows("support") and state.scene.split is not None
        self._most = _MOST_ON_DENSITY if scatter.is_dense else _MOST
        self._strides: dict[str, int] = {}
        self._counts_left_out = False

    @property
    def notes(self) -> list[str]:
        """What was left out."""
        strides = sorted(set(self._strides.values()))
        names = [[name for name, k in self._strides.items() if k == each] for each in strides]
        notes = [
            f"1 in {stride:,} {' and '.join(kinds)} drawn"
            for stride, kinds in zip(strides, names, strict=True)
        ]
        return notes + ["zoom in for the counts of coinciding points"] * self._counts_left_out

    def draw_violations(self, line: StraightLevels | None) -> None:
        """Slack lines and dashed rings, which can be so many that they belong under the markers."""
        if self._flags and line and line.steepness and self._display.shows("slack"):
            points = self._thinned(self._flags.slack, "slack lines")
            if len(self._scatter.at_edge):
                points = np.setdiff1d(points, self._scatter.at_edge, assume_unique=True)
            starts = self._scatter.pixels(points)
            feet = line.foot(starts, self._state.signs[points])
            overlap = self._scatter.area.crowding(feet, 6).sum() / max(len(feet), 1)
            draw_segments(self._painter, slack_pen(self._theme, len(feet), overlap), starts, feet)
        if self._flags and self._has_rings:
            violators = self._flags.support & ~self._flags.on_margin
            self._draw_rings(self._thinned(violators, "rings"), on_margin=False)

    def draw_crosses_and_solid_rings(self) -> None:
        if self._flags and self._display.shows("mistakes"):
            self._stamp(
                cross(self._theme, self._scatter.size), self._thinned(self._flags.wrong, "crosses")
            )
        if self._flags and self._has_rings:
            # Thinned apart, so that the few points which hold the margin lines are not lost.
            self._draw_rings(self._thinned(self._flags.on_margin, "solid rings"), on_margin=True)

    def draw_counts(self) -> None:
        if not self._display.shows("counts"):
            return
        painter, (points, sizes) = self._painter, self._scatter.stacks
        self._counts_left_out = len(points) > (0 if self._scatter.is_crowded else _MOST_COUNTS)
        if self._counts_left_out or not len(points):
            return
        painter.save()
        painter.setFont(resized(painter.font(), 0.8 if self._theme.zoom == 1 else 1))
        painter.setPen(self._theme.muted)
        ringed = np.zeros(len(points), dtype=bool)
        if self._flags and self._has_rings:
            ringed = self._flags.support[points]
        # A count stands at a marker's shoulder, or outside its ring.
        offsets = np.outer(0.5 * self._scatter.size + 4 * ringed, (1, -0.8))
        for place, size in zip(self._scatter.pixels(points) + offsets, sizes, strict=True):
            painter.drawText(QPointF(*place), str(size))
        painter.restore()

    def _draw_rings(self, points: Indices, *, on_margin: bool) -> None:
        size, alpha = self._scatter.size, self._state.figures["alpha"]
        sizes = self._scatter.sizes(points)
        diameters = np.where(
            sizes > 11, np.round(1.35 * sizes + 6), sizes + (10 if size > 8 else 6)
        )
        if self._display.rings_by_alpha and alpha.any():
            share = np.sqrt(alpha[points] / alpha.max())
            diameters = np.round(size + 4 + 1.8 * size * share)
        for diameter in sorted(set(diameters.tolist())):
            self._stamp(
                ring(self._theme, diameter, on_margin=on_margin), points[diameters == diameter]
            )

    def _stamp(self, glyph: Glyph, points: Indices) -> None:
        """Marks that overlap would merge into a blot, so they fade. A lone one stays dark."""
        pixels = self._scatter.pixels(points)
        if len(points) <= _NEVER_FADED:
            stamp(self._painter, glyph, pixels)
            return
        crowding = self._scatter.area.crowding(pixels, 12)
        stamp(self._painter, glyph, pixels, (2 / crowding).clip(_FAINTEST, 1))

    def _thinned(self, chosen: Mask, name: str) -> Indices:
        """The same points keep their marks from frame to frame, so that nothing flickers."""
        # Few enough points are all kept: a slack line can reach in from outside.
        if len(chosen) > _MOST:
            chosen = chosen & self._scatter.in_view
        needed = np.count_nonzero(chosen) / self._most
        if needed <= 1:
            return np.flatnonzero(chosen)
        stride = self._strides[name] = 2 ** math.ceil(math.log2(needed))
        # One point from each run of `stride`, at a place that no pattern in the rows will follow.
        starts = np.arange(0, len(chosen), stride)
        points: Indices = starts + (spread(len(starts)) * stride).astype(np.intp)
        points = points.compress(points < len(chosen))
        return points.compress(chosen[points])
