"""The plane for three or more features: the margin view, the class view, or a slice.

The first two are laid out in the units that the solver saw, so that their distances are those of
the margin that it maximised.
"""

import math

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, LinearClassifier, MulticlassClassifier
from marginviz.learn.dataset import Dataset
from marginviz.learn.principal_axes import leading_axes, oriented
from marginviz.learn.prose import counted
from marginviz.learn.result import Result
from marginviz.scene.display import Slice
from marginviz.scene.projection import (
    ColumnProjection,
    LinearProjection,
    Projection,
    ScoreProjection,
    SliceProjection,
)

#: Axes and medians are taken from about this many values, and from no fewer rows than this.
_MOST_VALUES, _FEWEST_ROWS = 400_000, 2000
_ONLY_ERRORS = "the regions do not lie flat in it, so only the crosses show what is wrong"


def projection_of(dataset: Dataset, fit: Result | None, cut: Slice | None = None) -> Projection:
    """`fit` may be a binary part of the whole, which then gets a margin view of its own."""
    if dataset.X.shape[1] == 2 and not dataset.is_sparse:
        return ColumnProjection((dataset.feature_names[0], dataset.feature_names[1]))
    sample = _sample(dataset)
    if cut and cut.suits(dataset):
        return _slice(dataset, sample, cut)
    view = _View(dataset, sample, fit)
    if fit is None or not fit.has_line:
        return view.of_spread()
    if isinstance(fit.classifier, MulticlassClassifier):
        return view.of_classes(fit.classifier)
    return view.of_margin(fit.classifier)


def typical_row(dataset: Dataset) -> Floats:
    """Each feature's median, and of each column of words the commonest."""
    return _medians(dataset, _sample(dataset))


def weightiest_features(fit: Result | None) -> tuple[int, int]:
    """The two that move the scores most, in their own order. Failing that, the first two."""
    if fit is None or fit.classifier.each_row[0].line is None:
        return 0, 1
    effects = np.linalg.norm(fit.coefficients[:, :-1], axis=0) * _sample(fit.dataset).std(axis=0)
    first, second = sorted(np.argsort(-effects, kind="stable")[:2].tolist())
    return first, second


