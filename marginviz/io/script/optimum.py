"""How a script arrives at the exact solver's line, and what it says where that is one of many."""

from collections.abc import Sequence

from marginviz.io.script.estimators import by_scikit_learn, has_spare_weights, why_not_scikit_learn
from marginviz.io.script.nu import meeting_hulls
from marginviz.io.script.snippets import (
    SolverCode,
    array,
    comment,
    cvxpy_penalty,
    is_weighted,
    literal,
    loss_formula,
    version_check,
    weighted_sum,
)
from marginviz.learn.objective.losses import LOGISTIC
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.result import Result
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
_CVXPY_IMPORTS = ["import cvxpy as cp", *version_check("cvxpy", "cp", _OLDEST_CVXPY)]
_HARD_MARGIN = "problem = cp.Problem(cp.Minimize({}), [m >= 1])"
_BINARY_MARGINS = [
    "w, b = cp.Variable(Z.shape[1]), cp.Variable()",
    "m = cp.multiply(y, Z @ w + b)",
]
_JOINT_SCORES = [
    "w, b = cp.Variable((len(classes), Z.shape[1])), cp.Variable((len(classes), 1))",
    "f = w @ Z.T + b @ np.ones((1, len(Z)))",
    "# Each point's score for its own class, and for each of the others.",
    "own, *rivals = (",
    "    f[(labels + k) % len(classes), np.arange(len(Z))] for k in range(len(classes))",
    ")",
]
_BEST_RIVAL = "m = own - cp.max(cp.vstack(rivals), axis=0)"
_SOFTMAX = "cp.log_sum_exp(f, axis=0) - own"
_INFEASIBLE = 'print(problem.status)  # "infeasible": no line separates the classes'
_EVEN_CLASSES = (
    "With ℓ₁ and an even number of classes, one feature's weights can often all be shifted alike "
    "at no cost. If so, only the objective and the predictions will agree."
)
_INTERVAL = "# A whole interval of b is optimal. Take its midpoint, as marginviz does."
_SOME_INTERVALS = "# Where a whole interval of b is optimal, marginviz takes its midpoint."
_MIDPOINT = [
    "positives = np.count_nonzero(y > 0)",
    "b = np.sort(y - Z @ w)[positives - 1 : positives + 1].mean()",
]
_WEIGHTED_MIDPOINT = [
    "kinks = y - Z @ w",
    "order, positives = np.argsort(kinks), sample_weight[y > 0].sum()",
    "ends = np.searchsorted(sample_weight[order].cumsum() / positives, [1 - 1e-12, 1 + 1e-12])",
    'b = kinks[order].take(ends, mode="clip").mean()',
]


def why_copied(results: Sequence[Result]) -> str | None:
    """Where no solver would find the line of one of these problems."""
    for result in results:
        if (remark := result.solution.remark) in _NOT_COMPUTED:
            return _NOT_COMPUTED[remark]
    return _NO_LOSS if results[0].problem.loss_weight == 0 else None


def copied(result: Result, reason: str) -> SolverCode:
    """The line on show as it stands, for the rest of the script to measure."""
    rows, setup = result.coefficients, result.setup
    if result.dataset.is_binary:
        values = [f"w, b = {array(rows[0, :-1], setup)}, {literal(rows[0, -1])}"]
    else:
        values = [f"w = {array(rows[:, :-1], setup)}", f"b = {array(rows[:, -1], setup)}"]
    what = "The line is" if len(rows) == 1 else "The lines are"
    lines = [*comment(reason), f"# {what} copied from marginviz, and only measured here.", *values]
    if result.model.scale != "none" and result.model.is_linear:
        lines.append("w, b = w * unit, b + w @ shift  # in scaled units")
    return SolverCode(lines)


def for_optima(results: Sequence[Result]) -> list[SolverCode]:
    """A method for each problem. All those that have a minimum share one."""
    have_fits = all(result.has_fit for result in results)
    widest = [_widest_margin(result) if have_fits else None for result in results]
    others = [result for result, method in zip(results, widest, strict=True) if not method]
    shared = [_minimising(others)] if others else []
    methods = [method or shared[0] for method in widest]
    return methods if results[0].dataset.is_binary else [_centred(results[0], methods[0])]


