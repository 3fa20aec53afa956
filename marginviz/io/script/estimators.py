"""The optimum by scikit-learn, where it has the model and its solver can be trusted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from marginviz.io.script.nu import suits_nu_svc
from marginviz.io.script.snippets import (
    WIDTH,
    SolverCode,
    comment,
    is_plain,
    is_weighted,
    version_check,
)
from marginviz.learn.arrays import Floats
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.conventions import LECTURE
from marginviz.learn.result import Result
from marginviz.learn.scikit import scikit_strength
from marginviz.learn.solvers.solution import Status


class Strength(NamedTuple):
    """scikit-learn's argument in terms of our `C` or `lam`, and why."""

    argument: str = ""
    reason: str = ""


class Estimator(NamedTuple):
    path: str
    strength: Strength = Strength()
    options: str = ""
    #: Past this `_stiffness`, or so many points or weights, it takes minutes or misses the optimum.
    stiffest: float = math.inf
    most_points: float = math.inf
    most_weights: float = math.inf
    #: Where w = 0, saga stops before it has found b, and libsvm takes very long to stop.
    needs_line: bool = False
    #: liblinear counts the bias among the weights by itself. The others need a column of ones.
    penalises_bias: bool = False
    #: The first scikit-learn that understands the options, unless all do.
    oldest: tuple[int, int] | None = None


_HALF = Strength("C=C / 2", "scikit-learn minimises ½‖w‖² + C·Σ loss, so its C is half of ours.")
_SAME = Strength("C=C", "With ℓ₁, scikit-learn's C is the same as ours.")
_BASE_E = Strength("C=C / np.log(2)", "scikit-learn's logistic loss is in base e, not 2.")
_HALF_BASE_E = Strength(
    "C=C / (2 * np.log(2))", "scikit-learn has ½‖w‖², and its logistic loss is in base e, not 2."
)
_SUM = Strength("alpha=lam", "Ridge sums the squared errors, so its alpha is our λ.")
_HALF_WEIGHTED_MEAN = Strength(
    "alpha=lam / (2 * sample_weight.sum())", "Lasso takes half the weighted mean squared error."
)
_HALF_MEAN = Strength("alpha=lam / (2 * len(y))", "Lasso takes half the mean squared error.")
_NU = Strength("nu=nu")
_AS_IT_IS = Strength("C=C", "In the textbook's convention, scikit-learn's C is the same as ours.")
#: What each of those becomes in the textbook's convention.
_IN_TEXTBOOK = {
    **dict.fromkeys((_HALF, _BASE_E, _HALF_BASE_E), _AS_IT_IS),
    _SUM: Strength("alpha=lam / 2", "Ridge has no ½ on ‖w‖², so its alpha is half our λ."),
}

_LINEAR_SVC, _LOGISTIC = "svm.LinearSVC", "linear_model.LogisticRegression"
_NEWTON = 'solver="newton-cholesky", tol=1e-10'
_PATIENT = "tol=1e-8, max_iter=10**6, random_state=0"
_SVC = Estimator("svm.SVC", _HALF, 'kernel="linear", tol=1e-8', 3e4, 20_000, needs_line=True)
_RIDGE_LOGISTIC = Estimator(_LOGISTIC, _HALF_BASE_E, _NEWTON, oldest=(1, 2))
_PLAIN_LOGISTIC = Estimator(_LOGISTIC, options=f"C=np.inf, {_NEWTON}", oldest=(1, 2))
# Before 1.8, scikit-learn passes over l1_ratio, and fits ℓ₂.
_LASSO_LOGISTIC = Estimator(_LOGISTIC, _BASE_E, stiffest=1e3, oldest=(1, 8))
_RIDGE = Estimator("linear_model.Ridge", _SUM)
_LASSO = Estimator("linear_model.Lasso", _HALF_MEAN, "tol=1e-10, max_iter=10**6")


def _liblinear(path: str, strength: Strength, options: str, stiffest: float) -> Estimator:
    return Estimator(path, strength, options, stiffest, penalises_bias=True)


