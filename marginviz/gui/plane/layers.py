"""Painting a fit on the plane, one layer at a time."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from marginviz.explain.influence import describe_left_out
from marginviz.explain.units import in_data_units
from marginviz.gui.plane.dual_marks import DualMarks
from marginviz.gui.plane.graph_paper import draw_axes, draw_grid, draw_numbers
from marginviz.gui.plane.hull_marks import draw_hulls
from marginviz.gui.plane.level_sets import (
    ARROW_LENGTH,
    BY_PROBABILITY,
    ContourLevels,
    LevelSets,
    Shading,
    StraightLevels,
)
from marginviz.gui.plane.line_labels import LabelPlaces, LineLabels, Placing
from marginviz.gui.plane.other_lines import (
    OtherLine,
    flip_glyph,
    loss_lines,
    pin_lines,
    without_pen,
)
from marginviz.gui.plane.point_marks import PointMarks
from marginviz.gui.plane.regions import Regions
from marginviz.gui.plots.drawing import (
    DASHED,
    DOTTED,
    pen,
)
from marginviz.gui.plots.glyphs import stamp
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter, draw_selection, in_use_glyph
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.probabilities import probability_obstacle
from marginviz.learn.prose import number
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.projection import Projection, SliceProjection

_ONLY_CUTS = "other fits are drawn where they cut this plane, and may put a point on either side"
_PROBABILITIES = 0.01, 0.1, 0.25, 0.75, 0.9, 0.99
_NO_OTHERS = "other fits can be drawn only on a slice"
#: How far along the boundary w stands.
_ARROW_PLACE = 0.14
#: The marks of a larger batch would hide the points.
_MOST_IN_USE = 500


class Layers:
    """`notes` collects what the viewer should be told."""

    def __init__(self, painter: QPainter, scatter: Scatter, workspace: Workspace) -> None:
        self._painter, self._scatter, self._area = painter, scatter, scatter.area
        self._theme, self._state = workspace.theme, workspace.state
        self._display, self._comparisons = workspace.scene.display, workspace.comparison_fits
        self._projection, self._is_held = workspace.projection.current, workspace.projection.is_held
        self._split = workspace.state.scene.split
        self._sides = self._theme.for_split(self._split)
        #: In a slice, neither w nor a point's slack lies in the plane.
        self._is_sliced = isinstance(self._projection, SliceProjection)
        self._has_probabilities = not probability_obstacle(self._state.scene.model)
        self._has_margins = workspace.scene.shows_margins
        self._workspace, self._labels = workspace, LineLabels(painter, scatter)
        self._dual_marks = DualMarks(painter, scatter, workspace)
        self.notes: list[str] = []
        #: Whether the lines, with their names, end where notes would usually stand.
        self.fills_bottom_right = False

    def draw(self) -> None:
        state, scatter, painter, theme = self._state, self._scatter, self._painter, self._theme
        levels = self._levels(state.shown.classifier, is_fit=True) if state.shown else None
        line = (
            levels if isinstance(levels, StraightLevels) and state.scene.model.is_linear else None
        )
        line = None if self._is_sliced else line
        marks = PointMarks(painter, scatter, theme, state, self._display)
        if levels and self._display.shows("shading"):
            shading = Shading.about(state.scene.threshold)
            levels.shade(
                painter, self._sides, BY_PROBABILITY if self._has_probabilities else shading
            )
        if (
            isinstance(levels, Regions)
            and self._display.ambiguities
            and not state.scene.ambiguity_obstacle
        ):
            levels.hatch_ambiguities(painter, theme)
        if (on_paper := "graph-paper" in self._display.overlays) or self._display.snap:
            draw_grid(painter, self._area, theme)
        if on_paper:
            draw_axes(painter, self._area, theme)
        self.notes += draw_hulls(painter, self._area, self._workspace)
        if not scatter.is_dense:
            marks.draw_violations(line)
        if not scatter.is_crowded:  # A crowd would bury lines that pass under it.
            self._draw_lines(levels, line)
        scatter.draw(painter, theme)
        if scatter.is_dense:
            marks.draw_violations(line)
        draw_selection(painter, scatter, self._workspace)
        marks.draw_crosses_and_solid_rings()
        if scatter.is_crowded:
            self._draw_lines(levels, line)
        if state.point_in_use is not None and len(state.point_in_use) <= _MOST_IN_USE:
            stamp(painter, in_use_glyph(theme, scatter.size), scatter.pixels(state.point_in_use))
        marks.draw_counts()
        self.notes += self._dual_marks.draw() + marks.notes + scatter.notes
        if scatter.is_dense:
            self.notes.append(f"{scatter.shown:,} points drawn as a density: zoom in for markers")
        self._draw_comparisons()
        if on_paper:
            self.notes += draw_numbers(painter, scatter, theme, state.scene.dataset.numbers)
        self.notes += self._about_influence()

    def draw_labels(self, notes: list[str], places: LabelPlaces, *, left: bool) -> None:
        """Last of all, so that the lines' names keep off these notes in a bottom corner."""
        metrics, (width, height) = self._painter.fontMetrics(), self._area.size
        for line, note in enumerate(notes, 1):
            length, top = metrics.horizontalAdvance(note) + 10, height - 4 - line * metrics.height()
            self._labels.keep_clear(QRectF(0 if left else width - length, top, length, height))
        self._labels.draw(translucent(self._theme.paper, 0.97), places)

    def _levels(self, classifier: Classifier, *, is_fit: bool = False) -> LevelSets | None:
        return levels_of(classifier, self._split, self._projection, self._area, is_fit=is_fit)

    def _draw_level(
        self, levels: LevelSets, stroke: QPen, level: float, name: str, placing: Placing
    ) -> None:
        levels.draw(self._painter, stroke, level)
        self._labels.add(levels.paths(level), name, stroke.color().name(), placing)

    def _draw_other(self, classifier: Classifier, stroke: QPen) -> LevelSets | None:
        """Any but the fit on show. A view that was made for that fit cannot show another whole."""
        levels = self._levels(classifier)
        if levels:
            levels.draw(self._painter, stroke)
        note = _ONLY_CUTS if levels else _NO_OTHERS
        # While the axes are held, for a drag or an animation, the plane says so itself.
        is_said = self._is_held or note in self.notes or (levels and self._state.shared_projection)
        if self._projection.follows_fit and not is_said:
            self.notes.append(note)
        return levels

    def _draw_lines(self, levels: LevelSets | None, line: StraightLevels | None) -> None:
        """An outdated fit, the last step's and the optimum, and over them the fit itself."""
        state, theme, shows = self._state, self._theme, self._display.shows
        before = state.run and state.run.before
        for classifier, stroke, name in (
            (state.outdated, pen(theme.faint, 2, DASHED), "updating…"),
            (before if shows("boundary") else None, before_pen(theme), ""),
            (state.target if shows("target") else None, target_pen(theme), ""),
        ):
            if classifier and (other := self._draw_other(classifier, stroke)):
                self._labels.add(other.paths(), name, stroke.color().name(), Placing.BESIDE)
        if levels and state.shown and state.shown.has_line:
            self._draw_fit(levels)
        for start, end in line.paths() if line else []:
            self.fills_bottom_right = bool((end > (0.6, 0.85) * self._area.size).all())
            if line and shows("arrow") and state.scene.hand is None and state.scene.is_planar:
                foot = start + _ARROW_PLACE * (end - start)
                line.draw_w(self._painter, theme, foot, in_data_units("w", state.scene.model))
                box = QRectF(QPointF(*foot), QPointF(*foot + ARROW_LENGTH * line.normal))
                self._labels.keep_clear(box.normalized().adjusted(-16, -8, 16, 8))

    def _draw_fit(self, levels: LevelSets) -> None:
        theme, shows = self._sides, self._display.shows
        threshold, has_probabilities = self._state.scene.threshold, self._has_probabilities
        if has_probabilities and shows("shading") and self._split:
            self._draw_probabilities(levels)
        lines: list[tuple[bool, float, QPen, str]] = [
            (self._has_margins, -1, pen(theme.negative, 1.4, DASHED), "f = −1"),
            (self._has_margins, 1, pen(theme.positive, 1.4, DASHED), "f = +1"),
            (
                shows("boundary"),
                0,
                pen(theme.ink, 2.4),
                "p = 0.5" if has_probabilities else "f = 0",
            ),
        ]
        if threshold:
            lines[-1] = shows("boundary"), 0, pen(theme.muted, 1.2), ""
            name = f"threshold f = {number(threshold)}"
            lines.append((shows("boundary"), threshold, pen(theme.ink, 2.4), name))
        room = 1.5 * self._painter.fontMetrics().height()
        for shown, level, stroke, name in lines:
            if not shown:
                continue
            if self._scatter.is_crowded:  # A line would be lost among its own colour.
                outline = pen(translucent(theme.paper, 0.75), stroke.widthF() + 2)
                levels.draw(self._painter, outline, level)
            # The legend names curves. The margin lines' names would pile up on a narrow margin.
            is_named = isinstance(levels, StraightLevels) and (
                level in (0, threshold) or levels.steepness * room <= 1
            )
            self._draw_level(levels, stroke, level, name * is_named, Placing.BESIDE)
        if shows("boundary") and not levels.paths(threshold):
            self.notes.append("the boundary is out of view")

    def _draw_probabilities(self, levels: LevelSets) -> None:
        """Contours of the positive side's. Those that would crowd the boundary are left out."""
        for share in _PROBABILITIES:
            level = math.log(share / (1 - share))
            if isinstance(levels, StraightLevels) and abs(level) < 16 * levels.steepness:
                continue
            stroke = pen(self._sides.of_score(level), 1)
            self._draw_level(levels, stroke, level, f"p = {share:g}", Placing.ANYWHERE)

    def _draw_comparisons(self) -> None:
        """Resamples, pins, other losses, and the fit without some points."""
        theme, fits, scene = self._theme, self._comparisons, self._state.scene
        if fits.cause:
            self.notes.append(f"a comparison failed unexpectedly ({fits.cause})")
        for classifier in fits.fan:
            self._draw_other(classifier, pen(translucent(theme.ink, 0.2)))
        if fits.fan:
            self.notes.append(f"thin lines: fits to {len(fits.fan)} resamples of the points")
        if len(fits.losses) == 1 and self._state.fit and self._state.fit.problem.is_implicit:
            self.notes.append("only the hinge can be fitted to so many points at this γ")
        lines = loss_lines(self._workspace) + pin_lines(scene, theme)
        if left_out := fits.without:
            self.notes += filter(None, [describe_left_out(left_out, scene.model)])
            if left_out.classifier:
                lines.append(OtherLine("without", left_out.classifier, without_pen(theme)))
            if fits.left_out and left_out.flipped is not None:
                pixels = self._scatter.pixels(left_out.flipped[:_MOST_IN_USE])
                stamp(self._painter, flip_glyph(theme, self._scatter.size), pixels)
        elif "without" in self._display.comparisons and not fits.cause:
            hint = "point at a point to see the line without it"
            self.notes += [hint] * self._workspace.gives_hints
        for tag, classifier, stroke, margin_stroke in lines:
            if levels := self._draw_other(classifier, stroke):
                self._labels.add(levels.paths(), tag, stroke.color().name())
                if margin_stroke:
                    for level in (-1, 1):
                        self._draw_level(levels, margin_stroke, level, "", Placing.AT_EDGE)

    def _about_influence(self) -> list[str]:
        influence = self._workspace.influence
        if not influence.is_on or self._state.is_concealed:
            return []
        if influence.obstacle:
            return [influence.obstacle]
        if not (drawn := influence.drawn) or not drawn.found.is_complete:
            if (progress := influence.progress) is None:
                return ["influence is only partly measured"]
            return [f"measuring influence: {progress:.0%}"]
        if self._scatter.is_dense:
            return ["zoom in for markers that are sized by influence"]
        return [f"a marker’s area grows with its influence, up to {number(drawn.largest)}"]


