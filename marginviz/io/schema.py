"""The scene file's keys, types, limits and defaults, which docs/scenes.md describes.

These defaults say what an absent key means, so they never change, even if the app's do.
A new key is one line here, named like the field that it stores. Let it default to None, which is
not written: scenes that do not use it then still open in older releases.
"""

from dataclasses import fields
from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct, defstruct, field

from marginviz.data.readers.limits import MOST_COLUMNS, MOST_ROWS
from marginviz.learn.arrays import LARGEST_VALUE
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.display import WIDEST_VIEW
from marginviz.scene.scene import MOST_PINS

FORMAT = "marginviz-scene"
#: A scene is written in the first version that can hold it.
TABLE_VERSION, CORPUS_VERSION, WIDE_VERSION, WEIGHTED_VERSION, VERSION = 1, 2, 3, 4, 5
#: The built-in sets that a reader of version 1 knows.
FIRST_DATA_SETS = (
    *("iris", "penguins", "and", "separable", "overlapping", "outlier", "imbalanced"),
    *("badly-scaled", "xor", "circles", "moons", "empty"),
)
#: Options that are not written at their default, because readers of version 1 refuse them. Each has
#: its type, and the version that it came with.
LATER_OPTIONS: dict[str, tuple[Any, int]] = {
    "multiclass": (str, WIDE_VERSION),
    "class_weight": (str | dict[str, float], WEIGHTED_VERSION),
    "convention": (str, VERSION),
    "decay": (str, VERSION),
    "batch_size": (int, VERSION),
}
#: Points can be added to the largest table that can be loaded, so a scene may have more rows.
ROOM_TO_GROW = 1.1

Number = Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
Edge = Annotated[float, Meta(ge=-WIDEST_VIEW, le=WIDEST_VIEW)]
Positive = Annotated[float, Meta(gt=0)]
Whole = Annotated[int, Meta(ge=0)]
Cells = list[Number | None]
LineNumbers = list[Annotated[int, Meta(ge=0, lt=2**31)]]


class Header(Struct):
    """What every version has, whatever else it holds."""

    format: object = None
    version: object = None
    #: Empty where there is none.
    table: Raw = Raw()
    corpus: Raw = Raw()


class Stored(Struct, forbid_unknown_fields=True):
    """An unknown key is refused: passing over it could show another fit than was saved."""


class StoredColumn(Stored, kw_only=True):
    name: str
    levels: list[str] | None = None
    #: `Cells`, left as text so that only one column at a time becomes Python objects.
    values: Raw
    written: tuple[str, ...] | None = None


class StoredTable(Stored, kw_only=True):
    name: str = "Untitled"
    columns: Annotated[list[StoredColumn], Meta(min_length=2, max_length=MOST_COLUMNS)]
    lines: LineNumbers | None = None
    kept_numbers: LineNumbers | None = None


class StoredOriginals(Stored, kw_only=True):
    """The columns of `rows` are those of the scene's table, and share their levels."""

    count: Annotated[int, Meta(ge=0, lt=2**31)]
    held_out: list[Whole] = []
    rows: StoredTable


class StoredColumnSelection(Stored, kw_only=True):
    """`columns` takes the place of two axes, and `classes` that of a positive and a negative."""

    x: Whole | None = None
    y: Whole | None = None
    columns: tuple[Whole, ...] | None = None
    label: Whole
    positive: Number | None = None
    negative: Number | None = None
    classes: tuple[Number | None, ...] | None = None
    weight: Whole | None = None


class StoredRecipe(Stored):
    name: str
    size: Annotated[int, Meta(ge=2, le=MOST_ROWS)] = 100
    noise: Annotated[float, Meta(ge=0, le=1)] = 0.5
    seed: Whole = 0


#: `ModelSpec` checks the values.
StoredModel: Any = defstruct(
    "StoredModel",
    [
        (each.name, LATER_OPTIONS[each.name][0] | None, None)
        if each.name in LATER_OPTIONS
        else (each.name, str if each.name == "form" else each.type, each.default)
        for each in fields(ModelSpec)
    ],
    bases=(Stored,),
)


