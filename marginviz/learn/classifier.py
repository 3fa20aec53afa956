"""A fitted score f, straight or curved, that can be evaluated anywhere and written down."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.kernels import Kernel
from marginviz.learn.prose import number, steady, subscript
from marginviz.learn.scaling import Scaling

_BLOCK = 2000


@dataclass(frozen=True, eq=False)
class Classifier(ABC):
    """θ holds the weights of the terms that f adds up, and then b."""

    theta: Floats

    @property
    def b(self) -> float:
        return float(self.theta[-1])

    @property
    def margin(self) -> float:
        """1/‖w‖, which is infinite for w = 0."""
        return 1 / self.length if self.length else math.inf

    @property
    def line(self) -> Floats | None:
        """(w, b) in the data's units, if the boundary is straight."""
        return None

    @property
    @abstractmethod
    def length(self) -> float:
        """‖w‖."""

    @abstractmethod
    def scores(self, X: Floats) -> Floats: ...

    def grid(self, across: Floats, up: Floats) -> Floats:
        """f of two features, with a row for each of `up`, and a column for each of `across`."""
        nodes = np.stack(np.meshgrid(across, up), axis=-1)
        return self.scores(nodes.reshape(-1, 2)).reshape(len(up), -1)

    @property
    @abstractmethod
    def weights(self) -> Floats:
        """The figures that are worth plotting. The last is b."""

    @property
    @abstractmethod
    def weight_names(self) -> list[str]: ...

    @property
    @abstractmethod
    def equation(self) -> str: ...

    @property
    @abstractmethod
    def description(self) -> str:
        """The weights, to more digits than the equation has."""

    @property
    def _digits(self) -> int:
        """Enough significant digits to give f to about 0.01, even far from the origin."""
        return min(15, max(4, math.ceil(math.log10(max(abs(self.b), 1.0))) + 2))

    def _added(self, value: float) -> str:
        return f"{'−' if value < 0 else '+'} {steady(abs(value), self._digits)}"


class LinearClassifier(Classifier):
    """f(x) = w·x + b, in the data's units."""

    @property
    def line(self) -> Floats:
        return self.theta

    @property
    def length(self) -> float:
        return math.hypot(*self.theta[:-1])

    def scores(self, X: Floats) -> Floats:
        return np.asarray(X @ self.theta[:-1] + self.theta[-1])

    @property
    def weights(self) -> Floats:
        return self.theta

    @property
    def weight_names(self) -> list[str]:
        return [*(f"w{subscript(k)}" for k in range(1, len(self.theta))), "b"]

    @property
    def equation(self) -> str:
        first, *others = self.theta[:-1]
        terms = (f"{self._added(weight)} x{subscript(k)}" for k, weight in enumerate(others, 2))
        return " ".join([f"f(x) = {steady(first, self._digits)} x₁", *terms, self._added(self.b)])

    @property
    def description(self) -> str:
        *w, b = (number(value, max(6, self._digits)).replace(",", "") for value in self.theta)
        return f"w = ({', '.join(w)})   b = {b}"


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

    @property
    def weights(self) -> Floats:
        return np.array([self.norm, self.b])

    @property
    def weight_names(self) -> list[str]:
        return ["‖w‖", "b"]

    @property
    def equation(self) -> str:
        return f"f(x) = w·φ(x) {self._added(self.b)}"

    @property
    def description(self) -> str:
        return f"‖w‖ = {number(self.norm, 6)}, over {len(self.theta) - 1:,} features φ(x)"

    def grid(self, across: Floats, up: Floats) -> Floats:
        shift, unit = self.scaling.shift, self.scaling.unit
        across, up = (across - shift[0]) / unit[0], (up - shift[1]) / unit[1]
        with np.errstate(all="ignore"):
            scores = self.kernel.grid(across, up, self.theta[:-1]) + self.b
        return np.asarray(np.clip(np.nan_to_num(scores), -1e100, 1e100))
