"""Finding columns and classes by the names that a user types."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.left_out import all_features, describe_unfit
from marginviz.data.table import Column, Table
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

#: In place of a list of features or classes.
ALL = ("all",)
_MOST_LISTED = 100


@dataclass(frozen=True)
class ColumnNames:
    """The command line's flags of these names. None is 'not given'."""

    x: str | None = None
    y: str | None = None
    label: str | None = None
    positive: str | None = None
    negative: str | None = None
    features: tuple[str, ...] | None = None
    classes: tuple[str, ...] | None = None
    weight: str | None = None

    def __post_init__(self) -> None:
        if self.features is not None and (self.x, self.y) != (None, None):
            raise InputError("--features takes the place of --x and --y. Give one or the other.")
        if self.classes is not None and (self.positive, self.negative) != (None, None):
            raise InputError(
                "--classes takes the place of --positive and --negative. Give one or the other."
            )
        if self.classes not in (None, ALL) and len(self.classes or ()) < 2:
            raise InputError(
                "--classes needs two names or more, with spaces between them, or “all”. "
                "For one class against the rest, give --positive."
            )


def listing(names: list[str], most: int = _MOST_LISTED) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def find_column(table: Table, typed: str) -> int:
    """A column by its name in any case, its number from 1, or its name without the unit."""
    names = [column.name for column in table.columns]
    for matches in (
        [k for k, name in enumerate(names) if name == typed],
        [k for k, name in enumerate(names) if name.casefold() == typed.strip().casefold()],
        [k for k in range(len(names)) if str(k + 1) == typed.strip()],
        [k for k, name in enumerate(names) if bare_name(name) == bare_name(typed)],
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
            f"{quoted(typed)} holds words, so it cannot be an axis. Try one of {numeric}. "
            "--features takes words too."
        )
    return index


def find_name(names: Collection[str], typed: str) -> str | None:
    """A class's, as it is written, in any case, or as the same number."""
    if typed in names:
        return typed
    folded = typed.strip().casefold()
    return next((n for n in names if n.casefold() == folded or _same_number(n, typed)), None)


def find_weight(table: Table, names: ColumnNames, default: int | None = None) -> int | None:
    weight = default if names.weight is None else find_column(table, names.weight)
    features = () if names.features == ALL else names.features or ()
    named = (each for each in (names.x, names.y, names.label, *features) if each is not None)
    if weight is not None and any(find_column(table, each) == weight for each in named):
        raise InputError(
            f"{quoted(table.columns[weight].name)} holds the weights, so it cannot be a feature "
            "or the label as well."
        )
    return weight


def find_class(column: Column, typed: str) -> float:
    names = {column.text(value): float(value) for value in column.classes}
    if (name := find_name(names, typed)) is not None:
        return names[name]
    raise InputError(
        f"{quoted(column.name)} has no class {quoted(typed)}. "
        f"Its classes are {listing(list(names))}."
    )


def find_features(
    table: Table, typed: tuple[str, ...], label: int, weight: int | None = None
) -> tuple[int, ...]:
    if typed == ALL:
        if features := all_features(table, label, weight):
            return features
        raise InputError(
            f"No column makes a feature. {describe_unfit(table, label, weight)}".strip()
        )
    features = tuple(find_column(table, name) for name in typed)
    if label in features:
        raise InputError(
            f"{quoted(table.columns[label].name)} cannot be both the label and a feature. "
            "Leave it out of --features, or name another --label."
        )
    return features


def find_classes(column: Column, names: ColumnNames) -> tuple[float | None, ...]:
    """In sorted order, unless one is named as positive or negative."""
    if names.classes not in (None, ALL):
        return tuple(sorted(find_class(column, name) for name in names.classes or ()))
    positive = None if names.positive is None else find_class(column, names.positive)
    negative = None if names.negative is None else find_class(column, names.negative)
    others = [float(value) for value in column.classes if value not in (positive, negative)]
    if positive is not None:
        if positive == negative:
            raise InputError("--positive and --negative name the same class. Give two classes.")
        if not others and negative is None:
            raise InputError(f"{quoted(column.name)} has only one class, and a fit needs two.")
        return others[0] if negative is None and len(others) == 1 else negative, positive
    if len(column.classes) == 2:
        return others[0] if negative is None else negative, others[-1]
    if names.classes == ALL and len(others) > 2:
        # A scene keeps the word for a class that edits have emptied.
        return tuple(column.classes[np.isin(column.classes, column.values)].tolist())
    classes = listing([column.text(value) for value in column.classes])
    if len(column.classes) < 2:
        raise InputError(f"{quoted(column.name)} has fewer than two classes: {classes or 'none'}.")
    raise InputError(
        f"{quoted(column.name)} has {len(column.classes):,} classes: {classes}. Choose two with "
        "--positive and --negative, or one against the rest with --positive alone. "
        "For more than two, give --classes with their names, or --classes all."
    )


def rename_choice(table: Table, default: ColumnSelection, names: ColumnNames) -> ColumnSelection:
    """The default choice, with whatever the user named in its place."""
    label = default.label if names.label is None else find_column(table, names.label)
    weight = find_weight(table, names, default.weight)
    if names.features is not None:
        columns = find_features(table, names.features, label, weight)
    elif names.x is None and names.y is None:
        columns = default.columns
    else:
        columns = _renamed_axes(table, default, names, weight)
    if label in columns:
        role = "an axis" if len(columns) == 2 else "a feature"
        raise InputError(
            f"{quoted(table.columns[label].name)} cannot be both the label and {role}. "
            "Name other columns with --x, --y, --features or --label."
        )
    if label == default.label and (names.positive, names.negative, names.classes) == (None,) * 3:
        return ColumnSelection(columns, label, default.classes, weight)
    return ColumnSelection(columns, label, find_classes(table.columns[label], names), weight)


def carried_choice(old: Table, choice: ColumnSelection, new: Table) -> ColumnSelection | None:
    """The same columns and classes in a fuller reading of the table, if they are there."""
    was, now = old.columns, new.columns
    if len(was) != len(now) or any(was[k].is_numeric != now[k].is_numeric for k in choice.columns):
        return None
    try:
        classes = (
            None if cell is None else find_class(now[choice.label], was[choice.label].text(cell))
            for cell in choice.classes
        )
        carried = replace(choice, classes=tuple(classes))
        carried.check_size(new)
        carried.check_weights(new)
    except InputError:
        return None
    return carried


def _renamed_axes(
    table: Table, default: ColumnSelection, names: ColumnNames, weight: int | None
) -> tuple[int, ...]:
    """An axis that is not named stays. If the other has taken its column, they swap."""
    x, y = (None if name is None else find_axis(table, name) for name in (names.x, names.y))
    spare = [k for k in default.columns if table.columns[k].is_numeric]
    spare = (spare[1:2] if y is None else []) + spare + table.numeric
    other = next((k for k in spare if k not in (x, y, default.label, weight)), None)
    axes = [other if k is None else k for k in (x, y)]
    return tuple(k for k in axes if k is not None)


def bare_name(name: str) -> str:
    return re.sub(r"\(.*\)|[\s_.-]", "", name.casefold()) or name


def _same_number(first: str, second: str) -> bool:
    try:
        return float(first) == float(second)
    except ValueError:
        return False
