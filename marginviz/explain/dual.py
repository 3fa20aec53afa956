"""The dual in words: SMO's arithmetic and progress, and the terms of w = Σαyx."""

import math

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.dual import Case, ceiling
from marginviz.learn.objective.problem import BinaryProblem, Problem
from marginviz.learn.prepared_problem import PreparedMulticlass
from marginviz.learn.prose import counted, number, percent, subscript
from marginviz.learn.result import Result
from marginviz.learn.solvers.iterative.base import Iterate
from marginviz.scene.dual_state import DualState, shown_part
from marginviz.scene.fit_state import FitState

_DIGITS = 4
#: What the KKT conditions ask of a point in each case.
DEMANDS = {Case.ZERO: "m ≥ 1", Case.FREE: "m = 1", Case.BOUND: "m ≤ 1"}


def written_pair_step(state: FitState) -> tuple[str, str]:
    """Which pair the step on show took and why, and what became of their α."""
    run = state.run
    assert run is not None
    (segment, iterate), owner = run.snapshot, ""
    setup = segment.setup
    if isinstance(setup, PreparedMulticlass):
        k = shown_part(setup, iterate, state.scene)
        owner = f"{setup.scheme.splits[k].title(setup.dataset.class_names)}. "
        setup, iterate = setup.parts[k], iterate.parts[k]
    assert isinstance(setup.problem, BinaryProblem)
    assert iterate.alpha is not None
    if (pair := iterate.pair) is None:
        heading = "The start, before any update:"
        if iterate.step < run.step or segment.change:
            heading = "No update was needed:"
        if iterate.step == run.step and segment.change:
            heading = f"After the change ({segment.change}), α is cut back to what is feasible:"
        held = int((iterate.alpha > 0).sum())
        has = f"{counted(held, setup.dataset.noun)} with α > 0, and Σαy = 0"
        return owner + heading, has if held else "every α = 0, so w = Σαyx = 0"
    heading = f"{owner}Update {iterate.step:,}{', its last' * (iterate.step < run.step)}"
    i, j = setup.dataset.numbers[list(pair.rows)]
    heading += f", on {setup.dataset.noun}s i = {i:,} and j = {j:,}"
    model = setup.model
    units = ", x scaled" * (model.scale != "none") if model.is_linear else ", x is φ(x)"
    heading += f".  t = (eᵢ − eⱼ) / ‖xᵢ − xⱼ‖², e = y − w·x{units}"
    return heading, _pair_arithmetic(setup.problem, iterate, (i, j))


def _pair_arithmetic(problem: BinaryProblem, iterate: Iterate, names: tuple[int, int]) -> str:
    pair, alpha = iterate.pair, iterate.alpha
    assert pair is not None
    assert alpha is not None
    (high, low), t = pair.wishes, _figure(pair.t)
    # Late in a run the two agree in more digits than there is room for.
    is_close = high - low < 0.01 * max(abs(high), abs(low))
    gap = f"({_figure(high)} {'+' if low < 0 else '−'} {_figure(abs(low))})"
    best = (high - low) / pair.distance if pair.distance else math.inf
    text = f"t = {_figure(high - low) if is_close else gap} / {_figure(pair.distance)}"
    text += f" = {_figure(best)}" + f", cut to {t}" * pair.is_clipped
    for name, row, old, way in zip(names, pair.rows, pair.alphas, (1, -1), strict=True):
        sign = "+" if way * problem.y[row] > 0 else "−"
        text += f";  α{subscript(name)} = {_figure(old)} {sign} t = {_figure(alpha[row])}"
    return text


def standing(result: Result) -> str:
    """Where the optimum is known to lie, without solving for it."""
    dual, primal = result.dual_objective, result.objective
    if dual is None:
        return "another problem’s hard margin is impossible"
    if math.isinf(primal):
        return f"the dual has risen to {_figure(dual)}, but the margin is not yet clear"
    if primal - dual < 1e-3 * primal:
        return f"the primal and the dual are {percent(max(primal - dual, 0) / primal)} apart"
    return f"the optimum is between the dual, {_figure(dual)}, and the primal, {_figure(primal)}"


def case_names(problem: Problem | None = None) -> dict[Case, str]:
    """With the ceiling's value, if there is a problem that gives it one."""
    most = "max"
    if problem is not None and problem.is_hard:
        return {Case.ZERO: "α = 0", Case.FREE: "α > 0"}
    if problem is not None:
        most = _figure(ceiling(problem)) + "·s" * (problem.costs is not None)
    return {Case.ZERO: "α = 0", Case.FREE: f"0 < α < {most}", Case.BOUND: f"α = {most}"}


def written_arrow(dual: DualState, count: int, axes: list[int]) -> str:
    """The last of the first `count` terms of w, and their sum, in two of the features."""
    fit, arrows = dual.fit, dual.arrows
    total = _vector(arrows.corners[count, axes])
    if not count:
        return "The sum starts at 0." if len(arrows.terms) else "Every α is 0, so w = 0."
    outcome = f"{'The sum is w =' if count == len(arrows.terms) else 'So far:'} {total}"
    term = _vector(arrows.terms[count - 1, axes], 3)
    if count > len(arrows.rows):
        return f"The other {arrows.others:,} points add {term}\n{outcome}"
    row = arrows.rows[count - 1]
    name, y = fit.dataset.numbers[row], "+1" if fit.problem.y[row] > 0 else "−1"
    product = f"{number(fit.alpha[row])} × {y} × {_vector(fit.problem.X[row, axes], 3)}"
    return f"Point {name:,}: {product} = {term}\n{outcome}"


def _figure(value: float) -> str:
    return number(value, _DIGITS)


def _vector(values: Floats, digits: int = _DIGITS) -> str:
    """An entry that is only the rounding of the other is 0."""
    kept = values * (abs(values) > 1e-10 * abs(values).max())
    return f"({', '.join(number(value, digits).replace(',', '') for value in kept)})"
