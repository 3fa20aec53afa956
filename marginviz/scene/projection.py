"""How rows of features, and a classifier of them, appear on the plane."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier, LinearClassifier, MulticlassClassifier
from marginviz.learn.dataset import Dataset

_FAINTEST = 0.16
_NEWTON_STEPS = 24


class _Placed(NamedTuple):
    dataset: Dataset
    places: Floats


@dataclass(frozen=True, eq=False)
class Projection(ABC):
    """A place is a pair of coordinates on the plane."""

    axis_names: tuple[str, str]
    #: Which view of the features this is, and what is exact in it. Empty if it shows them all.
    caption: str = field(default="", kw_only=True)
    #: Whether the fit that it was made for can be drawn on it truthfully.
    draws_fit: bool = field(default=True, kw_only=True)
    #: Whether it is made from a fit, and so turns as the fit changes.
    follows_fit: ClassVar[bool] = False

    @abstractmethod
    def project(self, X: Floats) -> Floats:
        """The place of each row."""

    @abstractmethod
    def unproject(self, places: Floats, X: Floats | None = None) -> Floats:
        """Rows at these places: new ones, or those of X moved there within the plane."""

    @abstractmethod
    def restrict(self, classifier: Classifier) -> Classifier | None:
        """The same score, as a function of places, if it has one."""

    def restrict_fit(self, classifier: Classifier) -> Classifier | None:
        """The same for the fit that it was made for, or for that fit a little later."""
        return self.restrict(classifier) if self.draws_fit else None

    def opacity(self, X: Floats) -> Floats | None:
        """For each row, if some are drawn faded."""
        return None

    def places(self, dataset: Dataset) -> Floats:
        """Those of all its rows, which every repaint asks for again."""
        last: _Placed | None = vars(self).get("_last")
        if last is None or last.dataset.X is not dataset.X:
            last = vars(self)["_last"] = _Placed(dataset, self._places_after(dataset, last))
        return last.places

    def _places_after(self, dataset: Dataset, last: _Placed | None) -> Floats:
        return self.project(dataset.X)


@dataclass(frozen=True)
class ColumnProjection(Projection):
    """There are two features, and each is an axis. Equal ones can share what is drawn on them."""

    def project(self, X: Floats) -> Floats:
        return X

    def unproject(self, places: Floats, X: Floats | None = None) -> Floats:
        return places

    def restrict(self, classifier: Classifier) -> Classifier:
        return classifier


@dataclass(frozen=True, eq=False)
class SliceProjection(Projection):
    """Two features are the axes, and the others are `held`. `spread` is each one's usual size."""

    axes: tuple[int, int]
    held: Floats
    spread: Floats

    def project(self, X: Floats) -> Floats:
        return X[:, list(self.axes)]

    def unproject(self, places: Floats, X: Floats | None = None) -> Floats:
        rows = np.tile(self.held, (len(places), 1)) if X is None else X.copy()
        rows[:, list(self.axes)] = places
        return rows

    def restrict(self, classifier: Classifier) -> Classifier:
        return classifier.sliced(self.axes, self.held)

    def opacity(self, X: Floats) -> Floats:
        offsets = np.delete((X - self.held) / self.spread, self.axes, axis=1)
        with np.errstate(over="ignore"):
            return np.asarray(np.maximum(1 / (1 + 2 * (offsets**2).mean(axis=1)), _FAINTEST))


@dataclass(frozen=True, eq=False)
class _FitProjection(Projection):
    """New rows start from `centre`. A move is the shortest in `units`, which are 0 for a feature
    that must keep its value."""

    centre: Floats
    units: Floats
    follows_fit = True

    def _moves(self, slopes: Floats, offsets: Floats) -> Floats:
        """The changes of x for these changes of place. `slopes` has d × 2 derivatives, or many."""
        scaled = slopes * self.units[:, None]
        sizes = np.linalg.norm(scaled, axis=-2, keepdims=True)
        sizes[sizes == 0] = 1.0
        inverse = np.linalg.pinv(scaled / sizes, rcond=1e-6)
        return np.asarray(((offsets[:, None] / sizes) @ inverse)[:, 0] * self.units)


