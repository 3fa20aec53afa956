"""The lesson file's keys, types, limits and defaults, which docs/lesson-format.md describes.

These defaults say what an absent key means, so they never change, even if the app's do.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, defstruct, field

from marginviz.io.schema import Number, Stored, StoredView
from marginviz.learn.model_spec import OPTIONS
from marginviz.scene.concealment import Concealment
from marginviz.scene.scene import MOST_PINS

FORMAT = "marginviz-lesson"
#: Version 2 added `embedded`, `conceal`, `controls` and `chart`.
VERSION = 2
MOST_STEPS = 100
#: Every step is built when its lesson opens. More points than this belong in a scene file.
MOST_GENERATED = 10_000

LONGEST_NAME, LONGEST_PROSE = 100, 1000

Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
Prose = Annotated[str, Meta(max_length=LONGEST_PROSE)]
Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Share = Annotated[float, Meta(ge=0, le=0.8)]


class StoredData(Stored):
    """A built-in data set. Columns and classes are named as on the command line."""

    name: str
    size: Annotated[int, Meta(ge=2, le=MOST_GENERATED)] = 100
    noise: Annotated[float, Meta(ge=0, le=1)] = 0.5
    seed: Seed = 0
    x: str | None = None
    y: str | None = None
    label: str | None = None
    positive: str | None = None
    negative: str | None = None
    features: Literal["all"] | tuple[str, ...] | None = None
    classes: Literal["all"] | tuple[str, ...] | None = None


class StoredPoints(Stored):
    negative: tuple[tuple[Number, Number], ...] = ()
    positive: tuple[tuple[Number, Number], ...] = ()
    name: Name = "Lesson points"
    classes: tuple[Name, Name] = ("negative", "positive")
    axes: tuple[Name, Name] = ("x₁", "x₂")


class StoredTexts(Stored):
    name: str
    features: str = "counts"
    size: Annotated[int, Meta(ge=1, le=10**6)] = 4500
    drop_stop_words: bool = True
    dictionary: Prose = ""


#: A lesson is fitted as it opens, so it has limits of its own.
_LIMITED: dict[str, Any] = {"steps": Annotated[int, Meta(ge=0, le=10**6)], "seed": Seed}
#: Changes to a model. `ModelSpec` checks the values.
StoredOptions: Any = defstruct(
    "StoredOptions",
    [
        ("C", float | None, None),
        ("lam", float | None, field(default=None, name="lambda")),
        ("nu", float | None, None),
        ("class_weight", Literal["none", "balanced"] | dict[str, float] | None, None),
        *((name, _LIMITED.get(name, each.kind) | None, None) for name, each in OPTIONS.items()),
    ],
    bases=(Stored,),
)


class StoredTestSet(Stored):
    """Without a `share`, the step's data keeps its own."""

    share: Share | None = None
    seed: Seed = 0


class StoredLine(Stored):
    """Bounded, unlike a scene's, because TOML has inf and nan."""

    w1: Number
    w2: Number
    b: Number


class StoredSlice(Stored):
    """Features by name. Those that are not `held` at a value are held at their medians."""

    x: str
    y: str
    held: dict[str, Number] | None = None


class StoredPin(Stored):
    label: Name | None = None
    model: StoredOptions = field(default_factory=StoredOptions)
    line: StoredLine | None = None


class StoredStep(Stored, kw_only=True):
    title: Name
    text: Prose
    prompt: Prose = ""
    answer: Prose = ""
    task: Annotated[list[Name], Meta(min_length=1, max_length=20)] | Name | None = None
    view: str | None = None
    chart: str | None = None
    data: str | StoredData | None = None
    points: StoredPoints | None = None
    scene: str | None = None
    embedded: Annotated[tuple[str, ...], Meta(min_length=1, max_length=2)] | None = None
    texts: str | StoredTexts | None = None
    model: StoredOptions = field(default_factory=StoredOptions)
    test: StoredTestSet | None = None
    weight: str | None = None
    threshold: Number | None = None
    loss_alone: bool = False
    playing: bool = False
    conceal: Concealment = Concealment.NOTHING
    controls: tuple[str, ...] | None = None
    hand: StoredLine | None = None
    start: StoredLine | None = None
    hidden: tuple[str, ...] | None = None
    comparisons: tuple[str, ...] | None = None
    overlays: tuple[str, ...] | None = None
    rings_by_alpha: bool | None = None
    snap: bool | None = None
    split: str | tuple[str, str] | None = None
    slice: StoredSlice | None = None
    ambiguities: bool | None = None
    frame: StoredView | None = None
    pins: Annotated[list[StoredPin], Meta(max_length=MOST_PINS)] | None = None


#: A step has at most one of these. With none, it keeps that of the step before.
SOURCES = ("data", "points", "scene", "texts", "embedded")
#: These mean nothing for texts.
PLANE_KEYS = (
    *("loss_alone", "playing", "hand", "start", "hidden", "comparisons", "overlays"),
    *("rings_by_alpha", "snap", "split", "slice", "ambiguities", "frame", "pins", "weight"),
)


class StoredLesson(Stored, kw_only=True):
    format: str
    version: int
    title: Name
    summary: Prose = ""
    #: `StoredStep`s, checked one at a time so that a fault can give the step's number from 1.
    step: Annotated[list[object], Meta(min_length=1, max_length=MOST_STEPS)]
    #: The parts of the steps' scenes, by name.
    embedded: dict[str, str] | None = None
