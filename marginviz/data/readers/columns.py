"""From the text of cells to columns of numbers or of words.

Plainly written cells are converted in bulk. Only the rest are looked at one by one.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from marginviz.data.column_traits import is_id
from marginviz.data.readers.cell_parsing import (
    NEVER_A_CLASS,
    PERHAPS_A_CLASS,
    lacks_value,
    parse_numeral,
    unit_of,
    word_key,
)
from marginviz.data.readers.context import Progress
from marginviz.data.readers.grid import Grid, TextColumn, sort_order
from marginviz.data.table import MOST_NUMBERED_CLASSES, Column
from marginviz.learn.arrays import LARGEST_VALUE, Floats, Indices, Mask
from marginviz.learn.dataset import label_order
from marginviz.learn.errors import InputError

_SAMPLE = 200
_WITNESSES = 20
_ROWS_SEARCHED = 2_000
_FEW_LEVELS = 50_000
#: The decimal mark that goes without saying, by the separator of cells and the mark in doubt.
#: A table with semicolons may well have decimal points, so there 1.234 has no default.
_CUSTOM = {",": {".": ".", ",": "."}, ";": {",": ","}}
_CUSTOM_ELSEWHERE = {".": "."}
_LIKE_A_THOUSAND = r"^[^\pN.,]*[1-9]\d{0,2}[.,]\d{3}[^\pN.,]*$"
_PLAIN_NUMBER = r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_CODE = r"^(0\d+|\d{16,})$"
#: Words that may differ from their `word_key` by more than the case of ASCII letters.
_UNUSUAL_WORD = r"[^ -~]|  |\.$|^[-+.,'_ \deE]+$"


def typed_columns(grid: Grid, separator: str | None, progress: Progress) -> list[Column]:
    """Judge each column. The grid is emptied on the way, to free its memory."""
    texts = {k: cells for k, cells in enumerate(grid.columns) if isinstance(cells, TextColumn)}
    units = {k: common_unit(texts[k]) for k in texts if k not in grid.nominal}
    proven = {k: proven_marks(texts[k]) for k, unit in units.items() if unit is not None}
    proven_in_table = set[str]().union(*proven.values())
    texts.clear()
    columns = []
    for k, name in enumerate(grid.names):
        progress.report(k / len(grid.names))
        cells, column = grid.columns.pop(0), None
        if not isinstance(cells, TextColumn):
            columns.append(Column(name, _finite(cells)))
            continue
        if (unit := units.get(k)) is not None:
            mark = _decimal_mark(cells, proven[k], proven_in_table, separator, grid.lines)
            column = _number_column(name, cells, mark, unit)
        column = column or _word_column(name, cells, grid.nominal.get(k))
        if _loses_an_id(column, cells):
            column = replace(column, written=np.array([*cells], dtype=object))
        columns.append(column)
    return columns


def has_codes(cells: TextColumn) -> bool:
    """Whether there are digits that a number would not keep, such as 007, or too many."""
    return not cells.has(b".,") and bool(cells.matches(_CODE).any())


def _loses_an_id(column: Column, cells: TextColumn) -> bool:
    if column.is_numeric and has_codes(cells):
        return True
    if not is_id(column):
        return False
    if column.is_numeric:  # Such as C536 or 12E3 among the numbers.
        return bool(cells.matches("[A-Za-z]").any())
    return len(cells.distinct()[0]) - int(cells.among([""]).any()) > len(column.levels)  # aB, Ab.


def common_unit(cells: TextColumn) -> str | None:
    """The unit that most cells of a sample have, or None if most are words."""
    sample = cells[np.arange(0, len(cells), len(cells) // _SAMPLE + 1)]
    units = Counter[str | None]()
    for cell, count in Counter(sample).items():
        if not lacks_value(cell):
            units[unit_of(cell)] += count
    return units.most_common(1)[0][0] if units else ""


def proven_marks(cells: TextColumn) -> set[str]:
    """The decimal marks shown by numbers with only one reading, such as 0,125 or 2.5."""
    numerals = filter(None, (parse_numeral(cell) for _, cell in _marked(cells, telling=True)))
    return set(islice((each.marks for each in numerals if len(each.marks) == 1), _WITNESSES))


def _marked(cells: TextColumn, telling: bool) -> Iterator[tuple[int, str]]:
    """The cells with a point or a comma. The `telling` ones leave out those like 1,234."""
    for start, part in cells.slices(_ROWS_SEARCHED) if cells.has(b".,") else ():
        if part.has(b".,"):
            wanted = part.matches("[.,]")
            rows = np.flatnonzero(wanted & ~part.matches(_LIKE_A_THOUSAND) if telling else wanted)
            yield from zip(start + rows, part[rows], strict=True)


def _decimal_mark(
    cells: TextColumn,
    proven: set[str],
    in_table: set[str],
    separator: str | None,
    lines: Indices | None,
) -> str:
    """The column's own evidence decides, then the other columns', then the separator's custom."""
    if len(marks := proven or in_table) == 1:
        return next(iter(marks))
    for row, cell in _marked(cells, telling=False):
        if (numeral := parse_numeral(cell)) is None or not numeral.is_doubtful:
            continue
        written = "," if "," in cell else "."
        custom = _CUSTOM.get(separator or "", _CUSTOM_ELSEWHERE)
        if written in custom and not proven:
            return custom[written]
        place = f"in row {row + 1:,}" if lines is None else f"on line {lines[row]:,}"
        raise InputError(
            f"“{cell}” {place} is ambiguous: its {'comma' if written == ',' else 'point'} may mark "
            "decimals or thousands. Save the table as xlsx, or write that column with no "
            "thousands marks and with four decimals."
        )
    return "."


