"""The report's figures against scikit-learn and brute force, and its promises as a file."""

from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from marginviz.data.text.corpus import Corpus
from marginviz.explain.status import fit_state_of
from marginviz.io.report import findings, report_html
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.splits import stratified_folds
from marginviz.scene import edits
from marginviz.scene.comparisons import with_pin
from marginviz.scene.corpus_source import CorpusSource
from marginviz.scene.scene import Line, Scene
from tests.oracles import clouds
from tests.scenes import blobs, scene_of_arrays, scene_of_labels

NASTY = '<script>alert("x")</script><img src=//a.b>&amp;'


class Page(HTMLParser):
    def __init__(self, scene, title=""):
        super().__init__()
        self.tags, self.text, self.rows, self._in_cell = [], "", [], False
        self.feed(report_html(fit_state_of(scene), title, b"png", str.encode, lambda share: None))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td"):
            self.rows[-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("th", "td")

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.rows[-1][-1] += data

    def row(self, name):
        return next(cells for first, *cells in self.rows if first == name)


def value(cell):
    return float(cell.replace("−", "-").replace(",", ""))


def svm():
    return make_pipeline(StandardScaler(), SVC(C=0.5, kernel="linear", tol=1e-8, max_iter=10**6))


def two_clouds(classes=("no", "yes"), axes=("age", "pay"), **model):
    X, y = clouds(0, count=60)
    scene = scene_of_arrays(X * (1, 1000) + 5, y, classes, list(axes), ModelSpec(**model))
    return edits.with_holdout(scene, 0.4, 0)


@pytest.fixture(autouse=True)
def one_strength(monkeypatch):
    """The search has tests of its own, and would take most of the time here."""
    monkeypatch.setattr("marginviz.scene.source.STRENGTHS", (1.0,))


def test_its_errors_and_weights_are_scikit_learns():
    scene = two_clouds(scale="standard")
    page, training, test = Page(scene), scene.training, scene.dataset.test
    fitted = svm().fit(training.X, training.y)
    for name, rows in (("Training", training), ("Test", test)):
        wrong = np.count_nonzero(fitted.predict(rows.X) != rows.y)
        assert page.row(name)[:2] == [str(len(rows)), str(wrong)]
    X, y = training.X, training.y
    in_folds = sum(
        np.count_nonzero(svm().fit(X[~aside], y[~aside]).predict(X[aside]) != y[aside])
        for aside in stratified_folds(training)
    )
    assert page.row("Cross-validated")[1] == str(in_folds)
    assert "cross-validation favours C = 1" in page.text
    assert page.row("Feature")[:2] == ["Scaled", "In the data’s units"]
    for name, w, unit in zip(("age", "pay"), fitted[1].coef_[0], fitted[0].scale_, strict=True):
        assert [*map(value, page.row(name)[:2])] == pytest.approx([w, w / unit], rel=1e-3)


def test_its_most_influential_row_is_that_of_brute_force():
    scene = two_clouds(scale="standard")
    training = scene.training
    Z, y = StandardScaler().fit_transform(training.X), training.y
    whole, others = svm()[1].fit(Z, y).decision_function(Z), ~np.eye(len(y), dtype=bool)
    moves = [svm()[1].fit(Z[k], y[k]).decision_function(Z) - whole for k in others]
    influence = np.sqrt(np.mean(np.square(moves), axis=1))
    name = scene.source.row_name(training.rows[influence.argmax()])
    assert value(Page(scene).row(name)[-2]) == pytest.approx(influence.max(), rel=5e-3)


def test_it_lists_pins_and_edits_and_owns_up_to_an_edited_test_set():
    scene = two_clouds(scale="standard")
    scene, row = with_pin(scene, fit_state_of(scene)), scene.dataset.places[1][:1]
    page = Page(edits.delete_points(scene, row))
    assert page.row(f"row {row[0] + 1}")[0] == "removed, in the test set"
    assert page.text.index("no longer a fair estimate") < page.text.index("Results")
    assert page.row("Test (1 test row was edited)")
    assert f"A: before removing row {row[0] + 1}" in page.text


def test_users_text_stays_text_and_nothing_is_fetched():
    page = Page(two_clouds((NASTY, "b"), (NASTY, "v"), scale="range"), NASTY)
    assert page.text.count(NASTY) > 6
    assert not {tag for tag, _ in page.tags} & {"script", "link", "a", "iframe", "object"}
    assert [given["src"][:5] for _, given in page.tags if "src" in given] == ["data:"] * 2
    assert "url(" not in page.text
    assert "@import" not in page.text


def test_what_is_too_large_is_left_out_with_its_reason(monkeypatch):
    for limit in ("MOST_FOR_CHOICE", "MOST_FOR_INFLUENCE"):
        monkeypatch.setattr(findings, limit, 10)
    text = Page(two_clouds()).text
    assert "Other values of C were not tried, because" in text
    assert "Influence is left out, because" in text
    monkeypatch.setattr(findings, "MOST_FOR_FOLDS", 10)
    page = Page(two_clouds())
    assert "Cross-validation is left out, because" in page.text
    assert "Cross-validated" not in [row[0] for row in page.rows]


def texts():
    words = [f"a {('dull', 'fine')[k % 2]} film" for k in range(10)]
    words[0] = "a tedious film"
    return Scene(CorpusSource(Corpus.of("films", words, ["bad", "good"] * 5)))


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: scene_of_labels(*blobs(0, 3, 20, 5), multiclass="one-vs-one"), "15 strongest"),
        (lambda: scene_of_labels(*blobs(0, 2, 2, 3)), "needs 5 training"),
        (lambda: two_clouds(kernel="rbf", scale="standard"), "RBF (Gaussian), with γ = 1."),
        (lambda: two_clouds(solver="gd", steps=3, scale="standard"), "judges the optimum"),
        (lambda: two_clouds(solver="perceptron", steps=9), "this solver aims for none"),
        (lambda: two_clouds(class_weight={"yes": 3}, scale="range"), "yes × 3"),
        (lambda: replace(two_clouds(), hand=Line(1, 0, -5), threshold=0.5), "Above 0.5 it"),
        (lambda: scene_of_labels(np.zeros((2, 2)), [0, 1], hard=True), "There is no fit"),
        (lambda: edits.delete_points(two_clouds(), np.arange(60)), "first 50 of 60"),
        (texts, "text 1: “a tedious film”"),
    ],
)
def test_every_kind_of_scene_has_a_report(make, said):
    page = Page(make())
    assert said in page.text
    assert not {"nan", "inf", "None"} & {cell for row in page.rows for cell in row}
