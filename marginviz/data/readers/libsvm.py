"""LIBSVM's format: a label, then index:value pairs. An absent index is 0."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from marginviz.data.readers.context import ReadContext
from marginviz.data.readers.grid import Grid, Row, batches_of, gathered
from marginviz.data.readers.limits import MOST_COLUMNS, check_shape
from marginviz.data.readers.text import Text
from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError

_PAIRS = re.compile(r"(?:\d++:[^\s:]++\s*+)*+")
#: Stricter than the format, so that a table with a time of day in it is not taken for one.
_TELLING_LINE = re.compile(r"[^\s:,;|]+(?: qid:\d+)?(?: \d+:[^\s:,;|]+)+")
_QUERY = re.compile(r"^qid:\S+\s*")
_ROWS_PER_BATCH = 2_000


def is_libsvm(opening: list[str]) -> bool:
    """Most lines that have more than a label must fit, so that one slip gets its own message."""
    # A very long line is cut short, perhaps in the middle of a pair.
    starts = [line.partition("#")[0].split()[:20] for line in opening]
    fits = [bool(_TELLING_LINE.fullmatch(" ".join(words))) for words in starts if len(words) > 1]
    return 2 * sum(fits) > len(fits)


def read_libsvm(text: Text, context: ReadContext) -> Grid:
    """The label comes last, so that feature 1 is column 1."""
    pairs = _Pairs()
    rows = _labels(enumerate(text.lines(context.splitting), text.first_line), pairs)
    lines, labels = gathered(batches_of(rows), 1)
    features = pairs.by_name()
    return Grid([*features, "label"], [*features.values(), *labels], lines, len(features))


@dataclass
class _Pairs:
    """Every row's pairs end to end, and the position at which each row's pairs end."""

    indices: "array[int]" = field(default_factory=lambda: array("H"))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    ends: "array[int]" = field(default_factory=lambda: array("q", [0]))

    def add_row(self, number: int, text: str) -> None:
        words = text.replace(":", " ").split()
        try:
            if "_" in text or not _PAIRS.fullmatch(text):
                raise ValueError(text)
            indices = list(map(int, words[::2]))
            self.values.extend(map(float, words[1::2]))
        except ValueError as error:
            raise InputError(
                f"Line {number:,} is not a label followed by pairs of numbers such as 3:0.5, "
                "as the other lines are. Correct it or remove it."
            ) from error
        if indices and max(indices) >= MOST_COLUMNS:
            raise InputError(
                f"Line {number:,} has feature {max(indices):,}, and indices must be below "
                f"{MOST_COLUMNS:,}. Select a few features, and number them from 1."
            )
        if len(set(indices)) < len(indices):
            raise InputError(f"Line {number:,} gives one index two values. Remove one of them.")
        self.indices.extend(indices)
        self.ends.append(len(self.indices))

    def by_name(self) -> dict[str, Floats]:
        """A column for every index from 1 (or from 0, if that is used) to the highest."""
        indices, values, ends = map(np.asarray, (self.indices, self.values, self.ends))
        first, last, count = int(indices.min(initial=1)), int(indices.max(initial=1)), len(ends) - 1
        check_shape(count, last + 1 - first)
        dense = np.zeros((last + 1, count))
        for start in range(0, count, _ROWS_PER_BATCH):
            checkpoint()
            bounds = ends[start : start + _ROWS_PER_BATCH + 1]
            rows = start + np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
            dense[indices[bounds[0] : bounds[-1]], rows] = values[bounds[0] : bounds[-1]]
        return {f"feature {index}": dense[index] for index in range(first, last + 1)}


def _labels(lines: Iterator[tuple[int, str]], pairs: _Pairs) -> Iterator[Row]:
    """Yield each row's label, and leave the rest of the row in `pairs`."""
    for number, line in lines:
        words = line.partition("#")[0].replace("−", "-").split(maxsplit=1)
        if not words:
            continue
        label, rest = words[0], "".join(words[1:])
        if ":" in label or "," in label:
            raise InputError(
                f"Line {number:,} begins with “{label[:40]}”, not with one label. "
                "Give every row exactly one."
            )
        pairs.add_row(number, _QUERY.sub("", rest) if rest.startswith("q") else rest)
        yield number, [label]
