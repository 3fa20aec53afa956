"""The CSV of points that marginviz writes. Its form is known, so nothing is guessed or merged."""

import re
from dataclasses import replace

import numpy as np

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.readers.columns import typed_columns
from marginviz.data.readers.context import Progress, ReadContext
from marginviz.data.readers.delimited import split_text
from marginviz.data.readers.dialect import Dialect
from marginviz.data.readers.grid import Grid, TextColumn, gathered
from marginviz.data.readers.layout import Layout
from marginviz.data.readers.text import Text
from marginviz.data.table import Column, Table
from marginviz.learn.arrays import Floats

CLASS, HELD_OUT, SIGN, INDEX = "class", "held_out", "class_sign", "class_index"
_FIGURES = ["m", "loss", "slack", "alpha", "support_vector"]
_CELL = r'(?:"(?:[^"]|"")*"|[^",]*),'
_HEADER = re.compile(rf'(?=({_CELL})+?"?{CLASS}"?,)({_CELL})+"?({SIGN}|{INDEX})"?\n?')
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?")
#: Where a formula would begin. In much of Europe a spreadsheet splits cells at semicolons.
_CELL_START, _FORMULA = "(?:^|(?<=;))", r"""(?=[\x00-\x20"']*[-+=@－＋＝＠])"""


def defused(name: str) -> str:
    """So that no spreadsheet takes it for a formula. A class called -1 is only a number."""
    return name if _NUMBER.fullmatch(name) else re.sub(_CELL_START + _FORMULA, "'", name)


def is_exported(text: Text) -> bool:
    return bool(_HEADER.fullmatch(next(text.lines(Progress()))))


def holds_exported_points(table: Table) -> bool:
    names = [column.name for column in table.columns]
    return (names[-1] in (SIGN, INDEX) and CLASS in names[1:]) or holds_exported_plane(table)


def holds_exported_plane(table: Table) -> bool:
    """Two axes and two classes, also once they are saved in another format, or without signs."""
    names = [column.name for column in table.columns[2:]]
    if names[:1] != [CLASS] or names[1:6] not in (_FIGURES, [SIGN], [HELD_OUT, SIGN]):
        return False
    across, up, label = table.columns[:3]
    return across.is_numeric and up.is_numeric and len(label.classes) >= 2


def exported_choice(table: Table) -> ColumnSelection | None:
    """The features and classes of exported points, unless they are those of a plain plane."""
    if not holds_exported_points(table) or holds_exported_plane(table):
        return None
    label = _label_place([column.name for column in table.columns])
    return ColumnSelection((*range(label),), label, (*table.columns[label].classes.tolist(),))


def read_exported(name: str, text: Text, context: ReadContext) -> Table:
    line, header = next(Dialect().rows(text.lines(Progress()), text.first_line))
    body, layout = replace(text, first_line=line + 1), Layout(header, line + 1, ",")
    lines, cells = gathered(split_text(body, Dialect(), layout, context.splitting), len(header))
    names = [_restored(cell) for cell in header]
    if len(lines):
        columns = typed_columns(Grid(names, [*cells], lines), ",", context.judging)
    else:
        columns = [Column(each, np.empty(0)) for each in names]
    label = _label_place(names)
    for k in range(label):
        if not columns[k].is_numeric:
            columns[k] = Column.of_words(names[k], map(_restored, cells[k]))
    columns[label] = _classes(cells[label], columns[-1].values)
    return Table(name, tuple(columns), lines, label, context.finished())


def _label_place(names: list[str]) -> int:
    """A feature may be called `class` too, but no figure is."""
    return len(names) - 1 - names[::-1].index(CLASS)


def _restored(cell: str) -> str:
    return re.sub(f"{_CELL_START}'{_FORMULA}", "", cell)


def _classes(cells: TextColumn, signs: Floats) -> Column:
    """In the order of their signs or indices. Of two, one without points gets a plain name."""
    written = Column.of_words(CLASS, map(str.strip, cells))
    known, levels = ~np.isnan(written.values), [_restored(level) for level in written.levels]
    codes = written.values[known].astype(int)
    votes = (np.bincount(codes, np.nan_to_num(signs[known])) / np.bincount(codes)).tolist()
    for name, sign in (("negative", -1), ("positive", 1)):
        if len(levels) < 2 and not any(sign * vote > 0 for vote in votes):
            levels.append(f"not {name}" if name in levels else name)
            votes.append(sign)
    order = np.argsort(votes, kind="stable")
    values = written.values.copy()
    values[known] = np.argsort(order)[codes]
    return replace(written, values=values, levels=tuple(levels[k] for k in order))
