"""Joint problems, random and degenerate, and a verdict on our answer from CVXPY's."""

import math
import warnings

import cvxpy as cp
import numpy as np
from scipy.optimize import linprog
from scipy.special import logsumexp

from marginviz.learn.objective.joint_problem import JointProblem
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.objective.regularisers import REGULARISERS
from marginviz.learn.solvers.exact import solve_exact

TOLERANCE = 1e-7


def blobs(seed, count=40, features=2, classes=3, gap=1.5):
    """Gaussian clouds off the origin, whose centres are about `gap` sd from their middle."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=count)
    labels[:classes] = range(classes)
    centres = rng.normal(size=(classes, features)) * gap / math.sqrt(features)
    return rng.normal(size=(count, features)) + centres[labels] + rng.normal(size=features), labels


def joint(X, labels, loss="hinge", regulariser="l2", lam=1.0, bias="free", costs=None, C=None):
    """In the λ form, unless C is given."""
    return JointProblem(
        np.asarray(X, dtype=float),
        np.asarray(labels, dtype=np.uint8),
        int(max(labels)) + 1,
        LOSSES[loss],
        REGULARISERS[regulariser],
        *((1.0, lam) if C is None else (C, 1.0)),
        penalised_bias=bias == "penalised",
        costs=costs,
    )


def objective(problem, theta, rounding=0.0):
    """The λ form, written out afresh. For a hard margin, R once θ is lengthened to be feasible."""
    rows = theta.reshape(problem.class_count, -1).astype(np.longdouble)
    scores, rivals = problem.X @ rows[:, :-1].T + rows[:, -1], _rivals(problem)
    leads = (scores - scores[~rivals][:, None]).astype(float)
    m = -np.where(rivals, leads, -np.inf).max(axis=1)
    held = rows if problem.penalised_bias else rows[:, :-1]
    power = 1 if problem.regulariser.name == "l1" else 2
    penalty = float((np.abs(held) ** power).sum())
    if problem.is_hard:
        return penalty / min(m.min() + rounding, 1) ** power if m.min() > 0 else math.inf
    if problem.loss.name == "hinge":
        losses = np.where(m < 1 - rounding, 1 - m, 0)
    else:
        losses = logsumexp(leads, axis=1) / math.log(2)
    return problem.charged(losses).sum() + problem.lam * penalty


def cvxpy_theta(problem):
    """CVXPY's θ, or None where it finds none."""
    rows = cp.Variable((problem.class_count, problem.X.shape[1] + 1))
    scores = np.column_stack([problem.X, np.ones(len(problem.X))]) @ rows.T
    rivals = 1.0 * _rivals(problem)
    own = cp.sum(cp.multiply(1 - rivals, scores), axis=1)
    held = rows if problem.penalised_bias else rows[:, :-1]
    penalty = cp.sum(cp.abs(held)) if problem.regulariser.name == "l1" else cp.sum_squares(held)
    if problem.loss.name == "hinge":
        losses = cp.max(scores + rivals, axis=1) - own
    else:
        losses = (cp.log_sum_exp(scores, axis=1) - own) / math.log(2)
    if problem.is_hard:
        program = cp.Problem(cp.Minimize(penalty), [losses <= 0])
    else:
        total = problem.charged(np.ones(len(rivals))) @ losses
        program = cp.Problem(cp.Minimize(total + problem.lam * penalty))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            program.solve(solver="CLARABEL", tol_gap_abs=1e-10, tol_gap_rel=1e-10, tol_feas=1e-10)
        except cp.SolverError:
            return None
    return None if rows.value is None else rows.value.ravel()


def _rivals(problem):
    return problem.labels[:, None] != np.arange(problem.class_count)


