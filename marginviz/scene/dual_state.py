"""The dual side of the fit on show: each point's α and KKT case, and the arrows that sum to w."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Mask
from marginviz.learn.objective.dual import Case, breaches, cases_of
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.regularisers import L2
from marginviz.learn.prepared_problem import PreparedMulticlass
from marginviz.learn.result import BinaryResult
from marginviz.learn.solvers.iterative.base import Iterate
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene

ALPHA, W_SUM = "alpha", "w-sum"
#: Of more support vectors than this, the last arrow stands for all the rest.
MOST_ARROWS = 60


class Arrows(NamedTuple):
    """The terms αyx of w. `rows` are the fit's, and a last term without one is the rest's sum."""

    rows: Indices
    terms: Floats
    others: int

    @property
    def corners(self) -> Floats:
        """The sums so far, from 0 to w."""
        return np.vstack([np.zeros(self.terms.shape[1]), self.terms.cumsum(axis=0)])


@dataclass(frozen=True, eq=False)
class DualState:
    """Of one binary problem, with an entry for each of its rows."""

    fit: BinaryResult

    @cached_property
    def cases(self) -> Indices:
        return cases_of(self.fit.problem, self.fit.alpha)

    @cached_property
    def breaches(self) -> Mask:
        """A descent that has arrived has the optimum's α, and so is judged by the optimum's m."""
        fit = self.fit
        judged = fit.optimum if fit.optimum and fit.solution.alpha is None else fit
        return breaches(self.cases, judged.m)

    @cached_property
    def support(self) -> Indices:
        """The rows with α > 0."""
        return np.flatnonzero((self.cases != Case.ZERO) & (self.fit.alpha > 0))

    @cached_property
    def centre(self) -> Floats:
        """The support vectors' mean, weighted by α, which lies between the two classes."""
        alpha = self.fit.alpha
        return np.asarray(alpha @ self.fit.problem.X / (alpha.sum() or 1.0))

    @cached_property
    def arrows(self) -> Arrows:
        return self._arrows(np.zeros_like(self.centre))

    @cached_property
    def centred_arrows(self) -> Arrows:
        """With x measured from the centre, which leaves the sum alone where Σαy = 0."""
        return self.arrows if self.fit.problem.penalised_bias else self._arrows(self.centre)

    @cached_property
    def _order(self) -> Indices:
        """The classes take turns, largest α first, so that the sum never strays far."""
        rows = self.support[np.argsort(-self.fit.alpha[self.support].round(12), kind="stable")]
        is_positive = self.fit.problem.y[rows] > 0
        turns = np.where(is_positive, is_positive.cumsum(), (~is_positive).cumsum() + 0.5)
        return rows[np.argsort(turns, kind="stable")]

    def _arrows(self, origin: Floats) -> Arrows:
        problem, rows = self.fit.problem, self._order
        signed = self.fit.alpha * problem.y
        own = rows if len(rows) <= MOST_ARROWS else rows[: MOST_ARROWS - 1]
        terms = signed[own, None] * (problem.X[own] - origin)
        if others := len(rows) - len(own):
            whole = signed @ problem.X - signed.sum() * origin
            terms = np.vstack([terms, whole - terms.sum(axis=0)])
        return Arrows(own, terms, others)


def model_obstacle(scene: Scene) -> str | None:
    """Why the settings leave no α to show, if they do."""
    model = scene.model
    if model.loss_function is not HINGE or model.penalty_function is not L2:
        return "α belongs to the dual of the hinge loss with ℓ₂. Choose those."
    if not (model.hard or model.lam):
        return "With λ = 0 there is no dual. Raise λ."
    if model.scheme_type.is_joint and not scene.is_binary:
        return "A joint fit has an α for each rival class. Use one-vs-rest or one-vs-one."
    if scene.hand:
        return "A line set by hand has no α. Go back to the fit."
    if scene.split is None:
        return "Each binary problem has its own α. Choose one in the legend, or press ]."
    return None


def alpha_obstacle(state: FitState) -> str | None:
    """Why this state has no α to show, if it has none."""
    if obstacle := model_obstacle(state.scene):
        return obstacle
    if state.part is None:
        return "There is no fit, and so no α."
    if state.part.has_dual:
        return None
    if state.run is None:
        return "This fit is not proved optimal, so its α is not known."
    if state.scene.model.solver_type.solves_dual:
        return "This step is from before an edit, and its α was for the problem of that time."
    return "This solver moves w, and has no α until it arrives. SMO has one at every step."


def arrows_obstacle(scene: Scene) -> str | None:
    """Why w cannot be drawn as a sum of the points, if it cannot."""
    if not scene.model.is_linear:
        return "With a kernel, w = Σαyφ(x) lies among its features. Use the linear kernel."
    return None


def plane_arrows_obstacle(scene: Scene) -> str | None:
    """The same on the plane, whose axes must be the very features that were fitted."""
    if obstacle := arrows_obstacle(scene):
        return obstacle
    if not scene.is_planar or scene.model.scale != "none":
        return "The plane’s axes are not the features that were fitted. See the Dual view."
    return None


def dual_state(state: FitState) -> DualState | None:
    return None if alpha_obstacle(state) or state.part is None else _of_fit(state.part)


@lru_cache(maxsize=1)
def _of_fit(fit: BinaryResult) -> DualState:
    return DualState(fit)


def places_in(scene: Scene, rows: Indices) -> Indices:
    """Where these rows of the source stand in the scene's dataset."""
    return np.searchsorted(scene.dataset.rows, rows)


def working_pair(state: FitState) -> Indices | None:
    """Among the dataset's rows, i and j of the step that is written out, if they are today's."""
    run = state.run
    if run is None or run.snapshot.segment.setup.dataset is not run.latest.setup.dataset:
        return None
    setup, iterate = run.snapshot.segment.setup, run.snapshot.iterate
    if isinstance(setup, PreparedMulticlass) and iterate.parts:
        k = shown_part(setup, iterate, state.scene)
        setup, iterate = setup.parts[k], iterate.parts[k]
    if iterate.pair is None or iterate.step < run.step:
        return None
    return places_in(state.scene, setup.dataset.rows[list(iterate.pair.rows)])


def shown_part(setup: PreparedMulticlass, iterate: Iterate, scene: Scene) -> int:
    """Of several runs, the chosen problem's, or else the first that is still going."""
    splits = setup.scheme.splits
    if scene.split in splits:
        return splits.index(scene.split)
    return int(np.argmax([part.step for part in iterate.parts]))
