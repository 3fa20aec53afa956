"""The two halves of a Newton step: solving for its direction, and choosing its length.

The curvature matrix may be singular, or span many orders of magnitude.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask

Solver = Callable[[Floats], Floats]

#: From this size a Cholesky factor saves more than importing SciPy costs.
_LARGE = 48
#: Up to this size an inverse takes no longer than one solve.
_SMALL = 8
#: A system with a larger condition number has lost too many digits.
_ILL_CONDITIONED = 1e10


def damped_solver(matrix: Floats, diagonal: Floats | float = 0.0) -> tuple[Solver, float]:
    """For a positive semi-definite matrix plus a diagonal, nudged off singularity.

    Also returns an estimate of the condition number that is left after scaling.
    """
    balanced, scale = _balanced(matrix, diagonal)
    if len(scale) >= _LARGE:
        from scipy.linalg.lapack import dpotrs

        # NumPy factors it. SciPy has threads of its own, and the two sets would fight for cores.
        with suppress(np.linalg.LinAlgError):
            upper = np.linalg.cholesky(balanced).T
            condition = float((upper.diagonal() ** -2).sum())
            return lambda b: scale * dpotrs(upper, scale * b)[0], condition
    scales = scale[:, None] * scale
    try:
        inverse = np.linalg.inv(balanced)
    except np.linalg.LinAlgError:  # Rounding in the matrix has cancelled the nudge.
        return (np.linalg.pinv(balanced) * scales).dot, np.inf
    return (inverse * scales).dot, abs(sum(inverse.diagonal().tolist()))


def solve_damped(matrix: Floats, b: Floats) -> Floats:
    """As `damped_solver`, and quicker for a single right side."""
    if len(b) > _SMALL:
        balanced, scale = _balanced(matrix, 0.0)
        with suppress(np.linalg.LinAlgError):
            return np.asarray(scale * np.linalg.solve(balanced, scale * b))
    return damped_solver(matrix)[0](b)


class ShrinkingSolver:
    """`solve_damped` for parts of one matrix, where each is often the last one less an unknown.

    Rotations take that unknown out of the last factor, in n² steps where a new one would take n³.
    """

    def __init__(self, matrix: Floats) -> None:
        self._matrix, self._chosen = matrix, np.zeros(len(matrix), dtype=bool)
        self._upper: Floats = np.empty((0, 0))
        self._scale: Floats = np.empty(0)

    def solve(self, chosen: Mask, b: Floats) -> Floats:
        if len(b) >= _LARGE:
            from scipy.linalg.lapack import dpotrs

            with suppress(np.linalg.LinAlgError):
                self._factor(chosen)
                return np.asarray(self._scale * dpotrs(self._upper, self._scale * b)[0])
        return solve_damped(self._matrix[chosen][:, chosen], b)

    def _factor(self, chosen: Mask) -> None:
        from scipy.linalg import qr_delete

        gone = np.flatnonzero(~chosen[self._chosen])
        if len(gone) == 1 and not (chosen & ~self._chosen).any():
            turns = np.eye(len(self._scale), order="F")
            _, upper = qr_delete(turns, self._upper, gone[0], 1, "col", True, check_finite=False)
            self._upper, self._scale = np.asfortranarray(upper[:-1]), np.delete(self._scale, gone)
        else:
            balanced, scale = _balanced(self._matrix[chosen][:, chosen], 0.0)
            self._upper, self._scale = np.asarray(np.linalg.cholesky(balanced).T, float), scale
        self._chosen = chosen


def _balanced(matrix: Floats, diagonal: Floats | float) -> tuple[Floats, Floats]:
    """The sum, scaled on both sides to a diagonal of just over 1, and that scale."""
    scale = 1 / np.sqrt(np.maximum(matrix.diagonal() + diagonal, 1e-150))
    balanced = matrix * (scale[:, None] * scale)
    balanced.flat[:: len(scale) + 1] = 1 + 1e-15 * len(scale)
    return balanced, scale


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


def line_search(slope_at: Callable[[float], float], fall: float, longest: float) -> float:
    """A length t at which the objective has all but stopped falling. Its slope at 0 is −fall.

    Slopes keep their digits near the optimum, where differences of values do not.
    """
    short, long, t = 0.0, np.inf, 1.0
    for _ in range(200):
        slope = slope_at(t)
        if abs(slope) <= 0.1 * fall and (slope <= 0 or t >= 1):
            return t
        if slope < 0:
            short = t
        else:
            long = t
        if short >= longest or long - short <= 4 * EPSILON * short:
            break
        t = 2 * t if long == np.inf else (short + long) / 2 if short else t / 8
    return min(long, longest)
