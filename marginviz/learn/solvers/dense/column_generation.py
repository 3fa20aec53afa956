"""ℓ1 on a wide X, solved on the few features that matter.

A weight stays at zero while the points' pull on it, |Σ pull·y·x|, is below λ. If that holds for
every feature that was left out, the small problem's dual point is feasible for the whole, and its
certificate carries over. Otherwise those that are pulled hardest join, and it is solved again.
"""

import math
from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Mask
from marginviz.learn.objective.losses import HINGE, SmoothLoss
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.objective.regularisers import L1
from marginviz.learn.solvers.dense.continuation import Minimum, minimise

#: The fewest features that may join in a round.
_BATCH = 50
#: A feature that is pulled with this share of λ takes part, so that ties are all seen together.
_TIED = 0.999
#: One that is pulled with less than this share may leave again.
_IDLE = 0.8


def minimise_by_columns(
    problem: BinaryProblem, guess: Floats | None = None, floor: float = 0.0
) -> Minimum:
    """As `minimise`, to which any problem without ℓ1 and many features goes as it is."""
    (count, features), is_smooth = problem.X.shape, isinstance(problem.loss, SmoothLoss)
    if problem.regulariser is not L1 or not problem.lam or features <= _BATCH:
        return minimise(problem, guess, floor)
    if guess is None and is_smooth and problem.loss.has_support_vectors and count < 10 * features:
        # Newton's method is slow to learn which points lie just inside the margin. The hinge knows.
        guess = 0.99 * minimise_by_columns(replace(problem, loss=HINGE), floor=floor).theta
    if features <= max(2 * _BATCH, count / 2):
        return minimise(problem, guess, floor)
    pricing, batch = _Pricing(problem), max(_BATCH, count // 5)
    if guess is None or not 0 < np.count_nonzero(guess[:-1]) <= count + batch:
        guess = None
        chosen = _hardest(pricing.shares(problem.charged(np.ones(count)), centred=True), batch)
    else:
        chosen = guess[:-1] != 0
    previous = math.inf
    while True:
        kept = np.append(chosen, True)
        small = replace(problem, X=np.asfortranarray(problem.X[:, chosen]))
        found = minimise(small, None if guess is None else guess[kept], floor)
        theta = np.zeros(features + 1)
        theta[kept] = found.theta
        # A batch of new features puts the hinge's optimum too many pivots away.
        guess = theta if is_smooth else None
        shares = pricing.shares(found.dual_point(), centred=not problem.penalised_bias)
        wanted = ~chosen & ~(shares < _TIED)
        if found.objective <= floor or not wanted.any():
            return replace(found, theta=theta)
        # Features leave only while the objective falls, so the search cannot go round in a circle.
        if found.objective < previous * (1 - 1e-6):
            chosen, previous = chosen & ((shares > _IDLE) | (theta[:-1] != 0)), found.objective
        else:
            batch *= 2
        chosen = chosen | (wanted & _hardest(np.where(wanted, shares, 0.0), batch))


class _Pricing:
    """Offsets are kept apart from the columns, where they would cost the sums their digits."""

    def __init__(self, problem: BinaryProblem) -> None:
        self._problem = problem
        self._centre = problem.far.without(problem.X).mean(axis=0)
        self._centred = problem.X - self._centre
        self._sizes = np.abs(self._centred)

    def shares(self, pull: Floats, *, centred: bool) -> Floats:
        """The pull on each weight as a share of λ, or the most that rounding could hide."""
        signed, sizes = pull * self._problem.y, np.abs(pull)
        force, scale = signed @ self._centred, sizes @ self._sizes
        if not centred:
            force += signed.sum() * self._centre
            scale += sizes.sum() * np.abs(self._centre)
        return np.asarray((np.abs(force) + 64 * EPSILON * scale) / self._problem.lam)


def _hardest(shares: Floats, count: int) -> Mask:
    chosen = np.zeros(len(shares), dtype=bool)
    chosen[np.argsort(-np.nan_to_num(shares, nan=np.inf), kind="stable")[:count]] = True
    return chosen