class StoredLine(Stored):
    """Any finite weights, since tiny coordinates need huge ones."""

    w1: float
    w2: float
    b: float


class StoredView(Stored):
    left: Edge
    right: Edge
    bottom: Edge
    top: Edge
    stretched: bool = False


class StoredSplit(Stored, kw_only=True):
    """Indices of the chosen classes. Without a `negative`, it is all the others."""

    negative: Whole | None = None
    positive: Whole


class StoredSlice(Stored):
    """Indices of features, and a value for each feature. Without `held`, their medians."""

    axes: tuple[Whole, Whole]
    held: tuple[Edge, ...] | None = None


class StoredDisplay(Stored):
    hidden: tuple[str, ...] = ()
    rings_by_alpha: bool = False
    snap: bool = False
    view: StoredView | None = None
    comparisons: tuple[str, ...] | None = None
    split: StoredSplit | None = None
    slice: StoredSlice | None = None
    ambiguities: bool | None = None
    logistic_margins: bool | None = None
    case: tuple[float, ...] | None = None
    overlays: tuple[str, ...] | None = None


class StoredHoldout(Stored):
    """Without `rows`, the test set is drawn from the share and the seed."""

    share: Annotated[float, Meta(gt=0, lt=1)]
    seed: Whole = 0
    rows: list[Whole] | None = None


class StoredCurve(Stored):
    """f = b + Σ weights·terms((x − shift) / unit), for the kernel of the pin's model."""

    shift: tuple[float, float]
    unit: tuple[Positive, Positive]
    centres: list[tuple[float, float]]
    weights: list[float]
    b: float
    norm: float


class StoredScores(Stored, kw_only=True):
    """Any classifier: `weights`, `b` and `norms` have an entry for each row of w.

    The other keys are for a kernel, and are those of a curve.
    """

    weights: list[list[float]]
    b: list[float]
    norms: list[float] | None = None
    shift: list[float] | None = None
    unit: list[Positive] | None = None
    centres: list[list[float]] | None = None


class StoredPin(Stored, kw_only=True):
    """Without a `table`, a pin has the scene's table and test set, and likewise its `choice`."""

    label: str
    line: StoredLine | None = None
    curve: StoredCurve | None = None
    scores: StoredScores | None = None
    model: StoredModel = field(default_factory=StoredModel)
    by_hand: bool = False
    #: Without one, it is the pin's place in the list.
    colour: Annotated[int, Meta(ge=0, lt=MOST_PINS)] | None = None
    shows_margins: bool | None = None
    choice: StoredColumnSelection | None = None
    holdout: StoredHoldout | None = None
    originals: StoredOriginals | None = None
    table: StoredTable | None = None


class StoredScene(Stored, kw_only=True):
    """Keys are written in this order. The table is last because it is long."""

    format: str
    version: int
    model: StoredModel = field(default_factory=StoredModel)
    threshold: float | None = None
    hand: StoredLine | None = None
    start: StoredLine | None = None
    display: StoredDisplay = field(default_factory=StoredDisplay)
    recipe: StoredRecipe | None = None
    choice: StoredColumnSelection
    holdout: StoredHoldout | None = None
    pins: Annotated[list[StoredPin], Meta(max_length=MOST_PINS)] | None = None
    originals: StoredOriginals | None = None
    table: StoredTable


class StoredFeatureOptions(Stored):
    """`FeatureOptions` checks the values."""

    features: str = "counts"
    size: int = 4500
    drop_stop_words: bool = True
    typed: tuple[str, ...] = ()


class StoredCorpus(Stored, kw_only=True):
    """`labels` index `classes`, of which the second is +1."""

    name: str = "Untitled"
    note: str = ""
    skipped: Whole = 0
    classes: tuple[str, str]
    labels: list[Literal[0, 1]]
    texts: list[str]


class StoredCorpusScene(Stored, kw_only=True):
    format: str
    version: int
    model: StoredModel = field(default_factory=StoredModel)
    threshold: float | None = None
    options: StoredFeatureOptions = field(default_factory=StoredFeatureOptions)
    holdout: StoredHoldout | None = None
    corpus: StoredCorpus
