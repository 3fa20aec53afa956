"""Solving with a sparse positive definite matrix, such as that of the words which texts share.

Rare words seldom meet. Unknowns that do not meet have a diagonal block, and are eliminated all at
once. A few such rounds halve the matrix, and so leave an eighth of the work for a dense factor.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import solve_triangular

from marginviz.learn.arrays import Floats, Mask, Sparse
from marginviz.learn.cancel import checkpoint

Operator = Callable[[Floats], Floats]

#: A round pays if the unknowns that it eliminates, times the square of all of them, come to this.
_WORTH_A_ROUND = 5e7


def inverse_of(matrix: Sparse) -> Operator:
    """Raises `LinAlgError` if rounding has left it indefinite."""
    checkpoint()
    diagonal = matrix.diagonal()
    if not (diagonal > 0).all():
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    apart = _apart(matrix)
    if np.count_nonzero(apart) * len(apart) ** 2 < _WORTH_A_ROUND:
        return _dense_inverse(matrix.toarray())
    first, rest = np.flatnonzero(apart), np.flatnonzero(~apart)
    scale, rows = 1 / np.sqrt(diagonal[first]), matrix[rest]
    links = sparse.csr_array(rows[:, first] * scale)
    transposed = links.T
    inner = inverse_of(rows[:, rest] - links @ transposed)

    def solve(b: Floats) -> Floats:
        x, half = np.empty_like(b), scale * b[first]
        x[rest] = inner(b[rest] - links @ half)
        x[first] = scale * (half - transposed @ x[rest])
        return x

    return solve


def _apart(matrix: Sparse) -> Mask:
    """The unknowns that have fewer neighbours than any of those has. No two of them meet."""
    count = matrix.shape[0]
    ranks = np.diff(matrix.indptr) + np.arange(count) / max(count, 1)
    return np.asarray(np.minimum.reduceat(ranks[matrix.indices], matrix.indptr[:-1]) == ranks)


def _dense_inverse(matrix: Floats) -> Operator:
    factor = np.linalg.cholesky(matrix)

    def solve(b: Floats) -> Floats:
        half = solve_triangular(factor, b, lower=True, check_finite=False)
        return np.asarray(solve_triangular(factor, half, lower=True, trans="T", check_finite=False))

    return solve
