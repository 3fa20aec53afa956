"""Fit a classifier and print its numbers."""

import argparse
import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from marginviz.cli.class_weight import describe_class_weights
from marginviz.cli.source import add_source_arguments, report_skipped, scene_from
from marginviz.explain.influence import summarise_influence
from marginviz.explain.status import fit_state_of
from marginviz.learn.errors import InputError
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.influence import Influence, influence_of
from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.prose import isolated, number, quoted
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.weights import class_weights
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene

_MOST_LISTED, _MOST_WEIGHTS, _MOST_INFLUENTIAL, _WIDTH = 20, 40, 10, 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, required=True)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--influence", action="store_true", help="refit without each row, to find those that matter"
    )


def run(arguments: argparse.Namespace) -> None:
    scene = scene_from(arguments)
    source, training = scene.source, scene.training
    skipped = source.skipped_note
    if not training.can_be_fitted:
        name = training.class_names[training.class_sizes.index(0)]
        needs = "two classes" if scene.is_binary else "some of each class"
        raise InputError(
            f"A fit needs {needs}, but no {training.noun} is {quoted(name)}. {skipped}".strip()
        )
    state = fit_state_of(scene)
    if state.result is None:
        raise InputError(state.message)
    influence = None
    if arguments.influence:
        influence = influence_of(state.result, scene.dataset.test, scene.threshold)
    if arguments.json:
        figures = _as_json(state, state.result) | (_influence_json(influence) if influence else {})
        print(json.dumps(figures, allow_nan=False))
        report_skipped(source)
    else:
        lines = _as_table(state, state.result)
        lines += _influence_table(state, influence) if influence else []
        print("\n".join([*lines, "", *filter(None, [state.message, skipped])]))


def _as_json(state: FitState, result: Result) -> dict[str, Any]:
    scene, evaluation = state.scene, state.training or result.evaluation
    source, test = scene.source, scene.dataset.test
    w, b = result.coefficients[:, :-1].tolist(), result.coefficients[:, -1].tolist()
    margin = [_finite(row.margin) for row in result.classifier.each_row]
    several = isinstance(result, MulticlassResult)
    scheme = {"multiclass": result.model.multiclass, "w_rows": _row_names(state, result)}
    return {
        "w": w if several else w[0],
        "b": b if several else b[0],
        "status": result.status.value,
        "message": state.message,
        "objective": _finite(result.objective),
        "dual_objective": None if (dual := result.dual_objective) is None else _finite(dual),
        "margin": margin if several else margin[0],
        "support": np.flatnonzero(result.support).tolist(),
        "errors": evaluation.errors,
        "n": len(result.dataset),
        "skipped": source.skipped_count,
        "features": source.feature_names,
        "n_test": len(test),
        "test_errors": Evaluation.of(result.classifier, test, scene.threshold).errors,
        "label": source.label_name,
        "classes": source.class_names,
        "confusion": evaluation.confusion.tolist(),
        **(scheme if several else {}),
        **_in_force(scene),
    }


def _influence_json(influence: Influence) -> dict[str, Any]:
    return {
        "influence": [*map(_finite, influence.values.tolist())],
        "flips": influence.flips.tolist(),
        "leave_one_out_errors": influence.errors,
    }


def _influence_table(state: FitState, influence: Influence) -> list[str]:
    scene, training = state.scene, state.scene.training
    cells = [
        [
            scene.source.training_row_name(int(k)),
            isolated(training.class_names[training.labels[k]]),
            number(influence.values[k], 6),
            f"{influence.flips[k]:,}",
        ]
        for k in influence.strongest(_MOST_INFLUENTIAL)
    ]
    table = _grid([["left out", "class", "influence", "flips"], *cells]) if cells else [""]
    return [*table, summarise_influence(influence, training.noun)]


def _in_force(scene: Scene) -> dict[str, Any]:
    """Those of the weights and the threshold that are set."""
    found: dict[str, Any] = {}
    if scene.model.class_weight:
        found["class_weight"] = class_weights(scene.model.class_weight, scene.training).tolist()
    if not scene.is_text and (column := scene.table_source.columns.weight) is not None:
        found["weight"] = scene.table_source.table.columns[column].name
    return found | ({"threshold": scene.threshold} if scene.threshold else {})


