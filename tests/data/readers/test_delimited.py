import random

import pytest

from marginviz.data.readers import ReadOptions, delimited, read_pasted
from marginviz.data.readers import text as text_module
from marginviz.data.readers.dialect import Dialect
from marginviz.learn.errors import InputError

CLEAN = "größe,weight,state\n1.5,-2.25,café\n3,4.5,thé\n-0.5,6,café\n7.25,8.5,thé\n"
EXPECTED = {
    "größe": [1.5, 3, -0.5, 7.25],
    "weight": [-2.25, 4.5, 6, 8.5],
    "state": ["café", "thé", "café", "thé"],
}
QUOTED = "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines())

SAVED_AS = {
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-le"),
    "cp1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": QUOTED.replace(".", ","),
    "tabs aligned by eye": CLEAN.replace(",", "\t").replace("3\t", "3\t\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "spaces and a tab": CLEAN.replace(",", " ").replace("3 ", "3\t"),
    "padded cells": CLEAN.replace(",", " , "),
    "quoted": QUOTED,
    "quoted and padded": QUOTED.replace(",", ", "),
    "Unicode minus": CLEAN.replace("-", "−"),
    "NUL padding": CLEAN.replace("6,café", "6,café\0") + "\n" * 200,
    "a separator after every row": CLEAN.replace("\n", ",\n"),
    "a separator after the data only": CLEAN.replace("é\n", "é,\n"),
    "an empty margin": "".join(f",,{line}\n" for line in CLEAN.splitlines()),
    "empty rows": CLEAN.replace("thé\n", "thé\n\n,,\n   \n"),
    "a title": "Results, week 3\n\n" + CLEAN,
    "a padded title": "Results,,\n,,\n" + CLEAN,
    "notes with numbers": "Samples,4\nSeed,7\n" + CLEAN,
    "comments": "# made by hand, in May\n" + CLEAN.replace("3,", "# checked\n3,"),
    "names in a comment": "# " + CLEAN,
    "names in a comment, with spaces": "# " + CLEAN.replace(",", " "),
    "Excel's sep line": "sep=,\n" + CLEAN,
    "group names": "Measured,,Judged\n" + CLEAN,
    "units": CLEAN.replace("state\n", "state\ncm,kg,\n"),
    "Orange's header": CLEAN.replace("state\n", "state\nc,c,d\n,,class\n").replace(",", "\t"),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "two files joined": CLEAN.replace("-0.5", "größe,weight,state\n-0.5"),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(read, contents, content):
    assert contents(read(content)) == EXPECTED


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_a_table_without_a_header_keeps_its_first_row(read, contents, separator):
    table = read(CLEAN.partition("\n")[2].replace(",", separator))
    assert list(contents(table)) == ["column 1", "column 2", "column 3"]
    assert list(contents(table).values()) == list(EXPECTED.values())


def test_decimal_commas_without_a_header_are_not_taken_for_separators(read, contents):
    table = read("1,5;2,5;1\n2,5;3,1;0\n4,2;1,1;1\n")
    assert list(contents(table).values()) == [[1.5, 2.5, 4.2], [2.5, 3.1, 1.1], [1, 0, 1]]


@pytest.mark.parametrize(("title", "separator"), [("Survey, part 2", ","), ("My data", " ")])
def test_a_title_is_not_taken_for_a_missing_header(read, contents, title, separator):
    table = read(title + "\n" + CLEAN.partition("\n")[2].replace(",", separator))
    assert list(contents(table).values()) == list(EXPECTED.values())


@pytest.mark.parametrize("first", ["oops,2,a", ",2,a", "NA,NA,a", "?,2,b", "1,,"])
@pytest.mark.parametrize("header", ["", "x,y,c\n"])
def test_a_faulty_first_row_is_still_a_row(read, header, first):
    assert len(read(f"{header}{first}\n3,4,a\n5,6,b\n7,8,a\n9,1,b\n")) == 5


@pytest.mark.parametrize("names", ["0,1,2", "2019,2020,state", "1st,2nd,place", "x,y,1"])
def test_names_may_look_like_numbers(read, contents, names):
    table = read(names + "\n" + "".join(f"{k}.5,{k * k},{k % 2}\n" for k in range(12)))
    assert list(contents(table)) == names.split(",")


def test_a_column_may_share_its_name_with_a_class(read, contents):
    assert contents(read("x,y,spam\n1,2,spam\n3,4,ham\n5,6,spam\n"))["x"] == [1, 3, 5]


@pytest.mark.parametrize("header", ['"","x","y","c"', '"x","y","c"'])
def test_row_names_from_r_get_a_column_of_their_own(read, contents, header):
    table = read(f'{header}\n"1",5.5,6,"a"\n"2",7,8,"b"\n"3",9,1,"a"\n')
    assert list(contents(table)) == ["row", "x", "y", "c"]
    assert contents(table)["x"] == [5.5, 7, 9]


def test_lines_count_titles_blanks_and_line_breaks_in_cells(read):
    table = read('Title\n\nx,y,c\n1,2,a\n\n3,4,"b\nc"\n5,6,a\n')
    assert table.lines.tolist() == [4, 6, 8]


@pytest.mark.parametrize("footer", ["Total,12,", "Mean:,4,0.5", "Source: our survey"])
def test_a_footer_becomes_a_row_without_values(read, contents, footer):
    table = read(f"x,y,c\n1,2,a\n3,4,b\n5,6,a\n{footer}\n")
    assert [values[-1] for values in contents(table).values()] == [None] * 3
    assert table.columns[2].levels == ("a", "b")


def test_a_class_called_average_is_no_footer(read, contents):
    assert contents(read("c,x,y\ngood,1,2\naverage,3,4\naverage,5,6\n"))["x"] == [1, 3, 5]


def test_a_short_row_between_spaces_is_not_shifted(read, contents):
    table = read("c x y z\na 1 2 3\nb 4 6\na 7 8 9\nb 1 3 5\n")
    assert contents(table)["y"] == [2, None, 8, 3]


def test_quotes_may_first_appear_far_down(read):
    table = read("x,y,c\n" + "1,2,a\n" * 500 + '3,4,"b, c"\n')
    assert table.columns[2].levels == ("a", "b, c")


def test_the_only_accent_may_be_far_down(read):
    table = read("x,y,c\n" + "1.000001,2.000001,plain\n" * 10_000 + "3,4,café\n")
    assert table.columns[2].levels == ("café", "plain")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y,c\n1,2,a\n3,5,4,b\n5,6,a\n7,8,b\n", "line 3 has 4 cells"),
        ("x,y,c\n1,5,2,5,a\n3,5,4,5,b\n5,5,6,5,a\n", "line 2 has 5 cells.*decimal"),
        ("x,y,c\n" + "1,2,a\n" * 300 + '3,4,"b\n5,6,a\n', "quotation mark on line 302"),
        ("# X\n" + "1.5 2.5\n" * 9 + "# y\n" + "1\n" * 5, "not one table: line 12"),
        ("# X\n" + "1.5 2.5\n" * 9 + "# y\n" + "1\n" * 9, "not one even table"),
        ("".join(f"a,{k},{k}\n" for k in range(5)) + "1,b,c\n" * 9, "not one table"),
        ("x,y,c\n", "no rows"),
        ("1\n2\n3\n", "does not divide into columns"),
        ("Dear all,\nhere is the data.\nRegards, Kim\n", "no rows with numbers|does not divide"),
    ],
    ids=range(9),
)
def test_what_is_not_one_table_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "text", [CLEAN, CLEAN.replace(",", "\t").replace(".", ",").replace("\n", "\r\n")]
)
def test_pasted_cells_read_like_a_file(contents, text):
    assert contents(read_pasted(text)) == EXPECTED


