"""A fitted score f, straight or curved, that can be evaluated anywhere and written down."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.kernels import Kernel
from marginviz.learn.prose import number, steady, subscript
from marginviz.learn.scaling import Scaling
from marginviz.learn.schemes import ClassSplit, Scheme

#: An equation or a description with more weights than this does not list them.
_MOST_IN_EQUATION, _MOST_LISTED = 2, 5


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

    def scaled(self, scaling: Scaling) -> "Classifier":
        """Its weights as the solver has them, for reading only. A kernel's have no other units.

        So `scaled(scaling).margin` is the margin that was maximised.
        """
        return self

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

    @property
    def each_row(self) -> tuple["Classifier", ...]:
        """A binary score for each row of w."""
        return (self,)

    def predict(self, X: Floats) -> Indices:
        """The index of each row's class."""
        return (self.scores(X) > 0).astype(np.intp)

    def part(self, split: ClassSplit | None) -> "Classifier":
        """Of several classes, the binary score of this split. Otherwise the whole."""
        return self

    def minus(self, other: "Classifier") -> Self:
        """The difference from another score of the same terms."""
        return replace(self, theta=self.theta - other.theta)

    @abstractmethod
    def grid(self, across: Floats, up: Floats) -> Floats:
        """f of two features, with a row for each of `up`, and a column for each of `across`."""

    @abstractmethod
    def sliced(self, axes: tuple[int, int], held: Floats) -> "Classifier":
        """With a `grid` and a `line` along these two features, and the others as in `held`."""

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

    def scaled(self, scaling: Scaling) -> "LinearClassifier":
        return LinearClassifier(scaling.to_scaled_units(self.theta))

    def scores(self, X: Floats) -> Floats:
        return np.asarray(X @ self.theta[:-1] + self.theta[-1])

    def grid(self, across: Floats, up: Floats) -> Floats:
        return np.asarray(np.add.outer(self.theta[1] * up + self.b, self.theta[0] * across))

    def sliced(self, axes: tuple[int, int], held: Floats) -> "LinearClassifier":
        w = self.theta[:-1]
        b = self.b + np.delete(w, axes) @ np.delete(held, axes)
        return LinearClassifier(np.append(w[list(axes)], b))

    @property
    def weights(self) -> Floats:
        return self.theta

    @property
    def weight_names(self) -> list[str]:
        return [*(f"w{subscript(k)}" for k in range(1, len(self.theta))), "b"]

    @property
    def equation(self) -> str:
        if len(self.theta) - 1 > _MOST_IN_EQUATION:
            return f"f(x) = w·x {self._added(self.b)}"
        first, *others = self.theta[:-1]
        terms = (f"{self._added(weight)} x{subscript(k)}" for k, weight in enumerate(others, 2))
        return " ".join([f"f(x) = {steady(first, self._digits)} x₁", *terms, self._added(self.b)])

    @property
    def description(self) -> str:
        if (count := len(self.theta) - 1) > _MOST_LISTED:
            used = np.count_nonzero(self.theta[:-1])
            return f"‖w‖ = {number(self.length, 6)}, with {used:,} of {count:,} weights not 0"
        digits = max(6 if count <= _MOST_IN_EQUATION else 4, self._digits)
        *w, b = (number(value, digits).replace(",", "") for value in self.theta)
        return f"w = ({', '.join(w)})   b = {b}"


@dataclass(frozen=True, eq=False)
class KernelClassifier(Classifier):
    """θ weighs the kernel's terms of the scaled x. `norm` is ‖w‖ in the features' space."""

    kernel: Kernel
    scaling: Scaling
    norm: float
    axes: tuple[int, int] = (0, 1)
    held: Floats | None = None

    @property
    def length(self) -> float:
        return self.norm

    def scores(self, X: Floats) -> Floats:
        with np.errstate(all="ignore"):
            sums = self.kernel.sums(self.scaling.apply(X), self.theta[:-1])
        return np.asarray(sums + self.theta[-1])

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

    def minus(self, other: Classifier) -> Self:
        """Its norm cannot be told from the terms."""
        return replace(super().minus(other), norm=math.nan)

    def sliced(self, axes: tuple[int, int], held: Floats) -> "KernelClassifier":
        return replace(self, axes=axes, held=held)

    def grid(self, across: Floats, up: Floats) -> Floats:
        shift, unit, (first, second) = self.scaling.shift, self.scaling.unit, self.axes
        across, up = (across - shift[first]) / unit[first], (up - shift[second]) / unit[second]
        held = np.zeros(2) if self.held is None else self.scaling.apply(self.held)
        with np.errstate(all="ignore"):
            scores = self.kernel.grid(across, up, self.theta[:-1], self.axes, held) + self.b
        return np.asarray(np.clip(np.nan_to_num(scores), -1e100, 1e100))


@dataclass(frozen=True, eq=False)
class MulticlassClassifier(Classifier):
    """A score for each of `rows`, which share their terms. θ has a column for each."""

    rows: tuple[Classifier, ...]
    scheme: Scheme

    @classmethod
    def of(cls, rows: list[Classifier], scheme: Scheme) -> "MulticlassClassifier":
        return cls(np.column_stack([row.theta for row in rows]), tuple(rows), scheme)

    @cached_property
    def length(self) -> float:
        """That of all the rows together."""
        return math.hypot(*(row.length for row in self.rows))

    def scaled(self, scaling: Scaling) -> "MulticlassClassifier":
        return self.of([row.scaled(scaling) for row in self.rows], self.scheme)

    def scores(self, X: Floats) -> Floats:
        return replace(self.rows[0], theta=self.theta).scores(X)

    @property
    def each_row(self) -> tuple[Classifier, ...]:
        return self.rows

    def predict(self, X: Floats) -> Indices:
        return np.asarray(self.scheme.standings(self.scores(X)).argmax(axis=1))

    def part(self, split: ClassSplit | None) -> Classifier:
        """The whole, for a split that its scheme does not have."""
        if split not in self.scheme.splits:
            return self
        if self.scheme.is_joint:
            return self.rows[split.positive].minus(self.rows[split.negative or 0])
        return self.rows[self.scheme.splits.index(split)]

    def grid(self, across: Floats, up: Floats) -> Floats:
        """The last axis runs over the rows of w."""
        return np.stack([row.grid(across, up) for row in self.rows], axis=-1)

    def sliced(self, axes: tuple[int, int], held: Floats) -> "MulticlassClassifier":
        return self.of([row.sliced(axes, held) for row in self.rows], self.scheme)

    @property
    def weights(self) -> Floats:
        """Those of each row in turn, each ending in its b."""
        return np.concatenate([row.weights for row in self.rows])

    @property
    def weight_names(self) -> list[str]:
        return self.rows[0].weight_names * len(self.rows)

    @property
    def equation(self) -> str:
        x = "φ(x)" if self.rows[0].line is None else "x"
        if self.scheme.largest_wins:
            return f"the largest fₖ(x) = wₖ·{x} + bₖ wins"
        return f"each pair’s f(x) = w·{x} + b has a vote"

    @property
    def description(self) -> str:
        return f"{len(self.rows):,} scores, {self.scheme.title.lower()}"
