"""Kernels, each as explicit features φ with φ(x)·φ(z) = k(x, z), for the linear solvers to use."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial, reduce
from itertools import combinations_with_replacement
from operator import iadd
from typing import Any, ClassVar

import numpy as np

from marginviz.learn.arrays import EPSILON, LARGEST_VALUE, Floats, Indices, Mask, frozen, stretches
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.pivoted_cholesky import pivoted_cholesky
from marginviz.learn.prose import number

MOST_DEGREE, MOST_RBF_POINTS = 10, 20_000
#: The RBF kernel has at most so many features, and never more than it has points.
MOST_BUMPS = 2000
_MOST_MONOMIALS, _MOST_CELLS = 1000, 20_000_000
_POINTS_AT_ONCE, _TILE = 2000, 200
#: No bump is below exp(−this), because denormal numbers would slow every product that follows.
_FAINTEST = 120.0
#: Beyond this many features, distances are quicker by a matrix product than axis by axis.
_FEW_AXES = 3
#: A squared distance may be this many times smaller than the terms that it is the sum of.
_MOST_CANCELLED = 32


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

    def sums(self, Z: Floats, weights: Floats) -> Floats:
        """terms @ weights, without holding all the terms at once."""
        parts = np.array_split(Z, len(Z) // _POINTS_AT_ONCE + 1)
        return np.concatenate([self.terms(part) @ weights for part in parts])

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
        if self.triangle is None:
            return w
        from scipy.linalg import solve_triangular

        return solve_triangular(self.triangle, w.T, trans="T", lower=True, check_finite=False).T

    def interpolating(self, scores: Floats) -> Floats:
        """The w that has these scores at the kernel's centres. It needs a `triangle`."""
        from scipy.linalg import solve_triangular

        assert self.triangle is not None
        return solve_triangular(self.triangle, scores, lower=True, check_finite=False)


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

    def sums(self, Z: Floats, weights: Floats) -> Floats:
        return np.asarray(Z @ weights)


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
    def _picks(self) -> Indices:
        """For each monomial, the `degree` entries of (1, x) that it is the product of."""
        size = self.centres.shape[1] + 1
        picks = np.array(list(combinations_with_replacement(range(size), self.degree)))
        return picks.take(np.argsort(np.count_nonzero(picks, axis=1), kind="stable"), axis=0)

    @cached_property
    def powers(self) -> Indices:
        """A row of exponents for each monomial, the constant first."""
        size = self.centres.shape[1] + 1
        return np.array([np.bincount(pick, minlength=size) for pick in self._picks])[:, 1:]

    @cached_property
    def _multipliers(self) -> Floats:
        """The square root of each monomial's multinomial coefficient."""
        whole = math.factorial(self.degree)
        parts = (Counter(pick).values() for pick in self._picks.tolist())
        return np.sqrt([whole / math.prod(map(math.factorial, part)) for part in parts])

    def terms(self, Z: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            columns = np.vstack([np.ones(len(Z)), math.sqrt(self.gamma) * Z.T])
            product = self._multipliers[:, None] * columns[self._picks[:, 0]]
            for pick in self._picks.T[1:]:
                product *= columns[pick]
        return np.asarray(product.T)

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
        gamma, most = options["gamma"], min(MOST_BUMPS, _MOST_CELLS // max(len(Z), 1))
        if features := cls.factor(Z, gamma, most):
            return features
        raise InputError(
            f"At γ = {number(gamma)}, these {len(Z):,} points need more than {most:,} of the RBF "
            "kernel’s features. Only the exact soft SVM can do without them: the hinge loss with "
            "ℓ₂, a free bias and a C or λ. Use that, lower γ, switch on feature scaling, or train "
            f"on at most {MOST_BUMPS:,} points."
        )

    @staticmethod
    def factor(Z: Floats, gamma: float, most: int) -> KernelFeatures | None:
        """None if it needs more than so many features."""
        if len(Z) > MOST_RBF_POINTS:
            raise InputError(
                f"The RBF kernel takes at most {MOST_RBF_POINTS:,} training points, and there are "
                f"{len(Z):,}. Use fewer points, or the polynomial kernel."
            )
        return _factorised(Z.tobytes(), Z.shape[1], gamma, most)

    @classmethod
    def describe(cls, **options: Any) -> str:
        return f"RBF, γ = {number(options['gamma'])}"

    def terms(self, Z: Floats) -> Floats:
        return _bumps(Z, self.centres, self.gamma)

    def sums(self, Z: Floats, weights: Floats) -> Floats:
        """Most points of a large fit have no bump."""
        used = np.flatnonzero(weights.reshape(len(weights), -1).any(axis=1))
        weights, sums = weights[used], np.zeros((len(Z), *weights.shape[1:]))
        for rows, columns, terms in self.at(used).tiles(Z):
            sums[rows] += terms @ weights[columns]
        return sums

    def grid(
        self, across: Floats, up: Floats, weights: Floats, axes: tuple[int, int], held: Floats
    ) -> Floats:
        used = np.flatnonzero(weights)
        return _ProductKernel.grid(self.at(used), across, up, weights[used], axes, held)

    def at(self, chosen: Indices) -> "Gaussian":
        """With only these of its centres."""
        return replace(self, centres=self.centres[chosen])

    def tiles(self, Z: Floats) -> Iterator[tuple[slice, slice, Floats]]:
        """The terms, in parts that stay in the processor's cache, with their rows and columns."""
        for columns in stretches(len(self.centres), _TILE):
            centres = self.centres[columns]
            for rows in stretches(len(Z), _TILE**2 // len(centres)):
                checkpoint()
                yield rows, columns, _bumps(Z[rows], centres, self.gamma)

    def factors(self, values: Floats, axis: int) -> Floats:
        return _bumps(values[:, None], self.centres[:, [axis]], self.gamma)


def _bumps(Z: Floats, centres: Floats, gamma: float) -> Floats:
    if Z.shape[1] > _FEW_AXES:
        distance = _distances_by_products(Z, centres, gamma)
    else:
        squares = (np.square(each, out=each) for each in map(np.subtract.outer, Z.T, centres.T))
        distance = reduce(iadd, squares)
    distance *= -gamma
    return np.exp(np.maximum(distance, -_FAINTEST, out=distance), out=distance)


def _distances_by_products(Z: Floats, centres: Floats, gamma: float) -> Floats:
    """‖z − c‖² = ‖z‖² + ‖c‖² − 2·z·c, about the centres' median.

    That cancels where two points are much nearer to each other than to the median. Those pairs are
    worked out from their differences, unless their bump is nothing either way.
    """
    middle = np.partition(centres, len(centres) // 2, axis=0)[len(centres) // 2]
    left, right = Z - middle, centres - middle
    sizes = np.add.outer((left**2).sum(axis=1), (right**2).sum(axis=1))
    distance = left @ (-2 * right.T)
    distance += sizes
    rows, columns = np.nonzero(distance < sizes / _MOST_CANCELLED)
    least = distance[rows, columns] - 4 * EPSILON * Z.shape[1] * sizes[rows, columns]
    rows, columns = (each[gamma * least < _FAINTEST] for each in (rows, columns))
    for part in np.array_split(np.arange(len(rows)), len(rows) * Z.shape[1] // 100_000 + 1):
        differences = Z[rows[part]] - centres[columns[part]]
        distance[rows[part], columns[part]] = np.einsum("ij,ij->i", differences, differences)
    return np.asarray(distance)


@lru_cache(maxsize=2)
def _factorised(points: bytes, dimension: int, gamma: float, most: int) -> KernelFeatures | None:
    """Kept, because a change of C or of the loss needs the same factor again."""
    # Sorted, so that ties between pivots do not depend on the order of the rows. Twins are merged,
    # or rounding would give them features that a hard margin could tell apart.
    reverse = np.frombuffer(points).reshape(-1, dimension)[:, ::-1]
    distinct, places = np.unique(reverse, axis=0, return_inverse=True)
    Z = distinct[:, ::-1]
    if not (found := pivoted_cholesky(partial(_bumps, gamma=gamma), Z, min(len(Z), most))):
        return None
    factor, pivots = found
    features = frozen(factor.take(places.ravel(), axis=1).T)
    return KernelFeatures(Gaussian(Z[pivots], gamma), features, np.tril(factor[:, pivots].T))


KERNELS: dict[str, type[Kernel]] = {
    kernel.name: kernel for kernel in (Linear, Polynomial, Gaussian)
}
LINEAR = Linear.name
