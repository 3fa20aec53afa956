"""How a text's cells are separated and quoted, and its lines split by `csv` or by pyarrow."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from marginviz.data.readers.cell_parsing import unit_of
from marginviz.data.readers.grid import Row, TextColumn
from marginviz.learn.errors import InputError


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    quote: str | None = '"'
    escape: str | None = None

    @property
    def suits_pyarrow(self) -> bool:
        return not self.escape and self.separator.isascii()

    def rows(self, lines: Iterable[str], first_line: int, strict: bool = False) -> Iterator[Row]:
        """Each row with the line on which it begins: a quoted cell can run over several.

        If `strict`, any misplaced quote is refused. If not, only one that swallows other rows.
        """
        reader = csv.reader(
            map(single_spaced, lines) if self.separator == " " else lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )
        line = first_line
        try:
            for cells in reader:
                following = first_line + reader.line_num
                if following > line + 1 and not strict and any(map(self._holds_rows, cells)):
                    raise csv.Error
                yield line, cells
                line = following
        except csv.Error as error:
            raise InputError(
                f"A quotation mark on line {line:,} is not closed there, so the rows below it "
                "would become one cell. Close it or remove it."
                if first_line + reader.line_num > line + 1
                else f"Line {line:,} has a cell of more than {csv.field_size_limit():,} "
                "characters. Check that this is a table, and remove that cell."
            ) from error

    def columns(self, block: str, width: int) -> list[TextColumn] | None:
        """The cells by column, if every line is a row of `width` cells."""
        import pyarrow

        if self.separator == " ":
            block = single_spaced(block)
        # Unlike `csv`, pyarrow takes a quote after a space for part of the cell.
        padded = self.quote and self.quote in block and f"{self.separator} {self.quote}" in block
        if padded or not self.suits_pyarrow or block.startswith(" "):
            return None
        data = block.encode(errors="replace")
        table = self.table(data, [pyarrow.string()] * width, check_utf8=False)
        if table is None:
            return None
        columns = [TextColumn(column.chunk(0)) for column in table.combine_chunks().columns]
        if self.quote and self.quote in block and any(cells.has(b"\n") for cells in columns):
            return None
        return [cells.trimmed() for cells in columns] if " " in block or "\t" in block else columns

    def table(self, data: bytes | memoryview, types: Sequence[Any], **conversion: object) -> Any:
        """A pyarrow table, or None unless every row has a cell of each type."""
        import pyarrow.csv

        names = list(map(str, range(len(types))))
        try:
            return pyarrow.csv.read_csv(
                pyarrow.py_buffer(data),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(data) + 1, column_names=names
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator,
                    quote_char=self.quote or False,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict(zip(names, types, strict=True)), **conversion
                ),
            )
        except pyarrow.ArrowInvalid:
            return None

    def _holds_rows(self, cell: str) -> bool:
        """Whether a cell has swallowed lines with a point's two numbers in them."""
        return any(
            sum(unit_of(piece) is not None for piece in line.split(self.separator)) >= 2
            for line in cell.split("\n")[1:]
        )


def find_dialect(sample: str, separators: str, given: str | None) -> Dialect:
    from clevercsv import Detector

    found = Detector().detect(sample, delimiters=separators)
    if given and (found is None or found.delimiter != given):
        return Dialect(given)
    if found is None or not found.delimiter:
        raise InputError(
            "It does not divide into columns. A table needs two columns of numbers and one of "
            "classes, with the same separator (a comma, semicolon, tab or space) in every row."
        )
    quote = found.quotechar or (None if '"' in sample else '"')
    return Dialect(found.delimiter, quote, found.escapechar or None)


def single_spaced(text: str) -> str:
    """Each run of blanks as one space, and none at the ends of lines."""
    text = text.replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace(" \n", "\n").replace("\n ", "\n").strip(" ")
