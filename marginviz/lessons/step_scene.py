"""The scene that a step describes."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np
from msgspec.structs import asdict, astuple

from marginviz.data.builtin import DATA_SETS, PLANE_CHOICE, Recipe, plane_table
from marginviz.data.column_lookup import ALL, ColumnNames, find_column, rename_choice
from marginviz.explain.status import fit_state_of
from marginviz.io import scene_file
from marginviz.io.damage import DamagedSceneError, at, check_names
from marginviz.learn.classifier import Classifier
from marginviz.learn.errors import InputError
from marginviz.learn.kernels import LINEAR
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.schemes import ClassSplit
from marginviz.learn.solvers.solver import EXACT
from marginviz.lessons import schema
from marginviz.lessons.schema import StoredOptions
from marginviz.scene import edits
from marginviz.scene.display import COMPARISONS, LAYERS, OVERLAYS, Display, Slice, ViewRange
from marginviz.scene.feature_views import typical_row
from marginviz.scene.model_edits import with_option
from marginviz.scene.scene import Line, Pin, Scene
from marginviz.scene.source import Source, TableSource, built_in_source


def scene_of(step: schema.StoredStep, folder: Path) -> Scene:
    scene = _source(step, folder)
    for key in schema.PLANE_KEYS if scene.is_text else ():
        if getattr(step, key) not in (None, False):
            raise DamagedSceneError(f"At {key}: It is for the plane, and this step is about texts.")
    if step.weight is not None:
        with at("weight"):
            scene = edits.with_weight_column(
                scene, find_column(scene.table_source.table, step.weight)
            )
    if step.threshold is not None:
        with at("threshold"):
            scene = replace(scene, threshold=step.threshold)
    if step.test:
        with at("test"):
            scene = _held_out(scene, step.test)
    with at("model"):
        scene = replace(scene, model=with_options(scene.model, step.model))
        if isinstance(weights := step.model.class_weight, dict):
            check_names("model.class_weight", weights, scene.source.class_names)
    for key in ("hand", "start"):
        if getattr(step, key):
            with at(key):
                _check_line(scene)
    scene = replace(
        scene,
        hand=Line(*astuple(step.hand)) if step.hand else scene.hand,
        start=Line(*astuple(step.start)) if step.start else scene.start,
        display=_display(scene.display, step),
    )
    if step.split is not None:
        scene = edits.with_display(scene, split=_split(scene, step.split))
    if step.slice is not None:
        scene = edits.with_display(scene, slice=_slice(scene, step.slice))
    if step.pins is None:
        return scene
    return replace(scene, pins=tuple(_pin(scene, *each) for each in enumerate(step.pins)))


def _source(step: schema.StoredStep, folder: Path) -> Scene:
    if step.scene is not None:
        with at("scene"):
            return _saved(step.scene, folder)
    if step.points is not None:
        return Scene(_listed(step.points), PLAIN)
    if step.texts is not None:
        texts = schema.StoredTexts(step.texts) if isinstance(step.texts, str) else step.texts
        return Scene(_texts(texts), PLAIN)
    assert step.data is not None
    data = schema.StoredData(step.data) if isinstance(step.data, str) else step.data
    return Scene(_built_in(data), PLAIN)


def _saved(name: str, folder: Path) -> Scene:
    # Windows has every separator that any system has.
    beside = PureWindowsPath(name).name == name and name.isprintable()
    if not (beside and name.lower().endswith(scene_file.SUFFIX)):
        raise InputError(
            f"Name a {scene_file.SUFFIX} file in the lesson's own folder, not {name!r}."
        )
    return scene_file.load_scene(folder / name)


def _listed(stored: schema.StoredPoints) -> TableSource:
    for key, names in (("classes", stored.classes), ("axes", stored.axes)):
        if names[0] == names[1]:
            raise DamagedSceneError(f"At points.{key}: The two names must differ.")
    X = np.array(stored.negative + stored.positive, dtype=float).reshape(-1, 2)
    y = np.repeat([-1.0, 1.0], [len(stored.negative), len(stored.positive)])
    table = plane_table(stored.name, X, y, stored.classes)
    *axes, label = table.columns
    named = (replace(axis, name=name) for axis, name in zip(axes, stored.axes, strict=True))
    return TableSource(replace(table, columns=(*named, label)), PLANE_CHOICE)


def _built_in(data: schema.StoredData) -> TableSource:
    check_names("data", [data.name], DATA_SETS)
    source = built_in_source(Recipe(data.name, data.size, data.noise, data.seed))
    features, classes = (ALL if each == "all" else each for each in (data.features, data.classes))
    try:
        names = ColumnNames(
            data.x, data.y, data.label, data.positive, data.negative, features, classes
        )
        choice = rename_choice(source.table, source.columns, names)
    except InputError as error:
        # The advice names flags, and the keys here are those flags without their dashes.
        raise DamagedSceneError(f"At data: {str(error).replace('--', '')}") from error
    return replace(source, columns=choice)


def _texts(texts: schema.StoredTexts) -> Source:
    # Only a lesson about texts pays for these imports.
    from marginviz.data.text.builtin import rare_feature, reviews
    from marginviz.data.text.dictionary import FeatureOptions, typed_dictionary
    from marginviz.scene.corpus_source import CorpusSource

    corpora = {"reviews": reviews, "rare-word": rare_feature}
    check_names("texts", [texts.name], corpora)
    with at("texts"):
        typed = typed_dictionary(texts.dictionary)
        options = FeatureOptions(texts.features, texts.size, texts.drop_stop_words, typed)
    return CorpusSource(corpora[texts.name](), options).with_usual_holdout()


def _held_out(scene: Scene, test: schema.StoredTestSet) -> Scene:
    if test.share is not None:
        return edits.with_holdout(scene, test.share, test.seed)
    if scene.source.holdout:
        return edits.with_holdout(scene, scene.source.holdout.share, test.seed)
    if scene.is_text:
        return scene
    raise InputError("Give the share of the points to hold out, such as share = 0.3.")


def _display(display: Display, step: schema.StoredStep) -> Display:
    if step.hidden is not None:
        check_names("hidden", step.hidden, LAYERS)
        display = replace(display, hidden=frozenset(step.hidden))
    if step.comparisons is not None:
        check_names("comparisons", step.comparisons, COMPARISONS)
        display = replace(display, comparisons=frozenset(step.comparisons))
    if step.overlays is not None:
        check_names("overlays", step.overlays, OVERLAYS)
        display = replace(display, overlays=frozenset(step.overlays))
    if step.rings_by_alpha is not None:
        display = replace(display, rings_by_alpha=step.rings_by_alpha)
    if step.snap is not None:
        display = replace(display, snap=step.snap)
    if step.ambiguities is not None:
        display = replace(display, ambiguities=step.ambiguities)
    if step.frame is not None:
        view = ViewRange(*astuple(step.frame))
        if not view.is_usable:
            raise DamagedSceneError("At frame: right must be above left, and top above bottom.")
        display = replace(display, view=view)
    return display


def _split(scene: Scene, named: str | tuple[str, str]) -> ClassSplit:
    classes, names = scene.source.class_names, [named] if isinstance(named, str) else named
    check_names("split", names, classes)
    *negative, positive = sorted(map(classes.index, names))
    split = ClassSplit(negative[0] if negative else None, positive)
    if scene.is_binary or split not in scene.model.scheme_type(len(classes)).splits:
        raise DamagedSceneError(
            "At split: It needs three classes or more. "
            "Name one of them for one-vs-rest, and otherwise a list of two."
        )
    return split


def _slice(scene: Scene, stored: schema.StoredSlice) -> Slice:
    features, given = scene.source.feature_names, stored.held or {}
    check_names("slice", [stored.x, stored.y, *given], features)
    if len(features) < 3 or stored.x == stored.y:
        raise DamagedSceneError("At slice: It needs two different features, of three or more.")
    medians = zip(features, typical_row(scene.dataset).tolist(), strict=True)
    held = tuple(given.get(name, median) for name, median in medians)
    return Slice((features.index(stored.x), features.index(stored.y)), held if given else None)


def _check_line(scene: Scene) -> None:
    if not (scene.is_planar and scene.is_binary):
        raise InputError("A line needs two features and two classes.")


def _pin(scene: Scene, index: int, stored: schema.StoredPin) -> Pin:
    """A given line, or else the optimum of the step's model with the pin's options."""
    with at(f"pins[{index}]"):
        model = with_options(scene.model, stored.model)
        line: Classifier
        if stored.line:
            _check_line(scene)
            model = replace(model, kernel=LINEAR)
            line, made_by = Line(*astuple(stored.line)).classifier, "by hand"
        else:
            if stored.model.solver not in (None, EXACT):
                raise InputError("A pin is an exact optimum. For any other, give its line.")
            model = replace(model, solver=EXACT)
            line, made_by = _optimum(Scene(scene.source, model)), model.description
        if not line.length:
            raise InputError("With w = 0 there is no line to pin.")
    label = f"{chr(ord('A') + index)}: {stored.label or made_by}"
    return Pin(label, line, model, scene.source, by_hand=stored.line is not None)


def _optimum(scene: Scene) -> Classifier:
    state = fit_state_of(scene)
    if state.fit is None:
        raise InputError(f"There is no line to pin. {state.message}")
    return state.fit.classifier


#: What a step has where it says nothing. It is part of the format, whatever the app opens with.
PLAIN = ModelSpec("hinge", "l2", "C", 1.0, hard=False, bias="free", scale="none", solver="exact")


def with_options(model: ModelSpec, stored: StoredOptions) -> ModelSpec:
    """As in the window, a hard margin gives way to another loss or solver."""
    given = {key: value for key, value in asdict(stored).items() if value is not None}
    C, lam = given.pop("C", None), given.pop("lam", None)
    if given.get("class_weight") == "none":
        given["class_weight"] = None
    if C is not None and lam is not None:
        raise InputError("Give C or lambda, not both: they are one setting, with C = 1/λ.")
    for name in ("loss", "regulariser", "solver"):
        if name in given:
            model = with_option(model, name, given[name])
    if model.solver_type.own_loss and given.get("loss", model.loss) != model.loss:
        raise InputError(f"The {model.solver} solver has a loss of its own. Leave out the loss.")
    model = model.with_options(C, lam, **given)
    # With nothing to weigh against, the λ form's objective is plain Σ loss.
    return model.with_form("lambda") if model.strength_obstacle else model
