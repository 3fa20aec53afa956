"""The joint hinge's duality gap, and its exact optimum once it is known which classes tie.

That is what makes a hand calculation's weights come out as such, and an ℓ1 weight as a true zero.
"""

from collections.abc import Iterator

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.solvers.joint.program import Candidate, JointProgram, entries_at

#: The relative gap at which the search ends.
FINISHED = 1e-13
_MOST_ROUNDS = 4
#: Beyond this many multiplications, a few more interior-point steps are the quicker way.
_AFFORDABLE = 5e8


def certify(program: JointProgram, free: Mask, u: Floats, alpha: Floats) -> Candidate:
    """Bound how far u is from the optimum over its `free` entries, given α that are near right."""
    alpha = np.maximum(alpha, 0.0)
    alpha *= program.costs / alpha.sum(axis=0)
    values, rounding = program.values(u), program.rounding(u)
    losses = values.max(axis=0)
    slack = losses - values
    objective = float(program.costs @ (losses * (losses > rounding))) + program.penalty(u)
    gap = float(np.vdot(alpha, slack * (slack > rounding)))
    gap += program.penalty_gap(u, program.force(alpha) * free, objective)
    # No objective is negative, so it bounds its own gap.
    return Candidate(u, objective, min(gap, objective), alpha)


def finish(
    program: JointProgram, free: Mask, u: Floats, alpha: Floats, ties: Mask, zeros: Mask
) -> Iterator[Candidate]:
    """Solve the optimality conditions for these `ties` and `zeros`, moving u and α least.

    Each point has a leader, the class with its largest α. A kink is another that ties with it.
    A slight penalty can draw u far along the kinks and across others, so a second candidate
    only moves on to them.
    """
    leaders, moving = alpha.argmax(axis=0), ~zeros
    led = np.zeros(alpha.shape, dtype=bool)
    led.put(entries_at(leaders), True)
    rivals, points = kinks = np.nonzero(ties & ~led)
    classes, columns = np.nonzero(moving)
    if max(len(points), len(classes)) * len(classes) ** 2 > _AFFORDABLE:
        return
    # Coordinates that the regulariser pins down are measured in smaller units.
    unit = 1 / np.sqrt(1 + program.quadratic[columns] / program.costs.sum())
    quadratic = program.quadratic[columns] * unit**2
    signs = 1.0 * (classes == rivals[:, None]) - (classes == leaders[points, None])
    of_kinks = signs * program.rows[:, points][columns].T * unit
    of_sums = np.flatnonzero(program.shiftable)[:, None] == columns
    normals = np.vstack([of_kinks, of_sums])
    needed = np.zeros(len(normals))
    needed[: len(points)] = program.target[leaders[points], points] - program.target[kinks]
    force = unit * (program.force(led * program.costs) + program.lasso * np.sign(u))[moving]
    pulling = program.costs * (leaders != program.labels)
    noise = 8 * EPSILON * unit * (np.abs(program.rows) @ pulling + program.lasso)[columns]

    inverse, along = _pseudo_inverse(normals)
    directions, curvature = _curved_directions(along, quadratic)
    push = force @ directions
    push[np.abs(push) <= noise @ np.abs(directions)] = 0.0
    for slides in (True, False)[: 1 + bool(len(curvature))]:
        v, shares = u[moving] / unit, alpha[kinks]
        for _ in range(2):  # The second round removes the rounding error of the first.
            v = v + inverse @ (needed - normals @ v)
            if slides:
                v = v - directions @ ((push + (quadratic * v) @ directions) / curvature)
            shares = (
                shares - (force + quadratic * v + shares @ of_kinks) @ inverse[:, : len(points)]
            )
        exact_u, exact_alpha = np.zeros(u.shape), np.zeros(alpha.shape)
        exact_u[moving], exact_alpha[kinks] = v * unit, shares
        exact_alpha += led * (program.costs - exact_alpha.sum(axis=0))
        found = certify(program, free, exact_u, exact_alpha)
        yield found._replace(several=along.shape[1] > len(curvature))


def finish_from_guess(program: JointProgram, guess: Floats) -> Candidate | None:
    """The optimum, if it is the only one, and has nearly the same ties as the guess.

    That is usual in a drag. Each round drops the ties whose α is negative, and adds new leaders.
    """
    free, zeros = np.ones(guess.shape, dtype=bool), (guess == 0) & ~program.shiftable
    values = program.values(guess)
    ties = values >= values.max(axis=0) - 1e-9
    u, alpha = guess, ties * program.costs / ties.sum(axis=0)
    for _ in range(_MOST_ROUNDS):
        found = next(finish(program, free, u, alpha, ties, zeros), None)
        if found is None or not found.objective < np.inf:
            break
        pulling = found.alpha > 1e-9 * program.costs
        if found.within(FINISHED):
            # A tie or a zero that is about to give way could hide other optima.
            firm = np.abs(program.force(found.alpha)) < (1 - 1e-9) * program.lasso
            is_alone = np.array_equal(pulling, ties) and firm[zeros].all() and not found.several
            return found if is_alone else None
        values = program.values(found.u)
        ties, alpha = pulling | (values == values.max(axis=0)), found.alpha
    return None


def _pseudo_inverse(normals: Floats) -> tuple[Floats, Floats]:
    """Also gives the directions that keep every kink."""
    count, unknowns = normals.shape
    if not normals.size:
        return normals.T, np.eye(unknowns)
    lengths = np.maximum(np.abs(normals).max(axis=1), 1.0)  # A far row must not drown the rest.
    left, singular, right = np.linalg.svd(normals / lengths[:, None], count < unknowns)
    rank = int((singular > 1e-13 * singular[0]).sum())
    return (right[:rank].T / singular[:rank]) @ left[:, :rank].T / lengths, right[rank:].T


def _curved_directions(along: Floats, quadratic: Floats) -> tuple[Floats, Floats]:
    """The principal axes of the penalty within these directions, and its curvature on each."""
    if not (along.size and quadratic.any()):
        return along[:, :0], np.empty(0)
    _, roots, turn = np.linalg.svd(along * np.sqrt(quadratic)[:, None], full_matrices=False)
    curved = roots > 1e-13 * np.sqrt(quadratic.max())
    return along @ turn[curved].T, roots[curved] ** 2
