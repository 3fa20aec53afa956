"""A fit's rows and weights as CSV, and the way back from exported points.

Encode them as `utf-8-sig`: without the mark, Excel garbles names such as x₁.
"""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginviz.data.column_selection import ColumnSelection, Feature, indicated_levels
from marginviz.data.readers.cell_parsing import lacks_value, unit_of
from marginviz.data.readers.exported import (
    CLASS,
    HELD_OUT,
    INDEX,
    SIGN,
    WEIGHT,
    defused,
    holds_exported_points,
)
from marginviz.data.readers.grid import TextColumn
from marginviz.data.table import Column, Table
from marginviz.learn.arrays import Indices, frozen
from marginviz.learn.cancel import checkpoint
from marginviz.learn.dataset import Dataset, label_order
from marginviz.learn.errors import InputError
from marginviz.scene import edits
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene
from marginviz.scene.source import Holdout, TableSource

_CELLS_AT_ONCE = 100_000
_RESULTS = (
    *(CLASS, "predicted", "score", "m", "loss", "slack", "alpha", "support_vector"),
    *(HELD_OUT, SIGN, INDEX),
)
#: What a text file cannot hold. No name from a table has these.
_UNWRITABLE = re.compile(r"[\0\ufeff\ud800-\udfff]")


def points_csv(state: FitState) -> str:
    """Of the whole fit, whichever of its problems is on show."""
    state = replace(state, scene=edits.with_display(state.scene, split=None))
    scene, points = state.scene, state.scene.dataset
    order = (SIGN, points.y.astype(int)) if scene.is_binary else (INDEX, points.labels)
    features = [*_features(scene.table_source)]
    names, columns = zip(
        *features,
        (CLASS, class_cells(points)[points.labels]),
        *([] if scene.is_binary and scene.is_planar and not scene.threshold else _verdicts(state)),
        *_figures(state).items(),
        *([] if points.weights is None else [(WEIGHT, points.weights)]),
        *_other_columns(scene.table_source, [name for name, _ in features]),
        order,
        strict=True,
    )
    return csv_text(names, [*columns])


def texts_csv(state: FitState) -> str:
    texts, dataset = state.scene.corpus_source.corpus.texts, state.scene.dataset
    scores = {"score": dataset.y * state.figures["m"] + 0.0} if state.fit else {}
    labels = class_cells(dataset)[dataset.labels]
    columns = {"text": _cells(texts), "label": labels, **scores, **_figures(state)}
    return csv_text(columns, [*columns.values()])


def weights_csv(state: FitState) -> str:
    """A row for each feature, and last of all one for b. Each row of w has a column."""
    if obstacle := weights_obstacle(state):
        raise InputError(obstacle)
    assert state.fit is not None
    scene = state.scene
    columns = {
        "term" if scene.is_text else "feature": _cells([*scene.source.feature_names, "(bias b)"]),
        **dict(zip(_headings("weight", scene), state.fit.coefficients + 0.0, strict=True)),
    }
    if scene.is_text:
        occurrences = scene.corpus_source.dictionary.occurrences.sum(axis=0)
        columns["occurrences"] = np.array([*occurrences.tolist(), ""], dtype=object)
    return csv_text(columns, [*columns.values()])


def weights_obstacle(state: FitState) -> str | None:
    if not state.scene.model.is_linear:
        return "With a kernel, the weights are not those of your features. Use the linear kernel."
    return None if state.fit else f"There are no weights. {state.message}"


def source_of(table: Table, choice: ColumnSelection) -> TableSource:
    """A table that has just been read. Exported points get their test set and weights back."""
    holdout, first = None, (table.declared_label or 2) + 1
    for k, column in enumerate(table.columns[first:] * holds_exported_points(table), first):
        if column.name == HELD_OUT and 0 < (rows := column.values == 1).sum() < len(rows):
            holdout = Holdout(float(rows.mean()), 0, frozen(rows))
        is_free = choice.weight is None and k not in (*choice.columns, choice.label)
        if column.name == WEIGHT and is_free:
            choice = replace(choice, weight=k)
    return TableSource(table, choice, holdout=holdout)


def unused_name(name: str, taken: Collection[str]) -> str:
    """With a number after it, if need be."""
    names = (f"{name} {k}" if k > 1 else name for k in range(1, len(taken) + 2))
    return next(each for each in names if each not in taken)


