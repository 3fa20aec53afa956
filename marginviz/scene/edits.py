"""Edits: each takes a scene and returns a new one. `rows` are rows of the scene's table."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column
from marginviz.learn.arrays import LARGEST_VALUE, Floats, Indices
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.weights import HEAVIEST, LIGHTEST
from marginviz.scene import model_edits
from marginviz.scene.display import Display
from marginviz.scene.scene import Line, Scene
from marginviz.scene.source import TableSource


def add_points(scene: Scene, X: Floats, label: int) -> Scene:
    """New training rows of one class. Their cells in the columns that are not chosen stay empty.

    A `label` past the last class begins a new one.
    """
    scene, cell = _with_class(scene, label)
    cells = _feature_cells(scene.table_source, X)
    cells[scene.table_source.columns.label] = np.full(len(X), cell)
    if (weight := scene.table_source.columns.weight) is not None:
        cells[weight] = np.ones(len(X))

    def extended(index: int, values: Floats) -> Floats:
        return np.append(values, cells.get(index, np.full(len(X), np.nan)))

    return _with_columns(scene, extended, lambda marks: np.pad(marks, (0, len(X))))


def delete_points(scene: Scene, rows: Indices) -> Scene:
    if not len(rows):
        return scene
    remaining = partial(np.delete, obj=rows)
    scene = _with_columns(scene, lambda _, values: remaining(values), remaining)
    return _without_empty_classes(scene)


def move_points(scene: Scene, rows: Indices, X: Floats) -> Scene:
    return _with_cells(scene, rows, _feature_cells(scene.table_source, X))


def relabel_points(scene: Scene, rows: Indices, label: int) -> Scene:
    """A `label` past the last class begins a new one."""
    scene, cell = _with_class(scene, label)
    cells = {scene.table_source.columns.label: np.full(len(rows), cell)}
    return _without_empty_classes(_with_cells(scene, rows, cells))


def flip_points(scene: Scene, rows: Indices) -> Scene:
    """Each takes the next class, and those of the last the first."""
    scene = _with_two_words(scene)
    source, dataset = scene.table_source, scene.dataset
    following = np.roll(_class_cells(source), -1)[dataset.labels[dataset.rows.searchsorted(rows)]]
    return _without_empty_classes(_with_cells(scene, rows, {source.columns.label: following}))


def weigh_points(scene: Scene, rows: Indices, weight: Floats | float) -> Scene:
    """If the rows have no weights yet, the table gets a column for them."""
    source = scene.table_source
    if (index := source.columns.weight) is None:
        table, index = source.table, len(source.table.columns)
        names = ("weight", *(f"weight {k}" for k in range(2, index + 3)))
        name = next(name for name in names if all(name != each.name for each in table.columns))
        table = replace(table, columns=(*table.columns, Column(name, np.ones(len(table)))))
        scene = with_weight_column(replace(scene, source=replace(source, table=table)), index)
    return _with_cells(scene, rows, {index: np.full(len(rows), weight)})


def weights_of(scene: Scene, rows: Indices) -> Floats:
    source = scene.table_source
    if source.columns.weight is None:
        return np.ones(len(rows))
    return source.table.columns[source.columns.weight].values[rows]


def scale_weights(scene: Scene, rows: Indices, factor: float) -> Scene:
    """They stop at the lightest and the heaviest that a weight can be."""
    return weigh_points(scene, rows, np.clip(factor * weights_of(scene, rows), LIGHTEST, HEAVIEST))


def with_threshold(scene: Scene, threshold: float) -> Scene:
    return scene if threshold == scene.threshold else replace(scene, threshold=threshold)


def with_weight_column(scene: Scene, index: int | None) -> Scene:
    """Unlike other columns, these leave the points where they are, and the pins with them."""
    source = scene.table_source
    if index == source.columns.weight:
        return scene
    choice, as_chosen = replace(source.columns, weight=index), source.as_chosen or source.columns
    return replace(scene, source=replace(source, columns=choice, as_chosen=as_chosen))


def new_class_name(source: TableSource) -> str:
    """What the class would be called that the next new point begins."""
    column = source.table.columns[source.columns.label]
    if column.is_numeric:
        return column.text(_new_cell(source))
    names = (f"class {k}" for k in itertools.count(len(source.columns.classes) + 1))
    return next(name for name in names if name not in source.class_names)


def with_source(scene: Scene, source: TableSource) -> Scene:
    """Other data. A line, pin or view that was set for the old data means nothing for the new."""
    if (holdout := scene.source.holdout) and source.holdout in (None, holdout):
        source = source.with_holdout(holdout.share, holdout.seed)
    return Scene(
        source, _for_classes(scene.model, source), display=scene.display.with_view_of(Display())
    )


def with_choice(scene: Scene, choice: ColumnSelection) -> Scene:
    if choice == scene.table_source.columns:
        return scene
    return with_source(scene, replace(scene.table_source, columns=choice, as_chosen=None))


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


def _feature_cells(source: TableSource, X: Floats) -> dict[int, Floats]:
    """By column. A point stops at the largest value that a table holds."""
    return dict(source.columns.cells(source.table, np.clip(X, -LARGEST_VALUE, LARGEST_VALUE)))


def _with_class(scene: Scene, label: int) -> tuple[Scene, float]:
    """The scene with this class in it, and the class's label cell."""
    scene = _with_two_words(scene)
    source = scene.table_source
    cells, column = _class_cells(source), source.table.columns[source.columns.label]
    if label < len(cells):
        return scene, cells[label]
    if column.is_numeric:
        cell = _new_cell(source)
    else:
        levels = (*dict.fromkeys([*column.levels, name := new_class_name(source)]),)
        scene, cell = _with_levels(scene, levels), float(levels.index(name))
    return _with_classes(scene, (*source.columns.classes, cell)), cell


