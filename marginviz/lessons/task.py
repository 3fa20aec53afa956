"""A task: conditions that must all hold at once, on the data that the step began with."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marginviz.learn.arrays import Mask
from marginviz.learn.dataset import Dataset
from marginviz.learn.errors import InputError
from marginviz.lessons.quantities import PLANE_ONLY, QUANTITIES, Quantity, Value
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene

_SHAPE = re.compile(r"(\w+) ?(<=|>=|!=|==|[<>=≤≥≠]) ?([^\s<>=]+)")
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "="}


def _equal(found: float | str, wanted: float | str) -> bool:
    if isinstance(found, str) or isinstance(wanted, str):
        return found == wanted
    return math.isclose(found, wanted, rel_tol=1e-6, abs_tol=1e-9)


_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": _equal,
    "!=": lambda found, wanted: not _equal(found, wanted),
    "<": operator.lt,
    ">": operator.gt,
    "<=": lambda found, wanted: found < wanted or _equal(found, wanted),
    ">=": lambda found, wanted: found > wanted or _equal(found, wanted),
}


class Condition(NamedTuple):
    """One comparison of a named quantity with a value, such as `margin > 0.5`."""

    name: str
    relation: str
    value: float | str

    @classmethod
    def parse(cls, text: str, quantities: Mapping[str, Quantity]) -> "Condition":
        found = _SHAPE.fullmatch(" ".join(text.split()))
        if not found:
            raise InputError(f"“{text}” is not a comparison such as “margin > 0.5”.")
        name, relation, value = found[1], _SPELLINGS.get(found[2], found[2]), found[3]
        if name not in quantities:
            raise InputError(f"There is no {name!r}. Choose from {', '.join(quantities)}.")
        words = quantities[name].words
        if not words:
            return cls(name, relation, _number(value))
        if relation not in ("=", "!=") or value not in words:
            raise InputError(f"Follow {name} by = or != and one of {', '.join(words)}.")
        return cls(name, relation, value)

    def holds_for(self, found: Value) -> bool:
        """A quantity that does not apply meets no condition, not even one with !=."""
        if found is None or (isinstance(found, float) and math.isnan(found)):
            return False
        return bool(_RELATIONS[self.relation](found, self.value))


def _number(text: str) -> float:
    try:
        value = float(text.replace("−", "-").replace("∞", "inf"))
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise InputError(f"“{text}” is not a number such as 0.5 or inf.")
    return value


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
            self._counted = now, _count_missing(before.dataset, self._as_chosen(state.scene))
        return self._counted[1]

    def _as_chosen(self, scene: Scene) -> Dataset:
        """A task that asks for other `columns` or `classes` is judged on the step's own."""
        own, now = self._scene.table_source, scene.table_source
        free = {"columns", "classes"} & {each.name for each in self.conditions}
        same_table = now.table.name == own.table.name and now.columns.label == own.columns.label
        if not (free and same_table):
            return now.dataset
        choice = replace(now.columns, **{name: getattr(own.columns, name) for name in free})
        return choice.dataset(now.table)


def _count_missing(before: Dataset, now: Dataset) -> int:
    """How many of the earlier points no longer have one of their class in their place."""
    if before.X.shape[1] != now.X.shape[1]:
        return len(before)
    # A drag leaves the order alone, so only the few rows that differ need looking for.
    shared = min(len(before), len(now))
    same = np.zeros(len(before), dtype=bool)
    same[:shared] = (before.X[:shared] == now.X[:shared]).all(axis=1)
    same[:shared] &= before.labels[:shared] == now.labels[:shared]
    sought, present = _points(before, ~same), _points(now, np.isin(now.X[:, 0], before.X[~same, 0]))
    return int(np.count_nonzero(~np.isin(sought, present)))


def _points(dataset: Dataset, chosen: Mask) -> NDArray[np.void]:
    """Each of these rows, with its class, as one value. Adding 0 makes −0 the same as 0."""
    rows = np.ascontiguousarray(np.column_stack([dataset.X[chosen], dataset.labels[chosen]]) + 0.0)
    return rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
