import pytest

from marginviz.data.readers.grid import TextColumn
from marginviz.learn.errors import InputError


@pytest.fixture
def column(read, contents):
    """The values that cells are read as, beside two plain columns."""

    def column(cells, separator="\t", beside="7"):
        rows = [("a", "b", "c"), *((beside, "9", f'"{cell}"') for cell in cells)]
        return list(contents(read("\n".join(map(separator.join, rows)))).values())[2]

    return column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1e3", "+2", "-.5", "3."], [1000, 2, -0.5, 3]),
        (["−1.5", "–2", "(3)", "4-"], [-1.5, -2, -3, -4]),
        (["1,234.5", "2,000", "12,34,567"], [1234.5, 2000, 1234567]),
        (["1.234,5", "2.000", "0,125"], [1234.5, 2000, 0.125]),
        (["1\u00a0234,5", "2\u202f000", "3’000"], [1234.5, 2000, 3000]),
        (["1,234", "0,5", "1,5E-3"], [1.234, 0.5, 0.0015]),
        (["1,5", "2.5", "3"], [1.5, 2.5, 3]),
        (["１２", "３.５"], [12, 3.5]),
        (["$1,200.50", "-$3", "$ 4"], [1200.5, -3, 4]),
        (["5.1 cm", "3cm", "2 cm", "1 m"], [5.1, 3, 2, None]),
        (["1", "2", "3", "4", "1_2", "10²"], [1, 2, 3, 4, None, None]),
    ],
)
def test_numbers_are_read_as_people_write_them(column, cells, values):
    assert column(cells) == values


def test_a_unit_moves_from_the_cells_to_the_name(read, contents):
    assert contents(read("share,y,c\n45%,1,a\n7.5%,2,b\n"))["share (%)"] == [45, 7.5]


@pytest.mark.parametrize(
    ("cell", "separator", "beside", "value"),
    [
        ("1,234", ",", "7", 1234),
        ("1.234", ",", "7", 1.234),
        ("1,234", ";", "7", 1.234),
        ("1.234", "\t", "7", 1.234),
        ("1.234", ";", "0.5", 1.234),
        ("1.234", ";", "0,5", 1234),
        ("1,234", "\t", "0.5", 1234),
        ("1,234", "\t", "0,5", 1.234),
    ],
)
def test_other_columns_and_then_the_separator_settle_a_doubtful_mark(
    column, cell, separator, beside, value
):
    assert column([cell, "5"], separator, beside) == [value, 5]


@pytest.mark.parametrize(("cell", "separator"), [("19.000", ";"), ("19,000", "\t")])
def test_a_mark_that_nothing_settles_is_refused(column, cell, separator):
    with pytest.raises(InputError, match=f"“{cell}” on line 3 is ambiguous"):
        column(["5", cell], separator)


def test_the_evidence_for_a_decimal_mark_may_come_last(column):
    assert column(["1.000"] * 6000 + ["2,5"])[0] == 1000


@pytest.mark.parametrize(
    "cell", ["", "?", "NA", "n/a", "NaN", "None", "-", "#DIV/0!", "inf", "-Infinity", "1e999"]
)
def test_missing_and_non_finite_numbers_do_not_make_a_column_words(column, cell):
    assert column(["1.5", cell, cell, cell, "2"]) == [1.5, None, None, None, 2]


def test_a_few_stray_words_among_numbers_are_missing(column):
    values = column(["1", "about 2", "3", "4", "<5", "6", "7"])
    assert values == [1, None, 3, 4, None, 6, 7]


def test_a_word_that_recurs_among_numbered_classes_is_a_class(column):
    values = column(["1", "2", "1.0", "other", "2", "1", "other", "2"])
    assert values == ["1", "2", "1", "other", "2", "1", "other", "2"]


@pytest.mark.parametrize(
    "cells", [["2024-01-05", "2024-02-06"], ["1.2.2024", "3.4.2024"], ["1st", "2nd", "1st"]]
)
def test_dates_and_ordinals_are_words(column, cells):
    assert column(cells) == cells


def test_spellings_of_a_class_merge_under_the_commonest(column):
    values = column(["yes ", "Yes", "Yes", "YES.", "Ｙｅｓ", "né", "né", "ne\u0301"])
    assert values == ["Yes"] * 5 + ["né"] * 3


def test_spellings_that_differ_only_in_their_spaces_merge(column):
    assert column(["not  ripe", "not ripe", "ripe"]) == ["not ripe", "not ripe", "ripe"]


def test_classes_are_in_label_order(read):
    table = read("x,y,c\n" + "".join(f"1,2,{c}\n" for c in ["b", "10", "A", "9", "C", "d", "e"]))
    assert table.columns[2].levels == ("9", "10", "A", "b", "C", "d", "e")


@pytest.mark.parametrize(
    "cells",
    [
        ["EU"] * 9 + ["NA"],
        ["EU", "AS"] * 9 + ["NA"],
        ["Europe", "Asia", "NA"] * 3,
        ["Mild", "Severe"] * 9 + ["None"],
        ["+", "-", "+"],
    ],
)
def test_a_class_that_sounds_missing_is_kept(column, cells):
    assert column(cells) == cells


@pytest.mark.parametrize("cell", ["NA", "n/a", "?", "", "NaN", "#N/A", "#SPILL!"])
@pytest.mark.parametrize("classes", [["male", "female"], ["YES", "NO"], ["0", "1"]])
def test_a_rare_na_beside_two_classes_is_missing(column, classes, cell):
    assert column([*classes * 5, cell])[-1] is None


def test_a_name_for_every_row_is_a_sequence_in_label_order(read):
    names = [f"{'nN'[k % 2]}ame {k}" for k in range(60_000)]
    column = read("name,x,y\n" + "".join(f"{name},1.5,2\n" for name in names)).columns[0]
    assert list(column.levels) == sorted(names, key=str.casefold)
    assert (column.levels[:2], column.levels[-1]) == (("name 0", "Name 1"), "Name 9999")
    assert (column.text(column.values[777]), len(column.classes)) == ("Name 777", 60_000)


@pytest.mark.parametrize("pattern", ["{}", "é{}", "case-{}", "a long start {} and a long end"])
@pytest.mark.parametrize("repeated", [[], [7], [29_999], [-1, -1]])
def test_a_repeat_among_many_names_is_found_whatever_stands_beside_it(pattern, repeated):
    names = [pattern.format(k) for k in range(30_000)] + [""]
    cells = names + [names[k] for k in repeated]
    spellings, codes = TextColumn.of(["left out", *cells])[1:].distinct()
    assert list(spellings) == names
    assert [names[code] for code in codes] == cells
