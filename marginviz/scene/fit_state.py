"""A scene together with its fit: all that a view needs in order to draw."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.classifier import Classifier
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.solvers.solution import Status
from marginviz.learn.timeline import Curves, RunSegment, Snapshot
from marginviz.scene.class_hulls import ClassHulls, class_hulls
from marginviz.scene.feature_views import projection_of
from marginviz.scene.projection import Projection
from marginviz.scene.scene import Scene


class NoFitReason(Enum):
    """Why a scene has no result."""

    NO_POINTS = auto()
    ONE_CLASS = auto()
    REFUSED = auto()
    PENDING = auto()
    FAILED = auto()
    CONCEALED = auto()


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
    #: The point or the batch that the step on show used, if it was of today's points.
    point: int | Indices | None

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
    #: In an animation: the plane that its frames share, in place of this fit's own.
    shared_projection: Projection | None = None
    #: Whether a class is still guessing, so that no view may give the outcome away.
    is_concealed: bool = False

    @property
    def fit(self) -> Result | None:
        """The result, if its w and b mean anything."""
        return self.result if self.result and self.result.has_fit else None

    @cached_property
    def part(self) -> BinaryResult | None:
        """The binary problem on show, if it has a fit. Of two classes, it is the fit itself."""
        part = self.result.part(self.scene.split) if self.result else None
        return part if part and part.has_fit else None

    @property
    def shown(self) -> Result | None:
        """The problem that is chosen, or else the whole fit."""
        return self.part if self.scene.split else self.fit

    @cached_property
    def signs(self) -> Floats:
        """For every row of the dataset, its y in the chosen problem, or 0 if it takes no part."""
        assert self.scene.split
        dataset = self.scene.dataset
        return dataset.y if dataset.is_binary else self.scene.split.signs(dataset.labels)

    @cached_property
    def projection(self) -> Projection:
        """The plane that suits this fit. In mid-drag the window keeps an earlier one."""
        dataset, cut = self.scene.dataset, self.scene.display.slice
        return self.shared_projection or projection_of(dataset, self.shown, cut)

    @cached_property
    def target(self) -> Classifier | None:
        """The optimum, beside a descent or a line set by hand."""
        optimum = self.result and self.result.optimum
        return optimum.classifier if optimum and optimum.status is Status.OPTIMAL else None

    @cached_property
    def training(self) -> Evaluation | None:
        """On the training rows. Like `test`, it decides by the scene's threshold."""
        fit, threshold = self.fit, self.scene.threshold
        if fit is None or not threshold:
            return fit.evaluation if fit else None
        return replace(fit.evaluation, m=fit.evaluation.m - fit.dataset.y * threshold)

    @cached_property
    def test(self) -> Evaluation | None:
        """On the held-out rows, if there is a test set."""
        if self.fit is None or (dataset := self.scene.dataset).test_mask is None:
            return None
        return Evaluation.of(self.fit.classifier, dataset.test, self.scene.threshold)

    @cached_property
    def figures(self) -> dict[str, Floats]:
        """For every row of the dataset, what is `shown` has: m, loss, slack and α.

        α is 0 for a held-out row. All are NaN for a row that takes no part in the problem.
        """
        shown = self.shown
        if shown is None:
            return {}
        m, losses = self._held_out_figures(shown)
        return {
            "m": self._for_all(shown.m, m, np.nan),
            "loss": self._for_all(shown.losses, losses, np.nan),
            "slack": self._for_all(shown.slack, np.maximum(0, 1 - m), np.nan),
            "alpha": self._for_all(shown.alpha, np.where(np.isnan(m), m, 0), np.nan),
        }

    def _held_out_figures(self, shown: Result) -> tuple[Floats, Floats]:
        dataset = self.scene.dataset
        if dataset.test_mask is None:
            return np.empty(0), np.empty(0)
        scores = shown.classifier.scores(dataset.test.X)
        with np.errstate(over="ignore", invalid="ignore"):
            if isinstance(shown, MulticlassResult):
                return shown.margins_and_losses(scores, dataset.test.labels)
            y = self.signs[dataset.places[1]]
            m = np.where(y == 0, np.nan, y * scores)
            return m, np.where(y == 0, np.nan, shown.problem.shown_losses(m))

    def _for_all(self, of_shown: NDArray[Any], of_test: ArrayLike, outside: Any) -> NDArray[Any]:
        """A value for every row, from those of the rows that `shown` was fitted to."""
        dataset, values = self.scene.dataset, of_shown
        if len(values) < len(dataset.training):
            values = np.full(len(dataset.training), outside, dtype=of_shown.dtype)
            values[self.signs[dataset.places[0]] != 0] = of_shown
        return dataset.joined(values, of_test)

    @cached_property
    def wrong(self) -> Mask:
        """For every row of the dataset, whether the whole fit gets it wrong."""
        assert self.training is not None
        in_test = self.test.wrong if self.test else False
        return self.scene.dataset.joined(self.training.wrong, in_test)

    @cached_property
    def marks(self) -> RowMarks | None:
        """None where there is no score to judge by."""
        shown = self.shown
        if shown is None or not shown.theta.any():
            return None
        flags = shown.on_margin, shown.support, shown.support & (shown.m < 1)
        if not shown.has_line:  # b alone still gets points wrong, but there is no margin.
            flags = (np.zeros(len(shown.m), dtype=bool),) * 3
        on_margin, support, slack = (self._for_all(each, False, False) for each in flags)
        if shown is self.fit:
            return RowMarks(on_margin, support, slack, self.wrong)
        in_test = self.figures["m"][self.scene.dataset.places[1]] <= 0
        wrong = self._for_all(shown.evaluation.wrong, in_test, False)
        return RowMarks(on_margin, support, slack, wrong)

    @cached_property
    def point_in_use(self) -> Indices | None:
        """Among the dataset's rows, those that a stochastic or one-point step has just used."""
        if self.run is None or self.run.point is None:
            return None
        dataset, point = self.scene.dataset, np.atleast_1d(self.run.point)
        return point if dataset.test_mask is None else dataset.places[0][point]

    @property
    def hulls_meet(self) -> bool:
        """Whether hulls that overlap on the plane are why there is no fit."""
        part = self.result.part(self.scene.split) if self.result else None
        if part is None or part.has_fit or not part.is_own_problem:
            return False
        return self.scene.model.is_linear and self.scene.is_planar

    @cached_property
    def hulls(self) -> ClassHulls:
        """Those of the problem on show, on this fit's own plane."""
        return self._hulls_on(self.projection)

    def hulls_on(self, projection: Projection) -> ClassHulls:
        if projection is self.projection or self.scene.is_planar:
            return self.hulls
        return self._hulls_on(projection)

    def _hulls_on(self, projection: Projection) -> ClassHulls:
        return class_hulls(self.result.part(self.scene.split) if self.result else None, projection)

    def precomputed(self) -> "FitState":
        """Work out the lazy figures now, so that the thread which draws need not."""
        if self.result:
            _ = self.figures, self.marks, self.test and self.test.confusion
            _ = self.result.objective, self.result.errors, self.part and self.part.closest
            _ = self.result.classifier, self.target, self.run and self.run.before
            _ = self.part and self.part.dual_objective
            _ = self.scene.dataset.far, self.fit and self.wrong
            _ = self.projection.places(self.scene.dataset)
            if self.hulls_meet or "hulls" in self.scene.display.overlays:
                _ = self.hulls
        return self
