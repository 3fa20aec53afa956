"""The objective: penalty_weight·R(w) + loss_weight·Σ cost·loss(m), over θ = (w, b)."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices
from marginviz.learn.far_rows import NO_FAR_ROWS, FarRows, unwieldy_rows
from marginviz.learn.objective.losses import HINGE, Loss
from marginviz.learn.objective.regularisers import L2, NONE, Regulariser

ALL_ROWS = slice(None)


class Problem(ABC):
    """Scaled features X, and what to minimise on them. Each kind has its own margins m.

    One weight is 1 and the other is λ or C, each times its unit. An infinite `loss_weight` is the
    hard margin.
    """

    X: Floats
    loss: Loss
    regulariser: Regulariser
    loss_weight: float
    penalty_weight: float
    penalised_bias: bool
    #: The features fall off in size, each adding to those before, so turning them gains nothing.
    is_graded: bool
    #: What each row's loss is multiplied by, positive and finite. None means all 1.
    costs: Floats | None
    #: The convention's factors on the loss and on R. The weights include them, so a solver has no
    #: use for them: they are for showing a loss or a penalty by itself.
    loss_unit: float
    penalty_unit: float

    is_sparse: ClassVar[bool] = False
    #: Whether X only stands in for features that are too many to write out.
    is_implicit: ClassVar[bool] = False
    #: How far off its margin line the exact solver may leave a point that belongs on it.
    margin_tolerance: ClassVar[float] = 1e-11

    @property
    def is_hard(self) -> bool:
        return self.loss_weight == math.inf

    @property
    def is_regularised(self) -> bool:
        return self.regulariser is not NONE and self.penalty_weight > 0

    @property
    def lam(self) -> float:
        """The λ of Σ cost·loss + λ·R without units, whatever the form and the convention."""
        if not self.is_regularised:
            return 0.0
        return self.penalty_weight / self.loss_weight if self.loss_weight else math.inf

    @property
    @abstractmethod
    def unknowns(self) -> int:
        """The length of θ."""

    @abstractmethod
    def margins(self, theta: Floats) -> Floats: ...

    @abstractmethod
    def descent_margins(self, theta: Floats, rows: slice = ALL_ROWS) -> Floats:
        """m, rounded as descent rounds it."""

    @abstractmethod
    def tangent(self, theta: Floats, row: int) -> tuple[Floats, Floats]:
        """One row's m, as an array of no dimensions, and its gradient by θ."""

    @abstractmethod
    def gradient(self, theta: Floats, m: Floats) -> Floats:
        """The objective's, at θ, whose margins are m."""

    @abstractmethod
    def penalty(self, theta: Floats) -> Floats:
        """R, for one θ or along the last axis of many."""

    @abstractmethod
    def only(self, rows: Indices) -> Self:
        """The same problem on these rows, in this order."""

    @abstractmethod
    def widest_margin(self) -> Self:
        """The hard margin on these points, with ℓ2 and a free bias."""

    @abstractmethod
    def _largest_terms(self, theta: Floats) -> Floats:
        """For each entry of (x, 1), how much it can count for in a margin."""

    @cached_property
    @abstractmethod
    def point_sizes(self) -> Floats:
        """The most that ‖∇m‖² can be, for each point."""

    @property
    def total_size(self) -> float:
        """Σ cost·‖∇m‖², at most."""
        return float(self.charged(self.point_sizes).sum())

    def combined(self, signed: Floats) -> Floats:
        """The w that is Σ signed·x, or a column of it for each of `signed`."""
        return np.asarray(self.X.T @ signed)

    def squared_length(self, w: Floats) -> float:
        """‖w‖²."""
        return float(np.sum(w**2))

    def charged(self, values: Floats) -> Floats:
        """Per-row values, along the last axis, times the rows' costs."""
        return values if self.costs is None else values * self.costs

    @property
    def least_cost(self) -> float:
        return 1.0 if self.costs is None else float(self.costs.min())

    @property
    def mean_cost(self) -> float:
        return 1.0 if self.costs is None else float(self.costs.mean())

    def total_loss(self, m: Floats) -> float:
        """Σ cost·loss(m)."""
        return float(self.charged(self.loss.value(m)).sum())

    def shown_losses(self, m: Floats) -> Floats:
        """loss(m), as the convention has it."""
        return self.loss_unit * self.loss.value(m)

    def rounding(self, theta: Floats) -> Floats | float:
        """A bound on the rounding error in m. A far row has its own, which loosens no other."""
        terms = self._largest_terms(theta)
        bound = min(8 * EPSILON * float(terms @ self.magnitudes), 1e-3)
        if not self.far:
            return bound
        bounds, sizes = np.full(len(self.X), bound), np.abs(self.X[self.far.rows])
        own = 8 * EPSILON * (sizes @ terms[:-1] + terms[-1])
        bounds[self.far.rows] = np.minimum(own, 0.1)
        return bounds

    def settled_margins(self, theta: Floats) -> Floats:
        """m, exactly 1 for the points that only rounding keeps off a margin line."""
        m = self.margins(theta)
        if self.loss.has_support_vectors:
            m[np.abs(m - 1) <= self.margin_tolerance + self.rounding(theta)] = 1.0
        return m

    @cached_property
    def far(self) -> FarRows:
        """The rows that the exact solver must treat apart."""
        if self.is_sparse or self.is_graded:
            return NO_FAR_ROWS
        # Both methods reach the optimum with a tail of 1e9, but the hinge's slows down before that.
        return unwieldy_rows(self.X, self._extremes, 1e6 if self.loss is HINGE else 1e9)

    @cached_property
    def bulk_extremes(self) -> tuple[Floats, Floats]:
        """Each feature's least and greatest value, but for the far rows."""
        if not self.far:
            return self._extremes
        bulk = self.far.without(self.X)
        return bulk.min(axis=0), bulk.max(axis=0)

    @cached_property
    def _extremes(self) -> tuple[Floats, Floats]:
        return self.X.min(axis=0), self.X.max(axis=0)

    @cached_property
    def magnitudes(self) -> Floats:
        """The largest size of each entry of (x, 1), but for the far rows."""
        low, high = self.bulk_extremes
        return np.append(np.maximum(high, -low), 1.0)

    def objective(self, theta: Floats, m: Floats) -> float:
        """The objective at θ, whose margins are m."""
        penalty = self.penalty_weight * float(self.penalty(theta))
        if self.is_hard:
            return penalty
        return penalty + self.loss_weight * self.total_loss(m)

    def penalty_gradient(self, theta: Floats) -> Floats:
        gradient = self.penalty_weight * self.regulariser.gradient(theta)
        if not self.penalised_bias:
            width = self.X.shape[1] + 1
            gradient[width - 1 :: width] = 0.0
        return gradient


