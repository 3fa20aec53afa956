"""Tables of many features, beside the quickest scikit-learn fit that is as good to 1e-6."""

import math
import signal
import time
import warnings
from functools import partial

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

import marginviz
from tests.benchmarks.measuring import heading, in_child, milliseconds, row, times
from tests.oracles import objective

LOSSES = "hinge", "squared-hinge", "logistic"
WIDE = (62, 1000), (200, 1000), (72, 7000), (5000, 1000)
AS_GOOD = 1e-6
TOLERANCES = [10 ** (-k / 2) for k in range(2, 21)]
#: A peer is given up once one fit takes this many times as long as ours, or as the best so far.
HOPELESS, BEATEN = 10, 3


def correlated(count, features, classes, seed=0):
    """Overlapping Gaussian classes. Neighbouring features have a correlation of 0.5."""
    rng = np.random.default_rng(seed)
    y, places = rng.integers(classes, size=count), np.arange(features)
    mixing = np.linalg.cholesky(0.5 ** np.abs(places - places[:, None])).T
    centres = rng.normal(size=(classes, features)) * 2 / math.sqrt(features)
    return scale((rng.normal(size=(count, features)) + centres[y]) @ mixing), y


def tables():
    X, y = load_breast_cancer(return_X_y=True)
    yield "Breast cancer, 569 × 30", scale(X), y
    yield "The same, unscaled", X, y
    yield "5,000 × 50, 5 classes", *correlated(5000, 50, 5)
    yield "100,000 × 20", *correlated(100_000, 20, 2)


def peers(loss):
    """By name, the likeliest first, each at our C = 1 and waiting for its tolerance.

    LIBLINEAR penalises b, but the less the larger its `intercept_scaling`.
    """
    if loss == "logistic":
        model = partial(LogisticRegression, C=0.5 / math.log(2), max_iter=10**5, random_state=0)
        for solver in ("newton-cholesky", "lbfgs", "newton-cg", "sag", "saga"):
            yield f"`LogisticRegression`, {solver}", partial(model, solver=solver)
        liblinear = {"`LogisticRegression`, liblinear": partial(model, solver="liblinear")}
    else:
        model = partial(LinearSVC, C=0.5, loss=loss.replace("-", "_"), max_iter=10**7)
        liblinear = {"`LinearSVC`, dual": partial(model, dual=True, random_state=0)}
        if loss == "hinge":
            yield "`SVC`", partial(SVC, kernel="linear", C=0.5)
        else:
            liblinear = {"`LinearSVC`, primal": partial(model, dual=False)} | liblinear
    for name, model in liblinear.items():
        for scaling in (1, 3, 10, 100, 1000):
            yield name, partial(model, intercept_scaling=scaling)


def processor_time(work, seconds=0.0):
    """The least of as many runs as fit in the time, and the last outcome."""
    runs = []
    while not runs or sum(runs) < seconds:
        start = time.process_time()
        outcome = work()
        runs.append(time.process_time() - start)
    return min(runs), outcome


def capped(work, seconds):
    """Its time and outcome, or None if it needs more processor time than that."""

    def in_time():
        signal.setitimer(signal.ITIMER_PROF, seconds)  # The signal ends the child.
        # A new process starts with cold caches, which the time of a quick fit must not include.
        return processor_time(work, 0.02)

    try:
        return in_child(in_time)
    except EOFError:
        return None


def total(X, problems, loss, lines):
    return sum(objective(X, y, w, b, loss) for y, (w, b) in zip(problems, lines, strict=True))


def peer_fit(peer, X, problems):
    return [(fit.coef_[0], fit.intercept_[0]) for fit in (peer().fit(X, y) for y in problems)]


def loosest_that_serves(peer, X, problems, loss, least, cap):
    """The peer at that tolerance and its time, or None if it is too slow or stops improving."""
    excesses = []
    for tolerance in TOLERANCES:
        work = partial(peer_fit, partial(peer, tol=tolerance), X, problems)
        run = capped(work, 1.5 * cap + 0.05)
        if run is None or run[0] > cap:
            return None
        excesses.append(total(X, problems, loss, run[1]) / least - 1)
        if excesses[-1] <= AS_GOOD:
            return work, tolerance, run[0]
        if tolerance < 1e-4 and excesses[-1] > 0.99 * excesses[-4]:
            return None
    return None


def race(X, y, loss):
    """The cells of one row."""
    classes = np.unique(y)
    problems = [np.where(y == k, 1.0, -1.0) for k in classes[len(classes) == 2 :]]
    work = partial(marginviz.fit, X, y, loss)
    ours, fit = processor_time(work, 0.3)
    assert fit.status == "optimal"
    least = total(X, problems, loss, zip(np.atleast_2d(fit.w), np.atleast_1d(fit.b), strict=True))
    finalists, cap = {}, HOPELESS * ours
    for name, peer in peers(loss):
        if found := loosest_that_serves(peer, X, problems, loss, least, cap):
            peer_work, tolerance, seconds = found
            finalists[peer_work], cap = f"{name}, {tolerance:.0e}", min(cap, BEATEN * seconds)
    if not finalists:
        return "None", milliseconds(ours), "", f"over {HOPELESS}×"
    # In turns, so that all meet the machine in the same mood.
    turns = [[processor_time(each, 0.03)[0] for each in (work, *finalists)] for _ in range(5)]
    ours, *others = np.min(turns, axis=0)
    theirs, name = min(zip(others, finalists.values(), strict=True))
    return name, milliseconds(ours), milliseconds(theirs), times(theirs / ours)


def races():
    heading("Table", "Loss", "Quickest peer, and its `tol`", "Ours", "Peer's", "Speed-up", words=3)
    for name, X, y in tables():
        for loss in LOSSES:
            row(name, loss, *race(X, y, loss))


def wide_tables():
    """Our time alone, for one fit."""
    models = [(loss, regulariser) for loss in LOSSES for regulariser in ("l2", "l1")]
    heading("Table", *(", ".join(model) for model in models))
    for count, features in WIDE:
        rng = np.random.default_rng(0)
        y = rng.integers(2, size=count)
        X = rng.normal(size=(count, features)) + rng.normal(size=(count, 1)) / 2
        X[:, :20] += 0.4 * y[:, None]
        runs = [processor_time(partial(marginviz.fit, X, y, *model)) for model in models]
        assert all(fit.status == "optimal" for _, fit in runs)
        row(f"{count:,} × {features:,}", *(milliseconds(seconds) for seconds, _ in runs))


def main():
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        races()
        wide_tables()
