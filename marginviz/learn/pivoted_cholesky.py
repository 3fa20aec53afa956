"""A factor F of a kernel matrix with a unit diagonal, K ≈ FᵀF, from only those rows that it needs.

Each round factorises what is left of K among some candidates, and then extends the new rows to all
the points by one product. The work is n·rank², and K itself is never formed.
"""

from collections.abc import Callable

import numpy as np

from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.cancel import checkpoint

#: It stops once every entry of K is right to this much.
_NEGLIGIBLE = 1e-10
_CANDIDATES = 500
#: A pivot has at least this share of the largest diagonal entry left, or rounding errors grow.
_THRESHOLD = 0.03


def pivoted_cholesky(
    kernel: Callable[[Floats, Floats], Floats], Z: Floats, most: int
) -> tuple[Floats, Indices] | None:
    """F and its pivots, or None if it needs more than `most` rows."""
    from scipy.linalg import solve_triangular
    from scipy.linalg.lapack import dpstrf

    factor, unexplained = np.empty((most, len(Z))), np.ones(len(Z))
    pivots = np.empty(0, dtype=np.intp)
    while (worst := unexplained.max()) > _NEGLIGIBLE:
        checkpoint()
        candidates, least = _candidates(unexplained, worst)
        known = factor[: len(pivots)]
        among = known[:, candidates]
        left = kernel(Z[candidates], Z[candidates])
        left -= among.T @ among if len(pivots) else 0.0
        np.fill_diagonal(left, unexplained[candidates])
        triangle, order, rank, _ = dpstrf(left.T, tol=least, lower=True, overwrite_a=True)
        if len(pivots) + rank > most:
            return None
        chosen = candidates[order[:rank] - 1]
        if len(candidates) == len(Z):
            rows = np.tril(triangle[:, :rank]).T[:, order.argsort()]
        else:
            rows = kernel(Z[chosen], Z) - known[:, chosen].T @ known
            rows = solve_triangular(triangle[:rank, :rank], rows, lower=True, check_finite=False)
        rows[np.abs(rows) < 1e-50] = 0.0  # Denormal numbers would slow every product.
        factor[len(pivots) : len(pivots) + rank], pivots = rows, np.append(pivots, chosen)
        unexplained -= np.einsum("ij,ij->j", rows, rows)
    return factor[: len(pivots)], pivots


def _candidates(unexplained: Floats, worst: float) -> tuple[Indices, float]:
    """Some points, the worst among them, and the least pivot that may be taken from them."""
    points = np.flatnonzero(unexplained > _NEGLIGIBLE)
    if len(points) <= _CANDIDATES:
        return points, _NEGLIGIBLE
    least = max(_NEGLIGIBLE, _THRESHOLD * worst)
    points = np.flatnonzero(unexplained > least)
    return np.union1d(points[:: len(points) // _CANDIDATES + 1], unexplained.argmax()), least
