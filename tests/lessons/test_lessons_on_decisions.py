import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from marginviz.learn.errors import InputError
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.metrics import rankings
from marginviz.learn.weights import class_weights
from marginviz.lessons.library import load_lesson
from marginviz.lessons.quantities import QUANTITIES
from tests.lessons.learner import Learner, about, refit
from tests.lessons.test_lesson_file import DECISIONS


def counts(learner):
    """False alarms, misses, and positives found."""
    return learner.shown.training.confusion.ravel()[1:].tolist()


def read(learner, name):
    return QUANTITIES[name].read(learner.shown)


def move(learner, threshold):
    learner.edit(replace(learner.scene, threshold=threshold))


@about("rare-class", 1)
def test_no_c_brings_the_line_back(learner):
    dataset = learner.scene.dataset
    assert learner.reads("Only {} of these {} points", dataset.class_sizes[1], len(dataset))
    assert learner.reads("right {:.0%} of the time", 1 - read(learner, "training_error"))
    assert counts(learner) == [0, 30, 0]
    for C in 1, 100, 1e6:
        np.testing.assert_allclose(refit(learner.scene, strength=C).theta, [0, 0, -1], atol=1e-9)
    unregularised = refit(learner.scene, regulariser="none")
    assert unregularised.loss_sum == pytest.approx(learner.fit.loss_sum)


@about("rare-class", 2)
def test_balanced_weights_trade_misses_for_false_alarms(learner):
    common, rare = class_weights("balanced", learner.scene.training)
    assert learner.reads("counts {:g} times", rare / common)
    assert learner.reads(
        "from {} to {}", learner.fit.errors, learner.set(class_weight="balanced").errors
    )
    alarms, misses, found = counts(learner)
    recall = read(learner, "recall")
    assert learner.reads("finds {} of the {}, a recall of {:.0%}", found, found + misses, recall)
    assert learner.reads("price of {} false alarms", alarms)


@about("rare-class", 3)
def test_a_lower_threshold_does_much_the_same(learner):
    assert learner.reads("only {} of the 30", counts(learner)[2])
    before, theta = read(learner, "precision"), learner.fit.theta
    move(learner, -9)
    assert not learner.done
    move(learner, -2.2)
    alarms, _, found = counts(learner)
    assert learner.reads("At −2.2 it finds {} with {} false alarms", found, alarms)
    assert learner.reads("from {:.0%} to {:.0%}", before, read(learner, "precision"))
    np.testing.assert_allclose(learner.fit.theta, theta)
    pinned = Evaluation.of(learner.scene.pins[0].classifier, learner.scene.dataset)
    assert np.abs(pinned.confusion - learner.shown.training.confusion).max() <= 1


@about("rare-class", 4)
def test_the_cheapest_threshold_is_near_the_theorys(learner):
    alarms, misses, _ = counts(learner)
    assert learner.reads(
        "{} misses and {} false alarms then cost {}", misses, alarms, alarms + 5 * misses
    )
    threshold, cost = rankings(learner.fit.classifier, learner.scene.training)[1].cheapest(1, 5)
    move(learner, threshold)
    alarms, misses, _ = counts(learner)
    assert learner.reads("{} misses and {} false alarms cost {:g}", misses, alarms, cost)
    assert learner.reads(
        "ln(1/5) = {:.1f}, where p = 1/{:g}", -math.log(5), 1 / expit(-math.log(5))
    )
    assert learner.reads("about {:.1f}", threshold)


def test_a_step_sets_weights_and_a_threshold_and_asks_for_rates():
    learner = Learner(load_lesson(DECISIONS).steps[0])
    scene = learner.scene
    assert (scene.source.columns.weight, scene.model.class_weight) == (2, (("setosa", 2),))
    assert scene.pins[0].model.class_weight is None
    assert (read(learner, "precision"), read(learner, "errors"), learner.done) == (None, 40, True)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('data = "iris"\nmodel = { class_weight = { rose = 2 } }', "class_weight: .* no 'rose'"),
        ('data = "iris"\nmodel = { class_weight = { setosa = -2 } }', "must be a number from"),
        ('data = "iris"\nweight = "species"', "at weight: .* cannot be a feature or the label"),
        ('data = "wine"\nthreshold = 1', "at threshold: A threshold needs two classes"),
        ('texts = "rare-word"\nweight = "n"', "at weight: It is for the plane"),
    ],
)
def test_bad_weights_and_thresholds_are_placed(lines, message, written):
    with pytest.raises(InputError, match=message):
        written(lines)
