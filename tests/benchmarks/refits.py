"""Refits during a drag and a sweep of C, beside a cold fit and one pass over the data."""

import time
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from marginviz.learn.dataset import Dataset
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.training import train
from marginviz.scene import edits
from marginviz.scene.fitter import FitRequest, Fitter
from marginviz.scene.scene import scene_of_dataset
from tests.benchmarks.features import correlated, processor_time
from tests.benchmarks.measuring import gaussians, heading, milliseconds, row, times
from tests.scenes import iris

#: A move is about a pixel of the plane, and a nudge about a pixel of the slider.
MOVE, NUDGE = 0.01, 1.05


def scene_of(X, labels, **model):
    names, labels = np.unique(labels, return_inverse=True)
    dataset = Dataset(X, labels.astype(np.uint8), tuple(map(str, names)))
    return scene_of_dataset(dataset, [], ModelSpec(**model))


def dragged(scene, point, steps):
    """Towards the middle of the points and back, over and over."""
    dataset = scene.dataset
    rows, start = dataset.rows[[point]], dataset.X[[point]]
    step = MOVE * dataset.deviations * np.sign(dataset.X.mean(axis=0) - start)
    for k in range(1, steps + 1):
        yield (scene := edits.move_points(scene, rows, start + abs((k + 15) % 30 - 15) * step))


def idle_point(scene, fit, steps):
    return dragged(scene, fit.m.argmax(), steps)


def support_vector(scene, fit, steps):
    return dragged(scene, np.abs(fit.m - 1).argmin(), steps)


def sweep(scene, fit, steps):
    for k in range(1, steps + 1):
        yield replace(scene, model=scene.model.at_strength(scene.model.strength * NUDGE**k))


GESTURES = {"Idle point": idle_point, "Support vector": support_vector, "C": sweep}


def refit_times(scene, gesture, steps, then=lambda fit: None):
    """The `Fitter`'s processor time for each step, and that of whatever `then` does with it."""
    fitter, durations = Fitter(), []
    for edited in gesture(scene, fitter.state(FitRequest(scene)).fit, steps):
        assert edited.training.can_be_fitted  # The edit makes the dataset, and is not timed.
        start = time.process_time()
        fit = fitter.state(FitRequest(edited)).fit
        then(fit)
        durations.append(time.process_time() - start)
        assert fit.status == "optimal"
    return durations


def one_pass(dataset):
    """The time to find the margins of a given line."""
    X, y, w = dataset.X, dataset.y, np.ones(dataset.X.shape[1])
    return processor_time(lambda: y * (X @ w + 1), 0.1)[0]


def cases():
    for count in (100, 2000, 10_000, 100_000, 1_000_000):
        yield f"{count:,} × 2", scene_of(*gaussians("overlapping", count))
    yield "2,000 × 2, hard margin", scene_of(*gaussians("separable", 2000), hard=True)
    yield "2,000 × 2, ℓ₁", scene_of(*gaussians("overlapping", 2000), regulariser="l1")
    yield "2,000 × 2, logistic", scene_of(*gaussians("overlapping", 2000), loss="logistic")
    yield "2,000 × 20", scene_of(*correlated(2000, 20, 2))
    yield "10,000 × 10, 4 classes", scene_of(*correlated(10_000, 10, 4))
    for scheme in ("one-vs-rest", "one-vs-one", "joint"):
        yield f"Iris, {scheme}", iris(multiclass=scheme)


@threadpool_limits.wrap(1)
def main():
    heading("Data", *GESTURES, "Cold fit", "Speed-up", "Passes")
    for name, scene in cases():
        steps = 60 if len(scene.dataset) < 100_000 else 20
        runs = [refit_times(scene, gesture, steps) for gesture in GESTURES.values()]
        cells = ["{:.2f} / {:.2f} ms".format(*np.percentile(run, [50, 95]) * 1e3) for run in runs]
        cold, _ = processor_time(lambda scene=scene: train(scene.model, scene.dataset), 0.2)
        slowest = max(map(np.median, runs))
        passes = f"{slowest / one_pass(scene.dataset):.1f}" if steps < 60 else ""
        row(name, *cells, milliseconds(cold), times(cold / slowest), passes)
