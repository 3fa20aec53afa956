"""An immutable table of named columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from marginviz.learn.arrays import Floats, Indices, frozen
from marginviz.learn.dataset import label_order

#: A column with more distinct numbers than this is taken for measurements, not for classes.
MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or words stored as indices into `levels`. NaN marks a missing value.

    Either kind can hold the labels. A class is identified by its entry in `values`.
    """

    name: str
    values: Floats
    levels: Sequence[str] = ()
    #: The cells of an ID as the file has them, if `values` would not give them back, as with 007.
    #: That of a row which has been added or moved is empty.
    written: NDArray[np.object_] | None = None

    def __post_init__(self) -> None:
        frozen(self.values)

    @classmethod
    def of_words(cls, name: str, words: Iterable[str]) -> "Column":
        """A text column in which an empty word is a missing value."""
        words = list(words)
        levels = sorted(set(words) - {""}, key=label_order)
        code = {level: float(index) for index, level in enumerate(levels)}
        return cls(name, np.array([code.get(word, np.nan) for word in words]), tuple(levels))

    @property
    def is_numeric(self) -> bool:
        return not self.levels

    @cached_property
    def classes(self) -> Floats:
        """The distinct values, in label order."""
        if self.is_numeric:
            return np.unique(self.values[~np.isnan(self.values)])
        return np.arange(len(self.levels), dtype=float)

    def cell(self, row: int) -> str:
        return (self.written is not None and self.written[row]) or self.text(self.values[row])

    def take(self, rows: Indices) -> "Column":
        written = None if self.written is None else self.written[rows]
        return Column(self.name, self.values[rows], self.levels, written)

    def inserted(self, places: Indices, other: "Column") -> "Column":
        written = self.written
        if written is not None:
            written = np.insert(written, places, "" if other.written is None else other.written)
        return Column(self.name, np.insert(self.values, places, other.values), self.levels, written)

    def with_values(self, rows: Indices, new: Floats, written: object = "") -> "Column":
        values, texts = self.values.copy(), None if self.written is None else self.written.copy()
        values[rows] = new
        if texts is not None:
            texts[rows] = written
        return Column(self.name, values, self.levels, texts)

    def text(self, value: float) -> str:
        """How one of this column's values is written."""
        if np.isnan(value):
            return ""
        return f"{value:.15g}" if self.is_numeric else self.levels[int(value)]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is worked out.

    `skip_rows` counts the lines above the header, or above the data if there is no header.
    """

    header: bool | None = None
    skip_rows: int | None = None
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class ResolvedReadOptions(ReadOptions):
    """How a file was read. Whatever is None does not apply to its format.

    `note` tells of a doubt or an omission. `encoding_advice` is for any refusal that a wrong guess
    at the encoding could have caused. Each is a whole sentence, or empty.
    """

    sheets: tuple[str, ...] = ()
    is_complete: bool = True
    note: str = ""
    encoding_advice: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length.

    `lines` holds each row's line in its source file, from 1, and 0 for a row added since.
    It is None where there is no file to point to. `declared_label` is the column that the file
    itself marks as the classes. Neither it nor `reading` is saved with a scene.
    """

    name: str
    columns: tuple[Column, ...]
    lines: Indices | None = None
    declared_label: int | None = None
    reading: ResolvedReadOptions | None = None
    #: Each row's number, from 1 and rising, once a deletion has made that differ from its place.
    kept_numbers: Indices | None = None

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def numbers(self) -> Indices:
        """What the user knows the rows by. A row keeps its number when others are deleted."""
        return self.numbers_of(np.arange(len(self)))

    @property
    def last_number(self) -> int:
        return int(self.numbers_of(len(self) - 1)) if len(self) else 0

    def numbers_of(self, rows: Indices | int) -> Indices:
        return np.asarray(rows) + 1 if self.kept_numbers is None else self.kept_numbers[rows]

    def rows_after(self, number: int) -> Indices:
        kept = self.kept_numbers
        return np.arange(number if kept is None else kept.searchsorted(number, "right"), len(self))

    def find(self, numbers: Indices) -> Indices:
        """The row of each number, or −1 where there is none."""
        if self.kept_numbers is None or not len(self):
            return np.where(numbers <= len(self), numbers - 1, -1)
        rows = self.kept_numbers.searchsorted(numbers).clip(max=len(self) - 1)
        return np.where(self.kept_numbers[rows] == numbers, rows, -1)

    def take(self, rows: Indices) -> "Table":
        """These rows, which must rise, with their numbers."""
        lines = None if self.lines is None else self.lines[rows]
        return self._of([each.take(rows) for each in self.columns], lines, self.numbers_of(rows))

    def merged(self, other: "Table") -> "Table":
        """With rows of other numbers, each in its place. They must have the same columns."""
        places = (numbers := self.numbers).searchsorted(other.numbers)
        pairs = zip(self.columns, other.columns, strict=True)
        lines = self.lines
        if lines is not None:
            lines = np.insert(lines, places, 0 if other.lines is None else other.lines)
        columns = [own.inserted(places, new) for own, new in pairs]
        return self._of(columns, lines, np.insert(numbers, places, other.numbers))

    def with_columns(self, changed: dict[int, Column]) -> "Table":
        """A place past the last column adds one."""
        return replace(self, columns=(*(dict(enumerate(self.columns)) | changed).values(),))

    def _of(self, columns: list[Column], lines: Indices | None, numbers: Indices) -> "Table":
        kept = numbers if len(numbers) and numbers[-1] > len(numbers) else None
        return replace(self, columns=(*columns,), lines=lines, kept_numbers=kept)

    @property
    def numeric(self) -> list[int]:
        """The columns that can be an axis."""
        return [index for index, column in enumerate(self.columns) if column.is_numeric]
