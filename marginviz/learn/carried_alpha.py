"""Taking a run on the dual across an edit: each point keeps its α, as far as that is feasible."""

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.dataset import Dataset
from marginviz.learn.prepared_problem import PreparedMulticlass, PreparedProblem
from marginviz.learn.solvers.iterative.base import Iterate, IterativeSolver
from marginviz.learn.solvers.iterative.smo import SequentialMinimal
from marginviz.learn.solvers.separate import LockstepSolver


def carry_alpha(
    source: PreparedProblem, old: Iterate, setup: PreparedProblem, solver: IterativeSolver
) -> Iterate:
    """The iterate of `source`, as a start for the solver of another problem of the same classes."""
    if isinstance(solver, LockstepSolver):
        assert isinstance(source, PreparedMulticlass)
        assert isinstance(setup, PreparedMulticlass)
        owns = [own._replace(step=old.step) for own in old.parts]
        return solver.joined([*map(carry_alpha, source.parts, owns, setup.parts, solver.parts)])
    assert isinstance(solver, SequentialMinimal)
    assert old.alpha is not None
    return solver.resumed(old.step, _matched(source.dataset, old.alpha, setup.dataset))


def _matched(before: Dataset, alpha: Floats, after: Dataset) -> Floats:
    """A point that is new, or has changed its class, has α = 0."""
    places = np.searchsorted(before.numbers, after.numbers).clip(max=len(before) - 1)
    is_same = (before.numbers[places] == after.numbers) & (before.labels[places] == after.labels)
    return np.asarray(alpha[places] * is_same)
