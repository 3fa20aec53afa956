"""Which rows the exact solver treats apart."""

import numpy as np
import pytest

from marginviz.learn import far_rows


def unwieldy(X):
    return list(far_rows.unwieldy_rows(X, (X.min(axis=0), X.max(axis=0)), 1e9).rows)


def test_a_long_tail_is_not_far_but_a_row_beyond_a_gap_is():
    tail = np.random.default_rng(0).normal(size=(300, 1)) ** 9
    assert tail.max() > 1e4 * np.median(np.abs(tail))
    assert unwieldy(tail) == []
    tail[7] = 1e3 * np.abs(tail).max()
    assert 7 in unwieldy(tail)


@pytest.mark.parametrize("count", [2, 3, 5, 30, 1000])
def test_the_quick_test_for_ordinary_data_hides_no_far_row(count, monkeypatch):
    rng, tables = np.random.default_rng(count), []
    for _ in range(100):
        X = rng.normal(size=(count, 2)).round(rng.choice([0, 1, 9]))
        X[rng.random(count) < rng.choice([0.02, 0.3, 0.7]), 0] = 10 ** rng.uniform(3, 6)
        tables.append(X)
    quick = [unwieldy(X) for X in tables]
    monkeypatch.setattr(far_rows, "_has_cluster", lambda *_: True)
    assert quick == [unwieldy(X) for X in tables]


def outlying(X):
    return list(far_rows.outlying_rows(X, np.resize([1.0, -1.0], len(X))).rows)


def test_features_that_are_mostly_zeros_have_no_far_rows_but_a_code():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 1000)) * (rng.random((200, 1000)) < 0.01)
    X[:, :50] = np.eye(50)[rng.integers(50, size=200)]
    assert outlying(X) == unwieldy(X) == []
    X[7, np.count_nonzero(X, axis=0).argmax()] = 9_999_999_999
    assert outlying(X) == unwieldy(X) == [7]


def test_many_long_tails_do_not_make_most_rows_far():
    X = np.random.default_rng(0).standard_cauchy((1000, 800))
    rows = outlying(X)
    assert len(rows) < 10
    ranges = np.ptp(np.delete(X, rows, axis=0), axis=0)
    assert ((np.abs(X[rows]) / ranges).max(axis=1) > 100).all()
