"""A fitted score f, straight or curved, that can be evaluated anywhere."""

import math
from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.kernels import Kernel
from marginviz.learn.scaling import Scaling

_BLOCK = 2000


@dataclass(frozen=True, eq=False)
class Classifier:
    """f(x) = w·x + b, for θ = (w, b) in the data's units."""

    theta: Floats

    @property
    def length(self) -> float:
        """‖w‖."""
        return math.hypot(*self.theta[:-1])

    def scores(self, X: Floats) -> Floats:
        return np.asarray(X @ self.theta[:-1] + self.theta[-1])


@dataclass(frozen=True, eq=False)
class KernelClassifier(Classifier):
    """θ weighs the kernel's terms of the scaled x. `norm` is ‖w‖ in the features' space."""

    kernel: Kernel
    scaling: Scaling
    norm: float

    @property
    def length(self) -> float:
        return self.norm

    def scores(self, X: Floats) -> Floats:
        blocks = np.array_split(self.scaling.apply(X), len(X) // _BLOCK + 1)
        with np.errstate(all="ignore"):
            sums = [self.kernel.terms(block) @ self.theta[:-1] for block in blocks]
        return np.asarray(np.concatenate(sums) + self.theta[-1])

    def grid(self, across: Floats, up: Floats) -> Floats:
        """f with a row for each of `up`, and a column for each of `across`."""
        columns, rows = (
            self.kernel.factors((values - self.scaling.shift[k]) / self.scaling.unit[k], k)
            for k, values in enumerate((across, up))
        )
        with np.errstate(all="ignore"):
            scores = (rows * self.theta[:-1]) @ columns.T + self.theta[-1]
        return np.asarray(np.clip(np.nan_to_num(scores), -1e100, 1e100))
