"""Fit a line and print its numbers."""

import argparse
import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from marginviz.cli.source import add_source_arguments, report_skipped, scene_from
from marginviz.explain.status import fit_state_of
from marginviz.learn.errors import InputError
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.prose import isolated, number, quoted
from marginviz.learn.result import BinaryResult
from marginviz.scene.fit_state import FitState

_MOST_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, required=True)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> None:
    scene = scene_from(arguments)
    source, training = scene.source, scene.training
    skipped = source.skipped_note
    if not training.can_be_fitted:
        name = training.class_names[training.class_sizes.index(0)]
        raise InputError(
            f"A fit needs two classes, but no {training.noun} is {quoted(name)}. {skipped}".strip()
        )
    state = fit_state_of(scene)
    if not isinstance(state.result, BinaryResult):
        raise InputError(state.message)
    if arguments.json:
        print(json.dumps(_as_json(state, state.result), allow_nan=False))
        report_skipped(source)
    else:
        print(
            "\n".join(
                [*_as_table(state, state.result), "", *filter(None, [state.message, skipped])]
            )
        )


def _as_json(state: FitState, result: BinaryResult) -> dict[str, Any]:
    source, test = state.scene.source, state.scene.dataset.test
    return {
        "w": result.w.tolist(),
        "b": result.b,
        "status": result.status.value,
        "message": state.message,
        "objective": _finite(result.objective),
        "margin": _finite(result.margin),
        "support": np.flatnonzero(result.support).tolist(),
        "errors": result.errors,
        "n": len(result.dataset),
        "skipped": source.skipped_count,
        "features": source.feature_names,
        "n_test": len(test),
        "test_errors": Evaluation.of(result.classifier, test).errors,
        "label": source.label_name,
        "classes": source.class_names,
        "confusion": result.evaluation.confusion.tolist(),
    }


def _as_table(state: FitState, result: BinaryResult) -> list[str]:
    source = state.scene.source
    negative, positive = map(isolated, source.class_names)
    names = source.feature_names
    whose = "" if result.model.is_linear else " of the kernel's features"
    lines = {
        "features": _listed([isolated(name) for name in names[:_MOST_LISTED]], len(names)),
        "label": isolated(source.label_name),
        "classes": f"{negative} (−1), {positive} (+1)",
        "status": result.status.value,
    }
    if result.has_fit:
        lines |= {
            "w": ", ".join(f"{weight:.10g}" for weight in result.w)
            if len(result.w) <= _MOST_LISTED
            else f"{len(result.w):,} weights{whose}",
            "b": f"{result.b:.12g}",
            "objective": number(result.objective, 10),
            "margin": number(result.margin, 6),
            "closest": number(result.closest, 6),
            "errors": f"{result.errors:,} of {len(result.m):,}",
        }
    if state.test and len(state.test.m):
        lines["test"] = f"{state.test.errors:,} of {len(state.test.m):,} wrong"
    if len(rows := result.dataset.rows[result.support] + 1):
        lines["support"] = f"{len(rows):,} (rows {_listed(rows[:_MOST_LISTED], len(rows))})"
    return [f"{name:<10} {value}" for name, value in lines.items()]


def _listed(first: Iterable[object], count: int) -> str:
    return ", ".join(map(str, first)) + ", …" * (count > _MOST_LISTED)


def _finite(value: float) -> float | None:
    """Strict JSON has no infinity."""
    return value if math.isfinite(value) else None
