"""A Python script that holds the points and arrives at the line on show.

A script is the data and settings, then a method that finds w and b (`optimum`, by `estimators` or
CVXPY, or `descent`), and then lines that measure and print them. Of several binary problems, the
method is a function, which `schemes` calls for each. See docs/exports.md.
"""

from collections.abc import Sequence

import numpy as np

from marginviz.io.script.descent import for_descent
from marginviz.io.script.estimators import by_kernel_svc
from marginviz.io.script.held_out import has_test_rows, judging_test_rows
from marginviz.io.script.kernels import kernel_lines
from marginviz.io.script.nu import nu_settings, with_own_c
from marginviz.io.script.optimum import copied, for_optima, why_copied
from marginviz.io.script.report import measuring, printing
from marginviz.io.script.schemes import for_each_problem, scheme_code
from marginviz.io.script.smo import for_smo
from marginviz.io.script.snippets import (
    SolverCode,
    array,
    bracketed,
    is_plain,
    is_weighted,
    listed,
    literal,
    strength_name,
)
from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.multiclass_result import SeparateResult
from marginviz.learn.objective.conventions import LECTURE
from marginviz.learn.prepared_problem import PreparedProblem
from marginviz.learn.prose import counted
from marginviz.learn.result import Result
from marginviz.learn.scaling import SCALERS, constant_features
from marginviz.learn.training import result_of
from marginviz.learn.weights import BALANCED, class_weights
from marginviz.scene.fit_state import FitState
from marginviz.scene.source import Source

#: Python needs about a kilobyte a number to compile a list, so more than this go in as text.
MOST_LITERAL_NUMBERS = 30_000

_SCALING_FORMULAS = {
    "standard": "X.mean(axis=0), X.std(axis=0)",
    "range": "(X.min(axis=0) + X.max(axis=0)) / 2, np.ptp(X, axis=0) / 2",
}
_WEIGHTED_STANDARD = [
    "shift = np.average(X, axis=0, weights=weights)",
    "unit = np.sqrt(np.average((X - shift) ** 2, axis=0, weights=weights))",
]


