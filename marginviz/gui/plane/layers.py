"""Painting a picture on the plane, one layer at a time."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QLinearGradient, QPainter

from marginviz.gui.charts.glyphs import stamp
from marginviz.gui.charts.overlays import in_use_glyph
from marginviz.gui.charts.scatter import Scatter
from marginviz.gui.charts.strokes import DASHED, pen, polygon
from marginviz.gui.plane import symbols
from marginviz.gui.plane.contours import contours_of
from marginviz.gui.plane.levels import draw_surface, paths_of
from marginviz.gui.plane.lines import draw_w
from marginviz.gui.plane.point_marks import PointMarks
from marginviz.gui.plane.screen_line import ScreenLine
from marginviz.gui.theme import Theme, translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.surface import Curve, Surface
from marginviz.scene.display import Display
from marginviz.scene.picture import Picture

#: More points than this would bury lines that pass under them.
_CROWD = 1200
_SHADE = 0.15


class Layers:
    """`notes` collects what the viewer should be told."""

    def __init__(
        self, painter: QPainter, scatter: Scatter, theme: Theme, picture: Picture, display: Display
    ) -> None:
        self._painter, self._scatter, self._theme = painter, scatter, theme
        self._frame, self._picture, self._display = scatter.frame, picture, display
        self.notes: list[str] = []
        #: Whether the lines, with their names, end where notes would usually stand.
        self.fills_bottom_right = False

    def draw(self) -> None:
        picture, scatter, shows = self._picture, self._scatter, self._display.shows
        painter, theme, fit = self._painter, self._theme, picture.fit
        curve = fit.surface if fit and isinstance(fit.surface, Curve) else None
        line = ScreenLine.of(fit.theta, self._frame) if fit and not curve else None
        marks = PointMarks(painter, scatter, theme, picture, self._display)
        if curve and shows("shading"):
            contours_of(curve, self._frame).shade(painter, theme, _SHADE)
        if line and shows("shading"):
            self._shading(line)
        if picture.hulls:
            self._hulls(*picture.hulls)
        if line and not scatter.is_dense:
            marks.draw_slack(line)
        if len(scatter.y) <= _CROWD:
            self._all_lines(line)
        scatter.draw(painter, theme)
        if line and scatter.is_dense:
            marks.draw_slack(line)
        marks.draw_verdicts()
        if len(scatter.y) > _CROWD:
            self._all_lines(line)
        if picture.point_in_use is not None:
            stamp(painter, in_use_glyph(theme, scatter.size), scatter.pixels(picture.point_in_use))
        marks.draw_counts()
        self.notes += marks.notes + scatter.notes
        if scatter.is_dense:
            self.notes.append(f"{scatter.shown:,} points drawn as a density: zoom in for markers")

    def _shading(self, line: ScreenLine) -> None:
        """Full colour beyond f = ±1, fading to none at the boundary."""
        frame = self._frame
        normal = line.normal if line.steepness else np.array([1.0, 0.0])
        reach = normal * (np.abs(normal) @ frame.size / 2)
        start, end = frame.size / 2 - reach, frame.size / 2 + reach
        low, high = float(line.at(start)), float(line.at(end))
        gradient = QLinearGradient(QPointF(*start), QPointF(*end))
        stops = [((f - low) / (high - low), f) for f in (-1, 0, 1) if low < f < high]
        for place, f in [(0.0, low), *stops, (1.0, high)]:
            gradient.setColorAt(
                place, self._theme.tint(self._theme.of_class(f), _SHADE * min(abs(f), 1))
            )
        self._painter.fillRect(frame.rect, gradient)

    def _hulls(self, negative: Floats, positive: Floats, overlap: Floats) -> None:
        theme, painter = self._theme, self._painter
        for corners, colour, opacity in (
            (negative, theme.negative, 0.12),
            (positive, theme.positive, 0.12),
            (overlap, theme.alert, 0.25),
        ):
            painter.setPen(pen(colour, 1.5))
            painter.setBrush(translucent(colour, opacity))
            painter.drawPolygon(polygon(self._frame.pixels(corners)))

    def _other_lines(self) -> None:
        """The lines that are not the fit: an outdated one, the last step's, and the optimum."""
        picture, theme, frame = self._picture, self._theme, self._frame
        before, shows = picture.run and picture.run.before, self._display.shows
        for surface, stroke, text in (
            (picture.outdated, pen(theme.faint, 2, DASHED), "updating…"),
            (before if shows("boundary") else None, symbols.before_pen(theme), ""),
            (picture.target if shows("target") else None, symbols.target_pen(theme), ""),
        ):
            if surface:
                draw_surface(self._painter, frame, surface, stroke, text=text)

    def _all_lines(self, line: ScreenLine | None) -> None:
        self._other_lines()
        fit = self._picture.fit
        if fit and fit.has_line:
            self._levels(fit.surface)
        ends = line.ends(0) if line else None
        self.fills_bottom_right = bool(ends and (ends[1] > (0.6, 0.85) * self._frame.size).all())
        if line and ends and self._display.shows("arrow") and self._picture.scene.hand is None:
            draw_w(self._painter, self._theme, line, ends[0] + 0.14 * (ends[1] - ends[0]))

    def _levels(self, surface: Surface) -> None:
        theme, shows = self._theme, self._display.shows
        for layer, level, stroke, text in (
            ("margins", -1, pen(theme.negative, 1.4, DASHED), "f = −1"),
            ("margins", 1, pen(theme.positive, 1.4, DASHED), "f = +1"),
            ("boundary", 0, pen(theme.ink, 2.4), "f = 0"),
        ):
            if not shows(layer):
                continue
            if self._scatter.shown > 2 * _CROWD:  # A line would be lost among its own colour.
                casing = pen(translucent(theme.paper, 0.75), stroke.widthF() + 2)
                draw_surface(self._painter, self._frame, surface, casing, level)
            draw_surface(self._painter, self._frame, surface, stroke, level, text)
        if shows("boundary") and not paths_of(surface, self._frame):
            self.notes.append("the boundary is out of view")
