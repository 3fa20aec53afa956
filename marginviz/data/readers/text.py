"""Bytes as lines of text."""

import codecs
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from marginviz.data.readers.context import START_BYTES, Progress, ReadContext
from marginviz.data.readers.limits import MOST_ROWS, check_shape
from marginviz.learn.errors import InputError

_BLOCK = 2**15
_BYTES_COUNTED = 2**17
LONGEST_LINE = 1_000_000
_OPENING_LINES = 200
_OPENING_CHARACTERS = 2**15
#: Lines that may hold titles, comments or declarations in a file with the most rows allowed.
_SPARE_LINES = 20_000
_LINES_ABOVE = rb"(?:\xef\xbb\xbf)?(?:[^\r\n]*+(?>\r\n?|\n)){%d}"
#: Among digits, a Western £, ° or µ is taken for Thai. See docs/tables.md.
_MISTAKEN_ENCODINGS = ("cp874", "tis-620")


@dataclass(frozen=True)
class Text:
    """Text that is decoded a block at a time, so that it is never in memory twice.

    It runs from `first_line` to the end of the block in which `size` bytes are passed.
    """

    data: bytes
    encoding: str
    size: int
    first_line: int

    @classmethod
    def of(cls, data: bytes, context: ReadContext) -> "Text":
        size = min(len(data), START_BYTES) if context.start_only else len(data)
        # Counting line ends refuses an overlong file at once. The exact count comes with the rows.
        if size > MOST_ROWS:
            check_shape(count_lines(data) - _SPARE_LINES)
        encoding = context.options.encoding or _detect_encoding(data, size)
        context.record(encoding=encoding, is_complete=size == len(data))
        if not (context.options.encoding or encoding.lower().startswith("utf") or data.isascii()):
            context.record(
                encoding_advice=f"Its encoding was taken to be {encoding}. If that is wrong, "
                "choose another, as with --encoding cp1252."
            )
        return cls(data, encoding, size, (context.options.skip_rows or 0) + 1)

    @classmethod
    def of_string(cls, text: str, context: ReadContext) -> "Text":
        data = text.encode(errors="replace")
        return cls(data, "utf-8", len(data), (context.options.skip_rows or 0) + 1)

    def lines(self, progress: Progress) -> Iterator[str]:
        """Every line, ending in a line feed whichever system wrote it."""
        return chain.from_iterable(map(io.StringIO, self.blocks(progress)))

    def opening(self) -> list[str]:
        """The first lines that are neither blank nor comments: enough to tell the format by."""
        opening: list[str] = []
        characters = 0
        for line in self.lines(Progress()):
            if line.strip() and not line.startswith(("# ", "#\n", "% ", "%\n", "```")):
                opening.append(line[:_OPENING_CHARACTERS])
                characters += len(line)
            if len(opening) == _OPENING_LINES or characters > _OPENING_CHARACTERS:
                break
        return opening

    def utf8_start(self) -> int | None:
        """Where the first line is in `data`, if `blocks` would change nothing but the line ends."""
        data, codec = self.data, codecs.lookup(self.encoding).name
        is_utf8 = codec.startswith("utf-8") or (codec == "ascii" and data.isascii())
        # One byte is found far sooner than three.
        has_inner_mark = data.find(b"\xef", 1) > 0 and data.find(codecs.BOM_UTF8, 1) > 0
        if not is_utf8 or has_inner_mark or b"\0" in data or b"\n" not in data:
            return None
        above = re.match(_LINES_ABOVE % (self.first_line - 1), data)
        return above.end() if above else None

    def blocks(self, progress: Progress) -> Iterator[str]:
        """Whole lines, some thousands at a time."""
        source = io.BytesIO(self.data)
        with io.TextIOWrapper(source, self.encoding) as stream:
            try:
                deque(islice(stream, min(self.first_line - 1, len(self.data))), maxlen=0)
                while block := stream.read(_BLOCK) + stream.readline(LONGEST_LINE):
                    if len(block) == _BLOCK + LONGEST_LINE:
                        raise InputError(
                            f"It has a line of more than {LONGEST_LINE:,} characters. "
                            "A table needs a line for each point: export it as CSV."
                        )
                    progress.report(min(source.tell() / self.size, 1))
                    # Fixed-width exports pad with NUL, and files joined end to end keep their BOMs.
                    yield block.replace("\0", "").replace("\ufeff", "")
                    if self.size < min(source.tell(), len(self.data)):
                        break
            except UnicodeError as error:
                raise InputError(
                    f"It was read as {self.encoding} text, but part of it is not. "
                    "Save it as UTF-8, or choose another encoding."
                ) from error


def count_lines(data: bytes) -> int:
    """How many line ends there are. NumPy counts several times as fast as `bytes` does."""
    parts = np.array_split(np.frombuffer(data, np.uint8), len(data) // _BYTES_COUNTED + 1)
    return sum(int(np.count_nonzero(part == ord("\n"))) for part in parts) or data.count(b"\r")


def _detect_encoding(data: bytes, size: int) -> str:
    import chardet

    encoding = chardet.detect(
        data,
        max_bytes=2 * size + 1,  # The only accent may be in the last row that is read.
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=_MISTAKEN_ENCODINGS,
    )["encoding"]
    if encoding is None:
        raise InputError(
            "It is neither text nor a workbook, nor any other format that holds a table. "
            "Export the table as CSV or xlsx."
        )
    return encoding
