import copy
import random
import re
import shutil
import tomllib
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from marginviz.data.builtin import Recipe
from marginviz.data.column_selection import ColumnSelection
from marginviz.data.text.dictionary import FeatureOptions
from marginviz.io.damage import DamagedSceneError
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.schemes import ClassSplit
from marginviz.lessons import quantities, schema
from marginviz.lessons.library import MOST_BYTES, load_lesson
from marginviz.lessons.unpacking import unpack
from marginviz.scene.display import Display, Slice, ViewRange

FIXTURE = Path(__file__).parents[1] / "compatibility/8e263d2/saved/version-1.toml"
SOURCE = FIXTURE.read_text(encoding="utf-8")
WHOLE_TABLES = FIXTURE.parents[2] / "whole-tables.toml"
DECISIONS = WHOLE_TABLES.with_name("decisions.toml")
STAGED = WHOLE_TABLES.with_name("staged.toml")
GUIDE = (Path(__file__).parents[2] / "docs/lesson-format.md").read_text(encoding="utf-8")
KEYS = {
    field.encode_name
    for name, kind in vars(schema).items()
    if name.startswith("Stored")
    for field in msgspec.structs.fields(kind)
}


@pytest.fixture
def path(tmp_path):
    shutil.copy(FIXTURE.with_name("beside.marginviz"), tmp_path)
    return tmp_path / "mine.toml"


