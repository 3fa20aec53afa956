"""A problem whose X is a sparse matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy import sparse

from marginviz.learn.arrays import Floats, Sparse
from marginviz.learn.objective.problem import BinaryProblem

#: The sparse solvers are iterative, and leave a support vector within this of its margin line.
ON_MARGIN = 1e-6


@dataclass(frozen=True, eq=False)
class SparseProblem(BinaryProblem):
    """X and `signed_rows` are SciPy arrays here. Shared code may use their @, .T and .shape."""

    is_sparse = True
    margin_tolerance = ON_MARGIN

    @cached_property
    def points(self) -> Sparse:
        """A row y·(x, 1) per point, so that m = points @ θ."""
        ones = sparse.csr_array(np.ones((len(self.y), 1)))
        points = sparse.hstack([cast(Sparse, self.X), ones], format="csr", dtype=np.float64)
        points.sum_duplicates()
        points.data *= np.repeat(self.y, np.diff(points.indptr))
        return points

    @cached_property
    def signed_rows(self) -> Floats:
        return cast(Floats, self.points.T)

    def signed_point(self, row: int) -> Floats:
        points = self.points
        entries = slice(points.indptr[row], points.indptr[row + 1])
        point = np.zeros(points.shape[1])
        point[points.indices[entries]] = points.data[entries]
        return point

    def fingerprints(self) -> Floats:
        """A random projection of each point, which equal points share."""
        return self.X @ np.random.default_rng(0).random(self.X.shape[1])

    @cached_property
    def penalised(self) -> Floats:
        """1 for each entry of θ that counts in R, and 0 for a free bias."""
        return np.append(np.ones(self.X.shape[1]), float(self.penalised_bias))

    @cached_property
    def magnitudes(self) -> Floats:
        magnitudes = np.zeros(self.points.shape[1])
        np.maximum.at(magnitudes, self.points.indices, np.abs(self.points.data))
        return magnitudes