@pytest.mark.parametrize("text", ["", " \n", "hello", "\ud800"])
def test_pasting_something_else_is_refused(text):
    with pytest.raises(InputError, match="pasted text"):
        read_pasted(text)


@pytest.mark.parametrize("rows", ["0,1,0\n1,2,0\n2,1,1\n", "0,1,0\n0.5,2,0\n1.5,1,1\n"])
def test_a_first_row_that_may_be_a_numbered_header_is_kept_with_a_note(read, rows):
    assert (len(read(rows)), "--header yes" in read(rows).reading.note) == (3, True)
    assert (len(read(rows, header=True)), read(rows, header=False).reading.note) == (2, "")


@pytest.mark.parametrize(
    "header", ["x\ty\tkind\nc\tc\td\n\t\tclass\n", "C#x\tC#y\tcD#kind\n"], ids=["rows", "prefixes"]
)
def test_what_orange_declares_is_taken_as_declared(read, contents, header):
    table = read(header + "1\t2\td\n~\t4\tc\n5\t6\t~\n7\t8\td\n9\t1\t~\n")
    assert contents(table) == {
        "x": [1, None, 5, 7, 9],
        "y": [2, 4, 6, 8, 1],
        "kind": ["d", "c", None, "d", None],
    }
    assert table.declared_label == 2


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_the_options_that_were_found_give_the_same_table_when_given(read, contents, content):
    used = vars(read(content).reading)
    assert contents(read(content, **{name: used[name] for name in vars(ReadOptions())})) == EXPECTED


