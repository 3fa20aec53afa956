"""A primal active-set method, for a `Program` whose terms at their kinks are nearly known.

Each pivot solves the optimality conditions with those terms held at their kinks. The way there
may run into another kink, which is then held too. At its end, a term whose α is out of bounds is
let go. After a small edit, the previous optimum is a pivot or two from the next.

Ties and equally good optima are left to the interior-point method, which chooses among them.
"""

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.program import FINISHED, PrimalDualPair, Program
from marginviz.learn.solvers.newton_step import damped_solver

#: A term with a smaller |r| is at its kink.
AT_KINK = 1e-9
#: A quantity below this share of its like may be zero but for rounding.
_DISTINCT = 1e-7
#: One below this share of its like is only rounding error.
_SLIGHT = 1e-14
#: About as many pivots as cost half of an interior-point solve.
_MOST_PIVOTS = 12
#: From this many unknowns, a smaller system is worth the steps that it takes to form it.
_LARGE = 40


def resume(program: Program, guess: Floats | None) -> PrimalDualPair | None:
    """The optimum, if the guess is that of a similar program."""
    if guess is None:
        return None
    r = program.target - guess @ program.rows
    kink = np.abs(r) <= AT_KINK
    return pivot(program, guess, kink, r > 0, _MOST_PIVOTS) if kink.any() else None


def pivot(program: Program, u: Floats, kink: Mask, high: Mask, most: int) -> PrimalDualPair | None:
    """The only optimum, or None. Off the kinks, α starts at `high` where that is set, or at low.

    Under ℓ2 a free bias may still have an interval.
    """
    terms, rows, is_exact = _Terms(program, kink, high), program.rows, False
    for _ in range(most):
        checkpoint()
        held, r = np.array(terms.held, dtype=np.intp), program.target - u.dot(rows)
        force, misses = rows.dot(terms.alpha) - program.quadratic * u, r[held]
        if (solved := _on_kinks(program, held, misses, force)) is None:
            return None
        step, alpha = solved
        fall, miss = step.dot(rows), max(map(abs, misses.tolist()), default=0.0)
        crossing = ((r - fall) * terms.side < 0).nonzero()[0]
        if len(crossing) and miss > AT_KINK:
            # Until the held terms are at their kinks, there is no descent to keep to.
            terms.flip(crossing.tolist())
        elif len(crossing):
            step *= terms.pass_kinks(r, fall, crossing, float(program.curvature.dot(step * step)))
        elif not terms.release_worst(alpha):
            # A second solve removes the rounding error of a step, which would spoil a true zero.
            if is_exact or max(map(abs, step.tolist())) <= _SLIGHT * max(map(abs, u.tolist())):
                return _if_unique(program, u + step, terms.with_held(alpha), held)
            u, is_exact = u + step, True
            continue
        u, is_exact = u + step, False
    return None