def levels_of(
    classifier: Classifier,
    split: ClassSplit | None,
    projection: Projection,
    area: PlotArea,
    *,
    is_fit: bool = False,
) -> LevelSets | None:
    """None for a score that this plane cannot show."""
    on_plane = _on_plane(classifier, split, projection, is_fit)
    return level_sets(on_plane, area) if on_plane else None


def level_sets(on_plane: Classifier, area: PlotArea) -> LevelSets:
    return (
        _traced(on_plane, area) if on_plane.line is None else StraightLevels.of(on_plane.line, area)
    )


@lru_cache(maxsize=48)
def _traced(on_plane: Classifier, area: PlotArea) -> LevelSets:
    if isinstance(on_plane, MulticlassClassifier):
        return Regions(on_plane, area)
    return ContourLevels(on_plane, area)


@lru_cache(maxsize=48)
def _on_plane(
    classifier: Classifier, split: ClassSplit | None, projection: Projection, is_fit: bool
) -> Classifier | None:
    """Kept, so that a repaint finds what was traced for it."""
    part = classifier.part(split)
    if is_fit:
        return projection.restrict_fit(part)
    return projection.restrict(part) if projection.draws_fit else None


def target_pen(theme: Theme) -> QPen:
    return pen(translucent(theme.target, 0.55), 4.0)


def before_pen(theme: Theme) -> QPen:
    return pen(theme.muted, 1.4, DOTTED)
