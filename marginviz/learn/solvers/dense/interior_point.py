"""A primal-dual interior-point method with Mehrotra's corrector, for a `Program`.

Each term's residual is split as r = shortfall − surplus, both positive. The optimum has

    quadratic·u = rows @ α,    (α − low)·surplus = 0,    (high − α)·shortfall = 0.

Eliminating everything that has one entry per term leaves a system of u's size.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.active_set import pivot
from marginviz.learn.solvers.dense.program import FINISHED, PrimalDualPair, Program
from marginviz.learn.solvers.newton_step import normal_equations

_MOST_ITERATIONS = 200
_MOST_ROUNDS = 6
_FINISH_FROM = 1e-5
_ROUGH = 1e-3
#: Pivots are tried from this relative barrier on, once the terms at their kinks hardly change.
_PIVOT_FROM, _PIVOTS, _ATTEMPTS = 1e-2, 4, 2
#: With few points, in this many first iterations u and α each go as far as their own bounds allow.
_OPENING = 7
_FEW_POINTS = 30
#: Past this, rounding error outweighs what another iteration gains.
_EXHAUSTED = 1e-17
#: α's change as it shows in the room above `low` and in the room below `high`.
_BOTH_WAYS = np.array([[1.0], [-1.0]])


@dataclass
class _State:
    """`room` is (α − low, high − α), kept apart from α so that neither loses digits."""

    u: Floats
    r: Floats
    alpha: Floats
    room: Floats
    split: Floats  # (surplus, shortfall)


def solve_interior(
    program: Program, guess: Floats | None = None, *, rough: bool = False, floor: float = 0.0
) -> PrimalDualPair:
    """The optimum, finished on its active set where that can be identified.

    A `rough` answer will do as a guess. The search ends early once the objective
    is down to `floor`.
    """
    state = _start(program, guess)
    candidates, finished, attempts = [], None, _ATTEMPTS
    kink, barrier, cautious = np.ones(len(program.target), dtype=bool), np.inf, False
    last_kinks, opening = -1, _OPENING if _has_few_points(program) else 0
    for iteration in range(_MOST_ITERATIONS):
        checkpoint()
        shrinkage = _advance(program, state, cautious, opening=iteration < opening)
        if shrinkage is None:
            break
        objective = program.objective(state.u, state.r)
        previous, barrier = barrier, float(np.vdot(state.room, state.split))
        # Mehrotra's long steps can cycle. Once the barrier has risen, shorter ones are taken.
        cautious = cautious or (barrier > previous and iteration >= _OPENING)
        # Of each complementary pair, the one that shrinks faster is heading for zero.
        at_bound = shrinkage[0] < shrinkage[1]
        last_kink, kink = kink, at_bound[0] == at_bound[1]
        near = not rough and objective > floor and barrier < _PIVOT_FROM * objective
        if near and attempts and np.count_nonzero(kink != last_kink) <= _PIVOTS:
            if found := pivot(program, state.u, kink, at_bound[1], _PIVOTS):
                return found
            attempts -= 1
        if objective > floor and barrier > (_ROUGH if rough else _FINISH_FROM) * objective:
            continue
        current = program.certify(state.u, np.clip(state.alpha, program.low, program.high))
        if rough or objective <= floor:
            return current
        candidates.append(current)
        kinks = int(np.count_nonzero(kink))
        settled, last_kinks = kinks <= len(state.u) or kinks == last_kinks, kinks
        if settled or barrier < 1e-11 * objective:
            finished = _finish(program, state.u, state.alpha, at_bound, state.room.min(axis=0))
            if finished.within(FINISHED):
                return finished
            candidates.append(finished)
        if barrier < _EXHAUSTED * objective:
            break
    last = program.certify(state.u, np.clip(state.alpha, program.low, program.high))
    if finished:
        # Where α is at a bound on a kink, the finish can find the right u but not an α to prove it.
        mixed = replace(program.certify(finished.u, last.alpha), freedom=finished.freedom)
        if mixed.within(FINISHED):
            return mixed
    return min([*reversed(candidates), last], key=lambda each: np.nan_to_num(each.gap, nan=np.inf))


def _has_few_points(program: Program) -> bool:
    """With so few for each unknown, most points can be put beyond their margin."""
    return program.points <= _FEW_POINTS * len(program.quadratic)


def _start(program: Program, guess: Floats | None) -> _State:
    """The point at this u whose products room·split are all equal."""
    u = np.zeros(len(program.quadratic)) if guess is None else guess
    # With no guess, a point is presumed to lie beyond its margin, or else on neither side.
    presumed, distance = (-1.0, 1.0) if _has_few_points(program) else (0.0, 0.5)
    r = presumed * program.target if guess is None else program.target - u @ program.rows
    width = program.high - program.low
    # About a typical point's cost, times how far it may yet have to move.
    if guess is not None:
        distance = max(1e-3, float(np.sort(np.abs(r))[len(r) // 2]))
    targets = program.target[: program.points]  # A far row's is less than the others'.
    costs = width[: program.points][targets == targets.max()]
    product = distance * math.exp(np.log(costs).mean())
    least = product / width
    root = np.hypot(least, r / 2)
    smaller = least + least**2 / (root + np.abs(r) / 2)
    split = smaller + np.maximum(-_BOTH_WAYS * r, 0.0)
    room = product / split
    alpha = np.where(program.low == 0, room[0], (room[0] - room[1]) / 2)
    return _State(u, program.target - u @ program.rows, alpha, room, split)


def _advance(
    program: Program, state: _State, cautious: bool, *, opening: bool
) -> tuple[Floats, Floats] | None:
    """One predictor-corrector step. Returns the relative changes of room and split."""
    rows, room, split = program.rows, state.room, state.split
    ratio = split / room
    weight = 1 / (ratio[0] + ratio[1])
    solve = normal_equations(rows, weight, program.quadratic)
    force = rows @ state.alpha - program.quadratic * state.u
    per_alpha = _BOTH_WAYS / room

    def direction(right_side: Floats) -> tuple[Floats, Floats]:
        du = solve(force + rows @ (weight * right_side))
        return du, weight * (right_side - du @ rows)

    _, dalpha = direction(state.r)
    room_change = per_alpha * dalpha
    split_change = -1 - room_change
    step = 1 / max(1.0, -room_change.min(), -split_change.min())
    products = room * split
    second_order = room_change * split_change
    total = products.sum()
    predicted = (1 - step) + step**2 * np.vdot(products, second_order) / total

    centred = total / products.size / products
    aim = max(predicted, 0.1) * centred if cautious else predicted**3 * centred - second_order
    pushed = aim * split
    du, dalpha = direction(state.r + pushed[0] - pushed[1])
    room_change = per_alpha * dalpha
    split_change = aim - 1 - room_change
    dual, primal = -room_change.min(), -split_change.min()
    if not math.isfinite(dual + primal):
        return None
    if not opening:
        dual = primal = max(dual, primal)
    reach = 0.9 if cautious else 0.995
    dual_step, primal_step = reach / max(dual, reach), reach / max(primal, reach)
    state.u = state.u + primal_step * du
    state.r = program.target - state.u @ rows
    state.alpha = state.alpha + dual_step * dalpha
    state.room = room * (1 + dual_step * room_change)
    state.split = split * (1 + primal_step * split_change)
    return room_change, split_change


def _finish(
    program: Program, u: Floats, alpha: Floats, at_bound: Mask, room: Floats
) -> PrimalDualPair:
    """Solve the optimality conditions for the guess `at_bound`, moving u and α least.

    Once it is known which α are at a bound, the rest is linear algebra. That is what makes a
    textbook's w = (1, 0) come out as such, and an ℓ1 weight as a true zero.

    `at_bound` has a row for α = low and one for α = high. `room` is α's distance to the nearer.
    """
    kink = ~(at_bound[0] ^ at_bound[1])
    bound = np.where(at_bound[0], program.low, program.high)
    # Coordinates that the regulariser pins down are measured in smaller units.
    unit = 1 / np.sqrt(1 + program.quadratic / (program.high @ (program.low == 0)))
    quadratic = program.quadratic * unit**2
    v = u / unit
    # Each round that runs into another term's kink adds it, and has one direction fewer.
    for _ in range(min(len(u), _MOST_ROUNDS) + 1):
        fixed = np.where(kink, 0.0, bound)
        force = unit * (program.rows @ fixed)
        noise = 8 * EPSILON * unit * (program.row_sizes @ np.abs(fixed))
        solved, rows = kink, program.rows[:, kink] * unit[:, None]
        start, free = _onto_kinks(rows, program.target[kink], v)
        v = _along_kinks(start, free, quadratic, force, noise)
        if v is start:
            break
        before, after = program.residuals(start * unit), program.residuals(v * unit)
        crossed = np.flatnonzero((before * after < 0) & ~kink)
        if not len(crossed):
            break
        shares = before[crossed] / (before[crossed] - after[crossed])
        v = start + shares.min() * (v - start)
        kink = kink.copy()
        kink[crossed[shares <= shares.min() * (1 + 1e-12)]] = True
    fixed[solved] = _balance(rows, quadratic * v - force, alpha[solved], room[solved])
    candidate = program.certify(v * unit, np.clip(fixed, program.low, program.high))
    return replace(candidate, freedom=free.shape[1])


def _onto_kinks(rows: Floats, target: Floats, v: Floats) -> tuple[Floats, Floats]:
    """The nearest point with v @ rows = target, and the directions that keep it so."""
    if not len(target):
        return v, np.eye(len(v))
    left, singular, right = np.linalg.svd(rows, full_matrices=len(target) < len(v))
    rank = int((singular > 1e-13 * singular[0]).sum())
    solve = (left[:, :rank] / singular[:rank]) @ right[:rank]
    for _ in range(2):  # The second round removes the rounding error of the first.
        v = v + solve @ (target - v @ rows)
    return v, left[:, rank:]


def _along_kinks(
    v: Floats, free: Floats, quadratic: Floats, force: Floats, noise: Floats
) -> Floats:
    """Minimise ½ Σ quadratic·v² − force·v over the free directions that have curvature."""
    if not free.size or not quadratic.any():
        return v
    curvature, turn = np.linalg.eigh((free.T * quadratic) @ free)
    curved = curvature > max(1e-14 * curvature[-1], 1e-28 * quadratic.max())
    directions, curvature = free @ turn[:, curved], curvature[curved]
    push = force @ directions
    push[np.abs(push) <= noise @ np.abs(directions)] = 0.0
    for _ in range(2):
        v = v + directions @ ((push - (quadratic * v) @ directions) / curvature)
    return v


def _balance(rows: Floats, needed: Floats, alpha: Floats, room: Floats) -> Floats:
    """The α with rows @ α = needed that is nearest, as a share of its room, to the given one."""
    if not len(alpha):
        return alpha
    share = np.sqrt(np.minimum(room, 1e4 * room.min()))
    change = np.linalg.lstsq(rows * share, needed - rows @ alpha, rcond=1e-14)[0]
    return np.asarray(alpha + share * change)
