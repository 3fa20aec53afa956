"""The ways in, and the choice of a reader by what a file holds, whatever it is called."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from marginviz.data.file_bytes import Archive, decompressed, documents_among, is_zip, read_contents
from marginviz.data.readers import limits
from marginviz.data.readers.arff import is_arff, read_arff
from marginviz.data.readers.arrays import read_matlab, read_numpy, read_parquet
from marginviz.data.readers.columns import typed_columns
from marginviz.data.readers.context import START_BYTES, Progress, ReadContext
from marginviz.data.readers.delimited import SEPARATORS, read_delimited
from marginviz.data.readers.exported import is_exported, read_exported
from marginviz.data.readers.grid import Grid
from marginviz.data.readers.libsvm import is_libsvm, read_libsvm
from marginviz.data.readers.text import Text
from marginviz.data.readers.workbook import read_workbook
from marginviz.data.table import ReadOptions, Table
from marginviz.learn.errors import InputError

#: For an Open dialog, which should also offer all files: LIBSVM's often have no suffix.
TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data"),
    *(".xlsx", ".xlsm", ".xls", ".ods"),
    *(".arff", ".libsvm", ".svm"),
    *(".parquet", ".mat", ".npy", ".npz"),
    *(".gz", ".bz2", ".xz", ".zip"),
)
_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": read_workbook,
    b"PAR1\x15": read_parquet,
    b"\x93NUMPY": read_numpy,
    b"MATLAB 5.0 MAT-file": read_matlab,
    b"MATLAB 7.3 MAT-file": read_matlab,
}


def read_table(
    path: Path,
    progress: Callable[[float], None] | None = None,
    options: ReadOptions | None = None,
    *,
    start_only: bool = False,
) -> Table:
    """Read a file, or raise a `ReadError` that says why not.

    `progress` hears fractions that rise to 1, on the calling thread. The load can be stopped
    through `marginviz.learn.cancel`. `start_only` leaves out the rest of a large file.
    """
    context = ReadContext(options or ReadOptions(), Progress.heard_by(progress), start_only)
    with context.reading_of(f"“{path.name or path}”"):
        data = unpacked(read_contents(path, limits.MOST_BYTES, limits.check_bytes), context)
        if reader := binary_reader(data):
            return _table(path.name, reader(data, context), context)
        return _read_text(path.name, Text.of(data, context), SEPARATORS, context)


def read_pasted(text: str, options: ReadOptions | None = None) -> Table:
    """Read cells copied from a spreadsheet, or the copied contents of a text file."""
    context = ReadContext(options or ReadOptions())
    with context.reading_of("the pasted text"):
        limits.check_bytes(len(text))
        # Spreadsheets always put tabs between copied cells.
        separators = "\t" if "\t" in text else SEPARATORS
        return _read_text("Pasted cells", Text.of_string(text, context), separators, context)


def binary_reader(data: bytes) -> Callable[[bytes, ReadContext], Grid] | None:
    """The reader of a format that is not text, and not a mere archive of other files."""
    if not is_zip(data):
        return next((read for start, read in _SIGNATURES.items() if data.startswith(start)), None)
    archive = Archive(data)
    if {"[Content_Types].xml", "mimetype", "xl/workbook.xml"} & archive.sizes.keys():
        reader = read_workbook
    elif all(name.endswith(".npy") for name in archive.sizes):
        reader = read_numpy
    else:
        return None
    limits.check_bytes(sum(archive.sizes.values()), "Unpacked, it")
    return reader


def unpacked(data: bytes, context: ReadContext) -> bytes:
    """The table inside a compressed file or a zip. Among several, `sheet` chooses."""
    if not is_zip(data) or binary_reader(data):
        unpack = partial(decompressed, data)
    else:
        archive = Archive(data)
        names = documents_among(archive.sizes)
        tables = [name for name in names if name.lower().endswith(TABLE_SUFFIXES)] or names
        if not tables:
            raise InputError("It is a zip with no table in it. Unpack it and see what it holds.")
        name = max(tables, key=archive.sizes.__getitem__)
        if len(tables) > 1:
            context.offer_sheets(tables)
            context.record(sheet=(name := context.options.sheet or name))
            context.options = replace(context.options, sheet=None)
        unpack = partial(archive.read, name)
    if context.start_only and not (start := unpack(8 * START_BYTES)).startswith(
        (b"PK", *_SIGNATURES)
    ):
        return start
    data = unpack(limits.MOST_BYTES + 1)
    limits.check_bytes(len(data), "Unpacked, it")
    return data


def _read_text(name: str, text: Text, separators: str, context: ReadContext) -> Table:
    opening = text.opening()
    if not opening:
        below = " below the rows that are skipped" if context.options.skip_rows else ""
        raise InputError(
            f"It is empty{below}. A table needs two columns of numbers and one of classes."
        )
    if is_arff(opening):
        return _table(name, read_arff(text, context), context, ",")
    if context.options.separator is None and context.options.header is None:
        if is_exported(text):
            return read_exported(name, text, context)
        if is_libsvm(opening):
            return _table(name, read_libsvm(text, context), context)
    return _table(
        name, read_delimited(text, separators, context), context, context.reading.separator
    )


def _table(name: str, grid: Grid, context: ReadContext, separator: str | None = None) -> Table:
    if not grid.columns or not len(grid.columns[0]):
        raise InputError("It has no rows of data. Check that the table was saved in full.")
    columns = typed_columns(grid, separator, context.judging)
    # A margin beside the table, or a separator at the end of each line, is not a column.
    kept = [k for k, each in enumerate(columns) if each.name or not np.isnan(each.values).all()]
    if not kept:
        raise InputError("Its cells hold no values. Check that the table was saved in full.")
    named = [
        replace(columns[k], name=columns[k].name or f"column {n}") for n, k in enumerate(kept, 1)
    ]
    if len(context.reading.sheets) > 1:
        kind = "sheet " if grid.lines is not None and not separator else ""
        name += f", {kind}{context.reading.sheet}"
    label = kept.index(grid.label) if grid.label in kept else None
    return Table(name, tuple(named), grid.lines, label, context.finished())
