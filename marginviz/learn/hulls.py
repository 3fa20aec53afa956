"""Convex hulls in the plane, whole and reduced, and the overlap that no line can separate."""

import numpy as np

from marginviz.learn.arrays import Floats

#: A reduced hull of many points has thousands of corners. This many look the same.
_MOST_CORNERS = 64


def convex_hull(points: Floats) -> Floats:
    """The corners, anticlockwise, by Quickhull. Collinear points give two, and one place one."""
    first, last = (points[_extreme(points, sign)] for sign in (-1, 1))
    if (first == last).all():
        return np.array([first])
    return np.array([first, *_between(points, first, last), last, *_between(points, last, first)])


def reduced_hull(points: Floats, limits: Floats, facing: Floats | None = None) -> Floats:
    """The corners of the set of all Σ share·point, where 0 ≤ share ≤ limit and Σ share = 1.

    Its farthest corner in any direction gives their whole limits to the farthest points. Asking
    for that across each edge finds the next corners. Those towards ±`facing` are always found.
    """
    if limits.min() >= 1:
        return convex_hull(points)
    centre = points[0]
    offsets = points - centre
    seeds = np.eye(2) if facing is None else np.vstack([np.eye(2), facing])
    corners = convex_hull(_farthest(offsets, limits, np.vstack([seeds, -seeds])))
    while 1 < len(corners) < _MOST_CORNERS:
        edges = np.roll(corners, -1, axis=0) - corners
        outwards = np.column_stack([edges[:, 1], -edges[:, 0]])
        found = _farthest(offsets, limits, outwards)
        is_new = ((found - corners) * outwards).sum(axis=1) > 1e-9 * np.ptp(corners, axis=0).prod()
        grown = convex_hull(np.vstack([corners, found[is_new]]))
        if len(grown) <= len(corners):
            break
        corners = grown
    return np.asarray(corners + centre)


def _farthest(points: Floats, limits: Floats, directions: Floats) -> Floats:
    """For each direction, the reduced hull's corner."""
    most = min(int(1 / limits.min()) + 1, len(points))
    order = np.argsort(-directions @ points.T, axis=1)[:, :most]
    shares = np.diff(limits[order].cumsum(axis=1).clip(max=1), axis=1, prepend=0)
    return np.asarray(np.einsum("dk,dkc->dc", shares, points[order]))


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
