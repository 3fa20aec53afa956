"""What the dual adds to the plane: SMO's pair, α with its KKT case, and w as a sum of arrows."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from marginviz.explain.dual import case_names
from marginviz.gui.plots.arrow_chain import draw_chain
from marginviz.gui.plots.drawing import DASHED, draw_label, draw_segments, pen
from marginviz.gui.plots.glyphs import Glyph, stamp
from marginviz.gui.plots.scatter import Scatter, in_use_glyph
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme, resized, translucent
from marginviz.learn.arrays import Indices
from marginviz.learn.objective.dual import Case
from marginviz.learn.prose import number
from marginviz.scene.dual_state import (
    ALPHA,
    W_SUM,
    DualState,
    alpha_obstacle,
    dual_state,
    model_obstacle,
    places_in,
    plane_arrows_obstacle,
    working_pair,
)

_MOST_HALOS, _MOST_LABELS = 1200, 120
#: Of so few points, those with α = 0 are labelled too.
_FEW = 20
#: The arrows reach this share of the plane's shorter side from their start.
_REACH = 0.36


def halo(theme: Theme, case: Case, size: float) -> Glyph:
    """The two cases of α > 0 differ in shape as well as in colour."""
    shape, grown = ("circle", 1.15) if case is Case.FREE else ("diamond", 1.1)
    colour = case_colour(theme, case)
    return Glyph(shape, round(grown * size), colour, colour, opacity=0.3)


def case_colour(theme: Theme, case: int) -> str:
    return (theme.muted, theme.third, theme.target)[case]


def dual_entries(workspace: Workspace) -> list[tuple[object, str, Glyph | QPen | str]]:
    """For the legend: whether each is wanted, its text and its symbol."""
    scene, theme = workspace.scene, workspace.theme
    overlays = frozenset() if model_obstacle(scene) else scene.display.overlays
    has_alpha, hard, names = ALPHA in overlays, scene.model.hard, case_names()
    has_pair = scene.is_descent and scene.model.solver_type.solves_dual
    return [
        (has_pair, "pair", in_use_glyph(theme, -2)),
        (has_alpha, "α > 0" if hard else names[Case.FREE], halo(theme, Case.FREE, 12)),
        (has_alpha and not hard, names[Case.BOUND], halo(theme, Case.BOUND, 12)),
        (W_SUM in overlays and not plane_arrows_obstacle(scene), "αyx", theme.muted),
    ]


class DualMarks:
    def __init__(self, painter: QPainter, scatter: Scatter, workspace: Workspace) -> None:
        self._painter, self._scatter, self._workspace = painter, scatter, workspace
        self._theme, self._state = workspace.theme, workspace.state
        self._notes: list[str] = []
        #: The boxes of the labels so far.
        self._taken: list[QRectF] = []

    def draw(self) -> list[str]:
        """Returns what the viewer should be told."""
        state, overlays = self._state, self._workspace.scene.display.overlays & {ALPHA, W_SUM}
        dual = dual_state(state) if overlays else None
        self._painter.save()
        if overlays and state.result and (obstacle := alpha_obstacle(state)):
            self._notes.append(obstacle)
        if dual and W_SUM in overlays:
            self._draw_sum(dual)
        if (pair := working_pair(state)) is not None:
            self._draw_pair(pair)
        if dual and ALPHA in overlays:
            self._draw_alpha(dual)
        self._painter.restore()
        return self._notes

    def _draw_pair(self, pair: Indices) -> None:
        painter, theme, scatter = self._painter, self._theme, self._scatter
        pixels, glyph = scatter.pixels(pair), in_use_glyph(theme, scatter.size)
        # Far out of view, a dashed line would take Qt minutes.
        if scatter.in_view[pair].all():
            draw_segments(painter, pen(theme.third, 1.4, DASHED), pixels[:1], pixels[1:])
        stamp(painter, glyph, pixels)
        painter.save()
        painter.setFont(resized(painter.font(), 1.15, bold=True))
        for name, pixel, side in zip("ij", pixels, (1, 0), strict=True):
            place = QPointF(pixel[0] - glyph.size / 2 - 2, pixel[1])
            anchor = 1, side if np.allclose(pixels[0], pixels[1], atol=12) else 0.5
            self._taken.append(draw_label(painter, name, place, theme.third, anchor))
        painter.restore()

    def _draw_alpha(self, dual: DualState) -> None:
        scatter, fit = self._scatter, dual.fit
        rows = np.arange(len(fit.alpha)) if len(fit.alpha) <= _FEW else dual.support
        points = places_in(self._state.scene, fit.dataset.rows[rows])
        rows, points = rows[scatter.in_view[points]], points[scatter.in_view[points]]
        for case in (Case.BOUND, Case.FREE):
            chosen = points[dual.cases[rows] == case]
            if (stride := -(-len(chosen) // _MOST_HALOS) or 1) > 1:
                self._notes.append(f"1 in {stride:,} marks of {case_names()[case]} drawn")
            glyph = halo(self._theme, case, scatter.size + 11)
            pixels = scatter.pixels(chosen[::stride])
            stamp(self._painter, glyph, pixels, (2 / scatter.area.crowding(pixels, 12)).clip(0, 1))
        unwritten = ["α = 0 on unmarked training points"] * (len(fit.alpha) > _FEW)
        is_bound = dual.cases[rows] == Case.BOUND
        if is_bound.sum() > _FEW // 2 and fit.problem.costs is None:
            unwritten.append(f"{case_names(fit.problem)[Case.BOUND]} on the diamonds")
            rows, points = rows[~is_bound], points[~is_bound]
        # The free ones come first, as their values say most.
        order = np.argsort(np.array([2, 0, 1])[dual.cases[rows]], kind="stable")[:_MOST_LABELS]
        written = sum(self._label(dual, rows[k], points[k]) for k in order)
        if written < len(rows):
            self._notes.append(f"α is written on {written:,} of {len(rows):,}: zoom in for more")
        self._notes += [", and ".join(unwritten)] * bool(unwritten)

    def _label(self, dual: DualState, row: int, point: int) -> bool:
        """At one of the marker's corners, if one is free."""
        case, metrics = dual.cases[row], self._painter.fontMetrics()
        text = number(dual.fit.alpha[row]) if case else "0"
        size = np.array([metrics.horizontalAdvance(text) + 6, metrics.height()])
        pixel, away = self._scatter.pixels(np.array([point]))[0], self._scatter.size / 2 + 4
        for way in np.array([(1, -1), (1, 1), (-1, -1), (-1, 1)]):
            box = QRectF(*(pixel + way * away + (way - 1) / 2 * size), *size)
            if self._scatter.area.rect.contains(box) and not any(map(box.intersects, self._taken)):
                colour, backing = (
                    case_colour(self._theme, case),
                    translucent(self._theme.paper, 0.8),
                )
                draw_label(self._painter, text, box.topLeft(), colour, (0, 0), backing)
                self._taken.append(box)
                return True
        return False

    def _draw_sum(self, dual: DualState) -> None:
        """w is in inverse units, so its scale here is whatever fits."""
        scene, area = self._state.scene, self._scatter.area
        if obstacle := plane_arrows_obstacle(scene):
            self._notes.append(obstacle)
            return
        arrows, start = dual.centred_arrows, area.pixels(dual.centre)
        if not len(arrows.terms):
            return
        offsets = arrows.corners / area.per_pixel
        if not (area.rect.contains(*start) and (reach := np.hypot(*offsets.T).max()) > 0):
            self._notes.append("the arrows αyx start out of view, or have no length")
            return
        corners = start + offsets * (_REACH * area.size.min() / reach)
        count = self._workspace.arrows_shown
        sides = self._theme.for_split(scene.split)
        if count is not None and 0 < count < len(arrows.terms):
            point = places_in(scene, dual.fit.dataset.rows[arrows.rows[[count - 1]]])
            if self._scatter.in_view[point].all():
                ends = start[None], self._scatter.pixels(point)
                draw_segments(self._painter, pen(sides.muted, 1, DASHED), *ends)
        draw_chain(self._painter, sides, corners, dual.fit.problem.y[arrows.rows], count)
        if not dual.fit.problem.penalised_bias:
            self._notes.append("the arrows take x from their start, as Σαy = 0 allows")
        if area.stretched:
            self._notes.append("on stretched axes w is not at right angles to the line")
