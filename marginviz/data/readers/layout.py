"""Where the names and the data are, among titles, notes, rows of units and totals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile, islice, pairwise
from statistics import median_low

import numpy as np

from marginviz.data.readers.cell_parsing import bare_value, lacks_value, unit_of, word_key
from marginviz.data.readers.context import ReadContext
from marginviz.data.readers.grid import Batch, Grid, Row, TextColumn, gathered
from marginviz.data.readers.limits import check_shape
from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError

_HEAD_ROWS = 200
_FOOT_ROWS = 10
_ENOUGH_TO_JUDGE = 8
_FEWEST_CATEGORIES = 3
_ROWS_THAT_SHOW_UNITS = 40
_SHORT_ROWS_FORGIVEN = 2
_NOTES_WITH_NUMBERS = 3
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "median", "count"}
_ODD_STARTS = {"", " ", "#", "%", "`"}
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|basket")
_ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*)( +|$))*")
_ORANGE_PREFIX = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(?=\S)")


class NotATable(InputError):
    """There are no rows of numbers here at all, as on a workbook's cover sheet."""


@dataclass
class Layout:
    """A name for each column (empty where it has none), and the first line of data.

    `separator` is None for a sheet. `gap` is the format's own mark for a missing value.
    """

    names: list[str]
    first_line: int
    separator: str | None
    label: int | None = None
    gap: str | None = None
    _short_rows: list[Row] = field(default_factory=list)

    def even_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The rows that hold data, each with one cell per name."""
        width = len(self.names)
        for line, cells in rows:
            # A quick test that most rows pass, and that no blank row, comment or header does.
            if (
                len(cells) == width
                and cells[0][:1] not in _ODD_STARTS
                and cells[0] != self.names[0]
            ):
                yield line, cells
            elif _is_filler(cells, self.names):
                continue
            elif len(cells) < width and self.separator == " ":
                # Between spaces, nothing shows which cell is the missing one.
                self._short_rows.append((line, cells))
                yield line, [""] * width
            else:
                yield line, _fitted((line, cells), width, self.separator or "")

    def may_hold_filler(self, columns: Sequence[TextColumn | Floats]) -> bool:
        """Whether `even_rows` might pass over any of these rows."""
        if isinstance(columns[0], TextColumn):
            first = columns[0].spellings()
            if first.has(b"#%`") and first.matches("^([#%]( |$)|```)").any():
                return True
        return _may_have_row(columns, [""] * len(columns)) or (
            any(self.names[1:]) and _may_have_row(columns[1:], self.names[1:])
        )

    def may_end_in_footer(self, columns: Sequence[TextColumn | Floats]) -> bool:
        """Whether `grid` might empty the last of these rows."""
        last = [
            each[-1:] if isinstance(each, TextColumn) else ["" if np.isnan(each[-1]) else "0"]
            for each in columns
        ]
        return _count_footer_rows(last) > 0

    def grid(self, batches: Iterable[Batch]) -> Grid:
        lines, columns = gathered(batches, len(self.names))
        if len(self._short_rows) > max(_SHORT_ROWS_FORGIVEN, len(lines) / 10):
            line, cells = self._short_rows[0]
            raise InputError(
                f"It is not one table: line {line:,} has only {len(cells)} of {len(columns)} "
                f"cells, and {len(self._short_rows) - 1:,} more lines are short. Put each point's "
                "numbers and its class on one line."
            )
        # Totals and notes are emptied, so that they are reported and not plotted.
        footer = np.arange(len(lines) - _count_footer_rows(columns), len(lines))
        for k, column in enumerate(columns):
            gaps = np.union1d(footer, column.rows_with(self.gap)) if self.gap else footer
            columns[k] = column.replaced(gaps, [""] * len(gaps))
        return Grid(self.names, [*columns], lines, self.label)


def head_of(rows: Iterator[Row]) -> list[Row]:
    """The first rows that are not blank: enough to find the layout by."""
    return list(islice((row for row in rows if any(map(str.strip, row[1]))), _HEAD_ROWS))


def find_layout(head: list[Row], context: ReadContext, needs_numbers: bool = False) -> Layout:
    check_shape(0, max((len(cells) for _, cells in head), default=0))
    options, separator = context.options, context.reading.separator
    declarations = [] if options.header is False else _orange_rows(head)
    head = [row for row in head if row not in declarations]
    rows = [row for row in head if not _is_comment(row[1])]
    if not rows:
        raise NotATable("It has no rows of data. Check that the table was saved in full.")
    pattern = _Pattern([cells for _, cells in rows], needs_numbers)
    header = pattern.find_header(head, rows, separator)
    if options.header is None or options.skip_rows is None:
        top = header or pattern.first_data(rows)
    else:
        top = header if header and header[0] == head[0][0] else rows[0]
    if options.header is not None:
        header = top if options.header else None
    context.record(header=header is not None, skip_rows=top[0] - 1)
    if header is None:
        layout = Layout([""] * pattern.width, top[0], separator)
        if options.header is None and _counts_from_zero(top[1]):
            context.record(
                note=f"Line {top[0]:,} is read as a point, but it may be a header of numbers. "
                "If it is, say that there is a header, as with --header yes."
            )
    else:
        data = list(
            dropwhile(lambda row: row[0] <= top[0] or not pattern.has_a_value(row[1]), rows)
        )
        if not data:
            raise NotATable("It has no rows of data below its header. Check that it has one.")
        layout = _with_declarations(
            Layout(_names(header, data), data[0][0], separator), declarations
        )
    _check_preamble([row for row in rows if row[0] < layout.first_line], layout.first_line)
    return layout


class _Pattern:
    """What a row of data looks like, learnt from the later of the first rows."""

    def __init__(self, rows: list[list[str]], needs_numbers: bool) -> None:
        later = rows[len(rows) // 2 :]
        widths = Counter(map(len, rows[1:] or rows))
        self.width = max(widths, key=lambda width: (widths[width], width))
        self._filled = median_low(map(_count_filled, later))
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
        recurring = [k for k, words in self._words.items() if 2 * len(words) <= len(rows)]
        has_categories = len(rows) >= _ENOUGH_TO_JUDGE and len(recurring) >= _FEWEST_CATEGORIES
        #: In a table with no numbers, the columns whose recurring words mark a row as data.
        self._categories = (
            recurring if has_categories and not (self._units or needs_numbers) else []
        )

    def find_header(self, head: list[Row], rows: list[Row], separator: str | None) -> Row | None:
        """`rows` is `head` without its comments."""
        numbered = self._is_numbered_header(rows)
        first_full = next((line for line, cells in rows[numbered:] if self._is_full(cells)), None)
        if first_full is None:
            raise NotATable(
                "It has no rows with numbers in them. A table needs two columns of numbers and "
                "one of classes, with a row for each point. If it has them, skip any text above "
                "them. For labelled sentences, use the Text page or “marginviz text”."
            )
        above = [(line, _uncommented(cells)) for line, cells in head if line < first_full]
        headers = [row for row in above if numbered or not self._is_data(row[1])]
        headers = [row for row in headers if self._could_name(row[1], separator)]
        # A row of units or of group names repeats itself or has gaps. A comment is the last resort.
        header = max(headers, key=lambda row: (row in rows, len(set(row[1]) - {""})), default=None)
        if header and (header in rows or len(header[1]) == self.width):
            return header
        untitled = rows[rows.index(self.first_data(rows)) :]
        return untitled[0] if self._is_numbered_header(untitled) else None

    def first_data(self, rows: list[Row]) -> Row:
        return next(row for row in rows if self._is_data(row[1]))

    def _is_data(self, cells: list[str]) -> bool:
        numbers, words = self._numbers_and_words(cells)
        return numbers > words or (numbers == words and self._has_known_class(cells))

    def _is_full(self, cells: list[str]) -> bool:
        """Data, and not a note such as “Samples: 150”, which has fewer cells."""
        has_number = self._numbers_and_words(cells)[0] > 0
        return has_number and _count_filled(cells) >= self._filled and self._is_data(cells)

    def has_a_value(self, cells: list[str]) -> bool:
        return self._numbers_and_words(cells)[0] > 0 or self._has_known_class(cells)

    def _could_name(self, cells: list[str], separator: str | None) -> bool:
        filled = _count_filled(cells)
        if filled < 3:  # More likely a title with a comma in it, unless the table is as narrow.
            return filled == 2 and len(cells) >= self.width and self._filled <= 3
        # Between spaces any title falls into cells, so the names must be as many as the columns.
        return separator != " " or len(cells) in (self.width, self.width - 1)

    def _is_numbered_header(self, rows: list[Row]) -> bool:
        """Names that count up, as pandas' 0, 1, 2 do, above cells that are unlike them."""
        cells = rows[0][1]
        columns = [[row[k] for _, row in rows[1:] if k < len(row)] for k in range(self.width)]
        if _counts_from_zero(cells) and not self._has_known_class(cells):
            unlike = [
                not any(below.strip().lstrip("-").isdecimal() for below in column)
                for cell, column in zip(cells, columns, strict=False)
                if cell.strip().isdecimal()
            ]
            enough = len(columns[0]) >= _ENOUGH_TO_JUDGE
            if unlike[:2] == [True, True] or (enough and any(unlike)):
                return True
        numbers = [bare_value(cell) for cell in cells if unit_of(cell) == ""]
        if len(numbers) < 2 or any(after != before + 1 for before, after in pairwise(numbers)):
            return False
        for cell, column in zip(cells, columns, strict=False):
            classes = set(map(word_key, column))
            are_classes = len(column) >= max(_ENOUGH_TO_JUDGE, 3 * len(classes))
            if are_classes and 1 < len(classes) < 10 and word_key(cell) not in classes:
                return not self._has_known_class(cells)
        return False

    def _numbers_and_words(self, cells: list[str]) -> tuple[int, int]:
        """How many of each a row has in the columns of numbers. A known category counts as one."""
        fits = [
            unit_of(cells[k]) == unit
            for k, unit in self._units.items()
            if k < len(cells) and not lacks_value(cells[k])
        ]
        fits += [self._words[k][word_key(cells[k])] > 1 for k in self._categories if k < len(cells)]
        return fits.count(True), fits.count(False)

    def _has_known_class(self, cells: list[str]) -> bool:
        return any(
            k < len(cells) and not lacks_value(cells[k]) and words[word_key(cells[k])] > 1
            for k, words in self._words.items()
        )


