"""From a file's parsed contents to a scene, with the checks that span several keys."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import asdict

from marginviz.data.builtin import DATA_SETS, Recipe
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.table import Table
from marginviz.io import schema
from marginviz.io.damage import DamagedSceneError, at, check_names
from marginviz.io.unpacking_tables import are_strays, stray, unpack_originals, unpack_table
from marginviz.learn.arrays import frozen
from marginviz.learn.classifier import (
    Classifier,
    KernelClassifier,
    LinearClassifier,
    MulticlassClassifier,
)
from marginviz.learn.kernels import Kernel
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.scaling import Scaling
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.display import COMPARISONS, LAYERS, OVERLAYS, Display, Slice, ViewRange
from marginviz.scene.scene import Line, Pin, Scene
from marginviz.scene.source import Holdout, Source, TableSource

_Value = TypeVar("_Value")
_Source = TypeVar("_Source", bound=Source)


def unpack_corpus_scene(stored: schema.StoredCorpusScene) -> Scene:
    # Only a scene of texts pays for these imports.
    from marginviz.data.text.corpus import Corpus, check_bytes, check_texts
    from marginviz.data.text.dictionary import FeatureOptions
    from marginviz.scene.corpus_source import CorpusSource

    held = stored.corpus
    check_texts(len(held.texts))
    check_bytes(sum(map(len, held.texts)))
    if len(held.labels) != len(held.texts):
        raise DamagedSceneError(
            f"At corpus.labels: There are {len(held.labels):,}, for {len(held.texts):,} texts."
        )
    if len(set(held.labels)) < 2:
        raise DamagedSceneError("At corpus.labels: Each of the two classes needs a text.")
    if held.classes[0] == held.classes[1]:
        raise DamagedSceneError("At corpus.classes: The two names must differ.")
    y = frozen(2.0 * np.array(held.labels) - 1)
    corpus = Corpus(held.name, tuple(held.texts), y, held.classes, held.note, held.skipped)
    options = _checked("options", FeatureOptions, stored.options)
    source = _held_out(CorpusSource(corpus, options), stored.holdout)
    with at("model"):
        return Scene(source, _model(stored.model), threshold=stored.threshold or 0.0)


def unpack_table_scene(stored: schema.StoredScene) -> Scene:
    table = unpack_table(stored.table)
    originals = unpack_originals(stored.originals, table)
    recipe = _recipe(stored.recipe) if stored.recipe else None
    source = TableSource(table, _choice(stored.choice, table), recipe, originals=originals)
    source = _held_out(source, stored.holdout)
    scene = Scene(
        source,
        model=_model(stored.model),
        hand=_made(Line, stored.hand) if stored.hand else None,
        start=_made(Line, stored.start) if stored.start else None,
        display=_display(stored.display),
        pins=tuple(_pin(pin, k, source, stored.choice) for k, pin in enumerate(stored.pins or ())),
    )
    _check_against_choice(scene)
    with at("threshold"):
        return replace(scene, threshold=stored.threshold or 0.0)


def _check_against_choice(scene: Scene) -> None:
    display, width = scene.display, len(scene.source.feature_names)
    if (scene.hand or scene.start) and not (scene.is_planar and scene.is_binary):
        key = "hand" if scene.hand else "start"
        raise DamagedSceneError(f"At {key}: A line needs two features and two classes.")
    if display.split not in (None, scene.split):
        raise DamagedSceneError(
            f"At display.split: {scene.model.multiclass} has no such problem "
            f"among classes 0 to {len(scene.source.class_names) - 1}."
        )
    if (cut := display.slice) and not (cut.suits(scene.dataset) and cut.axes[0] != cut.axes[1]):
        raise DamagedSceneError(
            f"At display.slice: It needs two different axes from 0 to {width - 1}, "
            f"and either no held values or {width:,}."
        )
    if display.case is not None and len(display.case) != width:
        raise DamagedSceneError(
            f"At display.case: It needs {width:,} values, not {len(display.case):,}."
        )


def _model(stored: schema.Stored) -> ModelSpec:
    with at("model"):
        return ModelSpec(**{k: value for k, value in asdict(stored).items() if value is not None})


def _made(kind: Callable[..., _Value], stored: schema.Stored, **given: Any) -> _Value:
    return kind(**asdict(stored) | given)


def _checked(place: str, kind: Callable[..., _Value], stored: schema.Stored) -> _Value:
    """For a value that checks itself."""
    with at(place):
        return _made(kind, stored)


def _held_out(source: _Source, stored: schema.StoredHoldout | None) -> _Source:
    if stored is None:
        return source
    if stored.rows is None:
        return source.with_holdout(stored.share, stored.seed)
    if max(stored.rows, default=-1) >= len(source.contents):
        kind = "table" if isinstance(source, TableSource) else "corpus"
        raise DamagedSceneError(
            f"At holdout.rows: The {kind} has only {len(source.contents):,} rows."
        )
    rows = np.zeros(len(source.contents), dtype=bool)
    rows[stored.rows] = True
    return replace(source, holdout=_made(Holdout, stored, rows=frozen(rows)))


def _pin(
    stored: schema.StoredPin, place: int, source: TableSource, choice: schema.StoredColumnSelection
) -> Pin:
    if stored.table or stored.choice:
        table = unpack_table(stored.table) if stored.table else source.table
        originals = unpack_originals(stored.originals, table) if stored.table else source.originals
        columns = _choice(stored.choice or choice, table)
        own = replace(
            source, table=table, columns=columns, as_chosen=source.columns, originals=originals
        )
        if len(own.feature_names) != len(source.feature_names):
            raise DamagedSceneError("At pins: A pin needs as many features as the scene has.")
        source = _held_out(replace(own, holdout=None), stored.holdout) if stored.table else own
    model = _model(stored.model)
    classifier = _classifier(_scores(stored, model), model, source)
    colour = place if stored.colour is None else stored.colour
    return Pin(
        stored.label, classifier, model, source, stored.by_hand, colour, bool(stored.shows_margins)
    )


def _scores(pin: schema.StoredPin, model: ModelSpec) -> schema.StoredScores:
    """A line and a curve are short for these."""
    line, curve, scores = pin.line, pin.curve, pin.scores
    if scores and not (line or curve):
        return scores
    if line and model.is_linear and not (curve or scores):
        return schema.StoredScores(weights=[[line.w1, line.w2]], b=[line.b])
    if curve and not (model.is_linear or line or scores):
        return schema.StoredScores(
            weights=[curve.weights],
            b=[curve.b],
            norms=[curve.norm],
            shift=[*curve.shift],
            unit=[*curve.unit],
            centres=[[*centre] for centre in curve.centres],
        )
    raise DamagedSceneError(
        "At pins: A pin has a curve if its model has a kernel, and otherwise a line; "
        "or scores in place of either."
    )


def _classifier(stored: schema.StoredScores, model: ModelSpec, source: TableSource) -> Classifier:
    width, classes = len(source.feature_names), len(source.class_names)
    scheme = model.scheme_type(classes)
    count = 1 if classes == 2 else scheme.row_count
    _check_counts("rows of weights", count, stored.weights)
    _check_counts("values of b", count, stored.b)
    thetas = [np.array([*w, b]) for w, b in zip(stored.weights, stored.b, strict=True)]
    rows: list[Classifier]
    if model.is_linear:
        _check_counts("weights", width, *stored.weights)
        rows = [*map(LinearClassifier, thetas)]
    else:
        norms, (kernel, scaling) = stored.norms or [], _terms(stored, model, width)
        _check_counts("weights", kernel.terms(np.zeros((1, width))).size, *stored.weights)
        _check_counts("norms", count, norms)
        each = zip(thetas, norms, strict=True)
        rows = [KernelClassifier(theta, kernel, scaling, norm) for theta, norm in each]
    return rows[0] if classes == 2 else MulticlassClassifier.of(rows, scheme)


def _terms(stored: schema.StoredScores, model: ModelSpec, width: int) -> tuple[Kernel, Scaling]:
    shift, unit, centres = stored.shift or [], stored.unit or [], stored.centres or []
    _check_counts("values in shift, in unit and in each centre", width, shift, unit, *centres)
    kind = model.kernel_type
    if not centres:
        with at("pins"):  # It refuses more terms than could ever be worked out.
            kind.features(np.zeros((1, width)), **model.options_of(kind))
    kernel = kind(np.array(centres, dtype=float).reshape(-1, width), **model.options_of(kind))
    return kernel, Scaling(np.array(shift), np.array(unit))


def _check_counts(what: str, needed: int, *lists: Collection[object]) -> None:
    for each in lists:
        if len(each) != needed:
            raise DamagedSceneError(
                f"At pins: This pin needs {needed:,} {what}, not {len(each):,}."
            )


def _choice(stored: schema.StoredColumnSelection, table: Table) -> ColumnSelection:
    indices = _entries(stored, "columns", "x", "y")
    for key, index in (indices | {"label": stored.label, "weight": stored.weight or 0}).items():
        if index >= len(table.columns):
            raise DamagedSceneError(
                f"At choice.{key}: The columns are 0 to {len(table.columns) - 1}."
            )
        if key in ("x", "y") and not table.columns[index].is_numeric:
            raise DamagedSceneError(
                f"At choice.{key}: Column {index} holds words, and an axis needs numbers."
            )
    label, cells = table.columns[stored.label], _entries(stored, "classes", "negative", "positive")
    for key, value in cells.items():
        if value is not None and are_strays(np.array(value), label):
            raise stray(f"choice.{key}", value, label)
    with at("choice"):
        choice = ColumnSelection((*indices.values(),), stored.label, (*cells.values(),))
        choice.check_size(table)
    with at("choice.weight"):
        choice = replace(choice, weight=stored.weight)
        choice.check_weights(table)
    return choice


def _entries(stored: schema.StoredColumnSelection, listed: str, *pair: str) -> dict[str, Any]:
    """By their places in the file: those of a list, or of the two keys that it stands in for."""
    entries = {key: getattr(stored, key) for key in pair}
    if (values := getattr(stored, listed)) is not None:
        if any(value is not None for value in entries.values()):
            raise DamagedSceneError(f"At choice: {listed} takes the place of {' and '.join(pair)}.")
        entries = {f"{listed}[{k}]": value for k, value in enumerate(values)}
    for key, value in entries.items():
        if value is None and key not in ("negative", "classes[0]"):  # Those may be “the rest”.
            raise DamagedSceneError(f"At choice.{key}: A value is needed here.")
    return entries


def _recipe(stored: schema.StoredRecipe) -> Recipe:
    check_names("recipe.name", [stored.name], DATA_SETS)
    return _made(Recipe, stored)


def _display(stored: schema.StoredDisplay) -> Display:
    check_names("display.hidden", stored.hidden, LAYERS)
    comparisons = frozenset(stored.comparisons or ())
    check_names("display.comparisons", comparisons, COMPARISONS)
    overlays = frozenset(stored.overlays or ())
    check_names("display.overlays", overlays, OVERLAYS)
    view = _made(ViewRange, stored.view) if stored.view else None
    if view and not view.is_usable:
        raise DamagedSceneError("At display.view: right must be above left, and top above bottom.")
    return _made(
        Display,
        stored,
        hidden=frozenset(stored.hidden),
        view=view,
        comparisons=comparisons,
        split=_made(ClassSplit, stored.split) if stored.split else None,
        slice=_made(Slice, stored.slice) if stored.slice else None,
        ambiguities=bool(stored.ambiguities),
        logistic_margins=bool(stored.logistic_margins),
        overlays=overlays,
    )
