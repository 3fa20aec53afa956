"""Joint fits of 5,000 × 50 with 5 classes: python -m tests.benchmarks.joint"""

import math
import time
import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from marginviz.learn.solvers.exact import solve_exact
from tests.benchmarks.measuring import heading, row
from tests.joint_problems import blobs, joint, objective

LAM = 10.0
#: An estimator is given up on once a run takes this many seconds.
PATIENCE = 3


def tables():
    X, labels = blobs(0, 5000, 50, 5, gap=3)
    yield "Centred", X - X.mean(axis=0), labels
    yield "Off the origin", X, labels
    yield "Correlated", (X - X.mean(axis=0)).cumsum(axis=1) / np.sqrt(np.arange(1, 51)), labels


def estimators(loss):
    if loss == "hinge":
        return [LinearSVC(C=0.5 / LAM, multi_class="crammer_singer", random_state=0)]
    C, solvers = 0.5 / LAM / math.log(2), ("lbfgs", "newton-cg", "newton-cholesky")
    return [LogisticRegression(C=C, solver=solver, max_iter=10_000) for solver in solvers]


def processor_time(work, runs=5):
    """The least of a few runs."""
    times = []
    while len(times) < runs and sum(times) < 1:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def time_to_reach(estimator, problem, least):
    """At the loosest tolerance that comes within 1e-6 of the least objective."""

    def fit():
        estimator.fit(problem.X, problem.labels)

    for tolerance in 10 ** -np.arange(1, 9, 0.5):
        estimator.set_params(tol=tolerance)
        seconds = processor_time(fit, 1)
        theta = np.column_stack([estimator.coef_, estimator.intercept_]).ravel()
        if objective(problem, theta) <= least * (1 + 1e-6):
            return min(seconds, processor_time(fit))
        if seconds > PATIENCE:
            break
    return math.inf


def compare(name, X, labels, loss, bias):
    def fit():
        return solve_exact(joint(np.asfortranarray(X), labels, loss, "l2", LAM, bias))

    problem, found = joint(X, labels, loss, "l2", LAM, bias), fit()
    assert found.status == "optimal"
    least = objective(problem, found.theta)
    theirs = min(time_to_reach(each, problem, least) for each in estimators(loss))
    shown = f"{theirs * 1e3:,.0f} ms" if theirs < math.inf else f"over {PATIENCE} s"
    row(loss, name, f"{processor_time(fit) * 1e3:,.0f} ms", shown)


def main():
    heading("Loss", "Features", "marginviz", "Quickest in scikit-learn", words=2)
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        for loss, bias in (("logistic", "free"), ("hinge", "penalised")):
            for table in tables():
                compare(*table, loss, bias)


if __name__ == "__main__":
    main()
