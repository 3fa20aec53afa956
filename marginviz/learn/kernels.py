"""Kernels, each as explicit features φ with φ(x)·φ(z) = k(x, z), for the linear solvers to use."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import Any, ClassVar

import numpy as np

from marginviz.learn.arrays import LARGEST_VALUE, Floats, Indices, Mask, frozen
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prose import number

MOST_DEGREE, MOST_RBF_POINTS = 10, 2000
_MOST_MONOMIALS, _MOST_CELLS = 1000, 20_000_000
#: The factorisation stops once every entry of the kernel matrix is right to this much.
_NEGLIGIBLE = 1e-10


@dataclass(frozen=True, eq=False)
class Kernel(ABC):
    """A function of x is a weighted sum of the kernel's `terms`, which may sit at `centres`."""

    centres: Floats

    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    #: The model's options that it takes. They are its further fields, and keywords of `features`.
    options: ClassVar[tuple[str, ...]] = ()
    is_linear: ClassVar[bool] = False
    #: Whether each feature means something by itself, as ℓ1 requires.
    has_own_axes: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def features(cls, Z: Floats, **options: Any) -> "KernelFeatures":
        """Those of the training points."""

    @classmethod
    @abstractmethod
    def describe(cls, **options: Any) -> str:
        """In a few words, for a label."""

    @abstractmethod
    def terms(self, Z: Floats) -> Floats:
        """A row for each point."""

    def grid(
        self, across: Floats, up: Floats, weights: Floats, axes: tuple[int, int], held: Floats
    ) -> Floats:
        """The weighted sum of the terms along two features, with a row for each of `up`."""
        points, sums = np.tile(held, (len(across), 1)), []
        points[:, axes[0]] = across
        for height in up:
            points[:, axes[1]] = height
            sums.append(self.terms(points) @ weights)
        return np.array(sums)


class _ProductKernel(Kernel):
    """Each term is a product of one factor per axis, which makes grids cheap."""

    @abstractmethod
    def factors(self, values: Floats, axis: int) -> Floats: ...

    def grid(
        self, across: Floats, up: Floats, weights: Floats, axes: tuple[int, int], held: Floats
    ) -> Floats:
        for axis in set(range(len(held))) - set(axes):
            weights = weights * self.factors(held[[axis]], axis)[0]
        return (self.factors(up, axes[1]) * weights) @ self.factors(across, axes[0]).T


@dataclass(frozen=True, eq=False)
class KernelFeatures:
    """φ of each training point. A `triangle` T says that terms = values @ T.T."""

    kernel: Kernel
    values: Floats
    triangle: Floats | None = None

    def of_rows(self, chosen: Mask) -> "KernelFeatures":
        values = self.values[chosen]
        is_dense = isinstance(values, np.ndarray)
        return replace(self, values=np.asfortranarray(values) if is_dense else values)

    def coefficients(self, w: Floats) -> Floats:
        """The weights of the kernel's terms, for these weights of the features."""
        return w if self.triangle is None else w @ self._inverse

    @cached_property
    def _inverse(self) -> Floats:
        assert self.triangle is not None
        return np.asarray(np.linalg.inv(self.triangle))


class Linear(Kernel):
    """x·z."""

    name = "linear"
    title = "Linear"
    description = "A straight line."
    is_linear = has_own_axes = True

    @classmethod
    def features(cls, Z: Floats, **options: Any) -> KernelFeatures:
        return KernelFeatures(cls(np.empty((0, Z.shape[1]))), Z)

    @classmethod
    def describe(cls, **options: Any) -> str:
        return ""

    def terms(self, Z: Floats) -> Floats:
        return Z


