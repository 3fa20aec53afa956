"""Finding columns and classes by the names that a user types."""

import re
from dataclasses import dataclass

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

#: A column with more values than this holds measurements, and none is a candidate for a class.
_MOST_CLASSES = 100


@dataclass(frozen=True)
class ColumnNames:
    """The command line's --x, --y, --label, --positive and --negative. None is 'not given'."""

    x: str | None = None
    y: str | None = None
    label: str | None = None
    positive: str | None = None
    negative: str | None = None


def listing(names: list[str], most: int | None = None) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return f"{shown} and {len(names) - most:,} more" if most and len(names) > most else shown


def find_column(table: Table, typed: str) -> int:
    """A column by its name in any case, its number from 1, or its name without the unit."""
    names = [column.name for column in table.columns]
    for matches in (
        [k for k, name in enumerate(names) if name == typed],
        [k for k, name in enumerate(names) if name.casefold() == typed.strip().casefold()],
        [k for k in range(len(names)) if str(k + 1) == typed.strip()],
        [k for k, name in enumerate(names) if _bare(name) == _bare(typed)],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            numbers = " or ".join(str(k + 1) for k in matches)
            raise InputError(
                f"Several columns are called {quoted(typed)}. Give a number: {numbers}."
            )
    raise InputError(f"There is no column {quoted(typed)}. The columns are {listing(names)}.")


def find_axis(table: Table, typed: str) -> int:
    index = find_column(table, typed)
    if not table.columns[index].is_numeric:
        numeric = listing([table.columns[k].name for k in table.numeric])
        raise InputError(
            f"{quoted(typed)} holds words, so it cannot be an axis. Try one of {numeric}."
        )
    return index


def find_class(column: Column, typed: str) -> float:
    names = {column.text(value): float(value) for value in column.classes}
    if typed in names:
        return names[typed]
    for name, value in names.items():
        if name.casefold() == typed.strip().casefold() or _same_number(name, typed):
            return value
    raise InputError(
        f"{quoted(column.name)} has no class {quoted(typed)}. "
        f"Its classes are {listing(list(names), _MOST_CLASSES)}."
    )


def find_classes(column: Column, names: ColumnNames) -> tuple[float, float | None]:
    """The positive and the negative class. Of two unnamed classes, the later is positive."""
    positive = None if names.positive is None else find_class(column, names.positive)
    negative = None if names.negative is None else find_class(column, names.negative)
    others = [float(value) for value in column.classes if value not in (positive, negative)]
    if positive is not None:
        if positive == negative:
            raise InputError("--positive and --negative name the same class. Give two classes.")
        if not others and negative is None:
            raise InputError(f"{quoted(column.name)} has only one class, and a fit needs two.")
        return positive, others[0] if negative is None and len(others) == 1 else negative
    if len(column.classes) == 2:
        return others[-1], others[0] if negative is None else negative
    classes = listing([column.text(value) for value in column.classes], _MOST_CLASSES)
    if len(column.classes) < 2:
        raise InputError(f"{quoted(column.name)} has fewer than two classes: {classes or 'none'}.")
    raise InputError(
        f"{quoted(column.name)} has {len(column.classes):,} classes: {classes}. Choose two with "
        "--positive and --negative, or one against the rest with --positive alone."
    )


def rename_choice(table: Table, default: ColumnSelection, names: ColumnNames) -> ColumnSelection:
    """The default choice, with whatever the user named in its place."""
    if names == ColumnNames():
        return default
    (default_x, default_y), (negative, positive) = default.columns, default.classes
    x = default_x if names.x is None else find_axis(table, names.x)
    y = default_y if names.y is None else find_axis(table, names.y)
    if x == y and names.y is None:
        y = default_x
    elif x == y and names.x is None:
        x = default_y
    label = default.label if names.label is None else find_column(table, names.label)
    if label in (x, y):
        raise InputError(
            f"{quoted(table.columns[label].name)} cannot be both the label and an axis. "
            "Name other columns with --x, --y or --label."
        )
    if label == default.label and names.positive is None and names.negative is None:
        return ColumnSelection((x, y), label, (negative, positive))
    return ColumnSelection.of_plane(x, y, label, *find_classes(table.columns[label], names))


def carried_choice(old: Table, choice: ColumnSelection, new: Table) -> ColumnSelection | None:
    """The same columns and classes in a fuller reading of the table, if they are there."""
    label = old.columns[choice.label]
    negative, positive = (None if cell is None else label.text(cell) for cell in choice.classes)
    x, y, place = (str(k + 1) for k in (*choice.columns, choice.label))
    try:
        return rename_choice(new, choice, ColumnNames(x, y, place, positive, negative))
    except InputError:
        return None


def _bare(name: str) -> str:
    return re.sub(r"\(.*\)|[\s_.-]", "", name.casefold()) or name


def _same_number(first: str, second: str) -> bool:
    try:
        return float(first) == float(second)
    except ValueError:
        return False
