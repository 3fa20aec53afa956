"""From a scene to the bytes of its file."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.structs import asdict

from marginviz.data.table import Column, Table
from marginviz.io import schema
from marginviz.learn.arrays import blocks
from marginviz.learn.cancel import checkpoint
from marginviz.learn.classifier import Classifier, KernelClassifier
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.scene import Pin, Scene
from marginviz.scene.source import Source, TableSource

_Stored = TypeVar("_Stored", bound=schema.Stored)
_INDENT = b"  "


def pack(scene: Scene) -> bytes:
    """Equal scenes give equal bytes."""
    stored = _corpus_scene(scene) if scene.is_text else _table_scene(scene)
    stored.threshold = float(scene.threshold) or None
    stored.version = _first_version(stored)
    return b"".join([*_laid_out(stored, b"\n"), b"\n"])


def _corpus_scene(scene: Scene) -> schema.StoredCorpusScene:
    source = scene.corpus_source
    corpus, (negative, positive) = source.corpus, map(_encodable, source.class_names)
    return schema.StoredCorpusScene(
        format=schema.FORMAT,
        version=schema.CORPUS_VERSION,
        model=_stored_model(scene.model),
        options=_stored(schema.StoredFeatureOptions, source.options),
        holdout=_stored_holdout(source),
        corpus=schema.StoredCorpus(
            name=_encodable(corpus.name),
            note=_encodable(corpus.note),
            skipped=corpus.skipped,
            classes=(negative, positive),
            labels=(corpus.y > 0).astype(int).tolist(),
            texts=[_encodable(text) for text in corpus.texts],
        ),
    )


def _table_scene(scene: Scene) -> schema.StoredScene:
    source = scene.table_source
    return schema.StoredScene(
        format=schema.FORMAT,
        version=schema.TABLE_VERSION,
        model=_stored_model(scene.model),
        hand=_stored(schema.StoredLine, scene.hand) if scene.hand else None,
        start=_stored(schema.StoredLine, scene.start) if scene.start else None,
        display=_stored_display(scene),
        recipe=_stored(schema.StoredRecipe, source.recipe) if source.recipe else None,
        choice=_stored_choice(source),
        holdout=_stored_holdout(source),
        pins=[_stored_pin(pin, place, source) for place, pin in enumerate(scene.pins)] or None,
        originals=_stored_originals(source),
        table=_stored_table(source.table),
    )


def _first_version(stored: schema.StoredScene | schema.StoredCorpusScene) -> int:
    """That can hold the scene."""
    models = [stored.model]
    uses: list[tuple[int, object]] = [(schema.WEIGHTED_VERSION, stored.threshold)]
    if isinstance(stored, schema.StoredScene):
        models += [pin.model for pin in stored.pins or []]
        uses += _later_keys(stored)
    for name, (_, version) in schema.LATER_OPTIONS.items():
        uses += [(version, getattr(model, name) is not None) for model in models]
    uses += [(schema.VERSION, model.form == "nu" or model.solver == "smo") for model in models]
    return max([stored.version, *(version for version, is_used in uses if is_used)])


def _later_keys(stored: schema.StoredScene) -> Iterator[tuple[int, object]]:
    """Each version, and whether it is needed. A split or a slice goes with a wide `choice`."""
    choice, display, recipe = stored.choice, stored.display, stored.recipe
    yield schema.WIDE_VERSION, choice.columns or choice.classes
    yield schema.WIDE_VERSION, recipe and recipe.name not in schema.FIRST_DATA_SETS
    yield schema.WEIGHTED_VERSION, choice.weight is not None
    yield schema.WEIGHTED_VERSION, display.logistic_margins or display.case
    yield schema.VERSION, display.overlays or stored.originals or stored.table.kept_numbers
    yield schema.VERSION, any(column.written for column in stored.table.columns)
    for pin in stored.pins or []:
        yield schema.WIDE_VERSION, pin.scores or pin.choice
        yield schema.WEIGHTED_VERSION, pin.choice and pin.choice.weight is not None
        yield schema.VERSION, pin.shows_margins or pin.originals or pin.colour is not None


def _stored_model(model: ModelSpec) -> Any:
    given: dict[str, object] = {
        name: None
        for name in schema.LATER_OPTIONS
        if getattr(model, name) == getattr(ModelSpec, name)
    }
    if isinstance(model.class_weight, tuple):
        given["class_weight"] = {_encodable(name): each for name, each in model.class_weight}
    return _stored(schema.StoredModel, model, **given)


def _stored_display(scene: Scene) -> schema.StoredDisplay:
    """What is left over from other classes or features, and shows nothing, is not stored."""
    display, split = scene.display, None if scene.is_binary else scene.split
    cut, case = None if scene.is_planar else display.slice, display.case
    return _stored(
        schema.StoredDisplay,
        display,
        hidden=sorted(display.hidden),
        view=_stored(schema.StoredView, display.view) if display.view else None,
        comparisons=sorted(display.comparisons) or None,
        split=_stored(schema.StoredSplit, split) if split else None,
        slice=_stored(schema.StoredSlice, cut) if cut and cut.suits(scene.dataset) else None,
        ambiguities=bool(display.ambiguities and not scene.is_binary) or None,
        logistic_margins=display.logistic_margins or None,
        case=_plain(case) if case and len(case) == len(scene.source.feature_names) else None,
        overlays=sorted(display.overlays) or None,
    )


def _stored(kind: type[_Stored], source: object, **given: Any) -> _Stored:
    """The source's fields of the same names, in the file's types: a C of 2 is stored as 2.0."""
    fields = {name: _plain(getattr(source, name)) for name in kind.__struct_fields__}
    return msgspec.convert(fields | given, kind, strict=False)


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [*map(_plain, value)]
    return value.item() if isinstance(value, np.generic) else value


def _stored_choice(source: TableSource) -> schema.StoredColumnSelection:
    choice = source.columns
    fields: dict[str, object] = {"label": choice.label, "weight": choice.weight}
    if choice.has_axes(source.table):
        fields |= zip(("x", "y"), choice.columns, strict=True)
    else:
        fields["columns"] = choice.columns
    if len(choice.classes) == 2:
        fields |= zip(("negative", "positive"), choice.classes, strict=True)
    else:
        fields["classes"] = choice.classes
    plain = {name: _plain(value) for name, value in fields.items()}
    return msgspec.convert(plain, schema.StoredColumnSelection, strict=False)


def _stored_holdout(source: Source) -> schema.StoredHoldout | None:
    if source.holdout is None:
        return None
    rows = np.flatnonzero(source.holdout.rows).tolist()
    return _stored(schema.StoredHoldout, source.holdout, rows=rows)


def _stored_pin(pin: Pin, place: int, source: TableSource) -> schema.StoredPin:
    shared, classifier = pin.source is source, pin.classifier
    assert isinstance(pin.source, TableSource)
    curve = None
    if isinstance(classifier, KernelClassifier) and len(classifier.scaling.unit) == 2:
        curve = _stored_curve(classifier)
    return schema.StoredPin(
        label=_encodable(pin.label),
        line=_stored(schema.StoredLine, pin.line) if pin.line else None,
        curve=curve,
        scores=None if pin.line or curve else _stored_scores(classifier),
        model=_stored_model(pin.model),
        by_hand=pin.by_hand,
        colour=None if pin.colour == place else pin.colour,
        shows_margins=pin.shows_margins or None,
        choice=None if pin.source.columns == source.columns else _stored_choice(pin.source),
        holdout=None if shared else _stored_holdout(pin.source),
        originals=None if shared else _stored_originals(pin.source),
        table=None if shared else _stored_table(pin.source.table),
    )


def _stored_curve(curve: KernelClassifier) -> schema.StoredCurve:
    *weights, b = curve.theta.tolist()
    fields = {"weights": weights, "b": b, "norm": curve.norm}
    return msgspec.convert(_terms(curve) | fields, schema.StoredCurve)


def _stored_scores(classifier: Classifier) -> schema.StoredScores:
    rows = classifier.each_row
    fields = {"weights": [row.theta[:-1].tolist() for row in rows], "b": [row.b for row in rows]}
    if isinstance(rows[0], KernelClassifier):
        fields |= _terms(rows[0]) | {"norms": [row.length for row in rows]}
    return msgspec.convert(fields, schema.StoredScores)


def _terms(curve: KernelClassifier) -> dict[str, Any]:
    arrays = {**vars(curve.scaling), "centres": curve.kernel.centres}
    return {name: array.tolist() for name, array in arrays.items()}


def _stored_originals(source: TableSource) -> schema.StoredOriginals | None:
    if not (source.originals and source.changes):
        return None
    rows = _stored_table(source.originals.rows, with_levels=False)
    held_out = np.flatnonzero(source.originals.held_out).tolist()
    return schema.StoredOriginals(count=source.originals.count, held_out=held_out, rows=rows)


def _stored_table(table: Table, *, with_levels: bool = True) -> schema.StoredTable:
    return schema.StoredTable(
        name=_encodable(table.name),
        columns=[_stored_column(column, with_levels) for column in table.columns],
        lines=None if table.lines is None else table.lines.tolist(),
        kept_numbers=None if table.kept_numbers is None else table.kept_numbers.tolist(),
    )


def _stored_column(column: Column, with_levels: bool) -> schema.StoredColumn:
    stretches = []
    for part in blocks(column.values):  # Between two, the window gets its turn.
        checkpoint()
        stretches.append(msgspec.json.encode(column.values[part].tolist())[1:-1])  # NaN is null.
    cells = b"[%b]" % b",".join(stretches)
    return schema.StoredColumn(
        name=_encodable(column.name),
        levels=[_encodable(level) for level in column.levels if with_levels] or None,
        values=Raw(cells if column.is_numeric else cells.replace(b".0", b"")),
        written=None if column.written is None else (*map(_encodable, column.written),),
    )


def _encodable(text: str) -> str:
    """A file name that is not UTF-8 reaches Python with lone surrogates in it."""
    return text.encode(errors="replace").decode()


def _laid_out(value: object, newline: bytes, *, spread: bool = False) -> Iterator[bytes]:
    """JSON with a line for each key and each text, and each list of cells on one line."""
    if isinstance(value, Struct):
        entries = [(f'"{key}": ', item) for key, item in asdict(value).items() if item is not None]
        opening, closing = b"{", b"}"
    elif isinstance(value, list) and value and (spread or isinstance(value[0], Struct)):
        entries = [("", item) for item in value]
        opening, closing = b"[", b"]"
    else:
        yield msgspec.json.encode(value)
        return
    for index, (key, item) in enumerate(entries):
        yield (b"," if index else opening) + newline + _INDENT + key.encode()
        yield from _laid_out(item, newline + _INDENT, spread=key == '"texts": ')
    yield newline + closing
