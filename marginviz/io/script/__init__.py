"""A Python script that holds the points and arrives at the line on show.

A script is its `setting`, then a method that finds w and b (`optimum`, by `estimators` or CVXPY,
or `descent`), and then lines that measure and print them. See docs/exports.md.
"""

from marginviz.io.script import setting
from marginviz.io.script.descent import for_descent
from marginviz.io.script.formulas import LOSS_FORMULAS, numpy_penalty, weighted_sum
from marginviz.io.script.kernels import by_kernel_svc, feature_lines, kernel_settings
from marginviz.io.script.optimum import copied, for_optimum
from marginviz.io.script.source import Method
from marginviz.learn.arrays import Floats
from marginviz.learn.errors import InputError
from marginviz.learn.result import Result
from marginviz.scene.fit_state import FitState

_BESIDE = "# Beside each is what marginviz shows."


def python_script(state: FitState) -> str:
    """The script's text, to be saved as UTF-8."""
    result, method = _result_and_method(state)
    svc = by_kernel_svc(result) if not result.model.is_linear else None
    method = svc or method
    paragraphs = [
        setting.heading(result, method),
        setting.data(state.scene.source, result.setup),
        setting.settings(result),
    ]
    if not result.model.is_linear:
        paragraphs.append(
            kernel_settings(result.setup) + ([] if svc else feature_lines(result.setup))
        )
    paragraphs.append(method.lines)
    if svc:
        paragraphs.append(_printing_scores(result))
    elif result.has_fit:
        paragraphs += [_measuring(result), _printing(result)]
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _result_and_method(state: FitState) -> tuple[Result, Method]:
    result, run = state.result, state.run
    if result is None:
        raise InputError(f"There is no fit to write a script for. {state.message}")
    if run:
        # A step from before an edit belongs to the points and model of that time.
        leg, iterate = run.moment
        then = Result(leg.setup, iterate.solution())
        return then, for_descent(run, state.scene.start)
    if state.scene.hand:
        return result, copied(result, "This line was set by hand.")
    return result, for_optimum(result)


def _measuring(result: Result) -> list[str]:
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


def _printing_scores(result: Result) -> list[str]:
    scores = (result.problem.y * result.m)[:3]
    return [
        _BESIDE,
        f'print("f at the first points =", f[:3])  # [{_listed(scores)}]',
        f'print("b =", b)  # {result.b + 0.0:.6g}',
    ]


def _listed(values: Floats) -> str:
    return " ".join(f"{value + 0.0:.6g}" for value in values)


def _printing(result: Result) -> list[str]:
    lines = [
        _BESIDE,
        f'print("w =", w)  # [{_listed(result.w)}]',
        f'print("b =", b)  # {result.b + 0.0:.6g}',
    ]
    lines = _printing_scores(result) if not result.model.is_linear else lines
    lines.append(f'print("objective =", objective)  # {result.objective:.6g}')
    if result.model.hard:
        lines.append(f'print("least m =", m.min())  # {result.m.min():.6g}')
    return lines
