"""The columns that make no features, and the rows that have gaps, and what to say of each."""

from dataclasses import replace

import numpy as np

from marginviz.data.column_selection import ColumnSelection, complete_rows
from marginviz.data.column_traits import is_free_text, is_id, is_split, looks_like_an_id
from marginviz.data.readers.exported import holds_exported_points
from marginviz.data.table import Table
from marginviz.learn.arrays import Indices
from marginviz.learn.dataset import Dataset
from marginviz.learn.prose import quoted

_MOST_LISTED, _MOST_BLAMED = 10, 3


def unfit_columns(table: Table, label: int, weight: int | None = None) -> dict[int, str]:
    """Those that “all the features” does without, besides the label, each with the reason."""
    exported, reasons = holds_exported_points(table), {}
    for k, column in enumerate(table.columns):
        if k == label:
            continue
        if k == weight:
            reasons[k] = "the weights"
        elif exported and k > label:
            reasons[k] = "no feature of the exported fit"
        elif not np.isfinite(column.values).any():
            reasons[k] = "empty"
        elif is_id(column) or (column.is_numeric and looks_like_an_id(column)):
            reasons[k] = "an ID"
        elif is_split(column):
            reasons[k] = "a split of the rows"
        elif is_free_text(column):
            reasons[k] = "words that hardly repeat"
    return reasons


def all_features(table: Table, label: int, weight: int | None = None) -> tuple[int, ...]:
    unfit = unfit_columns(table, label, weight)
    return tuple(k for k in range(len(table.columns)) if k != label and k not in unfit)


def classes_with_points(table: Table, columns: tuple[int, ...], label: int) -> tuple[float, ...]:
    """Those that keep a row when these are the features."""
    cells = table.columns[label].values[complete_rows(table, (*columns, label))]
    return tuple(np.unique_counts(cells).values.tolist())  # Plain unique imports numpy.ma.


def describe_unfit(table: Table, label: int, weight: int | None = None) -> str:
    """A sentence on the `unfit_columns`; empty if there are none."""
    unfit = unfit_columns(table, label, weight)
    named = [f"{quoted(table.columns[k].name)} ({reason})" for k, reason in unfit.items()]
    return f"Not taken as features: {_joined(named[:_MOST_LISTED], len(named))}." if named else ""


def describe_skipped(table: Table, skipped: Indices) -> str:
    """A sentence that counts the rows left out and says where they are; empty if there are none."""
    count = len(skipped)
    if count == 0:
        return ""
    noun = "row" if table.lines is None else "line"
    places = table.numbers_of(skipped) if table.lines is None else table.lines[skipped]
    listed = [str(place) for place in places[places > 0][:_MOST_LISTED]]
    where = f": {noun}{'s' if len(listed) > 1 else ''} {_joined(listed, count)}" if listed else ""
    rows = "1 row was" if count == 1 else f"{count:,} rows were"
    return f"{rows} left out for lack of a class or a finite number{where}."


def describe_gaps(table: Table, choice: ColumnSelection, skipped: Indices) -> str:
    """A sentence that names the columns which cost the most of these rows."""
    if not len(skipped):
        return ""
    columns = [table.columns[k] for k in (*choice.columns, choice.label)]
    gaps = [np.count_nonzero(~np.isfinite(column.values[skipped])) for column in columns]
    costly = sorted(np.flatnonzero(gaps), key=lambda k: -gaps[k])
    named = [f"{quoted(columns[k].name)} ({gaps[k]:,})" for k in costly[:_MOST_BLAMED]]
    lead = "Most gaps are" if len(costly) > _MOST_BLAMED else "The gaps are"
    return f"{lead} in {_joined(named, len(named))}."


def count_weightless(table: Table, choice: ColumnSelection) -> list[int]:
    """For each class, the complete rows that are left out for their weight of 0."""
    if choice.weight is None:
        return [0] * len(choice.classes)
    label, weights = table.columns[choice.label], table.columns[choice.weight].values
    columns = [*table.columns]
    columns[choice.label] = replace(label, values=np.where(weights == 0, label.values, np.nan))
    return replace(choice, weight=None).class_sizes(replace(table, columns=tuple(columns)))


def describe_weightless(counts: list[int], kept: Dataset) -> str:
    """A sentence on those rows, which names any class that they empty."""
    if not (count := sum(counts)):
        return ""
    sizes = zip(kept.class_names, counts, kept.class_sizes, strict=True)
    emptied = [quoted(name) for name, lost, left in sizes if lost and not left]
    rows = "1 row was" if count == 1 else f"{count:,} rows were"
    whole = f", and with that all of {_joined(emptied, len(emptied))}" * bool(emptied)
    return f"{rows} left out for a weight of 0{whole}."


def _joined(listed: list[str], count: int) -> str:
    """Such as “a, b and 3 more”, for a count of 5."""
    listed = listed + [f"{count - len(listed):,} more"] * (len(listed) < count)
    return " and ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))