def _twins(X, labels, rng):
    X[1::2] = X[: len(X) // 2 * 2 : 2]
    return X


def _indicators(X, labels, rng):
    """They sum to the bias's column, and one may belong to a single class."""
    return np.column_stack([X, np.eye(3)[rng.integers(3, size=len(X))]])


def _one_class_apart(X, labels, rng):
    return X + 20.0 * (labels == 0)[:, None]


def _outlier(X, labels, rng):
    X[0] *= 10 ** rng.uniform(1, 4)
    return X


def _code_for_unknown(X, labels, rng):
    X[-1, 0] = 10.0 ** rng.integers(4, 11) - 1
    return X


#: What real tables have. Every such problem must be certified.
ORDINARY = {
    "none": lambda X, labels, rng: X,
    "on a grid": lambda X, labels, rng: np.round(X),
    "twins": _twins,
    "collinear": lambda X, labels, rng: np.outer(X[:, 0], rng.integers(1, 4, X.shape[1])),
    "all in one place": lambda X, labels, rng: 0 * X + X[0],
    "constant column": lambda X, labels, rng: np.insert(X, 0, rng.integers(-3, 4), axis=1),
    "repeated column": lambda X, labels, rng: np.column_stack([X, X[:, 0]]),
    "indicators": _indicators,
    "one class apart": _one_class_apart,
    "units": lambda X, labels, rng: X * 10 ** rng.uniform(-3, 3, X.shape[1]),
}
EXTREME = {
    "outlier": _outlier,
    "code for unknown": _code_for_unknown,
    "offset": lambda X, labels, rng: X + 10 ** rng.uniform(2, 6),
    "scales": lambda X, labels, rng: X * 10 ** rng.uniform(-6, 6, X.shape[1]),
}


def awkward(seed, extreme=False, large=False):
    """A `large` one has enough points or weights for working sets and conjugate gradients."""
    rng = np.random.default_rng([seed, extreme])

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    classes = pick(3, 3, 3, 4, 5, 8)
    count = max(classes, pick(3, 6, 10, 30, 100))
    features = pick(1, 2, 2, 2, 5, 20 if count < 100 else 5)
    if large:
        count, features = pick((1200, 2), (1200, 8), (200, 40), (40, 80))
    X, labels = blobs(seed, count, features, classes, pick(0, 2, 8))
    for flaws in (ORDINARY, EXTREME if extreme else ORDINARY):
        X = pick(*flaws.values())(X, labels, rng)
    bias, span = pick("free", "penalised"), 4 if extreme else 1
    if rng.random() < 0.12:
        return joint(X, labels, "hinge", pick("l1", "l2"), bias=bias, C=math.inf)
    costs = pick(None, None, 10 ** rng.uniform(-span, span, count))
    lam = 10 ** (rng.uniform(-10, 6) if extreme else rng.uniform(-4, 4))
    loss, regulariser = pick("hinge", "logistic"), pick("none", "l1", "l2", "l2")
    return joint(X, labels, loss, regulariser, lam, bias, costs)


def verdict(problem):
    """Our status, and whether CVXPY agrees, is worse or better, fails, or REFUTES it.

    CVXPY's θ is judged by its objective, so a poor answer of its own refutes nothing.
    """
    found = solve_exact(problem)
    status = str(found.status)
    assert np.isfinite(found.theta).all()
    if problem.loss.falls_for_ever and not problem.is_regularised and status != "step_limit":
        if _separable_with_ties(problem) != (status == "no_minimum"):
            return status, "REFUTES"
        if status == "no_minimum":
            return status, "agrees"
    other = cvxpy_theta(problem)
    theirs = math.inf if other is None else objective(problem, other)
    if status == "not_separable":
        return status, "agrees" if theirs == math.inf else "REFUTES"
    # Far from the origin, θ as floats cannot put a point exactly on its margin.
    ours = objective(problem, found.theta, 1e-11 + min(np.min(problem.rounding(found.theta)), 1e-6))
    tolerance = 1e-6 if problem.far else TOLERANCE
    if ours > theirs * (1 + tolerance) + 1e-14 or ours == math.inf:
        return status, "REFUTES" if status == "optimal" else "is better"
    if other is None:
        return status, "fails"
    return status, "agrees" if theirs <= ours * (1 + tolerance) + 1e-14 else "is worse"


def _separable_with_ties(problem):
    """Whether some θ lets no rival lead and leaves one behind, by SciPy's linear programming."""
    centred = problem.X - np.median(problem.X, axis=0)
    sizes = np.array([np.median(np.abs(x[x != 0])) if x.any() else 1.0 for x in centred.T])
    points = np.column_stack([centred / sizes, np.ones(len(centred))])
    points /= np.abs(points).max(axis=1, keepdims=True)
    rows, rivals = np.nonzero(_rivals(problem))
    unit = np.eye(problem.class_count)
    signs = unit[rivals] - unit[problem.labels[rows]]
    leads = (signs[:, :, None] * points[rows, None]).reshape(len(rows), -1)
    return linprog(leads.sum(axis=0), leads, np.zeros(len(rows)), bounds=(-1, 1)).fun < -1e-7
