"""Lines that each hold a text and its label, and how to tell which is which.

Published corpora put raw text beside the label, stray quotes and separators included, while
spreadsheets quote. No dialect covers both, so each reading is tried, and the one that gives the
most rows one of two labels wins.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import mode
from typing import NamedTuple

from marginviz.data.column_lookup import listing
from marginviz.data.readers.cell_parsing import lacks_value, word_key
from marginviz.data.readers.dialect import Dialect
from marginviz.data.readers.grid import Row
from marginviz.data.table import ReadOptions
from marginviz.data.text.corpus import class_count_error
from marginviz.learn.cancel import checkpoint
from marginviz.learn.dataset import label_order
from marginviz.learn.errors import InputError

_SEPARATORS = "\t,;|"
_MOST_COLUMNS = 40
_LABEL = re.compile(r"[^{}\[\]\n]{1,40}")
_LABEL_NAME = re.compile(r"(class|label|target|sentiment|polarity|category)(e?s)?")
_MOST_CLASSES = 10
#: A third label on fewer texts than this is a slip, and on more it is a class.
_FEWEST_IN_A_CLASS = 3
_MOST_STRAYS = 0.2
_MOST_TITLES = 20


class NoLabels(InputError):
    """Nothing here looks like a column of classes."""


class LabelledLine(NamedTuple):
    line: int
    label: str
    text: str


class _Merit(NamedTuple):
    """What speaks for a reading, the weightiest first."""

    is_named: bool
    has_classes: bool
    rows_explained: int
    is_table: bool


@dataclass(frozen=True)
class Labelling:
    """`strays` lack a text or a class. `classes` maps each class to one of its spellings."""

    header: LabelledLine | None
    labelled: list[LabelledLine]
    strays: list[LabelledLine]
    classes: dict[str, str]
    is_table: bool

    @property
    def merit(self) -> _Merit:
        is_named = self.is_table and self.header is not None and _is_name(self.header.label)
        explained = len(self.labelled) - len(self.strays) - len(self.classes)
        return _Merit(is_named, len(self.classes) > 1, explained, self.is_table)

    @property
    def division(self) -> tuple[bool, ...]:
        """Which rows are in the first one's class, whatever the classes are called."""
        return tuple(row.label == self.labelled[0].label for row in self.labelled)


def label_lines(lines: Sequence[str], options: ReadOptions) -> Labelling:
    """Lines as a table with quoted cells or as raw text with a label at one end."""
    filled = [
        (k, line.strip("\n "))
        for k, line in enumerate(lines, 1)
        if line.strip(_SEPARATORS + ' \n"')
    ]
    readings: list[Labelling | None] = []
    for separator in options.separator or _SEPARATORS + " ":
        if not any(separator in line for _, line in filled):
            continue
        if separator != " ":
            with suppress(InputError):  # The quotes are not those of a table.
                rows = list(Dialect(separator).rows(lines, 1, strict=True))
                readings += _by_column(rows, options.header)
        readings += _at_either_end(filled, separator, options.header)
    return _best(readings)


def label_rows(rows: list[Row], has_header: bool | None) -> Labelling:
    """Rows that a format has already divided into cells."""
    return _best(list(_by_column(rows, has_header)))


def _at_either_end(
    lines: list[tuple[int, str]], separator: str, has_header: bool | None
) -> Iterator[Labelling | None]:
    """The label is what follows the last separator or precedes the first. The rest is raw."""
    last = ((k, *line.rpartition(separator)) for k, line in lines)
    first = ((k, *line.partition(separator)[::-1]) for k, line in lines)
    for parts in (last, first):
        entries = [
            LabelledLine(k, found and label.strip(), text.strip())
            for k, text, found, label in parts
        ]
        yield _plausible(entries, has_header, is_table=False)


