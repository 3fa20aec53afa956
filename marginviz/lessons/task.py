"""A task: conditions that must all hold at once, on the data that the step began with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from marginviz.learn.dataset import Dataset
from marginviz.lessons.conditions import Condition
from marginviz.lessons.quantities import ON_TEXTS, ON_THE_PLANE, Quantity
from marginviz.scene.fit_state import FitState

if TYPE_CHECKING:
    from marginviz.scene.text.experiment import Experiment
    from marginviz.scene.text.fit import TextFit

_NONE_MISSING = Condition("missing", "=", 0.0)


class Task(ABC):
    def __init__(self, conditions: Iterable[str], quantities: Mapping[str, Quantity]) -> None:
        self._quantities = quantities
        self.conditions = tuple(Condition.parse(text, quantities) for text in conditions)

    def is_met(self, shown: "FitState | TextFit") -> bool:
        return self._applies_to(shown) and all(
            each.holds_for(self._quantities[each.name].read(shown)) for each in self.conditions
        )

    def is_spoilt(self, state: FitState) -> bool:
        """Whether more of the step's points have been disturbed than the task allows."""
        return False

    @abstractmethod
    def _applies_to(self, shown: "FitState | TextFit") -> bool: ...


class PlaneTask(Task):
    """Unless it says how many may be `missing`, the step's points must all stay where they are."""

    def __init__(self, conditions: Iterable[str], points: Dataset) -> None:
        super().__init__(conditions, ON_THE_PLANE | {"missing": Quantity(self._missing)})
        if all(each.name != _NONE_MISSING.name for each in self.conditions):
            self.conditions += (_NONE_MISSING,)
        self._points = points
        self._counted = points, 0

    def is_spoilt(self, state: FitState) -> bool:
        missing = self._missing(state)
        return any(
            not each.holds_for(missing) and each.relation in ("=", "<", "<=")
            for each in self.conditions
            if each.name == _NONE_MISSING.name and missing >= float(each.value)
        )

    def _applies_to(self, shown: "FitState | TextFit") -> bool:
        return isinstance(shown, FitState) and shown.result is not None

    def _missing(self, state: FitState) -> int:
        now = state.scene.dataset
        if self._counted[0] is not now:
            self._counted = now, _count_missing(self._points, now)
        return self._counted[1]


class TextTask(Task):
    def __init__(self, conditions: Iterable[str], experiment: Callable[[], "Experiment"]) -> None:
        super().__init__(conditions, ON_TEXTS)
        self._experiment = experiment

    def _applies_to(self, shown: "FitState | TextFit") -> bool:
        if isinstance(shown, FitState):
            return False
        return shown.experiment.corpus is self._experiment().corpus


def _count_missing(before: Dataset, now: Dataset) -> int:
    """How many of the earlier points no longer have one of their class in their place."""
    # A drag leaves the order alone, so only the few rows that differ need looking for.
    shared = min(len(before), len(now))
    same = np.zeros(len(before), dtype=bool)
    same[:shared] = (before.X[:shared] == now.X[:shared]).all(axis=1)
    same[:shared] &= before.y[:shared] == now.y[:shared]
    missing = 0
    for sign in (-1, 1):
        sought, present = before.X[~same & (before.y == sign)], now.X[now.y == sign]
        found = np.isin(sought[:, 0] + 1j * sought[:, 1], present[:, 0] + 1j * present[:, 1])
        missing += int(np.count_nonzero(~found))
    return missing
