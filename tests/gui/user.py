"""Using the window through real mouse and key events, and looking at its pixels."""

import threading
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDropEvent,
    QImage,
    QKeySequence,
    QMouseEvent,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QStyle, QStyleOptionSlider, QTabBar

from marginviz.data.builtin import Recipe
from marginviz.learn.cancel import checkpoint
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.display import ViewRange
from marginviz.scene.scene import Scene
from marginviz.scene.source import built_in_source
from tests.scenes import scene_of_arrays

LEFT, RIGHT, MIDDLE = Qt.LeftButton, Qt.RightButton, Qt.MiddleButton


def scene_of(negative, positive, **model):
    X = np.array([*negative, *positive], dtype=float).reshape(-1, 2)
    y = np.repeat([-1.0, 1.0], [len(negative), len(positive)])
    return scene_of_arrays(X, y, ("no", "yes"), [], ModelSpec(**model))


def built_in(name, size=100, **model):
    return Scene(built_in_source(Recipe(name, size)), ModelSpec(**model))


def pixels_of(widget):
    """Rows of (red, green, blue)."""
    image = widget.grab().toImage().convertToFormat(QImage.Format_RGBX8888)
    table = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return table[..., :3].astype(int)


def like(pixels, colour, within=40):
    """Which pixels have this colour, give or take antialiasing."""
    return np.abs(pixels - QColor(colour).getRgb()[:3]).max(axis=-1) <= within


def two_points(**model):
    """By default w = (1, 0) and b = 0, with both points on the margin."""
    return scene_of([(-1, 0)], [(1, 0)], **{"strength": 10.0, **model})


