"""A fit's rows and weights as CSV, and the way back from exported points.

Encode them as `utf-8-sig`: without the mark, Excel garbles names such as x₁.
"""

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
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.scene.fit_state import FitState
from marginviz.scene.source import Holdout, TableSource

_BATCH = 10_000
#: What a text file cannot hold. No name from a table has these.
_UNWRITABLE = re.compile(r"[\0\ufeff\ud800-\udfff]")


def points_csv(state: FitState) -> str:
    source, points = state.scene.source, state.scene.dataset
    figures = {CLASS: _classes(points), **_figures(state), SIGN: points.y.astype(int)}
    return _written([*map(_cell, source.feature_names), *figures], [*points.X.T, *figures.values()])


def texts_csv(state: FitState) -> str:
    texts, dataset = state.scene.corpus_source.corpus.texts, state.scene.dataset
    scores = {"score": dataset.y * state.figures["m"] + 0.0} if state.fit else {}
    columns = {"text": _cells(texts), "label": _classes(dataset), **scores, **_figures(state)}
    return _written(columns, [*columns.values()])


def weights_csv(state: FitState) -> str:
    """A row for each feature, and last of all one for b."""
    if obstacle := weights_obstacle(state):
        raise InputError(obstacle)
    assert state.fit is not None
    scene = state.scene
    columns = {
        "term" if scene.is_text else "feature": _cells([*scene.source.feature_names, "(bias b)"]),
        "weight": state.fit.theta + 0.0,
    }
    if scene.is_text:
        occurrences = scene.corpus_source.dictionary.occurrences.sum(axis=0)
        columns["occurrences"] = np.array([*occurrences.tolist(), ""], dtype=object)
    return _written(columns, [*columns.values()])


def weights_obstacle(state: FitState) -> str | None:
    if not state.scene.model.is_linear:
        return "With a kernel, the weights are not those of your features. Use the linear kernel."
    return None if state.fit else f"There are no weights. {state.message}"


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


def _classes(dataset: Dataset) -> NDArray[Any]:
    negative, positive = map(_cell, dataset.class_names)
    if negative == positive or not (negative and positive):
        negative, positive = f"{negative} (−1)".strip(), f"{positive} (+1)".strip()
    return np.array([negative, positive], dtype=object)[dataset.labels]


def _cells(names: Iterable[str]) -> NDArray[Any]:
    return np.array([_cell(name) for name in names], dtype=object)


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
