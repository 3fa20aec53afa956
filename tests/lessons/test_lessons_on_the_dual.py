"""The claims and tasks of the lesson on the dual and SMO."""

import numpy as np
import pytest

from marginviz.explain.dual import written_pair_step
from marginviz.learn.objective.dual import Case
from marginviz.scene.dual_state import dual_state
from tests.lessons.learner import about, refit


@about("dual", 1)
def test_the_two_classes_push_equally_hard(learner):
    fit = learner.fit
    assert np.array_equal(fit.alpha > 0, fit.m == 1)
    assert np.count_nonzero(fit.alpha) == len(fit.alpha) / 2 == 3
    assert learner.reads("{:g} against {:g} + {:g}", *fit.alpha[fit.alpha > 0])
    moved = learner.drag((2, 2), (2.7, 3))
    assert moved.alpha.sum() > fit.alpha.sum()
    assert moved.alpha @ moved.dataset.y == pytest.approx(0)


@about("dual", 2)
def test_the_arrows_add_up_to_w(learner):
    fit, arrows = learner.fit, dual_state(learner.shown).arrows
    terms = [value for row in arrows.rows for value in (fit.alpha[row], *fit.dataset.X[row])]
    sum_ = "{:g}·({:g}, {:g}) − {:g}·({:g}, {:g}) + {:g}·({:g}, {:g}) = ({:g}, {:g})"
    assert learner.reads(sum_, *terms, *fit.w.round(9) + 0.0)
    assert fit.dataset.y[arrows.rows].tolist() == [1, -1, 1]
    assert arrows.corners[-1] == pytest.approx(fit.w)


@about("dual", 3)
def test_a_high_ceiling_is_the_hard_margin(learner):
    dual = dual_state(learner.shown)
    _, free, bound = np.bincount(dual.cases)
    assert learner.reads("{} points are at the ceiling, and {} in between", bound, free)
    assert learner.fit.alpha.max() == pytest.approx(learner.scene.model.C / 2)
    assert not dual.breaches.any()
    learner.set(strength=11)
    assert Case.BOUND in dual_state(learner.shown).cases
    assert not learner.done
    fit = learner.set(strength=12)
    assert Case.BOUND not in dual_state(learner.shown).cases
    assert learner.reads("settles at {:.1f}", fit.alpha.max())
    assert fit.theta == pytest.approx(refit(learner.scene, hard=True).theta)


@about("dual", 4)
def test_the_first_step_is_the_widest_lane_of_its_pair(learner):
    assert not learner.fit.alpha.any()
    fit = learner.go_to(1)
    pair = learner.shown.run.snapshot.iterate.pair
    i, j = fit.dataset.X[list(pair.rows)]
    assert learner.reads("pair is ({:g}, {:g}) and ({:g}, {:g})", *i, *j)
    assert learner.reads("2 / {:g} = {:g}, and w = ({:g}, {:g})", pair.distance, pair.t, *fit.w)
    assert 2 * fit.margin == pytest.approx(np.linalg.norm(i - j))


@about("dual", 5)
def test_only_the_third_step_is_cut(learner):
    for step in range(1, 5):
        assert not learner.done
        fit = learner.go_to(step)
        arithmetic = written_pair_step(learner.shown)[1]
        assert ("= 0.125, cut to 0.0625" in arithmetic) == ("cut" in arithmetic) == (step == 3)
        assert fit.alpha[0] == (0.0625 if step < 3 else 0)
        assert dual_state(learner.shown).breaches.any() == (step < 4)
    assert learner.reads("step 3, from 0.125 to 0.0625")


@about("dual", 6)
def test_the_dual_rises_to_meet_the_primal(learner):
    fit, curves = learner.play(), learner.shown.run.curves
    assert (np.diff(curves.dual) > 0).all()
    assert (np.diff(curves.primal) > 0.1).any()
    assert learner.reads("meet at {:.1f}", fit.dual_objective)
    assert fit.dual_objective == pytest.approx(fit.objective)
    assert fit.theta == pytest.approx(fit.optimum.theta)


@about("dual", 7)
def test_the_same_steps_find_a_curve(learner):
    assert not refit(learner.scene, solver="exact", hard=True).has_fit
    learner.set(kernel="rbf")
    fit = learner.play()
    X = fit.dataset.X
    bumps = np.exp(-((X[:, None] - X) ** 2).sum(axis=2))
    scores = bumps @ (fit.alpha * fit.dataset.y) + fit.b
    assert scores == pytest.approx(fit.classifier.scores(X), abs=1e-6)
    assert np.count_nonzero(fit.alpha) < len(X) / 2
