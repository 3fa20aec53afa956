import math
from dataclasses import replace

import numpy as np
import pytest

from marginviz.data.builtin import Recipe
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.text.builtin import reviews
from marginviz.explain.status import fit_state_of
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.objective.losses import LOSSES
from marginviz.lessons.quantities import QUANTITIES
from marginviz.lessons.task import Condition, Task
from marginviz.scene import edits
from marginviz.scene.corpus_edits import with_corpus
from marginviz.scene.fit_state import FitState, NoFitReason
from marginviz.scene.scene import Line, Scene
from marginviz.scene.source import built_in_source

AND = Scene(built_in_source(Recipe("and")))


def readings(quantities, shown):
    return {name: quantity.read(shown) for name, quantity in quantities.items()}


@pytest.mark.parametrize(
    ("text", "found", "holds"),
    [
        ("margin>0.5", 0.6, True),
        ("margin > 0.5", 0.5, False),
        ("margin < 0.5", 0.5, False),
        ("least_m ≥ 1", 1 - 1e-12, True),
        ("b ≤ −1", -1.0, True),
        ("C == 0.3", 0.1 + 0.2, True),
        ("C = 0.3", 0.3001, False),
        ("C = ∞", math.inf, True),
        ("C < inf", math.inf, False),
        ("loss ≠ hinge", "squared", True),
        ("loss != hinge", "hinge", False),
        ("margin != 1", None, False),
        ("objective != 1", math.nan, False),
    ],
)
def test_a_condition_compares(text, found, holds):
    assert Condition.parse(text, QUANTITIES).holds_for(found) is holds


def test_the_quantities_of_a_line_worked_by_hand():
    scene = replace(edits.with_model(AND, strength=2.0), hand=Line(3, 4, -3.5))
    state = fit_state_of(scene)
    expected = {"loss": "hinge", "regulariser": "l2", "bias": "free", "scale": "none"}
    expected |= {"solver": "exact", "C": 2, "lambda": 0.5, "learning_rate": None, "step": None}
    expected |= {"w1": 3, "w2": 4, "b": -3.5, "length": 5, "nonzero_weights": 2, "margin": 0.2}
    expected |= {"closest": 0.1, "least_m": -0.5, "errors": 1, "training_error": 0.25}
    expected |= {"support_vectors": 2, "total_loss": 2, "objective": 29, "status": "step_limit"}
    expected |= {"gap": 29 / state.fit.optimum.objective - 1, "by_hand": "yes"}
    expected |= {"kernel": "linear", "degree": 2, "gamma": 1}
    expected |= {"multiclass": "one-vs-rest", "columns": 2, "classes": 2}
    expected |= {"features": 2, "points": 4, "pins": 0, "test_errors": None, "test_error": None}
    expected |= {"recall": 1, "precision": 0.5, "balanced_accuracy": 5 / 6}
    expected |= {"test_recall": None, "test_precision": None, "test_balanced_accuracy": None}
    expected |= {"class_weight": "none", "threshold": 0, "convention": "lecture", "nu": None}
    expected |= {"decay": "none", "batch_size": 1}
    assert readings(QUANTITIES, state) == pytest.approx(expected)


def test_test_errors_are_those_of_the_held_out_points():
    scene = edits.with_holdout(Scene(built_in_source(Recipe("overlapping"))), 0.4, 0)
    state = fit_state_of(scene)
    wrong, found = (
        Evaluation.of(state.fit.classifier, scene.dataset.test).errors,
        readings(QUANTITIES, state),
    )
    assert (found["points"], found["test_errors"], found["test_error"]) == (60, wrong, wrong / 40)


