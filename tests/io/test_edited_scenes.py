"""Version 5: edits, IDs, ν, SMO and overlays."""

from pathlib import Path

import numpy as np

from marginviz.io.scene_file import load_scene, scene_to_bytes
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene import edits

VERSION_5 = Path(__file__).parents[1] / "compatibility/version-5.marginviz"


def test_the_version_5_file_means_what_it_always_did():
    scene = load_scene(VERSION_5)
    source, (pin,) = scene.source, scene.pins
    rates = {"decay": "inverse-sqrt", "batch_size": 2}
    nu = {"form": "nu", "strength": 0.5, "convention": "textbook"}
    assert scene.model == ModelSpec(solver="smo", **nu, **rates)
    assert scene.display.overlays == {"influence", "graph-paper", "hulls", "alpha", "w-sum"}
    assert scene.dataset.numbers.tolist() == [1, 2, 3, 5, 6, 7, 8, 9]
    assert source.row_name(3) == "row 5 (ID 005)"
    assert [source.changes[k] for k in range(3)] == [(1, "moved"), (4, "removed"), (9, "added")]
    assert source.test_rows_note == "1 test row was edited"
    assert (pin.colour, pin.shows_margins, len(pin.source.changes)) == (3, True, 1)
    assert scene_to_bytes(scene) == VERSION_5.read_bytes()


def test_its_edits_can_still_be_taken_back():
    dataset = edits.take_back(load_scene(VERSION_5), np.arange(3)).dataset
    assert dataset.X[:4].tolist() == [[0, 0], [0, 1], [1, 3], [3, 0]]
    assert dataset.numbers[dataset.held_out].tolist() == [4, 7]
    assert len(dataset) == 8
