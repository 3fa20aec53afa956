"""Three or more classes fitted together: the softmax, and Crammer and Singer's hinge."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from marginviz.learn.arrays import Floats, Indices, Labels
from marginviz.learn.objective.losses import HINGE, LOGISTIC, Loss
from marginviz.learn.objective.problem import ALL_ROWS, Problem
from marginviz.learn.objective.regularisers import L2, Regulariser


@dataclass(frozen=True, eq=False)
class JointProblem(Problem):
    """θ is a row (wₖ, bₖ) for each class, laid end to end, and fₖ = wₖ·x + bₖ.

    A point's rivals are the classes other than its own. Its margin is its lead over them:

        m = f_y − max fₖ            for the hinge and the perceptron
        m = f_y − log Σ e^fₖ        for the logistic loss, which makes that the softmax's
    """

    X: Floats
    labels: Labels
    class_count: int
    loss: Loss
    regulariser: Regulariser
    loss_weight: float = 1.0
    penalty_weight: float = 1.0
    penalised_bias: bool = False
    is_graded: bool = False
    costs: Floats | None = None
    loss_unit: float = 1.0
    penalty_unit: float = 1.0

    @property
    def unknowns(self) -> int:
        return self.class_count * len(self._points)

    @cached_property
    def point_sizes(self) -> Floats:
        """2‖(x, 1)‖², since a point moves its own class's row and a rival's."""
        return np.asarray(2 * (self._points**2).sum(axis=0))

    def only(self, rows: Indices) -> Self:
        costs = None if self.costs is None else self.costs[rows]
        return replace(self, X=self.X[rows], labels=self.labels[rows], costs=costs)

    def widest_margin(self) -> Self:
        hard = replace(self, loss=HINGE, loss_weight=math.inf, costs=None)
        return replace(hard, regulariser=L2, penalty_weight=1.0, penalised_bias=False)

    def margins(self, theta: Floats) -> Floats:
        return self.descent_margins(theta)

    def descent_margins(self, theta: Floats, rows: slice = ALL_ROWS) -> Floats:
        return self._margins_of(self._rival_leads(theta, rows))

    def tangent(self, theta: Floats, row: int) -> tuple[Floats, Floats]:
        rows = slice(row, row + 1)
        leads = self._rival_leads(theta, rows)
        m = self._margins_of(leads)
        return m[0], (self._score_slopes(leads, m, rows) * self._points[:, row]).ravel()

    def gradient(self, theta: Floats, m: Floats) -> Floats:
        slopes = self._score_slopes(self._rival_leads(theta, ALL_ROWS), m, ALL_ROWS)
        pull = (slopes * self.charged(self.loss.slope(m))) @ self._points.T
        return self.loss_weight * pull.ravel() + self.penalty_gradient(theta)

    def penalty(self, theta: Floats) -> Floats:
        rows = theta.reshape(*theta.shape[:-1], self.class_count, -1)
        each = self.regulariser.value(rows if self.penalised_bias else rows[..., :-1])
        return np.asarray(each.sum(axis=-1))

    def _largest_terms(self, theta: Floats) -> Floats:
        return np.asarray(2 * np.abs(theta.reshape(self.class_count, -1)).max(axis=0))

    @cached_property
    def _points(self) -> Floats:
        """A column (x, 1) for each point."""
        return np.vstack([self.X.T, np.ones(len(self.X))])

    def _rival_leads(self, theta: Floats, rows: slice) -> Floats:
        """fₖ − f_y, with a row for each class. It is −∞ for a point's own."""
        leads = theta.reshape(self.class_count, -1) @ self._points[:, rows]
        own = self.labels[rows], np.arange(leads.shape[1])
        leads -= leads[own]
        leads[own] = -np.inf
        return leads

    def _margins_of(self, leads: Floats) -> Floats:
        best = leads.max(axis=0)
        if self.loss is LOGISTIC:
            best += np.log(np.exp(leads - best).sum(axis=0))
        return np.asarray(0.0 - best)  # Negating would give a tie the margin −0.

    def _score_slopes(self, leads: Floats, m: Floats, rows: slice) -> Floats:
        """∂m/∂fₖ. Of rivals that tie for the lead, the first one counts."""
        points = np.arange(len(m))
        if self.loss is LOGISTIC:
            slopes = -np.exp(leads + m)
        else:
            slopes = np.zeros_like(leads)
            slopes[leads.argmax(axis=0), points] = -1.0
        slopes[self.labels[rows], points] = 1.0
        return np.asarray(slopes)
