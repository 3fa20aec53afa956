"""The libraries that a file can crash, run in a process of their own.

calamine allocates a sheet's whole rectangle and aborts if it cannot, and SciPy trusts the sizes in
a .mat file. This module is also that process's program. It imports nothing of marginviz, so that
it starts quickly.
"""

import json
import math
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

HAS_PASSWORD, TOO_MANY_CELLS = 10, 11
_NO_CRASH_DIALOG = 0x0002
_SECONDS_BETWEEN_CHECKS = 0.02


@contextmanager
def output_of(
    job: Callable[..., None], data: bytes, arguments: list[object], checkpoint: Callable[[], None]
) -> Iterator[tuple[IO[bytes], int]]:
    """What one of the jobs below prints for a file, and its exit status."""
    with TemporaryDirectory() as folder, Path(folder, "output").open("w+b") as output:
        (path := Path(folder, "input")).write_bytes(data)
        request = json.dumps([job.__name__, str(path), *arguments])
        command, unused = [sys.executable, "-P", __file__, request], subprocess.DEVNULL
        with subprocess.Popen(command, stdin=unused, stdout=output, stderr=unused) as process:
            try:
                while process.returncode is None:
                    checkpoint()
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_SECONDS_BETWEEN_CHECKS)
            finally:
                process.kill()
        output.seek(0)
        yield output, process.returncode


def print_variables(file: Any, most_cells: int) -> None:
    """A .mat file's arrays of numbers and of words, as an .npz file."""
    import numpy as np
    from scipy.io import loadmat, whosmat

    shapes = {name: shape for name, shape, kind in whosmat(file) if kind != "struct"}
    if sum(map(math.prod, shapes.values())) > most_cells:
        sys.exit(TOO_MANY_CELLS)
    stored: Any = loadmat(file, variable_names=list(shapes), spmatrix=False)
    arrays: dict[str, Any] = {}
    for name in shapes:
        array = stored[name].toarray() if hasattr(stored[name], "toarray") else stored[name]
        if not array.dtype.hasobject:
            arrays[name] = array
        elif all(np.size(cell) <= 1 for cell in array.flat):  # A cell array of words.
            words = ["".join(map(str, np.ravel(cell))) for cell in array.flat]
            arrays[name] = np.reshape(words, array.shape)
    np.savez(sys.stdout.buffer, **arrays)


def print_sheets(file: IO[bytes], wanted: str | None, most_cells: int, most_memory: int) -> None:
    """A workbook as lines of JSON. The first has the names of the visible sheets.

    Then comes each sheet, the largest first: its name and last row, each row that holds anything
    with its number, and null.
    """
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    with suppress(ImportError, ValueError):  # Windows has no such limit, and one may be lower.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most_memory, most_memory))
    try:
        book = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        sys.exit(HAS_PASSWORD)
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
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetErrorMode(_NO_CRASH_DIALOG)
    job_name, source, *job_arguments = json.loads(sys.argv[1])
    with Path(source).open("rb") as source_file:
        globals()[job_name](source_file, *job_arguments)
