"""A scene together with its fit: all that a view needs in order to draw."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.hulls import convex_hull, hull_overlap
from marginviz.learn.result import Result
from marginviz.learn.solvers.solution import Status
from marginviz.learn.timeline import Curves, Moment
from marginviz.scene.scene import Scene


class Obstacle(Enum):
    """Why a picture has no result."""

    NO_POINTS = auto()
    ONE_CLASS = auto()
    REFUSED = auto()
    PENDING = auto()
    FAILED = auto()


@dataclass(frozen=True, eq=False)
class Run:
    """Where a descent stands: the step on show, within the steps from `first` to `last`."""

    moment: Moment
    first: int
    last: int
    ended: bool
    curves: Curves
    #: The point that the step on show used, if it was one of today's points.
    point: int | None

    @property
    def step(self) -> int:
        return self.moment.step

    @cached_property
    def before(self) -> Classifier | None:
        """The score before the step on show."""
        leg, iterate = self.moment
        return None if iterate.before is None else leg.setup.classifier(iterate.before)

    @property
    def at_end(self) -> bool:
        return self.ended and self.step == self.last


class Verdicts(NamedTuple):
    """A flag for every point on the plane. Of these, a held-out point can only be `wrong`."""

    on_margin: Mask
    support: Mask
    slack: Mask
    wrong: Mask


@dataclass(frozen=True, eq=False)
class FitState:
    scene: Scene
    message: str
    result: Result | None = None
    obstacle: Obstacle | None = None
    run: Run | None = None
    #: While a slow fit is pending: the last one, to be drawn as out of date.
    outdated: Classifier | None = None

    @property
    def fit(self) -> Result | None:
        """The result, if its w and b mean anything."""
        return self.result if self.result and self.result.has_fit else None

    @cached_property
    def target(self) -> Classifier | None:
        """The optimum, beside a descent or a line set by hand."""
        optimum = self.result and self.result.optimum
        return optimum.classifier if optimum and optimum.status is Status.OPTIMAL else None

    @cached_property
    def all_m(self) -> Floats | None:
        """m for every point on the plane, held out or not."""
        source, fit = self.scene.source, self.fit
        if fit is None or source.holdout is None:
            return fit.m if fit else None
        test = source.split.test
        return self.spread(fit.m, test.y * test.scores(fit.classifier))

    @cached_property
    def figures(self) -> dict[str, Floats]:
        """For every point on the plane: m, loss, slack and α, which is 0 for a held-out one."""
        fit, m = self.fit, self.all_m
        if fit is None or m is None:
            return {}
        if self.scene.source.holdout is None:
            return {"m": m, "loss": fit.losses, "slack": fit.slack, "alpha": fit.alpha}
        with np.errstate(over="ignore"):
            losses = fit.setup.problem.loss.value(m)
        return {
            "m": m,
            "loss": losses,
            "slack": np.maximum(0, 1 - m),
            "alpha": self.spread(fit.alpha, 0),
        }

    @cached_property
    def verdicts(self) -> Verdicts | None:
        """None where there is no line to judge by."""
        fit, source = self.fit, self.scene.source
        if fit is None or not fit.has_line:
            return None
        flags = fit.on_margin, fit.support, fit.support & (fit.m < 1)
        on_margin, support, slack = (self.spread(each, False) for each in flags)
        test_wrong = self.figures["m"][source.held_out] <= 0 if source.holdout else False
        return Verdicts(on_margin, support, slack, self.spread(fit.wrong, test_wrong))

    @cached_property
    def confusion(self) -> Indices | None:
        """Counts of test points by true class and verdict. One on the boundary counts as wrong."""
        source = self.scene.source
        if self.all_m is None or source.holdout is None:
            return None
        truth = source.test_points.y > 0
        verdict = truth == (self.all_m[source.held_out] > 0)
        return np.bincount(2 * truth + verdict, minlength=4).reshape(2, 2)

    def spread(self, training: NDArray[Any], held_out: ArrayLike) -> NDArray[Any]:
        """A value for each of the sample's `all_points`."""
        if self.scene.source.holdout is None:
            return training
        trained, tested = self.scene.source.places
        values = np.empty(len(trained) + len(tested), dtype=training.dtype)
        values[trained], values[tested] = training, held_out
        return values

    @cached_property
    def point_in_use(self) -> Indices | None:
        """Among `all_points`, the one that a one-point step has just used."""
        if self.run is None or self.run.point is None:
            return None
        source, point = self.scene.source, np.array([self.run.point])
        return source.places[0][point] if source.holdout else point

    @cached_property
    def hulls(self) -> tuple[Floats, Floats, Floats] | None:
        """Where a hard margin is impossible: each class's hull, and their overlap."""
        if self.result is None or self.result.has_fit or self.scene.model.is_curved:
            return None
        X, y = self.scene.points.X, self.scene.points.y
        negative, positive = convex_hull(X[y < 0]), convex_hull(X[y > 0])
        return negative, positive, hull_overlap(negative, positive)

    def precomputed(self) -> "FitState":
        """Work out the lazy figures now, so that the thread which draws need not."""
        _ = self.hulls, self.figures, self.confusion, self.verdicts, self.scene.source.far
        if self.result:
            _ = self.result.objective, self.result.alpha, self.result.wrong, self.result.slack
            _ = self.result.closest
            _ = self.result.classifier, self.target, self.run and self.run.before
        return self
