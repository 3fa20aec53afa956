"""Solving a `Program` of many points on the few that lie near the margin.

The points well inside the margin are merged into their mean, and so are those well outside.
Merging can only lower the objective, and leaves it unchanged as long as every merged point
stays on its side. So if none has changed side, the small program's optimum is the optimum.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices, Mask, blocks
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.active_set import resume
from marginviz.learn.solvers.dense.interior_point import solve_interior
from marginviz.learn.solvers.dense.no_line import optimum_without_line
from marginviz.learn.solvers.dense.program import CERTIFIED, PrimalDualPair, Program

#: Up to this many points, one solve on all of them is quicker than a sample and a working set.
_DIRECT_COLD, _DIRECT_WARM = 2500, 600
_SMALLEST_SAMPLE = 1000
#: Points for each unknown in the set around a good guess.
_NARROW = 100
#: A guess that has not led to the optimum in this many rounds is worse than a sample's.
_MOST_WARM = 3
#: A w that is below this share of b hardly tells the points apart.
_FLAT = 0.03
#: Odd and prime, so that a sample does not fall in step with alternating classes.
SAMPLE_STRIDE = 17


def solve_program(
    program: Program, guess: Floats | None = None, *, rough: bool = False, floor: float = 0.0
) -> PrimalDualPair:
    """The optimum. A `guess`, such as the previous fit, only saves time.

    A `rough` answer will do as a guess. It comes without α.
    """
    count, unknowns = program.points, len(program.quadratic)
    if count <= max(_DIRECT_COLD if guess is None else _DIRECT_WARM, _NARROW * unknowns):
        return resume(program, guess) or solve_interior(program, rough=rough, floor=floor)
    if guess is not None:
        for solved in islice(_rounds(program, guess, _NARROW * unknowns, rough, floor), _MOST_WARM):
            if solved:
                return solved
        return solve_program(program, rough=rough, floor=floor)
    sample = _sample(program)
    guess = solve_program(sample, rough=True, floor=floor).u
    if not rough and np.abs(guess[:-1]).sum() < _FLAT * abs(guess[-1]):
        # A whole class lies about its margin line, so no working set would be small.
        return optimum_without_line(program) or solve_interior(program, floor=floor)
    # A sample's line is off by about 1/√(its size).
    size = int(3 * count * math.sqrt(unknowns / sample.points))
    return next(filter(None, _rounds(program, guess, size, rough, floor)))


def shortest_optimum(program: Program, found: PrimalDualPair) -> tuple[PrimalDualPair, bool]:
    """The shortest optimum, given any one, and whether there are others.

    Adding a slight quadratic term to a linear program does not move its optimum off the
    optimal face, but picks that face's shortest point.
    """
    curved = bool(program.quadratic.any())
    if found.freedom == 0 or (curved and found.freedom is not None):
        return found, False
    shape = program.quadratic if curved else np.ones_like(found.u)
    nudge = 1e-6 * found.objective / (shape.max() * (1 + found.u @ found.u))
    shortest = solve_program(replace(program, quadratic=program.quadratic + nudge * shape)).u
    objective = program.objective(shortest, program.residuals(shortest))
    if objective <= found.objective * (1 + 1e-12):
        found = replace(found, u=shortest, objective=objective)
    return found, not curved and found.freedom is not None


def _rounds(
    program: Program, guess: Floats, size: int, rough: bool, floor: float
) -> Iterator[PrimalDualPair | None]:
    """None for each working set that proves too small, and then the optimum."""
    r, narrow = _residuals(program, guess), _NARROW * len(guess)
    merger, may_narrow = _Merger(program, nearest(r, size), r > 0), size > narrow
    while True:
        checkpoint()
        solved = resume(merger.small, guess)
        solved = solved or solve_interior(merger.small, guess, rough=rough, floor=floor)
        if not (rough or solved.objective <= floor or solved.within(CERTIFIED)):
            # A guess on the wrong side of a heavy group can leave the method no room to move.
            solved = solve_interior(merger.small, floor=floor)
        moved = _residuals(program, solved.u)
        crossed = merger.crossed(moved, 256 * EPSILON * (1 + np.abs(solved.u).sum()))
        if len(crossed) <= (size // 20 if rough else 0):
            yield replace(solved, alpha=np.empty(0) if rough else merger.shared(solved.alpha))
            return
        yield None
        if may_narrow and len(crossed) <= size // 10:
            # This line is nearly right, so a far smaller set around it will do.
            size, may_narrow, r, guess = narrow + 2 * len(crossed), False, moved, solved.u
            merger = _Merger(program, nearest(r, size), r > 0)
        elif len(crossed) <= size:
            merger = merger.releasing(crossed)
        else:
            size *= 2
            merger = merger.releasing(nearest(r, size), nearest(moved, size // 2))
            # If the guess was far off, the new line sorts the rest.
            if _objective(program, solved.u, moved) < _objective(program, guess, r):
                r, guess, merger = moved, solved.u, replace(merger, inside=moved > 0)


@dataclass(frozen=True, eq=False)
class _Merger:
    """The points that are `near` stay apart. Of the rest, those `inside` are one group."""

    program: Program
    near: Indices
    inside: Mask

    def releasing(self, *points: Indices) -> "_Merger":
        near = np.zeros(len(self.inside), dtype=bool)
        for each in (self.near, *points):
            near[each] = True
        return replace(self, near=np.flatnonzero(near))

    def crossed(self, r: Floats, tolerance: float) -> Indices:
        """The merged points that these residuals put on the other side."""
        changed = (r > 0) != self.inside
        changed[self.near] = False
        points = np.flatnonzero(changed)
        return points[np.abs(r[points]) > tolerance]

    @cached_property
    def small(self) -> Program:
        """The near points, the terms that are not points, and a term for each group."""
        program, groups, count = self.program, self._groups, self.program.points
        rows, target, costs = program.rows[:, :count], program.target[:count], program.high[:count]
        sums, (targets, totals) = np.zeros((len(rows), len(groups))), np.zeros((2, len(groups)))
        for part in blocks(rows):
            members = groups[:, part].astype(float)
            totals += members @ costs[part]
            members *= costs[part]
            sums += rows[:, part] @ members.T
            targets += members @ target[part]
        return program.with_only(self.near).with_hinges(sums / totals, targets / totals, totals)

    def shared(self, alpha: Floats) -> Floats:
        """The whole program's α from the small one's. A group's is shared out by cost."""
        count, near, groups = self.program.points, len(self.near), self._groups
        whole = np.zeros(len(self.program.target))
        others = near + len(whole) - count
        shares, costs = alpha[others:] / self.small.high[others:], self.program.high[:count]
        for part in blocks(groups):
            np.multiply(
                shares @ groups[:, part].astype(float), costs[part], out=whole[:count][part]
            )
        whole[self.near], whole[count:] = alpha[:near], alpha[near:others]
        return whole

    @cached_property
    def _groups(self) -> Mask:
        groups = np.stack([self.inside, ~self.inside])
        groups[:, self.near] = False
        filled = groups.any(axis=1)
        return groups if filled.all() else groups.compress(filled, axis=0)


def _residuals(program: Program, u: Floats) -> Floats:
    r = -u @ program.rows[:, : program.points]
    r += program.target[: program.points]
    return r


def _objective(program: Program, u: Floats, r: Floats) -> float:
    others = program.with_only(np.arange(0))
    rest = others.objective(u, others.target - u @ others.rows)
    return rest + float(program.high[: program.points] @ np.maximum(r, 0))


def _sample(program: Program) -> Program:
    """Every few points, each standing in for those left out."""
    stride = min(SAMPLE_STRIDE, program.points // _SMALLEST_SAMPLE | 1)
    sample = program.with_only(np.arange(0, program.points, stride))
    sample.high[: sample.points] *= program.points / sample.points
    return sample


def nearest(r: Floats, size: int) -> Indices:
    """At most `size` points with the least |r|. A sample sets the bar, which saves a sort."""
    stride = max(size // 64, 1) | 1
    sample, rank = np.abs(r[::stride]), 3 * size // (2 * stride)
    bar = np.partition(sample, rank)[rank] if rank < len(sample) else np.inf
    points = np.flatnonzero((r <= bar) & (r >= -bar))
    if len(points) <= size:
        return points
    return np.sort(points[np.argpartition(np.abs(r[points]), size)[:size]])
