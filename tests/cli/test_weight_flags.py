import json

import numpy as np
import pytest

from marginviz.io.scene_file import load_scene
from tests.io.test_corpus_scenes import VERSION_2
from tests.io.test_weighted_scenes import VERSION_4

ROWS = [(1, 5, -1), (2, 4, -1), (3, 6.5, -1), (4, 2, 1), (5, 3, -1), (6.5, 1, 1), (2.5, 2, 1)]
COUNTS = 1, 2, 1, 2, 1, 0, 1


@pytest.fixture
def table(tmp_path):
    def write(weights=COUNTS, rows=ROWS, name="weighted.csv"):
        lines = (f"{n},{u},{v},{y}" for n, (u, v, y) in zip(weights, rows, strict=True))
        (tmp_path / name).write_text("\n".join(["n,u,v,kind", *lines]))
        return tmp_path / name

    return write


@pytest.mark.parametrize("flags", [[], ["--features", "all"], ["--x", "u"]])
def test_a_column_of_weights_repeats_rows_and_is_never_guessed_at(flags, table, fit_json):
    model = "--loss", "logistic", "--scale", "standard", "--class-weight", "balanced"
    weighted = fit_json(table(), "--weight", "N", *flags, *model)
    rows = [row for row, count in zip(ROWS, COUNTS, strict=True) for _ in range(count)]
    repeated = fit_json(table([1] * 8, rows), "--x", "u", "--y", "v", "--label", "kind", *model)
    assert (weighted["features"], weighted["weight"]) == (["u", "v"], "n")
    assert (weighted["n"], weighted["skipped"]) == (6, 1)
    assert weighted["class_weight"] == pytest.approx([0.8, 4 / 3])
    np.testing.assert_allclose(weighted["w"], repeated["w"], atol=1e-8)


def test_fit_prints_what_is_in_force(table, command):
    flags = "--weight", "n", "--class-weight", "-1=0.5", "1.0=3", "--threshold", "-2.5e-1"
    output = command("fit", table(), *flags)[1]
    for line in "by class   -1 = 0.5, 1 = 3", "by row     weights from n", "threshold  −0.25":
        assert f"\n{line}\n" in output
    assert "true \\ predicted" in output
    assert "1 row was left out for a weight of 0." in output


def test_errors_and_confusion_follow_the_threshold(fit_json, command, tmp_path):
    scene = json.loads(VERSION_4.read_bytes()) | {"holdout": {"share": 0.3, "rows": [0, 1, 3]}}
    (path := tmp_path / "a.marginviz").write_text(json.dumps(scene))
    low, high = (fit_json(path, "--threshold", each) for each in (-50, 50))
    assert low["w"] == high["w"]
    assert (low["errors"], low["test_errors"], low["confusion"]) == (3, 2, [[0, 3], [0, 1]])
    assert (high["errors"], high["test_errors"], high["confusion"]) == (1, 1, [[3, 0], [1, 0]])
    assert "errors     3 of 4" in command("fit", path, "--threshold", -50)[1]


def test_the_flags_reach_a_saved_scene_and_leave_its_pins(command, tmp_path):
    flags = "--weight", "count", "--class-weight", "BAD=4", "--threshold", 0
    assert command("render", VERSION_4, *flags, "-o", tmp_path / "a.marginviz")[0] == 0
    scene = load_scene(tmp_path / "a.marginviz")
    assert (scene.model.class_weight, scene.threshold, len(scene.pins)) == ((("bad", 4),), 0, 2)


def test_texts_take_class_weights(command, fit_json):
    name = load_scene(VERSION_2).source.class_names[1]
    flags = "--C", 0.1, "--class-weight", f"{name}=1e-3"
    assert f"{name} = 0.001" in command("text", VERSION_2, *flags)[1]
    (row,) = json.loads(command("text", VERSION_2, *flags, "--json")[1])["rows"]
    fit = fit_json(VERSION_2, *flags, "--solver", "exact")
    assert row["train_error"] == fit["errors"] / fit["n"] > 0


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ((1, -2, 1, 1, 1, 1, 1), "The weight on line 3 of “n” is negative (-2)"),
        ((1, 2, "NaN", 1, 1, 1, 1), "The weight on line 4 of “n” is missing"),
        ((1, 2, 1, 0, 1, 0, 0), "3 rows were left out for a weight of 0, and with that all of “1”"),
        ("abcdefg", "“n” holds words"),
    ],
)
def test_bad_row_weights_are_named(weights, message, table, refusal):
    assert message in refusal("fit", table(weights), "--weight", "n")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("iris --class-weight rose=2", "no class “rose” to give a weight to. The classes are “"),
        ("iris --class-weight setosa=-1", "“setosa” must be a number from"),
        ("iris --class-weight setosa=nan", "“setosa” must be a number from"),
        ("iris --class-weight setosa=0", "“setosa” must be a number from"),
        ("iris --class-weight setosa=1,5", "must be a number, not “1,5”"),
        ("iris --class-weight setosa=1 Setosa=2", "names “setosa” twice"),
        ("iris --class-weight balanced setosa=2", "“balanced” alone"),
        ("--class-weight balanced iris", "not “iris”. If that is the data, put it before"),
        ("iris --weight 1 --x 1", "holds the weights"),
        ("iris --weight mass", "no column “mass”"),
        ("iris --threshold nan", "finite score"),
        ("wine --threshold 1", "needs two classes"),
    ],
)
def test_bad_flags_are_named(flags, message, refusal, tmp_path):
    assert message in refusal("render", *flags.split(), "-o", tmp_path / "a.csv")
