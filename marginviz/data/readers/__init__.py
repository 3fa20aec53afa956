"""Users' files and pasted cells, read into a `Table`. The rules are in docs/tables.md.

`dispatch` chooses a reader. Each gives a `Grid` of cells, and `columns` makes numbers or words of
them. `layout` finds the header and the data in delimited text and in workbooks.
"""

from marginviz.data.readers.context import ReadError
from marginviz.data.readers.dispatch import TABLE_SUFFIXES, read_pasted, read_table
from marginviz.data.table import ReadOptions, ResolvedReadOptions

__all__ = [
    "TABLE_SUFFIXES",
    "ReadError",
    "ReadOptions",
    "ResolvedReadOptions",
    "read_pasted",
    "read_table",
]
