"""Solving a large joint hinge on the few points and weights that matter.

A softmax that is cooled towards the hinge shows which those are.
"""

import math
from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices, Mask
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.joint.finish import certify, finish_from_guess
from marginviz.learn.solvers.joint.interior_point import leeway, solve_interior
from marginviz.learn.solvers.joint.lasso_step import hardest_pulled
from marginviz.learn.solvers.joint.newton import solve_softmax
from marginviz.learn.solvers.joint.program import Candidate, JointProgram, entries_at

#: Up to this many weights or points, one solve on all of them is quicker than a guess and a few.
_FEW_WEIGHTS, _FEW_POINTS = 200, 1000
_TEMPERATURES = 0.5, 0.12, 0.03, 0.008, 0.002
#: With this many temperatures more leeway than the points that hold u, one should keep its leader.
_NEAR = 5
_MOST_ROUNDS = 50


def solve_hinge(
    program: JointProgram, guess: Floats | None = None, floor: float = 0.0
) -> Candidate:
    """The optimum. The search ends early once the objective is down to `floor`."""
    everything = np.ones(program.shape, dtype=bool)
    if len(program.costs) <= _FEW_POINTS and everything.size <= _FEW_WEIGHTS:
        found = None if guess is None else finish_from_guess(program, guess)
        return found or solve_interior(program, everything, floor=floor)
    guess, doubt = _cooled_softmax(program, guess, floor)
    found = certify(program, everything, guess, np.ones(program.target.shape))
    if found.objective <= floor:
        return found
    if program.lasso.any() and everything.size > _FEW_WEIGHTS:
        return _solve_on_weights(program, guess, doubt, floor)
    return _solve_on_points(program, everything, guess, doubt, floor)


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
        target=program.values(u),
        quadratic=np.full(flat.sum(), nudge),
        lasso=program.lasso[flat],
    )
    u[:, flat] = solve_hinge(linear, found.u[:, flat]).u
    objective = certify(program, np.ones(u.shape, dtype=bool), u, found.alpha).objective
    return found._replace(u=u) if objective <= found.objective * (1 + 1e-12) else found


def _cooled_softmax(program: JointProgram, u: Floats | None, floor: float) -> tuple[Floats, float]:
    """A guess at u, and the leeway below which its leaders are in doubt.

    As the temperature T falls, T·log Σ e^(value/T) tends to the largest value.
    """
    for temperature in _TEMPERATURES[0 if u is None else 2 :]:
        smoothed = replace(
            program,
            rows=program.rows / temperature,
            target=program.target / temperature,
            costs=program.costs * temperature * math.log(2),
        )
        u = solve_softmax(smoothed, u, floor, rough=True).u
        leeways = leeway(program.values(u))
        # The points that hold u have the more leeway, the more lightly they pull.
        holding = np.exp((leeways.min() - leeways) / temperature)
        doubt = float(holding @ leeways / holding.sum()) + _NEAR * temperature
        near = np.count_nonzero(leeways < doubt)
        # Where the points are few beside the features, each one spared also spares unknowns.
        if near <= _FEW_POINTS and (near > 5 * len(program.rows) or temperature < 0.1):
            break
    assert u is not None
    return u, doubt


def _solve_on_weights(
    program: JointProgram, guess: Floats, doubt: float, floor: float
) -> Candidate:
    """With ℓ1, a weight is held at 0 until it is pulled harder than ℓ1 can hold."""
    biases = np.arange(len(program.rows)) == len(program.rows) - 1
    free, last = (guess != 0) | biases, np.inf
    for _ in range(_MOST_ROUNDS):
        found = _solve_on_points(program, free, guess, doubt, floor)
        used, force = (found.u != 0) | biases, program.force(found.alpha)
        room = max(_FEW_WEIGHTS, int(used.sum()))
        pulled = hardest_pulled(force, program.lasso, ~free, room)
        if found.objective <= floor or not pulled.any():
            break
        # Those that are nearly pulled loose would each cost another round.
        pulled |= hardest_pulled(force, 0.8 * program.lasso, ~free, room)
        # Weights are dropped only while the objective falls fast, so that none can come and go.
        free = (used if found.objective < 0.9 * last < np.inf else free) | pulled
        guess, last = found.u, found.objective
    whole = certify(program, np.ones_like(free), found.u, found.alpha)
    return whole._replace(several=found.several)


def _solve_on_points(
    program: JointProgram, free: Mask, guess: Floats, doubt: float, floor: float
) -> Candidate:
    """Points that are far from a tie are merged with those of the same class and leader.

    That can only lower the objective, and leaves it unchanged while they keep their leaders.
    """
    values = program.values(guess)
    leaders, leeways = values.argmax(axis=0), leeway(values)
    near, nearest_first = leeways < doubt, np.argsort(leeways)
    while near.mean() < 0.7:
        small, places = _merged(program, near, leaders)
        found = _solve_in_span(small, free, guess, floor)
        if not (found.objective <= floor or found.within(CERTIFIED)):
            break
        moved = program.values(found.u)
        behind = moved.max(axis=0) - moved.take(entries_at(leaders))
        crossed = ~near & (behind > program.rounding(found.u))
        if not crossed.any():
            whole = certify(program, free, found.u, found.alpha.take(places, axis=1))
            return whole._replace(several=found.several)
        if crossed.sum() <= near.sum():
            near |= crossed
        near[nearest_first[: 3 * near.sum() // 2 + 10]] = True
    return solve_interior(program, free, floor=floor)


def _solve_in_span(program: JointProgram, free: Mask, guess: Floats, floor: float) -> Candidate:
    """Under ℓ2 the weights lie in the span of the points, which may have fewer dimensions."""
    curved = program.quadratic > 0
    if len(program.costs) > 0.8 * curved.sum() or not free.all():
        return solve_interior(program, free, guess, floor=floor)
    unit = np.sqrt(program.quadratic[curved])
    axes, spreads, rows = np.linalg.svd(program.rows[curved] / unit[:, None], full_matrices=False)
    rank, size = np.count_nonzero(spreads > EPSILON * spreads[0]), math.sqrt(len(program.costs))
    axes, spreads, flat = axes[:, :rank], spreads[:rank] / size, program.rows[~curved]
    narrow = replace(
        program,
        rows=np.vstack([size * rows[:rank], flat]),
        quadratic=np.append(spreads**-2.0, np.zeros(len(flat))),
        lasso=np.zeros(rank + len(flat)),
    )
    start = np.hstack([guess[:, curved] * unit @ axes * spreads, guess[:, ~curved]])
    found = solve_interior(narrow, np.ones(start.shape, dtype=bool), start, floor=floor)
    u = np.empty(guess.shape)
    u[:, curved], u[:, ~curved] = found.u[:, :rank] / spreads @ axes.T / unit, found.u[:, rank:]
    return certify(program, free, u, found.alpha)._replace(several=found.several)


def _merged(program: JointProgram, near: Mask, leaders: Indices) -> tuple[JointProgram, Indices]:
    """The near points and the mean of each group of the rest, and where each point is in that."""
    classes = len(program.target)
    pairs = program.labels.astype(np.intp) * classes + leaders
    keys = np.where(near, classes**2 + np.arange(len(near)), pairs)
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    costs = np.bincount(places, program.costs).astype(float)
    shares = program.costs / costs[places]
    rows, target = (
        np.array([np.bincount(places, row * shares) for row in each], dtype=float)
        for each in (program.rows, program.target)
    )
    labels = program.labels[firsts]
    return replace(program, rows=rows, labels=labels, costs=costs, target=target), places