def test_every_quantity_can_be_read_from_any_picture():
    scenes = [edits.with_option(AND, "loss", loss) for loss in LOSSES]
    scenes += [edits.with_model(scene, regulariser="none") for scene in scenes]
    scenes += [
        edits.with_model(scene, solver="gd", learning_rate=1e9, steps=20) for scene in scenes
    ]
    scenes += [replace(scene, hand=Line(1e30, 0, 0)) for scene in scenes]
    scenes += [edits.delete_points(AND, np.array(rows)) for rows in ([3], [0, 1, 2, 3])]
    scenes += [edits.with_model(edits.flip_points(AND, np.array([0])), hard=True)]
    scenes += [edits.with_model(AND, strength=0), replace(AND, hand=Line(0, 0, 0))]
    pictures = [*map(fit_state_of, scenes), FitState(AND, "", obstacle=NoFitReason.PENDING)]
    for state in pictures:
        for value in readings(QUANTITIES, state).values():
            assert isinstance(value, int | float | str | None)


def test_a_task_is_not_met_by_getting_rid_of_the_awkward_points(written):
    step = written('data = {name = "outlier", size = 20}\ntask = "errors <= 1"').steps[0]
    scene, first = step.scene(), np.array([0])
    assert step.task.is_met(fit_state_of(scene))
    assert step.task.is_met(fit_state_of(edits.add_points(scene, np.array([[2.0, 2.0]]), 1)))
    for cheat in (
        edits.delete_points(scene, first),
        edits.flip_points(scene, first),
        edits.move_points(scene, first, np.array([[-2.0, -2.0]])),
        edits.with_source(scene, built_in_source(Recipe("iris"))),
    ):
        state = fit_state_of(cheat)
        assert state.fit.errors == 0
        assert not step.task.is_met(state)


def test_a_task_can_allow_some_points_to_go(written):
    step = written('data = "separable"\ntask = "missing <= 2"').steps[0]
    thinned = (edits.delete_points(step.scene(), np.arange(count)) for count in range(4))
    assert [step.task.is_met(fit_state_of(scene)) for scene in thinned] == [True, True, True, False]


def test_no_task_is_met_without_both_classes_or_while_a_fit_is_pending(written):
    step = written('data = "and"\ntask = "missing <= 4"').steps[0]
    assert not step.task.is_met(fit_state_of(edits.delete_points(step.scene(), np.array([3]))))
    assert not step.task.is_met(FitState(step.scene(), "", obstacle=NoFitReason.PENDING))


def test_a_margin_is_not_made_wide_by_having_no_line(written):
    step = written('data = "iris"\ntask = "margin > 1"').steps[0]
    assert step.task.is_met(fit_state_of(edits.with_model(step.scene(), strength=0.01)))
    assert not step.task.is_met(fit_state_of(edits.with_model(step.scene(), strength=0)))


def test_a_task_holds_only_for_its_own_page_and_texts(written):
    second = '[[step]]\ntitle = "Two"\ntext = ""\ntexts = "rare-word"\ntask = "C = 1"'
    plane, text = written(f'data = "and"\ntask = "C = 1"\n{second}').steps
    state, fit = fit_state_of(plane.scene()), fit_state_of(text.scene())
    assert (plane.task.is_met(state), text.task.is_met(fit)) == (True, True)
    assert (plane.task.is_met(fit), text.task.is_met(state)) == (False, False)
    assert not text.task.is_met(
        fit_state_of(replace(with_corpus(text.scene(), reviews()), model=text.scene().model))
    )
    found = readings(QUANTITIES, fit)
    assert (found["features"], found["errors"], found["test_error"]) == (3, 1, None)


def test_several_classes_have_no_one_line_to_ask_about():
    found = readings(QUANTITIES, fit_state_of(Scene(built_in_source(Recipe("wine")))))
    assert [found[name] for name in ("b", "w1", "margin", "closest")] == [None] * 4
    assert (found["features"], found["classes"], found["nonzero_weights"]) == (13, 3, 39)


def test_only_a_task_that_names_them_lets_the_columns_and_classes_change():
    scene = Scene(built_in_source(Recipe("iris")))
    whole = edits.with_choice(scene, ColumnSelection((0, 1, 2, 3), 4, (0.0, 1.0, 2.0)))
    task = Task(["columns = 4", "classes = 3"], scene)
    assert task.is_met(fit_state_of(whole))
    assert not task.is_met(fit_state_of(edits.delete_points(whole, np.array([41]))))
    assert Task(["errors < 50"], scene).is_spoilt(fit_state_of(whole))
