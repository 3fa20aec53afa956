"""The hinge's optimum by pivots alone: after a small edit, or where the problem is small.

Ordinary features need no turn, only a shift and a scale. Of many points, one pass finds those near
the guess's margin. The rest are left out if they lie beyond it, and otherwise merged into their
mean. That can only lower the objective, and leaves it unchanged while none of them changes side.

Whatever is not plain, such as a tie or a large move, is left to the general method.
"""

from itertools import islice

import numpy as np

from marginviz.learn.arrays import EPSILON, Floats, Indices, Mask
from marginviz.learn.objective.problem import BinaryProblem
from marginviz.learn.solvers.dense.active_set import AT_KINK, pivot
from marginviz.learn.solvers.dense.basis import ConditionedBasis
from marginviz.learn.solvers.dense.program import CERTIFIED, PrimalDualPair, Program, hinge_program
from marginviz.learn.solvers.dense.rounded_hinge import near_optima
from marginviz.learn.solvers.dense.working_set import nearest
from marginviz.learn.solvers.solution import Solution, Status

#: Without a guess, pivots are the quicker way up to this many features and points.
_FEW_FEATURES, _FEW_POINTS = 3, 1000
#: With one, up to this many features.
_MOST_FEATURES = 100
#: A kernel's factor with more features than this begins with Newton's steps.
_SHORT_FACTOR = 30
#: A feature that lies more than this many times its reach from 0 would cost the sums their digits.
_MOST_OFFSET = 1e3
#: Points that are kept apart for each unknown, once there are several times as many.
_NEAR, _SEVERAL = 80, 5
_MOST_PIVOTS, _LAST_PIVOTS, _MOST_ROUNDS = 40, 12, 3
_WIDTHS = 0.7, 0.4


def solve_by_pivots(problem: BinaryProblem, guess: Floats | None) -> Solution | None:
    """The only optimum, certified, or None."""
    if not _is_worth_trying(problem, guess) or (box := _Box.around(problem)) is None:
        return None
    lam, costs = problem.lam, problem.costs
    if problem.is_hard:
        # The multipliers sum to at most 2R, so this λ leaves no slack unless R has grown fourfold.
        assert guess is not None
        lam, costs = float(1 / (8 * problem.penalty(guess))), None
    if _has_long_factor(problem):
        solved = _on_long_factor(box, guess, lam, costs)
    elif guess is not None and len(problem.y) > _SEVERAL * _NEAR * problem.unknowns:
        solved = _on_near_points(box, guess, lam, costs)
    else:
        solved = _on_all_points(box, guess, lam, costs)
    if solved is None:
        return None
    basis, found, pull = solved
    if found.objective <= CERTIFIED * (1.0 if problem.is_hard else problem.least_cost):
        return None
    if problem.is_hard:
        if not pull.max() < 1:
            return None
        pull = pull / lam
    # A point whose α is clear of both bounds lies on its margin line in every optimum.
    shares = found.alpha[: basis.rows.shape[1]] / (1.0 if basis.costs is None else basis.costs)
    is_fixed = bool(np.count_nonzero(np.abs(shares - 0.5) < 0.5 - 1e-9))
    theta = _steadied(basis.weights(found.u), guess)
    return Solution(theta, Status.OPTIMAL, pull, is_bias_fixed=is_fixed)


def _is_worth_trying(problem: BinaryProblem, guess: Floats | None) -> bool:
    count, features = problem.X.shape
    if problem.is_hard and (guess is None or not problem.is_regularised):
        return False
    if _has_long_factor(problem):
        return True
    if guess is None:
        return features <= _FEW_FEATURES and count <= _FEW_POINTS and not problem.far
    return features <= _MOST_FEATURES and not problem.far


def _has_long_factor(problem: BinaryProblem) -> bool:
    return problem.is_graded and problem.is_regularised and problem.X.shape[1] > _SHORT_FACTOR


class _Box:
    """Coordinates in which every feature lies between −1 and 1."""

    def __init__(self, problem: BinaryProblem, centre: Floats, reach: Floats) -> None:
        self.problem, self.centre, self._reach = problem, centre, reach
        self.unit = np.concatenate((np.where(reach > 0, reach, 1.0), (1.0,)))

    @classmethod
    def around(cls, problem: BinaryProblem) -> "_Box | None":
        low, high = problem.bulk_extremes
        centre, reach = (low + high) / 2, (high - low) / 2
        if np.count_nonzero((np.abs(centre) > _MOST_OFFSET * reach) & (reach > 0)):
            return None
        if problem.penalised_bias and problem.is_regularised:
            return cls(problem, 0 * centre, problem.magnitudes[:-1])
        return cls(problem, centre, reach)

    def basis(self, X: Floats, y: Floats, costs: Floats | None) -> ConditionedBasis:
        """For some of the problem's rows."""
        problem, unit = self.problem, self.unit
        rows = np.empty((len(unit), len(y)))
        np.divide(X.T - self.centre[:, None], unit[:-1, None], out=rows[:-1])
        rows[-1] = 1.0
        rows *= y
        expand, contract = np.zeros((2, len(unit), len(unit)))
        expand.ravel()[:: len(unit) + 1], contract.ravel()[:: len(unit) + 1] = 1 / unit, unit
        if problem.regulariser.has_kinks:
            ridge, lasso = 0 * unit, expand if problem.penalised_bias else expand[:-1]
        else:
            ridge, lasso = unit**-2, expand[:0]
            ridge[-1] = float(problem.penalised_bias)
        lasso = lasso if problem.is_regularised else lasso[:0]
        return ConditionedBasis(
            rows, ridge, lasso, expand, contract, self.centre, self._reach, costs
        )


