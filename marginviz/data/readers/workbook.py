"""Workbooks: xlsx, xls and ods. Their cells come from another process, which is free to fail."""

import json
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from marginviz.data.readers import limits, workbook_process
from marginviz.data.readers.grid import Grid, Row, batches_of
from marginviz.data.readers.layout import NotATable, find_layout, head_of
from marginviz.data.readers.load import START_CELLS, Load
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError

_SECONDS_BETWEEN_CHECKS = 0.02


def read_workbook(data: bytes, load: Load) -> Grid:
    """The sheet that is asked for, or else the largest visible one that holds a table."""
    with closing(read_sheets(data, load)) as sheets:
        for rows in sheets:
            with suppress(NotATable):
                layout = find_layout(head := head_of(rows), load)
                body = (row for row in chain(head, rows) if row[0] >= layout.first_line)
                return layout.grid(batches_of(layout.even_rows(body)))
    raise InputError(
        f"{'That sheet has no' if load.options.sheet else 'No visible sheet has'} rows with "
        "numbers in them. A table needs two columns of numbers and one of classes. "
        "If they are formulas, save the workbook from a spreadsheet first."
    )


def read_sheets(data: bytes, load: Load) -> Generator[Iterator[Row], None, None]:
    """The rows of each sheet that may be meant, the largest first."""
    most = START_CELLS if load.start_only else limits.MOST_CELLS
    with TemporaryDirectory() as folder, Path(folder, "cells").open("w+b") as output:
        (book := Path(folder, "book")).write_bytes(data)
        request = [limits.MOST_WORKBOOK_MEMORY, str(book), load.options.sheet, most]
        status = _run(json.dumps(request), output)
        output.seek(0)
        if names := output.readline():
            load.offer_sheets(json.loads(names))
        if status == workbook_process.HAS_PASSWORD:
            raise InputError("It is protected by a password. Save a copy without one.")
        if status:
            raise InputError(
                "It is a damaged workbook, or a stray cell far from the table makes a sheet too "
                "large. Delete stray cells, or copy the table to a new workbook."
            )
        messages = map(json.loads, output)
        for name, height in messages:
            load.record(sheet=name, is_complete=True)
            yield (rows := _rows(iter(messages.__next__, None), height, most, load))
            deque(rows, maxlen=0)


def _rows(rows: Iterator[Row], height: int, most_cells: int, load: Load) -> Iterator[Row]:
    for count, (number, cells) in enumerate(rows, 1):
        load.splitting.report(number / height)
        limits.check_shape(0, len(cells))
        if count * len(cells) > most_cells:
            limits.check_shape(count, len(cells))
            load.record(is_complete=False)
        if number > (load.options.skip_rows or 0):
            yield number, cells


def _run(request: str, output: IO[bytes]) -> int:
    command = [sys.executable, "-P", workbook_process.__file__, request]
    unused = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=unused, stdout=output, stderr=unused) as process:
        try:
            while True:
                checkpoint()
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(_SECONDS_BETWEEN_CHECKS)
        finally:
            process.kill()
