"""Newton's step by preconditioned conjugate gradients, which never forms the Hessian."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.joint.curvature import MOST_UNKNOWNS, Curvature, Solver
from marginviz.learn.solvers.joint.program import JointProgram

#: Up to this many multiplications, forming the Hessian takes less time than the calls here.
_SMALL = 5e6
_MOST_PRODUCTS = 2000
#: A step that promises less than this share of the objective may serve as the certificate.
_LAST = 1e-11
#: A search that needs more steps than this is given the curvature of every point.
_MOST_THINNED = 15


class InexactSteps:
    """Gives steps for as long as they cost less than exact ones would."""

    def __init__(self, program: JointProgram) -> None:
        self._program, self._taken, count = program, 0, len(program.costs)
        unknowns = program.shape[0] * program.shape[1]
        self._has_fallback = unknowns <= MOST_UNKNOWNS
        # About as many products with the Hessian as take the time of forming and factoring it.
        budget = unknowns // 5 * (1 + unknowns // (3 * count))
        self._budget = budget if self._has_fallback else _MOST_PRODUCTS
        self._pays = count * unknowns**2 > _SMALL

    def solve(
        self, u: Floats, objective: float, gradient: Floats, curvature: Curvature
    ) -> Floats | None:
        """The step, the more exactly the less it promises. None once an exact one is needed."""
        if not self._pays:
            return None
        program, rows = self._program, self._program.rows
        precondition = _preconditioner(program, curvature)
        promise = float(np.vdot(gradient, precondition(gradient)))
        is_last, self._taken = promise < _LAST * objective, self._taken + 1
        if self._taken <= _MOST_THINNED and not is_last:
            rows, curvature = _most_curved(rows, curvature)

        def product(direction: Floats) -> Floats:
            pulls = curvature.weights * curvature.deviations(direction @ rows)
            return np.asarray((rows @ pulls.T).T + program.quadratic * direction)

        enough = promise * min(0.03, max(np.sqrt(promise / objective), 1e-5))
        for step, residual, size in islice(_search(product, precondition, -gradient), self._budget):
            if is_last:
                force = -residual - program.quadratic * (u + step)
                if program.penalty_gap(u, force, objective) <= CERTIFIED / 20 * objective:
                    return step
            if not size > (1e-26 * objective if is_last else enough):
                return step
        self._pays = not self._has_fallback
        return step if self._pays else None


def _search(
    product: Solver, precondition: Solver, residual: Floats
) -> Iterator[tuple[Floats, Floats, float]]:
    """Ever better x for product(x) = residual, each with what is left and the size of that."""
    x, direction, previous = np.zeros(residual.shape), np.zeros(residual.shape), np.inf
    while True:
        checkpoint()
        scaled = precondition(residual)
        size = float(np.vdot(residual, scaled))
        yield x, residual, size
        direction, previous = scaled + size / previous * direction, size
        bent = product(direction)
        length = size / np.vdot(direction, bent)
        x, residual = x + length * direction, residual - length * bent


def _preconditioner(program: JointProgram, curvature: Curvature) -> Solver:
    """The Hessian's inverse if all points had the mean curvature. The rows are uncorrelated."""
    total = -curvature.weights @ curvature.shares.T
    np.fill_diagonal(total, 0.0)
    np.fill_diagonal(total, -total.sum(axis=1))
    sizes, axes = np.linalg.eigh(total + total.trace() / len(total) ** 2)
    sizes = np.maximum(sizes, 1e-14 * sizes[-1])[:, None] + program.quadratic
    return lambda b: program.centred(axes @ (axes.T @ b / sizes))


def _most_curved(rows: Floats, curvature: Curvature) -> tuple[Floats, Curvature]:
    """Without the points that add next to nothing to any class's curvature, if they are many."""
    diagonal = curvature.diagonal
    kept = np.flatnonzero((diagonal >= 0.02 * diagonal.mean(axis=1, keepdims=True)).any(axis=0))
    if len(kept) > 0.6 * rows.shape[1]:
        return rows, curvature
    return rows.take(kept, axis=1), Curvature(curvature.weights.take(kept, axis=1))
