"""From a mouse move to the painted, refitted plane, beside a bare pyqtgraph plot.

Run it with: python -m tests.benchmarks.frames [--processor] [PART ...]
"""

import argparse
import os
import tempfile
import time

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

from marginviz.data.builtin import Recipe
from marginviz.gui.app.application import application, window_first
from marginviz.gui.launch import share_one_heap
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.schemes import SCHEMES
from marginviz.scene.scene import Scene, opening_scene
from marginviz.scene.source import built_in_source
from tests.benchmarks import gestures
from tests.benchmarks.gestures import (
    drag_beyond_margin,
    drag_ordinary,
    drag_support,
    opened,
    paced,
    sweep,
)
from tests.benchmarks.measuring import best_time, heading, milliseconds, row, times
from tests.scenes import blobs, iris, scene_of_labels

MOVES = 100
CASES = {
    "Beyond the margin": drag_beyond_margin,
    "Into it": drag_ordinary,
    "Support vector": drag_support,
    "C slider": sweep,
}


def overlapping(count):
    return Scene(built_in_source(Recipe("overlapping", count)))


def bare_frames(scene, size, clock, *, set_data=False):
    """Two classes in two shared brushes, which is pyqtgraph's quick way."""
    import pyqtgraph as pg

    X, y = scene.training.X, scene.training.y
    plot = pg.PlotWidget()
    plot.resize(size)
    items = {
        sign: pg.ScatterPlotItem(*X[y == sign].T, size=8, symbol=symbol, brush=pg.mkBrush(colour))
        for sign, symbol, colour in ((-1, "o", "b"), (1, "t1", "r"))
    }
    for item in items.values():
        plot.addItem(item)
    plot.show()
    QTest.qWaitForWindowExposed(plot)
    plot.autoRange()

    def repaint():
        for sign, item in items.items() if set_data else ():
            item.setData(*X[y == sign].T)
        plot.viewport().repaint()
        QApplication.processEvents()

    frames = paced([repaint] * (6 if set_data else MOVES // 2), clock)
    plot.hide()
    return frames


def cell(frames):
    return "{:.1f} / {:.1f} ms".format(*frames.figures * 1e3)


def against(frames, peer):
    return f"{cell(frames)}, {times(frames.figures[0] / peer.figures[0])}"


def sizes(clock):
    heading("Points", *CASES, "Peer", words=0)
    for count in (100, 2000, 10_000, 100_000):
        with opened(scene := overlapping(count)) as window:
            runs, size = [act(window, clock, MOVES) for act in CASES.values()], window.size()
        peer = bare_frames(scene, size, clock, set_data=count > 10_000)
        row(f"{count:,}", *(against(each, peer) for each in runs), cell(peer))


def views(clock):
    heading("View", *CASES, "Worst 95th ÷ median", "Most work a move")
    with opened(scene := overlapping(2000)) as window:
        for title in scene.views:
            window.docks.show(title)
            gestures.come_to_rest(window)
            runs = [act(window, clock, MOVES) for act in CASES.values()]
            spread = max(high / middle for middle, high in (each.figures for each in runs))
            row(title, *map(cell, runs), times(spread), milliseconds(max(e.work for e in runs)))


def classes(clock):
    heading("Data", *CASES)
    scenes = {"Iris, 2 features, 2 classes": opening_scene()}
    scenes |= {f"All of iris, {name}": iris(strength=2.0, multiclass=name) for name in SCHEMES}
    scenes["All of iris, joint logistic"] = iris(strength=2.0, multiclass="joint", loss="logistic")
    scenes["2,000 × 10, 2 classes"] = scene_of_labels(*blobs(0, 2, 10, 1000, spread=4.0))
    scenes["2,000 × 2, 4 classes"] = scene_of_labels(*blobs(0, 4, 2, 500))
    for name, scene in scenes.items():
        with opened(scene) as window:
            row(name, *(cell(act(window, clock, MOVES // 2)) for act in CASES.values()))


def million(clock):
    """A pass is the margins of all the points, y·(Xw + b)."""
    heading("Points", "The point", "The line", "Passes", "C slider", "Pan", "Zoom", words=0)
    for count in (100_000, 1_000_000):
        with opened(scene := overlapping(count)) as window:
            point = drag_ordinary(window, clock, MOVES, caught_up=lambda: True)
            line, *others = (
                act(window, clock, 20)
                for act in (drag_ordinary, sweep, gestures.pan, gestures.zoom)
            )
        X, y = scene.training.X, scene.training.y
        one_pass, _ = best_time(lambda X=X, y=y: y * (X @ np.ones(2) + 1), 0.2)
        passes = f"{line.figures[0] / one_pass:.0f}"
        row(f"{count:,}", cell(point), cell(line), passes, *map(cell, others))


def kernels(clock):
    heading("Kernel", "Any point", "Support vector", "Peer")
    grid = np.mgrid[-4:4:100j, -3:3:100j].reshape(2, -1).T
    for kernel, gamma in (("poly", 1.0), ("rbf", 0.1), ("rbf", 1.0), ("rbf", 10.0)):
        model = ModelSpec(kernel=kernel, gamma=gamma, degree=3)
        with opened(scene := Scene(built_in_source(Recipe("moons", 300)), model)) as window:
            runs = [act(window, clock, MOVES // 3) for act in (drag_ordinary, drag_support)]
        svc = SVC(C=0.5, kernel=kernel, gamma=gamma, degree=3, coef0=1)
        X, y = scene.training.X, scene.training.y
        peer = paced([lambda p=svc, X=X, y=y: p.fit(X, y).decision_function(grid)] * 10, clock)
        row(f"{kernel}, γ = {gamma:g}", *(against(each, peer) for each in runs), cell(peer))


PARTS = {part.__name__: part for part in (sizes, views, classes, million, kernels)}


def main(parts=PARTS, clock=time.perf_counter):
    share_one_heap()
    with tempfile.TemporaryDirectory() as folder, window_first():
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        application()
        for part in parts:
            PARTS[part](clock)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument(
        "--processor", action="store_true", help="count processor time, for a busy machine"
    )
    options = parser.parse_args()
    main(options.parts or PARTS, time.process_time if options.processor else time.perf_counter)