def _as_table(state: FitState, result: Result) -> list[str]:
    source = state.scene.source
    names, classes = source.feature_names, [*map(isolated, source.class_names)]
    lines = {
        "features": _listed([isolated(name) for name in names[:_MOST_LISTED]], len(names)),
        "label": isolated(source.label_name),
    }
    if isinstance(result, MulticlassResult):
        lines |= {"classes": ", ".join(classes), "multiclass": result.scheme.name}
    else:
        lines["classes"] = f"{classes[0]} (−1), {classes[1]} (+1)"
    in_force = _in_force(state.scene)
    if "class_weight" in in_force:
        lines["by class"] = describe_class_weights(state.scene.model, state.scene.training)
    if "weight" in in_force:
        lines["by row"] = f"weights from {isolated(in_force['weight'])}"
    if "threshold" in in_force:
        lines["threshold"] = number(state.scene.threshold, 10)
    lines["status"] = result.status.value
    if state.training:
        lines |= _figures(result, with_w=not _has_named_weights(state))
        lines["errors"] = f"{state.training.errors:,} of {len(result.m):,}"
    if state.test and len(state.test.m):
        lines["test"] = f"{state.test.errors:,} of {len(state.test.m):,} wrong"
    if len(rows := result.dataset.numbers[result.support]):
        lines["support"] = f"{len(rows):,} (rows {_listed(rows[:_MOST_LISTED], len(rows))})"
    text = [f"{name:<10} {value}" for name, value in lines.items()]
    if result.has_fit and _has_named_weights(state):
        text += _weights(result, [*map(isolated, names)], _row_names(state, result))
    if state.training and (len(classes) > 2 or in_force):
        counts = zip(classes, state.training.confusion, strict=True)
        cells = [[name, *(f"{count:,}" for count in row)] for name, row in counts]
        text += _grid([["true \\ predicted", *classes], *cells])
    return text


def _figures(result: Result, *, with_w: bool) -> dict[str, str]:
    objective = {"objective": number(result.objective, 10)}
    if not isinstance(result, BinaryResult):
        return objective
    whose = "" if result.model.is_linear else " of the kernel's features"
    w = f"{len(result.w):,} weights{whose}"
    if len(result.w) <= _MOST_LISTED:
        w = ", ".join(f"{weight:.10g}" for weight in result.w)
    line = {"w": w, "b": f"{result.b:.12g}"} if with_w else {}
    distances = {"margin": number(result.margin, 6), "closest": number(result.closest, 6)}
    return line | objective | distances


def _has_named_weights(state: FitState) -> bool:
    scene = state.scene
    many = scene.model.is_linear and len(scene.source.feature_names) > 2
    return not scene.is_text and (many or not scene.is_binary)


def _row_names(state: FitState, result: Result) -> list[str]:
    if isinstance(result, MulticlassResult):
        return result.scheme.row_names(state.scene.source.class_names)
    return ["w"]


def _weights(result: Result, features: list[str], rows: list[str]) -> list[str]:
    """A column for each row of w. Of very many features, those that move the scores most."""
    w, b = result.coefficients[:, :-1].T, result.coefficients[:, -1]
    shown = np.arange(len(w) if result.model.is_linear else 0)
    note = []
    if len(shown) > _MOST_WEIGHTS:
        effects = np.abs(w).max(axis=1) * result.dataset.X.std(axis=0)
        shown = np.argsort(-effects, kind="stable")[:_MOST_WEIGHTS]
        note = [f"These {len(shown)} of {len(w):,} features move f most. --json gives them all."]
    lines = [*((features[k], w[k]) for k in shown), ("(bias b)", b)]
    if len(rows) > 1:
        lines.append(("(margin)", np.array([row.margin for row in result.classifier.each_row])))
    cells = [[name, *(f"{value + 0.0:.10g}" for value in values)] for name, values in lines]
    return _grid([["feature", *rows], *cells]) + note


def _grid(cells: list[list[str]]) -> list[str]:
    """In blocks that fit a terminal, each after an empty line and with the first column."""
    first, *others = ([*column] for column in zip(*cells, strict=True))
    margin = [name.ljust(max(map(len, first))) for name in first]
    blocks = [margin]
    for column in others:
        width = max(map(len, column)) + 2
        if blocks[-1] is not margin and len(blocks[-1][0]) + width > _WIDTH:
            blocks.append(margin)
        blocks[-1] = [a + b.rjust(width) for a, b in zip(blocks[-1], column, strict=True)]
    return [line for block in blocks for line in ("", *block)]


def _listed(first: Iterable[object], count: int) -> str:
    return ", ".join(map(str, first)) + ", …" * (count > _MOST_LISTED)


def _finite(value: float) -> float | None:
    """Strict JSON has no infinity."""
    return value if math.isfinite(value) else None
