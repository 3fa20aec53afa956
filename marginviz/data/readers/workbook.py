"""Workbooks: xlsx, xls and ods. Their cells come from another process, which is free to fail."""

import json
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain

from marginviz.data.readers import isolated, limits
from marginviz.data.readers.context import START_CELLS, ReadContext
from marginviz.data.readers.grid import Grid, Row, batches_of
from marginviz.data.readers.layout import NotATable, find_layout, head_of
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError


def read_workbook(data: bytes, context: ReadContext) -> Grid:
    """The sheet that is asked for, or else the largest visible one that holds a table.

    One of nothing but words is the last resort, because it may be a key to another.
    """
    for needs_numbers in (True, False):
        with closing(read_sheets(data, context)) as sheets:
            for rows in sheets:
                with suppress(NotATable):
                    layout = find_layout(head := head_of(rows), context, needs_numbers)
                    body = (row for row in chain(head, rows) if row[0] >= layout.first_line)
                    return layout.grid(batches_of(layout.even_rows(body)))
    raise InputError(
        f"{'That sheet has no' if context.options.sheet else 'No visible sheet has'} rows with "
        "numbers in them. A table needs two columns of numbers and one of classes. "
        "If they are formulas, save the workbook from a spreadsheet first."
    )


def read_sheets(data: bytes, context: ReadContext) -> Generator[Iterator[Row], None, None]:
    """The rows of each sheet that may be meant, the largest first."""
    most = START_CELLS if context.start_only else limits.MOST_CELLS
    arguments: list[object] = [context.options.sheet, most, limits.MOST_WORKBOOK_MEMORY]
    with isolated.output_of(isolated.print_sheets, data, arguments, checkpoint) as (output, status):
        if names := output.readline():
            context.offer_sheets(json.loads(names))
        if status == isolated.HAS_PASSWORD:
            raise InputError("It is protected by a password. Save a copy without one.")
        if status:
            raise InputError(
                "It is a damaged workbook, or a stray cell far from the table makes a sheet too "
                "large. Delete stray cells, or copy the table to a new workbook."
            )
        messages = map(json.loads, output)
        for name, height in messages:
            context.record(sheet=name, is_complete=True)
            yield (rows := _rows(iter(messages.__next__, None), height, most, context))
            deque(rows, maxlen=0)


def _rows(rows: Iterator[Row], height: int, most_cells: int, context: ReadContext) -> Iterator[Row]:
    for count, (number, cells) in enumerate(rows, 1):
        context.splitting.report(number / height)
        limits.check_shape(0, len(cells))
        if count * len(cells) > most_cells:
            limits.check_shape(count, len(cells))
            context.record(is_complete=False)
        if number > (context.options.skip_rows or 0):
            yield number, cells
