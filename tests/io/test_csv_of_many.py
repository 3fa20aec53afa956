"""Results and weights as CSV, for other than two features and two classes."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from marginviz.data.column_lookup import ALL, ColumnNames
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.guess import choose
from marginviz.data.table import Column, Table
from marginviz.explain.status import fit_state_of
from marginviz.io.csv_export import points_csv, weights_csv
from marginviz.learn.schemes import SCHEMES, ClassSplit
from marginviz.scene import edits
from marginviz.scene.scene import Scene
from marginviz.scene.source import TableSource
from tests.io.test_points_csv import assert_reads_back, read_back, rows_of
from tests.io.wide_scenes import all_of_iris, blobs

FIGURES = ["m", "loss", "slack", "alpha", "support_vector"]


def with_words(words, classes=(0.0, 1.0, 2.0), name="colour"):
    """A column of numbers and one of words. The last word occurs only in the last class."""
    labels = np.arange(30) % 3
    codes = np.where(labels == 2, len(words) - 1, np.arange(30) // 3 % (len(words) - 1))
    columns = (
        Column("size", np.sin(np.arange(30.0)) + labels),
        Column(name, 1.0 * codes, tuple(words)),
        Column("kind", 1.0 * labels, ("a", "b", "c")),
    )
    return Scene(TableSource(Table("Words", columns), ColumnSelection((0, 1), 2, classes)))


def columns_of(text):
    header, *rows = csv.reader(io.StringIO(text))
    return dict(zip(header, np.array(rows).T, strict=True))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_row_of_w_has_its_weights_and_its_scores(scheme):
    state = fit_state_of(edits.with_holdout(all_of_iris(multiclass=scheme), 0.3, seed=1))
    results, weights = columns_of(points_csv(state)), columns_of(weights_csv(state))
    rows = ["setosa", "versicolor", "virginica"]
    if scheme == "one-vs-one":
        rows = [f"{rows[j]} against {rows[i]}" for i, j in ((0, 1), (0, 2), (1, 2))]
    scores = [f"score: {row}" for row in rows]
    assert [*results][4:] == ["class", "predicted", *scores, *FIGURES, "held_out", "class_index"]
    X = np.column_stack([*(results[name] for name in weights["feature"][:-1]), np.ones(150)])
    for row in rows:
        expected = X.astype(float) @ weights[f"weight: {row}"].astype(float)
        np.testing.assert_allclose(results[f"score: {row}"].astype(float), expected, atol=1e-12)
    wrong = results["class"] != results["predicted"]
    assert np.count_nonzero(wrong) == state.fit.errors + state.test.errors > 0
    trained = results["held_out"] == "0"
    assert results["loss"][trained].astype(float).sum() == pytest.approx(state.fit.loss_sum)


def test_two_classes_have_one_score_and_their_signs():
    header = rows_of(all_of_iris(classes=(1.0, 2.0)))[0]
    assert header[4:] == ["class", "predicted", "score", *FIGURES, "class_sign"]


def test_the_problem_on_show_makes_no_difference():
    scene = all_of_iris(multiclass="one-vs-one")
    assert rows_of(edits.with_display(scene, split=ClassSplit(0, 2))) == rows_of(scene)


@pytest.mark.parametrize(
    "scene",
    [
        all_of_iris(),
        all_of_iris((3, 0), (2.0, 0.0, 1.0), multiclass="joint"),
        all_of_iris((2,), (2.0, 1.0)),
        all_of_iris(classes=(None, 2.0, 1.0), kernel="rbf"),
        all_of_iris(hard=True),
        blobs(12, "one-vs-rest", loss="squared"),
        blobs(2, "one-vs-rest", 100, loss="squared"),
    ],
    ids=["all", "reordered", "one feature", "the rest", "no fit", "12 classes", "100 features"],
)
def test_the_features_classes_and_test_set_read_back(scene, tmp_path):
    assert_reads_back(edits.with_holdout(scene, 0.3, seed=2), tmp_path)


def test_no_result_is_taken_for_a_feature(tmp_path):
    source = read_back(all_of_iris(), tmp_path)
    assert choose(source.table, ColumnNames(features=ALL, classes=ALL)) == source.columns
    assert choose(source.table, ColumnNames(positive="setosa")).columns == (0, 1, 2, 3)


@pytest.mark.parametrize("name", ["class", "held_out", "class_index", "id", "=1+1", 'a",;@b'])
def test_misleading_names_read_back(name, tmp_path):
    assert_reads_back(blobs(3, "one-vs-one", name=name, loss="squared"), tmp_path)


@pytest.mark.parametrize(
    "words", [("no", "yes"), ("blue", "green", "red"), ("=A1", "None", "Red", "red")]
)
def test_words_stay_words(words, tmp_path):
    scene = with_words(words)
    assert_reads_back(scene, tmp_path)
    assert read_back(scene, tmp_path).table.columns[1].levels == words


@pytest.mark.parametrize(
    "scene",
    [
        with_words(("blue", "green", "red"), classes=(0.0, 1.0)),
        with_words(("1", "2", "3")),
        with_words(("yes", "no")),
    ],
    ids=["a word is absent", "numerals", "unsorted"],
)
def test_words_that_would_read_back_as_other_features_become_indicators(scene, tmp_path):
    assert_reads_back(scene, tmp_path)
    assert rows_of(scene)[0][1].startswith("colour = ")


def test_classes_that_would_be_written_alike_stay_apart(tmp_path):
    scene = blobs(3, "joint", name="class\n1")
    assert read_back(scene, tmp_path).class_names == ("class 1 (0)", "class 1 (1)", "class 2 (2)")


@pytest.mark.parametrize("export", [points_csv, weights_csv])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_name_becomes_a_formula(export, delimiter):
    words = with_words(("=x", "a;=x"), name="=x")
    for scene in (words, replace(words, source=blobs(3, "joint", name="=x;=x").source)):
        text = export(fit_state_of(edits.with_model(scene, multiclass="one-vs-one")))
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert "'=x" in text
        assert not [cell for cell in cells if cell.lstrip().startswith("=")]
