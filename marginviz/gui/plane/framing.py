"""The part of the plane that is on show until the user pans or zooms."""

import numpy as np

from marginviz.gui.plots.plot_area import fitted_view
from marginviz.scene.display import ViewRange
from marginviz.scene.projection import BlendedProjection, Projection
from marginviz.scene.scene import Scene
from marginviz.scene.source import Source


class Framing:
    """`view` is fitted once for each pair of axes, and left alone while points are edited."""

    def __init__(self) -> None:
        self.view = self._before_glide = ViewRange(0, 1, 0, 1)
        self._source: Source | None = None
        self._axes: object = None

    def follow(self, scene: Scene, projection: Projection) -> bool:
        """Whether the view was fitted anew."""
        axes = projection if projection.follows_fit else projection.axis_names
        same_data = self._source is not None and scene.source.continues(self._source)
        is_framed = same_data and axes == self._axes
        self._source, self._axes = scene.source, axes
        if is_framed:
            return False
        if isinstance(projection, BlendedProjection):
            start, end = np.array(self._before_glide[:4]), fitted_view(scene, projection.end)[:4]
            self.view = ViewRange._make(
                [*(start + projection.share * (end - start)).tolist(), True]
            )
        else:
            self.view = self._before_glide = fitted_view(scene, projection)
        return True
