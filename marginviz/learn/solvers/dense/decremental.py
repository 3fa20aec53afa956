"""Cauwenberghs and Poggio's decremental method, for many rows of a hinge `Program` at once.

One row's α is lowered to 0, and the optimum follows along a straight line, with the rows that are
held on the margin staying there. At each pivot another row reaches the margin and is held, or a
held row's α reaches a bound and it is let go.
"""

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.program import Program

_MOST_PIVOTS = 100
#: From this many unknowns, the weights are eliminated, which leaves a system for α and the bias.
_LARGE = 24
#: A change in r below this, beside the step, is rounding: the row depends on those that are held.
_NOISE = 1e-11


class Decrements:
    """Arrays have a line for each row that is left out, and a column for each of the `near` rows.

    The other rows keep their α. If one of them should not have, the answer is not the optimum.
    """

    def __init__(
        self, program: Program, u: Floats, alpha: Floats, near: Indices, left_out: Indices
    ) -> None:
        self._program, count = program, len(left_out)
        self._points, self._high = program.rows.T[near], program.high[near]
        self._is_own = near == left_out[:, None]
        self._u = np.tile(u, (count, 1))
        self._alpha = np.where(self._is_own, 0.0, alpha[near])
        self._held = self._free_rows(alpha[near]) & ~self._is_own
        #: What is left of the pull of each line's own row.
        self._leaving = program.rows.T[left_out] * alpha[left_out, None]
        far = alpha.copy()
        far[near] = 0.0
        self._far_force = program.rows @ far - self._leaving * ~self._is_own.any(axis=1)[:, None]

    def solve(self) -> tuple[Floats, Floats]:
        """u, and the near rows' α."""
        going = everything = np.arange(len(self._u))
        for _ in range(_MOST_PIVOTS):
            checkpoint()
            if not len(going := going[self._pivot(going)]):
                break
        # One more solve removes the rounding error that the steps have added up.
        force = self._far_force + self._alpha @ self._points - self._program.quadratic * self._u
        step, change = self._on_margin(everything, force, 1 - self._u @ self._points.T)
        step[~self._held.any(axis=1) & (self._program.quadratic[-1] == 0), -1] = 0.0
        return self._u + step, np.clip(self._alpha + change, 0, self._high)

    def _free_rows(self, alpha: Floats) -> Mask:
        """Those with α between its bounds, if independent. Else pivots choose among them."""
        free = (alpha > 1e-9 * alpha.max()) & (alpha < (1 - 1e-9) * self._high)
        is_independent = (
            free.any() and np.linalg.matrix_rank(self._points[free], 1e-7) == free.sum()
        )
        return np.asarray(free & is_independent)

    def _pivot(self, lines: Indices) -> Mask:
        """Go on to the next event. Returns which lines have further to go."""
        u, alpha, held = self._u[lines], self._alpha[lines], self._held[lines]
        step, change = self._on_margin(lines, -self._leaving[lines], np.zeros(held.shape))
        r, fall = 1 - u @ self._points.T, step @ self._points.T
        noise = _NOISE * (1 + np.abs(step).max(axis=1, keepdims=True))
        arrives = np.where(fall > 0, alpha > 0, alpha < self._high) & (np.abs(fall) > noise)
        room = np.where(change > 0, self._high - alpha, -alpha)
        lengths = np.where(held, room / change, r / fall).clip(0)
        can_end = np.where(held, np.abs(change) > _NOISE * self._alpha.max(), arrives)
        lengths[~can_end | self._is_own[lines]] = np.inf
        length, rows = lengths.min(axis=1, keepdims=True).clip(max=1), lengths.argmin(axis=1)
        self._u[lines], self._alpha[lines] = u + length * step, alpha + length * change
        self._leaving[lines] *= 1 - length
        stopped = np.asarray(length[:, 0] < 1)
        event, rising = (lines[stopped], rows[stopped]), change[stopped, rows[stopped]] > 0
        bound = rising * self._high[rows[stopped]]
        self._alpha[event] = np.where(self._held[event], bound, self._alpha[event])
        self._held[event] ^= True
        return stopped

    def _on_margin(self, lines: Indices, force: Floats, r: Floats) -> tuple[Floats, Floats]:
        """The step and the change in α with step @ held = r, and curvature·step = force + held @ α.

        Lines that hold fewer rows than others are padded with equations α = 0.
        """
        held, curvature = self._held[lines], self._program.curvature
        slots = np.argsort(~held, axis=1, kind="stable")[:, : held.sum(axis=1).max()]
        at = np.arange(len(lines))[:, None], slots
        points, r = self._points[slots] * held[at][..., None], r[at] * held[at]
        cut = len(curvature) - 1 if len(curvature) > _LARGE else 0
        gone, kept, size = points[..., :cut], points[..., cut:], len(curvature) - cut
        moved, diagonal = gone / curvature[:cut], np.arange(size + slots.shape[1])
        matrix = np.zeros((len(lines), len(diagonal), len(diagonal)))
        matrix[:, :size, size:], matrix[:, size:, :size] = -kept.mT, kept
        matrix[:, size:, size:] = moved @ gone.mT
        matrix[:, diagonal[:size], diagonal[:size]] = curvature[cut:]
        matrix[:, diagonal[size:], diagonal[size:]] += ~held[at]
        sides = np.hstack([force[:, cut:], r - (moved @ force[:, :cut, None])[..., 0]])
        solution = np.linalg.solve(matrix, sides[..., None])[..., 0]
        change = np.zeros(held.shape)
        change[at] = solution[:, size:]
        rest = force[:, :cut] / curvature[:cut] + (solution[:, None, size:] @ moved)[:, 0]
        return np.hstack([rest, solution[:, :size]]), change
