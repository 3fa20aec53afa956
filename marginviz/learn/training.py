"""From a model and data to a result."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.multiclass_result import JointResult, SeparateResult
from marginviz.learn.nu import attains
from marginviz.learn.objective.problem import Problem
from marginviz.learn.prepared_problem import (
    PreparedBinary,
    PreparedMulticlass,
    PreparedProblem,
    prepare,
)
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.scaling import TOO_SMALL
from marginviz.learn.solvers.iterative.base import Iterate, IterativeSolver
from marginviz.learn.solvers.solution import Solution, Status, uncertified
from marginviz.learn.solvers.solver import EXACT, Solver
from marginviz.learn.unchanged_optimum import unchanged_optimum


def train(model: ModelSpec, dataset: Dataset, warm: Floats | Result | None = None) -> Result:
    """By the model's solver. A `warm` θ in the data's units, or a like fit, only saves time."""
    setup = prepare(model, dataset)
    solver = setup.solver()
    solution = unchanged_optimum(setup, warm) if isinstance(warm, Result) else None
    solution = solution or solver.solve(None if warm is None else _guess(setup, warm))
    if not model.solver_type.takes_steps:
        solution = _checked(setup, solution)
    return result_of(setup, solver, solution)


def descend(model: ModelSpec, dataset: Dataset, start: Floats) -> Result:
    """By the model's solver, from these rows (w, b) in the data's units."""
    if obstacle := model.start_obstacle:
        raise InputError(obstacle)
    setup = prepare(model, dataset)
    solver = setup.solver()
    assert isinstance(solver, IterativeSolver)
    return result_of(setup, solver, solver.solve_from(Iterate(0, setup.to_solver_units(start))))


def optimise(model: ModelSpec, dataset: Dataset, warm: Floats | Result | None = None) -> Result:
    """The exact optimum, whichever solver the model names."""
    return train(model if model.solver == EXACT else replace(model, solver=EXACT), dataset, warm)


def result_of(setup: PreparedProblem, solver: Solver, solution: Solution) -> Result:
    kind: Callable[..., Result] = BinaryResult
    if isinstance(setup, PreparedMulticlass):
        kind = JointResult if setup.scheme.is_joint else SeparateResult
    result = kind(setup, solution, solver.optimum and kind(setup, solver.optimum))
    with np.errstate(all="ignore"):
        if np.isfinite(result.theta).all():
            return result
    raise InputError(TOO_SMALL)


def _guess(setup: PreparedProblem, warm: Floats | Result) -> Floats:
    """A kernel with centres has other features for other points."""
    if not isinstance(warm, Result):
        return setup.to_solver_units(warm)
    if not len(setup.features.kernel.centres):
        return setup.to_solver_units(warm.theta)
    return setup.carry(warm.setup, warm.solution.theta)


def _checked(setup: PreparedProblem, solution: Solution) -> Solution:
    """An exact solution as it is handed on."""
    if isinstance(setup, PreparedMulticlass) and solution.parts:
        return Solution.of_parts([*map(_checked, setup.parts, solution.parts)])
    if (setup.problem.far and setup.dataset.far.out_of_reach) or _misses_nu(setup, solution):
        return uncertified(_clear_of_rounding(setup.problem, solution).theta)
    return _clear_of_rounding(setup.problem, solution)


def _misses_nu(setup: PreparedProblem, solution: Solution) -> bool:
    """The solver certifies the fit for its C. It remains to check that this C has the given ν."""
    if not (isinstance(setup, PreparedBinary) and setup.equivalent):
        return False
    if setup.problem.is_hard:
        return solution.status is not Status.NOT_SEPARABLE
    return not attains(setup.problem, solution, setup.model.strength)


def _clear_of_rounding(problem: Problem, solution: Solution) -> Solution:
    """Lengthen θ by a few roundings where C would magnify an m of 0.99…9 into real loss."""
    if solution.status is not Status.OPTIMAL or not problem.loss.has_support_vectors:
        return solution
    if not problem.is_hard and problem.lam * float(problem.penalty(solution.theta)) > 1e-4:
        return solution
    closest = float(problem.margins(solution.theta).min())
    if not 1 - 1e-10 < closest < 1:
        return solution
    return replace(solution, theta=solution.theta * (1 + 2 * (1 - closest) + 2 * EPSILON))
