"""The hulls of a binary problem's classes on the plane, and the shortest segment between them."""

from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.hulls import convex_hull, hull_overlap, reduced_hull
from marginviz.learn.nu import total_cost
from marginviz.learn.prose import number
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.solvers.solution import Status
from marginviz.scene.projection import ColumnProjection, Projection

#: A reduced hull is drawn for this many of a class's points, which keeps a drag smooth.
MOST_POINTS = 2000
_NO_SEGMENT = "only the SVM with ℓ₂ and a free bias joins the hulls’ closest points"


class ClassHulls(NamedTuple):
    """Corners as places on the plane. A pair has the negative class first."""

    whole: tuple[Floats, ...] = ()
    reduced: tuple[Floats, ...] = ()
    #: Of the reduced hulls if there are any. It is given only where it is why there is no fit.
    overlap: Floats | None = None
    segment: Floats | None = None
    notes: tuple[str, ...] = ()


def class_hulls(part: BinaryResult | None, projection: Projection) -> ClassHulls:
    """Beside a descent or a line set by hand, they are those of the optimum."""
    if part is None:
        return ClassHulls(notes=("hulls are drawn for one class or pair: choose it above",))
    if not part.model.is_linear:
        return ClassHulls(notes=("with a kernel the hulls lie among its features, not here",))
    optimum, problem = part.optimum or part, part.problem
    places, sides = projection.project(part.dataset.X), (problem.y < 0, problem.y > 0)
    whole = tuple(convex_hull(places[side]) for side in sides)
    is_planar = isinstance(projection, ColumnProjection)
    notes = ["the hulls are shadows of those in all the features"] * (not is_planar)
    if not (part.is_own_problem and part.alpha_builds_w) or problem.penalised_bias:
        overlap = hull_overlap(*whole) if is_planar and not part.has_fit else None
        return ClassHulls(whole, overlap=overlap, notes=(*notes, _NO_SEGMENT))
    segment, reduced = _segment(optimum, places), []
    if nu := _nu(part, optimum):
        costs = problem.charged(np.ones(len(places))) / (nu * total_cost(problem) / 2)
        facing = _facing(optimum, projection)
        reduced = [reduced_hull(*_thinned(places[side], costs[side]), facing) for side in sides]
        notes.append(f"filled: the hulls reduced for ν = {number(nu)}")
        if max(part.dataset.class_sizes) > MOST_POINTS:
            notes[-1] += f", from {MOST_POINTS:,} points a class"
    if segment is not None and part.model.scale != "none" and is_planar:
        notes.append("the segment is the shortest in scaled units")
    overlap = hull_overlap(*(reduced or whole)) if is_planar and not part.has_fit else None
    return ClassHulls(whole, tuple(reduced), overlap, segment, tuple(notes))


def _nu(part: BinaryResult, optimum: Result) -> float | None:
    if part.model.form == "nu":
        return part.model.strength
    problem, pull = part.problem, optimum.solution.pull
    return None if problem.is_hard or pull is None else float(pull.sum()) / total_cost(problem)


def _segment(optimum: Result, places: Floats) -> Floats | None:
    """Each end is a class's mean, weighted by α."""
    if not (optimum.status is Status.OPTIMAL and optimum.has_line):
        return None
    shares = (optimum.alpha * (optimum.dataset.y == sign) for sign in (-1, 1))
    return np.array([share @ places / share.sum() for share in shares])


def _facing(optimum: Result, projection: Projection) -> Floats | None:
    """The way in which f rises on the plane, which is where the two hulls face each other."""
    on_plane = projection.restrict_fit(optimum.classifier) if optimum.has_line else None
    return None if on_plane is None or on_plane.line is None else on_plane.line[:2]


def _thinned(places: Floats, limits: Floats) -> tuple[Floats, Floats]:
    """Evenly through the limits, which keep their sum."""
    if len(places) <= MOST_POINTS:
        return places, limits
    reached = limits.cumsum()
    step = reached[-1] / MOST_POINTS
    kept = reached.searchsorted((np.arange(MOST_POINTS) + 0.5) * step)
    return places[kept], np.full(MOST_POINTS, step)
