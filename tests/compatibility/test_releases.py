"""Today's code gives the answers that each release gave. It may add keys, columns and flags."""

import json
from pathlib import Path

import pytest

import marginviz
from tests.compatibility.answers import (
    HERE,
    answer_call,
    answer_command,
    answer_signature,
    copy_inputs,
)

RELEASES = sorted(path.parent.name for path in HERE.glob("*/calls.json"))


def recorded(name):
    return [
        pytest.param(release, question, answer, id=f"{release}: {question}")
        for release in RELEASES
        for question, answer in json.loads((HERE / release / name).read_bytes()).items()
    ]


def differences(now, then, place="answer", *, rel=1e-6, tiny=1e-8):
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            if key in now:
                yield from differences(now[key], then[key], f"{place}.{key}", rel=rel, tiny=tiny)
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        for k, pair in enumerate(zip(now, then, strict=True)):
            yield from differences(*pair, f"{place}[{k}]", rel=rel, tiny=tiny)
    elif now != (pytest.approx(then, rel, tiny, nan_ok=True) if isinstance(then, float) else then):
        yield f"{place} was {then!r}, and is {now!r}"


@pytest.fixture
def _inputs(release, qapp, tmp_path, monkeypatch):
    copy_inputs(release, tmp_path)
    monkeypatch.chdir(tmp_path)


def test_the_public_names_remain():
    assert {"Fit", "fit", "show"} <= set(marginviz.__all__)


@pytest.mark.parametrize(("release", "name", "answer"), recorded("signatures.json"))
def test_parameters_keep_their_places_and_defaults(release, name, answer):
    assert not list(differences(answer_signature(name), answer))


@pytest.mark.parametrize(("release", "call", "answer"), recorded("calls.json"))
def test_a_call_gives_what_it_gave(release, call, answer):
    assert not list(differences(answer_call(call), answer))


@pytest.mark.usefixtures("_inputs")
@pytest.mark.parametrize(("release", "line", "answer"), recorded("commands.json"))
def test_a_command_gives_what_it_gave(release, line, answer):
    assert not list(differences(answer_command(line), answer))


@pytest.mark.usefixtures("_inputs")
@pytest.mark.parametrize(
    ("release", "name"),
    [(r, path.name) for r in RELEASES for path in sorted((HERE / r).glob("saved/*.marginviz"))],
)
def test_a_saved_scene_opens_whole(release, name):
    assert answer_command(f"render {name} -o again.marginviz")["exit"] == 0
    now, then = (json.loads(Path(file).read_bytes()) for file in ("again.marginviz", name))
    del then["version"]
    assert not list(differences(now, then, "scene", rel=0, tiny=0))


@pytest.mark.parametrize(
    "now",
    [{}, {"w": None}, {"w": [1.0]}, {"w": [1.00001, 0.0]}, {"w": [1.0, 1e-7]}, {"w": [1.0, "0"]}],
)
def test_a_changed_answer_is_noticed(now):
    then = {"w": [1.0, 0.0]}
    assert list(differences(now, then))
    assert not list(differences({"w": [1 + 1e-9, 1e-12], "added": 1}, then))
