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
ODD_VALUES = [
    *(None, True, "", "hinge", "gd", "exact", "\ud800", [], {}, [[]], {"w1": 1}),
    *(0, 1, 2, 3, -1, 0.5, 10**30, 10**400, 1e-320, 1e100, -1e100, 1e101, np.nan, np.inf),
]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3, "novelty": []', "newer marginviz, in format version 3"),
        ('"version": 1', '"version": true', "At version: Expected a whole number"),
        ('"marginviz-scene"', '"other"', "not a marginviz scene"),
        ('"seed": 7', '"seed": 7, "sede": 1', "newer marginviz. At model: .* unknown field sede"),
        ('"seed": 7', '"seed": -7', "At model: The seed must be a whole number"),
        ('"gamma": 1.0', '"gamma": 1.0,', "Line 19 is not valid JSON: trailing comma"),
        ('"logistic"', '"logistik"', "At model: There is no loss 'logistik'. Choose from"),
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
        ('"x": 2', '"x": 0', "three different columns"),
        ('"positive": 2.0', '"positive": 3', "At choice.positive: The levels are 0 to 2, not 3"),
        ('"positive": 2.0', '"positive": 0', "At choice: One class is named twice"),
        ("[0,0,2,", "[0,0.5,2,", r"At table.columns\[1\].values\[1\]: The levels are 0 to 2"),
        ("[0,0,2,", "[-1,0,2,", r"values\[0\]: The levels are 0 to 2, not -1"),
        ("[0,0,2,", "[0,2,", r"columns\[1\].values: Its length is 5, but the first column's is 6"),
        ("5.25", "1e999", r"At table.columns\[0\].values\[4\]: Number out of range"),
        ("5.25", "-1e101", r"At table.columns\[0\].values\[4\]: Expected float >="),
        ("5.25", "[5]", r"values\[4\]: Expected float \| null, got array"),
        ("5.25", "[" * 100_000 + "]" * 100_000, "nested far deeper"),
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
    with pytest.raises(InputError, match="nested"):
        scene_from_bytes(b'{"model":' * 100_000 + b"{}" + b"}" * 100_000)


def places(value):
    """Every container in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def with_values_changed(rng):
    value = json.loads(GOOD)
    if rng.random() < 0.7:
        del value["hand"]
    for _ in range(rng.randint(1, 2)):
        container, key = rng.choice(list(places(value)))
        if rng.random() < 0.2:
            del container[key]
        else:
            container[key] = json.loads(json.dumps(rng.choice(ODD_VALUES)))
    return json.dumps(value).encode()


def with_bytes_changed(rng):
    data = bytearray(GOOD)
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(data))
        data[at : at + rng.randrange(3)] = rng.choice([rng.randbytes(1), b"", b"9", b"-", b"e9"])
    return bytes(data)


@pytest.mark.parametrize("damaged", [with_values_changed, with_bytes_changed])
def test_a_damaged_file_is_a_scene_that_can_be_fitted_or_an_input_error(damaged):
    rng, outcomes = random.Random(0), Counter()
    for _ in range(600):
        try:
            scene = scene_from_bytes(damaged(rng))
        except InputError:
            outcomes["refused"] += 1
            continue
        fit = Fitter().state(FitRequest(scene, step=10)).fit
        assert fit is None or np.isfinite(fit.theta).all()
        outcomes["opened"] += 1
    assert min(outcomes["refused"], outcomes["opened"]) > 50
