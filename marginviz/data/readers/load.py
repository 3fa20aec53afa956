"""One load of a file: what was asked for, and what has been found out so far."""

from dataclasses import dataclass, field, replace
from typing import Any

from marginviz.data.table import Reading, ReadOptions
from marginviz.learn.errors import InputError


class ReadError(InputError):
    """A refusal, with as much as was known of the file by then."""

    def __init__(self, message: str, reading: Reading) -> None:
        super().__init__(message)
        self.reading = reading


@dataclass
class Load:
    options: ReadOptions = field(default_factory=ReadOptions)
    start_only: bool = False
    reading: Reading = field(default_factory=Reading)

    def record(self, **found: Any) -> None:
        self.reading = replace(self.reading, **found)
