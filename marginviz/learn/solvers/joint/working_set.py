"""Solving a large joint hinge on the few points and weights that matter."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.joint.finish import certify
from marginviz.learn.solvers.joint.interior_point import leeway, solve_interior
from marginviz.learn.solvers.joint.lasso_step import hardest_pulled
from marginviz.learn.solvers.joint.program import Candidate, JointProgram

#: Up to this many weights or points, one solve on all of them is quicker than several on a few.
_FEW_WEIGHTS, _FEW_POINTS = 400, 1500
#: Points for each unknown in the set around a guess.
_NEAR = 5
#: Odd and prime, so that a sample does not fall in step with alternating classes.
_STRIDE = 5
_MOST_ROUNDS = 50


def solve_hinge(
    program: JointProgram, guess: Floats | None = None, floor: float = 0.0
) -> Candidate:
    """The optimum. With ℓ1, a weight is held at 0 until it is pulled harder than ℓ1 can hold."""
    everything = np.ones(program.shape, dtype=bool)
    if everything.size <= _FEW_WEIGHTS or program.shiftable.all():
        return _solve_on_points(program, everything, guess, floor)
    held = (everything if guess is None else guess == 0) & ~program.shiftable
    force = program.force(program.target * program.costs / len(held))
    free = ~held | hardest_pulled(force, program.lasso, held, _FEW_WEIGHTS // 2)
    last = np.inf
    for _ in range(_MOST_ROUNDS):
        found = _solve_on_points(program, free, guess, floor)
        used = (found.u != 0) | program.shiftable
        room = max(_FEW_WEIGHTS // 2, int(used.sum()))
        pulled = hardest_pulled(program.force(found.alpha), program.lasso, ~free, room)
        if found.objective <= floor or not pulled.any():
            break
        # Weights are dropped only while the objective falls fast, so that none can come and go.
        free = (used if found.objective < 0.99 * last else free) | pulled
        guess, last = found.u, found.objective
    return certify(program, everything, found.u, found.alpha)._replace(several=found.several)


def shortest_optimum(program: JointProgram, found: Candidate) -> Candidate:
    """The shortest optimum, given one of many.

    Adding a slight quadratic term to a linear program does not move its optimum off the optimal
    face, but picks that face's shortest point. ℓ2 leaves only the biases to choose.
    """
    flat = program.quadratic == 0
    u = np.where(flat, 0.0, found.u)
    nudge = 1e-6 * found.objective / (1 + np.vdot(found.u, found.u))
    linear = replace(
        program,
        rows=program.rows[flat],
        target=program.target + program.leads(u),
        quadratic=np.full(flat.sum(), nudge),
        lasso=program.lasso[flat],
    )
    u[:, flat] = solve_hinge(linear, found.u[:, flat]).u
    objective = certify(program, np.ones(u.shape, dtype=bool), u, found.alpha).objective
    return found._replace(u=u) if objective <= found.objective * (1 + 1e-12) else found


def _solve_on_points(
    program: JointProgram, free: Mask, guess: Floats | None, floor: float, rough: bool = False
) -> Candidate:
    """Points that are far from a tie are merged with those of the same class and leader.

    That can only lower the objective, and leaves it unchanged while they keep their leaders.
    """
    count, size = len(program.costs), max(_NEAR * int(free.sum()), _FEW_POINTS // 3)
    if count <= max(_FEW_POINTS, 3 * size):
        return solve_interior(program, free, rough=rough, floor=floor)
    if guess is None:
        sample = program.only(np.arange(0, count, _STRIDE))
        sample = replace(sample, costs=sample.costs * _STRIDE)
        guess = _solve_on_points(sample, free, None, floor, rough=True).u
        size = max(size, int(2 * np.sqrt(_STRIDE * count * free.sum())))
    values = program.target + program.leads(guess)
    leaders, near = values.argmax(axis=0), np.zeros(count, dtype=bool)
    near[np.argpartition(leeway(values), min(size, count - 1))[:size]] = True
    while near.sum() < count / 2:
        small, places = _merged(program, near, leaders)
        found = solve_interior(small, free, guess, rough=rough, floor=floor)
        if not (rough or found.objective <= floor or found.within(CERTIFIED)):
            break
        moved = program.target + program.leads(found.u)
        behind = moved.max(axis=0) - moved[leaders, np.arange(count)]
        crossed = ~near & (behind > program.rounding(found.u))
        if crossed.sum() <= (size // 20 if rough else 0):
            whole = certify(program, free, found.u, found.alpha.take(places, axis=1))
            return whole._replace(several=found.several)
        if crossed.sum() <= size:
            near |= crossed
        else:
            size *= 2
            near[np.argpartition(leeway(values), min(size, count - 1))[:size]] = True
    return solve_interior(program, free, rough=rough, floor=floor)


def _merged(program: JointProgram, near: Mask, leaders: Indices) -> tuple[JointProgram, Indices]:
    """The near points and the mean of each group of the rest, and where each point is in that."""
    classes = len(program.target)
    pairs = program.labels.astype(np.intp) * classes + leaders
    keys = np.where(near, classes**2 + np.arange(len(near)), pairs)
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    costs = np.bincount(places, program.costs)
    shares = program.costs / costs[places]
    rows, target = (
        np.array([np.bincount(places, row * shares) for row in each])
        for each in (program.rows, program.target)
    )
    labels = program.labels[firsts]
    return replace(program, rows=rows, labels=labels, costs=costs, target=target), places
