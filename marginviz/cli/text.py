"""Classify labelled texts with the soft SVM, over a range of C."""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from marginviz.cli.class_weight import (
    add_class_weight_argument,
    check_typed,
    class_weight_from,
    describe_class_weights,
)
from marginviz.cli.reading import add_reading_arguments, read_options
from marginviz.data.text.builtin import REVIEWS, UCI_SENTIMENT, open_corpus
from marginviz.data.text.terms import FEATURES
from marginviz.explain.choosing import TIE_RULE, describe_choice
from marginviz.io.scene_file import SUFFIX, load_scene
from marginviz.learn.cross_validation import CrossValidation
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.objective.conventions import CONVENTIONS
from marginviz.learn.prose import counted, isolated, number
from marginviz.learn.scikit import scikit_strength
from marginviz.learn.solvers.solution import Status
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.splits import folds_obstacle
from marginviz.learn.strength_path import FitSummary, trace_path
from marginviz.scene.corpus_edits import corpus_scene, with_features
from marginviz.scene.corpus_source import PATH_C, TABLE_C, CorpusSource

_HEADINGS = "C", "scikit-learn's C", "training error", "test error", "support vectors"
_CV_HEADING = "cross-validation ± sd"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        nargs="?",
        default=REVIEWS,
        metavar="CORPUS",
        help=f"a file, folder or zip of labelled texts, a scene of texts, "
        f"{UCI_SENTIMENT.name} (downloaded once), or {REVIEWS} (built in, the default)",
    )
    parser.add_argument(
        "--C", nargs="+", type=float, help="the values of C to fit (default: 0.02 to 2000)"
    )
    parser.add_argument(
        "--features",
        choices=FEATURES,
        help="word counts (the default), or tf-idf of words, word pairs and pieces of words",
    )
    parser.add_argument(
        "--cv", action="store_true", help="choose C by cross-validation on the training texts"
    )
    parser.add_argument(
        "--convention", choices=CONVENTIONS, help="what C means: the textbook's is scikit-learn's"
    )
    add_class_weight_argument(parser)
    parser.add_argument("--seed", type=int, metavar="N", help="picks the test texts and the folds")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    strengths = arguments.C or (PATH_C if arguments.cv else TABLE_C)
    for C in strengths:
        ModelSpec().at_strength(C)  # A bad C or seed is refused before any work is done.
    OPTIONS["seed"].checked("seed", arguments.seed or 0)
    check_typed(arguments.class_weight)
    source, model = _source_and_model(arguments)
    seed = source.seed if arguments.seed is None else arguments.seed
    if source.holdout and seed != source.seed:
        source = source.with_holdout(source.holdout.share, seed)
    fits: Iterable[FitSummary]
    if arguments.cv:
        fits, validation = _validated(source, model, strengths, seed)
    else:
        paths = trace_path(model, source.dataset, strengths, folds=None)
        fits, validation = (path.fits[-1] for path in paths), None
    if arguments.json:
        print(json.dumps(_report(source, fits, validation), allow_nan=False))
    else:
        _print_heading(source, model, seed)
        _print_table(source, fits, validation)


def _source_and_model(arguments: argparse.Namespace) -> tuple[CorpusSource, ModelSpec]:
    if arguments.corpus.lower().endswith(SUFFIX):
        scene = load_scene(Path(arguments.corpus).expanduser())
    else:
        scene = corpus_scene(open_corpus(arguments.corpus, _show_reading, read_options(arguments)))
    if not scene.is_text:
        raise InputError("That scene holds a table, not texts. Give it to “marginviz fit”.")
    if arguments.features:
        scene = with_features(scene, features=arguments.features)
    convention = arguments.convention or scene.model.convention
    model = replace(scene.model, form="C", solver=EXACT, convention=convention)
    if typed := arguments.class_weight:
        model = replace(model, class_weight=class_weight_from(typed, scene.source.class_names))
    if scene.threshold:
        print("marginviz: These errors are at 0, not at the scene's threshold.", file=sys.stderr)
    if model.strength_obstacle:
        raise InputError(f"{model.strength_obstacle} Or give the scene to “marginviz fit”.")
    return scene.corpus_source, model


