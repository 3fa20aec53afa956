"""Setting the line by hand: slide the boundary, turn it by w's tip, or drag a margin line."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from marginviz.gui.plane.level_sets import ARROW_LENGTH, StraightLevels
from marginviz.gui.plane.tools import Gesture, MousePress
from marginviz.gui.plots.glyphs import Glyph
from marginviz.gui.plots.plot_area import PlotArea
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats
from marginviz.scene.scene import Line

_KNOB_REACH, _LINE_REACH = 13, 6


class LineHandles:
    """`pivot`, in data units, is where the line was last turned about."""

    def __init__(self, hand: Line, area: PlotArea, pivot: Floats | None) -> None:
        self.line = line = StraightLevels.of(np.array(hand), area)
        self.visible = bool(paths := line.paths())
        if self.visible:
            kept = None if pivot is None else line.foot(area.pixels(pivot))
            foot = kept if kept is not None and area.rect.contains(*kept) else paths[0].mean(axis=0)
            self.line = replace(line, anchor=foot, value=0.0)

    @property
    def knob(self) -> Floats:
        return self.line.anchor + (ARROW_LENGTH + 8) * self.line.normal

    def on_knob(self, pixel: Floats) -> bool:
        return self.visible and math.dist(pixel, self.knob) <= _KNOB_REACH

    def gesture_at(self, pixel: Floats) -> "type[LineGesture] | None":
        line = self.line
        if self.on_knob(pixel):
            return Rotate
        if not line.steepness:
            return None
        f = abs(float(line.at(pixel)))
        if min(f, abs(f - 1)) > _LINE_REACH * line.steepness:
            return None
        return Translate if f < 0.5 else Scale

    def draw(self, painter: QPainter, theme: Theme) -> None:
        if self.visible:
            self.line.draw_w(painter, theme, self.line.anchor)
            Glyph("circle", 7, theme.ink).draw(painter, QPointF(*self.line.anchor))
            Glyph("circle", 15, theme.highlight, theme.ink, 1.6).draw(painter, QPointF(*self.knob))


class LineGesture(Gesture):
    name: str

    def __init__(self, press: MousePress, handles: LineHandles) -> None:
        super().__init__(press)
        self.line = handles.line

    def drag(self, pixel: Floats) -> None:
        self.edit(replace(self.workspace.scene, hand=self.moved(pixel).to_line()), self.name)

    def moved(self, pixel: Floats) -> StraightLevels:
        raise NotImplementedError


class Translate(LineGesture):
    name = "slide the line"

    def moved(self, pixel: Floats) -> StraightLevels:
        return replace(self.line, anchor=self.line.anchor + pixel - self.press.pixel)


class Rotate(LineGesture):
    name = "turn the line"

    def moved(self, pixel: Floats) -> StraightLevels:
        arm = pixel - self.line.anchor
        if not arm.any():
            return self.line
        return replace(self.line, slope=arm * self.line.steepness / math.hypot(*arm))


class Scale(LineGesture):
    """Scaling w and b together leaves the boundary where it is."""

    name = "scale w"

    def moved(self, pixel: Floats) -> StraightLevels:
        line = self.line
        f = max(abs(float(line.at(pixel))), 2 * line.steepness)
        return replace(line, value=line.value / f, slope=line.slope / f)
