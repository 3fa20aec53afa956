"""How a script arrives at the exact solver's line, and what it says where that is one of many."""

from marginviz.io.script.estimators import by_scikit_learn, why_not_scikit_learn
from marginviz.io.script.snippets import (
    LOSS_FORMULAS,
    SolverCode,
    comment,
    cvxpy_penalty,
    literal,
    vector,
    version_check,
    weighted_sum,
)
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.result import BinaryResult
from marginviz.learn.solvers.solution import Remark, Status

#: Where no solver would single out the line on show.
_NOT_COMPUTED = {
    Remark.FEWEST_ERRORS: (
        "No library minimises the 0-1 loss, and many lines make equally few errors."
    ),
    Remark.TRIVIAL: "w = 0, b = 0 makes the perceptron loss zero, so there is nothing to solve.",
    Remark.TIES_ON_LINE: "There is no minimum: the loss keeps falling as ‖w‖ grows.",
}
_NO_LOSS = "With C = 0 the points count for nothing, so there is nothing to solve."
_CAVEATS: dict[Remark | None, str] = {
    Remark.MANY_MINIMISERS: (
        "The optimum is not unique, so w and b may differ from marginviz's. "
        "The objective is the same."
    ),
    Remark.UNCERTIFIED: "marginviz could not prove its line optimal, so this one may differ.",
}
#: The first to come with Clarabel, and to solve every one of these problems with it.
_OLDEST_CVXPY = (1, 4)
_HARD_MARGIN = "problem = cp.Problem(cp.Minimize({}), [m >= 1])"
_SOLUTION = "w, b = w.value, float(b.value)"
_INFEASIBLE = 'print(problem.status)  # "infeasible": no line separates the classes'
_MIDPOINT = [
    "# A whole interval of b is optimal. Take its midpoint, as marginviz does.",
    "positives = np.count_nonzero(y > 0)",
    "b = np.sort(y - Z @ w)[positives - 1 : positives + 1].mean()",
]


def for_optimum(result: BinaryResult) -> SolverCode:
    problem, remark = result.problem, result.solution.remark
    if remark in _NOT_COMPUTED:
        return copied(result, _NOT_COMPUTED[remark])
    if problem.loss_weight == 0:
        return copied(result, _NO_LOSS)
    if result.status is Status.NO_MINIMUM:
        return _widest_margin("There is no minimum: the loss keeps falling as ‖w‖ grows.")
    if remark is Remark.ZERO_LOSS:
        return _widest_margin("Without a regulariser, many lines have zero loss.")
    # scikit-learn's linear solvers crawl on a kernel's nearly dependent features.
    method = (None if not result.model.is_linear else by_scikit_learn(result)) or _by_cvxpy(result)
    lines = comment(_CAVEATS.get(remark, "")) + method.lines
    if remark is Remark.BIAS_INTERVAL:
        lines += _MIDPOINT
        if problem.regulariser is not L2 or not problem.is_regularised:
            lines += comment("Several w may be optimal too. If so, only the objective will agree.")
    return method._replace(lines=lines)


def copied(result: BinaryResult, reason: str) -> SolverCode:
    """The line on show as it stands, for the rest of the script to measure."""
    lines = [
        *comment(reason),
        "# The line is copied from marginviz, and only measured here.",
        f"w, b = {vector(result.w)}, {literal(result.b)}",
    ]
    if result.model.scale != "none" and result.model.is_linear:
        lines.append("w, b = w * unit, b + w @ shift  # in scaled units")
    return SolverCode(lines)


def _widest_margin(reason: str) -> SolverCode:
    note = comment(reason, "marginviz shows the line with the widest margin, which this finds.")
    return _cvxpy(note, [_HARD_MARGIN.format("cp.sum_squares(w)")], _SOLUTION)


def _by_cvxpy(result: BinaryResult) -> SolverCode:
    setup = result.setup
    penalty = cvxpy_penalty(setup.problem)
    if setup.model.hard:
        problem = [_HARD_MARGIN.format(penalty or 0)]
    else:
        loss = f"cp.sum({LOSS_FORMULAS[setup.model.loss].cvxpy})"
        problem = [
            f"cost = {weighted_sum(setup, loss, penalty)}",
            "problem = cp.Problem(cp.Minimize(cost))",
        ]
    ending = _SOLUTION if result.has_fit else _INFEASIBLE
    return _cvxpy(
        [] if not setup.model.is_linear else comment(why_not_scikit_learn(result)), problem, ending
    )


def _cvxpy(note: list[str], problem: list[str], ending: str) -> SolverCode:
    lines = [
        *note,
        "w, b = cp.Variable(Z.shape[1]), cp.Variable()",
        "m = cp.multiply(y, Z @ w + b)",
        *problem,
        'problem.solve(solver="CLARABEL", tol_gap_abs=1e-9, tol_gap_rel=1e-9)',
        ending,
    ]
    imports = ["import cvxpy as cp", *version_check("cvxpy", "cp", _OLDEST_CVXPY)]
    return SolverCode(lines, "cvxpy", imports)
