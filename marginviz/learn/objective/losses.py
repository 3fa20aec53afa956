"""The losses, as functions of m = y·f(x), and their registry."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, Literal

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats

Method = Literal["sweep", "origin", "interior-point", "newton"]

_LN2 = math.log(2)
_TINY = 1e-300


class Loss(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    #: TeX, with `#m` standing for the margin, or `#y` and `#f` for its factors.
    tex: ClassVar[str]
    #: How the exact solver minimises it.
    method: ClassVar[Method]
    #: Zero from m = 1 on, so that only the points with m ≤ 1 hold the line.
    has_support_vectors: ClassVar[bool] = False
    #: Positive everywhere, and falling towards zero: there may be no minimum.
    falls_for_ever: ClassVar[bool] = False
    #: Unchanged when (w, b) is scaled, so that a regulariser does nothing.
    scale_free: ClassVar[bool] = False

    @abstractmethod
    def value(self, m: Floats) -> Floats: ...

    @abstractmethod
    def slope(self, m: Floats) -> Floats:
        """The derivative by m. At a kink, the one that descent uses."""

    def __reduce__(self) -> tuple[object, ...]:
        """Losses are compared by identity, so a pickle must give back the registry's own."""
        return _named, (self.name,)


class ConvexLoss(Loss):
    """A convex loss with a minimum worth finding, which a duality gap can certify."""

    @abstractmethod
    def dual(self, pull: Floats) -> Floats:
        """The least of loss(m) + pull·m over all m, for a pull that −loss′ can take."""


class SmoothLoss(ConvexLoss):
    """A convex loss with a continuous slope, which Newton's method can minimise."""

    method = "newton"
    #: Its curvature has no jumps, so that each Newton step near the optimum squares the gap.
    has_steady_curvature: ClassVar[bool] = False

    @abstractmethod
    def curvature(self, m: Floats) -> Floats: ...

    def expansion(self, m: Floats) -> tuple[Floats, Floats, Floats]:
        """Value, slope and curvature together. A loss may share costly work among them."""
        return self.value(m), self.slope(m), self.curvature(m)


class ZeroOne(Loss):
    """1 if m ≤ 0, else 0."""

    name = "zero-one"
    title = "0-1 (count the errors)"
    description = "What we really want to minimise, but flat everywhere: descent cannot."
    tex = r"[\,#m \leq 0\,]"
    method = "sweep"
    scale_free = True

    def value(self, m: Floats) -> Floats:
        return (m <= 0).astype(float)

    def slope(self, m: Floats) -> Floats:
        return np.zeros_like(m)


class PerceptronLoss(Loss):
    """max(0, −m)."""

    name = "perceptron"
    title = "Perceptron"
    description = "Charges only for mistakes, so every separating line is as good as another."
    tex = r"\max(0,\, -#m)"
    method = "origin"

    def value(self, m: Floats) -> Floats:
        return np.maximum(0.0, -m)

    def slope(self, m: Floats) -> Floats:
        return np.where(m <= 0, -1.0, 0.0)


class Hinge(ConvexLoss):
    """max(0, 1 − m)."""

    name = "hinge"
    title = "Hinge (soft SVM)"
    description = "Charges for every point on the wrong side of its margin line."
    tex = r"\max(0,\, 1 - #m)"
    method = "interior-point"
    has_support_vectors = True

    def value(self, m: Floats) -> Floats:
        return np.maximum(0.0, 1 - m)

    def slope(self, m: Floats) -> Floats:
        return np.where(m < 1, -1.0, 0.0)

    def dual(self, pull: Floats) -> Floats:
        return pull


class SquaredHinge(SmoothLoss):
    """max(0, 1 − m)²."""

    name = "squared-hinge"
    title = "Squared hinge"
    description = "Mild on small slack and harsh on large. The default of LinearSVC."
    tex = r"\max(0,\, 1 - #m)^2"
    has_support_vectors = True

    def value(self, m: Floats) -> Floats:
        return np.maximum(0.0, 1 - m) ** 2

    def slope(self, m: Floats) -> Floats:
        return 2 * np.minimum(0.0, m - 1)

    def curvature(self, m: Floats) -> Floats:
        return np.asarray(2.0 * (m < 1))

    def dual(self, pull: Floats) -> Floats:
        return pull - pull**2 / 4


class Logistic(SmoothLoss):
    """log₂(1 + e^−m). Base 2 makes it an upper bound on the 0-1 loss."""

    name = "logistic"
    title = "Logistic"
    description = "Logistic regression: every point pulls a little, and σ(f) is a probability."
    tex = r"\log_2(1 + e^{-#m})"
    falls_for_ever = True
    has_steady_curvature = True

    def value(self, m: Floats) -> Floats:
        return np.asarray((np.log1p(np.exp(-np.abs(m))) - np.minimum(m, 0.0)) / _LN2)

    def slope(self, m: Floats) -> Floats:
        return np.asarray(-1 / _LN2 / (1 + np.exp(np.minimum(m, 700.0))))

    def curvature(self, m: Floats) -> Floats:
        tail = np.exp(-np.abs(m))
        return np.asarray(tail / (1 + tail) ** 2 / _LN2)

    def expansion(self, m: Floats) -> tuple[Floats, Floats, Floats]:
        tail = np.exp(-np.abs(m))
        likelier = 1 / (1 + tail)
        scaled = likelier / _LN2
        value = (np.log1p(tail) - np.minimum(m, 0.0)) / _LN2
        return value, -scaled * np.maximum(tail, m < 0), tail * likelier * scaled

    def dual(self, pull: Floats) -> Floats:
        p = np.clip(pull * _LN2, _TINY, 1 - EPSILON)
        return np.asarray(-(p * np.log(p) + (1 - p) * np.log1p(-p)) / _LN2)


class Exponential(SmoothLoss):
    """e^−m."""

    name = "exponential"
    title = "Exponential"
    description = "The loss of boosting. One far mistake outweighs everything else."
    tex = r"e^{-#m}"
    falls_for_ever = True
    has_steady_curvature = True

    def value(self, m: Floats) -> Floats:
        return np.exp(-m)

    def slope(self, m: Floats) -> Floats:
        return -np.exp(-m)

    def curvature(self, m: Floats) -> Floats:
        return np.exp(-m)

    def expansion(self, m: Floats) -> tuple[Floats, Floats, Floats]:
        value = np.exp(-m)
        return value, -value, value

    def dual(self, pull: Floats) -> Floats:
        return np.asarray(pull * (1 - np.log(np.maximum(pull, _TINY))))


class Squared(SmoothLoss):
    """(y − f)², which is (1 − m)² because y = ±1."""

    name = "squared"
    title = "Squared"
    description = "Least squares on the labels ±1. It also charges for being too right."
    tex = r"(#y - #f)^2"

    def value(self, m: Floats) -> Floats:
        return (1 - m) ** 2

    def slope(self, m: Floats) -> Floats:
        return 2 * (m - 1)

    def curvature(self, m: Floats) -> Floats:
        return np.full_like(m, 2.0)

    def dual(self, pull: Floats) -> Floats:
        return pull - pull**2 / 4


HINGE, LOGISTIC = Hinge(), Logistic()

LOSSES: dict[str, Loss] = {
    loss.name: loss
    for loss in (
        ZeroOne(),
        PerceptronLoss(),
        HINGE,
        SquaredHinge(),
        LOGISTIC,
        Exponential(),
        Squared(),
    )
}


def _named(name: str) -> Loss:
    return LOSSES[name]