def _counts_from_zero(cells: list[str]) -> bool:
    """Such as 0, 1, 2. Where frames were joined side by side, the count begins again."""
    numbers = [cell.strip() for cell in cells if unit_of(cell) is not None]
    return numbers[:2] == ["0", "1"] and all(
        after in ("0", str(int(before) + 1)) for before, after in pairwise(numbers)
    )


def _orange_rows(head: list[Row]) -> list[Row]:
    """The row of types and the row of flags that Orange puts below the names."""
    if len(head) < 3:
        return []
    types, flags = ([cell.strip() for cell in cells] for _, cells in head[1:3])
    known = sum(bool(_ORANGE_TYPE.fullmatch(cell)) for cell in types)
    # A type may also be a list of the values.
    if known < max(2, sum(bool(cell) and " " not in cell for cell in types)):
        return []
    return head[1:3] if all(map(_ORANGE_FLAGS.fullmatch, flags)) else head[1:2]


def _with_declarations(layout: Layout, orange_rows: list[Row]) -> Layout:
    """Orange flags the class in a row of its own, or with a prefix to its name, as in cD#kind."""
    prefixes = [_ORANGE_PREFIX.match(name) for name in layout.names]
    if not orange_rows and not any(prefixes):
        return layout
    flags = orange_rows[1][1] if len(orange_rows) > 1 else []
    labels = [k for k, flag in enumerate(flags) if {"class", "c"} & set(flag.split())]
    labels += [k for k, prefix in enumerate(prefixes) if prefix and "c" in prefix[1]]
    names = [
        name[prefix.end() :] if prefix else name
        for name, prefix in zip(layout.names, prefixes, strict=True)
    ]
    return replace(layout, names=names, label=labels[0] if labels else None, gap="~")


