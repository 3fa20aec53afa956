"""A problem whose X is a sparse matrix, and the duality gap that certifies a θ for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy import sparse

from marginviz.learn.arrays import EPSILON, Floats, Sparse
from marginviz.learn.objective.losses import ConvexLoss
from marginviz.learn.objective.problem import BinaryProblem

#: The sparse solvers are iterative, and leave a support vector within this of its margin line.
ON_MARGIN = 1e-6


@dataclass(frozen=True, eq=False)
class SparseProblem(BinaryProblem):
    """X and `signed_rows` are SciPy arrays here. Shared code may use their @, .T and .shape."""

    is_sparse = True
    margin_tolerance = ON_MARGIN

    @cached_property
    def points(self) -> Sparse:
        """A row y·(x, 1) per point, so that m = points @ θ."""
        ones = sparse.csr_array(np.ones((len(self.y), 1)))
        points = sparse.hstack([cast(Sparse, self.X), ones], format="csr", dtype=np.float64)
        points.sum_duplicates()
        points.data *= np.repeat(self.y, np.diff(points.indptr))
        return points

    @cached_property
    def signed_rows(self) -> Floats:
        return cast(Floats, self.points.T)

    def signed_point(self, row: int) -> Floats:
        points = self.points
        entries = slice(points.indptr[row], points.indptr[row + 1])
        point = np.zeros(points.shape[1])
        point[points.indices[entries]] = points.data[entries]
        return point

    def per_cost(self, value: float) -> Floats | float:
        """The value divided by each row's cost."""
        return value if self.costs is None else value / self.costs

    def fingerprints(self) -> Floats:
        """A random projection of each point, which equal points share."""
        return self.X @ np.random.default_rng(0).random(self.X.shape[1])

    @cached_property
    def penalised(self) -> Floats:
        """1 for each entry of θ that counts in R, and 0 for a free bias."""
        return np.append(np.ones(self.X.shape[1]), float(self.penalised_bias))

    @cached_property
    def magnitudes(self) -> Floats:
        magnitudes = np.zeros(self.points.shape[1])
        np.maximum.at(magnitudes, self.points.indices, np.abs(self.points.data))
        return magnitudes


#: The relative gap below which a result is called optimal, and the one that solvers aim for.
CERTIFIED, AIM = 1e-6, 1e-7


@dataclass(frozen=True, eq=False)
class Certificate:
    """θ and its margins, the dual variables that vouch for it, its objective and relative gap."""

    theta: Floats
    m: Floats
    pull: Floats
    objective: float
    gap: float

    @property
    def holds(self) -> bool:
        return self.gap <= CERTIFIED


def certify(problem: SparseProblem, lam: float, theta: Floats, pull: Floats) -> Certificate:
    """Judge θ, or θ lengthened a hair if that is better, by pulls that need only be near right.

    They are given per unit of cost. For any such α, with Σ cost·αy = 0 if the bias is free, and
    v = Σ cost·αy·(x, 1), the least of Σ cost·loss(m) + λ·R is at least

        Σ cost·loss.dual(α) − ‖v‖²/4λ       for ℓ2
        Σ cost·loss.dual(α)                 for ℓ1, provided that every |vₖ| ≤ λ
    """
    loss = problem.loss
    assert isinstance(loss, ConvexLoss)
    m, stretches = np.asarray(problem.points @ theta), [1.0]
    if loss.has_support_vectors:
        # At a large C, the slack of an m = 0.999999999 outweighs the rest of the gap.
        stretches.append((1 + 64 * EPSILON) / m.min(initial=1.0, where=m > 1 - ON_MARGIN))
    objective, stretch = min(
        (problem.total_loss(s * m) + lam * float(problem.penalty(s * theta)), s) for s in stretches
    )
    if not problem.penalised_bias:
        pull = _balanced(problem, pull)
    v = np.asarray(problem.points.T @ problem.charged(pull)) * problem.penalised
    if problem.regulariser.has_kinks:
        bound = problem.charged(loss.dual(pull / max(1.0, np.abs(v).max() / lam))).sum()
    else:
        bound = problem.charged(loss.dual(pull)).sum() - v @ v / (4 * lam)
    gap = float(np.nan_to_num((objective - bound) / objective, nan=np.inf))
    return Certificate(stretch * theta, stretch * m, problem.charged(pull), objective, gap)


def _balanced(problem: SparseProblem, pull: Floats) -> Floats:
    """The pulls, with the stronger class weakened until Σ cost·αy = 0."""
    charged, y = problem.charged(pull), problem.y
    weaker, stronger = sorted((y > 0, y < 0), key=lambda members: abs(charged[members].sum()))
    total = charged[stronger].sum()
    return np.where(stronger, pull * (charged[weaker].sum() / total), pull) if total else pull