def _sample(dataset: Dataset) -> Floats:
    X = dataset.far.without(dataset.X) if dataset.far else dataset.X
    wanted = len(dataset) if dataset.is_sparse else max(_FEWEST_ROWS, _MOST_VALUES // X.shape[1])
    return X if X.shape[0] <= wanted else X[np.linspace(0, len(X) - 1, wanted).astype(np.intp)]


def _medians(dataset: Dataset, sample: Floats) -> Floats:
    if dataset.is_sparse or not len(sample):
        return np.zeros(sample.shape[1])
    row: Floats = np.median(sample, axis=0)
    for group in map(list, dataset.indicator_groups):
        shares = sample[:, group].mean(axis=0)
        row[group] = np.arange(len(group)) == shares.argmax() if len(group) > 1 else shares > 0.5
    return row


def _slice(dataset: Dataset, sample: Floats, cut: Slice) -> SliceProjection:
    held = _medians(dataset, sample) if cut.held is None else np.array(cut.held)
    spread = sample.std(axis=0) if len(sample) else np.ones(len(held))
    across, up = (dataset.feature_names[k] for k in cut.axes)
    where = "their medians" if cut.held is None else "the values chosen"
    caption = f"Slice: the other features are held at {where}. Points fade with distance from it."
    spread[spread == 0] = np.inf
    return SliceProjection((across, up), cut.axes, held, spread, caption=caption)


class _View:
    """Directions are unit vectors among the scaled features."""

    def __init__(self, dataset: Dataset, sample: Floats, fit: Result | None) -> None:
        self._sample, self._centre = sample, _medians(dataset, sample)
        self._unit = fit.setup.scaling.unit if fit else np.ones(len(self._centre))
        self._scaled = sample if (self._unit == 1).all() else sample / self._unit
        self._movable = self._unit.copy()
        self._movable[dataset.indicators] = 0.0
        self._of = f"of {counted(len(self._centre), 'feature')}"
        self._in = ", scaled" * bool(fit and fit.model.scale != "none")

    def of_spread(self) -> Projection:
        names = "leading principal component", "second principal component"
        caption = f"There is no line yet, so this shows the widest spread {self._of}."
        return self._linear(names, leading_axes(self._scaled, 2), 0.0, caption, draws_fit=False)

    def of_margin(self, classifier: Classifier) -> Projection:
        if classifier.line is None:
            matrix = np.zeros((len(self._unit), 2))
            matrix[:, 1] = self._leading_axis() / self._unit
            names = "score f(x)", f"leading principal component{self._in}"
            caption = f"Margin view {self._of}: each point’s side and score are exact."
            on_plane = LinearClassifier(np.array([1.0, 0.0, 0.0]))
            return self._scored(
                names, classifier, np.array([[1.0, 0.0]]), matrix, on_plane, caption
            )
        w = classifier.line[:-1] * self._unit
        length = math.hypot(*w)
        directions = np.vstack([w / length, self._leading_axis(w)])
        names = f"distance from the boundary, f/‖w‖{self._in}", "leading component of what w leaves"
        caption = f"Margin view {self._of}: each point’s side and distance are exact."
        return self._linear(names, directions, classifier.scores(self._centre) / length, caption)

    def of_classes(self, classifier: MulticlassClassifier) -> Projection:
        scheme, is_linear = classifier.scheme, classifier.rows[0].line is not None
        exact = scheme.largest_wins and scheme.class_count == 3
        caption = f"Class view {self._of}: {'the regions are exact' if exact else _ONLY_ERRORS}."
        kind = "the weights" if is_linear else "the scores"
        names = f"first direction of {kind}{self._in}", f"second direction of {kind}{self._in}"
        if is_linear:
            rows = classifier.theta[:-1].T * self._unit
            differences = rows - scheme.largest_wins * rows.mean(axis=0)
            return self._linear(names, self._spanning(differences), 0.0, caption, draws_fit=exact)
        scores = classifier.scores(self._sample)
        common = np.full(scheme.row_count, scheme.row_count**-0.5) if scheme.largest_wins else None
        mixing = leading_axes(scores, 2, across=common).T
        flat: list[Classifier] = [LinearClassifier(np.append(row, 0.0)) for row in mixing]
        on_plane, matrix = MulticlassClassifier.of(flat, scheme), np.zeros((len(self._unit), 2))
        return self._scored(names, classifier, mixing, matrix, on_plane, caption, draws_fit=exact)

    def _leading_axis(self, across: Floats | None = None) -> Floats:
        """Among the columns of numbers, if there are enough: a drag cannot move along the words."""
        used = self._movable > 0 if np.count_nonzero(self._movable) > 1 else self._unit > 0
        if across is not None:
            length = math.hypot(*across[used])
            across = across[used] / length if length else None
        axis = np.zeros(len(used))
        rows = self._scaled if used.all() else self._scaled[:, used]
        axis[used] = leading_axes(rows, 1, across)[0]
        return axis

    def _spanning(self, rows: Floats) -> Floats:
        """Their two leading directions. Where they have fewer, the points' spread supplies more."""
        _, sizes, directions = np.linalg.svd(rows, full_matrices=False)
        if not sizes[0]:
            return leading_axes(self._scaled, 2)
        first = oriented(directions[:1])
        if len(sizes) < 2 or sizes[1] <= 1e-12 * sizes[0]:
            return np.vstack([first, leading_axes(self._scaled, 1, across=first[0])])
        return oriented(directions[:2])

    def _linear(
        self,
        names: tuple[str, str],
        directions: Floats,
        offset: Floats | float,
        caption: str,
        draws_fit: bool = True,
    ) -> LinearProjection:
        origin, matrix = np.append(offset, 0.0), (directions / self._unit).T
        geometry = self._centre, self._movable, origin, matrix, directions * self._unit
        return LinearProjection(names, *geometry, caption=caption, draws_fit=draws_fit)

    def _scored(
        self,
        names: tuple[str, str],
        classifier: Classifier,
        mixing: Floats,
        matrix: Floats,
        on_plane: Classifier,
        caption: str,
        draws_fit: bool = True,
    ) -> ScoreProjection:
        stride = 0.2 * float(np.linalg.norm(self._scaled.std(axis=0))) or 1.0
        geometry = self._centre, self._movable, classifier, mixing, matrix, on_plane, stride
        return ScoreProjection(names, *geometry, caption=caption, draws_fit=draws_fit)
