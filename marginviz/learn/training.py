"""From a task to its result, by whichever solver the model names."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import EXACT
from marginviz.learn.result import Result
from marginviz.learn.scaling import TOO_SMALL
from marginviz.learn.solvers.exact import solve_exact
from marginviz.learn.solvers.iterative.base import Ending, Iterate, IterativeSolver
from marginviz.learn.solvers.solution import Solution, Status, uncertified
from marginviz.learn.training_setup import TrainingSetup

DEFAULT_STEPS = 100_000


def train(setup: TrainingSetup) -> Result:
    if setup.model.solver == EXACT:
        return optimise(setup)
    rule = setup.rule()
    steps = DEFAULT_STEPS if setup.model.steps is None else setup.model.steps
    last, ending = rule.run(rule.origin(), steps)
    return descent_result(setup, rule, last, ending or rule.out_of_steps())


def optimise(setup: TrainingSetup, guess: Floats | None = None) -> Result:
    """The exact optimum. A `guess` at (w, b) in the data's units only saves time."""
    start = None if guess is None else setup.scaling.to_scaled_units(guess)
    solution = _clear_of_rounding(setup, solve_exact(setup.problem, start))
    if setup.problem.far and setup.far.out_of_reach:
        solution = uncertified(solution.theta)
    return _representable(Result(setup, solution))


def descent_result(
    setup: TrainingSetup, rule: IterativeSolver, iterate: Iterate, ending: Ending
) -> Result:
    optimum = Result(setup, rule.optimum) if rule.optimum else None
    solution = Solution(iterate.theta, ending.status, remark=ending.remark)
    return _representable(Result(setup, solution, iterate.step, optimum))


def _representable(result: Result) -> Result:
    with np.errstate(all="ignore"):
        if np.isfinite(result.theta).all():
            return result
    raise InputError(TOO_SMALL)


def _clear_of_rounding(setup: TrainingSetup, solution: Solution) -> Solution:
    """Lengthen θ by a few roundings where C would magnify an m of 0.99…9 into real loss."""
    problem = setup.problem
    if solution.status is not Status.OPTIMAL or not problem.loss.has_support_vectors:
        return solution
    if not problem.is_hard and problem.lam * float(problem.penalty(solution.theta)) > 1e-4:
        return solution
    closest = float(problem.margins(solution.theta).min())
    if not 1 - 1e-10 < closest < 1:
        return solution
    return replace(solution, theta=solution.theta * (1 + 2 * (1 - closest) + 2 * EPSILON))
