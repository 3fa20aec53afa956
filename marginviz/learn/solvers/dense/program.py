"""The piecewise-linear-quadratic program to which the hinge loss and its relatives reduce."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices
from marginviz.learn.solvers.dense.basis import ConditionedBasis

#: The relative duality gap below which a result is called optimal.
CERTIFIED = 1e-8
#: The gap that a solve on the right active set leaves, which is only rounding error.
FINISHED = 1e-13


@dataclass(frozen=True, eq=False)
class Program:
    """Minimise ½ Σ quadratic·u² + Σᵢ max(lowᵢ·rᵢ, highᵢ·rᵢ), where r = target − u @ rows.

    The dual variable αᵢ lies between lowᵢ and highᵢ. A point's hinge has low 0, and its cost
    as high. A term of the ℓ1 norm has target 0 and low = −high. The first `points` terms are
    points.
    """

    rows: Floats
    target: Floats
    low: Floats
    high: Floats
    quadratic: Floats
    points: int

    @cached_property
    def row_sizes(self) -> Floats:
        return np.abs(self.rows)

    @cached_property
    def curvature(self) -> Floats:
        """`quadratic`, with a trace for each zero: a step along that is long, but finite."""
        return np.where(self.quadratic > 0, self.quadratic, 1e-15 * self.high.min())

    def residuals(self, u: Floats) -> Floats:
        """r, with exact zeros where it is only rounding error."""
        r = self.target - u @ self.rows
        r[np.abs(r) <= 32 * EPSILON * (np.abs(u) @ self.row_sizes + self.target)] = 0.0
        return r

    def objective(self, u: Floats, r: Floats) -> float:
        return float(self.quadratic @ u**2 / 2 + np.maximum(self.low * r, self.high * r).sum())

    def certify(self, u: Floats, alpha: Floats) -> "PrimalDualPair":
        """Bound how far u is from optimal, given any α within its bounds.

        The bound is the duality gap. Along a coordinate with little or no curvature, the
        dual residual is charged over a distance of 1 + ‖u‖∞.
        """
        r = self.residuals(u)
        slackness = np.maximum((self.low - alpha) * r, (self.high - alpha) * r).sum()
        force = np.abs(self.quadratic * u - self.rows @ alpha)
        distance = 1 + np.abs(u).max()
        travel = np.minimum(distance, force / np.maximum(2 * self.quadratic, 1e-200))
        objective = self.objective(u, r)
        # No objective is negative, so it bounds its own gap.
        gap = min(float(slackness + force @ travel), objective)
        return PrimalDualPair(u, alpha, objective, gap)

    def with_only(self, points: Indices) -> "Program":
        """These points, and every term that is not a point."""
        terms = np.concatenate([points, np.arange(self.points, len(self.target))])
        return Program(
            self.rows.take(terms, axis=1),
            self.target[terms],
            self.low[terms],
            self.high[terms],
            self.quadratic,
            len(points),
        )

    def with_hinges(self, rows: Floats, target: Floats, cost: Floats) -> "Program":
        """More terms at the end. They are not points, so no sample or merger can lose them."""
        return self.with_terms(rows, target, np.zeros_like(cost), cost)

    def with_terms(self, rows: Floats, target: Floats, low: Floats, high: Floats) -> "Program":
        return Program(
            np.concatenate([self.rows, rows], axis=1),
            np.concatenate([self.target, target]),
            np.concatenate([self.low, low]),
            np.concatenate([self.high, high]),
            self.quadratic,
            self.points,
        )


@dataclass(frozen=True, eq=False)
class PrimalDualPair:
    """A primal and a dual point, and the gap between them.

    `freedom` counts the directions in which u can move without any term leaving its kink.
    It is None unless u was finished on its active set.
    """

    u: Floats
    alpha: Floats
    objective: float
    gap: float
    freedom: int | None = None

    def within(self, tolerance: float) -> bool:
        return self.gap <= tolerance * self.objective


def hinge_program(basis: ConditionedBasis, lam: float) -> Program:
    """Σ cost·hinge(m) + λ·R. A far row is divided by its length, and its α multiplied."""
    count = basis.rows.shape[1]
    rows, target = basis.rows, np.ones(count)
    costs = target if basis.costs is None else basis.costs
    if basis.lengths is not None:
        rows, target, costs = rows / basis.lengths, target / basis.lengths, costs * basis.lengths
    program = Program(rows, target, np.zeros(count), costs, 2 * lam * basis.ridge, count)
    if not (lam and len(basis.lasso)):
        return program
    length = np.linalg.norm(basis.lasso, axis=1)
    return program.with_terms(basis.lasso.T / length, 0 * length, -lam * length, lam * length)
