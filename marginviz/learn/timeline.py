"""A descent recorded so that any step can be shown again, in bounded memory.

Early steps are all kept, and later ones ever more thinly. A step in between is replayed from
the record before it, which is exact because an iterate is a run's whole state.
"""

import bisect
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.solvers.iterative.base import Ending, Iterate, IterativeSolver
from marginviz.learn.training_setup import TrainingSetup

#: A leg's first steps are each recorded, up to this many. So is every doubling after that.
_DENSITY = 256
MOST_RECORDS = 6000
#: Each leg holds its own copy of the points, so the oldest go when there are too many of either.
MOST_LEGS, _MOST_HELD_POINTS = 500, 4_000_000
#: Where a run that never settles stops, unless the model gives a number of steps.
MOST_STEPS = 1_000_000


@dataclass(frozen=True, eq=False)
class Leg:
    """A stretch of a run on one problem. `change` says how it differs from the one before."""

    setup: TrainingSetup
    rule: IterativeSolver
    start: int
    change: str = ""

    @property
    def limit(self) -> int:
        steps = self.setup.model.steps
        return self.start + (MOST_STEPS if steps is None else steps)


class Moment(NamedTuple):
    leg: Leg
    iterate: Iterate

    @property
    def step(self) -> int:
        return self.iterate.step

    @property
    def theta(self) -> Floats:
        """In the data's units."""
        return self.leg.setup.scaling.to_data_units(self.iterate.theta)


class Curves(NamedTuple):
    """One entry per record. `least` is the optimal objective, or NaN where there is none.

    With a kernel, `theta` holds only ‖w‖ and b.
    """

    step: Floats
    loss: Floats
    penalty: Floats
    least: Floats
    error_rate: Floats
    theta: Floats
    changes: tuple[tuple[int, str], ...]

    @property
    def objective(self) -> Floats:
        return self.loss + self.penalty


class Timeline:
    def __init__(self, setup: TrainingSetup, start: Floats | None = None) -> None:
        """`start` is (w, b) in the data's units."""
        leg = Leg(setup, setup.rule(), 0)
        origin = leg.rule.origin()
        if start is not None:
            origin = Iterate(0, setup.scaling.to_scaled_units(start))
        self._records: list[Moment] = []
        self._figures: list[Floats] = []
        self.ending: Ending | None = None
        self.cursor = self.head = Moment(leg, origin)
        self._record(self.head)

    @property
    def first_step(self) -> int:
        return self._records[0].step

    def change(self, setup: TrainingSetup, change: str) -> None:
        """Carry on from the cursor's weights on another problem. Later steps are forgotten."""
        old = self.cursor.iterate
        theta = setup.carry(self.cursor.leg.setup, old.theta)
        row = old.row if old.row is not None and old.row < len(setup.X) else None
        leg = Leg(setup, setup.rule(), old.step, change if old.step else "")
        # This solves the new problem, which can be cancelled. So it precedes every change of state.
        _ = leg.rule.least_objective
        room = min(MOST_LEGS, max(2, 2 * _MOST_HELD_POINTS // setup.problem.X.size)) - 1
        earlier = [each for each in self._legs() if each.start < old.step][-room:]
        oldest = earlier[0].start if earlier else 0
        self._keep(
            [
                k
                for k, kept in enumerate(self._records)
                if oldest <= kept.leg.start and kept.step < old.step
            ]
        )
        if old.direction is not None:
            self._record(self.cursor)
        self.cursor = self.head = Moment(leg, Iterate(old.step, theta, row=row))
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
        if found.step < self.cursor.step <= step and found.leg is self.cursor.leg:
            found = self.cursor
        self.cursor = Moment(found.leg, found.leg.rule.run(found.iterate, step - found.step)[0])

    def curves(self) -> Curves:
        unrecorded = [] if self.head is self._records[-1] else [_figures_of(self.head)]
        table = np.array(self._figures + unrecorded)
        changes = tuple((leg.start, leg.change) for leg in self._legs() if leg.change)
        step, loss, penalty, least, error_rate = table[:, :5].T
        return Curves(step, loss, penalty, least, error_rate, table[:, 5:], changes)

    def _extend(self, step: int) -> None:
        """Run on to this step or to the next one due for a record, whichever comes first."""
        if self.ending:
            return
        leg, last = self.head.leg, self._records[-1].step
        due = last + max(1, (last - leg.start) // _DENSITY)
        goal = min(step, due, leg.limit)
        iterate, self.ending = leg.rule.run(self.head.iterate, goal - self.head.step)
        if iterate is not self.head.iterate:
            self.head = Moment(leg, iterate)
        if iterate.step == leg.limit and not self.ending:
            self.ending = leg.rule.out_of_steps()
        if iterate.step >= due:
            self._record(self.head)

    def _record(self, moment: Moment) -> None:
        if len(self._records) >= MOST_RECORDS:
            self._thin()
        self._records.append(moment)
        self._figures.append(_figures_of(moment))

    def _thin(self) -> None:
        """Halve the records. A leg needs its first one."""
        self._keep(
            [
                k
                for k, record in enumerate(self._records)
                if k % 2 or record.step == record.leg.start
            ]
        )

    def _keep(self, indices: list[int]) -> None:
        self._records = [self._records[k] for k in indices]
        self._figures = [self._figures[k] for k in indices]

    def _legs(self) -> list[Leg]:
        return list(dict.fromkeys(record.leg for record in self._records))


def _figures_of(moment: Moment) -> Floats:
    problem, theta = moment.leg.setup.problem, moment.iterate.theta
    m = theta @ problem.signed_rows
    with np.errstate(all="ignore"):
        loss = problem.loss_weight * problem.loss.value(m).sum()
    penalty = problem.penalty_weight * problem.penalty(theta)
    least = moment.leg.rule.least_objective
    error_rate = np.count_nonzero(m <= 0) / len(m)
    figures = [moment.step, loss, penalty, np.nan if least is None else least, error_rate]
    weights = [np.linalg.norm(theta[:-1]), theta[-1]] if moment.leg.setup.lift else moment.theta
    return np.array([*figures, *weights], dtype=float)
