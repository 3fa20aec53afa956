import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from marginviz.data.readers import limits
from marginviz.io import scene_file
from marginviz.io.scene_file import load_scene, scene_from_bytes
from marginviz.learn.errors import InputError
from marginviz.scene.fitter import FitRequest, Fitter

GOOD = (Path(__file__).parents[1] / "compatibility/8e263d2/saved/version-1.marginviz").read_bytes()
WIDE = (Path(__file__).parents[1] / "compatibility/version-3.marginviz").read_bytes()
WEIGHTED = (Path(__file__).parents[1] / "compatibility/version-4.marginviz").read_bytes()
ODD_VALUES = [
    *(None, True, "", "hinge", "gd", "exact", "\ud800", [], {}, [[]], {"w1": 1}),
    *(0, 1, 2, 3, -1, 0.5, 10**30, 10**400, 1e-320, 1e100, -1e100, 1e101, np.nan, np.inf),
]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 6, "novelty": []', "newer marginviz, in format version 6"),
        ('"version": 1', '"version": true', "At version: Expected a whole number"),
        ('"marginviz-scene"', '"other"', "not a marginviz scene"),
        ('"seed": 7', '"seed": 7, "sede": 1', "newer marginviz. At model: .* unknown field sede"),
        ('"seed": 7', '"seed": -7', "At model: The seed must be a whole number"),
        ('"gamma": 1.0', '"gamma": 1.0,', "Line 19 is not valid JSON: trailing comma"),
        ('"logistic"', '"logistik"', "At model: There is no loss 'logistik'. Did you mean"),
        ('"logistic"', f'"{"long " * 1000}"', r"^.{,600}$"),
        ('"hard": false', '"hard": true', "needs the hinge loss"),
        ("0.25", '"0.25"', "At model.strength: Expected float, got str"),
        ("0.25", "NaN", "Line 8 is not valid JSON"),
        ('"w1": 1.5', '"w1": 1e999', "At hand.w1: Number out of range"),
        ('"w1": 1.5,', "", "At hand: Object missing required field w1"),
        ('"shading"', '"shade"', "At display.hidden: There is no 'shade'"),
        ('"right": 8.0', '"right": -1', "At display.view: right must be above left"),
        ('"moons"', '"suns"', "At recipe.name: There is no 'suns'"),
        ('"size": 6', '"size": 1000000000', "At recipe.size"),
        ('"x": 2', '"x": 4', "At choice.x: The columns are 0 to 3"),
        ('"x": 2', '"x": -1', "At choice.x: Expected int >= 0"),
        ('"x": 2', '"x": 1', "At choice.x: Column 1 holds words"),
        ('"x": 2', '"x": 0', "One column is named twice"),
        ('"positive": 2.0', '"positive": 3', "At choice.positive: The levels are 0 to 2, not 3"),
        ('"positive": 2.0', '"positive": 0', "At choice: One class is named twice"),
        ("[0,0,2,", "[0,0.5,2,", r"At table.columns\[1\].values\[1\]: The levels are 0 to 2"),
        ("[0,0,2,", "[-1,0,2,", r"values\[0\]: The levels are 0 to 2, not -1"),
        ("[0,0,2,", "[0,2,", r"columns\[1\].values: Its length is 5, but the first column's is 6"),
        ("5.25", "1e999", r"At table.columns\[0\].values\[4\]: Number out of range"),
        ("5.25", "-1e101", r"At table.columns\[0\].values\[4\]: Expected float >="),
        ("5.25", "[5]", r"values\[4\]: Expected float \| null, got array"),
        ("5.25", "[" * 100_000 + "]" * 100_000, "nested far deeper|got array"),
        ("[2,3,4,", "[2,4,", "At table.lines: Its length is 5"),
        ('"pear"', r'"\ud800 pear"', "Line 64 is not valid JSON"),
        ('"pear"', r'"\udc00"', "Line 64 is not valid JSON: .*surrogate"),
    ],
    ids=lambda text: text[:24],
)
def test_damage_is_named_and_placed(old, new, message):
    with pytest.raises(InputError, match=message):
        scene_from_bytes(GOOD.replace(old.encode(), new.encode()))


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("choice.columns", [0, 9], r"At choice.columns\[1\]: The columns are 0 to 3"),
        ("choice.columns", [], "At choice: A fit needs a feature"),
        ("choice.columns", None, "At choice.x: A value is needed"),
        ("choice.x", 0, "columns takes the place of x and y"),
        ("choice.classes", [0, None, 2], r"At choice.classes\[1\]: A value is needed"),
        ("choice.classes", [0, 1, 7], r"At choice.classes\[2\]: The levels are 0 to 3, not 7"),
        ("model.multiclass", "all", "At model: There is no .*'all'"),
        ("hand", {"w1": 1, "w2": 1, "b": 0}, "At hand: A line needs two features"),
        ("display.split", {"positive": 1}, "At display.split: one-vs-one has no such problem"),
        ("display.slice.axes", [1, 1], "At display.slice: It needs two different axes"),
        ("display.slice.held", [1], "either no held values or 5"),
        ("threshold", 1, "At threshold: A threshold needs two classes"),
        ("pins.0.scores.b", [0], "needs 3 values of b, not 1"),
        ("pins.0.scores.weights.1", [0], "needs 5 weights, not 1"),
        ("pins.1.model.multiclass", None, "needs 4 rows of weights, not 6"),
        ("pins.0.choice.columns", [0, 1], "as many features as the scene"),
        ("pins.1.scores.unit", None, "needs 5 values in shift, in unit"),
        ("pins.1.model", {"kernel": "poly", "multiclass": "one-vs-one"}, "needs 21 weights"),
    ],
)
def test_damage_to_many_features_or_classes_is_named_and_placed(place, value, message):
    with pytest.raises(InputError, match=message):
        scene_from_bytes(changed(WIDE, place, value))


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("model.class_weight", "even", "At model: The class weight must be 'balanced' or"),
        ("model.class_weight", [1, 2], "At model.class_weight: Expected"),
        ("model.class_weight.bad", -1, "At model: The weight of the class “bad” must be"),
        ("choice.weight", 9, "At choice.weight: The columns are 0 to 3"),
        ("choice.weight", 0, "At choice.weight: .* cannot be a feature"),
        ("table.columns.3.values.1", -2, r"At choice.weight: .* row 2 .* is negative \(-2\)"),
        ("table.columns.3.values.1", None, "At choice.weight: .* is missing"),
        ("threshold", "high", "At threshold: Expected float"),
        ("display.case", [1], "At display.case: It needs 2 values, not 1"),
    ],
)
def test_damage_to_weights_and_decisions_is_named_and_placed(place, value, message):
    with pytest.raises(InputError, match=message):
        scene_from_bytes(changed(WEIGHTED, place, value))


