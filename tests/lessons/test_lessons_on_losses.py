"""The claims and tasks of the lessons on losses, descent and regularisers."""

from dataclasses import replace

import numpy as np
import pytest

from marginviz.learn.evaluation import Evaluation
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.solvers.solution import Remark, Status
from marginviz.scene import comparisons, edits
from marginviz.scene.scene import Line
from tests.lessons.learner import about, angle, refit

SURROGATES = "hinge", "logistic", "exponential", "squared"


@about("perceptron", 1)
def test_the_first_update_mends_the_first_point(learner):
    assert learner.fit.evaluation.wrong.all()
    assert learner.reads("({:g}, {:g}), with y = {:g}", *learner.scene.training.X[0], -1)
    assert learner.scene.training.y[0] == -1
    fit = learner.go_to(1)
    assert learner.reads("w = ({:g}, {:g}) and b = {:g}", *fit.theta)
    assert fit.m[0] > 0


@about("perceptron", 2)
def test_the_perceptron_stops_close_to_a_point(learner):
    wrong = [learner.go_to(step).evaluation.wrong for step in range(1, 5)]
    assert (~np.array(wrong[:-1]) & wrong[1:]).any()
    fit = learner.play()
    assert fit.errors == 0
    assert learner.reads("After {} updates", fit.steps)
    assert learner.reads("only {:.2f} from", fit.closest)
    widest = refit(learner.scene, loss="hinge", regulariser="l2", solver="exact", hard=True)
    assert learner.reads("keeps {:.2f} away", widest.closest)


@about("perceptron", 3)
def test_roomy_and_narrow_lines_have_the_same_perceptron_loss(learner):
    assert learner.fit.loss_sum > 0
    for index in (0, 1):
        pinned = learner.draw(*learner.pinned(index))
        assert (pinned.loss_sum, pinned.errors) == (0, 0)
        assert pinned.closest < 0.7
        assert not learner.done
    by_algorithm = refit(replace(learner.scene, hand=None), solver="perceptron")
    assert by_algorithm.theta.tolist() == learner.pinned(0).tolist()
    assert learner.draw(1, 1.1, -0.5).loss_sum == 0


@about("perceptron", 4)
def test_the_perceptron_never_settles_without_a_separating_line(learner):
    fit = learner.play()
    assert (fit.status, fit.solution.remark) == (Status.STEP_LIMIT, Remark.NEVER_CLEAN)
    assert learner.reads("limit of {} steps", fit.steps)
    assert len(fit.m) == 9
    assert refit(learner.scene, loss="hinge", solver="exact").status is Status.OPTIMAL


@about("zero-one", 1)
def test_the_count_of_errors_ignores_small_moves(learner):
    fit = learner.fit
    assert learner.reads("{} of the {} points", fit.errors, len(fit.m))
    assert fit.objective == fit.errors == learner.draw(0.001, 1, 1).errors
    learner.draw(1, 0.8, 0)


@about("zero-one", 2)
def test_descent_takes_no_step_on_the_zero_one_loss(learner):
    assert learner.reads("with {} errors", learner.fit.errors)
    assert (learner.fit.steps, learner.fit.solution.remark) == (0, Remark.FLAT)
    assert learner.edit(edits.descend_from(learner.scene, Line(-2, 1, 0))).steps == 0


@about("zero-one", 3)
def test_a_surrogate_descends_from_the_same_start(learner):
    before = learner.fit.errors
    after = learner.edit(edits.with_option(learner.scene, "loss", "logistic")).errors
    assert learner.reads("from {} errors to {}", before, after)


@about("zero-one", 4)
def test_the_surrogate_misses_the_fewest_errors(learner):
    logistic = learner.fit
    assert logistic.theta == pytest.approx(learner.pinned())
    best = learner.edit(edits.with_option(learner.scene, "loss", "zero-one"))
    assert learner.reads("{} errors, against {}", best.errors, logistic.errors)


