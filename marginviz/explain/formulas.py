"""The objective, written out."""

import re

from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prose import number, steady
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.schemes import Scheme

_SCORE = r"(\mathbf{w} \cdot \mathbf{x}_i + b)"
_CURVED_SCORE = r"(\mathbf{w} \cdot \varphi(\mathbf{x}_i) + b)"
_HALF = r"\frac{1}{2} "
_MINIMISE = r"\min_{\mathbf{w}, b} \;"
#: The joint losses, of the lead of a rival class k over a point's own.
_LEAD = r"f_k(\mathbf{x}_i) - f_{y_i}(\mathbf{x}_i)"
_JOINT_LOSSES = {
    "hinge": rf"\max(0, \, 1 + \max_{{k \neq y_i}} {_LEAD})",
    "logistic": rf"\log_2 \sum_k e^{{{_LEAD}}}",
    "perceptron": rf"\max_k \, {_LEAD}",
}


def objective_tex(
    model: ModelSpec, scheme: type[Scheme] | None = None, weighted: bool = False
) -> str:
    """It holds no live numbers, so that each formula is typeset only once.

    With a `scheme` it is that of several classes, and k runs over the rows of w. If it is
    `weighted`, sᵢ is a row's weight times its class's.
    """
    loss, regulariser = model.loss_function, model.penalty_function
    terms = [regulariser.tex] if regulariser.tex else []
    terms += [regulariser.bias_tex] if terms and model.bias == "penalised" else []
    terms = [_HALF * (model.penalty_unit != 1) + term for term in terms]
    penalty, score, y = " + ".join(terms), _SCORE if model.is_linear else _CURVED_SCORE, "y_i"
    if scheme:
        penalty, score, y = _of_each_row(penalty), _of_each_row(score), "y_{ik}"
        penalty = penalty and (rf"\sum_k ({penalty})" if len(terms) > 1 else rf"\sum_k {penalty}")
    is_joint = scheme is not None and scheme.is_joint
    if model.hard:
        demand = rf"{_LEAD} \leq -1" if is_joint else rf"{y} {score} \geq 1"
        # The value follows the formula, so the objective comes last.
        return rf"\text{{With every}} \;\; {demand}, \quad {_MINIMISE} {penalty or 0}"
    each = loss.tex.replace("#m", f"{y} {score}").replace("#y", y).replace("#f", score)
    over = r"\sum_{k, i}" if scheme else r"\sum_i"
    if is_joint and model.loss in _JOINT_LOSSES:
        over, each = r"\sum_i", _JOINT_LOSSES[model.loss]
    if model.loss_unit != 1:
        each = each.replace(r"\log_2", r"\ln")
    total = rf"{over} \, s_i \, {each}" if weighted else rf"{over} \, {each}"
    if model.form == "nu":  # Each problem has a C of its own.
        weighed = total.replace(over, rf"{over} \, C_k(\nu)", 1) if scheme else rf"C(\nu) {total}"
        return f"{_MINIMISE} {penalty} + {weighed}"
    if model.form == "C":
        return f"{_MINIMISE} {penalty + ' + ' if penalty else ''} C {total}"
    bracketed = len(terms) > 1 and not scheme
    charge = rf" + \lambda \, ({penalty})" if bracketed else rf" + \lambda \, {penalty}"
    return f"{_MINIMISE} {total}{charge if penalty else ''}"


def _of_each_row(tex: str) -> str:
    return re.sub(r"(\\mathbf\{w\}|(?<![a-z\\{])b\b)", r"\1_k", tex)


def objective_terms(result: Result) -> tuple[str, str]:
    """The live terms in the formula's order, and the value that they add up to."""
    model, problem = result.model, result.problem
    # A count of errors is a whole number.
    written = number if problem.loss.scale_free else steady
    penalty, loss, total = (
        written(v, 4) for v in (result.penalty, result.loss_sum, result.objective)
    )
    if model.form == "nu":
        is_one = isinstance(result, BinaryResult)
        return f"= {penalty} + {number(result.first_part.C)} × {loss} = " if is_one else "= ", total
    strength = number(model.strength)
    has_penalty = bool(problem.regulariser.tex)
    if model.hard or not (has_penalty or model.form == "C"):
        return "= ", total
    if model.form == "C":
        return f"= {penalty + ' + ' if has_penalty else ''}{strength} × {loss} = ", total
    return f"= {loss} + {strength} × {penalty} = ", total
