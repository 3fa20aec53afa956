import numpy as np
import pytest

from marginviz.scene import edits
from marginviz.scene.strength_edits import in_form, nu_limit
from tests.lessons.learner import about, angle


def bar_of(learner):
    start, end = learner.shown.hulls.segment
    assert angle(end - start) == pytest.approx(angle(learner.fit.w))
    return start, end


def counts(fit):
    return np.count_nonzero(fit.m < 1), np.count_nonzero(fit.support)


@about("hulls", 1)
def test_the_hard_margin_bisects_the_bar(learner):
    (start, end), fit = bar_of(learner), learner.fit
    assert fit.w @ (start + end) / 2 + fit.b == pytest.approx(0, abs=1e-9)
    assert learner.reads("{:.3f} cm long", np.linalg.norm(end - start))
    assert learner.reads("margin is {:.3f} cm", fit.margin)
    assert sorted(np.bincount(fit.dataset.labels[fit.support])) == [1, 2]
    assert learner.reads("{} support vectors", counts(fit)[1])


@about("hulls", 2)
def test_the_reduced_hulls_part(learner):
    count, nu = len(learner.scene.training), learner.scene.model.strength
    assert learner.reads(
        "With {} points and ν = {}, a mean needs at least {:g}", count, nu, nu * 50
    )
    assert learner.reads("above ν = {:.3f}", learner.fit.setup.equivalent.least)
    learner.set(strength=0.39)
    assert len(learner.shown.hulls.overlap)
    assert not learner.done
    learner.set(strength=0.4)
    bar_of(learner)


@about("hulls", 3)
def test_nu_lies_between_the_counts(learner):
    assert learner.reads("they number {} and {}", *counts(learner.fit))
    fit = learner.set(strength=0.75)
    assert learner.reads("{1} support vectors, of which {0} lie", *counts(fit))
    assert fit.alpha[fit.m < 1] == pytest.approx(fit.alpha.max())


@about("hulls", 4)
def test_a_smaller_c_is_a_larger_nu(learner):
    before = learner.fit
    assert learner.reads("is C = {:.3f}", before.C)
    as_c = in_form(learner.scene, learner.shown, "C")
    after = learner.edit(edits.with_whole_model(learner.scene, as_c))
    assert after.theta == pytest.approx(before.theta, abs=1e-5)
    assert learner.reads("is ν = {:.2f}", learner.set(strength=0.032).nu)


@about("hulls", 5)
def test_at_the_limit_each_hull_is_its_mean(learner):
    points = learner.scene.training
    assert learner.reads(
        "{} points each, so the limit is {:g}", min(points.class_sizes), nu_limit(learner.scene)
    )
    fit = learner.set(strength=1.0)
    for label, corners in enumerate(learner.shown.hulls.reduced):
        assert abs(corners - points.X[points.labels == label].mean(axis=0)).max() < 1e-12
    bar_of(learner)
    assert learner.reads("all {} points are support vectors", counts(fit)[1])
