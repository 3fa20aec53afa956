"""Pieces of a script: its layout, and how NumPy and CVXPY spell losses and penalties."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from marginviz.learn.arrays import Floats
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.problem import Problem
from marginviz.learn.prepared_problem import PreparedProblem

WIDTH = 88
_INDENT = "    "


class SolverCode(NamedTuple):
    """Lines that set w and b for the features Z and labels y, and the imports that they need.

    Of several binary problems, they are the body of the function `name`.
    """

    lines: list[str]
    package: str = ""
    imports: Sequence[str] = ()
    name: str = "fit"
    #: By name, the values that differ between the problems, and so are the function's arguments.
    arguments: Mapping[str, str] = {}


def is_plain(setup: PreparedProblem) -> bool:
    """Two features and two classes, for which a script is spelt more simply."""
    return setup.dataset.is_binary and setup.dataset.X.shape[1] == 2


def is_weighted(setup: PreparedProblem) -> bool:
    """Whether the script has a `sample_weight` for each point. A hard margin has no use for it."""
    return setup.costs is not None and not setup.model.hard


def indented(lines: Iterable[str]) -> list[str]:
    return [textwrap.indent(line, _INDENT) for line in lines]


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


def array(values: Floats, setup: PreparedProblem) -> str:
    """A vector or a matrix, which may take several lines."""
    if is_plain(setup):
        return f"np.array([{', '.join(map(literal, values))}])"
    if not values.any():
        return f"np.zeros({values.shape if values.ndim > 1 else len(values)})"
    if values.ndim == 1:
        return f"np.array({listed(map(literal, values))})"
    rows = indented(f"{listed(map(literal, row))}," for row in values)
    return "\n".join(["np.array([", *rows, "])"])


def listed(items: Iterable[str]) -> str:
    """A list, on one line if it is short."""
    lines = bracketed("[", items, "]")
    is_short = len(lines) == 3 and len(lines[1]) < WIDTH - 20
    return f"[{lines[1].strip()[:-1]}]" if is_short else "\n".join(lines)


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


#: In place of those, where the convention gives them a unit.
_NATURAL_LOGISTIC = Formula(
    "np.logaddexp(0, -m)", "-1 / (1 + np.exp(np.minimum(m, 700)))", "cp.logistic(-m)"
)
_HALVED_RIDGE = Formula("np.sum({} ** 2) / 2", "{}", "cp.sum_squares({}) / 2")


def loss_formula(model: ModelSpec) -> Formula:
    return LOSS_FORMULAS[model.loss] if model.loss_unit == 1 else _NATURAL_LOGISTIC


def strength_name(setup: PreparedProblem) -> str:
    """The script's variable for the strength."""
    return "lam" if setup.model.form == "lambda" else "C"


def weighted_sum(setup: PreparedProblem, loss: str, penalty: str) -> str:
    """Two terms, or their gradients, in the user's form. The penalty may be empty."""
    if setup.model.form != "lambda":
        return f"{penalty} + C * {loss}" if penalty else f"C * {loss}"
    return f"{loss} + lam * {penalty}" if penalty else loss


def numpy_penalty(problem: Problem) -> str:
    weights = "np.append(w, b)" if problem.penalised_bias else "w"
    return _penalty(problem).numpy.format(weights)


def cvxpy_penalty(problem: Problem) -> str:
    weights = "cp.hstack([w, b])" if problem.penalised_bias else "w"
    return _penalty(problem).cvxpy.format(weights)


def penalty_slope(problem: Problem) -> str:
    """The gradient of R by θ = (w, b)."""
    slope = _penalty(problem).slope.format("theta")
    unbiased = "[1, 1, 0]" if problem.X.shape[1] == 2 else "np.append(np.ones(Z.shape[1]), 0)"
    return f"{slope} * {unbiased}" if slope and not problem.penalised_bias else slope


def _penalty(problem: Problem) -> Formula:
    if not problem.is_regularised:
        return Formula("", "")
    return (
        PENALTY_FORMULAS[problem.regulariser.name] if problem.penalty_unit == 1 else _HALVED_RIDGE
    )