_Solved = tuple[ConditionedBasis, PrimalDualPair, Floats]


def _on_all_points(
    box: _Box, guess: Floats | None, lam: float, costs: Floats | None
) -> _Solved | None:
    basis = box.basis(box.problem.X, box.problem.y, costs)
    program = hinge_program(basis, lam)
    u = _first_guess(program) if guess is None else basis.coordinates(guess)
    found = None if u is None else _pivot_from(program, u)
    return None if found is None else (basis, found, found.alpha[: program.points])


def _on_long_factor(
    box: _Box, guess: Floats | None, lam: float, costs: Floats | None
) -> _Solved | None:
    basis = box.basis(box.problem.X, box.problem.y, costs)
    program = hinge_program(basis, lam)
    starts = near_optima(program, None if guess is None else basis.coordinates(guess))
    tries = (pivot(program, *start, _LAST_PIVOTS) for start in islice(starts, _MOST_ROUNDS))
    found = next(filter(None, tries), None)
    return None if found is None else (basis, found, found.alpha)


def _on_near_points(box: _Box, guess: Floats, lam: float, costs: Floats | None) -> _Solved | None:
    X, y, r = box.problem.X, box.problem.y, _residuals(box.problem, guess)
    for _ in range(_MOST_ROUNDS):
        near, inside = nearest(r, _NEAR * len(guess)), r > 0
        inside[near] = False
        pull = inside.astype(float) if costs is None else inside * costs
        basis = box.basis(X[near], y[near], None if costs is None else costs[near])
        u, program = basis.coordinates(guess), _with_mean(hinge_program(basis, lam), box, pull)
        if (found := _pivot_from(program, u)) is None:
            return None
        # No entry of a row exceeds 1, so no m has moved by more than this.
        shift = float(np.abs(found.u - u).sum())
        if not shift + AT_KINK < np.abs(r[near]).max():
            guess = basis.raw_weights(found.u)
            if _changes_side(r := _residuals(box.problem, guess), inside, near):
                continue
        pull[near] = found.alpha[: len(near)]
        return basis, found, pull
    return None


def _with_mean(program: Program, box: _Box, pull: Floats) -> Program:
    """One more term, for the points that pull with these costs."""
    if not (total := pull.sum()):
        return program
    signed = pull * box.problem.y
    balance = signed.sum()
    sums = np.concatenate((signed.dot(box.problem.X) - balance * box.centre, (balance,)))
    return program.with_hinges((sums / (total * box.unit))[:, None], np.ones(1), np.array([total]))


def _residuals(problem: BinaryProblem, theta: Floats) -> Floats:
    """1 − m, in a single array."""
    r = problem.X.dot(theta[:-1])
    r += theta[-1]
    r *= problem.y
    return np.asarray(np.subtract(1.0, r, out=r))


def _changes_side(r: Floats, inside: Mask, near: Indices) -> bool:
    changed = np.where(inside, r <= AT_KINK, r >= -AT_KINK)
    changed[near] = False
    return bool(changed.any())


def _pivot_from(program: Program, u: Floats) -> PrimalDualPair | None:
    r = program.target - u.dot(program.rows)
    return pivot(program, u, np.abs(r) <= AT_KINK, r > 0, _MOST_PIVOTS)


def _first_guess(program: Program) -> Floats | None:
    """Least squares, and then Newton's steps for a hinge whose kink is rounded ever less."""
    rows, costs = program.rows[:, : program.points], program.high[: program.points]
    ridge, weighted = np.diag(program.quadratic + 1e-9 * costs[0]), rows * costs
    pull = rows.dot(costs)
    try:
        u = 2 * np.linalg.solve(weighted.dot(rows.T) + ridge, pull)
        for width in _WIDTHS:
            slope = np.tanh((1 - u.dot(rows)) / width)
            curvature = (weighted * ((1 - slope * slope) / (2 * width))).dot(rows.T) + ridge
            u += np.linalg.solve(curvature, (pull + weighted.dot(slope)) / 2 - ridge.dot(u))
    except np.linalg.LinAlgError:
        return None
    return np.asarray(u)


def _steadied(theta: Floats, guess: Floats | None) -> Floats:
    """The guess to its last digit, where it is the optimum still."""
    if guess is None or np.count_nonzero(np.abs(theta - guess) > 64 * EPSILON * np.abs(theta)):
        return theta
    return guess
