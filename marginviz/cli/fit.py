"""Fit a line and print its numbers."""

import argparse
import json
import math
from typing import Any

import numpy as np

from marginviz.cli.source import add_source_arguments, report_skipped, scene_from
from marginviz.data.guess import describe_skipped
from marginviz.explain.status import explain
from marginviz.io.animation import finished_state
from marginviz.learn.errors import InputError
from marginviz.learn.prose import isolated, number
from marginviz.learn.result import Result
from marginviz.learn.training import train
from marginviz.learn.training_setup import prepare
from marginviz.scene.scene import TableSource

_MOST_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, required=True)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> None:
    scene = scene_from(arguments)
    source, points = scene.source, scene.points
    for sign, name in zip((-1, 1), source.class_names, strict=True):
        if sign not in points.y:
            skipped = describe_skipped(source.table, points)
            raise InputError(
                f"A fit needs two classes, but no point is “{name}”. {skipped}".strip()
            )
    if scene.hand or scene.start:  # Only a scene file has these, and they are part of it.
        state = finished_state(scene)
        if state.result is None:
            raise InputError(state.message)
        result, message = state.result, state.message
    else:
        result = train(prepare(scene.model, points.X, points.y, points.rows))
        message = explain(result)
    if arguments.json:
        print(json.dumps(_as_json(source, result, message), allow_nan=False))
        report_skipped(source)
    else:
        print(_as_text(source, result, message))


def _as_json(source: TableSource, result: Result, message: str) -> dict[str, Any]:
    support = np.flatnonzero(result.support)
    return {
        "w": result.w.tolist(),
        "b": result.b,
        "status": result.status.value,
        "message": message,
        "objective": _finite(result.objective),
        "margin": _finite(result.margin),
        "support": support.tolist(),
        "errors": result.errors,
        "n": len(source.points),
        "skipped": len(source.points.skipped),
        "features": source.axis_names,
        "n_test": len(source.test_points),
        "test_errors": source.split.test.mistakes(result.classifier),
        "classes": source.class_names,
    }


def _as_text(source: TableSource, result: Result, message: str) -> str:
    negative, positive = map(isolated, source.class_names)
    lines = {
        "features": ", ".join(map(isolated, source.axis_names)),
        "classes": f"{negative} (−1), {positive} (+1)",
        "status": result.status.value,
    }
    if result.has_fit:
        lines |= {
            "w": ", ".join(f"{weight:.10g}" for weight in result.w)
            if len(result.w) <= _MOST_LISTED
            else f"{len(result.w):,} weights of the kernel's features",
            "b": f"{result.b:.12g}",
            "objective": number(result.objective, 10),
            "margin": number(result.margin, 6),
            "closest": number(result.closest, 6),
            "errors": f"{result.errors:,} of {len(result.m):,}",
        }
    if result.has_fit and (tested := len(source.test_points)):
        lines["test"] = f"{source.split.test.mistakes(result.classifier):,} of {tested:,} wrong"
    if len(rows := source.points.rows[result.support] + 1):
        listed = ", ".join(map(str, rows[:_MOST_LISTED])) + (
            ", …" if len(rows) > _MOST_LISTED else ""
        )
        lines["support"] = f"{len(rows):,} (rows {listed})"
    table = [f"{name:<10} {value}" for name, value in lines.items()]
    notes = [message, describe_skipped(source.table, source.points)]
    return "\n".join([*table, "", *filter(None, notes)])


def _finite(value: float) -> float | None:
    """Strict JSON has no infinity."""
    return value if math.isfinite(value) else None
