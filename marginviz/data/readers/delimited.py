"""Text with commas, semicolons, tabs, bars or spaces between its cells.

The first rows show the layout. Unless `bulk` can read the rest, pyarrow splits it into text a block
at a time. It cannot say on which line a row was, so a block that is not one full row to a line is
split by `csv` instead.
"""

import io
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from marginviz.data.readers.bulk import read_in_bulk
from marginviz.data.readers.context import Progress, ReadContext
from marginviz.data.readers.dialect import Dialect, find_dialect
from marginviz.data.readers.grid import Batch, Grid, Row, batches_of
from marginviz.data.readers.layout import Layout, find_layout, head_of
from marginviz.data.readers.text import Text

SEPARATORS = ",;\t| "
#: Blocks of text that go to pyarrow together, at the least. Wide tables need more.
_BLOCKS_PER_CALL = 32


def read_delimited(text: Text, separators: str, context: ReadContext) -> Grid:
    dialect = find_dialect("".join(text.opening()), separators, context.options.separator)
    context.record(separator=dialect.separator)
    layout = find_layout(head_of(dialect.rows(text.lines(Progress()), text.first_line)), context)
    body = replace(text, first_line=layout.first_line)
    grid = read_in_bulk(body, dialect, layout, context.splitting)
    return grid or layout.grid(split_text(body, dialect, layout, context.splitting))


def split_text(text: Text, dialect: Dialect, layout: Layout, progress: Progress) -> Iterator[Batch]:
    blocks, width, line = text.blocks(progress), len(layout.names), text.first_line
    waiting: deque[str] = deque()  # The blocks of a call that failed, to be tried one by one.
    while group := (
        [waiting.popleft()] if waiting else list(islice(blocks, _BLOCKS_PER_CALL + width // 4))
    ):
        columns = dialect.columns("".join(group), width)
        if columns and not layout.may_hold_filler(columns):
            yield np.arange(line, line := line + len(columns[0])), columns
        elif len(group) > 1:
            waiting.extend(group)
        else:
            lines = _Lines(group[0], chain(_drained(waiting), blocks))
            yield from batches_of(layout.even_rows(lines.rows(dialect, line)))
            line += lines.count


class _Lines:
    """The lines of a block, and of as many more as a quoted cell runs on into."""

    def __init__(self, block: str, more: Iterator[str]) -> None:
        self._blocks = chain([block], more)
        self.count, self._at_end = 0, False

    def __iter__(self) -> Iterator[str]:
        for block in self._blocks:
            lines = io.StringIO(block).readlines()
            for number, line in enumerate(lines, 1):
                self.count, self._at_end = self.count + 1, number == len(lines)
                yield line

    def rows(self, dialect: Dialect, first_line: int) -> Iterator[Row]:
        for row in dialect.rows(self, first_line):
            yield row
            if self._at_end:
                break


def _drained(blocks: deque[str]) -> Iterator[str]:
    while blocks:
        yield blocks.popleft()