def _other_columns(source: TableSource, features: list[str]) -> Iterator[tuple[str, NDArray[Any]]]:
    """The label is among them if “the rest” hides its words. Earlier results are not.

    Where rows are left out and there is no ID to join by, their numbers follow.
    """
    table, choice, rows = source.table, source.columns, source.dataset.rows
    used = {*choice.columns, choice.weight, None if choice.classes[0] is None else choice.label}
    taken, was_exported = {*features, *_RESULTS, WEIGHT}, holds_exported_points(table)
    for k, column in enumerate(table.columns):
        if k in used or (was_exported and column.name.partition(": ")[0] in _RESULTS):
            continue
        taken.add(name := unused_name(_cell(column.name), taken))
        values = column.values[rows]
        known, cells = ~np.isnan(values), np.full(len(rows), "", dtype=object)
        if not column.is_numeric:
            cells[known] = _cells(column.levels)[values[known].astype(int)]
        else:
            are_whole = ((values[known] % 1 == 0) & (abs(values[known]) < 2**53)).all()
            cells[known] = values[known].astype(np.int64 if are_whole else float)
        if column.written is not None:
            written = column.written[rows]
            cells = np.where(written == "", cells, _cells(written))
        yield name, cells
    numbers = source.dataset.numbers
    has_gaps = len(numbers) and numbers[-1] > len(numbers)
    if has_gaps and not (source.recipe or source.id_column):
        yield unused_name("row", taken), numbers


def _features(source: TableSource) -> Iterator[tuple[str, NDArray[Any]]]:
    """The chosen columns. Words that would be read as other features give way to indicators."""
    table, rows = source.table, source.dataset.rows
    for k in source.columns.columns:
        column = table.columns[k]
        if _reads_back_as_words(column, rows):
            yield _cell(column.name), _cells(column.levels)[column.values[rows].astype(int)]
            continue
        for feature in (Feature(k, level) for level in indicated_levels(column) or [None]):
            yield _cell(feature.name(table)), feature.values(table, rows)


def _reads_back_as_words(column: Column, rows: Indices) -> bool:
    """Every word must occur, keep its spelling and its place, and not pass for a number."""
    words = list(column.levels)
    if all(map(lacks_value, words)) or len(np.unique(column.values[rows])) < len(words):
        return False
    are_plain = all(word and _line(word) == word and unit_of(word) is None for word in words)
    return are_plain and words == sorted(set(words), key=label_order)


def _verdicts(state: FitState) -> list[tuple[str, NDArray[Any]]]:
    """The predictions are those that the errors are counted by."""
    fit, points = state.fit, state.scene.dataset
    if fit is None or state.training is None:
        return []
    predicted = points.joined(state.training.predicted, state.test.predicted if state.test else 0)
    scores = fit.classifier.scores(points.X).reshape(len(points), -1).T + 0.0
    headings = _headings("score", state.scene)
    return [("predicted", class_cells(points)[predicted]), *zip(headings, scores, strict=True)]


def _headings(figure: str, scene: Scene) -> list[str]:
    """One for each row of w."""
    if scene.is_binary:
        return [figure]
    names = class_cells(scene.dataset)
    scheme = scene.model.scheme_type(len(names))
    rows = (
        names
        if scheme.largest_wins
        else [f"{names[j]} against {names[i]}" for i, j in scheme.splits]
    )
    return [f"{figure}: {row}" for row in rows]


def _figures(state: FitState) -> dict[str, NDArray[Any]]:
    source, fit = state.scene.source, state.fit
    figures: dict[str, NDArray[Any]] = {}
    if fit:
        figures |= {name: values + 0.0 for name, values in state.figures.items()}  # No −0.
        figures["support_vector"] = state.scene.dataset.joined(fit.support, False).astype(int)
    if source.holdout:
        figures[HELD_OUT] = source.dataset.held_out.astype(int)
    return figures


def class_cells(dataset: Dataset) -> NDArray[Any]:
    """Where some are blank or alike, each gets its sign or index."""
    names = [*map(_cell, dataset.class_names)]
    if len(set(names) - {""}) < len(names):
        marks = ("−1", "+1") if dataset.is_binary else range(len(names))
        names = [f"{name} ({mark})".strip() for name, mark in zip(names, marks, strict=True)]
    return np.array(names, dtype=object)


def _cells(names: Iterable[str]) -> NDArray[Any]:
    return np.array([_cell(name) for name in names], dtype=object)


def _cell(name: str) -> str:
    return defused(_line(name))


def _line(name: str) -> str:
    return " ".join(_UNWRITABLE.sub(" ", name).split())


def csv_text(header: Iterable[str], columns: Sequence[NDArray[Any] | TextColumn]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(header)
    size = _CELLS_AT_ONCE // len(columns)
    for first in range(0, len(columns[0]), size):
        checkpoint()
        parts = (column[first : first + size] for column in columns)
        batch = (part if isinstance(part, TextColumn) else part.tolist() for part in parts)
        writer.writerows(zip(*batch, strict=True))
    return text.getvalue()
