"""Columns by name, and gaps by row and column."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import marginviz
from tests.oracles import clouds

X, Y = clouds(0, 20, 3)
CELLS = dict(zip("abc", X.T, strict=True))
SCORES = marginviz.fit(X, Y, "logistic").decision_function(X)
FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]


@pytest.mark.parametrize("scored", FRAMES)
@pytest.mark.parametrize("fitted", FRAMES)
def test_columns_match_by_name_in_any_order_among_others(fitted, scored):
    fit = pickle.loads(pickle.dumps(marginviz.fit(fitted(CELLS), Y, "logistic")))
    shuffled = scored({"c": CELLS["c"], "id": ["x"] * 20, "a": CELLS["a"], "b": CELLS["b"]})
    for method in (fit.decision_function, fit.predict, fit.predict_proba):
        np.testing.assert_array_equal(method(shuffled), method(X))
    with pytest.raises(ValueError, match=r"lacks .*: 'a', 'c'\. It has 'A', 'b', 'z'"):
        fit.predict(scored(dict(zip("Abz", X.T, strict=True))))


@pytest.mark.parametrize("unnamed", [np.asarray, pd.DataFrame, pl.DataFrame])
def test_without_names_on_either_side_columns_go_by_place(unnamed):
    for fitted, scored in (unnamed(X), pd.DataFrame(CELLS)), (pd.DataFrame(CELLS), unnamed(X)):
        fit = marginviz.fit(fitted, Y, "logistic")
        np.testing.assert_array_equal(fit.decision_function(scored), SCORES)


def test_default_names_that_have_been_shuffled_still_match():
    fit = marginviz.fit(pd.DataFrame(X), Y, "logistic")
    np.testing.assert_array_equal(fit.decision_function(pd.DataFrame(X)[[2, 0, 1]]), SCORES)


def test_columns_named_true_and_false_are_not_taken_for_a_mask():
    frame = pd.get_dummies([False, True])
    assert marginviz.fit(frame, [0, 1]).predict(frame.iloc[:, ::-1]).tolist() == [0, 1]


def test_a_repeated_name_matches_only_in_the_same_order():
    fit = marginviz.fit(frame := pd.DataFrame(X, columns=list("aab")), Y, "logistic")
    np.testing.assert_array_equal(fit.decision_function(frame), SCORES)
    with pytest.raises(ValueError, match="several share one: 'a'"):
        fit.predict(frame.iloc[:, ::-1])


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        (np.ma.masked_equal([[0, 1], [2, 3]], 2), r"X\[1, 0\] is masked"),
        (list(np.ma.masked_equal([[0, 1], [2, 3]], 3)), r"X\[1, 1\] is masked"),
        ([[0, 1], [pd.NA, 3]], r"X\[1, 0\] is <NA>"),
        (
            pd.DataFrame({"a": [0, 1], "b": [1, None]}, dtype="Int64"),
            r"X\[1, 1\], .*'b', is missing",
        ),
        (pd.DataFrame({"a": [0, 1], "b": [pd.NA, 1]}), r"X\[0, 1\], .*'b', is missing"),
        (pl.DataFrame({"a": [0, None], "b": [1, 2]}), r"X\[1, 0\], .*'a', is missing"),
        (pd.DataFrame({"b": [None, 1], "a": [0, 1]}), r"X\[0, 0\], .*'b', is missing"),
        (pd.DataFrame({"a": [0, 1], "b": ["Oslo", "Rome"]}), r"X\[0, 1\], .*'b', is 'Oslo'"),
    ],
)
def test_a_gap_in_x_is_refused_by_row_and_column(features, cause):
    with pytest.raises(ValueError, match=cause):
        marginviz.fit(features, [0, 1])
    with pytest.raises(ValueError, match=cause):
        marginviz.fit(pd.DataFrame({"a": [0, 1], "b": [0, 1]}), [0, 1]).predict(features)


@pytest.mark.parametrize(
    "labels",
    [
        np.ma.masked_equal([0, 9, 1], 9),
        ["a", np.nan, "b"],
        pd.Series([0, None, 1], dtype="Int64"),
        pd.Series([False, None, True], dtype="boolean"),
        pd.Series(["a", None, "b"], dtype="string"),
        pd.Series(["a", None, "b"], dtype="category"),
        pl.Series(["a", None, "b"]),
        np.array(["2020", "NaT", "2021"], dtype="datetime64[Y]"),
    ],
)
def test_a_gap_in_y_is_refused_by_row(labels):
    with pytest.raises(ValueError, match=r"y\[1\] is (missing|masked)"):
        marginviz.fit([0, 1, 2], labels)


@pytest.mark.parametrize("form", [np.ma.array, lambda X: pd.DataFrame(X, dtype="Float64")])
def test_what_could_have_gaps_but_has_none_is_fitted(form):
    fit = marginviz.fit(form(X), np.ma.array(Y), "logistic")
    np.testing.assert_array_equal(fit.decision_function(X), SCORES)
