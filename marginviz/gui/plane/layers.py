"""Painting a fit on the plane, one layer at a time, and the legend that explains the layers."""

import numpy as np
from PySide6.QtGui import QPainter, QPen

from marginviz.gui.plane.level_sets import LevelSets, StraightLevels, level_sets
from marginviz.gui.plane.point_marks import PointMarks, cross, ring, slack_pen
from marginviz.gui.plots.chart import LegendEntry
from marginviz.gui.plots.drawing import (
    DASHED,
    DOTTED,
    draw_along,
    draw_segments,
    evenly,
    pen,
    polygon,
)
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.scatter import Scatter, class_entries, in_use_glyph
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.prose import counted
from marginviz.scene.scene import Scene

_LONGEST_NAME = 40
_SPACING, _MOST_TRIED, _ENOUGH_ROOM = 6, 40, 22.0


class Layers:
    """`notes` collects what the viewer should be told."""

    def __init__(self, painter: QPainter, scatter: Scatter, workspace: Workspace) -> None:
        self._painter, self._scatter, self._area = painter, scatter, scatter.area
        self._theme, self._state = workspace.theme, workspace.state
        self._display, self._comparisons = workspace.scene.display, workspace.comparison_fits
        self._projection = workspace.state.scene.projection
        self.notes: list[str] = []
        #: Whether the lines, with their names, end where notes would usually stand.
        self.fills_bottom_right = False

    def draw(self) -> None:
        state, scatter, painter, theme = self._state, self._scatter, self._painter, self._theme
        levels = self._levels(state.fit.classifier) if state.fit else None
        line = levels if isinstance(levels, StraightLevels) else None
        marks = PointMarks(painter, scatter, theme, state, self._display)
        if levels and self._display.shows("shading"):
            levels.shade(painter, theme)
        if state.hulls:
            self._draw_hulls(state.hulls)
        if not scatter.is_dense:
            marks.draw_violations(line)
        if not scatter.is_crowded:  # A crowd would bury lines that pass under it.
            self._draw_lines(levels, line)
        scatter.draw(painter, theme)
        if scatter.is_dense:
            marks.draw_violations(line)
        marks.draw_crosses_and_solid_rings()
        if scatter.is_crowded:
            self._draw_lines(levels, line)
        if state.point_in_use is not None:
            stamp(painter, in_use_glyph(theme, scatter.size), scatter.pixels(state.point_in_use))
        marks.draw_counts()
        self.notes += marks.notes + scatter.notes
        if scatter.is_dense:
            self.notes.append(f"{scatter.shown:,} points drawn as a density: zoom in for markers")
        self._draw_comparisons()
        if self._display.snap:
            self._draw_grid()

    def _levels(self, classifier: Classifier) -> LevelSets:
        return level_sets(classifier, self._projection, self._area)

    def _draw_hulls(self, hulls: tuple[Floats, ...]) -> None:
        theme, painter = self._theme, self._painter
        colours, opacities = (*theme.classes[:2], theme.alert), (0.12, 0.12, 0.25)
        for corners, colour, opacity in zip(hulls, colours, opacities, strict=True):
            painter.setPen(pen(colour, 1.5))
            painter.setBrush(translucent(colour, opacity))
            painter.drawPolygon(polygon(self._area.pixels(self._projection.project(corners))))

    def _draw_lines(self, levels: LevelSets | None, line: StraightLevels | None) -> None:
        """An outdated fit, the last step's and the optimum, and over them the fit itself."""
        state, theme, shows = self._state, self._theme, self._display.shows
        before = state.run and state.run.before
        for classifier, stroke, name in (
            (state.outdated, pen(theme.faint, 2, DASHED), "updating…"),
            (before if shows("boundary") else None, _before_pen(theme), ""),
            (state.target if shows("target") else None, _target_pen(theme), ""),
        ):
            if classifier:
                self._levels(classifier).draw(self._painter, stroke, name=name)
        if levels and state.fit and state.fit.has_line:
            self._draw_fit(levels)
        for start, end in line.paths() if line else []:
            self.fills_bottom_right = bool((end > (0.6, 0.85) * self._area.size).all())
            if line and shows("arrow") and state.scene.hand is None:
                line.draw_w(self._painter, theme, start + 0.14 * (end - start))

    def _draw_fit(self, levels: LevelSets) -> None:
        theme, shows = self._theme, self._display.shows
        for layer, level, stroke, name in (
            ("margins", -1, pen(theme.negative, 1.4, DASHED), "f = −1"),
            ("margins", 1, pen(theme.positive, 1.4, DASHED), "f = +1"),
            ("boundary", 0, pen(theme.ink, 2.4), "f = 0"),
        ):
            if not shows(layer):
                continue
            if self._scatter.is_crowded:  # A line would be lost among its own colour.
                outline = pen(translucent(theme.paper, 0.75), stroke.widthF() + 2)
                levels.draw(self._painter, outline, level)
            levels.draw(self._painter, stroke, level, name)
        if shows("boundary") and not levels.paths():
            self.notes.append("the boundary is out of view")

    def _draw_comparisons(self) -> None:
        """Resamples, pins, other losses, and the fit without some points."""
        theme, fits, scene = self._theme, self._comparisons, self._state.scene
        if fits.cause:
            self.notes.append(f"a comparison failed unexpectedly ({fits.cause})")
        for classifier in fits.fan:
            self._levels(classifier).draw(self._painter, pen(translucent(theme.ink, 0.2)))
        if fits.fan:
            self.notes.append(f"thin lines: fits to {len(fits.fan)} resamples of the points")
        named = [(pin.label, pin.classifier, pen(theme.target, 1.6)) for pin in scene.pins]
        named += [(k, each, pen(loss_colour(theme, k), 1.8)) for k, each in fits.losses.items()]
        if fits.without:
            count, remaining = fits.without
            name = (
                "without this point" if count == 1 else f"without these {counted(count, 'point')}"
            )
            if remaining is None:
                self.notes.append(f"{name} there is no line")
            else:
                named.append((name, remaining, pen(theme.alert, 2.2, DASHED)))
        elif "without" in self._display.comparisons and not fits.cause:
            self.notes.append("point at a point to see the line without it")
        for _, classifier, stroke in named:
            self._levels(classifier).draw(self._painter, stroke)
        taken = self._area.pixels(self._projection.project(scene.dataset.X[:500]))
        for name, classifier, stroke in named:
            taken = self._write_on(self._levels(classifier), name[:_LONGEST_NAME], stroke, taken)

    def _write_on(self, levels: LevelSets, name: str, stroke: QPen, taken: Floats) -> Floats:
        """On the longest path, where it is straight and uncrowded. Returns the pixels now taken."""
        span = int(self._painter.fontMetrics().horizontalAdvance(name) + 8) // _SPACING + 1
        path = evenly(max(levels.paths(), key=len, default=np.zeros((1, 2))), _SPACING)
        if len(path) < span + 6:
            return taken
        starts = np.unique(np.linspace(2, len(path) - span - 3, _MOST_TRIED).astype(int))
        covered = path[starts[:, None] + np.linspace(0, span, 7).astype(int)]
        distances = np.linalg.norm(covered[:, :, None] - taken, axis=-1)
        room = distances.min(axis=(1, 2), initial=_ENOUGH_ROOM)
        edge = np.minimum(covered, self._area.size - covered).min(axis=(1, 2))
        bend = np.hypot(*((covered[:, 0] + covered[:, -1]) / 2 - covered[:, 3]).T)
        best = covered[np.round(np.minimum(room, 2 * edge) - bend, 1).argmax()]
        middle, along = (best[0] + best[-1]) / 2, best[-1] - best[0]
        backing = translucent(self._theme.paper, 0.97)
        draw_along(self._painter, name, middle, along, stroke.color().name(), backing)
        return np.vstack([taken, best])

    def _draw_grid(self) -> None:
        """The grid that points snap to."""
        painter, area = self._painter, self._area
        corner = area.pixels(area.snapped(np.array([area.left, area.top])))
        spacing = area.grid / np.abs(area.per_pixel)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for axis in (0, 1):
            places = np.arange(corner[axis], area.size[axis], spacing[axis])
            starts, ends = np.zeros((len(places), 2)), np.tile(area.size, (len(places), 1))
            starts[:, axis] = ends[:, axis] = places
            draw_segments(painter, pen(translucent(self._theme.muted, 0.16)), starts, ends)
        painter.restore()