def test_each_option_overrules_the_guess(read, contents):
    assert len(read(CLEAN, header=False)) == 5
    assert list(contents(read(CLEAN, header=True, skip_rows=1))) == ["1.5", "-2.25", "café"]
    assert read(CLEAN, skip_rows=2).lines.tolist() == [3, 4, 5]
    assert contents(read(CLEAN.replace(",", "¦"), separator="¦")) == EXPECTED
    assert contents(read(CLEAN.encode("mac-roman"), encoding="mac-roman")) == EXPECTED
    assert len(read_pasted(CLEAN, ReadOptions(skip_rows=3))) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"skip_rows": -1}, "negative"),
        ({"skip_rows": 10**30}, "empty below"),
        ({"separator": ";;"}, "one character"),
        ({"separator": ";"}, "does not divide|no rows with numbers"),
        ({"encoding": "klingon"}, "no encoding “klingon”"),
        ({"encoding": "hex"}, "no encoding “hex”"),
        ({"encoding": "ascii"}, "read as ascii"),
    ],
)
def test_an_option_that_cannot_be_right_is_refused(read, options, cause):
    with pytest.raises(InputError, match=cause):
        read(CLEAN, **options)


@pytest.mark.parametrize("cell", ["£{}.50", "{}°C", "{} µm"])
def test_western_symbols_among_digits_keep_their_numbers(read, cell):
    rows = "".join(f"{k},{cell.format(k + 20)},{'Yes' if k % 3 else 'No'}\n" for k in range(40))
    assert read(f"Age,Size,Bought\n{rows}".encode("cp1252")).numeric == [0, 1]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("big5", "身高 體重 類別 男性 女性"),
        ("big5hkscs", "身高 體重 地區 深水埗 鰂魚涌"),
        ("cp949", "나이 몸무게 음식 똠양꿍 비빔밥"),
    ],
)
def test_east_asian_code_pages_are_recognised(read, contents, encoding, words):
    x, y, label, *classes = words.split()
    rows = "".join(f"{k},{k}.5,{classes[k % 2]}\n" for k in range(20))
    assert contents(read(f"{x},{y},{label}\n{rows}".encode(encoding)))[label] == classes * 10


def test_a_table_may_begin_like_a_bitmap(read):
    assert len(read("BMI,age,ill\n21.5,30,no\n31.5,50,yes\n")) == 2


def test_bad_rows_far_below_the_sample_are_placed_by_their_lines(read):
    rows = "x,y,c\n" + "1.25,2.5,a\n3.75,4.5,b\n" * 10_000
    table = read(rows + "\n7\n" + rows)
    assert (len(table), table.lines[20_000], table.lines[-1]) == (40_001, 20_003, 40_004)
    with pytest.raises(InputError, match="line 20,002 has 4 cells"):
        read(rows + "1,2,3,a\n" + rows)


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_pyarrow_and_csv_split_every_block_alike(read, contents, monkeypatch, separator):
    rng = random.Random(separator)
    odd = [
        "",
        ",,",
        "x,y,c",
        "# no,t,e",
        "5,6",
        ' 1, 2, "a,b"',
        '1,2,"a\n\nb"',
        '1,,a"b',
        '1,2,"a"b',
    ]
    rows = [rng.choice(odd) if rng.random() < 0.1 else f"{k},2.5,a" for k in range(600)]
    content = ("x,y,c\n" + '1,2,"b"\n' * 200 + "\n".join(rows)).replace(",", separator)
    monkeypatch.setattr(text_module, "_BLOCK", 20)
    monkeypatch.setattr(delimited, "_BLOCKS_PER_CALL", 3)
    compiled = read(content)
    monkeypatch.undo()
    monkeypatch.setattr(Dialect, "columns", lambda *_: None)
    assert contents(compiled) == contents(read(content))
    assert compiled.lines.tolist() == read(content).lines.tolist()


def test_a_numbered_header_may_have_a_title_above_it(read, contents):
    assert contents(read("Trial one\n0,1,2\n1.5,2.0,0\n3.0,4.5,1\n"))["0"] == [1.5, 3]


@pytest.mark.parametrize("above", ["", "cap,odour,class\n", "Mushrooms\n\ncap,odour,class\n"])
def test_a_table_of_nothing_but_words_is_read(above):
    rows = "flat,none,edible\nbell,foul,poisonous\nflat,almond,edible\n" * 4
    table = read_pasted(above + rows)
    assert len(table) == 12
    assert table.columns[1].name == ("odour" if above else "column 2")
    assert list(table.columns[1].levels) == ["almond", "foul", "none"]
