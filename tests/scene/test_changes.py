"""The record of what differs from a table as it was opened."""

import json

import numpy as np
import pytest

from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.explain.changes import describe_change, summarise_changes
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated
from marginviz.scene import edits
from marginviz.scene.changes import Kind
from marginviz.scene.scene import Scene
from marginviz.scene.source import TableSource


def customers(classes="ab"):
    count = 12
    ids = np.array([f"{k:03}" for k in range(count)], dtype=object)
    columns = (
        Column("id", np.arange(count, dtype=float), written=ids),
        Column("age", 20.0 + np.arange(count)),
        Column("pay", 100.0 * (np.arange(count) % 5)),
        Column.of_words("bought", (classes * count)[:count]),
    )
    choice = ColumnSelection((1, 2), 3, tuple(map(float, range(len(classes)))))
    return Scene(TableSource(Table("customers", columns, np.arange(2, count + 2)), choice))


def rows(*places):
    return np.array(places, dtype=np.intp)


def listed(scene):
    return [(change.number, change.kind.value) for change in scene.source.changes]


def contents(scene):
    table, holdout = scene.source.table, scene.source.holdout
    cells = [[column.cell(row) for row in range(len(table))] for column in table.columns[:4]]
    weights = edits.weights_of(scene, np.arange(len(table))).tolist()
    held = holdout and holdout.rows.tolist()
    return cells, weights, table.numbers.tolist(), table.lines.tolist(), held


def edited():
    scene = edits.delete_points(customers(), rows(2))
    scene = edits.move_points(scene, rows(3), np.array([[45.0, 400]]))
    scene = edits.flip_points(scene, rows(3))
    return edits.add_points(scene, np.array([[1.0, 2.5]]), 0)


def test_rows_keep_their_numbers_and_ids():
    source = edited().source
    assert source.dataset.numbers.tolist() == [1, 2, *range(4, 14)]
    assert source.row_name(2) == f"row 4 ({isolated('id 003')})"
    assert source.row_name(11) == "row 13"


def test_an_added_row_never_takes_the_number_of_a_removed_one():
    scene = edits.add_points(edits.delete_points(customers(), rows(11)), np.zeros((1, 2)), 0)
    assert listed(scene) == [(12, "removed"), (13, "added")]


def test_each_change_is_put_in_words():
    source = edited().source
    assert [describe_change(source, each)[:3] for each in source.changes] == [
        ("row 3 (id 002)", "removed", "bought a, age 22, pay 200"),
        ("row 5 (id 004)", "moved", "age 24 → 45"),
        ("row 5 (id 004)", "relabelled", "bought a → b"),
        ("row 13", "added", "bought a, age 1, pay 2.5"),
    ]
    assert summarise_changes(source) == "1 row added, 1 removed, 1 moved, 1 relabelled."


def test_one_change_is_taken_back_and_the_others_stay():
    scene = edits.take_back(edited(), rows(1))
    assert listed(scene) == [(3, "removed"), (5, "relabelled"), (13, "added")]
    assert scene.dataset.X[3].tolist() == [24, 400]


def test_a_row_that_is_put_back_by_hand_has_not_changed():
    scene = edits.flip_points(edits.flip_points(customers(), rows(1)), rows(1))
    assert listed(scene) == []
    assert scene_to_bytes(scene) == scene_to_bytes(customers())


@pytest.mark.parametrize("kind", [Kind.REMOVED, Kind.RELABELLED])
def test_a_class_returns_with_its_points(kind):
    start, middle = customers("abc"), rows(1, 4, 7, 10)
    removes = kind is Kind.REMOVED
    scene = (
        edits.delete_points(start, middle) if removes else edits.relabel_points(start, middle, 0)
    )
    assert scene.source.class_names == ("a", "c")
    assert edits.take_back(scene, rows(1)).source.class_names == ("a", "b", "c")


def test_edits_to_test_rows_are_counted_until_another_test_set_is_drawn():
    scene = edits.with_holdout(customers(), 0.5, 0)
    training, test = scene.dataset.places
    scene = edits.flip_points(scene, training[:1])
    assert scene.source.test_rows_note == ""
    scene = edits.delete_points(scene, test[-1:])
    assert scene.source.test_rows_note == "1 test row was edited"
    assert edits.with_holdout(scene, 0.01, 1).source.test_rows_note == ""
    scene = edits.flip_points(scene, test[:1])
    assert (
        scene_from_bytes(scene_to_bytes(scene)).source.test_rows_note == "2 test rows were edited"
    )


@pytest.mark.parametrize("seed", range(20))
def test_taking_every_change_back_in_any_order_gives_the_table_as_opened(seed):
    rng = np.random.default_rng(seed)
    start = scene = edits.with_holdout(customers("abc"), 0.3, seed)
    for _ in range(12):
        some = rng.choice(scene.dataset.rows, min(2, len(scene.dataset)), replace=False)
        scene = [
            lambda: edits.delete_points(scene, some[:1]),  # noqa: B023
            lambda: edits.move_points(scene, some, rng.normal(size=(len(some), 2))),  # noqa: B023
            lambda: edits.flip_points(scene, some),  # noqa: B023
            lambda: edits.weigh_points(scene, some, 3.0),  # noqa: B023
            lambda: edits.add_points(scene, rng.normal(size=(2, 2)), int(rng.integers(4))),  # noqa: B023
        ][rng.integers(5)]()
    reopened = scene_from_bytes(scene_to_bytes(scene))
    assert (listed(reopened), contents(reopened)) == (listed(scene), contents(scene))
    at_once = edits.take_back(scene, np.arange(len(scene.source.changes)))
    assert contents(at_once) == contents(start)
    for each in (scene, reopened):
        while changes := each.source.changes:
            each = edits.take_back(each, rng.integers(len(changes), size=1))
            assert len(each.source.changes) == len(changes) - 1
        assert contents(each) == contents(start)
        assert sorted(each.source.class_names) == ["a", "b", "c"]
        assert len(each.dataset) == 12


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stored: stored["table"]["kept_numbers"].reverse(), "kept_numbers: They must rise"),
        (lambda stored: stored["table"]["columns"][0]["written"].pop(), r"\[0\].written: Its len"),
        (lambda stored: stored["originals"]["rows"]["columns"].pop(), "those of the table"),
        (lambda stored: stored["originals"].update(count=2), "a row that it does not have"),
        (lambda stored: stored["originals"]["rows"]["columns"][3].update(values=[0, 7]), "not 7"),
    ],
)
def test_a_damaged_record_is_named(damage, message):
    damage(stored := json.loads(scene_to_bytes(edited())))
    with pytest.raises(InputError, match=message):
        scene_from_bytes(json.dumps(stored).encode())