def _is_comment(cells: list[str]) -> bool:
    """#1 and #N/A are values; a mark that stands alone begins a comment."""
    first = cells[0].lstrip()
    return first in ("#", "%") or first.startswith(("# ", "% ", "```"))


def _count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _uncommented(cells: list[str]) -> list[str]:
    """NumPy writes the names as a comment."""
    if not _is_comment(cells):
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


def _check_preamble(rows: list[Row], first_line: int) -> None:
    """Titles and notes may be passed over, but not what looks like more points."""
    lines = [line for line, cells in rows if _count_numbers(cells) >= 2]
    if len(lines) > _NOTES_WITH_NUMBERS:
        raise InputError(
            f"It is not one table: the rows of numbers from line {lines[0]:,} are unlike those "
            f"from line {first_line:,}. Keep one table in the file."
        )


def _count_numbers(cells: list[str]) -> int:
    return sum(unit_of(cell) is not None for cell in cells)


def _is_filler(cells: list[str], names: list[str]) -> bool:
    """A blank row, a comment, or the header again, as where two files were joined."""
    if not any(map(str.strip, cells)) or _is_comment(cells):
        return True
    if cells[0].startswith(("#", "%")) and len(cells) != len(names):
        return True
    return any(names[1:]) and [cell.strip() for cell in cells[1:]] == names[1:]


