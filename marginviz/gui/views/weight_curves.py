"""A series of fits' weights as curves, for the Path and Descent views."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from marginviz.gui.plots.curves import Series
from marginviz.gui.plots.drawing import DASHED, DOTTED
from marginviz.gui.widgets.theme import Theme
from marginviz.learn.arrays import Floats, Indices
from marginviz.learn.classifier import Classifier, MulticlassClassifier
from marginviz.learn.prose import isolated
from marginviz.learn.schemes import ClassSplit
from marginviz.scene.source import Source, TableSource

#: Of several classes fewer are named, since each name also has its class.
_MOST_NAMED, _MOST_OF_SEVERAL = 6, 4
_DASHES: tuple[tuple[float, ...], ...] = (), DASHED, DOTTED, (7.0, 2.0, 1.5, 2.0)


@dataclass(frozen=True, eq=False)
class WeightCurves:
    """`table` has a row of `Classifier.weights` for each fit, and the fits are all `like` one.

    Each weight of a line is multiplied by its feature's entry in `units`, if those are given.
    """

    source: Source
    like: Classifier
    table: Floats
    units: Floats | None = None

    def of_split(self, split: ClassSplit | None) -> "WeightCurves":
        """Under a kernel, a joint fit stays whole: a pair's ‖w‖ does not follow from its rows'."""
        like, rows = self.like, self._rows
        if not (isinstance(like, MulticlassClassifier) and split in like.scheme.splits):
            return self
        if not like.scheme.is_joint:
            table = rows[:, like.scheme.splits.index(split)]
        elif like.rows[0].line is None:
            return self
        else:
            table = rows[:, split.positive] - rows[:, split.negative]
        return replace(self, like=like.part(split), table=table)

    @property
    def is_standardised(self) -> bool:
        """Whether each weight is multiplied by its feature's standard deviation."""
        is_linear = self.like.each_row[0].line is not None
        return is_linear and isinstance(self.source, TableSource) and self._rows.shape[2] > 3

    @cached_property
    def values(self) -> Floats:
        """A column for each weight but b."""
        units = self.source.dataset.training.deviations if self.is_standardised else 1.0
        units = units if self.units is None else self.units
        return (self._rows[:, :, :-1] * units).reshape(len(self.table), -1)

    def name(self, column: int) -> str:
        return self._names(np.array([column]))[0]

    def leading(self, theme: Theme, fit: int | None = None, *, few: bool = False) -> list[Series]:
        """The few that are largest in this fit, or else that grow largest, in their own order."""
        sizes = np.abs(self.values)
        now = np.zeros(sizes.shape[1]) if fit is None else np.nan_to_num(sizes[fit])
        count = _MOST_OF_SEVERAL if len(self.like.each_row) > 1 else _MOST_NAMED
        count -= 2 * few
        chosen = np.sort(np.lexsort((-np.nanmax(sizes, axis=0), -now))[:count])
        if isinstance(self.like, MulticlassClassifier) and self.like.scheme.largest_wins:
            colours = [theme.classes[k] for k in chosen // (self._rows.shape[2] - 1)]
            dashes = [_DASHES[colours[:n].count(colour)] for n, colour in enumerate(colours)]
        else:
            colours = [theme.negative, theme.positive, theme.ink] * 2
            # Of many, neighbours differ in dashes too, so that two equal weights can both be seen.
            dashes = [DASHED * (len(chosen) > 2 and n % 2 == 0) for n in range(len(chosen))]
        return [
            Series(name, self.values[:, k], colours[n], dashes=dashes[n])
            for n, (name, k) in enumerate(zip(self._names(chosen), chosen, strict=True))
        ]

    @property
    def _rows(self) -> Floats:
        return self.table.reshape(len(self.table), len(self.like.each_row), -1)

    def _names(self, chosen: Indices) -> list[str]:
        rows, weights = np.divmod(chosen, self._rows.shape[2] - 1)
        names = self.source.weight_names(self.like.each_row[0], weights)
        if self.units is not None:  # These are no longer w₁ and w₂ of the line's equation.
            names = [isolated(self.source.feature_names[k]) for k in weights]
        if not isinstance(self.like, MulticlassClassifier):
            return names
        owners = self.like.scheme.row_names(self.source.class_names)
        return [f"{name}, {owners[row]}" for row, name in zip(rows, names, strict=True)]
