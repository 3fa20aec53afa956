"""A primal active-set method, for a `Program` whose terms at their kinks are nearly known.

Each pivot solves the optimality conditions with those terms held at their kinks. The way there
may run into another kink, which is then held too. At its end, a term whose α is out of bounds is
let go. After a small edit, the previous optimum is a pivot or two from the next.

Ties and equally good optima are left to the interior-point method, which chooses among them.
"""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.program import FINISHED, PrimalDualPair, Program
from marginviz.learn.solvers.newton_step import damped_solver

#: A term with a smaller |r| is at its kink.
_AT_KINK = 1e-9
#: A quantity below this share of its like may be zero but for rounding.
_DISTINCT = 1e-7
#: About as many pivots as cost half of an interior-point solve.
_MOST_PIVOTS = 12
#: From this many unknowns, a smaller system is worth the steps that it takes to form it.
_LARGE = 40


def resume(program: Program, guess: Floats | None) -> PrimalDualPair | None:
    """The optimum, if the guess is that of a similar program."""
    if guess is None:
        return None
    r = program.target - guess @ program.rows
    kink = np.abs(r) <= _AT_KINK
    return pivot(program, guess, kink, r > 0, _MOST_PIVOTS) if kink.any() else None


def pivot(program: Program, u: Floats, kink: Mask, high: Mask, most: int) -> PrimalDualPair | None:
    """The only optimum, or None. Off the kinks, α starts at `high` where that is set, or at low."""
    kink, high = kink.copy(), high.copy()
    for _ in range(most):
        checkpoint()
        held, r = np.flatnonzero(kink), program.target - u @ program.rows
        alpha = np.where(high, program.high, program.low)
        alpha[held] = 0.0
        force = program.rows @ alpha - program.quadratic * u
        if (solved := _on_kinks(program, held, r[held], force)) is None:
            return None
        step, alpha[held] = solved
        fall = step @ program.rows
        crossing = np.flatnonzero(((r > fall) != high) & ~kink)
        if len(crossing) and np.abs(r[held]).max(initial=0.0) > _AT_KINK:
            # Until the held terms are at their kinks, there is no descent to keep to.
            u, high[crossing] = u + step, ~high[crossing]
        elif len(crossing):
            length, passed, met = _line_search(program, r, fall, crossing, step)
            u, high[passed], kink[met] = u + length * step, ~high[passed], True
        else:
            u, excess = u + step, np.maximum(alpha - program.high, program.low - alpha)
            if excess[worst := excess.argmax()] <= 0:
                return _if_unique(program, _refined(program, u, alpha, held), held)
            kink[worst], high[worst] = False, alpha[worst] > program.high[worst]
    return None


def _on_kinks(
    program: Program, held: Indices, r: Floats, force: Floats
) -> tuple[Floats, Floats] | None:
    """The step and α with step @ rows = r, and curvature·step = force + rows @ α."""
    rows, curvature = program.rows[:, held], program.curvature
    unknowns, count = rows.shape
    if count > unknowns:
        return None
    try:
        if unknowns > _LARGE and program.quadratic[:-1].all():
            return _by_elimination(rows, r, curvature, force)
        return _saddle_point(np.zeros((count, count)), rows, r, curvature, force)
    except np.linalg.LinAlgError:
        return None


def _by_elimination(
    rows: Floats, r: Floats, curvature: Floats, force: Floats
) -> tuple[Floats, Floats]:
    """Under ℓ2 each weight follows from α, which leaves a system for only α and the bias."""
    root = np.sqrt(curvature[:-1])
    scaled, push = rows[:-1] / root[:, None], force[:-1] / root
    rest = r - push @ scaled
    last, alpha = _saddle_point(scaled.T @ scaled, rows[-1:], rest, curvature[-1:], force[-1:])
    return np.append((push + scaled @ alpha) / root, last), alpha


def _saddle_point(
    products: Floats, rows: Floats, r: Floats, curvature: Floats, force: Floats
) -> tuple[Floats, Floats]:
    """As `_on_kinks`, but with step @ rows + products @ α = r."""
    size = len(rows)
    matrix = np.zeros((size + len(r),) * 2)
    np.fill_diagonal(matrix[:size, :size], curvature)
    matrix[:size, size:], matrix[size:, :size], matrix[size:, size:] = -rows, rows.T, products
    solution = np.linalg.solve(matrix, np.concatenate([force, r]))
    return solution[:size], solution[size:]


def _refined(program: Program, u: Floats, alpha: Floats, held: Indices) -> PrimalDualPair:
    """A second solve removes the rounding error of the first, which would spoil a true zero."""
    r = program.target[held] - u @ program.rows[:, held]
    if solved := _on_kinks(program, held, r, program.rows @ alpha - program.quadratic * u):
        u, alpha[held] = u + solved[0], alpha[held] + solved[1]
    return program.certify(u, np.clip(alpha, program.low, program.high))


def _line_search(
    program: Program, r: Floats, fall: Floats, crossing: Indices, step: Floats
) -> tuple[float, Indices, Indices]:
    """The best length t, the terms that pass their kinks before it, and any that stops at its.

    The slope is curvature·(t − 1), plus a jump at each kink.
    """
    lengths = r[crossing] / fall[crossing]
    order = lengths.argsort()
    crossing, lengths = crossing[order], lengths[order]
    jumps = (program.high[crossing] - program.low[crossing]) * np.abs(fall[crossing])
    # Where the slope after each kink would be zero.
    level = 1 - np.cumsum(jumps) / (program.curvature @ step**2)
    passed = int(np.count_nonzero(level > lengths))
    length = level[passed - 1] if passed else 1.0
    if passed < len(lengths) and lengths[passed] <= length:
        return lengths[passed], crossing[:passed], crossing[passed : passed + 1]
    return length, crossing[:passed], crossing[:0]


def _if_unique(program: Program, found: PrimalDualPair, held: Indices) -> PrimalDualPair | None:
    """Certified, with no other u or α that is as good."""
    if not (found.within(FINISHED) and len(held)):
        return None
    alpha, freedom = found.alpha[held], len(found.u) - len(held)
    room = np.minimum(alpha - program.low[held], program.high[held] - alpha)
    at_kinks = np.count_nonzero(np.abs(program.target - found.u @ program.rows) <= _AT_KINK)
    if at_kinks != len(held) or room.min() <= _DISTINCT * np.abs(alpha).max():
        return None
    # Any point's kink fixes a free bias. Only curvature can fix the other free directions.
    if freedom and program.quadratic[:-1].min() <= _DISTINCT**1.25 * found.alpha.sum():
        return None
    rows = program.rows[:, held]
    is_independent = damped_solver(rows.T @ rows)[1] < 1e11
    return replace(found, freedom=freedom) if is_independent else None
