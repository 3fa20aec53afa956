"""The losses, regularisers and objective, as NumPy and CVXPY spell them."""

from typing import NamedTuple

from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.training_setup import TrainingSetup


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


def strength_name(setup: TrainingSetup) -> str:
    """The script's variable for the strength."""
    return "C" if setup.model.form == "C" else "lam"


def weighted_sum(setup: TrainingSetup, loss: str, penalty: str) -> str:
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
