"""A joint problem in well-conditioned coordinates, and what both losses' duality gaps share."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices, Labels, Mask


@dataclass(frozen=True, eq=False)
class JointProgram:
    """Minimise Σ cost·loss(values) + Σ (½·quadratic·u² + lasso·|u|), where u has a row a class.

    The scores are u @ rows, and a class's lead at a point is its score less the true class's.
    Its value there is target + lead. The hinge is max(values), and the softmax log₂ Σ e^values.
    """

    rows: Floats
    labels: Labels
    costs: Floats
    target: Floats
    #: These two have an entry for each column of u.
    quadratic: Floats
    lasso: Floats
    #: How many times longer u may have to be than the scores that it gives.
    stretch: float = 1.0

    @property
    def shape(self) -> tuple[int, int]:
        """That of u."""
        return len(self.target), len(self.rows)

    @cached_property
    def own(self) -> Indices:
        """Where each point's true class is, in a flattened array of scores."""
        return entries_at(self.labels.astype(np.intp))

    @cached_property
    def shiftable(self) -> Mask:
        """The columns of u that may as well sum to 0, since a common shift changes no lead."""
        return np.asarray(self.lasso == 0)

    def centred(self, u: Floats) -> Floats:
        return np.asarray(u - u.sum(axis=0) * (self.shiftable / len(u)))

    def only(self, points: Indices) -> "JointProgram":
        rows, target = self.rows.take(points, axis=1), self.target.take(points, axis=1)
        labels, costs = self.labels[points], self.costs[points]
        return replace(self, rows=rows, labels=labels, costs=costs, target=target)

    def leads(self, u: Floats) -> Floats:
        scores = u @ self.rows
        scores -= scores.take(self.own)
        return scores

    def values(self, u: Floats) -> Floats:
        return self.target + self.leads(u)

    def force(self, pulls: Floats) -> Floats:
        """The gradient of Σ pulls·leads by u. A point's own class has no lead to pull on."""
        net = pulls.copy()
        flat = net.reshape(-1)
        flat[self.own] = 0.0
        flat[self.own] = -net.sum(axis=0)
        return np.ascontiguousarray((self.rows @ net.T).T)  # This order is the quicker.

    def rounding(self, u: Floats) -> Floats:
        """A bound on the rounding error in each point's leads."""
        sizes: Floats = np.abs(u).max(axis=0) @ self._row_sizes + 1
        return np.minimum(32 * EPSILON * sizes, 1e-3)

    def penalty(self, u: Floats) -> float:
        sizes = np.abs(u)
        return float(np.vdot(self.quadratic / 2 * sizes + self.lasso, sizes))

    def penalty_gap(self, u: Floats, force: Floats, objective: float) -> float:
        """How much less than at u the penalty plus force·u can be: its part of a duality gap.

        Force that the penalty does not hold is charged over the distance that u could travel.
        With little or no penalty that is taken to be 1 + ‖u‖∞, as it is for two classes.
        """
        smooth = force + self.quadratic * u
        held = np.clip(smooth, -self.lasso, self.lasso)
        loose = np.abs(smooth - held)
        travel = np.minimum(
            loose / np.maximum(2 * self.quadratic, 1e-200),
            np.abs(u) + objective / np.maximum(self.lasso, 1e-200),
        )
        travel = np.minimum(travel, self.stretch * (1 + np.abs(u).max()))
        return float((self.lasso * np.abs(u) + held * u + loose * travel).sum())

    @cached_property
    def _row_sizes(self) -> Floats:
        return np.abs(self.rows)


class Candidate(NamedTuple):
    """u, its objective, and a bound on how far that is above the least."""

    u: Floats
    objective: float
    gap: float
    #: The dual variables that prove the bound. For the hinge, each point's sum to its cost.
    alpha: Floats
    #: Whether there are other optima. None where that has not been looked into.
    several: bool | None = None

    def within(self, tolerance: float) -> bool:
        return self.gap <= tolerance * self.objective < np.inf


def best_of(candidates: list[Candidate]) -> Candidate:
    return min(candidates, key=lambda each: each.gap if each.gap < np.inf else np.inf)


def entries_at(classes: Indices) -> Indices:
    """The flat index of one class for each point."""
    return classes * len(classes) + np.arange(len(classes))
