"""A descent in a few lines of NumPy, up to the step on show."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from marginviz.io.script.snippets import (
    SolverCode,
    array,
    bracketed,
    comment,
    indented,
    is_plain,
    is_weighted,
    literal,
    loss_formula,
    penalty_slope,
    weighted_sum,
)
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prepared_problem import PreparedProblem
from marginviz.learn.solvers.iterative.base import Descent, Ending, Iterate, IterativeSolver
from marginviz.learn.solvers.iterative.decay import NO_DECAY
from marginviz.learn.solvers.separate import LockstepSolver
from marginviz.scene.fit_state import DescentPosition
from marginviz.scene.scene import Line

#: An automatic η is listed each time it changes. Past this many, the script starts later.
MOST_RATES = 1000
_PLAIN_ROWS = "rows = np.vstack([y * Z.T, y])  # m = theta @ rows"
#: These lie in memory as marginviz's do, so that their longer sums round the same way.
_ROWS = "rows = np.array([*(y * Z.T), y])  # m = theta @ rows"
_JOINT_ROWS = "rows = np.array([*Z.T, np.ones(len(Z))])  # f = theta @ rows, a row a class"
_DIVISORS = {"inverse": "(step + 1)", "inverse-sqrt": "np.sqrt(step + 1)"}
_ONE_POINT = "{0}, by_f = margins(theta @ rows[:, {1}, None], labels[{1}, None])"


class StepSchedule(NamedTuple):
    """The steps that a script takes. `rates` holds η from each step on at which it changes."""

    first: Iterate
    last: int
    rates: dict[int, float]


class _Loop(NamedTuple):
    """Lines that go before the loop over steps, and lines that go in it."""

    before: list[str]
    each: list[str]


class _Runs:
    """A run for each problem. A value in which they differ becomes an argument of their code."""

    def __init__(self, setup: PreparedProblem, schedules: Sequence[StepSchedule]) -> None:
        self.setup, self.schedules = setup, schedules
        self.is_joint = len(schedules) == 1 and not setup.dataset.is_binary
        self.arguments: list[dict[str, str]] = [{} for _ in schedules]

    def shared(self, name: str, value: Callable[[StepSchedule], str]) -> str | None:
        """The value that all the runs have, if there is one."""
        values = [*map(value, self.schedules)]
        if len(set(values)) == 1:
            return values[0]
        for arguments, each in zip(self.arguments, values, strict=True):
            arguments[name] = each
        return None

    def setting(self, name: str, value: Callable[[StepSchedule], str], note: str = "") -> list[str]:
        shared = self.shared(name, value)
        if shared is None:
            return [f"# {name} is {note}."] * bool(note)
        return [f"{name} = {shared}" + f"  # {note}" * bool(note)]


def for_descent(run: DescentPosition, start: Line | None) -> list[SolverCode]:
    """A method for each problem."""
    segment = run.snapshot.segment
    setup, rule = segment.setup, segment.setup.model.solver_type
    if rule.name not in _STEPS:
        raise InputError(f"The {rule.name} solver has no script. Export the points instead.")
    runs = _Runs(setup, _schedules(run, start))
    lines = []
    if begun := {each.first.step for each in runs.schedules} - {0}:
        why = (
            "the scene was edited on the way" if segment.start else "η took too many values to list"
        )
        when = f"after step {min(begun):,}" if len(runs.schedules) == 1 else "part of the way"
        lines += comment(f"The run is taken up {when}, because {why}.")
    shape = (len(setup.dataset.class_names), -1) if runs.is_joint else (-1,)
    lines.append(_JOINT_ROWS if runs.is_joint else _PLAIN_ROWS if is_plain(setup) else _ROWS)
    lines += runs.setting(
        "theta", lambda each: array(each.first.theta.reshape(shape), setup), "(w, b)"
    )
    steps = runs.shared("steps", _steps) or "steps"
    body = _STEPS[rule.name](runs)
    rate = _rate(runs, segment.solver) if "learning_rate" in rule.options else _Loop([], [])
    lines += [*body.before, *rate.before, f"for step in {steps}:", *indented(rate.each + body.each)]
    lines.append(
        "w, b = theta[:, :-1], theta[:, -1]" if runs.is_joint else "w, b = theta[:-1], theta[-1]"
    )
    return [SolverCode(lines, name="descend", arguments=each) for each in runs.arguments]


def _steps(schedule: StepSchedule) -> str:
    first, last = schedule.first.step, schedule.last
    return f"range({first}, {last})" if first else f"range({last})"


def _rate(runs: _Runs, rule: IterativeSolver) -> _Loop:
    if (decay := runs.setup.model.decay) != NO_DECAY:
        first = runs.setting("first_eta", lambda each: literal(*each.rates.values()))
        return _Loop(first, [f"eta = first_eta / {_DIVISORS[decay]}"])
    if all(len(each.rates) == 1 for each in runs.schedules):
        return _Loop(runs.setting("eta", lambda each: literal(*each.rates.values())), [])

    def listing(schedule: StepSchedule) -> str:
        rates = (f"{step}: {literal(eta)}" for step, eta in schedule.rates.items())
        return "\n".join(bracketed("{", rates, "}"))

    note = comment(rule.schedule, "These are the values that it took, each from its step on.")
    return _Loop(
        note + runs.setting("rates", listing), ["if step in rates:", "    eta = rates[step]"]
    )


def _schedules(run: DescentPosition, start: Line | None) -> list[StepSchedule]:
    segment, shown = run.snapshot
    rule, to_solver_units = segment.solver, segment.setup.to_solver_units
    first = Iterate(0, to_solver_units(np.array(start))) if start else rule.origin()
    if segment.start and segment.setup.model.is_linear:
        theta = run.curves.weights[np.searchsorted(run.curves.step, segment.start)]
        first = Iterate(segment.start, to_solver_units(theta))
    if not isinstance(rule, LockstepSolver):
        return [_schedule(rule, first, shown, segment.start)]
    parts = zip(rule.parts, rule.parts_of(first), rule.parts_of(shown), strict=True)
    return [_schedule(*part, segment.start) for part in parts]


def _schedule(rule: IterativeSolver, first: Iterate, shown: Iterate, edit: int) -> StepSchedule:
    """From the step of the last `edit`, or else from the step before the one on show."""
    if isinstance(rule, Descent) and rule.decay != NO_DECAY:
        if shown.before is None:
            first = shown
        elif edit and not (first.step == edit and _replayed(rule, first, shown)):
            first = Iterate(shown.step - 1, shown.before)
        return StepSchedule(first, shown.step, {first.step: rule.first_rate})
    if shown.before is None:
        return StepSchedule(shown, shown.step, {shown.step: rule.rate or 0.0})
    if edit == 0 and (rule.rate or "learning_rate" not in rule.options):
        return StepSchedule(first, shown.step, {0: shown.rate})
    # A picture does not keep the earlier rates, nor the row at which an edit found a perceptron.
    last = Iterate(shown.step - 1, shown.before, row=(shown.row or 0) - 1)
    return (first.step == edit and _replayed(rule, first, shown)) or StepSchedule(
        last, shown.step, {last.step: shown.rate}
    )


def _replayed(rule: IterativeSolver, first: Iterate, shown: Iterate) -> StepSchedule | None:
    """The rates on the way from `first`, if that is the way to the step on show."""
    changes: deque[tuple[Iterate, float]] = deque(maxlen=MOST_RATES)
    current = first
    with np.errstate(all="ignore"):
        for following in rule.iterates(first):
            if isinstance(following, Ending) or following.step > shown.step:
                break
            checkpoint()
            if following.rate != current.rate:
                changes.append((current, following.rate))
            current = following
    if not (changes and current.step == shown.step and np.array_equal(current.theta, shown.theta)):
        return None
    return StepSchedule(changes[0][0], shown.step, {each.step: rate for each, rate in changes})


def _slope(setup: PreparedProblem, weight: str) -> str:
    slope = loss_formula(setup.model).slope
    return f"slope = {weight} * ({slope})" if is_weighted(setup) else f"slope = {slope}"


def _gradient_descent(runs: _Runs) -> _Loop:
    setup = runs.setup
    pull = "((by_f * slope) @ rows.T)" if runs.is_joint else "(rows @ slope)"
    return _Loop(
        [],
        [
            "m, by_f = margins(theta @ rows, labels)" if runs.is_joint else "m = theta @ rows",
            _slope(setup, "sample_weight"),
            f"gradient = {weighted_sum(setup, pull, penalty_slope(setup.problem))}",
            "theta = theta - eta * gradient",
        ],
    )


def _stochastic_descent(runs: _Runs) -> _Loop:
    setup, first = runs.setup, runs.schedules[0].first.step
    count = "len(labels)" if runs.is_joint else "len(y)"
    penalty = penalty_slope(setup.problem)
    share = penalty and f"{penalty} / {count}"
    if setup.model.batch_size > 1:
        return _in_batches(runs, count, share)
    begins = "visited == 0"
    if len(runs.schedules) > 1 and any(each.first.step for each in runs.schedules):
        begins += (
            f" or step == {runs.shared('first', lambda each: str(each.first.step)) or 'first'}"
        )
    elif first % len(setup.dataset):
        begins += f" or step == {first}"
    visit, pull = ["row = rows[:, order[visited]].copy()", "m = row @ theta"], "slope * row"
    if runs.is_joint:
        visit, pull = (
            ["k = order[visited]", _ONE_POINT.format("m", "k")],
            "slope * (by_f * rows[:, k])",
        )
    return _Loop(
        [f"seed = {setup.model.seed}"],
        [
            f"epoch, visited = divmod(step, {count})",
            f"if {begins}:",
            f"    order = np.random.default_rng([seed, epoch]).permutation({count})",
            *visit,
            _slope(setup, "sample_weight[order[visited]]"),
            f"gradient = {weighted_sum(setup, pull, share)}",
            "theta = theta - eta * gradient",
        ],
    )


def _in_batches(runs: _Runs, count: str, share: str) -> _Loop:
    setup = runs.setup
    m, pull = "m = theta @ rows[:, batch]", "(rows[:, batch] @ slope)"
    if runs.is_joint:
        m = "m, by_f = margins(theta @ rows[:, batch], labels[batch])"
        pull = "((by_f * slope) @ rows[:, batch].T)"
    return _Loop(
        [f"seed, size = {setup.model.seed}, {setup.model.batch_size}"],
        [
            f"epoch, visited = divmod(step, int(np.ceil({count} / size)))",
            f"order = np.random.default_rng([seed, epoch]).permutation({count})",
            "batch = order[visited * size :][:size]",
            m,
            _slope(setup, "sample_weight[batch]"),
            f"gradient = {weighted_sum(setup, f'{pull} / len(batch)', share)}",
            "theta = theta - eta * gradient",
        ],
    )


def _perceptron(runs: _Runs) -> _Loop:
    weight = "sample_weight[last] * " * is_weighted(runs.setup)
    m, update = "theta @ rows", [f"theta = theta + {weight}rows[:, last]"]
    if runs.is_joint:
        m = "margins(theta @ rows, labels)[0]"
        update = [
            "# Add the point to its own class's row, and take it from its best rival's.",
            _ONE_POINT.format("_", "last"),
            f"theta = theta + {weight}by_f * rows[:, last]",
        ]
    return _Loop(
        runs.setting(
            "last",
            lambda each: str(-1 if each.first.row is None else each.first.row),
            "the point of the last update",
        ),
        [
            f"wrong = np.flatnonzero({m} <= 0)",
            "last = wrong[np.searchsorted(wrong, last + 1) % len(wrong)]  # the next in turn",
            *update,
        ],
    )


_STEPS: dict[str, Callable[[_Runs], _Loop]] = {
    "gd": _gradient_descent,
    "sgd": _stochastic_descent,
    "perceptron": _perceptron,
}
