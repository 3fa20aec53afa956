"""From the rows in a scene file to a table, and to the record of its edits."""

from collections.abc import Collection
from dataclasses import replace

import msgspec
import numpy as np

from marginviz.data.readers.limits import check_shape
from marginviz.data.table import Column, Table
from marginviz.io import schema
from marginviz.io.damage import DamagedSceneError
from marginviz.learn.arrays import Floats, Indices, Mask, frozen
from marginviz.learn.cancel import checkpoint
from marginviz.scene.changes import Originals


def unpack_table(stored: schema.StoredTable, key: str = "table") -> Table:
    columns: list[Column] = []
    for index, each in enumerate(stored.columns):
        checkpoint()
        # Commas count the rows before any memory is spent on them.
        rows = bytes(each.values).count(b",") + 1
        check_shape(round(rows / schema.ROOM_TO_GROW), len(stored.columns))
        columns.append(_column(each, f"{key}.columns[{index}]"))
        _check_length(f"{key}.columns[{index}].values", columns[-1].values, columns[0])
    lines = _per_row(f"{key}.lines", stored.lines, columns[0])
    numbers = _per_row(f"{key}.kept_numbers", stored.kept_numbers, columns[0])
    if numbers is not None and (np.diff(numbers, prepend=0) <= 0).any():
        raise DamagedSceneError(f"At {key}.kept_numbers: They must rise, from 1 or more.")
    return Table(stored.name, tuple(columns), lines, kept_numbers=numbers)


def unpack_originals(stored: schema.StoredOriginals | None, table: Table) -> Originals | None:
    if stored is None:
        return None
    rows = unpack_table(stored.rows, "originals.rows")
    if [*map(_shape, rows.columns)] != [*map(_shape, table.columns)]:
        raise DamagedSceneError("At originals.rows: Its columns must be those of the table.")
    if rows.last_number > stored.count or max(stored.held_out, default=-1) >= len(rows):
        raise DamagedSceneError("At originals: It names a row that it does not have.")
    pairs = zip(rows.columns, table.columns, strict=True)
    rows = replace(rows, columns=(*(replace(old, levels=new.levels) for old, new in pairs),))
    for index, column in enumerate(rows.columns):
        _check_levels(f"originals.rows.columns[{index}]", column)
    return Originals(stored.count, rows, np.isin(np.arange(len(rows)), stored.held_out))


def _shape(column: Column) -> tuple[str, bool]:
    return column.name, column.written is None


def _per_row(place: str, stored: list[int] | None, first: Column) -> Indices | None:
    if stored is None:
        return None
    _check_length(place, stored, first)
    return frozen(np.array(stored, dtype=np.intp))


def _column(stored: schema.StoredColumn, place: str) -> Column:
    try:
        values = np.array(msgspec.json.decode(stored.values, type=schema.Cells), dtype=float)
    except msgspec.ValidationError as error:
        raise DamagedSceneError.of(error, f"{place}.values") from error
    written = None if stored.written is None else np.array(stored.written, dtype=object)
    column = Column(stored.name, values, tuple(stored.levels or ()), written)
    _check_levels(place, column)
    if written is not None:
        _check_length(f"{place}.written", written, column)
    return column


def _check_levels(place: str, column: Column) -> None:
    if len(strays := np.flatnonzero(are_strays(column.values, column))):
        raise stray(f"{place}.values[{strays[0]}]", column.values[strays[0]], column)


def are_strays(values: Floats, column: Column) -> Mask:
    """Which values are neither missing nor the index of a level, if the column has levels."""
    if column.is_numeric:
        return np.zeros(values.shape, dtype=bool)
    return np.asarray((values < 0) | (values >= len(column.levels)) | (values % 1 > 0))


def stray(place: str, value: float, column: Column) -> DamagedSceneError:
    return DamagedSceneError(
        f"At {place}: The levels are 0 to {len(column.levels) - 1}, not {value:.15g}."
    )


def _check_length(place: str, cells: Collection[object], first: Column) -> None:
    if len(cells) != len(first.values):
        raise DamagedSceneError(
            f"At {place}: Its length is {len(cells):,}, "
            f"but the first column's is {len(first.values):,}."
        )
