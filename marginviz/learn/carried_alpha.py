"""Taking a run on the dual across an edit: each point keeps its α, as far as that is feasible."""

from collections import defaultdict
from collections.abc import Hashable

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
    if np.array_equal(before.rows, after.rows):
        return alpha * (before.labels == after.labels)
    # A deletion moves the later rows up, so points are known by what they hold.
    owned = defaultdict(list)
    for key, value in zip(_keys(before), alpha, strict=True):
        owned[key].append(value)
    queues = {key: iter(values) for key, values in owned.items()}
    return np.array([next(queues[key], 0.0) if key in queues else 0.0 for key in _keys(after)])


def _keys(dataset: Dataset) -> list[Hashable]:
    """Texts are never deleted, but their features change with the dictionary."""
    points = dataset.rows.tolist() if dataset.is_sparse else map(np.ndarray.tobytes, dataset.X)
    return [*zip(points, dataset.labels.tolist(), strict=True)]
