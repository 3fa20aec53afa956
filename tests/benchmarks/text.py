"""The figures of docs/text.md: python -m tests.benchmarks.text FOLDER [PART ...]

FOLDER holds the three files of the Sentiment Labelled Sentences.
"""

import argparse
import resource
import threading
import time
from pathlib import Path

import numpy as np
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from marginviz.data.text.corpus import Corpus
from marginviz.data.text.dictionary import FeatureOptions
from marginviz.data.text.files import read_corpus
from marginviz.data.text.terms import FEATURES
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.strength_path import trace_path
from marginviz.learn.training import train
from marginviz.scene.corpus_source import TABLE_C, CorpusSource


def _source(corpus, features="counts", seed=0):
    return CorpusSource(corpus, FeatureOptions(features)).with_usual_holdout(seed)


def _fits(source, strengths=TABLE_C):
    for path in trace_path(ModelSpec(), source.dataset, strengths, folds=None):
        yield path.fits[-1]


def table(corpus):
    """Mean and sd over seeds 0–19."""
    strengths = sorted([*TABLE_C, 0.64])
    fits = [list(_fits(_source(corpus, seed=s), strengths)) for s in range(20)]
    for C, column in zip(strengths, zip(*fits, strict=True), strict=True):
        figures = [(100 * f.training_error, 100 * f.test_error, f.support_vectors) for f in column]
        cells = zip(np.mean(figures, axis=0), np.std(figures, axis=0, ddof=1), strict=True)
        print(f"C = {C:<6g}", *(f"{mean:9.2f} ± {sd:5.2f}" for mean, sd in cells))


def accuracy(corpus):
    """The test error at the C that cross-validation chooses, for seeds 0–9."""
    for features in FEATURES:
        chosen, errors = [], []
        for seed in range(10):
            *_, path = _source(corpus, features, seed).path(ModelSpec())
            chosen.append(path.choice)
            errors.append(100 * path.fits[path.validation.best].test_error)
        print(f"{features}: {np.mean(errors):.2f} ± {np.std(errors, ddof=1):.2f}")
        print("  errors", np.round(errors, 1), "\n  C", chosen, flush=True)


@threadpool_limits.wrap(1)
def speed(corpus):
    """A cold fit on one thread, as in the window, beside SVC's time and objective."""
    for features in FEATURES:
        training = _source(corpus, features).dataset.training
        X, y = training.X, training.y
        for C in TABLE_C:
            start = time.process_time()
            result = train(ModelSpec(strength=C), training)
            ours = time.process_time() - start
            svc = SVC(kernel="linear", C=C / 2).fit(X, y)
            theirs = time.process_time() - start - ours
            w = svc.coef_.toarray()[0]
            reached = w @ w + C * np.maximum(0, 1 - y * (X @ w + svc.intercept_)).sum()
            print(
                f"{features:7} C = {C:<6g} {result.status} {ours:5.2f} s, SVC {theirs:5.2f} s "
                f"({theirs / ours:4.1f}×), objective {result.objective / reached - 1:+.0e}"
            )


def scale(corpus):
    """30,000 texts, each two random sentences' halves: time, memory and another thread's wait."""
    rng, halves = np.random.default_rng(0), [text.split() for text in corpus.texts]
    first, second = rng.integers(len(corpus), size=(2, 30_000))
    texts = [
        " ".join(halves[a][: len(halves[a]) // 2 + 1] + halves[b][len(halves[b]) // 2 :])
        for a, b in zip(first, second, strict=True)
    ]
    large = Corpus.of("large", texts, [str(label) for label in corpus.y[first]])
    for features in FEATURES:
        worker = threading.Thread(target=_print_rows, args=[_source(large, features)])
        worker.start()
        wait = 0.0
        while worker.is_alive():
            start = time.perf_counter()
            time.sleep(0.005)
            wait = max(wait, time.perf_counter() - start)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{features}: peak {megabytes:.0f} MB, longest wait {1000 * wait:.0f} ms")


def _print_rows(source):
    start = time.process_time()
    for fit in _fits(source):
        elapsed = time.process_time() - start
        print(f"  C = {fit.model.C:<6g} {fit.status} by {elapsed:.1f} s", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (table, accuracy, speed, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"\n{name}: {parts[name].__doc__}")
        parts[name](read_corpus(arguments.folder))
