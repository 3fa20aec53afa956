"""From a task to its result, by whichever solver the model names."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.descent.rule import Ending, Iterate, Rule
from marginviz.learn.errors import InputError
from marginviz.learn.exact import solve_exact
from marginviz.learn.model import EXACT
from marginviz.learn.result import Result
from marginviz.learn.scaling import TOO_SMALL
from marginviz.learn.solution import Solution, Status, uncertified
from marginviz.learn.task import Task

DEFAULT_STEPS = 100_000


def train(task: Task) -> Result:
    if task.model.solver == EXACT:
        return optimise(task)
    rule = task.rule()
    steps = DEFAULT_STEPS if task.model.steps is None else task.model.steps
    last, ending = rule.run(rule.origin(), steps)
    return descent_result(task, rule, last, ending or rule.out_of_steps())


def optimise(task: Task, guess: Floats | None = None) -> Result:
    """The exact optimum. A `guess` at (w, b) in the data's units only saves time."""
    start = None if guess is None else task.scaling.to_scaled_units(guess)
    solution = _clear_of_rounding(task, solve_exact(task.problem, start))
    if task.problem.far and task.far.out_of_reach:
        solution = uncertified(solution.theta)
    return _representable(Result(task, solution))


def descent_result(task: Task, rule: Rule, iterate: Iterate, ending: Ending) -> Result:
    optimum = Result(task, rule.optimum) if rule.optimum else None
    solution = Solution(iterate.theta, ending.status, remark=ending.remark)
    return _representable(Result(task, solution, iterate.step, optimum))


def _representable(result: Result) -> Result:
    with np.errstate(all="ignore"):
        if np.isfinite(result.theta).all():
            return result
    raise InputError(TOO_SMALL)


def _clear_of_rounding(task: Task, solution: Solution) -> Solution:
    """Lengthen θ by a few roundings where C would magnify an m of 0.99…9 into real loss."""
    problem = task.problem
    if solution.status is not Status.OPTIMAL or not problem.loss.has_support_vectors:
        return solution
    if not problem.is_hard and problem.lam * float(problem.penalty(solution.theta)) > 1e-4:
        return solution
    closest = float(problem.margins(solution.theta).min())
    if not 1 - 1e-10 < closest < 1:
        return solution
    return replace(solution, theta=solution.theta * (1 + 2 * (1 - closest) + 2 * EPSILON))
