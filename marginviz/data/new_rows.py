"""Another table's rows as the features of a fit: columns are matched by name, and words by word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from marginviz.data.column_lookup import bare_name, listing
from marginviz.data.readers.cell_parsing import lacks_value, unit_of, word_key
from marginviz.data.readers.columns import typed_columns
from marginviz.data.readers.context import Progress, ReadContext
from marginviz.data.readers.grid import Grid, TextColumn
from marginviz.data.readers.verbatim import read_cells
from marginviz.data.table import Column, ReadOptions
from marginviz.learn.arrays import Floats, Mask
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted, quoted

_MOST_LISTED, _MOST_NAMES = 3, 20


@dataclass(frozen=True, eq=False)
class NewRows:
    """`values` has an entry for each fitted column, coded as that is. NaN marks what is unusable.

    `faults` says which rows lack one, by cause. `notes` are sentences on how the table was read.
    """

    names: list[str]
    cells: list[TextColumn]
    values: list[Floats]
    faults: dict[str, Mask]
    notes: list[str]


def read_new_rows(
    path: Path,
    fitted: Sequence[Column],
    options: ReadOptions | None = None,
) -> NewRows:
    """A word is known if it occurs among the values of its `fitted` column."""
    context = ReadContext(options or ReadOptions())
    sought = {bare_name(column.name) for column in fitted}
    with context.reading_of(f"“{path.name or path}”"):
        grid = read_cells(path, context, lambda row: len(sought & {*map(bare_name, row)}))
        names = [name or f"column {k + 1}" for k, name in enumerate(grid.names)]
        cells, notes = [*map(_as_text, grid.columns)], [context.reading.note]
        notes += [
            f"{quoted(name)} has numbers of more than 15 digits, which may have been rounded."
            for name, each in zip(names, grid.columns, strict=True)
            if not isinstance(each, TextColumn) and (abs(each) >= 2**53).any()
        ]
        separator = context.reading.separator
        typed = typed_columns(Grid(names, grid.columns, grid.lines), separator, context.judging)
        values, faults = [], dict[str, Mask]()
        for column, k in zip(fitted, _places(fitted, typed), strict=True):
            name, found = quoted(names[k]), typed[k]
            if column.is_numeric and not found.is_numeric:
                numerals = Grid([names[k]], [_without_words(cells[k])], grid.lines)
                (found,) = typed_columns(numerals, separator, Progress())
            if column.is_numeric and _unit(found.name) != _unit(column.name):
                notes.append(f"{quoted(found.name)} was taken for {quoted(column.name)}.")
            values.append(found.values if column.is_numeric else _codes(cells[k], column))
            what = "no number" if column.is_numeric else "an unseen word"
            faults |= _faults(cells[k], np.isnan(values[-1]), name, what)
    return NewRows(grid.names, cells, values, faults, [*filter(None, notes)])


def _places(fitted: Sequence[Column], columns: list[Column]) -> list[int]:
    names, places, missing = [column.name for column in columns], [], []
    by_bare_name: dict[str, list[int]] = {}
    for k, name in enumerate(names):
        by_bare_name.setdefault(bare_name(name), []).append(k)
    own_names = {column.name for column in fitted}
    for name in (column.name for column in fitted):
        alike = by_bare_name.get(bare_name(name), [])
        free = [k for k in alike if names[k] not in own_names]
        matches = (
            [k for k in alike if names[k] == name]
            or [k for k in free if _unit(names[k]) == _unit(name)]
            or [k for k in free if not (_unit(names[k]) and _unit(name))]
        )
        if len(matches) > 1 or set(matches) & set(places):
            raise InputError(
                f"It is not clear which column is {quoted(name)}. Give each a name of its own."
            )
        places += matches
        missing += [name] * (not matches)
    if missing:
        raise InputError(
            f"It lacks {counted(len(missing), 'column')} that the fit needs: "
            f"{listing(missing, _MOST_NAMES)}. Its columns are {listing(names, _MOST_NAMES)}."
        )
    return places


def _unit(name: str) -> str:
    return "".join(re.findall(r"\((.*)\)", name)).casefold().replace(" ", "")


def _as_text(cells: TextColumn | Floats) -> TextColumn:
    if isinstance(cells, TextColumn):
        return cells
    return TextColumn.of([repr(x).removesuffix(".0").replace("nan", "") for x in cells.tolist()])


def _without_words(cells: TextColumn) -> TextColumn:
    """Among few rows, a stray word is enough to make a column of numbers pass for words."""
    return TextColumn.of(["" if unit_of(cell) is None else cell for cell in cells])


def _codes(cells: TextColumn, column: Column) -> Floats:
    known = {column.levels[int(code)]: code for code in np.unique(column.values)}
    by_key = {word_key(word): code for word, code in known.items()}
    spellings, spelling_of_row = cells.distinct()
    codes = [known.get(word, by_key.get(word_key(word), np.nan)) for word in spellings]
    return np.array(codes, dtype=float)[spelling_of_row]


def _faults(cells: TextColumn, unusable: Mask, name: str, what: str) -> dict[str, Mask]:
    if not unusable.any():
        return {}
    spellings, spelling_of_row = cells[np.flatnonzero(unusable)].distinct()
    gaps = unusable.copy()
    gaps[unusable] = np.array([*map(lacks_value, spellings)])[spelling_of_row]
    strays = listing([word for word in spellings if not lacks_value(word)], _MOST_LISTED)
    return {f"a gap in {name}": gaps, f"{what} in {name} ({strays})": unusable & ~gaps}