@dataclass(frozen=True, eq=False)
class Polynomial(_ProductKernel):
    """(γ·x·z + 1)^degree, multiplied out: a feature for each monomial up to that degree."""

    gamma: float
    degree: int

    name = "poly"
    title = "Polynomial"
    description = "(γ·x·z + 1)^degree. Degree 2 can draw circles, ellipses and hyperbolas."
    options = "gamma", "degree"
    has_own_axes = True

    @classmethod
    def features(cls, Z: Floats, **options: Any) -> KernelFeatures:
        kernel = cls(np.empty((0, Z.shape[1])), **options)
        degree = kernel.degree
        count = math.comb(Z.shape[1] + degree, degree)
        most_points = _MOST_CELLS // count
        if count > _MOST_MONOMIALS or len(Z) > most_points:
            raise InputError(
                f"Degree {degree} makes {count:,} monomials of each of {len(Z):,} points. "
                f"The limits are {_MOST_MONOMIALS:,} monomials, and {_MOST_CELLS:,} values "
                "in all. Use a lower degree."
            )
        features = kernel.terms(Z)
        if not np.abs(features).max() <= LARGEST_VALUE:
            raise InputError(
                f"These values are too large to raise to the power {degree}. "
                "Switch on feature scaling, or lower γ."
            )
        return KernelFeatures(kernel, np.asfortranarray(features))

    @classmethod
    def describe(cls, **options: Any) -> str:
        degree, gamma = options["degree"], options["gamma"]
        return f"degree {degree}" if gamma == 1 else f"degree {degree}, γ = {number(gamma)}"

    @cached_property
    def powers(self) -> Indices:
        """A row of exponents for each monomial, the constant first."""
        size = self.centres.shape[1] + 1
        picks = combinations_with_replacement(range(size), self.degree)
        counts = np.array([np.bincount(pick, minlength=size) for pick in picks])[:, 1:]
        return counts.take(np.argsort(counts.sum(axis=1), kind="stable"), axis=0)

    @cached_property
    def _multipliers(self) -> Floats:
        """The square root of each monomial's multinomial coefficient."""
        whole = math.factorial(self.degree)
        parts = ([*row, self.degree - sum(row)] for row in self.powers.tolist())
        return np.sqrt([whole / math.prod(map(math.factorial, part)) for part in parts])

    def terms(self, Z: Floats) -> Floats:
        product = self.factors(Z[:, 0], 0)
        with np.errstate(over="ignore", invalid="ignore"):
            for axis in range(1, Z.shape[1]):
                product *= self.factors(Z[:, axis], axis)
        return product

    def factors(self, values: Floats, axis: int) -> Floats:
        with np.errstate(over="ignore"):
            table = np.vander(math.sqrt(self.gamma) * values, self.degree + 1, increasing=True)
            return np.asarray(table[:, self.powers[:, axis]] * (1 if axis else self._multipliers))


@dataclass(frozen=True, eq=False)
class Gaussian(_ProductKernel):
    """exp(−γ‖x − z‖²). The features are a pivoted Cholesky factor of the kernel matrix."""

    gamma: float

    name = "rbf"
    title = "RBF (Gaussian)"
    description = "exp(−γ‖x − z‖²): a bump at each point. A large γ makes the bumps narrow."
    options = ("gamma",)

    @classmethod
    def features(cls, Z: Floats, **options: Any) -> KernelFeatures:
        if len(Z) > MOST_RBF_POINTS:
            raise InputError(
                f"The RBF kernel takes at most {MOST_RBF_POINTS:,} training points, and there are "
                f"{len(Z):,}. Use fewer points, or the polynomial kernel."
            )
        return _factorised(Z.tobytes(), Z.shape[1], options["gamma"])

    @classmethod
    def describe(cls, **options: Any) -> str:
        return f"RBF, γ = {number(options['gamma'])}"

    def terms(self, Z: Floats) -> Floats:
        return _bumps(Z, self.centres, self.gamma)

    def factors(self, values: Floats, axis: int) -> Floats:
        return _bumps(values[:, None], self.centres[:, [axis]], self.gamma)


def _bumps(Z: Floats, centres: Floats, gamma: float) -> Floats:
    distance = np.zeros((len(Z), len(centres)))
    for axis in range(Z.shape[1]):
        distance += np.subtract.outer(Z[:, axis], centres[:, axis]) ** 2
    # Denormal numbers would slow every product that follows.
    return np.exp(-np.minimum(gamma * distance, 120.0))


@lru_cache(maxsize=2)
def _factorised(points: bytes, dimension: int, gamma: float) -> KernelFeatures:
    """Kept, because a change of C or of the loss needs the same factor again."""
    Z = np.frombuffer(points).reshape(-1, dimension)
    order = np.lexsort(Z.T)  # Ties between pivots must not depend on the order of the rows.
    matrix, unexplained = _bumps(Z, Z, gamma), np.ones(len(Z))
    factor, pivots = np.empty((len(Z), len(Z))), []
    for rank in range(len(Z)):
        checkpoint()
        pivot = order[unexplained[order].argmax()]
        if unexplained[pivot] <= _NEGLIGIBLE:
            break
        column = matrix[pivot] - factor[:rank, pivot] @ factor[:rank]
        factor[rank] = column / math.sqrt(unexplained[pivot])
        factor[rank, np.abs(factor[rank]) < 1e-50] = 0.0
        unexplained -= factor[rank] ** 2
        pivots.append(pivot)
    features = frozen(factor[: len(pivots)].copy().T)
    return KernelFeatures(Gaussian(Z[pivots], gamma), features, np.tril(features[pivots]))


KERNELS: dict[str, type[Kernel]] = {
    kernel.name: kernel for kernel in (Linear, Polynomial, Gaussian)
}
LINEAR = Linear.name
