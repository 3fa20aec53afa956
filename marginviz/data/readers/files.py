"""The two ways in, and the choice of a reader by what a file holds, whatever it is called."""

from collections.abc import Callable
from pathlib import Path

from marginviz.data.contents import read_contents
from marginviz.data.readers.arff import is_arff, read_arff
from marginviz.data.readers.delimited import SEPARATORS, read_delimited
from marginviz.data.readers.exported import is_exported, read_exported
from marginviz.data.readers.libsvm import is_libsvm, read_libsvm
from marginviz.data.readers.limits import MOST_BYTES, check_bytes
from marginviz.data.readers.progress import Progress
from marginviz.data.readers.text import Text
from marginviz.data.readers.workbook import is_workbook, read_workbook
from marginviz.data.table import Table
from marginviz.learn.errors import InputError

#: For an Open dialog, which should also offer all files: LIBSVM's often have no suffix.
TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data"),
    *(".xlsx", ".xlsm", ".xls", ".ods"),
    *(".arff", ".libsvm", ".svm"),
)


def read_table(path: Path, progress: Callable[[float], None] | None = None) -> Table:
    """Read a file, or raise an `InputError` that says why not.

    `progress` hears fractions that rise to 1, on the calling thread. The load can be stopped
    through `marginviz.learn.cancel`.
    """
    whole = Progress.heard_by(progress)
    try:
        data = read_contents(path, MOST_BYTES, check_bytes)
        if is_workbook(data):
            return read_workbook(path.name, data, whole)
        return _read_text(path.name, Text.of_file(data), SEPARATORS, whole)
    except InputError as error:
        raise InputError(f"Cannot read “{path.name or path}”. {error}") from error


def read_pasted(text: str) -> Table:
    """Read cells copied from a spreadsheet, or the copied contents of a text file."""
    # Spreadsheets always put tabs between copied cells.
    separators = "\t" if "\t" in text else SEPARATORS
    try:
        data = text.lstrip("\ufeff").encode(errors="replace")
        check_bytes(len(data))
        return _read_text("Pasted cells", Text(data, "utf-8"), separators, Progress())
    except InputError as error:
        raise InputError(f"Cannot read the pasted text. {error}") from error


def _read_text(name: str, text: Text, separators: str, progress: Progress) -> Table:
    opening = text.opening()
    if not opening:
        raise InputError("It is empty. A table needs two columns of numbers and one of classes.")
    if is_exported(text):
        return read_exported(name, text, progress)
    if is_arff(opening):
        return read_arff(name, text, progress)
    if is_libsvm(opening):
        return read_libsvm(name, text, progress)
    return read_delimited(name, text, separators, progress)