def changed(good, place, value):
    container = stored = json.loads(good)
    *outer, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in outer:
        container = container[key]
    container[last] = value
    return json.dumps(stored).encode()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n", "It is empty"),
        (GOOD[:700], "stops short"),
        (b"x,y,class\n1,2,a\n", "not a marginviz scene"),
        (b"[" * 100_000, "not a marginviz scene"),
        (b"\x89PNG\r\n\x1a\n", "not UTF-8"),
        (b"cos\nsystem\n(S'true'\ntR.", "not a marginviz scene"),
    ],
    ids=["empty", "cut off", "table", "brackets", "picture", "pickle"],
)
def test_other_files_are_refused_by_name(data, message, tmp_path):
    (tmp_path / "a.marginviz").write_bytes(data)
    with pytest.raises(InputError, match=f"Cannot open “a.marginviz”.*{message}"):
        load_scene(tmp_path / "a.marginviz")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        load_scene(tmp_path / "absent")


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(scene_file.MOST_BYTES + 1)
    with pytest.raises(InputError, match="limit of 512 MB"):
        load_scene(tmp_path / "large")


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 4)
    with pytest.raises(InputError, match="more than 4 rows"):
        scene_from_bytes(GOOD)


def test_an_over_nested_value_is_refused():
    """From Python 3.14 the stack's real size is the limit, and this may fit in it."""
    with pytest.raises(InputError, match=r"nested|not a marginviz scene"):
        scene_from_bytes(b'{"model":' * 100_000 + b"{}" + b"}" * 100_000)


def places(value):
    """Every container in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def with_values_changed(rng, good):
    value = json.loads(good)
    if rng.random() < 0.7:
        value.pop("hand", None)
    for _ in range(rng.randint(1, 2)):
        container, key = rng.choice(list(places(value)))
        if rng.random() < 0.2:
            del container[key]
        else:
            container[key] = json.loads(json.dumps(rng.choice(ODD_VALUES)))
    return json.dumps(value).encode()


def with_bytes_changed(rng, good):
    data = bytearray(good)
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(data))
        data[at : at + rng.randrange(3)] = rng.choice([rng.randbytes(1), b"", b"9", b"-", b"e9"])
    return bytes(data)


@pytest.mark.parametrize("damaged", [with_values_changed, with_bytes_changed])
@pytest.mark.parametrize(
    ("good", "count"), [(GOOD, 600), (WIDE, 300), (WEIGHTED, 200)], ids=["1", "3", "4"]
)
def test_a_damaged_file_is_a_scene_that_can_be_fitted_or_an_input_error(damaged, good, count):
    rng, outcomes = random.Random(0), Counter()
    for _ in range(count):
        try:
            scene = scene_from_bytes(damaged(rng, good))
        except InputError:
            outcomes["refused"] += 1
            continue
        fit = Fitter().state(FitRequest(scene, step=10)).fit
        assert fit is None or np.isfinite(fit.theta).all()
        outcomes["opened"] += 1
    assert min(outcomes["refused"], outcomes["opened"]) > count / 12
