import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from marginviz.data.builtin import DATA_SETS, Recipe
from marginviz.data.column_lookup import ColumnNames
from marginviz.data.guess import choose, guess_choice
from marginviz.data.readers import read_pasted, read_table
from marginviz.explain.status import fit_state_of
from marginviz.io.csv_export import points_csv, source_of
from marginviz.io.plain_exports import DOCUMENT_FORMATS
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.scene import edits
from marginviz.scene.scene import Line, Scene, opening_scene
from marginviz.scene.source import built_in_source
from tests.oracles import clouds
from tests.scenes import scene_of_arrays


def named(axes=("u", "v"), classes=("a", "b")):
    return scene_of_arrays(*clouds(0), classes, list(axes), ModelSpec())


def rows_of(scene, delimiter=","):
    return list(csv.reader(io.StringIO(points_csv(fit_state_of(scene))), delimiter=delimiter))


def opened(data, folder):
    """As the command line opens it, which must be what the window's preview guesses."""
    (folder / "points.csv").write_bytes(data)
    table = read_table(folder / "points.csv")
    assert choose(table, ColumnNames()) == guess_choice(table)
    return source_of(table, guess_choice(table))


def read_back(scene, folder):
    source = opened(DOCUMENT_FORMATS[".csv"](fit_state_of(scene)), folder)
    assert np.array_equal(source.dataset.X, scene.dataset.X)
    assert np.array_equal(source.dataset.labels, scene.dataset.labels)
    assert np.array_equal(source.dataset.held_out, scene.dataset.held_out)
    return source


def assert_reads_back(scene, folder):
    source = read_back(scene, folder)
    assert source.feature_names == scene.source.feature_names
    assert source.class_names == scene.source.class_names


def test_the_figures_are_those_worked_by_hand():
    X, y = np.array([[-1.0, 0], [1, 0], [3, 1]]), np.array([-1, 1, 1])
    header, *rows = rows_of(
        scene_of_arrays(X, y, ("no", "yes"), ["u", "v"], ModelSpec(strength=0.5))
    )
    assert header == [
        "u",
        "v",
        "class",
        "m",
        "loss",
        "slack",
        "alpha",
        "support_vector",
        "class_sign",
    ]
    assert [row.pop() for row in rows] == ["-1", "1", "1"]
    assert [row.pop(2) for row in rows] == ["no", "yes", "yes"]
    expected = [[-1, 0, 0.5, 0.5, 0.5, 0.25, 1], [1, 0, 0.5, 0.5, 0.5, 0.25, 1]]
    np.testing.assert_allclose(np.array(rows[:2], float), expected, atol=1e-9)
    np.testing.assert_allclose(np.array(rows[2], float), [3, 1, 1.5, 0, 0, 0, 0], atol=1e-9)


def test_without_a_fit_there_are_only_the_points():
    assert rows_of(edits.with_model(named(), hard=True))[0] == ["u", "v", "class", "class_sign"]
    empty = Scene(built_in_source(Recipe("empty")))
    assert rows_of(empty) == [["x₁", "x₂", "class", "class_sign"]]
    assert rows_of(edits.add_points(empty, np.array([[1, 0.5]]), 1))[1] == [
        "1.0",
        "0.5",
        "positive",
        "1",
    ]


@pytest.mark.parametrize("name", DATA_SETS)
def test_every_built_in_set_reads_back(name, tmp_path):
    assert_reads_back(Scene(built_in_source(Recipe(name))), tmp_path)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_test_set_and_a_line_by_hand_read_back_under_every_loss(loss, tmp_path):
    scene = edits.with_holdout(edits.with_model(named(), loss=loss), 0.3, seed=5)
    assert_reads_back(scene, tmp_path)
    assert_reads_back(replace(scene, hand=Line(1e4, 0, 0)), tmp_path)


@pytest.mark.parametrize("positive", [0.0, 1.0, 2.0])
def test_one_class_against_the_rest_stays_positive(positive, tmp_path):
    scene = Scene(built_in_source(Recipe("penguins")))
    choice = replace(scene.source.columns, classes=(None, positive))
    assert_reads_back(edits.with_choice(scene, choice), tmp_path)


@pytest.mark.parametrize("label", [0, 1])
def test_a_single_point_reads_back(label, tmp_path):
    empty = Scene(built_in_source(Recipe("empty")))
    assert_reads_back(edits.add_points(empty, np.array([[1, 2.0]]), label), tmp_path)


@pytest.mark.parametrize(
    "axes",
    [("id", "v"), ("held_out", "m"), ("y", "x"), ("class", "v"), ("u", "u"), ("1", "2"), ("", "")],
)
def test_axes_with_misleading_names_read_back(axes, tmp_path):
    assert_reads_back(named(axes), tmp_path)


