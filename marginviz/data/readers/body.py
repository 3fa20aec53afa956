"""From rows of cells, as a text file or a sheet holds them, to a table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from marginviz.data.readers.columns import typed_columns
from marginviz.data.readers.grid import Grid, Row
from marginviz.data.readers.layout import NotATable, count_filled, find_layout, is_comment
from marginviz.data.readers.limits import check_shape
from marginviz.data.readers.load import Load
from marginviz.data.readers.numerals import unit_of
from marginviz.data.readers.progress import Progress
from marginviz.data.readers.words import word_key
from marginviz.data.table import Table
from marginviz.learn.errors import InputError

_HEAD_ROWS = 200
_FOOT_ROWS = 10
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "median", "count"}
_ODD_STARTS = {"", " ", "#", "%", "`"}
_SHORT_ROWS_FORGIVEN = 2
_NOTES_WITH_NUMBERS = 3


def read_rows(
    name: str, rows: Iterator[Row], separator: str, progress: Progress, load: Load
) -> Table:
    """`separator` is empty for a sheet. `progress` covers the work after the last row is read."""
    rows = (row for row in rows if row[0] > (load.options.skip_rows or 0))
    head = list(islice((row for row in rows if any(map(str.strip, row[1]))), _HEAD_ROWS))
    check_shape(0, max((len(cells) for _, cells in head), default=0))
    layout = find_layout(head, separator, load.options)
    load.record(header=any(layout.names), skip_rows=layout.top_line - 1)
    _check_preamble([row for row in head if row[0] < layout.first_line], layout.first_line)
    data = chain((row for row in head if row[0] >= layout.first_line), rows)
    grid = Grid.of_rows(
        _footer_blanked(even_rows(data, layout.names, separator)), len(layout.names)
    )
    if not len(grid.lines):
        raise NotATable("It has no rows of data. Check that the table was saved in full.")
    columns = typed_columns(layout.names, grid, separator, progress)
    # A margin beside the table, or a separator at the end of each line, is not a column.
    kept = [column for column in columns if column.name or not np.isnan(column.values).all()]
    if not kept:
        raise NotATable("Its cells hold no values. Check that the table was saved in full.")
    named = [replace(column, name=column.name or f"column {k}") for k, column in enumerate(kept, 1)]
    return Table(name, tuple(named), grid.lines)


def _check_preamble(rows: list[Row], first_line: int) -> None:
    """Titles and notes may be passed over, but not what looks like more points."""
    lines = [line for line, cells in rows if not is_comment(cells) and _count_numbers(cells) >= 2]
    if len(lines) > _NOTES_WITH_NUMBERS:
        raise InputError(
            f"It is not one table: the rows of numbers from line {lines[0]:,} are unlike those "
            f"from line {first_line:,}. Keep one table in the file."
        )


def _count_numbers(cells: list[str]) -> int:
    return sum(unit_of(cell) is not None for cell in cells)


def even_rows(rows: Iterable[Row], names: list[str], separator: str) -> Iterator[Row]:
    """The rows that hold data, each with one cell per name."""
    width, first_name = len(names), names[0]
    short: list[Row] = []
    count = 0
    for row in rows:
        line, cells = row
        # A quick test that most rows pass, and that no blank row, comment or header does.
        if len(cells) == width and cells[0][:1] not in _ODD_STARTS and cells[0] != first_name:
            count += 1
            yield row
        elif not _is_filler(cells, names):
            count += 1
            if len(cells) < width and separator == " ":
                # Between spaces, nothing shows which cell is the missing one.
                short.append(row)
                yield line, [""] * width
            else:
                yield line, _fitted(row, width, separator)
    if len(short) > max(_SHORT_ROWS_FORGIVEN, count / 10):
        line, cells = short[0]
        raise InputError(
            f"It is not one table: line {line:,} has only {len(cells)} of {width} cells, and "
            f"{len(short) - 1:,} more lines are short. Put each point's numbers and its class "
            "on one line."
        )


def _is_filler(cells: list[str], names: list[str]) -> bool:
    """A blank row, a comment, or the header again, as where two files were joined."""
    if not any(map(str.strip, cells)) or is_comment(cells):
        return True
    if cells[0].startswith(("#", "%")) and len(cells) != len(names):
        return True
    return any(names[1:]) and [cell.strip() for cell in cells[1:]] == names[1:]


def _fitted(row: Row, width: int, separator: str) -> list[str]:
    line, cells = row
    if len(cells) <= width or not count_filled(cells[width:]):
        return cells[:width] + [""] * (width - len(cells))
    if separator == "\t" and count_filled(cells) == width:  # Aligned by eye, with extra tabs.
        return [cell for cell in cells if cell.strip()]
    advice = {
        ",": "If a cell holds a comma, even a decimal one, put it in quotes or use semicolons.",
        " ": "If a cell holds a space, put it in quotes. Put each point and its class on a line.",
    }.get(separator, "Give every row the same columns, and quote cells that hold the separator.")
    raise InputError(
        f"It is not one even table: line {line:,} has {len(cells):,} cells, but the table has "
        f"room for {width:,}. {advice}"
    )


def _footer_blanked(rows: Iterator[Row]) -> Iterator[Row]:
    """Empty the totals and notes below the data, so that they are reported and not plotted."""
    held: list[Row] = []
    while batch := list(islice(rows, _HEAD_ROWS)):
        held += batch
        yield from held[:-_HEAD_ROWS]
        del held[:-_HEAD_ROWS]
    openers = [next((cell for cell in cells if cell.strip()), "") for _, cells in held]
    keys = [word_key(opener).removesuffix(":") for opener in openers]
    uses = Counter(keys)
    for k in reversed(range(len(held))[-_FOOT_ROWS:]):
        line, cells = held[k]
        is_note = count_filled(cells) <= 1 < len(cells) and unit_of(openers[k]) is None
        # A word that opens other rows too is a class.
        if not is_note and not (keys[k] in _SUMMARIES and uses[keys[k]] == 1):
            break
        held[k] = line, [""] * len(cells)
    yield from held
