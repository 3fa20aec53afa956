"""The proximal Newton step: minimise ½ δᵀHδ + g·δ + ‖lasso @ (u + δ)‖₁.

Feature-sign search: fix the sign of every ℓ1 term, solve the quadratic, and then zero a term
that changed sign or release a zero term that is being pulled harder than it can hold.
"""

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.linear_system import damped_solver


def lasso_step(hessian: Floats, gradient: Floats, lasso: Floats, u: Floats) -> tuple[Floats, float]:
    """The step δ, and the change that it makes to the ℓ1 norm."""
    weight = np.linalg.norm(lasso, axis=1)
    normals = lasso / weight[:, None]
    before = normals @ u
    before[np.abs(before) <= 16 * EPSILON * (np.abs(normals) @ np.abs(u))] = 0.0
    signs = np.sign(before)
    terms, step = before.copy(), np.zeros_like(u)
    on_axes = np.count_nonzero(normals) == len(normals)
    tried = set()
    for _ in range(10 * len(u) + 10):
        checkpoint()
        zero = signs == 0
        held = normals[zero]
        free = _other_axes(held) if on_axes else _null_space(held)
        force = gradient + hessian @ step + (signs * weight) @ normals
        move = -free @ damped_solver(free.T @ hessian @ free)[0](force @ free)
        change = np.where(zero, 0.0, normals @ move)
        crossing = signs * (terms + change) < 0
        if crossing.any():
            distance = np.where(crossing, -terms / np.where(crossing, change, 1.0), np.inf)
            first = int(distance.argmin())
            step, terms = step + distance[first] * move, terms + distance[first] * change
            signs[first] = terms[first] = 0.0
            continue
        step, terms = step + move, terms + change
        # Each set of signs has one minimum, so only rounding error leads back to it.
        if not zero.any() or signs.tobytes() in tried:
            break
        tried.add(signs.tobytes())
        pull, left = np.zeros_like(weight), -force - hessian @ move
        pull[zero] = held @ left if on_axes else np.linalg.lstsq(held.T, left, rcond=1e-15)[0]
        hardest = int((np.abs(pull) / weight).argmax())
        if abs(pull[hardest]) <= weight[hardest] * (1 + 1e-11):
            break
        signs[hardest] = np.sign(pull[hardest])
    # Where a term keeps its sign, its change is known to more digits than its value.
    kept = (signs == np.sign(before)) & (signs != 0)
    changes = np.where(kept, signs * (normals @ step), np.abs(terms) - np.abs(before))
    return step, float(weight @ changes)


def _other_axes(normals: Floats) -> Floats:
    return np.eye(normals.shape[1])[:, ~normals.any(axis=0)]


def _null_space(normals: Floats) -> Floats:
    """An orthonormal basis of the directions that keep these independent terms unchanged."""
    if not len(normals):
        return np.eye(normals.shape[1])
    return np.asarray(np.linalg.qr(normals.T, mode="complete")[0][:, len(normals) :])
