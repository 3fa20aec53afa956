"""The edits to a table, in words."""

from typing import NamedTuple

import numpy as np

from marginviz.data.table import Column
from marginviz.learn.prose import counted, isolated, number
from marginviz.scene.changes import Change, Kind
from marginviz.scene.source import TableSource

_MOST_COLUMNS = 4


class ChangeText(NamedTuple):
    """Such as "row 17 (ID 4021)", "moved" and "age 31 → 45"."""

    row: str
    kind: str
    detail: str
    is_test_row: bool


def summarise_changes(source: TableSource) -> str:
    """Such as "2 rows removed, 1 moved." for the edits since the table was opened."""
    counts = [(len(k), kind) for kind, k in source.changes.numbers.items() if len(k)]
    if not counts:
        return "The rows are as they were when the data was opened."
    (count, kind), *others = counts
    listed = ", ".join([f"{counted(count, 'row')} {kind}", *(f"{n:,} {k}" for n, k in others)])
    note = source.test_rows_note
    return f"{listed}." + f" {note}, so the test error is no longer a fair estimate." * bool(note)


def describe_change(source: TableSource, change: Change) -> ChangeText:
    changes, wanted = source.changes, np.array([change.number])
    now, before = source.table, changes.originals.rows
    row, old_row = int(now.find(wanted)[0]), int(before.find(wanted)[0])
    table, place = (before, old_row) if change.kind == Kind.REMOVED else (now, row)
    if change.kind in (Kind.ADDED, Kind.REMOVED):
        shown = (table.columns[k] for k in (source.columns.label, *source.columns.columns))
        parts = [_named(each, _text(each, each.values[place])) for each in shown]
    else:
        parts = []
        for k in changes.columns_of(change.kind):
            column = now.columns[k]
            old, new = before.columns[k].values[old_row], column.values[row]
            if not np.array_equal(old, new, equal_nan=True):
                parts.append(_named(column, _from_to(column, old, new)))
    detail = ", ".join(parts[:_MOST_COLUMNS]) + ", …" * (len(parts) > _MOST_COLUMNS)
    is_test_row = change.number in changes.test_numbers
    return ChangeText(source.row_name(place, table), change.kind.value, detail, is_test_row)


def _named(column: Column, text: str) -> str:
    return f"{isolated(column.name)} {text}"


def _from_to(column: Column, old: float, new: float) -> str:
    """With enough digits to tell the two apart."""
    digits = next((k for k in range(4, 17) if _text(column, old, k) != _text(column, new, k)), 17)
    return f"{_text(column, old, digits)} → {_text(column, new, digits)}"


def _text(column: Column, value: float, digits: int = 4) -> str:
    if np.isnan(value):
        return "empty"
    return number(float(value), digits) if column.is_numeric else isolated(column.text(value))
