"""Edits: each takes a scene and returns a new one. `rows` are rows of the scene's table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginviz.data.column_selection import ColumnSelection
from marginviz.learn.arrays import LARGEST_VALUE, Floats, Indices
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.solvers.solver import EXACT
from marginviz.scene import model_edits
from marginviz.scene.scene import Line, Scene
from marginviz.scene.source import TableSource


def add_points(scene: Scene, places: Floats, label: int) -> Scene:
    """New training rows of one class. Their cells in the columns that are not shown stay empty."""
    scene, choice = _with_two_classes(scene), scene.table_source.columns
    X = scene.projection.unproject(places)
    cells = _feature_cells(choice, X)
    cells[choice.label] = np.full(len(X), _class_cells(scene.table_source)[label])

    def extended(index: int, values: Floats) -> Floats:
        return np.append(values, cells.get(index, np.full(len(X), np.nan)))

    return _with_columns(scene, extended, lambda marks: np.pad(marks, (0, len(X))))


def delete_points(scene: Scene, rows: Indices) -> Scene:
    if not len(rows):
        return scene
    remaining = partial(np.delete, obj=rows)
    return _with_columns(scene, lambda _, values: remaining(values), remaining)


def move_points(scene: Scene, rows: Indices, places: Floats) -> Scene:
    choice, columns = scene.table_source.columns, scene.table_source.table.columns
    before = np.array([columns[index].values[rows] for index in (choice.x, choice.y)]).T
    X = scene.projection.unproject(places, before)
    return _with_cells(scene, rows, _feature_cells(choice, X))


def flip_points(scene: Scene, rows: Indices) -> Scene:
    scene = _with_two_classes(scene)
    source = scene.table_source
    positive = source.table.columns[source.columns.label].values[rows] == source.columns.positive
    flipped = np.where(positive, *_class_cells(source))
    return _with_cells(scene, rows, {source.columns.label: flipped})


def with_source(scene: Scene, source: TableSource) -> Scene:
    """Other data. A line, pin or view that was set for the old data means nothing for the new."""
    if (holdout := scene.source.holdout) and source.holdout in (None, holdout):
        source = source.with_holdout(holdout.share, holdout.seed)
    return Scene(source, scene.model, display=replace(scene.display, view=None))


def with_choice(scene: Scene, choice: ColumnSelection) -> Scene:
    if choice == scene.table_source.columns:
        return scene
    return with_source(scene, replace(scene.table_source, columns=choice))


def with_holdout(scene: Scene, share: float, seed: int) -> Scene:
    source = scene.source.with_holdout(share, seed)
    return scene if source is scene.source else replace(scene, source=source)


def with_display(scene: Scene, **changes: Any) -> Scene:
    """A pan or a zoom stops where the view would be too far out, or too narrow."""
    display = replace(scene.display, **changes)
    return scene if display.view and not display.view.is_usable else replace(scene, display=display)


def with_model(scene: Scene, **changes: Any) -> Scene:
    return with_whole_model(scene, replace(scene.model, **changes))


def with_whole_model(scene: Scene, model: ModelSpec) -> Scene:
    """A straight line, set by hand or to start from, gives way to a kernel."""
    if model == scene.model:
        return scene
    if model.is_linear:
        return replace(scene, model=model)
    return replace(scene, model=model, hand=None, start=None)


def with_option(scene: Scene, name: str, value: Any) -> Scene:
    """Other options give way to this one, and a line set by hand gives way to a solver."""
    scene = replace(scene, hand=None) if scene.hand and name == "solver" else scene
    return with_whole_model(scene, model_edits.with_option(scene.model, name, value))


def descend_from(scene: Scene, start: Line | None) -> Scene:
    solver = "gd" if scene.model.solver == EXACT else scene.model.solver
    return replace(with_option(scene, "solver", solver), start=start)


def _feature_cells(choice: ColumnSelection, X: Floats) -> dict[int, Floats]:
    """By column. A point stops at the largest value that a table holds."""
    across, up = np.clip(X, -LARGEST_VALUE, LARGEST_VALUE).T
    return {choice.x: across, choice.y: up}


def _with_two_classes(scene: Scene) -> Scene:
    """Where the labels have only one word, 'the rest' needs one too."""
    source = scene.table_source
    columns, index = list(source.table.columns), source.columns.label
    if len(columns[index].levels) != 1:
        return scene
    columns[index] = replace(columns[index], levels=source.class_names[::-1])
    return replace(scene, source=replace(source, table=replace(source.table, columns=(*columns,))))


def _class_cells(source: TableSource) -> tuple[float, float]:
    """The label cell for each class. 'The rest' is stood for by its first class."""
    choice = source.columns
    if choice.negative is not None:
        return choice.negative, choice.positive
    rest = (cell for cell in source.table.columns[choice.label].classes if cell != choice.positive)
    return float(next(rest, choice.positive - 1)), choice.positive


def _with_cells(scene: Scene, rows: Indices, cells: dict[int, Floats]) -> Scene:
    columns = scene.table_source.table.columns
    if all((columns[index].values[rows] == new).all() for index, new in cells.items()):
        return scene

    def changed(index: int, values: Floats) -> Floats:
        if index in cells:
            values = values.copy()
            values[rows] = cells[index]
        return values

    return _with_columns(scene, changed)


def _with_columns(
    scene: Scene,
    change: Callable[[int, Floats], Floats],
    resize: Callable[[NDArray[Any]], NDArray[Any]] = np.asarray,
) -> Scene:
    """`resize` does to the rows' line numbers and test flags what `change` does to their count."""
    table, holdout = scene.table_source.table, scene.table_source.holdout
    columns = tuple(replace(c, values=change(k, c.values)) for k, c in enumerate(table.columns))
    table = replace(
        table, columns=columns, lines=None if table.lines is None else resize(table.lines)
    )
    holdout = holdout and replace(holdout, rows=resize(holdout.rows))
    return replace(scene, source=replace(scene.table_source, table=table, holdout=holdout))
