"""Newton's method with a line search, proximal for ℓ1, for Σ cost·loss(m) + λ·R."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, blocks
from marginviz.learn.cancel import checkpoint
from marginviz.learn.objective.losses import SmoothLoss
from marginviz.learn.solvers.dense.basis import MANY_FEATURES, ConditionedBasis
from marginviz.learn.solvers.dense.feature_sign import lasso_step
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.dense.working_set import SAMPLE_STRIDE
from marginviz.learn.solvers.newton_step import line_search, solve_damped

_MOST_ITERATIONS = 300
_MOST_ROUGH_ITERATIONS = 25
_DIRECT = 5000
#: From this many products, the Hessian is most of the work.
_MANY_PRODUCTS = 2e6
#: Relative decrements: the step after one this small lands within rounding of the optimum.
_CONVERGED = 1e-15
_ROUGH = 1e-5
#: Below this relative decrement the whole step nearly always serves, which spares a line search.
_NEAR = 1e-2
#: Below this one, a step leaves the Hessian the same to within a few percent.
_STILL = 2e-3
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
    rough: bool = False,
) -> Minimum:
    """A `rough` answer will do as a guess. The search ends early at an objective of `floor`."""
    quadratic, lasso = 2 * lam * basis.ridge, lam * basis.lasso
    expand, many = partial(_expand, basis, loss, lam), _has_many_points(basis)
    here = _start(basis, loss, lam, guess, floor)
    costly = _has_costly_hessian(basis)
    squares = many and loss.has_steady_curvature
    previous = gap = np.inf
    for _ in range(_MOST_ROUGH_ITERATIONS if rough else _MOST_ITERATIONS):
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
        if rough and gap <= _ROUGH * objective:
            return Minimum(u + step, objective, gap)
        left, short = gap, np.abs(step).max() < 1e-3
        if squares and gap <= CERTIFIED * objective and gap < last_gap < np.inf:
            # Each step squares the gap, so a pass only to see the next one is not worth its time.
            left = gap * (gap / last_gap) ** 2
        if costly and short and left > _CONVERGED * objective and gap <= CERTIFIED * objective:
            left = gap * _drift(basis, loss, u, step) ** 2
        if (left <= _CONVERGED * objective or stalled) and not _lets_go(basis, loss, u, step, gap):
            # Along a flat direction the step is only magnified rounding error. Even a short one
            # can then carry a point from the flat part of a loss on to its slope.
            harmless = short and (
                loss.has_steady_curvature
                or _objective(basis, loss, lam, u + step) <= objective * (1 + _NOISE)
            )
            return Minimum(u + step if harmless else u, objective, gap)
        if (many or basis.lengths is None) and gap < _NEAR * objective:
            here = expand(u + step, hessian if rough and gap < _STILL * objective else None)
            if here.objective < objective - gap / 4:
                continue
        constant, curvature = float(quadratic * u @ step) + lasso_change, float(quadratic @ step**2)
        longest = 1.0 if lasso.any() else 64.0
        length = _line_search(basis, loss, u, step, constant, curvature, gap, longest)
        here = expand(u + length * step)
    return Minimum(here.u, here.objective, gap)


def evident_minimum(basis: ConditionedBasis, loss: SmoothLoss, floor: float) -> Floats | None:
    """A u near the minimum of a loss that falls for ever, if that can be shown to have one.

    The pulls that Newton's step predicts balance exactly. If they are all positive, no direction
    raises some m without lowering another: Stiemke's lemma.
    """
    u = solve_newton(basis, loss, 0.0, floor=floor, rough=True).u
    _, objective, gradient, hessian = _expand(basis, loss, 0.0, u)
    if not floor < objective < np.inf:
        return None
    curvatures = np.linalg.eigvalsh(hessian)
    if not curvatures[0] > 1e-8 * curvatures[-1]:  # Rounding error could pass for balance.
        return None
    _, slope, curvature = loss.expansion(u @ basis.rows)
    dm = -solve_damped(hessian, gradient) @ basis.rows
    return u if (curvature * dm <= -slope / 4).all() else None


def _start(
    basis: ConditionedBasis, loss: SmoothLoss, lam: float, guess: Floats | None, floor: float
) -> "_Expansion":
    """At the guess, or else at the fit of a cheaper problem, if that is better than zero."""
    rows = basis.rows
    # Single precision takes less time, and its digits serve for all steps but the last. Under ℓ1
    # its rounding would share a weight out between equal features.
    if guess is None and _has_costly_hessian(basis) and rows.itemsize > 4 and not len(basis.lasso):
        single = replace(basis, rows=rows.astype(np.float32))
        guess = solve_newton(single, loss, lam, floor=floor, rough=True).u
    elif guess is None and _has_many_points(basis):
        guess = _fit_of_sample(basis, loss, lam, floor)
    total_cost = rows.shape[1] if basis.costs is None else basis.costs.sum()
    if guess is not None:
        here = _expand(basis, loss, lam, guess)
        if here.objective < total_cost * loss.value(np.zeros(1))[0]:
            return here
    return _expand(basis, loss, lam, np.zeros(len(rows)))


def _step(hessian: Floats, gradient: Floats, lasso: Floats, u: Floats) -> tuple[Floats, float]:
    """Newton's step, and the change that it makes to the ℓ1 term."""
    if lasso.any():
        return lasso_step(hessian, gradient, lasso, u)
    return -solve_damped(hessian, gradient), 0.0


