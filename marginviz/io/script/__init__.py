"""A Python script that holds the points and arrives at the line on show.

A script is the data and settings, then a method that finds w and b (`optimum`, by `estimators` or
CVXPY, or `descent`), and then lines that measure and print them. See docs/exports.md.
"""

import numpy as np

from marginviz.io.script.descent import for_descent
from marginviz.io.script.estimators import by_kernel_svc
from marginviz.io.script.optimum import copied, for_optimum
from marginviz.io.script.snippets import (
    LOSS_FORMULAS,
    SolverCode,
    bracketed,
    kernel_lines,
    literal,
    numpy_penalty,
    strength_name,
    vector,
    weighted_sum,
)
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prepared_problem import PreparedBinary
from marginviz.learn.prose import counted
from marginviz.learn.result import BinaryResult
from marginviz.learn.scaling import SCALERS, constant_features
from marginviz.scene.fit_state import FitState
from marginviz.scene.source import Source

#: Python needs about a kilobyte a number to compile a list, so more points than this go in as text.
MOST_LITERAL_POINTS = 10_000

_SCALING_FORMULAS = {
    "standard": "X.mean(axis=0), X.std(axis=0)",
    "range": "(X.min(axis=0) + X.max(axis=0)) / 2, np.ptp(X, axis=0) / 2",
}


def python_script(state: FitState) -> str:
    """The script's text, to be saved as UTF-8."""
    result, method = _result_and_method(state)
    svc = by_kernel_svc(result)
    method = svc or method
    paragraphs = [
        _heading(result, method),
        _data(state.scene.source, result.setup),
        _settings(result),
        kernel_lines(result.setup, features=svc is None),
        method.lines,
        _measuring(result) if result.has_fit and not svc else [],
        _printing(result, objective=svc is None) if result.has_fit else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _result_and_method(state: FitState) -> tuple[BinaryResult, SolverCode]:
    result, run = state.result, state.run
    if result is None:
        raise InputError(f"There is no fit to write a script for. {state.message}")
    if not (isinstance(result, BinaryResult) and state.scene.is_planar):
        raise InputError("A script is written for two features and two classes.")
    if run:
        # A step from before an edit belongs to the points and model of that time.
        segment, iterate = run.snapshot
        assert isinstance(segment.setup, PreparedBinary)
        then = BinaryResult(segment.setup, iterate.solution())
        return then, for_descent(run, state.scene.start)
    if state.scene.hand:
        return result, copied(result, "This line was set by hand.")
    return result, for_optimum(result)


def _heading(result: BinaryResult, method: SolverCode) -> list[str]:
    model, problem = result.model, result.problem
    terms = ["hard margin" if model.hard else f"{model.loss} loss"]
    if problem.is_regularised:
        terms += [f"{problem.regulariser.title} regulariser", f"{model.bias} bias"]
    terms += [f"{model.kernel} kernel"] * (not model.is_linear)
    lines = [f'"""A linear classifier from marginviz: {", ".join(terms)}.', ""]
    if result.steps is not None:
        lines.append(f"{model.solver_type.title}, after {counted(result.steps, 'step')}.")
    lines += [f"To run it: pip install numpy {method.package}".rstrip(), '"""', ""]
    return [*lines, "import numpy as np", *method.imports]


def _data(source: Source, setup: PreparedBinary) -> list[str]:
    negative, positive = source.class_names
    lines = [
        f"axes = {source.feature_names!r}",
        f"classes = {{-1: {negative!r}, 1: {positive!r}}}",
        "# Each point's two coordinates, and its class.",
    ]
    table = np.column_stack([setup.dataset.X, setup.problem.y])
    if len(table) <= MOST_LITERAL_POINTS:
        points = (f"({x1!r}, {x2!r}, {y:.0f})" for x1, x2, y in table.tolist())
        lines += bracketed("points = np.array([", points, "])")
    else:
        lines.append('points = np.loadtxt("""')
        for batch in np.array_split(table, len(table) // MOST_LITERAL_POINTS):
            checkpoint()
            lines += [f"{x1!r} {x2!r} {y:.0f}" for x1, x2, y in batch.tolist()]
        lines.append('""".splitlines())')
    return [*lines, "X, y = points[:, :2], points[:, 2]"]


def _settings(result: BinaryResult) -> list[str]:
    """Lines that set the features Z, and C or lam."""
    setup, model = result.setup, result.model
    strength = [] if model.hard else [f"{strength_name(setup)} = {literal(model.strength)}"]
    if model.scale == "none":
        return ["Z = X  # The features are not scaled.", *strength]
    lines = [f"# Feature scaling. {SCALERS[model.scale].title}."]
    X = setup.dataset.X
    # A constant column has no spread to divide by, and a descent can magnify the last digit.
    if result.steps is None and not constant_features(X.min(axis=0), X.max(axis=0)).any():
        lines.append(f"shift, unit = {_SCALING_FORMULAS[model.scale]}")
    else:
        scaling = setup.scaling
        lines += [f"shift = {vector(scaling.shift)}", f"unit = {vector(scaling.unit)}"]
    return [*lines, "Z = (X - shift) / unit", *strength]


def _measuring(result: BinaryResult) -> list[str]:
    setup = result.setup
    penalty = numpy_penalty(setup.problem)
    lines = ["m = y * (Z @ w + b)"]
    if setup.model.hard:
        lines.append(f"objective = {penalty or 0.0}  # as long as every m ≥ 1")
    else:
        lines.append(f"loss = np.sum({LOSS_FORMULAS[setup.model.loss].numpy})")
        lines.append(f"objective = {weighted_sum(setup, 'loss', penalty)}")
    if not setup.model.is_linear:
        lines.append("f = Z @ w + b")
    elif setup.model.scale != "none":
        lines.append("w, b = w / unit, b - (w / unit) @ shift  # in the data's units")
    return lines


def _printing(result: BinaryResult, *, objective: bool) -> list[str]:
    if result.model.is_linear:
        what, values = '"w =", w', result.w
    else:
        what, values = '"f at the first points =", f[:3]', (result.problem.y * result.m)[:3]
    lines = [
        "# Beside each is what marginviz shows.",
        f"print({what})  # [{' '.join(f'{value + 0.0:.6g}' for value in values)}]",
        f'print("b =", b)  # {result.b + 0.0:.6g}',
    ]
    if objective:
        lines.append(f'print("objective =", objective)  # {result.objective:.6g}')
    if result.model.hard:
        lines.append(f'print("least m =", m.min())  # {result.m.min():.6g}')
    return lines