def _new_cell(source: TableSource) -> float:
    """A whole number that no label has."""
    used = [*source.table.columns[source.columns.label].classes[-1:], *_class_cells(source)]
    return float(np.floor(max(used)) + 1)


def _without_empty_classes(scene: Scene) -> Scene:
    """A class goes with its last point, but two always stay."""
    classes = scene.table_source.columns.classes
    if len(classes) == 2 or scene.dataset.can_be_fitted:
        return scene
    sizes = scene.dataset.class_sizes
    count = max(2, sum(size > 0 for size in sizes))
    kept = sorted(range(len(classes)), key=lambda k: not sizes[k])[:count]
    return _with_classes(scene, tuple(classes[k] for k in sorted(kept)))


def _with_classes(scene: Scene, classes: tuple[float | None, ...]) -> Scene:
    source = scene.table_source
    choice, as_chosen = replace(source.columns, classes=classes), source.as_chosen or source.columns
    source = replace(source, columns=choice, as_chosen=as_chosen)
    model = _for_classes(scene.model, source)
    return replace(scene, source=source, model=model, hand=None, start=None, threshold=0.0)


def _for_classes(model: ModelSpec, source: TableSource) -> ModelSpec:
    """Without the weights of classes that are not there."""
    if not isinstance(model.class_weight, tuple):
        return model
    kept = tuple(each for each in model.class_weight if each[0] in source.class_names)
    return model if kept == model.class_weight else replace(model, class_weight=kept or None)


def _with_two_words(scene: Scene) -> Scene:
    """Where the labels have only one word, 'the rest' needs one too."""
    source = scene.table_source
    has_one = len(source.table.columns[source.columns.label].levels) == 1
    return _with_levels(scene, source.class_names[::-1]) if has_one else scene


def _with_levels(scene: Scene, levels: tuple[str, ...]) -> Scene:
    source = scene.table_source
    columns, index = list(source.table.columns), source.columns.label
    columns[index] = replace(columns[index], levels=levels)
    return replace(scene, source=replace(source, table=replace(source.table, columns=(*columns,))))


def _class_cells(source: TableSource) -> list[float]:
    """The label cell for each class. 'The rest' is stood for by its first class."""
    named = [cell for cell in source.columns.classes if cell is not None]
    if len(named) == len(source.columns.classes):
        return named
    rest = (
        cell for cell in source.table.columns[source.columns.label].classes if cell not in named
    )
    return [float(next(rest, min(named) - 1)), *named]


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
