"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING

from marginviz.data.readers.body import read_rows
from marginviz.data.readers.grid import JOINT, Row
from marginviz.data.readers.layout import NotATable
from marginviz.data.readers.limits import MOST_CELLS, check_bytes
from marginviz.data.readers.load import Load
from marginviz.data.readers.progress import Progress
from marginviz.data.table import Table
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_DAMAGED = (
    "It is a damaged workbook, one with far too many cells, or another kind of archive. "
    "Unpack it, or copy the table to a new workbook and save that as xlsx or CSV."
)
#: Rows that hold cells, and cells with a value past column Z, in an xlsx sheet.
_ROW_TAG = re.compile(rb'<row r="(\d{1,9})"[^>/]*>')
_WIDE_CELL_TAG = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_BLOCK = 2**19
_CELLS_PER_REPORT = 10_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(name: str, data: bytes, progress: Progress, load: Load) -> Table:
    """The largest visible sheet that holds a table. Among several, the table's name says which."""
    progress.report(0)
    if data.startswith(_ZIP):
        _check_archive(data)
    sheets = _visible_sheets(data)
    progress.report(0.3)
    load.record(sheets=tuple(sheet.name for sheet in sheets))
    sheets.sort(key=lambda sheet: sheet.height * sheet.width, reverse=True)
    rest = progress.part(0.3, 1)
    for sheet in (each for each in sheets if load.options.sheet in (None, each.name)):
        load.record(sheet=sheet.name)
        title = f"{name}, sheet {sheet.name}" if len(sheets) > 1 else name
        try:
            return read_rows(title, _rows(sheet, rest.part(0, 0.7)), "", rest.part(0.7, 1), load)
        except NotATable:
            continue
    raise InputError(
        "No visible sheet has rows with numbers in them. A table needs two columns of numbers "
        "and one of classes. If they are formulas, save the workbook from a spreadsheet first."
    )


def _check_archive(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            check_bytes(sum(member.file_size for member in members), "Unpacked, it")
            for member in members:
                if member.filename.startswith("xl/worksheets/"):
                    with archive.open(member) as sheet:
                        _check_extent(sheet)
    except InputError:
        raise
    # zipfile has no one error for a damaged archive.
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(_DAMAGED) from error


def _check_extent(sheet: IO[bytes]) -> None:
    """calamine allocates a sheet's whole rectangle, and aborts the process if it cannot."""
    rows, last_column = 0, b"Z"
    overlap = b""
    while block := sheet.read(_BLOCK):
        checkpoint()
        block, overlap = overlap + block, block[-200:]
        rows = max([rows, *map(int, _ROW_TAG.findall(block))])
        last_column = max({last_column, *_WIDE_CELL_TAG.findall(block)}, key=_column_number)
    if rows * _column_number(last_column) > MOST_CELLS:
        raise InputError(
            f"A sheet reaches to column {last_column.decode()} and row {rows:,}, which is more "
            f"than {MOST_CELLS:,} cells. Delete stray cells, or copy the table to a new workbook."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _visible_sheets(data: bytes) -> list["CalamineSheet"]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _explaining_failures():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = []
    with book:
        for about in book.sheets_metadata:
            checkpoint()
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                with _explaining_failures():
                    sheets.append(book.get_sheet_by_name(about.name))
    return [sheet for sheet in sheets if sheet.height]


@contextmanager
def _explaining_failures() -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except PasswordError as error:
        raise InputError("It is protected by a password. Save a copy without one.") from error
    except (KeyboardInterrupt, SystemExit):
        raise
    # A panic in calamine's Rust is a BaseException, of a class that cannot be imported.
    except BaseException as error:
        raise InputError(_DAMAGED) from error


def _rows(sheet: "CalamineSheet", progress: Progress) -> Iterator[Row]:
    """`iter_rows` begins at the sheet's first row, even where that is empty."""
    rows_per_report = _CELLS_PER_REPORT // sheet.width + 1
    for number, values in enumerate(sheet.iter_rows(), 1):
        if number % rows_per_report == 0:
            progress.report(number / (sheet.total_height + 1))
        yield number, list(map(_cell_text, values))


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value).replace(JOINT, "")
    text = repr(value).removesuffix(".0")
    # A fourth decimal keeps a true number such as 1.234 from ever being taken for thousands.
    return text + "0" if text[-4:-3] == "." else text