def _validated(
    source: CorpusSource, model: ModelSpec, strengths: Sequence[float], seed: int
) -> tuple[Sequence[FitSummary], CrossValidation | None]:
    if obstacle := folds_obstacle(source.dataset.training):
        raise InputError(obstacle)
    for path in trace_path(model, source.dataset, strengths, seed=seed, fold=source.fold):
        _show_progress("Cross-validating", path.progress)
    return path.fits, path.validation


def _show_reading(fraction: float) -> None:
    _show_progress("Loading", fraction)


def _show_progress(doing: str, fraction: float) -> None:
    if sys.stderr.isatty():
        line = f"{doing}: {fraction:.0%}" if fraction < 1 else ""
        print(line.ljust(30), end="\r", file=sys.stderr, flush=True)


def _scikit_value(source: CorpusSource, fit: FitSummary) -> float | None:
    scikit = scikit_strength(fit.model, source.training_size)
    return scikit.value if scikit and scikit.parameter == "C" else None


def _report(
    source: CorpusSource, fits: Iterable[FitSummary], validation: CrossValidation | None
) -> dict[str, Any]:
    table: list[dict[str, Any]] = [
        {
            "C": fit.model.C,
            "scikit_C": _scikit_value(source, fit),
            "status": fit.status.value,
            "train_error": fit.training_error,
            "test_error": fit.test_error,
            "support_vectors": fit.support_vectors,
        }
        for fit in fits
    ]
    report = {
        "n": len(source.corpus),
        "skipped": source.skipped_count,
        "n_train": source.training_size,
        "n_test": len(source.dataset.test),
        "n_features": len(source.dictionary),
        "classes": source.class_names,
        "rows": table,
    }
    if validation and validation.best is not None:
        for entry, error, spread in zip(table, validation.mean, validation.spread, strict=True):
            entry.update(cv_error=error, cv_sd=spread)
        report["chosen"] = table[validation.best]
    return report


def _print_heading(source: CorpusSource, model: ModelSpec, seed: int) -> None:
    corpus, test = source.corpus, source.dataset.test
    print(f"{isolated(corpus.name)}, {corpus.summary}. {corpus.note}".strip())
    print(
        f"{source.training_size:,} for training and {len(test):,} held out (seed {seed}), "
        f"with {counted(len(source.dictionary), 'feature')} ({source.options.features})."
    )
    if (model.loss, model.regulariser, model.bias) != ("hinge", "l2", "free"):
        penalty = model.penalty_function.title
        print(f"The scene's model has the {model.loss} loss, {penalty} and a {model.bias} bias.")
    if model.class_weight:
        print(f"Class weights: {describe_class_weights(model, source.dataset.training)}.")
    print()


def _print_table(
    source: CorpusSource, fits: Iterable[FitSummary], validation: CrossValidation | None
) -> None:
    headings = [*_HEADINGS, _CV_HEADING] if validation else _HEADINGS
    print(_aligned(headings, headings))
    for k, fit in enumerate(fits):
        scikit = _scikit_value(source, fit)
        cells = [
            number(fit.model.C, 6),
            "–" if scikit is None else number(scikit, 6),
            f"{fit.training_error:.2%}",
            "–" if fit.test_error is None else f"{fit.test_error:.1%}",
            "–" if fit.support_vectors is None else f"{fit.support_vectors:,}",
        ]
        if validation:
            cells.append(f"{validation.mean[k]:.1%} ± {validation.spread[k]:.1%}")
        chosen = "  chosen" if validation and k == validation.best else ""
        unproved = "" if fit.status is Status.OPTIMAL else "  not proved optimal"
        print(_aligned(cells, headings) + chosen + unproved, flush=True)
    if validation:
        print(f"\n{TIE_RULE}\n{textwrap.fill(describe_choice(validation), 80)}")


def _aligned(cells: Sequence[str], headings: Sequence[str]) -> str:
    return "  ".join(c.rjust(max(len(h), 7)) for c, h in zip(cells, headings, strict=True))
