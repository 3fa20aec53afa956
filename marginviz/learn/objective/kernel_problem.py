"""A problem whose features are never written out: w = Σ βφ(centre), and θ = (β, b)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.far_rows import NO_FAR_ROWS, FarRows
from marginviz.learn.kernel_matrix import KernelMatrix
from marginviz.learn.objective.problem import BinaryProblem


@dataclass(frozen=True, eq=False)
class KernelProblem(BinaryProblem):
    """The hinge loss with ℓ₂ and a free bias. β is 0 at each centre that is not among its rows."""

    X: KernelMatrix  # type: ignore[assignment]

    is_implicit = True

    def combined(self, signed: Floats) -> Floats:
        beta = np.zeros(self.X.shape[1])
        beta[self.X.rows] = signed
        return beta

    def squared_length(self, w: Floats) -> float:
        return max(0.0, float(w[self.X.rows] @ (self.X @ w)))

    def penalty(self, theta: Floats) -> Floats:
        return np.asarray(self.squared_length(theta[:-1]))

    @cached_property
    def point_sizes(self) -> Floats:
        return np.full(len(self.y), 2.0)

    @cached_property
    def far(self) -> FarRows:
        return NO_FAR_ROWS

    @cached_property
    def magnitudes(self) -> Floats:
        return np.ones(self.unknowns)
