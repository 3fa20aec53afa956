"""A scene together with its fit: all that a view needs in order to draw."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.hulls import convex_hull, hull_overlap
from marginviz.learn.result import Result
from marginviz.learn.solvers.solution import Status
from marginviz.learn.timeline import Curves, RunSegment, Snapshot
from marginviz.scene.scene import Scene


class NoFitReason(Enum):
    """Why a scene has no result."""

    NO_POINTS = auto()
    ONE_CLASS = auto()
    REFUSED = auto()
    PENDING = auto()
    FAILED = auto()


@dataclass(frozen=True, eq=False)
class DescentPosition:
    """Where a descent stands: the step on show, within the steps from `first` to `last`."""

    snapshot: Snapshot
    #: The run's last stretch, which is on the scene as it is now.
    latest: RunSegment
    first: int
    last: int
    ended: bool
    curves: Curves
    #: The point that the step on show used, if it was one of today's points.
    point: int | None

    @property
    def step(self) -> int:
        return self.snapshot.step

    @cached_property
    def before(self) -> Classifier | None:
        """The score before the step on show."""
        segment, iterate = self.snapshot
        return None if iterate.before is None else segment.setup.classifier(iterate.before)

    @property
    def at_end(self) -> bool:
        return self.ended and self.step == self.last


class RowMarks(NamedTuple):
    """A flag for every row of the dataset. Of these, a held-out point can only be `wrong`."""

    on_margin: Mask
    support: Mask
    slack: Mask
    wrong: Mask


@dataclass(frozen=True, eq=False)
class FitState:
    scene: Scene
    message: str = ""
    result: Result | None = None
    obstacle: NoFitReason | None = None
    run: DescentPosition | None = None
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
    def test(self) -> Evaluation | None:
        """On the held-out rows, if there is a test set."""
        dataset = self.scene.dataset
        if self.fit is None or dataset.test_mask is None:
            return None
        return Evaluation.of(self.fit.classifier, dataset.test)

    @cached_property
    def figures(self) -> dict[str, Floats]:
        """For every row of the dataset: m, loss, slack and α, which is 0 for a held-out one."""
        fit, joined = self.fit, self.scene.dataset.joined
        if fit is None:
            return {}
        m = self.test.m if self.test else np.empty(0)
        with np.errstate(over="ignore"):
            losses = fit.problem.loss.value(m)
        return {
            "m": joined(fit.m, m),
            "loss": joined(fit.losses, losses),
            "slack": joined(fit.slack, np.maximum(0, 1 - m)),
            "alpha": joined(fit.alpha, 0),
        }

    @cached_property
    def wrong(self) -> Mask:
        """For every row of the dataset, given a fit."""
        assert self.fit is not None
        in_test = self.test.wrong if self.test else False
        return self.scene.dataset.joined(self.fit.evaluation.wrong, in_test)

    @cached_property
    def marks(self) -> RowMarks | None:
        """None where there is no line to judge by."""
        fit, joined = self.fit, self.scene.dataset.joined
        if fit is None or not fit.has_line:
            return None
        flags = fit.on_margin, fit.support, fit.support & (fit.m < 1)
        on_margin, support, slack = (joined(each, False) for each in flags)
        return RowMarks(on_margin, support, slack, self.wrong)

    @cached_property
    def point_in_use(self) -> Indices | None:
        """Among the dataset's rows, the one that a one-point step has just used."""
        if self.run is None or self.run.point is None:
            return None
        dataset, point = self.scene.dataset, np.array([self.run.point])
        return point if dataset.test_mask is None else dataset.places[0][point]

    @cached_property
    def hulls(self) -> tuple[Floats, Floats, Floats] | None:
        """Where a hard margin is impossible on the plane: each class's hull, and their overlap."""
        if self.result is None or self.result.has_fit:
            return None
        training = self.result.dataset
        if self.result.classifier.line is None or training.is_sparse:
            return None
        negative, positive = (convex_hull(training.X[training.labels == k]) for k in (0, 1))
        return negative, positive, hull_overlap(negative, positive)

    def precomputed(self) -> "FitState":
        """Work out the lazy figures now, so that the thread which draws need not."""
        if self.result:
            _ = self.hulls, self.figures, self.marks, self.test and self.test.confusion
            _ = self.result.objective, self.result.errors, self.result.closest
            _ = self.result.classifier, self.target, self.run and self.run.before
            _ = self.scene.dataset.far, self.fit and self.wrong
        return self
