import dataclasses
import json
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from marginviz.data.builtin import DATA_SETS, Recipe
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Column, Table
from marginviz.io import schema
from marginviz.io.scene_file import load_scene, save_scene
from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.scene import edits
from marginviz.scene.display import LAYERS, Display, ViewRange
from marginviz.scene.scene import Line, Scene, opening_scene
from marginviz.scene.source import TableSource, built_in_source
from tests.io.as_json import decode_scene, encode_scene

#: Never edit it: every release must open it.
VERSION_1 = Path(__file__).parents[1] / "compatibility/8e263d2/saved/version-1.marginviz"
WORDS = ["", "NA", "x₁", "<b>x</b>", '"); import os', "a\nb\0\u2028", "😀", "1.0", "\\u"]


def contents(scene):
    """Everything in a scene, with the numbers bit for bit."""
    source, table = scene.source, scene.source.table
    columns = [(c.name, c.levels, c.values.tobytes()) for c in table.columns]
    lines = None if table.lines is None else table.lines.tolist()
    settings = scene.model, scene.hand, scene.start, scene.display
    return table.name, columns, lines, source.columns, source.recipe, settings


def random_scene(rng):
    count = rng.choice([0, 1, 30])

    def numbers(size):
        values = rng.normal(size=size) * 10.0 ** rng.integers(-320, 99, size)
        return np.where(rng.random(size) < 0.2, rng.choice([-0.0, 1e100, 1e16, 3], size), values)

    def maybe(value):
        return value if rng.random() < 0.5 else None

    def pick(options):
        return list(options)[rng.integers(len(options))]

    def gapped(values):
        return np.where(rng.random(count) < 0.2, np.nan, values)

    columns = [Column(pick(WORDS), gapped(numbers(count))) for _ in range(3)]
    columns.append(Column(pick(WORDS), gapped(rng.integers(len(WORDS), size=count)), tuple(WORDS)))
    table = Table(pick(WORDS), tuple(columns), maybe(rng.integers(10**6, size=count)))
    choice = ColumnSelection.of_plane(1, 0, pick([2, 3]), 1.0, maybe(4.0))
    recipe = maybe(Recipe(pick(DATA_SETS), pick([2, 500]), rng.random(), pick([0, 2**70])))
    model = ModelSpec(
        loss=pick(LOSSES),
        form=pick(["C", "lambda"]),
        strength=pick([0, 2, rng.random(), np.float64(1e30), np.float32(0.5)]),
        solver=pick([name for name, kind in SOLVERS.items() if not kind.solves_dual]),
        learning_rate=maybe(rng.random()),
        steps=maybe(rng.integers(1000)),
        seed=rng.integers(2**62),
    )
    hidden = frozenset(layer for layer in LAYERS if rng.random() < 0.5)
    view = maybe(ViewRange(*np.sort(rng.normal(size=4)), pick([True, False])))
    display = Display(hidden, pick([True, False]), pick([True, np.False_]), view)
    hand, start = maybe(Line.of(numbers(3))), maybe(Line(0, 1, 2))
    return Scene(
        TableSource(table, choice, recipe),
        pick([model, ModelSpec(hard=True)]),
        hand,
        start,
        display,
    )


@pytest.mark.parametrize("seed", range(4))
def test_save_open_and_save_again_is_identical(seed, tmp_path):
    rng = np.random.default_rng(seed)
    first, second = tmp_path / "first", tmp_path / "second"
    for scene in (random_scene(rng) for _ in range(25)):
        save_scene(scene, first)
        opened = load_scene(first)
        save_scene(opened, second)
        assert contents(opened) == contents(scene)
        assert first.read_bytes() == second.read_bytes()
        assert json.loads(first.read_bytes(), parse_constant=pytest.fail) == encode_scene(scene)
        assert contents(decode_scene(encode_scene(scene))) == contents(scene)


@pytest.mark.parametrize("name", DATA_SETS)
def test_every_built_in_set_survives_with_a_point_added(name):
    source = built_in_source(Recipe(name))
    scene = edits.add_points(Scene(source), np.ones((1, len(source.feature_names))), 0)
    assert contents(decode_scene(encode_scene(scene))) == contents(scene)