#: By loss, regulariser and bias.
ESTIMATORS = {
    ("hinge", "l2", "free"): _SVC,
    ("hinge", "l2", "penalised"): _liblinear(_LINEAR_SVC, _HALF, f'loss="hinge", {_PATIENT}', 1e4),
    ("squared-hinge", "l2", "penalised"): _liblinear(
        _LINEAR_SVC, _HALF, "dual=False, tol=1e-10", math.inf
    ),
    ("squared-hinge", "l1", "penalised"): _liblinear(
        _LINEAR_SVC, _SAME, f'penalty="l1", dual=False, {_PATIENT}', 1e6
    ),
    ("logistic", "none", "free"): _PLAIN_LOGISTIC,
    ("logistic", "l2", "free"): _RIDGE_LOGISTIC,
    ("logistic", "l2", "penalised"): _RIDGE_LOGISTIC,
    ("logistic", "l1", "free"): _LASSO_LOGISTIC._replace(
        options=f'l1_ratio=1, solver="saga", {_PATIENT}', most_weights=20, needs_line=True
    ),
    ("logistic", "l1", "penalised"): _LASSO_LOGISTIC._replace(
        options=f'l1_ratio=1, solver="liblinear", {_PATIENT}', penalises_bias=True
    ),
    ("squared", "none", "free"): Estimator("linear_model.LinearRegression"),
    ("squared", "l2", "free"): _RIDGE,
    ("squared", "l2", "penalised"): _RIDGE,
    ("squared", "l1", "free"): _LASSO,
    ("squared", "l1", "penalised"): _LASSO,
}
#: Before 1.6, newton-cholesky fits one class against the rest.
_RIDGE_SOFTMAX = _RIDGE_LOGISTIC._replace(oldest=(1, 6))
_JOINT_ESTIMATORS = {
    ("logistic", "none", "free"): _PLAIN_LOGISTIC._replace(oldest=(1, 6)),
    ("logistic", "l2", "free"): _RIDGE_SOFTMAX,
    ("logistic", "l2", "penalised"): _RIDGE_SOFTMAX,
    ("logistic", "l1", "free"): ESTIMATORS["logistic", "l1", "free"],
    ("logistic", "l1", "penalised"): ESTIMATORS["logistic", "l1", "free"],
}
#: Past this many weights, newton-cholesky's Hessian is slow to build, and may not fit in memory.
_MOST_FOR_CHOLESKY = 2000
_SVC_KERNELS = {"poly": "gamma=gamma, degree=degree, coef0=1", "rbf": "gamma=gamma"}
_STIFF_FOR_SVC = (
    "At so large a C, libsvm may be slow or stop short, and its objective be above marginviz's."
)
#: Up to this `_stiffness`, no solver minds how far the points are from the origin.
_WORTH_CENTRING = 100


def has_spare_weights(result: Result) -> bool:
    """Whether some features add up to others or to a constant, with no regulariser to choose."""
    if result.problem.is_regularised or is_plain(result.setup):
        return False
    Z = result.problem.X - result.problem.X.mean(axis=0)
    sizes = np.linalg.norm(Z, axis=0)
    return bool(np.linalg.matrix_rank(Z / np.where(sizes, sizes, 1), tol=1e-9) < Z.shape[1])


def by_scikit_learn(results: Sequence[Result]) -> SolverCode | None:
    """For problems of one model, if it suits them all."""
    result = results[0]
    estimator = _estimator(result)
    if estimator is None or not all(each.has_fit for each in results):
        return None
    if result.model.form == "nu" and not all(map(suits_nu_svc, results)):
        return None
    if result.problem.unknowns > estimator.most_weights:
        return None
    C, penalised = max(map(_our_c, results)), _is_penalised(result)
    if (weights := _weights_argument(result)) and '"saga"' in estimator.options:
        return None  # Its step takes no account of the weights, so it can overshoot for ever.
    if weights and estimator.strength is _HALF_MEAN:
        estimator = estimator._replace(strength=_HALF_WEIGHTED_MEAN)
    for each in results:
        Z = each.problem.X
        if len(Z) > estimator.most_points or (estimator.needs_line and not each.has_line):
            return None
        if (
            _stiffness(Z if penalised else Z - Z.mean(axis=0), C * _heaviest(each))
            > estimator.stiffest
        ):
            return None
    module, name = estimator.path.split(".")
    arguments = [estimator.strength.argument, estimator.options]
    if result.problem.unknowns > _MOST_FOR_CHOLESKY or any(map(has_spare_weights, results)):
        arguments[1] = arguments[1].replace("newton-cholesky", "newton-cg")
    y, w, b, every_row = "y", "np.ravel(model.coef_)", "model.intercept_.item()", ""
    if not result.dataset.is_binary:
        y, w, b, every_row = "labels", "model.coef_", "model.intercept_", ":, "
    if penalised and not estimator.penalises_bias:
        arguments.append("fit_intercept=False")
        width = result.problem.X.shape[1]
        fitting = [
            "# A column of ones makes b one more weight, penalised like the others.",
            f"model.fit(np.column_stack([Z, np.ones(len(Z))]), {y}{weights})",
            f"w, b = {w}[{every_row}:{width}], {w}[{every_row}{width}]",
        ]
    elif not penalised and any(_stiffness(each.problem.X, C) > _WORTH_CENTRING for each in results):
        fitting = [
            "# With a free bias, centring leaves the line as it is, and helps the solver.",
            f"model.fit(Z - Z.mean(axis=0), {y}{weights})",
            f"w = {w}",
            f"b = {b} - w @ Z.mean(axis=0)",
        ]
    else:
        fitting = [f"model.fit(Z, {y}{weights})", f"w, b = {w}, {b}"]
    lines = [
        *_strength_lines(result, estimator.strength, C),
        *comment("Its solver counts b among the weights." if estimator.penalises_bias else ""),
        *_call(f"model = {name}(", ", ".join(filter(None, arguments))),
        *fitting,
    ]
    imports = [f"from sklearn.{module} import {name}"]
    if oldest := estimator.oldest:
        imports = ["import sklearn", *imports, *version_check("scikit-learn", "sklearn", oldest)]
    return SolverCode(lines, "scikit-learn", imports)


