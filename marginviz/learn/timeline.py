"""A descent recorded so that any step can be shown again, in bounded memory.

Early steps are all kept, and later ones ever more thinly. A step in between is replayed from
the record before it, which is exact because an iterate is a run's whole state.
"""

import bisect
import time
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.carried_alpha import carry_alpha
from marginviz.learn.classifier import Classifier
from marginviz.learn.errors import InputError
from marginviz.learn.prepared_problem import PreparedProblem
from marginviz.learn.solvers.iterative.base import Ending, Iterate, IterativeSolver

#: A segment's first steps are each recorded, up to this many. So is every doubling after that.
#: Where there is room for few records it is less, or thinning would leave none of the early ones.
_DENSITY = 256
MOST_RECORDS = 6000
#: Each segment holds a copy of the points, so the oldest go when there are too many of either.
MOST_SEGMENTS, _MOST_HELD_POINTS = 500, 4_000_000
#: A record holds several vectors of θ's size, so those of a wide problem are fewer.
_MOST_HELD_WEIGHTS = 2_000_000


@dataclass(frozen=True, eq=False)
class RunSegment:
    """A stretch of a run on one problem. `change` says how it differs from the one before."""

    setup: PreparedProblem
    start: int = 0
    change: str = ""

    @cached_property
    def solver(self) -> IterativeSolver:
        solver = self.setup.solver()
        assert isinstance(solver, IterativeSolver)
        return solver

    @property
    def limit(self) -> int:
        return self.start + self.solver.most_steps


class Snapshot(NamedTuple):
    segment: RunSegment
    iterate: Iterate

    @property
    def step(self) -> int:
        return self.iterate.step

    @property
    def classifier(self) -> Classifier:
        return self.segment.setup.classifier(self.iterate.theta)


class Curves(NamedTuple):
    """One entry per record. `least` is the optimal objective, or NaN where there is none.

    `weights` has a row of `Classifier.weights` for each. `primal` and `dual` are NaN unless the
    run is on the dual.
    """

    step: Floats
    loss: Floats
    penalty: Floats
    least: Floats
    error_rate: Floats
    primal: Floats
    dual: Floats
    weights: Floats
    changes: tuple[tuple[int, str], ...]

    @property
    def objective(self) -> Floats:
        return self.loss + self.penalty


class Timeline:
    def __init__(self, setup: PreparedProblem, start: Floats | None = None) -> None:
        """`start` is (w, b) in the data's units. A run on the dual cannot take one."""
        segment = RunSegment(setup)
        origin = segment.solver.origin()
        if start is not None and (obstacle := setup.model.start_obstacle):
            raise InputError(obstacle)
        if start is not None:
            origin = Iterate(0, setup.to_solver_units(start))
        alphas = sum(len(each.alpha) for each in origin.parts or [origin] if each.alpha is not None)
        size = len(origin.theta) + alphas
        self._most_records = min(MOST_RECORDS, max(64, _MOST_HELD_WEIGHTS // size))
        self._records: list[Snapshot] = []
        self._figures: list[Floats] = []
        self.ending: Ending | None = None
        self.cursor = self.head = Snapshot(segment, origin)
        self._record(self.head)

    @property
    def first_step(self) -> int:
        return self._records[0].step

    def change(self, setup: PreparedProblem, change: str) -> None:
        """Carry on from the cursor's weights or α on another problem. Later steps are forgotten."""
        old = self.cursor.iterate
        segment = RunSegment(setup, old.step, change if old.step else "")
        # This solves the new problem, which can be cancelled. So it precedes every change of state.
        _ = segment.solver.least_objective
        carried = _carried(self.cursor, segment)
        room = min(MOST_SEGMENTS, max(2, 2 * _MOST_HELD_POINTS // setup.features.values.size)) - 1
        earlier = [each for each in self._segments() if each.start < old.step][-room:]
        oldest = earlier[0].start if earlier else 0
        self._keep(
            [
                k
                for k, kept in enumerate(self._records)
                if oldest <= kept.segment.start and kept.step < old.step
            ]
        )
        if old.direction is not None:
            self._record(self.cursor)
        self.cursor = self.head = Snapshot(segment, carried)
        self.ending = None
        self._record(self.head)

    def seek(self, step: int, seconds: float = np.inf) -> None:
        """Move the cursor to this step, or as near as the run's end and the time allow."""
        deadline = time.monotonic() + seconds
        self._extend(self.head.step)
        while self.head.step < step and not self.ending and time.monotonic() < deadline:
            self._extend(step)
        if step >= self.head.step:
            self.cursor = self.head
            return
        step = max(step, self.first_step)
        found = self._records[bisect.bisect_right(self._records, step, key=lambda r: r.step) - 1]
        if found.step < self.cursor.step <= step and found.segment is self.cursor.segment:
            found = self.cursor
        self.cursor = Snapshot(
            found.segment, found.segment.solver.run(found.iterate, step - found.step)[0]
        )

    def curves(self) -> Curves:
        unrecorded = [] if self.head is self._records[-1] else [_figures_of(self.head)]
        table = np.array(self._figures + unrecorded)
        changes = tuple(
            (segment.start, segment.change) for segment in self._segments() if segment.change
        )
        step, loss, penalty, least, error_rate, primal, dual = table[:, :7].T
        return Curves(step, loss, penalty, least, error_rate, primal, dual, table[:, 7:], changes)

    def _extend(self, step: int) -> None:
        """Run on to this step or to the next one due for a record, whichever comes first."""
        if self.ending:
            return
        segment, last = self.head.segment, self._records[-1].step
        due = last + max(1, (last - segment.start) // min(_DENSITY, self._most_records // 16))
        goal = min(step, due, segment.limit)
        iterate, self.ending = segment.solver.run(self.head.iterate, goal - self.head.step)
        if iterate is not self.head.iterate:
            self.head = Snapshot(segment, iterate)
        if iterate.step == segment.limit and not self.ending:
            self.ending = segment.solver.out_of_steps()
        if iterate.step >= due:
            self._record(self.head)

    def _record(self, snapshot: Snapshot) -> None:
        if len(self._records) >= self._most_records:
            self._thin()
        self._records.append(snapshot)
        self._figures.append(_figures_of(snapshot))

    def _thin(self) -> None:
        """Halve the records. A segment needs its first one."""
        self._keep(
            [
                k
                for k, record in enumerate(self._records)
                if k % 2 or record.step == record.segment.start
            ]
        )

    def _keep(self, indices: list[int]) -> None:
        self._records = [self._records[k] for k in indices]
        self._figures = [self._figures[k] for k in indices]

    def _segments(self) -> list[RunSegment]:
        return list(dict.fromkeys(record.segment for record in self._records))


def _carried(cursor: Snapshot, segment: RunSegment) -> Iterate:
    source, old, setup = cursor.segment.setup, cursor.iterate, segment.setup
    if setup.model.solver_type.solves_dual:
        return carry_alpha(source, old, setup, segment.solver)
    row = old.row if old.row is not None and old.row < len(setup.dataset) else None
    return Iterate(old.step, setup.carry(source, old.theta), row=row)


def _figures_of(snapshot: Snapshot) -> Floats:
    loss, penalty, error_rate = snapshot.segment.setup.progress(snapshot.iterate.theta)
    least = snapshot.segment.solver.least_objective
    figures = [snapshot.step, loss, penalty, np.nan if least is None else least, error_rate]
    figures += snapshot.segment.solver.bounds(snapshot.iterate)
    return np.append(np.array(figures, dtype=float), snapshot.classifier.weights)
