"""Maximise pᵀβ − ½βᵀKβ with each β in an interval and Σβ fixed, for a K that fits in memory.

Steps on pairs, as in SMO, soon find out which β belong on their bounds, but are slow to settle the
others. Newton's method does that. The two take turns, and neither ever loses ground.
"""

from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.cancel import checkpoint

#: Twins and near twins make K singular. This much on its diagonal only shortens a step.
_DAMPING = 1e-10
#: Newton's method waits until the violation is below this, or the pairs have had their turn.
_ROUGH = 1e-3
_MOST_TURNS, _MOST_BOUNDS_MET = 200, 300
#: A turn has about as many steps on pairs as take the time of a Newton step.
_FEWEST_PAIRS, _FREE_CUBED_PER_PAIR = 500, 3e6


@dataclass(eq=False)
class Iterate:
    """β within its bounds, and the gradient there, p − Kβ. Both are changed in place.

    At the optimum there is a b with gradient ≤ b wherever β can rise, and ≥ b wherever it can fall.
    """

    beta: Floats
    gradient: Floats
    low: Floats
    high: Floats

    @property
    def free(self) -> Mask:
        return np.asarray((self.beta > self.low) & (self.beta < self.high))

    @property
    def bias_bounds(self) -> tuple[float, float]:
        """The least and the most that b may be. Short of the optimum, the first is the larger."""
        least = self.gradient.max(where=self.beta < self.high, initial=-np.inf)
        return float(least), float(self.gradient.min(where=self.beta > self.low, initial=np.inf))

    @property
    def violation(self) -> float:
        least, most = self.bias_bounds
        return least - most

    def only(self, chosen: Indices) -> "Iterate":
        return Iterate(*(each[chosen] for each in (self.beta, self.gradient, self.low, self.high)))


def maximise(K: Floats, at: Iterate, tolerance: float) -> None:
    """Until the violation is within the tolerance, or its turns are used up."""
    for _ in range(_MOST_TURNS):
        budget = _FEWEST_PAIRS + int(np.count_nonzero(at.free) ** 3 / _FREE_CUBED_PER_PAIR)
        _step_pairs(K, at, max(tolerance, _ROUGH), 2 * len(K))
        _step_pairs(K, at, tolerance, budget)
        if at.violation <= tolerance:
            return
        _newton_step(K, at)


def _step_pairs(K: Floats, at: Iterate, tolerance: float, most: int) -> None:
    """Raise the β with the largest gradient, and lower the one with which that gains the most."""
    beta, gradient, low, high = at.beta, at.gradient, at.low, at.high
    # Added to the gradient, these hide the β that cannot move that way.
    cannot_rise, cannot_fall = (np.where(beta == end, np.inf, 0.0) for end in (high, low))
    for step in range(most):
        if step % 64 == 0:
            checkpoint()
        i = int((gradient - cannot_rise).argmax())
        slopes = gradient.item(i) - gradient
        slopes -= cannot_fall
        if slopes.max() <= tolerance:
            return
        # K's diagonal is 1, so the curvature along a pair is 2·(1 − k).
        j = int((slopes / np.sqrt((1 + _DAMPING) - K[i])).argmax())
        rise, fall = high.item(i) - beta.item(i), beta.item(j) - low.item(j)
        length = min(slopes.item(j) / (2 * (1 + _DAMPING - K.item(i, j))), rise, fall)
        beta[i] = high[i] if length == rise else beta[i] + length
        beta[j] = low[j] if length == fall else beta[j] - length
        gradient -= length * (K[i] - K[j])
        cannot_rise[i], cannot_fall[i] = np.inf if beta[i] >= high[i] else 0.0, 0.0
        cannot_fall[j], cannot_rise[j] = np.inf if beta[j] <= low[j] else 0.0, 0.0


def _newton_step(K: Floats, at: Iterate) -> None:
    """Among the free β. One that meets its bound stays there, and the others go on.

    Each constraint takes a term of rank one off K's inverse, so one factor serves for them all.
    """
    from scipy.linalg.lapack import dpotrf, dpotrs

    if len(free := np.flatnonzero(at.free)) < 2:
        return
    face, block = at.only(free), K[np.ix_(free, free)]
    block.flat[:: len(free) + 1] += _DAMPING
    factor, failed = dpotrf(block.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        return
    face.gradient -= face.gradient.mean()
    way, normal = dpotrs(factor, face.gradient, lower=True)[0], np.ones(len(free))
    terms, is_held = np.zeros((_MOST_BOUNDS_MET, len(free))), np.zeros(len(free), dtype=bool)
    for count in range(min(_MOST_BOUNDS_MET, len(free) - 1)):
        checkpoint()
        term = dpotrs(factor, normal, lower=True)[0] - terms[:count] @ normal @ terms[:count]
        if not (size := term @ normal) > 0:
            break
        terms[count] = term / np.sqrt(size)
        way -= term * (way @ normal / size)
        way[is_held] = 0.0
        way[~is_held] -= way[~is_held].mean()  # Rounding must not change Σβ.
        ends = np.where(way > 0, face.high, face.low)
        lengths = np.where(way != 0, (ends - face.beta) / way, np.inf)
        length = min(1.0, lengths[first := int(lengths.argmin())])
        face.beta = np.clip(face.beta + length * way, face.low, face.high)
        if length == 1:
            break
        face.beta[first], is_held[first], normal = ends[first], True, np.eye(1, len(free), first)[0]
        way *= 1 - length
    step = np.zeros(len(K))
    step[free] = face.beta - at.beta[free]
    fall = K @ step
    if step[free] @ (face.gradient - fall[free] / 2) > 0:
        at.beta[free] = face.beta
        at.gradient -= fall
