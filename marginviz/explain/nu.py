"""A ν fit in words: its equivalent C, the fractions that ν bounds, and why there may be no fit."""

from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.nu import largest_nu, rounded_down
from marginviz.learn.prose import number
from marginviz.learn.result import BinaryResult, Result


def nu_figures(fit: Result | None) -> str:
    """Three short lines, so that the panel keeps its height."""
    if fit is None:
        return "No equivalent C\nν ≥ share inside the margin\nν ≤ share of support vectors"
    fit = fit.optimum or fit
    parts = fit.parts if isinstance(fit, MulticlassResult) else [fit.first_part]
    least, most = (number(extreme(part.C for part in parts)) for extreme in (min, max))
    inside, support = zip(*(part.nu_fractions for part in parts), strict=True)
    return (
        f"{f'Equivalent C = {least}' if least == most else f'C = {least} to {most}'}\n"
        f"ν ≥ {max(inside):.1%} inside the margin\n"
        f"ν ≤ {min(support):.1%} support vectors"
    )


def why_hulls_meet(part: BinaryResult) -> str:
    meeting = f"At ν = {number(part.model.strength)} the reduced hulls still meet, so w = 0."
    if (least := _least(part)) >= _largest(part) * (1 - 1e-9):
        return f"{meeting} No ν parts them. Give C instead, or try another kernel."
    return f"{meeting} They part above ν = {number(least, 4)}: raise ν."


def parting_nu(result: Result) -> float | None:
    """A ν at which the reduced hulls are clearly apart in every problem, if there is one."""
    parts = result.parts if isinstance(result, MulticlassResult) else [result.first_part]
    least, largest = max(map(_least, parts)), largest_nu(result.model, result.dataset)
    nus = (rounded_down(least + (largest - least) / 4, digits) for digits in (2, 3, 6))
    return next((nu for nu in nus if nu > least * (1 + 1e-6)), None)


def _least(part: BinaryResult) -> float:
    return (part.setup.equivalent and part.setup.equivalent.least) or 0.0


def _largest(part: BinaryResult) -> float:
    y, costs = part.problem.y, part.problem.charged(abs(part.problem.y))
    return 1 - abs(float(costs @ y)) / float(costs.sum())