@pytest.mark.parametrize(
    "classes", [("yes", "Yes"), ("1.0", "1"), ("?", "NaN"), ("+1", "-1"), ("=1", "'=1")]
)
def test_classes_that_other_tables_would_merge_or_drop_read_back(classes, tmp_path):
    assert_reads_back(named(classes=classes), tmp_path)


def test_random_names_read_back(tmp_path):
    rng, letters = np.random.default_rng(0), list("a1 ,;|'\"\\=-@#%:\x01\x1bאé")
    for _ in range(60):
        u, v, a, b = (" ".join("".join(rng.choice(letters, 4)).split()) for _ in range(4))
        assert_reads_back(named((u, v), (a, b)), tmp_path)


@pytest.mark.parametrize(
    ("classes", "found"),
    [
        (("a\nb", "\udce9x"), ("a b", "x")),
        (("a\tb", "a b"), ("a b (−1)", "a b (+1)")),
        (("b", ""), ("b (−1)", "(+1)")),
    ],
)
def test_classes_that_no_line_of_text_can_hold_stay_apart(classes, found, tmp_path):
    assert read_back(named(classes=classes), tmp_path).class_names == found


def test_a_file_without_signs_opens_with_its_names_as_written(tmp_path):
    header = '"\'=u","v","class","m","loss","slack","alpha","support_vector"\n'
    rows = '1,2,"b",1,0,0,0.5,1\n3,5,"a",1.5,0,0,0,0\n4,1,"a",1,0,0,0.5,1\n'
    source = opened((header + rows).encode(), tmp_path)
    assert (source.feature_names, source.class_names) == (("'=u", "v"), ("a", "b"))


def test_after_edits_by_hand_the_class_column_decides(tmp_path):
    text = "u,v,class,class_sign\n1,2,a,1\n2,2,a,1\n3,5,b,-1\n\n4,4,a ,-1\n5,5,b\n6,6,,1\n"
    source = opened(text.encode(), tmp_path)
    assert (source.dataset.y.tolist(), source.skipped.tolist()) == ([1, 1, -1, 1, -1], [5])


def test_a_third_class_typed_in_is_named_as_the_cause():
    with pytest.raises(InputError, match="has 3 classes"):
        choose(read_pasted("u,v,class,class_sign\n1,2,a,1\n3,5,b,-1\n4,4,c,-1\n"), ColumnNames())


def test_the_test_set_of_the_file_replaces_that_of_the_window(tmp_path):
    source = read_back(edits.with_holdout(named(), 0.3, seed=5), tmp_path)
    scene = edits.with_source(edits.with_holdout(opening_scene(), 0.5, seed=0), source)
    assert scene.source.holdout is source.holdout


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+A1", "-1+1", "@SUM(A1)", "\t=1", " \r\n=1", "\0=1", "＝1", "a;=1", 'a;"=1', "-"],
)
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula(name, delimiter):
    cells = [cell for row in rows_of(named((name, "v"), (name, "b")), delimiter) for cell in row]
    for cell in cells:
        if cell.lstrip()[:1] in tuple("=+-@＝"):
            assert float(cell.split(",")[0]) < 0
    assert any("'" in cell for cell in cells)


def test_classes_that_are_numbers_stay_numbers():
    assert {row[2] for row in rows_of(named(classes=("-1", "+1")))[1:]} == {"-1", "+1"}


@pytest.mark.parametrize(
    "ids",
    [
        ["000001", "000002", "000010", "000300", "004000", "050000"],
        [f"1234567890123456789{k}" for k in range(6)],
        ["536365", "536366", "C536379", "536380", "536381", "12E3"],
        ["aB1", "Ab1", "ab1", "x", "y", "NA"],
    ],
)
def test_ids_are_exported_as_they_were_written(ids, tmp_path):
    lines = (f"{each},{k * k},{k % 3}.5,{'ab'[k % 2]}\n" for k, each in enumerate(ids))
    scene = Scene(opened(("id,u,v,label\n" + "".join(lines)).encode(), tmp_path))
    scene = scene_from_bytes(scene_to_bytes(edits.delete_points(scene, np.array([3]))))
    for each in (scene, Scene(read_back(scene, tmp_path))):
        header, *rows = rows_of(each)
        assert [row[header.index("id")] for row in rows] == [*ids[:3], *ids[4:]]


def test_without_an_id_rows_that_are_left_out_leave_their_numbers_to_join_by(tmp_path):
    source = opened(b"u,v,label\n1,2.5,a\n2,,b\n4,1.5,b\n8,0.5,a\n9,3.5,b\n", tmp_path)
    header, *rows = rows_of(Scene(source))
    assert [row[header.index("row")] for row in rows] == ["1", "3", "4", "5"]
