"""Points as they lie in a chart: which are in view or under the mouse, and how they are drawn."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from marginviz.gui.plots.chart import LegendEntry
from marginviz.gui.plots.density import density_image
from marginviz.gui.plots.drawing import draw_arrow, draw_label, image_for, is_vector
from marginviz.gui.plots.glyphs import Glyph, marker, stamp, stamp_mixed
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.state.selection import indices_of
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.theme import Theme, translucent
from marginviz.learn.arrays import Floats, Indices, Labels, Mask
from marginviz.learn.dataset import Dataset
from marginviz.learn.prose import counted, isolated
from marginviz.learn.schemes import BINARY, ClassSplit
from marginviz.scene.projection import Projection

#: More points in view than this are drawn as a density image.
_MOST_MARKERS = 10_000
#: More markers than this take longer to stamp than an image of them takes to copy.
_MOST_STAMPED = 1000
_NEVER_CROWDED, _FEW, _TURNS = 150, 2500, 5
#: Markers are crowded if a typical one has more than this many within 10 pixels.
_CROWDED = 5
#: A marker can reach in from this many pixels beyond the edge.
_OVERHANG = 8
#: A far point stands this many pixels inside the edge, which leaves room for its arrow.
_INSET = 28
#: A weight can shrink or swell a marker this far.
_SIZE_FACTORS = 0.5, 3.0
#: A class is rare if it has less than this share of the largest's points.
_RARE = 0.2
_MOST_AT_EDGE, _MOST_HALOS = 200, 5000
#: The y of each of two classes.
SIGNS = "−1", "+1"


@dataclass(frozen=True, eq=False)
class Scatter:
    """Nothing here sorts or maps all the points, so a million cost a few milliseconds.

    A chart keeps its scatter for as long as it can, and with it the image of the points.
    """

    area: PlotArea
    across: Floats
    up: Floats
    labels: Labels
    held_out: Mask
    largest: float = 11
    smallest: float = 0
    #: The far points that stand at the edge of the chart, and the way to each true place.
    at_edge: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    headings: Floats = field(default_factory=lambda: np.empty((0, 2)))
    #: For each point, if some are drawn faded.
    opacity: Floats | None = None
    #: For each point, if their markers' areas are to follow them.
    weights: Floats | None = None
    _images: dict[object, QImage] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls, dataset: Dataset, projection: Projection, area: PlotArea, largest: float = 11
    ) -> "Scatter":
        across, up = projection.places(dataset).T
        scatter = cls(area, across, up, dataset.labels, dataset.held_out, largest)
        if dataset.weights is not None and len(dataset):
            scatter = replace(scatter, weights=dataset.weights / np.median(dataset.weights[:_FEW]))
        return scatter.clamped(dataset.far.rows)

    @classmethod
    def being_edited(cls, workspace: Workspace, area: PlotArea) -> "Scatter":
        """The points as they are now, which may be ahead of the picture."""
        return cls.of(workspace.scene.dataset, workspace.projection.current, area)

    def clamped(self, far: Indices) -> "Scatter":
        """With those of these points that are out of view moved to the edge."""
        if not len(far):
            return self
        area, middle = self.area, self.area.middle
        offsets = (self.places(far) - area.data(middle)) / area.per_pixel
        beyond = np.abs(offsets) > middle
        outside = beyond.any(axis=1)
        far, headings, beyond = far[outside], (offsets * beyond)[outside], beyond[outside]
        headings /= (np.abs(headings) / np.maximum(middle - _INSET, 1)).max(axis=1, keepdims=True)
        # A coordinate that is in view stays true.
        places = np.where(beyond, area.data(middle + headings), self.places(far))
        across, up = self.across.copy(), self.up.copy()
        across[far], up[far] = places.T
        return replace(self, across=across, up=up, at_edge=far, headings=headings)

    def only(self, points: Indices) -> "Scatter":
        """These points, with markers of the size that they have among the rest."""
        names = "across", "up", "labels", "held_out"
        kept = {name: getattr(self, name)[points] for name in names}
        kept["weights"] = None if self.weights is None else self.weights[points]
        return Scatter(self.area, **kept, largest=self.size, smallest=self.size)

    def places(self, points: Indices) -> Floats:
        return np.array([self.across[points], self.up[points]]).T

    def pixels(self, points: Indices) -> Floats:
        return self.area.pixels(self.places(points))

    def within(self, corner: Floats, opposite: Floats) -> Mask:
        """The points in the box between two pixels."""
        (left, bottom), (right, top) = np.sort(self.area.data(np.array([corner, opposite])), 0)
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
        return self.within(np.full(2, -_OVERHANG), self.area.size + _OVERHANG)

    @cached_property
    def shown(self) -> int:
        return int(np.count_nonzero(self.in_view))

    @property
    def is_dense(self) -> bool:
        return self.shown > _MOST_MARKERS

    @cached_property
    def size(self) -> float:
        """Markers are smaller where they are many or close together, and grow on zooming in."""
        count, crowding = (
            len(self.labels) if len(self.labels) <= _FEW else self.shown,
            self._crowding,
        )
        size = 5 if crowding > 15 else 8 if crowding > 1 or count > 400 else 11
        return max(self.smallest, min(self.largest, size))

    def sizes(self, points: Indices) -> Floats:
        """Those of these points' markers, in whole pixels."""
        if self.weights is None:
            return np.full(len(points), self.size)
        factors: Floats = np.sqrt(self.weights[points]).clip(*_SIZE_FACTORS)
        return np.round(self.size * factors)

    @property
    def is_crowded(self) -> bool:
        return self._crowding > _CROWDED

    @cached_property
    def _crowding(self) -> float:
        """How many markers a typical one has within 10 pixels."""
        if not _NEVER_CROWDED < self.shown <= _FEW:
            return 0 if self.shown <= _FEW else math.inf
        counts = self.area.crowding(self.pixels(np.flatnonzero(self.in_view)), 10)
        return float(np.sort(counts)[len(counts) // 2])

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
            self.draw_density(painter, theme.classes[: self.class_count])
            if len(self.at_edge):
                self.only(self.at_edge[:_MOST_AT_EDGE]).draw(painter, theme)
        elif self.shown > _MOST_STAMPED and not is_vector(painter):
            self._draw_kept_markers(painter, theme)
        else:
            self._draw_markers(painter, theme)

    def _draw_kept_markers(self, painter: QPainter, theme: Theme) -> None:
        if (key := (theme, painter.deviceTransform().m11())) not in self._images:
            with image_for(painter, self.area.rect) as (image, on_image):
                self._draw_markers(on_image, theme)
            self._images[key] = image
        painter.drawImage(QPointF(), self._images[key])

    def _draw_markers(self, painter: QPainter, theme: Theme) -> None:
        points = np.flatnonzero(self.in_view)
        sizes, ranks = (
            np.unique(self.sizes(points), return_inverse=True)
            if self.weights is not None
            else (np.array([self.size]), 0)
        )
        glyphs = tuple(
            marker(theme, k, size, hollow)
            for size in sizes.tolist()[::-1]  # The small ones stay on top.
            for k in range(self.class_count)
            for hollow in (True, False)
        )
        kinds = 2 * self.labels[points].astype(np.intp) + ~self.held_out[points]
        kinds += 2 * self.class_count * (len(sizes) - 1 - ranks)
        # A crowd is laid down in turns, or the class drawn last would seem to own the overlap.
        turns = points % _TURNS if self.is_crowded else 0
        if self.is_crowded:  # But a rare class would be buried.
            counts = np.bincount(labels := self.labels[points])
            turns = np.where(counts[labels] < _RARE * counts.max(), _TURNS, turns)
        order = (turns * len(glyphs) + kinds).astype(np.uint16).argsort(kind="stable")
        opacity = 1.0 if self.opacity is None else self.opacity[points[order]]
        stamp_mixed(painter, glyphs, kinds[order], self.pixels(points[order]), opacity)

    @cached_property
    def class_count(self) -> int:
        return int(self.labels.max(initial=1)) + 1

    def draw_density(self, painter: QPainter, colours: tuple[str, ...]) -> None:
        if colours not in self._images:
            image = density_image(self.area, self.across, self.up, self.labels, colours)
            self._images[colours] = image
        painter.drawImage(QPointF(), self._images[colours])

    @property
    def notes(self) -> list[str]:
        count = len(self.at_edge)
        return [f"{counted(count, 'far point')} drawn at the edge"] * bool(count)

    def _draw_arrows(self, painter: QPainter, theme: Theme) -> None:
        places = self.pixels(self.at_edge[:_MOST_AT_EDGE])
        for place, heading in zip(places, self.headings, strict=False):
            outwards = heading / np.hypot(*heading)
            draw_arrow(painter, theme.ink, place + 8 * outwards, place + (_INSET - 2) * outwards)

    def _distances(self, points: Indices, pixel: Floats) -> Floats:
        return np.asarray(np.hypot(*(self.pixels(points) - pixel).T))


class DraggedScatter(Scatter):
    """Some points move, and all that is known of the rest is kept, their image too.

    Until they are let go, the moving points do not count as crowding others or as lying on them.
    """

    def __init__(self, before: Scatter, points: Indices) -> None:
        stays = ~np.isin(before.at_edge, points)
        self.rest = rest = replace(
            before,
            across=before.across.copy(),
            at_edge=before.at_edge[stays],
            headings=before.headings[stays],
        )
        rest.across[points] = math.inf
        vars(self).update(vars(rest), across=before.across.copy(), up=before.up.copy())
        self.points = points
        for known in (vars(self), vars(self.rest)):
            known.update(size=before.size, _crowding=before._crowding, shown=before.shown)
        vars(self).update(stacks=self.rest.stacks, in_view=self.rest.in_view.copy())

    def move_to(self, places: Floats) -> None:
        self.across[self.points], self.up[self.points] = places.T
        self.in_view[self.points] = self.only(self.points).in_view

    def draw(self, painter: QPainter, theme: Theme) -> None:
        self.rest.draw(painter, theme)
        self.only(self.points).draw(painter, theme)


def draw_selection(
    painter: QPainter, scatter: Scatter, workspace: Workspace, among: Indices | None = None
) -> None:
    """A halo round each selected or hovered point, which is then drawn again."""
    theme, selection = workspace.theme, workspace.selection
    for rows, halo in (
        (selection.selected, Glyph("circle", 10, theme.highlight, opacity=0.75)),
        (selection.hovered, Glyph("circle", 13, theme.highlight, theme.ink, opacity=0.6)),
    ):
        if not len(rows):
            continue
        points = indices_of(rows, workspace.state.scene.dataset)
        marked = scatter.only(points if among is None else np.intersect1d(points, among))
        if marked.shown > _MOST_HALOS:
            painter.setOpacity(0.55)  # The lines and the classes show through.
            marked.draw_density(painter, (theme.highlight,) * marked.class_count)
            painter.setOpacity(1.0)
        else:
            points = np.flatnonzero(marked.in_view)
            for size in np.unique(sizes := marked.sizes(points)).tolist():
                pixels = marked.pixels(points[sizes == size])
                stamp(painter, replace(halo, size=size + halo.size), pixels)
            marked.draw(painter, theme)


def draw_notes(
    painter: QPainter, area: PlotArea, theme: Theme, notes: list[str], *, left: bool = False
) -> None:
    """What the viewer should know of the picture, from a bottom corner upwards."""
    across, anchor = (4, (0, 1)) if left else (area.width - 4, (1, 1))
    for line, note in enumerate(notes):
        place = QPointF(across, area.height - 4 - line * painter.fontMetrics().height())
        draw_label(painter, note, place, theme.muted, anchor, translucent(theme.paper, 0.92))


def in_use_glyph(theme: Theme, size: float) -> Glyph:
    """Round the point that a one-point step has just used."""
    return Glyph("square", size + 13, stroke=theme.third, width=2.5)


def class_entries(
    dataset: Dataset, theme: Theme, split: ClassSplit | None = None
) -> list[LegendEntry]:
    """The classes of a binary problem carry their y."""
    split, entries = BINARY if dataset.is_binary else split, []
    for label, name in enumerate(dataset.class_names):
        sign = f" ({SIGNS[split.index(label)]})" if split and label in split else ""
        entries.append(LegendEntry(isolated(name) + sign, marker(theme, label, 10)))
    hollow = replace(marker(theme, 0, 10, held_out=True), stroke=theme.muted)
    return entries + [LegendEntry("held out", hollow)] * (dataset.test_mask is not None)