def test_the_version_1_file_means_what_it_always_did():
    scene = load_scene(VERSION_1)
    source = scene.source
    assert scene.model == ModelSpec(
        *("logistic", "l1", "lambda", 0.25, False, "penalised", "standard", "sgd", 0.01),
        steps=30,
        seed=7,
    )
    assert (scene.hand, scene.start) == (Line(1.5, -0.5, 0.1), Line(0, 1, -2))
    view = ViewRange(-1, 8, 0.5, 6.5, stretched=True)
    assert scene.display == Display(frozenset({"shading", "slack"}), True, True, view)
    assert (source.recipe, source.table.name) == (Recipe("moons", 6, 0.2, 3), "Früchte.csv")
    assert (source.feature_names, source.class_names) == (("x₁", "length (cm)"), ("apple", "pear"))
    assert scene.training.X.tolist() == [[0.1, 1], [-2, 2.5], [7, 4]]
    assert scene.training.y.tolist() == [-1, -1, 1]
    assert source.table.lines[source.skipped].tolist() == [4, 0]


def test_the_version_1_file_is_written_back_unchanged(tmp_path):
    save_scene(load_scene(VERSION_1), tmp_path / "again")
    assert (tmp_path / "again").read_text("utf-8") == VERSION_1.read_text("utf-8")


def test_the_version_1_file_with_pins_and_a_test_set_opens_whole(tmp_path):
    path = VERSION_1.with_name("version-1-what-if.marginviz")
    scene = load_scene(path)
    assert scene.dataset.test.rows.tolist() == [0, 2]
    assert scene.display.comparisons == {"losses", "without"}
    earlier, by_hand = scene.pins
    assert (earlier.label, len(earlier.source.table)) == ("A: hinge, C = 10", 4)
    assert (by_hand.line, by_hand.by_hand, by_hand.source) == (Line(0, 1, -0.5), True, scene.source)
    save_scene(scene, tmp_path / "again")
    assert (tmp_path / "again").read_text("utf-8") == path.read_text("utf-8")


def test_absent_keys_take_their_documented_defaults():
    columns = [{"name": name, "values": [1, 2]} for name in "abc"]
    scene = decode_scene(
        {
            "format": "marginviz-scene",
            "version": 1,
            "choice": {"x": 0, "y": 1, "label": 2, "positive": 2},
            "table": {"columns": columns},
        }
    )
    assert scene.model == ModelSpec(
        *("hinge", "l2", "C", 1, False, "free", "none", "exact", None), steps=None, seed=0
    )
    assert scene.display == Display(frozenset(), False, False, None)
    assert (scene.hand, scene.start, scene.source.recipe) == (None, None, None)
    assert scene.source.class_names == ("not 2", "2")


#: A source's own fields are stored, and the others only tell how a table came to be as it is.
NOT_STORED = {"source", "origin", "reading", "declared_label", "as_chosen"}
#: A scene's `columns` are under the key "choice".
RENAMED = {schema.StoredScene: ["columns"]}


@pytest.mark.parametrize(
    ("kinds", "stored"),
    [
        ([ModelSpec], schema.StoredModel),
        ([Display], schema.StoredDisplay),
        ([Recipe], schema.StoredRecipe),
        ([ColumnSelection], schema.StoredColumnSelection),
        ([Table], schema.StoredTable),
        ([Column], schema.StoredColumn),
        ([Scene, TableSource], schema.StoredScene),
    ],
)
def test_no_field_is_left_out_of_the_file(kinds, stored):
    fields = {field.name for kind in kinds for field in dataclasses.fields(kind)}
    assert fields - NOT_STORED <= {*stored.__struct_fields__, *RENAMED.get(stored, ())}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_a_windows_editor_opens(encoding, tmp_path):
    (tmp_path / "edited").write_text(VERSION_1.read_text("utf-8"), encoding, newline="\r\n")
    assert contents(load_scene(tmp_path / "edited")) == contents(load_scene(VERSION_1))


def test_a_table_named_after_a_file_that_is_not_utf8_is_saved():
    source = opening_scene().source
    scene = Scene(replace(source, table=replace(source.table, name="caf\udce9.csv")))
    assert decode_scene(encode_scene(scene)).source.table.name == "caf?.csv"


@pytest.mark.parametrize(
    "bad", [{"hand": Line(np.nan, 0, 0)}, {"display": Display(view=ViewRange(0, 0, 0, 1))}]
)
def test_a_scene_that_would_not_open_never_replaces_a_file(bad, tmp_path):
    path = tmp_path / "work.marginviz"
    path.write_text("old")
    with pytest.raises(InputError, match=r"Cannot write “work.marginviz”. The scene holds"):
        save_scene(replace(opening_scene(), **bad), path)
    assert path.read_text() == "old"


def test_saving_and_opening_can_be_cancelled(tmp_path):
    request = threading.Event()
    request.set()
    with cancelled_by(request):
        with pytest.raises(Cancelled):
            load_scene(VERSION_1)
        with pytest.raises(Cancelled):
            save_scene(opening_scene(), tmp_path / "work")
    assert not list(tmp_path.iterdir())