def by_kernel_svc(results: Sequence[Result]) -> SolverCode | None:
    """For the soft SVM with a free bias, if every problem is within libsvm's reach."""
    model, caveat = results[0].model, ""
    for result in results:
        problem = result.problem
        is_stiff = _our_c(result) * _heaviest(result) * problem.point_sizes.mean() > _SVC.stiffest
        if problem.is_implicit:  # Without features, no other library could take it.
            caveat = _STIFF_FOR_SVC if is_stiff else caveat
            continue
        usual = result.alpha_builds_w and not (model.hard or problem.penalised_bias)
        solved = result.status is Status.OPTIMAL and result.steps is None and result.has_line
        if not (usual and solved and result.dataset.is_binary and model.kernel in _SVC_KERNELS):
            return None
        if is_stiff or (model.form == "nu" and not suits_nu_svc(result)):
            return None
    estimator = _adapted(_SVC, model)
    name, strength = estimator.path.split(".")[1], estimator.strength
    kernel = f'kernel="{model.kernel}", {_SVC_KERNELS[model.kernel]}'
    lines = [
        *comment(caveat),
        *_strength_lines(results[0], strength, model.C),
        f"model = {name}({strength.argument}, {kernel}, tol=1e-8)",
        f"model.fit(Z, y{_weights_argument(results[0])})",
        "b, f = model.intercept_.item(), model.decision_function(Z)",
    ]
    if len(results) > 1 or not is_plain(results[0].setup):
        ending = "  # ‖w‖²" if model.penalty_unit == 1 else " / 2  # ½‖w‖²"
        lines.append(f"penalty = model.dual_coef_[0] @ (f[model.support_] - b){ending}")
    return SolverCode(lines, "scikit-learn", [f"from sklearn.svm import {name}"])


def why_not_scikit_learn(result: Result) -> str:
    estimator, setup = _estimator(result), result.setup
    if estimator is None:
        return "scikit-learn has no such model."
    if setup.model.form == "nu":
        return (
            "This is scikit-learn's NuSVC, but on these points that could be very slow, or place "
            "a margin line elsewhere in its range. So this solves for the equivalent C."
        )
    weighted = is_weighted(setup)
    strength = None if weighted else scikit_strength(setup.model, len(setup.dataset.X))
    setting = f" with {strength.parameter} = {strength.value:.6g}" if strength else ""
    return (
        f"This is scikit-learn's {estimator.path.split('.')[1]}{setting}, but on these points "
        "that would be very slow, or stop short of the optimum."
    )


def _estimator(result: Result) -> Estimator | None:
    problem = result.problem
    if not result.has_fit:
        return None
    regulariser = problem.regulariser.name if problem.is_regularised else "none"
    bias = "penalised" if _is_penalised(result) else "free"
    estimators = ESTIMATORS if result.dataset.is_binary else _JOINT_ESTIMATORS
    found = estimators.get((problem.loss.name, regulariser, bias))
    return found and _adapted(found, result.model)


def _adapted(estimator: Estimator, model: ModelSpec) -> Estimator:
    """To a ν, or to the model's convention."""
    if model.form == "nu":
        return estimator._replace(path="svm.NuSVC", strength=_NU)
    if model.convention == LECTURE.name:
        return estimator
    return estimator._replace(strength=_IN_TEXTBOOK.get(estimator.strength, estimator.strength))


def _is_penalised(result: Result) -> bool:
    return result.problem.penalised_bias and result.problem.is_regularised


def _our_c(result: Result) -> float:
    """For a hard margin, a round C at which no α comes near its bound of C/2, or C."""
    model = result.model
    if model.hard:
        return 10.0 ** math.ceil(math.log10(4 * result.alpha.max() or 1))
    if model.form == "nu":
        return result.first_part.C
    return model.C if result.problem.is_regularised else 1.0


def _weights_argument(result: Result) -> str:
    return ", sample_weight=sample_weight" * is_weighted(result.setup)


def _heaviest(result: Result) -> float:
    costs = result.setup.costs
    return 1.0 if costs is None or result.model.hard else float(costs.max())


def _stiffness(Z: Floats, C: float) -> float:
    """C × the mean of ‖z‖², with which the iterations of a first-order solver grow."""
    return C * float((Z**2).sum(axis=1).mean())


def _strength_lines(result: Result, strength: Strength, C: float) -> list[str]:
    model = result.model
    if model.hard:
        lines = [
            *comment("scikit-learn has no hard margin, but from this C up the soft one equals it."),
            f"C = {C:g}",
        ]
    elif model.form == "C":
        lines = ["lam = 1 / C"] if strength.argument.startswith("alpha") else []
    else:
        lines = ["C = 1 / lam"] if strength.argument.startswith("C") else []
    return lines + comment(strength.reason)


def _call(opening: str, arguments: str) -> list[str]:
    line = f"{opening}{arguments})"
    return [line] if len(line) <= WIDTH else [opening, f"    {arguments}", ")"]