def _number_column(name: str, cells: TextColumn, mark: str, unit: str) -> Column | None:
    """The column as numbers with NaN for stray words, or None if its words are no strays."""
    values, strays = np.empty(len(cells)), Counter[str]()
    for start, part in cells.slices():
        into = values[start : start + len(part)]
        rest = np.arange(len(part)) if unit else _convert_plain(part, mark, into)
        if len(rest):
            spellings, codes = part[rest].distinct()
            numbers = [_number(cell, mark, unit) for cell in spellings]
            for cell, number, count in zip(spellings, numbers, np.bincount(codes), strict=True):
                if number is None and not lacks_value(cell):
                    strays[word_key(cell)] += count
            into[rest] = np.array(numbers, float)[codes]
    known = ~np.isnan(_finite(values))
    if not known.any() or (strays and _are_classes(strays, values[known])):
        return None
    return Column(f"{name} ({unit})" if name and unit not in name else name, values)


def _convert_plain(cells: TextColumn, mark: str, into: Floats) -> Indices:
    """Convert the numbers that are written as programs write them. Return the other rows."""
    cells = cells.with_marks_swapped() if mark == "," else cells
    plain = cells.end_in_digits()
    try:
        if plain.all():
            into[:] = cells.floats()
        else:
            into[plain] = cells[np.flatnonzero(plain)].floats()
    except ValueError:
        plain = cells.matches(_PLAIN_NUMBER)
        into[plain] = cells[np.flatnonzero(plain)].floats()
    return np.flatnonzero(~plain)


def _number(cell: str, mark: str, unit: str) -> float | None:
    """None for a word, or a number in another unit."""
    numeral = parse_numeral(cell)
    if numeral is not None and numeral.unit == unit:
        return numeral.value(mark)
    with suppress(ValueError):
        return None if unit or "_" in cell else float(cell)  # Such as -nan.
    return None


@np.errstate(invalid="ignore")
def _finite(values: Floats) -> Floats:
    values[(values > LARGEST_VALUE) | (values < -LARGEST_VALUE)] = np.nan
    values += 0.0  # So that a class is never called -0.
    return values


