"""Which part of the plane is on show: fitting, panning and zooming."""

import numpy as np

from marginviz.gui.plots.frame import Frame
from marginviz.learn.arrays import LARGEST_VALUE, Floats
from marginviz.scene.display import View
from marginviz.scene.source import Source

#: Past this ratio of extents, equal scales would flatten the points into a streak.
_MOST_UNEQUAL = 8
_EMPTY = View(-5.0, 5.0, -4.0, 4.0)


def fitted_view(source: Source) -> View:
    """Far points are left out, and get a marker at the edge."""
    X = source.dataset.far.without(source.dataset.X)
    if not len(X):
        return _EMPTY
    low, high = X.min(axis=0), X.max(axis=0)
    centre, extent = (low + high) / 2, high - low
    stretched = bool(extent.min() > 0 and extent.max() > _MOST_UNEQUAL * extent.min())
    if not stretched:
        extent = np.maximum(extent, 0.4 * extent.max() or 4.0)
    # A handful of points is something to add to, so it gets more room.
    half = np.maximum(extent * (0.6 if len(X) > 12 else 1.1), _narrowest(centre))
    return _around(centre, half, stretched)


def limits(view: View, width: float, height: float) -> tuple[float, float, float, float]:
    """The view, widened one way until both axes have the same scale."""
    if view.stretched:
        return view[:4]
    centre = np.array([view.left + view.right, view.bottom + view.top]) / 2
    unit = max((view.right - view.left) / width, (view.top - view.bottom) / height)
    return _around(centre, unit * np.array([width, height]) / 2, False)[:4]


def panned(frame: Frame, pixels: Floats, stretched: bool) -> View:
    half = np.abs(frame.per_pixel) * frame.size / 2
    return _around(frame.data(frame.size / 2 - pixels), half, stretched)


def zoomed(frame: Frame, factor: float, about: Floats, stretched: bool) -> View:
    """Magnified about a pixel, as far as floats can tell neighbouring pixels apart."""
    half = np.abs(frame.per_pixel) * frame.size / 2
    least = float((half / (LARGEST_VALUE / 100)).max())
    most = float((half / _narrowest(frame.data(about))).min())
    factor = min(max(factor, min(least, 1.0)), max(most, 1.0))
    return _around(frame.data(about + (frame.size / 2 - about) / factor), half / factor, stretched)


def _narrowest(centre: Floats) -> Floats:
    return np.maximum(1e-13 * np.abs(centre), 1e-100)


def _around(centre: Floats, half: Floats, stretched: bool) -> View:
    (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
    return View(left, right, bottom, top, stretched)
