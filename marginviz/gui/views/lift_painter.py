"""Painting a lifted fit from back to front.

The plane parts all else into what is behind it and what is before it. Each of those is painted
in slabs along the floor, from far to near.
"""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen

from marginviz.gui.plane.point_marks import cross
from marginviz.gui.plots.drawing import DASHED, draw_along, draw_label, draw_segments, pen, polygon
from marginviz.gui.plots.glyphs import Glyph, marker, stamp, stamp_mixed
from marginviz.gui.plots.plot_area import PlotArea, round_above
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.prose import isolated, number
from marginviz.scene.camera import HEIGHT, Camera
from marginviz.scene.facets import FLOOR
from marginviz.scene.lifted_fit import Bump, LiftedFit

_SLABS, _SHADES = 10, 24
#: A point counts as this much nearer than it is, so that its own facet does not cover it.
_LEAD = 0.2
_LIGHT = np.array([-0.45, -0.35, 0.82])
_MOST_STEMS = 150
_LABEL_ROOM = np.array([26, 20])
_ONTO_FLOOR = np.array([1, 1, 0])


def surface_pen(theme: Theme) -> QPen:
    return pen(translucent(theme.ink, 0.16))


def plane_pen(theme: Theme) -> QPen:
    return pen(translucent(theme.target, 0.45), 7)


def cut_pen(theme: Theme) -> QPen:
    return pen(theme.ink, 2.2)


def shadow_pen(theme: Theme) -> QPen:
    return pen(theme.muted, 1.4, DASHED)


