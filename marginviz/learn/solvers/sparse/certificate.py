"""The duality gap of Σ loss(m) + λ·R, which bounds how far any θ is from optimal.

For any pulls α, one per point, with Σ αy = 0 if the bias is free, and v = Σ αy·(x, 1):

    optimum ≥ Σ loss.dual(α) − ‖v‖²/4λ       for ℓ2
    optimum ≥ Σ loss.dual(α)                 for ℓ1, provided that every |vₖ| ≤ λ
"""

from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.objective.losses import ConvexLoss
from marginviz.learn.solvers.sparse.problem import ON_MARGIN, SparseProblem

#: The relative gap below which a result is called optimal, and the one that solvers aim for.
CERTIFIED, AIM = 1e-6, 1e-7


@dataclass(frozen=True, eq=False)
class Certificate:
    """θ and its margins, the pulls that vouch for it, its objective and the relative gap."""

    theta: Floats
    m: Floats
    pull: Floats
    objective: float
    gap: float

    @property
    def holds(self) -> bool:
        return self.gap <= CERTIFIED


def certify(problem: SparseProblem, lam: float, theta: Floats, pull: Floats) -> Certificate:
    """Judge θ, or θ lengthened a hair if that is better, by pulls that need only be near right."""
    loss = problem.loss
    assert isinstance(loss, ConvexLoss)
    m, stretches = np.asarray(problem.points @ theta), [1.0]
    if loss.has_support_vectors:
        # At a large C, the slack of an m = 0.999999999 outweighs the rest of the gap.
        stretches.append((1 + 64 * EPSILON) / m.min(initial=1.0, where=m > 1 - ON_MARGIN))
    objective, stretch = min(
        (float(loss.value(s * m).sum() + lam * problem.penalty(s * theta)), s) for s in stretches
    )
    if not problem.penalised_bias:
        pull = _balanced(pull, problem.y)
    v = np.asarray(problem.points.T @ pull) * problem.penalised
    if problem.regulariser.has_kinks:
        bound = loss.dual(pull / max(1.0, np.abs(v).max() / lam)).sum()
    else:
        bound = loss.dual(pull).sum() - v @ v / (4 * lam)
    gap = float(np.nan_to_num((objective - bound) / objective, nan=np.inf))
    return Certificate(stretch * theta, stretch * m, pull, objective, gap)


def _balanced(pull: Floats, y: Floats) -> Floats:
    """The pulls, with the stronger class weakened until Σ αy = 0."""
    weaker, stronger = sorted((y > 0, y < 0), key=lambda members: abs(pull[members].sum()))
    total = pull[stronger].sum()
    return np.where(stronger, pull * (pull[weaker].sum() / total), pull) if total else pull
