import numpy as np
import pytest

from marginviz.learn.lift import Lift, bump_heights
from marginviz.scene.lifted_fit import lift_fit
from tests.lessons.learner import about

ACROSS, UP, DIAGONAL, OTHER_DIAGONAL = (1, 0), (0, 1), (1, 1), (1, -1)


def heights(fit, *places):
    return Lift.of(fit.classifier).surface.scores(np.array(places, dtype=float))


@about("lift", 1)
def test_a_plane_cuts_the_dome_between_the_rings(learner):
    first, second, both = heights(learner.fit, ACROSS, UP, DIAGONAL)
    product = (both - first - second) / 2
    assert np.linalg.eigvalsh([[first, product], [product, second]]).max() < 0
    lifted = lift_fit(learner.shown)
    assert (lifted.is_above == (learner.scene.dataset.y > 0)).all()
    assert learner.set(kernel="linear", hard=True).status == "not_separable"


@about("lift", 2)
def test_xor_rises_into_a_saddle(learner):
    assert not lift_fit(learner.shown).z.any()
    assert learner.reads("gets {} of these {} points", learner.fit.errors, len(learner.fit.m))
    fit = learner.set(degree=2)
    first, second, rising, falling = heights(fit, ACROSS, UP, DIAGONAL, OTHER_DIAGONAL)
    assert rising * falling < 0
    assert abs(rising - falling) / 2 > max(abs(first), abs(second))


@about("lift", 3)
def test_only_support_vectors_have_bumps(learner):
    fit, X = learner.fit, learner.scene.dataset.X
    assert learner.reads("{} of the {} points", np.count_nonzero(fit.support), len(X))
    bumps = bump_heights(fit)
    assert bumps == pytest.approx(fit.alpha * fit.dataset.y, abs=1e-6)
    assert not bumps[~fit.support].any()
    kernel = np.exp(-((X[:, None] - X) ** 2).sum(axis=2))
    assert heights(fit, *X) == pytest.approx(kernel @ bumps, abs=1e-5)
    assert Lift.of(fit.classifier).plane.theta == pytest.approx([0, 0, -fit.b])


@about("lift", 4)
def test_narrow_bumps_leave_a_flat_floor(learner):
    fit = learner.set(gamma=100)
    assert learner.reads("all {} points", np.count_nonzero(fit.support))
    X = learner.scene.dataset.X
    places = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (500, 2))
    assert np.median(np.abs(heights(fit, *places))) < 0.01
