"""A surface over the floor of the camera's box, in small facets that can be painted in order."""

from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask

#: A limit (a, b, c, d) keeps the places (x, y, z) at which a·x + b·y + c·z + d ≥ 0.
_OVER_FLOOR, _UNDER_LID = np.array([0.0, 0, 1, 0]), np.array([0.0, 0, -1, 1])
FLOOR = np.array([(-1.0, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])


def clipped(corners: Floats, limit: Floats) -> Floats:
    """The part of a convex polygon that a limit keeps, by Sutherland and Hodgman's method."""
    room = (corners @ limit[:3] + limit[3]).tolist()
    kept = []
    for k in range(len(room)):
        if (room[k - 1] < 0) != (room[k] < 0):
            share = room[k - 1] / (room[k - 1] - room[k])
            kept.append(corners[k - 1] + share * (corners[k] - corners[k - 1]))
        if room[k] >= 0:
            kept.append(corners[k])
    return np.array(kept).reshape(-1, 3)


def within_box(corners: Floats) -> Floats:
    return clipped(clipped(corners, _OVER_FLOOR), _UNDER_LID)


@dataclass(frozen=True, eq=False)
class Facets:
    """Facet k has the `corners` from `starts[k]` to `starts[k + 1]`, and is on one side only."""

    corners: Floats
    starts: Indices
    middles: Floats
    is_above: Mask
    #: How fast each rises along the floor's two axes.
    slopes: Floats

    @classmethod
    def of(cls, heights: Floats, plane: Floats) -> "Facets":
        """From a square grid of heights, cut off at the box and cut through by the plane.

        The plane is at the height `plane`·(x, y, 1).
        """
        ticks = np.linspace(-1, 1, len(heights))
        nodes = np.dstack([*np.meshgrid(ticks, ticks), heights])
        cells = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)
        cells = cells.reshape(-1, 4, 3)
        slopes = cells[..., 2] @ FLOOR[:, :2] / (2 * (ticks[1] - ticks[0]))
        above = np.array([-plane[0], -plane[1], 1.0, -plane[2]])
        pieces: list[tuple[Floats, int, bool]] = []
        for side in (False, True):
            limits = np.array([_OVER_FLOOR, _UNDER_LID, above if side else -above])
            keeps = cells @ limits[:, :3].T + limits[:, 3] >= 0
            is_cut = ~keeps.all(axis=1)
            for k in np.flatnonzero(keeps.any(axis=1).all(axis=1)).tolist():
                piece = cells[k]
                for limit in limits[is_cut[k]]:
                    piece = clipped(piece, limit)
                if len(piece):
                    pieces.append((piece, k, side))
        corners = np.concatenate([np.empty((0, 3)), *(piece for piece, _, _ in pieces)])
        starts = np.cumsum([0, *(len(piece) for piece, _, _ in pieces)])
        return cls(
            corners,
            starts,
            np.add.reduceat(corners, starts[:-1]) / np.diff(starts)[:, None],
            np.array([side for _, _, side in pieces], dtype=bool),
            slopes[[k for _, k, _ in pieces]],
        )


def segments_within_box(paths: list[Floats] | Floats) -> Floats:
    """The steps of these paths as pairs of ends, cut off at the box's floor and lid."""
    steps = [np.stack([path[:-1], path[1:]], axis=1) for path in paths]
    ends = np.concatenate([np.empty((0, 2, 3)), *steps])
    ends = ends[(ends[..., 2].max(axis=1) >= 0) & (ends[..., 2].min(axis=1) <= 1)]
    way, excess = ends[:, 1:] - ends[:, :1], ends[..., 2:] - ends[..., 2:].clip(0, 1)
    shares = np.divide(excess, way[..., 2:], out=np.zeros_like(excess), where=excess != 0)
    return np.asarray(ends - shares * way)
