"""A task: conditions that must all hold at once, on the data that the step began with."""

from collections.abc import Iterable

import numpy as np

from marginviz.learn.dataset import Dataset
from marginviz.lessons.conditions import Condition
from marginviz.lessons.quantities import PLANE_ONLY, QUANTITIES, Quantity
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene

_NONE_MISSING = Condition("missing", "=", 0.0)


class Task:
    """Unless it says how many may be `missing`, the step's rows must all stay as they are."""

    def __init__(self, conditions: Iterable[str], scene: Scene) -> None:
        self._quantities = QUANTITIES | {"missing": Quantity(self._missing)}
        for name in PLANE_ONLY if scene.is_text else ():
            del self._quantities[name]
        self.conditions = tuple(Condition.parse(text, self._quantities) for text in conditions)
        if all(each.name != _NONE_MISSING.name for each in self.conditions):
            self.conditions += (_NONE_MISSING,)
        self._scene = scene
        self._counted = scene.source, 0

    def is_met(self, state: FitState) -> bool:
        return state.result is not None and all(
            each.holds_for(self._quantities[each.name].read(state)) for each in self.conditions
        )

    def is_spoilt(self, state: FitState) -> bool:
        """Whether more of the step's points have been disturbed than the task allows."""
        missing = self._missing(state)
        return any(
            not each.holds_for(missing) and each.relation in ("=", "<", "<=")
            for each in self.conditions
            if each.name == _NONE_MISSING.name and missing >= float(each.value)
        )

    def _missing(self, state: FitState) -> int:
        before, now = self._scene.source, state.scene.source
        if self._scene.is_text or state.scene.is_text:  # Texts are never edited one by one.
            return 0 if now.contents is before.contents else len(before.contents)
        if self._counted[0] is not now:
            self._counted = now, _count_missing(before.dataset, now.dataset)
        return self._counted[1]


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
