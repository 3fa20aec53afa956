"""Newton's step by preconditioned conjugate gradients, which never forms the Hessian."""

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.joint.curvature import MOST_UNKNOWNS, Curvature, Solver
from marginviz.learn.solvers.joint.program import JointProgram

#: Up to this many multiplications, forming the Hessian takes less time than the calls here.
_SMALL = 5e6
_MOST_PRODUCTS = 2000


class InexactSteps:
    """Gives steps for as long as they cost less than exact ones would."""

    def __init__(self, program: JointProgram, rough: bool) -> None:
        self._program, self._rough, count = program, rough, len(program.costs)
        unknowns = program.shape[0] * program.shape[1]
        self._has_fallback = unknowns <= MOST_UNKNOWNS
        # About as many products with the Hessian as take the time of forming and factoring it.
        budget = unknowns // 5 * (1 + unknowns // (3 * count))
        self._budget = budget if self._has_fallback else _MOST_PRODUCTS
        self._pays = count * unknowns**2 > _SMALL

    def solve(self, curvature: Curvature, gradient: Floats, objective: float) -> Floats | None:
        """The step, the more exactly the less it promises. None once an exact one is needed."""
        if not self._pays:
            return None
        program, precondition = self._program, self._preconditioner(curvature)
        step, residual = np.zeros(gradient.shape), -gradient
        direction = precondition(residual)
        first = size = float(np.vdot(residual, direction))
        enough = max(first * min(0.02, np.sqrt(first / objective)), 1e-26 * objective)
        if first < 1e-10 * objective:  # This step will be the certificate.
            enough = min(enough, 1e-22 * objective)
        rows = program.rows
        if self._rough:
            enough, (rows, curvature) = 0.03 * first, _most_curved(rows, curvature)
        for _ in range(self._budget):
            checkpoint()
            if not size > enough:
                return step
            pulls = curvature.weights * curvature.deviations(direction @ rows)
            product = pulls @ rows.T + program.quadratic * direction
            length = size / np.vdot(direction, product)
            step, residual = step + length * direction, residual - length * product
            scaled = precondition(residual)
            previous, size = size, float(np.vdot(residual, scaled))
            direction = scaled + size / previous * direction
        self._pays = not self._has_fallback
        return step if self._pays else None

    def _preconditioner(self, curvature: Curvature) -> Solver:
        """The Hessian's inverse if all points had the mean curvature. The rows are uncorrelated."""
        program = self._program
        total = -curvature.weights @ curvature.shares.T
        np.fill_diagonal(total, 0.0)
        np.fill_diagonal(total, -total.sum(axis=1))
        sizes, axes = np.linalg.eigh(total + total.trace() / len(total) ** 2)
        sizes = np.maximum(sizes, 1e-14 * sizes[-1])[:, None] + program.quadratic
        return lambda b: program.centred(axes @ (axes.T @ b / sizes))


def _most_curved(rows: Floats, curvature: Curvature) -> tuple[Floats, Curvature]:
    """Without the points whose class is all but certain, if they are many."""
    doubts = curvature.total - curvature.weights.max(axis=0)
    kept = np.flatnonzero(doubts >= 0.01 * doubts.mean())
    if 2 * len(kept) > len(doubts):
        return rows, curvature
    return rows.take(kept, axis=1), Curvature(curvature.weights.take(kept, axis=1))
