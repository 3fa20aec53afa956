import json
from pathlib import Path

import numpy as np
import pytest

from marginviz.data.text.builtin import reviews
from marginviz.data.text.dictionary import FeatureOptions
from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import load_scene, scene_from_bytes, scene_to_bytes
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.corpus_source import CorpusSource
from marginviz.scene.scene import Scene, opening_scene
from tests.io.test_damaged_scenes import ODD_VALUES

VERSION_2 = Path(__file__).parent / "saved/version-2.marginviz"


def test_the_version_2_file_means_what_it_always_did():
    scene = load_scene(VERSION_2)
    source, corpus = scene.source, scene.source.corpus
    assert scene.model == ModelSpec("logistic", "l2", "lambda", 0.5)
    assert source.options == FeatureOptions("counts", 300, False, ("clever", "dull", "warm"))
    assert (corpus.name, corpus.note, corpus.skipped) == ("films.csv", "Line 4 has no label.", 1)
    assert (corpus.class_names, corpus.y.tolist()) == (("bad", "good"), [1, -1] * 3)
    assert corpus.texts[1] == 'A "dull" film.\nTruly.'
    assert (source.holdout.share, source.holdout.seed) == (0.3, 4)
    assert scene.dataset.test.X.toarray().tolist() == [[1, 0, 1], [1, 0, 0]]
    assert scene_to_bytes(scene) == VERSION_2.read_bytes()


def test_a_reopened_corpus_gives_the_same_fit():
    scene = Scene(CorpusSource(reviews()).with_usual_holdout(3))
    first, second = map(fit_state_of, (scene, scene_from_bytes(scene_to_bytes(scene))))
    np.testing.assert_array_equal(first.figures["m"], second.figures["m"])


def test_a_table_is_still_written_as_version_1():
    assert json.loads(scene_to_bytes(opening_scene()))["version"] == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[1,0,1,0,1,0]", "[1,0,1]", "corpus.labels: There are 3, for 6 texts"),
        ("[1,0,1,0,1,0]", "[1,0,1,0,2,0]", r"corpus.labels\[4\]"),
        ("[1,0,1,0,1,0]", "[1,1,1,1,1,1]", "Each of the two classes needs a text"),
        ('"bad","good"', '"bad","bad"', "corpus.classes: The two names must differ"),
        ('"Never clever."', "7", r"corpus.texts\[5\]: Expected str"),
        ('"Never clever."', '"a",' * 50_000 + '"a"', "more than 50,000 texts"),
        ("[2,5]", "[2,6]", "The corpus has only 6 rows"),
        ('"counts"', '"bigrams"', "At options: There are no features 'bigrams'"),
        ('"clever","dull"', '"dull","dull"', "At options: The typed dictionary has a word twice"),
        ('"linear"', '"rbf"', "At model: A bag of words has features enough"),
        ('"logistic"', '"zero-one"', "At model: The zero-one loss cannot"),
        ('"options"', '"pins"', "unknown field pins"),
    ],
    ids=lambda value: value[:20],
)
def test_damage_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        scene_from_bytes(VERSION_2.read_bytes().replace(old.encode(), new.encode()))


@pytest.mark.parametrize("part", ["options", "holdout", "corpus"])
def test_any_odd_value_is_refused_or_gives_a_sentence(part):
    good = json.loads(VERSION_2.read_bytes())
    for key in good[part]:
        for value in [*ODD_VALUES, [0, 1, 2, 3, 4, 5]]:
            damaged = json.dumps(good | {part: good[part] | {key: value}}).encode()
            try:
                message = fit_state_of(scene_from_bytes(damaged)).message
            except InputError as refusal:
                message = str(refusal)
            assert message.endswith(".")
