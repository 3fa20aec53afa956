"""A joint problem: the hard margin, and the cases that end in it or have no minimum."""

from dataclasses import replace

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.objective.losses import HINGE
from marginviz.learn.objective.regularisers import NONE
from marginviz.learn.solvers.dense.program import CERTIFIED
from marginviz.learn.solvers.joint.basis import JointBasis
from marginviz.learn.solvers.joint.curvature import MOST_UNKNOWNS, check_size
from marginviz.learn.solvers.joint.interior_point import has_recession
from marginviz.learn.solvers.joint.newton import has_minimum_near, solve_softmax
from marginviz.learn.solvers.joint.program import Candidate, JointProgram
from marginviz.learn.solvers.joint.working_set import shortest_optimum, solve_hinge
from marginviz.learn.solvers.solution import Remark, Solution, Status, uncertified

_MOST_ROUNDS = 3
#: Up to this many values in X, calls take more of the time than arithmetic does.
_SMALL = 5000
#: Classes that are closer than this share of the data's spread count as meeting.
_HAIRLINE = 1e-11
#: The relative gap that rounding θ to floats may leave, where there are far rows.
_ROUNDED = 1e-6


def solve_joint(problem: JointProblem, guess: Floats | None = None) -> Solution:
    if problem.loss.method == "origin":
        return Solution(np.zeros(problem.unknowns), Status.OPTIMAL, remark=Remark.TRIVIAL)
    if problem.loss_weight == 0:
        return _solve_without_loss(problem)
    # Conjugate gradients serve the softmax under ℓ2, and ℓ1 needs only the weights that it uses.
    is_lasso = problem.regulariser.has_kinks and not problem.is_hard
    if not (problem.is_regularised and (is_lasso or problem.loss is not HINGE)):
        check_size(_size(problem))
    if problem.is_hard:
        return _solve_hard_margin(problem)
    basis = JointBasis(problem)
    start = None if guess is None else basis.coordinates(guess)
    if start is not None and not np.isfinite(start).all():
        start = None
    if problem.loss is HINGE:
        return _solve_soft_margin(problem, basis, start)
    if problem.is_regularised:
        return _solution(problem, basis, solve_softmax(basis.program, start))
    return _solve_plain_softmax(problem, basis, start)


def solve_joint_separation(problem: JointProblem) -> Solution:
    """Any θ with every m ≥ 1.

    The least total hinge loss is 0 for separable classes, and otherwise at least 1.
    """
    nothing = np.zeros(problem.unknowns)
    if _size(problem) > MOST_UNKNOWNS:
        return uncertified(nothing)
    basis = JointBasis(replace(problem, loss=HINGE, regulariser=NONE, loss_weight=1.0, costs=None))
    found = solve_hinge(basis.program, floor=0.5)
    if found.objective <= 0.5:
        return Solution(basis.weights(found.u) / (1 - found.objective), Status.OPTIMAL)
    proved = _is_proved(basis.program, found)
    return Solution(nothing, Status.NOT_SEPARABLE) if proved else uncertified(nothing)


def _size(problem: JointProblem) -> int:
    """The number of weights, once the features are reduced to the span of the points."""
    return min(problem.unknowns, problem.class_count * len(problem.X))


def _solve_without_loss(problem: JointProblem) -> Solution:
    """C = 0: w = 0, and free biases are the best constant scores."""
    theta = np.zeros((problem.class_count, problem.X.shape[1] + 1))
    if not problem.penalised_bias:
        blank = np.zeros((len(problem.X), 1))
        featureless = replace(problem, X=blank, regulariser=NONE, loss_weight=1.0)
        theta[:, -1] = solve_joint(featureless).theta[1::2]
    return Solution(theta.ravel(), Status.OPTIMAL)


def _solve_soft_margin(problem: JointProblem, basis: JointBasis, start: Floats | None) -> Solution:
    # Below this objective no point has any slack, so the optimum is the hard margin's.
    floor = CERTIFIED * problem.least_cost if problem.is_regularised else problem.least_cost / 2
    found = solve_hinge(basis.program, start, floor)
    if found.objective > floor:
        return _solution(problem, basis, found)
    hard = _solve_hard_margin(problem)
    if hard.pull is None:
        return uncertified(hard.theta)
    return replace(hard, pull=hard.pull * problem.lam)


