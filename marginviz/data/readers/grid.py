"""A table's cells as text, held by pyarrow until each column can be judged as a whole.

pyarrow is imported on first use. Values go in and out through buffers, because its own
conversions import pandas wherever that is installed, which takes longer than most loads.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from marginviz.data.readers.limits import check_shape
from marginviz.learn.arrays import Floats, Indices, Mask, frozen
from marginviz.learn.cancel import checkpoint

#: A line or sheet row's number from 1, and its cells.
Row: TypeAlias = tuple[int, list[str]]
#: The lines of some rows, and their cells by column.
Batch: TypeAlias = tuple[Indices, list["TextColumn"]]

_ROWS_PER_BATCH = 500
_FEW_ROWS = 20_000
#: It spreads a number over all 64 bits, and loses none.
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class TextColumn:
    """One column's text: a pyarrow string array without nulls.

    A column of words may be coded, as a dictionary array. It must be `decoded` to be searched
    for characters or patterns, or changed.
    """

    array: Any

    @classmethod
    def of(cls, cells: Collection[str]) -> "TextColumn":
        encoded = [cell.encode(errors="replace") for cell in cells]
        return cls._of_buffers(np.cumsum([0, *map(len, encoded)], dtype="i4"), b"".join(encoded))

    @classmethod
    def joined(cls, parts: Sequence["TextColumn"]) -> "TextColumn":
        import pyarrow

        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        return cls(pyarrow.concat_arrays([part.array for part in parts]))

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, rows: slice | Indices) -> "TextColumn":
        if isinstance(rows, slice):
            return TextColumn(self.array[rows])
        return TextColumn(self.array.take(_to_arrow(rows)))

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(part.array.to_pylist() for _, part in self.slices())

    def slices(self, size: int = 2**16) -> Iterator[tuple[int, "TextColumn"]]:
        """Stretches short enough to cancel between, each with the row at which it starts."""
        for start in range(0, len(self), size):
            checkpoint()
            yield start, self[start : start + size]

    def spellings(self) -> "TextColumn":
        """Every cell at least once."""
        return TextColumn(getattr(self.array, "dictionary", self.array))

    def decoded(self) -> "TextColumn":
        return TextColumn(self.array.cast("string"))

    def has(self, characters: bytes) -> bool:
        """Whether any cell has any of these."""
        return any(map(self._buffers()[1].__contains__, characters))

    def matches(self, pattern: str) -> Mask:
        """Where a regular expression, in RE2's syntax, is found."""
        return to_numpy(self._call("match_substring_regex", pattern).cast("uint8"), "?")

    def among(self, words: Collection[str]) -> Mask:
        return to_numpy(self._call("is_in", TextColumn.of(words).array).cast("uint8"), "?")

    def rows_with(self, word: str) -> Indices:
        same = self._call("equal", TextColumn.of([word]).array[0])
        return np.flatnonzero(to_numpy(same.cast("uint8"), "?"))

    def end_in_digits(self) -> Mask:
        offsets, data = self._buffers()
        last = np.frombuffer(b" " + data, np.uint8)[offsets[1:]]
        return (last - ord("0") < 10) & (offsets[1:] > offsets[:-1])

    def trimmed(self) -> "TextColumn":
        return TextColumn(self._call("ascii_trim_whitespace")) if self.has(b" \t") else self

    def lowered(self) -> "TextColumn":
        return TextColumn(self._call("ascii_lower"))

    def with_marks_swapped(self) -> "TextColumn":
        offsets, data = self._buffers()
        return self._of_buffers(offsets, data.translate(bytes.maketrans(b".,", b",.")))

    def replaced(self, rows: Indices, cells: Collection[str]) -> "TextColumn":
        if not len(rows):
            return self
        sources = np.arange(len(self))
        sources[rows] = len(self) + np.arange(len(rows))
        return TextColumn.joined([self, TextColumn.of(cells)])[sources]

    def floats(self) -> Floats:
        """Raises ValueError unless every cell is a number as programs write them."""
        return to_numpy(self.array.cast("float64"), "f8")

    def distinct(self) -> tuple["TextColumn", Indices]:
        """The different cells in order of appearance, and each row's place among them."""
        is_long = len(self) > _FEW_ROWS and not hasattr(self.array, "dictionary")
        if is_long and self[:_FEW_ROWS]._differ_at_ends() and self._differ_at_ends():
            return self, np.arange(len(self))
        encoded = self.array.dictionary_encode()
        return TextColumn(encoded.dictionary), to_numpy(encoded.indices, "i4")

    def _differ_at_ends(self) -> bool:
        """Whether eight bytes from each end tell all cells apart. For IDs, that spares hashing."""
        offsets, data = self._buffers()
        lengths = np.diff(offsets)
        eights = np.ndarray(len(data) + 1, "<u8", data + bytes(8), strides=1)
        own_bytes = np.array([256**k - 1 for k in range(9)], np.uint64)[np.minimum(lengths, 8)]
        first, last = eights[offsets[:-1]], eights[offsets[:-1] + np.maximum(lengths - 8, 0)]
        marks = np.sort((first & own_bytes).byteswap() * _ODD + (last & own_bytes))
        return bool((marks[1:] != marks[:-1]).all())

    def _call(self, function: str, *arguments: object) -> Any:
        import pyarrow.compute

        return getattr(pyarrow.compute, function)(self.array, *arguments)

    def _buffers(self) -> tuple[NDArray[np.int32], bytes]:
        """Where each cell starts and the last one ends, in the UTF-8 of them all."""
        _, starts, data = self.array.buffers()
        offsets = np.frombuffer(starts, np.int32, len(self) + 1, 4 * self.array.offset)
        return offsets - offsets[0], data[offsets[0] : offsets[-1]].to_pybytes()

    @classmethod
    def _of_buffers(cls, offsets: NDArray[np.int32], data: bytes) -> "TextColumn":
        import pyarrow

        buffers = map(pyarrow.py_buffer, (offsets, data))
        return cls(pyarrow.StringArray.from_buffers(len(offsets) - 1, *buffers))


