"""How a scene is looked at. None of it changes the fit, and undo leaves it alone."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from marginviz.learn.arrays import LARGEST_VALUE, Floats
from marginviz.learn.dataset import Dataset
from marginviz.learn.schemes import ClassSplit

#: A view has room to spare around the farthest points, and between the closest.
WIDEST_VIEW = 1e10 * LARGEST_VALUE

#: The plane's layers, each of which can be switched off.
LAYERS = {
    "boundary": "Boundary, f = 0",
    "margins": "Margin lines, f = ±1",
    "shading": "Shaded sides",
    "support": "Support vectors",
    "slack": "Slack",
    "mistakes": "Mistakes",
    "arrow": "The vector w",
    "counts": "Counts on coinciding points",
    "target": "The optimum, during descent",
    "legend": "Legend",
}

#: Further marks on the plane, each of which is off until it is asked for.
OVERLAYS = {
    "influence": "Size the points by influence",
    "graph-paper": "Graph paper: axes through the origin, a grid, and numbered points",
    "hulls": "Convex hulls",
    "alpha": "Write α on the points, and mark their KKT cases",
    "w-sum": "Build w on the plane as Σαyx, arrow by arrow",
}

#: The linked views. "Loss" is `LossView` in `gui/views/loss_view.py`. The first have a tab from the
#: start, and the others when the scene calls for them or the user asks.
FIRST_VIEWS = ("Loss", "Descent", "Landscape", "Path", "Points", "Compare")
VIEWS = (*FIRST_VIEWS, "Weights", "Decisions", "Dual", "Lift", "Changes", "Search")
TEXT_VIEWS = ("Path", "Mistakes", "Descent", "Decisions")
#: Where a view has no room for all its charts, a lesson can name the one to show.
CHARTS = {
    "Descent": ("objective", "errors", "weights"),
    "Path": ("errors", "weights", "margin", "support_vectors", "table"),
    "Dual": ("cases", "arrows"),
    "Decisions": ("precision_recall", "roc", "table"),
}

#: What a presentation can show beside the plane, from the top down.
CONTROLS = {
    "formula": "Formula",
    "figures": "Margin and errors",
    "data": "Data set",
    "columns": "Features and classes",
    "multiclass": "Several classes",
    "loss": "Loss",
    "regulariser": "Regulariser",
    "strength": "Strength",
    "solver": "Solver",
    "learning_rate": "Rate η",
    "start": "Start of a descent",
    "bias": "Bias",
    "scale": "Feature scaling",
    "class_weight": "Class weights",
    "kernel": "Kernel",
    "test": "Test set",
}

#: Further fits that can be drawn over the plane.
COMPARISONS = {
    "losses": "All the losses",
    "bootstrap": "A bootstrap fan",
    "without": "Without the point under the mouse",
}


class ViewRange(NamedTuple):
    """The least that a chart must show. Unless stretched, both axes have one scale."""

    left: float
    right: float
    bottom: float
    top: float
    stretched: bool = False

    @classmethod
    def around(cls, centre: Floats, half: Floats, stretched: bool) -> "ViewRange":
        (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
        return cls(left, right, bottom, top, stretched)

    @property
    def is_usable(self) -> bool:
        narrowest = min(self.right - self.left, self.top - self.bottom)
        return narrowest >= 1 / WIDEST_VIEW and all(abs(edge) <= WIDEST_VIEW for edge in self[:4])


class Slice(NamedTuple):
    """Two features for the axes, and a value for every feature. None stands for their medians."""

    axes: tuple[int, int]
    held: tuple[float, ...] | None = None

    def suits(self, dataset: Dataset) -> bool:
        width = dataset.X.shape[1]
        return max(self.axes) < width and (self.held is None or len(self.held) == width)


@dataclass(frozen=True)
class Display:
    """A `view` of None fits the points."""

    hidden: frozenset[str] = frozenset()
    rings_by_alpha: bool = False
    snap: bool = False
    view: ViewRange | None = None
    comparisons: frozenset[str] = frozenset()
    #: Of several classes, the binary problem that is shown in place of the whole.
    split: ClassSplit | None = None
    #: Of many features, the slice that is shown in place of the margin or class view.
    slice: Slice | None = None
    #: Whether to mark where the binary problems of several classes disagree.
    ambiguities: bool = False
    #: Whether the logistic loss has its lines f = ±1 too, which mean nothing there.
    logistic_margins: bool = False
    #: The features of an unlabelled point that the fit is asked about.
    case: tuple[float, ...] | None = None
    overlays: frozenset[str] = frozenset()

    def with_view_of(self, other: "Display") -> "Display":
        """With all that is particular to the other's data."""
        return replace(self, view=other.view, split=other.split, slice=other.slice, case=other.case)

    def shows(self, layer: str) -> bool:
        return layer not in self.hidden