def framed(scene, reach=3):
    """Looking at the square from −reach to reach."""
    return replace(
        scene, display=replace(scene.display, view=ViewRange(-reach, reach, -reach, reach))
    )


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.workspace, self.plane = window.workspace, window.plane

    @property
    def scene(self):
        return self.workspace.scene

    @property
    def fit(self):
        """The result on show, once the window has caught up."""
        self.settle()
        return self.workspace.state.result

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def settle(self):
        self.wait_until(lambda: self.workspace.live.settled and self.workspace.throttle.settled)

    def spot(self, place, chart=None):
        """Where these data coordinates are in a chart's viewport."""
        chart = chart or self.plane
        return ((chart.area.point(*place) + chart.canvas.pos()) * chart.theme.zoom).toPoint()

    def hover(self, place, chart=None):
        self.hover_over((chart or self.plane).viewport(), self.spot(place, chart))

    def hover_over(self, widget, spot):
        """QTest would move the cursor instead, which outlives the window and the test."""
        on_screen = QPointF(widget.mapToGlobal(spot))
        move = QMouseEvent(
            QMouseEvent.MouseMove, QPointF(spot), on_screen, Qt.NoButton, Qt.NoButton, Qt.NoModifier
        )
        QApplication.sendEvent(widget, move)

    def click(self, place, button=LEFT, modifier=Qt.NoModifier, chart=None):
        QTest.mouseClick(
            (chart or self.plane).viewport(), button, modifier, self.spot(place, chart)
        )

    def drag(self, start, end, button=LEFT, modifier=Qt.NoModifier, release=True):
        viewport, first, last = self.plane.viewport(), self.spot(start), self.spot(end)
        QTest.mousePress(viewport, button, modifier, first)
        for share in np.linspace(0, 1, 7)[1:]:
            QTest.mouseMove(viewport, first + (last - first) * float(share))
        if release:
            QTest.mouseRelease(viewport, button, modifier, last)

    def press(self, widget):
        assert widget.isVisible()
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))

    def keys(self, sequence):
        QTest.keySequence(self.plane, QKeySequence(sequence))

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key_Return)

    def choose(self, box, title):
        """Open a drop-down list and click the entry that starts with this title."""
        index = (
            box.findText(title)
            if box.findText(title) >= 0
            else box.findText(title, Qt.MatchStartsWith)
        )
        assert index >= 0, title
        self.press(box)
        entries = box.view()
        entries.setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(entries, Qt.Key_Return)
        self.refocus()

    def refocus(self):
        """Without a window manager, nothing hands the keyboard back after a popup or dialog."""
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)

    def colour_at(self, place, chart=None):
        self.settle()
        return (chart or self.plane).viewport().grab().toImage().pixelColor(self.spot(place, chart))

    def patch(self, place, reach=2, chart=None):
        """The pixels within this many of a place."""
        self.settle()
        across, up = self.spot(place, chart).toTuple()
        pixels = pixels_of((chart or self.plane).viewport())
        return pixels[up - reach : up + reach + 1, across - reach : across + reach + 1]

    def sees(self, colour, place, reach=2, chart=None):
        return bool(like(self.patch(place, reach, chart), colour).any())

    def sees_margin(self, sign, place):
        """A thin dashed line may straddle two pixels, and fill neither."""
        return bool(like(self.patch(place, 5), self.workspace.theme.of_score(sign), 90).any())

    def screenshot(self, chart=None):
        self.settle()
        return pixels_of((chart or self.plane).viewport())

    @property
    def status(self):
        self.settle()
        return self.window.status.text

    @property
    def undo_steps(self):
        return [step.name for step in self.workspace.document.history.past]

    @property
    def active_timers(self):
        return [timer for timer in self.window.findChildren(QTimer) if timer.isActive()]

    def move_to(self, place):
        """Carry on with a drag that was not released."""
        QTest.mouseMove(self.plane.viewport(), self.spot(place))

    def release(self, place):
        QTest.mouseRelease(self.plane.viewport(), LEFT, Qt.NoModifier, self.spot(place))

    def drop(self, data, place, actions=Qt.CopyAction):
        """Mime data, at this place of the window."""
        rest = actions, data, LEFT, Qt.NoModifier
        try:
            entering = QDragEnterEvent(QPointF(place), *rest)
        except TypeError:  # Qt 6.8 takes only whole pixels, which 6.12 deprecates.
            entering = QDragEnterEvent(place, *rest)
        for event in (entering, QDropEvent(QPointF(place), *rest)):
            QApplication.sendEvent(self.window.windowHandle(), event)

    def wheel(self, place, notches, chart=None):
        viewport, spot = (chart or self.plane).viewport(), self.spot(place, chart)
        turn = QWheelEvent(
            QPointF(spot),
            QPointF(viewport.mapToGlobal(spot)),
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.NoButton,
            Qt.NoModifier,
            Qt.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(viewport, turn)

    def slide(self, slider, *shares):
        """Drag the handle through these shares of the slider's length."""
        option = QStyleOptionSlider()
        slider.initStyleOption(option)
        style = slider.style()
        spot = style.subControlRect(
            QStyle.CC_Slider, option, QStyle.SC_SliderHandle, slider
        ).center()
        QTest.mousePress(slider, LEFT, pos=spot)
        for share in shares:
            spot.setX(round(share * slider.width()))
            QTest.mouseMove(slider, spot)
        QTest.mouseRelease(slider, LEFT, pos=spot)

    def pick(self, menu, action):
        """Open a menu, and click one of its entries."""
        menu.popup(self.window.geometry().center())
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.refocus()

    @property
    def tab_bar(self):
        """That of the views. Qt can leave an empty one beside it."""
        bars = self.window.findChildren(QTabBar, options=Qt.FindDirectChildrenOnly)
        return next(bar for bar in bars if bar.isVisible() and bar.count() > 3)

    def open_view(self, title):
        """Click a view's tab, or else ask for it in the menu."""
        if self.window.docks.by_title[title].isHidden():
            self.pick(self.window.menus.view, self.window.menus.view.views[title])
        bar, index = next(
            (bar, index)
            for bar in self.window.findChildren(QTabBar)
            for index in range(bar.count())
            if bar.isVisible() and bar.tabText(index) == title
        )
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        view = self.window.docks.by_title[title].view
        self.wait_for_view(view)
        return view

    def wait_for_view(self, view):
        self.wait_until(lambda: self.workspace.live.settled and view.active and view.settled)

    def run_to_end(self):
        self.choose(self.window.plane_panel.timeline.speed, "Flat out")
        if not self.workspace.player.playing:
            self.keys("P")
        self.wait_until(lambda: self.workspace.live.settled and self.workspace.state.run.at_end)

    def step(self, count):
        """Take steps one by one from the start of the run."""
        self.keys("R")
        for _ in range(count):
            self.settle()
            self.keys(".")
        self.settle()

    @contextmanager
    def slow_solver(self):
        """No fit ends within this block, but one can be cancelled. It yields "a fit has begun"."""
        fitter, begun, gate = self.workspace.live.fitter, threading.Event(), threading.Event()
        solve = fitter.state

        def held(request):
            begun.set()
            while not gate.wait(0.002):
                checkpoint()
            return solve(request)

        fitter.state = held
        try:
            yield begun
        finally:
            gate.set()
            del fitter.state
