"""A joint problem, minimised approximately by a quasi-Newton method."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.solvers.solution import Remark, Solution, Status, uncertified


def solve_joint(problem: JointProblem, guess: Floats | None = None) -> Solution:
    from scipy.optimize import minimize

    origin = np.zeros(problem.unknowns)
    if problem.loss.method == "origin":
        return Solution(origin, Status.OPTIMAL, remark=Remark.TRIVIAL)
    soft = replace(problem, loss_weight=min(problem.loss_weight, 1e4))

    def expand(theta: Floats) -> tuple[float, Floats]:
        checkpoint()
        m = soft.margins(theta)
        return soft.objective(theta, m), soft.gradient(theta, m)

    return uncertified(minimize(expand, origin, jac=True, method="L-BFGS-B").x)


def solve_joint_separation(problem: JointProblem) -> Solution:
    return solve_joint(problem.widest_margin())
