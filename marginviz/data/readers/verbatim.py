"""A table's cells as they are written, for copying them out again.

The names that are sought show where the header is, so the table can be of any shape. No row below
it is taken for a note or a total.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from marginviz.data.file_bytes import read_contents
from marginviz.data.readers import limits
from marginviz.data.readers.arff import is_arff, read_arff
from marginviz.data.readers.context import Progress, ReadContext
from marginviz.data.readers.delimited import SEPARATORS
from marginviz.data.readers.dialect import Dialect, find_dialect
from marginviz.data.readers.dispatch import binary_reader, unpacked
from marginviz.data.readers.grid import Grid, Row, batches_of, gathered
from marginviz.data.readers.layout import Layout, head_of, names_of
from marginviz.data.readers.libsvm import is_libsvm, read_libsvm
from marginviz.data.readers.text import Text
from marginviz.data.readers.workbook import read_sheets, read_workbook
from marginviz.learn.errors import InputError

#: How many of the names that are sought a row has.
Merit = Callable[[list[str]], int]
_NO_ROWS = "It has no rows of data. Check that the table was saved in full."


def read_cells(path: Path, context: ReadContext, merit: Merit) -> Grid:
    data = unpacked(read_contents(path, limits.MOST_BYTES, limits.check_bytes), context)
    reader = binary_reader(data)
    if reader is read_workbook:
        grid = _of_workbook(data, context, merit)
    else:
        grid = reader(data, context) if reader else _of_text(Text.of(data, context), context, merit)
    if not grid.columns or not len(grid.columns[0]):
        raise InputError(_NO_ROWS)
    return grid


def _of_text(text: Text, context: ReadContext, merit: Merit) -> Grid:
    opening, given = text.opening(), context.options.separator
    if not opening:
        raise InputError(_NO_ROWS)
    if is_arff(opening):
        context.record(separator=",")
        return read_arff(text, context)
    if given is None and is_libsvm(opening):
        return read_libsvm(text, context)

    def header_by(dialect: Dialect) -> list[str]:
        with suppress(InputError):
            return max((cells for _, cells in dialect.rows(opening, 1)), key=merit, default=[])
        return []

    sample = "".join(opening)
    likely = find_dialect(sample, SEPARATORS, given)
    others = [] if given else [find_dialect(sample, SEPARATORS, each) for each in SEPARATORS]
    dialect = max([likely, *others], key=lambda each: merit(header_by(each)))
    if not given and len(header := header_by(dialect)) == 1 and merit(header):
        dialect = find_dialect(sample, SEPARATORS, "\t")  # A comma can only be part of a cell.
    context.record(separator=dialect.separator)
    head = head_of(dialect.rows(text.lines(Progress()), text.first_line))
    return _grid(head, dialect.rows(text.lines(context.splitting), text.first_line), context, merit)


def _of_workbook(data: bytes, context: ReadContext, merit: Merit) -> Grid:
    """The largest sheet that has any of the names, or else the last."""
    grid = Grid([], [])
    with closing(read_sheets(data, context)) as sheets:
        for rows in sheets:
            if head := head_of(rows):
                grid = _grid(head, chain(head, rows), context, merit)
                if merit(grid.names):
                    break
    return grid


def _grid(head: list[Row], rows: Iterator[Row], context: ReadContext, merit: Merit) -> Grid:
    if not head:
        raise InputError(_NO_ROWS)
    line, cells = header = max(head, key=lambda row: merit(row[1]))
    numbered = [f"column {k + 1}" for k in range(max(len(cells) for _, cells in head))]
    has_header = context.options.header
    if has_header is None:
        has_header = merit(cells) >= merit(numbered)
    if not has_header:
        layout = Layout(numbered, head[0][0], context.reading.separator)
    elif below := [row for row in head if row[0] > line]:
        layout = Layout(names_of(header, below), line + 1, context.reading.separator)
    else:
        raise InputError(_NO_ROWS)
    lines, columns = gathered(batches_of(_even(rows, layout)), len(layout.names))
    return Grid(layout.names, [*columns], lines)


def _even(rows: Iterator[Row], layout: Layout) -> Iterator[Row]:
    """In a single column, a blank line between rows is a gap."""
    width, following = len(layout.names), layout.first_line
    for line, cells in rows:
        if line < layout.first_line or (len(cells) < 2 and not "".join(cells).strip()):
            continue
        if width == 1:
            yield from ((blank, [""]) for blank in range(following, line))
            following = line + 1 + cells[0].count("\n")
        yield from [(line, cells)] if len(cells) == width else layout.even_rows([(line, cells)])
