import io
import random
from contextlib import suppress

import numpy as np
import openpyxl
import pytest

from marginviz.data.column_lookup import ColumnNames
from marginviz.data.guess import choose, guess_choice
from marginviz.data.left_out import describe_skipped
from marginviz.learn.errors import InputError

ROUNDS = 120
PIECES = [
    *(bytes([byte]) for byte in b",;\t \n\r\"'#%{}:?-.e0\\\x00\xff"),
    *(word.encode() for word in ["NA", "1e999", "1,234", "−", "²", "٣", "@data", "9" * 30]),
]


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y", "c"), (1.5, 2, "a"), (3, 4.5, "b")]:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


SEEDS = {
    "csv": b'Title\nid,x,y,c\n1,1.5,2,a\n2,3,-4.5,"b"\n3,5,6,a\n4,7.5,8,b\n',
    "semicolons": b"1,5;2;0\r\n3;4,5;1\r\n5;6;0\r\n",
    "spaces": b"# x y c\n 1.5  2 -1\n 3    4  1\n 5    6 -1\n",
    "utf-16": "x\ty\tc\n1\t2\té\n3\t4\tb\n".encode("utf-16"),
    "arff": b"@relation r\n@attribute x real\n@attribute 'y' real\n@attribute c {a,b}\n"
    b"@data\n1,2,a\n{0 3,2 b}\n5,?,'b'\n",
    "libsvm": b"+1 1:0.5 2:1\n-1 2:3 # note\n+1 1:2\n",
    "xlsx": workbook(),
}


def mutated(seed, rng):
    data = bytearray(seed)
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(data) + 1)
        copied = data[rng.randrange(len(data) + 1) :][:12]
        data[start : start + rng.choice([0, 0, 1, 1, 8])] = rng.choice([*PIECES, b"", copied])
    return bytes(data)


@pytest.mark.parametrize("kind", SEEDS)
def test_a_damaged_file_gives_a_sound_table_or_an_input_error(read, kind):
    rng = random.Random(kind)
    for content in [SEEDS[kind], *(mutated(SEEDS[kind], rng) for _ in range(ROUNDS))]:
        try:
            table = read(content)
        except InputError:
            assert content != SEEDS[kind]
            continue
        assert np.all(np.diff(table.lines, prepend=0) > 0), content
        for column in table.columns:
            assert len(column.values) == len(table.lines) > 0, content
            assert not np.isinf(column.values).any(), content
        for pick in (guess_choice, lambda table: choose(table, ColumnNames())):
            with suppress(InputError):
                choice = pick(table)
                assert len({*choice.columns, choice.label}) == len(choice.columns) + 1 >= 3, content
                assert len(choice.dataset(table)) <= len(table), content
                skipped = choice.incomplete_rows(table)
                assert bool(describe_skipped(table, skipped)) == bool(len(skipped)), content
