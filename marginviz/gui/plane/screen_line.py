"""f(x) = w·x + b as it lies on the screen."""

import math
from dataclasses import dataclass

import numpy as np

from marginviz.gui.plots.frame import Frame
from marginviz.learn.arrays import Floats
from marginviz.scene.scene import Line


@dataclass(frozen=True, eq=False)
class ScreenLine:
    """f(pixel) = value + slope·(pixel − anchor). Nothing here divides by one weight."""

    frame: Frame
    anchor: Floats
    value: float
    slope: Floats

    @classmethod
    def of(cls, theta: Floats, frame: Frame) -> "ScreenLine":
        middle = frame.size / 2
        value = float(theta[:2] @ frame.data(middle) + theta[2])
        return cls(frame, middle, value, theta[:2] * frame.per_pixel)

    def to_line(self) -> Line:
        w = self.slope / self.frame.per_pixel
        return Line.of(np.append(w, self.value - w @ self.frame.data(self.anchor)))

    @property
    def steepness(self) -> float:
        return math.hypot(*self.slope)

    @property
    def normal(self) -> Floats:
        """The unit vector towards the positive side. The line must have some steepness."""
        return self.slope / self.steepness

    def at(self, pixels: Floats) -> Floats:
        return np.asarray(self.value + (pixels - self.anchor) @ self.slope)

    def foot(self, pixels: Floats, level: float | Floats = 0.0) -> Floats:
        """The nearest places on the line f = level, or a way towards it if it is far off."""
        distance = np.clip((level - self.at(pixels)) / self.steepness, -2e4, 2e4)
        return np.asarray(pixels + np.multiply.outer(distance, self.normal))

    def ends(self, level: float) -> tuple[Floats, Floats] | None:
        """Where the line f = level enters and leaves the frame, left end first."""
        if not self.steepness:
            return None
        through = self.foot(self.frame.size / 2, level)
        along = np.array([-self.normal[1], self.normal[0]])
        if (round(along[0], 9), -along[1]) < (0, 0):
            along = -along
        first, last = -math.inf, math.inf
        for start, step, size in zip(through, along, self.frame.size, strict=True):
            if abs(step) < 1e-12:
                if not 0 <= start <= size:
                    return None
                continue
            enter, leave = sorted([-start / step, (size - start) / step])
            first, last = max(first, enter), min(last, leave)
        return (through + first * along, through + last * along) if first < last else None