def python_script(state: FitState) -> str:
    """The script's text, to be saved as UTF-8."""
    result = _result(state)
    parts = result.parts if isinstance(result, SeparateResult) else [result]
    weighted, threshold = is_weighted(result.setup), state.scene.threshold
    given = ("Z", "y", *["sample_weight"] * weighted)
    if svc := by_kernel_svc(parts):
        method = for_each_problem([svc] * len(parts), given, ("model", "b", "penalty"))
    else:
        methods = _methods(state, result, parts)
        if result.model.form == "nu" and result.has_fit:
            methods = with_own_c(methods)
        method = for_each_problem(methods, given, ("w", "b") * result.has_fit)
    paragraphs = [
        _heading(result, method),
        _data(state.scene.source, result.setup),
        _weights(result.setup) if weighted else [],
        _settings(result),
        kernel_lines(result.setup, features=svc is None),
        [] if result.dataset.is_binary else scheme_code(result.model, weighted=weighted).posing,
        method.lines,
    ]
    if result.has_fit:
        paragraphs += [
            *measuring(result, threshold, by_svc=bool(svc)),
            printing(result, threshold, by_svc=bool(svc)),
        ]
    if result.has_fit and has_test_rows(state.scene, result):
        test = state.scene.dataset.test
        table = np.column_stack([test.X, test.y if test.is_binary else 1.0 * test.labels])
        paragraphs += [
            ["# The test set, which had no part in the fit.", *_listing("test_points", table)],
            judging_test_rows(state.scene, result, by_svc=bool(svc)),
        ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _result(state: FitState) -> Result:
    if state.result is None:
        raise InputError(f"There is no fit to write a script for. {state.message}")
    if state.run is None:
        return state.result
    # A step from before an edit belongs to the points and model of that time.
    segment, iterate = state.run.snapshot
    return result_of(segment.setup, segment.solver, segment.solver.solution_at(iterate, None))


def _methods(state: FitState, result: Result, parts: Sequence[Result]) -> list[SolverCode]:
    if state.run and result.model.solver_type.solves_dual:
        # With C = 0 or an impossible margin there is no pair to work on.
        if result.has_fit and result.problem.loss_weight:
            return for_smo(state.run)
    elif state.run:
        return for_descent(state.run, state.scene.start)
    reason = "This line was set by hand." if state.scene.hand else why_copied(parts)
    return [copied(result, reason)] if reason else for_optima(parts)


def _heading(result: Result, method: SolverCode) -> list[str]:
    model, problem = result.model, result.problem
    terms = ["hard margin" if model.hard else f"{model.loss} loss"]
    if problem.is_regularised:
        terms += [f"{problem.regulariser.title} regulariser", f"{model.bias} bias"]
    terms += [f"{model.kernel} kernel"] * (not model.is_linear)
    terms += [f"{model.convention} convention"] * (model.convention != LECTURE.name)
    lines = [f'"""A linear classifier from marginviz: {", ".join(terms)}.', ""]
    if not result.dataset.is_binary:
        lines.append(f"{len(result.dataset.class_names)} classes, {model.multiclass}.")
    if result.steps is not None:
        lines.append(f"{model.solver_type.title}, after {counted(result.steps, 'step')}.")
    lines += [f"To run it: pip install numpy {method.package}".rstrip(), '"""', ""]
    return [*lines, "import numpy as np", *method.imports]


def _data(source: Source, setup: PreparedProblem) -> list[str]:
    dataset, names = setup.dataset, source.class_names
    if dataset.is_binary:
        classes, last = f"{{-1: {names[0]!r}, 1: {names[1]!r}}}", dataset.y
        unpacking = "X, y = points[:, :-1], points[:, -1]"
    else:
        classes, last = listed(map(repr, names)), dataset.labels.astype(float)
        unpacking = "X, labels = points[:, :-1], points[:, -1].astype(int)"
    features, what = f"features = {listed(map(repr, source.feature_names))}", "features"
    if is_plain(setup):
        features, what = f"axes = {source.feature_names!r}", "two coordinates"
        unpacking = unpacking.replace("-1", "2")
    table = np.column_stack([dataset.X, last])
    if dataset.weights is not None:
        table, what = np.column_stack([dataset.X, dataset.weights, last]), f"{what}, its weight"
        y = "y" if dataset.is_binary else "labels"
        unpacking = f"X, weights, {y} = points[:, :-2], points[:, -2], points[:, -1]"
        unpacking += ".astype(int)" * (not dataset.is_binary)
    lines = [features, f"classes = {classes}", f"# Each point's {what}, and its class."]
    return [*lines, *_listing("points", table), unpacking]


def _listing(name: str, table: Floats) -> list[str]:
    lines = []
    if table.size <= MOST_LITERAL_NUMBERS:
        points = (f"({_point(row, ', ')})" for row in table.tolist())
        lines += bracketed(f"{name} = np.array([", points, "])")
    else:
        lines.append(f'{name} = np.loadtxt("""')
        for batch in np.array_split(table, table.size // MOST_LITERAL_NUMBERS):
            checkpoint()
            lines += [_point(row, " ") for row in batch.tolist()]
        lines.append('""".splitlines())')
    return lines


def _point(row: list[float], separator: str) -> str:
    return separator.join([*map(repr, row[:-1]), f"{row[-1]:.0f}"])


def _weights(setup: PreparedProblem) -> list[str]:
    dataset, given = setup.dataset, setup.model.class_weight
    if given is None:
        return ["sample_weight = weights.copy()  # what each point's loss counts for"]
    own = "weights * " * (dataset.weights is not None)
    labels = "(y > 0).astype(int)" if dataset.is_binary else "labels"
    return [
        "# A point's loss counts for "
        + "its own weight times " * bool(own)
        + "its class's weight.",
        *["# These are balanced: every class has the same total."] * (given == BALANCED),
        f"class_weight = {array(class_weights(given, dataset), setup)}",
        f"sample_weight = {own}class_weight[{labels}]",
    ]


def _settings(result: Result) -> list[str]:
    """Lines that set the features Z, and C or lam."""
    setup, model = result.setup, result.model
    strength = [] if model.hard else [f"{strength_name(setup)} = {literal(model.strength)}"]
    if model.form == "nu":
        strength = nu_settings(result)
    if model.scale == "none":
        return ["Z = X  # The features are not scaled.", *strength]
    lines = [f"# Feature scaling. {SCALERS[model.scale].title}."]
    X = setup.dataset.X
    # A constant column has no spread to divide by, and a descent can magnify the last digit.
    if result.steps is None and not constant_features(X.min(axis=0), X.max(axis=0)).any():
        by_weight = model.scale == "standard" and setup.dataset.weights is not None
        lines += (
            _WEIGHTED_STANDARD if by_weight else [f"shift, unit = {_SCALING_FORMULAS[model.scale]}"]
        )
    else:
        scaling = setup.scaling
        lines += [f"shift = {array(scaling.shift, setup)}", f"unit = {array(scaling.unit, setup)}"]
    return [*lines, "Z = (X - shift) / unit", *strength]
