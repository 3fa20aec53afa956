"""A short cut for long, tidy text: pyarrow converts the numbers as it splits the lines.

A sample shows which columns hold numbers. Their text is not kept, so wherever a rule would have to
see it, the short cut gives up and the file is read the general way. It refuses nothing and passes
over nothing, and both ways give the same table.
"""

import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import numpy as np

from marginviz.data.readers import limits
from marginviz.data.readers.cell_parsing import NO_VALUE
from marginviz.data.readers.columns import common_unit, has_codes, proven_marks
from marginviz.data.readers.context import Progress
from marginviz.data.readers.dialect import Dialect, single_spaced
from marginviz.data.readers.grid import Grid, TextColumn
from marginviz.data.readers.layout import Layout
from marginviz.data.readers.text import LONGEST_LINE, Text
from marginviz.learn.arrays import LARGEST_VALUE, Floats, frozen
from marginviz.learn.errors import InputError

_LEAST_BYTES = 2**20
_SAMPLE_BYTES = 2**15
#: The text of one call to pyarrow, at the least. Wide tables need more.
_PIECE_BYTES, _PIECE_BYTES_PER_COLUMN = 1_000_000, 8_000
_THREADS = 3
#: The share of a sample's words that may differ, if the column is to be coded as it is read.
_MOST_DISTINCT = 0.9
_GAPS = ["NaN", *{case(gap) for gap in NO_VALUE for case in (str.lower, str.upper, str.title)}]


class _Untidy(Exception):
    """The text needs the general way."""


def read_in_bulk(body: Text, dialect: Dialect, layout: Layout, progress: Progress) -> Grid | None:
    is_long = body.size == len(body.data) > _LEAST_BYTES
    if not is_long or layout.gap or not dialect.suits_pyarrow:
        return None
    try:
        lines = _Lines(body, dialect)
        converter = _Converter(lines.sample(), dialect, len(layout.names))
        columns = converter.columns(lines, progress)
    except (_Untidy, InputError):
        return None
    if layout.may_hold_filler(columns) or layout.may_end_in_footer(columns):
        return None
    numbers = np.arange(body.first_line, body.first_line + len(columns[0]))
    return Grid(layout.names, columns, frozen(numbers), layout.label)


