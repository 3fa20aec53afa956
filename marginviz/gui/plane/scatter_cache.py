"""The plane's points as markers, kept from one repaint to the next."""

from dataclasses import replace

import numpy as np

from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.plots.scatter import Scatter
from marginviz.gui.state.workspace import Workspace
from marginviz.learn.arrays import Floats
from marginviz.scene.projection import Projection
from marginviz.scene.row_influence import RowInfluence
from marginviz.scene.scene import Scene

#: The opacity of a class that has no part in the problem on show.
_LEFT_OUT = 0.14


class ScatterCache:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last: tuple[object, Scatter] | None = None

    def of(self, scene: Scene, area: PlotArea) -> Scatter:
        projection, influence = self._workspace.projection.current, self._workspace.influence.drawn
        if scene.source is not self._workspace.state.scene.source:
            influence = None
        key = scene.source, projection, area, scene.split, influence
        if self._last is None or self._last[0] != key:
            scatter = Scatter.of(scene.dataset, projection, area)
            if not (scene.is_binary and scene.is_planar) and not scatter.is_dense:
                scatter = replace(scatter, opacity=_opacity(scene, projection))
            if influence:
                scatter = replace(scatter, weights=_areas(influence))
            self._last = key, scatter
        return self._last[1]


def _areas(influence: RowInfluence) -> Floats:
    """Relative to a plain marker's. One without influence stays large enough to be picked up."""
    shares = np.nan_to_num(influence.values) / (influence.largest or 1.0)
    return np.asarray(0.45 + 6 * shares)


def _opacity(scene: Scene, projection: Projection) -> Floats | None:
    """Points fade off a slice, and if their class has no part in the problem on show."""
    opacity = projection.opacity(scene.dataset.X)
    if scene.is_binary or scene.split is None:
        return opacity
    taking_part = scene.split.signs(scene.dataset.labels) != 0
    return np.where(taking_part, 1.0 if opacity is None else opacity, _LEFT_OUT)
