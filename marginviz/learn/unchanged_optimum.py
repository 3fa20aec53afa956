"""The commonest refit: points have moved that lie beyond the margin, both before and after."""

import numpy as np

from marginviz.learn.objective.losses import HINGE
from marginviz.learn.prepared_problem import PreparedProblem
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.solvers.solution import Solution, Status

#: Far more than rounding, or any solver's tolerance, could leave an m off its margin line.
_CLEAR = 1 + 1e-3
_INDEPENDENT = 1e-8


def unchanged_optimum(setup: PreparedProblem, earlier: Result) -> Solution | None:
    """The earlier solution, if its certificate still holds.

    A point beyond the margin has no loss near θ. So moving it there leaves the objective as it was
    round θ, and a convex function's only optimum where it was.
    """
    if not (_is_only_optimum(earlier) and _differs_in_features_only(setup, earlier)):
        return None
    problem, before = setup.problem, earlier.problem
    moved, theta = np.flatnonzero((problem.X != before.X).any(axis=1)), earlier.solution.theta
    if not (earlier.m[moved] > _CLEAR).all() or problem.far or before.far:
        return None
    m = setup.dataset.y[moved] * (problem.X[moved] @ theta[:-1] + theta[-1])
    if not (m > _CLEAR + problem.rounding(theta)).all():
        return None
    return earlier.solution if problem.loss is not HINGE or _has_only_alpha(earlier) else None


def _is_only_optimum(result: Result) -> bool:
    if not isinstance(result, BinaryResult) or result.model.solver_type.takes_steps:
        return False
    is_plain = result.status is Status.OPTIMAL and result.solution.remark is None
    return is_plain and result.problem.loss.has_support_vectors and result.problem.is_regularised


def _has_only_alpha(result: Result) -> bool:
    """Among several, the solver's choice depends on all the points.

    Each weight that is not 0, and b, gives an equation for the α of the points on the margin.
    """
    rows, w = np.flatnonzero(result.on_margin), result.solution.theta[:-1]
    if result.solution.pull is None or ((result.solution.pull != 0) & ~result.support).any():
        return False  # The solver could not tell which points those are.
    if not 0 < len(rows) <= np.count_nonzero(w) + 1:
        return len(rows) == 0
    equations = result.problem.X[rows][:, w != 0]
    if result.solution.theta[-1] or not result.problem.penalised_bias:
        equations = np.column_stack([equations, np.ones(len(rows))])
    return bool(np.linalg.matrix_rank(equations, rtol=_INDEPENDENT) == len(rows))


def _differs_in_features_only(setup: PreparedProblem, earlier: Result) -> bool:
    """The RBF kernel's features all change with any point, and the C of a ν may."""
    if setup.model != earlier.model or setup.model.form == "nu" or setup.dataset.is_sparse:
        return False
    if len(setup.features.kernel.centres) or earlier.dataset.is_sparse:
        return False
    if setup.features.values.shape != earlier.problem.X.shape or not setup.dataset.is_binary:
        return False
    own, theirs = setup.costs, earlier.setup.costs
    same_costs = own is theirs if own is None or theirs is None else np.array_equal(own, theirs)
    return same_costs and np.array_equal(setup.dataset.labels, earlier.dataset.labels)
