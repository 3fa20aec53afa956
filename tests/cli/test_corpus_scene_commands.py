import csv
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import load_scene, save_scene
from marginviz.scene import edits
from marginviz.scene.corpus_edits import corpus_scene, rare_word_scene
from marginviz.scene.scene import opening_scene
from tests.io.test_corpus_scenes import VERSION_2


@pytest.fixture
def reviews(tmp_path):
    scene = edits.with_holdout(corpus_scene(), 1 / 6, 3)
    return save_scene(scene, tmp_path / "reviews.marginviz").path


def test_fit_and_text_agree_on_a_scene_and_on_its_corpus(command, fit_json, reviews):
    fit = fit_json(reviews, "--C", 0.2)
    of_scene, of_corpus = (
        json.loads(command("text", *given, "--C", 0.2, "--json")[1])
        for given in ([reviews], ["--seed", 3])
    )
    assert of_scene == of_corpus
    (row,) = of_scene["rows"]
    assert (fit["n"], len(fit["features"])) == (of_scene["n_train"], of_scene["n_features"])
    assert fit["test_errors"] / fit["n_test"] == row["test_error"]
    assert len(fit["support"]) == row["support_vectors"]


def test_text_says_when_it_uses_the_scenes_own_model(command):
    code, output, _ = command("text", VERSION_2, "--C", 2)
    assert (code, output.splitlines()[-1].split()) == (0, ["2", "1.4427", "0.00%", "50.0%", "–"])
    assert "the logistic loss" in output


def test_the_results_keep_texts_as_text(command, tmp_path):
    assert command("render", VERSION_2, "-o", tmp_path / "a.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [row["text"] for row in rows[1:3]] == ['A "dull" film. Truly.', "'=clever(warm)"]
    assert [row["label"] for row in rows] == ["good", "bad"] * 3
    assert "".join(row["held_out"] for row in rows) == "001001"
    state = fit_state_of(load_scene(VERSION_2))
    scores = state.fit.classifier.scores(state.scene.dataset.X)
    np.testing.assert_allclose([float(row["score"]) for row in rows], scores)


@pytest.mark.parametrize(
    ("view", "named"), [("scores", "<b>&"), ("path", "dull"), ("descent", "dull")]
)
def test_pictures_name_the_classes_and_the_words(command, tmp_path, view, named):
    scene = load_scene(VERSION_2)
    corpus = replace(scene.source.corpus, class_names=("<b>&", "good"))
    save_scene(
        replace(scene, source=replace(scene.source, corpus=corpus)),
        path := tmp_path / "a.marginviz",
    )
    picture = tmp_path / "a.svg"
    assert command("render", path, "--solver", "gd", "--view", view, "-o", picture)[0] == 0
    assert named in "".join(ElementTree.parse(picture).getroot().itertext())


def test_render_saves_a_scene_with_the_options_applied(command, tmp_path):
    assert command("render", VERSION_2, "--C", 7, "-o", tmp_path / "a.marginviz")[0] == 0
    saved = load_scene(tmp_path / "a.marginviz")
    assert (saved.model.C, saved.source.name) == (7, "films.csv")


def test_what_cannot_apply_is_refused(refusal, tmp_path):
    assert "export the results as CSV" in refusal("render", VERSION_2, "-o", tmp_path / "a.py")
    assert "export a picture" in refusal("render", VERSION_2, "-o", tmp_path / "a.gif")
    picture = "-o", tmp_path / "a.png"
    assert "scores, path, descent" in refusal("render", VERSION_2, "--view", "loss", *picture)
    assert "Choose from plane" in refusal("render", "iris", "--view", "scores", *picture)
    assert "no columns" in refusal("fit", VERSION_2, "--x", 1)
    assert "linear kernel" in refusal("fit", VERSION_2, "--kernel", "rbf")
    assert not list(tmp_path.iterdir())
    for scene, advice in ((opening_scene(), "a table"), (rare_word_scene(), "regulariser")):
        assert advice in refusal("text", save_scene(scene, tmp_path / "a.marginviz").path)