@about("surrogates", 1)
def test_what_each_loss_charges_for_one_mistake(learner):
    def charges():
        return [
            learner.set(loss=loss).losses[learner.fit.evaluation.wrong].item()
            for loss in SURROGATES
        ]

    m = np.linspace(-6, 6, 121)
    for loss in SURROGATES:
        assert LOSSES[loss].value(np.zeros(1)) == pytest.approx(1)
        assert (LOSSES[loss].value(m) >= (m <= 0)).all()
    assert learner.fit.m.min() == -2
    near = "hinge charges {:g}, logistic {:.1f}, exponential {:.1f} and squared {:g}"
    assert learner.reads(near, *charges())
    assert learner.drag((-2, 0), (-5, 0)).m.min() == -5
    assert learner.reads("charge {:g}, {:.1f}, {:.0f} and {:g}", *charges())


@about("surrogates", 2)
def test_the_exponential_loss_gives_up_most_for_an_outlier(learner):
    source = learner.scene.source
    lines = comparisons.all_losses(source, learner.scene.model)
    errors = {
        name: Evaluation.of(theta, source.dataset.training).errors for name, theta in lines.items()
    }
    assert sorted(errors.values())[-2] < errors["exponential"]
    assert learner.reads("exponential loss makes {} errors", errors["exponential"])
    assert learner.reads("Squared makes {} and logistic {}", errors["squared"], errors["logistic"])
    outlier = source.dataset.training.X[:, 0].argmax()
    for loss in ("hinge", "zero-one"):
        assert np.flatnonzero(learner.set(loss=loss).evaluation.wrong).tolist() == [outlier]
    assert learner.set(loss="exponential").evaluation.wrong[outlier]


@about("surrogates", 3)
def test_the_exponential_line_turns_furthest_without_the_outlier(learner):
    outlier = learner.scene.training.X[0]
    learner.drag(outlier, (-1.5, -1))
    assert learner.done
    fit = learner.edit(edits.delete_points(learner.first, np.array([0])))
    assert learner.reads("turns by {:.0f}°", angle(learner.pinned(0)) - angle(fit.w))
    hinge = refit(learner.scene, loss="hinge")
    assert learner.reads("by only {:.0f}°", angle(learner.pinned(1)) - angle(hinge.w))


@about("surrogates", 4)
def test_a_point_that_is_too_right_harms_the_squared_loss(learner):
    assert LOSSES["squared"].value(np.array([3.0, -1.0])).tolist() == [4, 4]
    assert learner.fit.errors == 0
    for place in ((11, 1), (13, -1), (12, 0)):
        fit = learner.edit(edits.add_points(learner.first, np.array([place]), 1))
        assert learner.done
    assert not fit.evaluation.wrong[-1]
    assert learner.reads("until {} other points", fit.errors)
    hinges = [refit(scene, loss="hinge").theta for scene in (learner.first, learner.scene)]
    assert hinges[0] == pytest.approx(hinges[1])


@about("gradient-descent", 1)
def test_steps_shrink_at_a_constant_rate(learner):
    path = np.array([learner.go_to(step).theta for step in range(30)])
    assert (np.diff(np.linalg.norm(np.diff(path, axis=0), axis=1)) < 0).all()
    rate = learner.scene.model.learning_rate
    assert learner.reads("η = {} the descent needs {} steps", rate, learner.play().steps)


@about("gradient-descent", 2)
def test_a_middling_rate_is_fastest(learner):
    learner.play()
    assert not learner.done
    learner.set(learning_rate=0.01)
    assert learner.reads("takes {}", learner.replay().steps)
    assert not learner.done
    learner.set(learning_rate=0.005)
    assert learner.reads("η = 0.005 takes {} steps", learner.replay().steps)


@about("gradient-descent", 3)
def test_the_steepest_direction_limits_the_rate(learner):
    X = np.column_stack([learner.scene.training.X, np.ones(40)])
    curvatures, directions = np.linalg.eigh(2 * X.T @ X)
    assert learner.reads("about η = {:.3g}", 2 / curvatures[-1])
    fits = [learner.go_to(step) for step in range(20)]
    sides = np.array([(fit.theta - fit.optimum.theta) @ directions[:, -1] for fit in fits])
    assert (sides[1:] * sides[:-1] < 0).all()
    assert (np.diff([fit.objective for fit in fits]) < 0).all()
    assert learner.play().status is Status.OPTIMAL
    learner.set(learning_rate=0.011)
    learner.replay()


