"""The exact solver: the cases that need no search, and the choice of method for the rest."""

import math
from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, blocks
from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.objective.kernel_problem import KernelProblem
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.problem import BinaryProblem, Problem
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.solvers.dense.solve import solve_dense, solve_separation
from marginviz.learn.solvers.dense.zero_one import solve_fewest_errors
from marginviz.learn.solvers.joint.solve import solve_joint, solve_joint_separation
from marginviz.learn.solvers.kernel.solve import solve_in_dual
from marginviz.learn.solvers.solution import Remark, Solution, Status


# Overflow in a trial step is expected, and is caught by the checks on each result.
@np.errstate(all="ignore")
def solve_exact(problem: Problem, guess: Floats | None = None) -> Solution:
    """Minimise the objective. A `guess` at θ, such as the previous fit, only saves time."""
    if isinstance(problem, JointProblem):
        return solve_joint(problem, guess)
    assert isinstance(problem, BinaryProblem)
    if problem.loss_weight == 0:
        return _solve_without_loss(problem)
    if problem.loss.method == "origin":
        return Solution(np.zeros(problem.X.shape[1] + 1), Status.OPTIMAL, remark=Remark.TRIVIAL)
    if problem.loss.method == "sweep":
        return solve_fewest_errors(problem)
    if isinstance(problem, KernelProblem):
        return _with_central_bias(problem, solve_in_dual(problem, guess))
    if problem.is_sparse:
        from marginviz.learn.solvers.sparse.solve import solve_sparse

        return _with_central_bias(problem, solve_sparse(problem, guess))
    return _with_central_bias(problem, solve_dense(problem, guess))


@np.errstate(all="ignore")
def is_separable(problem: Problem) -> bool:
    """False only where that is proved, as by a point that two classes' convex hulls share."""
    if isinstance(problem, JointProblem):
        return solve_joint_separation(problem).status is not Status.NOT_SEPARABLE
    assert isinstance(problem, BinaryProblem)
    # The dense methods can find some separating line in less time than the widest.
    found = solve_exact(problem.widest_margin()) if problem.is_sparse else solve_separation(problem)
    return found.status is not Status.NOT_SEPARABLE


def _solve_without_loss(problem: BinaryProblem) -> Solution:
    """C = 0: w = 0, and a free b is the one that any small C would give."""
    theta = np.zeros(problem.X.shape[1] + 1)
    if not problem.penalised_bias:
        blank = np.zeros((len(problem.y), 1))
        featureless = BinaryProblem(blank, problem.y, problem.loss, NONE, costs=problem.costs)
        theta[-1] = solve_exact(featureless).theta[-1]
    return Solution(theta, Status.OPTIMAL)


def _with_central_bias(problem: BinaryProblem, solution: Solution) -> Solution:
    """Where the hinge has an interval of optimal b, take its midpoint.

    Within such an interval each point pulls with its whole cost or not at all, and the two classes
    pull equally hard. It ends where a point meets its margin line.
    """
    if problem.loss is not HINGE or problem.is_hard or solution.pull is None:
        return solution
    if solution.is_bias_fixed or (problem.penalised_bias and problem.is_regularised):
        return solution
    pulling = solution.pull > (0.5 if problem.costs is None else problem.costs / 2)
    signed_costs = problem.charged(problem.y)
    imbalance = math.fsum((signed_costs[part] * pulling[part]).sum() for part in blocks(pulling))
    if not (pulling.any() and abs(imbalance) <= 64 * EPSILON * solution.pull.sum()):
        return solution
    w = solution.theta[:-1]
    kinks, below = problem.y - problem.X @ w, pulling != (problem.y > 0)
    low, high = kinks.compress(below).max(), kinks.compress(~below).min()
    if high - low <= max(problem.margin_tolerance, 1e-9) + 64 * EPSILON * abs(high):
        return solution
    return replace(solution, theta=np.append(w, (low + high) / 2), remark=Remark.BIAS_INTERVAL)
