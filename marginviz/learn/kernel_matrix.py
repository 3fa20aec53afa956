"""The RBF kernel's matrix where it is too large to hold, worked out as it is needed."""

from dataclasses import dataclass, field
from typing import cast

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask, frozen
from marginviz.learn.kernels import Gaussian, KernelFeatures

#: Each figure of a fit asks for the same product again, and there may be a fit for each class.
_MOST_KEPT = 16
_SAMPLE = 100
#: With more features than this, the dual is the quicker way.
_SHORT_FACTOR = 300


@dataclass(frozen=True, eq=False)
class KernelMatrix:
    """The kernel's terms at some of its own centres. It stands in for a matrix of features."""

    kernel: Gaussian
    rows: Indices
    _products: dict[bytes, Floats] = field(default_factory=dict, init=False, repr=False)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.kernel.centres)

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.kernel.centres)

    @property
    def typical_row_sum(self) -> float:
        sample = self.kernel.centres[self.rows[:: len(self.rows) // _SAMPLE + 1]]
        return float(self.kernel.sums(sample, np.ones(self.shape[1])).mean())

    def __getitem__(self, chosen: Indices | Mask) -> "KernelMatrix":
        return KernelMatrix(self.kernel, self.rows[chosen])

    def __matmul__(self, weights: Floats) -> Floats:
        if weights.ndim > 1:
            return self.kernel.sums(self.kernel.centres[self.rows], weights)
        key = (weights + 0.0).tobytes()
        if (product := self._products.get(key)) is None:
            if len(self._products) >= _MOST_KEPT:
                self._products.clear()
            product = frozen(self.kernel.sums(self.kernel.centres[self.rows], weights))
            self._products[key] = product
        return product

    def among(self, chosen: Indices) -> Floats:
        """The square part for these rows."""
        kernel = self.kernel.at(self.rows[chosen])
        block = np.empty((len(chosen), len(chosen)))
        for rows, columns, terms in kernel.tiles(kernel.centres):
            block[rows, columns] = terms
        return block


def factor_or_matrix(Z: Floats, gamma: float) -> KernelFeatures:
    """For a model that can be fitted with either."""
    if features := Gaussian.factor(Z, gamma, _SHORT_FACTOR):
        return features
    kernel = Gaussian(np.ascontiguousarray(Z), gamma)
    return KernelFeatures(kernel, cast(Floats, KernelMatrix(kernel, np.arange(len(Z)))))
