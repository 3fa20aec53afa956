import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

from marginviz.learn.hulls import convex_hull, hull_overlap, reduced_hull

SQUARE = np.array([[0.0, 0], [2, 0], [2, 2], [0, 2]])


@pytest.mark.parametrize("seed", range(5))
def test_corners_are_qhulls(seed):
    points = np.random.default_rng(seed).normal(size=(50, 2))
    assert set(map(tuple, convex_hull(points))) == set(
        map(tuple, points[ConvexHull(points).vertices])
    )


def test_flat_hulls():
    assert convex_hull(np.array([[1.0, 1], [1, 3], [1, 2]])).tolist() == [[1, 1], [1, 3]]
    assert convex_hull(np.ones((3, 2))).tolist() == [[1, 1]]


def test_overlap():
    shared = hull_overlap(convex_hull(SQUARE), convex_hull(SQUARE + 1))
    assert sorted(shared.tolist()) == [[1, 1], [1, 2], [2, 1], [2, 2]]
    assert not len(hull_overlap(SQUARE, SQUARE + 5))


def test_a_square_reduced_to_means_of_two_corners_is_a_diamond():
    square = np.array([[0.0, 0], [2, 0], [2, 2], [0, 2]])
    corners = reduced_hull(square, np.full(4, 0.5))
    assert sorted(corners.tolist()) == [[0, 1], [1, 0], [1, 2], [2, 1]]


def test_a_reduced_hull_reaches_as_far_as_a_linear_program():
    rng = np.random.default_rng(0)
    points, limits = rng.normal(size=(12, 2)), rng.uniform(0.1, 0.5, 12)
    corners, bounds = reduced_hull(points, limits), [(0, limit) for limit in limits]
    for way in rng.normal(size=(20, 2)):
        best = linprog(-points @ way, A_eq=np.ones((1, 12)), b_eq=[1], bounds=bounds)
        assert (corners @ way).max() == pytest.approx(-best.fun)
