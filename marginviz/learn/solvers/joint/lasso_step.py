"""Newton's step under ℓ1, by a feature-sign search that frees and zeroes many weights at once."""

import numpy as np

from marginviz.learn.arrays import Floats, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.joint.curvature import cholesky_solver

#: A pull counts as too hard only beyond this multiple of what ℓ1 can hold.
_HOLDS = 1 + 1e-11


def hardest_pulled(force: Floats, lasso: Floats, held: Mask, most: int) -> Mask:
    """Up to this many of the `held` weights, which ℓ1 cannot keep at 0."""
    excess = np.where(held, np.abs(force) - _HOLDS * lasso, 0.0).ravel()
    chosen = np.zeros(force.size, dtype=bool)
    chosen[np.argsort(-excess, kind="stable")[:most]] = True
    return (chosen & (excess > 0)).reshape(force.shape)


def lasso_step(hessian: Floats, gradient: Floats, lasso: Floats, u: Floats) -> Floats:
    """The δ that minimises ½ δᵀHδ + g·δ + Σ lasso·|u + δ|.

    With every weight's sign fixed that is a quadratic. Go towards its minimum, and zero the
    weights that would change sign. Once none would, free the zeros that are pulled too hard.
    """
    step, signs, charged, tried = np.zeros_like(u), np.sign(u), lasso > 0, set()
    for _ in range(10 * len(u) + 10):
        checkpoint()
        moving = (signs != 0) | ~charged
        force = gradient + hessian @ step + lasso * signs
        move = np.zeros_like(u)
        if moving.any():
            move[moving] = -cholesky_solver(hessian[moving][:, moving])[0](force[moving])
        crossing = charged & (signs * (u + step + move) < 0)
        if crossing.any():
            stops = np.where(crossing, -(u + step) / move, np.inf)
            length = _length(hessian, force, move, stops)
            step = np.where(stops <= length, -u, step + length * move)
            signs[stops <= length] = 0.0
            continue
        step = step + move
        force = gradient + hessian @ step
        pulled = ~moving & (np.abs(force) > _HOLDS * lasso)
        # Each set of signs has one minimum, so only rounding error leads back to it.
        if not pulled.any() or signs.tobytes() in tried:
            break
        tried.add(signs.tobytes())
        signs[pulled] = -np.sign(force[pulled])
    return step


def _length(hessian: Floats, force: Floats, move: Floats, stops: Floats) -> float:
    """How far the quadratic keeps falling along the move, if each weight halts at its stop."""
    order = np.argsort(stops)[: np.count_nonzero(stops < np.inf)]
    move, bend, length = move.copy(), hessian @ move, 0.0
    for index in order:
        stop = float(stops[index])
        if length < stop and index != order[0]:
            slope, curvature = float(force @ move), float(bend @ move)
            if slope + (stop - length) * curvature >= 0:
                return length - slope / curvature if slope < 0 else length
        force = force + (stop - length) * bend
        bend = bend - move[index] * hessian[index]
        move[index], length = 0.0, stop
    return length
