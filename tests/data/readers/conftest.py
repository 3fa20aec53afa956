import math

import pytest

from marginviz.data.readers import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read that."""

    def read(content, name="table.csv", progress=None, start_only=False, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, progress, ReadOptions(**options), start_only=start_only)

    return read


@pytest.fixture
def contents():
    """A table as a plain dictionary of lists, with None for a missing value."""

    def value(column, code):
        if math.isnan(code):
            return None
        return float(code) if column.is_numeric else column.text(code)

    return lambda table: {
        column.name: [value(column, code) for code in column.values] for column in table.columns
    }
