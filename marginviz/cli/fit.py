"""Fit a line and print its numbers."""

import argparse
import json
import math
from typing import Any

import numpy as np

from marginviz.cli.source import add_source_arguments, report_skipped, scene_from
from marginviz.data.guess import describe_skipped
from marginviz.learn.errors import InputError
from marginviz.learn.explanation import explain
from marginviz.learn.prose import isolated, number
from marginviz.learn.result import Result
from marginviz.learn.task import prepare
from marginviz.learn.training import train
from marginviz.scene.animation import finished_picture
from marginviz.scene.scene import Sample

_MOST_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, required=True)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> None:
    scene = scene_from(arguments)
    sample, points = scene.sample, scene.points
    for sign, name in zip((-1, 1), sample.class_names, strict=True):
        if sign not in points.y:
            skipped = describe_skipped(sample.table, points)
            raise InputError(
                f"A fit needs two classes, but no point is “{name}”. {skipped}".strip()
            )
    if scene.hand or scene.start:  # Only a scene file has these, and they are part of it.
        picture = finished_picture(scene)
        if picture.result is None:
            raise InputError(picture.message)
        result, message = picture.result, picture.message
    else:
        result = train(prepare(scene.model, points.X, points.y, points.rows))
        message = explain(result)
    if arguments.json:
        print(json.dumps(_as_json(sample, result, message), allow_nan=False))
        report_skipped(sample)
    else:
        print(_as_text(sample, result, message))


def _as_json(sample: Sample, result: Result, message: str) -> dict[str, Any]:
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
        "n": len(sample.points),
        "skipped": len(sample.points.skipped),
        "features": sample.axis_names,
        "n_test": len(sample.test_points),
        "test_errors": sample.split.test.mistakes(result.surface),
        "classes": sample.class_names,
    }


def _as_text(sample: Sample, result: Result, message: str) -> str:
    negative, positive = map(isolated, sample.class_names)
    lines = {
        "features": ", ".join(map(isolated, sample.axis_names)),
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
    if result.has_fit and (tested := len(sample.test_points)):
        lines["test"] = f"{sample.split.test.mistakes(result.surface):,} of {tested:,} wrong"
    if len(rows := sample.points.rows[result.support] + 1):
        listed = ", ".join(map(str, rows[:_MOST_LISTED])) + (
            ", …" if len(rows) > _MOST_LISTED else ""
        )
        lines["support"] = f"{len(rows):,} (rows {listed})"
    table = [f"{name:<10} {value}" for name, value in lines.items()]
    notes = [message, describe_skipped(sample.table, sample.points)]
    return "\n".join([*table, "", *filter(None, notes)])


def _finite(value: float) -> float | None:
    """Strict JSON has no infinity."""
    return value if math.isfinite(value) else None
