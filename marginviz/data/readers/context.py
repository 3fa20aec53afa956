"""One load of a file: what was asked for, how far it has come, and what it has found out."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from marginviz.data.table import ReadOptions, ResolvedReadOptions
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

#: How much is read when only the start is wanted.
START_BYTES = 2**20
START_CELLS = 200_000


class ReadError(InputError):
    """A refusal, with as much as was known of the file by then."""

    def __init__(self, message: str, reading: ResolvedReadOptions) -> None:
        super().__init__(message)
        self.reading = reading


@dataclass(frozen=True)
class Progress:
    """A stretch of the whole load, which runs from 0 to 1."""

    listener: Callable[[float], None] | None = None
    start: float = 0.0
    length: float = 1.0

    @classmethod
    def heard_by(cls, listener: Callable[[float], None] | None) -> "Progress":
        """A whole load, whose listener hears at most a thousand steps, and none backwards."""
        heard = -1.0

        def pass_on(fraction: float) -> None:
            nonlocal heard
            if listener is not None and round(fraction, 3) > heard:
                heard = round(fraction, 3)
                listener(heard)

        return cls(pass_on)

    def part(self, start: float, end: float) -> "Progress":
        """The stretch between two fractions of this one."""
        return Progress(self.listener, self._overall(start), (end - start) * self.length)

    def report(self, fraction: float) -> None:
        """Tell the listener, or raise `Cancelled` if the load is no longer wanted."""
        checkpoint()
        if self.listener is not None:
            self.listener(self._overall(fraction))

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * self.length


@dataclass
class ReadContext:
    options: ReadOptions = field(default_factory=ReadOptions)
    progress: Progress = field(default_factory=Progress)
    start_only: bool = False
    reading: ResolvedReadOptions = field(default_factory=ResolvedReadOptions)

    def __post_init__(self) -> None:
        self.splitting, self.judging = self.progress.part(0, 0.6), self.progress.part(0.6, 1)

    @contextmanager
    def reading_of(self, source: str) -> Iterator[None]:
        """Check the options, and put the name of the source to any refusal."""
        try:
            _check(self.options)
            yield
        except InputError as error:
            message = f"Cannot read {source}. {error} {self.reading.encoding_advice}"
            raise ReadError(message.strip(), self.reading) from error

    def record(self, **found: Any) -> None:
        self.reading = replace(self.reading, **found)

    def offer_sheets(self, names: Sequence[str]) -> None:
        """Record the tables that a file holds, and refuse a request for any other."""
        self.record(sheets=tuple(names))
        if self.options.sheet is not None and self.options.sheet not in names:
            choices = ", ".join(map(quoted, names))
            raise InputError(f"It has no {quoted(self.options.sheet)}. Choose among {choices}.")

    def finished(self) -> ResolvedReadOptions:
        self.progress.report(1)
        return self.reading


def _check(options: ReadOptions) -> None:
    if (options.skip_rows or 0) < 0:
        raise InputError("The number of rows to skip is negative. Give 0 or more.")
    separator = options.separator
    if separator is not None and (len(separator) != 1 or separator in "\"'\r\n\0"):
        raise InputError("A separator is one character, and not a quote. Give one such as “;”.")
    try:
        io.TextIOWrapper(io.BytesIO(), options.encoding or "utf-8").close()
    except (LookupError, ValueError) as error:
        raise InputError(
            f"There is no encoding {quoted(str(options.encoding))}. Try utf-8, cp1252 or utf-16."
        ) from error