def _fitted(row: Row, width: int, separator: str) -> list[str]:
    line, cells = row
    if len(cells) <= width or not _count_filled(cells[width:]):
        return cells[:width] + [""] * (width - len(cells))
    if separator == "\t" and _count_filled(cells) == width:  # Aligned by eye, with extra tabs.
        return [cell for cell in cells if cell.strip()]
    advice = {
        ",": "If a cell holds a comma, even a decimal one, put it in quotes or use semicolons.",
        " ": "If a cell holds a space, put it in quotes. Put each point and its class on a line.",
    }.get(separator, "Give every row the same columns, and quote cells that hold the separator.")
    raise InputError(
        f"It is not one even table: line {line:,} has {len(cells):,} cells, but the table has "
        f"room for {width:,}. {advice}"
    )


def _may_have_row(columns: Sequence[TextColumn | Floats], cells: list[str]) -> bool:
    """Among converted numbers, any gap may have been any word."""
    rows = None
    pairs = zip(columns, cells, strict=True)
    for column, cell in sorted(pairs, key=lambda pair: isinstance(pair[0], TextColumn)):
        left = column if rows is None else column[rows]
        if isinstance(left, TextColumn):
            found = left.rows_with(cell)
        else:
            value = bare_value(cell.replace(",", "."))
            found = np.flatnonzero(np.isnan(left) if np.isnan(value) else left == value)
        if not len(rows := found if rows is None else rows[found]):
            return False
    return True


def _count_footer_rows(columns: Sequence[TextColumn | list[str]]) -> int:
    """The totals and notes below the data."""
    rows = [list(cells) for cells in zip(*(each[-_HEAD_ROWS:] for each in columns), strict=True)]
    openers = [next((cell for cell in cells if cell.strip()), "") for cells in rows]
    keys = [word_key(opener).removesuffix(":") for opener in openers]
    count = 0
    for k in reversed(range(len(rows))[-_FOOT_ROWS:]):
        is_note = _count_filled(rows[k]) <= 1 < len(columns) and unit_of(openers[k]) is None
        # A word that opens other rows too is a class.
        if not is_note and not (keys[k] in _SUMMARIES and keys.count(keys[k]) == 1):
            break
        count += 1
    return count
