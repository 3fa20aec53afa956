"""Pieces of a script: its layout, and how NumPy and CVXPY spell losses, penalties and kernels."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from marginviz.learn.arrays import Floats
from marginviz.learn.errors import InputError
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.prepared_problem import PreparedProblem

WIDTH = 88
_INDENT = "    "


class SolverCode(NamedTuple):
    """Lines that set w and b for the features Z and labels y, and the imports that they need."""

    lines: list[str]
    package: str = ""
    imports: Sequence[str] = ()


def version_check(package: str, module: str, oldest: tuple[int, int]) -> list[str]:
    """Lines that stop the script where an old version would fail, or fit another model."""
    return [
        "",
        f'if tuple(map(int, {module}.__version__.split(".")[:2])) < {oldest}:',
        "    raise SystemExit(",
        f'        "This script needs {package} {oldest[0]}.{oldest[1]} or later, but this is "',
        f'        f"{{{module}.__version__}}. Run: pip install --upgrade {package}"',
        "    )",
    ]


def comment(*sentences: str) -> list[str]:
    """Never for users' text, which enters a script only through `repr`."""
    text = " ".join(filter(None, sentences))
    return textwrap.wrap(text, WIDTH, initial_indent="# ", subsequent_indent="# ")


def literal(value: float) -> str:
    """The shortest text that gives this float back."""
    return repr(float(value) + 0.0)


def vector(values: Floats) -> str:
    return f"np.array([{', '.join(map(literal, values))}])"


def bracketed(opening: str, items: Iterable[str], closing: str) -> list[str]:
    """A list or dictionary with as many items to a line as fit."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{_INDENT}{item},")
    return [opening, *lines, closing]


class Formula(NamedTuple):
    """A slope does the same arithmetic as `learn`, so that a descent rounds the same way."""

    numpy: str
    slope: str
    cvxpy: str = ""


#: Of the margins m. A loss has no CVXPY form if there is nothing for a solver to find.
LOSS_FORMULAS = {
    "zero-one": Formula("m <= 0", "np.zeros_like(m)"),
    "perceptron": Formula("np.maximum(0, -m)", "np.where(m <= 0, -1.0, 0.0)"),
    "hinge": Formula("np.maximum(0, 1 - m)", "np.where(m < 1, -1.0, 0.0)", "cp.pos(1 - m)"),
    "squared-hinge": Formula(
        "np.maximum(0, 1 - m) ** 2", "2 * np.minimum(0, m - 1)", "cp.square(cp.pos(1 - m))"
    ),
    "logistic": Formula(
        "np.logaddexp(0, -m) / np.log(2)",
        "-1 / np.log(2) / (1 + np.exp(np.minimum(m, 700)))",
        "cp.logistic(-m) / np.log(2)",
    ),
    "exponential": Formula("np.exp(-m)", "-np.exp(-m)", "cp.exp(-m)"),
    "squared": Formula("(1 - m) ** 2", "2 * (m - 1)", "cp.square(1 - m)"),
}

#: Of the weights that stand in for {}.
PENALTY_FORMULAS = {
    "l1": Formula("np.sum(np.abs({}))", "np.sign({})", "cp.norm1({})"),
    "l2": Formula("np.sum({} ** 2)", "2 * {}", "cp.sum_squares({})"),
}


def strength_name(setup: PreparedProblem) -> str:
    """The script's variable for the strength."""
    return "C" if setup.model.form == "C" else "lam"


def weighted_sum(setup: PreparedProblem, loss: str, penalty: str) -> str:
    """Two terms, or their gradients, in the user's form. The penalty may be empty."""
    if setup.model.form == "C":
        return f"{penalty} + C * {loss}" if penalty else f"C * {loss}"
    return f"{loss} + lam * {penalty}" if penalty else loss


def numpy_penalty(problem: BinaryProblem) -> str:
    weights = "np.append(w, b)" if problem.penalised_bias else "w"
    return _penalty(problem).numpy.format(weights)


def cvxpy_penalty(problem: BinaryProblem) -> str:
    weights = "cp.hstack([w, b])" if problem.penalised_bias else "w"
    return _penalty(problem).cvxpy.format(weights)


def penalty_slope(problem: BinaryProblem) -> str:
    """The gradient of R by θ = (w, b)."""
    slope = _penalty(problem).slope.format("theta")
    unbiased = "[1, 1, 0]" if problem.X.shape[1] == 2 else "np.append(np.ones(Z.shape[1]), 0)"
    return f"{slope} * {unbiased}" if slope and not problem.penalised_bias else slope


def _penalty(problem: BinaryProblem) -> Formula:
    return PENALTY_FORMULAS[problem.regulariser.name] if problem.is_regularised else Formula("", "")


_MONOMIALS = [
    "# The kernel (γ·x·z + 1)^degree, multiplied out: a feature for each monomial.",
    "from math import comb",
    "",
    "u, v = np.sqrt(gamma) * Z.T",
    "Z = np.column_stack([",
    "    np.sqrt(comb(degree, k) * comb(k, j)) * u ** (k - j) * v**j",
    "    for k in range(degree + 1)",
    "    for j in range(k + 1)",
    "])",
]
_CHOLESKY = [
    "K = np.exp(-gamma * ((Z[:, None] - Z[centres]) ** 2).sum(axis=2))",
    "Z = np.linalg.solve(np.linalg.cholesky(K[centres]), K.T).T",
]


def kernel_lines(setup: PreparedProblem, *, features: bool) -> list[str]:
    """The kernel's options, and its features as marginviz has them, so that w agrees too."""
    model = setup.model
    if model.kernel not in _FEATURES:
        raise InputError(f"The {model.kernel} kernel has no script. Export the points instead.")
    options = [f"{name} = {value!r}" for name, value in model.options_of(model.kernel_type).items()]
    return options + (_FEATURES[model.kernel](setup) if features else [])


def _bumps(setup: PreparedProblem) -> list[str]:
    points = setup.scaling.apply(setup.dataset.X).tolist()
    row_of = {tuple(point): k for k, point in enumerate(points)}
    rows = (str(row_of[tuple(centre)]) for centre in setup.features.kernel.centres.tolist())
    note = comment(
        "The kernel exp(−γ‖x − z‖²) as features: a Cholesky factor of its matrix.",
        "The bumps at these rows span all the others.",
    )
    return [*note, *bracketed("centres = [", rows, "]"), *_CHOLESKY]


_FEATURES: dict[str, Callable[[PreparedProblem], list[str]]] = {
    "linear": lambda _: [],
    "poly": lambda _: _MONOMIALS,
    "rbf": _bumps,
}
