"""How large a table may be, and the refusals past that."""

from marginviz.learn.errors import InputError

MOST_BYTES = 256 * 2**20
MOST_ROWS = 2_000_000
MOST_COLUMNS = 10_000
#: Every cell takes eight bytes, however few a sparse or packed file spends on it.
MOST_CELLS = 64_000_000
MOST_WORKBOOK_MEMORY = 1536 * 2**20


def check_bytes(size: int, subject: str = "It") -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{subject} is larger than the limit of {MOST_BYTES // 2**20} MB. "
            "Save a sample of the rows, or only the columns that you need."
        )


def check_shape(rows: int, columns: int = 1) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"It has more than {MOST_ROWS:,} rows, which is the limit. Save a sample of the rows."
        )
    if columns > MOST_COLUMNS:
        raise InputError(
            f"It has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Save only the columns that you need."
        )
    if rows * columns > MOST_CELLS:
        raise too_many_cells()


def too_many_cells() -> InputError:
    return InputError(
        f"It has more than {MOST_CELLS:,} cells, which is the limit. "
        "Save a sample of the rows, or only the columns that you need."
    )
