"""A program that copies the cells of a workbook to standard output, as lines of JSON.

calamine allocates a sheet's whole rectangle, and aborts if it cannot, so one stray cell can end
the process that reads it. This one imports nothing of marginviz, so that it starts quickly.

The first line has the names of the visible sheets. Then comes each sheet, the largest first: its
name and last row, each row that holds anything with its number, and null.
"""

import json
import sys
from contextlib import suppress

HAS_PASSWORD = 10


def copy_cells(path: str, wanted: str | None, most_cells: int) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with open(path, "rb") as file:  # noqa: PTH123
        book = CalamineWorkbook.from_filelike(file)
    names = [
        about.name
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    print(json.dumps(names), flush=True)
    sheets = [book.get_sheet_by_name(name) for name in names if wanted in (None, name)]
    for sheet in sorted(sheets, key=lambda sheet: sheet.height * sheet.width, reverse=True):
        print(json.dumps([sheet.name, sheet.total_height + 1]))
        cells = 0
        # `iter_rows` begins at the sheet's first row, even where that is empty.
        for number, values in enumerate(sheet.iter_rows() if sheet.height else (), 1):
            if values.count("") < len(values):
                print(json.dumps([number, list(map(_cell_text, values))]))
                if (cells := cells + len(values)) > most_cells:
                    break
        print("null")


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value).replace("\0", "")
    text = repr(value).removesuffix(".0")
    # A fourth decimal keeps a true number such as 1.234 from ever being taken for thousands.
    return text + "0" if text[-4:-3] == "." else text


if __name__ == "__main__":
    from python_calamine import PasswordError

    memory, *request = json.loads(sys.argv[1])
    with suppress(ImportError, ValueError):  # Windows has no such limits, and one may be lower.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        copy_cells(*request)
    except PasswordError:
        sys.exit(HAS_PASSWORD)
