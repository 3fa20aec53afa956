"""Users' files and pasted cells, read into a `Table`. The rules are in docs/tables.md.

files → workbook ──────────┬→ layout → body ─┬→ grid → columns → decimals, numerals, words
      → text → delimited ──┘                 │
             → arff ─────────────────────────┘
             → libsvm
"""

from marginviz.data.readers.files import TABLE_SUFFIXES, read_pasted, read_table
from marginviz.data.readers.load import ReadError
from marginviz.data.table import Reading, ReadOptions

__all__ = ["TABLE_SUFFIXES", "ReadError", "ReadOptions", "Reading", "read_pasted", "read_table"]
