"""The objective, written out."""

from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prose import number, steady
from marginviz.learn.result import Result

_SCORE = r"(\mathbf{w} \cdot \mathbf{x}_i + b)"
_CURVED_SCORE = r"(\mathbf{w} \cdot \varphi(\mathbf{x}_i) + b)"
_MINIMISE = r"\min_{\mathbf{w}, b} \;"


def objective_tex(model: ModelSpec) -> str:
    """It holds no live numbers, so that each formula is typeset only once."""
    loss, regulariser = model.loss_function, model.penalty_function
    terms = [regulariser.tex] if regulariser.tex else []
    terms += [regulariser.bias_tex] if terms and model.bias == "penalised" else []
    penalty, score = " + ".join(terms), _SCORE if model.is_linear else _CURVED_SCORE
    if model.hard:
        return rf"{_MINIMISE} {penalty or 0} \quad \text{{with every}} \;\; y_i {score} \geq 1"
    each = loss.tex.replace("#m", f"y_i {score}").replace("#y", "y_i").replace("#f", score)
    total = rf"\sum_i \, {each}"
    if model.form == "C":
        return f"{_MINIMISE} {penalty + ' + ' if penalty else ''} C {total}"
    weighted = rf" + \lambda \, ({penalty})" if len(terms) > 1 else rf" + \lambda \, {penalty}"
    return f"{_MINIMISE} {total}{weighted if penalty else ''}"


def objective_terms(result: Result) -> tuple[str, str]:
    """The live terms in the formula's order, and the value that they add up to."""
    model, problem = result.model, result.problem
    # A count of errors is a whole number.
    written = number if problem.loss.scale_free else steady
    penalty, loss, total = (
        written(v, 4) for v in (result.penalty, result.loss_sum, result.objective)
    )
    strength = number(model.strength)
    has_penalty = bool(problem.regulariser.tex)
    if model.hard or not (has_penalty or model.form == "C"):
        return "= ", total
    if model.form == "C":
        return f"= {penalty + ' + ' if has_penalty else ''}{strength} × {loss} = ", total
    return f"= {loss} + {strength} × {penalty} = ", total