def _minimising(results: Sequence[Result]) -> SolverCode:
    problem, remarks = results[0].problem, {result.solution.remark for result in results}
    if any(map(has_spare_weights, results)):
        remarks.add(Remark.MANY_MINIMISERS)
    # scikit-learn's linear solvers crawl on a kernel's nearly dependent features.
    method = (results[0].model.is_linear and by_scikit_learn(results)) or _by_cvxpy(results)
    lines = comment(*(_CAVEATS[each] for each in _CAVEATS if each in remarks)) + method.lines
    if Remark.BIAS_INTERVAL in remarks and all(result.has_fit for result in results):
        lines += [_INTERVAL if len(results) == 1 else _SOME_INTERVALS]
        lines += _WEIGHTED_MIDPOINT if is_weighted(results[0].setup) else _MIDPOINT
        if problem.regulariser is not L2 or not problem.is_regularised:
            lines += comment("Several w may be optimal too. If so, only the objective will agree.")
    return method._replace(lines=lines)


def _centred(result: Result, method: SolverCode) -> SolverCode:
    """Adding the same to every class's score changes no prediction, and no loss."""
    problem = result.problem
    if not result.has_fit:
        return method
    lines = []
    if not problem.is_regularised:
        lines.append("w = w - w.mean(axis=0)  # Only the differences between classes count.")
    if not (problem.is_regularised and problem.penalised_bias):
        lines.append("b = b - b.mean()  # marginviz makes free biases sum to 0.")
    if (
        problem.is_regularised
        and problem.regulariser.has_kinks
        and len(result.coefficients) % 2 == 0
    ):
        lines += comment(_EVEN_CLASSES)
    return method._replace(lines=method.lines + lines)


def _widest_margin(result: Result) -> SolverCode | None:
    if result.status is Status.NO_MINIMUM:
        reason = "There is no minimum: the loss keeps falling as ‖w‖ grows."
    elif result.solution.remark is Remark.ZERO_LOSS:
        reason = "Without a regulariser, many lines have zero loss."
    else:
        return None
    note = comment(reason, "marginviz shows the line with the widest margin, which this finds.")
    method = _cvxpy([result], note, _hard_margin(result, "cp.sum_squares(w)"))
    return method._replace(name="widest_margin")


def _hard_margin(result: Result, penalty: str) -> list[str]:
    return [*[_BEST_RIVAL] * (not result.dataset.is_binary), _HARD_MARGIN.format(penalty)]


def _by_cvxpy(results: Sequence[Result]) -> SolverCode:
    result = min(results, key=lambda each: each.has_fit)
    setup, is_joint = result.setup, not result.dataset.is_binary
    if setup.model.form == "nu" and not result.has_fit:
        return SolverCode(meeting_hulls(result), "cvxpy", _CVXPY_IMPORTS)
    penalty = cvxpy_penalty(setup.problem)
    note = comment(why_not_scikit_learn(result)) if setup.model.is_linear else []
    if setup.model.hard:
        return _cvxpy(results, note, _hard_margin(result, penalty or "0"))
    is_softmax = is_joint and setup.problem.loss is LOGISTIC
    losses = _SOFTMAX if is_softmax else loss_formula(setup.model).cvxpy
    loss = f"(sample_weight @ ({losses}))" if is_weighted(setup) else f"cp.sum({losses})"
    loss += " / np.log(2)" * (is_softmax and setup.model.loss_unit == 1)
    problem = [
        *[_BEST_RIVAL] * (is_joint and not is_softmax),
        f"cost = {weighted_sum(setup, loss, penalty)}",
        "problem = cp.Problem(cp.Minimize(cost))",
    ]
    return _cvxpy(results, note, problem)


def _cvxpy(results: Sequence[Result], note: list[str], problem: list[str]) -> SolverCode:
    is_binary = results[0].dataset.is_binary
    solution = f"w, b = w.value, {'float(b.value)' if is_binary else 'b.value.ravel()'}"
    lines = [
        *note,
        *(_BINARY_MARGINS if is_binary else _JOINT_SCORES),
        *problem,
        'problem.solve(solver="CLARABEL", tol_gap_abs=1e-9, tol_gap_rel=1e-9)',
        solution if all(result.has_fit for result in results) else _INFEASIBLE,
    ]
    return SolverCode(lines, "cvxpy", _CVXPY_IMPORTS)