class _Lines:
    """The rows in UTF-8, without the blank lines below them. No copy is made of most files."""

    def __init__(self, body: Text, dialect: Dialect) -> None:
        self.data, is_spaced = body.data, dialect.separator == " "
        start = None if is_spaced else body.utf8_start()
        if start is None:
            copy = io.BytesIO()
            for block in body.blocks(Progress()):
                tidied = single_spaced(block) if is_spaced else block
                copy.write(tidied.encode(errors="replace"))
            self.data = copy.getvalue()
        self._start = start or 0
        tail = self.data[-_SAMPLE_BYTES:]
        self._end = self._line_end(len(self.data) - len(tail) + len(tail.rstrip(b"\r\n")))

    def sample(self) -> str:
        """The first lines, and the last, where a footer would be."""
        cut = min(self._line_end(self._start + _SAMPLE_BYTES), self._end)
        last = max(self.data.rfind(b"\n", 0, self._end - 1) + 1, cut)
        sample = self.data[self._start : cut] + self.data[last : self._end]
        return sample.decode(errors="replace")

    def pieces(self, size: int) -> Iterator[memoryview]:
        start = end = self._start
        while end < self._end:
            # Steps are short enough for any overlong line to hold one of them whole.
            step = end + min(size, LONGEST_LINE // 2)
            end = min(self._line_end(step), self._end)
            if end - step > LONGEST_LINE // 2:
                raise _Untidy
            if end - start >= size or end == self._end:
                yield memoryview(self.data)[start:end]
                start = end

    def _line_end(self, position: int) -> int:
        return self.data.find(b"\n", position) + 1 or len(self.data)


class _Converter:
    """A type for each column, and the decimal mark, as a sample shows them."""

    def __init__(self, sample: str, dialect: Dialect, width: int) -> None:
        import pyarrow

        cells = dialect.columns(sample, width) or []
        self._dialect, self._width = dialect, width
        self._numeric = [
            k
            for k, each in enumerate(cells)
            if each.end_in_digits().any() and common_unit(each) == "" and not has_codes(each)
        ]
        self._ranges = [_plain_range(cells[k]) for k in self._numeric]
        self._others = sorted(set(range(width)) - set(self._numeric))
        marks = proven_marks(TextColumn.joined([cells[k] for k in self._numeric]))
        # Beside semicolons, a point needs evidence as a comma does.
        if not self._numeric or (not marks and dialect.separator == ";"):
            raise _Untidy
        self._mark = "," if marks == {","} else "."
        self._types = [pyarrow.float64()] * width
        for k in self._others:
            # A few repeats in so small a sample show that the whole has many.
            recurs = len(self._checked(cells[k]).distinct()[0]) <= _MOST_DISTINCT * len(cells[k])
            coded = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
            self._types[k] = coded if recurs else pyarrow.string()

    def columns(self, lines: _Lines, progress: Progress) -> list[TextColumn | Floats]:
        pieces = [*lines.pieces(max(_PIECE_BYTES, _PIECE_BYTES_PER_COLUMN * self._width))]
        ends = np.cumsum([_count_rows(piece) for piece in pieces])
        if ends[-1] > min(limits.MOST_ROWS, limits.MOST_CELLS // self._width):
            raise _Untidy
        matrix = np.empty((len(self._numeric), ends[-1]))
        places = zip(pieces, np.split(matrix, ends[:-1], axis=1), strict=True)
        texts = []
        for others in _in_parallel(partial(self._convert, *place) for place in places):
            texts.append(others)
            progress.report(len(texts) / len(pieces))
        columns: dict[int, TextColumn | Floats] = dict(zip(self._numeric, matrix, strict=True))
        for k, parts in zip(self._others, zip(*texts, strict=True), strict=True):
            columns[k] = self._checked(TextColumn.joined(parts))
        return [columns[k] for k in range(self._width)]

    def _convert(self, piece: memoryview, into: Floats) -> list[TextColumn]:
        """Write each column of numbers to a row of `into`, and return the other columns."""
        table = self._dialect.table(piece, self._types, decimal_point=self._mark, null_values=_GAPS)
        if table is None or len(table) != into.shape[1]:
            raise _Untidy
        (batch,) = table.combine_chunks().to_batches()
        numeric = batch.select(self._numeric)
        numbers = np.asarray(numeric.to_tensor(null_to_nan=True, row_major=False)).T
        gaps = sum(column.null_count for column in numeric.columns)
        usable = (numbers <= LARGEST_VALUE) & (numbers >= -LARGEST_VALUE)
        if np.count_nonzero(usable) + gaps < numbers.size:
            raise _Untidy  # Such as nan(1), which is a number to pyarrow and a word to us.
        for values, plain in zip(numbers, self._ranges, strict=True):
            if plain and ((values < plain[0]) | (values >= plain[1])).any():
                raise _Untidy
        into[:] = numbers
        return [TextColumn(batch.column(k)) for k in self._others]

    def _checked(self, cells: TextColumn) -> TextColumn:
        """A column of text as the general way gives it, but that words may stay coded."""
        spellings = cells.spellings()
        if spellings.has(b"\r\n\"'") and spellings.matches("[\r\n]|^ +[\"']").any():
            raise _Untidy  # A cell runs over lines, or a space hides its quotes from pyarrow.
        if spellings.trimmed() != spellings:
            cells = cells.decoded().trimmed()
        if common_unit(cells) is None:
            return cells
        if spellings.has(b".,"):
            raise _Untidy  # Its decimal mark and that of the plain numbers bear on each other.
        return cells.decoded()


def _plain_range(sample: TextColumn) -> tuple[float, float] | None:
    """For what may be an ID, the numbers with neither zeros in front nor too many digits."""
    width = len(first := next(iter(sample)))
    if width < 3 or not first.isdecimal() or sample.has(b".,"):
        return None
    has_one_width = sample.matches(rf"^(\d{{{width}}})?$").all()
    return 10.0 ** (width - 1) if has_one_width else -np.inf, 1e15


def _count_rows(piece: memoryview) -> int:
    return int(np.count_nonzero(np.frombuffer(piece, np.uint8)[:-1] == ord("\n"))) + 1


def _in_parallel(calls: Iterable[Callable[[], list[TextColumn]]]) -> Iterator[list[TextColumn]]:
    """Their results in order. Only a few run ahead, so that a load stops soon."""
    with ThreadPoolExecutor(_THREADS) as pool:
        begun: deque[Future[list[TextColumn]]] = deque()
        for call in calls:
            begun.append(pool.submit(call))
            if len(begun) > _THREADS:
                yield begun.popleft().result()
        yield from (future.result() for future in begun)
