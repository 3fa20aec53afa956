from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from marginviz.data.builtin import Recipe
from marginviz.explain.comparison_table import SUPPORT, comparison_table
from marginviz.explain.status import fit_state_of
from marginviz.io.scene_file import scene_from_bytes, scene_to_bytes
from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene import comparisons, edits
from marginviz.scene.pin_names import pin_names, renamed
from marginviz.scene.row_influence import LeftOut
from marginviz.scene.scene import Line, Scene, scene_of_dataset
from marginviz.scene.source import built_in_source


def three_points(**options):
    """The boundary is x₁ = 0 with a margin of 1. Without row 2 it is x₁ = 0.75."""
    dataset = Dataset.of_signs(np.array([[-1.0, 0], [1, 0], [2.5, 0]]), np.array([-1, 1, 1]))
    return scene_of_dataset(dataset, [], ModelSpec(strength=10.0, **options))


def pinned(scene):
    return comparisons.with_pin(scene, fit_state_of(scene))


def rows(*places):
    return np.array(places)


@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        (lambda s: edits.with_model(s, strength=2.0), "C = 10", "C = 2"),
        (lambda s: edits.with_model(s, hard=True), "C = 10", "hard margin"),
        (lambda s: edits.with_model(s, scale="range"), "unscaled", "range scaling"),
        (lambda s: edits.with_model(s, kernel="rbf"), "linear", "RBF, γ = 1"),
        (lambda s: replace(s, hand=Line(1, 1, 0)), "exact", "by hand"),
        (
            lambda s: edits.add_points(s, np.array([[0.0, 1]]), 1),
            "before adding row 4",
            "after adding row 4",
        ),
        (
            lambda s: edits.delete_points(s, rows(2)),
            "before removing row 3",
            "after removing row 3",
        ),
        (
            lambda s: edits.move_points(s, rows(1), np.array([[2.0, 0]])),
            "with row 2 at (1, 0)",
            "after moving row 2",
        ),
        (
            lambda s: edits.flip_points(s, rows(1)),
            "before relabelling row 2",
            "after relabelling row 2",
        ),
        (lambda s: edits.weigh_points(s, rows(1), 3), "no row weights", "weighted by weight"),
        (
            lambda s: edits.flip_points(edits.add_points(s, np.array([[3.0, 1]]), 1), rows(1)),
            "with 1 fewer point",
            "with the present points",
        ),
    ],
)
def test_two_pins_round_an_edit_are_named_for_it_also_after_saving(edit, before, after):
    scene = pinned(edit(pinned(three_points())))
    assert pin_names(scene) == [f"A: {before}", f"B: {after}"]
    assert pin_names(scene_from_bytes(scene_to_bytes(scene))) == pin_names(scene)


def test_a_given_name_stands_until_it_is_emptied():
    scene = pinned(three_points())
    for name, shown in (("mine: <b>", "A: mine: <b>"), (" ", "A: hinge, C = 10")):
        scene = replace(scene, pins=(renamed(scene.pins[0], name),))
        assert pin_names(scene_from_bytes(scene_to_bytes(scene))) == [shown]


def test_changes_run_from_a_pin_to_now_and_from_now_to_a_preview():
    scene = pinned(three_points())
    left_out = LeftOut((1,), comparisons.without(scene.source, scene.model, [1]))
    preview = comparison_table(fit_state_of(scene), left_out=left_out).rows()
    moved = comparison_table(fit_state_of(edits.delete_points(scene, rows(1)))).rows()
    assert preview[0] == ["fit", "n", "margin", SUPPORT, "training errors", "w₁", "w₂", "b"]
    assert preview[-2][:6] == ["without row 2", "2", "1.75", "2", "0", "0.571"]
    changes = ["−1", "+0.750", "0", "0", "−0.429", "0", "−0.429"]
    assert preview[-1][1:] == moved[-1][1:] == changes


def test_a_scaled_fit_leads_with_the_margin_that_scikit_learn_maximises():
    scene = Scene(built_in_source(Recipe("iris")), ModelSpec(strength=2.0, scale="standard"))
    scene = pinned(edits.with_holdout(scene, 0.3, 0))
    training, test = scene.training, scene.dataset.test
    scaler = StandardScaler().fit(training.X)
    svm = SVC(kernel="linear", tol=1e-8, max_iter=10**6)
    svm.fit(scaler.transform(training.X), training.y)
    table = comparison_table(fit_state_of(edits.with_model(scene, strength=50.0)))
    figures = table.fits[1].figures
    assert table.headings[1:3] == ["margin, scaled", "margin, data’s units"]
    assert figures[table.margin] == pytest.approx(1 / np.linalg.norm(svm.coef_), rel=1e-4)
    assert [figures["w₁"], figures["w₂"]] == pytest.approx(svm.coef_[0] / scaler.scale_, rel=1e-4)
    assert figures["test errors"] == np.sum(svm.predict(scaler.transform(test.X)) != test.y)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("scheme", ["one-vs-rest", "one-vs-one", "joint"])
def test_a_reopened_pin_has_the_figures_of_the_fit_that_it_was(kernel, scheme):
    rng, labels = np.random.default_rng(0), np.arange(45, dtype=np.uint8) % 3
    dataset = Dataset(rng.normal(size=(45, 3)) + 2 * np.eye(3)[labels], labels, ("a", "b", "c"))
    scene = pinned(scene_of_dataset(dataset, [], ModelSpec(kernel=kernel, multiclass=scheme)))
    scene = scene_from_bytes(scene_to_bytes(scene))
    for split in (None, scene.model.scheme_type(3).splits[1]):
        live, pin = comparison_table(fit_state_of(edits.with_display(scene, split=split))).fits
        assert pin.figures == pytest.approx(live.figures)
        assert SUPPORT in pin.figures
