"""Setting the line by hand: slide the boundary, turn it by w's tip, or drag a margin line."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from marginviz.gui.plane.gestures import Gesture, Press
from marginviz.gui.plane.lines import ARROW_LENGTH, draw_w
from marginviz.gui.plane.screen_line import ScreenLine
from marginviz.gui.plots.frame import Frame
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats
from marginviz.scene.scene import Line

_KNOB_REACH, _LINE_REACH = 13, 6


class Handles:
    """The grips on a hand-set line. `pivot`, in data units, is where it was last turned about."""

    def __init__(self, hand: Line, frame: Frame, pivot: Floats | None) -> None:
        line = ScreenLine.of(np.array(hand), frame)
        ends = line.ends(0)
        self.visible = ends is not None
        foot = frame.size / 2 if ends is None else (ends[0] + ends[1]) / 2
        if ends is not None and pivot is not None:
            kept = line.foot(frame.pixels(pivot))
            foot = kept if frame.rect.contains(QPointF(*kept)) else foot
        self.line = replace(line, anchor=foot, value=0.0) if self.visible else line

    @property
    def knob(self) -> Floats:
        return self.line.anchor + (ARROW_LENGTH + 8) * self.line.normal

    def on_knob(self, pixel: Floats) -> bool:
        return self.visible and math.dist(pixel, self.knob) <= _KNOB_REACH

    def grip(self, pixel: Floats) -> "type[HandGesture] | None":
        line = self.line
        if self.on_knob(pixel):
            return Turn
        if not line.steepness:
            return None
        f = abs(float(line.at(pixel)))
        if min(f, abs(f - 1)) > _LINE_REACH * line.steepness:
            return None
        return Slide if f < 0.5 else Widen

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if self.visible:
            draw_w(painter, theme, self.line, self.line.anchor)
            Glyph("circle", 7, theme.ink).draw(painter, QPointF(*self.line.anchor))
            Glyph("circle", 15, theme.highlight, theme.ink, 1.6).draw(painter, QPointF(*self.knob))


class HandGesture(Gesture):
    name: str

    def __init__(self, press: Press, handles: Handles) -> None:
        super().__init__(press)
        self.line = handles.line

    def drag(self, pixel: Floats) -> None:
        self.edit(replace(self.workspace.scene, hand=self.moved(pixel).to_line()), self.name)

    def moved(self, pixel: Floats) -> ScreenLine:
        raise NotImplementedError


class Slide(HandGesture):
    name = "slide the line"

    def moved(self, pixel: Floats) -> ScreenLine:
        return replace(self.line, anchor=self.line.anchor + pixel - self.press.pixel)


class Turn(HandGesture):
    name = "turn the line"

    def moved(self, pixel: Floats) -> ScreenLine:
        arm = pixel - self.line.anchor
        if not arm.any():
            return self.line
        return replace(self.line, slope=arm * self.line.steepness / math.hypot(*arm))


class Widen(HandGesture):
    """Scaling w and b together leaves the boundary where it is."""

    name = "scale w"

    def moved(self, pixel: Floats) -> ScreenLine:
        line = self.line
        f = max(abs(float(line.at(pixel))), 2 * line.steepness)
        return replace(line, value=line.value / f, slope=line.slope / f)