def legend(scene: Scene, theme: Theme) -> list[LegendEntry]:
    """It depends on the settings alone, so that the plane never changes size in mid-drag."""
    shows = scene.display.shows
    if not shows("legend"):
        return []
    has_support = scene.model.loss_function.has_support_vectors
    solver = scene.model.solver_type if scene.is_descent else None
    has_target = scene.hand is not None or (solver is not None and solver.own_loss is None)
    curved = not scene.model.is_linear
    candidates: list[tuple[object, str, Glyph | QPen]] = [
        # Curves have no end at which to carry their names.
        (curved and shows("boundary"), "f = 0", pen(theme.ink, 2.4)),
        (curved and shows("margins"), "f = ±1", pen(theme.muted, 1.4, DASHED)),
        (has_support and shows("support"), "on margin", ring(theme, 12, on_margin=True)),
        (has_support and shows("support"), "violates it", ring(theme, 12, on_margin=False)),
        (has_support and shows("slack") and not curved, "slack", slack_pen(theme)),
        (shows("mistakes"), "mistake", cross(theme, 10)),
        (has_target and shows("target"), "optimum", _target_pen(theme)),
        (solver and shows("boundary"), "previous", _before_pen(theme)),
        (solver and solver.uses_one_point, "point used", in_use_glyph(theme, -2)),
    ]
    entries = [LegendEntry(text, symbol) for wanted, text, symbol in candidates if wanted]
    return class_entries(scene.dataset, theme) + entries


def loss_colour(theme: Theme, loss: str) -> str:
    return theme.assorted[list(LOSSES).index(loss) % len(theme.assorted)]


def _target_pen(theme: Theme) -> QPen:
    return pen(translucent(theme.target, 0.55), 4.0)


def _before_pen(theme: Theme) -> QPen:
    return pen(theme.muted, 1.4, DOTTED)