class LiftPicture:
    """`rise` is 0 while the points lie on the floor, and 1 once they are up."""

    def __init__(
        self, lifted: LiftedFit, camera: Camera, rise: float, area: PlotArea, theme: Theme
    ) -> None:
        self._lifted, self._camera, self._rise = lifted, camera, rise
        self._area, self._theme = area, theme
        self._scale = max(1.0, float(((area.middle - _LABEL_ROOM) / camera.reach).min()))
        count = len(lifted.indices)
        self._size = 9 if count <= _MOST_STEMS else 7 if count <= 500 else 5

    def pixels(self, places: Floats) -> Floats:
        seen = self._camera.project(places, self._rise).clip(-100, 100)
        return np.asarray(self._area.middle + seen * (self._scale, -self._scale))

    def draw(self, painter: QPainter) -> None:
        lifted = self._lifted
        self._draw_floor(painter)
        self._draw_z_axis(painter)
        from_above = self._camera.is_above(lifted.plane[:2], self._rise)
        self._draw_side(painter, above=not from_above)
        painter.setOpacity(self._presence)
        painter.setPen(pen(self._theme.target, 1.2))
        painter.setBrush(translucent(self._theme.target, 0.2))
        painter.drawPolygon(polygon(self.pixels(lifted.sheet)))
        painter.setOpacity(1.0)
        stroke = cut_pen(self._theme)
        stroke.setCapStyle(Qt.PenCapStyle.RoundCap)
        self._draw_segments(painter, stroke, lifted.cut)
        self._draw_side(painter, above=from_above)

    def draw_bump(self, painter: QPainter, bump: Bump) -> None:
        colour = self._theme.for_split(self._lifted.split).of_score(bump.height)
        for stroke in (pen(translucent(self._theme.paper, 0.7), 3), pen(colour, 1.2)):
            self._draw_segments(painter, stroke, bump.wires)

    def draw_marked(self, painter: QPainter, indices: Indices) -> None:
        """Over all else, with a halo and a stem to the floor."""
        places, theme = self._lifted.places_of(indices), self._theme
        pixels = self.pixels(places)
        draw_segments(painter, pen(theme.muted), pixels, self.pixels(places * _ONTO_FLOOR))
        stamp(painter, Glyph("circle", self._size + 10, theme.highlight, opacity=0.75), pixels)
        self._draw_markers(painter, indices, pixels)

    @property
    def _presence(self) -> float:
        """The surface and the plane fade in as they leave the floor."""
        return min(1.0, 0.25 + 3 * self._rise)

    def _draw_floor(self, painter: QPainter) -> None:
        lifted, theme = self._lifted, self._theme
        painter.setPen(pen(theme.faint))
        painter.setBrush(theme.tint(theme.muted, 0.06))
        painter.drawPolygon(polygon(self.pixels(FLOOR)))
        feet = self.pixels(lifted.points * _ONTO_FLOOR)
        dots = tuple(Glyph("circle", 3.5, colour, opacity=0.5) for colour in theme.classes)
        classes = lifted.state.scene.dataset.labels[lifted.indices].astype(np.intp)
        stamp_mixed(painter, dots, classes, feet)
        if len(feet) <= _MOST_STEMS:
            stem = pen(translucent(theme.muted, 0.14))
            draw_segments(painter, stem, feet, self.pixels(lifted.points))
        painter.setPen(shadow_pen(theme))
        for path in lifted.shadow:
            painter.drawPolyline(polygon(self.pixels(path)))
        for axis, name in enumerate(lifted.state.scene.source.feature_names):
            self._name_edge(painter, axis, name)

    def _name_edge(self, painter: QPainter, axis: int, name: str) -> None:
        """Along the nearer of the floor's two edges for this feature, and the way it grows."""
        along, out = np.eye(3)[axis], np.eye(3)[1 - axis]
        out = out if self._camera.nearness(out) > 0 else -out
        start, end = self.pixels(np.array([out - along, out + along]))
        if (length := float(np.hypot(*(end - start)))) < 50:
            return
        way, metrics = (end - start) / length, painter.fontMetrics()
        normal = np.array([-way[1], way[0]])
        outwards = self.pixels(out) - self.pixels(np.zeros(3)) + (0, 1e-3)
        normal = normal if normal @ outwards > 0 else -normal
        name = isolated(metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(length) - 24))
        text = f"← {name}" if way[0] < -1e-9 else f"{name} →"
        place = (start + end) / 2 + 0.75 * metrics.height() * normal
        clear = translucent(self._theme.paper, 0)
        draw_along(painter, text, place, way, self._theme.muted, clear)

    def _draw_z_axis(self, painter: QPainter) -> None:
        """At the floor's leftmost corner."""
        corner = FLOOR[self.pixels(FLOOR)[:, 0].argmin()]
        foot, top = self.pixels(np.array([corner, corner + np.eye(3)[2]]))
        if (length := foot[1] - top[1]) < 40:
            return
        theme, (low, high) = self._theme, self._lifted.z_range
        step = round_above((high - low) * 36 / length)
        values = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
        ticks = foot + np.outer(self._lifted.height_of(values), top - foot)
        draw_segments(painter, pen(theme.faint), foot[None], top[None])
        draw_segments(painter, pen(theme.faint), ticks, ticks - (3, 0))
        draw_label(painter, "z", QPointF(*top) - QPointF(0, 3), theme.muted, (0.5, 1))
        for value, (across, up) in zip(values, ticks, strict=True):
            text = number(value, 4)
            right = max(across - 2, painter.fontMetrics().horizontalAdvance(text) + 4)
            draw_label(painter, text, QPointF(right, up), theme.muted, (1, 0.5))

    def _draw_side(self, painter: QPainter, *, above: bool) -> None:
        lifted, facets = self._lifted, self._lifted.facets
        corners, shades = polygon(self.pixels(facets.corners)), self._shades(facets.slopes).tolist()
        starts, counts = facets.starts.tolist(), np.diff(facets.starts).tolist()
        brushes = _brushes(self._theme.for_split(lifted.split), above)
        middles = lifted.wires.mean(axis=1)
        wires_above = middles[:, 2] > lifted.on_plane(middles)[:, 2]
        for of_facets, of_wires, of_points in zip(
            self._slabs(facets.middles, np.flatnonzero(facets.is_above == above)),
            self._slabs(middles, np.flatnonzero(wires_above == above), _LEAD / 2),
            self._slabs(lifted.points, np.flatnonzero(lifted.is_above == above), _LEAD),
            strict=True,
        ):
            painter.save()
            painter.setOpacity(self._presence)
            # Smoothed edges would leave a seam between any two facets.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.PenStyle.NoPen)
            for k in of_facets.tolist():
                painter.setBrush(brushes[shades[k]])
                painter.drawPolygon(corners.mid(starts[k], counts[k]))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_segments(painter, surface_pen(self._theme), lifted.wires[of_wires])
            painter.restore()
            pixels = self.pixels(lifted.points[of_points])
            self._draw_markers(painter, lifted.indices[of_points], pixels)
            stamp(painter, cross(self._theme, self._size), pixels[lifted.is_wrong[of_points]])

    def _slabs(self, places: Floats, chosen: Indices, lead: float = 0) -> list[Indices]:
        nearness = self._camera.nearness(places[chosen]) + lead
        order, edges = np.argsort(nearness), np.linspace(-1.4, 1.4, _SLABS + 1)[1:-1]
        return np.split(chosen[order], nearness[order].searchsorted(edges))

    def _shades(self, slopes: Floats) -> Indices:
        normals = np.column_stack([-slopes * self._rise * HEIGHT, np.ones(len(slopes))])
        lit = normals @ _LIGHT / np.linalg.norm(normals, axis=1)
        return np.asarray(((1 - lit) * _SHADES / 1.5).clip(0, _SHADES - 1).astype(np.intp))

    def _draw_markers(self, painter: QPainter, indices: Indices, pixels: Floats) -> None:
        dataset = self._lifted.state.scene.dataset
        glyphs = _markers(self._theme, len(dataset.class_names), self._size)
        kinds = 2 * dataset.labels[indices].astype(np.intp) + dataset.held_out[indices]
        stamp_mixed(painter, glyphs, kinds, pixels)

    def _draw_segments(self, painter: QPainter, stroke: QPen, segments: Floats) -> None:
        ends = self.pixels(segments)
        draw_segments(painter, stroke, ends[:, 0], ends[:, 1])


@lru_cache(maxsize=8)
def _markers(theme: Theme, classes: int, size: int) -> tuple[Glyph, ...]:
    return tuple(marker(theme, k, size, held) for k in range(classes) for held in (False, True))


@lru_cache(maxsize=8)
def _brushes(sides: Theme, above: bool) -> list[QBrush]:
    """From full light to full shade."""
    brushes = []
    for share in np.linspace(0.22, 0.75, _SHADES).tolist():
        colour = sides.tint(sides.classes[above], share)
        colour.setAlphaF(0.5)
        brushes.append(QBrush(colour))
    return brushes