def sort_order(*keys: TextColumn | Floats) -> Indices:
    """The rows in order of the first key, and then of the others."""
    import pyarrow.compute

    arrays = [key.array if isinstance(key, TextColumn) else _to_arrow(key) for key in keys]
    batch = pyarrow.RecordBatch.from_arrays(arrays, list(map(str, range(len(keys)))))
    by = [(name, "ascending") for name in batch.schema.names]
    return to_numpy(pyarrow.compute.sort_indices(batch, sort_keys=by), "i8")


def to_numpy(array: Any, kind: str) -> NDArray[Any]:
    skipped = array.offset * np.dtype(kind).itemsize
    return np.frombuffer(array.buffers()[1], kind, len(array), skipped)


def _to_arrow(values: NDArray[Any]) -> Any:
    import pyarrow

    buffers = [None, pyarrow.py_buffer(np.ascontiguousarray(values))]
    return pyarrow.Array.from_buffers(pyarrow.from_numpy_dtype(values.dtype), len(values), buffers)


@dataclass
class Grid:
    """What a reader found. A column is text, unless its numbers are beyond doubt.

    `nominal` has the columns that are declared to be words, with any classes that they list.
    """

    names: list[str]
    columns: list[TextColumn | Floats]
    lines: Indices | None = None
    label: int | None = None
    nominal: dict[int, list[str]] = field(default_factory=dict)


def batches_of(rows: Iterable[Row]) -> Iterator[Batch]:
    """The rows must be equally wide."""
    rows = iter(rows)
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        checkpoint()
        lines, cells = zip(*batch, strict=True)
        yield np.array(lines), [TextColumn.of(each).trimmed() for each in zip(*cells, strict=True)]


def gathered(batches: Iterable[Batch], width: int) -> Batch:
    check_shape(0, width)
    lines, count = [np.empty(0, np.intp)], 0
    parts: list[list[TextColumn]] = [[] for _ in range(width)]
    for numbers, columns in batches:
        lines.append(numbers)
        check_shape(count := count + len(numbers), width)
        for part, cells in zip(parts, columns, strict=True):
            part.append(cells)
    return frozen(np.concatenate(lines)), [TextColumn.joined(parts.pop(0)) for _ in range(width)]
