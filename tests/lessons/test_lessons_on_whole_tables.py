import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from marginviz.learn.schemes import OneVsOne
from marginviz.scene import edits
from marginviz.scene.feature_views import typical_row
from tests.lessons.learner import about, refit


def take(learner, columns):
    choice = replace(learner.scene.source.columns, columns=tuple(columns))
    return learner.edit(edits.with_choice(learner.scene, choice))


@about("three-classes", 1)
def test_the_largest_score_wins_where_no_line_claims(learner):
    classifier, X = learner.fit.classifier, learner.scene.training.X
    assert learner.reads("take {} lines", len(classifier.rows))
    centre = X.mean(axis=0, keepdims=True)
    assert classifier.scores(centre).max() < 0
    assert classifier.predict(centre) == classifier.scores(centre).argmax()
    assert learner.scene.display.ambiguities
    assert (np.sort(classifier.scores(3 * X[::-1] + 3 * X))[:, 1] > 0).any()


@about("three-classes", 2)
def test_the_middle_class_is_masked(learner):
    fit = learner.fit
    first, middle, last = fit.parts
    assert (learner.shown.part, first.errors, last.errors) == (first, 0, 0)
    assert not middle.w.any()
    assert middle.b == pytest.approx(-1)
    # Its points on a neighbour's margin line tie at −1, so rounding decides the exact count.
    leads = fit.evaluation.m[fit.dataset.labels == 1]
    assert (leads < -1e-6).any()
    assert learner.reads("loses some of its {} points", len(leads))


@about("three-classes", 3)
def test_pairs_unmask_it(learner):
    assert learner.fit.errors > 0
    fit = learner.set(multiclass="one-vs-one")
    assert fit.errors == 0
    assert learner.reads("make {} pairs", len(fit.parts))
    assert learner.reads("ten classes make {}", OneVsOne(10).row_count)


@about("three-classes", 4)
def test_a_joint_fit_raises_the_flat_score(learner):
    X = learner.scene.training.X
    assert learner.reads("get {} points wrong", learner.fit.errors)
    assert learner.fit.classifier.rows[1].scores(X).max() < 0
    first, middle, _ = learner.set(multiclass="joint").classifier.rows
    assert middle.length < 0.05 * first.length
    assert middle.scores(X).min() > 0


@about("three-classes", 5)
def test_either_other_scheme_does_better_on_iris(learner):
    fit = learner.fit
    assert learner.reads("gets {} of the {} flowers", fit.errors, len(fit.m))
    assert learner.reads("all {} measurements", fit.dataset.X.shape[1])
    joint, pairs = refit(learner.scene, multiclass="joint"), learner.set(multiclass="one-vs-one")
    assert learner.reads("gets {} wrong, and the joint fit {}", pairs.errors, joint.errors)
    assert joint.errors <= 3


@about("many-features", 1)
def test_no_two_measurements_part_the_penguins(learner):
    numbers = learner.scene.source.table.numeric
    statuses = [take(learner, pair).status for pair in combinations(numbers, 2)]
    assert learner.scene.source.class_names == ("Adelie", "Chinstrap")
    assert set(statuses) == {"not_separable"}
    assert learner.reads("has {} measurements, which make {} pairs", len(numbers), len(statuses))


@about("many-features", 2)
def test_four_measurements_do(learner):
    fit = take(learner, range(4))
    assert fit.errors == 0
    assert learner.reads("All {} birds", len(fit.m))
    across = learner.shown.projection.places(fit.dataset)[:, 0]
    length = math.hypot(*fit.w * fit.dataset.X.std(axis=0))
    assert across == pytest.approx(fit.classifier.scores(fit.dataset.X) / length)


@about("many-features", 3)
def test_a_slice_puts_right_points_on_the_wrong_side(learner):
    fit, points = learner.fit, learner.scene.training
    on_slice = fit.classifier.sliced(learner.scene.display.slice.axes, typical_row(points))
    seemingly_wrong = np.count_nonzero(points.y * on_slice.scores(points.X[:, :2]) <= 0)
    assert learner.reads("Here {} birds", seemingly_wrong)
    assert fit.errors == 0


@about("many-features", 4)
def test_thirty_features_lower_the_test_error(learner):
    two, rows = learner.shown.test, learner.scene.dataset.test.rows
    assert learner.reads("{} of the {} hollow", two.errors, len(two.m))
    take(learner, range(30))
    assert learner.reads("from {} to {}", two.errors, learner.shown.test.errors)
    assert np.array_equal(learner.scene.dataset.test.rows, rows)


@about("many-features", 5)
def test_l1_keeps_a_few_other_features(learner):
    assert learner.reads("keeps {} of the {}", np.count_nonzero(learner.fit.w), len(learner.fit.w))
    w = learner.set(strength=0.1).w
    wrong = learner.shown.test.errors
    assert learner.reads("At C = 0.1, {} features get {} test", np.count_nonzero(w), wrong)
    assert not w[:2].any()