def _solve_hard_margin(problem: JointProblem) -> Solution:
    """Minimise R subject to every m ≥ 1. With no regulariser, take the widest margin.

    The multipliers sum to at most 2R, and any separating θ bounds R. So below a λ that can be
    computed, the soft margin has no slack and is the hard margin.
    """
    separation = solve_joint_separation(problem)
    if separation.status is not Status.OPTIMAL:
        return separation
    theta, held = separation.theta, problem if problem.is_regularised else problem.widest_margin()
    # A loose bound on R costs digits. If so, the θ just found gives a tighter one.
    for _ in range(_MOST_ROUNDS):
        lam = float(1 / (4 * held.penalty(theta)))
        if not 0 < lam < np.inf:
            break
        soft = replace(held, loss=HINGE, loss_weight=1.0, penalty_weight=lam, costs=None)
        basis = JointBasis(soft)
        found = _solution(soft, basis, solve_hinge(basis.program))
        closest = soft.margins(found.theta).min()
        if found.pull is not None and closest > 0.999:
            if problem.is_regularised:
                return replace(found, pull=found.pull / lam)
            return replace(found, pull=0 * found.pull, remark=Remark.ZERO_LOSS)
        if closest > 0:
            theta = found.theta / closest
    return uncertified(theta)


def _solve_plain_softmax(
    problem: JointProblem, basis: JointBasis, start: Floats | None
) -> Solution:
    """With no minimum, θ is on the way to infinity: the widest margin, or a lightly held fit."""
    program, floor = basis.program, problem.least_cost / 2
    # Newton's method is slow to give up. For a small problem, `has_recession` is the quicker test.
    found = solve_softmax(program, start, floor, rough=problem.X.size < _SMALL)
    if found.objective <= floor:  # A point with m ≤ 0 would cost more.
        hard = _solve_hard_margin(problem)
        theta = hard.theta if hard.status is Status.OPTIMAL else basis.weights(found.u)
        return Solution(theta, Status.NO_MINIMUM)
    if has_minimum_near(program, found.u) or not has_recession(program):
        return _solution(problem, basis, solve_softmax(program, found.u))
    light = np.full(len(program.rows), 2e-3 * min(problem.mean_cost, 1.0))
    theta = basis.weights(solve_softmax(replace(program, quadratic=light), start).u)
    return Solution(theta, Status.NO_MINIMUM, remark=Remark.TIES_ON_LINE)


def _is_proved(program: JointProgram, found: Candidate) -> bool:
    """With no penalty, a slight force on the hinge's u may be all that shows of a hairline gap."""
    if program.target.any() and not (program.quadratic.any() or program.lasso.any()):
        force = float(np.abs(program.force(found.alpha)).sum())
        return found.within(CERTIFIED) and force <= _HAIRLINE * found.objective
    return found.within(CERTIFIED)


def _solution(problem: JointProblem, basis: JointBasis, found: Candidate) -> Solution:
    if not _is_proved(basis.program, found):
        return uncertified(basis.weights(found.u))
    if found.several:
        found = shortest_optimum(basis.program, found)
    theta = basis.weights(found.u)
    if problem.far:
        theta, objective = _clear_of_far_rows(problem, theta)
        if not objective <= found.objective * (1 + _ROUNDED):
            return uncertified(theta)
    if problem.loss is not HINGE:
        return Solution(theta, Status.OPTIMAL)
    pull = (found.alpha * basis.program.target).T
    return Solution(theta, Status.OPTIMAL, pull, Remark.MANY_MINIMISERS if found.several else None)


def _clear_of_far_rows(problem: JointProblem, theta: Floats) -> tuple[Floats, float]:
    """θ, and its Σ cost·loss + λ·R if the far rows' margins were rounded the wrong way.

    Rounding that is nothing to the other rows can carry a far one across its margin. If that
    costs more than lengthening θ by a hair does, θ is lengthened.
    """
    far = problem.far.rows
    m = problem.settled_margins(theta)
    m[far] = (problem.margins(theta) - problem.rounding(theta) / 4)[far]
    objective, stretch = min(
        (problem.total_loss(s * m) + problem.lam * float(problem.penalty(s * theta)), s)
        for s in (1.0, 1 / m.min(initial=1.0, where=m > 1 - _ROUNDED))
    )
    return stretch * theta, objective
