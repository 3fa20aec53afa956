"""Users' files and pasted cells, read into a `Table`. The rules are in docs/tables.md.

`files` chooses a reader. Each gives a `Grid` of cells, and `columns` makes numbers or words of
them. `layout` finds the header and the data in delimited text and in workbooks.
"""

from marginviz.data.readers.files import TABLE_SUFFIXES, read_pasted, read_table
from marginviz.data.readers.load import ReadError
from marginviz.data.table import Reading, ReadOptions

__all__ = ["TABLE_SUFFIXES", "ReadError", "ReadOptions", "Reading", "read_pasted", "read_table"]
