"""The coordinates of a joint problem. Every class has the same ones, which suit the features."""

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.solvers.dense.basis import ConditionedBasis, condition, row_weights
from marginviz.learn.solvers.joint.program import JointProgram


class JointBasis:
    """The problem as a `program` in u, and the way between u and θ."""

    def __init__(self, problem: JointProblem) -> None:
        self._problem, count, lam = problem, len(problem.X), problem.lam
        unsigned = BinaryProblem(
            np.asfortranarray(problem.X),  # Sums down a column are then exact to rounding.
            np.ones(count),
            problem.loss,
            problem.regulariser,
            # Conjugate gradients need uncorrelated features at any λ, so ask as for a tiny one.
            penalty_weight=min(lam, 1e-100),
            penalised_bias=problem.penalised_bias,
            is_graded=problem.is_graded,
            costs=problem.costs,
        )
        if problem.is_regularised and problem.regulariser.has_kinks:
            self._basis, lasso, stretch = _scaled_axes(unsigned)
        else:
            self._basis, stretch = condition(unsigned), 1.0
            lasso = np.zeros(len(self._basis.rows))
        rivals = np.arange(problem.class_count)[:, None] != problem.labels
        self.program = JointProgram(
            rows=self._basis.rows,
            labels=problem.labels,
            costs=problem.charged(np.ones(count)),
            target=rivals * float(problem.loss is HINGE),
            quadratic=2 * lam * self._basis.ridge,
            lasso=lam * lasso,
            stretch=stretch,
        )

    def coordinates(self, theta: Floats) -> Floats:
        rows = theta.reshape(self._problem.class_count, -1)
        return self.program.centred(np.array([self._basis.coordinates(row) for row in rows]))

    def weights(self, u: Floats) -> Floats:
        """θ, with its rows as near to summing to 0 as the objective allows."""
        u = self.program.centred(u)
        if self.program.lasso.any():
            # ℓ1 is least with a column's median at 0, and an even number of classes has many.
            ordered, count = np.sort(u, axis=0), len(u)
            shift = np.clip(u.mean(axis=0), ordered[(count - 1) // 2], ordered[count // 2])
            u = u - np.where(self.program.shiftable, 0.0, shift)
        if not self._problem.far:
            # Scores are of the order of 1, unless ℓ2 keeps them smaller.
            sizes = np.maximum(np.abs(u).max(axis=0), self.program.quadratic == 0)
            u = np.where(np.abs(u) <= 4 * EPSILON * sizes, 0.0, u)
        theta = np.array([self._basis.weights(row) for row in u])
        if self.program.lasso.any() and not self._problem.penalised_bias:
            theta[:, -1] -= theta[:, -1].mean()
        return theta.ravel()


def _scaled_axes(problem: BinaryProblem) -> tuple[ConditionedBasis, Floats, float]:
    """For ℓ1, whose zeros must stay on the axes. Also gives each axis's charge, and the stretch.

    A penalised bias ties the problem to its origin, so the features are then not centred.
    """
    low, high = problem.bulk_extremes
    bulk, weights = problem.far.without(problem.X), row_weights(problem)
    weights = None if weights is None else problem.far.without(weights)
    mean = np.where(low == high, low, np.average(bulk, 0, weights))
    spread = np.sqrt(np.average((bulk - mean) ** 2, 0, weights))
    centre = 0 * mean if problem.penalised_bias else mean
    size = np.hypot(spread, mean - centre)
    unit = np.append(np.where(size > 0, size, 1.0), 1.0)
    charges = np.append(1 / unit[:-1], float(problem.penalised_bias))
    basis = ConditionedBasis(
        rows=np.vstack([(problem.X - centre).T, problem.y]) / unit[:, None],
        ridge=np.zeros(len(unit)),
        lasso=np.diag(charges)[charges > 0],
        expand=np.diag(1 / unit),
        contract=np.diag(unit),
        centre=centre,
        reach=np.maximum(high - centre, centre - low),
    )
    return basis, charges, float((size[spread > 0] / spread[spread > 0]).max(initial=1.0))
