"""The claims and tasks of the lessons on margins, slack, C and texts."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from marginviz.learn.evaluation import Evaluation
from marginviz.learn.solvers.solution import Status
from marginviz.learn.splits import FOLDS
from marginviz.learn.strength_path import trace_path
from marginviz.scene import comparisons, edits
from marginviz.scene.corpus_edits import with_features
from tests.lessons.learner import about, angle, refit


def mistakes_on_test(learner):
    return Evaluation.of(learner.fit.classifier, learner.scene.dataset.test).errors


def chosen_strength(scene):
    *_, path = trace_path(scene.model, scene.dataset, seed=scene.source.holdout.seed)
    return path.choice


def wrong_texts(learner, fit):
    return fit.errors, Evaluation.of(fit.classifier, learner.scene.dataset.test).errors


@about("prediction-units", 1)
def test_doubling_w_halves_the_lane(learner):
    before, after = learner.fit, learner.double()
    assert learner.reads("‖w‖ = {:g} they lie {:g}", np.hypot(*before.w), before.margin)
    assert learner.reads("from {:g} to {:g}", before.margin, after.margin)
    assert after.m == pytest.approx(2 * before.m)


@about("prediction-units", 2)
def test_inflating_w_clears_the_lane(learner):
    before = learner.fit
    learner.double()
    assert not learner.done
    after = learner.double()
    assert (after.closest, after.errors) == (before.closest, before.errors)
    assert learner.reads("still {:g} away", after.closest)


@about("prediction-units", 3)
def test_the_shortest_w_has_the_widest_lane(learner):
    best = learner.fit.optimum
    assert learner.reads("w = ({:g}, {:g}), with a margin of {:.2f}", *best.w, best.margin)
    assert best.margin == pytest.approx(best.closest)
    learner.draw(0.5, 0, 0)
    assert not learner.done
    learner.draw(0.65, 0.45, 0.05)


@about("hard-margin", 1)
def test_three_irises_touch_the_hard_margin(learner):
    fit = learner.set(hard=True)
    assert learner.reads("These are {} irises", len(fit.m))
    assert learner.scene.source.feature_names == ("sepal width (cm)", "petal width (cm)")
    assert learner.reads("Just {},", fit.support.sum())
    assert fit.m[fit.support] == pytest.approx(1)
    assert learner.reads("margin is {:.3f} cm", fit.margin)
    assert fit.closest == pytest.approx(fit.margin)


@about("hard-margin", 2)
def test_the_support_vectors_alone_give_the_same_line(learner):
    others = learner.scene.training.rows[~learner.fit.support]
    assert learner.reads("other {} flowers", len(others))
    fit = learner.edit(edits.delete_points(learner.scene, others))
    assert fit.theta == pytest.approx(learner.pinned())


@about("hard-margin", 3)
def test_one_support_vector_holds_the_lane_back_most(learner):
    before, points = learner.fit, learner.scene.training
    margins = {
        row: 1 / comparisons.without(learner.scene.source, learner.scene.model, [row]).length
        for row in points.rows[before.support]
    }
    lone = learner.row_at(2.3, 0.3)
    assert learner.scene.source.class_name(lone.item()) == "setosa"
    assert learner.reads("from {:.3f} to {:.3f}", before.margin, margins.pop(lone.item()))
    assert all(before.margin < margin < 1.05 * before.margin for margin in margins.values())
    learner.edit(edits.delete_points(learner.scene, lone))


@about("hard-margin", 4)
def test_the_support_vectors_add_up_to_w(learner):
    fit, points = learner.fit, learner.scene.training
    assert (fit.alpha > 0).tolist() == fit.support.tolist()
    setosas, versicolors = (fit.alpha[fit.support & (points.y == sign)] for sign in (-1, 1))
    assert learner.reads("setosas have {:.2f} and {:.2f}", *setosas)
    assert learner.reads("their sum, {:.2f}", versicolors.item())
    assert setosas.sum() == pytest.approx(versicolors.item())
    assert learner.reads("w = ({:.2f}, {:.2f})", *fit.alpha * points.y @ points.X)
    assert fit.alpha * points.y @ points.X == pytest.approx(fit.w)


@about("hard-margin", 5)
def test_one_stray_iris_breaks_the_hard_margin(learner):
    before = learner.fit.margin
    assert learner.drag((3.5, 0.6), (3.0, 0.9)).margin < before
    learner.drag((3.0, 0.9), (2.8, 1.35))
    assert len(learner.shown.hulls.overlap) > 0


@about("hard-margin", 6)
def test_the_hidden_lane(learner):
    fit = learner.edit(replace(learner.scene, hand=None))
    assert fit.theta == pytest.approx([0.5, 0.5, 0])
    assert learner.reads("{} points, and has a margin of {:.2f}", fit.support.sum(), fit.margin)


@about("slack", 1)
def test_slack_above_one_is_a_mistake(learner):
    assert learner.fit.status is Status.NOT_SEPARABLE
    fit = learner.set(hard=False)
    assert (fit.slack > 1).tolist() == fit.evaluation.wrong.tolist()
    assert learner.reads("The {} points with more than 1", fit.errors)
    assert np.count_nonzero(fit.slack) > fit.errors


@about("slack", 2)
def test_a_small_c_makes_every_point_a_support_vector(learner):
    before, after = learner.fit, learner.set(strength=0.02)
    assert after.support.all()
    assert learner.reads("from {} at C = 1 to all {} at C = 0.02", before.support.sum(), 40)
    assert learner.reads("margin is {:.1f}", after.margin)


@about("slack", 3)
def test_a_large_c_keeps_its_mistakes(learner):
    least = refit(learner.scene, regulariser="none").loss_sum
    for C in (10.0, 100.0, 1e6):
        fit = learner.set(strength=C)
        figures = fit.margin, fit.support.sum(), fit.errors
        assert learner.reads("at {:.2f}, with {} support vectors and {} mistakes", *figures)
        assert fit.slack.sum() == pytest.approx(least)


@about("slack", 4)
def test_a_finite_c_reaches_the_hard_margin(learner):
    assert learner.set(strength=11.0).slack.any()
    assert not learner.done
    learner.set(hard=True)
    assert not learner.done
    assert learner.set(hard=False, strength=12.0).theta == pytest.approx(learner.pinned())
    assert learner.reads("about C = 12")


@about("hinge", 1)
def test_slack_is_the_hinge_loss(learner):
    for fit in (learner.fit, learner.drag(learner.scene.training.X[0], (2, 2))):
        assert fit.slack.any()
        assert fit.slack.tolist() == fit.losses.tolist()


@about("hinge", 2)
def test_the_lambda_form_has_the_same_line(learner):
    before, after = (
        learner.fit,
        learner.edit(
            edits.with_whole_model(learner.scene, learner.scene.model.with_form("lambda"))
        ),
    )
    assert learner.reads("C is {:g}", learner.first.model.C)
    assert learner.reads("λ = {}", learner.scene.model.strength)
    assert after.objective == pytest.approx(before.objective / 4)
    assert after.theta == pytest.approx(before.theta)


@about("hinge", 3)
def test_a_rough_line_comes_near_the_optimum(learner):
    best = learner.fit.optimum
    assert learner.reads(
        "{:.2f}, at w = ({:.2f}, {:.2f}) and b = {:.2f}", best.objective, *best.theta
    )
    learner.draw(1, 0.8, 0)


@about("hinge", 4)
def test_sgd_reaches_the_exact_solution(learner):
    fit = learner.edit(edits.with_option(learner.scene, "solver", "sgd"))
    assert learner.reads("after {:g} passes through the {}", fit.steps / len(fit.m), len(fit.m))
    assert fit.gap <= 0.001 * fit.optimum.objective
    assert abs(angle(fit.w) - angle(learner.pinned())) < 2
    learner.go_to(1)
    first_rate = learner.shown.run.snapshot.iterate.rate
    learner.play()
    assert learner.shown.run.snapshot.iterate.rate < first_rate / 2


@about("hinge", 5)
def test_sgd_jitters_at_a_constant_rate(learner):
    def gaps(steps):
        fits = [learner.go_to(step) for step in steps]
        return np.array([fit.gap / fit.optimum.objective for fit in fits])

    assert gaps(range(40, 120, 4)).min() < 0.05
    assert gaps(range(1800, 2000, 10)).max() > 0.05
    assert learner.play().status is Status.STEP_LIMIT
    assert learner.reads("its {:,} steps", learner.fit.steps)


@about("bias", 1)
def test_a_penalised_bias_narrows_the_lane(learner):
    free, penalised = learner.fit, learner.set(bias="penalised")
    assert learner.reads("from {:.3f} to {:.3f}", free.margin, penalised.margin)
    assert abs(penalised.b) < abs(free.b)
    assert abs(angle(free.w) - angle(penalised.w)) > 20


@about("bias", 2)
def test_centring_takes_the_sting_out_of_a_penalised_bias(learner):
    assert learner.reads("from {:.1f} to {:.1f}", learner.pinned(0)[2], learner.fit.b)
    assert abs(angle(learner.fit.w) - 90) < 1
    fit = learner.set(scale="standard")
    assert fit.theta == pytest.approx(learner.pinned(1))
    assert abs(fit.solution.theta[2]) < 0.25
    assert abs(angle(learner.pinned(0)) - angle(learner.pinned(1))) > 10


@about("bias", 3)
def test_our_c_is_twice_that_of_svc(learner):
    theirs = (
        SVC(kernel="linear", C=1)
        .fit(learner.scene.dataset.training.X, learner.scene.dataset.training.y)
        .coef_[0]
    )
    assert learner.reads("w = ({:.2f}, {:.2f})", *theirs)
    assert learner.reads("gives ({:.2f}, {:.2f})", *learner.fit.w)
    assert learner.set(strength=2.0).theta == pytest.approx(learner.pinned())
    assert learner.reads("w = ({:.2f}, {:.2f})", *learner.fit.w)


@about("bias", 4)
def test_linear_svc_squares_the_hinge_and_penalises_the_bias(learner):
    theirs = (
        LinearSVC(C=1)
        .fit(learner.scene.dataset.training.X, learner.scene.dataset.training.y)
        .coef_[0]
    )
    assert learner.reads("w = ({:.2f}, {:.2f})", *theirs)
    learner.set(loss="squared-hinge")
    assert not learner.done
    assert learner.set(bias="penalised").theta == pytest.approx(learner.pinned())
    assert learner.reads("w = ({:.2f}, {:.2f})", *learner.fit.w)


@about("cross-validation", 1)
def test_the_training_error_flatters(learner):
    trained, tested = len(learner.fit.m), len(learner.scene.dataset.test)
    assert learner.reads("the {} solid points", trained)
    assert learner.reads("{:.0%} of the training", learner.fit.errors / trained)
    wrong = mistakes_on_test(learner)
    assert learner.reads("{} of the {} wrong, which is {:.1%}", wrong, tested, wrong / tested)


@about("cross-validation", 2)
def test_a_small_c_closes_the_fan(learner):
    def fan():
        lines = comparisons.bootstrap(learner.scene.source, learner.scene.model)
        return round(np.ptp([angle(line.theta) for line in lines]), -1)

    wide = fan()
    learner.set(strength=0.2)
    assert learner.reads("from about {:g}° to about {:g}° at C = 0.2", wide, fan())


@about("cross-validation", 3)
def test_cross_validation_lowers_the_test_error(learner):
    before, choice = mistakes_on_test(learner), chosen_strength(learner.scene)
    learner.set(strength=choice)
    assert FOLDS == 5
    assert learner.reads("picks C = {}", choice)
    assert learner.reads("from {} to {} of", before, mistakes_on_test(learner))


@about("cross-validation", 4)
def test_other_splits_choose_other_strengths(learner):
    assert learner.reads("each fold holds only {:g}", len(learner.fit.m) / FOLDS)
    holdout = learner.scene.source.holdout
    splits = (
        edits.with_holdout(learner.scene, holdout.share, holdout.seed + k) for k in range(1, 6)
    )
    choices = [chosen_strength(scene) for scene in splits]
    assert max(choices) > 10 * min(choices)


@about("sentiment", 1)
def test_a_sentence_becomes_its_counts(learner):
    assert learner.reads("dictionary is {}", ", ".join(learner.scene.source.options.typed))
    judged = learner.weights.judge("Not great, not terrible")
    assert learner.reads("It is {}", judged.vector)
    assert judged.score == pytest.approx(learner.fit.w @ [1, 0, 2, 1, 0] + learner.fit.b)


@about("sentiment", 2)
def test_every_word_fits_nearly_every_sentence(learner):
    X = learner.scene.training.X
    assert learner.reads(
        "{} training sentences, {} contain", X.shape[0], (X.sum(axis=1) == 0).sum()
    )
    fit = learner.edit(with_features(learner.scene, typed=()))
    assert learner.reads("now {} features", len(fit.w))
    assert len(fit.w) > len(learner.scene.source.corpus)
    assert learner.reads("only {} training errors", wrong_texts(learner, fit)[0])


@about("sentiment", 3)
def test_a_bag_forgets_the_order(learner):
    def score(sentence):
        return learner.weights.judge(sentence).score

    assert learner.weights.strongest(1)[0].term == "love"
    assert learner.weights.strongest(-1)[0].term == "awful"
    assert score("good, not bad") == pytest.approx(score("bad, not good"))
    assert score("not bad") < score("bad") < learner.fit.b < 0


@about("sentiment", 4)
def test_a_large_c_learns_rare_words_by_heart(learner):
    occurrences = learner.scene.source.dictionary.occurrences.sum(axis=0)
    assert learner.reads("{} of the {} words", (occurrences == 1).sum(), len(occurrences))
    assert learner.reads("the {} test sentences", learner.scene.source.held_out.sum())
    training, test = zip(
        *(wrong_texts(learner, learner.set(strength=C)) for C in (0.02, 2, 2000)), strict=True
    )
    assert training[0] > 50 > training[1] > training[2] == 0
    assert learner.reads("{} are wrong at C = 0.02, {} at C = 2 and {} at C = 2,000", *test)
    assert ("router", 1) in [(w.term, w.occurrences) for w in learner.weights.strongest(-1)[:5]]


@about("sentiment", 5)
def test_cross_validation_chooses_a_middling_c_for_texts(learner):
    *_, validation = learner.scene.source.path(learner.scene.model)
    at_two = wrong_texts(learner, learner.set(strength=2.0))[1]
    fit = learner.set(strength=validation.choice)
    figures = validation.choice, wrong_texts(learner, fit)[1], learner.scene.source.held_out.sum()
    assert learner.reads("C = {}, which gets {} of the {}", *figures)
    assert at_two < wrong_texts(learner, fit)[1]
