"""Choosing one optimum where there are many, so that no result depends on the route to it."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.solvers.dense.program import Candidate, Program
from marginviz.learn.solvers.dense.working_set import solve_program


def shortest_optimum(program: Program, found: Candidate) -> tuple[Candidate, bool]:
    """The shortest optimum, given any one, and whether there are others.

    Adding a slight quadratic term to a linear program does not move its optimum off the
    optimal face, but picks that face's shortest point.
    """
    curved = bool(program.quadratic.any())
    if found.freedom == 0 or (curved and found.freedom is not None):
        return found, False
    shape = program.quadratic if curved else np.ones_like(found.u)
    nudge = 1e-6 * found.objective / (shape.max() * (1 + found.u @ found.u))
    shortest = solve_program(replace(program, quadratic=program.quadratic + nudge * shape)).u
    objective = program.objective(shortest, program.residuals(shortest))
    if objective <= found.objective * (1 + 1e-12):
        found = replace(found, u=shortest, objective=objective)
    return found, not curved and found.freedom is not None


def optimal_bias_interval(problem: BinaryProblem, w: Floats) -> tuple[float, float]:
    """The b that minimise Σ hinge for this w.

    The slope in b starts at minus the number of positives, and rises by one at each kink.
    """
    kinks = problem.y - problem.X @ w
    positives = np.count_nonzero(problem.y > 0)
    kinks.partition(positives)
    return float(kinks[:positives].max()), float(kinks[positives])
