"""Painting a picture on the plane, one layer at a time."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QLinearGradient, QPainter

from marginviz.gui.plane import symbols
from marginviz.gui.plane.contours import contours_of
from marginviz.gui.plane.levels import draw_classifier, paths_of
from marginviz.gui.plane.lines import draw_w
from marginviz.gui.plane.point_marks import PointMarks
from marginviz.gui.plane.screen_line import ScreenLine
from marginviz.gui.plots.glyphs import stamp
from marginviz.gui.plots.overlays import in_use_glyph
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.plots.strokes import DASHED, pen, polygon
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, KernelClassifier
from marginviz.scene.display import Display
from marginviz.scene.fit_state import FitState

#: More points than this would bury lines that pass under them.
_CROWD = 1200
_SHADE = 0.15


class Layers:
    """`notes` collects what the viewer should be told."""

    def __init__(
        self, painter: QPainter, scatter: Scatter, theme: Theme, state: FitState, display: Display
    ) -> None:
        self._painter, self._scatter, self._theme = painter, scatter, theme
        self._frame, self._state, self._display = scatter.frame, state, display
        self.notes: list[str] = []
        #: Whether the lines, with their names, end where notes would usually stand.
        self.fills_bottom_right = False

    def draw(self) -> None:
        state, scatter, shows = self._state, self._scatter, self._display.shows
        painter, theme, fit = self._painter, self._theme, state.fit
        curve = fit.classifier if fit and isinstance(fit.classifier, KernelClassifier) else None
        line = ScreenLine.of(fit.theta, self._frame) if fit and not curve else None
        marks = PointMarks(painter, scatter, theme, state, self._display)
        if curve and shows("shading"):
            contours_of(curve, self._frame).shade(painter, theme, _SHADE)
        if line and shows("shading"):
            self._shading(line)
        if state.hulls:
            self._hulls(*state.hulls)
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
        if state.point_in_use is not None:
            stamp(painter, in_use_glyph(theme, scatter.size), scatter.pixels(state.point_in_use))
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
        state, theme, frame = self._state, self._theme, self._frame
        before, shows = state.run and state.run.before, self._display.shows
        for classifier, stroke, text in (
            (state.outdated, pen(theme.faint, 2, DASHED), "updating…"),
            (before if shows("boundary") else None, symbols.before_pen(theme), ""),
            (state.target if shows("target") else None, symbols.target_pen(theme), ""),
        ):
            if classifier:
                draw_classifier(self._painter, frame, classifier, stroke, text=text)

    def _all_lines(self, line: ScreenLine | None) -> None:
        self._other_lines()
        fit = self._state.fit
        if fit and fit.has_line:
            self._levels(fit.classifier)
        ends = line.ends(0) if line else None
        self.fills_bottom_right = bool(ends and (ends[1] > (0.6, 0.85) * self._frame.size).all())
        if line and ends and self._display.shows("arrow") and self._state.scene.hand is None:
            draw_w(self._painter, self._theme, line, ends[0] + 0.14 * (ends[1] - ends[0]))

    def _levels(self, classifier: Classifier) -> None:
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
                draw_classifier(self._painter, self._frame, classifier, casing, level)
            draw_classifier(self._painter, self._frame, classifier, stroke, level, text)
        if shows("boundary") and not paths_of(classifier, self._frame):
            self.notes.append("the boundary is out of view")
