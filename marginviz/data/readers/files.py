"""The two ways in, and the choice of a reader by what a file holds, whatever it is called."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from marginviz.data.contents import read_contents
from marginviz.data.readers.arff import is_arff, read_arff
from marginviz.data.readers.delimited import SEPARATORS, read_delimited
from marginviz.data.readers.exported import is_exported, read_exported
from marginviz.data.readers.libsvm import is_libsvm, read_libsvm
from marginviz.data.readers.limits import MOST_BYTES, check_bytes
from marginviz.data.readers.load import Load, ReadError
from marginviz.data.readers.progress import Progress
from marginviz.data.readers.text import Text
from marginviz.data.readers.workbook import is_workbook, read_workbook
from marginviz.data.table import ReadOptions, Table
from marginviz.learn.errors import InputError

#: For an Open dialog, which should also offer all files: LIBSVM's often have no suffix.
TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data"),
    *(".xlsx", ".xlsm", ".xls", ".ods"),
    *(".arff", ".libsvm", ".svm"),
)


_START_BYTES = 2**20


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
    whole, load = Progress.heard_by(progress), Load(options or ReadOptions(), start_only)
    try:
        data = read_contents(path, MOST_BYTES, check_bytes)
        if is_workbook(data):
            table = read_workbook(path.name, data, whole, load)
        else:
            if start_only and len(data) > _START_BYTES:
                data = data[: data.rfind(b"\n", 0, _START_BYTES) + 1]
                load.record(is_complete=False)
            encoding = load.options.encoding
            text = Text(data, encoding) if encoding else Text.of_file(data)
            load.record(encoding=text.encoding)
            table = _read_text(path.name, text, SEPARATORS, whole, load)
    except InputError as error:
        raise ReadError(f"Cannot read “{path.name or path}”. {error}", load.reading) from error
    return replace(table, reading=load.reading)


def read_pasted(text: str, options: ReadOptions | None = None) -> Table:
    """Read cells copied from a spreadsheet, or the copied contents of a text file."""
    # Spreadsheets always put tabs between copied cells.
    separators = "\t" if "\t" in text else SEPARATORS
    load = Load(options or ReadOptions())
    try:
        data = text.lstrip("\ufeff").encode(errors="replace")
        check_bytes(len(data))
        table = _read_text("Pasted cells", Text(data, "utf-8"), separators, Progress(), load)
    except InputError as error:
        raise ReadError(f"Cannot read the pasted text. {error}", load.reading) from error
    return replace(table, reading=load.reading)


def _read_text(name: str, text: Text, separators: str, progress: Progress, load: Load) -> Table:
    opening = text.opening()
    if not opening:
        raise InputError("It is empty. A table needs two columns of numbers and one of classes.")
    if is_exported(text):
        return read_exported(name, text, progress)
    if is_arff(opening):
        return read_arff(name, text, progress)
    if is_libsvm(opening):
        return read_libsvm(name, text, progress)
    return read_delimited(name, text, separators, progress, load)
