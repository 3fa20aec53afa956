"""A descent in a few lines of NumPy, up to the step on show."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from marginviz.io.script.snippets import (
    LOSS_FORMULAS,
    SolverCode,
    bracketed,
    comment,
    literal,
    penalty_slope,
    vector,
    weighted_sum,
)
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prepared_problem import PreparedBinary
from marginviz.learn.solvers.iterative.base import Ending, Iterate, IterativeSolver
from marginviz.scene.fit_state import DescentPosition
from marginviz.scene.scene import Line

#: An automatic η is listed each time it changes. Past this many, the script starts later.
MOST_RATES = 1000


class StepSchedule(NamedTuple):
    """The steps that a script takes. `rates` holds η from each step on at which it changes."""

    first: Iterate
    rates: dict[int, float]


class _Loop(NamedTuple):
    """Lines that go before the loop over steps, and lines that go in it."""

    before: list[str]
    each: list[str]


def for_descent(run: DescentPosition, start: Line | None) -> SolverCode:
    segment, shown = run.snapshot
    if segment.solver.name not in _STEPS:
        raise InputError(
            f"The {segment.solver.name} solver has no script. Export the points instead."
        )
    first, rates = _stretch(run, start)
    lines = []
    if first.step:
        why = (
            "the scene was edited on the way" if segment.start else "η took too many values to list"
        )
        lines += comment(f"The run is taken up after step {first.step:,}, because {why}.")
    lines += [
        "rows = np.vstack([y * Z.T, y])  # m = theta @ rows",
        f"theta = {vector(first.theta)}  # (w, b)",
    ]
    steps = f"range({first.step}, {shown.step})" if first.step else f"range({shown.step})"
    assert isinstance(segment.setup, PreparedBinary)
    body = _STEPS[segment.solver.name](segment.setup, first)
    rate = _rate(segment.solver, rates)
    lines += [*body.before, *rate.before, f"for step in {steps}:"]
    lines += [f"    {line}" for line in rate.each + body.each]
    return SolverCode([*lines, "w, b = theta[:-1], theta[-1]"])


def _rate(rule: IterativeSolver, rates: dict[int, float]) -> _Loop:
    if "learning_rate" not in rule.options:
        return _Loop([], [])
    if len(rates) == 1:
        return _Loop([f"eta = {literal(*rates.values())}"], [])
    listing = [
        *comment(rule.schedule, "These are the values that it took, each from its step on."),
        *bracketed("rates = {", (f"{step}: {literal(eta)}" for step, eta in rates.items()), "}"),
    ]
    return _Loop(listing, ["if step in rates:", "    eta = rates[step]"])


def _stretch(run: DescentPosition, start: Line | None) -> StepSchedule:
    """From the last edit, or else from the step before the one on show."""
    segment, shown = run.snapshot
    rule, to_solver_units = segment.solver, segment.setup.to_solver_units
    if shown.before is None:
        return StepSchedule(shown, {shown.step: rule.rate or 0.0})
    first = Iterate(0, to_solver_units(np.array(start))) if start else rule.origin()
    if segment.start == 0 and (rule.rate or "learning_rate" not in rule.options):
        return StepSchedule(first, {0: shown.rate})
    if segment.start and segment.setup.model.is_linear:
        theta = run.curves.weights[np.searchsorted(run.curves.step, segment.start)]
        first = Iterate(segment.start, to_solver_units(theta))
    # A picture does not keep the earlier rates, nor the row at which an edit found a perceptron.
    last = Iterate(shown.step - 1, shown.before, row=(shown.row or 0) - 1)
    return (first.step == segment.start and _replayed(run, first)) or StepSchedule(
        last, {last.step: shown.rate}
    )


def _replayed(run: DescentPosition, first: Iterate) -> StepSchedule | None:
    """The rates on the way from `first`, if that is the way to the step on show."""
    segment, shown = run.snapshot
    changes: deque[tuple[Iterate, float]] = deque(maxlen=MOST_RATES)
    current = first
    with np.errstate(all="ignore"):
        for following in segment.solver.iterates(first):
            if isinstance(following, Ending) or following.step > shown.step:
                break
            checkpoint()
            if following.rate != current.rate:
                changes.append((current, following.rate))
            current = following
    if not (changes and current.step == shown.step and np.array_equal(current.theta, shown.theta)):
        return None
    return StepSchedule(changes[0][0], {iterate.step: rate for iterate, rate in changes})


def _gradient_descent(setup: PreparedBinary, _: Iterate) -> _Loop:
    gradient = weighted_sum(setup, "(rows @ slope)", penalty_slope(setup.problem))
    return _Loop(
        [],
        [
            "m = theta @ rows",
            f"slope = {LOSS_FORMULAS[setup.model.loss].slope}",
            f"gradient = {gradient}",
            "theta = theta - eta * gradient",
        ],
    )


def _stochastic_descent(setup: PreparedBinary, first: Iterate) -> _Loop:
    penalty = penalty_slope(setup.problem)
    share = penalty and f"{penalty} / len(y)"
    begins = "visited == 0" + (
        f" or step == {first.step}" if first.step % len(setup.dataset.X) else ""
    )
    return _Loop(
        [f"seed = {setup.model.seed}"],
        [
            "epoch, visited = divmod(step, len(y))",
            f"if {begins}:",
            "    order = np.random.default_rng([seed, epoch]).permutation(len(y))",
            "row = rows[:, order[visited]].copy()",
            "m = row @ theta",
            f"slope = {LOSS_FORMULAS[setup.model.loss].slope}",
            f"gradient = {weighted_sum(setup, 'slope * row', share)}",
            "theta = theta - eta * gradient",
        ],
    )


def _perceptron(_: PreparedBinary, first: Iterate) -> _Loop:
    return _Loop(
        [f"last = {-1 if first.row is None else first.row}  # the point of the last update"],
        [
            "wrong = np.flatnonzero(theta @ rows <= 0)",
            "last = wrong[np.searchsorted(wrong, last + 1) % len(wrong)]  # the next in turn",
            "theta = theta + rows[:, last]",
        ],
    )


_STEPS: dict[str, Callable[[PreparedBinary, Iterate], _Loop]] = {
    "gd": _gradient_descent,
    "sgd": _stochastic_descent,
    "perceptron": _perceptron,
}
