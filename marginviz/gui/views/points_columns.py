"""The columns of the Points table: a row's class, its figures in the fit, and its features."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginviz.data.readers.exported import defused
from marginviz.explain.influence import FLIPS, INFLUENCE
from marginviz.gui.plots.scatter import SIGNS
from marginviz.gui.state.live_influence import LiveInfluence
from marginviz.gui.widgets.labels import NOTHING
from marginviz.learn.prose import isolated, number
from marginviz.scene.fit_state import FitState

INFLUENCE_TITLE = "influence"
_DIGITS, _MOST_DIGITS = 3, 12
_ROW = "The point's row in the table as it was opened, from 1."
_TYPE = "Double-click to type another value."
_PREDICTED = "The class that the whole fit gives it."
_WEIGHT = "The weight of its loss: its own times its class’s. A held-out point has only its own."
_FIGURES = {
    "m": "y·f(x): positive on the right side, and 1 on the margin line.",
    "loss": "What this point costs, before any weighting by C or s.",
    "slack": "ξ = max(0, 1 − m).",
    "α": "For ℓ₂ hinge, the α of w = Σαyx. Otherwise the point's pull, |loss′(m)|.",
}
_OF_SEPARATE = "m and slack are those of a point’s worst problem. Loss and α are summed over all."
_OF_JOINT = "m is the lead of a point’s own score. α is its push on all the others."


@dataclass(frozen=True, eq=False)
class Column:
    """It has a value for every row of the dataset, and is at least as wide as `typical`."""

    title: str
    explanation: str
    values: NDArray[Any]
    typical: str = "0.000"
    #: If there are any, the values index them.
    words: tuple[str, ...] = ()
    #: Which feature it is, if one.
    feature: int | None = None
    is_class: bool = False
    largest_first: bool = False
    #: If they are not to be written as numbers: the text of each, by its place.
    written: Callable[[int], str] | None = None

    def cell(self, point: int) -> str:
        """For a spreadsheet: every digit of a number, and text that cannot be a formula."""
        if self.words or self.written:
            return defused(self.text(point).replace(SIGNS[0], "-1"))
        value = float(self.values[point])
        return "" if np.isnan(value) else repr(value).removesuffix(".0")

    def text(self, point: int) -> str:
        value = self.values[point]
        if self.written:
            return self.written(point)
        if self.words:
            return self.words[int(value)]
        return str(value) if self.values.dtype.kind == "i" else number(float(value), self._digits)

    @cached_property
    def _digits(self) -> int:
        """More for features that lie close together far from 0. A cell's tooltip has them all."""
        values = self.values
        if self.feature is None or not (spread := float(np.ptp(values))):
            return _DIGITS
        shared = int(np.log10(max(1.0, max(values.max(), -values.min()) / spread)))
        return min(_DIGITS + shared, _MOST_DIGITS)


def columns_of(state: FitState, influence: LiveInfluence) -> list[Column]:
    """The features come last, unless there is room for everything."""
    scene, dataset = state.scene, state.scene.dataset
    names = [isolated(name) for name in dataset.feature_names]
    titles = ["x₁", "x₂"] if scene.is_planar else names
    features = [
        Column(
            title,
            f"{name}. {_TYPE}",
            dataset.X[:, k],
            "0.00" if scene.is_planar else f"▴{name}",
            feature=k,
        )
        for k, (title, name) in enumerate(zip(titles, names, strict=True))
    ]
    first = [Column("#", _ROW, dataset.numbers, "000"), *_influence(state, influence), *_id(state)]
    others = [*_classes(state), *_weight(state), *_figures(state)]
    is_small = scene.is_planar and scene.is_binary
    return [*first, *features, *others] if is_small else [*first, *others, *features]


def about_the_whole(state: FitState) -> str:
    """What the figures are, where no one problem of several classes is chosen."""
    return _OF_JOINT if state.scene.model.scheme_type.is_joint else _OF_SEPARATE


def _id(state: FitState) -> list[Column]:
    column, rows = state.scene.table_source.id_column, state.scene.dataset.rows
    if column is None:
        return []
    name = isolated(column.name) or "ID"
    identifiers = Column(name, "It has no part in the fit.", column.values[rows], f"▴{name}")
    return [replace(identifiers, written=lambda point: isolated(column.cell(rows[point])))]


def _influence(state: FitState, influence: LiveInfluence) -> list[Column]:
    if not influence.is_on:
        return []
    found, unknown = influence.current, np.full(len(state.scene.dataset), np.nan)
    values, flips = (found.values, found.flips) if found else (unknown, unknown)
    return [
        Column(INFLUENCE_TITLE, INFLUENCE, values, f"▾{INFLUENCE_TITLE}", largest_first=True),
        Column("flips", FLIPS, flips, "▾flips", largest_first=True),
    ]


def _classes(state: FitState) -> list[Column]:
    scene, dataset = state.scene, state.scene.dataset
    if scene.is_binary:
        explanation = "The class. Double-click to flip it."
        return [Column("y", explanation, dataset.labels, "−1", SIGNS, is_class=True)]
    names = tuple(map(isolated, dataset.class_names))
    explanation = "Double-click to give it the next class."
    own = Column("class", explanation, dataset.labels, "class", names, is_class=True)
    if scene.split:
        explanation, words = "Its side in the problem on show.", (SIGNS[0], NOTHING, SIGNS[1])
        return [own, Column("y", explanation, state.signs + 1, "−1", words)]
    predicted = np.full(len(dataset), len(names))
    if state.fit:
        in_test = state.test.predicted if state.test else 0
        predicted = dataset.joined(state.fit.evaluation.predicted, in_test)
    return [own, Column("predicted", _PREDICTED, predicted, "▴predicted", (*names, NOTHING))]


def _weight(state: FitState) -> list[Column]:
    """A held-out point has only its own, as class weights act on the fit alone."""
    scene, dataset = state.scene, state.scene.dataset
    if not scene.has_weights:
        return []
    own = np.ones(len(dataset)) if dataset.weights is None else dataset.weights
    costs = state.result.setup.costs if state.result else None
    values = own if costs is None else dataset.joined(costs, own[dataset.places[1]])
    return [Column("s", _WEIGHT, values, "0.0", largest_first=True)]


def _figures(state: FitState) -> list[Column]:
    figures = list(state.figures.values()) or [np.full(len(state.scene.dataset), np.nan)] * 4
    return [
        Column(
            name,
            explanation if state.scene.split else about_the_whole(state),
            values,
            "−0.000" if name == "m" else "0.000",
            largest_first=name != "m",
        )
        for (name, explanation), values in zip(_FIGURES.items(), figures, strict=True)
    ]
