"""A ν fit in a script: by NuSVC where that is sound, and measured at its equivalent C."""

from collections.abc import Sequence

from marginviz.io.script.snippets import (
    LOSS_FORMULAS,
    SolverCode,
    comment,
    is_weighted,
    listed,
    literal,
)
from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.nu import total_cost
from marginviz.learn.result import Result
from marginviz.learn.solvers.solution import Status


def nu_settings(result: Result) -> list[str]:
    lines = [f"nu = {literal(result.model.strength)}"]
    if not result.has_fit:
        return lines
    if isinstance(result, MulticlassResult):
        each = listed(literal(part.C) for part in result.parts)
        return [
            *lines,
            "# For each problem, the C that gives the same line as this ν.",
            f"C = np.array({each})",
        ]
    return [*lines, f"C = {literal(result.first_part.C)}  # It gives the same line as this ν."]


def with_own_c(methods: Sequence[SolverCode]) -> list[SolverCode]:
    """Of several problems, each is handed its C, unless it goes by ν."""
    if len(methods) == 1 or methods[0].package == "scikit-learn":
        return list(methods)
    return [
        each._replace(arguments={**each.arguments, "C": f"C[{k}]"})
        for k, each in enumerate(methods)
    ]


def suits_nu_svc(result: Result) -> bool:
    """Where a margin line has a range, LIBSVM's rounding decides between its middle and an end."""
    part = result.first_part
    costs = part.problem.charged(abs(part.problem.y))
    half = part.model.strength * total_cost(part.problem) / 2
    inside = part.support & ~part.on_margin
    for side in (part.problem.y < 0, part.problem.y > 0):
        least, most = costs[side & inside].sum(), costs[side & part.support].sum()
        if not least * (1 + 1e-9) < half < most * (1 - 1e-9):
            return False
    return part.status is Status.OPTIMAL


def meeting_hulls(result: Result) -> list[str]:
    """CVXPY's problem, whose value is the distance between the reduced hulls."""
    weights = "sample_weight / sample_weight.sum()" if is_weighted(result.setup) else "1 / len(y)"
    return [
        *comment("A point of each reduced hull is a mean of its class, with limited shares."),
        "share = cp.Variable(len(y), nonneg=True)",
        f"limits = [share <= 2 / nu * {weights}, share @ y == 0, cp.sum(share) == 2]",
        "problem = cp.Problem(cp.Minimize(cp.norm(cp.multiply(share, y) @ Z)), limits)",
        'problem.solve(solver="CLARABEL")',
        'print("distance between the reduced hulls =", problem.value)  # 0 where they meet',
    ]


def summed_objective(result: Result, penalty: str) -> list[str]:
    """Of several problems, which differ in C."""
    costs = "C[:, None] * " + ("sample_weight" if is_weighted(result.setup) else "np.ones(len(Z))")
    return [f"objective = {penalty} + ({costs})[Y != 0] @ {LOSS_FORMULAS['hinge'].numpy}"]