def _drift(basis: ConditionedBasis, loss: SmoothLoss, u: Floats, step: Floats) -> float:
    """The largest share by which a point's curvature changes, and so by which the step misses."""
    before, after = (loss.curvature(each @ basis.rows) for each in (u, u + step))
    return float((np.abs(after - before) / np.maximum(before, 1e-100)).max())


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


def _expand(
    basis: ConditionedBasis, loss: SmoothLoss, lam: float, u: Floats, known: Floats | None = None
) -> _Expansion:
    """A `known` Hessian is kept."""
    quadratic, precision = 2 * lam * basis.ridge, basis.rows.dtype
    objective, gradient, hessian = lam * _penalty(basis, u), quadratic * u, np.diag(quadratic)
    for part in blocks(basis.rows):
        rows = basis.rows[:, part]
        value, slope, curvature = loss.expansion(u.astype(precision, copy=False) @ rows)
        if basis.costs is not None:
            value, slope, curvature = (k * basis.costs[part] for k in (value, slope, curvature))
        objective += float(value.sum())
        gradient += rows @ slope.astype(precision, copy=False)
        if known is None:
            hessian += _weighted_products(rows, curvature.astype(precision, copy=False))
    if precision == np.float32:  # Or its rounding could leave a direction with negative curvature.
        hessian.flat[:: len(u) + 1] *= 1 + 1e-6
    return _Expansion(u, objective, gradient, hessian if known is None else known)


def _weighted_products(rows: Floats, weight: Floats) -> Floats:
    """(rows·weight) @ rows.T"""
    if rows.dtype == np.float32:  # Denormal numbers are slow.
        weight = np.where(weight > 1e-20, weight, 0)
    if len(rows) < MANY_FEATURES:  # BLAS is slow to form half of so small a matrix.
        return (rows * weight) @ rows.T
    if 3 * np.count_nonzero(weight) < len(weight):
        rows, weight = rows.compress(weight > 0, axis=1), weight[weight > 0]
    roots = rows * np.sqrt(weight)
    return np.asarray(roots @ roots.T)


def _objective(basis: ConditionedBasis, loss: SmoothLoss, lam: float, u: Floats) -> float:
    values = loss.value(u @ basis.rows)
    total = values.sum() if basis.costs is None else values @ basis.costs
    return lam * _penalty(basis, u) + float(total)


def _penalty(basis: ConditionedBasis, u: Floats) -> float:
    """R, not counting the rounding error in ℓ1 terms that are meant to be zero."""
    if not len(basis.lasso):
        return float(basis.ridge @ u**2)
    terms = np.abs(basis.lasso @ u)
    real = terms > 16 * EPSILON * (np.abs(basis.lasso) @ np.abs(u))
    return float(basis.ridge @ u**2 + terms @ real)


def _has_many_points(basis: ConditionedBasis) -> bool:
    unknowns, count = basis.rows.shape
    return bool(count > max(_DIRECT, 200 * unknowns))


def _has_costly_hessian(basis: ConditionedBasis) -> bool:
    """Never with far rows, which need every digit."""
    unknowns, count = basis.rows.shape
    many = unknowns >= MANY_FEATURES and count * unknowns**2 >= _MANY_PRODUCTS
    return bool(many and basis.lengths is None)


def _fit_of_sample(basis: ConditionedBasis, loss: SmoothLoss, lam: float, floor: float) -> Floats:
    rows = np.ascontiguousarray(basis.rows[:, ::SAMPLE_STRIDE])
    costs = None if basis.costs is None else basis.costs[::SAMPLE_STRIDE]
    sample = replace(basis, rows=rows, costs=costs, lengths=None)
    # A sample can be separable where the whole is not.
    floor = max(floor, 1e-3 * (1.0 if costs is None else float(costs.mean())))
    return solve_newton(sample, loss, lam / SAMPLE_STRIDE, floor=floor, rough=True).u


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
    m, dm = (each.astype(basis.rows.dtype) @ basis.rows for each in (u, step))
    charged = dm if basis.costs is None else basis.costs * dm

    def slope_at(t: float) -> float:
        of_loss = sum(loss.slope(m[part] + t * dm[part]) @ charged[part] for part in blocks(m))
        return float(of_loss + constant + curvature * t)

    return line_search(slope_at, fall, longest)
