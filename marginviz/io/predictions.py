"""A fit applied to another table, written as that table with `score` and `predicted`."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from marginviz.data.column_selection import indicated_levels
from marginviz.data.new_rows import NewRows, read_new_rows
from marginviz.data.readers.cell_parsing import lacks_value, unit_of
from marginviz.data.readers.context import Progress
from marginviz.data.readers.exported import defused
from marginviz.data.readers.grid import TextColumn
from marginviz.data.table import ReadOptions
from marginviz.io.atomic import is_same_file, write_atomically
from marginviz.io.csv_export import class_cells, csv_text, unused_name
from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted, number, quoted
from marginviz.learn.solvers.solution import Status
from marginviz.scene.fit_state import FitState

_ROWS_AT_ONCE, _MOST_CAUSES = 5000, 6
_MAY_BE_A_FORMULA = r"""(^|;)[\x00-\x20"']*[-+=@－＋＝＠]"""
#: Such as a negative number or a telephone number, which can call nothing.
_ONLY_DIGITS = r"^[-+][-\d .,()/]*$"


class _Predictions(NamedTuple):
    """A row that has none has a score of NaN."""

    scores: Floats
    labels: Indices


def prediction_obstacle(state: FitState) -> str | None:
    if state.scene.is_text:
        return "Only a fit to a table can be applied to another file, and this one is to texts."
    return None if state.fit else f"There is no fit to apply. {state.message}".strip()


def write_predictions(
    state: FitState,
    table: Path,
    output: Path,
    options: ReadOptions | None = None,
) -> list[str]:
    """It returns a summary, in sentences."""
    if obstacle := prediction_obstacle(state):
        raise InputError(obstacle)
    if is_same_file(output, table):
        raise InputError(f"“{output.name}” is the table, and would be lost. Give another name.")
    source, used = state.scene.table_source, state.scene.dataset.rows
    chosen = (source.table.columns[k] for k in source.columns.columns)
    fitted = [replace(column, values=column.values[used]) for column in chosen]
    rows = read_new_rows(table, fitted, options)
    scores, labels = found = _predict(state, rows)
    added = [unused_name(name, rows.names) for name in ("score", "predicted")]
    own = [*map(_harmless, rows.cells)]
    results = (scores + 0.0).astype(object), class_cells(state.scene.dataset)[labels]
    text = csv_text(
        [*map(defused, rows.names), *added],
        [*(cells for cells, _ in own), *(np.where(np.isnan(scores), "", each) for each in results)],
    )
    write_atomically(output, text.encode("utf-8-sig", errors="replace"))
    notes = [*_summary(state, rows, found), *rows.notes]
    if added != ["score", "predicted"]:
        notes.append(f"To keep the names apart, the new columns are “{added[0]}” and “{added[1]}”.")
    if changed := sum(count for _, count in own):
        notes.append(f"{counted(changed, 'cell')} got an apostrophe, so as not to be a formula.")
    return notes


def _predict(state: FitState, rows: NewRows) -> _Predictions:
    assert state.fit is not None
    source = state.scene.table_source
    levels = [indicated_levels(source.table.columns[k]) for k in source.columns.columns]
    usable = np.flatnonzero(np.logical_and.reduce([np.isfinite(each) for each in rows.values]))
    count = len(rows.values[0])
    scores, labels = np.full(count, np.nan), np.zeros(count, dtype=np.intp)
    for first in range(0, len(usable), _ROWS_AT_ONCE):
        checkpoint()
        batch = usable[first : first + _ROWS_AT_ONCE]
        features = [
            values[batch, None] == np.array(words) if words else values[batch]
            for values, words in zip(rows.values, levels, strict=True)
        ]
        X = np.column_stack(features).astype(float)
        scores[batch], labels[batch] = _decide(state.fit.classifier, X, state.scene.threshold)
    return _Predictions(np.where(np.isfinite(scores), scores, np.nan), labels)


@np.errstate(all="ignore")
def _decide(classifier: Classifier, X: Floats, threshold: float) -> _Predictions:
    """Of several classes the score is the winner's: one against one, its sum over its pairs."""
    scores = classifier.scores(X)
    if not isinstance(classifier, MulticlassClassifier):
        return _Predictions(scores, (scores > threshold).astype(np.intp))
    scheme, labels = classifier.scheme, classifier.predict(X)
    if scheme.largest_wins:
        return _Predictions(scores.max(axis=1), labels)
    sides = np.column_stack([split.signs(labels) for split in scheme.splits])
    return _Predictions((scores * sides).sum(axis=1), labels)


def _harmless(cells: TextColumn) -> tuple[TextColumn, int]:
    """With no cell that a spreadsheet would run, and how many had to change for that."""
    rows = np.flatnonzero(cells.matches(_MAY_BE_A_FORMULA) & ~cells.matches(_ONLY_DIGITS))
    changes = {
        row: defused(cell)
        for row, cell in zip(rows.tolist(), cells[rows], strict=True)
        if unit_of(cell) is None and not lacks_value(cell)
    }
    return cells.replaced(np.array([*changes], dtype=np.intp), changes.values()), len(changes)


def _summary(state: FitState, rows: NewRows, found: _Predictions) -> list[str]:
    scene, scored = state.scene, ~np.isnan(found.scores)
    names = scene.source.class_names
    counts = np.bincount(found.labels[scored], minlength=len(names))
    shares = ", ".join(f"{n:,} {quoted(name)}" for n, name in zip(counts, names, strict=True))
    rule = f", at a threshold of {number(scene.threshold)}" * bool(scene.threshold)
    lines = [f"Predicted {counts.sum():,} of {counted(len(scored), 'row')}{rule}: {shares}."]
    if not scored.all():
        lines.append(_unscored(rows.faults, ~scored))
    if state.fit and state.fit.status is not Status.OPTIMAL:
        lines.append(state.message)
    return lines


def _unscored(faults: dict[str, Mask], left: Mask) -> str:
    """Each row counts once, under its first cause."""
    total, counts = int(left.sum()), {}
    for cause, rows in (faults | {"a score too large to work out": left}).items():
        counts[cause], left = int((rows & left).sum()), left & ~rows
    worst = sorted(filter(counts.get, counts), key=lambda cause: -counts[cause])[:_MOST_CAUSES]
    causes = [f"{counts[cause]:,} with {cause}" for cause in worst]
    if others := total - sum(counts[cause] for cause in worst):
        causes.append(f"{others:,} for other columns")
    return f"No prediction for {counted(total, 'row')}: {'; '.join(causes)}."
