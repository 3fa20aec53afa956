"""The short cut for long files gives what the general way gives, or leaves the file to it."""

import random

import pytest

from marginviz.data.readers import bulk, delimited
from marginviz.learn.errors import InputError

ROWS = "".join(f"{k}.5,{k % 7},{'yes' if k % 3 else 'No'}\n" for k in range(110))
TIDY = "x,y,c\n" + 3 * ROWS
ODD_CELLS = [
    *("", "NA", " NA", "-nan", "nan(1)", "inf", "1e200", "-0", "+1", "1.", "0x1", "1_0", "−2"),
    *("1,5", "1.234", '"1,234"', "$4", "oops", "Total", "# note", "YES ", "é", "1\0", "\ufeff1"),
    *('"4"', ' "a"', '"a\nb"', '"a\rb"', '"a', 'a"b', "\r", "\t"),
]


@pytest.fixture
def both_ways(read, contents, monkeypatch):
    """Check that both ways agree, and tell whether the short cut did the reading."""
    monkeypatch.setattr(bulk, "_LEAST_BYTES", 0)
    monkeypatch.setattr(bulk, "_SAMPLE_BYTES", 100)
    monkeypatch.setattr(bulk, "_PIECE_BYTES", 500)
    monkeypatch.setattr(bulk, "_PIECE_BYTES_PER_COLUMN", 0)

    def outcome(content, short_cut, options):
        monkeypatch.setattr(delimited, "read_in_bulk", short_cut)
        try:
            table = read(content, **options)
        except InputError as error:
            return str(error)
        texts = [(c.levels, c.written is None or [*c.written]) for c in table.columns]
        return contents(table), texts, table.lines.tolist()

    def both_ways(content, **options):
        grids = []

        def watched(*arguments):
            grids.append(bulk.read_in_bulk(*arguments))
            return grids[-1]

        assert outcome(content, watched, options) == outcome(content, lambda *_: None, options)
        return any(grids)

    return both_ways


def amid(row, header="x,y,c\n", rows=ROWS):
    return f"{header}{2 * rows}{row}\n{rows}"


TAKEN = {
    "plain": TIDY,
    "no header": 3 * ROWS,
    "a title, with CRLF": ("Results, week 3\n\n" + TIDY).replace("\n", "\r\n"),
    "CR": TIDY.replace("\n", "\r"),
    "no last line end": TIDY.rstrip(),
    "blank lines below": TIDY + "\n\n",
    "decimal commas": TIDY.replace(",", ";").replace(".", ","),
    "spaces": TIDY.replace(",", "   "),
    "padded cells": TIDY.replace(",", " , "),
    "quoted words": TIDY.replace("yes", '"yes, often"'),
    "an empty column": TIDY.replace("\n", ",\n"),
    "gaps": amid("n/a,,yes\nNA,#DIV/0!,?"),
    "other spellings": amid("1,2,YES.\n3,4,no"),
    "a name per row": "c,x,y\n" + "".join(f"Case {k},{k}.5,{k % 7}\n" for k in range(300)),
    "whole percentages": TIDY.replace(",yes", "%,yes").replace(",No", "%,No"),
    "BOM": (3 * ROWS).encode("utf-8-sig"),
    "joined BOMs": amid("\ufeff1,2,\ufeffyes"),
    "NUL padding": amid("1,2,yes\0"),
    "UTF-16": TIDY.encode("utf-16"),
    "cp1252": TIDY.replace("yes", "café").encode("cp1252"),
}
DECLINED = {
    "a stray word": amid("oops,2,yes"),
    "a word that pyarrow takes for a number": amid("nan(1),2,yes"),
    "a blank line": amid(""),
    "an empty row": amid(",,"),
    "a short row": amid("1,2"),
    "a long row": amid("1,2,3,yes"),
    "a cell of two lines": amid('1,2,"a\nb"'),
    "a quote after a space": amid('1,2, "yes"'),
    "a comment": amid("# note,1,2", "c,x,y\n", "a,1.5,2\nb,2.5,3\n" * 60),
    "a header of numbers again": amid("0,1,2", "0,1,2\n", "1.5,2.5,0\n2.5,3.5,1\n" * 60),
    "a total": "c,x,y\n" + "a,1.5,2\nb,2.5,3\n" * 150 + "Total,600,750\n",
    "a note": TIDY + ",,From our survey\n",
    "a doubtful point": amid("1.234;2;a", "x;y;c\n", "1;2;a\n3;4;b\n" * 60),
    "another column's comma": amid("1.234\t2\t0,5", "x\ty\tz\n", "1\t2\t\n3\t4\t\n" * 60),
    "an overlong line": amid("1,2," + "a" * 1_100_000, rows=40 * ROWS),
}


@pytest.mark.parametrize("content", TAKEN.values(), ids=TAKEN)
def test_tidy_text_is_read_in_bulk(both_ways, content):
    assert both_ways(content)


@pytest.mark.parametrize("content", DECLINED.values(), ids=DECLINED)
def test_text_that_a_rule_must_see_is_left_to_the_general_way(both_ways, content):
    assert not both_ways(content)


@pytest.mark.parametrize("encoding", ["ascii", "utf-8"])
def test_a_byte_that_the_given_encoding_lacks_is_not_let_through(both_ways, encoding):
    assert not both_ways(amid("1,2,é", rows=40 * ROWS).encode("cp1252"), encoding=encoding)


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_an_odd_cell_anywhere_gives_the_same_outcome(both_ways, separator):
    rng = random.Random(separator)
    for cell in ODD_CELLS:
        rows = [line.split(",") for line in TIDY.splitlines()]
        rng.choice([rows[1], rows[250], rows[-1]])[rng.randrange(3)] = cell
        both_ways("\n".join(map(separator.join, rows)) + "\n")


@pytest.mark.parametrize("place", [0, 250])
@pytest.mark.parametrize("code", ["00501", "12345678901234567"])
def test_a_code_anywhere_keeps_its_digits(both_ways, read, code, place):
    codes = [str(90000 + k) for k in range(400)]
    codes[place] = code
    content = "zip,x,y\n" + "".join(f"{each},{k}.5,{k % 2}\n" for k, each in enumerate(codes))
    both_ways(content)
    assert read(content).columns[0].cell(place) == code
