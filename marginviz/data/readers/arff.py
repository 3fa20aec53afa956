"""Weka's attribute-relation file format, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from marginviz.data.readers.context import ReadContext
from marginviz.data.readers.grid import Grid, Row, batches_of, gathered
from marginviz.data.readers.text import Text
from marginviz.learn.errors import InputError
from marginviz.learn.prose import quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
_NEEDS_TOKENS = re.compile(r"""['"%{\s]""")
_NUMERIC_TYPES = ("numeric", "real", "integer")


@dataclass(frozen=True)
class _Attribute:
    name: str
    is_numeric: bool
    classes: list[str]

    @property
    def omitted(self) -> str:
        """The value that a sparse row leaves out: 0, or the first class declared."""
        return "0" if self.is_numeric else "".join(self.classes[:1])


def is_arff(opening: list[str]) -> bool:
    first = next((line for line in map(str.lstrip, opening) if not line.startswith("%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: Text, context: ReadContext) -> Grid:
    """Weka takes the last nominal attribute for the class."""
    numbered = enumerate(map(str.strip, text.lines(context.splitting)), text.first_line)
    lines = ((number, line) for number, line in numbered if line and line[0] != "%")
    attributes = _declarations(lines)
    numbers, columns = gathered(batches_of(_rows(lines, attributes)), len(attributes))
    if not len(numbers):
        raise InputError("It has no rows after @data. Check that it was saved in full.")
    nominal = {k: each.classes for k, each in enumerate(attributes) if not each.is_numeric}
    label = max((k for k, classes in nominal.items() if classes), default=None)
    return Grid([each.name for each in attributes], [*columns], numbers, label, nominal)


def _declarations(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    """Read up to and including @data."""
    attributes = []
    for number, line in lines:
        if line.lower().startswith("@attribute"):
            attributes.append(_attribute(number, line))
        elif line.lower().startswith("@data") and attributes:
            return attributes
    raise InputError(
        "It begins as ARFF, but lacks @attribute lines followed by @data. "
        "Check that it was saved in full."
    )


def _attribute(number: int, line: str) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(line)
    if match is None:
        raise InputError(f"Line {number:,} should read “@attribute name type”. Complete it.")
    name, kind = _unquoted(match[1]), match[2]
    if kind.lower().startswith("relational"):
        raise InputError(
            f"{quoted(name)} on line {number:,} is a table within the table. "
            "Flatten it in Weka first."
        )
    classes = map(" ".join, _fields(kind)) if kind.startswith("{") else ()
    return _Attribute(name, kind.lower().startswith(_NUMERIC_TYPES), list(classes))


def _rows(lines: Iterator[tuple[int, str]], attributes: list[_Attribute]) -> Iterator[Row]:
    for number, line in lines:
        cells = _cells(number, line, attributes) if _NEEDS_TOKENS.search(line) else line.split(",")
        if len(cells) > len(attributes) and not any(cells[len(attributes) :]):
            del cells[len(attributes) :]
        if len(cells) != len(attributes):
            raise InputError(
                f"Line {number:,} has {len(cells):,} values for {len(attributes):,} attributes. "
                "Write ? for a missing value, and quote a value that holds a comma."
            )
        yield number, cells


def _cells(number: int, line: str, attributes: list[_Attribute]) -> list[str]:
    if "{" in _TOKEN.findall(line)[1:]:
        raise InputError(
            f"Line {number:,} gives its row a weight, but here all points count alike. "
            "Remove the weights in braces."
        )
    fields = _fields(line)
    if line.startswith("{"):
        return _sparse_cells(number, fields, attributes)
    if len(fields) == 1:  # Weka also takes spaces and tabs between values.
        return fields[0]
    return [" ".join(words) for words in fields]


def _sparse_cells(number: int, fields: list[list[str]], attributes: list[_Attribute]) -> list[str]:
    cells = [attribute.omitted for attribute in attributes]
    for index, *value in filter(None, fields):
        if not (value and index.isdecimal() and len(index) < 10 and int(index) < len(cells)):
            raise InputError(
                f"Line {number:,} has {quoted(index[:40])} where an attribute's index, from 0 to "
                f"{len(cells) - 1:,}, and its value should be. Correct that row."
            )
        cells[int(index)] = " ".join(value)
    return cells


def _fields(line: str) -> list[list[str]]:
    """The words between commas, without quotes, braces or a final comment."""
    fields: list[list[str]] = [[]]
    for token in _TOKEN.findall(line):
        if token == ",":
            fields.append([])
        elif token[0] not in "%{}":
            fields[-1].append(_unquoted(token))
    return fields


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], token[1:-1])
