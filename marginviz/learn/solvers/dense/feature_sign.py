"""Newton's step under ℓ1: the δ that minimises ½ δᵀHδ + g·δ + ‖lasso @ (u + δ)‖₁.

Feature-sign search: fix the sign of every ℓ1 term, solve the quadratic, and then zero a term that
changed sign or release a zero term that is being pulled harder than it can hold. One term at a
time, that always descends. Many terms are changed in batches, for as long as that descends too.
"""

from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.newton_step import ShrinkingSolver, solve_damped

_FIRST_BATCH = 8


class _Point(NamedTuple):
    """A step, and after it the ℓ1 terms and the signs that they are to keep."""

    step: Floats
    terms: Floats
    signs: Floats


def lasso_step(hessian: Floats, gradient: Floats, lasso: Floats, u: Floats) -> tuple[Floats, float]:
    """δ, and its change to the ℓ1 norm."""
    model = _Model(hessian, gradient, lasso, u)
    point, tried = model.start, set()
    growth = 2 if len(u) > _FIRST_BATCH else 1
    batch, excess = _FIRST_BATCH if growth > 1 else 1, np.zeros(len(lasso))
    for _ in range(10 * len(u) + 10):
        released = _releasing(point, excess, batch)
        if batch == 1:
            point = model.walk(released)
        elif model.value(trial := model.leap(released)) < model.value(point):
            point = trial
        else:
            batch = max(min(batch, int(np.count_nonzero(excess))) // 4, 1)
            continue
        # Each set of signs has one minimum, so only rounding error leads back to it.
        if point.signs.all() or point.signs.tobytes() in tried:
            break
        if not (excess := model.excess_pull(point)).any():
            break
        tried.add(point.signs.tobytes())
        batch = min(growth * batch, len(u))
    return point.step, model.norm_change(point)


def _releasing(point: _Point, excess: Floats, count: int) -> _Point:
    """The point, with signs for that many of the zero terms that are pulled hardest.

    Of terms that are pulled alike, as those of equal features are, only the first is released.
    """
    signs, sizes = point.signs.copy(), np.abs(excess)
    if count == 1:
        hardest = sizes.argmax(axis=0, keepdims=True)
    else:
        hardest = np.unique(-np.log1p(sizes).round(9), return_index=True)[1][:count]
    signs[hardest] += np.sign(excess[hardest])
    return _Point(point.step, point.terms, signs)


class _Model:
    """The ℓ1 norm is weight @ |terms|, where terms = normals @ (u + δ)."""

    def __init__(self, hessian: Floats, gradient: Floats, lasso: Floats, u: Floats) -> None:
        self._hessian, self._gradient = hessian, gradient
        self._weight = np.linalg.norm(lasso, axis=1)
        self._normals = normals = lasso / self._weight[:, None]
        self._on_axes = np.count_nonzero(normals) == len(normals)
        self._among = ShrinkingSolver(hessian)
        terms = normals @ u
        terms[np.abs(terms) <= 16 * EPSILON * (np.abs(normals) @ np.abs(u))] = 0.0
        self.start = _Point(np.zeros_like(u), terms, np.sign(terms))

    def value(self, point: _Point) -> float:
        slope = self._gradient + self._hessian @ point.step / 2
        return float(slope @ point.step) + self.norm_change(point)

    def norm_change(self, point: _Point) -> float:
        # Where a term keeps its sign, its change is known to more digits than its value.
        kept = (point.signs == self.start.signs) & (point.signs != 0)
        others = np.abs(point.terms) - np.abs(self.start.terms)
        changes = np.where(kept, point.signs * (self._normals @ point.step), others)
        return float(self._weight @ changes)

    def walk(self, point: _Point) -> _Point:
        """Towards the minimum for these signs, stopping to zero each term that would lose its."""
        while True:
            move, change = self._to_minimum(point)
            step, terms, signs = point
            crossing = signs * (terms + change) < 0
            if not crossing.any():
                return _Point(step + move, terms + change, signs)
            distance = np.where(crossing, -terms / np.where(crossing, change, 1.0), np.inf)
            first = int(distance.argmin())
            point = _Point(step + distance[first] * move, terms + distance[first] * change, signs)
            point.signs[first] = point.terms[first] = 0.0

    def leap(self, point: _Point) -> _Point:
        """As `walk`, but zeroing all such terms at once, which need not descend."""
        while True:
            move, change = self._to_minimum(point)
            crossing = point.signs * (point.terms + change) < 0
            if not crossing.any():
                return _Point(point.step + move, point.terms + change, point.signs)
            point.signs[crossing] = 0.0

    def excess_pull(self, point: _Point) -> Floats:
        """The pull on each zero term as a share of what it can hold, where that is above 1."""
        zero, pull = point.signs == 0, np.zeros_like(self._weight)
        held, left = self._normals[zero], -self._slope(point.step, point.signs)
        pull[zero] = held @ left if self._on_axes else np.linalg.lstsq(held.T, left, 1e-15)[0]
        share = pull / self._weight
        return np.where(np.abs(share) > 1 + 1e-11, share, 0.0)

    def _slope(self, step: Floats, signs: Floats) -> Floats:
        smooth = self._gradient + self._hessian @ step
        return np.asarray(smooth + (signs * self._weight) @ self._normals)

    def _to_minimum(self, point: _Point) -> tuple[Floats, Floats]:
        """The changes of step and terms, if those without a sign are zero and the rest are free."""
        checkpoint()
        zero: Mask = point.signs == 0
        held, hessian = self._normals[zero], self._hessian
        if not len(held):
            move = -solve_damped(hessian, self._slope(point.step, point.signs))
        elif self._on_axes:
            move, free = -point.terms[zero] @ held, ~held.any(axis=0)
            force = self._slope(point.step + move, point.signs)
            move[free] = -self._among.solve(free, force[free])
        else:
            axes, triangle = np.linalg.qr(held.T, mode="complete")
            move, free = np.zeros(len(axes)), axes[:, len(held) :]
            if point.terms[zero].any():
                along = np.linalg.solve(triangle[: len(held)].T, point.terms[zero])
                move = -axes[:, : len(held)] @ along
            force = self._slope(point.step + move, point.signs)
            move -= free @ solve_damped(free.T @ hessian @ free, force @ free)
        return move, np.where(zero, -point.terms, self._normals @ move)
