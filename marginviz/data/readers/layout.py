"""Where the names and the data begin, below any title, notes or row of units."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from marginviz.data.readers.grid import Row
from marginviz.data.readers.numerals import bare_value, unit_of
from marginviz.data.readers.words import lacks_value, word_key
from marginviz.data.table import ReadOptions
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError

_ENOUGH_TO_JUDGE = 8
_ROWS_THAT_SHOW_UNITS = 40


class NotATable(InputError):
    """There are no rows of numbers here at all, as on a workbook's cover sheet."""


@dataclass(frozen=True)
class Layout:
    """A name for each column (empty where it has none), and the first line of data."""

    names: list[str]
    first_line: int
    top_line: int


def is_comment(cells: list[str]) -> bool:
    """#1 and #N/A are values; a mark that stands alone begins a comment."""
    first = cells[0].lstrip()
    return first in ("#", "%") or first.startswith(("# ", "% ", "```"))


def count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_layout(head: list[Row], separator: str, options: ReadOptions) -> Layout:
    guess = _guess_layout(head, separator)
    top = guess.top_line if options.skip_rows is None else head[0][0]
    if options.header is None or (options.header, top) == (any(guess.names), guess.top_line):
        return guess
    if not options.header:
        return Layout([""] * len(guess.names), top, top)
    header, *below = (row for row in head if row[0] >= top)
    return Layout(_names(header, below), top + 1, top)


def _guess_layout(head: list[Row], separator: str) -> Layout:
    """Judge from the first rows that are not blank."""
    rows = [row for row in head if not is_comment(row[1])]
    if not rows:
        raise NotATable("It has no rows of data. Check that the table was saved in full.")
    pattern = _Pattern([cells for _, cells in rows])
    numbered = pattern.is_numbered_header(rows[0][1])
    first_full = next((line for line, cells in rows[numbered:] if pattern.is_full_row(cells)), None)
    if first_full is None:
        raise NotATable(
            "It has no rows with numbers in them. A table needs two columns of numbers and one "
            "of classes, with a row for each point. If it has them, remove any text above them. "
            "For labelled sentences, use the Text page or “marginviz text”."
        )
    above = [(line, _uncommented(cells)) for line, cells in head if line < first_full]
    headers = [row for row in above if numbered or not pattern.is_data(row[1])]
    headers = [row for row in headers if pattern.could_name(row[1], separator)]
    # A row of units or of group names repeats itself or has gaps. A comment is the last resort.
    header = max(headers, key=lambda row: (row in rows, len(set(row[1]) - {""})), default=None)
    if header is None or (header not in rows and len(header[1]) != pattern.width):
        first_line = next(line for line, cells in rows if pattern.is_data(cells))
        return Layout([""] * pattern.width, first_line, first_line)
    below = [row for row in rows if row[0] > header[0]]
    first_line = next(line for line, cells in below if pattern.has_a_value(cells))
    return Layout(
        _names(header, [row for row in below if row[0] >= first_line]), first_line, header[0]
    )


class _Pattern:
    """What a row of data looks like, learnt from the later of the first rows."""

    def __init__(self, rows: list[list[str]]) -> None:
        later = rows[len(rows) // 2 :]
        widths = Counter(map(len, rows[1:] or rows))
        self.width = max(widths, key=lambda width: (widths[width], width))
        self._filled = median_low(map(count_filled, later))
        self._columns = [[row[k] for row in rows[1:] if k < len(row)] for k in range(self.width)]
        self._units: dict[int, str] = {}
        self._words: dict[int, Counter[str]] = {}
        for k in range(self.width):
            checkpoint()
            cells = (row[k] for row in later[-_ROWS_THAT_SHOW_UNITS:] if k < len(row))
            units = Counter(unit_of(cell) for cell in cells if not lacks_value(cell))
            unit = max(units, key=lambda unit: (units[unit], unit is not None), default=None)
            if unit is None:
                self._words[k] = Counter(word_key(row[k]) for row in rows if k < len(row))
            else:
                self._units[k] = unit

    def is_data(self, cells: list[str]) -> bool:
        numbers, words = self._numbers_and_words(cells)
        return numbers > words or (numbers == words and self._has_known_class(cells))

    def is_full_row(self, cells: list[str]) -> bool:
        """Data, and not a note such as “Samples: 150”, which has fewer cells."""
        has_number = self._numbers_and_words(cells)[0] > 0
        return has_number and count_filled(cells) >= self._filled and self.is_data(cells)

    def has_a_value(self, cells: list[str]) -> bool:
        return self._numbers_and_words(cells)[0] > 0 or self._has_known_class(cells)

    def could_name(self, cells: list[str], separator: str) -> bool:
        filled = count_filled(cells)
        if filled < 3:  # More likely a title with a comma in it, unless the table is as narrow.
            return filled == 2 and len(cells) >= self.width and self._filled <= 3
        # Between spaces any title falls into cells, so the names must be as many as the columns.
        return separator != " " or len(cells) in (self.width, self.width - 1)

    def is_numbered_header(self, cells: list[str]) -> bool:
        """Names that count up, as pandas' 0, 1, 2 do, with one where a class should be."""
        numbers = [bare_value(cell) for cell in cells if unit_of(cell) == ""]
        if len(numbers) < 2 or any(after != before + 1 for before, after in pairwise(numbers)):
            return False
        for cell, column in zip(cells, self._columns, strict=False):
            classes = set(map(word_key, column))
            are_classes = len(column) >= max(_ENOUGH_TO_JUDGE, 3 * len(classes))
            if are_classes and 1 < len(classes) < 10 and word_key(cell) not in classes:
                return not self._has_known_class(cells)
        return False

    def _numbers_and_words(self, cells: list[str]) -> tuple[int, int]:
        """How many of each a row has in the columns of numbers."""
        fits = [
            unit_of(cells[k]) == unit
            for k, unit in self._units.items()
            if k < len(cells) and not lacks_value(cells[k])
        ]
        return fits.count(True), fits.count(False)

    def _has_known_class(self, cells: list[str]) -> bool:
        return any(
            k < len(cells) and not lacks_value(cells[k]) and words[word_key(cells[k])] > 1
            for k, words in self._words.items()
        )


def _uncommented(cells: list[str]) -> list[str]:
    """NumPy writes the names as a comment."""
    if not is_comment(cells):
        return cells
    first = cells[0].lstrip("#% ")
    return [first, *cells[1:]] if first else cells[1:]


def _names(header: Row, data: list[Row]) -> list[str]:
    """The header's cells. R and pandas leave the names of the rows themselves without a name."""
    names = [" ".join(cell.split()) for cell in header[1]]
    firsts = [cells[0].strip() for _, cells in data]
    if all(len(cells) == len(names) + 1 for _, cells in data):
        if not any(cells[-1].strip() for _, cells in data):
            return names
        if _are_row_names(firsts):
            return ["row", *names]
    return ["row", *names[1:]] if not names[0] and _are_row_names(firsts) else names


def _are_row_names(cells: list[str]) -> bool:
    if len(set(cells)) < len(cells) or not all(cells):
        return False
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return all(unit_of(cell) is None for cell in cells)
    counts_up = all(int(after) == int(before) + 1 for before, after in pairwise(cells))
    return counts_up or len(cells) >= 2 * _ENOUGH_TO_JUDGE