def _by_column(rows: list[Row], has_header: bool | None) -> Iterator[Labelling | None]:
    """The wordiest column holds the texts, and any other may hold the labels."""
    rows = [(k, stripped) for k, cells in rows if any(stripped := [c.strip() for c in cells])]
    width = mode(len(cells) for _, cells in rows) if rows else 0
    if not 2 <= width <= _MOST_COLUMNS:
        return
    # A row with cells to spare has an unquoted separator in it, and cannot be trusted.
    rows = [(k, [""] * width if any(cells[width:]) else cells + [""] * width) for k, cells in rows]
    text = max(range(width), key=lambda c: wordiness([cells[c] for _, cells in rows]))
    for label in sorted(set(range(width)) - {text}):
        entries = [LabelledLine(k, cells[label], cells[text]) for k, cells in rows]
        yield _plausible(entries, has_header, is_table=True)


def wordiness(cells: list[str]) -> int:
    """Letters, each distinct cell counted once: long IDs and repeated names are not texts."""
    sample = set(cells[:: len(cells) // 200 + 1])
    return sum(sum(map(str.isalpha, cell)) + 4 * cell.count(" ") for cell in sample)


def _best(candidates: list[Labelling | None]) -> Labelling:
    """The best reading, which has exactly two classes."""
    readings = list(filter(None, candidates))
    if not readings:
        raise NoLabels(
            "Its lines do not begin or end with one of two labels. Give each text a line, "
            "with a tab or a comma before or after its label, as in “Great value, 1”."
        )
    best = max(readings, key=lambda reading: reading.merit)
    if len(best.classes) != 2:
        raise class_count_error(sorted(best.classes.values(), key=label_order))
    rivals = [each for each in readings if each.is_table and each.merit == best.merit]
    if len({each.division for each in rivals}) > 1:
        columns = listing([(each.header or each.labelled[0]).label for each in rivals])
        raise InputError(
            f"Several columns could hold the classes: {columns}. "
            "Head the right one “label”, or remove the others."
        )
    return best


def _plausible(
    rows: list[LabelledLine], has_header: bool | None, is_table: bool
) -> Labelling | None:
    """These rows as a reading, if nearly all have one of a few labels, shorter than the texts."""
    checkpoint()
    given, rows = (rows[0], rows[1:]) if has_header and rows else (None, rows)
    labels = dict.fromkeys(row.label for row in rows)
    key_of = {label: word_key(label) for label in labels if _could_be_class(label)}
    # Counting distinct texts keeps a repeated header from being a class. Among equals the later
    # label comes first, for the same reason.
    distinct = dict.fromkeys((row.label, row.text) for row in reversed(rows) if row.text)
    sizes = Counter(key_of[label] for label, _ in distinct if label in key_of)
    largest = sizes.most_common(_MOST_CLASSES)
    keys = {key for k, (key, size) in enumerate(largest) if k < 2 or size >= _FEWEST_IN_A_CLASS}
    classes = {key: label for label, key in key_of.items() if key in keys}
    labelled = [row for row in rows if row.text and key_of.get(row.label) in keys]
    if len(labelled) < 2 or sum(len(row.text) - len(row.label) for row in labelled) <= 0:
        return None
    if not any(letter.isalpha() for row in labelled for letter in row.text):
        return None

    above = rows[: rows.index(labelled[0])] if has_header is None else []
    headers = (row for row in above if row.label and row.text)
    header = max(headers, key=lambda row: _is_name(row.label), default=None)
    titles = above.index(header) if header else 0
    if titles > min(_MOST_TITLES, len(labelled) / 2):
        return None
    if header and largest[0][1] == 1 and not _is_name(header.label):
        return None  # Any two lines would do as well as these.
    header = header or given
    kept = {row.line for row in labelled}
    strays = [row for row in rows[titles:] if row.line not in kept]
    strays = [row for row in strays if not (header and row[1:] == header[1:])]
    if len(strays) > _MOST_STRAYS * (len(rows) - titles):
        return None
    return Labelling(header, labelled, strays, classes, is_table)


def _is_name(label: str) -> bool:
    return bool(_LABEL_NAME.fullmatch(label.casefold()))


def _could_be_class(label: str) -> bool:
    """A minus sign and “none” can name a class, though they stand for no number."""
    is_missing = lacks_value(label) and label.casefold() not in ("-", "−", "none")
    return bool(_LABEL.fullmatch(label)) and not (is_missing or _is_name(label))
