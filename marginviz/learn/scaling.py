"""Feature scaling, and the way back to the data's units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.errors import InputError

TOO_SMALL = (
    "The values of a feature differ by so little that its weight would overflow. "
    "Multiply that feature by a large power of ten."
)


@dataclass(frozen=True, eq=False)
class Scaling:
    """x ↦ (x − shift) / unit. Weights travel as one vector θ = (w, b)."""

    shift: Floats
    unit: Floats

    def apply(self, X: Floats) -> Floats:
        if not self.shift.any() and (self.unit == 1).all():
            return X
        return (X - self.shift) / self.unit

    def to_data_units(self, theta: Floats) -> Floats:
        w = theta[:-1] / self.unit
        return np.append(w, theta[-1] - w @ self.shift)

    def to_scaled_units(self, theta: Floats) -> Floats:
        w = theta[:-1]
        return np.append(w * self.unit, theta[-1] + w @ self.shift)


@dataclass(frozen=True)
class Scaler:
    title: str
    #: From the rows, and how many each counts for.
    learn: Callable[[Floats, Floats | None], Scaling]
    description: str = ""


def constant_features(low: Floats, high: Floats) -> Mask:
    """By their least and greatest values. 0.3 and 0.30000000000000004 differ only by rounding."""
    are_counts = (low % 1 == 0) & (high % 1 == 0)
    return np.asarray(high - low <= 16 * EPSILON * np.maximum(high, -low) * ~are_counts)


def _unscaled(X: Floats, weights: Floats | None = None) -> Scaling:
    return Scaling(np.zeros(X.shape[1]), np.ones(X.shape[1]))


def _standard(X: Floats, weights: Floats | None = None) -> Scaling:
    # Measuring from the first row makes a constant column exactly zero, not rounding noise.
    offsets = X - X[0]
    # Scaling by a power of two changes no digit, and keeps tiny squares from vanishing.
    exponent = np.frexp(np.maximum(offsets.max(axis=0), -offsets.min(axis=0)))[1]
    shrunk = np.ldexp(offsets, -exponent)
    variance = np.average((shrunk - np.average(shrunk, 0, weights)) ** 2, 0, weights)
    return Scaling(X[0] + np.average(offsets, 0, weights), _unit(np.ldexp(variance**0.5, exponent)))


def _range(X: Floats, weights: Floats | None = None) -> Scaling:
    low, high = X.min(axis=0), X.max(axis=0)
    return Scaling((low + high) / 2, _unit((high - low) / 2))


def _unit(spread: Floats) -> Floats:
    """A constant feature is left as it is."""
    if ((spread > 0) & (spread < 1e-300)).any():
        raise InputError(TOO_SMALL)
    return np.where(spread > 0, spread, 1.0)


SCALERS: dict[str, Scaler] = {
    "none": Scaler("None: the data's units", _unscaled),
    "standard": Scaler("Standard: mean 0, sd 1", _standard),
    "range": Scaler("Range: −1 to 1", _range),
}
