"""Influence"""

import numpy as np
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from marginviz.learn.influence import influence_of
from marginviz.learn.inputs import as_dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.training import train
from tests.benchmarks.measuring import best_time, gaussians, heading, milliseconds, row, times


def by_svc(X, y, kernel):
    def scores(kept):
        return SVC(kernel=kernel, gamma=1.0).fit(X[kept], y[kept]).decision_function(X)

    whole = scores(slice(None))
    moves = [scores(np.arange(len(y)) != k) - whole for k in range(len(y))]
    return np.sqrt(np.mean(np.square(moves), axis=1))


def main():
    heading("400 rows", "Ours", "`SVC` for each", "Ours ÷ peer")
    X, y = gaussians("overlapping", 400)
    dataset = as_dataset(X, y, None)[0]
    with threadpool_limits(1):
        for kernel in ("linear", "rbf"):
            model = ModelSpec(kernel=kernel, convention="textbook")
            ours, _ = best_time(lambda model=model: influence_of(train(model, dataset)))
            peer, _ = best_time(lambda kernel=kernel: by_svc(X, y, kernel))
            row(kernel, milliseconds(ours), milliseconds(peer), times(ours / peer))