def slots(value):
    """Every (container, key) within parsed TOML."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def test_version_1_keeps_its_meaning():
    lesson = load_lesson(FIXTURE)
    assert (lesson.title, lesson.summary) == ("Every key", "A lesson that uses the whole format.")
    full, carried, generated, listed, saved, texts = lesson.steps
    assert (full.text, full.prompt, full.answer) == (
        "Line breaks are not kept.",
        "Try it.",
        "ξ ≥ 0.",
    )
    assert (full.view, full.loss_alone, full.playing) == ("Landscape", True, True)
    assert full.task.conditions == (
        ("margin", ">", 0.5),
        ("loss", "=", "logistic"),
        ("missing", "<=", 2),
    )
    scene = full.scene()
    assert scene.model == ModelSpec(
        *("logistic", "l1", "lambda", 0.5, False, "penalised", "standard", "sgd", 0.01),
        steps=50,
        seed=7,
    )
    assert (scene.hand, scene.start) == ((1, 2, -3), (0.5, 0, 1))
    assert scene.display == Display(
        hidden=frozenset({"shading", "legend"}),
        rings_by_alpha=True,
        snap=True,
        view=ViewRange(0, 8, -1, 3, stretched=True),
        comparisons=frozenset({"bootstrap"}),
    )
    assert scene.source.feature_names == ("petal length (cm)", "petal width (cm)")
    assert scene.source.class_names == ("versicolor", "virginica")
    assert (scene.source.holdout.share, scene.source.holdout.seed) == (0.25, 3)
    fitted, drawn = scene.pins
    assert (fitted.label, fitted.by_hand, fitted.model.solver) == (
        "A: hinge, C = 2",
        False,
        "exact",
    )
    assert (drawn.label, drawn.by_hand, drawn.line) == ("B: a guess", True, (0, 1, -1.7))

    plain = carried.scene()
    assert plain.source.columns == scene.source.columns
    assert plain.model == ModelSpec("hinge", "l2", "C", 1.0)
    assert (plain.hand, plain.pins, plain.source.holdout, carried.task) == (None, (), None, None)
    assert generated.scene().source.recipe == Recipe("moons", 30, 0.2, 4)

    source = listed.scene().source
    assert (source.dataset.training.X.tolist(), source.dataset.training.y.tolist()) == (
        [[0, 0], [1, 0.5], [3, 2]],
        [-1, -1, 1],
    )
    assert (source.table.name, source.class_names) == ("Fruit", ("apple", "pear"))
    assert source.feature_names == ("length", "width")
    assert listed.scene().model.hard

    assert saved.scene().model == ModelSpec("squared", strength=5)
    assert saved.scene().display.hidden == {"arrow"}

    source = texts.scene().source
    assert [step.scene().is_text for step in lesson.steps] == [False] * 5 + [True]
    assert source.options == FeatureOptions("counts", 300, False, ("good", "bad"))
    assert (source.name, source.holdout.share, source.seed) == ("reviews", 0.5, 2)


def test_the_keys_for_more_features_and_classes_keep_their_meaning():
    scene = load_lesson(WHOLE_TABLES).steps[0].scene()
    assert scene.source.columns == ColumnSelection((0, 3, 2), 4, (0, 1, 2))
    assert (scene.model.multiclass, scene.split) == ("one-vs-one", ClassSplit(0, 2))
    assert (scene.display.slice, scene.display.ambiguities) == (Slice((2, 0), (5.8, 2, 4.35)), True)
    assert scene.pins[0].classifier.scheme.is_joint


def test_the_keys_for_the_dual_and_the_stage_keep_their_meaning():
    guess, batches = load_lesson(STAGED).steps
    assert guess.subject.model == ModelSpec(form="nu", strength=0.3, convention="textbook")
    assert guess.subject.display.overlays == {"hulls", "graph-paper"}
    assert (guess.conceal, guess.staged_controls) == ("fit", ("formula", "strength"))
    assert batches.subject.model == ModelSpec(solver="sgd", decay="inverse", batch_size=5)
    assert (batches.chart, batches.staged_controls) == ("weights", ("strength", "solver"))


def test_the_fixtures_use_every_key():
    paths = FIXTURE, WHOLE_TABLES, DECISIONS, STAGED, STAGED.with_name("version-2.toml")
    lessons = [tomllib.loads(path.read_text("utf-8")) for path in paths]
    assert {key for _, key in slots(lessons)} >= KEYS


def test_the_guide_names_every_key_and_quantity():
    named = set(re.findall(r"`(\w+)`", GUIDE))
    assert KEYS | {*quantities.QUANTITIES} <= named


def test_the_guides_example_opens(path):
    path.write_text(GUIDE.split("```toml")[1].split("```")[0], encoding="utf-8")
    assert [step.task is None for step in load_lesson(path).steps] == [False, True]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_opens(path, encoding):
    path.write_text(SOURCE, encoding=encoding, newline="\r\n")
    assert load_lesson(path).steps[0].answer == "ξ ≥ 0."


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ("", "In step 1, at the top level: The first step needs one of data, points"),
        ('data = "irs"', "at data: There is no 'irs'. Choose from iris"),
        ('data = {name = "iris", x = "stem"}', "at data: There is no column “stem”"),
        ('data = {name = "iris", x = "1", y = "1"}', "at data: One column is named twice"),
        ('data = {name = "iris", negative = "setosa"}', "two with positive and negative"),
        ('data = {name = "xor", size = 20000}', "at data.size: Expected int <= 10000"),
        ('data = "and"\ntexts = "reviews"', "at texts: The step has data already"),
        ('data = "and"\n[[step]]\ntitle = "Two"', "In step 2, at the top level: .* field text"),
        ('data = "and"\npromt = "?"', "unknown field promt"),
        ('data = "and"\nview = "Steps"', "at view: There is no 'Steps'. Choose from Loss"),
        ('data = "and"\nhidden = ["grid"]', "at hidden: There is no 'grid'"),
        ('data = "and"\ncomparisons = ["all"]', "at comparisons: There is no 'all'"),
        ('data = "and"\nmodel.loss = "hing"', "at model: There is no loss 'hing'"),
        ('data = "and"\nmodel.C = -1', "at model: C must be 0, or"),
        ('data = "and"\nmodel = {C = 1, lambda = 1}', "Give C or lambda, not both"),
        ('data = "and"\nmodel = {C = inf, solver = "gd"}', "needs the exact solver"),
        ('data = "and"\nmodel = {loss = "hinge", solver = "perceptron"}', "a loss of its own"),
        ('data = "and"\ntest.seed = 1', "at test: Give the share"),
        ('data = "and"\nhand = {w1 = nan, w2 = 0, b = 0}', "at hand.w1: Expected float"),
        ('data = "and"\nframe = {left = 1, right = 0, bottom = 0, top = 1}', "at frame: right"),
        ('data = "xor"\npins = [{model.C = inf}]', r"at pins\[0\]: There is no line to pin"),
        ('data = "and"\npins = [{model.C = 0}]', "With w = 0 there is no line"),
        ('data = "and"\npins = [{model.solver = "gd"}]', "A pin is an exact optimum"),
        ('data = "and"\ntask = "margin is wide"', "at task: “margin is wide” is not a comparison"),
        ('data = "and"\ntask = "width > 1"', "There is no 'width'. Choose from .*margin"),
        ('data = "and"\ntask = "margin > 0,5"', "“0,5” is not a number"),
        ('data = "and"\ntask = "loss < hinge"', "Follow loss by = or !="),
        ('data = "and"\ntask = []', "at task: Expected array of length >= 1"),
        ("points.positive = [[1, 2, 3]]", r"at points.positive\[0\]: Expected array of length 2"),
        ('points.classes = ["a", "a"]', "at points.classes: The two names must differ"),
        ('scene = "../other.marginviz"', "at scene: Name a .marginviz file in the lesson's own"),
        ('scene = "gone.marginviz"', "at scene: Cannot open “gone.marginviz”. There is no such"),
        ('texts = "uci-sentiment"', "at texts: There is no 'uci-sentiment'. Choose from reviews"),
        ('texts = "reviews"\nsnap = true', "at snap: It is for the plane"),
        ('texts = "reviews"\nmodel.loss = "zero-one"', "at model: The zero-one loss cannot"),
        ('texts = "reviews"\ntask = "w1 > 0"', "There is no 'w1'"),
        ('data = "wine"\nsplit = "merlot"', "at split: There is no 'merlot'"),
        ('data = "wine"\nsplit = ["cultivar 1", "cultivar 2"]', "Name one of them for one-vs-rest"),
        ('data = "wine"\nslice = { x = "ash", y = "ash" }', "at slice: It needs two different"),
        ('data = "wine"\nhand = { w1 = 1, w2 = 1, b = 0 }', "at hand: A line needs two features"),
        ('data = { name = "iris", x = "1", features = "all" }', "features takes the place of x"),
        ("data = iris", r"not valid TOML: Invalid value \(at line 7"),
        pytest.param("data = " + "[" * 5000, "nested far deeper|not valid TOML", id="deep"),
        pytest.param("a." * 20_000 + "a = 1", "Line 7 joins names", id="dotted key"),
        pytest.param("[" + "a . " * 20_000 + "a]", "Line 7 joins names", id="dotted table"),
        pytest.param("a = {" + r""" "=\"".'#'.""" * 9000, "Line 7 joins names", id="dotted quotes"),
        pytest.param("#" * MOST_BYTES, "limit of 1 MB", id="long"),
    ],
)
def test_a_fault_is_named_with_its_place(written, lines, fault):
    with pytest.raises(InputError, match=f"^Cannot open “mine.toml”.*({fault})"):
        written(lines)


@pytest.mark.parametrize(
    ("contents", "fault"),
    [
        (b"", "It is not a lesson"),
        (b'format = "marginviz-lesson"\nversion = true', "At version"),
        (b'format = "marginviz-lesson"\nversion = 3\nnew = 1', "newer marginviz"),
        (b'format = "marginviz-lesson"\nversion = 1\ntitle = "None"', "field step"),
        ('title = "Café"'.encode("cp1252"), "Save it again as UTF-8"),
    ],
)
def test_a_file_that_is_no_lesson_of_ours_is_refused(path, contents, fault):
    path.write_bytes(contents)
    with pytest.raises(InputError, match=fault):
        load_lesson(path)


def test_a_missing_file_or_a_folder_is_refused(path):
    for each, advice in ((path, "Check the name and the folder"), (path.parent, "It is a folder")):
        with pytest.raises(InputError, match=advice):
            load_lesson(each)


def shown(lesson):
    return [step.scene() for step in lesson.steps]


def test_damaged_bytes_give_a_lesson_or_an_input_error(path):
    rng, outcomes = random.Random(0), Counter()
    for _ in range(200):
        data = bytearray(SOURCE.encode())
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 1, 20])] = rng.choice([b"", b"9", b"-", rng.randbytes(1)])
        path.write_bytes(data)
        try:
            outcomes["opened"] += bool(shown(load_lesson(path)))
        except InputError:
            outcomes["refused"] += 1
    assert min(outcomes["opened"], outcomes["refused"]) >= 20


def test_odd_values_give_a_lesson_or_a_named_fault():
    odd = [0, -1, 1, 2, 10**400, 1e-320, 1e100, 0.8, float("inf"), float("nan"), True, "", " "]
    odd += ["\0", "iris", "empty", "none", "zero-one", "perceptron", "tfidf", "1", [], {}, [[]]]
    rng, outcomes, whole = random.Random(0), Counter(), tomllib.loads(SOURCE)
    for _ in range(600):
        contents = copy.deepcopy(whole | {"step": [rng.choice(whole["step"])]})
        container, key = rng.choice(list(slots(contents["step"])))
        if rng.random() < 0.2:
            del container[key]
        else:
            container[key] = rng.choice(odd)
        try:
            outcomes["opened"] += bool(shown(unpack(contents, "fuzz", FIXTURE.parent)))
        except DamagedSceneError as fault:
            outcomes[
                "refused" if re.match("In step 1, at |At step", str(fault)) else "unplaced"
            ] += 1
    assert outcomes.keys() == {"opened", "refused"}
    assert min(outcomes.values()) >= 60
