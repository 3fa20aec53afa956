"""The regions that a classifier of several classes predicts, as they lie on the screen."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from marginviz.gui.plane.level_sets import LevelSets, Shading, filled_path, score_grid, tracer_of
from marginviz.gui.plots.drawing import draw_contour, draw_segments, pen, polygon
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats, Mask
from marginviz.learn.classifier import MulticlassClassifier
from marginviz.learn.hulls import clipped

_SHADE = 0.13
_HATCH_SPACING = 7
_BISECTIONS = 6


class Regions(LevelSets):
    """Its lines at level 0 are the borders between the classes. It has no others."""

    def __init__(self, classifier: MulticlassClassifier, area: PlotArea) -> None:
        self._classifier, self._area, self._scheme = classifier, area, classifier.scheme

    def _trace(self, level: float) -> list[Floats]:
        return [] if level else [path for borders, _ in self._outlines for path in borders]

    def draw(self, painter: QPainter, stroke: QPen, level: float = 0) -> None:
        stroke = QPen(stroke)
        if stroke.style() == Qt.PenStyle.SolidLine:
            stroke.setCapStyle(Qt.PenCapStyle.RoundCap)  # Three borders meet without a notch.
        for path in self.paths(level):
            draw_contour(painter, stroke, path)

    def shade(self, painter: QPainter, theme: Theme, shading: Shading) -> None:
        for colour, (_, region) in zip(theme.classes, self._outlines, strict=False):
            painter.fillPath(region, theme.tint(colour, _SHADE))

    def hatch_ambiguities(self, painter: QPainter, theme: Theme) -> None:
        """Each kind has its own slant."""
        across, up, scores = self._grid
        width, height = self._area.size
        offsets = np.arange(-height, width, _HATCH_SPACING)
        tops = np.column_stack([offsets, np.zeros(len(offsets))])
        for slant, depth in enumerate(self._scheme.ambiguities(scores)):
            painter.save()
            inside = filled_path(tracer_of(across, up, depth.reshape(len(up), -1)), 0.0, np.inf)
            painter.setClipPath(inside, Qt.ClipOperation.IntersectClip)
            painter.fillRect(self._area.rect, translucent(theme.paper, 0.5))
            starts = np.add(tops, (slant * height, 0))
            ends = np.add(tops, ((1 - slant) * height, height))
            draw_segments(painter, pen(translucent(theme.ink, 0.3)), starts, ends)
            painter.restore()
        # In an SVG the last clip outlives `restore`, and would hide all that follows.
        painter.setClipRect(self._area.rect, Qt.ClipOperation.IntersectClip)

    @cached_property
    def _grid(self) -> tuple[Floats, Floats, Floats]:
        across, up, scores = score_grid(self._classifier, self._area)
        return across, up, scores.reshape(-1, self._scheme.row_count)

    @cached_property
    def _outlines(self) -> list[tuple[list[Floats], QPainterPath]]:
        """For each class, its borders with the later classes, and its region."""
        is_flat = self._classifier.rows[0].line is not None and self._scheme.largest_wins
        return self._polygons() if is_flat else self._contours()

    def _polygons(self) -> list[tuple[list[Floats], QPainterPath]]:
        """Each region is the area, cut by a half-plane for every other class."""
        area, outlines = self._area, []
        values = self._classifier.scores(area.data(area.middle))
        slopes = self._classifier.theta[:2].T * area.per_pixel
        for k in range(len(values)):
            corners = (area.middle + 4) * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
            leads = [(values[k] - values[j], slopes[k] - slopes[j]) for j in range(len(values))]
            for j, (value, slope) in enumerate(leads):
                # Of two classes with the same score everywhere, the first wins.
                loses = j < k and not (value or slope.any())
                corners = clipped(corners, value + corners @ slope - loses)
            borders = []
            for value, slope in leads[k + 1 :]:
                ends = corners[np.abs(value + corners @ slope) < 1e-6 * np.hypot(*slope)]
                borders += [area.middle + ends] * (len(ends) > 1)
            region = QPainterPath()
            region.addPolygon(polygon(area.middle + corners))
            outlines.append((borders, region))
        return outlines

    def _contours(self) -> list[tuple[list[Floats], QPainterPath]]:
        across, up, scores = self._grid
        winners = self._scheme.standings(scores).argmax(axis=1).reshape(len(up), -1)
        clearance = self._scheme.clearance(scores).reshape(len(up), -1) + 1e-300
        latest = np.maximum(winners[1:], winners[:-1])
        latest = np.maximum(latest[:, 1:], latest[:, :-1])
        outlines = []
        for k in range(self._scheme.class_count):
            tracer = tracer_of(across, up, np.where(winners == k, clearance, -clearance))
            borders = []
            for path in map(np.asarray, tracer.lines(0.0)):
                middles = (path[1:] + path[:-1]).T / 2
                column, row = (
                    across[1:-1].searchsorted(middles[0]),
                    up[1:-1].searchsorted(middles[1]),
                )
                # A border that was drawn from both sides would lose its dashes.
                changes = np.flatnonzero(np.diff(latest[row, column] > k, prepend=0, append=0))
                borders += [path[start : end + 1] for start, end in changes.reshape(-1, 2)]
            if self._classifier.rows[0].line is not None:
                borders = [self._straightened(border, k) for border in borders]
            outlines.append((borders, filled_path(tracer, 0.0, np.inf)))
        return outlines

    def _straightened(self, border: Floats, label: int) -> Floats:
        """Other pairs' lines bend a contour, so each corner is sought along its cell's edge."""
        across, up = self._grid[:2]
        origin, cell = np.array([across[0], up[0]]), across[1] - across[0]
        steps = np.round((border - origin) / cell, 9)
        low, high = origin + cell * np.floor(steps), origin + cell * np.ceil(steps)

        def inside(pixels: Floats) -> Mask:
            return np.asarray(self._classifier.predict(self._area.data(pixels)) == label)

        at_low = inside(low)
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            alike = (inside(middle) == at_low)[:, None]
            low, high = np.where(alike, middle, low), np.where(alike, high, middle)
        return np.asarray((low + high) / 2)
