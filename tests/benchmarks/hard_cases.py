"""Large RBF fits, ℓ₁ on many features, and a hinge whose optimum is w = 0, each beside its peer."""

import resource
import time
import warnings

import numpy as np
from scipy import sparse
from sklearn.datasets import make_classification, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

import marginviz
from marginviz.learn.kernels import Polynomial
from tests.benchmarks.measuring import gaussians, heading, in_child, milliseconds, row, times

#: LIBLINEAR is given up after this many seconds at one tolerance.
CAP = 10


def timed(work):
    start = time.process_time()
    outcome = work()
    return time.process_time() - start, outcome


def moons(count):
    X, y = make_moons(count, noise=0.3, random_state=0)
    return scale(X), 2 * y - 1


def clusters(count, columns):
    X, y = make_classification(
        count, columns, n_informative=columns // 2, flip_y=0.05, random_state=0
    )
    return scale(X), 2 * y - 1


def rbf():
    heading("Points", "γ", "Ours", "`SVC`", "Ours ÷ peer", "Peak memory", words=0)
    cases = [(moons(count), gamma) for count in (5300, 20_000) for gamma in (1, 4)]
    cases += [(clusters(20_000, columns), 1 / columns) for columns in (10, 50)]
    for (X, y), gamma in cases:

        def ours(X=X, y=y, gamma=gamma):
            seconds, fit = timed(lambda: marginviz.fit(X, y, kernel="rbf", gamma=gamma, C=2))
            assert fit.status == "optimal"
            return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

        seconds, megabytes = in_child(ours)
        peer, _ = timed(lambda X=X, y=y, gamma=gamma: SVC(gamma=gamma).fit(X, y))
        cells = milliseconds(seconds), milliseconds(peer), times(seconds / peer)
        row("{:,} × {}".format(*X.shape), gamma, *cells, f"{megabytes:.0f} MB")


def sentences(count=2500, words=5000, length=12):
    """Word counts by Zipf's law. One word in ten leans towards a class."""
    rng = np.random.default_rng(0)
    shares = 1 / np.arange(1, words + 1)
    columns = rng.choice(words, count * length, p=shares / shares.sum())
    X = sparse.csr_array((np.ones(len(columns)), (np.arange(count).repeat(length), columns)))
    scores = X @ (3 * rng.normal(size=X.shape[1]) * (rng.random(X.shape[1]) < 0.1))
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X, np.where(scores + rng.normal(size=count) > np.median(scores), 1, -1)


def liblinear(X, y, loss, C, objective):
    """Its time at the loosest tolerance that comes within 1e-6 of our objective, or None."""
    for tol in 10.0 ** -np.arange(2, 10):
        settings = {"C": C, "tol": tol, "max_iter": 10**6}
        peer = (
            LogisticRegression(l1_ratio=1, solver="liblinear", **settings)
            if loss == "logistic"
            else LinearSVC(penalty="l1", dual=False, **settings)
        )
        if not (run := in_child(lambda peer=peer: timed(lambda: peer.fit(X, y)), CAP)):
            return None
        seconds, peer = run
        m = y * peer.decision_function(X)
        losses = np.logaddexp(0, -m) if loss == "logistic" else np.maximum(1 - m, 0) ** 2
        size = np.abs(peer.coef_).sum() + abs(peer.intercept_[0])
        if size + C * losses.sum() <= objective * (1 + 1e-6):
            return seconds
    return None


def lasso():
    """LIBLINEAR has ℓ₁ for these two losses, with the bias penalised."""
    heading("Features", "Loss", "C", "Ours", "LIBLINEAR", "Ours ÷ peer", words=2)
    X, y = moons(2000)
    wide = np.column_stack([X, np.random.default_rng(0).normal(size=(len(X), 4))])
    monomials = Polynomial.features(wide, gamma=0.3, degree=5).values
    tables = {"Text": sentences(), "462 monomials": (monomials, y)}
    for name, (X, y) in tables.items():
        marginviz.fit(X, y, loss="logistic", regulariser="l1", C=0.01)  # Imports are not timed.
        for loss in ("logistic", "squared-hinge"):
            for C in (1, 30):
                model = {"regulariser": "l1", "bias": "penalised", "convention": "textbook"}
                seconds, fit = timed(lambda: marginviz.fit(X, y, loss=loss, C=C, **model))  # noqa: B023
                assert fit.status == "optimal"
                peer = liblinear(X, y, loss, C, fit.objective)
                cells = (
                    (milliseconds(peer), times(seconds / peer)) if peer else (f"over {CAP} s", "")
                )
                row(name, loss, C, milliseconds(seconds), *cells)


def no_line():
    heading("200,000 points", "Ours", "÷ an ordinary fit")
    X, y = gaussians("overlapping", 200_000)
    rng = np.random.default_rng(1)
    faint = rng.random(len(y)) < 0.27 + 0.02 * X[:, 0]
    cases = {"Ordinary": y, "3% positives, at random": rng.random(len(y)) < 0.03}
    cases |= {"27% positives, a faint trend": faint, "Half, at random": rng.permutation(y)}
    runs = {
        name: min(timed(lambda y=y: marginviz.fit(X, y))[0] for _ in range(3))
        for name, y in cases.items()
    }
    for name, seconds in runs.items():
        row(name, milliseconds(seconds), times(seconds / runs["Ordinary"]))


@threadpool_limits.wrap(1)
def main():
    warnings.simplefilter("ignore")
    rbf()
    lasso()
    no_line()
