"""A kernel's score as a height over a flat plane.

Write f(x) = z(x) + a(x), where a is affine and z is the rest. Raise each x to the height z(x).
Then f(x) > t just where the raised point is above the plane at the height t − a(x).

Of a polynomial, z is the monomials of degree 2 and up. Of the RBF kernel it is all but b.
"""

from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import KernelClassifier, LinearClassifier
from marginviz.learn.kernels import Polynomial
from marginviz.learn.result import BinaryResult

#: Bumps are shown only if they add up to w, to within this share of its length.
_MOST_UNEXPLAINED = 1e-4


@dataclass(frozen=True, eq=False)
class Lift:
    """The scores of both are heights, and both take x in the data's units."""

    surface: KernelClassifier
    plane: LinearClassifier

    @classmethod
    def of(cls, score: KernelClassifier, threshold: float = 0.0) -> "Lift":
        kernel, weights = score.kernel, score.theta[:-1].copy()
        width = len(score.scaling.unit)
        affine = np.append(np.zeros(width), score.b - threshold)
        if isinstance(kernel, Polynomial):
            is_flat = kernel.powers.sum(axis=1) <= 1
            # An affine function is known by its values at the origin and one step along each axis.
            values = kernel.terms(np.eye(width + 1, width))[:, is_flat] @ weights[is_flat]
            affine += np.append(values[:-1] - values[-1], values[-1])
            weights[is_flat] = 0.0
        surface = replace(score, theta=np.append(weights, 0.0), norm=np.nan)
        return cls(surface, LinearClassifier(-score.scaling.to_data_units(affine)))


def bump_heights(fit: BinaryResult) -> Floats | None:
    """For each training row the c in w = Σ c·φ(x), which for an SVM is α·y.

    With the RBF kernel that is the height of the row's own bump. Under ℓ₂ every loss has it in
    proportion to α·y at the optimum. Elsewhere there is no such sum, and this is None.
    """
    signed, w = fit.alpha * fit.dataset.y, fit.solution.theta[:-1]
    total = fit.problem.combined(signed)
    if not total.any():
        return None
    factor = (total @ w) / (total @ total)
    adds_up = np.linalg.norm(factor * total - w) <= _MOST_UNEXPLAINED * np.linalg.norm(w)
    return factor * signed if adds_up else None
