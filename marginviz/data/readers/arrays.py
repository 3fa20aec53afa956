"""Formats that hold typed arrays: Parquet, NumPy's .npy and .npz, and MATLAB's .mat."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginviz.data.readers import isolated, limits
from marginviz.data.readers.context import START_CELLS, ReadContext
from marginviz.data.readers.grid import Grid, TextColumn, to_numpy
from marginviz.data.readers.limits import check_bytes, check_shape
from marginviz.learn.arrays import Floats
from marginviz.learn.cancel import Cancelled, checkpoint
from marginviz.learn.errors import InputError

_LABEL_NAME = re.compile(r"y|t|labels?|targets?|class(es)?|gnd", re.IGNORECASE)


def read_parquet(data: bytes, context: ReadContext) -> Grid:
    import pyarrow.parquet

    with _explaining_failures("Parquet"):
        file = pyarrow.parquet.ParquetFile(pyarrow.py_buffer(data))
        fields = list(file.schema_arrow)
        names = [each.name for each in fields if not pyarrow.types.is_nested(each.type)]
        if len(names) < len(fields):
            context.record(note="Columns of lists or records were left out.")
        check_shape(count := file.metadata.num_rows, len(names))
        batches, size = [], 0
        for batch in file.iter_batches(START_CELLS // len(names) + 1, columns=names):
            batches.append([_arrow_column(column) for column in batch.columns])
            size += sum(each.array.nbytes for each in batches[-1] if isinstance(each, TextColumn))
            check_bytes(size, "Unpacked, its text")
            context.splitting.report(min(len(batches) * len(batch) / count, 1))
            if context.start_only:
                context.record(is_complete=len(batch) == count)
                break
    columns: list[Any] = [
        TextColumn.joined(parts) if isinstance(parts[0], TextColumn) else np.concatenate(parts)
        for parts in zip(*batches, strict=True)
    ]
    return Grid(["row" if name == "__index_level_0__" else name for name in names], columns)


def _arrow_column(array: Any) -> Any:
    from pyarrow import types

    if types.is_integer(array.type) or types.is_floating(array.type):
        values = to_numpy(array.cast("float64", safe=False), "f8")
        return np.where(to_numpy(array.is_null().cast("uint8"), "?"), np.nan, values)
    return TextColumn(array.cast("string").fill_null(TextColumn.of([""]).array[0])).trimmed()


def read_numpy(data: bytes, context: ReadContext) -> Grid:
    with _explaining_failures("NumPy", "Arrays of objects are refused, as they can run code. "):
        stored = np.load(io.BytesIO(data), allow_pickle=False)
        return _of_variables(
            {"X": stored} if isinstance(stored, np.ndarray) else dict(stored), context
        )


def read_matlab(data: bytes, context: ReadContext) -> Grid:
    if data.startswith(b"MATLAB 7.3"):
        raise InputError("It is in MATLAB's HDF5 format. Save it again with the option -v7.")
    job = isolated.print_variables
    with isolated.output_of(job, data, [limits.MOST_CELLS], checkpoint) as (output, status):
        if status == isolated.TOO_MANY_CELLS:
            raise limits.too_many_cells()
        with _explaining_failures("MATLAB"):  # A process that failed has left no sound output.
            return _of_variables(dict(np.load(output)), context)


def _of_variables(variables: dict[str, NDArray[Any]], context: ReadContext) -> Grid:
    """A matrix, with the labels that go with it. Failing that, the vectors side by side."""
    arrays = {k: a.squeeze() for k, a in variables.items() if getattr(a, "size", 0) > 1}
    vectors = {k: a for k, a in arrays.items() if a.ndim == 1 and not a.dtype.names}
    matrices = [k for k, a in arrays.items() if a.dtype.names or a.ndim > 1]
    if matrices:
        context.offer_sheets(matrices)
        name = context.options.sheet or max(
            matrices, key=lambda k: (k in ("X", "x"), arrays[k].size)
        )
        context.record(sheet=name)
        columns, label = _of_matrix(name, arrays[name], vectors)
    else:
        count = max(map(len, vectors.values()), default=0)
        columns = {k: a for k, a in vectors.items() if len(a) == count}
        label = None if "x" in columns else next(filter(_LABEL_NAME.fullmatch, columns), None)
    names = list(columns)
    return Grid(
        names, list(map(_column, columns.values())), label=names.index(label) if label else None
    )


def _of_matrix(
    name: str, matrix: NDArray[Any], vectors: dict[str, NDArray[Any]]
) -> tuple[dict[str, NDArray[Any]], str | None]:
    """The columns by name, and the name of the labels. Xval goes with yval."""
    partner = re.sub("x", "y", name.casefold(), count=1)
    label = max(
        (k for k, vector in vectors.items() if len(vector) in (len(matrix), matrix.shape[-1])),
        key=lambda k: (k.casefold() == partner, bool(_LABEL_NAME.fullmatch(k))),
        default=None,
    )
    if label and len(vectors[label]) != len(matrix):
        if label.casefold() == partner or _LABEL_NAME.fullmatch(label):
            matrix = np.moveaxis(matrix, -1, 0)  # It has a column for each point.
        else:
            label = None
    check_shape(len(matrix), matrix[0].size)
    if matrix.dtype.names:
        columns = {field: matrix[field] for field in matrix.dtype.names}
    else:
        columns = {f"{name}{k}": a for k, a in enumerate(matrix.reshape(len(matrix), -1).T, 1)}
    return columns | ({label: vectors[label]} if label else {}), label


def _column(values: NDArray[Any]) -> TextColumn | Floats:
    if values.ndim > 1 or values.dtype.kind == "c":
        raise InputError("It holds complex numbers or nested arrays. Save a real matrix, X, and y.")
    check_shape(len(values))
    if values.dtype.kind in "biuf":
        return values.astype(float)
    return TextColumn.of(values.astype(str).tolist()).trimmed()


@contextmanager
def _explaining_failures(kind: str, advice: str = "") -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except (InputError, Cancelled):
        raise
    except Exception as error:  # None of these libraries has one error for a damaged file.
        raise InputError(
            f"It is a damaged {kind} file, or holds more than numbers and text. {advice}"
            "Save the table again, or export it as CSV."
        ) from error
