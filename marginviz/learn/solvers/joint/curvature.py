"""The linear system of a Newton step, which has the same form for the softmax and the hinge.

Each point has a weight d for each class. Its curvature by the scores is diag(d) − ddᵀ/Σd.
"""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import combinations, pairwise, product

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

    @cached_property
    def diagonal(self) -> Floats:
        others, lighter = 1 - self.shares, self.shares.copy()
        lighter.put(self._heaviest, 0.0)
        others.put(self._heaviest, lighter.sum(axis=0))
        return np.asarray(self.weights * others)

    def roots(self) -> Floats:
        """For each point i, a matrix S = roots[:, :, i] whose SᵀS is its curvature."""
        pivot = np.zeros_like(self.shares)
        pivot.put(self._heaviest, 1.0)
        lighter, top = self.shares * (1 - pivot), self.shares.take(self._heaviest)
        mean = lighter / (1 + np.sqrt(top)) + np.sqrt(top) * pivot
        return np.asarray(
            np.sqrt(self.weights * (1 - pivot))[:, None] * (np.eye(len(pivot))[:, :, None] - mean)
        )


def without_shifts(program: JointProgram, curvature: Curvature, free: Mask) -> Mask:
    """Leads depend only on differences, so one class may stand still: the one held most firmly."""
    moving = free.copy()
    moving[curvature.diagonal.sum(axis=1).argmax(), program.shiftable] = False
    return moving


def hessian(rows: Floats, curvature: Curvature, free: Mask) -> Floats:
    """The points' curvature by the `free` entries of u."""
    classes, columns = np.nonzero(free)
    check_size(len(classes))
    coupling, whole = curvature.shares * np.sqrt(curvature.total), np.asarray(free.all(axis=1))
    # Pair by pair takes fewer multiplications, but more calls.
    is_quicker = len(free) ** 2 <= 4 * len(rows) and rows.size > 4 * _BLOCK
    if is_quicker and len(classes) == whole.sum() * len(rows):
        return _hessian_by_pairs(rows, coupling, whole)
    matrix, stride = np.zeros((len(classes), len(classes))), max(_BLOCK, len(classes) // 2)
    for start in range(0, rows.shape[1], stride):
        checkpoint()
        spread = coupling[classes, start : start + stride] * rows[columns, start : start + stride]
        matrix -= spread @ spread.T
    edges = pairwise([0, *np.cumsum(free.sum(axis=1))])
    for (first, last), chosen, root in zip(edges, free, np.sqrt(curvature.diagonal), strict=True):
        scaled = rows[chosen] * root
        matrix[first:last, first:last] = scaled @ scaled.T
    return matrix


def _hessian_by_pairs(rows: Floats, coupling: Floats, moving: Mask) -> Floats:
    """Each pair of classes is tied by a spring, whose matrix is symmetric."""
    count, places, roots = int(moving.sum()), np.cumsum(moving) - 1, np.sqrt(coupling)
    blocks = np.zeros(2 * (count, len(rows)))
    for pair in combinations(range(len(moving)), 2):
        checkpoint()
        scaled = rows * (roots[pair[0]] * roots[pair[1]])
        spring = scaled @ scaled.T
        for one, other in product([places[end] for end in pair if moving[end]], repeat=2):
            blocks[one, :, other] += spring if one == other else -spring
    return blocks.reshape(count * len(rows), count * len(rows))


def newton_solver(
    program: JointProgram, curvature: Curvature, diagonal: Floats, free: Mask
) -> Solver:
    """Solves (the points' curvature + diagonal)·x = b, in the `free` entries of u.

    In a shiftable column, b and x sum to 0 and the diagonal is the same for all classes.
    """
    moving = without_shifts(program, curvature, free)
    matrix = hessian(program.rows, curvature, moving)
    matrix.flat[:: len(matrix) + 1] += diagonal[moving]
    # The diagonal acts on what is left of a shiftable column once its mean is taken off.
    entries = np.nonzero(moving)[1].argsort(kind="stable")
    entries = entries[program.shiftable.repeat(moving.sum(axis=0))].reshape(-1, len(free) - 1)
    means = diagonal[0, program.shiftable] / len(free)
    matrix[entries[:, :, None], entries[:, None]] -= means[:, None, None]
    floor = 1e-29 * matrix.diagonal() + 1e-150
    solve, condition = cholesky_solver(matrix)
    if condition > _ILL_CONDITIONED and curvature.weights.size * matrix.size < _AFFORDABLE:
        root = np.diag(np.sqrt(diagonal[moving] + floor))
        root[entries[:, :, None], entries[:, None]] -= np.sqrt(means)[:, None, None] / (
            1 + math.sqrt(len(free))
        )
        solve = _solver_from_roots(program.rows, curvature, moving, root)

    def solve_free(b: Floats) -> Floats:
        x = np.zeros(free.shape)
        x[moving] = solve(b[moving])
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
            upper = np.asarray(np.linalg.cholesky(matrix.T).T, dtype=float)
        except np.linalg.LinAlgError:
            nudge *= 30
        else:
            return _triangular_solver(upper, scale), float((upper.diagonal() ** -2).sum())
    return (lambda b: b * np.nan), np.inf


def _solver_from_roots(rows: Floats, curvature: Curvature, free: Mask, upper: Floats) -> Solver:
    """By a QR factorisation of the matrix's square root, which loses half as many digits.

    `upper` starts as the root of all that is not the points' curvature.
    """
    (classes, columns), roots = np.nonzero(free), curvature.roots()
    stride = max(_BLOCK, 4 * len(classes) // len(free))
    for start in range(0, roots.shape[2], stride):
        checkpoint()
        part = slice(start, start + stride)
        of_points = roots[:, classes, part] * rows[columns, part]
        stacked = np.vstack([of_points.transpose(0, 2, 1).reshape(-1, len(classes)), upper])
        upper = np.asarray(np.linalg.qr(stacked, mode="r"))
    return _triangular_solver(np.asfortranarray(upper), np.ones(len(upper)))


def _triangular_solver(upper: Floats, scale: Floats) -> Solver:
    from scipy.linalg.lapack import dpotrs

    return lambda b: scale * dpotrs(upper, scale * b)[0]
