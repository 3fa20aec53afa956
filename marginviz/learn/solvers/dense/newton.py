"""Newton's method with a line search, proximal for ℓ1, for Σ cost·loss(m) + λ·R."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, blocks
from marginviz.learn.cancel import checkpoint
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.solvers.dense.basis import ConditionedBasis
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.dense.working_set import SAMPLE_STRIDE
from marginviz.learn.solvers.newton_step import damped_solver, line_search

_MOST_ITERATIONS = 300
_DIRECT = 5000
#: Relative decrements: the step after one this small lands within rounding of the optimum.
_CONVERGED = 1e-15
_ROUGH = 1e-6
#: Below this relative decrement the whole step nearly always serves, which spares a line search.
_NEAR = 1e-2
#: No step needs to be this many times longer than u.
_BOUNDLESS = 1e6
#: Rounding can change the objective by this share of itself.
_NOISE = 1e-12


class Minimum(NamedTuple):
    """`gap` is the Newton decrement: the fall in the objective that one more step promised."""

    u: Floats
    objective: float
    gap: float


def solve_newton(
    basis: ConditionedBasis,
    loss: SmoothLoss,
    lam: float,
    guess: Floats | None = None,
    *,
    floor: float = 0.0,
    tolerance: float = _CONVERGED,
) -> Minimum:
    """The search ends early once the objective is down to `floor`."""
    rows, quadratic, lasso = basis.rows, 2 * lam * basis.ridge, lam * basis.lasso
    expand, many = partial(_expand, basis, loss, lam), _has_many_points(basis)
    if guess is None and many:
        guess = _fit_of_sample(basis, loss, lam, floor)
    here = None if guess is None else expand(guess)
    total_cost = rows.shape[1] if basis.costs is None else basis.costs.sum()
    if here is None or not here.objective < total_cost * loss.value(np.zeros(1))[0]:
        here = expand(np.zeros(len(rows)))
    squares = many and loss.has_steady_curvature
    previous = gap = np.inf
    for _ in range(_MOST_ITERATIONS):
        checkpoint()
        u, objective, gradient, hessian = here
        if objective <= floor:
            return Minimum(u, objective, objective)
        step, lasso_change = _step(hessian, gradient, lasso, u)
        reach = 1 + np.abs(u).max()
        if np.abs(step).max() > _BOUNDLESS * reach:
            # On the straight part of a loss there is slope but no curvature to stop the step.
            damping = np.abs(gradient).max() / (_BOUNDLESS * reach) * np.eye(len(u))
            step, lasso_change = _step(hessian + damping, gradient, lasso, u)
        last_gap, gap = gap, abs(float(gradient @ step) + lasso_change)
        if objective == previous and abs(gap - last_gap) <= _NOISE * gap:
            break  # The last step went nowhere, and so would this one.
        stalled, previous = gap <= 1e-10 * objective and objective >= previous, objective
        left = gap
        if squares and gap <= CERTIFIED * objective and gap < last_gap < np.inf:
            # Each step squares the gap, so a pass only to see the next one is not worth its time.
            left = gap * (gap / last_gap) ** 2
        if (left <= tolerance * objective or stalled) and not _lets_go(basis, loss, u, step, gap):
            # Along a flat direction the step is only magnified rounding error. Even a short one
            # can then carry a point from the flat part of a loss on to its slope.
            harmless = np.abs(step).max() < 1e-3 and (
                loss.has_steady_curvature or expand(u + step).objective <= objective * (1 + _NOISE)
            )
            return Minimum(u + step if harmless else u, objective, gap)
        if (many or basis.lengths is None) and gap < _NEAR * objective:
            here = expand(u + step)
            if here.objective < objective - gap / 4:
                continue
        constant, curvature = float(quadratic * u @ step) + lasso_change, float(quadratic @ step**2)
        longest = 1.0 if lasso.any() else 64.0
        length = _line_search(basis, loss, u, step, constant, curvature, gap, longest)
        here = expand(u + length * step)
    return Minimum(here.u, here.objective, gap)


def _step(hessian: Floats, gradient: Floats, lasso: Floats, u: Floats) -> tuple[Floats, float]:
    """Newton's step, and the change that it makes to the ℓ1 term."""
    if lasso.any():
        return _lasso_step(hessian, gradient, lasso, u)
    return -damped_solver(hessian)[0](gradient), 0.0