@about("gradient-descent", 4)
def test_no_rate_suits_badly_scaled_features(learner):
    across, up = np.abs(learner.scene.training.X).max(axis=0)
    assert across < 5 < 5000 < up
    fit = learner.play()
    assert learner.reads("After {:,} steps half", fit.steps)
    assert fit.errors == len(fit.m) / 2
    assert learner.reads("η is {:g}", learner.scene.model.learning_rate)
    learner.set(learning_rate=2 * learner.scene.model.learning_rate)
    assert learner.replay().status is Status.DIVERGED


@about("gradient-descent", 5)
def test_scaling_makes_the_same_line_easy_to_reach(learner):
    assert (learner.fit.status, learner.fit.steps) == (Status.DIVERGED, 2)
    fit = learner.set(scale="standard")
    assert learner.reads("in {} steps, with {} error", fit.steps, fit.errors)
    assert fit.optimum.theta == pytest.approx(refit(learner.first, solver="exact").theta)


@about("regularisation", 1)
def test_the_weights_for_and_grow_for_ever(learner):
    fit = learner.play()
    assert (fit.status, fit.errors) == (Status.NO_MINIMUM, 0)
    assert learner.reads("{:.1f} after {:,} steps", fit.w[0], fit.steps)
    later = refit(learner.first, steps=10_000)
    assert learner.reads("{:.1f} after {:,}", later.w[0], later.steps)


@about("regularisation", 2)
def test_a_regulariser_gives_and_a_minimum(learner):
    assert learner.fit.status is Status.NO_MINIMUM
    fit = learner.set(regulariser="l2")
    assert learner.reads("λ = {} its floor", learner.scene.model.lam)
    assert learner.reads("w = ({:.2f}, {:.2f})", *fit.w)
    assert fit.errors == 0


@about("regularisation", 3)
def test_a_strong_regulariser_loses_the_true_point(learner):
    fit = learner.set(strength=1.0)
    assert fit.evaluation.wrong.tolist() == (learner.scene.training.y > 0).tolist()
    assert all(learner.reads("down to {:.2f}", weight) for weight in fit.w)


@about("regularisation", 4)
def test_a_rare_word_sinks_at_every_step(learner):
    X = learner.scene.training.X.toarray()
    assert X.tolist() == [[0, 0, 1], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
    curves = learner.shown.run.curves
    weights = curves.weights[:, learner.scene.source.feature_names.index("pretentious")]
    assert (np.diff(weights) < 0).all()
    assert learner.reads("{:.2f} after {:g} steps", weights[-1], curves.step[-1])


@about("regularisation", 5)
def test_the_regulariser_stops_the_rare_word(learner):
    fit = learner.set(regulariser="l2")
    assert learner.reads("At {:.2f} for λ = {:g}", fit.w[2], fit.model.lam)
    assert np.exp(fit.w[2] + fit.b) == pytest.approx(-2 * fit.w[2], rel=1e-3)


@about("l1-l2", 1)
def test_l2_shrinks_both_weights_and_keeps_them(learner):
    moved = *learner.fit.w, *learner.set(strength=30.0).w
    assert learner.reads("from ({:.2f}, {:.2f}) to ({:.2f}, {:.2f}) at λ = 30", *moved)


@about("l1-l2", 2)
def test_l1_drops_the_weaker_feature(learner):
    assert learner.fit.w.all()
    learner.set(strength=100.0)
    assert not learner.done
    fit = learner.set(strength=8.0)
    assert learner.reads("By λ = 8")
    assert fit.w[0] > fit.w[1] == 0


@about("l1-l2", 3)
def test_l1_drops_the_last_feature_and_l2_does_not(learner):
    assert learner.fit.w[0] > learner.fit.w[1] == 0
    assert learner.pinned()[:2].all()
    assert (refit(learner.scene, regulariser="l2", strength=1000.0).w > 0).all()
    assert learner.set(strength=31.0).has_line
    assert not learner.set(strength=32.0).has_line
    assert learner.reads("By λ = 32")


@about("l1-l2", 4)
def test_l1_keeps_few_words(learner):
    assert learner.fit.w.all()
    assert learner.reads("the {} words", len(learner.fit.w))
    w = learner.set(regulariser="l1").w
    assert learner.reads("keeps {} of the {}", np.count_nonzero(w), len(w))