class _Terms:
    """Which are `held` at their kinks. Each other has a `side`, the sign of its r, and an α."""

    def __init__(self, program: Program, kink: Mask, high: Mask) -> None:
        self._low, self._high = program.low, program.high
        self.held: list[int] = kink.nonzero()[0].tolist()
        self.alpha, self.side = np.where(high, self._high, self._low), np.where(high, 1.0, -1.0)
        self.alpha[kink] = self.side[kink] = 0.0

    def flip(self, terms: list[int]) -> None:
        for term in terms:
            self._put(term, is_high=self.side[term] < 0)

    def pass_kinks(self, r: Floats, fall: Floats, crossing: Indices, curvature: float) -> float:
        """The best length t of a step. Terms pass their kinks on the way, and one may stop at its.

        The slope is curvature·(t − 1), plus a jump at each kink.
        """
        falls, level = fall[crossing], 1.0
        lengths = r[crossing] / falls
        for k in lengths.argsort().tolist():
            term, length = crossing.item(k), lengths.item(k)
            if level <= length:
                break
            jump = (self._high.item(term) - self._low.item(term)) * abs(falls.item(k))
            if not jump < (level - length) * curvature:
                self.held.append(term)
                self.alpha[term] = self.side[term] = 0.0
                return length
            level -= jump / curvature
            self._put(term, is_high=self.side.item(term) < 0)
        return level

    def release_worst(self, alpha: Floats) -> bool:
        """Let go of the held term whose α is furthest out of bounds, if any is."""
        worst, most = None, _SLIGHT * max(map(abs, values := alpha.tolist()), default=0.0)
        for term, value in zip(self.held, values, strict=True):
            if (excess := max(value - self._high.item(term), self._low.item(term) - value)) > most:
                worst, most = (term, value > self._high.item(term)), excess
        if worst is not None:
            self.held.remove(worst[0])
            self._put(worst[0], is_high=worst[1])
        return worst is not None

    def with_held(self, alpha: Floats) -> Floats:
        self.alpha[self.held] = alpha
        return np.minimum(np.maximum(self.alpha, self._low), self._high)

    def _put(self, term: int, *, is_high: bool) -> None:
        self.alpha[term] = (self._high if is_high else self._low)[term]
        self.side[term] = 1.0 if is_high else -1.0


def _on_kinks(
    program: Program, held: Indices, r: Floats, force: Floats
) -> tuple[Floats, Floats] | None:
    """The step and α with step @ rows = r, and curvature·step = force + rows @ α."""
    rows, curvature = program.rows.take(held, axis=1), program.curvature
    unknowns, count = rows.shape
    if count > unknowns:
        return None
    try:
        if unknowns > _LARGE and program.quadratic[:-1].all():
            return _by_elimination(rows, r, curvature, force)
        return _saddle_point(None, rows, r, curvature, force)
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
    products: Floats | None, rows: Floats, r: Floats, curvature: Floats, force: Floats
) -> tuple[Floats, Floats]:
    """As `_on_kinks`, but with step @ rows + products @ α = r."""
    size, whole = len(rows), len(rows) + len(r)
    matrix = np.zeros((whole, whole))
    matrix.ravel()[: size * whole : whole + 1] = curvature
    matrix[:size, size:], matrix[size:, :size] = -rows, rows.T
    if products is not None:
        matrix[size:, size:] = products
    solution: Floats = np.asarray(np.linalg.solve(matrix, np.concatenate((force, r))))
    return solution[:size], solution[size:]


def _if_unique(program: Program, u: Floats, alpha: Floats, held: Indices) -> PrimalDualPair | None:
    """Certified, with no other w or α that is as good."""
    found = program.certify(u, alpha)
    at_kinks = np.count_nonzero(np.abs(program.target - u.dot(program.rows)) <= AT_KINK)
    if not found.within(FINISHED) or at_kinks != len(held):
        return None
    own = alpha[held]
    room = np.minimum(own - program.low[held], program.high[held] - own)
    # Where the other terms balance each other, every held α is only the rounding of their pull.
    pull = float(np.abs(alpha).sum())
    noise = _DISTINCT * max(map(abs, own.tolist()), default=0.0) + _DISTINCT**1.5 * pull
    # A kink fixes a direction only if its α is clear of the bounds. Curvature must fix the others.
    if np.count_nonzero(room > noise) < len(u) and not _is_curved(program, pull):
        return None
    rows = program.rows.take(held, axis=1)
    if len(held) > 1 and not damped_solver(rows.T.dot(rows))[1] < 1e11:
        return None
    return PrimalDualPair(u, alpha, found.objective, found.gap, len(u) - len(held))


def _is_curved(program: Program, pull: float) -> bool:
    """Enough to hold every weight against the rounding error in the points' pull."""
    least = min(program.quadratic[:-1].tolist(), default=0.0)
    return bool(least > _DISTINCT**1.25 * pull)
