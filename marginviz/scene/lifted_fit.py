"""The lift of a fit, laid out in the camera's box: points, surface, plane, and where those meet.

Every axis of the box is an affine map of x or z, so the plane stays flat and each point keeps
its side of it.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.classifier import KernelClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.kernels import Gaussian
from marginviz.learn.lift import Lift, bump_heights
from marginviz.learn.result import BinaryResult
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.display import ViewRange
from marginviz.scene.facets import FLOOR, Facets, segments_within_box, within_box
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene

MOST_POINTS = 1000
#: The boundary is traced on this many cells a side. The facets are the largest that are true.
_FINE, _STRIDES, _MOST_ASTRAY = 192, (8, 6, 4), 0.04
_WIRES = 12
#: The shares of the box that are left free under the lowest point, and over the highest.
_LEGROOM, _HEADROOM = 0.25, 0.06


class Bump(NamedTuple):
    """One row's term of z. `wires` are drawn at this `share` of its `height`, to fit the box."""

    height: float
    share: float
    wires: Floats


@dataclass(frozen=True, eq=False)
class LiftedFit:
    state: FitState
    split: ClassSplit
    fit: BinaryResult
    lift: Lift
    floor: ViewRange
    #: z at the box's floor and at its lid.
    z_range: tuple[float, float]
    #: The dataset's rows that are drawn, their z, and how many take part in the problem.
    indices: Indices
    z: Floats
    total: int

    def in_box(self, X: Floats, z: Floats) -> Floats:
        low, high = _ends(self.floor)
        return np.column_stack([2 * (X - low) / (high - low) - 1, self.height_of(z)])

    def height_of(self, z: Floats) -> Floats:
        return (z - self.z_range[0]) / (self.z_range[1] - self.z_range[0])

    def places_of(self, indices: Indices) -> Floats:
        """Of any of the dataset's rows, drawn or not."""
        X = self.state.scene.dataset.X[indices]
        return self.in_box(X, self.lift.surface.scores(X))

    @cached_property
    def points(self) -> Floats:
        return self.in_box(self.state.scene.dataset.X[self.indices], self.z)

    @cached_property
    def plane(self) -> Floats:
        """In the box it is at the height plane·(x, y, 1)."""
        low, high = _ends(self.floor)
        slope = self.lift.plane.theta[:2] * (high - low) / 2 / np.ptp(self.z_range)
        return np.append(slope, self.height_of(self.lift.plane.scores((low + high)[None] / 2)))

    def on_plane(self, places: Floats) -> Floats:
        """Straight over or under these places."""
        return np.column_stack([places[:, :2], places[:, :2] @ self.plane[:2] + self.plane[2]])

    @cached_property
    def sheet(self) -> Floats:
        """The corners of the plane."""
        return within_box(self.on_plane(FLOOR))

    @cached_property
    def is_above(self) -> Mask:
        return self.points[:, 2] > self.on_plane(self.points)[:, 2]

    @cached_property
    def is_wrong(self) -> Mask:
        signs = self.split.signs(self.state.scene.dataset.labels[self.indices])
        return np.asarray(self.is_above != (signs > 0))

    @cached_property
    def shadow(self) -> list[Floats]:
        """The boundary, as paths on the floor."""
        import contourpy

        ticks = np.linspace(-1, 1, _FINE + 1)
        plane = np.add.outer(self.plane[1] * ticks, self.plane[0] * ticks) + self.plane[2]
        paths = contourpy.contour_generator(ticks, ticks, self._heights - plane).lines(0.0)
        return [np.pad(np.asarray(path), ((0, 0), (0, 1))) for path in paths]

    @cached_property
    def cut(self) -> Floats:
        """The boundary where the plane meets the surface, as segments."""
        return segments_within_box([self.on_plane(path) for path in self.shadow])

    @cached_property
    def facets(self) -> Facets:
        stride = self._stride or _STRIDES[-1]
        return Facets.of(self._heights[::stride, ::stride], self.plane)

    @property
    def is_smoothed(self) -> bool:
        """Whether the surface has details that even the smallest facets miss."""
        return self._stride is None

    @cached_property
    def wires(self) -> Floats:
        """A grid of lines on the surface, as segments."""
        ticks, stride = np.linspace(-1, 1, _FINE + 1), self._stride or _STRIDES[-1]
        nodes = np.dstack([*np.meshgrid(ticks, ticks), self._heights])
        both_ways = np.concatenate([nodes, nodes.swapaxes(0, 1)]).reshape(2, _FINE + 1, -1, 3)
        lines = both_ways[:, :: _FINE // _WIRES, ::stride]
        return segments_within_box(lines.reshape(-1, *lines.shape[2:]))

    @cached_property
    def bump_heights(self) -> Floats | None:
        """For every row of the dataset, if the surface is a sum of their bumps."""
        heights = bump_heights(self.fit) if self.has_bumps else None
        if heights is None:
            return None
        dataset = self.state.scene.dataset
        of_all = np.zeros(len(dataset))
        of_all[dataset.rows.searchsorted(self.fit.dataset.rows)] = heights
        return of_all

    @property
    def has_bumps(self) -> bool:
        return isinstance(self.lift.surface.kernel, Gaussian)

    def bump(self, index: int) -> Bump | None:
        """Rings and ribs about one of the dataset's rows, standing on z = 0."""
        surface = self.lift.surface
        if self.bump_heights is None or not isinstance(surface.kernel, Gaussian):
            return None
        height = float(self.bump_heights[index])
        share = min(1.0, self.z_range[height > 0] / height) if height else 1.0
        radii, angles = np.linspace(0, 2.1, 15), np.linspace(0, 2 * np.pi, 37)
        ways = np.column_stack([np.cos(angles), np.sin(angles)]) * surface.scaling.unit
        offsets = radii[:, None, None] * ways / math.sqrt(surface.kernel.gamma)
        X = self.state.scene.dataset.X[index] + offsets.reshape(-1, 2)
        z = share * height * np.exp(-(radii**2)).repeat(len(angles))
        nodes = self.in_box(X, z).reshape(len(radii), len(angles), 3)
        wires = segments_within_box([*nodes[2::2], *nodes.swapaxes(0, 1)[:-1:3]])
        return Bump(height, share, wires[(np.abs(wires[..., :2]) <= 1).all(axis=(1, 2))])

    @cached_property
    def _heights(self) -> Floats:
        across, up = np.linspace(*_ends(self.floor), _FINE + 1).T
        return self.height_of(self.lift.surface.grid(across, up))

    @cached_property
    def _stride(self) -> int | None:
        """Judged at the middles of the facets, where they stray most."""
        for stride in _STRIDES:
            z, half = self._heights[::stride, ::stride], stride // 2
            drawn = (z[:-1, :-1] + z[1:, :-1] + z[:-1, 1:] + z[1:, 1:]) / 4
            true = self._heights[half::stride, half::stride]
            if np.abs(drawn.clip(0, 1) - true.clip(0, 1)).max() <= _MOST_ASTRAY:
                return stride
        return None


def split_or_first(scene: Scene) -> ClassSplit:
    """The problem that is chosen, or else the first."""
    return scene.split or scene.model.scheme_type(len(scene.source.class_names)).splits[0]


def lifted_part(state: FitState) -> BinaryResult | None:
    """The fit to lift, if there is one of a kernel and two features."""
    scene = state.scene
    if state.result is None or scene.model.is_linear or not scene.is_planar:
        return None
    part = state.result.part(split_or_first(scene))
    return part if part and part.has_fit and np.isfinite(part.theta).all() else None


def lift_fit(state: FitState, floor: ViewRange | None = None) -> LiftedFit:
    """With all its slow parts worked out. The floor fits the points, unless one is given."""
    fit, split, dataset = lifted_part(state), split_or_first(state.scene), state.scene.dataset
    assert fit is not None
    assert isinstance(fit.classifier, KernelClassifier)
    lift = Lift.of(fit.classifier, state.scene.threshold)
    taking_part = split.signs(dataset.labels) != 0
    indices = _thinned(dataset, taking_part)
    X = dataset.X[indices]
    z = lift.surface.scores(X)
    z_range = _z_range(np.concatenate([z, lift.plane.scores(X)]), lift)
    total = int(np.count_nonzero(taking_part))
    lifted = LiftedFit(state, split, fit, lift, floor or _floor(X), z_range, indices, z, total)
    _ = lifted.facets, lifted.wires, lifted.cut, lifted.is_wrong, lifted.bump_heights
    return lifted


def _thinned(dataset: Dataset, wanted: Mask) -> Indices:
    """A share of each class, of which a rare one keeps some. Far rows would flatten the rest."""
    near = wanted.copy()
    near[dataset.far.rows] = False
    wanted = near if near.any() else wanted
    share, chosen = MOST_POINTS / np.count_nonzero(wanted), []
    for label in range(len(dataset.class_names)):
        own = np.flatnonzero(wanted & (dataset.labels == label))
        count = min(len(own), max(20, round(share * len(own))))
        chosen.append(own[np.linspace(0, len(own) - 1, count).round().astype(np.intp)])
    return np.sort(np.concatenate(chosen))


def _floor(X: Floats) -> ViewRange:
    low, high = X.min(axis=0), X.max(axis=0)
    half = np.where(high > low, 0.56 * (high - low), np.maximum(1e-6 * np.abs(high), 1.0))
    return ViewRange.around((low + high) / 2, half, stretched=True)


def _z_range(z: Floats, lift: Lift) -> tuple[float, float]:
    if isinstance(lift.surface.kernel, Gaussian):
        z = np.append(z, 0.0)  # The bumps stand there.
    low, high = float(z.min()), float(z.max())
    extent = high - low or max(abs(high), 1.0)
    return low - _LEGROOM * extent, high + _HEADROOM * extent


def _ends(floor: ViewRange) -> tuple[Floats, Floats]:
    return np.array([floor.left, floor.bottom]), np.array([floor.right, floor.top])
