"""Arithmetic written out with its numbers, so that it can be checked by hand."""

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.prose import counted, number
from marginviz.learn.result import Result
from marginviz.learn.solvers.solution import Status
from marginviz.scene.fit_state import FitState

_DIGITS = 5


def written_step(state: FitState) -> tuple[str, str]:
    """What the line on show is, and the arithmetic that led to it."""
    run = state.run
    assert run is not None
    segment, iterate = run.snapshot
    names, boundary, units = "(w, b)", "curve", ", where x stands for φ(x)"
    if segment.setup.model.is_linear:
        names, boundary = f"({', '.join(run.snapshot.classifier.weight_names)})", "line"
        units = "" if segment.setup.model.scale == "none" else ", in scaled units"
    theta = _vector(iterate.theta)
    if iterate.direction is None or iterate.before is None:
        when = (
            f"After the change ({segment.change})"
            if segment.change
            else "The start, before any update"
        )
        return (f"{when}{units}:", f"{names} = {theta}")
    heading, before = (
        f"The {boundary} is from after update {iterate.step:,}",
        _vector(iterate.before),
    )
    if iterate.row is not None:
        row = iterate.row if run.point is None else state.scene.training.rows[run.point]
        m = float(segment.setup.problem.tangent(iterate.before, iterate.row)[0])
        heading += f", on point {row + 1:,}, which had m = {number(m, 4)}"
    if "learning_rate" not in segment.solver.options:
        sign = segment.setup.dataset.y[iterate.row or 0]
        point = _vector(-sign * iterate.direction)
        operator = "+" if sign > 0 else "−"
        return (
            f"{heading}{units}.  (w, b) ← (w, b) + y·(x, 1)",
            f"{before} {operator} {point} = {theta}",
        )
    gradient = (
        "∇objective"
        if iterate.row is None
        else f"∇(its loss + 1/{len(segment.setup.dataset):,} of the penalty)"
    )
    arithmetic = f"{before} − {number(iterate.rate, _DIGITS)} × {_vector(iterate.direction)}"
    return f"{heading}{units}.  (w, b) ← (w, b) − η·{gradient}", f"{arithmetic} = {theta}"


def position(state: FitState) -> str:
    run = state.run
    assert run is not None
    return f"{run.step:,} of {counted(run.last, 'step')}"


def sum_for_w(fit: Result) -> str:
    """w = Σαyx, added up."""
    problem = fit.problem
    if not fit.alpha_builds_w:
        return "Here α is each point's pull, |loss′(m)|. For the hinge loss with ℓ₂, w = Σαyx."
    signed = fit.alpha * fit.dataset.y
    total = np.append(signed @ problem.X, signed.sum())
    total[np.abs(total) <= 1e-12 * fit.alpha.sum() * problem.magnitudes] = 0.0
    w, b = fit.solution.theta[:-1], fit.solution.theta[-1]
    units = "" if fit.model.scale == "none" else " (scaled features)"
    units = units if fit.model.is_linear else " (x stands for φ(x))"
    if fit.optimum is not None or fit.status is not Status.OPTIMAL:
        return (
            f"Σαyx = {_vector(total[:-1])}, and w = {_vector(w)}{units}. They meet at the optimum."
        )
    bias = f" = b = {number(b, _DIGITS)}" if problem.penalised_bias else ""
    return (
        f"Σαyx = {_vector(total[:-1])}{units}\nw = {_vector(w)}, "
        f"and Σαy = {number(total[-1], _DIGITS)}{bias}"
    )


def _vector(values: Floats) -> str:
    """Of a kernel's many entries, the first two and the last."""
    shown = values if len(values) <= 3 else values[[0, 1, -1]]
    texts = [number(value, _DIGITS).replace(",", "") for value in shown]
    return f"({', '.join(texts if len(values) <= 3 else [*texts[:2], '…', texts[2]])})"