@dataclass(frozen=True, eq=False)
class BinaryProblem(Problem):
    """Labels y = ±1, and m = y·(w·x + b)."""

    X: Floats
    y: Floats
    loss: Loss
    regulariser: Regulariser
    loss_weight: float = 1.0
    penalty_weight: float = 1.0
    penalised_bias: bool = False
    is_graded: bool = False
    costs: Floats | None = None
    loss_unit: float = 1.0
    penalty_unit: float = 1.0

    @property
    def unknowns(self) -> int:
        return int(self.X.shape[1] + 1)

    @cached_property
    def signed_rows(self) -> Floats:
        """y·(x, 1) as contiguous (d+1)×n rows, so that m = θ @ signed_rows."""
        return np.vstack([self.X.T * self.y, self.y])

    def signed_point(self, row: int) -> Floats:
        """One column of `signed_rows`."""
        return self.signed_rows[:, row]

    @cached_property
    def point_sizes(self) -> Floats:
        """‖(x, 1)‖² for each point."""
        return np.asarray((self.signed_rows**2).sum(axis=0))

    @property
    def total_size(self) -> float:
        return float(self.charged(self.signed_rows**2).sum())

    def only(self, rows: Indices) -> Self:
        costs = None if self.costs is None else self.costs[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], costs=costs)

    def widest_margin(self) -> Self:
        hard = replace(self, loss=HINGE, loss_weight=math.inf, costs=None)
        return replace(hard, regulariser=L2, penalty_weight=1.0, penalised_bias=False)

    def margins(self, theta: Floats) -> Floats:
        return np.asarray(self.y * (self.X @ theta[:-1] + theta[-1]))

    def descent_margins(self, theta: Floats, rows: slice = ALL_ROWS) -> Floats:
        # Slicing a sparse matrix would copy it.
        return theta @ (self.signed_rows if rows is ALL_ROWS else self.signed_rows[:, rows])

    def tangent(self, theta: Floats, row: int) -> tuple[Floats, Floats]:
        point = self.signed_point(row)
        return point @ theta, point

    def penalty(self, theta: Floats) -> Floats:
        return self.regulariser.value(theta if self.penalised_bias else theta[..., :-1])

    def gradient(self, theta: Floats, m: Floats) -> Floats:
        pull = self.signed_rows @ self.charged(self.loss.slope(m))
        return self.loss_weight * pull + self.penalty_gradient(theta)

    def _largest_terms(self, theta: Floats) -> Floats:
        return np.abs(theta)
