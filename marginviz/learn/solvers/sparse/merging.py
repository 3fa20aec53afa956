"""Solving with one feature for each group of proportional columns. The optimum is the same.

Half the features of a corpus occur in a single text, and those of one text are proportional.
ℓ2 shares a group's weight out in proportion to the columns' lengths. ℓ1 gives it all to the
longest, in equal parts if there are several, so that no word is favoured by its place.
"""

from dataclasses import replace
from typing import cast

import numpy as np
from scipy import sparse

from marginviz.learn.arrays import Floats, Indices, Sparse
from marginviz.learn.solvers.sparse.problem import SparseProblem


def merge_features(problem: SparseProblem) -> tuple[SparseProblem, Sparse]:
    """The smaller problem, and the matrix that turns its θ into this one's, keeping m and R."""
    X = cast(Sparse, problem.X)
    count = X.shape[1]
    lengths = np.sqrt(np.bincount(X.indices, X.data**2, minlength=count), dtype=float)
    group = _groups(X, lengths)
    if problem.is_regularised and problem.regulariser.has_kinks:
        longest = np.zeros(count)
        np.maximum.at(longest, group, lengths)
        share = (lengths >= (1 - 1e-12) * longest[group]).astype(float)
        total = np.bincount(group, share)[group]
    else:
        share, total = lengths, np.sqrt(np.bincount(group, lengths**2))[group]
    shares = np.append(share / np.where(total > 0, total, 1.0), 1.0)
    columns = np.append(group, group.max(initial=-1) + 1).astype(np.int32)
    spread = sparse.csr_array((shares, (np.arange(count + 1, dtype=np.int32), columns)))
    return replace(problem, X=cast(Floats, X @ spread[:-1, :-1])), spread


def _groups(X: Sparse, lengths: Floats) -> Indices:
    """Columns that point the same way agree on two random projections, and no others do."""
    directions = np.random.default_rng(0).random((X.shape[0], 2))
    marks = (X.T @ directions) / np.where(lengths > 0, lengths, 1.0)[:, None]
    return np.unique(marks.round(12) @ np.array([1, 1j]), return_inverse=True)[1]
