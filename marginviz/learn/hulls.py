"""Convex hulls in the plane, and their overlap: the proof that no line separates two classes."""

import numpy as np

from marginviz.learn.arrays import Floats


def convex_hull(points: Floats) -> Floats:
    """The corners, anticlockwise, by Quickhull. Collinear points give two, and one place one."""
    first, last = (points[_extreme(points, sign)] for sign in (-1, 1))
    if (first == last).all():
        return np.array([first])
    return np.array([first, *_between(points, first, last), last, *_between(points, last, first)])


def hull_overlap(first: Floats, second: Floats) -> Floats:
    """The corners of the area that two hulls share, by cutting one with the other's edges."""
    if min(len(first), len(second)) < 3:
        return np.empty((0, 2))
    corners = first
    for start, end in zip(second, np.roll(second, -1, axis=0), strict=True):
        corners = clipped(corners, -_right_of(corners, start, end))
    return corners


def clipped(corners: Floats, depth: Floats) -> Floats:
    """The part of a convex polygon where a linear function, given at its corners, is at least 0."""
    kept = []
    for here in range(len(corners)):
        there = (here + 1) % len(corners)
        if depth[here] >= 0:
            kept.append(corners[here])
        if np.sign(depth[here]) * depth[there] < 0:
            share = depth[here] / (depth[here] - depth[there])
            kept.append(corners[here] + share * (corners[there] - corners[here]))
    return np.array(kept).reshape(-1, 2)


def _extreme(points: Floats, sign: int) -> int:
    across = sign * points[:, 0]
    tied = np.flatnonzero(across == across.max())
    return int(tied[(sign * points[tied, 1]).argmax()])


def _right_of(points: Floats, start: Floats, end: Floats) -> Floats:
    edge, offsets = end - start, points - start
    return np.asarray(offsets[:, 0] * edge[1] - offsets[:, 1] * edge[0])


def _between(points: Floats, start: Floats, end: Floats) -> list[Floats]:
    distance = _right_of(points, start, end)
    outside = points[distance > 0]
    if not len(outside):
        return []
    corner = points[distance.argmax()]
    return [*_between(outside, start, corner), corner, *_between(outside, corner, end)]
