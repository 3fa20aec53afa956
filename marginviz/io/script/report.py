"""The end of a script: it measures the fit, and prints each figure beside marginviz's own."""

from marginviz.io.script.nu import summed_objective
from marginviz.io.script.schemes import COUNTING_ERRORS, scheme_code
from marginviz.io.script.snippets import (
    is_plain,
    is_weighted,
    literal,
    loss_formula,
    numpy_penalty,
    weighted_sum,
)
from marginviz.learn.arrays import Floats
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.result import Result

_MOST_QUOTED = 6
#: Nearer to a boundary than this, a point is within the tolerance of a script's solver.
_TIED = 1e-6
_TIES = "# Some points lie on a boundary. Rounding decides those, so this count may differ."


def measuring(result: Result, threshold: float, *, by_svc: bool) -> list[list[str]]:
    """Paragraphs. With a kernel, SVC has left f and ‖w‖² in place of w."""
    setup, model, is_binary = result.setup, result.model, result.dataset.is_binary
    deciding = [
        f"threshold = {literal(threshold)}  # A score above it is called positive.",
        "wrong = m - y * threshold <= 0",
    ]
    if by_svc and is_plain(setup):
        return [["m = y * f", *deciding]] * bool(threshold)
    if is_binary:
        lines = ["m = y * f" if by_svc else "m = y * (Z @ w + b)"]
    else:
        by_models = "np.column_stack([each.decision_function(Z) for each in model])"
        lines = [f"f = {by_models if by_svc else 'Z @ w.T + b'}", scheme_code(model).margins]
    penalty = "np.sum(penalty)" if by_svc else numpy_penalty(setup.problem)
    if model.hard:
        lines.append(f"objective = {penalty or 0.0}  # as long as every m ≥ 1")
    elif model.form == "nu" and not is_binary:
        lines += summed_objective(result, penalty)
    else:
        losses = loss_formula(model).numpy
        if is_weighted(setup):
            weights = "sample_weight" if is_binary else scheme_code(model).weights
            lines += [f"losses = {losses}", f"loss = {weights} @ losses"]
        else:
            lines.append(f"loss = np.sum({losses})")
        lines.append(f"objective = {weighted_sum(setup, 'loss', penalty)}")
    if is_binary and not (model.is_linear or by_svc):
        lines.append("f = Z @ w + b")
    elif model.is_linear and model.scale != "none":
        lines.append("w, b = w / unit, b - (w / unit) @ shift  # in the data's units")
    if threshold:
        return [lines, deciding]
    if is_binary:
        return [lines + ["wrong = m <= 0"] * (not is_plain(setup))]
    return [lines, scheme_code(model).deciding + COUNTING_ERRORS]


def printing(result: Result, threshold: float, *, by_svc: bool) -> list[str]:
    rows, is_binary = result.coefficients, result.dataset.is_binary
    if result.model.is_linear:
        what, values = '"w =", w', rows[:, :-1]
    else:
        what = '"f at the first points =", f[:3]'
        values = result.classifier.scores(result.dataset.X[:3])
    lines = ["# Beside each is what marginviz shows."]
    if is_binary:
        lines.append(f"print({what})  # {_quoted(values.ravel())}")
        lines.append(f'print("b =", b)  # {rows[0, -1] + 0.0:.6g}')
    else:
        lines.append(f'print({what}, sep="\\n")')
        lines += [f"# {_quoted(row)}" for row in values[:_MOST_QUOTED]]
        lines += ["# …"] * (len(values) > _MOST_QUOTED)
        lines.append(f'print("b =", b)  # {_quoted(rows[:, -1])}')
    if not (by_svc and is_plain(result.setup)):
        lines.append(f'print("objective =", objective)  # {result.objective:.6g}')
    if threshold or not is_plain(result.setup):
        judged = (
            Evaluation.of(result.classifier, result.dataset, threshold)
            if threshold
            else result.evaluation
        )
        lines += [_TIES] * bool(result.steps is None and abs(judged.m).min() < _TIED)
        lines.append(f'print("errors =", np.count_nonzero(wrong))  # {judged.errors}')
    if result.model.hard:
        lines.append(f'print("least m =", m.min())  # {result.m.min():.6g}')
    return lines


def _quoted(values: Floats) -> str:
    first = [f"{value + 0.0:.6g}" for value in values[:_MOST_QUOTED]]
    return f"[{' '.join(first + ['…'] * (len(values) > _MOST_QUOTED))}]"
