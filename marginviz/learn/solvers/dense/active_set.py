"""The last step of the interior-point method: land exactly on the terms at their kink.

Once it is known which α are at a bound, the rest is linear algebra. That is what makes a
textbook's w = (1, 0) come out as such, and an ℓ1 weight as a true zero.
"""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.solvers.dense.program import Candidate, Program

_MOST_ROUNDS = 6


def finish(program: Program, u: Floats, alpha: Floats, at_bound: Mask, room: Floats) -> Candidate:
    """Solve the optimality conditions for the guess `at_bound`, moving u and α least.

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
