"""Solving with a curvature matrix that may be singular or span many orders of magnitude."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from marginviz.learn.arrays import Floats

Solver = Callable[[Floats], Floats]

#: From this size a Cholesky factor saves more than importing SciPy costs.
_LARGE = 48
#: A system with a larger condition number has lost too many digits.
_ILL_CONDITIONED = 1e10


def damped_solver(matrix: Floats, diagonal: Floats | float = 0.0) -> tuple[Solver, float]:
    """For a positive semi-definite matrix plus a diagonal, nudged off singularity.

    Also returns an estimate of the condition number that is left after scaling.
    """
    size = matrix.diagonal() + diagonal
    scale = 1 / np.sqrt(np.maximum(size, 1e-150))
    scales = scale[:, None] * scale
    balanced = matrix * scales
    balanced.flat[:: len(size) + 1] = 1 + 1e-15 * len(size)
    if len(size) >= _LARGE:
        from scipy.linalg.lapack import dpotrs

        # NumPy factors it. SciPy has threads of its own, and the two sets would fight for cores.
        with suppress(np.linalg.LinAlgError):
            upper = np.linalg.cholesky(balanced).T
            condition = float((upper.diagonal() ** -2).sum())
            return lambda b: scale * dpotrs(upper, scale * b)[0], condition
    try:
        inverse = np.linalg.inv(balanced)
    except np.linalg.LinAlgError:  # Rounding in the matrix has cancelled the nudge.
        return (np.linalg.pinv(balanced) * scales).dot, np.inf
    return (inverse * scales).dot, abs(float(inverse.trace()))


def normal_equations(rows: Floats, weight: Floats, diagonal: Floats) -> Solver:
    """A solver for ((rows·weight) @ rows.T + diagonal)·x = b.

    Forming the product squares the condition number. Where that has cost too many digits,
    a slower QR factorisation of the rows themselves takes over.
    """
    roots = rows * np.sqrt(weight)
    product = roots @ roots.T
    solve, condition = damped_solver(product, diagonal)
    if condition < _ILL_CONDITIONED:
        return solve
    floor = np.diag(np.sqrt(diagonal + 1e-28 * (product.diagonal() + diagonal) + 1e-150))
    factor = np.linalg.inv(np.linalg.qr(np.vstack([roots.T, floor]), mode="r"))
    return lambda b: factor @ (b @ factor)
