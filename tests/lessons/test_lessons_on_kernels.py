import numpy as np

from tests.lessons.learner import about


def wrong_in_test(learner):
    counts = learner.shown.test.confusion
    return counts[0, 1] + counts[1, 0]


@about("kernels", 1)
def test_no_line_does_better_than_one_corner_wrong(learner):
    fit = learner.set(loss="zero-one")
    assert learner.reads("fewer than {} of these {} points", fit.errors, len(fit.m))
    assert learner.reads("makes {} errors", fit.errors)
    assert len(np.unique(np.sign(learner.scene.training.X[fit.evaluation.wrong]), axis=0)) == 1


@about("kernels", 2)
def test_degree_two_parts_xor(learner):
    points = learner.scene.training
    assert abs(np.sign(points.X.prod(axis=1)) @ points.y) == len(points)
    fit = learner.set(kernel="poly")
    assert learner.reads("{} features", len(fit.w))
    assert learner.reads("only {} support vectors", np.count_nonzero(fit.support))


@about("kernels", 3)
def test_a_circle_needs_degree_two(learner):
    assert learner.reads("gets {} points wrong", learner.fit.errors)
    assert len(learner.fit.w) == 3
    learner.set(degree=2)


@about("kernels", 4)
def test_a_middling_gamma_follows_the_moons(learner):
    assert learner.reads("Of the {} hollow", len(learner.scene.dataset.test))
    assert learner.reads("{} wrong", wrong_in_test(learner))
    scores, X = learner.fit.classifier.scores(learner.scene.training.X), learner.scene.training.X
    flat = np.column_stack([X, np.ones(len(X))])
    assert np.corrcoef(flat @ np.linalg.lstsq(flat, scores)[0], scores)[0, 1] > 0.99
    learner.set(gamma=1.0)
    assert learner.reads("only {} test points", wrong_in_test(learner))


@about("kernels", 5)
def test_a_large_gamma_overfits(learner):
    assert learner.reads("still {} training errors", learner.fit.errors)
    wrong = []
    for gamma in (1.0, 10.0, 100.0):
        fit = learner.set(gamma=gamma)
        wrong.append(wrong_in_test(learner))
    assert learner.reads(
        "{} test points are wrong at γ = 1, {} at γ = 10 and {} at γ = 100", *wrong
    )
    assert fit.support.all()
    assert learner.reads("all {} training", len(fit.m))
