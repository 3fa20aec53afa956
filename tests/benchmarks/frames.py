"""From a mouse move to the painted, refitted window, beside a bare pyqtgraph plot."""

import os
import tempfile
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

from marginviz.data.builtin import Recipe
from marginviz.gui.app.application import application, window_first
from marginviz.gui.app.window import MainWindow
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.schemes import SCHEMES
from marginviz.scene.scene import Scene, opening_scene
from marginviz.scene.source import built_in_source
from tests.benchmarks.measuring import heading, milliseconds, row, times
from tests.scenes import iris

MOVES = 200
VIEWS = ("Loss", "Landscape", "Points")
LEFT, MIDDLE = Qt.LeftButton, Qt.MiddleButton


def wait_until(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.WaitForMoreEvents)
    QApplication.processEvents()


@contextmanager
def opened(scene, title):
    window = MainWindow(scene)
    window.show()
    view = window.docks.show(title)
    wait_until(
        lambda: window.workspace.settled and view.settled and window.plane_panel.formula.is_typeset
    )
    yield window
    window.hide()
    window.stop(discard=True)


def timed(steps):
    durations = []
    for step in steps:
        began = time.perf_counter()
        step()
        durations.append(time.perf_counter() - began)
    return durations


def drag(window, widget, button, start, moves, stride=1):
    """The time of each move, until the picture has caught up with it."""

    def move(k):
        QTest.mouseMove(widget, start + QPoint(10 + stride * k, k % 40 * (widget.height() > 99)))
        wait_until(lambda: window.workspace.live.settled)

    QTest.mousePress(widget, button, pos=start)
    durations = timed(lambda k=k: move(k) for k in range(moves))
    QTest.mouseRelease(widget, button)
    return durations


def drag_point(window, moves=MOVES):
    """The leftmost point, which has a marker of its own in any crowd, towards the other class."""
    plane, scene = window.plane, window.workspace.scene
    places = window.workspace.projection.current.places(scene.dataset)
    leftmost = places[places[:, 0].argmin()]
    start = (plane.area.point(*leftmost) + plane.canvas.pos()).toPoint()
    durations = drag(window, plane.viewport(), LEFT, start, moves, stride=2)
    assert window.workspace.scene.source is not scene.source
    return durations


def bare_times(scene, size, *, set_data):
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

    durations = timed([repaint] * (30 if set_data else MOVES))
    plot.hide()
    return durations


def cell(durations):
    return "{:.1f} / {:.1f} ms".format(*np.percentile(durations, [50, 95]) * 1e3)


def dragging():
    heading("Points", *(f"{title} open" for title in VIEWS), "Peer", "Ours ÷ peer", words=0)
    for count in (100, 2000, 10_000, 100_000):
        scene, runs = Scene(built_in_source(Recipe("overlapping", count))), []
        for title in VIEWS:
            with opened(scene, title) as window:
                runs.append(drag_point(window))
        peer = bare_times(scene, window.size(), set_data=count > 2000)
        ratios = np.percentile(runs[0], [50, 95]) / np.percentile(peer, [50, 95])
        row(f"{count:,}", *map(cell, runs), cell(peer), " / ".join(map(times, ratios)))


def all_of_iris():
    heading("Iris", "Move to picture", "÷ the first")
    scenes = {"2 features, 2 classes": opening_scene()}
    scenes |= {f"All, {scheme}": iris(strength=2.0, multiclass=scheme) for scheme in SCHEMES}
    scenes["All, joint logistic"] = iris(strength=2.0, multiclass="joint", loss="logistic")
    first = None
    for name, scene in scenes.items():
        with opened(scene, "Loss") as window:
            figures = np.percentile(durations := drag_point(window), [50, 95])
        first = figures if first is None else first
        row(name, cell(durations), " / ".join(map(times, figures / first)))


def pan(window):
    viewport = window.plane.viewport()
    return drag(window, viewport, MIDDLE, viewport.rect().center(), 40, stride=2)


def zoom(window):
    viewport = window.plane.viewport()
    spot = QPointF(viewport.rect().center())

    def turn(angle):
        keys, phase = Qt.NoModifier, Qt.NoScrollPhase
        event = QWheelEvent(spot, spot, QPoint(), QPoint(0, angle), Qt.NoButton, keys, phase, False)
        QApplication.sendEvent(viewport, event)
        QApplication.processEvents()

    return timed(lambda angle=angle: turn(angle) for angle in [120] * 25 + [-120] * 25)


def slide(window):
    slider, before = window.sidebar.model.strength.slider, window.workspace.model
    durations = drag(window, slider, LEFT, slider.rect().center(), 40, stride=2)
    assert window.workspace.model != before
    return durations


def longest_stall(window, gesture):
    """The gesture's times, and the longest that a 1 ms timer had to wait meanwhile."""
    beats, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    durations = gesture(window)
    wait_until(lambda: time.perf_counter() > beats[0] + sum(durations) + 0.5)
    timer.stop()
    return durations, np.diff(beats).max()


def a_million():
    gestures = {"Pan": pan, "Zoom": zoom, "C slider": slide}
    gestures["Drag a point"] = lambda window: drag_point(window, 30)
    scene, runs = Scene(built_in_source(Recipe("overlapping", 1_000_000))), {}
    for title in VIEWS:
        with opened(scene, title) as window:
            runs[title] = {name: longest_stall(window, act) for name, act in gestures.items()}
    heading("Gesture", "Move to picture", *(f"Longest stall, {title} open" for title in VIEWS))
    for name in gestures:
        stalls = [milliseconds(runs[title][name][1]) for title in VIEWS]
        row(name, cell(runs[VIEWS[0]][name][0]), *stalls)


def curves():
    heading("Kernel", "Move to picture", "Peer")
    grid = np.mgrid[-4:4:100j, -3:3:100j].reshape(2, -1).T
    for kernel, gamma in (("poly", 1.0), ("rbf", 0.1), ("rbf", 1.0), ("rbf", 10.0)):
        model = ModelSpec(kernel=kernel, gamma=gamma, degree=3)
        scene = Scene(built_in_source(Recipe("moons", 300)), model)
        with opened(scene, "Loss") as window:
            ours = drag_point(window)
        peer = SVC(C=0.5, kernel=kernel, gamma=gamma, degree=3, coef0=1)
        X, y = scene.training.X, scene.training.y
        theirs = timed([lambda p=peer, X=X, y=y: p.fit(X, y).decision_function(grid)] * 20)
        row(f"{kernel}, γ = {gamma:g}", cell(ours), cell(theirs))


def main(parts=(dragging, all_of_iris, a_million, curves)):
    with tempfile.TemporaryDirectory() as folder, window_first():
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        application()
        for part in parts:
            part()
