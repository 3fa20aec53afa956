"""Where to write the names of curves that cross and crowd each other."""

import math

import numpy as np
from PySide6.QtCore import QPointF

from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.strokes import evenly
from marginviz.learn.arrays import Floats


def name_places(curves: dict[str, Floats], frame: Frame) -> dict[str, tuple[QPointF, float]]:
    """For each curve, the stretch whose name would have most room, and its slant."""
    paths = {name: evenly(curve, 6) for name, curve in curves.items()}
    paths = {name: path[path[:, 1] > 0] for name, path in paths.items()}
    taken, places = np.empty((0, 2)), {}
    for name, path in paths.items():
        half = min(len(name) * 7 // 12 + 1, (len(path) - 1) // 2)
        if half < 1:
            continue
        starts, ends, middles = path[: -2 * half], path[2 * half :], path[half:-half]
        along = (ends - starts) / np.hypot(*(ends - starts).T).clip(1e-9)[:, None]
        above = 8 * np.column_stack([along[:, 1], -along[:, 0]])
        probes = np.linspace(starts, ends, 7) + above
        others = np.vstack([p for other, p in paths.items() if other != name])
        room = _clearance(probes, others)
        edge = np.minimum(probes, frame.size - probes).min(axis=(0, 2))
        bend = np.hypot(*((starts + ends) / 2 - middles).T)
        # A name may have to cross a curve, but never another name.
        apart = _clearance(probes, taken)
        usable = (apart > 14) & (edge > 5)
        # Most points lie along the floor, and would cover a name there.
        on_floor = middles[:, 1] > frame.point(0, 0).y() - 8
        merit = np.minimum(room, 2 * edge) - 2 * bend - 30 * on_floor
        best = int(np.where(usable, merit, -np.inf).argmax())
        if usable[best]:
            angle = math.degrees(math.atan2(along[best, 1], along[best, 0]))
            places[name] = QPointF(*middles[best]), angle
            taken = np.vstack([taken, probes[:, best]])
    return places


def _clearance(probes: Floats, obstacles: Floats) -> Floats:
    """For each stretch, the distance from its probes to the nearest obstacle, up to 30 pixels."""
    # ‖p − q‖² = ‖p‖² + (p, 1)·(−2q, ‖q‖²), which is one matrix product.
    lifted = np.vstack([-2 * obstacles.T, (obstacles**2).sum(axis=1)])
    squares = [
        (np.column_stack([probe, np.ones(len(probe))]) @ lifted).min(axis=1, initial=np.inf)
        + (probe**2).sum(axis=1)
        for probe in probes
    ]
    return np.asarray(np.sqrt(np.min(squares, axis=0).clip(0, 30**2)))
