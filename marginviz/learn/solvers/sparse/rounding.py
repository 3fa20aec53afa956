"""Kinks and corners, rounded off by a logarithmic barrier of weight μ.

Each rounding carries `expected`, the slope on which the last Newton step meant to end. Using it
in the curvature is what makes the method primal-dual: steps stay long just after μ has fallen.
"""

from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.losses import Loss, SmoothLoss
from marginviz.learn.solvers.sparse.search import Curve


@dataclass(frozen=True, eq=False)
class Kink:
    """tilt·z + height·|z − corner|. Its slope is tilt + height·q, for a q between −1 and 1."""

    corner: float
    tilt: float
    height: Floats | float
    mu: float
    expected: Floats

    def slope(self, z: Floats) -> Floats:
        scaled = self.height * (z - self.corner) / self.mu
        return np.asarray(self.tilt + self.height * scaled / (1 + np.sqrt(1 + scaled**2)))

    def curvature(self, z: Floats) -> Floats:
        scaled = self.height * (z - self.corner) / self.mu
        root = np.sqrt(1 + scaled**2)
        q = np.clip((self.expected - self.tilt) / np.where(self.height, self.height, 1.0), -1, 1)
        # root − q·scaled, in a form that cannot round to zero.
        room = 1 / (root + np.abs(scaled)) + (np.abs(scaled) - q * scaled)
        return np.asarray(self.height**2 / self.mu * room / root / (1 + root))


@dataclass(frozen=True, eq=False)
class Shoulder:
    """A smooth loss that ends at m = 1, where its curvature jumps to zero.

    1 − m is split into shortfall − surplus, whose product is μ, and the shortfall is charged.
    """

    loss: SmoothLoss
    mu: float
    expected: Floats

    def slope(self, m: Floats) -> Floats:
        return self.loss.slope(1 - self._positive_part(1 - m))

    def curvature(self, m: Floats) -> Floats:
        bend, surplus = self.loss.curvature(np.minimum(m, 0.0)), self._positive_part(m - 1)
        pull = np.maximum(-self.expected, -self.slope(m))
        return np.asarray(bend * pull / (pull + bend * surplus))

    def _positive_part(self, r: Floats) -> Floats:
        return np.asarray(
            np.maximum(r, 0.0) + 2 * self.mu / (np.abs(r) + np.sqrt(r**2 + 4 * self.mu))
        )


def rounded_loss(loss: Loss, mu: float, expected: Floats) -> Curve:
    if not isinstance(loss, SmoothLoss):
        return Kink(corner=1.0, tilt=-0.5, height=0.5, mu=mu, expected=expected)
    return Shoulder(loss, mu, expected) if loss.has_support_vectors else loss


def rounded_lasso(heights: Floats, mu: float, expected: Floats) -> Curve:
    return Kink(corner=0.0, tilt=0.0, height=heights, mu=mu, expected=expected)
