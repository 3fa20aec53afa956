"""Looking at a box from any side, without perspective, so that flat things stay flat.

The box spans −1 to 1 along the floor's two axes, and 0 to 1 upwards.
"""

import math
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats

#: The box is drawn this high, where its floor is 2 wide.
HEIGHT = 1.7


class Camera(NamedTuple):
    """In degrees. At a `turn` of 0 and a `tilt` of 90 the floor is seen as the plane shows it."""

    turn: float = -28.0
    tilt: float = 20.0

    @classmethod
    def along(cls, slope: Floats, near: "Camera") -> "Camera":
        """The nearest level camera that sees a plane of this slope edge on."""
        if not slope.any():
            return cls(near.turn, 0.0)
        turn = math.degrees(math.atan2(slope[1], slope[0]))
        return cls(turn + 180 * round((near.turn - turn) / 180), 0.0)

    def moved(self, turn: float, tilt: float) -> "Camera":
        return Camera((self.turn + turn + 180) % 360 - 180, min(max(self.tilt + tilt, 0.0), 90.0))

    @property
    def axes(self) -> Floats:
        """Rows: to the right on the screen, up it, and out of it."""
        turn, tilt = math.radians(self.turn), math.radians(self.tilt)
        right = np.array([math.cos(turn), math.sin(turn), 0.0])
        away, up = np.array([-right[1], right[0], 0.0]), np.array([0.0, 0.0, 1.0])
        sine, cosine = math.sin(tilt), math.cos(tilt)
        return np.array([right, sine * away + cosine * up, sine * up - cosine * away])

    def project(self, places: Floats, rise: float = 1.0) -> Floats:
        """Right and up from the box's middle. `rise` shrinks every height alike."""
        raised = places * (1, 1, rise * HEIGHT) - (0, 0, HEIGHT / 2)
        return np.asarray(raised @ self.axes[:2].T)

    @property
    def reach(self) -> Floats:
        """How far right and up the box can come at this tilt, whatever the turn."""
        tilt = math.radians(self.tilt)
        return np.array([2**0.5, 2**0.5 * math.sin(tilt) + HEIGHT / 2 * math.cos(tilt)])

    def nearness(self, places: Floats) -> Floats:
        """Along the floor. Of two parts of a surface over it, only the nearer hides the other."""
        turn = math.radians(self.turn)
        return np.asarray(places[..., :2] @ (math.sin(turn), -math.cos(turn)))

    def is_above(self, slope: Floats, rise: float = 1.0) -> bool:
        """Whether it sees the top of a plane of this slope."""
        return bool(self.axes[2] @ np.append(-slope * rise * HEIGHT, 1.0) >= 0)
