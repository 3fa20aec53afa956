import numpy as np
import pytest
from scipy import sparse

from marginviz.learn.solvers.newton_step import ShrinkingSolver
from marginviz.learn.solvers.sparse import cholesky


def shared_words(count):
    """AᵀDA + E for texts by Zipf's law, with D over eight decades."""
    rng, shares = np.random.default_rng(count), 1 / np.arange(1, count + 1)
    columns = rng.choice(count, 10 * count, p=shares / shares.sum())
    entries = 10 ** rng.uniform(-2, 2, count).repeat(10), (np.arange(count).repeat(10), columns)
    texts = sparse.csr_array(entries, shape=(count, count))
    return sparse.csr_array(texts.T @ texts + 1e-3 * sparse.eye_array(count))


def test_eliminating_rare_words_leaves_a_smaller_matrix_and_the_same_solution(monkeypatch):
    matrix, sizes, dense_inverse = shared_words(1200), [], cholesky._dense_inverse
    monkeypatch.setattr(
        cholesky, "_dense_inverse", lambda left: sizes.append(len(left)) or dense_inverse(left)
    )
    x = np.random.default_rng(0).normal(size=1200)
    assert cholesky.inverse_of(matrix)(matrix @ x) == pytest.approx(x, abs=1e-6)
    assert sizes[0] < 800


@pytest.mark.parametrize("count", [1, 1000])
def test_unknowns_of_which_no_two_meet_leave_nothing_to_factor(count):
    diagonal = np.arange(1.0, count + 1)
    inverse = cholesky.inverse_of(sparse.diags_array(diagonal, format="csr"))
    assert inverse(diagonal) == pytest.approx(1)


def test_a_part_is_solved_alike_after_unknowns_have_left_or_joined():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(70, 200)) * 10 ** rng.uniform(-3, 3, (70, 1))
    matrix, chosen = rows @ rows.T, np.ones(70, dtype=bool)
    solver = ShrinkingSolver(matrix)
    for changed in [[], [69], [0], [5], [5], [7, 8], [7, 9], *rng.permutation(70)[:40, None]]:
        chosen = chosen ^ np.isin(np.arange(70), changed)
        part = matrix[np.ix_(chosen, chosen)]
        x = rng.normal(size=len(part)) / np.sqrt(part.diagonal())
        assert solver.solve(chosen, part @ x) == pytest.approx(x, rel=1e-8)
