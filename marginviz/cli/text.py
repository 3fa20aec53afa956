"""Classify labelled texts with the soft SVM, over a range of C."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from marginviz.cli.reading import add_reading_arguments, read_options
from marginviz.data.text.builtin import REVIEWS, UCI_SENTIMENT, open_corpus
from marginviz.data.text.dictionary import FeatureOptions
from marginviz.data.text.terms import COUNTS, FEATURES
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.prose import counted, isolated, number
from marginviz.learn.solvers.solution import Status
from marginviz.learn.strength_path import TIE_RULE, CrossValidation
from marginviz.scene.text.bags import bags_of
from marginviz.scene.text.experiment import Experiment
from marginviz.scene.text.strengths import TABLE_C, VALIDATION_C, TableRow, table_rows, validate

_HEADINGS = "C", "scikit-learn's C", "training error", "test error", "support vectors"
_CV_HEADING = "cross-validation ± sd"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        nargs="?",
        default=REVIEWS,
        metavar="CORPUS",
        help=f"a file, folder or zip of labelled texts, {UCI_SENTIMENT.name} (downloaded once), "
        f"or {REVIEWS} (built in, the default)",
    )
    parser.add_argument(
        "--C", nargs="+", type=float, help="the values of C to fit (default: 0.02 to 2000)"
    )
    parser.add_argument(
        "--features",
        choices=FEATURES,
        default=COUNTS.name,
        help="word counts (the default), or tf-idf of words, word pairs and pieces of words",
    )
    parser.add_argument(
        "--cv", action="store_true", help="choose C by cross-validation on the training texts"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="picks the test texts and the folds"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    strengths = arguments.C or (VALIDATION_C if arguments.cv else TABLE_C)
    for C in strengths:
        ModelSpec().at_strength(C)  # A bad C is refused before any work is done.
    experiment = Experiment(options=FeatureOptions(arguments.features), seed=arguments.seed)
    corpus = open_corpus(arguments.corpus, _show_reading, read_options(arguments))
    experiment = experiment.with_corpus(corpus)
    validation = _validated(experiment, strengths) if arguments.cv else None
    rows = table_rows(experiment, strengths)
    if arguments.json:
        print(json.dumps(_report(experiment, rows, validation), allow_nan=False))
    else:
        _print_table(experiment, rows, validation)


def _validated(experiment: Experiment, strengths: Sequence[float]) -> CrossValidation:
    for validation in validate(experiment, strengths):
        _show_progress("Cross-validating", validation.progress)
    return validation


def _show_reading(fraction: float) -> None:
    _show_progress("Loading", fraction)


def _show_progress(doing: str, fraction: float) -> None:
    if sys.stderr.isatty():
        line = f"{doing}: {fraction:.0%}" if fraction < 1 else ""
        print(line.ljust(30), end="\r", file=sys.stderr, flush=True)


def _report(
    experiment: Experiment, rows: Iterable[TableRow], validation: CrossValidation | None
) -> dict[str, Any]:
    corpus, bags = experiment.corpus, bags_of(experiment)
    table: list[dict[str, Any]] = [
        {
            "C": row.fit.model.C,
            "scikit_C": row.scikit and row.scikit.value,
            "status": row.fit.status.value,
            "train_error": row.fit.training_error,
            "test_error": row.fit.test_error,
            "support_vectors": row.fit.support_vectors,
        }
        for row in rows
    ]
    report = {
        "n": len(corpus),
        "skipped": corpus.skipped,
        "n_train": len(bags.dataset.training),
        "n_test": len(bags.dataset.test),
        "n_features": len(bags.dictionary),
        "classes": corpus.class_names,
        "rows": table,
    }
    if validation and validation.best is not None:
        for entry, error, spread in zip(table, validation.error, validation.spread, strict=True):
            entry.update(cv_error=error, cv_sd=spread)
        report["chosen"] = table[validation.best]
    return report


def _print_table(
    experiment: Experiment, rows: Iterable[TableRow], validation: CrossValidation | None
) -> None:
    corpus, bags = experiment.corpus, bags_of(experiment)
    training, test = bags.dataset.training, bags.dataset.test
    print(f"{isolated(corpus.name)}, {corpus.summary}. {corpus.note}".strip())
    print(
        f"{len(training.y):,} for training and {len(test.y):,} held out (seed {experiment.seed}), "
        f"with {counted(len(bags.dictionary), 'feature')} ({experiment.options.features}).\n"
    )
    headings = [*_HEADINGS, _CV_HEADING] if validation else _HEADINGS
    print(_aligned(headings, headings))
    for k, row in enumerate(rows):
        fit = row.fit
        cells = [
            number(fit.model.C, 6),
            number(row.scikit.value, 6) if row.scikit else "–",
            f"{fit.training_error:.2%}",
            "–" if fit.test_error is None else f"{fit.test_error:.1%}",
            f"{fit.support_vectors:,}",
        ]
        if validation:
            cells.append(f"{validation.error[k]:.1%} ± {validation.spread[k]:.1%}")
        chosen = "  chosen" if validation and k == validation.best else ""
        unproved = "" if fit.status is Status.OPTIMAL else "  not proved optimal"
        print(_aligned(cells, headings) + chosen + unproved, flush=True)
    if validation:
        print(f"\n{TIE_RULE}")


def _aligned(cells: Sequence[str], headings: Sequence[str]) -> str:
    return "  ".join(c.rjust(max(len(h), 7)) for c, h in zip(cells, headings, strict=True))
