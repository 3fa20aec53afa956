"""A near optimum of the hinge, by Newton's method on a loss whose kink is rounded ever less.

The loss is quadratic in a band 0 < r < width, so only the points there have curvature. With
hundreds of features that makes a step far cheaper than the interior-point method's. In the end the
band holds the points on the margin lines and few others, and pivots can take over.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats, Mask
from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.program import Program
from marginviz.learn.solvers.newton_step import damped_solver, line_search

#: The widths to begin with: from nothing, and from the optimum before an edit.
_WIDE, _WARM_WIDTH = (1.0, 0.2, 0.04), 1e-2
_LEADING, _ON_MARGIN = 60, 1e-6
_NARROWING, _NARROWEST = 6.0, 1e-9
_MOST_STEPS, _FEW = 25, 3


def near_optima(program: Program, guess: Floats | None) -> Iterator[tuple[Floats, Mask, Mask]]:
    """Ever better: u, the points in the band, and those inside it. Every weight must have ℓ2."""
    u, width = _from_leading_features(program) if guess is None else (guess, _WARM_WIDTH)
    band = None
    while width > _NARROWEST:
        before, (u, band, inside) = band, _minimum(program, u, width, band)
        if width < _WARM_WIDTH and before is not None and np.count_nonzero(band != before) <= _FEW:
            yield u, band, inside
        width /= _NARROWING


def _from_leading_features(program: Program) -> tuple[Floats, float]:
    """A u and the width to go on with. A wide band is dear, and the first features do for it."""
    u = np.zeros(len(program.quadratic))
    kept = np.append(np.arange(min(len(u) - 1, max(len(u) // 3, _LEADING))), len(u) - 1)
    short = replace(program, rows=program.rows[kept], quadratic=program.quadratic[kept])
    band = None
    for width in _WIDE:
        u[kept], band, _ = _minimum(short, u[kept], width, band)
    return u, _WIDE[-1]


def _minimum(
    program: Program, u: Floats, width: float, wider: Mask | None
) -> tuple[Floats, Mask, Mask]:
    """The first step keeps the points of a `wider` band, since most of them stay in this one."""
    r = program.target - u @ program.rows
    band = (r > -_ON_MARGIN) & (r <= width) if wider is None else wider
    inside = (r > 0) & ~band
    for steps in range(_MOST_STEPS):
        checkpoint()
        step = _newton_step(program, u, r, band, inside, width)
        fall, is_first = step @ program.rows, steps == 0 and wider is not None
        length = 1.0 if is_first else _length(program, u, r, step, fall, width)
        u, r, last = u + length * step, r - length * fall, band
        band, inside = (r > 0) & (r <= width), r > width
        if np.count_nonzero(band != last) <= np.count_nonzero(band) * width / 5:
            break
    return u, band, inside


def _newton_step(
    program: Program, u: Floats, r: Floats, band: Mask, inside: Mask, width: float
) -> Floats:
    rows, stiffness = program.rows.compress(band, axis=1), program.high[band] / width
    force = program.rows @ (program.high * inside) - program.quadratic * u
    force += rows @ (stiffness * r[band])
    # A free b has no curvature of its own. It is lent a little, in case the band is empty.
    diagonal = np.where(program.quadratic > 0, program.quadratic, 1e-3 * program.high.mean())
    if rows.shape[1] >= len(u):
        roots = rows * np.sqrt(stiffness)
        return damped_solver(roots @ roots.T, diagonal)[0](force)
    # By Woodbury's identity, in a system of the band's size.
    roots, step = rows / np.sqrt(diagonal)[:, None], force / diagonal
    if not rows.shape[1]:
        return step
    pull = damped_solver(roots.T @ roots, 1 / stiffness)[0](step @ rows)
    return np.asarray(step - rows @ pull / diagonal)


def _length(
    program: Program, u: Floats, r: Floats, step: Floats, fall: Floats, width: float
) -> float:
    bend, gain = program.quadratic * step, program.high * fall
    start, curvature = float(bend @ u), float(bend @ step)

    def slope_at(t: float) -> float:
        return start + t * curvature - float(gain @ ((r - t * fall) / width).clip(0, 1))

    return line_search(slope_at, descent, 1.0) if (descent := -slope_at(0)) > 0 else 0.0
