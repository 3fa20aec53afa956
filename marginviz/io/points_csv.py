"""The points on the plane as CSV, with what the fit says of each, and the way back."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.readers.exported import CLASS, HELD_OUT, SIGN, defused, holds_exported_points
from marginviz.data.table import Table
from marginviz.learn.arrays import frozen
from marginviz.learn.cancel import checkpoint
from marginviz.scene.fit_state import FitState
from marginviz.scene.source import Holdout, TableSource

_BATCH = 10_000
#: What a text file cannot hold. No name from a table has these.
_UNWRITABLE = re.compile(r"[\0\ufeff\ud800-\udfff]")


def points_csv(state: FitState) -> str:
    """Encode it as `utf-8-sig`: without the mark, Excel garbles names such as x₁."""
    source, points = state.scene.source, state.scene.dataset
    negative, positive = map(_cell, source.class_names)
    if negative == positive or not (negative and positive):
        negative, positive = f"{negative} (−1)".strip(), f"{positive} (+1)".strip()
    classes = np.array([negative, positive], dtype=object)[(points.y > 0).astype(int)]
    figures = {CLASS: classes, **_figures(state), SIGN: points.y.astype(int)}
    return _written([*map(_cell, source.feature_names), *figures], [*points.X.T, *figures.values()])


def source_of(table: Table, choice: ColumnSelection) -> TableSource:
    """A table that has just been read. Exported points get their test set back."""
    if holds_exported_points(table):
        for column in table.columns[3:]:
            if column.name == HELD_OUT and 0 < (rows := column.values == 1).sum() < len(rows):
                return TableSource(
                    table, choice, holdout=Holdout(float(rows.mean()), 0, frozen(rows))
                )
    return TableSource(table, choice)


def _figures(state: FitState) -> dict[str, NDArray[Any]]:
    source, fit = state.scene.source, state.fit
    figures: dict[str, NDArray[Any]] = {}
    if fit:
        figures |= {name: values + 0.0 for name, values in state.figures.items()}  # No −0.
        figures["support_vector"] = state.scene.dataset.joined(fit.support, False).astype(int)
    if source.holdout:
        figures[HELD_OUT] = source.dataset.held_out.astype(int)
    return figures


def _cell(name: str) -> str:
    return defused(" ".join(_UNWRITABLE.sub(" ", name).split()))


def _written(header: Iterable[str], columns: list[NDArray[Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(header)
    for first in range(0, len(columns[0]), _BATCH):
        checkpoint()
        batch = (column[first : first + _BATCH].tolist() for column in columns)
        writer.writerows(zip(*batch, strict=True))
    return text.getvalue()
