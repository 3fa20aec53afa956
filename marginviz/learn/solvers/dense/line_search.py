"""How far to go along a step on a convex objective."""

from collections.abc import Callable

import numpy as np

from marginviz.learn.arrays import EPSILON


def line_search(slope_at: Callable[[float], float], fall: float, longest: float) -> float:
    """A length t at which the objective has all but stopped falling. Its slope at 0 is −fall.

    Slopes keep their digits near the optimum, where differences of values do not.
    """
    short, long, t = 0.0, np.inf, 1.0
    for _ in range(200):
        slope = slope_at(t)
        if abs(slope) <= 0.1 * fall and (slope <= 0 or t >= 1):
            return t
        if slope < 0:
            short = t
        else:
            long = t
        if short >= longest or long - short <= 4 * EPSILON * short:
            break
        t = 2 * t if long == np.inf else (short + long) / 2 if short else t / 8
    return min(long, longest)
