"""Newton's method with a line search, for Σ cost·loss(m) + Σ penalty(θ), both smooth."""

from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from marginviz.learn.arrays import Floats, Indices, Sparse
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.newton_step import line_search
from marginviz.learn.solvers.sparse.cholesky import Operator, inverse_of
from marginviz.learn.solvers.sparse.problem import SparseProblem

#: The largest block to factor. It takes 8 bytes times its square, and bounds the memory.
MOST_FACTORED = 5000
#: A column is loose once the data's curvature along it is this many times E's.
_LOOSE = 3.0
#: Repeated columns make AᵀDA singular. This share of its diagonal keeps a factor real.
_DAMPING = 1e-13
_MOST_ITERATIONS = 1000
#: Factoring k columns takes about as long as k³ / (speed·(entries of A + overhead)) iterations.
_FACTOR_SPEED, _OVERHEAD = 1000, 30_000
#: A factor is dear and the iterations on it are cheap: their tolerance, and how many at most.
_AFTER_FACTORING = 1e-4, 150


class SmoothFunction(Protocol):
    """A convex function with a continuous slope, applied to each entry of a vector."""

    def slope(self, z: Floats, /) -> Floats: ...

    def curvature(self, z: Floats, /) -> Floats: ...


class NewtonStep(NamedTuple):
    """A full Newton step, and the slopes that it expects to end on.

    `fall` is the Newton decrement: twice the fall in the objective that the step promises.
    """

    dm: Floats
    loss_slope: Floats
    penalty_slope: Floats
    fall: float


class Newton:
    """θ and its margins m, on their way downhill. The functions may change between steps."""

    def __init__(self, problem: SparseProblem, theta: Floats, equations: "NewtonEquations") -> None:
        self._points, self._charged, self._equations = problem.points, problem.charged, equations
        self.theta, self.m = theta, np.asarray(problem.points @ theta)

    def gradient(self, loss: SmoothFunction, penalty: SmoothFunction) -> Floats:
        slope = self._charged(loss.slope(self.m))
        return np.asarray(self._points.T @ slope + penalty.slope(self.theta))

    def advance(
        self,
        loss: SmoothFunction,
        penalty: SmoothFunction,
        gradient: Floats,
        tolerance: float,
        longest: float = 1.0,
    ) -> NewtonStep:
        """One step of up to `longest` times Newton's, whose equations are solved to `tolerance`."""
        theta, m = self.theta, self.m
        D, E = loss.curvature(m), penalty.curvature(theta)
        step = self._equations.solve(self._charged(D), E, -gradient, tolerance)
        dm, fall = np.asarray(self._points @ step), -float(gradient @ step)
        charged = self._charged(dm)

        def slope_at(t: float) -> float:
            return float(loss.slope(m + t * dm) @ charged + penalty.slope(theta + t * step) @ step)

        if fall > 0:
            t = line_search(slope_at, fall, longest)
            self.theta, self.m = theta + t * step, m + t * dm
        return NewtonStep(dm, loss.slope(m) + D * dm, penalty.slope(theta) + E * step, fall)


class NewtonEquations:
    """(AᵀDA + E)·x = b, for one sparse A and a run of diagonal D and E, usually ever harder.

    Conjugate gradients need only products with A. Where they stall, the columns that E does not
    hold in place are the cause, and a Cholesky factor of just those preconditions the rest.

    It turns to factors after `patience` iterations, or as many as a factor would cost. With `wide`,
    E is a ridge: every direction outside the rows' span then has one eigenvalue, which scaling
    the rare columns would scatter.
    """

    def __init__(self, points: Sparse, *, patience: int, wide: bool) -> None:
        self._points, self._patience, self._wide = points, patience, wide
        self._factoring = False

    def solve(self, D: Floats, E: Floats, b: Floats, tolerance: float) -> Floats:
        A = self._points
        if not D.all():
            A, D = A[np.flatnonzero(D)], D[D > 0]
        transposed = A.T
        squares = sparse.csc_array((A.data**2, A.indices, A.indptr), shape=transposed.shape)
        curvature = np.asarray(squares @ D)
        # Along a free bias that no point bends, any step will do: the line search sizes it.
        E = np.where(curvature + E > 0, E + _DAMPING * curvature, min(E.max() or 1.0, 1.0))
        typical_row = float(curvature.sum()) / max(len(D), 1) if self._wide else 0.0
        diagonal = E + np.maximum(curvature, typical_row)
        loose = np.flatnonzero(curvature > _LOOSE * E)
        can_factor = 0 < len(loose) <= MOST_FACTORED

        def product(x: Floats) -> Floats:
            return np.asarray(E * x + transposed @ (D * (A @ x)))

        if not (self._factoring and can_factor):
            factor_cost = len(loose) ** 3 // (_FACTOR_SPEED * (A.nnz + _OVERHEAD))
            most = max(self._patience, factor_cost) if can_factor else _MOST_ITERATIONS
            x, converged = _conjugate_gradients(product, b, lambda r: r / diagonal, tolerance, most)
            if converged or not can_factor:
                return x
            self._factoring = True
        precondition = _factored(A, D, E, loose, E + curvature)
        return _conjugate_gradients(product, b, precondition, *_AFTER_FACTORING)[0]


def _factored(A: Sparse, D: Floats, E: Floats, loose: Indices, diagonal: Floats) -> Operator:
    """The inverse of the loose columns' block, and of the diagonal elsewhere."""
    columns = sparse.diags_array(np.sqrt(D)) @ A[:, loose]
    inverse = inverse_of(sparse.csr_array(columns.T @ columns + sparse.diags_array(E[loose])))

    def precondition(r: Floats) -> Floats:
        z = r / diagonal
        z[loose] = inverse(r[loose])
        return z

    return precondition


def _conjugate_gradients(
    product: Operator, b: Floats, precondition: Operator, tolerance: float, most: int
) -> tuple[Floats, bool]:
    """x, and whether the residual fell by the tolerance. Every iterate is a way downhill."""
    x, residual = np.zeros_like(b), b.copy()
    direction = precondition(residual)
    size = float(residual @ direction)
    goal = tolerance**2 * size
    for _ in range(most):
        checkpoint()
        image = product(direction)
        bend = float(direction @ image)
        if not bend > 0:
            break
        x += size / bend * direction
        residual -= size / bend * image
        scaled = precondition(residual)
        previous, size = size, float(residual @ scaled)
        if size <= goal:
            break
        direction = scaled + size / previous * direction
    return x, size <= goal