def _lets_go(
    basis: ConditionedBasis, loss: SmoothLoss, u: Floats, step: Floats, gap: float
) -> bool:
    """Whether the step is short only for the curvature of a far row that is losing its pull."""
    if basis.lengths is None or basis.costs is None or not loss.slope(np.array([2.0])) <= 0:
        return False
    _, slope, curvature = loss.expansion(u @ basis.rows)
    dm = step @ basis.rows
    leaving = (curvature * dm > -slope / 2) & (basis.lengths > 1)
    return bool((basis.costs * curvature * dm**2) @ leaving > gap / 10)


class _Expansion(NamedTuple):
    """The objective at u, and the derivatives of its smooth part."""

    u: Floats
    objective: float
    gradient: Floats
    hessian: Floats


def _expand(basis: ConditionedBasis, loss: SmoothLoss, lam: float, u: Floats) -> _Expansion:
    quadratic = 2 * lam * basis.ridge
    objective, gradient, hessian = lam * _penalty(basis, u), quadratic * u, np.diag(quadratic)
    for part in blocks(basis.rows):
        rows = basis.rows[:, part]
        value, slope, curvature = loss.expansion(u @ rows)
        if basis.costs is not None:
            value, slope, curvature = (k * basis.costs[part] for k in (value, slope, curvature))
        objective += float(value.sum())
        gradient += rows @ slope
        hessian += (rows * curvature) @ rows.T
    return _Expansion(u, objective, gradient, hessian)


def _penalty(basis: ConditionedBasis, u: Floats) -> float:
    """R, not counting the rounding error in ℓ1 terms that are meant to be zero."""
    terms = np.abs(basis.lasso @ u)
    real = terms > 16 * EPSILON * (np.abs(basis.lasso) @ np.abs(u))
    return float(basis.ridge @ u**2 + terms @ real)


def _has_many_points(basis: ConditionedBasis) -> bool:
    unknowns, count = basis.rows.shape
    return bool(count > max(_DIRECT, 200 * unknowns))


def _fit_of_sample(basis: ConditionedBasis, loss: SmoothLoss, lam: float, floor: float) -> Floats:
    rows = np.ascontiguousarray(basis.rows[:, ::SAMPLE_STRIDE])
    costs = None if basis.costs is None else basis.costs[::SAMPLE_STRIDE]
    sample = replace(basis, rows=rows, costs=costs, lengths=None)
    # A sample can be separable where the whole is not.
    floor = max(floor, 1e-3 * (1.0 if costs is None else float(costs.mean())))
    return solve_newton(sample, loss, lam / SAMPLE_STRIDE, floor=floor, tolerance=_ROUGH).u


def _line_search(
    basis: ConditionedBasis,
    loss: SmoothLoss,
    u: Floats,
    step: Floats,
    constant: float,
    curvature: float,
    fall: float,
    longest: float,
) -> float:
    """The slope at length t is loss′(m + t·dm) @ (cost·dm) + constant + curvature·t."""
    m, dm = u @ basis.rows, step @ basis.rows
    charged = dm if basis.costs is None else basis.costs * dm

    def slope_at(t: float) -> float:
        of_loss = sum(loss.slope(m[part] + t * dm[part]) @ charged[part] for part in blocks(m))
        return float(of_loss + constant + curvature * t)

    return line_search(slope_at, fall, longest)


def _lasso_step(
    hessian: Floats, gradient: Floats, lasso: Floats, u: Floats
) -> tuple[Floats, float]:
    """The δ that minimises ½ δᵀHδ + g·δ + ‖lasso @ (u + δ)‖₁, and its change to the ℓ1 norm.

    Feature-sign search: fix the sign of every ℓ1 term, solve the quadratic, and then zero a term
    that changed sign or release a zero term that is being pulled harder than it can hold.
    """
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
