"""One comparison of a named quantity with a value, such as `margin > 0.5`."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from marginviz.learn.errors import InputError
from marginviz.lessons.quantities import Quantity, Value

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