def _are_classes(strays: Counter[str], numbers: Floats) -> bool:
    """Words are too many to be slips, or they go with a few numbers, as in 1, 2, other."""
    if 2 * strays.total() > len(numbers):
        return True
    distinct = len(np.unique(numbers))
    recurs = max(strays.values()) >= max(2, len(numbers) / 20)
    return distinct == 1 or (recurs and distinct <= min(MOST_NUMBERED_CLASSES, len(numbers) / 2))


def _word_column(name: str, cells: TextColumn, declared: list[str] | None) -> Column:
    """Each class under its commonest spelling. Classes that are `declared` apart stay apart."""
    written, spelling_of_row = cells.distinct()
    spellings, keys, ranks = _normal_forms(written, declared or [])
    order = sort_order(*ranks)
    if keys != written:  # Several spellings may then be one class.
        keys, class_of_spelling = keys.distinct()
    if len(keys) < len(written):
        by_use = np.lexsort((-np.bincount(spelling_of_row), class_of_spelling))
        commonest = by_use[np.diff(class_of_spelling[by_use], prepend=-1) > 0]
        order = class_of_spelling[order[np.isin(order, commonest, kind="table")]]
        spellings, spelling_of_row = spellings[commonest], class_of_spelling[spelling_of_row]
    is_declared = declared is not None
    missing = keys.among(["", "?"]) if is_declared else _missing(keys, spelling_of_row, spellings)
    order = order[~missing[order]]
    codes = np.full(len(keys), math.nan)
    codes[order] = np.arange(len(order))
    levels = _ManyLevels(spellings[order]) if len(order) > _FEW_LEVELS else tuple(spellings[order])
    return Column(name, codes[spelling_of_row], levels)


class _ManyLevels(Sequence[str]):
    """Words such as a name for each row, which become Python's strings only when asked for."""

    def __init__(self, words: TextColumn) -> None:
        self._words = words

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __getitem__(self, index: Any) -> Any:
        found = self._words.array[index]
        return tuple(found.to_pylist()) if isinstance(index, slice) else found.as_py()


def _normal_forms(
    spellings: TextColumn, declared: list[str]
) -> tuple[TextColumn, TextColumn, list[TextColumn | Floats]]:
    """Each spelling tidied, its `word_key`, and the keys that sort as `label_order` does."""
    sharing_key = Counter(map(word_key, set(declared)))
    apart = {word for word in declared if sharing_key[word_key(word)] > 1}
    unusual = np.flatnonzero(spellings.matches(_UNUSUAL_WORD) | spellings.among(apart))
    words, keys, folded, numbers = [], [], [], np.full(len(spellings), math.inf)
    for row, cell in zip(unusual, spellings[unusual], strict=True):
        words.append(word := " ".join(unicodedata.normalize("NFC", cell).split()))
        keys.append(f"\0{word}" if word in apart else word_key(cell))
        is_word, number, caseless, _ = label_order(word.replace("−", "-"))
        numbers[row] = math.inf if is_word else number
        folded.append(caseless)
    tidy, lowered = spellings.replaced(unusual, words), spellings.lowered()
    if not words:
        return tidy, lowered, [lowered]
    return tidy, lowered.replaced(unusual, keys), [numbers, lowered.replaced(unusual, folded), tidy]


def _missing(keys: TextColumn, key_of_row: Indices, spellings: TextColumn) -> Mask:
    """NA and its like are a class where they are needed as one, or look like the other classes."""
    never, doubtful = keys.among(NEVER_A_CLASS), keys.among(PERHAPS_A_CLASS)
    others = ~(never | doubtful)
    if others.sum() < 2 or not doubtful.any():
        return never | doubtful if np.sum(~never) < 2 else never
    counts = np.bincount(key_of_row)
    missing = doubtful & (counts < max(2, counts[others].mean() / 2))
    if np.sum(others & spellings.matches("^[A-Z]{2}$")) >= 2:
        missing &= ~keys.among(["na"])  # Among EU and AS, it is North America.
    return never | missing
