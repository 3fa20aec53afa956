"""Text with commas, semicolons, tabs, bars or spaces between its cells."""

import csv
from collections.abc import Iterator

from marginviz.data.readers.body import read_rows
from marginviz.data.readers.grid import Row
from marginviz.data.readers.load import Load
from marginviz.data.readers.numerals import unit_of
from marginviz.data.readers.progress import Progress
from marginviz.data.readers.text import Text
from marginviz.data.table import Table
from marginviz.learn.errors import InputError

SEPARATORS = ",;\t| "


def read_delimited(name: str, text: Text, separators: str, progress: Progress, load: Load) -> Table:
    from clevercsv import Detector

    sample = "".join(text.opening())
    dialect = Detector().detect(sample, delimiters=load.options.separator or separators)
    if dialect is None or not dialect.delimiter:
        raise InputError(
            "It does not divide into columns. A table needs two columns of numbers and one of "
            "classes, with the same separator (a comma, semicolon, tab or space) in every row."
        )
    if '"' not in sample and not dialect.quotechar:
        dialect.quotechar = '"'  # The first cell that needs quotes may come after the sample.
    load.record(separator=dialect.delimiter)
    rows = split_rows(
        text.lines(progress.part(0, 0.6)), dialect.to_csv_dialect(), dialect.delimiter
    )
    return read_rows(name, rows, dialect.delimiter, progress.part(0.6, 1), load)


def split_rows(lines: Iterator[str], dialect: csv.Dialect, separator: str) -> Iterator[Row]:
    """Each row with the line on which it begins: a quoted cell can run over several."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, dialect, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            end = reader.line_num
            if end > line and any(_holds_rows(cell, separator) for cell in cells):
                raise _unclosed_quote(line)
            yield line, cells
            line = end + 1
    except csv.Error as error:
        if reader.line_num > line:
            raise _unclosed_quote(line) from error
        raise InputError(
            f"Line {line:,} has a cell of more than {csv.field_size_limit():,} characters. "
            "Check that this is a table, and remove that cell."
        ) from error


def _holds_rows(cell: str, separator: str) -> bool:
    """Whether a cell has swallowed lines with a point's two numbers in them."""
    return any(
        sum(unit_of(piece) is not None for piece in line.split(separator)) >= 2
        for line in cell.split("\n")[1:]
    )


def _unclosed_quote(line: int) -> InputError:
    return InputError(
        f"A quotation mark on line {line:,} is not closed there, so the rows below it would "
        "become one cell. Close it or remove it."
    )
