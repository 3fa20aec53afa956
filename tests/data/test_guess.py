from dataclasses import replace

import numpy as np
import pytest

from marginviz.data.column_lookup import ColumnNames
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.guess import choose, guess_choice
from marginviz.data.left_out import describe_skipped
from marginviz.data.table import Column, Table
from marginviz.learn.errors import InputError

N = 30
A, B, C = np.random.default_rng(0).normal(size=(3, N))
COUNT = np.arange(N) + 1
BINARY, RATING = COUNT % 2, COUNT % 5
SERIALS = np.random.default_rng(0).permutation(N) * 977 + 842_302
WORDS = ["no", "yes"] * (N // 2)


def table_of(**columns):
    def column(name, values):
        if isinstance(values[0], str):
            return Column.of_words(name, values)
        return Column(name, np.array(values, dtype=float))

    return Table("t", tuple(column(name, values) for name, values in columns.items()))


def named(table, choice):
    return (*choice.feature_names(table), table.columns[choice.label].name)


CLEAR = {
    "label last": table_of(a=A, b=B, c=WORDS),
    "label first": table_of(c=BINARY, a=A, b=B),
    "an ID by name": table_of(userID=RATING, a=A, b=B, c=BINARY),
    "a serial by name": table_of(**{"Sample no.": SERIALS}, a=A, b=B, c=BINARY),
    "a serial without a name": table_of(**{"column 1": SERIALS}, a=A, b=B, c=BINARY),
    "row numbers": table_of(a=A, flower=COUNT, b=B, c=BINARY),
    "shuffled row numbers": table_of(flower=COUNT * 7 % N, a=A, b=B, c=BINARY),
    "people's names": table_of(a=A, b=B, c=BINARY, who=[f"p{k}" for k in COUNT]),
    "constant and empty columns": table_of(one=[1] * N, a=A, gap=[np.nan] * N, b=B, c=WORDS),
    "a rating as an axis": table_of(c=WORDS, a=A, b=RATING),
    "an axis that counts": table_of(a=COUNT, b=B, c=WORDS),
    "a truth table": table_of(a=[0, 1, 0, 1], b=[0, 0, 1, 1], c=[0, 0, 0, 1]),
}


@pytest.mark.parametrize("table", CLEAR.values(), ids=CLEAR)
def test_a_clear_table_needs_no_names(table):
    assert named(table, guess_choice(table)) == ("a", "b", "c")
    assert choose(table, ColumnNames()) == guess_choice(table)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (table_of(Target=BINARY, a=A, b=B, sex=WORDS), ("a", "b", "Target")),
        (table_of(y=BINARY, x1=A, x2=B, sex=WORDS), ("x1", "x2", "y")),
        (table_of(z=C, y=BINARY, x=COUNT, kind=WORDS, label=BINARY), ("x", "y", "label")),
        (table_of(a=A, b=B, num=BINARY), ("a", "b", "num")),
    ],
)
def test_telling_names_settle_the_choice(table, expected):
    assert (
        named(table, guess_choice(table)) == named(table, choose(table, ColumnNames())) == expected
    )


def test_the_guess_prefers_full_columns_with_many_values():
    table = table_of(r=RATING, gaps=np.where(BINARY, np.nan, C), a=A, b=B, c=WORDS)
    assert named(table, guess_choice(table)) == ("a", "b", "c")


def test_of_many_classes_the_guess_takes_the_two_largest():
    table = table_of(a=A, b=B, c=["ant"] * 4 + ["cat"] * 12 + ["Bee"] * 14)
    assert guess_choice(table).class_names(table) == ("Bee", "cat")


def test_without_classes_there_is_a_guess_but_no_silent_choice():
    table = table_of(a=A, b=B, c=C)
    assert named(table, guess_choice(table)) == ("a", "b", "c")
    with pytest.raises(InputError, match="No column clearly holds the classes"):
        choose(table, ColumnNames())


@pytest.mark.parametrize(
    "table",
    [
        table_of(a=A, c=WORDS),
        table_of(id=COUNT, a=A, c=WORDS),
        table_of(row=COUNT, a=A, c=WORDS),
        table_of(a=A, b=B, c=["yes"] * N),
    ],
)
@pytest.mark.parametrize("pick", [guess_choice, lambda table: choose(table, ColumnNames())])
def test_a_table_that_allows_no_choice_is_refused(table, pick):
    with pytest.raises(InputError, match="needs two columns of numbers, and a third"):
        pick(table)


WIDE = table_of(id=COUNT, a=A, b=B, c=C, sex=WORDS, kind=["u", "v", "w"] * (N // 3))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (ColumnNames(), "Give --label, one of “sex”, “kind”"),
        (ColumnNames(label="sex"), "“a”, “b”, “c”. Give --x and --y"),
        (ColumnNames(label="sex", x="b"), "“a”, “c”. Give --y"),
        (ColumnNames("a", "b", "kind"), "3 classes: “u”, “v”, “w”"),
        (ColumnNames("a", "a", "sex"), "one column twice"),
        (ColumnNames("a", "b", "a"), "one column twice"),
    ],
)
def test_an_ambiguous_choice_lists_the_candidates(names, message):
    with pytest.raises(InputError, match=message):
        choose(WIDE, names)


def test_names_overrule_every_guess():
    assert choose(WIDE, ColumnNames("C", "id", "6", positive="V")) == ColumnSelection.of_plane(
        3, 0, 5, 1.0, None
    )


def test_one_named_axis_leaves_the_other():
    assert choose(CLEAR["label last"], ColumnNames(x="b")) == ColumnSelection.of_plane(
        1, 0, 2, 1.0, 0.0
    )


@pytest.mark.parametrize(
    ("missing", "lines", "start", "end"),
    [
        ([2], COUNT + 4, "1 row was left out", ": line 7."),
        ([2, 3, 9], COUNT + 4, "3 rows were left out", ": lines 7, 8 and 14."),
        ([0, 5], None, "2 rows were left out", ": rows 1 and 6."),
        (range(13), COUNT, "13 rows were left out", ", 9, 10 and 3 more."),
        ([0, 1], COUNT - 1, "2 rows were left out", ": line 1 and 1 more."),
        ([0], COUNT - 1, "1 row was left out", "number."),
    ],
)
def test_skipped_rows_are_counted_and_located(missing, lines, start, end):
    across = np.where(np.isin(np.arange(N), missing), np.nan, A)
    table = replace(table_of(a=across, b=B, c=WORDS), lines=lines)
    sentence = describe_skipped(table, guess_choice(table).incomplete_rows(table))
    assert sentence.startswith(start)
    assert sentence.endswith(end)


def test_nothing_is_said_when_no_row_is_skipped():
    table = CLEAR["label last"]
    assert describe_skipped(table, guess_choice(table).incomplete_rows(table)) == ""
