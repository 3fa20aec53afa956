"""The flags that overrule what is guessed about a file."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from marginviz.data.table import ReadOptions, ResolvedReadOptions, Table
from marginviz.learn.errors import InputError

#: Separators that are awkward to type in a shell.
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a file (each is worked out unless it is given)")
    group.add_argument("--header", choices=("yes", "no"), help="whether a row names the columns")
    group.add_argument("--skip-rows", metavar="N", type=int, help="lines to ignore at the top")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook; or a file in a zip")
    group.add_argument("--separator", metavar="CHARACTER", help="between cells; or tab, or space")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252")


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        header=None if arguments.header is None else arguments.header == "yes",
        skip_rows=arguments.skip_rows,
        sheet=arguments.sheet,
        separator=_SEPARATOR_NAMES.get(arguments.separator, arguments.separator),
        encoding=arguments.encoding,
    )


@contextmanager
def telling_how_it_was_read(table: Table) -> Iterator[None]:
    """Print the reader's doubts, and add any about the encoding to a refusal of the table."""
    reading = table.reading or ResolvedReadOptions()
    if reading.note:
        print(f"marginviz: {reading.note}", file=sys.stderr)
    try:
        yield
    except InputError as error:
        raise InputError(f"{error} {reading.encoding_advice}".strip()) from error
