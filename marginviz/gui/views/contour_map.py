"""A landscape turned into shades and contours, on a worker."""

from dataclasses import dataclass

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.landscape import survey
from marginviz.learn.objective.problem import BinaryProblem

Limits = tuple[float, float, float, float]

_CELLS, _CELLS_FOR_PLATEAUS = 72, 200
_LEVELS = 13


@dataclass(frozen=True)
class ContourRequest:
    """`b` is held at a value, or is the best for each w if None.

    With `loss_only`, the contour through the weights `through` is wanted as well.
    """

    problem: BinaryProblem
    limits: Limits
    b: float | None
    loss_only: bool
    through: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class ContourMap:
    """`depth` is 1 at the lowest place, 0 at the highest, and NaN where w is not allowed."""

    order: ContourRequest
    depth: Floats
    contours: list[Floats]
    touching: list[Floats]
    lowest: float
    highest: float


def make_contour_map(order: ContourRequest) -> ContourMap:
    import contourpy

    problem, (left, right, bottom, top) = order.problem, order.limits
    stepped = problem.loss.scale_free
    centres = (np.arange(cells := _CELLS_FOR_PLATEAUS if stepped else _CELLS) + 0.5) / cells
    land = survey(
        problem, left + centres * (right - left), bottom + centres * (top - bottom), order.b
    )
    height = land.loss if order.loss_only else land.objective
    finite = np.isfinite(height)
    if not finite.any():
        return ContourMap(order, np.full_like(height, np.nan), [], [], np.nan, np.nan)
    lowest, highest = float(height[finite].min()), float(height[finite].max())
    # Heights spread over orders of magnitude, so shades and levels follow their logarithm.
    # A flat floor is left out, or the levels would crowd along its rim.
    above = height[finite] - lowest
    above = above[above > 1e-9 * (highest - lowest)]
    softness = float(np.quantile(above, 0.02)) if len(above) else 0.0
    softness = max(softness, problem.loss_weight) if stepped else softness or 1.0
    rise = np.log1p(np.where(finite, height - lowest, np.nan) / softness)
    depth = 1 - rise / (np.nanmax(rise) or 1.0)
    if stepped:
        return ContourMap(order, depth, [], [], lowest, highest)
    tracer = contourpy.contour_generator(land.w1, land.w2, np.ma.masked_invalid(height))

    def lines(level: float) -> list[Floats]:
        return [np.asarray(line) for line in tracer.lines(level)]

    levels = lowest + softness * np.expm1(np.linspace(0.03, 0.97, _LEVELS) * np.nanmax(rise))
    touching = []
    if order.through:
        w1, w2 = np.array(order.through)[:, None]
        touching = lines(float(survey(problem, w1, w2, order.b).loss[0, 0]) + 1e-9 * softness)
    contours = [line for level in levels for line in lines(level)]
    return ContourMap(order, depth, contours, touching, lowest, highest)
