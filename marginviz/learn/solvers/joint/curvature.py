"""The linear system of a Newton step, which has the same form for the softmax and the hinge.

Each point has a weight d for each class. Its curvature by the scores is diag(d) − ddᵀ/Σd.
"""

from collections.abc import Callable
from itertools import combinations, pairwise

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.solvers.joint.program import JointProgram, entries_at

Solver = Callable[[Floats], Floats]

#: The matrix then takes 290 MB, and a few seconds to factor.
MOST_UNKNOWNS = 6000
#: A system with a larger condition number has lost too many digits.
_ILL_CONDITIONED = 1e12
#: The most multiplications that are spent on winning those digits back.
_AFFORDABLE = 4e9
#: Points are taken so many at a time that their products stay in the processor's cache.
_BLOCK = 512


def check_size(unknowns: int) -> None:
    if unknowns > MOST_UNKNOWNS:
        raise InputError(
            f"This joint fit needs {unknowns:,} weights at once, and the limit is "
            f"{MOST_UNKNOWNS:,}. Use one-vs-rest, or fewer features or classes."
        )


class Curvature:
    """That of weighted points, as a function of their scores."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.total = np.maximum(weights.sum(axis=0), 1e-300)
        self.shares = weights / self.total
        # One weight can dwarf the rest. Measuring from its class avoids all cancellation.
        self._heaviest = entries_at(weights.argmax(axis=0))

    def deviations(self, scores: Floats) -> Floats:
        """Each score less its point's weighted mean. Times the weights, that is the product."""
        relative = scores - scores.take(self._heaviest)
        relative -= np.einsum("ki,ki->i", self.shares, relative)
        return relative

    def diagonal(self) -> Floats:
        others, lighter = 1 - self.shares, self.shares.copy()
        lighter.put(self._heaviest, 0.0)
        others.put(self._heaviest, lighter.sum(axis=0))
        return self.weights * others

    def roots(self) -> Floats:
        """For each point i, a matrix S = roots[:, :, i] whose SᵀS is its curvature."""
        pivot = np.zeros_like(self.shares)
        pivot.put(self._heaviest, 1.0)
        lighter, top = self.shares * (1 - pivot), self.shares.take(self._heaviest)
        mean = lighter / (1 + np.sqrt(top)) + np.sqrt(top) * pivot
        return np.asarray(
            np.sqrt(self.weights * (1 - pivot))[:, None] * (np.eye(len(pivot))[:, :, None] - mean)
        )


def hessian(rows: Floats, curvature: Curvature, free: Mask) -> Floats:
    """The points' curvature by the `free` entries of u."""
    classes, columns = np.nonzero(free)
    check_size(len(classes))
    coupling = curvature.shares * np.sqrt(curvature.total)
    if len(classes) == free.size and len(free) ** 2 <= 4 * len(rows):
        return _hessian_by_pairs(rows, coupling)
    matrix, stride = np.zeros((len(classes), len(classes))), max(_BLOCK, len(classes) // 2)
    for start in range(0, rows.shape[1], stride):
        checkpoint()
        spread = coupling[classes, start : start + stride] * rows[columns, start : start + stride]
        matrix -= spread @ spread.T
    edges = pairwise([0, *np.cumsum(free.sum(axis=1))])
    for (first, last), chosen, root in zip(edges, free, np.sqrt(curvature.diagonal()), strict=True):
        scaled = rows[chosen] * root
        matrix[first:last, first:last] = scaled @ scaled.T
    return matrix


def _hessian_by_pairs(rows: Floats, coupling: Floats) -> Floats:
    """Quicker for few classes. Each pair is tied by a spring, whose matrix is symmetric."""
    blocks, roots = np.zeros(2 * (len(coupling), len(rows))), np.sqrt(coupling)
    for one, other in combinations(range(len(coupling)), 2):
        checkpoint()
        scaled = rows * (roots[one] * roots[other])
        spring = scaled @ scaled.T
        blocks[one, :, other] = blocks[other, :, one] = -spring
        blocks[one, :, one] += spring
        blocks[other, :, other] += spring
    return blocks.reshape(len(coupling) * len(rows), -1)


def pin_shifts(matrix: Floats, program: JointProgram, free: Mask) -> Floats:
    """Add curvature where all classes move together. Returns the places and roots of its terms.

    No step has a part along those directions, so this changes nothing but the condition number.
    """
    places = (np.cumsum(free).reshape(free.shape) - 1)[:, program.shiftable].T
    stiffness = matrix.diagonal()[places].sum(axis=1) / len(free) ** 2
    matrix[places[:, :, None], places[:, None]] += stiffness[:, None, None]
    return np.asarray(stiffness)


def newton_solver(
    program: JointProgram, curvature: Curvature, diagonal: Floats, free: Mask
) -> Solver:
    """Solves (the points' curvature + diagonal)·x = b, in the `free` entries of u."""
    matrix, added = hessian(program.rows, curvature, free), diagonal[free]
    matrix.flat[:: len(added) + 1] += added
    stiffness, sizes = pin_shifts(matrix, program, free), matrix.diagonal().copy()
    solve, condition = cholesky_solver(matrix)
    if condition > _ILL_CONDITIONED and curvature.weights.size * matrix.size < _AFFORDABLE:
        floor = added + 1e-29 * sizes + 1e-150
        solve = _solver_from_roots(program, curvature, free, stiffness, floor)

    def solve_free(b: Floats) -> Floats:
        x = np.zeros(free.shape)
        x[free] = solve(b[free])
        return program.centred(x)

    return solve_free


def cholesky_solver(matrix: Floats) -> tuple[Solver, float]:
    """For a positive semi-definite matrix, which is overwritten. Also estimates its condition.

    Unlike an explicit inverse, a factor keeps the error of a singular matrix in its null space.
    """
    scale = 1 / np.sqrt(np.maximum(matrix.diagonal(), 1e-150))
    matrix *= scale
    matrix *= scale[:, None]
    nudge = 4 * EPSILON
    while nudge < 1:
        matrix.flat[:: len(scale) + 1] = 1 + nudge
        try:
            upper = np.linalg.cholesky(matrix.T).T
        except np.linalg.LinAlgError:
            nudge *= 30
        else:
            return _triangular_solver(upper, scale), float((upper.diagonal() ** -2).sum())
    return (lambda b: b * np.nan), np.inf


def _solver_from_roots(
    program: JointProgram, curvature: Curvature, free: Mask, stiffness: Floats, diagonal: Floats
) -> Solver:
    """A QR factorisation of the matrix's square root, which loses half as many digits."""
    classes, columns = np.nonzero(free)
    of_shifts = (np.flatnonzero(program.shiftable)[:, None] == columns) * stiffness[:, None] ** 0.5
    roots = curvature.roots()
    upper = np.vstack([np.diag(np.sqrt(diagonal)), of_shifts])
    stride = max(_BLOCK, 4 * len(classes) // len(free))
    for start in range(0, roots.shape[2], stride):
        checkpoint()
        part = slice(start, start + stride)
        of_points = roots[:, classes, part] * program.rows[columns, part]
        stacked = np.vstack([of_points.transpose(0, 2, 1).reshape(-1, len(classes)), upper])
        upper = np.linalg.qr(stacked, mode="r")
    return _triangular_solver(np.asfortranarray(upper), np.ones(len(upper)))


def _triangular_solver(upper: Floats, scale: Floats) -> Solver:
    from scipy.linalg.lapack import dpotrs

    return lambda b: scale * dpotrs(upper, scale * b)[0]
