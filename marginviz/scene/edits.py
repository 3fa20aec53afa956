"""Edits: each takes a scene and returns a new one. `rows` are rows of the scene's table."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from marginviz.data.column_selection import MOST_CLASSES, ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.learn.arrays import LARGEST_VALUE, Floats, Indices, Mask
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.weights import HEAVIEST, LIGHTEST
from marginviz.scene import model_edits
from marginviz.scene.changes import Kind, Originals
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
    source = scene.table_source
    columns = (
        Column(each.name, cells.get(k, np.full(len(X), np.nan)))
        for k, each in enumerate(source.table.columns)
    )
    originals = source.changes.originals
    numbers = max(originals.count, source.table.last_number) + 1 + np.arange(len(X))
    new = Table("", (*columns,), kept_numbers=numbers)
    return _with_rows(scene, new, np.zeros(len(X), dtype=bool), originals)


def delete_points(scene: Scene, rows: Indices) -> Scene:
    if not len(rows):
        return scene
    source, table, holdout = scene.table_source, scene.table_source.table, scene.source.holdout
    originals = source.changes.originals.noting(table, rows)
    remaining = np.delete(np.arange(len(table)), rows)
    if holdout:
        originals = originals.noting_test_rows(table.numbers_of(rows[holdout.rows[rows]]))
        holdout = replace(holdout, rows=holdout.rows[remaining])
    source = replace(source, table=table.take(remaining), holdout=holdout, originals=originals)
    return _without_empty_classes(replace(scene, source=source))


def take_back(scene: Scene, chosen: Indices) -> Scene:
    """Undo these of the source's `changes`, whose places must rise. All other edits stay."""
    numbers, kinds = (each[chosen] for each in scene.table_source.changes.listed)
    # Added rows go last, or a class could be left empty for a moment, and be dropped.
    for place, kind in reversed([*enumerate(Kind)]):
        scene = _take_back(scene, kind, numbers[kinds == place])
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
        scene = _with_column(scene, index, lambda each: Column(name, np.ones(len(each))))
        scene = with_weight_column(scene, index)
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
    """A straight line, set by hand or to start from, gives way to a kernel. SMO takes no start."""
    if model == scene.model:
        return scene
    if model.is_linear:
        start = None if model.solver_type.solves_dual else scene.start
        return replace(scene, model=model, start=start)
    return replace(scene, model=model, hand=None, start=None)


def with_option(scene: Scene, name: str, value: Any) -> Scene:
    """Other options give way to this one, and a line set by hand gives way to a solver."""
    scene = replace(scene, hand=None) if scene.hand and name == "solver" else scene
    return with_whole_model(scene, model_edits.with_option(scene.model, name, value))


def descend_from(scene: Scene, start: Line | None) -> Scene:
    cannot = scene.model.solver == EXACT or (start and scene.model.solver_type.solves_dual)
    solver = "gd" if cannot else scene.model.solver
    return replace(with_option(scene, "solver", solver), start=start)


def with_start(scene: Scene, theta: Floats) -> Scene:
    """As a user gives it, beside a solver that must be able to take it."""
    if obstacle := scene.model.start_obstacle:
        raise InputError(obstacle)
    if scene.line_obstacle:
        raise InputError(
            "Here a start needs two features and two classes. marginviz.fit takes any."
        )
    return replace(scene, hand=None, start=Line.of(theta))


def _take_back(scene: Scene, kind: Kind, numbers: Indices) -> Scene:
    source = scene.table_source
    originals, rows = source.changes.originals, source.table.find(numbers)
    if kind == Kind.ADDED or not len(numbers):
        return delete_points(scene, rows)
    places = originals.rows.find(numbers)
    old = originals.rows.take(places)
    if kind == Kind.REMOVED:
        still_out = originals.held_out & ~np.isin(originals.rows.numbers, numbers)
        held_out, originals = originals.held_out[places], replace(originals, held_out=still_out)
        scene = _with_rows(scene, old, held_out, originals)
    else:
        now, then = source.table.columns, old.columns
        changed = source.changes.columns_of(kind)
        columns = {k: now[k].with_values(rows, then[k].values, then[k].written) for k in changed}
        scene = replace(scene, source=replace(source, table=source.table.with_columns(columns)))
    return _with_classes_back(scene, source.table.columns[source.columns.label])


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


def _with_classes_back(scene: Scene, before: Column) -> Scene:
    """A class that went with its last point returns with it. `before` has the labels until now."""
    source = scene.table_source
    now, labels = source.columns.classes, source.table.columns[source.columns.label]
    back = {*np.setdiff1d(labels.values[~np.isnan(labels.values)], before.values).tolist()} - {*now}
    if None in now or not back or len(now) + len(back) > MOST_CLASSES:
        return scene
    return _with_classes(scene, (*sorted({*source.columns.named_classes, *back}),))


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
    index = scene.table_source.columns.label
    return _with_column(scene, index, lambda table: replace(table.columns[index], levels=levels))


def _with_column(scene: Scene, index: int, made_for: Callable[[Table], Column]) -> Scene:
    """The rows as they were opened get it too, so that they can come back."""
    source = scene.table_source
    originals, table = source.originals, source.table.with_columns({index: made_for(source.table)})
    if originals:
        rows = originals.rows.with_columns({index: made_for(originals.rows)})
        originals = replace(originals, rows=rows)
    return replace(scene, source=replace(source, table=table, originals=originals))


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
    source, table = scene.table_source, scene.table_source.table
    if all((table.columns[k].values[rows] == new).all() for k, new in cells.items()):
        return scene
    originals = source.changes.originals.noting(table, rows)
    table = table.with_columns({k: table.columns[k].with_values(rows, cells[k]) for k in cells})
    return replace(scene, source=replace(source, table=table, originals=originals))


def _with_rows(scene: Scene, new: Table, held_out: Mask, originals: Originals) -> Scene:
    source, holdout = scene.table_source, scene.source.holdout
    if holdout:
        places = source.table.numbers.searchsorted(new.numbers)
        holdout = replace(holdout, rows=np.insert(holdout.rows, places, held_out))
    table = source.table.merged(new)
    return replace(scene, source=replace(source, table=table, holdout=holdout, originals=originals))