@dataclass(frozen=True, eq=False)
class LinearProjection(_FitProjection):
    """place = origin + (x − centre) @ matrix. The plane runs from `centre` along `basis`'s rows."""

    origin: Floats
    matrix: Floats
    basis: Floats

    def project(self, X: Floats) -> Floats:
        return np.asarray(X @ self.matrix + (self.origin - self.centre @ self.matrix))

    def unproject(self, places: Floats, X: Floats | None = None) -> Floats:
        X = np.tile(self.centre, (len(places), 1)) if X is None else X
        return X + self._moves(self.matrix, places - self.project(X))

    def restrict(self, classifier: Classifier) -> Classifier | None:
        """Where it cuts this plane. A row off the plane may lie on the other side."""
        if classifier.each_row[0].line is None:
            return None
        rows: list[Classifier] = []
        for row in classifier.each_row:
            w = self.basis @ row.theta[:-1]
            rows.append(LinearClassifier(np.append(w, row.scores(self.centre) - w @ self.origin)))
        if isinstance(classifier, MulticlassClassifier):
            return MulticlassClassifier.of(rows, classifier.scheme)
        return rows[0]


@dataclass(frozen=True, eq=False)
class ScoreProjection(_FitProjection):
    """For a kernel: place = scores @ mixing + (x − centre) @ matrix.

    The classifier's own scores are `on_plane`, and no other's can be drawn.
    """

    classifier: Classifier
    mixing: Floats
    matrix: Floats
    on_plane: Classifier
    #: The longest step, in `units`. A longer one could leap past the points, to where f is flat.
    stride: float

    def project(self, X: Floats) -> Floats:
        scores = self.classifier.scores(X).reshape(len(X), len(self.mixing))
        return np.asarray(scores @ self.mixing + (X - self.centre) @ self.matrix)

    def unproject(self, places: Floats, X: Floats | None = None) -> Floats:
        """By Newton's method, damped. A score that the kernel never reaches is only approached."""
        X = np.tile(self.centre, (len(places), 1)) if X is None else X.copy()
        damping = np.ones((len(X), 1))
        for _ in range(_NEWTON_STEPS):
            misses = places - self.project(X)
            if np.abs(misses).max(initial=0) < 1e-6:
                break
            moves = self._moves(self._slopes(X), misses)
            lengths = np.linalg.norm(moves / self._sizes, axis=1, keepdims=True)
            trial = X + damping * moves * self.stride / np.maximum(lengths, self.stride)
            closer = np.hypot(*(places - self.project(trial)).T) < np.hypot(*misses.T)
            X[closer] = trial[closer]
            damping = np.where(closer[:, None], np.minimum(2 * damping, 1), damping / 4)
        return X

    def restrict(self, classifier: Classifier) -> None:
        return None

    def restrict_fit(self, classifier: Classifier) -> Classifier | None:
        return self.on_plane if self.draws_fit else None

    def _places_after(self, dataset: Dataset, last: _Placed | None) -> Floats:
        """Scoring thousands of rows takes a second, and an edit leaves most of them alone."""
        if last is None or not len(last.places):
            return self.project(dataset.X)
        rows = last.dataset.numbers.searchsorted(dataset.numbers).clip(max=len(last.places) - 1)
        places, is_new = last.places[rows], (last.dataset.X[rows] != dataset.X).any(axis=1)
        places[is_new] = self.project(dataset.X[is_new])
        return np.asarray(places)

    def _slopes(self, X: Floats) -> Floats:
        steps = 1e-5 * self.stride * self._sizes
        nudged = (X[:, None] + np.diag(steps)).reshape(-1, X.shape[1])
        changes = self.project(nudged).reshape(*X.shape, 2) - self.project(X)[:, None]
        return np.asarray(changes / steps[:, None])

    @cached_property
    def _sizes(self) -> Floats:
        return np.where(self.units > 0, self.units, 1.0)


@dataclass(frozen=True, eq=False)
class BlendedProjection(Projection):
    """A `share` of the way from one view to the next, while the axes glide."""

    start: Projection
    end: Projection
    share: float
    follows_fit = True

    def project(self, X: Floats) -> Floats:
        return (1 - self.share) * self.start.project(X) + self.share * self.end.project(X)

    def _places_after(self, dataset: Dataset, last: _Placed | None) -> Floats:
        return (1 - self.share) * self.start.places(dataset) + self.share * self.end.places(dataset)

    def unproject(self, places: Floats, X: Floats | None = None) -> Floats:
        return self.end.unproject(places, X)

    def restrict(self, classifier: Classifier) -> Classifier | None:
        return self.end.restrict(classifier)

    def restrict_fit(self, classifier: Classifier) -> Classifier | None:
        return self.end.restrict_fit(classifier)
