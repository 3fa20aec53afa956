"""Gestures in a real window at sixty moves a second, timed from each move to its picture."""

import math
import time
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from marginviz.gui.app.window import MainWindow

PERIOD = 1 / 60
LEFT, MIDDLE = Qt.LeftButton, Qt.MiddleButton


class Frames(NamedTuple):
    """In seconds. `work` is the mean processor time for a move, with all that follows it."""

    times: list[float]
    work: float

    @property
    def figures(self):
        """The median and the 95th percentile."""
        return np.percentile(self.times, [50, 95])


def wait_until(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.WaitForMoreEvents)
    QApplication.processEvents()


def idle(seconds):
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.PreciseTimer, timeout=loop.quit)
    timer.start(max(0, int(1e3 * seconds)))
    loop.exec()


def paced(steps, clock):
    """What the window does between two steps counts against the second, if it makes it late."""
    times, late, work = [], 0.0, time.process_time()
    for step in steps:
        due, began = time.perf_counter() + PERIOD, clock()
        step()
        shown = clock()
        idle(due - time.perf_counter())
        times.append(late + shown - began)
        late = max(0.0, clock() - max(shown, began + PERIOD))
    return Frames(times, (time.process_time() - work) / len(times))


@contextmanager
def opened(scene, title="Loss"):
    window = MainWindow(scene)
    window.show()
    window.docks.show(title)
    come_to_rest(window)
    yield window
    window.hide()
    window.stop(discard=True)
    window.deleteLater()


def come_to_rest(window):
    views = [view for view in window.pages.views.values() if view.active]
    while not (
        window.workspace.settled
        and all(view.settled for view in views)
        and window.plane_panel.formula.is_typeset
    ):
        idle(0.02)
    idle(0.05)


def mouse(widget, kind, button, spot):
    """Unlike QTest's, its place can be a fraction of a pixel, and so pick one point of a crowd."""
    pressed = Qt.NoButton if kind == QMouseEvent.MouseMove else button
    held = Qt.NoButton if kind == QMouseEvent.MouseButtonRelease else button
    event = QMouseEvent(kind, spot, widget.mapToGlobal(spot), pressed, held, Qt.NoModifier)
    QApplication.sendEvent(widget, event)


def drag(window, widget, button, start, offsets, clock, caught_up=None):
    """A move is done when the fit has `caught_up` with it, and that is painted."""

    def move(offset):
        mouse(widget, QMouseEvent.MouseMove, button, start + QPointF(*offset))
        wait_until(caught_up or (lambda: window.workspace.live.settled))

    mouse(widget, QMouseEvent.MouseButtonPress, button, start)
    frames = paced((lambda offset=offset: move(offset) for offset in offsets), clock)
    mouse(widget, QMouseEvent.MouseButtonRelease, button, start)
    return frames


def drag_point(window, point, offsets, clock, caught_up=None):
    """Afterwards the point is put back."""
    workspace, plane, scene = window.workspace, window.plane, window.workspace.scene
    place = workspace.projection.current.places(scene.dataset)[point]
    workspace.selection.select(scene.dataset.rows[[point]])  # Or a density image would bury it.
    start = plane.area.point(*place) + plane.canvas.pos()
    frames = drag(window, plane.viewport(), LEFT, start, offsets, clock, caught_up)
    assert (workspace.scene.dataset.X[point] != scene.dataset.X[point]).any()
    workspace.document.undo()
    come_to_rest(window)
    return frames


def drag_ordinary(window, clock, moves, caught_up=None):
    """The leftmost point, 400 pixels towards the other class."""
    places = window.workspace.projection.current.places(window.workspace.scene.dataset)
    offsets = [(10 + 400 * k / moves, 2 * k % 40) for k in range(moves)]
    return drag_point(window, places[:, 0].argmin(), offsets, clock, caught_up)


def drag_beyond_margin(window, clock, moves):
    """The point that is furthest on its own side, round a circle on which it stays there."""
    point = np.nanargmax(window.workspace.state.figures["m"])
    turns = 0.3 * np.arange(moves)
    offsets = [(25 * math.cos(turn), 25 * math.sin(turn)) for turn in turns]
    return drag_point(window, point, offsets, clock)


def drag_support(window, clock, moves):
    """A point that holds a margin line, across that line and back with every other move."""
    state = window.workspace.state
    on_margin = state.marks.on_margin
    point = on_margin.argmax() if on_margin.any() else np.abs(state.figures["m"] - 1).argmin()
    turns = 2.4 * np.arange(moves)
    offsets = [(12 * math.cos(turn), 12 * math.sin(turn)) for turn in turns]
    return drag_point(window, point, offsets, clock)


def sweep(window, clock, moves):
    """The C slider, to and fro over two decades."""
    slider, before = window.sidebar.model.strength.slider, window.workspace.model
    offsets = [(2 * abs((k + 1) % 48 - 24) - 24, 0) for k in range(moves)]
    frames = drag(window, slider, LEFT, QPointF(slider.rect().center()), offsets, clock)
    assert window.workspace.document.history.past
    window.workspace.set_model(before, "change C")
    come_to_rest(window)
    return frames


def pan(window, clock, moves):
    viewport, offsets = window.plane.viewport(), [(10 + 2 * k, k) for k in range(moves)]
    frames = drag(window, viewport, MIDDLE, QPointF(viewport.rect().center()), offsets, clock)
    window.plane.fit_view()
    return frames


def zoom(window, clock, moves):
    viewport = window.plane.viewport()
    spot = QPointF(viewport.rect().center())

    def turn(angle):
        keys, phase = Qt.NoModifier, Qt.NoScrollPhase
        event = QWheelEvent(spot, spot, QPoint(), QPoint(0, angle), Qt.NoButton, keys, phase, False)
        QApplication.sendEvent(viewport, event)
        QApplication.processEvents()

    angles = [120] * (moves // 2) + [-120] * (moves // 2)
    return paced((lambda angle=angle: turn(angle) for angle in angles), clock)
