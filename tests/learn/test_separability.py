"""Dense or sparse, classes are called inseparable only where that is proved."""

import numpy as np
import pytest
from scipy import sparse

from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.solvers.exact import is_separable
from marginviz.learn.solvers.sparse.problem import SparseProblem
from tests.oracles import clouds


@pytest.mark.parametrize("unit", [1e-6, 1.0, 1e3])
@pytest.mark.parametrize(("gap", "expected"), [(0.3, False), (5.0, True)])
def test_the_answer_depends_on_neither_the_form_nor_the_units(gap, expected, unit):
    X, y = clouds(0, 60, 4, gap)
    assert is_separable(BinaryProblem(unit * X, y, HINGE, L2)) is expected
    assert is_separable(SparseProblem(sparse.csr_array(unit * X), y, HINGE, L2)) is expected


def test_a_hair_of_a_gap_between_sparse_classes_is_not_called_an_overlap():
    X, y = np.array([[0.0], [1], [1 + 1e-7], [2]]), np.array([-1.0, -1, 1, 1])
    assert is_separable(SparseProblem(sparse.csr_array(X), y, HINGE, L2))
